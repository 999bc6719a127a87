"""Distance fields of whole outlines, each in a tile that fits it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pathops

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.fonts.generator.field import Field, Outline, remove_overlaps
from pxengine.fonts.generator.passes import render


class Tile(NamedTuple):
    """A glyph's distance field. The outline is at 0.5, and larger is inside."""

    pixels: Array  # (h, w, 4) uint8, top row first
    plane: tuple[float, float, float, float]  # font units, y down, from the first texel's centre to the last's


def generate(
    paths: Sequence[pathops.Path | Outline],
    scales: Sequence[float],
    pxrange: float | Sequence[float],
    *,
    padding: float = 0,
    mtsdf: bool = True,
    progress: Callable[[int, int], object] | None = None,
) -> list[Tile | None]:
    """A tile for each path (font units, y up), or None where it is empty. Needs a GL context, and makes one if need be.

    `scales` are texels a font unit, `pxrange` is the whole range in texels, and `padding` adds texels on every side.
    Alpha is the true distance, or opaque without `mtsdf`. `progress(done, total)` is called now and then.
    """
    padding = check.number("padding", padding, 0, 1024)
    ranges = np.broadcast_to(pxrange, len(paths)).tolist()
    for scale, span in set(zip(scales, ranges, strict=True)):
        check.positive("scale", scale)
        check.positive("pxrange", span, 1024)
    fields = {}
    for i, (path, scale, span) in enumerate(zip(paths, scales, ranges, strict=True)):
        outline = path if isinstance(path, Outline) else Outline.of(remove_overlaps(path))
        left, bottom, right, top = outline.bounds
        if right > left and top > bottom:
            width, height = (math.ceil(side * scale + span + 2 * padding) for side in (right - left, top - bottom))
            corner = (left + right - width / scale) / 2, -(top + bottom + height / scale) / 2
            fields[i] = Field(outline, scale, *corner, width + 1, height + 1, span)

    def report(done: int) -> None:
        if progress:
            progress(done + len(paths) - len(fields), len(paths))

    tiles: list[Tile | None] = [None] * len(paths)
    for (i, f), pixels in zip(fields.items(), render(list(fields.values()), report), strict=True):
        if not mtsdf:
            pixels[..., 3] = 255
        tiles[i] = Tile(pixels, (f.left, f.top, f.left + (f.width - 1) / f.scale, f.top + (f.height - 1) / f.scale))
    return tiles
