"""Layers of a world."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.nodes import store, views
from pxengine.nodes.columns import Column
from pxengine.nodes.geometry import read_pair
from pxengine.nodes.node import PxNode2D


class PxLayer(PxNode2D):
    """A named group in a `PxWorld`, which may sort by y, scroll at its own speed, repeat, or ignore the camera."""

    __slots__ = ()
    _FIRST = ("screen_fixed", *PxNode2D._FIRST)

    def __init__(self, name: str | None = None, **properties: Any) -> None:
        super().__init__(name=name, **properties)

    def _pair(self, column: Column) -> Vec2:
        return read_pair(column, views.opened_by(self._row))

    def _set_pair(self, column: Column, pair: tuple[float, float]) -> None:
        if pair != self._pair(column):
            slot = views.open_view(self._row)
            column.array[slot] = complex(*pair)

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
        return self._pair(views.parallax)

    @parallax.setter
    def parallax(self, value: Any) -> None:
        sized = hasattr(value, "__len__") and np.ndim(value)
        self._set_pair(views.parallax, check.point("parallax", value if sized else (value, value)))

    @property
    def parallax_origin(self) -> Vec2:
        """Where the camera is when the layer lies just where its `position` says."""
        return self._pair(views.parallax_origin)

    @parallax_origin.setter
    def parallax_origin(self, value: Any) -> None:
        self._set_pair(views.parallax_origin, check.point("parallax_origin", value))

    @property
    def repeat(self) -> Vec2:
        """The distance between copies of the layer on each axis, or 0 for no copies. They fill the world's box."""
        return self._pair(views.period)

    @repeat.setter
    def repeat(self, value: Any) -> None:
        pair = (0.0, 0.0) if value is None else check.pair("repeat", value, 0, check.LIMIT)
        if pair != self.repeat:
            slot = views.give_record(self._row, views.own_grid)
            views.period.array[slot], views.first_copy.array[slot], views.copies.array[slot] = complex(*pair), 0, 1 + 1j
            store.state.order_version += 1  # even if the order comes out the same, the copies must be numbered

    @property
    def screen_fixed(self) -> bool:
        """Whether the layer ignores the camera. Turning it on makes the layer fill the world's box, with y down."""
        return bool(views.pinned.flat[views.opened_by(self._row)])

    @screen_fixed.setter
    def screen_fixed(self, value: bool) -> None:
        if (fixed := check.flag("screen_fixed", value)) != self.screen_fixed:
            slot = views.open_view(self._row)
            views.pinned.flat[slot] = fixed
            self.dock, self.y_up = ("fill", False) if fixed else ("top-left", None)
