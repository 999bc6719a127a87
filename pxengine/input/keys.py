"""The keyboard: keys go to the focus first, and move or activate it if nothing stops them."""

from __future__ import annotations

import re

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import Dispatcher, guarded
from pxengine.input.focus import Focus
from pxengine.input.pointers import Pointers
from pxengine.input.spatial import DIRECTIONS
from pxengine.kernel import queries
from pxengine.kernel.flags import PRESSED
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D

CHARACTERS = {
    **{character: character for character in "abcdefghijklmnopqrstuvwxyz0123456789"},
    " ": "space", "!": "exclamation", '"': "doublequote", "#": "pound", "$": "dollar", "%": "percent",
    "&": "ampersand", "'": "apostrophe", "(": "parenleft", ")": "parenright", "*": "asterisk", "+": "plus",
    ",": "comma", "-": "minus", ".": "period", "/": "slash", ":": "colon", ";": "semicolon", "<": "less",
    "=": "equal", ">": "greater", "?": "question", "@": "at", "[": "bracketleft", "\\": "backslash",
    "]": "bracketright", "^": "asciicircum", "_": "underscore", "`": "quoteleft", "{": "braceleft", "|": "bar",
    "}": "braceright", "~": "asciitilde",
}  # fmt: skip
_MODIFIERS = ("ctrl", "alt", "shift")
_ALIASES = {" ": "space", "return": "enter", "esc": "escape", "pageup": "page_up", "pagedown": "page_down"}
_ACTIVATING = ("enter", "space", "gamepad_a")
_ASKING = ("menu", "gamepad_x")  # for a context menu
_CANCELLING = ("escape", "gamepad_b")


def key_name(key: str) -> str:
    name = check.string("key", key).lower()
    if not name:
        raise ValueError("key must be a key's name, such as 'a' or 'enter', not ''")
    return _ALIASES.get(name, name)


def chord(name: str, text: str) -> tuple[str, frozenset[str]]:
    """The key's name and the modifiers, from a spelling such as `"ctrl+s"`, `"Ctrl + Page Up"` or `"ctrl++"`."""
    *modifiers, key = map(str.strip, re.split(r"\+(?=.)", check.string(name, text).strip().lower() or key_name(text)))
    held = frozenset(check.choice(f"a modifier in {name}", each, _MODIFIERS) for each in modifiers)
    if len(key) > 1 and key.endswith("+"):
        raise ValueError(f'{name} must end with a key, as in "ctrl+s", not {text!r}')
    return CHARACTERS.get(key) or key_name(key.replace(" ", "_")), held


def _middle(node: PxNode2D) -> Vec2:
    layout.run(node)
    left, top, right, bottom = queries.bounds(node.px_row)
    return Vec2((left + right) / 2, (top + bottom) / 2)


class Keyboard:
    """The keys that are held, and what they do when no node takes them."""

    def __init__(self, events: Dispatcher, focus: Focus, pointers: Pointers) -> None:
        self.events, self._focus, self._pointers = events, focus, pointers
        self._keys: dict[str, bool] = {}  # those held, and whether the UI used the press
        self._activated: tuple[str, PxNode2D] | None = None

    @guarded
    def text(self, text: str) -> bool:
        return bool(text) and self.events.bubble(self._listener(), "text", text=text) is not None

    @guarded
    def compose(self, text: str, caret: int) -> bool:
        return self.events.bubble(self._listener(), "compose", text=text, caret=caret) is not None

    def release_all(self) -> None:
        self._keys.clear()
        self._deactivate()

    def _listener(self) -> PxNode2D:
        return self._focus.node or self.events.trap or self.events.stage.roots[0]

    @guarded
    def down(self, key: str, repeat: bool = False, code: str | None = None, *, enters: bool = False) -> bool:
        """`enters`: a direction may bring the focus into the UI, as Tab does."""
        if not repeat:
            self._keys[key] = True  # a handler may release everything meanwhile
        used = self._use_key(key, repeat, code, enters)
        if not repeat and key in self._keys:
            self._keys[key] = used
        return used

    def _use_key(self, key: str, repeat: bool, code: str | None, enters: bool) -> bool:
        if key in _CANCELLING and self._pointers.abandon_drags():
            return True
        if self.events.bubble(self._listener(), "key_down", key=key, code=code, repeat=repeat) is not None:
            return True
        self.events.owner.px_settle()
        focus, modal = self._focus.node, self.events.trap is not None
        if key in _CANCELLING:
            return modal if repeat else self._focus.cancel()
        if self.events.ctrl or self.events.alt:
            return False
        if key == "tab":
            return self._focus.move("previous" if self.events.shift else "next") or modal
        if key in DIRECTIONS and (focus is not None or modal or enters or self._focus.resumes()):
            return self._focus.move(key) or focus is not None or modal
        if focus is not None and not repeat and (key in _ASKING or (key == "f10" and self.events.shift)):
            return self.events.bubble(focus, "right_click", key=key, clicks=1, position=_middle(focus)) is not None
        if key in _ACTIVATING:
            if focus is not None and not repeat:
                self._activate(focus, key)
            return focus is not None or modal
        return False

    def _activate(self, node: PxNode2D, key: str) -> None:
        self._deactivate()
        self._activated = key, node
        self._focus.remember()  # what it sets off may take it away
        self._focus.show(True)
        self.events.set_state(self, node, PRESSED, True)
        if self.events.reaches(node):
            self.events.bubble(node, "click", key=key, clicks=1, position=_middle(node))

    @guarded
    def click(self, node: PxNode2D) -> None:
        """As a screen reader does: on any node, wherever the pointer and the focus are."""
        if self.events.reaches(node):
            self.events.bubble(node, "click", clicks=1, position=_middle(node))

    @guarded
    def _deactivate(self) -> None:
        activated, self._activated = self._activated, None
        if activated is not None:
            self.events.set_state(self, activated[1], PRESSED, False)

    @guarded
    def up(self, key: str, code: str | None = None) -> bool:
        used = self._keys.pop(key, None)
        if self._activated is not None and self._activated[0] == key:
            self._deactivate()
        stopped = self.events.enabled and self.events.bubble(self._listener(), "key_up", key=key, code=code) is not None
        return stopped if used is None else used

    def settle(self) -> None:
        if self._activated is not None and self._activated[1] is not self._focus.node:
            self._deactivate()
