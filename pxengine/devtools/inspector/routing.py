"""Sharing one stream of input between the game and the open inspector.

The panel's events wait until the game's frame is drawn. All canvases share the tables of glyphs and materials, so what
a hover or a key added to those sooner would be uploaded by the game's draw, and counted in its stats.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pxengine.core.vector import Vec2
from pxengine.devtools.inspector.inspector import Listener, PxInspector
from pxengine.ui.editing.fields import PxTextField

if TYPE_CHECKING:
    from pxengine.devtools.inspector.panel import Panel

_MOST_WAITING = 256  # for a canvas that is given input and never drawn
_LIST_KEYS = ("up", "down", "left", "right", "home", "end", "page_up", "page_down", "escape")


class Router(Listener):
    """Takes the open inspector's share of the input."""

    def __init__(self, inspector: PxInspector, panel: Panel) -> None:
        super().__init__(inspector, inspector._listener)
        self.panel = panel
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
            panel.ui.input.px_host = panel.game.input.px_host  # for the clipboard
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
        panel, game = self.panel, self.panel.game.input.px_mouse
        free = not game.buttons and not panel.closed
        ours = bool(self.buttons) or (free and (panel.picking or panel.covers(point)))
        if ours and game.present:
            game.leave()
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

    def cursor(self, otherwise: str | None) -> str | None:
        return self.panel.cursor if self.has_pointer else otherwise

    def pointer_move(self, point: Vec2, **modifiers: bool) -> bool:
        if ours := self.takes_pointer(point):
            self.post("pointer_move", point, **modifiers)
        return ours

    def pointer_down(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        self.finish_click()
        super().pointer_down(point, button)
        if not self.takes_pointer(point):
            if self.panel.focus is not None or self._waiting:
                self.post("pointer_down", (-1e9, -1e9))  # on nothing, which lets the focus go
                self.post("release_all")
            return False
        self.buttons.add(button)
        if self.panel.aiming:
            self.panel.pick(button == "left")
        else:
            self.post("pointer_down", point, button, **modifiers)
        return True

    def pointer_up(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        if ours := super().pointer_up(point, button):
            self.post("pointer_up", point, button, **modifiers)
        return ours

    def wheel(self, point: Vec2, dx: float, dy: float, **modifiers: bool) -> bool:
        if not self.takes_pointer(point):
            return False
        if self.panel.aiming:
            self.panel.dig(1 if dy < 0 else -1 if dy else 0)
        else:
            self.post("wheel", point, dx, dy, **modifiers)
        return True

    def pointer_leave(self) -> None:
        if self.has_pointer:
            self.has_pointer = False
            self.panel.aim(None)
            self.post("pointer_leave")

    def release_all(self) -> None:
        super().release_all()
        self.post("release_all")

    def key_down(self, key: str, *, repeat: bool, **modifiers: bool) -> bool:
        if key == "escape" and self.panel.picking:
            self.panel.pick(False)
        elif key != self.inspector._key and self.takes_key(key):
            self.post("key_down", key, repeat=repeat, **modifiers)
            if key == "enter":
                self.deliver()  # an edit shows in the very next frame
        else:
            return super().key_down(key, repeat=repeat)
        if not repeat:
            self.keys.add(key)
        return True

    def key_up(self, key: str, **modifiers: bool) -> bool:
        if key in self.keys:
            self.post("key_up", key, **modifiers)
        return super().key_up(key)

    def text(self, text: str) -> bool:
        if ours := isinstance(self.focus(), PxTextField):
            self.post("text", text)
        return ours

    def compose(self, text: str, caret: int) -> bool:
        if ours := isinstance(self.focus(), PxTextField):
            self.post("compose", text, caret)
        return ours
