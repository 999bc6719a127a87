"""Pieces: quads with a transform and colour of their own. Rich text, particles and tiles are made of them."""

from __future__ import annotations

import numpy as np

PIECE = np.dtype(
    [
        ("axes", "f4", 4),  # where the piece's x axis and y axis point: (xx, xy, yx, yy)
        ("origin", "f4", 2),
        ("picture", "u4"),  # a glyph id, a frame id, or the address of a drawing
        ("color", "u4"),  # packed by core.color.pack
        ("flags", "u4"),  # a kind, plus options
        ("cluster", "u4"),  # in text: the ordinal of its grapheme, for reveal and animation
        ("weight", "f4"),  # in text: ems added to each side of a stroke (synthetic bold)
        ("serial", "u4"),  # tells a drawing from others that had its address
    ]
)

# Kinds. A GLYPH has its pen at `origin` and one em along each axis; the others fill the unit square from `origin`.
SOLID, GLYPH, FRAME, VECTOR = 0, 1, 2, 3

OWN_COLOR = 4  # in text: `color` replaces the label's colour (whose alpha still applies)
BEHIND = 8  # in text: drawn under shadows and outlines, as a highlight is; such pieces come first
WAVE, SHAKE, RAINBOW = 16, 32, 64  # in text: this piece animates even if its label doesn't
HARD = 128  # edges are not anti-aliased, so that tiles meet without seams
