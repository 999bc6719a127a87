"""Top-down: each container shares out its room, and gives its children their boxes."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array, expand
from pxengine.nodes import labels, sizing, store
from pxengine.nodes.store import TABLES
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.plan import Plan, plan_for

_TINY = 1e-7  # pixels; differences this small are rounding
_ALIGN_AT = np.array([0, 0.5, 1, 0])

reseated = store.NODES.marks()  # waiting for `commit`
_grown = store.NODES.marks()


def place(slots: Array) -> None:
    """Size and place the children of containers, and mark those that are containers in their turn."""
    sizes = store.local_size.array[c.node.array[slots]]
    plan = plan_for(slots, sizes)
    if plan.wrapping:
        c.to_measure.array[slots] |= c.wraps.array[slots] & (sizes != c.placed_size.array[slots])
    c.placed_size.array[slots] = sizes
    if not len(plan.rows):
        return
    cells, definite = plan.records(), c.definite.array.take(plan.sides)
    starts, lengths = _lay_tracks(plan, cells, sizes.view(np.float64) - plan.padding, definite & ~plan.breaks)

    natural, room = cells[c.NATURAL], lengths.take(plan.track) - cells[c.MARGINS]
    align = np.where(plan.across & (cells[c.ALIGN] >= 0), cells[c.ALIGN], plan.align).astype(np.intp)
    expands = (cells[c.WEIGHT] > 0) | ((align == c.STRETCH) & (cells[c.STRETCHES] > 0))
    size = np.maximum(np.minimum(room, np.where(expands, cells[c.MOST], natural)), cells[c.FLOOR])
    size = np.where(np.abs(size - natural) < _TINY, natural, size)
    corner = starts.take(plan.track) + cells[c.MARGIN] + (room - size) * _ALIGN_AT.take(align)

    all_sizes, all_corners = store.local_size.xy.reshape(-1), c.corner.xy.reshape(-1)
    grown = size != all_sizes.take(plan.node_cells)
    moved = np.abs(corner - all_corners.take(plan.seat_cells)) > _TINY
    all_sizes[plan.node_cells], all_corners[plan.seat_cells] = size, corner
    _grown.array[plan.rows[grown]] = reseated.array[plan.rows[grown | moved]] = True
    if np.count_nonzero(plan.inner):
        settled = (cells[c.FIXED] > 0) | (expands & definite.take(plan.side))
        c.to_place.array[plan.inner[grown | (settled != c.definite.array.take(plan.inner_cells))]] = True
        c.definite.array.reshape(-1)[plan.inner_cells] = settled
        c.to_place.flags[0] = 0


def _lay_tracks(plan: Plan, cells: Array, room: Array, definite: Array) -> tuple[Array, Array]:
    """Where each track starts, and its length. `room` and `definite` are by side."""
    natural, floor, base, weight, most = np.maximum.reduceat(cells[: c.TRACK_FIELDS], plan.track_starts, axis=1)
    room = room.take(plan.run_side) - plan.gaps
    lengths = np.where(definite.take(plan.track_side), base, natural)
    lengths = np.where(plan.track_fills, room.take(plan.run), lengths)
    spare = room - np.add.reduceat(lengths, plan.run_starts)
    short = spare < -_TINY
    flexes = short | ((spare > _TINY) & (np.add.reduceat(weight, plan.run_starts) > 0))
    if np.count_nonzero(flexes):
        short, flexes = short.take(plan.run), flexes.take(plan.run)
        low, high = np.where(short, floor, lengths), np.where(short | ~flexes, lengths, np.maximum(most, lengths))
        lengths = _share(plan, room, low, high, np.where(short, 1, weight))
        spare = room - np.add.reduceat(lengths, plan.run_starts)
    pen = lengths.cumsum() - lengths
    pen += plan.lead - pen.take(plan.run_starts).take(plan.run)
    return pen + np.maximum(spare, 0).take(plan.run) * plan.share, lengths


def _share(plan: Plan, room: Array, low: Array, high: Array, weight: Array) -> Array:
    """Lengths of `weight * level`, kept from `low` to `high`, with the level at which each run fills its room.

    Each round fixes the tracks that are certain to end at a limit, as CSS's flexible boxes do.
    """
    lengths, loose, run, starts = low, high > low, plan.run, plan.run_starts
    while np.count_nonzero(loose):
        level = (room - np.add.reduceat(lengths * ~loose, starts)) / np.add.reduceat(weight * loose, starts)
        wanted = np.where(loose, weight * level.take(run), lengths)
        lengths = np.maximum(np.minimum(wanted, high), low)
        error = lengths - wanted
        excess = np.sign(np.add.reduceat(error, starts)).take(run)
        loose &= (np.abs(excess) == 1) & (np.sign(error) != excess)
    return lengths


def commit() -> None:
    """Hand the new boxes to the renderer, to text, and to whatever is anchored to them."""
    if (marked := reseated.take()) is None:
        return
    rows = expand(marked)
    seats, sizes, grown = store.seat.array[rows], store.local_size.array[rows], _grown.array[rows]
    _grown.array[rows] = False
    to_pivot = (store.pivot.array[rows].view(np.float64) * sizes.view(np.float64)).view(np.complex128)
    points = c.corner.array[seats] + to_pivot
    store.moved.array[rows] |= (points != store.anchor_point.array[rows]) | sizing.space_minds_box(rows)
    store.anchor_point.array[rows] = points
    TABLES.boxes.data["size"][rows], TABLES.boxes.data["corner"][rows] = sizes, -to_pivot
    TABLES.boxes.touch(rows)
    store.laid_out.array[rows] = True

    if len(texts := labels.label.array[rows].nonzero()[0]):
        own, width = c.own_box.array[seats[texts]], sizes.real[texts]
        boxes = own.copy()
        np.copyto(boxes.real, width, where=width != c.record.array[seats[texts], c.NATURAL])
        labels.confine(labels.label.array[rows[texts]], boxes, own)
    store.resized.array[rows[grown & c.height_follows.array[seats]]] = True
    sizing.follow(rows[grown])
