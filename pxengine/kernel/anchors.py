"""A node's box from its parent's size. `docs/layout.md` gives the formula."""

from __future__ import annotations

from typing import Final

import cython

from pxengine.kernel.c_types import Point
from pxengine.kernel.flags import (
    CONTAINER,
    FIT_X,
    FLEX_ITEM,
    GROW_X,
    HAS_SPACE,
    KEEPS_ASPECT,
    STALE_BOX,
    UNDER_MIRROR,
    WATCHED,
)
from pxengine.kernel.labels import offer_room
from pxengine.kernel.marks import enqueue, mark_laid_out, mark_moved, mark_stale
from pxengine.kernel.mirroring import reflected
from pxengine.kernel.schema import Record, Space, Tree
from pxengine.kernel.store import NO_ANCHORS, STORE, first_child, next_sibling, outer_space

_HUGE: Final = 1e30  # a chain of stretches stops here, where infinity would turn to NaN


@cython.cfunc
def clamp(node: Record, axis: int, size: float) -> float:
    return max(min(size, node.extras.max_size[axis], _HUGE), node.extras.min_size[axis])


@cython.cfunc
def is_fixed(node: Record, axis: int) -> bool:
    """Whether its size on an axis is a number. For a container, so is 0."""
    if node.size[axis] != 0:
        return True
    return bool(STORE.state[node.row] & CONTAINER) and not node.flags & (FIT_X | GROW_X) << axis


@cython.cfunc
def is_percent(node: Record, axis: int) -> bool:
    return node.flags >> axis & (FIT_X | GROW_X) == FIT_X | GROW_X and node.size[axis] == 0


@cython.cfunc
def stretch_of(node: Record, axis: int) -> float:
    """The part of its parent's size that it takes. Outside a container's care, "grow" means all of it."""
    stretch = node.anchors.high[axis] - node.anchors.low[axis]
    grows: bool = node.flags & GROW_X << axis != 0 and not node.flags & FLEX_ITEM
    if grows and stretch == 0 and node.size[axis] == 0 and node.parent is not None:
        return node.extras.percent[axis] / 100 if is_percent(node, axis) else 1.0
    return stretch


@cython.cfunc
def _room(node: Record, axis: int) -> float:
    margins = node.extras.margin_low[axis] + node.extras.margin_high[axis]
    return (0.0 if node.parent is None else node.parent.local_size[axis]) - margins


@cython.cfunc
def _is_free(node: Record, axis: int) -> bool:
    """Whether its content decides its size."""
    return node.size[axis] == 0 and stretch_of(node, axis) == 0


@cython.cfunc
def _size(node: Record, axis: int) -> float:
    stretch = stretch_of(node, axis)
    free: bool = node.size[axis] == 0 and stretch == 0
    return clamp(node, axis, node.content[axis] if free else node.size[axis] + stretch * _room(node, axis))


@cython.cfunc
def _anchor_point(node: Record, axis: int) -> float:
    low, high = node.anchors.low[axis], node.anchors.high[axis]
    return (low + (high - low) * node.pivot[axis]) * _room(node, axis) + node.extras.margin_low[axis]


@cython.cfunc
def _keep_aspect(node: Record, width: float, height: float) -> Point:
    """The other axis follows a stretched one, or else the only one that is given; otherwise the box shrinks to fit."""
    ratio, free_x, free_y = node.extras.aspect_ratio, _is_free(node, 0), _is_free(node, 1)
    if ratio == 0 and free_x != free_y and node.content[1] > 0:
        ratio = node.content[0] / node.content[1]
    if ratio == 0:
        return width, height
    x_leads, y_leads = stretch_of(node, 0) != 0, stretch_of(node, 1) != 0
    if not (x_leads or y_leads):
        x_leads, y_leads = not free_x, not free_y
    if not y_leads or (x_leads and width / ratio <= height):
        return width, clamp(node, 1, width / ratio)
    return clamp(node, 0, height * ratio), height


@cython.cfunc
def anchor(tree: Tree, node: Record) -> None:
    """Size and place a node that no container does, with its parent as it stands."""
    if is_as_given(node):
        set_box(tree, node, node.size[0], node.size[1], node.extras.margin_low[0], node.extras.margin_low[1])
        return
    width, height = _size(node, 0), _size(node, 1)
    if node.extras.aspect_ratio != 0 or node.flags & KEEPS_ASPECT:
        width, height = _keep_aspect(node, width, height)
    if node.label is not None:
        most_x, most_y = node.extras.max_size[0], node.extras.max_size[1]
        offer_room(node, node.label, most_x if _is_free(node, 0) else width, most_y if _is_free(node, 1) else height)
    outer = outer_space(node)
    if outer is not None and not outer.has_anchored:
        outer.has_anchored = _follows_parent(node)
    set_box(tree, node, width, height, reflected(node, _anchor_point(node, 0)), _anchor_point(node, 1))


@cython.cfunc
def is_as_given(node: Record) -> bool:
    """Whether its box is just its `size`, at its parent's top left: the commonest case."""
    width, height = node.size[0], node.size[1]
    if node.anchors is not NO_ANCHORS or node.label is not None or STORE.state[node.row] & UNDER_MIRROR:
        return False
    if width == 0 or height == 0 or node.extras.aspect_ratio != 0:
        return False
    return clamp(node, 0, width) == width and clamp(node, 1, height) == height


@cython.cfunc
def _follows_parent(node: Record) -> bool:
    low_x, low_y = node.anchors.low[0], node.anchors.low[1]
    if STORE.state[node.row] & UNDER_MIRROR:
        return True
    return low_x != 0 or low_y != 0 or stretch_of(node, 0) != 0 or stretch_of(node, 1) != 0


@cython.cfunc
def anchor_children(tree: Tree, space: Space) -> None:
    """Follow a change in a node's size."""
    child: Record | None = first_child(space.node) if space.has_anchored else None
    space.has_anchored = False
    while child is not None:
        if not child.flags & FLEX_ITEM and _follows_parent(child):
            anchor(tree, child)
        child = next_sibling(child)


@cython.cfunc
def set_box(tree: Tree, node: Record, width: float, height: float, anchor_x: float, anchor_y: float) -> None:
    """Give a node its box, and mark what follows from that."""
    row, space = node.row, node.space
    if width != node.local_size[0] or height != node.local_size[1]:
        node.local_size[0], node.local_size[1] = width, height
        if space is not None:
            space.regrown = True
            enqueue(tree.to_place, space)
            if space.flex is not None and space.flex.wraps:
                enqueue(tree.to_measure, space)
    if node.roles >> WATCHED & 1:
        tree.regrown.push(row)
    if anchor_x != STORE.anchor_x[row] or anchor_y != STORE.anchor_y[row] or STORE.state[row] & HAS_SPACE:
        STORE.anchor_x[row], STORE.anchor_y[row] = anchor_x, anchor_y
        mark_moved(row)
    else:
        mark_laid_out(row)
    mark_stale(row, STALE_BOX)
