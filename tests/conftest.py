import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

from pxengine.core.errors import forget_warnings

os.environ.pop("DISPLAY", None)  # tests draw headless; those that need a window start their own X server

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def fresh_warnings():
    forget_warnings()


@pytest.fixture
def paint(tmp_path):
    """Writes a picture of one colour, and gives its path."""

    def paint(name, color, size=(8, 8)):
        Image.fromarray(np.full((size[1], size[0], 3), color, np.uint8)).save(tmp_path / name)
        return tmp_path / name

    return paint
