import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def square():
    """The field, of range `pxrange`, of a 16-texel square in the middle of a 32-texel page."""

    def make(pxrange=4, shift=0.0):
        away = abs(np.arange(32) + 0.5 - 16 - shift)
        return np.rint(((8 - np.maximum.outer(away, away)) / pxrange + 0.5).clip(0, 1) * 255).astype(np.uint8)

    return make


@pytest.fixture
def save(tmp_path):
    """Write a picture, text, bytes or JSON into the test's folder."""

    def write(name, content):
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(file)
        else:
            content = content if isinstance(content, (str, bytes)) else json.dumps(content)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return write
