"""Draw order: tree order, without hidden subtrees, with siblings sorted by `z_index`. Hit-testing shares it."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.scene import store
from pxengine.scene.tree import FOREST, span

_sorts_children = store.NODES.marks()


class DrawOrder:
    """The visible nodes under one root, first drawn first."""

    def __init__(self, root: int) -> None:
        self._root, self._version = root, -1
        self._rows: Array = NO_ROWS

    def rows(self) -> Array:
        """The same array for as long as the order is the same. Layout must be up to date."""
        if self._version != store.state.order_version:
            self._version = store.state.order_version
            self._rows = _arrange(FOREST.subtree(self._root))
        return self._rows


def _arrange(rows: Array) -> Array:
    hidden, z = store.hidden.array.take(rows).nonzero()[0], store.z_index.array.take(rows)
    z[0] = 0
    shown = _spread(rows, hidden, np.ones(len(hidden))) == 0 if len(hidden) else None
    if z.any():
        places = _sorted_places(rows, z.nonzero()[0], z)
        source = np.empty(len(rows), np.intp)
        source[places] = np.arange(len(rows))
        rows, shown = rows[source], None if shown is None else shown[source]
    return rows if shown is None else rows[shown]


def _lengths(rows: Array) -> Array:
    spans = span.array.take(rows, axis=0)
    result: Array = spans[:, 1] - spans[:, 0] + 1
    return result


def _spread(rows: Array, at: Array, amounts: Array) -> Array:
    """For each of `rows`, the sum of the `amounts` given to it and to its ancestors; `at` indexes `rows`."""
    steps = np.bincount(at, amounts, len(rows) + 1) - np.bincount(at + _lengths(rows[at]), amounts, len(rows) + 1)
    return steps[:-1].astype(np.intp).cumsum()


def _sorted_places(rows: Array, keyed: Array, keys: Array) -> Array:
    """Where each of `rows` goes when the siblings of `rows[keyed]` are sorted by `keys`, subtrees moving whole."""
    parents = store.parent.array.take(rows)
    _sorts_children.array[parents[keyed]] = True
    at = _sorts_children.array.take(parents).nonzero()[0]
    _sorts_children.take()
    at = at[np.lexsort((keys[at], parents[at]))]
    lengths, family = _lengths(rows[at]), parents[at]
    offsets = lengths.cumsum() - lengths
    offsets -= np.maximum.accumulate(np.where(np.diff(family, prepend=0) != 0, offsets, 0))
    first_child = span.array[:, 0][family] - span.array[rows[0], 0] + 1
    result: Array = np.arange(len(rows)) + _spread(rows, at, first_child + offsets - at)
    return result
