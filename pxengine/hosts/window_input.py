"""A pyglet window's mouse, keys, text, cursor and clipboard, wired to a canvas's input."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pxengine.hosts import intercept
from pxengine.input.keys import key_name
from pxengine.input.router import PxInput

_BUTTONS = {1: "left", 2: "middle", 4: "right", 8: "back", 16: "forward"}
_SHIFT, _CTRL, _ALT, _COMMAND, _OPTION = 1, 2, 4, 64, 128
_FIRST_FUNCTION_KEY = 0xFE00  # keys below it type something
_MODIFIER_KEYS = {"shift": _SHIFT, "ctrl": _CTRL, "alt": _ALT, "command": _COMMAND, "option": _OPTION}
_KEYPAD = {"num_enter", "num_left", "num_right", "num_up", "num_down", "num_home", "num_end", "num_delete"}
_KEYPAD |= {"num_page_up", "num_page_down"}
_RENAMED = {"num_prior": "page_up", "num_next": "page_down", "user_key(fe20)": "tab", "65056": "tab"}  # X's Shift-Tab
# The text motions that are not the code of their key, as the key and whether Control is held.
_MOTIONS = {
    1: ("right", True), 2: ("left", True), 3: ("home", False), 4: ("end", False),
    5: ("home", True), 6: ("end", True), 7: ("c", True), 8: ("v", True),
}  # fmt: skip
_MAC_LINE_KEYS = {"left": ("home", 0), "right": ("end", 0), "up": ("home", _CTRL), "down": ("end", _CTRL)}
_MAC_LINE_KEYS["backspace"] = "backspace", _CTRL | _SHIFT


def _name(symbol: int) -> str:
    from pyglet.window import key

    name = key.symbol_string(symbol).lower().lstrip("_")
    return key_name(name.removeprefix("num_") if name in _KEYPAD else _RENAMED.get(name, name))


def _flags(modifiers: int) -> dict[str, bool]:
    ctrl = modifiers & (_CTRL | _COMMAND if sys.platform == "darwin" else _CTRL)
    return {"shift": bool(modifiers & _SHIFT), "ctrl": bool(ctrl), "alt": bool(modifiers & (_ALT | _OPTION))}


def _portable(name: str, modifiers: int) -> tuple[str, int]:
    """macOS's chords for words and lines, as other systems spell them."""
    if sys.platform == "darwin":
        if modifiers & _COMMAND and name in _MAC_LINE_KEYS:
            name, ctrl = _MAC_LINE_KEYS[name]
            return name, modifiers & _SHIFT | ctrl
        if modifiers & (_ALT | _OPTION) and name in ("left", "right", "backspace", "delete"):
            return name, modifiers & _SHIFT | _CTRL
    return name, modifiers


