"""Finding the sprite under a point."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.nodes import spaces, store, views
from pxengine.nodes.handle import node_at
from pxengine.nodes.hit import hit
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.sorting import PICKABLE


class PxPick(NamedTuple):
    """What `PxWorld.pick` found."""

    node: PxNode2D
    """The topmost pickable node at the point."""
    uv: Vec2
    """The point in the node's picture: (0, 0) is its top left and (1, 1) its bottom right, however it is shown."""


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
            node = node_at(row)
            found = _in_picture(node, Vec2(u, v)) if isinstance(node, PxImageNode) else Vec2(u, v)
            if found is not None:
                return PxPick(node, found)
    return None


def _in_picture(node: PxImageNode, place: Vec2) -> Vec2 | None:
    """What the shader samples at a place in the box, both in fractions; None beside a picture that is contained."""
    if node.image is None:
        return place
    box, own, fit = np.array(node.local_size), np.array(node.image.size), node.fit
    uv = np.where((node.flip_x, node.flip_y), 1 - np.array(place), place)
    if fit == "nine-slice":
        before, after = np.reshape(node.nine_slice or (0, 0, 0, 0), (2, 2))
        scale = min(1, *(box / np.maximum(before + after, 1e-9)))  # corners shrink together in a small box
        shown, stored = (np.array([(0, 0), before * k, size - after * k, size]) for size, k in ((box, scale), (own, 1)))
        return Vec2(*(float(np.interp(uv[i] * box[i], shown[:, i], stored[:, i]) / own[i]) for i in (0, 1)))
    if fit == "tile":
        uv *= box / own
    elif fit != "stretch":
        uv = (uv - 0.5) * box / (own * (min if fit == "contain" else max)(box / own)) + 0.5
        if fit == "contain" and abs(uv - 0.5).max() > 0.5:
            return None
    uv = uv * node.uv_repeat + node.uv_scroll
    return Vec2(*np.where(uv == 1, uv, uv % 1).tolist())
