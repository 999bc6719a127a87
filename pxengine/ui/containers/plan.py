"""Every kind of container as one structure, so that any mix of them is laid out by the same few array passes.

On each axis (a *side* of the container) a child is a *cell*; cells lie in *tracks*, which lie end to end in *runs*.
Along a row each child is a track and each line a run; across it each line is a track. A grid's tracks are its
columns and rows, and a stack has one track each way.
"""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array, ranges
from pxengine.nodes import store
from pxengine.text.wrap import SLACK
from pxengine.ui.containers import tables as c

# By `justify`: the part of the spare room that goes first; whether it is spread; in how many more steps than there
# are tracks; and how much of a step goes first.
_JUSTIFY = np.array([(0, 0, 0, 0), (0.5, 0, 0, 0), (1, 0, 0, 0), (0, 1, -1, 0), (0, 1, 0, 0.5), (0, 1, 1, 1)])
_AXES = np.arange(2)


def _changes(*keys: Array) -> Array:
    """Where any of `keys` differs from the entry before."""
    result = np.zeros(len(keys[0]), bool)
    result[:1] = True
    for key in keys:
        result[1:] |= key[1:] != key[:-1]
    return result


class Plan:
    """The cells, tracks and runs of some containers. `sizes` decide where those that wrap break their lines."""

    def __init__(self, slots: Array, sizes: Array) -> None:
        counts, kinds, wraps = c.count.array[slots], c.kind.array[slots], c.wraps.array[slots]
        self.wrapping = bool(wraps.any())
        self.padding = (c.padding_low.array[slots] + c.padding_high.array[slots]).view(np.float64)  # by side
        self.sides = (slots[:, None] * 2 + _AXES).reshape(-1)
        self.own = (c.node.array[slots][:, None] * 2 + _AXES).reshape(-1)
        self.squeezes = ~c.scrolls.array.reshape(-1)[self.sides]
        along = kinds[:, None] == _AXES  # ROW is 0 and COLUMN 1
        grid = (kinds == c.GRID).repeat(2)
        fills = ~along.reshape(-1) & ~grid & ~wraps.repeat(2)
        self.breaks = (along & wraps[:, None]).reshape(-1)
        narrow = (wraps & (kinds == c.COLUMN))[:, None] & (_AXES == 0)  # lest widths depend on heights

        owner, starts = np.arange(len(slots)).repeat(counts), counts.cumsum() - counts
        rows = c.state.members[ranges(c.first.array[slots], counts)]
        seats, rank = store.seat.array[rows].astype(np.intp), np.arange(len(rows)) - starts[owner]
        line = np.zeros(len(rows), np.intp)
        if self.wrapping and len(rows):
            main = np.arange(len(slots)) * 2 + (kinds == c.COLUMN)
            room = np.where(wraps, (sizes.view(np.float64) - self.padding)[main], np.inf)
            line = self._lines(seats, main[owner], room[owner], (starts + counts)[owner])
        key = np.where(along[owner], rank[:, None], line[:, None])
        if grid.any():
            gridded = grid[owner * 2]
            key[gridded, 1], key[gridded, 0] = np.divmod(rank[gridded], c.columns.array[slots][owner[gridded]])
        side, key = (owner[:, None] * 2 + _AXES).reshape(-1), key.reshape(-1)
        order = np.lexsort((key, side))
        side, child, axis = side[order], order >> 1, order & 1

        # By cell.
        self.side, self.rows = side, rows[child]
        self.node_cells, self.seat_cells = self.rows * 2 + axis, seats[child] * 2 + axis
        self.inner = c.container.array[self.rows].astype(np.intp)
        self.inner_cells = self.inner * 2 + axis
        self.across = ~along.reshape(-1)[side]
        self.align = c.align.array.reshape(-1)[self.sides][side] * self.across
        self.expands = ~narrow.reshape(-1)[side]
        self.rigid = (~(self.expands & self.squeezes[side])).nonzero()[0]
        new_track = _changes(side, key[order])
        self.track = new_track.cumsum() - 1

        # By track, then by run.
        self.track_starts = heads = new_track.nonzero()[0]
        self.track_side = side[heads]
        new_run = _changes(self.track_side, line[child[heads]] * ~self.across[heads])
        self.run, self.run_starts = new_run.cumsum() - 1, new_run.nonzero()[0]
        self.run_side = self.track_side[self.run_starts]
        self.track_fills = fills[self.track_side]
        self.gap = c.gap.xy.reshape(-1)[self.sides]
        tracks, index = np.bincount(self.run), np.arange(len(heads)) - self.run_starts[self.run]
        self.gaps = self.gap[self.run_side] * (tracks - 1)
        self.lead = c.padding_low.xy.reshape(-1)[self.sides][self.track_side] + self.gap[self.track_side] * index
        justified = along | ((kinds == c.GRID)[:, None] & (_AXES == 0))
        lines_align = c.align.array[slots] % c.STRETCH * wraps[:, None]
        rule = np.where(justified, c.justify.array[slots][:, None], lines_align).reshape(-1)
        before, spreads, more, steps = _JUSTIFY.take(rule[self.track_side], axis=0).T
        self.share = before + spreads * (steps + index) / np.maximum(tracks[self.run] + more, 1)

    def _lines(self, seats: Array, side: Array, room: Array, stop: Array) -> Array:
        """A line number for each child, greedily. Lines are followed by pointer jumping."""
        gap, count = c.gap.xy.reshape(-1)[self.sides][side], len(seats)
        steps = np.maximum(c.record.array[seats, (side & 1) * c.FIELDS + c.OUTER] + gap, 0)
        pen = steps.cumsum()
        following = pen.searchsorted(pen - steps + gap + room + SLACK, "right")
        following = np.append(np.clip(following, np.arange(1, count + 1), stop), count)
        heads = np.zeros(1, np.intp)
        while heads[-1] < count:
            heads, following = np.append(heads, following[heads]), following[following]
        return heads.searchsorted(np.arange(count), "right")

    def records(self) -> Array:
        """The record of each cell, as (fields, cells)."""
        cells: Array = c.record.array.reshape(-1, c.FIELDS).take(self.seat_cells, axis=0).T
        if len(rigid := self.rigid):
            cells[c.FLOOR, rigid] = cells[c.NATURAL, rigid]
            cells[c.OUTER_FLOOR, rigid] = cells[c.OUTER_BASE, rigid] = cells[c.OUTER, rigid]
            cells[c.WEIGHT] *= self.expands
            cells[c.STRETCHES] *= self.expands
        return cells


_MAX_KEPT = 256
_kept: dict[bytes, Plan] = {}


def plan_for(slots: Array, sizes: Array) -> Plan:
    """A plan, kept for next time unless it depends on sizes."""
    key = slots.tobytes()
    if (plan := _kept.get(key)) is None:
        plan = Plan(slots, sizes)
        if not plan.wrapping:
            if len(_kept) >= _MAX_KEPT:
                _kept.clear()
            _kept[key] = plan
    return plan


def forget_plans() -> None:
    _kept.clear()
