"""What the generator is asked for."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pathops

from pxengine.core.arrays import Array

MOVE, LINE, QUAD, CONIC, CUBIC, CLOSE = range(6)  # Skia's verbs


class Outline(NamedTuple):
    """A path as plain data: closed contours that don't cross, outer ones counter-clockwise with y up."""

    verbs: bytes
    points: Array  # complex: x + iy in font units

    @classmethod
    def of(cls, path: pathops.Path) -> Outline:
        verbs = bytes(path.verbs)
        if CONIC in verbs:
            path = pathops.Path(path)
            path.convertConicsToQuads(0.01)
            verbs = bytes(path.verbs)
        return cls(verbs, np.array([complex(x, y) for x, y in path.points], complex))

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
