"""Clips. One whose axes are parallel to those of the clip around it merges with that, so ordinary nesting costs the
shader one test. Turned or rounded ones form a chain.
"""

from __future__ import annotations

from math import isfinite

import cython

from pxengine.kernel.affine import apply, compose, identity, invert, same
from pxengine.kernel.c_types import Rect
from pxengine.kernel.flags import CLIPPING, RADIUS
from pxengine.kernel.marks import dequeue, enqueue, mark_space
from pxengine.kernel.mirroring import swaps_corners
from pxengine.kernel.roles import rows_with
from pxengine.kernel.schema import Clip, Record, Space, Tree
from pxengine.kernel.store import record_at
from pxengine.kernel.transforms import drawn_transform


@cython.cfunc
def update_clips(tree: Tree, views_moved: bool) -> None:
    """Recompute the clips whose spaces were composed, and those seen through a view if any has moved."""
    for row in rows_with(tree, CLIPPING) if views_moved else ():
        seen = record_at(row).space
        if seen is not None and seen.view is not None:
            enqueue(tree.to_clip, seen)
    space = dequeue(tree.to_clip, tree)
    while space is not None:
        if space.own_clip is not None and _update(space.own_clip):
            mark_space(tree, space)
            _queue_inner(tree, space)
        space = dequeue(tree.to_clip, tree)


@cython.cfunc
def _queue_inner(tree: Tree, top: Space) -> None:
    pending = [top]
    while pending:
        space: Space = pending.pop()
        inner = space.first_inner
        while inner is not None:
            if inner.own_clip is None:
                pending.append(inner)
            else:
                enqueue(tree.to_clip, inner)
            inner = inner.next_inner


@cython.cfunc
def corner_radii(node: Record) -> Rect:
    """Clockwise from the top left, and no more than half the shorter side."""
    style, most = node.style, min(node.local_size[0], node.local_size[1]) / 2
    if style is None:
        return 0.0, 0.0, 0.0, 0.0
    first, second = min(style.values[RADIUS], most), min(style.values[RADIUS + 1], most)
    third, fourth = min(style.values[RADIUS + 2], most), min(style.values[RADIUS + 3], most)
    if swaps_corners(node):
        return second, first, fourth, third
    return first, second, third, fourth


@cython.cfunc
def _differ(a: Rect, b: Rect) -> bool:
    return a[0] != b[0] or a[1] != b[1] or a[2] != b[2] or a[3] != b[3]


@cython.cfunc
def _update(clip: Clip) -> bool:
    """Returns whether it has changed."""
    node, outer = clip.space.node, clip.outer
    forward = drawn_transform(node, clip.space.view)
    inverse, radii = invert(forward), corner_radii(node)
    box: Rect = (0.0, 0.0, node.local_size[0], node.local_size[1])
    if not isfinite(inverse[0] + inverse[1] + inverse[2] + inverse[3] + inverse[4] + inverse[5]):
        inverse, box, radii = identity(), (0.0, 0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 0.0)
    rounded, following = radii[0] + radii[1] + radii[2] + radii[3] > 0, outer
    if outer is not None and not (rounded or outer.rounded):
        inward = compose(inverse, outer.forward)
        if _is_upright(inward[0], inward[1]) and _is_upright(inward[2], inward[3]):
            x0, y0 = apply(inward, outer.box[0], outer.box[1])
            x1, y1 = apply(inward, outer.box[2], outer.box[3])
            left, top = max(min(x0, x1), 0.0), max(min(y0, y1), 0.0)
            box = left, top, max(min(max(x0, x1), box[2]), left), max(min(max(y0, y1), box[3]), top)
            following = outer.next
    changed: bool = not same(forward, clip.forward) or following is not clip.next
    changed = changed or _differ(box, clip.box) or _differ(radii, clip.radii)
    clip.forward, clip.inverse, clip.box, clip.radii = forward, inverse, box, radii
    clip.rounded, clip.next = rounded, following
    return changed


@cython.cfunc
def _is_upright(x: float, y: float) -> bool:
    """Whether a direction lies along either axis."""
    return abs(2 * x * y) < 1e-9 * (x * x + y * y)
