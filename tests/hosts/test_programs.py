"""The manual's pygame and GLFW games, the demo and its benchmark, each run as a program."""

import json
import os
import re
import subprocess
import sys

import pytest

from pxengine.input.keys import CHARACTERS
from tests.hosts.xserver import run
from tests.support import ROOT, module, needs


def listed(name):
    text = (ROOT / "docs/hosts.md").read_text(encoding="utf-8")
    return re.search(rf"<!-- file: {name} -->\n```python\n(.*?)```", text, re.S)[1]


# After each frame a player acts: `script` is a generator.
PLAYER = """
import os, runpy, subprocess, time, glfw, pygame
os.environ["SDL_VIDEO_WINDOW_POS"] = "0,0"
def xdo(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)
    end = time.monotonic() + 0.2
    yield from range(4)
    while time.monotonic() < end:
        yield
def after(function):
    return lambda *args: (function(*args), next(script))
pygame.display.flip, glfw.swap_buffers = after(pygame.display.flip), after(glfw.swap_buffers)
"""


@pytest.mark.parametrize("name", ["pygame_game.py", "glfw_game.py"])
def test_the_manual_s_game_shows_a_button_that_ends_it(name):
    needs("OpenGL")
    source = """
def player():
    from PIL import ImageGrab
    yield from xdo("mousemove", 1, 1)
    assert ImageGrab.grab().crop((290, 165, 350, 195)).convert("L").getextrema()[1] > 200  # its letters
    for _ in range(20):
        yield from xdo("mousemove", 320, 180, "click", 1)
script = player()
"""
    run(PLAYER + source + listed(name))


def test_the_demo_is_flown_by_its_stick_and_paused_by_its_switch():
    source = """
demo = runpy.run_path("demo/pygame_game.py")
demo["Hud"].pop = lambda *_: None  # a chance hit would write over the ship
def player():
    from PIL import ImageGrab
    def ship_x():
        return np.median((np.array(ImageGrab.grab())[120:400, :, :3] == (0x4F, 0xA8, 0xFF)).all(axis=2).nonzero()[1])
    yield from xdo("mousemove", 1, 1, "sleep", 0.4)
    start = ship_x()
    yield from xdo("mousemove", 92, 448, "mousedown", 1, "mousemove", 200, 448)
    yield from xdo("mouseup", 1, "mousemove", 900, 500, "click", 1)
    paused = ship_x()
    yield from xdo("mousemove", 150, 448, "mousedown", 1)
    assert start + 15 < paused == ship_x(), (start, paused, ship_x())
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    yield
script = player()
demo["main"]()
"""
    run(PLAYER + source, size=(960, 540))


def test_the_benchmark_times_both_libraries():
    needs("pygame_gui")
    command = [sys.executable, ROOT / "tools/bench/pygame_hud.py", "--frames", "1", "--json"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [list(case) for case in json.loads(done.stdout).values()] == [["pxengine", "pygame_gui"]] * 5


def test_the_manual_lists_every_key_name():
    module("pygame"), module("glfw")
    from pxengine.hosts import glfw_host, pygame_events

    section = (ROOT / "docs/input.md").read_text(encoding="utf-8").partition("## Keys")[2].partition("\n## ")[0]
    names = {*CHARACTERS.values(), *pygame_events._CODES.values(), *glfw_host._CODES.values()}
    named = {name for name in names if not re.fullmatch(r"\w|f\d+|num_\d", name)}
    assert len(named) > 60 and named <= set(re.findall(r"`(\w+)`", section))


def test_pyglet_s_textures_outlive_its_windows_though_the_engine_loaded_it():
    run("""
    px.PxOffscreen(8, 8).draw(px.PxCanvas2D(8, 8))
    import pyglet
    texture = pyglet.image.Texture.create(4, 4)
    for _ in range(2):
        window = pyglet.window.Window(64, 64)
        assert pyglet.gl.glIsTexture(texture.id)
        window.close()
    """)
