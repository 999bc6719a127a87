"""Gradients with any number of stops."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.color import Color, Rgba, pack, parse_color
from pxengine.core.vector import Pair, Vec2
from pxengine.vectors import table
from pxengine.vectors.drawing import Drawing, Fill, Paint
from pxengine.vectors.outlines import Matrix
from pxengine.vectors.shape import Box
from pxengine.vectors.table import Block, bits

MAX_STOPS = 256
SPREADS = {"pad": 0, "repeat": table.REPEAT, "reflect": table.REFLECT}

Stop = tuple[float, Rgba, bool]  # its offset and colour, and whether that is times the node's


def ramp(stops: Sequence[Stop], to_unit: Matrix, flags: int, focus: Sequence[float] = (0.0, 0.0, 0.0)) -> Block:
    """A gradient as the shader reads it. After `to_unit` it runs along x from 0 to 1.

    A radial one runs from the circle `focus`, which is x, y and a radius, to the unit circle.
    """
    rows = [[*bits(offset), pack(color), table.CURRENT * current, 0] for offset, color, current in stops]
    header = [*bits(*to_unit, *focus), flags, len(rows), 0]
    return Block(np.array(header, np.uint32), np.array(rows, np.uint32))


def _stops(given: Any) -> tuple[tuple[float, Rgba], ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"stops must be a list of colours, or of (offset, colour), not {reprlib.repr(given)}")
    items = list(given.items() if isinstance(given, Mapping) else given)
    if not 0 < len(items) <= MAX_STOPS:
        raise ValueError(f"a gradient needs from 1 to {MAX_STOPS} stops, not {len(items)}")
    stops = []
    for index, item in enumerate(items):
        placed = isinstance(item, (tuple, list)) and len(item) == 2
        offset, color = item if placed else (index / max(len(items) - 1, 1), item)
        stops.append((check.fraction("a stop's offset", offset), parse_color(color, "a stop's colour")))
    return tuple(sorted(stops, key=lambda stop: stop[0]))


@dataclass(frozen=True, init=False)
class PxGradient:
    """Colours that blend across a box: a rect's `gradient`, or a path's `fill` or `stroke`. It is immutable.

    `stops` are colours, evenly spaced, or (offset, colour) pairs with offsets from 0 to 1. They run at `angle` degrees
    clockwise: 0 is left to right, 45 corner to corner and 90 top to bottom. With a `center` they run outwards to
    `radius` instead; both are fractions of the box. Past that, `spread` is `"pad"`, `"repeat"` or `"reflect"`.
    """

    stops: tuple[tuple[float, Rgba], ...]
    angle: float = 90.0
    center: Vec2 | None = None
    radius: float = 0.5
    spread: str = "pad"

    def __init__(
        self,
        stops: Iterable[Color | tuple[float, Color]] | Mapping[float, Color],
        *,
        angle: float = 90.0,
        center: Pair | None = None,
        radius: float = 0.5,
        spread: str = "pad",
    ) -> None:
        vars(self).update(
            stops=_stops(stops),
            angle=check.coordinate("angle", angle),
            center=None if center is None else Vec2(*check.pair("center", center, -1e6, 1e6)),
            radius=check.number("radius", radius, 1e-6, 1e6),
            spread=check.choice("spread", spread, SPREADS),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "px_flood"}  # a block has one owner

    def px_paint(self, box: Box) -> Paint:
        left, top, right, bottom = box
        across, down = 1 / max(right - left, 1e-9), 1 / max(bottom - top, 1e-9)
        flags = table.PREMULTIPLIED | SPREADS[self.spread]
        if self.center is None:
            cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
            x, y = cos * across / (abs(cos) + abs(sin)), sin * down / (abs(cos) + abs(sin))
            to_unit = x, 0.0, y, 0.0, 0.5 - (x * (left + right) + y * (top + bottom)) / 2, 0.0
        else:
            x, y = (left * across + self.center.x) / self.radius, (top * down + self.center.y) / self.radius
            to_unit, flags = (across / self.radius, 0.0, 0.0, down / self.radius, -x, -y), flags | table.RADIAL
        return Paint(ramp=ramp([(offset, color, False) for offset, color in self.stops], to_unit, flags))

    @cached_property
    def px_flood(self) -> Drawing:
        """What a rect paints itself with, over the unit square."""
        return Drawing([Fill(None, self.px_paint((0.0, 0.0, 1.0, 1.0)))])
