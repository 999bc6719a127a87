"""What the text field and the text area share."""

from __future__ import annotations

import reprlib
from typing import Any, ClassVar

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.core.vector import Vec2
from pxengine.input.router import PxInput
from pxengine.nodes import clock
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.editing.buffer import cleaned
from pxengine.ui.editing.editor import Editor
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.widget import PxWidget, callback

_DRAG_STEP = 0.05  # seconds between scrolls, while a drag rests outside the text


class Editable(PxWidget):
    """A widget whose text the user edits."""

    default_style = "field"
    _MULTILINE: ClassVar[bool]
    _FIRST = (*PxWidget._FIRST, "text")

    placeholder = Field("", check.string, "A hint that shows while the text is empty.")
    read_only = Field(False, check.flag, "Whether the user can only select and copy.")
    max_length = Field(
        None,
        check.optional(lambda name, value: check.integer(name, value, 0)),
        "The most graphemes that the user can enter, or None. It doesn't cut text that you set.",
    )
    system_fallback = Field(True, check.flag, "Whether installed fonts supply missing characters; True at first.")
    on_change = callback("Called with the text after the user changes it; or None.")
    on_submit = callback("Called with the text when the user presses Enter (Control-Enter in an area); or None.")

    def __init__(self, text: str = "", **properties: Any) -> None:
        super().__init__(text=text, **properties)

    def on_build(self) -> None:
        """Makes the text's nodes."""
        self._editor = Editor(self._MULTILINE)
        self.add_part(self._editor.view)
        self._editing = self._reporting = False
        self._dragged_to: Vec2 | None = None
        self._rested = 0.0
        self.interactive, self.focusable, self.cursor = True, True, "text"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text, the caret and the selection."""
        editor, (left, top, right, bottom) = self._editor, check.four("padding", style.padding)
        editor.read_only, editor.buffer.max_length = self.read_only, self.max_length
        editor.view.paint(style.text_color, style.placeholder_color, style.caret_color, style.selection_color)
        editor.view.typeset(self.placeholder, style.font, style.font_size, self.system_fallback)
        editor.view.prefer(max(style.size.x - left - right, 0.0), self._rows(), min(top, bottom))

    def _rows(self) -> int:
        return 1

    @property
    def text(self) -> str:
        """The text, never markup. Setting other text puts the caret at its end, and leaves nothing to undo."""
        return self._editor.buffer.text

    @text.setter
    def text(self, value: str) -> None:
        text, buffer = cleaned(check.string("text", value), self._MULTILINE), self._editor.buffer
        if text != buffer.text:
            caret = max(len(text) - len(buffer.text) + buffer.caret, 0)
            buffer.reset(text)
            if self._reporting:  # `on_change` is filtering what the user types, who must not lose their place
                buffer.select(caret, caret)
            self._editor.view.refresh(self._editing)

    @property
    def selection(self) -> tuple[int, int]:
        """Where the selection began and where the caret is, as indices of `text`. They never split a grapheme."""
        return self._editor.buffer.anchor, self._editor.buffer.caret

    @selection.setter
    def selection(self, value: tuple[int, int]) -> None:
        if not isinstance(value, (tuple, list)) or len(value) != 2:
            raise TypeError(f"selection must be two indices, not {reprlib.repr(value)}")
        anchor, caret = (check.integer("selection", index, 0, len(self.text)) for index in value)
        if (anchor, caret) != self.selection:
            self._editor.buffer.select(anchor, caret)
            self._editor.view.refresh(self._editing)

    @property
    def selected_text(self) -> str:
        """The part of `text` that is selected."""
        return self._editor.buffer.selected

    def select_all(self) -> None:
        """Select the whole text. A selection shows while the widget has the focus."""
        self.selection = 0, len(self.text)

    def on_event(self, event: PxEvent) -> bool | None:
        """Edits. A subclass that overrides this should call it."""
        kind, canvas = event.type, self.canvas
        if kind == "wheel":
            return self._editor.view._wheel(event)
        if event.target is not self:
            return None
        if kind in ("focus", "blur"):
            self._editing = kind == "focus"
            if self._editing and not self._MULTILINE and canvas is not None and canvas.input.focus_visible:
                self.select_all()
            self._editor.view.refresh(self._editing)
        elif canvas is None:
            pass
        elif kind in ("key_down", "text"):
            return self._edit(event, canvas.input)
        elif kind == "cancel" and canvas.input.modal is None:
            canvas.input.focused = None
            return True
        elif kind == "pointer_down" and event.button == "left":
            canvas.input.captured = self
            self._editor.press(event.position, event.clicks, event.shift)
            self._editor.view.refresh(self._editing)
            self._dragged_to, clock.updating.flags[self._row] = event.position, 1
            return True
        elif kind == "pointer_move":
            self._drag(event.position)
        return None

    def _edit(self, event: PxEvent, source: PxInput) -> bool:
        if event.source == "gamepad":  # its directions move the focus
            return False
        before = self.text
        if event.type == "text":
            self._editor.type(event.text)
        elif not self._editor.key(event, source):
            if event.key != "enter" or event.alt or self.on_submit is None:
                return False
            if not event.repeat:
                self.on_submit(before)
            return True
        self._editor.view.refresh(self._editing)
        if self.text != before and self.on_change is not None:
            self._reporting = True
            try:
                self.on_change(self.text)
            finally:
                self._reporting = False
        return event.type != "text" or not self.read_only

    def _drag(self, position: Vec2) -> None:
        if self._dragged_to is not None and not self.pressed:
            self._dragged_to, clock.updating.flags[self._row] = None, type(self).on_update is not PxNode2D.on_update
        if self._dragged_to is not None:
            self._dragged_to, self._rested = position, 0.0
            self._editor.drag(position)
            self._editor.view.refresh(self._editing)

    def _tick(self, dt: float, rate: float) -> None:
        if self._dragged_to is not None:
            self._rested += dt
            if self._rested >= _DRAG_STEP and not (self.pressed and self._editor.view.holds(self._dragged_to)):
                self._drag(self._dragged_to)
        super()._tick(dt, rate)
