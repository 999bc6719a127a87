"""One set of key names, and one way with held keys, whichever library reports them."""

from __future__ import annotations

import sys
from collections.abc import Hashable
from typing import NamedTuple

from pxengine.input.keys import CHARACTERS
from pxengine.input.router import PxInput

MODIFIERS = {"shift": "shift", "ctrl": "ctrl", "alt": "alt", "option": "alt", "command": "command"}
_UNLOCKED = dict(
    zip("123467890", ("end", "down", "page_down", "left", "right", "home", "up", "page_up", "num_insert"), strict=True),
    decimal="delete",
)
SYSTEM_KEY = "command" if sys.platform == "darwin" else "windows"
_MAC_LINE_KEYS = {"left": ("home", False), "right": ("end", False), "up": ("home", True), "down": ("end", True)}


def run_of(first: int, characters: str) -> dict[int, str]:
    """The names of keys that are numbered one after another, by what they type on a US keyboard."""
    return {number: CHARACTERS[each] for number, each in enumerate(characters, first) if each in CHARACTERS}


def key_for(name: str | None, code: str, *, num_lock: bool = True) -> str:
    """What a key is called, given the layout's own name for it, if we have one, and its place.

    Letters outside ASCII go by their place, so Ctrl-Ф is Ctrl-A. So does the row of digits, which French shifts.
    """
    if code.startswith("num_") and not num_lock:
        return _UNLOCKED.get(code[4:], code)
    return "enter" if code == "num_enter" else code if name is None or code.isdigit() else name


class Held(NamedTuple):
    """The modifiers that are down."""

    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    command: bool = False

    @property
    def flags(self) -> dict[str, bool]:
        """As `PxInput` takes them."""
        return {"shift": self.shift, "ctrl": self.ctrl or (self.command and sys.platform == "darwin"), "alt": self.alt}

    def after(self, key: str, down: bool) -> Held:
        """X11 reports the modifiers as they were before the key that is one of them."""
        name = MODIFIERS.get(key[1:])
        return self if name is None else self._replace(**{name: down})


def portable(key: str, held: Held) -> tuple[str, Held]:
    """macOS's chords for words and lines, as other systems spell them."""
    if sys.platform == "darwin":
        if held.command and key == "backspace":
            return key, Held(shift=True, ctrl=True)
        if held.command and key in _MAC_LINE_KEYS:
            key, ctrl = _MAC_LINE_KEYS[key]
            return key, Held(held.shift, ctrl)
        if held.alt and key in ("left", "right", "backspace", "delete"):
            return key, Held(held.shift, ctrl=True)
    return key, held


class KeyFeed:
    """Gives a window's keys and text to a canvas. A key keeps the name that it went down with until it comes up."""

    def __init__(self, target: PxInput) -> None:
        self._input = target
        self.held = Held()  # for the events that come without modifiers
        self.down: dict[Hashable, tuple[str, str]] = {}  # each key's name and code, the latest last
        self.used = False  # whether the UI used the latest press
        self.mute = False  # the held key was a shortcut or moved the focus, so its text is not meant to be typed

    def press(self, which: Hashable, key: str, code: str, held: Held, *, repeat: bool = False) -> bool:
        name, chord = portable(key, held)
        self.held = held.after(name, True)
        if not repeat:
            self.down.pop(which, None)
            self.down[which] = name, code
        before = self._input.focused
        self.used = self._input.key_down(name, code=code, repeat=repeat, **chord.flags)
        if not repeat:
            shortcut = self.used and chord.ctrl and not chord.alt  # Windows reports AltGr as both
            self.mute = (shortcut or self._input.focused is not before) and name in CHARACTERS.values()
        return self.used

    def release(self, which: Hashable, key: str, code: str, held: Held) -> bool:
        key, code = self.down.pop(which, (key, code))
        self.held, self.mute = held.after(key, False), False
        return self._input.key_up(key, code=code, **held.flags)

    def text(self, text: str) -> bool:
        typed = "".join(c for c in text if c >= " " and c != "\x7f")  # Enter and Tab have come as keys
        if not typed:
            return self.used
        return (self.mute and len(typed) == 1) or self._input.text(typed)

    def release_all(self) -> None:
        self.down.clear()
        self.held, self.mute = Held(), False
        self._input.release_all()
