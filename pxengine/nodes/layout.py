"""Layout: bringing one tree up to date. It touches only what was edited, and what that affects.

The kernel does the steps. Everything that calls other code happens here, between them, where the tree is whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pxengine.kernel import layout, queries
from pxengine.kernel.flags import SETTLES, UNSTYLED, WORLD
from pxengine.kernel.hierarchy import node_at, nodes_at, row_of, tree_for
from pxengine.kernel.labels import ShapingJob
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.roles import has_members, rows_with, set_role, take_role
from pxengine.kernel.schema import Handle, Tree
from pxengine.render.rects import piece_features
from pxengine.render.short_text import typeset_one
from pxengine.text.layout import parsed
from pxengine.text.records import Typeset
from pxengine.text.typeset import typeset

_BATCH = 2048  # labels shaped together; the arrays of many more would outgrow the processor's cache
_AIMS = 5  # a camera that keeps to whole pixels inside another's world aims again once that has moved


def run(node: Handle) -> Tree:
    """Lay out the tree that a node is in, and return it."""
    tree = tree_for(node)
    while tree.busy or (tree.unsettled and not tree.settling):
        held = hold_finalizers()  # or one might destroy a widget while it is being styled
        try:
            if tree.busy:
                _lay_out(tree)
            else:
                _settle(tree)
        finally:
            allow_finalizers(held)
    return tree


def _lay_out(tree: Tree) -> None:
    while has_members(tree, UNSTYLED):
        for node in _taking(tree, UNSTYLED):
            node.px_style()
    while jobs := layout.lay_out_boxes(tree):
        _shape(jobs)
    for _ in range(_AIMS):
        for world in nodes_with(tree, WORLD):
            world.px_aim(tree)
        if not layout.lay_out_views(tree):
            break
    layout.lay_out_clips(tree)


def _settle(tree: Tree) -> None:
    """Let scrolling nodes and the like act on their sizes. They may edit nodes and read their boxes."""
    tree.settling = True
    try:
        for node in _taking(tree, SETTLES):
            node.px_settle()
    finally:
        tree.settling, tree.unsettled = False, any(nodes_with(tree, SETTLES))


def _taking(tree: Tree, role: int) -> Iterator[Any]:
    """Take a role from each node in turn before it is called, so that one that raises doesn't do so at every layout."""
    for row in rows_with(tree, role):
        if take_role(tree, row, role) and (node := node_at(row)) is not None:
            yield node


def _shape(jobs: list[ShapingJob]) -> None:
    by_style: dict[int, list[ShapingJob]] = {}
    for job in jobs:
        if job.block is not None and job.block[0] == (job.text, job.style, job.font_size, (job.width, job.height)):
            _finish([job], job.block[1].px_typeset())
        elif not (job.finish_as_lines() or _finish_tinted(job)):
            by_style.setdefault(id(job.style), []).append(job)
    for group in by_style.values():
        for start in range(0, len(group), _BATCH):
            _shape_together(group[start : start + _BATCH])


def _finish_tinted(job: ShapingJob) -> bool:
    """Finish it if it has spans that change no more than colours, and say whether it had."""
    content = parsed(job.text, job.style)
    if isinstance(content, str):
        return False
    job.text = content  # so that its markup is read only once
    if laid := typeset_one(content, job.style, job.font_size, job.width, job.height):
        _finish([job], laid)
    return laid is not None


def _shape_together(jobs: list[ShapingJob]) -> None:
    sizes, boxes = np.array([job.font_size for job in jobs]), np.array([(job.width, job.height) for job in jobs])
    _finish(jobs, typeset([job.text for job in jobs], jobs[0].style, sizes, boxes))


def _finish(jobs: list[ShapingJob], laid: Typeset) -> None:
    end = 0
    columns = (each.tolist() for each in (laid.counts, laid.size, laid.baseline, laid.font_size, laid.elastic))
    for index, (job, count, size, baseline, em, elastic) in enumerate(zip(jobs, *columns, strict=True)):
        pieces, end = laid.pieces.get(index), end + count
        records = laid.glyphs[end - count : end] if pieces is None else pieces
        features = 0 if pieces is None else piece_features(pieces)
        job.finish(size[0], size[1], baseline, em, elastic, records.tobytes(), features, False)


def nodes_with(tree: Tree, role: int) -> Iterator[Any]:
    """The nodes of a tree that have a role, in tree order, leaving out any that is destroyed meanwhile."""
    rows = rows_with(tree, role)
    return (node for node in nodes_at(rows) if node is not None and not node.destroyed) if rows else iter(())


def request_pass(node: Handle) -> None:
    """Have the next `run` aim the cameras of a node's tree, though no node has moved."""
    if tree := layout.tree_of(row_of(node)):
        tree.busy = True


def request_settle(node: Handle) -> None:
    """Have `node.px_settle()` called once layout is up to date."""
    set_role(row_of(node), SETTLES, True)


watch_size = queries.watch_size
