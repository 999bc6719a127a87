"""What typesetting hands to the renderer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pxengine.core.arrays import Array

# Positions are in ems of the label's font size, y down, measured from the label's alignment point: the point
# (align_x * width, align_y * height) of its box. So a label that zooms, or whose box changes, keeps its records.
GLYPH_QUAD = np.dtype(
    [
        ("x", "f4"),  # the pen, on the baseline
        ("y", "f4"),
        ("glyph", "u4"),  # an id in the glyph atlas; blank glyphs need no record
        ("cluster", "u4"),  # the ordinal of its grapheme in the label, for reveal and animation
    ]
)


@dataclass(slots=True)
class Typeset:
    """Several labels, laid out. Each has either plain glyphs or, if it is rich, pieces (`core.pieces`, also in ems)."""

    glyphs: Array  # GLYPH_QUAD records, label after label
    counts: Array  # (n,) int: how many of them each label has; 0 for a rich one
    size: Array  # (n, 2) float64: measured width and height, in ems
    font_size: Array  # (n,) float64: the em in pixels; what was asked for, unless auto-fit chose less
    elastic: Array  # (n,) bool: unwrapped and unfitted, with nothing in pixels: the same records suit any font size
    pieces: dict[int, Array]  # label index -> PIECE records, for rich labels only
    uses: Array | None = None  # if given, a short list of atlas ids that has all those of `glyphs`
