"""Boxes: each node's size and anchor point, from its parent's size. `docs/layout.md` gives the formula."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array, Rows, expand, gather
from pxengine.nodes import labels, spaces, store
from pxengine.nodes.spaces import space
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST

_HUGE = 1e30  # stands for "no maximum" where infinity times zero would be NaN
_changed = store.NODES.marks()


def resolve(rows: Rows) -> None:
    """Size `rows`, then whatever is anchored to a size that changed. Depth costs passes only by its logarithm."""
    follow(_evaluate(rows))


def follow(grown: Array) -> None:
    """Size whatever is anchored, however deep, to nodes whose size has changed."""
    parents = grown[space.array[grown] != 0]
    while len(parents):
        below = FOREST.subtrees(parents)
        low, high = store.anchor_min.array[below], store.anchor_max.array[below]
        stretches = low != high
        if store.state.has_grown:
            stretches |= fills_parent(below).any(axis=1)
        follows = stretches | (low != 0)
        follows[0] = False  # it has no ancestor among `parents`
        if not len(anchored := below[follows]):
            return
        _changed.array[parents] = True
        stretched = below[stretches]
        stretched = stretched[(space.array[stretched] != 0) & ~_couples_axes(stretched)]
        if len(stretched):
            sizes = _stretch(stretched)
            _changed.array[stretched[sizes != store.local_size.array[stretched]]] = True
            store.local_size.array[stretched] = sizes
        followers = anchored[_changed.array[store.parent.array[anchored]]]
        _changed.take()
        if not len(followers):
            return
        grown = _evaluate(followers)
        # An aspect ratio mixes the axes, which `_stretch` can't compose: go on from such nodes.
        parents = grown[(space.array[grown] != 0) & _couples_axes(grown)]


def fills_parent(rows: Rows) -> Array:
    """For each axis: whether "grow" means the parent's whole size, as it does outside a container's seats."""
    grows: Array = store.GROWS.take(store.mode.array[rows], axis=0)
    if np.count_nonzero(grows):
        grows &= ((store.seat.array[rows] == 0) & (store.parent.array[rows] != 0))[:, None]
        grows &= gather(store.anchor_min.xy, rows) == gather(store.anchor_max.xy, rows)
        grows &= gather(store.size.xy, rows) == 0
    return grows


def space_minds_box(rows: Rows) -> Array:
    """Which nodes must hand down a new space when their box changes. Call it before writing their BOX records.

    Containers are resized by every edit inside them, so it pays to tell when that moves none of their descendants.
    """
    own = space.array[rows]
    minds: Array = own != 0
    if np.count_nonzero(minds) and np.count_nonzero(plain := store.mode.array[rows] & store.ARRANGES != 0):
        plain &= (store.pivot.array[rows] == 0) & (TABLES.boxes.data["corner"][rows] == 0)
        plain &= (store.flags.array[rows] & store.CLIPS == 0) & (spaces.opens_view.array[own] == 0)
        plain &= spaces.y_up.array[own] == spaces.y_up.array[space.array[store.parent.array[rows]]]
        minds &= ~plain
    return minds


def _couples_axes(rows: Array) -> Array:
    result: Array = store.aspect_ratio.array[store.extra.array[rows]] != 0
    result |= store.flags.array[rows] & store.KEEPS_ASPECT != 0
    return result


def _as_pairs(xy: Array) -> Array:
    return xy.view(np.complex128).reshape(-1)


def _evaluate(rows: Rows) -> Array:
    """Apply the formula once, with parents as they stand. Returns the rows whose size changed."""
    room = store.local_size.xy.take(store.parent.array[rows], axis=0)
    low, asked = gather(store.anchor_min.xy, rows), gather(store.size.xy, rows)
    stretch, pivot = gather(store.anchor_max.xy, rows) - low, gather(store.pivot.xy, rows)
    reach, extra = low + stretch * pivot, store.extra.array[rows]
    if store.state.has_grown and store.mode.array[rows].any():
        stretch += fills_parent(rows)
    least: Array | float = 0.0
    most: Array | float = np.inf
    if has_extras := extra.any():
        inset = store.margin_low.xy.take(extra, axis=0)
        room -= inset + store.margin_high.xy.take(extra, axis=0)
        least, most = store.min_size.xy.take(extra, axis=0), store.max_size.xy.take(extra, axis=0)
    free = (asked == 0) & (stretch == 0)
    size = np.where(free, gather(store.content.xy, rows), asked + stretch * room)
    size = np.maximum(np.minimum(size, most), least)
    if has_extras or (store.flags.array[rows] & store.KEEPS_ASPECT).any():
        size = np.maximum(np.minimum(_keep_aspect(rows, extra, size, stretch != 0, free), most), least)
    anchor_point = reach * room
    if has_extras:
        anchor_point += inset
    labels.offer_boxes(rows, free, size, most)

    sizes, anchor_points = _as_pairs(size), _as_pairs(anchor_point)
    changed = sizes != store.local_size.array[rows]
    store.moved.array[rows] |= (anchor_points != store.anchor_point.array[rows]) | space_minds_box(rows)
    store.local_size.array[rows], store.anchor_point.array[rows] = sizes, anchor_points
    TABLES.boxes.data["size"][rows] = sizes
    TABLES.boxes.data["corner"][rows] = _as_pairs(-pivot * size)
    TABLES.boxes.touch(rows)
    store.laid_out.array[rows] = True
    result: Array = expand(rows)[changed]
    return result


def _keep_aspect(rows: Rows, extra: Array, size: Array, stretched: Array, free: Array) -> Array:
    """The other axis follows a stretched one, or else the only one that is given; otherwise the box shrinks to fit."""
    ratio, content = store.aspect_ratio.array[extra], store.content.array[rows]
    natural = (store.flags.array[rows] & store.KEEPS_ASPECT != 0) & (free[:, 0] != free[:, 1]) & (content.imag > 0)
    ratio = np.where((ratio == 0) & natural, content.real / content.imag, ratio)
    if not ratio.any():
        return size
    leads = np.where(stretched.any(axis=1, keepdims=True), stretched, ~free)
    leads[:, 0] |= ~leads[:, 1]
    from_width = np.column_stack([size[:, 0], size[:, 0] / ratio])
    from_height = np.column_stack([size[:, 1] * ratio, size[:, 1]])
    by_width = leads[:, 0] & (~leads[:, 1] | (from_width[:, 1] <= size[:, 1]))
    return np.where(ratio[:, None] == 0, size, np.where(by_width[:, None], from_width, from_height))


def _stretch(rows: Array) -> Array:
    """The sizes of stretched nodes that may be each other's parents; `rows` are in tree order.

    Each is clamp(offset + factor * parent, least, most), and two such functions compose into a third.
    """
    extra, parents = store.extra.array[rows], store.parent.array[rows]
    asked, factor = store.size.xy[rows], store.anchor_max.xy[rows] - store.anchor_min.xy[rows]
    factor += fills_parent(rows)
    inset = store.margin_low.xy[extra] + store.margin_high.xy[extra]
    offset = np.where((asked == 0) & (factor == 0), store.content.xy[rows], asked - factor * inset)
    least = store.min_size.xy[extra]
    most = np.clip(store.max_size.xy[extra], least, _HUGE)

    by_row = rows.argsort()
    up = by_row[np.minimum(rows.searchsorted(parents, sorter=by_row), len(rows) - 1)]
    top = rows[up] != parents
    # Where the parent's size is known the function is a constant, and such a node points at itself.
    offset[top] += factor[top] * store.local_size.xy[parents[top]]
    factor[top], up[top] = 0, top.nonzero()[0]
    while factor.any():
        ends = offset + factor * least[up], offset + factor * most[up]
        least, most = np.clip(np.minimum(*ends), least, most), np.clip(np.maximum(*ends), least, most)
        offset = np.clip(offset + factor * offset[up], -_HUGE, _HUGE)
        factor, up = np.clip(factor * factor[up], -_HUGE, _HUGE), up[up]
    return _as_pairs(np.clip(offset, least, most))
