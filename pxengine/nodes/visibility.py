"""How much of a node's own pixels the canvas shows: aggregates and tilemaps draw only that."""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.kernel import hierarchy, queries
from pxengine.kernel.schema import View


def _corners(width: float, height: float) -> Array:
    return np.array([0, width, 1j * height, complex(width, height)])


def copy_steps(view: View) -> Array:
    """How far each copy of a repeated view lies from the view itself, on the canvas; first drawn first."""
    down, across = np.divmod(np.arange(view.copies[0] * view.copies[1]), view.copies[0])
    xx, xy, yx, yy, _, _ = view.to_canvas
    x, y = view.first_copy[0] + across * view.period[0], view.first_copy[1] + down * view.period[1]
    result: Array = complex(xx, xy) * x + complex(yx, yy) * y
    return result


def visible_rect(row: int, canvas_size: tuple[float, float]) -> tuple[float, float, float, float] | None:
    """(left, top, right, bottom) around all of the canvas, in the node's content; None if it is scaled to nothing.

    Layout must be up to date.
    """
    view, corners = queries.view_around(row), _corners(*canvas_size)
    if view and (billboard := view.billboard):  # the whole of one may be in sight
        box = _corners(*queries.local_size(hierarchy.node_at(billboard.row)))
        corners = affine.apply(np.array(billboard.frame).view(np.complex128), box)
    if view and any(view.period):
        corners = (corners[:, None] - copy_steps(view)).reshape(-1)
    corners = affine.apply(affine.invert(queries.transform(row, "content")), corners)
    if not np.isfinite(corners).all():
        return None
    return float(corners.real.min()), float(corners.imag.min()), float(corners.real.max()), float(corners.imag.max())
