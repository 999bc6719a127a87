"""pygame's events, as calls of a canvas's input."""

from __future__ import annotations

import logging
import reprlib
from collections.abc import Callable
from itertools import count
from typing import Any

import pygame
from pygame._sdl2 import controller

from pxengine.hosts import sdl
from pxengine.hosts.host import PxHost
from pxengine.hosts.keys import SYSTEM_KEY, Held, KeyFeed, key_for, run_of
from pxengine.hosts.pads import BUTTONS, PadFeed
from pxengine.input.keys import CHARACTERS

_log = logging.getLogger("pxengine")

_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 1 / 30
_BUTTONS = {1: "left", 2: "middle", 3: "right", 6: "back", 7: "forward"}
_WHEEL_BUTTONS = (4, 5)  # pygame sends these as well as MOUSEWHEEL
_FROM_MOUSE = -1  # the device of touches that SDL makes up
_CODES = {  # SDL's scancodes are USB's
    **run_of(4, "abcdefghijklmnopqrstuvwxyz1234567890\r\0\b\t -=[]\\\\;'`,./"),
    **dict(enumerate(("enter", "escape", "backspace", "tab"), 40)), 57: "capslock",
    **{57 + n: f"f{n}" for n in range(1, 13)}, **{91 + n: f"f{n}" for n in range(13, 25)},
    **dict(enumerate(("print", "scrolllock", "pause", "insert", "home", "page_up", "delete", "end", "page_down"), 70)),
    **dict(enumerate(("right", "left", "down", "up", "numlock"), 79)),
    **{84 + n: f"num_{key}" for n, key in enumerate(("divide", "multiply", "subtract", "add", "enter", *"1234567890"))},
    99: "num_decimal", 100: "less", 101: "menu", 103: "num_equal",
    **dict(enumerate((side + key for side in "lr" for key in ("ctrl", "shift", "alt", SYSTEM_KEY)), 224)),
}  # fmt: skip
_NOT_A_CHARACTER = 1 << 30  # such a keycode is this plus a scancode
_CONTROLS = {8: "backspace", 9: "tab", 13: "enter", 27: "escape", 127: "delete"}


def checked_controllers(controllers: Any) -> Any:
    if not isinstance(controllers, (bool, list, tuple)):
        raise TypeError(f"controllers must be True, False or a list of open ones, not {reprlib.repr(controllers)}")
    return controllers


def _held(mod: int) -> Held:
    kinds = (pygame.KMOD_SHIFT, pygame.KMOD_CTRL, pygame.KMOD_ALT, pygame.KMOD_GUI)
    return Held(*(bool(mod & kind) for kind in kinds))


def _key(event: Any) -> tuple[str, str, Held]:
    """The name, code and modifiers. An event that a program posts may have only `key`."""
    key, mod = event.key, getattr(event, "mod", 0)
    if key & _NOT_A_CHARACTER:
        name = _CODES.get(key ^ _NOT_A_CHARACTER)
    else:
        name = _CONTROLS.get(key) or CHARACTERS.get(chr(key))
    scancode = getattr(event, "scancode", 0)
    code = _CODES.get(scancode) or name or f"user_key({scancode:x})"
    return key_for(name, code, num_lock=bool(mod & pygame.KMOD_NUM) or SYSTEM_KEY == "command"), code, _held(mod)


