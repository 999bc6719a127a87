"""A user at a text field."""

import pxengine as px


class Typist:
    def __init__(self, kind=px.PxTextField, text="", **properties):
        self.canvas, self.changes, self.submits = px.PxCanvas2D(400, 300), [], []
        defaults = {"position": (20, 20), "width": 240, "on_change": self.changes.append}
        self.field = self.canvas.root.add(kind(text, **{**defaults, "on_submit": self.submits.append, **properties}))
        self.input, self.view = self.canvas.input, self.field.px_editor.view
        self.field.focus()
        self.field.selection = len(self.field.text), len(self.field.text)

    def keys(self, chords):
        """Press chords such as "ctrl+a left", and return whether the UI used the last."""
        for chord in chords.split():
            *modifiers, key = chord.split("+")
            held = dict.fromkeys(modifiers, True)
            used = self.input.key_down(key, **held)
            self.input.key_up(key, **held)
        return used

    def type(self, text):
        for character in text:
            self.input.text(character)

    def paste(self, text):
        self.input.clipboard = text
        self.keys("ctrl+v")

    def at(self, index, dx=0.0):
        """The canvas point half way down a caret."""
        x, y = self.view.point(index)
        return self.view._text.to_canvas((x + dx, y + 8))

    def click(self, point, times=1, **held):
        self.canvas.update(1)
        for _ in range(times):
            self.input.pointer_down(point, **held)
            self.input.pointer_up(point, **held)

    @property
    def caret(self):
        return self.field.selection[1]

    def caret_in_sight(self):
        caret, (width, height) = self.view._caret, self.view.local_size
        left, top = self.view.from_canvas(caret.to_canvas((0, 0)))
        right, bottom = self.view.from_canvas(caret.to_canvas(caret.local_size))
        return min(left, top) > -0.01 and right < width + 0.01 and bottom < height + 0.01
