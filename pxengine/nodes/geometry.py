"""The properties that say where a node is and how large."""

from __future__ import annotations

import math
import reprlib
from typing import Any, ClassVar

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Marks
from pxengine.core.errors import suggest
from pxengine.core.vector import Vec2
from pxengine.nodes import layout, store, views
from pxengine.nodes.columns import Column
from pxengine.nodes.handle import Handle
from pxengine.nodes.store import moved, position, resized, rotation, scale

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
_PLAIN = (float, int)
_new_pair = tuple.__new__
_WORDS = {"fit": store.FIT_X, "grow": store.GROW_X}
ALIGNS = ("start", "center", "end", "stretch")


def _extent(name: str, value: Any) -> tuple[float, int]:
    """A width or height as a number and the mode bits that it has on the x axis."""
    if not isinstance(value, str):
        return check.coordinate(name, value), 0
    if value not in _WORDS:
        raise TypeError(f'{name} must be a number, "fit" or "grow", not {reprlib.repr(value)}{suggest(value, _WORDS)}')
    return 0.0, _WORDS[value]


def alignment(name: str, value: Any) -> tuple[int, int]:
    """One of `ALIGNS`, or one for each axis, as indices."""
    x, y = value if isinstance(value, (tuple, list)) and len(value) == 2 else (value, value)
    return ALIGNS.index(check.choice(name, x, ALIGNS)), ALIGNS.index(check.choice(name, y, ALIGNS))


def alignment_name(x: int, y: int) -> str | tuple[str, str]:
    return ALIGNS[x] if x == y else (ALIGNS[x], ALIGNS[y])


