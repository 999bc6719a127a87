"""What typesetting hands to the renderer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pxengine.core.arrays import Array
from pxengine.gpu.layouts import GlyphQuad

GLYPH_QUAD = np.dtype(GlyphQuad)


@dataclass(slots=True)
class Typeset:
    """Several labels, laid out. Each has either plain glyphs or, if it is rich, pieces (`core.pieces`, also in ems)."""

    glyphs: Array  # GLYPH_QUAD records, label after label
    counts: Array  # (n,) int: how many of them each label has; 0 for a rich one
    size: Array  # (n, 2) float64: measured width and height, in ems
    font_size: Array  # (n,) float64: the em in pixels; what was asked for, unless auto-fit chose less
    elastic: Array  # (n,) bool: unwrapped and unfitted, with nothing in pixels: the same records suit any font size
    pieces: dict[int, Array]  # label index -> PIECE records, for rich labels only
    baseline: Array  # (n,) float64: of the first line, in ems from the top of the text
