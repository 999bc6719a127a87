"""The keyboard: keys go to the focus first, and move or activate it if nothing stops them."""

from __future__ import annotations

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import guarded
from pxengine.input.pointer import Pointer
from pxengine.input.spatial import DIRECTIONS
from pxengine.input.stage import Stage
from pxengine.nodes import hit, layout
from pxengine.nodes.interaction import PRESSED
from pxengine.nodes.node import PxNode2D

_ALIASES = {" ": "space", "return": "enter", "esc": "escape", "pageup": "page_up", "pagedown": "page_down"}
_ACTIVATING = ("enter", "space", "gamepad_a")
_CANCELLING = ("escape", "gamepad_b")


def key_name(key: str) -> str:
    name = check.string("key", key).lower()
    if not name:
        raise ValueError("key must be a key's name, such as 'a' or 'enter', not ''")
    return _ALIASES.get(name, name)


class Keys(Pointer):
    """The keyboard part of `PxInput`."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._keys: dict[str, bool] = {}  # those held, and whether the UI used the press
        self._activated: tuple[str, PxNode2D] | None = None

    @guarded
    def key_down(
        self, key: str, *, shift: bool = False, ctrl: bool = False, alt: bool = False, repeat: bool = False
    ) -> bool:
        """A key, such as `"a"`, `"tab"` or `"left"`, went down or repeats. Returns whether the UI used that."""
        key = key_name(key)
        return self._begin("keyboard", shift, ctrl, alt) and self._key_down(key, bool(repeat))

    @guarded
    def key_up(self, key: str, *, shift: bool = False, ctrl: bool = False, alt: bool = False) -> bool:
        """A key came up. Returns whether the UI used that, which it did if it used the press."""
        key = key_name(key)
        self._begin("keyboard", shift, ctrl, alt)
        return self._key_up(key)

    @guarded
    def text(self, text: str) -> bool:
        """Text was typed, or committed by an input method. Returns whether the UI used that."""
        check.string("text", text)
        if not self._begin("keyboard") or not text:
            return False
        return self._bubble(self._listener(), "text", text=text) is not None

    def _listener(self) -> PxNode2D:
        return self._focus or self._trap or self._stage.roots[0]

    def _key_down(self, key: str, repeat: bool = False, *, enters: bool = False) -> bool:
        """`enters`: a direction may bring the focus into the UI, as Tab does."""
        if not repeat:
            self._keys[key] = True  # a handler may release everything meanwhile
        used = self._use_key(key, repeat, enters)
        if not repeat and key in self._keys:
            self._keys[key] = used
        return used

    def _use_key(self, key: str, repeat: bool, enters: bool) -> bool:
        if key in _CANCELLING and self._drag is not None:
            self._let_go()
            return True
        if self._bubble(self._listener(), "key_down", key=key, repeat=repeat) is not None:
            return True
        self._settle()
        focus, modal = self._focus, self._trap is not None
        if key in _CANCELLING:
            return modal if repeat else self._cancel()
        if self._ctrl or self._alt:
            return False
        if key == "tab":
            return self.move_focus("previous" if self._shift else "next") or modal
        if key in DIRECTIONS and (focus is not None or modal or enters):
            return self.move_focus(key) or focus is not None or modal
        if key in _ACTIVATING:
            if focus is not None and not repeat:
                self._activate(focus, key)
            return focus is not None or modal
        return False

    def _activate(self, node: PxNode2D, key: str) -> None:
        self._deactivate()
        self._activated = key, node
        self._show_focus(True)
        self._set_state(node, PRESSED, True)
        if self._reaches(node):
            layout.run()
            left, top, right, bottom = hit.bounds(np.array([node._row]))[0].tolist()
            self._bubble(node, "click", key=key, clicks=1, position=Vec2((left + right) / 2, (top + bottom) / 2))

    @guarded
    def _deactivate(self) -> None:
        activated, self._activated = self._activated, None
        if activated is not None and not (self._press and self._press.node is activated[1]):
            self._set_state(activated[1], PRESSED, False)

    def _key_up(self, key: str) -> bool:
        used = self._keys.pop(key, None)
        if self._activated is not None and self._activated[0] == key:
            self._deactivate()
        stopped = self._enabled and self._bubble(self._listener(), "key_up", key=key) is not None
        return stopped if used is None else used

    def _settle(self) -> None:
        super()._settle()
        if self._activated is not None and self._activated[1] is not self._focus:
            self._deactivate()
