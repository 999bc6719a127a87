"""The names and places of pyglet's keys. Its events have no scancode, so that is read from the system's own event."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pxengine.hosts.keys import key_for, run_of
from pxengine.input.keys import key_name

_KEYPAD = {"num_enter", "num_left", "num_right", "num_up", "num_down", "num_home", "num_end", "num_delete"}
_KEYPAD |= {"num_page_up", "num_page_down"}
_RENAMED = {"num_prior": "page_up", "num_next": "page_down"}
_X_SHIFT_TAB = 0xFE20
_WM_KEYS = (0x100, 0x101, 0x104, 0x105)  # down and up, without Alt and with it

# The keys that layouts differ on. Windows and Linux number them as the first PC did.
_PC = run_of(2, "1234567890-=\b\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./") | {15: "tab", 86: "less"}
_MAC = run_of(0, "asdfhgzxcv<bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t\0`")


def names(window: Any, symbol: int | None, shift: bool) -> tuple[str, str]:
    """The name and the code of the key in the event that is being sent."""
    from pyglet.window import key

    name = key.symbol_string(symbol).lower().lstrip("_") if symbol in key._key_names else None
    name = "tab" if symbol == _X_SHIFT_TAB else name
    place = _place(window)
    code = place or (key_name(name) if name else f"user_key({(symbol or 0) >> 32:x})")
    if name is not None:
        name = key_name(name.removeprefix("num_") if name in _KEYPAD else _RENAMED.get(name, name))
    return (name if name and (shift or not place) else key_for(name, code)), code


def _place(window: Any) -> str | None:
    if hasattr(window, "_nswindow"):
        event = window._nswindow.currentEvent()
        return _MAC.get(event.keyCode()) if event is not None and event.type() in (10, 11) else None  # down, up
    return _PC.get(vars(window).get("px_scancode", 0))


def watch_scancodes(window: Any) -> None:
    """Have `window.px_scancode` hold the key's while pyglet sends a key event. It lasts as long as the window."""
    if "px_scancode" in vars(window):
        return
    window.px_scancode = 0

    def noting(handler: Callable[..., Any], scancode: Callable[..., int]) -> Callable[..., Any]:
        def handle(*args: Any) -> Any:
            window.px_scancode = scancode(*args)
            try:
                return handler(*args)
            finally:
                window.px_scancode = 0

        return handle

    scancode: Callable[..., int]
    if hasattr(window, "_hwnd"):
        kinds, scancode = set(_WM_KEYS), lambda _message, _key, more: more >> 16 & 0x1FF
    elif hasattr(window, "_x_display"):
        kinds, scancode = {2, 3}, lambda event: event.xkey.keycode - 8  # KeyPress and KeyRelease
    else:
        return
    for table in (window._event_handlers, window._view_event_handlers):
        for kind in table.keys() & kinds:
            table[kind] = noting(table[kind], scancode)