class Events:
    def __init__(self, host: PxHost, controllers: Any) -> None:
        self._host, self._input = host, host.input
        self._keys, self._pads = KeyFeed(host.input), PadFeed(host.input)
        self._repeating: tuple[str, str] | None = None
        self._repeat_in = 0.0
        self._composed = ""
        self._pointer: tuple[float, float] | None = None
        self._touch_used = False
        self._touches: dict[tuple[int, int], int] = {}  # by device and finger, its pointer
        self._opened: dict[int, Any] = {}  # by instance, since a controller closes when it is dropped
        self._handlers: dict[int, Callable[[Any], object]] = {
            pygame.MOUSEMOTION: self._motion,
            pygame.MOUSEBUTTONDOWN: self._button,
            pygame.MOUSEBUTTONUP: self._button,
            pygame.MOUSEWHEEL: self._wheel,
            pygame.FINGERDOWN: self._finger,
            pygame.FINGERMOTION: self._finger,
            pygame.FINGERUP: self._finger,
            pygame.KEYDOWN: self._key_down,
            pygame.KEYUP: self._key_up,
            pygame.TEXTINPUT: self._text,
            pygame.TEXTEDITING: self._editing,
            pygame.WINDOWLEAVE: lambda _: self._input.pointer_leave(),
            pygame.WINDOWFOCUSLOST: self._focus_lost,
        }
        if controllers is not False:
            self._handlers |= {
                pygame.CONTROLLERBUTTONDOWN: self._pad_button,
                pygame.CONTROLLERBUTTONUP: self._pad_button,
                pygame.CONTROLLERAXISMOTION: self._pad_axis,
                pygame.CONTROLLERDEVICEREMOVED: self._pad_removed,
            }
        if controllers is True:
            self._handlers[pygame.CONTROLLERDEVICEADDED] = lambda event: self._open(event.device_index)
            controller.init()
            for index in range(controller.get_count()):
                self._open(index)

    def process(self, event: Any) -> bool:
        handler = self._handlers.get(event.type)
        return handler is not None and bool(handler(event))

    def _point(self, call: Callable[..., bool], position: Any, *args: Any, pointer: int = 0) -> bool:
        return self._host.send_pointer(
            call, position, *args, **self._keys.held.flags, **({"pointer": pointer} if pointer else {})
        )

    def _motion(self, event: Any) -> bool:
        if getattr(event, "touch", False):
            return self._touch_used
        self._pointer = event.pos
        return self._point(self._input.pointer_move, event.pos)

    def _button(self, event: Any) -> bool:
        down = event.type == pygame.MOUSEBUTTONDOWN
        if getattr(event, "touch", False):  # SDL's mouse for the first finger, sent before the finger's own event
            if down:
                self._touch_used = self._is_ours(event.pos)
            return self._touch_used
        if event.button in _WHEEL_BUTTONS:
            return self._is_ours(event.pos)
        self._pointer, self._keys.mute = event.pos, False
        call = self._input.pointer_down if down else self._input.pointer_up
        return event.button in _BUTTONS and self._point(call, event.pos, _BUTTONS[event.button])

    def _is_ours(self, position: Any) -> bool:
        """Whether the UI would use a press there."""
        return self._host.send_pointer(self._input.px_covers, position)

    def _wheel(self, event: Any) -> bool:
        dx, dy = getattr(event, "precise_x", event.x), getattr(event, "precise_y", event.y)
        return self._point(self._input.wheel, self._pointer or pygame.mouse.get_pos(), dx, dy)

    def _finger(self, event: Any) -> bool:
        if event.touch_id == _FROM_MOUSE or sdl.is_trackpad(event.touch_id):
            return False
        which, (width, height) = (event.touch_id, event.finger_id), self._host.get_size()
        if event.type == pygame.FINGERDOWN and which not in self._touches:
            self._touches[which] = next(number for number in count(1) if number not in self._touches.values())
        number = (self._touches.pop if event.type == pygame.FINGERUP else self._touches.get)(which, 0)
        calls = {pygame.FINGERDOWN: self._input.pointer_down, pygame.FINGERUP: self._input.pointer_up}
        call = calls.get(event.type, self._input.pointer_move)
        return number != 0 and self._point(call, (event.x * width, event.y * height), pointer=number)

    def _key_down(self, event: Any) -> bool:
        key, code, held = _key(event)
        repeat = code in self._keys.down  # as under `pygame.key.set_repeat`
        used = self._keys.press(code, key, code, held, repeat=repeat)
        self._repeating, self._repeat_in = (key, code) if used and not repeat else None, _REPEAT_DELAY
        return used

    def _key_up(self, event: Any) -> bool:
        key, code, held = _key(event)
        return self._keys.release(code, key, code, held)

    def repeat_key(self, dt: float) -> None:
        """pygame drops the system's repeats, and turning on its own would change what the game sees."""
        if self._repeating is None or not dt:
            return
        key, code = self._repeating
        self._repeat_in -= dt
        if code not in self._keys.down or not pygame.display.get_init() or pygame.key.get_repeat()[0]:
            self._repeating = None
        elif self._repeat_in <= 0:
            self._repeat_in = max(self._repeat_in + _REPEAT_INTERVAL, 0)
            self._keys.press(code, key, code, self._keys.held, repeat=True)

    def _text(self, event: Any) -> bool:
        self._composed = ""
        return self._keys.text(event.text)

    def _editing(self, event: Any) -> bool:
        caret = event.start + max(event.length, 0)
        # On Linux, SDL sends a long composition in pieces of 32 bytes, each with its place in the whole.
        more = event.start == len(self._composed) and event.length == len(event.text) > 0
        self._composed, self._repeating = (self._composed if more else "") + event.text, None
        return self._input.compose(self._composed, min(max(caret, 0), len(self._composed)))

    def _focus_lost(self, event: Any) -> None:
        self._touches.clear()
        self._composed = ""
        self._input.compose("")
        self._keys.release_all()

    def _open(self, index: int) -> None:
        try:
            if controller.is_controller(index):
                opened = controller.Controller(index)
                self._opened[opened.as_joystick().get_instance_id()] = opened
        except RuntimeError as error:
            _log.warning("controller %d could not be opened: %s", index, error)

    def _pad_button(self, event: Any) -> bool:
        down = event.type == pygame.CONTROLLERBUTTONDOWN
        return event.button < len(BUTTONS) and self._pads.button(event.instance_id, BUTTONS[event.button], down)

    def _pad_axis(self, event: Any) -> bool:
        return event.axis < 2 and self._pads.axis(event.instance_id, event.axis, event.value / 32768)

    def _pad_removed(self, event: Any) -> None:
        self._opened.pop(event.instance_id, None)
        self._pads.forget(event.instance_id)
