"""The layout pass. It serves every tree at once, and touches only what was edited and what that affects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

import numpy as np

from pxengine.core.arrays import Rows, gather, greatest, least
from pxengine.nodes import clips, labels, sizing, spaces, store, views
from pxengine.nodes.tree import FOREST, span

tally = store.NODES.column(np.int32)  # by root: nodes laid out in its tree since its canvas last asked

_WORK = (store.moved, store.resized, store.wants_space, labels.retext, labels.rezoom, views.refocused)


class Arranger(Protocol):
    """What containers add to the pass, from above."""

    def poll(self) -> bool:
        """Whether there is work that no mark tells of."""

    def regroup(self) -> None:
        """Follow edits to the tree and to visibility."""

    def divert(self, rows: Rows) -> Rows | None:
        """Take note of resized rows, and return those that the anchor formula sizes."""

    def arrange(self) -> bool:
        """Measure and place, once all text is set. Returns whether there was anything to do."""


class _Hooks:
    def __init__(self) -> None:
        self.arranger: Arranger | None = None
        # Each is called after layout, told whether a pass has run, and returns whether it did anything.
        # It may edit nodes and read their boxes.
        self.followers: list[Callable[[bool], bool]] = []
        self.following = False
        self.observers: list[Callable[[Rows], None]] = []  # told of the rows that a pass laid out


hooks = _Hooks()


def run() -> None:
    """Bring every node up to date. With nothing to do it costs a few scans of a byte a node."""
    passed = _pass()
    if hooks.followers and not hooks.following:
        hooks.following = True
        try:
            for follower in hooks.followers:
                while follower(passed):
                    _pass()
                    passed = True
        finally:
            hooks.following = False


def _pass() -> bool:
    arranger = hooks.arranger
    if not ((arranger and arranger.poll()) or FOREST.stale or any(_WORK)):
        return False
    with np.errstate(all="ignore"):  # a long chain of scales may overflow: it then draws nothing
        FOREST.sync()
        spaces.link()
        if arranger:
            arranger.regroup()
        while True:  # sizes decide where text wraps, and text decides sizes
            rows = store.resized.take()
            if rows is not None and arranger:
                rows = arranger.divert(rows)
            if rows is not None:
                sizing.resolve(rows)
            labels.update()
            if not (store.resized or (arranger and arranger.arrange())):
                break
        changed = spaces.update()
        clips.update(changed, views.update())
    _count()
    return True


def _count() -> None:
    rows = store.laid_out.take()
    if rows is None:
        return
    for observer in hooks.observers:
        observer(rows)
    roots, spans = FOREST.roots, gather(span.array, rows)
    root = FOREST.root_at(spans.item(0))
    if len(roots) == 1 or (span.flat[root * 2] <= least(spans) and greatest(spans) <= span.flat[root * 2 + 1]):
        tally.flat[root] += len(spans)
    else:
        trees = FOREST.places(roots).searchsorted(spans[:, 0], "right") - 1
        tally.array[roots] += np.bincount(trees, minlength=len(roots))
