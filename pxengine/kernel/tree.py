"""Who is whose child, and which `Tree` a node's work belongs to.

A node is in no tree until it, or an ancestor, is first laid out; editing it until then queues nothing. Linking it under
a node of a tree makes it join, with everything marked. Callers hold finalizers while they call any of this.
"""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.affine import identity
from pxengine.kernel.flags import (
    ALL_MARKS,
    FLEX_ITEM,
    HAS_SPACE,
    MINDS_LOCALE,
    NAMED,
    ROLES,
    SETTLES,
    STALE_BOX,
    UNDER_MIRROR,
    UNDER_Y_SORT,
    UNDER_Y_UP,
    UNSTYLED,
)
from pxengine.kernel.lists import Allocator, IntList
from pxengine.kernel.marks import mark_moved, mark_order, mark_resized, mark_stale, mark_text, new_queue
from pxengine.kernel.mirroring import is_lopsided, mirrors
from pxengine.kernel.schema import Record, Space, Tree, View
from pxengine.kernel.store import NO_EXTRAS, STORE, next_under, outer_space, tree_at, trim_store

_BACKLOG: Final = 4096  # how much longer than twice its size a tree's lists may grow, if nothing empties them
_MAX_RANK: Final = 1_000_000_000


@cython.cfunc
def give_space(node: Record) -> Space:
    """The node's space, made now if it has none."""
    if node.space is not None:
        return node.space
    space = Space()
    space.node, space.world, space.opacity, space.rate = node, identity(), 1.0, 1.0
    node.space = space
    STORE.state[node.row] |= HAS_SPACE
    _link_space(space, outer_space(node))
    tree = tree_at(node.row)
    if tree is not None:
        _join_space(tree, space)
        mark_moved(node.row)
        mark_stale(node.row, STALE_BOX)
        space.reorder = False
        mark_order(node)
    return space


@cython.cfunc
def _link_space(space: Space, outer: Space | None) -> None:
    if outer is not None:
        space.next_inner = outer.first_inner
        if outer.first_inner is not None:
            outer.first_inner.previous_inner = space
        outer.first_inner = space


@cython.cfunc
def _unlink_space(space: Space, outer: Space) -> None:
    if space.previous_inner is None:
        outer.first_inner = space.next_inner
    else:
        space.previous_inner.next_inner = space.next_inner
    if space.next_inner is not None:
        space.next_inner.previous_inner = space.previous_inner
    space.next_inner = space.previous_inner = None


@cython.cfunc
def link(node: Record, parent: Record, before: Record | None) -> None:
    """Make a node a child of `parent`, ahead of the child `before` or else last, taking it from wherever it is."""
    space, old, new = give_space(parent), tree_at(node.row), tree_at(parent.row)
    if old is not None and old is not new:
        _leave(old, node)
    _detach(node)
    _attach(node, space, before)
    if new is None:
        return
    if old is new:
        _moved_within(new, node)
    else:
        join(new, node)
    new.edits += 1
    mark_order(parent)


@cython.cfunc
def unlink(node: Record) -> None:
    """Make a node a root, in no tree."""
    tree = tree_at(node.row)
    if tree is not None:
        _leave(tree, node)
    _detach(node)


@cython.cfunc
def _attach(node: Record, space: Space, before: Record | None) -> None:
    s, row, first = STORE, node.row, space.first_child
    following = 0 if before is None else before.row
    prior: int = s.previous[following or first] if first else row
    s.next[row], s.previous[row] = following, prior
    s.previous[following or first or row] = row
    if following == first:
        space.first_child, node.rank = row, 0 if before is None else before.rank - 1
    else:
        elder: Record = s.records[prior]
        s.next[prior], node.rank = row, elder.rank + (before is None)
        space.unranked |= before is not None
    if abs(node.rank) > _MAX_RANK:
        node.rank, space.unranked = 0, True
    node.parent = space.node
    space.child_count += 1
    space.has_keys |= s.z_index[row] != 0 or (node.space is not None and node.space.sort_key != 0)
    if node.space is not None:
        _link_space(node.space, space)


@cython.cfunc
def _detach(node: Record) -> None:
    s, row, space = STORE, node.row, outer_space(node)
    if space is None:
        return
    following: int = s.next[row]
    prior: int = s.previous[row]
    s.previous[following or space.first_child] = prior
    if space.first_child == row:
        space.first_child = following
    else:
        s.next[prior] = following
    s.next[row] = s.previous[row] = 0
    space.child_count -= 1
    if node.space is not None:
        _unlink_space(node.space, space)
    if node.flags & FLEX_ITEM:
        node.flags &= ~FLEX_ITEM
        mark_resized(space.node.row)
    mark_order(node.parent)
    node.parent = None


