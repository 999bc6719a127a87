"""The wheel works away from the checkout, and the tutorial works from it."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES

import fontpkg_inter
import pytest
from PIL import Image

import pxengine as px
from tests.support import ROOT, module, xvfb

# Stands in for the user, who looks at each window, works its button and presses Escape.
USER = """
import pyglet.app, pyglet.clock
from pyglet.window import key

def press(dt, symbols):
    for window in list(pyglet.app.windows):
        symbol = next(symbols, key.ESCAPE)
        if symbol == key.ESCAPE:
            pyglet.image.get_buffer_manager().get_color_buffer().save("seen.png")
        window.dispatch_event("on_key_press", symbol, 0)
        window.dispatch_event("on_key_release", symbol, 0)

pyglet.clock.schedule(press, iter([key.A, key.TAB, key.ENTER, key.A, key.A]))
"""


def run(*command, cwd, **environment):
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    module("hatchling")
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def site(wheel):
    folder = wheel.parent / "site"
    options = ["--no-deps", "--no-index", "--no-compile", "--target", folder]
    run(sys.executable, "-m", "pip", "install", *options, wheel, cwd=wheel.parent)
    return folder


def script(site):
    (command,) = site.glob("*/pxengine.exe" if os.name == "nt" else "bin/pxengine")
    return command


def test_the_wheel_holds_the_package_and_nothing_else(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    sources = {path for path in (ROOT / "pxengine").rglob("*") if path.is_file() and "__pycache__" not in path.parts}
    built = {name for name in packed if name.startswith("pxengine/kernel/_built/")}
    assert packed - built == {path.relative_to(ROOT).as_posix() for path in sources if path.parent.name != "_built"}
    assert not px.compiled or (built and all(name.endswith(EXTENSION_SUFFIXES[0]) for name in built))


def test_an_installed_wheel_runs_the_demo_and_the_baker(site, tmp_path):
    away = {"cwd": tmp_path, "PYTHONPATH": str(site)}
    code = "import pxengine as px; assert px.PxMsdfFont.pixel().has('é'); print(px.__file__)"
    assert run(sys.executable, "-c", code, **away).stdout.startswith(str(site))
    report = json.loads(run(script(site), "demo", "--headless", "--frames", "2", "--json", **away).stdout)
    assert (report["nodes"], report["draw_calls"]) == (2000, 1) and (tmp_path / report["screenshot"]).exists()
    assert report["compiled"] == px.compiled
    inter = fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf"
    run(script(site), "bake", inter, "-o", "ui", "--chars", "Hi", **away)
    assert px.PxMsdfFont.load(tmp_path / "ui.json").has("H")


def test_the_tutorial_works_as_written_in_an_empty_folder(site, tmp_path):
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    shown = {}
    with xvfb() as screen:
        away = {"cwd": tmp_path, "PYTHONPATH": str(site), "DISPLAY": screen["DISPLAY"]}
        for file, body in re.findall(r"(?s)(?:<!-- file: (\S+) -->\n)?```\w+\n(.*?)```", text):
            if file:
                (tmp_path / file).write_text(body, encoding="utf-8")
                continue
            name, *words = shlex.split(body)
            if name == "pxengine":
                run(script(site), *words, **away)
            elif words[0] == "-c":
                run(sys.executable, *words, **away)
            else:
                launch = f"{USER}\nimport runpy; runpy.run_path({words[0]!r}, run_name='__main__')"
                assert run(sys.executable, "-c", launch, **away).stderr == ""
                shown[words[0]] = len(Image.open(tmp_path / "seen.png").getcolors(1 << 20))
    assert list(shown) == ["hello.py", "hud.py", "game.py"] and min(shown.values()) > 50
    assert {"title.json", "title.png", "title.preview.png", "hud.png"} <= {path.name for path in tmp_path.iterdir()}
