"""Finding the sprite under a point."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array, among
from pxengine.core.vector import Vec2
from pxengine.kernel import bulk, flags, hierarchy, hit, queries, roles
from pxengine.kernel.order import draw_order
from pxengine.kernel.schema import Tree
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.visibility import copy_steps


class PxPick(NamedTuple):
    """What `PxWorld.pick` found."""

    node: PxNode2D
    """The topmost pickable node at the point."""
    uv: Vec2
    """The point in the node's picture: (0, 0) is its top left and (1, 1) its bottom right, however it is shown."""


def topmost(tree: Tree, world: int, point: complex) -> PxPick | None:
    """The last drawn pickable node of a world whose box holds a point of the canvas, outside no clip."""
    rows = draw_order(tree)
    rows = rows[bulk.in_state(rows, flags.PICKABLE)]
    steps = _copy_steps(tree, rows)
    while (index := _last_at(rows, steps, point)) >= 0:
        if queries.is_under(row := int(rows[index]), world):
            node, place = hierarchy.node_at(row), Vec2(*_fractions(rows[[index]], point - steps[[index]])[0].tolist())
            place = Vec2(*np.nan_to_num(place, posinf=1, neginf=0).tolist())  # a level line's box has no height
            found = _in_picture(node, place) if isinstance(node, PxImageNode) else place
            if found is not None:
                return PxPick(node, found)
        rows, steps = rows[:index], steps[:index]
    return None


def _last_at(rows: Array, steps: Array, point: complex) -> int:
    """The index of the last of some rows that is drawn at a point, or -1. Copies are taken to be whole boxes."""
    is_copy = steps != 0
    found = (rows == hit.topmost(rows[~is_copy], point.real, point.imag)) & ~is_copy
    if is_copy.any():
        places = _fractions(rows[is_copy], point - steps[is_copy])
        found[is_copy] = ((places >= 0) & (places < 1)).all(axis=1)
    return int(found.nonzero()[0].max(initial=-1))


def _fractions(rows: Array, points: Array) -> Array:
    """(n, 2): where a point of the canvas is in each node's box, from 0 to 1."""
    with np.errstate(all="ignore"):
        local = affine.apply(affine.invert(queries.transforms(rows, "content")), points)
        result: Array = local.view(float).reshape(-1, 2) / bulk.read(rows, "local_size")
    return result


def _copy_steps(tree: Tree, rows: Array) -> Array:
    """How far each of some rows of the draw order is drawn from its node. A repeated one comes once for each copy."""
    steps = np.zeros(len(rows), complex)
    for top in roles.rows_with(tree, flags.OPENS_VIEW):
        if any((view := queries.view_around(top)).period):
            own = [row for row in hierarchy.subtree_rows(top)[1:] if queries.view_around(row) is view]
            at, copies = among(rows, own).nonzero()[0], copy_steps(view)
            steps[at] = copies.repeat(len(at) // len(copies))
    return steps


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
