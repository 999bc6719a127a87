"""A GLFW window."""

from __future__ import annotations

import ctypes
import reprlib
import warnings
import weakref
from collections.abc import Hashable
from typing import Any

import glfw

from pxengine.hosts.host import PxHost
from pxengine.hosts.keys import SYSTEM_KEY, Held, KeyFeed, key_for
from pxengine.hosts.pads import PadFeed
from pxengine.input.keys import CHARACTERS

_EVENTS = ("cursor_pos", "cursor_enter", "mouse_button", "scroll", "key", "char", "window_focus")
_BUTTONS = ("left", "right", "middle", "back", "forward")
_PAD_BUTTONS = (
    "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start", "guide", "leftstick", "rightstick",
    "dpup", "dpright", "dpdown", "dpleft",
)  # fmt: skip
_CODES = {  # GLFW's keys are places on a US keyboard
    **{ord(character.upper()): name for character, name in CHARACTERS.items()}, 161: "less", 162: "less",
    **dict(enumerate(("escape", "enter", "tab", "backspace", "insert", "delete", "right", "left", "down", "up"), 256)),
    **dict(enumerate(("page_up", "page_down", "home", "end"), 266)),
    **dict(enumerate(("capslock", "scrolllock", "numlock", "print", "pause"), 280)),
    **{289 + n: f"f{n}" for n in range(1, 25)},
    **{320 + n: f"num_{key}" for n, key in enumerate((*"0123456789", "decimal", "divide", "multiply", "subtract"))},
    334: "num_add", 335: "num_enter", 336: "num_equal", 348: "menu",
    **dict(enumerate((side + key for side in "lr" for key in ("shift", "ctrl", "alt", SYSTEM_KEY)), 340)),
}  # fmt: skip
_CURSORS = {
    "hand": glfw.HAND_CURSOR, "text": glfw.IBEAM_CURSOR, "crosshair": glfw.CROSSHAIR_CURSOR,
    **dict.fromkeys(("size_left_right", "size_left", "size_right"), glfw.HRESIZE_CURSOR),
    **dict.fromkeys(("size_up_down", "size_up", "size_down"), glfw.VRESIZE_CURSOR),
    **dict.fromkeys(("size_up_left", "size_down_right"), glfw.RESIZE_NWSE_CURSOR),
    **dict.fromkeys(("size_up_right", "size_down_left"), glfw.RESIZE_NESW_CURSOR),
    "size": glfw.RESIZE_ALL_CURSOR, "no": glfw.NOT_ALLOWED_CURSOR,
}  # fmt: skip


def _held(mods: int) -> Held:
    return Held(*(bool(mods & kind) for kind in (glfw.MOD_SHIFT, glfw.MOD_CONTROL, glfw.MOD_ALT, glfw.MOD_SUPER)))


def _address(window: Any) -> int | None:
    return ctypes.cast(window, ctypes.c_void_p).value


def _ignore(*_: object) -> None:
    """Given None for a callback, the glfw package fails at the next event."""


class _Chain:
    """One of a window's callbacks: the canvas first, then whatever was there before."""

    def __init__(self, host: GlfwHost, event: str) -> None:
        self._host, self._event = weakref.ref(host), event
        self.onward = self._set(host.window, self)

    def _set(self, window: Any, callback: Any) -> Any:
        return getattr(glfw, f"set_{self._event}_callback")(window, callback)

    def __call__(self, window: Any, *args: Any) -> None:
        host = self._host()
        if not (host and host.take(self._event, args)) and self.onward is not None:
            self.onward(window, *args)

    def unhook(self, window: Any) -> None:
        """If another callback has been chained in front, this one stays, and only passes events on."""
        if (front := self._set(window, self.onward or _ignore)) is not self:
            self._set(window, front)


