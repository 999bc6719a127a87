"""Geometry of paths: strokes, overlaps and quadratic curves. Points are complex numbers, and curves (3, n) arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pathops

from pxengine.core.arrays import Array, ranges

JOINS, CAPS, FILL_RULES = ("miter", "round", "bevel"), ("butt", "round", "square"), ("nonzero", "evenodd")
MAX_DASHES = 20_000  # a stroke that would have more is drawn whole

_WORKING_SIZE = 2048  # Skia's tolerances are a fraction of a unit, so paths are made this large for it
_MOST_TO_UNTANGLE = 2000  # curves
_MOVE, _LINE, _QUAD, _CUBIC = (getattr(pathops.PathVerb, name) for name in ("MOVE", "LINE", "QUAD", "CUBIC"))

Matrix = tuple[float, float, float, float, float, float]  # where the x axis, the y axis and the origin go
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Stroke(NamedTuple):
    width: float
    join: str = "miter"
    cap: str = "butt"
    miter_limit: float = 4.0
    dash: Sequence[float] = ()
    dash_offset: float = 0.0


def extent(path: pathops.Path) -> float:
    left, top, right, bottom = path.controlPointBounds
    return float(max(right - left, bottom - top))


def scaled(path: pathops.Path, factor: float) -> pathops.Path:
    return path.transform(factor, 0, 0, factor)


def dash_pattern(dash: Sequence[float], length: float) -> list[float]:
    """An even number of lengths, on and off by turns; or none, for a line of that length that is to be whole."""
    pattern = [*dash] * (1 + len(dash) % 2)
    return pattern if sum(pattern) > 1e-12 and length / sum(pattern) * len(pattern) <= 2 * MAX_DASHES else []


def stroked(path: pathops.Path, stroke: Stroke) -> pathops.Path:
    """The area that a stroke covers."""
    if stroke.width < 1e-9:
        return pathops.Path()
    size = extent(path) + stroke.width
    factor = min(max(_WORKING_SIZE / size, 32 / stroke.width), 32 * _WORKING_SIZE / size)
    length = float(abs(np.diff(np.reshape(path.points, (-1, 2)) @ (1, 1j))).sum()) + size if stroke.dash else 0.0
    dash = [part * factor for part in dash_pattern(stroke.dash, length)]
    area = scaled(path, factor)
    cap, join = pathops.LineCap(CAPS.index(stroke.cap)), pathops.LineJoin(JOINS.index(stroke.join))
    area.stroke(stroke.width * factor, cap, join, stroke.miter_limit, dash or None, stroke.dash_offset * factor)
    return scaled(area, 1 / factor)


def vertices(path: pathops.Path) -> list[tuple[complex, complex]]:
    """Where a path's segments start and end, each with its direction there: halfway between the two, at a corner."""
    found: list[list[complex]] = []  # a point, then the ways in and out
    start = 0j
    for verb, given in path:
        points = [complex(*point) for point in given if isinstance(point, tuple)] or [start]
        if verb is _MOVE:
            found.append([start := points[0], 0j, 0j])
        else:
            legs = [b - a for a, b in pairwise([found[-1][0], *points]) if a != b] or [0j]
            found[-1][2] = legs[0]
            found.append([points[-1], legs[-1], 0j])
    ways = (sum(leg / abs(leg) for leg in legs if leg) or legs[0] * 1j or 1 for _, *legs in found)
    return [(point, way / abs(way)) for (point, _, _), way in zip(found, ways, strict=True)]


def filled(path: pathops.Path) -> tuple[Array, bool]:
    """The curves around a path's area, and whether they must still be filled by the even-odd rule.

    The shader adds up areas, which is exact only if no contours overlap. So Skia removes overlaps, where that is quick.
    """
    size, even_odd = extent(path), path.fillType == pathops.FillType.EVEN_ODD
    if not 1e-12 < size < 1e15:
        return np.zeros((3, 0), complex), False
    factor = 2.0 ** round(np.log2(_WORKING_SIZE / size))
    large, tolerance = scaled(path, factor), min(max(0.02 * factor, 0.005), 0.15)
    large.convertConicsToQuads(tolerance)
    curves = quadratics(large, tolerance, closed=True)
    if not large.isConvex and _is_quick_to_untangle(curves):
        try:
            large.simplify(fix_winding=True, keep_starting_points=False)
        except pathops.PathOpsError:
            return curves / factor, even_odd
        simple = quadratics(large, tolerance, closed=True)
        if _fill_alike(curves, even_odd, simple):  # Skia is sometimes wrong without saying so
            return simple / factor, False
    return curves / factor, even_odd


def _is_quick_to_untangle(curves: Array) -> bool:
    if not 0 < (count := curves.shape[1]) <= _MOST_TO_UNTANGLE:
        return False
    x, y = (part.min(axis=0) < part.max(axis=0)[:, None] for part in (curves.real, curves.imag))
    return bool(np.count_nonzero(x & x.T & y & y.T) <= 16 * count + 1000)


