"""Transforms, and all else that is inherited: composing spaces from the root down."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

import cython

from pxengine.kernel.affine import compose, identity, same, shift, turn, turn_over
from pxengine.kernel.c_types import Affine, unchecked
from pxengine.kernel.flags import (
    GROUPED,
    HAS_SPACE,
    INTERACTIVE,
    LAID_OUT,
    MOVED,
    PLANE_STRIDE,
    STALE_BOX,
    STALE_MOTION,
    UNDER_Y_SORT,
    UNDER_Y_UP,
    UNSEEN,
)
from pxengine.kernel.lists import IntList
from pxengine.kernel.marks import dequeue, enqueue, mark_order, mark_space, mark_stale
from pxengine.kernel.mirroring import left_of_pivot, pivot_x, turns_back
from pxengine.kernel.schema import Record, Space, Tree, View
from pxengine.kernel.store import STORE, belongs, first_child, governing_space, next_sibling, outer_space, record_at
from pxengine.kernel.threads import MANY, gather
from pxengine.kernel.tree import inherit_state

_KEPT: Final = 4096  # room in a list
_ANY_BUT_PLAIN: Final[int] = MOVED | STALE_MOTION | STALE_BOX | HAS_SPACE | INTERACTIVE | UNDER_Y_SORT | UNSEEN


@cython.cfunc
def local_transform(node: Record) -> Affine:
    """From a node's own pixels to its parent's."""
    s, row = STORE, node.row
    outer_up: bool = s.state[row] & UNDER_Y_UP != 0
    cosine, sine = turn(s.rotation[row])
    if turns_back(s.state[row]):
        sine = -sine
    xx: float = cosine * s.scale_x[row]
    xy: float = sine * s.scale_x[row]
    yx: float = -sine * s.scale_y[row]
    yy: float = cosine * s.scale_y[row]
    across, down = left_of_pivot(node), node.pivot[1] * node.local_size[1]
    x: float = pivot_x(row) - xx * across - yx * down
    y: float = s.anchor_y[row] + s.y[row] - xy * across - yy * down
    if node.space is not None and node.space.y_up != outer_up:
        return turn_over((xx, xy, yx, yy, x, y), node.local_size[1])
    return xx, xy, yx, yy, x, y


@cython.cfunc
def view_transform(view: View | None) -> Affine:
    """From a view's world to the canvas."""
    if view is None:
        return identity()
    return view.to_canvas


@cython.cfunc
def space_transform(space: Space | None) -> Affine:
    """From the pixels of a space's node to the canvas."""
    if space is None:
        return identity()
    return compose(view_transform(space.view), space.world)


@cython.cfunc
def canvas_transform(node: Record) -> Affine:
    """From a node's own pixels, in which its children are placed, to the canvas."""
    if node.space is not None:
        return space_transform(node.space)
    return compose(space_transform(outer_space(node)), local_transform(node))


@cython.cfunc
def content_transform(node: Record) -> Affine:
    """From what a node draws, in pixels from its picture's top left, to the canvas."""
    space = governing_space(node)
    view: View | None = None if node.space is None else node.space.own_view
    transform: Affine = canvas_transform(node)
    if view is not None:  # a camera moves what is in the box, not the box
        transform = view.frame
    if space is not None and space.y_up:
        return turn_over(transform, node.local_size[1])
    return transform


@cython.cfunc
def plane_offset(view: View | None) -> float:
    """Where the origin of the billboard around a view lies in the canvas's y; 0 if there is none."""
    return 0.0 if view is None or view.billboard is None else -(view.billboard.spare_slot + 16) * PLANE_STRIDE


@cython.cfunc
def drawn_transform(node: Record, view: View | None) -> Affine:
    """`content_transform` as shaders have it: every billboard's origin is the canvas's."""
    return shift(content_transform(node), 0.0, -plane_offset(view))


@cython.cfunc
def take_moved(tree: Tree) -> None:
    """Count the nodes that were laid out. A leaf needs no more here: the shader composes it."""
    moved, stale, count = tree.moved, tree.stale, tree.moved.count
    leaves: int = 0
    if tree.drawn and tree.laid_out_rows is None:
        stale.reserve(stale.count + count)
        if count < MANY:
            leaves = _take_leaves(tree, 0, count)
        else:
            leaves = gather(partial(_take_leaves_in_thread, tree), count, stale, stale.count)
        stale.count += leaves
        tree.laid_out += leaves
    for index in range(count if leaves < count else 0):
        row: int = moved.items[index]
        if belongs(row, tree) and STORE.state[row] & (MOVED | LAID_OUT):
            _take(tree, row, STORE.state[row])
    moved.count = 0
    if not tree.drawn and moved.capacity > _KEPT:  # all of a new scene was listed, and little of it may ever be again
        tree.moved = IntList()


