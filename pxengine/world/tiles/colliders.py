"""Colliders: the shapes of a chunk's tiles, merged into few."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.world.tiles.grid import Grid
from pxengine.world.tiles.palette import Palette
from pxengine.world.tiles.tileset import Shape


class PxCollider(NamedTuple):
    """A solid shape, in the coordinates of the map's parent."""

    kind: str
    """`"box"` (upright), `"polygon"` (always convex) or `"line"` (an open chain of segments)."""
    rect: tuple[float, float, float, float]
    """The box around it: least x, least y, width and height."""
    points: tuple[Vec2, ...]
    """Its corners. Those of a box or polygon turn from the x axis towards the y axis."""
    one_way: bool
    """Whether it only stops things that come from above."""
    value: int
    """The IntGrid value of its cells, or 0."""


def cell_shape(grid: Grid) -> Shape:
    return Shape("box" if grid.orientation == "orthogonal" else "polygon", tuple(grid.outline.tolist()), False)


def tile_shapes(code: int, grid: Grid, palette: Palette, solid: bool) -> list[Shape]:
    """A tile's shapes as it is drawn, flips and all, from the top left of its cell's box."""
    tile = palette.tile(code)
    shapes = tile.tileset._shapes.get(tile.index) if tile else None
    if tile is None or tile.image is None or shapes is None:
        return [cell_shape(grid)] if solid else []
    across, down, start = (complex(side[0]) for side in palette.place(np.array([code], np.uint32), grid))
    across, down = across / tile.image.width, down / tile.image.height
    return [
        shape._replace(points=tuple(start + across * point.real + down * point.imag for point in shape.points))
        for shape in shapes
    ]


def merged(placed: list[tuple[Shape, Array, int]], to_world: Array) -> list[PxCollider]:
    """Colliders for shapes that each stand at several corners and have a value."""
    boxes: dict[tuple[bool, int], list[Array]] = {}
    result: list[PxCollider] = []
    for shape, corners, value in placed:
        points = np.array(shape.points)
        if shape.kind != "line" and _upright(points):
            edges = (points.real.min(), points.imag.min(), points.real.max(), points.imag.max())
            both = np.column_stack([corners.real, corners.imag] * 2)
            boxes.setdefault((shape.one_way, value), []).append((both + edges).round(6))
            continue
        for part in [points] if shape.kind == "line" else _convex_parts(shape.points):
            result += _colliders(shape.kind == "line", corners[:, None] + part, to_world, shape.one_way, value)
    for (one_way, value), groups in boxes.items():
        edges_of = _join(np.concatenate(groups), 0)
        left, top, right, bottom = (edges_of if one_way else _join(edges_of, 1)).T  # each ledge keeps its own top
        outlines = np.column_stack([left + top * 1j, right + top * 1j, right + bottom * 1j, left + bottom * 1j])
        result += _colliders(False, outlines, to_world, one_way, value)
    return result


def _colliders(line: bool, outlines: Array, to_world: Array, one_way: bool, value: int) -> Iterator[PxCollider]:
    outlines = affine.apply(to_world, outlines.reshape(-1)).reshape(outlines.shape)
    if not line and _area(outlines[0]) < 0:
        outlines = outlines[:, ::-1]
    kind = "line" if line else "box" if _upright(outlines[0]) else "polygon"
    for xs, ys in zip(outlines.real.tolist(), outlines.imag.tolist(), strict=True):
        rect = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        yield PxCollider(kind, rect, tuple(map(Vec2, xs, ys)), one_way, value)


def _upright(points: Array) -> bool:
    edges = np.roll(points, -1) - points
    return len(points) == 4 and bool((np.minimum(abs(edges.real), abs(edges.imag)) < 1e-9).all())


def _area(points: Array) -> float:
    points = points - points[0]
    return float((points.conj() * np.roll(points, -1)).imag.sum()) / 2


def _join(boxes: Array, axis: int) -> Array:
    """Join boxes (left, top, right, bottom) that follow each other along an axis and agree on the other."""
    boxes = boxes[np.lexsort((boxes[:, axis], boxes[:, 3 - axis], boxes[:, 1 - axis]))]
    other = boxes[:, 1 - axis :: 2]
    follows = (boxes[1:, axis] == boxes[:-1, axis + 2]) & (other[1:] == other[:-1]).all(axis=1)
    starts = np.append(True, ~follows).nonzero()[0]
    joined: Array = boxes[starts]
    joined[:, axis + 2] = np.maximum.reduceat(boxes[:, axis + 2], starts)
    return joined


def _turn(a: complex, b: complex, c: complex) -> float:
    return ((b - a).conjugate() * (c - b)).imag


def _convex_parts(outline: tuple[complex, ...]) -> Iterator[Array]:
    """Clip ears off a polygon until what is left is convex, as physics libraries need."""
    points = [point for point, following in zip(outline, outline[1:] + outline[:1], strict=True) if point != following]
    if len(points) > 2 and _area(np.array(points)) < 0:
        points.reverse()
    while len(points) > 2:
        corners = [(points[i - 1], point, points[(i + 1) % len(points)]) for i, point in enumerate(points)]
        dents = [b for a, b, c in corners if _turn(a, b, c) < -1e-9]
        ears = (
            i
            for i, (a, b, c) in enumerate(corners)
            if _turn(a, b, c) >= -1e-9
            and not any(min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) >= 0 for p in dents if p not in (a, c))
        )
        ear = next(ears, None) if dents else None
        part = np.array(points if ear is None else corners[ear])
        if _area(part) > 1e-9 and (ear is not None or not dents):  # one that crosses itself may run out of ears
            yield part
        if ear is None:
            return
        del points[ear]
