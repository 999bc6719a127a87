"""Rasters: the coverage of a glyph at one size on screen, which small upright text draws in one bilinear tap.

A raster has four texels to a pixel each way, and each holds the coverage of a whole pixel centred there. So a pen on a
quarter pixel is exact, and text that moves keeps its ink.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from pxengine.core.arrays import Array
from pxengine.fonts.face import FontFile

TEXELS = 4  # to a pixel. A raster's *size* is the texels in its em, so sizes go in quarters of a pixel.
SMALLEST, LARGEST = 2 * TEXELS, 32 * TEXELS
CURVES = 1  # in place of a size: the glyph's own curves, which serve at any
CURVES_FROM = 200  # device pixels in an em. Below that a field's corners are as good, and cost less.
MAX_SIDE = 512  # texels; a glyph that would be larger keeps to its field
_FINE = 18 * TEXELS  # rasterisers cut curves into fewer lines at small sizes, which shows in text below this
_REACH = TEXELS // 2  # from a pixel's centre to its edge


class Grid(NamedTuple):
    """The texels of a raster. The first is centred `left` and `top` from the pen, y down. The outermost are clear."""

    size: int
    left: int
    top: int
    width: int
    height: int


def planes(ink: Array, sizes: Array) -> Array:
    """For boxes of ink in ems: left, top, right and bottom of each raster, in its texels from the pen."""
    texels = ink * sizes[:, None]
    return np.hstack([np.floor(texels[:, :2]) - _REACH, np.ceil(texels[:, 2:]) + _REACH])


def of_outline(file: FontFile, gid: int, grid: Grid) -> Array:
    """From a font file."""
    if grid.size < _FINE:
        return _interleaved(file, gid, grid)
    corner = (grid.left - _REACH + 0.5) / grid.size, (grid.top - _REACH + 0.5) / grid.size
    return _filtered(coverage(file, gid, grid.size, corner, grid.width + TEXELS - 1, grid.height + TEXELS - 1))


def _filtered(cells: Array) -> Array:
    """The mean of each pixel's worth of the cells that lie between a raster's texels."""
    pairs = cells[1:].astype(np.uint16) + cells[:-1]
    rows = pairs[2:] + pairs[:-2]
    pairs = rows[:, 1:] + rows[:, :-1]
    means: Array = (pairs[:, 2:] + pairs[:, :-2] + 8) >> 4
    return means


def _interleaved(file: FontFile, gid: int, grid: Grid) -> Array:
    """Draw the glyph at its real size, as other programs would, for each of the 16 places of the pen in a pixel."""
    columns, rows, scale = -(-grid.width // TEXELS), -(-grid.height // TEXELS), grid.size / TEXELS / file.upem
    pen = hb.RasterDraw()
    pen.extents = hb.RasterExtents(0, 0, TEXELS * columns, TEXELS * rows, 0)
    for down in range(TEXELS):
        y = down * rows + (_REACH - grid.top - down) / TEXELS
        for across in range(TEXELS):
            pen.transform = (scale, 0, 0, -scale, across * columns + (_REACH - grid.left - across) / TEXELS, y)
            pen.draw_glyph(file.hb_font, gid)
    pictures = _pixels(pen, TEXELS * columns, TEXELS * rows).reshape(TEXELS, rows, TEXELS, columns)
    return pictures.transpose(1, 0, 3, 2).reshape(TEXELS * rows, TEXELS * columns)[: grid.height, : grid.width]


def coverage(file: FontFile, gid: int, size: float, corner: tuple[float, float], width: int, height: int) -> Array:
    """An ordinary picture of a glyph, at `size` pixels an em. Its first pixel is centred at `corner`, in ems."""
    pen, scale = hb.RasterDraw(), size / file.upem
    pen.extents = hb.RasterExtents(0, 0, width, height, 0)
    pen.transform = (scale, 0, 0, -scale, 0.5 - corner[0] * size, 0.5 - corner[1] * size)
    pen.draw_glyph(file.hb_font, gid)
    return _pixels(pen, width, height)


def _pixels(pen: hb.RasterDraw, width: int, height: int) -> Array:
    if (image := pen.render()) is None:
        return np.zeros((height, width), np.uint8)
    return np.frombuffer(image.buffer, np.uint8).reshape(height, -1)[:, :width]


def of_field(tile: Array, box: tuple[float, ...], record: np.void, grid: Grid) -> Array:
    """From a baked distance field. `box` is where the plane of its `GLYPH_RECORD` lies in `tile`."""
    plane = record["plane"].astype(float) * grid.size

    def weights(axis: int, first: int, count: int) -> Array:
        """Bilinear, from the tile to the cells that lie between the raster's texels."""
        cells = first - _REACH + 0.5 + np.arange(count + TEXELS - 1)
        along = (cells - plane[axis]) / (plane[axis + 2] - plane[axis])
        at = box[axis] + along * (box[axis + 2] - box[axis]) - 0.5
        near: Array = np.maximum(1 - abs(at[:, None] - np.arange(tile.shape[1 - axis])), 0)
        return np.where(((along >= 0) & (along <= 1))[:, None], near, 0)

    channels = np.moveaxis(tile[..., :3], 2, 0) / 255
    red, green, blue = weights(1, grid.top, grid.height) @ channels @ weights(0, grid.left, grid.width).T
    field = np.maximum(np.minimum(red, green), np.minimum(np.maximum(red, green), blue))
    edge = float(record["edge"])
    gain = max(float(record["range"]) * grid.size, 0.5 / max(min(edge, 1 - edge), 1e-6))  # the ramp must fit the field
    cells = np.rint(255 * np.clip((field - edge) * gain + 0.5, 0, 1)).astype(np.uint8)
    return np.pad(_filtered(cells)[1:-1, 1:-1], 1)
