"""Where one node is in a world, in plain Python: for a single point that is far quicker than arrays.

None of these runs layout, and none goes through the world's own camera.
"""

from __future__ import annotations

import math

from pxengine.kernel import queries
from pxengine.kernel.c_types import Affine
from pxengine.kernel.views import view_of
from pxengine.nodes.node import PxNode2D


def world_around(node: PxNode2D) -> PxNode2D | None:
    """The nearest ancestor that is seen through a camera."""
    outer: PxNode2D | None = node.px_parent
    while outer is not None and not ((view := view_of(outer.px_row)) and view.has_camera):
        outer = outer.px_parent
    return outer


def _steps(row: int, world: int, *, as_seen: bool = False) -> list[Affine]:
    """The transforms that lead from the pixels of a node's parent to a world that holds it.

    Only `as_seen` allows for parallax and inner cameras. Those depend on the camera, so its own place can't use them.
    """
    parent = queries.parent_row(row)
    steps, view = [queries.world_transform(parent)], queries.view_around(parent)
    if not as_seen and view is not None and view.row != world:
        return [*steps, queries.transform(view.row, "local").view(float).tolist(), *_steps(view.row, world)]
    while view is not None and view.row != world:
        steps.append(view.to_outer)
        view = view.outer
    return steps


def pivot_in(node: PxNode2D, world: PxNode2D, *, as_seen: bool = False) -> complex:
    """A node's pivot, in a world that holds it."""
    x, y = queries.pivot_point(node)
    for xx, xy, yx, yy, left, top in _steps(node.px_row, world.px_row, as_seen=as_seen):
        x, y = xx * x + yx * y + left, xy * x + yy * y + top
    return complex(x, y)


def into_parent(node: PxNode2D, world: PxNode2D, point: complex) -> complex:
    """The `position` that puts a node's pivot on a point of a world; NaN if there is none."""
    x, y = point.real, point.imag
    for xx, xy, yx, yy, left, top in reversed(_steps(node.px_row, world.px_row)):
        area, x, y = xx * yy - xy * yx or math.nan, x - left, y - top
        x, y = (x * yy - y * yx) / area, (xx * y - xy * x) / area
    return complex(x, y) - complex(*queries.anchor_point(node))


def box_scale(node: PxNode2D) -> float:
    """Canvas pixels in a pixel of a node's box."""
    return float(abs(queries.transform(node.px_row, "parent")[0] * node.scale.x))
