"""A drag in progress, and the ghost that follows it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from pxengine.core.vector import Vec2
from pxengine.kernel.hierarchy import child_rows
from pxengine.nodes.node import PxNode2D


class Ghost:
    """A node lent to the overlay. A new one has its pivot at the pointer; one on the canvas is lifted as it lies."""

    def __init__(self, node: PxNode2D, overlay: PxNode2D, grabbed_at: Vec2) -> None:
        self.node, self._home = node, node.parent
        self._index = child_rows(self._home.px_row).index(node.px_row) if self._home else 0  # among its parts too
        self._holder = overlay.add(PxNode2D(z_index=2**31 - 1, layout_direction="ltr"))
        self.follow(grabbed_at)
        self._seat = self._holder.add(PxNode2D())  # stands in for its parent, so its own properties stay as they are
        if self._home is None or node.canvas is None:
            self._seat.layout_direction = "rtl" if overlay.layout_mirrored else "ltr"
            self._seat.add(node)
        else:
            self._seat.layout_direction = "rtl" if self._home.layout_mirrored else "ltr"
            origin, *axes = (overlay.from_canvas(self._home.to_canvas(point)) for point in ((0, 0), (1, 0), (0, 1)))
            middle, self._seat.size = node.to_canvas(node.local_size / 2), self._home.local_size
            self._seat.scale = [math.dist(origin, end) for end in axes]  # as under a camera
            self._seat.add(node)
            self._seat.position = overlay.from_canvas(middle) - overlay.from_canvas(node.to_canvas(node.local_size / 2))

    def follow(self, point: Vec2) -> None:
        if (overlay := self._holder.parent) is not None:
            x, y = overlay.from_canvas(point)
            self._holder.position = overlay.local_size.x - x if overlay.layout_mirrored else x, y

    def dismiss(self) -> None:
        """Put the node back where it came from, unless a handler has found it another place."""
        if self.node.parent is self._seat:
            self.node.remove()
            if self._home is not None and not self._home.destroyed:
                PxNode2D.insert(self._home, self._index, self.node)
        self._holder.destroy()


@dataclass(eq=False)
class Drag:
    node: PxNode2D  # who took it
    payload: Any
    ghost: Ghost | None = None
    over: list[PxNode2D] = field(default_factory=list)  # those that have had "drag_enter"
