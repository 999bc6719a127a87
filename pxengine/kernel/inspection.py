"""What tools ask of a tree. None of it makes a handle, so looking at 100,000 nodes made in bulk leaves them small."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from pxengine.kernel.affine import apply, compose, invert, shift
from pxengine.kernel.box_records import is_decorated
from pxengine.kernel.c_types import Affine, Ints, Points
from pxengine.kernel.draw_list import DrawList
from pxengine.kernel.flags import FLEX_ITEM, IS_BOX, IS_IMAGE, NAMED
from pxengine.kernel.hit import holds, unclipped
from pxengine.kernel.labels import setter_of
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.mirroring import left_of_pivot
from pxengine.kernel.order import update_order
from pxengine.kernel.schema import Clip, Handle, Record, Tree, View
from pxengine.kernel.store import STORE, first_child, governing_space, next_under, outer_space, record_at
from pxengine.kernel.transforms import content_transform
from pxengine.kernel.views import around_box, repeats

_SPILL = 1.0  # pixels that text may stick out by unnoticed


def handle_at(row: int) -> Any:
    """A row's handle, or None if it has none yet."""
    node = record_at(row)
    return None if node.handle is None else node.handle()


def handles_under(top: Handle) -> list[Any]:
    """A node, and those of its descendants that have handles."""
    handles = [top]
    for each in handles:
        handle: Handle = each
        if handle.px_children:
            handles.extend(handle.px_children.values())
    return handles


def class_at(row: int) -> Any:
    """The class of a row's handle, or of the one that it would be given."""
    handle = handle_at(row)
    return record_at(row).extras.bulk_class if handle is None else type(handle)


def name_at(row: int) -> str:
    return STORE.names.get(row, "")


def is_flex_item(row: int) -> bool:
    """Whether a container decides a node's box."""
    return record_at(row).flags & FLEX_ITEM != 0


def has_pieces(row: int) -> bool:
    """Whether a node draws tiles, particles or an aggregate's pieces."""
    return record_at(row).extras.pieces is not None


def parent_rows(rows: Ints) -> Any:
    found = IntList()
    for index in range(len(rows)):
        parent = record_at(rows[index]).parent
        found.push(0 if parent is None else parent.row)
    return found.to_array()


def outline(tree: Tree) -> Any:
    """Four arrays over a tree's nodes, in tree order.

    They hold each node's row, its depth, how many descendants it has, and whether it is one more of an array: it and
    the node before it are sibling leaves with no names, and were made in bulk as the same class.
    """
    held = hold_finalizers()
    try:
        rows, depths, inside, follows, above = IntList(), IntList(), IntList(), IntList(), IntList()
        for root in tree.roots:
            node: Record | None = root
            before: Record | None = None
            while node is not None:
                outer = outer_space(node)
                _close(above, 0 if outer is None else outer.depth + 1, inside)
                depths.push(above.count)
                above.push(rows.count)
                rows.push(node.row)
                inside.push(0)
                follows.push(before is not None and _alike(before, node))
                before, node = node, next_under(node, root)
        _close(above, 0, inside)
        return rows.to_array(), depths.to_array(), inside.to_array(), follows.to_array() != 0
    finally:
        allow_finalizers(held)


@cython.cfunc
def _close(above: IntList, depth: int, inside: IntList) -> None:
    """The walk has left the nodes from a depth down, so their descendants can be counted."""
    while above.count > depth:
        place = above.pop()
        inside.items[place] = inside.count - place - 1


@cython.cfunc
def _alike(a: Record, b: Record) -> bool:
    if a.extras.bulk_class is None or a.extras.bulk_class is not b.extras.bulk_class:
        return False
    return a.parent is b.parent and not (a.flags | b.flags) & NAMED and first_child(b) is None


def visible_rows(tree: Tree) -> Any:
    """The nodes that aren't hidden, each once, first drawn first. This and all below need layout to be up to date."""
    update_order(tree)
    return tree.listed.to_array()


def rows_drawn(tree: Tree, draw_list: DrawList, first: int, count: int) -> Any:
    """The nodes that a range of a draw list's entries show, in order, less any that has left the tree since."""
    rows, slots = visible_rows(tree), draw_list.entries.table.data["row"][first : first + count].astype(np.intp)
    row_in = np.zeros(max(tree.slots.last, slots.max(initial=0)) + 1, np.int32)
    row_in[np.asarray(STORE.slot)[rows]] = rows
    found = row_in[slots[np.diff(slots, prepend=-1) != 0]]
    return found[found != 0]


