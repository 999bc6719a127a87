"""Where one node is in a world, in plain Python: for a single point that is far quicker than arrays.

None of these runs layout, and none goes through the world's own camera.
"""

from __future__ import annotations

import math

import numpy as np

from pxengine.core import affine
from pxengine.nodes import spaces, store, views
from pxengine.nodes.tree import span


def is_under(row: int, ancestor: int) -> bool:
    return bool(span.flat[2 * ancestor] < span.flat[2 * row] <= span.flat[2 * ancestor + 1])


def _steps(row: int, window: int, *, as_seen: bool = False) -> list[list[complex]]:
    """The maps that lead from the pixels of a node's parent to a world that holds it.

    Only `as_seen` allows for parallax and inner lenses. Those depend on the camera, so its own place can't use them.
    """
    around = spaces.space.flat[store.parent.flat[row]]
    steps, view = [spaces.world.array[around].tolist()], spaces.view.flat[around]
    if not as_seen and view and view != window:
        opener = views.node.flat[view]
        return [*steps, spaces.local_maps(np.array([opener]))[0].tolist(), *_steps(opener, window)]
    while view and view != window:
        steps.append(views.to_outer.array[view].tolist())
        view = views.outer.flat[view]
    return steps


def pivot_in(row: int, window: int, *, as_seen: bool = False) -> complex:
    """A node's pivot, in a world that holds it."""
    point = complex(store.anchor_point.array[row] + store.position.array[row])
    for x, y, origin in _steps(row, window, as_seen=as_seen):
        point = x * point.real + y * point.imag + origin
    return point


def into_parent(row: int, window: int, point: complex) -> complex:
    """The `position` that puts a node's pivot on a point of a world; NaN if there is none."""
    for x, y, origin in reversed(_steps(row, window)):
        area, point = (x.conjugate() * y).imag or math.nan, point - origin
        point = complex((point.conjugate() * y).imag / area, (x.conjugate() * point).imag / area)
    return point - complex(store.anchor_point.array[row])


def box_scale(row: int) -> float:
    """Canvas pixels in a pixel of a node's box."""
    around = spaces.space.flat[store.parent.flat[row]]
    outward = affine.compose(views.to_canvas.array[spaces.view.flat[around]], spaces.world.array[around])
    return float(np.abs(outward[0]) * abs(store.scale.flat[2 * row]))
