"""A canvas's tree as the lines of a list. There may be 100,000, so they are kept as arrays."""

from __future__ import annotations

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import Array
from pxengine.devtools.inspector.nodes import NO_ROWS
from pxengine.kernel import bulk, inspection, queries
from pxengine.nodes import layout

_OPEN_DEPTH = 3  # nodes above this start unfolded


class Outline:
    """By line: its node's `row`; or, where `count` isn't 0, the first row of an array of that many."""

    def __init__(self, canvas: PxCanvas2D) -> None:
        self._canvas = canvas
        # The user's choices, by the node's serial: for nodes, and for the arrays that start at them.
        self._folded: tuple[dict[int, bool], dict[int, bool]] = ({}, {})
        self._read_at = -1  # the tree's count of edits
        self._rows = self._serials = NO_ROWS  # of all nodes, in tree order
        self._place = NO_ROWS  # by line: where its rows start among those
        self.row = self.count = self.depth = self.inside = self.unfolded = NO_ROWS

    def __len__(self) -> int:
        return len(self.row)

    def rows(self, line: int) -> Array:
        """A line's rows; none if there is no such line, or if any of its nodes has gone since the last `refresh`."""
        if not 0 <= line < len(self):
            return NO_ROWS
        places = slice(self._place[line], self._place[line] + max(self.count[line], 1))
        return (
            self._rows[places] if np.array_equal(bulk.serials(self._rows[places]), self._serials[places]) else NO_ROWS
        )

    def fold(self, line: int, folded: bool) -> None:
        self._folded[bool(self.count[line])][int(self._serials[self._place[line]])] = folded
        self._read_at = -1

    def line_of(self, row: int, count: int = 0) -> int | None:
        lines = ((self.row == row) & (self.count == count)).nonzero()[0]
        return int(lines[0]) if len(lines) else None

    def reveal(self, row: int, member: bool) -> None:
        """Unfold all above a row; with `member`, any array that it is in too."""
        above = [row]
        while parent := queries.parent_row(above[-1]):
            above.append(parent)
        self._folded[False].update(dict.fromkeys(bulk.serials(np.array(above))[1:].tolist(), False))
        self._read_at = -1
        self.refresh()
        for place in (self._rows == row).nonzero()[0] if member else ():
            for line in ((self._place <= place) & (place < self._place + self.count)).nonzero()[0]:
                self.fold(line, False)
        self.refresh()

    def refresh(self) -> None:
        tree = layout.run(self._canvas.root)
        if tree.edits == self._read_at:
            return
        self._rows, depth, inside, follows = inspection.outline(tree)
        self._serials, self._read_at = bulk.serials(self._rows), tree.edits
        firsts, ends = np.diff(np.append(follows, False).astype(np.int8)).nonzero()[0].reshape(-1, 2).T
        is_open = self._unfolded(self._serials, False, depth < _OPEN_DEPTH)
        shown = _under(~is_open, inside) == 0

        # Each array gets a line before its members, which then lie under it as children would.
        heads = np.insert(np.zeros(len(depth), np.intp), firsts, ends - firsts + 1)
        is_open = np.insert(is_open, firsts, self._unfolded(self._serials[firsts], True, np.zeros(len(firsts), bool)))
        columns = np.arange(len(depth)), inside, depth, shown
        place, inside, depth, shown = (np.insert(column, firsts, column[firsts]) for column in columns)
        lines = (shown & (_under(~is_open, heads) == 0)).nonzero()[0]

        self._place, self.row, self.count = place[lines], self._rows[place[lines]], heads[lines]
        self.depth = (depth + _under(heads > 0, heads))[lines]
        self.inside, self.unfolded = (inside + heads)[lines], is_open[lines]

    def _unfolded(self, serials: Array, of_arrays: bool, at_first: Array) -> Array:
        choices = self._folded[of_arrays]
        shut = [serial for serial, folded in choices.items() if folded]
        result: Array = (at_first | np.isin(serials, list(choices))) & ~np.isin(serials, shut)
        return result


def _under(chosen: Array, lengths: Array) -> Array:
    """For each place, how many of the `chosen` ones have it among the `lengths` that follow them."""
    at, size = chosen.nonzero()[0], len(chosen) + 1
    result: Array = (np.bincount(at + 1, minlength=size) - np.bincount(at + 1 + lengths[at], minlength=size)).cumsum()
    return result[:-1]
