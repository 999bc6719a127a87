"""What the generator is asked for."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pathops

from pxengine.core.arrays import Array

MOVE, LINE, QUAD, CONIC, CUBIC, CLOSE = range(6)  # Skia's verbs


class _CleanPath(pathops.Path):  # type: ignore[misc]
    """A path that has been through `remove_overlaps`, which needn't be paid for twice."""


def remove_overlaps(path: pathops.Path) -> pathops.Path:
    """The same filled area as contours that never cross, outer ones counter-clockwise. Conics are not taken."""
    if isinstance(path, _CleanPath):
        return path
    # Skia gives up on rare coincidences, which another scale rounds differently.
    for scale in (1.0, 3.7, 0.61):
        attempt = _CleanPath(path if scale == 1 else path.transform(scale, 0, 0, scale))
        with contextlib.suppress(pathops.PathOpsError):
            attempt.simplify(keep_starting_points=False)
            return attempt if scale == 1 else _CleanPath(attempt.transform(1 / scale, 0, 0, 1 / scale))
    attempt = _CleanPath(path)  # the fill stays right, since signs come from winding; only seams may show
    if attempt.clockwise:
        attempt.reverse()
    return attempt


class Outline(NamedTuple):
    """A path as plain data: closed contours that don't cross, outer ones counter-clockwise with y up."""

    verbs: bytes
    points: Array  # complex: x + iy in font units
    bounds: tuple[float, ...] = ()  # left, bottom, right, top

    @classmethod
    def of(cls, path: pathops.Path) -> Outline:
        flat = np.fromiter(itertools.chain.from_iterable(path.points), float)
        return cls(bytes(path.verbs), flat.view(complex), path.bounds)

    def to_path(self) -> pathops.Path:
        path, values = pathops.Path(), iter(np.ascontiguousarray(self.points).view(float).tolist())
        steps = {MOVE: path.moveTo, LINE: path.lineTo, QUAD: path.quadTo, CUBIC: path.cubicTo}
        for at, verb in enumerate(self.verbs.replace(bytes([CLOSE]), b"")):
            if verb == MOVE and at:
                path.close()
            steps[verb](*itertools.islice(values, 2 * _POINTS[verb]))
        path.close()
        return path

    @property
    def length(self) -> float:
        """Roughly the length of all contours: that of their control polygons."""
        counts = point_counts(self.verbs)
        starts = counts.cumsum(dtype=np.intp)[np.frombuffer(self.verbs, np.uint8) == MOVE] - 1
        if not len(starts):
            return 0.0
        following = np.arange(1, len(self.points) + 1)
        following[starts - 1] = np.roll(starts, 1)
        return float(abs(self.points[following] - self.points).sum())


_POINTS = bytes([1, 1, 2, 2, 3, 0]).ljust(256, b"\0")  # how many each verb takes


def point_counts(verbs: bytes) -> Array:
    return np.frombuffer(verbs.translate(_POINTS), np.uint8)


def cubics(outlines: Sequence[Outline]) -> tuple[Array, Array, Array]:
    """Every edge as a cubic, (4, n), with the numbers of its contour and its outline."""
    raw = b"".join(outline.verbs for outline in outlines)
    verbs, last = np.frombuffer(raw, np.uint8), point_counts(raw).cumsum(dtype=np.intp) - 1
    owner = np.arange(len(outlines)).repeat([len(outline.verbs) for outline in outlines])
    verbs, last, owner = (column[verbs != CLOSE] for column in (verbs, last, owner))
    points = np.concatenate([outline.points for outline in outlines])

    # A move stands for the line that closes its contour.
    contour = (verbs == MOVE).cumsum()
    end = points[last]
    start = end[previous(contour)]
    before = points[last - 1]
    middle = np.where(verbs == QUAD, before, (start + end) / 2)
    first = np.where(verbs == CUBIC, points.take(last - 2, mode="clip"), start + (middle - start) * (2 / 3))
    second = np.where(verbs == CUBIC, before, end + (middle - end) * (2 / 3))
    return np.array([start, first, second, end]), contour, owner


def firsts(group: Array) -> Array:
    """Which items begin a run of equal values."""
    found: Array = np.diff(group, prepend=-1) != 0
    return found


def previous(contour: Array) -> Array:
    """The index of the item before each, going round its contour."""
    before, starts = np.arange(len(contour)) - 1, firsts(contour).nonzero()[0]
    before[starts] = np.append(starts[1:], len(contour))[: len(starts)] - 1
    return before


class Field(NamedTuple):
    """A tile to generate."""

    outline: Outline
    scale: float  # texels a font unit
    left: float  # the centre of the first texel, in font units, y down
    top: float
    width: int
    height: int
    range: float  # texels of distance between stored values 0 and 1
    edge: float = 0.5  # the stored value on the outline
