"""`PxInspector`, and all that there is of it while it is closed."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING, Any

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.errors import PxError
from pxengine.input.keys import key_name
from pxengine.input.router import PxInput
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.devtools.inspector.probe import Probe


class ListeningInput(PxInput):
    """What `canvas.input` becomes: the same object, which now also hears the inspector's key."""

    _inspector: PxInspector

    def key_down(self, key: str, **flags: bool) -> bool:
        if key_name(key) != self._inspector._key:
            return super().key_down(key, **flags)
        if not flags.get("repeat"):
            self._inspector.toggle()
        return True

    def key_up(self, key: str, **flags: bool) -> bool:
        return key_name(key) == self._inspector._key or super().key_up(key, **flags)


class PxInspector:
    """Lets `key` open a panel over a canvas, with its nodes and their properties, its frame times and its atlases.

    The canvas keeps the inspector, and draws it. Until it is opened, it does nothing but listen for the key.
    """

    def __init__(self, canvas: PxCanvas2D, *, key: str | None = "f12") -> None:
        if not isinstance(canvas, PxCanvas2D) or hasattr(canvas, "projection"):
            raise TypeError(f"canvas must be a flat PxCanvas2D, not {reprlib.repr(canvas)}")
        if isinstance(canvas.input, ListeningInput):
            raise PxError("this canvas has an inspector already")
        self._canvas, self._key = canvas, None if key is None else key_name(key)
        self._selected: PxNode2D | PxNodeArray | None = None
        self._probe: Probe | None = None
        self._kept: dict[str, Any] = {}  # how the user left the panel
        canvas.input.__class__ = ListeningInput
        vars(canvas.input)["_inspector"] = self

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
