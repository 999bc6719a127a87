"""Sorting a line's segments into a grid, so that a pixel looks only at those near it. `line.frag.glsl` reads it."""

from __future__ import annotations

from math import inf, sqrt
from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.c_types import Floats, Numbers, Points, Public, Words, unchecked, zeros
from pxengine.vectors import table

_STARTS: Final[int] = table.STARTS
_ENDS: Final[int] = table.ENDS
_MORE_SHIFT: Final[int] = table.MORE_SHIFT
_MOST_MORE: Final[int] = table.MOST_MORE
_INDEX: Final[int] = (1 << table.MORE_SHIFT) - 1
_MOST_CELLS: Final = 256  # on an axis


@cython.final
@cython.cclass
class Polyline:
    """Points, with NaN for a gap. `radii` and `colors` have one value, or one for each point.

    A join or a cap reaches at most `spike` radii from its point.
    """

    vertices: Public[Any]  # (n, 4) words: x, y, radius and colour
    grid: Public[Any]  # words: where each cell's entries start, row after row, and one more; then the entries
    box: Public[Any]
    furthest: Public[Any]  # the greatest x and y of its points
    columns: Public[int]
    rows: Public[int]

    values: Floats
    segments: Words  # as the grid's entries
    count: int
    left: float
    top: float
    across: float  # cells in a pixel
    down: float
    reach: float

    def __init__(self, points: Points, radii: Numbers, colors: Words, closed: bool, spike: float) -> None:
        self.vertices = np.empty((2 * len(points) + 2, 4), np.uint32)
        self.values = self.vertices.view(np.float32).reshape(-1).data
        self.segments, self.count = zeros(len(points) + 1, "u4"), 0
        self.box, self.furthest, self.columns, self.rows = (0.0, 0.0, 0.0, 0.0), (0.0, 0.0), 0, 0
        self.vertices = self.vertices[: self._gather(points, radii, colors, closed)]
        if self.count:
            self._choose_cells(spike)
        if self.columns:
            self._bundle()
            self._sort()

    @cython.cfunc
    def _gather(self, points: Points, radii: Numbers, colors: Words, closed: bool) -> int:
        """Copy the points, but for repeats. Returns how many vertices that made."""
        all_words: Words = self.vertices.reshape(-1).data
        values, words = unchecked(self.values), unchecked(all_words)
        first: int = 0  # of this stretch
        made: int = 0
        for index in range(len(points)):
            at = 4 * made
            values[at], values[at + 1] = points[index, 0], points[index, 1]
            if values[at] != values[at] or values[at + 1] != values[at + 1]:
                made = first = self._end_stretch(all_words, first, made, False)
                closed = False
            elif made == first or values[at] != values[at - 4] or values[at + 1] != values[at - 3]:
                values[at + 2] = radii[index if len(radii) > 1 else 0]
                words[at + 3] = colors[index if len(colors) > 1 else 0]
                made += 1
        return self._end_stretch(all_words, first, made, closed)

    @cython.cfunc
    def _end_stretch(self, words: Words, first: int, stop: int, closed: bool) -> int:
        values, segments, last = self.values, self.segments, 4 * stop - 4
        if stop == first:
            return stop
        closed = closed and stop > first + 1
        if stop == first + 1 or (closed and (values[last] != values[0] or values[last + 1] != values[1])):
            stop = _repeat(words, first, stop)
        for index in range(first, stop - 1):
            segments[self.count + index - first] = index
        if not closed:
            segments[self.count] |= _STARTS
            segments[self.count + stop - first - 2] |= _ENDS
        self.count += stop - first - 1
        return _repeat(words, first + 1, stop) if closed else stop  # the last join looks ahead to it

    @cython.cfunc
    def _choose_cells(self, spike: float) -> None:
        """Cells are shaped as the usual segment is, so that each lies in a few."""
        values, segments = unchecked(self.values), unchecked(self.segments)
        left, top, right, bottom = inf, inf, -inf, -inf
        wide, tall, radius = 0.0, 0.0, 0.0
        for index in range(self.count):
            at: int = 4 * (segments[index] & _INDEX)
            x: float = values[at]
            y: float = values[at + 1]
            to_x: float = values[at + 4]
            to_y: float = values[at + 5]
            left, top, right, bottom = min(left, x, to_x), min(top, y, to_y), max(right, x, to_x), max(bottom, y, to_y)
            wide, tall = wide + abs(to_x - x), tall + abs(to_y - y)
            radius = max(radius, values[at + 2], values[at + 6])
        self.furthest = right, bottom
        if radius < 1e-12:
            return
        reach = self.reach = radius * spike
        self.left, self.top, self.box = (
            left - reach,
            top - reach,
            (left - reach, top - reach, right + reach, bottom + reach),
        )
        width, height, slant = right - left + 2 * reach, bottom - top + 2 * reach, 0.94 * min(wide, tall)
        columns: float = min(width / max((wide - slant) / self.count, 2 * reach), _MOST_CELLS)
        rows: float = min(height / max((tall - slant) / self.count, 2 * reach), _MOST_CELLS)
        excess: float = max(sqrt(columns * rows / (16.0 * self.count)), 1.0)
        self.columns, self.rows = max(_whole(columns / excess), 1), max(_whole(rows / excess), 1)
        self.across, self.down = self.columns / width, self.rows / height

    @cython.cfunc
    def _bundle(self) -> None:
        """Make one entry of a few segments that keep to the same cells, as those of a dense chart do."""
        values, segments = unchecked(self.values), unchecked(self.segments)
        across, down, count, ends, most = self.across, self.down, self.count, _ENDS, _MOST_MORE
        index: int = 0
        kept: int = 0
        while index < count:
            entry: int = segments[index]
            at: int = 4 * (entry & _INDEX)
            x: float = values[at]
            y: float = values[at + 1]
            more: int = 0
            while more < most and not segments[index + more] & ends and index + more + 1 < count:
                wide: float = max(abs(values[at + 4] - x), abs(values[at + 8] - x)) * across
                tall: float = max(abs(values[at + 5] - y), abs(values[at + 9] - y)) * down
                if min(wide, tall) > 0.5 or max(wide, tall) > 3:
                    break
                more, at = more + 1, at + 4
            segments[kept] = entry | more << _MORE_SHIFT | segments[index + more] & ends
            index, kept = index + more + 1, kept + 1
        self.count = kept

    @cython.cfunc
    def _sort(self) -> None:
        """A counting sort. Each cell's mark starts at its end, and moves back as the cell fills."""
        cells = self.columns * self.rows
        counts: Words = zeros(cells + 1, "u4")
        self._visit(counts, False)
        total: int = cells + 1
        for cell in range(cells + 1):
            total += counts[cell]
            counts[cell] = total
        self.grid = np.empty(total, np.uint32)
        self.grid[: cells + 1] = counts
        self._visit(self.grid.data, True)

    @cython.cfunc
    @cython.cdivision(True)
    def _visit(self, all_words: Words, filling: bool) -> None:
        """Count or enter each entry in every cell that it may touch."""
        values, segments, words = unchecked(self.values), unchecked(self.segments), unchecked(all_words)
        columns, rows, reach_x, reach_y = self.columns, self.rows, self.reach * self.across, self.reach * self.down
        for index in range(self.count):
            at: int = 4 * (segments[index] & _INDEX)
            more: int = segments[index] >> _MORE_SHIFT & _MOST_MORE
            x: float = values[at]
            y: float = values[at + 1]
            to_x: float = values[at + 4]
            to_y: float = values[at + 5]
            if y > to_y:
                x, y, to_x, to_y = to_x, to_y, x, y
            for vertex in range(2, more + 2):  # a bundle is taken for its box
                next_x: float = values[at + 4 * vertex]
                next_y: float = values[at + 4 * vertex + 1]
                x, to_x, y, to_y = min(x, to_x, next_x), max(x, to_x, next_x), min(y, next_y), max(to_y, next_y)
            x, to_x = (x - self.left) * self.across, (to_x - self.left) * self.across
            y, to_y = (y - self.top) * self.down, (to_y - self.top) * self.down
            slanted: bool = not more and to_y - y > 1 and abs(to_x - x) > 1
            for row in range(_cell(y - reach_y, rows), _cell(to_y + reach_y, rows) + 1):
                enters, leaves = x, to_x
                if slanted:
                    slope = (to_x - x) / (to_y - y)
                    enters = x + slope * (max(row - reach_y, y) - y)
                    leaves = x + slope * (min(row + 1 + reach_y, to_y) - y)
                low, high = _cell(min(enters, leaves) - reach_x, columns), _cell(max(enters, leaves) + reach_x, columns)
                for cell in range(row * columns + low, row * columns + high + 1):
                    if filling:
                        words[cell] -= 1
                        words[words[cell]] = segments[index]
                    else:
                        words[cell] += 1


@cython.cfunc
def _repeat(words: Words, vertex: int, stop: int) -> int:
    for word in range(4):
        words[4 * stop + word] = words[4 * vertex + word]
    return stop + 1


@cython.cfunc
@cython.inline
def _whole(value: float) -> int:
    whole: int = int(value)
    return whole


@cython.cfunc
@cython.inline
def _cell(place: float, count: int) -> int:
    return min(_whole(place), count - 1) if place > 0 else 0
