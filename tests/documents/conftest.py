import time

import pytest

import pxengine as px


@pytest.fixture
def write(tmp_path):
    """Writes a scene file, with its version, and gives its path."""

    def write(text, name="hud.toml"):
        (tmp_path / name).write_text(f"version = 1\n{text}", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def canvas():
    canvas = px.PxCanvas2D(200, 120)
    yield canvas
    canvas.root.destroy()
    canvas.update(0)


@pytest.fixture
def until(canvas):
    """Updates the canvas until something holds."""

    def until(holds):
        for _ in range(3000):
            canvas.update(0.01)
            if holds():
                return
            time.sleep(0.01)
        pytest.fail("the change never came")

    return until
