"""What shaders know of a glyph. Quads hold only its id, the row in this table, so the atlas may move it freely."""

from __future__ import annotations

import numpy as np

# Boxes are (left, top, right, bottom), y down. Id 0 is all zeros and draws nothing.
GLYPH_RECORD = np.dtype(
    [
        ("plane", "f4", 4),  # ems from the pen: all that the stored tile covers
        ("atlas", "f4", 4),  # the same box in texels of the page; bilinear samples anywhere in it must be clean
        ("ink", "f4", 4),  # ems from the pen: the outline's own box, inside `plane`
        ("layer", "f4"),
        ("range", "f4"),  # ems of distance between stored values 0 and 1
        ("edge", "f4"),  # the stored value on the outline, usually 0.5; larger is inside
        ("mode", "u4"),
    ]
)

MSDF = 0  # median(r, g, b) is the distance; one-channel fields are stored in all three
MTSDF = 1  # and alpha is the true distance
COVERAGE = 2  # alpha is coverage
COLOR = 3  # premultiplied RGBA
RASTER = 4  # each channel is coverage, made for one size on screen: see `rasters`
CURVES = 5  # it has no tile, and its drawing's address is `4096 * range + layer`, which floats hold exactly

# Ems of distance that generated tiles hold. Eight bits must cover both, so the inside, which effects hardly use,
# gets no more than anti-aliasing needs; the outside holds an outline of 0.15 and its own anti-aliasing.
OUTSIDE = 0.175
INSIDE = OUTSIDE * 47 / 208  # about 0.04, and the outline lies exactly on level 208
