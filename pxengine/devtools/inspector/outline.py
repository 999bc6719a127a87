"""A canvas's trees as the lines of a list, made in array passes."""

from __future__ import annotations

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import NO_ROWS, Array, grown
from pxengine.nodes import handle, store
from pxengine.nodes.tree import FOREST, span
from pxengine.render import tables as t

_OPEN_DEPTH = 3  # nodes above this start unfolded


class Outline:
    """By line: its node's `row`; or, where `count` isn't 0, the first row of an array of that many."""

    def __init__(self, canvas: PxCanvas2D) -> None:
        self._canvas = canvas
        self._folded: dict[tuple[int, bool], bool] = {}  # the user's choices, by row and whether it is an array's
        self._bulk: Array = np.zeros(0, np.uint32)  # by row: 1 + the generation in which it was seen with no handle
        self._read: Array | None = None
        self.total = 0
        self.row = self.count = self.depth = self.inside = self.unfolded = self._generation = NO_ROWS

    def __len__(self) -> int:
        return len(self.row)

    def alive(self, line: int) -> bool:
        """Whether the line's nodes have outlived the last `refresh`."""
        row, count = int(self.row[line]), max(int(self.count[line]), 1)
        return bool(store.state.generation[row : row + count].sum() == self._generation[line])

    def fold(self, line: int, folded: bool) -> None:
        self._folded[int(self.row[line]), bool(self.count[line])] = folded
        self._read = None

    def line_of(self, row: int, count: int = 0) -> int | None:
        lines = ((self.row == row) & (self.count == count)).nonzero()[0]
        return int(lines[0]) if len(lines) else None

    def reveal(self, row: int, member: bool) -> None:
        """Unfold all above a row; with `member`, any array that it is in too."""
        above = row
        while above := store.parent.flat[above]:
            self._folded[above, False] = False
        self._read = None
        self.refresh()
        for line in ((self.row <= row) & (row < self.row + self.count)).nonzero()[0].tolist() if member else ():
            self.fold(line, False)
        self.refresh()

    def refresh(self) -> None:
        FOREST.sync()
        rows = np.concatenate([FOREST.subtree(root._row) for root in self._canvas._order.roots])
        parents, generations = store.parent.array[rows], store.state.generation[rows]
        read = np.stack([rows, parents, generations])
        if self._read is not None and np.array_equal(read, self._read):
            return
        self._read, self.total = read, len(rows)
        inside = np.diff(span.array[rows]).ravel().astype(np.intp)
        depth = _under(inside > 0, inside)
        firsts, counts = self._arrays(rows, parents, inside)

        unfolded = np.zeros((2, store.NODES.capacity), bool)
        unfolded[0, rows] = depth < _OPEN_DEPTH
        for (row, is_array), folded in self._folded.items():
            unfolded[int(is_array), row] = not folded

        # Each array gets a line before its members, which then lie under it as children would.
        heads = np.insert(np.zeros(len(rows), np.intp), firsts, counts)
        shown = np.insert(_under(~unfolded[0, rows], inside) == 0, firsts, False)
        at = firsts + np.arange(len(firsts))
        shown[at] = shown[at + 1]
        rows, inside, depth = (np.insert(column, firsts, column[firsts]) for column in (rows, inside, depth))
        is_open = unfolded[(heads > 0).astype(np.intp), rows]
        shown &= _under(~is_open, heads) == 0
        depth = depth + _under(heads > 0, heads)

        lines = shown.nonzero()[0]
        self.row, self.count, self.depth = rows[lines], heads[lines], depth[lines]
        self.inside, self.unfolded = (inside + heads)[lines], is_open[lines]
        sums = np.append(0, store.state.generation.cumsum(dtype=np.int64))
        self._generation = sums[self.row + np.maximum(self.count, 1)] - sums[self.row]

    def _arrays(self, rows: Array, parents: Array, inside: Array) -> tuple[Array, Array]:
        """Where among `rows` each array starts, and its length.

        An array is a run of sibling boxes in consecutive rows, from one that was made with no handle to another.
        """
        if len(self._bulk) < store.NODES.capacity:
            self._bulk = grown(self._bulk, store.NODES.capacity)
        stamps = store.state.generation[rows] + 1
        bare = (self._bulk[rows] == stamps) | ~handle._refs.array[rows].astype(bool)
        self._bulk[rows[bare]] = stamps[bare]
        plain = (inside == 0) & (store.TABLES.sources["kind"][rows] == t.ONE_BOX)
        plain &= bare | (store.flags.array[rows] & store.NAMED == 0)
        joins = (np.diff(rows) == 1) & (np.diff(parents) == 0) & plain[1:] & plain[:-1]
        joins &= np.diff(handle.bulk_class.array[rows]) == 0
        at = (bare & plain).nonzero()[0]
        run = np.append(0, (~joins).cumsum())[at]
        firsts, lasts = at[np.diff(run, prepend=-1) != 0], at[np.diff(run, append=-1) != 0]
        return firsts[lasts > firsts], (lasts - firsts + 1)[lasts > firsts]


def _under(chosen: Array, lengths: Array) -> Array:
    """For each place, how many of the `chosen` ones have it among the `lengths` that follow them."""
    at, size = chosen.nonzero()[0], len(chosen) + 1
    result: Array = (np.bincount(at + 1, minlength=size) - np.bincount(at + 1 + lengths[at], minlength=size)).cumsum()
    return result[:-1]
