"""`PxInspector`, and all that there is of it while it is closed."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING, Any

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.errors import PxError
from pxengine.core.vector import Vec2
from pxengine.input.filter import Filter
from pxengine.input.keys import key_name
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.devtools.inspector.probe import Probe


class Listener(Filter):
    """Hears the inspector's key, and the release of what the inspector took: the game never saw that go down."""

    def __init__(self, inspector: PxInspector, before: Listener | None = None) -> None:
        self.inspector = inspector
        self.keys: set[str] = before.keys if before else set()
        self.buttons: set[str] = before.buttons if before else set()

    def pointer_down(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        self.buttons.discard(button)  # its release may never have come
        return False

    def pointer_up(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        taken = button in self.buttons
        self.buttons.discard(button)
        return taken

    def key_down(self, key: str, *, repeat: bool, **modifiers: bool) -> bool:
        if not repeat:
            self.keys.discard(key)
            if key == self.inspector._key:
                self.inspector.toggle()
        return key == self.inspector._key

    def key_up(self, key: str, **modifiers: bool) -> bool:
        taken = key in self.keys
        self.keys.discard(key)
        return taken or key == self.inspector._key

    def release_all(self) -> None:
        self.buttons.clear()
        self.keys.clear()


class PxInspector:
    """Lets `key` open a panel over a canvas, with its nodes and their properties, its frame times and its atlases.

    The canvas keeps the inspector, and draws it. Until it is opened, it does nothing but listen for the key.
    """

    def __init__(self, canvas: PxCanvas2D, *, key: str | None = "f12") -> None:
        if not isinstance(canvas, PxCanvas2D) or hasattr(canvas, "projection"):
            raise TypeError(f"canvas must be a flat PxCanvas2D, not {reprlib.repr(canvas)}")
        if isinstance(canvas.input.px_filter, Listener):
            raise PxError("this canvas has an inspector already")
        self._canvas, self._key = canvas, None if key is None else key_name(key)
        self._selected: PxNode2D | PxNodeArray | None = None
        self._probe: Probe | None = None
        self._kept: dict[str, Any] = {}  # how the user left the panel
        canvas.input.px_filter = self._listener = Listener(self)

    @property
    def canvas(self) -> PxCanvas2D:
        """The canvas that is inspected."""
        return self._canvas

    @property
    def is_open(self) -> bool:
        """Whether the panel shows."""
        return self._probe is not None

    @property
    def selected(self) -> PxNode2D | PxNodeArray | None:
        """The node or node array that the panel shows, or None. It becomes None when that leaves the canvas."""
        if self._probe is not None:
            self._probe.catch_up()
        if self._selected is not None and not self._holds(self._selected):
            self._selected = None
        return self._selected

    @selected.setter
    def selected(self, value: PxNode2D | PxNodeArray | None) -> None:
        if value is not None and not isinstance(value, (PxNode2D, PxNodeArray)):
            raise TypeError(f"selected must be a node, a PxNodeArray or None, not {reprlib.repr(value)}")
        if value is not None and not self._holds(value):
            raise ValueError(f"{value!r} can't be selected: it is not on the inspector's canvas")
        if self._probe is not None:
            self._probe.catch_up()
        self._selected = value

    def _holds(self, target: PxNode2D | PxNodeArray) -> bool:
        if isinstance(target, PxNode2D):
            return not target.destroyed and target.canvas is self._canvas
        from pxengine.devtools.inspector.nodes import on_canvas

        return on_canvas(target, self._canvas)

    def open(self) -> None:
        """Show the panel."""
        if self._probe is None:
            from pxengine.devtools.inspector.probe import Probe

            self._probe = Probe(self)

    def close(self) -> None:
        """Take the panel away, and free its nodes."""
        probe, self._probe = self._probe, None
        if probe is not None:
            probe.close()

    def toggle(self) -> None:
        """Open or close, as the key does."""
        if self.is_open:
            self.close()
        else:
            self.open()
