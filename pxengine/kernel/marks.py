"""Noting what a change leaves to be done. Each mark puts the node in a list of its own tree, once."""

from __future__ import annotations

import cython

from pxengine.kernel.flags import LAID_OUT, MOVED, RESIZED, STALE_BOX, STALE_MOTION
from pxengine.kernel.schema import Label, Record, Space, SpaceQueue, Tree
from pxengine.kernel.store import STORE, outer_space, tree_at


@cython.cfunc
@cython.inline
def mark_moved(row: int) -> None:
    """Its transform has changed; or, if it has a space, anything that it hands down."""
    count_as(row, MOVED)


@cython.cfunc
@cython.inline
def mark_laid_out(row: int) -> None:
    count_as(row, LAID_OUT)


@cython.cfunc
@cython.inline
def count_as(row: int, mark: int) -> None:
    state: int = STORE.state[row]
    if not state & (MOVED | LAID_OUT):
        tree = tree_at(row)
        if tree is not None:
            tree.moved.push(row)
            tree.busy = True
    STORE.state[row] = state | mark


@cython.cfunc
@cython.inline
def mark_resized(row: int) -> None:
    """Something that decides its box has changed."""
    if not STORE.state[row] & RESIZED:
        tree = tree_at(row)
        if tree is not None:
            tree.resized.push(row)
            tree.busy = True
        STORE.state[row] |= RESIZED


@cython.cfunc
@cython.inline
def mark_stale(row: int, marks: int) -> None:
    """The GPU's copy is out of date: `marks` are `STALE_MOTION`, `STALE_BOX` or both."""
    state: int = STORE.state[row]
    if not state & (STALE_MOTION | STALE_BOX):
        tree = tree_at(row)
        if tree is not None and tree.drawn:
            tree.stale.push(row)
    STORE.state[row] = state | marks


@cython.cfunc
@cython.inline
def mark_text(row: int, label: Label, edited: bool) -> None:
    """A label must be measured again; and set again, if more than its font size was `edited`."""
    label.edited |= edited
    label.edits += 1
    tree: Tree | None = None if label.queued else tree_at(row)
    if tree is not None:
        tree.retext.push(row)
        label.queued = tree.busy = True


@cython.cfunc
def mark_glyphs(tree: Tree, row: int, label: Label) -> None:
    if tree.drawn and not label.stale:
        tree.stale_labels.push(row)
        label.stale = True


@cython.cfunc
def mark_space(tree: Tree, space: Space) -> None:
    if tree.drawn and not space.stale:
        tree.stale_spaces.append(space)
        space.stale = True


@cython.cfunc
def mark_order(node: Record | None) -> None:
    """The draw order has changed among a node's children."""
    tree: Tree | None = None if node is None else tree_at(node.row)
    if node is None or tree is None:
        return
    space = node.space
    while space is not None and not space.reorder:
        space.reorder = True
        space = outer_space(space.node)
    tree.reorder = True


@cython.cfunc
def new_queue(bit: int, sign: int) -> SpaceQueue:
    queue = SpaceQueue()
    queue.heap, queue.bit, queue.sign = [], bit, sign
    return queue


@cython.cfunc
def enqueue(queue: SpaceQueue, space: Space) -> None:
    if space.queued & queue.bit:
        return
    space.queued |= queue.bit
    heap, at = queue.heap, len(queue.heap)
    heap.append(space)
    while at:
        above: Space = heap[(at - 1) // 2]
        if queue.sign * (above.depth - space.depth) <= 0:
            break
        heap[at] = above
        at = (at - 1) // 2
    heap[at] = space


@cython.cfunc
def dequeue(queue: SpaceQueue, tree: Tree) -> Space | None:
    """The next space, passing over any that has left the tree or was dealt with out of turn."""
    while queue.heap:
        first: Space = queue.heap[0]
        _drop_first(queue)
        if first.queued & queue.bit and STORE.tree[first.node.row] == tree.id:
            first.queued &= ~queue.bit
            return first
    return None


@cython.cfunc
def _drop_first(queue: SpaceQueue) -> None:
    heap = queue.heap
    last: Space = heap.pop()
    at: int = 0
    while 2 * at + 1 < len(heap):
        below = 2 * at + 1
        child: Space = heap[below]
        if below + 1 < len(heap):
            other: Space = heap[below + 1]
            if queue.sign * (other.depth - child.depth) < 0:
                below, child = below + 1, other
        if queue.sign * (last.depth - child.depth) <= 0:
            break
        heap[at] = child
        at = below
    if heap:
        heap[at] = last
