"""The properties that say where a node is and how large."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Marks
from pxengine.core.vector import Vec2
from pxengine.scene import layout, store, views
from pxengine.scene.columns import Column
from pxengine.scene.handle import Handle
from pxengine.scene.store import moved, position, resized, rotation, scale

Pair = Any  # anything that unpacks into two numbers

# For each axis: anchor_min, anchor_max, pivot.
_START, _MIDDLE, _END, _ALL = (0.0, 0.0, 0.0), (0.5, 0.5, 0.5), (1.0, 1.0, 1.0), (0.0, 1.0, 0.5)
DOCKS = {
    "top-left": (_START, _START),
    "top": (_MIDDLE, _START),
    "top-right": (_END, _START),
    "left": (_START, _MIDDLE),
    "center": (_MIDDLE, _MIDDLE),
    "right": (_END, _MIDDLE),
    "bottom-left": (_START, _END),
    "bottom": (_MIDDLE, _END),
    "bottom-right": (_END, _END),
    "top-wide": (_ALL, _START),
    "center-wide": (_ALL, _MIDDLE),
    "bottom-wide": (_ALL, _END),
    "left-tall": (_START, _ALL),
    "center-tall": (_MIDDLE, _ALL),
    "right-tall": (_END, _ALL),
    "fill": (_ALL, _ALL),
}
_DOCK_NAMES = {preset: name for name, preset in DOCKS.items()}
_new_pair = tuple.__new__


def read_pair(column: Column, row: int) -> Vec2:
    values, at = column.flat, row * 2
    return _new_pair(Vec2, (values[at], values[at + 1]))


def write_pair(column: Column, row: int, pair: tuple[float, float], dirty: Marks, dirty_row: int) -> None:
    values, at = column.flat, row * 2
    if values[at] != pair[0] or values[at + 1] != pair[1]:
        values[at], values[at + 1] = pair
        dirty.flags[dirty_row] = 1


class Geometry(Handle):
    """Position, size, anchors and transform of a `PxNode2D`.

    Games call the setters of position, rotation and scale thousands of times a frame, so those check plain floats
    inline and leave anything else to `core.check`.
    """

    __slots__ = ()
    _FIRST: ClassVar[tuple[str, ...]] = ("dock", "anchor", "position", "size", "min_size", "max_size")

    @property
    def position(self) -> Vec2:
        """The pivot's offset from the anchor point, in the parent's pixels."""
        return read_pair(position, self._row)

    @position.setter
    def position(self, value: Pair) -> None:
        try:
            x, y = value
            plain = type(x) is float and type(y) is float and x * x + y * y < 1e30
        except (TypeError, ValueError):
            plain = False
        if not plain:
            x, y = check.point("position", value)
        row, values = self._row, position.flat
        at = row + row
        if values[at] != x or values[at + 1] != y:
            values[at] = x
            values[at + 1] = y
            moved.flags[row] = 1

    @property
    def x(self) -> float:
        """`position.x`."""
        return position.flat[self._row * 2]  # type: ignore[no-any-return]

    @x.setter
    def x(self, value: float) -> None:
        if type(value) is not float or not -1e15 < value < 1e15:
            value = check.coordinate("x", value)
        row = self._row
        if position.flat[row + row] != value:
            position.flat[row + row] = value
            moved.flags[row] = 1

    @property
    def y(self) -> float:
        """`position.y`."""
        return position.flat[self._row * 2 + 1]  # type: ignore[no-any-return]

    @y.setter
    def y(self, value: float) -> None:
        if type(value) is not float or not -1e15 < value < 1e15:
            value = check.coordinate("y", value)
        row = self._row
        if position.flat[row + row + 1] != value:
            position.flat[row + row + 1] = value
            moved.flags[row] = 1

    @property
    def rotation(self) -> float:
        """Degrees clockwise about the pivot."""
        return rotation.flat[self._row]  # type: ignore[no-any-return]

    @rotation.setter
    def rotation(self, value: float) -> None:
        if type(value) is not float or not -1e15 < value < 1e15:
            value = check.coordinate("rotation", value)
        row, values = self._row, rotation.flat
        if values[row] != value:
            values[row] = value
            moved.flags[row] = 1

    @property
    def scale(self) -> Vec2:
        """Scale about the pivot: a pair, or one number for both axes. A negative one mirrors."""
        return read_pair(scale, self._row)

    @scale.setter
    def scale(self, value: Pair | float) -> None:
        if type(value) is float and -1e15 < value < 1e15:
            x = y = value
        elif hasattr(value, "__len__") and np.ndim(value):
            x, y = check.point("scale", value)
        else:
            x = y = check.coordinate("scale", value)
        row, values = self._row, scale.flat
        at = row + row
        if values[at] != x or values[at + 1] != y:
            values[at] = x
            values[at + 1] = y
            moved.flags[row] = 1

    def _set_box(self, column: Column, pair: tuple[float, float]) -> None:
        write_pair(column, self._row, pair, resized, self._row)

    def _set_extra(self, column: Column, pair: tuple[float, float]) -> None:
        if pair != self._extra(column):
            write_pair(column, store.extra_slot(self._row), pair, resized, self._row)

    def _extra(self, column: Column) -> Vec2:
        return read_pair(column, store.extra.flat[self._row])

    @property
    def size(self) -> Vec2:
        """The size asked for. On a stretched axis it is added to the stretch; `local_size` is the outcome."""
        return read_pair(store.size, self._row)

    @size.setter
    def size(self, value: Pair) -> None:
        self._set_box(store.size, check.point("size", value))

    @property
    def width(self) -> float:
        """`size.x`."""
        return self.size.x

    @width.setter
    def width(self, value: float) -> None:
        self._set_box(store.size, (check.coordinate("width", value), self.size.y))

    @property
    def height(self) -> float:
        """`size.y`."""
        return self.size.y

    @height.setter
    def height(self, value: float) -> None:
        self._set_box(store.size, (self.size.x, check.coordinate("height", value)))

    @property
    def pivot(self) -> Vec2:
        """The point of the node, as fractions of its size, that is placed, turned and scaled about."""
        return read_pair(store.pivot, self._row)

    @pivot.setter
    def pivot(self, value: Pair) -> None:
        self._set_box(store.pivot, check.point("pivot", value))

    @property
    def anchor(self) -> Vec2:
        """The point of the parent, as fractions of its size, that `position` counts from. It sets both anchors."""
        return self.anchor_min

    @anchor.setter
    def anchor(self, value: Pair) -> None:
        pair = check.point("anchor", value)
        self._set_box(store.anchor_min, pair)
        self._set_box(store.anchor_max, pair)

    @property
    def anchor_min(self) -> Vec2:
        """The top left of the part of the parent that the node stretches with, as fractions."""
        return read_pair(store.anchor_min, self._row)

    @anchor_min.setter
    def anchor_min(self, value: Pair) -> None:
        self._set_box(store.anchor_min, check.point("anchor_min", value))

    @property
    def anchor_max(self) -> Vec2:
        """The bottom right of that part."""
        return read_pair(store.anchor_max, self._row)

    @anchor_max.setter
    def anchor_max(self, value: Pair) -> None:
        self._set_box(store.anchor_max, check.point("anchor_max", value))

    @property
    def dock(self) -> str | None:
        """Anchors and pivot by name, such as `"top-right"` or `"bottom-wide"`. It reads None if they match none."""
        across, down = zip(self.anchor_min, self.anchor_max, self.pivot, strict=True)
        return _DOCK_NAMES.get((across, down))

    @dock.setter
    def dock(self, value: str | None) -> None:
        if value is None and self.dock is None:
            return
        across, down = DOCKS[check.choice("dock", "top-left" if value is None else value, DOCKS)]
        for i, column in enumerate((store.anchor_min, store.anchor_max, store.pivot)):
            self._set_box(column, (across[i], down[i]))

    @property
    def margin(self) -> float | tuple[float, float, float, float]:
        """How far the parent's edges are inset for this node: one number, (x, y), or (left, top, right, bottom)."""
        sides = (*self._extra(store.margin_low), *self._extra(store.margin_high))
        return sides[0] if len(set(sides)) == 1 else sides

    @margin.setter
    def margin(self, value: Any) -> None:
        left, top, right, bottom = (check.coordinate("margin", side) for side in check.four("margin", value))
        self._set_extra(store.margin_low, (left, top))
        self._set_extra(store.margin_high, (right, bottom))

    @property
    def aspect_ratio(self) -> float | None:
        """Width over height, or None. One axis follows the other; with both given, the box shrinks to fit them."""
        return store.aspect_ratio.flat[store.extra.flat[self._row]] or None

    @aspect_ratio.setter
    def aspect_ratio(self, value: float | None) -> None:
        ratio = None if value is None else check.positive("aspect_ratio", value, check.LIMIT)
        if ratio != self.aspect_ratio:
            slot = store.extra_slot(self._row)
            store.aspect_ratio.flat[slot] = ratio or 0.0
            resized.flags[self._row] = 1

    @property
    def min_size(self) -> Vec2:
        """The least `local_size`. It wins over `max_size`."""
        return self._extra(store.min_size)

    @min_size.setter
    def min_size(self, value: Pair) -> None:
        self._set_extra(store.min_size, check.pair("min_size", value, 0, check.LIMIT))

    @property
    def max_size(self) -> Vec2:
        """The greatest `local_size`; infinity, or None, for no limit. Text wraps at it."""
        return self._extra(store.max_size)

    @max_size.setter
    def max_size(self, value: Pair) -> None:
        sides = (None, None) if value is None else value
        if isinstance(sides, (tuple, list)):
            sides = [check.LIMIT if side is None or side == math.inf else side for side in sides]
        x, y = (math.inf if side == check.LIMIT else side for side in check.pair("max_size", sides, 0, check.LIMIT))
        self._set_extra(store.max_size, (x, y))

    @property
    def local_size(self) -> Vec2:
        """The size after layout, in the node's own pixels. It is never stale."""
        layout.run()
        return read_pair(store.local_size, self._row)

    @property
    def local_position(self) -> Vec2:
        """The top left after layout, in the parent's pixels, before rotation and scale. It is never stale."""
        size, pivot = self.local_size, self.pivot
        return read_pair(store.anchor_point, self._row) + self.position - (pivot.x * size.x, pivot.y * size.y)

    def _canvas_map(self) -> Any:
        layout.run()
        return views.canvas_maps(np.array([self._row + 0]))[0]

    def to_canvas(self, point: Any) -> Any:
        """A point in the node's pixels (or an (n, 2) array of them), in the canvas's."""
        through = self._canvas_map()
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def from_canvas(self, point: Any) -> Any:
        """A point of the canvas (or an array of them), in the node's pixels; NaN if the node is scaled to nothing."""
        through = affine.invert(self._canvas_map())
        return affine.map_points(point, lambda points: affine.apply(through, points))
