"""What the generator is asked for."""

from __future__ import annotations

import contextlib
import itertools
from typing import NamedTuple

import numpy as np
import pathops

from pxengine.core.arrays import Array

MOVE, LINE, QUAD, CONIC, CUBIC, CLOSE = range(6)  # Skia's verbs


class _CleanPath(pathops.Path):  # type: ignore[misc]
    """A path that has been through `remove_overlaps`, which needn't be paid for twice."""


def remove_overlaps(path: pathops.Path) -> pathops.Path:
    """The same filled area as contours that never cross, outer ones counter-clockwise."""
    if isinstance(path, _CleanPath):
        return path
    # Skia gives up on rare coincidences, which another scale rounds differently.
    for scale in (1.0, 3.7, 0.61):
        attempt = _CleanPath(path if scale == 1 else path.transform(scale, 0, 0, scale))
        attempt.convertConicsToQuads(0.01)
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

    @classmethod
    def of(cls, path: pathops.Path) -> Outline:
        flat = np.fromiter(itertools.chain.from_iterable(path.points), float)
        return cls(bytes(path.verbs), flat.view(complex))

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
