"""Finding what tests need from outside the repository. Where it is absent they skip, or fail under CI=true."""

import functools
import importlib
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("PXENGINE_TEST_DATA", ROOT.parent / "shared" / "data"))
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", "C:/Windows/Fonts", "~/.fonts")


def unavailable(why):
    if os.environ.get("CI") == "true":
        pytest.fail(why)
    pytest.skip(why)


def data(relative):
    """A file or folder of the shared test data."""
    if not (DATA / relative).exists():
        unavailable(f"test data {relative} is not under {DATA}; set PXENGINE_TEST_DATA")
    return DATA / relative


@functools.cache
def _installed_fonts():
    return {path.name: path for folder in FONT_FOLDERS for path in Path(folder).expanduser().rglob("*")}


def system_font(file_name):
    """An installed font, such as DejaVuSans.ttf."""
    return _installed_fonts().get(file_name) or unavailable(f"{file_name} is not installed; .ci/run names its package")


def program(name):
    """An installed program."""
    return shutil.which(name) or unavailable(f"{name} is not installed; .ci/run names its package")


def module(name):
    """An optional Python package."""
    try:
        return importlib.import_module(name)
    except ImportError:
        unavailable(f"the Python package {name} is not installed")
