import functools
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import pxengine as px
from pxengine import cli
from pxengine.cli import view
from pxengine.devtools.viewer.viewer import Viewer
from tests.devtools.screens import wait_for
from tests.support import ROOT, data, program, xvfb

SCENE = 'version = 1\nscene.box = {{ type = "Rect", dock = "bottom-right", size = [100, 50], color = "{}" }}'.format


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "hud.toml").write_text(SCENE("red"))
    return tmp_path / "hud.toml"


def shoot(file, tmp_path, *options):
    assert cli.main(["view", str(file), "--screenshot", str(tmp_path / "out.png"), *options]) == 0
    return np.array(Image.open(tmp_path / "out.png"))


def test_a_scene_is_laid_out_for_the_size(scene, tmp_path):
    pixels = shoot(scene, tmp_path, "--size", "300x400")
    rows, columns = (pixels == (255, 0, 0)).all(axis=2).nonzero()
    assert pixels.shape == (400, 300, 3) and (rows.min(), columns.min(), len(rows)) == (350, 200, 5000)


@pytest.mark.parametrize(
    ("file", "summary"),
    [
        (lambda: ROOT / "fonts/pixel.ttf", "font · "),
        (lambda: ROOT / "fonts/pixel.json", "font atlas · 1 page"),
        (lambda: ROOT / "fonts/pixel.png", "image · "),
        (lambda: data("real/aseprite/red-atlas/atlas.json"), "sprite sheet · 296 frames"),
        (lambda: data("real/ldtk/samples/AutoLayers_5_Advanced.ldtk"), "orthogonal map · 37×38"),
    ],
)
def test_each_kind_of_file_is_shown(file, summary, tmp_path):
    assert Viewer(file())._shown.summary.startswith(summary)
    assert (shoot(file(), tmp_path, "--size", "640x400")[:360].max(axis=2) > 128).sum() > 300


@pytest.mark.parametrize(
    ("name", "text", "options", "status", "message"),
    [
        ("a.toml", None, [], 1, "no such file"),
        ("a.toml", SCENE("rde"), [], 1, "line 2, scene.box.color"),
        ("a.json", "{}", [], 1, "not a scene"),
        ("a.ttf", "junk", [], 1, "a.ttf"),
        ("a.toml", SCENE("red"), ["--level", "x"], 1, "LDtk"),
        ("a.toml", SCENE("red"), [], 1, "no display"),
        ("a.png", "junk", ["--screenshot", "a.png"], 1, "overwrite"),
        ("a.toml", SCENE("red"), ["--size", "big"], 2, "like 1920x1080"),
        ("a.toml", SCENE("red"), ["--screenshot", "a.toml"], 2, ".png"),
    ],
)
def test_errors(name, text, options, status, message, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(view, "has_display", lambda: False)
    if text is not None:
        (tmp_path / name).write_text(text)
    assert cli.main(["view", name, *options]) == status
    assert message in capsys.readouterr().err


def test_a_theme_is_shown_on_widgets(tmp_path):
    (theme := tmp_path / "ember.toml").write_text('version = 1\ncolors.background = "#ff0080"')
    assert Viewer(theme)._shown.summary.startswith("theme")
    assert (shoot(theme, tmp_path) == (255, 0, 128)).all(axis=2).sum() > 10_000


def test_pan_zoom_and_fit(scene):
    canvas, viewer = px.PxCanvas2D(680, 436), Viewer(scene)
    viewer.show_on(canvas)
    canvas.update(0)
    assert (viewer.view.scale.x, viewer.view.position) == (0.5, (20, 20))
    under = viewer.view.from_canvas((100, 100))
    canvas.input.wheel((100, 100), dy=2)
    assert viewer.view.scale.x > 0.7 and viewer.view.from_canvas((100, 100)) == pytest.approx(under)
    for button, start in (("left", 100), ("middle", 130)):
        canvas.input.pointer_move((start, 100))
        canvas.input.pointer_down((start, 100), button)
        canvas.input.pointer_move((start + 30, 100))
        canvas.input.pointer_up((start + 30, 100), button)
    assert viewer.view.from_canvas((160, 100)) == pytest.approx(under)
    canvas.input.key_down("f")
    canvas.update(0)
    assert (viewer.view.scale.x, viewer.view.position) == (0.5, (20, 20))


def test_other_files_reload_too(tmp_path):
    Image.new("RGB", (4, 4)).save(path := tmp_path / "a.png")
    canvas, viewer = px.PxCanvas2D(), Viewer(path)
    viewer.show_on(canvas)
    watch = viewer.watch()
    for save, broken in ((lambda: path.write_text("x"), True), (lambda: Image.new("RGB", (9, 5)).save(path), False)):
        save()
        watch._notifier.stirred.set()
        canvas.update(0)
        assert (watch.error is not None, viewer._shown.node.size) == (broken, (4, 4) if broken else (9, 5))
    watch.stop()


def test_editing_the_file_changes_the_running_window(scene):
    xdotool = program("xdotool")
    with xvfb() as environment:
        command = [sys.executable, "-m", "pxengine", "view", str(scene)]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            shows = functools.partial(wait_for, process, environment)
            try:
                shows((255, 0, 0))
                scene.write_text(SCENE("lime"))
                shows((0, 255, 0))
                scene.write_text(SCENE("blue")[:-1])
                shows((0, 255, 0), border := (229, 72, 77))
                scene.write_text(SCENE("blue"))
                assert not (shows((0, 0, 255)) == border).all(axis=2).any()
                subprocess.run([xdotool, "mousemove", "300", "300", "key", "Escape"], env=environment, check=True)
                assert process.wait(60) == 0
                assert "not valid TOML" in process.stderr.read()
            finally:
                process.kill()
