"""Layers of a world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Pair, Vec2
from pxengine.kernel.views import edit_view, view_of
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.world.keywords import PxLayerKeywords


class PxLayer(PxNode2D):
    """A named group in a `PxWorld`, which may sort by y, scroll at its own speed, repeat, or ignore the camera."""

    __slots__ = ()
    px_first = ("screen_fixed", *PxNode2D.px_first)

    def __init__(self, name: str | None = None, **properties: Unpack[PxLayerKeywords]) -> None:
        super().__init__(name=name, **properties)  # type: ignore[misc]

    @property
    def order(self) -> int:
        """Layers draw from the lowest to the highest. It is the layer's `z_index`."""
        return self.z_index

    @order.setter
    def order(self, value: int) -> None:
        self.z_index = check.integer("order", value)

    @property
    def parallax(self) -> Vec2:
        """How fast the layer scrolls, for both axes or each: 1 with the world, 0.5 half as fast, 0 not at all."""
        view = view_of(self.px_row)
        return Vec2(*view.parallax) if view else Vec2(1.0, 1.0)

    @parallax.setter
    def parallax(self, value: float | Pair) -> None:
        sized = hasattr(value, "__len__") and np.ndim(value)  # type: ignore[arg-type]
        if (pair := check.point("parallax", value if sized else (value, value))) != self.parallax:
            edit_view(self.px_row).parallax = pair.x, pair.y

    @property
    def parallax_origin(self) -> Vec2:
        """Where the camera is when the layer lies just where its `position` says."""
        view = view_of(self.px_row)
        return Vec2(*view.parallax_origin) if view else Vec2(0.0, 0.0)

    @parallax_origin.setter
    def parallax_origin(self, value: Pair) -> None:
        if (pair := check.point("parallax_origin", value)) != self.parallax_origin:
            edit_view(self.px_row).parallax_origin = pair.x, pair.y

    @property
    def repeat(self) -> Vec2:
        """The distance between copies of the layer on each axis, or 0 for no copies. They fill the world's box."""
        view = view_of(self.px_row)
        return Vec2(*view.period) if view else Vec2(0.0, 0.0)

    @repeat.setter
    def repeat(self, value: Pair | None) -> None:
        pair = (0.0, 0.0) if value is None else check.pair("repeat", value, 0, check.LIMIT)
        if pair != self.repeat:
            edit_view(self.px_row).period = pair[0], pair[1]

    @property
    def screen_fixed(self) -> bool:
        """Whether the layer ignores the camera. Turning it on makes the layer fill the world's box, with y down."""
        view = view_of(self.px_row)
        return view is not None and view.pinned

    @screen_fixed.setter
    def screen_fixed(self, value: bool) -> None:
        if (fixed := check.flag("screen_fixed", value)) != self.screen_fixed:
            edit_view(self.px_row).pinned = fixed
            self.dock, self.y_up = ("fill", False) if fixed else ("top-left", None)
