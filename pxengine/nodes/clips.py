"""The clip table: for each clipping node, a box in its own pixels and the way there from the canvas.

A clip whose axes are parallel to those of the clip around it merges with it, so ordinary nesting costs the shader
one test. Turned or rounded ones form a chain.
"""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array, expand
from pxengine.nodes import spaces, store, views
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.render.box_style import STYLES

_waiting = spaces.SPACES.marks()


def update(changed_spaces: Array, changed_views: Array) -> None:
    """Recompute the clips among spaces that changed, and those seen through a view that did."""
    slots = changed_spaces[spaces.clip.array[changed_spaces] == changed_spaces]
    if len(changed_views) and TABLES.clips.used > 1:
        every = (spaces.clip.array == np.arange(spaces.SPACES.capacity)).nonzero()[0][1:]
        slots = _with_inner(np.union1d(slots, every[np.isin(views.holding(every), changed_views)]), every)
    if not len(slots):
        return
    TABLES.clips.reserve(int(slots.max()) + 1)
    table, rows = TABLES.clips.data, spaces.node.array[slots].astype(np.intp)
    was_chained = (table["next"][slots] | table["rounded"][slots]) != 0

    maps, size = views.drawn_maps(rows), store.local_size.xy[rows]
    inverse = affine.invert(maps)
    flat = ~np.isfinite(inverse).all(axis=1)
    inverse[flat], size[flat] = affine.IDENTITY, 0
    boxes = TABLES.boxes.data[rows]
    style = np.where(boxes["flags"] & t.IS_TEXT, 0, boxes["style"])
    radius = np.minimum(STYLES.data["radius"][style], size.min(axis=1, keepdims=True) / 2)
    table["axes"][slots], table["origin"][slots] = inverse[:, :2], inverse[:, 2]
    table["box"][slots], table["radius"][slots] = np.column_stack([0 * size, size]), radius
    table["rounded"][slots] = radius.any(axis=1)
    table["next"][slots] = outer = TABLES.spaces.data["outer_clip"][slots]

    left = outer.nonzero()[0]
    _waiting.array[slots[left]] = True
    while len(left):  # a pass for each level of clips in clips
        ready = ~_waiting.array[outer[left]]
        now, left = left[ready], left[~ready]
        _merge(slots[now], outer[now], inverse[now])
        _waiting.array[slots[now]] = False
    TABLES.clips.touch(slots)
    if (was_chained != ((table["next"][slots] | table["rounded"][slots]) != 0)).any():
        TABLES.version += 1


def _with_inner(slots: Array, every: Array) -> Array:
    """`slots`, and the clips inside them: one in a view that stood still has still merged with one that moved."""
    outer = TABLES.spaces.data["outer_clip"][every]
    _waiting.array[slots] = True
    while len(more := every[_waiting.array[outer] & ~_waiting.array[every]]):
        _waiting.array[more] = True
    found = _waiting.take()
    return slots if found is None else expand(found)


def _merge(slots: Array, outer: Array, inverse: Array) -> None:
    table = TABLES.clips.data
    outer_maps = views.drawn_maps(spaces.node.array[outer].astype(np.intp))
    inward = affine.compose(inverse, outer_maps)
    skew = np.abs((inward[:, :2] ** 2).imag / np.abs(inward[:, :2]) ** 2).max(axis=1)  # 0 along either axis
    merges = (skew < 1e-9) & ((table["rounded"][slots] | table["rounded"][outer]) == 0)
    slots, outer = slots[merges], outer[merges]
    corners = affine.apply(inward[merges][:, None], np.ascontiguousarray(table["box"][outer]).view(np.complex64))
    corners = corners.view(np.float64).reshape(-1, 2, 2)
    low = np.maximum(corners.min(axis=1), 0)
    high = np.maximum(np.minimum(corners.max(axis=1), table["box"][slots, 2:]), low)
    table["box"][slots], table["next"][slots] = np.column_stack([low, high]), table["next"][outer]
