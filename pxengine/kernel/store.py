"""Rows: making and freeing them, and getting from one to its record, its tree and its neighbours."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.core.errors import PxError
from pxengine.kernel.c_types import zeros
from pxengine.kernel.flags import ALL_MARKS, ROLES
from pxengine.kernel.lists import Allocator, allow_finalizers, hold_finalizers
from pxengine.kernel.schema import Anchors, Extras, Handle, Record, Space, Store, Tree

_LEAST_ROWS: Final = 4096

STORE: Final[Store] = Store()
NO_ANCHORS: Final[Anchors] = Anchors(0, 0, 0, 0)
NO_EXTRAS: Final[Extras] = Extras()
NO_NODE: Final[Record] = Record()  # what a destroyed handle has


@cython.cfunc
def _column(old: Any, dtype: str, capacity: int, live: Any) -> Any:
    new = zeros(capacity, dtype)
    if old is not None:
        np.asarray(new)[live] = np.asarray(old)[live]
    return new


@cython.cfunc
def _set_capacity(capacity: int, live: Any) -> None:
    """Make new columns, and copy only the `live` rows: pages that are never written take no memory."""
    s, known = STORE, STORE.capacity > 0
    x = _column(s.x if known else None, "f8", capacity, live)
    y = _column(s.y if known else None, "f8", capacity, live)
    rotation = _column(s.rotation if known else None, "f8", capacity, live)
    scale_x = _column(s.scale_x if known else None, "f8", capacity, live)
    scale_y = _column(s.scale_y if known else None, "f8", capacity, live)
    opacity = _column(s.opacity if known else None, "f8", capacity, live)
    color = _column(s.color if known else None, "u4", capacity, live)
    frame = _column(s.frame if known else None, "u4", capacity, live)
    z_index = _column(s.z_index if known else None, "i4", capacity, live)
    anchor_x = _column(s.anchor_x if known else None, "f8", capacity, live)
    anchor_y = _column(s.anchor_y if known else None, "f8", capacity, live)
    state = _column(s.state if known else None, "u2", capacity, live)
    following = _column(s.next if known else None, "i4", capacity, live)
    previous = _column(s.previous if known else None, "i4", capacity, live)
    tree = _column(s.tree if known else None, "i4", capacity, live)
    slot = _column(s.slot if known else None, "i4", capacity, live)
    serial = _column(s.serial if known else None, "u4", capacity, live)
    records = s.records[:capacity] + [None] * (capacity - len(s.records))
    # Only now, so that running out of memory leaves the store as it was.
    s.x, s.y, s.rotation, s.scale_x, s.scale_y, s.opacity = x, y, rotation, scale_x, scale_y, opacity
    s.color, s.frame, s.z_index, s.anchor_x, s.anchor_y, s.state = color, frame, z_index, anchor_x, anchor_y, state
    s.next, s.previous, s.tree, s.slot, s.serial = following, previous, tree, slot, serial
    s.records, s.capacity = records, capacity
    s.state[0] = ALL_MARKS


@cython.cfunc
def reserve_rows(count: int) -> None:
    """Make sure that `count` more nodes fit."""
    needed = STORE.rows.last + 1 + max(count - STORE.rows.free.count, 0)
    if needed > STORE.capacity:
        held = hold_finalizers()
        try:
            _set_capacity(max(needed + needed // 64, STORE.capacity * 3 // 2), slice(0, STORE.rows.last + 1))
        finally:
            allow_finalizers(held)


@cython.cfunc
def trim_store() -> None:
    """Give memory back once three quarters of the nodes have gone. Rows never move, so a high one may stay."""
    if STORE.peak < 4 * _LEAST_ROWS or 4 * STORE.count > STORE.peak:
        return
    live = np.flatnonzero(STORE.serial)
    rows = Allocator()
    rows.last = live[len(live) - 1] if len(live) else 0
    for row in range(rows.last, 0, -1):  # the lowest is used first
        if not STORE.serial[row]:
            rows.free.push(row)
    _set_capacity(max(rows.last + 1, _LEAST_ROWS), live)
    STORE.rows, STORE.peak = rows, STORE.count


@cython.cfunc
def new_record() -> Record:
    """A node with no parent and every property at its default."""
    node = Record()
    node.size = [0.0, 0.0]
    node.pivot = [0.0, 0.0]
    node.content = [0.0, 0.0]
    node.local_size = [0.0, 0.0]
    node.anchors, node.extras = NO_ANCHORS, NO_EXTRAS
    reserve_rows(1)
    s, row = STORE, STORE.rows.claim()
    node.row, s.records[row] = row, node
    s.x[row] = s.y[row] = s.rotation[row] = s.anchor_x[row] = s.anchor_y[row] = 0.0
    s.scale_x[row] = s.scale_y[row] = s.opacity[row] = 1.0
    s.color[row], s.frame[row], s.z_index[row], s.state[row] = 0xFFFFFFFF, 0, 0, ALL_MARKS
    s.count += 1
    s.made += 1
    s.peak = max(s.peak, s.count)
    s.serial[row] = s.made % 0x7FFFFFFF + 1
    return node


@cython.cfunc
def copy_extras(old: Extras) -> Extras:
    new = Extras()
    for axis in range(2):
        new.margin_low[axis], new.margin_high[axis] = old.margin_low[axis], old.margin_high[axis]
        new.min_size[axis], new.max_size[axis] = old.min_size[axis], old.max_size[axis]
        new.align_self[axis], new.percent[axis] = old.align_self[axis], old.percent[axis]
    new.aspect_ratio, new.grow, new.borders = old.aspect_ratio, old.grow, old.borders
    new.time_scale, new.time_offset, new.bulk_class = old.time_scale, old.time_offset, old.bulk_class
    new.effect, new.deformer = old.effect, old.deformer
    return new


@cython.cfunc
def own_extras(node: Record) -> Extras:
    """The node's extras, to write to."""
    if node.extras.shared:
        node.extras = copy_extras(node.extras)
    return node.extras