@cython.cfunc
def plant(root: Record) -> Tree:
    """Start a tree at a node that is in none."""
    tree = Tree()
    tree.roots, tree.id = [root], STORE.tree_ids.claim()
    if tree.id == len(STORE.trees):
        STORE.trees.append(None)
    STORE.trees[tree.id] = tree
    start_over(tree)
    return tree


@cython.cfunc
def start_over(tree: Tree) -> None:
    """Forget all work and all slots, and mark everything. This is also how a tree that has shrunk frees its tables."""
    tree.broken = True
    tree.resized, tree.retext, tree.retext_last = IntList(), IntList(), IntList()
    tree.moved, tree.regrown, tree.listed, tree.order = IntList(), IntList(), IntList(), IntList()
    tree.to_measure, tree.to_place = new_queue(1, -1), new_queue(2, 1)
    tree.to_compose, tree.to_clip = new_queue(4, 1), new_queue(8, 1)
    tree.slots, tree.space_slots, tree.view_slots = Allocator(), Allocator(), Allocator()
    tree.members, tree.in_order, tree.size, tree.peak = {}, {}, 0, 0
    forget_tables(tree)
    tree.broken = False
    try:
        for root in tree.roots:
            join(tree, root)
    except BaseException:
        tree.broken = True
        raise


@cython.cfunc
def forget_tables(tree: Tree) -> None:
    """The next draw writes every record afresh, so until then no change need be listed."""
    tree.drawn, tree.tables = False, None
    tree.stale, tree.stale_labels, tree.vacated, tree.stale_spaces = IntList(), IntList(), IntList(), []


@cython.cfunc
def join(tree: Tree, top: Record) -> None:
    if max(tree.moved.count, tree.resized.count, tree.retext.count) > 2 * tree.size + _BACKLOG:
        tree.broken, tree.moved.count, tree.resized.count, tree.retext.count = True, 0, 0, 0
    if tree.stale.count > 2 * tree.size + _BACKLOG:
        forget_tables(tree)
    node: Record | None = top
    while node is not None:
        row, label = node.row, node.label
        STORE.tree[row], STORE.slot[row] = tree.id, tree.slots.claim()
        STORE.state[row] |= ALL_MARKS
        inherit_state(row, outer_space(node))
        turned: bool = _inherit_direction(node)
        if node.roles >> MINDS_LOCALE & 1 and (turned or tree.locale is not None or mirrors(node)):
            node.roles |= 1 << UNSTYLED
        tree.size += 1
        tree.resized.push(row)
        tree.moved.push(row)
        if tree.drawn:
            tree.stale.push(row)
        if label is not None:
            label.queued, label.stale = True, tree.drawn
            tree.retext.push(row)
            if tree.drawn:
                tree.stale_labels.push(row)
        if node.space is not None:
            _join_space(tree, node.space)
        for role in range(ROLES if node.roles else 0):
            if node.roles >> role & 1:
                enrol(tree, row, role)
        node = next_under(node, top)
    tree.peak = max(tree.peak, tree.size)
    tree.edits += 1
    tree.busy = tree.reorder = True


@cython.cfunc
def inherit_state(row: int, outer: Space | None) -> None:
    state: int = STORE.state[row] & ~(UNDER_Y_UP | UNDER_Y_SORT)
    STORE.state[row] = state if outer is None else state | UNDER_Y_UP * outer.y_up | UNDER_Y_SORT * outer.y_sort


@cython.cfunc
def _inherit_direction(node: Record) -> bool:
    """Returns whether that changed it."""
    under: bool = node.parent is not None and mirrors(node.parent)
    if under == (STORE.state[node.row] & UNDER_MIRROR != 0):
        return False
    STORE.state[node.row] ^= UNDER_MIRROR
    return True


@cython.cfunc
def spread_locale(tree: Tree, top: Record) -> None:
    """Mark what a new locale or direction changes in a subtree."""
    node: Record | None = top
    while node is not None:
        row = node.row
        if _inherit_direction(node):
            mark_resized(row)
            mark_moved(row)
        if is_lopsided(node):
            mark_stale(row, STALE_BOX)
            mark_moved(row)  # for its clip and hit tests
        if node.label is not None:
            mark_text(row, node.label, False)
        if node.roles >> MINDS_LOCALE & 1:
            node.roles |= 1 << UNSTYLED
            enrol(tree, row, UNSTYLED)
        node = next_under(node, top)
    tree.busy = True


