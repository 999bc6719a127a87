"""The steps of a layout pass over one tree. `nodes.layout` calls them in turn, and runs users' code only between them.

Finalizers are held during each step. If one is cut short all the same, the tree is `broken`, and the next pass starts
over from the properties themselves: so no edit is lost.
"""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.anchors import anchor_children
from pxengine.kernel.clips import update_clips
from pxengine.kernel.containers import measure, place, take_resized
from pxengine.kernel.flags import FLEX_ITEM, OPENS_VIEW, RESIZED, SETTLES, WATCHED
from pxengine.kernel.labels import update_label
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.marks import dequeue
from pxengine.kernel.roles import attached, rows_with, set_role
from pxengine.kernel.schema import Record, Tree
from pxengine.kernel.store import STORE, belongs, record_at, tree_at
from pxengine.kernel.transforms import compose_spaces, take_moved
from pxengine.kernel.tree import start_over
from pxengine.kernel.views import place_views, view_at

_SMALL: Final = 4096  # nodes; a tree that never had more keeps its room

_BOXES: Final = 0
_VIEWS: Final = 1
_CLIPS: Final = 2


def lay_out_boxes(tree: Tree) -> Any:
    """Size, place and compose what has changed. It stops early, returning `ShapingJob`s, if text must be shaped."""
    return _step(tree, _BOXES)


def lay_out_views(tree: Tree) -> Any:
    """Place the views. Returns whether cameras should aim again: one keeps to pixels inside a view that has moved."""
    return tree.views_moved and _step(tree, _VIEWS)


def lay_out_clips(tree: Tree) -> None:
    """End the pass. The tree stays `busy` if it was edited meanwhile."""
    _step(tree, _CLIPS)


@cython.cfunc
def _step(tree: Tree, step: int) -> Any:
    held = hold_finalizers()
    try:
        if tree.id < 0:  # its root was destroyed, or given a parent, between two steps
            tree.busy = False
            return None
        if tree.broken or (tree.peak > _SMALL and 4 * tree.size < tree.peak):
            start_over(tree)
            if step != _BOXES:
                return None
        return _boxes(tree) if step == _BOXES else _views(tree) if step == _VIEWS else _clips(tree)
    except BaseException:
        tree.broken = tree.busy = True
        raise
    finally:
        allow_finalizers(held)


@cython.cfunc
def _boxes(tree: Tree) -> list[Any]:
    """Sizes decide where text wraps, and text decides sizes, so this goes round until neither changes."""
    jobs: list[Any] = []
    while not jobs:
        if tree.resized.count:
            _take_resized(tree)
        elif tree.retext.count:
            _set_labels(tree, tree.retext, jobs)
        elif tree.to_measure.heap or tree.to_place.heap:
            _arrange(tree)
        elif tree.retext_last.count:
            _set_labels(tree, tree.retext_last, jobs)
        else:
            if tree.moved.count:
                take_moved(tree)
            compose_spaces(tree)
            break
    return jobs


@cython.cfunc
def _take_resized(tree: Tree) -> None:
    index: int = 0
    while index < tree.resized.count:
        row: int = tree.resized.items[index]
        if belongs(row, tree) and STORE.state[row] & RESIZED:
            STORE.state[row] &= ~RESIZED
            take_resized(tree, record_at(row))
        index += 1
    tree.resized.count = 0
    if tree.resized.capacity > _SMALL and 2 * index > tree.size:  # as after building a scene, which happens once
        tree.resized = IntList()


@cython.cfunc
def _set_labels(tree: Tree, rows: IntList, jobs: list[Any]) -> None:
    """Labels that must be shaped stay in `rows`. Those outside containers wait until their parents have sizes."""
    waiting: bool = rows is tree.retext and bool(tree.to_measure.heap or tree.to_place.heap)
    kept: int = 0
    index: int = 0
    while index < rows.count:
        row: int = rows.items[index]
        index += 1
        node: Record | None = STORE.records[row] if belongs(row, tree) else None
        if node is None or node.label is None or not node.label.queued:
            continue
        if waiting and not node.flags & FLEX_ITEM:
            tree.retext_last.push(row)
            continue
        job = update_label(tree, node, node.label)
        if job is not None:
            jobs.append(job)
            rows.items[kept] = row
            kept += 1
    rows.count = kept


@cython.cfunc
def _arrange(tree: Tree) -> None:
    space = dequeue(tree.to_measure, tree)
    while space is not None:
        if space.flex is not None:
            measure(tree, space, space.flex)
        space = dequeue(tree.to_measure, tree)
    if tree.retext.count:
        return
    space = dequeue(tree.to_place, tree)
    while space is not None:
        if space.flex is not None:
            place(tree, space, space.flex)
        if space.regrown:
            space.regrown = False
            anchor_children(tree, space)
        space = dequeue(tree.to_place, tree)


@cython.cfunc
def _views(tree: Tree) -> bool:
    if not place_views(tree):
        return False
    tree.hit_version += 1
    update_clips(tree, True)
    for row in rows_with(tree, OPENS_VIEW):
        if view_at(row).snaps and view_at(row).outer is not None:
            return True
    return False


@cython.cfunc
def _clips(tree: Tree) -> None:
    update_clips(tree, False)
    for index in range(tree.regrown.count):
        row: int = tree.regrown.items[index]
        if belongs(row, tree):
            _tell_watchers(record_at(row))
    tree.regrown.count = 0
    tree.version += 1
    waiting = tree.resized.count + tree.moved.count + tree.retext.count + tree.retext_last.count
    tree.busy = waiting > 0 or tree.views_moved
    tree.unsettled = bool(tree.members.get(SETTLES))


@cython.cfunc
def _tell_watchers(node: Record) -> None:
    extras, width, height = node.extras, node.local_size[0], node.local_size[1]
    if node.roles >> WATCHED & 1 and (width != extras.seen_size[0] or height != extras.seen_size[1]):
        extras.seen_size = width, height
        for each in attached(node.row, WATCHED):
            watcher: Record = each
            if watcher.row:
                set_role(watcher.row, SETTLES, True)


def tree_of(row: int) -> Tree | None:
    """The tree that a node is in, or None if it has yet to be laid out."""
    return tree_at(record_at(row).row)