class GlfwHost(PxHost):
    """A destroyed window must not be touched, and GLFW doesn't say which are. See `_is_alive`."""

    def __init__(self, window: Any, controllers: Any) -> None:
        if not isinstance(controllers, bool):
            raise TypeError(f"controllers must be True or False with GLFW, not {reprlib.repr(controllers)}")
        self.window, self._polls_pads, self._in_callback = window, controllers, False
        self._size, self._pointer = glfw.get_window_size(window), glfw.get_cursor_pos(window)
        self._cursors: dict[int | None, Any] = {None: None}
        self._pad_states: dict[int, Any] = {}

    @property
    def _is_alive(self) -> bool:
        """It is while it sends an event, or its context is current."""
        return self._in_callback or self.gl_context() is not None

    def on_attach(self) -> None:
        self._keys, self._pads = KeyFeed(self.input), PadFeed(self.input)
        self._chains = [_Chain(self, event) for event in _EVENTS]

    def on_detach(self) -> None:
        for chain in self._chains if self._is_alive and not self._in_callback else ():
            chain.unhook(self.window)

    def gl_context(self) -> Hashable:
        handle = super().gl_context()  # None after `glfw.terminate`, when GLFW must not be called
        return handle if handle and _address(glfw.get_current_context()) == _address(self.window) else None

    def get_size(self) -> tuple[float, float]:
        if self._is_alive:
            self._size = glfw.get_window_size(self.window)
        return self._size

    def get_framebuffer_size(self) -> tuple[int, int]:
        if not self._is_alive:
            return super().get_framebuffer_size()
        return glfw.get_framebuffer_size(self.window)

    def set_cursor(self, name: str | None) -> None:
        shape = _CURSORS.get(name or "")
        if self._is_alive:
            if shape is not None and shape not in self._cursors:
                with warnings.catch_warnings(action="ignore"):  # a theme may lack the shape, which leaves the arrow
                    self._cursors[shape] = glfw.create_standard_cursor(shape)
            glfw.set_cursor(self.window, self._cursors[shape])

    def get_clipboard(self) -> str | None:
        if not self._is_alive:
            return None
        with warnings.catch_warnings(action="ignore"):  # of a clipboard that holds no text
            text = glfw.get_clipboard_string(self.window) or b""
        return text if isinstance(text, str) else text.decode(errors="replace")

    def set_clipboard(self, text: str) -> None:
        if self._is_alive:
            glfw.set_clipboard_string(self.window, text.encode(errors="replace").decode())

    def on_update(self, dt: float) -> None:
        for pad in range(glfw.JOYSTICK_LAST + 1) if self._polls_pads and dt and self._is_alive else ():
            state = glfw.get_gamepad_state(pad) if glfw.joystick_is_gamepad(pad) else None
            before, self._pad_states[pad] = self._pad_states.get(pad), state
            if state is None:
                if before is not None:
                    self._pads.forget(pad)
                continue
            for index, name in enumerate(_PAD_BUTTONS):
                if state.buttons[index] != (before.buttons[index] if before else 0):
                    self._pads.button(pad, name, bool(state.buttons[index]))
            self._pads.push(pad, "stick", (state.axes[0], -state.axes[1]))

    def take(self, event: str, args: tuple[Any, ...]) -> bool:
        """Whether the UI used one of the window's events."""
        if self.px_link is None:
            return False
        self._in_callback = True
        try:
            self.px_link.refresh()
            return bool(self.px_deferring(getattr(self, f"_on_{event}"), *args))
        finally:
            self._in_callback = False

    def _point(self, call: Any, *args: Any) -> bool:
        return self.send_pointer(call, self._pointer, *args, **self._keys.held.flags)

    def _on_cursor_pos(self, x: float, y: float) -> bool:
        self._pointer = x, y
        return self._point(self.input.pointer_move)

    def _on_cursor_enter(self, entered: int) -> None:
        if not entered:
            self.input.pointer_leave()

    def _on_mouse_button(self, button: int, action: int, mods: int) -> bool:
        self._keys.held, self._keys.mute = _held(mods), False
        call = self.input.pointer_down if action else self.input.pointer_up
        return button < len(_BUTTONS) and self._point(call, _BUTTONS[button])

    def _on_scroll(self, dx: float, dy: float) -> bool:
        return self._point(self.input.wheel, -dx, dy)

    def _on_key(self, key: int, scancode: int, action: int, mods: int) -> bool:
        code = _CODES.get(key) or f"user_key({scancode:x})"
        name = CHARACTERS.get((glfw.get_key_name(key, scancode) or "").lower()) if 0 < key < 256 else None
        if action == glfw.RELEASE:
            return self._keys.release(code, key_for(name, code), code, _held(mods))
        return self._keys.press(code, key_for(name, code), code, _held(mods), repeat=action == glfw.REPEAT)

    def _on_char(self, code_point: int) -> bool:
        return self._keys.text(chr(code_point))

    def _on_window_focus(self, focused: int) -> None:
        if not focused:
            self._keys.release_all()
