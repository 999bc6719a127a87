"""Where a widget keeps the user's children, when it must know of their coming and going."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from pxengine.scene.handle import Handle
from pxengine.scene.node import PxNode2D
from pxengine.ui.containers.nodes import PxColumn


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