@cython.cfunc
def refuse_destroyed() -> None:
    raise PxError("this node has been destroyed")


@cython.cfunc
@cython.inline
def live(handle: Handle) -> Record:
    """A handle's record. Call it after reading any argument, as `__float__` or `__iter__` may destroy the node."""
    node = handle.px_record
    if not node.row:
        refuse_destroyed()
    return node


@cython.cfunc
@cython.inline
def record_at(row: int) -> Record:
    node: Any = STORE.records[row] if 0 < row < STORE.capacity else None
    if node is None:
        refuse_destroyed()
    return node  # type: ignore[no-any-return]


@cython.cfunc
@cython.inline
def tree_at(row: int) -> Tree | None:
    tree: Tree | None = STORE.trees[STORE.tree[row]]
    return tree


@cython.cfunc
@cython.inline
def belongs(row: int, tree: Tree) -> bool:
    """Whether a row from one of a tree's lists is still a node of that tree."""
    inside: bool = row < STORE.capacity and STORE.tree[row] == tree.id
    return inside


@cython.cfunc
@cython.inline
def first_child(node: Record) -> Record | None:
    child: Record | None = None if node.space is None else STORE.records[node.space.first_child]
    return child


@cython.cfunc
@cython.inline
def next_sibling(node: Record) -> Record | None:
    sibling: Record | None = STORE.records[STORE.next[node.row]]
    return sibling


@cython.cfunc
def after_subtree(node: Record, top: Record) -> Record | None:
    """The first node under `top` that comes after all of `node`'s descendants."""
    while node is not top and node.parent is not None:
        if STORE.next[node.row]:
            return next_sibling(node)
        node = node.parent
    return None


@cython.cfunc
def next_under(node: Record, top: Record) -> Record | None:
    """The step of a walk through `top`'s subtree in tree order. No walk recurses, so any depth is safe."""
    child = first_child(node)
    return after_subtree(node, top) if child is None else child


@cython.cfunc
def is_within(node: Record | None, top: Record) -> bool:
    while node is not None and node is not top:
        node = node.parent
    return node is not None


@cython.cfunc
@cython.inline
def outer_space(node: Record) -> Space | None:
    return None if node.parent is None else node.parent.space


@cython.cfunc
@cython.inline
def governing_space(node: Record) -> Space | None:
    """The node's own space, or else its parent's."""
    return outer_space(node) if node.space is None else node.space


NO_EXTRAS.shared = True
STORE.records, STORE.trees, STORE.names, STORE.named = [], [None], {}, {}
STORE.rows, STORE.tree_ids, STORE.payloads = Allocator(), Allocator(), [{} for _ in range(ROLES)]
_set_capacity(_LEAST_ROWS, None)
