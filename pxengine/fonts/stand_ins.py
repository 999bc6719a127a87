"""Rough distance fields, made from coverage at a small part of the cost. They show until the real ones are ready."""

from __future__ import annotations

import math

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.records import INSIDE, OUTSIDE

SIZE = 32  # texels an em
_STEPS = [(x, y, math.hypot(x - 1, y - 1)) for x in range(3) for y in range(3) if (x, y) != (1, 1)]


def fields(pictures: list[Array]) -> list[Array]:
    """A tile for each picture of coverage, by a chamfer distance transform of them all, stacked as one."""
    ends = np.cumsum([len(picture) for picture in pictures]).tolist()
    covered = np.zeros((ends[-1] + 2, max(picture.shape[1] for picture in pictures) + 2), np.float32)
    for picture, end in zip(pictures, ends, strict=True):  # each has a clear margin as wide as a field reaches
        covered[1 + end - len(picture) : 1 + end, 1 : 1 + picture.shape[1]] = picture
    away = np.where(covered > 0, 0.5 - covered / 255, np.float32(SIZE))  # in texels, outwards
    inner, (height, width) = away[1:-1, 1:-1], away.shape
    for _ in range(math.ceil(OUTSIDE * SIZE)):
        for x, y, length in _STEPS:
            np.minimum(inner, away[y : y + height - 2, x : x + width - 2] + length, out=inner)
    levels = (np.clip((OUTSIDE - inner / SIZE) / (OUTSIDE + INSIDE), 0, 1) * 255 + 0.5).astype(np.uint8)
    tiles = np.repeat(levels[..., None], 4, axis=2)
    return [tiles[end - len(picture) : end, : picture.shape[1]] for picture, end in zip(pictures, ends, strict=True)]