def _fill_alike(curves: Array, even_odd: bool, simple: Array) -> bool:
    """Whether `simple` winds once around what `curves` fill, and not around the rest, on some lines across them."""
    low, high = curves.imag.min(), curves.imag.max()
    lines = low + (high - low) * (np.arange(48) + 0.4142) / 48
    found = [_crossings(each, lines) for each in (curves, simple)]
    line, x, way = (np.concatenate(parts) for parts in zip(*found, strict=True))
    order = np.lexsort((x, line))
    is_old = order < len(found[0][0])
    old, new, widths = (way[order] * is_old).cumsum()[:-1], (way[order] * ~is_old).cumsum()[:-1], np.diff(x[order])
    inside = old % 2 != 0 if even_odd else old != 0
    wrong = min(widths[new != inside * sign].sum() for sign in (1, -1))
    return bool(wrong <= 0.002 * widths[inside].sum())


def _crossings(curves: Array, lines: Array) -> tuple[Array, Array, Array]:
    """Where curves cross horizontal lines: which line, the x, and 1 or -1 for the way that they run."""
    curves = monotonic(curves)
    line, which = ((curves[0].imag <= lines[:, None]) != (curves[2].imag <= lines[:, None])).nonzero()
    curves = curves[:, which]
    t = solve(curves.imag, lines[line])
    return line, blossom(curves, t, t).real, np.sign(curves[2].imag - curves[0].imag).astype(np.intp)


def quadratics(path: pathops.Path, tolerance: float, *, closed: bool) -> Array:
    """A path with no conics as quadratic curves, in order. If `closed`, each contour returns to its start."""
    points, cubics, index = [complex(x, y) for x, y in path.points], list[complex](), 0
    at = start = 0j
    for verb in (*path.verbs, _MOVE):
        if verb is _CUBIC:
            cubics += at, *points[index : index + 3]
            index += 3
        elif verb is _QUAD:
            cubics += at, (at + 2 * points[index]) / 3, (points[index + 1] + 2 * points[index]) / 3, points[index + 1]
            index += 2
        else:
            end = points[index] if verb is _LINE else start if closed or verb is not _MOVE else at
            if end != at:
                cubics += at, (2 * at + end) / 3, (at + 2 * end) / 3, end
            index += verb is _LINE or verb is _MOVE
            if verb is _MOVE:
                at = start = points[min(index, len(points)) - 1] if points else 0j
            else:
                at = end
            continue
        at = cubics[-1]
    a, b, c, d = np.array(cubics, complex).reshape(-1, 4).T
    error = abs(d - 3 * c + 3 * b - a) * 3**0.5 / 36  # of one quadratic in a cubic's place
    counts = np.ceil(np.cbrt(error / tolerance)).clip(1, 64).astype(np.intp)
    a, b, c, d, step = (each.repeat(counts) for each in (a, b, c, d, 1 / counts))
    t = (ranges(np.zeros_like(counts), counts) + np.array([[0], [0.5], [1]])) / (1 / step).round()
    curves: Array = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    curves[1] = 2 * curves[1] - (curves[0] + curves[2]) / 2
    return curves


def blossom(curves: Array, s: Array, t: Array) -> Array:
    """The point of each curve at `s` and `t` if they are equal, and else the control point of the part between them."""
    result: Array = (1 - s) * (1 - t) * curves[0] + (s + t - 2 * s * t) * curves[1] + s * t * curves[2]
    return result


def part_of(curves: Array, start: Array, stop: Array) -> Array:
    return blossom(curves, np.array([start, start, stop]), np.array([start, stop, stop]))


def monotonic(curves: Array) -> Array:
    """The same curves, cut wherever one turns back on either axis."""
    axes = np.array([curves.real, curves.imag])
    first, second = axes[:, 1] - axes[:, 0], axes[:, 1] - axes[:, 2]
    turns = np.divide(first, first + second, out=np.zeros_like(first), where=first * second > 0)
    turns[(turns < 1e-6) | (turns > 1 - 1e-6)] = 0
    if not turns.any():
        return curves
    cuts = np.array([np.zeros(turns.shape[1]), turns.min(axis=0), turns.max(axis=0), np.ones(turns.shape[1])])
    part, which = (cuts[1:] > cuts[:-1]).nonzero()
    return part_of(curves[:, which], cuts[part, which], cuts[part + 1, which])


def solve(values: Array, target: Array) -> Array:
    """Where each of some monotonic quadratics, (3, n) numbers, reaches a target."""
    sign = np.sign(values[2] - values[0])
    bend, slope = (values[0] - 2 * values[1] + values[2]) * sign, (values[1] - values[0]) * sign
    rise = (target - values[0]) * sign
    t: Array = rise / np.maximum(slope + np.sqrt(np.maximum(slope * slope + bend * rise, 0)), 1e-30)
    return t.clip(0, 1)
