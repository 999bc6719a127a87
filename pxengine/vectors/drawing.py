"""A drawing: painted shapes in order, and groups of them. It is one quad, whose every pixel goes through its layers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array
from pxengine.core.color import WHITE, Rgba, pack
from pxengine.vectors import table
from pxengine.vectors.shape import Box
from pxengine.vectors.table import Block

MAX_NESTING = 7  # groups that are open at once. The shader's stack has one more place, for the innermost's mask.
NO_PIECES = np.zeros(0, pieces.PIECE)

_LAYER = np.dtype([("box", "f4", 4), ("kind", "u4"), ("target", "u4"), ("color", "u4"), ("ramp", "u4")])
_FAN = 8  # layers under one box
_EVERYWHERE = (-1e30, -1e30, 1e30, 1e30)
_Row = tuple[Box, int, int, int, int]


class Geometry(Protocol):
    """A shape or a line."""

    kind: int
    box: Box
    block: Block | None


class Paint(NamedTuple):
    """A colour, times a gradient's `ramp` or the node's `current` colour."""

    color: Rgba = WHITE
    ramp: Block | None = None
    current: bool = False


class Fill(NamedTuple):
    geometry: Geometry | None  # None floods the drawing
    paint: Paint


class Group(NamedTuple):
    """Layers that are faded, or masked by the brightness of others, as one picture."""

    layers: Sequence[Fill | Group]
    opacity: float = 1.0
    mask: Sequence[Fill | Group] | None = None
    by_alpha: bool = False  # of the mask, and not by its brightness


def overlap(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _around(parts: list[list[_Row]]) -> Box:
    left, top, right, bottom = zip(*(rows[0][0] for rows in parts), strict=True)
    return min(left), min(top), max(right), max(bottom)


def _under(kind: int, box: Box, rows: list[_Row]) -> list[_Row]:
    return [(box, kind, 2 * len(rows), 0, 0), *rows]


def _rows_of(layer: Fill | Group, depth: int) -> list[_Row]:
    """The first row's box is around them all."""
    if isinstance(layer, Fill):
        geometry, (color, ramp, current) = layer
        paint = pack(color), ramp.address if ramp else 0
        if geometry is None:
            return [(_EVERYWHERE, table.FLOOD, 0, *paint)]
        if geometry.block is None or not color[3]:
            return []
        return [(geometry.box, geometry.kind | table.CURRENT * current, geometry.block.address, *paint)]
    if depth >= MAX_NESTING:
        raise ValueError(f"groups with an opacity, a clip path or a mask are nested more than {MAX_NESTING} deep")
    box, rows = _listed(layer.layers, depth + 1)
    if layer.mask is not None:
        window, mask = _listed(layer.mask, depth + 2)
        rows += (_EVERYWHERE, table.PUSH, 0, 0, 0), *mask, (box, table.MASK, layer.by_alpha, 0, 0)
        box = overlap(box, window)
    end = box, table.POP, 0, pack((255, 255, 255, round(255 * layer.opacity))), 0
    return _under(table.PUSH, box, [*rows, end]) if box[0] < box[2] and box[1] < box[3] else []


def _listed(layers: Sequence[Fill | Group], depth: int) -> tuple[Box, list[_Row]]:
    parts = [rows for layer in layers if (rows := _rows_of(layer, depth))]
    while len(parts) > _FAN:
        bunches = (parts[at : at + _FAN] for at in range(0, len(parts), _FAN))
        parts = [_under(table.BOUNDS, _around(some), [row for rows in some for row in rows]) for some in bunches]
    return _around(parts) if parts else (0.0, 0.0, 0.0, 0.0), [row for rows in parts for row in rows]


class Drawing(Block):
    """It is cut to `window`. The first layer holds the rest, and its box is the quad."""

    def __init__(self, layers: Sequence[Fill | Group], window: Box = _EVERYWHERE) -> None:
        box, rows = _listed(layers, 0)
        self.layers, self.box = layers, overlap(box, window)  # the layers own the blocks that the rows name
        super().__init__(np.array(_under(table.BOUNDS, self.box, rows), _LAYER))

    @cached_property
    def pieces(self) -> Array:
        """The one piece that draws it where it is, or none."""
        left, top, right, bottom = self.box
        if left >= right or top >= bottom:
            return NO_PIECES
        axes = right - left, 0, 0, bottom - top
        record = axes, (left, top), self.address, 0xFFFFFFFF, pieces.VECTOR, 0, 0, self.serial
        return np.array([record], pieces.PIECE)
