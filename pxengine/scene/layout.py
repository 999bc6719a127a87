"""The layout pass. It serves every tree at once, and touches only what was edited and what that affects."""

from __future__ import annotations

import numpy as np

from pxengine.scene import clips, labels, sizing, spaces, store, views
from pxengine.scene.tree import FOREST

tally = store.NODES.column(np.int32)  # by root: nodes laid out in its tree since its canvas last asked

_WORK = (store.moved, store.resized, store.wants_space, labels.retext, labels.rezoom, views.refocused)


def run() -> None:
    """Bring every node up to date. With nothing to do it costs a few scans of a byte a node."""
    if not (FOREST.stale or any(_WORK)):
        return
    with np.errstate(all="ignore"):  # a long chain of scales may overflow: it then draws nothing
        FOREST.sync()
        spaces.link()
        while True:  # sizes decide where text wraps, and text decides sizes
            if (rows := store.resized.take()) is not None:
                sizing.resolve(rows)
            labels.update()
            if not store.resized:
                break
        changed = spaces.update()
        clips.update(changed, views.update())
    _count()


def _count() -> None:
    rows = store.laid_out.take()
    if rows is None:
        return
    roots, places = FOREST.roots, FOREST.places(rows)
    starts = FOREST.places(roots)
    first, last = (0, 0) if len(roots) == 1 else starts.searchsorted((places.min(), places.max()), "right") - 1
    if first == last:
        tally.array[roots[first]] += len(places)
    else:
        tally.array[roots] += np.bincount(starts.searchsorted(places, "right") - 1, minlength=len(roots))
