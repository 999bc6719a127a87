"""Inspecting a font with FreeType: its pixel grid, if it has one, and the size and range that suit it."""

from __future__ import annotations

import ctypes
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import freetype
import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.fonts.face import FontFile

_SAMPLE = 120  # glyphs looked at
_GRIDS = range(4, 65)  # pixels an em
_TEXELS_A_STROKE = 3  # fewer, and bilinear filtering thins strokes and frays their joins
_TEXELS_A_PIXEL = 4
_SMALLEST, _LARGEST = 48, 256  # below 48, fine points and gaps blur visibly in 256 px text


@dataclass(frozen=True)
class PxFontSurvey:
    """What `bake_font` found in a font."""

    name: str
    """Family and style."""
    glyph_count: int
    """The glyphs in the whole font."""
    units_per_em: int
    """The size of the font's design grid."""
    pixel_grid: int | None
    """Pixels to the em, if the font is drawn on a grid."""
    recommended_size: int
    """The smallest size that keeps the baked characters' thin strokes."""


def recommended_range(size: float) -> int:
    """Wide enough to span a screen pixel down to 8 px text."""
    return max(4, 2 * math.ceil(size / 16))


def open_freetype(font: FontFile) -> Any:
    """The same face and instance, in FreeType."""
    if font.strike:
        raise PxAssetError(font.label, "a font that has only bitmaps can't be baked; ship the font file")
    try:
        face = freetype.Face(io.BytesIO(font.data), font.index)
        if font.variations:
            face.set_var_design_coords([font.variations.get(a.tag, a.default_value) for a in font.hb_face.axis_infos])
    except freetype.FT_Exception as error:
        raise PxAssetError(font.label, f"FreeType can't read the font: {error}") from None
    return face


def survey(font: FontFile, gids: Sequence[int]) -> PxFontSurvey:
    """Look at a sample of the glyphs `gids`."""
    face = open_freetype(font)
    glyphs = [found for gid in gids[:: len(gids) // _SAMPLE + 1] if len((found := _edges(font, face, gid))[0])]
    grid = _pixel_grid(glyphs, font.upem)
    if grid is not None:
        size = grid * max(_TEXELS_A_PIXEL, math.ceil(_SMALLEST / grid))
    else:
        thin = float(np.percentile([_stroke(*edges) for edges in glyphs] or [font.upem], 15)) / font.upem
        size = max(_SMALLEST, 8 * math.ceil(_TEXELS_A_STROKE / max(thin, 1e-3) / 8))
    return PxFontSurvey(font.name, font.glyph_count, font.upem, grid, min(size, _LARGEST))


def _edges(font: FontFile, face: Any, gid: int) -> tuple[Array, Array]:
    """The starts and ends of the sides of a glyph's control polygons, as complex numbers in font units."""
    try:
        face.load_glyph(gid, freetype.FT_LOAD_NO_SCALE)
    except freetype.FT_Exception as error:
        raise PxAssetError(font.label, f"the outline is damaged: {error}", f"glyph index {gid}") from None
    outline = face.glyph.outline
    ends = np.array(outline.contours, np.intp)
    if not len(ends):
        return np.zeros(0, complex), np.zeros(0, complex)
    # The `points` property makes a tuple of each, which would be most of the time taken.
    values = ctypes.cast(outline._FT_Outline.points, ctypes.POINTER(freetype.FT_Pos))[: 2 * outline.n_points]
    points, following = np.array(values, float).view(complex), np.arange(1, outline.n_points + 1)
    following[ends] = np.append(0, ends[:-1] + 1)
    sizes = ends + 1 - following[ends]
    keep = (sizes > 2).repeat(sizes)
    return points[keep], points[following[keep]]


def _stroke(starts: Array, ends: Array) -> float:
    """The mean stroke width: a long thin shape's area is its width times half its perimeter."""
    return float(abs((starts.conj() * ends).imag.sum()) / max(abs(ends - starts).sum(), 1))


def _pixel_grid(glyphs: list[tuple[Array, Array]], upem: int) -> int | None:
    if len(glyphs) < 8:  # any font's H, I and L lie on some grid
        return None
    steps = np.concatenate([ends - starts for starts, ends in glyphs])
    if ((steps.real == 0) | (steps.imag == 0)).mean() < 0.95:
        return None
    lengths = abs(steps[steps != 0])  # lengths, not places: side bearings often leave the grid
    for pixels in _GRIDS:
        cells = lengths * pixels / upem
        if (abs(cells - np.rint(cells)) <= min(0.1, max(0.02, pixels / upem))).mean() >= 0.93:
            return pixels
    return None
