"""Finding the sprite under a point."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.render import tables as t
from pxengine.scene import spaces, store, views
from pxengine.scene.handle import node_at
from pxengine.scene.hit import hit
from pxengine.scene.node import PxNode2D
from pxengine.scene.sorting import PICKABLE
from pxengine.scene.store import TABLES


class PxPick(NamedTuple):
    """What `PxWorld.pick` found."""

    node: PxNode2D
    uv: Vec2
    """The point in the node's picture: (0, 0) is its top left and (1, 1) its bottom right, flips included."""


def topmost(order: Array, point: complex) -> PxPick | None:
    """The last pickable node of a draw order whose box holds a point of the canvas, outside no clip."""
    rows = order[store.flags.array[order] & PICKABLE != 0]
    seen_through = spaces.view.array[spaces.inherited(rows)]
    points = np.full(len(rows), point)
    for slot in views.period.array.nonzero()[0].tolist():  # its rows are here once for each copy
        if len(at := (seen_through == slot).nonzero()[0]):
            x, y, _ = views.to_canvas.array[slot]
            offsets = views.copy_offsets(slot)
            points[at] -= (x * offsets.real + y * offsets.imag).repeat(len(at) // len(offsets))
    with np.errstate(all="ignore"):
        local = affine.apply(affine.invert(views.content_maps(rows)), points)
        uv = local.view(np.float64).reshape(-1, 2) / store.local_size.xy[rows]
    for i in ((uv >= 0) & (uv < 1)).all(axis=1).nonzero()[0][::-1].tolist():
        row, (u, v) = int(rows[i]), uv[i].tolist()
        if points[i] != point or hit(rows[i : i + 1], (point.real, point.imag)):  # clips and round corners
            flags = TABLES.boxes.data["flags"][row]
            return PxPick(node_at(row), Vec2(1 - u if flags & t.FLIP_X else u, 1 - v if flags & t.FLIP_Y else v))
    return None
