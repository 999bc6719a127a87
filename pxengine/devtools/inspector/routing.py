"""Sharing one stream of input between the game and the open inspector.

The panel's events wait until the game's frame is drawn. All nodes share the GPU's tables, so a hover or a caret handled
sooner would be uploaded by the game's draw, and counted in its stats.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pxengine.core import check
from pxengine.devtools.inspector.inspector import ListeningInput
from pxengine.input.keys import key_name
from pxengine.input.pointer import BUTTONS
from pxengine.ui.widgets.text_field import PxTextField

if TYPE_CHECKING:
    from pxengine.devtools.inspector.panel import Panel

_MOST_WAITING = 256  # for a canvas that is given input and never drawn
_LIST_KEYS = ("up", "down", "left", "right", "home", "end", "page_up", "page_down", "escape")


class Router:
    """The inspector's share of the input."""

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.buttons: set[str] = set()  # those whose press it took
        self.keys: set[str] = set()
        self.has_pointer = False
        self._waiting: list[tuple[str, tuple[Any, ...], dict[str, bool]]] = []

    def post(self, call: str, *args: Any, **flags: bool) -> None:
        if call == "pointer_move" and self._waiting and self._waiting[-1][0] == call:
            self._waiting.pop()
        self._waiting.append((call, args, flags))
        if len(self._waiting) > _MOST_WAITING:
            self.deliver()

    def deliver(self) -> None:
        panel = self.panel
        while self._waiting and not panel.closed:
            call, args, flags = self._waiting.pop(0)
            panel.ui.input._host = panel.game.input._host  # for the clipboard
            getattr(panel.ui.input, call)(*args, **flags)

    def finish_click(self) -> None:
        """A click on Pick or Side decides whose the next press is."""
        if any(call == "pointer_up" for call, _, _ in self._waiting):
            self.deliver()

    def focus(self) -> object:
        """The panel's focus, once any event that may move it is in."""
        if any(call == "pointer_down" or (call, args) == ("key_down", ("escape",)) for call, args, _ in self._waiting):
            self.deliver()
        return self.panel.focus

    def takes_pointer(self, point: Any) -> bool:
        """Whether the pointer is the inspector's at a point. A drag stays with whoever took its press."""
        panel, game = self.panel, self.panel.game.input
        free = not game._buttons and not panel.closed
        ours = bool(self.buttons) or (free and (panel.picking or panel.covers(point)))
        if ours and game._present:
            ListeningInput.pointer_leave(game)
        elif self.has_pointer and not ours:
            self.post("pointer_leave")
        self.has_pointer = ours
        panel.aim(point if ours and not self.buttons else None)
        return ours

    def takes_key(self, key: str) -> bool:
        focus = self.focus()
        if isinstance(focus, PxTextField):
            return not (key[0] == "f" and key[1:].isdigit())
        return focus is not None and self.has_pointer and key in _LIST_KEYS


class SharedInput(ListeningInput):
    """What `canvas.input` is while the inspector is open.

    Any handler may close it, and so change this object's class in the middle of a call: `super()` would then fail.
    """

    _router: Router

    @property
    def cursor(self) -> str | None:
        router = self._router
        if not router.has_pointer:
            return super().cursor
        return router.panel.cursor

    def pointer_move(self, position: Any, **flags: bool) -> bool:
        router, point = self._router, check.point("position", position)
        if not router.takes_pointer(point):
            return ListeningInput.pointer_move(self, point, **flags)
        router.post("pointer_move", point, **flags)
        return True

    def pointer_down(self, position: Any, button: str = "left", **flags: bool) -> bool:
        router, point = self._router, check.point("position", position)
        router.finish_click()
        router.buttons.discard(check.choice("button", button, BUTTONS))  # its release may never have come
        if not router.takes_pointer(point):
            if router.panel.focus is not None or router._waiting:
                router.post("pointer_down", (-1e9, -1e9))  # on nothing, which lets the focus go
                router.post("release_all")
            return ListeningInput.pointer_down(self, point, button, **flags)
        router.buttons.add(button)
        if router.panel.aiming:
            router.panel.pick(button == "left")
        else:
            router.post("pointer_down", point, button, **flags)
        return True

    def pointer_up(self, position: Any, button: str = "left", **flags: bool) -> bool:
        router, point = self._router, check.point("position", position)
        if button not in router.buttons:
            return ListeningInput.pointer_up(self, point, button, **flags)
        router.buttons.discard(button)
        router.post("pointer_up", point, button, **flags)
        return True

    def wheel(self, position: Any, dx: float = 0.0, dy: float = 0.0, **flags: bool) -> bool:
        router, point = self._router, check.point("position", position)
        if not router.takes_pointer(point):
            return ListeningInput.wheel(self, point, dx, dy, **flags)
        dx, dy = check.coordinate("dx", dx), check.coordinate("dy", dy)
        if router.panel.aiming:
            router.panel.dig(1 if dy < 0 else -1 if dy else 0)
        else:
            router.post("wheel", point, dx, dy, **flags)
        return True

    def pointer_leave(self) -> None:
        if self._router.has_pointer:
            self._router.has_pointer = False
            self._router.panel.aim(None)
            self._router.post("pointer_leave")
        ListeningInput.pointer_leave(self)

    def release_all(self) -> None:
        self._router.buttons.clear()
        self._router.keys.clear()
        self._router.post("release_all")
        ListeningInput.release_all(self)

    def key_down(self, key: str, **flags: bool) -> bool:
        router, key = self._router, key_name(key)
        if key == "escape" and router.panel.picking:
            router.panel.pick(False)
        elif key != self._inspector._key and router.takes_key(key):
            router.post("key_down", key, **flags)
            if key == "enter":
                router.deliver()  # an edit shows in the very next frame
        else:
            return ListeningInput.key_down(self, key, **flags)
        if not flags.get("repeat"):
            router.keys.add(key)
        return True

    def key_up(self, key: str, **flags: bool) -> bool:
        router, key = self._router, key_name(key)
        if key not in router.keys:
            return ListeningInput.key_up(self, key, **flags)
        router.keys.discard(key)
        router.post("key_up", key, **flags)
        return True

    def text(self, text: str) -> bool:
        router = self._router
        if not isinstance(router.focus(), PxTextField):
            return ListeningInput.text(self, text)
        router.post("text", check.string("text", text))
        return True
