"""What shaders know of a frame: a rectangle of pixels in a page. Its id is its row in this table."""

from __future__ import annotations

import numpy as np

# Everything is in texels, y down. Id 0 means "no image".
FRAME_RECORD = np.dtype(
    [
        ("atlas", "f4", 4),  # (left, top, right, bottom) of the stored pixels in the page
        ("trim", "f4", 4),  # (left, top, right, bottom) that those pixels, upright, cover in the untrimmed frame
        ("size", "f4", 2),  # the untrimmed frame
        ("layer", "f4"),
        ("flags", "u4"),
    ]
)

ROTATED = 1  # stored turned 90 degrees clockwise
NEAREST = 2  # not filtered
PYRAMID = 4  # its mipmaps lie beside it

# Not uploaded: what lets many nodes change frame without looking at any image object. Sizes are in logical pixels.
FACTS = np.dtype(
    [
        ("size", "c16"),
        ("pivot", "c16"),  # NaN if it has none
        ("styling", "i8"),  # equal for frames that tile and nine-slice alike
        ("sliced", "?"),  # it has borders of its own
    ],
    align=True,
)
