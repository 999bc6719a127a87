"""A baked atlas as plain data: what every atlas format's loader returns."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from pxengine.core.arrays import Array

# Boxes are (left, top, right, bottom), y down, and all zeros for a blank glyph.
BAKED_GLYPH = np.dtype(
    [
        ("codepoint", "i4"),  # -1 if none
        ("index", "i4"),  # in the source font; -1 if none. Index 0 is the missing-glyph box
        ("advance", "f4"),  # ems
        ("plane", "f4", 4),  # ems from the pen on the baseline
        ("atlas", "f4", 4),  # the same box in texels of the page, whose top left corner is (0, 0)
        ("page", "i4"),
    ]
)

# `left` and `right` are rows of the glyph array.
KERNING_PAIR = np.dtype([("left", "i4"), ("right", "i4"), ("ems", "f4")])


@dataclass(frozen=True)
class PxFontMetrics:
    """A font's vertical measures, in ems: multiply them by the font size."""

    line_height: float
    """From one baseline to the next."""
    ascender: float
    """From the baseline up to the top of the line."""
    descender: float
    """From the baseline down to the bottom of the line; positive."""
    x_height: float = 0.5
    """The height of small letters."""
    cap_height: float = 0.7
    """The height of capitals."""
    underline_y: float = 0.1
    """From the baseline down to the middle of the underline."""
    underline_thickness: float = 0.05
    """The thickness of the underline."""
    strike_y: float = 0.28
    """From the baseline up to the middle of the strike-through."""


@dataclass(frozen=True, eq=False)
class BakedAtlas:
    """Glyph pictures and measures, read from a file and checked."""

    name: str
    metrics: PxFontMetrics
    pages: list[Array]  # (h, w, 4) uint8, top row first, in the channel convention of `mode`
    mode: int  # one of those in records.py
    range: float  # ems of distance between stored values 0 and 1; 0 for bitmaps
    edge: float  # the stored value on the outline
    glyphs: Array  # of BAKED_GLYPH
    kerning: Array = field(default_factory=lambda: np.zeros(0, KERNING_PAIR))
