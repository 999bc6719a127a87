"""Polylines."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import bulk, check
from pxengine.core.arrays import Array, greatest, least
from pxengine.core.color import Color, Rgba, pack_many
from pxengine.core.field import Field
from pxengine.kernel import appearance
from pxengine.kernel.polylines import Polyline
from pxengine.kernel.vectors import show_shape
from pxengine.nodes.properties import Property
from pxengine.nodes.stroked import Stroked, cap_field, join_field
from pxengine.vectors.drawing import Drawing, Fill, Paint
from pxengine.vectors.line import SPIKES, STYLES, Line, stretches
from pxengine.vectors.path_data import LIMIT

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxLineKeywords

MAX_POINTS = 1_000_000
_WHITE = np.full(1, 0xFFFFFFFF, np.uint32)


def with_gaps(name: str, value: Any) -> Array:
    """A read-only copy of some numbers, among which NaN is allowed."""
    array = np.array(bulk.numeric(name, value), float, order="C")
    if array.size > 2 * MAX_POINTS:
        raise ValueError(f"{name} has more than the limit of {MAX_POINTS:,} points")
    if array.size and not (least(array) >= -LIMIT and greatest(array) <= LIMIT) and (abs(array) > LIMIT).any():
        at = np.argwhere(abs(array) > LIMIT)[0]
        raise ValueError(f"{name} must be within {LIMIT:g} of zero, or NaN for a gap, not {array[*at]} (row {at[:1]})")
    array.flags.writeable = False
    return array


def _spread(values: Array, count: int) -> Array:
    """One column of values, stretched or squeezed over `count` points."""
    if len(values) == count:
        return values
    return np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(values)), values)


class PxLine(Stroked):
    """A line through points in the node's own pixels, which may change in every frame. It covers each pixel once."""

    __slots__ = ("__colors", "__points", "__widths")

    color: Property[Rgba, Color] = Property(appearance.get_color, appearance.set_color)
    join = join_field("round")
    cap = cap_field("round")
    closed = Field[bool](False, check.flag, "Whether the last point is joined to the first.")
    progress = Field[float](1.0, check.fraction, "How much of its length is drawn, from 0 to 1. Tween it to trace.")

    def __init__(self, points: Any = (), **properties: Unpack[PxLineKeywords]) -> None:
        self.points = points
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        self.__points: Array = np.zeros((0, 2))
        self.__widths: Array | None = None
        self.__colors: Array | None = None
        super().px_prepare()

    @property
    def points(self) -> Array:
        """An (n, 2) array, or a list of pairs; a NaN makes a gap. It is copied, so assign it again after an edit."""
        return self.__points

    @points.setter
    def points(self, value: Any) -> None:
        points = with_gaps("points", value)
        if points.size and points.shape[1:] != (2,):
            raise ValueError(f"points must be pairs, or have shape (n, 2), not {points.shape}")
        self.px_field_changed("points")
        self.__points = points.reshape(-1, 2)

    @property
    def widths(self) -> Array | None:
        """A width for each point, in place of `stroke_width`; or None. Any other number of them is spread evenly."""
        return self.__widths

    @widths.setter
    def widths(self, value: Any) -> None:
        widths = None if value is None else bulk.numbers("widths", value, np.size(value), 0, LIMIT).copy()
        self.px_field_changed("widths")
        self.__widths = widths if widths is not None and len(widths) else None

    @property
    def colors(self) -> Array | None:
        """A colour for each point, which `color` tints; or None. Any other number of them is spread evenly."""
        return self.__colors

    @colors.setter
    def colors(self, value: Any) -> None:
        if value is not None and (isinstance(value, str) or not hasattr(value, "__len__")):
            raise TypeError(f"colors must be a list of colours, an array or None, not {reprlib.repr(value)}")
        words = None if value is None or not len(value) else np.array(pack_many(value, len(value), "colors"), "<u4")
        self.px_field_changed("colors")
        self.__colors = None if words is None else words.reshape(-1).view(np.uint8).reshape(-1, 4)

    def __vertices(self) -> tuple[Array, Array, Array, bool]:
        """The points that are drawn, their radii and packed colours, and whether they close."""
        points, count, cut = self.__points, len(self.__points), self.dash is not None or self.progress < 1
        radii = np.full(1, self.stroke_width / 2) if self.__widths is None else _spread(self.__widths, count) / 2
        if not cut and self.__colors is None:
            return points, radii, _WHITE, self.closed
        channels = [] if self.__colors is None else [_spread(channel, count) for channel in self.__colors.T]
        rows = np.column_stack([points, np.broadcast_to(radii, count), *channels])
        if cut:
            rows = np.vstack([rows, rows[:1]]) if self.closed else rows
            rows = stretches(rows, self.dash or (), self.dash_offset, self.progress)
        colors = np.nan_to_num(rows[:, 3:]).round().astype(np.uint8, order="C").view("<u4") if channels else _WHITE
        return rows[:, :2], rows[:, 2], colors.reshape(-1), self.closed and not cut

    def px_style(self) -> None:
        spike = max(SPIKES.get(self.join, 1.0), SPIKES.get(self.cap, 1.0))
        points, radii, colors, closed = self.__vertices()
        made = Polyline(points, radii, colors, closed, spike)
        line = Line(made, STYLES[self.join] | STYLES[self.cap])
        self.px_drawing = Drawing([Fill(line, Paint(current=True))])
        right, bottom = made.furthest if points is self.__points else np.fmax.reduce(self.__points, initial=0.0)
        show_shape(self, self.px_drawing.pieces, max(right, 0.0), max(bottom, 0.0), line.holds)
