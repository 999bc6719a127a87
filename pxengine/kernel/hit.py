"""Which node is drawn at a point. It uses the same transforms and clips as the shader, so the two agree.

Layout must be up to date for all of this.
"""

from __future__ import annotations

from math import nan

import cython

from pxengine.gpu.layouts import OWN_PIXELS
from pxengine.kernel.affine import apply, invert
from pxengine.kernel.c_types import Ints, Points, Rect
from pxengine.kernel.clips import corner_radii
from pxengine.kernel.flags import INTERACTIVE, UNDER_MIRROR, WEARS_PAINT
from pxengine.kernel.lists import IntList
from pxengine.kernel.order import update_order
from pxengine.kernel.schema import Clip, Record, Space, Tree
from pxengine.kernel.store import STORE, governing_space, is_within, record_at
from pxengine.kernel.transforms import canvas_transform, content_transform, plane_offset, space_transform


def topmost_interactive(tree: Tree, x: float, y: float, within: int, ignored: int) -> int:
    """The row at a canvas point, or 0: only from the subtree `within`, and never from `ignored`, unless those are 0."""
    update_order(tree)
    targets = tree.targets
    if targets is None:
        targets = IntList()
        targets.reserve(1)
        for index in range(tree.order.count):
            if STORE.state[tree.order.items[index]] & INTERACTIVE:
                targets.push(tree.order.items[index])
        tree.targets = targets
    return _topmost(targets.items, targets.count, x, y, within, ignored)


def topmost(rows: Ints, x: float, y: float) -> int:
    """The last of `rows` whose box holds a canvas point, outside no clip; or 0."""
    return _topmost(rows, len(rows), x, y, 0, 0)


def holds(row: int, x: float, y: float) -> bool:
    return _holds(record_at(row), x, y)


def boxes_holding(rows: Ints, points: Points) -> list[int]:
    """The indices of the nodes whose box, edges included, holds its own one of some canvas points."""
    found = []
    for index in range(len(rows)):
        node = record_at(rows[index])
        x, y = apply(invert(content_transform(node)), points[index, 0], points[index, 1])
        if 0 <= x <= node.local_size[0] and 0 <= y <= node.local_size[1]:
            found.append(index)
    return found


@cython.cfunc
def _topmost(rows: Ints, count: int, x: float, y: float, within: int, ignored: int) -> int:
    s = STORE
    outer: Space | None = None
    outer_x = outer_y = nan
    for index in range(count - 1, -1, -1):
        row: int = rows[index]
        node: Record = s.records[row]
        if node.space is None and node.parent is not None and not node.box_flags & OWN_PIXELS:
            # Most leaves are too far from the point to hold it, however they are turned.
            if node.parent.space is not outer:
                outer = node.parent.space
                outer_x, outer_y = apply(invert(space_transform(outer)), x, y)
            away_x: float = outer_x - s.anchor_x[row] - (-s.x[row] if s.state[row] & UNDER_MIRROR else s.x[row])
            away_y: float = outer_y - s.y[row] - s.anchor_y[row]
            reach_x: float = (abs(node.pivot[0] - 0.5) + 0.5001) * node.local_size[0] * s.scale_x[row]
            reach_y: float = (abs(node.pivot[1] - 0.5) + 0.5001) * node.local_size[1] * s.scale_y[row]
            if away_x * away_x + away_y * away_y > reach_x * reach_x + reach_y * reach_y:
                continue
        if not _holds(node, x, y) or (within and not is_within(node, record_at(within))):
            continue
        if not (ignored and is_within(node, record_at(ignored))):
            return row
    return 0


@cython.cfunc
def _holds(node: Record, x: float, y: float) -> bool:
    if node.box_flags & OWN_PIXELS:
        across, down = apply(invert(canvas_transform(node)), x, y)
        return _unclipped(node, x, y) and node.extras.holds_point(across, down)
    across, down = apply(invert(content_transform(node)), x, y)
    radii: Rect = (0.0, 0.0, 0.0, 0.0)
    if not node.flags & WEARS_PAINT:
        radii = corner_radii(node)
    return _inside(across, down, (0.0, 0.0, node.local_size[0], node.local_size[1]), radii) and _unclipped(node, x, y)


def unclipped(row: int, x: float, y: float) -> bool:
    """Whether a canvas point is inside every clip that cuts a node."""
    return _unclipped(record_at(row), x, y)


@cython.cfunc
def _unclipped(node: Record, x: float, y: float) -> bool:
    space = governing_space(node)
    if space is None:
        return True
    y -= plane_offset(space.view)
    clip: Clip | None = space.clip
    while clip is not None:
        across, down = apply(clip.inverse, x, y)
        if not _inside(across, down, clip.box, clip.radii):
            return False
        clip = clip.next
    return True


def in_nearest_clip(row: int, x: float, y: float) -> bool:
    """Whether a canvas point is in the box of the nearest clip that cuts a node, if there is one."""
    space = governing_space(record_at(row))
    if space is None or space.clip is None:
        return True
    across, down = apply(space.clip.inverse, x, y - plane_offset(space.view))
    return _inside(across, down, space.clip.box, (0.0, 0.0, 0.0, 0.0))


@cython.cfunc
def _inside(x: float, y: float, box: Rect, radii: Rect) -> bool:
    left, top, right, bottom = box
    if not (left <= x < right and top <= y < bottom):
        return False
    half_width, half_height = (right - left) / 2, (bottom - top) / 2
    x, y = x - left - half_width, y - top - half_height
    radius = (radii[0] if y < 0 else radii[3]) if x < 0 else (radii[1] if y < 0 else radii[2])
    x, y = abs(x) - half_width + radius, abs(y) - half_height + radius
    return x <= 0 or y <= 0 or x * x + y * y <= radius * radius
