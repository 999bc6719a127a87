"""Draw order: tree order without hidden subtrees, siblings sorted by `z_index`, then by y or depth. Input shares it.

Only the children of nodes that were marked are listed again. Any other subtree is copied from the last order.
"""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.c_types import Doubles, Ints, unchecked, zeros
from pxengine.kernel.flags import HAS_SPACE, HIDDEN, OPENS_VIEW
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.roles import rows_with
from pxengine.kernel.schema import Record, Space, Tree, View
from pxengine.kernel.store import STORE, governing_space, outer_space, record_at
from pxengine.kernel.views import repeats, view_at

_FEW: Final = 16  # siblings that are sorted by insertion


@cython.ccall
def update_order(tree: Tree) -> None:
    """Bring `tree.order` up to date. Layout must be."""
    if not tree.reorder:
        return
    held = hold_finalizers()
    try:
        listed = IntList()
        listed.reserve(tree.size + 1)
        for root in tree.roots:
            _list(tree, root, listed)
        order = listed
        for row in rows_with(tree, OPENS_VIEW):
            if repeats(view_at(row)):
                order = _repeat(order, view_at(row))
        if not _same(order, tree.order):
            tree.order_version += 1
        tree.listed, tree.order, tree.reorder, tree.targets = listed, order, False, None
        tree.version, tree.hit_version = tree.version + 1, tree.hit_version + 1
    except BaseException:
        tree.broken = tree.busy = True
        raise
    finally:
        allow_finalizers(held)


@cython.cfunc
@cython.boundscheck(False)  # the rows are a tree's, and `listed` has room for all of it
def _list(tree: Tree, root: Record, listed: IntList) -> None:
    """`pending` is a stack of rows, among which the negative of one stands for the end of its subtree."""
    pending = IntList()
    if not STORE.state[root.row] & HIDDEN:
        pending.push(root.row)
    elif root.space is not None:
        root.space.listed_in = 0
    states, rows = unchecked(STORE.state), unchecked(listed.items)
    while pending.count:
        pending.count -= 1
        row: int = pending.items[pending.count]
        if row < 0:
            ended: Space = record_at(-row).space  # type: ignore[assignment]
            ended.length = listed.count - ended.new_place
        elif states[row] & HAS_SPACE:
            _enter(tree, record_at(row).space, listed, pending)  # type: ignore[arg-type]
        else:
            rows[listed.count] = row
            listed.count += 1


@cython.cfunc
def _enter(tree: Tree, space: Space, listed: IntList, pending: IntList) -> None:
    outer = outer_space(space.node)
    if outer is None:
        space.old_place = space.start if space.listed_in == -1 else -1
        space.start, space.listed_in = listed.count, -1
    else:
        known: bool = outer.old_place >= 0 and space.listed_in == outer.old_listing
        space.old_place = outer.old_place + space.start if known else -1
        space.start, space.listed_in = listed.count - outer.new_place, outer.listing
    space.new_place = listed.count
    if space.old_place >= 0 and not space.reorder:
        old, new = unchecked(tree.listed.items), unchecked(listed.items)
        for offset in range(space.length):
            new[space.new_place + offset] = old[space.old_place + offset]
        listed.count += space.length
        return
    STORE.listings += 1
    space.reorder, space.old_listing, space.listing = False, space.listing, STORE.listings
    listed.push(space.node.row)
    pending.push(-space.node.row)
    _push_children(space, pending)


@cython.cfunc
def _push_children(space: Space, pending: IntList) -> None:
    """Put the visible children on the stack, so that the first to draw comes off first."""
    pending.reserve(pending.count + space.child_count)
    states, previous, stack = unchecked(STORE.state), unchecked(STORE.previous), unchecked(pending.items)
    bottom = pending.count
    row, top = space.first_child, bottom
    for _ in range(space.child_count):
        row = previous[row]
        if not states[row] & HIDDEN:
            stack[top] = row
            top += 1
    pending.count = top
    if (space.has_keys or space.y_sort) and top - bottom > 1:
        _sort(space, pending.items, bottom, top - bottom)


@cython.cfunc
def _tie_break(space: Space, row: int) -> float:
    """What sorts siblings with the same `z_index`: how far down the screen the pivot is, or a billboard's depth."""
    if space.y_sort:
        y: float = STORE.y[row] + STORE.anchor_y[row]
        return -y if space.y_up else y
    own: Space | None = record_at(row).space if STORE.state[row] & HAS_SPACE else None
    return 0.0 if own is None else own.sort_key


@cython.cfunc
def _sort(space: Space, stack: Ints, bottom: int, count: int) -> None:
    """Sort part of the stack from the highest key to the lowest, keeping the order of equals."""
    z = STORE.z_index
    if count <= _FEW:
        for at in range(bottom + 1, bottom + count):
            row: int = stack[at]
            tie, place = _tie_break(space, row), at
            while place > bottom:
                below: int = stack[place - 1]
                if z[below] > z[row] or (z[below] == z[row] and _tie_break(space, below) >= tie):
                    break
                stack[place], place = below, place - 1
            stack[place] = row
        return
    ties: Doubles = zeros(count, "f8")
    for at in range(count):
        ties[at] = _tie_break(space, stack[bottom + at])
    rows = np.asarray(stack)[bottom : bottom + count]
    by_tie = rows.take(_stable_argsort(-np.asarray(ties)))
    rows[:] = by_tie.take(np.argsort(~np.asarray(z).take(by_tie), kind="stable"))


def _stable_argsort(keys: Any) -> Any:
    """Only numpy's unstable sorts use SIMD, so two of them take half the time of a stable one."""
    order = np.argsort(keys)
    ordered = keys.take(order)
    order[1:] |= (ordered[1:] != ordered[: len(keys) - 1]).cumsum() << 32
    return np.sort(order) & 0xFFFFFFFF


@cython.cfunc
def _repeat(order: IntList, view: View) -> IntList:
    """The order with a repeated view's own nodes once for each copy. Those of views inside it follow, once."""
    space, result, own, others = view.node.space, IntList(), IntList(), IntList()
    at: int = 0
    while at < order.count and order.items[at] != view.node.row:
        at += 1
    if space is None or at == order.count:
        return order
    for index in range(at + 1, at + space.length):
        governing = governing_space(record_at(order.items[index]))
        part = own if governing is not None and governing.view is view else others
        part.push(order.items[index])
    _extend(result, order, 0, at + 1)
    for _ in range(int(view.copies[0] * view.copies[1])):
        _extend(result, own, 0, own.count)
    _extend(result, others, 0, others.count)
    _extend(result, order, at + space.length, order.count)
    return result


@cython.cfunc
def _extend(result: IntList, source: IntList, start: int, stop: int) -> None:
    for index in range(start, stop):
        result.push(source.items[index])


@cython.cfunc
@cython.boundscheck(False)
def _same(a: IntList, b: IntList) -> bool:
    if a.count != b.count:
        return False
    for index in range(a.count):
        if a.items[index] != b.items[index]:
            return False
    return True


def draw_order(tree: Tree) -> Any:
    """The rows of the visible nodes, first drawn first. Layout must be up to date."""
    update_order(tree)
    return tree.order.to_array()
