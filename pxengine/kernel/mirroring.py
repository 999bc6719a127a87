"""Right-to-left layout. Boxes are worked out from the left as ever, and reflected in the parent as they are placed."""

from __future__ import annotations

import cython

from pxengine.kernel.flags import BY_LOCALE, RADIUS, RTL, UNDER_MIRROR, UNDER_Y_UP
from pxengine.kernel.schema import Record
from pxengine.kernel.store import STORE, tree_at


@cython.cfunc
def mirrors(node: Record) -> bool:
    """Whether a node's children and text run from the right. A world's don't unless it says so."""
    space = node.space
    if space is not None and space.direction == BY_LOCALE:
        tree = tree_at(node.row)
        return tree is not None and tree.reads_rtl
    if space is not None and (space.direction != 0 or space.own_view is not None):
        return space.direction == RTL
    if node.parent is not None:
        return bool(STORE.state[node.row] & UNDER_MIRROR)
    tree = tree_at(node.row)
    return tree is not None and node is not tree.roots[0] and mirrors(tree.roots[0])  # an overlay follows the root


@cython.cfunc
def is_lopsided(node: Record) -> bool:
    """Whether its left and right corners differ."""
    style = node.style
    if style is None:
        return False
    v = style.values
    return v[RADIUS] != v[RADIUS + 1] or v[RADIUS + 2] != v[RADIUS + 3]


@cython.cfunc
def swaps_corners(node: Record) -> bool:
    """Radii, like padding, count from the side that the node itself starts at."""
    return is_lopsided(node) and mirrors(node)


@cython.cfunc
def reflected(node: Record, x: float) -> float:
    """A distance from the side that a node's parent starts at, as one from the parent's left."""
    if STORE.state[node.row] & UNDER_MIRROR and node.parent is not None:
        return node.parent.local_size[0] - x
    return x


@cython.cfunc
@cython.inline
def pivot_x(row: int) -> float:
    """Where a node's pivot is, from its parent's left."""
    s = STORE
    x: float = -s.x[row] if s.state[row] & UNDER_MIRROR else s.x[row]
    anchor: float = s.anchor_x[row]
    return anchor + x


@cython.cfunc
@cython.inline
def left_of_pivot(node: Record) -> float:
    """How much of a node's width lies on the left of its pivot."""
    return (1 - node.pivot[0] if STORE.state[node.row] & UNDER_MIRROR else node.pivot[0]) * node.local_size[0]


@cython.cfunc
@cython.inline
def turns_back(state: int) -> bool:
    """Whether a rotation counts the other way in the parent's pixels."""
    return (state & UNDER_Y_UP != 0) != (state & UNDER_MIRROR != 0)
