"""Draw order: tree order without hidden subtrees, siblings sorted by `z_index`, then y or depth. Input shares it."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.nodes import spaces, store, views
from pxengine.nodes.tree import FOREST, span

_sorts_children = store.NODES.marks()


class DrawOrder:
    """The visible nodes under one root, first drawn first. Those of a repeated view come once for each copy."""

    def __init__(self, root: int) -> None:
        self._root, self._version, self._shuffles = root, -1, -1
        self._rows: Array = NO_ROWS

    def rows(self) -> Array:
        """The same array for as long as the order is the same. Layout must be up to date."""
        edited = self._version != store.state.order_version
        if edited or self._shuffles != spaces.events.shuffles:
            self._version, self._shuffles = store.state.order_version, spaces.events.shuffles
            rows = _arrange(FOREST.subtree(self._root))
            for slot in views.repeated_under(self._root).tolist():
                rows = _repeat(rows, slot)
            if edited or not np.array_equal(rows, self._rows):
                self._rows = rows
        return self._rows


def _repeat(rows: Array, view: int) -> Array:
    """`rows`, with those of a repeated view once for each copy. Views inside it follow, once."""
    at = FOREST.within(rows, views.node.flat[view]).nonzero()[0]
    if len(at) < 2:
        return rows
    inside = rows[at[1:]]
    own = spaces.view.array[spaces.inherited(inside)] == view
    copies = np.tile(inside[own], views.copy_count(view))
    return np.concatenate([rows[: at[1]], copies, inside[~own], rows[at[-1] + 1 :]])


def _arrange(rows: Array) -> Array:
    hidden, keyed = _where(rows, store.hidden.array), _where(rows, store.z_index.array != 0)
    shown = _spread(rows, hidden, np.ones(len(hidden))) == 0 if len(hidden) else None
    ties = _tie_breaks(rows) if spaces.y_sorts or spaces.ranked else None
    keyed = keyed[keyed != 0] if ties is None else np.concatenate([keyed[keyed != 0], ties.nonzero()[0]])
    if len(keyed):
        z = store.z_index.array.take(rows)
        places = _sorted_places(rows, keyed, (z,) if ties is None else (ties, z))
        source = np.empty(len(rows), np.intp)
        source[places] = np.arange(len(rows))
        rows, shown = rows[source], None if shown is None else shown[source]
    return rows if shown is None else rows[shown]


def _where(rows: Array, flags: Array) -> Array:
    """The indices of the flagged ones among a subtree's `rows`. Few are, so their places are looked up."""
    at = FOREST.places(flags.nonzero()[0]) - span.flat[int(rows[0]) * 2]
    result: Array = at[(at >= 0) & (at < len(rows))].astype(np.intp)
    return result


def _tie_breaks(rows: Array) -> Array:
    """What sorts siblings with the same `z_index`: how far down the screen the pivot is, or else the rank."""
    outer = spaces.space.array.take(store.parent.array.take(rows))
    keys = spaces.rank.array.take(spaces.space.array.take(rows))
    at = spaces.y_sorts.array.take(outer).nonzero()[0]
    y = store.position.array.imag[rows[at]] + store.anchor_point.array.imag[rows[at]]
    keys[at] = np.where(spaces.y_up.array[outer[at]], -y, y)
    keys[0] = 0
    return keys


def _lengths(rows: Array) -> Array:
    spans = span.array.take(rows, axis=0)
    result: Array = spans[:, 1] - spans[:, 0] + 1
    return result


def _spread(rows: Array, at: Array, amounts: Array) -> Array:
    """For each of `rows`, the sum of the `amounts` given to it and to its ancestors; `at` indexes `rows`."""
    steps = np.bincount(at, amounts, len(rows) + 1) - np.bincount(at + _lengths(rows[at]), amounts, len(rows) + 1)
    return steps[:-1].astype(np.intp).cumsum()


def _sorted_places(rows: Array, keyed: Array, keys: tuple[Array, ...]) -> Array:
    """Where each of `rows` goes when the siblings of `rows[keyed]` are sorted by `keys`, subtrees moving whole."""
    parents = store.parent.array.take(rows)
    _sorts_children.array[parents[keyed]] = True
    at = _sorts_children.array.take(parents).nonzero()[0]
    _sorts_children.take()
    at = at[np.lexsort([key[at] for key in (*keys, parents)])]
    lengths, family = _lengths(rows[at]), parents[at]
    offsets = lengths.cumsum() - lengths
    offsets -= np.maximum.accumulate(np.where(np.diff(family, prepend=0) != 0, offsets, 0))
    first_child = span.array[:, 0][family] - span.array[rows[0], 0] + 1
    result: Array = np.arange(len(rows)) + _spread(rows, at, first_child + offsets - at)
    return result
