"""Outlines to coloured segments: quadratic curves so shallow that a shader finds their nearest point in three steps.

Points are complex numbers, so `a * b.conj()` holds the dot and cross products and its angle is the turn from b to a.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, ranges
from pxengine.fonts.generator.field import Field, cubics, firsts, previous

# Points are in texels of the tile, y down. `channels` has a bit each for red, green and blue.
SEGMENT = np.dtype([("start", "c8"), ("control", "c8"), ("end", "c8"), ("tile", "f4"), ("channels", "f4")])

_COLORS = np.array([0b011, 0b110, 0b101])  # any two share one channel, which is what keeps a corner sharp
_CORNER = 0.1  # radians of turn
_TOLERANCE = 0.005  # texels
_MAX_BEND = 0.45  # of one segment: about its turn in radians
_MAX_PIECES = 32


def build(fields: Sequence[Field]) -> Array:
    """The `SEGMENT`s of all `fields`."""
    curves, contour, tile = cubics([field.outline for field in fields])
    corners, scales = np.array([complex(f.left, f.top) for f in fields]), np.array([f.scale for f in fields])
    curves = (curves.conj() - corners[tile]) * scales[tile] + (0.5 + 0.5j)
    keep = abs(np.diff(curves, axis=0)).sum(axis=0) > 2 * _TOLERANCE  # anything shorter has no direction to trust
    curves, contour, tile = curves.compress(keep, axis=1), contour[keep], tile[keep]
    if not len(tile):
        return np.zeros(0, SEGMENT)
    before = previous(contour)
    curves += (curves[3, before] - curves[0]) * np.array([1, 2 / 3, 1 / 3, 0])[:, None]  # close the gaps left
    turn = np.angle(_direction(curves) * -_direction(curves[::-1])[before].conj())

    parent, start, control, end = _subdivide(curves)
    corner = (abs(turn) > _CORNER)[parent] & firsts(parent)
    segments = np.empty(len(parent), SEGMENT)
    segments["start"], segments["control"], segments["end"] = start, control, end
    segments["tile"], segments["channels"] = tile[parent], _COLORS[_color(contour[parent], corner, start, end)]
    return segments.compress(abs(segments["start"] - segments["end"]) > 1e-5)


def _direction(curves: Array) -> Array:
    """The way each curve sets off, even if its handles have no length."""
    near, far, chord = curves[1:] - curves[0]
    least = 1e-3 * abs(chord)
    way: Array = np.where(abs(near) > least, near, np.where(abs(far) > least, far, chord))
    return way


def _subdivide(curves: Array) -> tuple[Array, Array, Array, Array]:
    """Each cubic as shallow quadratics: their cubic's index, start, control and end."""
    legs = np.diff(curves, axis=0)
    bends = np.diff(legs, axis=0)
    twist, bend = bends[1] - bends[0], abs(bends).max(axis=0)
    for_shape = 6 * bend / (abs(legs).sum(axis=0) + 1e-12) / _MAX_BEND
    for_shape = np.minimum(for_shape, np.sqrt(0.75 * bend / _TOLERANCE))  # by then even straight lines would do
    for_error = np.cbrt(abs(twist) * 0.0482 / _TOLERANCE)  # a quadratic misses by sqrt(3) / 36 of the third difference
    counts = np.ceil(np.maximum(for_shape, for_error)).clip(1, _MAX_PIECES).astype(np.intp)

    parent = np.arange(len(counts)).repeat(counts)
    step = 1 / counts[parent]
    t = ranges(np.zeros_like(counts), counts) * step
    a, b, c, d = curves[0, parent], 3 * legs[0, parent], 3 * bends[0, parent], twist[parent]
    start = a + t * (b + t * (c + t * d))
    end = np.roll(start, -1)  # neighbours must share their point to the bit, or ties at corners would break by chance
    end[counts.cumsum() - 1] = curves[3]
    t += step / 2
    control = 2 * (a + t * (b + t * (c + t * d))) - (start + end) / 2

    # Keep the control point over the middle of the chord: a handle of no length can throw it anywhere.
    chord = end - start
    place = (control - start) * chord.conj() / (abs(chord) ** 2 + 1e-20)
    return parent, start, start + chord * (place.real.clip(0.15, 0.85) + 1j * place.imag.clip(-0.4, 0.4)), end


def _color(contour: Array, corner: Array, start: Array, end: Array) -> Array:
    """An index into `_COLORS` for each segment, changing at every corner.

    Going round all three colours gives the two sides of a stroke different ones, so that thin strokes survive.
    """
    begins = firsts(contour)
    heads, which = begins.nonzero()[0], begins.cumsum() - 1
    corners = np.add.reduceat(corner.astype(np.intp), heads)[which]
    passed = corner.cumsum()
    edge = (passed - (passed - corner)[heads][which] - 1) % np.maximum(corners, 1)
    color = np.where((edge == corners - 1) & (edge % 3 == 0), 1, edge % 3)  # the last edge also meets the first

    # With one corner, both sides of it are the same edge: cut that in three.
    sizes = np.diff(heads, append=len(contour))[which]
    index = np.arange(len(contour))
    since = (index - np.add.reduceat(index * corner, heads)[which]) % sizes
    color = np.where(corners == 1, since * 3 // sizes, color)

    # With none, any colour will do; holes take another than outer contours, for the sake of thin rings.
    hole = np.add.reduceat((end * start.conj()).imag, heads) > 0
    return np.where(corners == 0, hole[which], color)