class WindowInput:
    """Its `on_...` methods are pyglet's events; one that returns True keeps the event from the game."""

    def __init__(self, window: Any, target: PxInput, to_canvas: Callable[[tuple[float, float]], Any]) -> None:
        self._window, self._input, self._to_canvas = window, target, to_canvas
        # On X11 pyglet reports a pixel's bottom edge, which belongs to the box below.
        self._lift = 1e-9 * any(kind.__name__ == "XlibWindow" for kind in type(window).__mro__)
        self._modifiers = 0  # for the events that pyglet gives without them
        self._held: dict[int, tuple[str, int]] = {}  # by symbol, as it went down; the latest last
        self._echo: str | None = None  # the key just pressed, whose own text motion is yet to come
        self._used = False  # the outcome of that press
        self._mute = False  # the held key moved the focus, so its text is not meant for the new one
        self._cursor: str | None = None
        self._own_cursor: Any = None
        target.px_host = self
        intercept.listen(window, self)

    def close(self) -> None:
        intercept.unlisten(self._window, self)
        self._input.px_host = None
        self._show_cursor(None)

    def get_clipboard(self) -> str | None:
        with suppress(NotImplementedError):  # a headless window has none
            return self._window.get_clipboard_text() or ""
        return None

    def set_clipboard(self, text: str) -> None:
        with suppress(NotImplementedError):
            self._window.set_clipboard_text(text)

    def sync_cursor(self) -> None:
        self._show_cursor(self._input.cursor)

    def _show_cursor(self, name: str | None) -> None:
        window = self._window
        if name == self._cursor or window.context is None:
            return
        if self._cursor is None:
            self._own_cursor = getattr(window, "_mouse_cursor", None)  # pyglet has no getter
        self._cursor = name
        with suppress(NotImplementedError):
            if name is None:
                window.set_mouse_cursor(self._own_cursor)
            else:
                window.set_mouse_cursor(window.get_system_mouse_cursor(None if name == "default" else name))

    def _point(self, call: Callable[..., bool], x: float, y: float, *args: Any) -> bool:
        point = self._to_canvas((x, y + self._lift))
        if point is None:  # it missed a canvas in 3D, yet a press or release there still counts
            if call == self._input.pointer_move:
                self._input.pointer_leave()
                self.sync_cursor()
                return self._input.captured is not None
            mouse = self._input.px_mouse
            point = mouse.position if mouse.drag and mouse.drag.payload is None else (-1e9, -1e9)
        used = call(point, *args, **_flags(self._modifiers))
        self.sync_cursor()
        return used

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> bool:
        return self._point(self._input.pointer_move, x, y)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> bool:
        self._modifiers = modifiers
        return self._point(self._input.pointer_move, x, y)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> bool:
        self._modifiers, self._mute = modifiers, False
        return button in _BUTTONS and self._point(self._input.pointer_down, x, y, _BUTTONS[button])

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> bool:
        self._modifiers = modifiers
        return button in _BUTTONS and self._point(self._input.pointer_up, x, y, _BUTTONS[button])

    def on_mouse_scroll(self, x: float, y: float, dx: float, dy: float) -> bool:
        return self._point(self._input.wheel, x, y, dx, dy)

    def on_mouse_enter(self, x: float, y: float) -> None:
        self._point(self._input.pointer_move, x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._input.pointer_leave()

    def on_deactivate(self) -> None:
        self._held.clear()
        self._modifiers, self._mute = 0, False
        self._input.release_all()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name, chord = _portable(_name(symbol), modifiers)
        self._modifiers = modifiers | _MODIFIER_KEYS.get(name[1:], 0)  # X11 gives them as they were before
        self._held.pop(symbol, None)
        self._held[symbol], self._echo = (name, chord), name
        before = self._input.focused
        self._used = self._input.key_down(name, **_flags(chord))
        self._mute = self._input.focused is not before and symbol < _FIRST_FUNCTION_KEY
        return self._used

    def on_key_release(self, symbol: int, modifiers: int) -> bool:
        name = self._held.pop(symbol, (_name(symbol), 0))[0]
        self._modifiers = modifiers & ~_MODIFIER_KEYS.get(name[1:], 0)
        self._mute, self._echo = False, None
        return self._input.key_up(name, **_flags(modifiers))

    def on_text(self, text: str) -> bool:
        typed = "".join(c for c in text if c >= " " and c != "\x7f")  # Enter and Tab have come as keys
        if not typed:
            return self._used
        return (self._mute and len(typed) == 1) or self._input.text(typed)

    def on_text_motion(self, motion: int, shift: bool = False) -> bool:
        """This is how pyglet repeats an editing key; it also sends one with the press itself."""
        name, ctrl = _MOTIONS.get(motion) or (_name(motion), False)
        echo, self._echo = self._echo, None
        if name == echo:
            return self._used
        if any(name == held for held, _ in self._held.values()):
            return self._input.key_down(name, shift=shift, ctrl=ctrl, repeat=True)
        if sys.platform == "darwin":  # there the motion comes before its press
            return False
        used = self._input.key_down(name, shift=shift, ctrl=ctrl)
        self._input.key_up(name, shift=shift, ctrl=ctrl)
        return used

    def on_text_motion_select(self, motion: int) -> bool:
        return self.on_text_motion(motion, shift=True)
