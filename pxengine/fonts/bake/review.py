"""Judging a bake: each glyph's score against FreeType, and a specimen picture."""

from __future__ import annotations

import math
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.bake import sampler
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.formats.table import visible

VERIFY_PX = 256
_TOLERANCE_PX = 2
_PREVIEW_SIZES = (8, 10, 12, 16, 20, 24, 32, 48, 64, 128, 256)
_PREVIEW_WIDTH, _MARGIN, _CHART_PX, _CHART_ROWS = 1400, 24, 32, 12
_PANGRAM = "Sphinx of black quartz, judge my vow! 0123456789 AVATAR Today (&@%?) "


@dataclass(frozen=True)
class PxGlyphScore:
    """How one baked glyph, drawn at 256 px, compares with FreeType's unhinted drawing of it."""

    char: str
    """The character."""
    soft_iou: float
    """Shared coverage over joint coverage; 1 is identical."""
    holes: int
    """Pixels left empty more than 2 px inside the outline."""
    specks: int
    """Pixels inked more than 2 px outside the outline."""


def score(atlas: BakedAtlas, glyph: Any, face: Any, gid: int) -> PxGlyphScore:
    """Compare a row of the atlas with glyph `gid` of a FreeType face."""
    import freetype

    face.set_char_size(VERIFY_PX * 64)
    face.load_glyph(gid, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_RENDER)
    bitmap, left, top = face.glyph.bitmap, face.glyph.bitmap_left, -face.glyph.bitmap_top
    plane = glyph["plane"] * VERIFY_PX
    x0, y0 = min(math.floor(plane[0]), left), min(math.floor(plane[1]), top)
    x1, y1 = max(math.ceil(plane[2]), left + bitmap.width), max(math.ceil(plane[3]), top + bitmap.rows)
    ours = sampler.coverage(atlas, glyph, VERIFY_PX, np.arange(x0, x1) + 0.5, np.arange(y0, y1) + 0.5)
    theirs = np.zeros_like(ours)
    if bitmap.rows and bitmap.width:
        # The `buffer` property copies byte by byte into a list, which would be most of the time taken.
        ink = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))[:, : bitmap.width]
        theirs[top - y0 : top - y0 + bitmap.rows, left - x0 : left - x0 + bitmap.width] = ink / 255
    joint = np.maximum(ours, theirs).sum()
    return PxGlyphScore(
        chr(glyph["codepoint"]),
        float(np.minimum(ours, theirs).sum() / joint) if joint else 1.0,
        holes=int(((ours < 0.5) & ~_grown(theirs < 0.99)).sum()),
        specks=int(((ours > 0.5) & ~_grown(theirs > 0.01)).sum()),
    )


def _grown(mask: Array) -> Array:
    """Every pixel within the tolerance of one in `mask`."""
    reach, (height, width) = _TOLERANCE_PX, mask.shape
    padded, out = np.pad(mask, reach), np.zeros_like(mask)
    for dy in range(2 * reach + 1):
        for dx in range(2 * reach + 1):
            if math.hypot(dx - reach, dy - reach) <= reach:
                out |= padded[dy : dy + height, dx : dx + width]
    return out


def specimen(atlas: BakedAtlas) -> Array:
    """An RGB picture: a line at each size from 8 to 256 px, labelled, then the atlas's first characters."""
    from PIL import Image, ImageDraw

    chars = [chr(code) for code in visible(atlas.glyphs)["codepoint"]]
    chart = "".join(char for char in chars if not unicodedata.category(char).startswith("M"))
    latin = set(_PANGRAM) - {" "} <= set(chart)
    beyond = "".join(char for char in chart if char > "\x7f")
    text = (_PANGRAM + beyond if latin else chart)[:400]
    above, below = min(atlas.metrics.ascender, 2), min(atlas.metrics.descender, 1)
    heights = [math.ceil(px * (above + below)) + 6 for px in (*_PREVIEW_SIZES, _CHART_PX)]
    canvas = np.zeros((sum(heights) + heights[-1] * _CHART_ROWS + 2 * _MARGIN, _PREVIEW_WIDTH), np.float32)
    column, y, labels = canvas[:, 3 * _MARGIN : -_MARGIN], _MARGIN, []
    for px, height in zip(_PREVIEW_SIZES, heights, strict=False):
        labels.append((f"{px} px", y + round(px * above)))
        sampler.draw_line(atlas, text, px, column, (2, labels[-1][1]))
        y += height
    for _ in range(_CHART_ROWS):
        if chart:
            chart = chart[
                max(1, sampler.draw_line(atlas, chart[:200], _CHART_PX, column, (2, y + _CHART_PX * above))) :
            ]
            y += heights[-1]
    paper, ink = np.array([22, 25, 34]), np.array([240, 242, 248])
    image = Image.fromarray(np.rint(paper + canvas[: y + _MARGIN, :, None] * (ink - paper)).astype(np.uint8))
    for words, baseline in labels:
        ImageDraw.Draw(image).text((_MARGIN, baseline - 10), words, (130, 140, 165))
    return np.asarray(image)
