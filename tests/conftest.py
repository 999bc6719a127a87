import gc
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

from pxengine.core.errors import forget_warnings
from pxengine.core.importing import importing
from pxengine.gpu import context, system
from pxengine.text.translation import LOADED
from tests.support import ROOT

os.environ.pop("DISPLAY", None)  # tests draw headless; those that need a window start their own X server
# Over a hundred tests start a Python, which would compile the whole engine again, and spin numpy's idle threads.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_configure():
    """After an edit to the kernel, compile it; or the tests would run its plain files."""
    wanted = os.environ.get("PXENGINE_KERNEL") != "python"
    if wanted and not runpy.run_path(str(ROOT / "pxengine/kernel/loading.py"))["is_built"]():
        status = subprocess.call([sys.executable, ROOT / "tools/dev.py", "build"])
        if status == 1:
            pytest.exit("the kernel did not compile; to test it as plain Python, set PXENGINE_KERNEL=python", 1)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with importing():
        return (yield)


@pytest.fixture(autouse=True, scope="module")
def short_collections():
    """Many tests call `gc.collect`, which would take a second to go through all that earlier files have loaded."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def fresh_warnings_and_catalogues():
    forget_warnings()
    LOADED.clear()


@pytest.fixture(autouse=True)
def no_gl_errors():
    """The engine never asks for them, so that a host's are left for the host."""
    yield
    if system.was_used() and system.current_handle():
        assert context.current().gl.glGetError() == 0


@pytest.fixture
def paint(tmp_path):
    """Writes a picture of one colour, and gives its path."""

    def paint(name, color, size=(8, 8)):
        Image.fromarray(np.full((size[1], size[0], 3), color, np.uint8)).save(tmp_path / name)
        return tmp_path / name

    return paint