def _limit(pair: str, axis: int, doc: str) -> property:
    """One side of `min_size` or `max_size`."""
    name = pair[:4] + ("width", "height")[axis]

    def write(node: Geometry, value: float | None) -> None:
        sides = list(getattr(node, pair))
        unlimited = pair == "max_size" and (value is None or value == math.inf)
        sides[axis] = None if unlimited else check.length(name, value)
        setattr(node, pair, sides)

    return property(lambda node: getattr(node, pair)[axis], write, doc=doc)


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

    Games call the setters of position, rotation and scale thousands of times a frame, so those try their value
    inline, leave what fails to `core.check`, and skip the comparison for a node that has moved already.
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
            if not (-1e15 < x < 1e15 and -1e15 < y < 1e15):
                raise ValueError
        except (TypeError, ValueError):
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
        if type(value) not in _PLAIN or not -1e15 < value < 1e15:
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
        if type(value) not in _PLAIN or not -1e15 < value < 1e15:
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
        try:
            if not -1e15 < value < 1e15:
                raise ValueError
        except (TypeError, ValueError):
            value = check.coordinate("rotation", value)
        row = self._row
        if moved.flags[row]:
            rotation.flat[row] = value
        elif rotation.flat[row] != value:
            rotation.flat[row], moved.flags[row] = value, 1

    @property
    def scale(self) -> Vec2:
        """Scale about the pivot: a pair, or one number for both axes. A negative one mirrors."""
        return read_pair(scale, self._row)

    @scale.setter
    def scale(self, value: Pair | float) -> None:
        if type(value) is float and -1e15 < value < 1e15:
            x = y = value
        elif type(value) is tuple or (hasattr(value, "__len__") and np.ndim(value)):
            x, y = check.point("scale", value)
        else:
            x = y = check.coordinate("scale", value)
        row, values = self._row, scale.flat
        at = row + row
        if moved.flags[row]:
            values[at], values[at + 1] = x, y
        elif values[at] != x or values[at + 1] != y:
            values[at], values[at + 1], moved.flags[row] = x, y, 1

    def _set_box(self, column: Column, pair: tuple[float, float]) -> None:
        write_pair(column, self._row, pair, resized, self._row)

    def _set_extra(self, column: Column, pair: tuple[float, float]) -> None:
        if pair != self._extra(column):
            write_pair(column, store.extra_slot(self._row), pair, resized, self._row)

    def _extra(self, column: Column) -> Vec2:
        return read_pair(column, store.extra.flat[self._row])

    def _set_mode(self, mask: int, bits: int) -> None:
        row, modes = self._row, store.mode.flat
        if modes[row] & mask != bits:
            modes[row] = modes[row] & ~mask | bits
            resized.flags[row] = 1
            store.state.has_grown |= bool(bits & (store.GROW_X | store.GROW_Y))

    def _extent(self, axis: int) -> Any:
        number, bits = store.size.flat[self._row * 2 + axis], store.mode.flat[self._row] >> axis
        return number or ("fit" if bits & store.FIT_X else "grow" if bits & store.GROW_X else number)

    def _set_extent(self, axis: int, number: float, bits: int) -> None:
        at = self._row * 2 + axis
        if store.size.flat[at] != number:
            store.size.flat[at] = number
            resized.flags[self._row] = 1
        if bits or store.mode.flat[self._row]:
            self._set_mode((store.FIT_X | store.GROW_X) << axis, bits << axis)

    @property
    def size(self) -> Vec2:
        """`width` and `height`, as asked for; `local_size` is the outcome. One word sets both."""
        if not store.mode.flat[self._row]:
            return read_pair(store.size, self._row)
        return _new_pair(Vec2, (self._extent(0), self._extent(1)))

    @size.setter
    def size(self, value: Pair) -> None:
        sides, bits = (value, value) if type(value) is str else value, 0
        if isinstance(sides, (tuple, list)) and len(sides) == 2 and (type(sides[0]) is str or type(sides[1]) is str):
            (x, across), (y, down) = _extent("size", sides[0]), _extent("size", sides[1])
            bits = across | down << 1
        else:
            x, y = check.pair("size", value, -check.LIMIT, check.LIMIT)
        write_pair(store.size, self._row, (x, y), resized, self._row)
        if bits or store.mode.flat[self._row]:
            self._set_mode(store.FIT_X | store.FIT_Y | store.GROW_X | store.GROW_Y, bits)

    @property
    def width(self) -> Any:
        """A number, `"fit"` (that of the content) or `"grow"` (a share of the parent's).

        On a stretched axis a number is added to the stretch.
        """
        return self._extent(0)

    @width.setter
    def width(self, value: float | str) -> None:
        self._set_extent(0, *_extent("width", value))

    @property
    def height(self) -> Any:
        """A number, `"fit"` or `"grow"`, as for `width`."""
        return self._extent(1)

    @height.setter
    def height(self, value: float | str) -> None:
        self._set_extent(1, *_extent("height", value))

    @property
    def grow(self) -> float | None:
        """The node's weight among siblings that grow; None counts as 1. Alone, it grows along a row or column."""
        return store.grow.flat[store.extra.flat[self._row]] or None

    @grow.setter
    def grow(self, value: float | None) -> None:
        weight = None if value is None else check.number("grow", check.positive("grow", value), 1e-6, 1e6)
        if weight != self.grow:
            slot = store.extra_slot(self._row)
            store.grow.flat[slot] = weight or 0.0
            resized.flags[self._row] = 1

    @property
    def align_self(self) -> str | tuple[str, str] | None:
        """Overrides its container's `align` for this node, unless None."""
        x, y = map(int, self._extra(store.align_self))
        return None if x < 0 else alignment_name(x, y)

    @align_self.setter
    def align_self(self, value: str | tuple[str, str] | None) -> None:
        self._set_extra(store.align_self, (-1, -1) if value is None else alignment("align_self", value))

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
        """The bottom right of the part of the parent that the node stretches with, as fractions."""
        return read_pair(store.anchor_max, self._row)

    @anchor_max.setter
    def anchor_max(self, value: Pair) -> None:
        self._set_box(store.anchor_max, check.point("anchor_max", value))

    @property
    def dock(self) -> str | None:
        """Anchors and pivot by name, such as `"top-right"` or `"bottom-wide"`. None if they match none, or if undocked.

        In a container, a docked node floats over the others and takes no room.
        """
        across, down = zip(self.anchor_min, self.anchor_max, self.pivot, strict=True)
        name = _DOCK_NAMES.get((across, down))
        return None if name == "top-left" and not store.mode.flat[self._row] & store.DOCKED else name

    @dock.setter
    def dock(self, value: str | None) -> None:
        name = check.choice("dock", "top-left" if value is None else value, DOCKS)
        undocked = value is None and self.dock is None
        self._set_mode(store.DOCKED, store.DOCKED if value == "top-left" else 0)
        if undocked:
            return
        across, down = DOCKS[name]
        for i, column in enumerate((store.anchor_min, store.anchor_max, store.pivot)):
            self._set_box(column, (across[i], down[i]))

    @property
    def margin(self) -> float | tuple[float, float, float, float]:
        """Room kept around the node: one number, (x, y), or (left, top, right, bottom).

        It insets the parent's edges for an anchored node, and keeps neighbours away in a container.
        """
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
        if isinstance(sides, (tuple, list)) or np.ndim(sides) == 1:
            sides = [check.LIMIT if side is None or side == math.inf else side for side in sides]
        x, y = (math.inf if side == check.LIMIT else side for side in check.pair("max_size", sides, 0, check.LIMIT))
        self._set_extra(store.max_size, (x, y))

    min_width = _limit("min_size", 0, "`min_size.x`.")
    min_height = _limit("min_size", 1, "`min_size.y`.")
    max_width = _limit("max_size", 0, "`max_size.x`.")
    max_height = _limit("max_size", 1, "`max_size.y`.")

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