def within_clips(rows: Ints) -> Any:
    """For each node, whether some of its box may lie inside every clip that cuts it."""
    found = IntList()
    for index in range(len(rows)):
        node = record_at(rows[index])
        space = governing_space(node)
        clip: Clip | None = None if space is None else space.clip
        while clip is not None and _meets(clip, node):
            clip = clip.next
        found.push(clip is None)
    return found.to_array() != 0


@cython.cfunc
def _meets(clip: Clip, node: Record) -> bool:
    inward = compose(clip.inverse, content_transform(node))
    left, top, right, bottom = around_box(inward, node.local_size[0], node.local_size[1])
    return left < clip.box[2] and top < clip.box[3] and right > clip.box[0] and bottom > clip.box[1]


def rows_at(tree: Tree, x: float, y: float) -> list[int]:
    """The nodes that draw something at a canvas point, interactive or not, the topmost first."""
    rows: Ints = visible_rows(tree).data
    found = []
    for index in range(len(rows) - 1, -1, -1):
        node = record_at(rows[index])
        if _paints(node) and _covers(node, x, y) and unclipped(node.row, x, y):
            found.append(node.row)
    return found


@cython.cfunc
def _paints(node: Record) -> bool:
    row, outer = node.row, outer_space(node)
    if STORE.opacity[row] * (1.0 if outer is None else outer.opacity) <= 0:
        return False
    colored: bool = STORE.color[row] >> 24 != 0
    if node.label is not None:
        return bool(node.label.text) and (colored or node.label.material != 0)
    if node.extras.pieces is not None:
        return colored
    if not node.flags & IS_BOX or (node.flags & IS_IMAGE and not STORE.frame[row]):
        return False
    return colored or is_decorated(node.style)


@cython.cfunc
def _covers(node: Record, x: float, y: float) -> bool:
    """Tiles and particles lie outside their node's box, as do the copies in a repeated view."""
    space, transform = governing_space(node), content_transform(node)
    view: View | None = None if space is None else space.view
    if view is None or not repeats(view):
        return _has_point(node, transform, x, y) and (node.extras.pieces is not None or holds(node.row, x, y))
    xx, xy, yx, yy, _, _ = view.to_canvas
    for copy in range(int(view.copies[0] * view.copies[1])):
        across: float = view.first_copy[0] + copy % int(view.copies[0]) * view.period[0]
        down: float = view.first_copy[1] + copy // int(view.copies[0]) * view.period[1]
        if _has_point(node, shift(transform, xx * across + yx * down, xy * across + yy * down), x, y):
            return True
    return False


@cython.cfunc
def _has_point(node: Record, transform: Affine, x: float, y: float) -> bool:
    x, y = apply(invert(transform), x, y)
    pieces = node.extras.pieces
    if pieces is None:
        return 0 <= x < node.local_size[0] and 0 <= y < node.local_size[1]
    quads: Points = np.column_stack([pieces["axes"], pieces["origin"]]).astype(np.float64)
    for at in range(len(quads)):
        u, v = apply(invert((quads[at, 0], quads[at, 1], quads[at, 2], quads[at, 3], quads[at, 4], quads[at, 5])), x, y)
        if 0 <= u < 1 and 0 <= v < 1:
            return True
    return False


def overflowing(rows: Ints) -> Any:
    """For each node: 1 if it is text that reaches past its box or a container around it; 2 if it may have been cut."""
    found = np.zeros(len(rows), np.uint8)
    for index in range(len(rows)):
        node = record_at(rows[index])
        label = node.label
        if label is None or not label.text:
            continue
        spare = min(node.local_size[0] - label.ems[0] * label.em, node.local_size[1] - label.ems[1] * label.em)
        if spare < -_SPILL or _spills(node):
            found[index] = 1
        elif not label.unbroken and setter_of(label).minds_height:
            found[index] = 2
    return found


@cython.cfunc
def _spills(node: Record) -> bool:
    while node.flags & FLEX_ITEM and node.parent is not None:
        outer = outer_space(node)
        if outer is None or outer.flex is None or outer.flex.scrolls[0] or outer.flex.scrolls[1]:
            return False
        left: float = STORE.anchor_x[node.row] - left_of_pivot(node)
        top: float = STORE.anchor_y[node.row] - node.pivot[1] * node.local_size[1]
        right = node.parent.local_size[0] - left - node.local_size[0]
        if min(left, top, right, node.parent.local_size[1] - top - node.local_size[1]) < -_SPILL:
            return True
        node = node.parent
    return False
