"""What is drawn of a polyline. It is an array with a row for each point, x and y first; a row of NaN is a gap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pxengine.core.arrays import Array, ranges
from pxengine.vectors import table
from pxengine.vectors.outlines import dash_pattern
from pxengine.vectors.shape import Box
from pxengine.vectors.table import Block, bits

STYLES = {"round": 0, "miter": table.MITER, "bevel": table.BEVEL, "butt": table.BUTT, "square": table.SQUARE}
SPIKES = {"miter": 4.0, "square": 2**0.5}  # how far a join or a cap may reach from its point, in half widths


def stretches(rows: Array, dash: Sequence[float], offset: float, progress: float) -> Array:
    """The dashes within the first `progress` of a line's length, with gaps between them."""
    steps = np.nan_to_num(np.hypot(*np.diff(rows[:, :2], axis=0, prepend=rows[:1, :2]).T))
    distances = steps.cumsum()
    if not len(rows) or not progress or not distances[-1]:
        return rows if progress else rows[:0]
    end, starts, stops = distances[-1] * progress, np.zeros(1), np.full(1, np.inf)
    if pattern := dash_pattern(dash, end):
        marks = np.cumsum([0, *pattern])
        rounds = np.arange(-(offset % marks[-1]), end, marks[-1])[:, None]
        starts, stops = (rounds + marks[:-1:2]).ravel(), (rounds + marks[1::2]).ravel()
        kept = (starts < end) & ((stops > 0) | (starts >= 0))
        starts, stops = starts[kept], stops[kept]
    starts, stops = starts.clip(0, end), stops.clip(0, end)
    first, last = distances.searchsorted(starts, "right"), distances.searchsorted(stops, "left")
    counts = np.maximum(last - first, 0)
    heads = (counts + 3).cumsum() - (counts + 3)  # each dash is its start, the points inside it, its stop and a gap
    result = np.full((int(counts.sum()) + 3 * len(counts), rows.shape[1]), np.nan)
    result[ranges(heads + 1, counts)] = rows[ranges(first, counts)]
    for at, distance, after in ((heads, starts, first), (heads + counts + 1, stops, np.maximum(last, first))):
        after = after.clip(1, len(rows) - 1)
        share = (distance - distances[after - 1]) / np.maximum(steps[after], 1e-30)
        result[at] = rows[after - 1] + (rows[after] - rows[after - 1]) * share.clip(0, 1)[:, None]
    return result


class Line:
    """A `kernel.polylines.Polyline` in the table."""

    kind = table.LINE

    def __init__(self, sorted_line: Any, style: int) -> None:
        self.box: Box = sorted_line.box
        self.block: Block | None = None
        self._vertices, self._grid, self._style = sorted_line.vertices, None, style
        if columns := sorted_line.columns:
            left, top, right, bottom = self.box
            to_cells = bits(left, top, columns / (right - left), sorted_line.rows / (bottom - top))
            header = np.array([*to_cells, columns, sorted_line.rows, len(self._vertices), style], np.uint32)
            self._grid, self._cells = sorted_line.grid, (columns, sorted_line.rows)
            self.block = Block(header, self._vertices, self._grid)

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is on the line, taking its joins for round."""
        left, top, right, bottom = self.box
        if self._grid is None or not (left <= x < right and top <= y < bottom):
            return False
        columns, rows = self._cells
        cell = int((y - top) / (bottom - top) * rows) * columns + int((x - left) / (right - left) * columns)
        entries = self._grid[self._grid[cell] : self._grid[cell + 1]].astype(np.intp)
        first, counts = entries % (1 << table.MORE_SHIFT), (entries >> table.MORE_SHIFT & table.MOST_MORE) + 1
        segments = ranges(first, counts)
        start, end = (self._vertices[segments + step].view(np.float32)[:, :3].T for step in (0, 1))
        run, point = end[0] - start[0] + 1j * (end[1] - start[1]), x - start[0] + 1j * (y - start[1])
        along = (point * run.conj()).real / np.maximum(abs(run) ** 2, 1e-30)
        near = abs(point - run * along.clip(0, 1)) <= start[2] + (end[2] - start[2]) * along.clip(0, 1)
        if self._style & table.BUTT:
            near &= (along >= 0) | ~np.isin(segments, first[entries & table.STARTS != 0])
            near &= (along <= 1) | ~np.isin(segments, (first + counts - 1)[entries & table.ENDS != 0])
        return bool(near.any())