def _take_leaves_in_thread(tree: Tree, first: int, stop: int) -> int:
    with cython.nogil:
        count = _take_leaves(tree, first, stop)
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
@cython.boundscheck(False)
def _take_leaves(tree: Tree, first: int, stop: int) -> int:
    """`_take` written out for plain leaves. Lists them after the end of `stale`, from `first` on; returns how many."""
    rows, states, trees = unchecked(tree.moved.items), unchecked(STORE.state), unchecked(STORE.tree)
    capacity, own, listed, start = STORE.capacity, tree.id, unchecked(tree.stale.items), tree.stale.count + first
    end: int = start
    for index in range(first, stop):
        row: int = rows[index]
        state: int = states[row] if row < capacity and trees[row] == own else 0
        if state & _ANY_BUT_PLAIN == MOVED:
            states[row], listed[end] = state & ~(MOVED | LAID_OUT) | STALE_MOTION, row
            end += 1
    return end - start


@cython.cfunc
def _take(tree: Tree, row: int, state: int) -> None:
    STORE.state[row] = state & ~(MOVED | LAID_OUT)
    tree.hit_version += state & (INTERACTIVE | HAS_SPACE) != 0
    if state & MOVED:
        if state & UNDER_Y_SORT:
            mark_order(record_at(row).parent)
        if state & HAS_SPACE:
            enqueue(tree.to_compose, record_at(row).space)  # type: ignore[arg-type]
            return
        mark_stale(row, STALE_MOTION)
    if not state & UNSEEN:
        _note_laid_out(tree, row)


@cython.cfunc
def _note_laid_out(tree: Tree, row: int) -> None:
    tree.laid_out += 1
    if tree.laid_out_rows is not None:
        tree.laid_out_rows.add(row)


@cython.cfunc
def compose_spaces(tree: Tree) -> None:
    """Compose the spaces that moved, and below each whatever that changes."""
    top = dequeue(tree.to_compose, tree)
    while top is not None:
        pending = [top]
        while pending:
            space: Space = pending.pop()
            space.queued &= ~tree.to_compose.bit
            _note_laid_out(tree, space.node.row)
            inner: Space | None = space.first_inner if compose_space(tree, space) else None
            while inner is not None:
                pending.append(inner)
                inner = inner.next_inner
        top = dequeue(tree.to_compose, tree)


@cython.cfunc
def compose_space(tree: Tree, space: Space) -> bool:
    """Returns whether what it hands down has changed."""
    node, extras, outer = space.node, space.node.extras, outer_space(space.node) or _OUTERMOST
    y_up: bool = space.y_choice > 0 if space.y_choice else outer.y_up
    grouped: bool = node.roles >> GROUPED & 1 != 0  # its own effect, and all opacity, are applied to its picture
    effect: Any = outer.effect if extras.effect is None else None if grouped else extras.effect
    restate: bool = y_up != space.y_up or effect is not space.effect
    space.y_up, space.effect = y_up, effect
    if restate:
        restate_children(space)
        mark_stale(node.row, STALE_BOX)

    world = identity()
    if space.own_view is None:
        world = compose(outer.world, local_transform(node))
    opacity: float = 1.0 if grouped else outer.opacity * STORE.opacity[node.row]
    rate, offset = extras.time_scale * outer.rate, extras.time_scale * outer.offset + extras.time_offset
    clip = outer.clip if space.own_clip is None else space.own_clip
    view = outer.view if space.own_view is None else space.own_view
    changed: bool = restate or not same(world, space.world) or opacity != space.opacity or rate != space.rate
    changed = changed or offset != space.offset or clip is not space.clip or view is not space.view
    space.world, space.opacity, space.rate, space.offset, space.clip, space.view = (
        world,
        opacity,
        rate,
        offset,
        clip,
        view,
    )
    if space.own_view is not None:
        tree.views_moved = True
    if space.own_clip is not None:
        space.own_clip.outer = outer.clip
        enqueue(tree.to_clip, space)
    if changed or space.own_clip is not None:
        mark_space(tree, space)
    return changed


@cython.cfunc
def restate_children(space: Space) -> None:
    """Tell a node's children that it now counts y the other way, sorts by it, or hands down another effect."""
    child = first_child(space.node)
    while child is not None:
        inherit_state(child.row, space)
        mark_stale(child.row, STALE_MOTION | STALE_BOX)
        child = next_sibling(child)
    mark_order(space.node)


_OUTERMOST: Final[Space] = Space()  # what a root inherits
_OUTERMOST.world, _OUTERMOST.opacity, _OUTERMOST.rate = identity(), 1.0, 1.0
