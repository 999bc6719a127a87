"""What keys and the pointer do to a buffer."""

from __future__ import annotations

import re
import sys

from pxengine.core.vector import Vec2
from pxengine.input.router import PxInput
from pxengine.nodes.events import PxEvent
from pxengine.ui.editing.buffer import Buffer
from pxengine.ui.editing.view import View

# Keys have many names, and most type something. These are the ones that don't.
_NOT_TYPING = re.compile(
    r"tab|escape|enter|left|right|up|down|page_up|page_down|f\d+|gamepad_.*|pause|print|menu|scrolllock"
    r"|[lr](ctrl|alt|meta|windows|command|option)"
)
# By key, Control and Shift.
_COMMANDS = {
    ("a", True, False): "all",
    ("c", True, False): "copy",
    ("insert", True, False): "copy",
    ("x", True, False): "cut",
    ("delete", False, True): "cut",
    ("v", True, False): "paste",
    ("v", True, True): "paste",
    ("insert", False, True): "paste",
    ("z", True, False): "undo",
    ("z", True, True): "redo",
    ("y", True, False): "redo",
}
_STEPS = {"up": -1, "down": 1, "page_up": -1, "page_down": 1}


class Editor:
    """A buffer, its view, and the rules between them. The owner refreshes the view after each call."""

    def __init__(self, multiline: bool) -> None:
        self.buffer = Buffer(multiline)
        self.view = View(self.buffer)
        self.read_only = False
        self._column: tuple[int, float] | None = None  # a caret, and the x that it is trying to keep
        self._grip, self._clicks = (0, 0), 1  # what the last press selected, and so what a drag extends by

    def type(self, text: str) -> None:
        if not self.read_only:
            self._column = None
            self.buffer.insert(text, typed=True)

    def key(self, event: PxEvent, source: PxInput) -> bool:
        """Act on a key, and return whether that is the end of it."""
        key, ctrl, shift = event.key or "", event.ctrl, event.shift
        if event.alt:  # Option types on macOS, and Windows reports AltGr as Control and Alt
            return (ctrl or sys.platform == "darwin") and self._types(key)
        if key in _STEPS and self.buffer.multiline and not ctrl:
            self._move_by_lines(key, shift)
            return True
        if (key, ctrl, shift) in _COMMANDS:
            self._command(_COMMANDS[key, ctrl, shift], source)
        elif key in ("left", "right", "home", "end"):
            self._move_to(self._target(key, ctrl, shift), shift)
        elif key in ("backspace", "delete"):
            self._delete(key == "delete", ctrl, shift)
        elif key == "enter" and self.buffer.multiline and not ctrl:
            self.type("\n")
        else:
            return not ctrl and self._types(key)
        self._column = None
        return True

    def press(self, position: Vec2, clicks: int, extend: bool) -> None:
        """One click places the caret, two select a word and three a paragraph."""
        self._clicks, self._column = min(clicks, 3), None
        self._grip = (self.buffer.anchor,) * 2 if extend else self._unit_at(position)
        self.drag(position)

    def drag(self, position: Vec2) -> None:
        (start, stop), (first, last) = self._unit_at(position), self._grip
        self.buffer.select(*((last, start) if start < first else (first, max(stop, last))))

    def _unit_at(self, position: Vec2) -> tuple[int, int]:
        if self._clicks == 1:
            return (index := self.view.index_at(position)), index
        index = self.view.character_at(position)
        return (
            self.buffer.word_at(index)
            if self._clicks == 2 and not self.view.masked
            else self.buffer.paragraph_at(index)
        )

    def _types(self, key: str) -> bool:
        """Such a key's text comes as an event of its own, but the game must not see the key either."""
        return not self.read_only and not _NOT_TYPING.fullmatch(key)

    def _move_to(self, index: int, extend: bool) -> None:
        self.buffer.select(self.buffer.anchor if extend else index, index)

    def _target(self, key: str, ctrl: bool, extend: bool) -> int:
        buffer, view = self.buffer, self.view
        if key in ("home", "end"):
            return (0 if key == "home" else len(buffer.text)) if ctrl else view.moved(buffer.caret, key)
        if ctrl:  # a password's words are no one's business
            return view.moved(
                buffer.caret, {"left": "home", "right": "end"}[key] if self.view.masked else f"word-{key}"
            )
        if extend or buffer.anchor == buffer.caret:
            return view.moved(buffer.caret, key)
        start, stop = buffer.span  # an arrow leaves a selection by its own side
        return start if (key == "left") != view.runs_leftwards(start, stop) else stop

    def _move_by_lines(self, key: str, extend: bool) -> None:
        caret, view = self.buffer.caret, self.view
        x = self._column[1] if self._column and self._column[0] == caret else view.point(caret).x
        index = view.moved(caret, key, x) if key in ("up", "down") else view.turn_page(caret, _STEPS[key], x)
        self._move_to(index, extend)
        self._column = index, x

    def _delete(self, forward: bool, ctrl: bool, shift: bool) -> None:
        buffer = self.buffer
        if self.read_only:
            return
        if not ctrl:
            to = buffer.grapheme_from(buffer.caret, True) if forward else buffer.backspace_from(buffer.caret)
            buffer.delete(to, run=True)
        elif shift or self.view.masked:
            buffer.delete(self.view.moved(buffer.caret, "end" if forward else "home"))
        else:
            buffer.delete(buffer.word_from(buffer.caret, forward))

    def _command(self, name: str, source: PxInput) -> None:
        buffer = self.buffer
        if name == "all":
            buffer.select(0, len(buffer.text))
        elif name in ("copy", "cut"):
            if buffer.selected and not self.view.masked:
                source.clipboard = buffer.selected
                if name == "cut" and not self.read_only:
                    buffer.delete(buffer.caret)
        elif self.read_only:
            pass
        elif name == "paste":
            buffer.insert(source.clipboard, typed=False)
        elif name == "undo":
            buffer.undo()
        else:
            buffer.redo()
