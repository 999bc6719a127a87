"""Proving, for many outlines at once, that they need no overlap removal. Most don't, and Skia takes them one by one.

The proof is one-sided: an outline that touches itself, or nearly does, is simply left to Skia.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, ranges
from pxengine.fonts.generator.field import Outline, cubics, firsts, previous

_GAP = 0.01  # font units that edges must keep between them
_SPLITS = 3  # times that a doubtful pair of edges is halved
_MAX_VERBS = 300  # the pairs of edges grow with its square


def untangled(outlines: Sequence[Outline]) -> list[Outline | None]:
    """Each outline with its bounds, outer contours counter-clockwise; None unless it is sure to have no overlap."""
    found: list[Outline | None] = [None] * len(outlines)
    tried = [i for i, outline in enumerate(outlines) if 0 < len(outline.verbs) <= _MAX_VERBS]
    if not tried:
        return found
    curves, contour, owner = cubics([outlines[i] for i in tried])
    keep = (curves[1:] != curves[0]).any(axis=0)
    curves, contour, owner = curves.compress(keep, axis=1), contour[keep], owner[keep]
    if not len(owner):
        return found
    boxes = np.array([curves.real.min(0), curves.imag.min(0), curves.real.max(0), curves.imag.max(0)])
    before, starts = previous(contour), firsts(owner).nonzero()[0]

    legs, chord = np.diff(curves, axis=0), curves[3] - curves[0]
    doubt = ((legs * chord.conj()).real < 0).any(axis=0) | (chord == 0)  # an edge that only advances has no loop
    doubt |= before[before] == np.arange(len(before))  # two edges that meet at both ends
    doubt[_touching(curves, boxes, owner, before)] = True
    ways = _ways(curves, boxes, contour, owner)
    lowest, highest = np.minimum.reduceat(ways, starts), np.maximum.reduceat(ways, starts)
    sure = (lowest == highest) & (abs(lowest) == 1) & ~np.logical_or.reduceat(doubt, starts)

    low, high = zip(*(_extent(axis) for axis in (curves.real, curves.imag)), strict=True)
    bounds = np.c_[np.minimum.reduceat(low, starts, axis=1).T, np.maximum.reduceat(high, starts, axis=1).T]
    for n, way, box in zip(owner[starts[sure]].tolist(), lowest[sure].tolist(), bounds[sure].tolist(), strict=True):
        verbs, points, _ = outlines[tried[n]]
        if way < 0:
            verbs, points = verbs[:1] + verbs[:0:-1], points[::-1]
        found[tried[n]] = Outline(verbs, points, tuple(box))
    return found


def _touching(curves: Array, boxes: Array, owner: Array, before: Array) -> Array:
    """One edge of each pair that can't be shown to stay apart, but for the point that neighbours share."""
    left, bottom, right, top = boxes
    shift = owner * (right.max() - left.min() + 1)  # side by side, so that one sweep serves all outlines
    order = (left + shift).argsort()
    after = np.arange(1, len(order) + 1)
    counts = (left + shift)[order].searchsorted((right + shift)[order] + _GAP, "right") - after
    i, j = order.repeat(counts), order[ranges(after, counts)]
    near = (bottom[i] <= top[j] + _GAP) & (bottom[j] <= top[i] + _GAP)
    i, j = i[near], j[near]
    i, j = np.where(before[i] == j, (j, i), (i, j))
    a, b, joined = curves.take(i, axis=1), curves.take(j, axis=1), before[j] == i
    for splits_left in range(_SPLITS, -1, -1):
        doubt = np.empty(len(i), bool)
        for test, which in ((_part_at_joint, joined), (_apart, ~joined)):
            doubt[which] = ~test(a.compress(which, axis=1), b.compress(which, axis=1))
        a, b, joined, i = a[:, doubt], b[:, doubt], joined[doubt], i[doubt]
        if not (splits_left and len(i)):
            break
        (a0, a1), (b0, b1) = _halves(a), _halves(b)
        a, b = np.hstack([a1, a1, a0, a0]), np.hstack([b0, b1, b0, b1])
        joined, i = np.pad(joined, (0, 3 * len(i))), np.tile(i, 4)
    doubtful: Array = i
    return doubtful


