import io
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pxengine.fonts.bake import png


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([3, 4]), st.sampled_from([2, 5, 256]))
def test_pillow_reads_back_what_was_written_in_strips(width, height, channels, levels):
    pixels = np.random.default_rng(width).integers(0, levels, (height, width, 4), np.uint8)[..., :channels]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(png, "_STRIP", 200)
        patch.setattr(png, "_LARGE", 2000)
        data = png.encode(pixels)
        patch.setattr(os, "cpu_count", lambda: 1)
        assert png.encode(pixels) == data
    Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)
