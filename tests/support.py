"""Finding what tests need from outside the repository. Where it is absent they skip, or fail under CI=true."""

import contextlib
import ctypes
import functools
import gc
import importlib.util
import os
import shutil
import subprocess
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
        # No package installs it, so even CI may lack the whole folder; but not a part of it.
        (unavailable if DATA.exists() else pytest.skip)(
            f"test data {relative} is not under {DATA}; set PXENGINE_TEST_DATA"
        )
    return DATA / relative


def installed(path):
    """A file or folder of a system package."""
    return Path(path) if Path(path).exists() else unavailable(f"{path} is not installed; .ci/run names its package")


@functools.cache
def _installed_fonts():
    return {path.name: path for folder in FONT_FOLDERS for path in Path(folder).expanduser().rglob("*")}


def system_font(file_name):
    """An installed font, such as DejaVuSans.ttf."""
    return _installed_fonts().get(file_name) or unavailable(f"{file_name} is not installed; .ci/run names its package")


def listed_font(file_name):
    """An installed font that the system also lists, as Wine doesn't one that has only bitmaps."""
    from find_system_fonts_filename import get_system_fonts_filename

    system_font(file_name)
    if os.name == "nt" and not any(file_name.lower() in path.lower() for path in get_system_fonts_filename()):
        pytest.skip(f"the system doesn't list {file_name}")


def needs_xinput():
    """Importing arcade on Windows does."""
    try:
        if os.name == "nt":
            ctypes.WinDLL("xinput1_4")[108]
    except AttributeError:
        pytest.skip("importing arcade needs a function of XInput that Wine 8 lacks")


def program(name):
    """An installed program."""
    return shutil.which(name) or unavailable(f"{name} is not installed; .ci/run names its package")


def module(name):
    """An optional Python package."""
    try:
        return importlib.import_module(name)
    except ImportError:
        unavailable(f"the Python package {name} is not installed")


def needs(*names):
    """Optional Python packages that only a child process will import."""
    for name in names:
        if importlib.util.find_spec(name) is None:
            unavailable(f"the Python package {name} is not installed")


def render(canvas, clear="black", scale=1):
    """A canvas as (h, w, 4) uint8."""
    import pxengine as px

    with px.PxOffscreen(round(canvas.size[0] * scale), round(canvas.size[1] * scale)) as target:
        return target.render(canvas, clear=clear)


@contextlib.contextmanager
def xvfb(width=1600, height=1000, dpi=96):
    """Run an X server; gives the environment for programs that should use it."""
    read, write = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(write), "-screen", "0", f"{width}x{height}x24", "-dpi", str(dpi)]
    server = subprocess.Popen([*command, "-nolisten", "tcp", "-noreset"], pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    try:
        with os.fdopen(read) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        environment = {**os.environ, "DISPLAY": f":{number}", "PYTHONPATH": str(ROOT)}
        environment.pop("PYGLET_HEADLESS", None)
        yield environment
    finally:
        server.terminate()
        server.wait()


def drawn_rows(canvas):
    """The rows of a canvas's visible nodes, first drawn first."""
    from pxengine.kernel.order import draw_order

    canvas.layout()
    return draw_order(canvas.px_frame.stage.tree)


def nodes_alive():
    """How many nodes the process holds, once those that nothing refers to have been freed."""
    from pxengine.kernel import hierarchy, queries

    gc.collect()
    hierarchy.free_dropped()
    return queries.census()["nodes"]
