"""Bottom-up: the size that each node would like, and the least that it can do with.

Widths owe nothing to heights, and heights depend only on final widths, so repeating the passes until nothing changes
reaches the same layout from any earlier one.
"""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes import labels, sizing, store
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.plan import plan_for

_MODES = np.arange(len(store.GROWS))[:, None]
_WORDS = (store.FIT_X | store.GROW_X, store.FIT_Y | store.GROW_Y)
_EXACT = (_MODES & store.ARRANGES != 0) & (_MODES & _WORDS == 0)  # by mode and axis: a size of 0 is just that
_MAIN_AXIS = np.array([(True, False), (False, True), (True, False), (False, False)])  # by kind


def _pairs(xy: Array) -> Array:
    return xy.view(np.complex128).reshape(-1)


def review(slots: Array) -> None:
    """Work out what follows from some containers' own sizes and anchors."""
    rows = c.node.array[slots]
    asked, extra, free = store.size.xy[rows], store.extra.array[rows], store.seat.array[rows] == 0
    fixed = (asked != 0) | _EXACT[store.mode.array[rows]]
    given = fixed | (store.anchor_min.xy[rows] != store.anchor_max.xy[rows]) | sizing.fills_parent(rows)
    c.fits.array[slots] = ~given
    c.definite.array[slots[free]] = given[free]
    height = np.minimum(np.where(fixed[:, 1], asked[:, 1], np.inf), store.max_size.xy[extra, 1])
    height = np.maximum(height, store.min_size.xy[extra, 1])
    c.wrap_height.array[slots] = np.where(free & (store.aspect_ratio.array[extra] == 0), np.nan, height)
    c.to_measure.array[slots] = c.to_place.array[slots] = True


def describe(rows: Array) -> None:
    """Write the records of seated nodes, and mark the containers of those that changed."""
    seats, extra, modes = store.seat.array[rows], store.extra.array[rows], store.mode.array[rows]
    asked, holders, inner = store.size.xy.take(rows, axis=0), c.holder.array[seats], c.container.array[rows]
    least, margin = store.min_size.xy.take(extra, axis=0), store.margin_low.xy.take(extra, axis=0)
    most = np.maximum(store.max_size.xy.take(extra, axis=0), least)
    fixed = (asked != 0) | _EXACT.take(modes, axis=0)
    grows, weight = store.GROWS.take(modes, axis=0), store.grow.array[extra]
    if np.count_nonzero(weight):
        grows |= ((weight > 0) & ~grows.any(axis=1))[:, None] & _MAIN_AXIS[c.kind.array[holders]]
    stretches = ~fixed
    grows &= stretches
    natural, floor = np.where(fixed, asked, store.content.xy.take(rows, axis=0)), c.floor.xy.take(inner, axis=0)

    slots = labels.label.array[rows]
    if grown := np.count_nonzero(grows):
        floor[grows & ((inner | slots) == 0)[:, None]] = 0
    if np.count_nonzero(slots):
        c.own_box.array[seats] = boxes = _pairs(np.where(fixed, np.maximum(np.minimum(asked, most), least), most))
        wrapping = ((slots != 0) & stretches[:, 0]).nonzero()[0]
        natural[wrapping, 0], floor[wrapping, 0] = labels.own_widths(slots[wrapping], boxes[wrapping]), 0
    natural = np.maximum(np.minimum(natural, most), least)
    floor = np.where(fixed, natural, np.maximum(np.minimum(floor, natural), least))
    ratio, pictures = store.aspect_ratio.array[extra], store.flags.array[rows] & store.KEEPS_ASPECT
    if np.count_nonzero(ratio) or np.count_nonzero(pictures):
        sized, shaped = _keep_aspect(rows, ratio, pictures != 0, natural, fixed)
        natural = np.maximum(np.minimum(sized, most), least)
        floor, stretches = np.where(shaped, natural, floor), stretches & ~shaped
        c.height_follows.array[seats] = shaped[:, 1] & ~fixed[:, 1]

    margins = margin + store.margin_high.xy.take(extra, axis=0)
    outer, outer_floor = natural + margins, floor + margins
    records: Array = np.zeros((c.FIELDS, len(rows), 2))
    records[c.OUTER] = records[c.OUTER_BASE] = outer
    if grown:
        records[c.OUTER_BASE], records[c.OUTER_MOST] = np.where(grows, outer_floor, outer), most + margins
        records[c.WEIGHT] = grows * np.where(weight, weight, 1)[:, None]
    records[c.OUTER_MOST][~grows] = -np.inf
    records[c.OUTER_FLOOR], records[c.NATURAL], records[c.FLOOR], records[c.MOST] = outer_floor, natural, floor, most
    records[c.MARGIN], records[c.MARGINS], records[c.STRETCHES], records[c.FIXED] = margin, margins, stretches, fixed
    records[c.ALIGN] = store.align_self.array.take(extra, axis=0)
    records = records.transpose(1, 2, 0).reshape(len(rows), -1)
    changed = holders[(records != c.record.array.take(seats, axis=0)).any(axis=1)]
    c.record.array[seats] = records
    c.to_measure.array[changed] = c.to_place.array[changed] = True


def _keep_aspect(rows: Array, ratio: Array, pictures: Array, natural: Array, fixed: Array) -> tuple[Array, Array]:
    """Natural sizes with proportions kept, and which sides that decided. Width follows only a fixed height."""
    content, both = store.content.array[rows], fixed.all(axis=1)
    pictures &= (ratio == 0) & ~both & (content.imag > 0)
    ratio = np.where(pictures, content.real / content.imag, ratio)
    shaped = (ratio > 0)[:, None] & np.column_stack([fixed[:, 1], ~fixed[:, 1] | both])
    width = np.where(both, natural[:, 0], store.local_size.xy[rows, 0])
    sized = np.column_stack([natural[:, 1] * ratio, width / ratio])
    sized[both] = np.minimum(sized, natural)[both]
    return np.where(shaped, sized, natural), shaped


def measure(slots: Array) -> Array:
    """Find the content size of containers whose children are described. Returns the rows of those that changed."""
    rows = c.node.array[slots]
    sizes = store.local_size.array[rows]
    if np.count_nonzero(c.wraps.array[slots]):
        sizes.imag = np.where(np.isnan(height := c.wrap_height.array[slots]), sizes.imag, height)
    plan = plan_for(slots, sizes)
    natural, floor = np.zeros((2, len(plan.sides)))
    if len(plan.rows):
        tracks = np.maximum.reduceat(plan.records()[: c.OUTER_FLOOR + 1], plan.track_starts, axis=1)
        runs = np.add.reduceat(tracks, plan.run_starts, axis=1) + plan.gaps
        if plan.wrapping:  # it would like one line, and can do with a line for each child
            total = np.bincount(plan.track_side, tracks[0] + plan.gap[plan.track_side], len(natural)) - plan.gap
            widest = np.maximum.reduceat(tracks[1], plan.run_starts)
            runs = np.where(plan.breaks[plan.run_side], (total[plan.run_side], widest), runs)
        np.maximum.at(natural, plan.run_side, runs[0])
        np.maximum.at(floor, plan.run_side, runs[1])
    fits = c.fits.array.take(plan.sides)
    natural, floor = _pairs((natural + plan.padding) * fits), _pairs((floor * plan.squeezes + plan.padding) * fits)
    changed = (natural != store.content.array[rows]) | (floor != c.floor.array[slots])
    store.content.array[rows], c.floor.array[slots] = natural, floor
    result: Array = rows[changed]
    return result