@cython.cfunc
def _join_space(tree: Tree, space: Space) -> None:
    outer = outer_space(space.node)
    space.slot, space.depth = tree.space_slots.claim(), 0 if outer is None else outer.depth + 1
    space.queued = space.listed_in = 0
    space.stale, space.regrown, space.reorder = False, True, True
    space.opacity = -1.0  # so that composing it finds a change
    if space.own_view is not None:
        join_view(tree, space.own_view)


@cython.cfunc
def join_view(tree: Tree, view: View) -> None:
    view.slot, view.spare_slot = tree.view_slots.claim(), tree.view_slots.claim()
    tree.views_moved = tree.busy = True


@cython.cfunc
def _moved_within(tree: Tree, top: Record) -> None:
    """A node that stays in its tree keeps its slots, so only the spaces under it need a visit."""
    inherit_state(top.row, outer_space(top))
    if _inherit_direction(top):
        spread_locale(tree, top)
    mark_resized(top.row)
    mark_moved(top.row)
    mark_stale(top.row, STALE_BOX)
    tree.in_order.clear()
    pending = [] if top.space is None else [top.space]
    while pending:
        space: Space = pending.pop()
        outer, inner = outer_space(space.node), space.first_inner
        space.depth = 0 if outer is None else outer.depth + 1
        while inner is not None:
            pending.append(inner)
            inner = inner.next_inner
    if top.space is not None:
        top.space.opacity = -1.0


@cython.cfunc
def _leave(tree: Tree, top: Record) -> None:
    node: Record | None = top
    while node is not None:
        row, space = node.row, node.space
        tree.slots.free.push(STORE.slot[row])
        if tree.drawn:
            tree.vacated.push(STORE.slot[row])
        STORE.tree[row] = 0
        STORE.state[row] |= ALL_MARKS
        tree.size -= 1
        if space is not None:
            tree.space_slots.free.push(space.slot)
            space.clip = space.view = None
            if space.own_clip is not None:
                space.own_clip.outer = space.own_clip.next = None
            view = space.own_view
            if view is not None:
                tree.view_slots.free.push(view.spare_slot)
                tree.view_slots.free.push(view.slot)
                view.outer = view.viewport = view.billboard = view.plane = None
        for role in range(ROLES if node.roles else 0):
            if node.roles >> role & 1:
                withdraw(tree, row, role)
        node = next_under(node, top)
    tree.edits += 1
    tree.busy = True
    if top.parent is None:
        tree.roots.remove(top)
        tree.reorder = True
        if not tree.roots:
            STORE.trees[tree.id] = None
            STORE.tree_ids.free.push(tree.id)
            tree.id = -1


@cython.cfunc
def enrol(tree: Tree, row: int, role: int) -> None:
    tree.members.setdefault(role, {})[row] = None
    tree.in_order.pop(role, None)
    tree.unsettled |= role == SETTLES


@cython.cfunc
def withdraw(tree: Tree, row: int, role: int) -> None:
    if role in tree.members:
        tree.members[role].pop(row, None)
        tree.in_order.pop(role, None)


@cython.cfunc
def rename(node: Record, name: str | None) -> None:
    row = node.row
    if node.flags & NAMED:
        old = STORE.names.pop(row)
        STORE.named[old].discard(row)
        if not STORE.named[old]:
            del STORE.named[old]
    node.flags = node.flags & ~NAMED if name is None else node.flags | NAMED
    if name is not None:
        STORE.names[row] = name
        STORE.named.setdefault(name, set()).add(row)


@cython.cfunc
def free(top: Record) -> list[Any]:
    """Free a subtree. Returns what it held, for the caller to drop once finalizers may run."""
    unlink(top)
    records: list[Any] = []
    payloads: list[Any] = []
    walker: Record | None = top
    while walker is not None:
        records.append(walker)
        walker = next_under(walker, top)
    for index in range(len(records) - 1, -1, -1):  # backwards, so that the rows are used again in order
        node: Record = records[index]
        row, space = node.row, node.space
        if node.flags & NAMED:
            rename(node, None)
        for role in range(ROLES if node.roles else 0):
            if node.roles >> role & 1:
                payloads.append(STORE.payloads[role].pop(row, None))
        if not node.extras.shared:
            payloads.append(node.extras)
            node.extras = NO_EXTRAS
        if space is not None:
            space.first_inner = space.next_inner = space.previous_inner = None
            space.own_clip = space.own_view = None
        STORE.serial[row] = STORE.next[row] = STORE.previous[row] = 0
        STORE.records[row] = None
        STORE.rows.free.push(row)
        node.row, node.roles, node.parent, node.space = 0, 0, None, None
    STORE.count -= len(records)
    STORE.freed += len(records)
    trim_store()
    records.append(payloads)
    return records
