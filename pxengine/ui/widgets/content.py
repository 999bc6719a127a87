"""Unseen nodes inside widgets."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from pxengine.nodes import store
from pxengine.nodes.geometry import write_pair
from pxengine.nodes.handle import Handle
from pxengine.nodes.node import PxNode2D
from pxengine.ui.containers.nodes import PxColumn


class Strut(PxNode2D):
    """Gives a widget a size when nothing else does. Unlike a width that is a number, its width yields to less room."""

    __slots__ = ()

    def ask_for(self, width: float, height: float) -> None:
        self.size = ("grow", height)
        write_pair(store.content, self._row, (width, 0.0), store.resized, self._row)


class Content(PxColumn):
    """A column that calls `changed(child, present)` after each child is added or taken away."""

    __slots__ = ("_changed",)

    def __init__(self, changed: Callable[[PxNode2D, bool], None], **properties: Any) -> None:
        self._changed = changed
        super().__init__(**properties)

    def _adopt(self, child: Handle) -> None:
        super()._adopt(child)
        self._changed(cast("PxNode2D", child), True)

    def _lost(self, child: Handle) -> None:
        self._changed(cast("PxNode2D", child), False)