def _unit(way: Array) -> Array:
    unit: Array = way / (abs(way) + 1e-30)
    return unit


def _part_at_joint(a: Array, b: Array) -> Array:
    """Whether a line through the end of `a`, which is the start of `b`, has one of them on each side."""
    a, b = a[2::-1] - a[3], b[1:] - b[0]
    across = (_unit(b[2]) - _unit(a[2])).conj()
    behind, ahead = (a * across).real, (b * across).real
    parted: Array = (behind.max(0) <= 0) & (ahead.min(0) >= 0) & (behind[2] < -_GAP) & (ahead[2] > _GAP)
    return parted


def _apart(a: Array, b: Array) -> Array:
    """Whether the control points of `a` and `b` are separate, along or across either's chord."""
    apart = np.zeros(a.shape[1], bool)
    for chord in (a[3] - a[0], b[3] - b[0]):
        turn = _unit(chord).conj()
        p, q = a * turn, b * turn
        for u, v in ((p.real, q.real), (p.imag, q.imag)):
            apart |= (u.max(0) + _GAP < v.min(0)) | (v.max(0) + _GAP < u.min(0))
    return apart


def _halves(curves: Array) -> tuple[Array, Array]:
    first = (curves[:-1] + curves[1:]) / 2
    second = (first[:-1] + first[1:]) / 2
    middle = (second[0] + second[1]) / 2
    return np.array([curves[0], first[0], second[0], middle]), np.array([middle, second[1], first[2], curves[3]])


def _at(curves: Array, t: Array) -> Array:
    s = 1 - t
    points: Array = s**3 * curves[0] + 3 * s * t * (s * curves[1] + t * curves[2]) + t**3 * curves[3]
    return points


def _ways(curves: Array, boxes: Array, contour: Array, owner: Array) -> Array:
    """For each edge, the sum of the winding numbers on its contour's two sides: 1 or -1 where it bounds the ink."""
    begins = firsts(contour)
    heads = begins.nonzero()[0]
    a, b, c, d = curves
    areas = (
        np.add.reduceat((a.conj() * (6 * b + 3 * c + d) + 3 * b.conj() * (c + d) + 6 * c.conj() * d).imag, heads) / 20
    )

    start = owner.searchsorted(owner[heads])
    counts = owner.searchsorted(owner[heads], "right") - start
    which, edge = np.arange(len(heads)).repeat(counts), ranges(start, counts)
    level = a.imag[heads].repeat(counts)
    met = (boxes[1][edge] <= level) & (level <= boxes[3][edge])
    which, edge = which[met], edge[met]
    met = (contour[edge] != contour[heads[which]]) & (boxes[2][edge] >= a.real[heads[which]])
    which, edge = which[met], edge[met]
    # These chords lie in the hulls that were shown to miss every other contour, so they wind as the curves do.
    chain = _at(curves.take(edge, axis=1), np.linspace(0, 1, 2**_SPLITS + 1)[:, None]) - a[heads[which]]
    rises = np.diff((chain.imag > 0).astype(np.int8), axis=0)
    crossings = (rises * (rises * (chain[:-1].conj() * chain[1:]).imag > 0)).sum(axis=0)
    ways = 2 * np.bincount(which, crossings, len(heads)) + np.sign(areas) * (abs(areas) >= 0.5)
    by_edge: Array = ways[begins.cumsum() - 1]
    return by_edge


def _extent(values: Array) -> tuple[Array, Array]:
    """The least and greatest of one coordinate along each cubic."""
    low, high = np.minimum(values[0], values[3]), np.maximum(values[0], values[3])
    bulging = ((values[1:3] < low - 1e-9) | (values[1:3] > high + 1e-9)).any(axis=0)
    values = values[:, bulging]
    p, q, r = np.diff(values, axis=0)
    a, b = p - 2 * q + r, q - p
    root = -(b + np.copysign(np.sqrt(np.maximum(b * b - a * p, 0)), b))
    with np.errstate(all="ignore"):
        turns = _at(values, np.nan_to_num([root / a, p / root]).clip(0, 1))
    low[bulging], high[bulging] = np.minimum(low[bulging], turns.min(0)), np.maximum(high[bulging], turns.max(0))
    return low, high
