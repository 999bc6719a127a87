"""A pyglet or arcade window."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyglet

from pxengine.gpu import context as gpu
from pxengine.hosts import intercept, pyglet_keys
from pxengine.hosts.host import Drawing, PxHost
from pxengine.hosts.keys import MODIFIERS, Held, KeyFeed
from pxengine.hosts.pyglet_controllers import ControllerInput, sources

_BUTTONS = {1: "left", 2: "middle", 4: "right", 8: "back", 16: "forward"}
_SHIFT, _CTRL, _ALT, _COMMAND, _OPTION = 1, 2, 4, 64, 128
# The text motions that are not the code of their key, as the key and whether Control is held.
_MOTIONS = {
    1: ("right", True), 2: ("left", True), 3: ("home", False), 4: ("end", False),
    5: ("home", True), 6: ("end", True), 7: ("c", True), 8: ("v", True),
}  # fmt: skip


def _held(modifiers: int) -> Held:
    return Held(*(bool(modifiers & bits) for bits in (_SHIFT, _CTRL, _ALT | _OPTION, _COMMAND)))


class PygletHost(PxHost):
    y_up = True

    def __init__(self, window: Any, controllers: Any) -> None:
        self.window, self._pads = window, sources(controllers)
        self._size: tuple[float, float] = window.get_size()  # kept, for when the window has closed
        self._scale = 1.0
        self._own_cursor: list[Any] = []  # the game's, while ours shows

    def on_attach(self) -> None:
        self._events = _Events(self)
        self._controllers = ControllerInput(self.input, *self._pads)
        pyglet_keys.watch_scancodes(self.window)
        intercept.listen(self.window, self._events)
        self.window.push_handlers(on_resize=self._resized, on_scale=self._resized)

    def on_detach(self) -> None:
        intercept.unlisten(self.window, self._events)
        self._controllers.close()
        self.window.remove_handler("on_resize", self._resized)
        self.window.remove_handler("on_scale", self._resized)

    def _resized(self, *_: object) -> None:
        self._link().refresh()

    def get_size(self) -> tuple[float, float]:
        window = self.window
        if window.context is not None:
            self._size = window.get_size()
            if sys.platform == "win32" and pyglet.options["dpi_scaling"] == "stretch":  # there pyglet rounds down
                width, height = window.get_framebuffer_size()
                self._size = width / window.scale, height / window.scale
        return self._size

    def get_scale(self) -> float:
        if self.window.context is not None:
            mode = pyglet.options["dpi_scaling"]
            enlarged = mode == "scaled" or (sys.platform == "darwin" and mode != "stretch")
            self._scale = float(self.window.scale) if enlarged else 1.0
        return self._scale

    def get_framebuffer_size(self) -> tuple[int, int]:
        return self.window.get_framebuffer_size()  # type: ignore[no-any-return]

    def px_present(self, drawing: Drawing) -> None:
        """A canvas may be drawn in any of pyglet's windows, and as it is in those that it is not attached to."""
        context = gpu.current()
        if context.native is not None and context.native is self.window.context:
            self._paint(drawing, context)
        else:
            drawing.paint()

    def get_clipboard(self) -> str | None:
        with suppress(NotImplementedError):  # a headless window has none
            return self.window.get_clipboard_text() or ""
        return None

    def set_clipboard(self, text: str) -> None:
        if sys.platform == "win32":  # pyglet copies `len(text)` UTF-16 units, so make each a character
            text = "".join(map(chr, memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")))
        with suppress(NotImplementedError):
            self.window.set_clipboard_text(text)

    def set_cursor(self, name: str | None) -> None:
        window = self.window
        if window.context is None:
            return
        self._own_cursor = self._own_cursor or [getattr(window, "_mouse_cursor", None)]  # pyglet has no getter
        with suppress(NotImplementedError):
            if name is None:
                window.set_mouse_cursor(self._own_cursor.pop())
            else:
                window.set_mouse_cursor(window.get_system_mouse_cursor(None if name == "default" else name))


class _Events:
    """Its `on_...` methods are pyglet's events; one that returns True keeps the event from the game."""

    def __init__(self, host: PygletHost) -> None:
        self._host, self._input, self._keys = host, host.input, KeyFeed(host.input)
        # On X11 pyglet reports a pixel's bottom edge, which belongs to the box below.
        self._lift = 1e-9 * any(kind.__name__ == "XlibWindow" for kind in type(host.window).__mro__)
        self._pointer: tuple[float, float] | None = None
        self._echo: str | None = None  # the key just pressed, whose own text motion is yet to come
        self._half = ""  # the first of a surrogate pair

    def call(self, handler: Callable[..., Any], *args: Any) -> Any:
        """Windows and macOS send events from a C callback."""
        return self._host.px_deferring(handler, *args) if sys.platform in ("win32", "darwin") else handler(*args)

    def _point(self, call: Callable[..., bool], x: float, y: float, *args: Any) -> bool:
        self._pointer = x, y
        return self._host.send_pointer(call, (x, y + self._lift), *args, **self._keys.held.flags)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> bool:
        return self._point(self._input.pointer_move, x, y)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> bool:
        self._keys.held = _held(modifiers)
        return self._point(self._input.pointer_move, x, y)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> bool:
        self._keys.held, self._keys.mute = _held(modifiers), False
        return button in _BUTTONS and self._point(self._input.pointer_down, x, y, _BUTTONS[button])

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> bool:
        self._keys.held = _held(modifiers)
        return button in _BUTTONS and self._point(self._input.pointer_up, x, y, _BUTTONS[button])

    def on_mouse_scroll(self, x: float, y: float, dx: float, dy: float) -> bool:
        if sys.platform == "win32":  # there pyglet forgets to scale the wheel's position
            x, y = self._pointer or (x, y)
        return self._point(self._input.wheel, x, y, dx, dy)

    def on_mouse_enter(self, x: float, y: float) -> None:
        self._point(self._input.pointer_move, x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._input.pointer_leave()

    def on_deactivate(self) -> None:
        self._keys.release_all()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        held = _held(modifiers)
        key, code = pyglet_keys.names(self._host.window, symbol, held.shift)
        used = self._keys.press(code, key, code, held)
        self._echo = self._keys.down.get(code, (None,))[0]
        return used

    def on_key_release(self, symbol: int | None, modifiers: int) -> bool:
        held, keys, self._echo = _held(modifiers), self._keys, None
        key, code = pyglet_keys.names(self._host.window, symbol, held.shift)
        if key[1:] == "command" and code in keys.down:  # macOS sends no release for keys pressed after it
            for later in list(keys.down)[list(keys.down).index(code) + 1 :]:
                if later in keys.down and keys.down[later][0][1:] not in MODIFIERS:
                    keys.release(later, *keys.down[later], held)
        return keys.release(code, key, code, held)

    def on_text(self, text: str) -> bool:
        if len(text) == 1 and "\ud800" <= text < "\udc00":  # Windows sends each half of a pair alone
            self._half = text
            return self._input.focused is not None
        text, self._half = self._half + text, ""
        return self._keys.text(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))

    def on_text_motion(self, motion: int, shift: bool = False) -> bool:
        """This is how pyglet repeats an editing key; it also sends one with the press itself."""
        name, ctrl = _MOTIONS.get(motion) or (pyglet_keys.names(self._host.window, motion, shift)[0], False)
        echo, self._echo = self._echo, None
        if name == echo:
            return self._keys.used
        for held, code in self._keys.down.values():
            if name == held:
                return self._input.key_down(name, code=code, shift=shift, ctrl=ctrl, repeat=True)
        if sys.platform == "darwin":  # there the motion comes before its press
            return False
        used = self._input.key_down(name, shift=shift, ctrl=ctrl)
        self._input.key_up(name, shift=shift, ctrl=ctrl)
        return used

    def on_text_motion_select(self, motion: int) -> bool:
        return self.on_text_motion(motion, shift=True)
