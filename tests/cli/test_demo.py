import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

import pxengine as px
from pxengine.cli.demo import main
from pxengine.devtools.stress import MIN_NODES, StressScene
from tests.support import ROOT, program, render, xvfb


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@settings(max_examples=15)
@given(st.integers(MIN_NODES, 3000))
@example(MIN_NODES)
@example(299)
@example(300)
@example(20_001)
def test_the_scene_has_exactly_the_nodes_asked_for(count):
    scene = StressScene(count)
    scene.update(0.02)
    assert len(list(scene.canvas.root.walk())) == scene.nodes == count


def test_changing_the_count_leaves_nothing_behind():
    scene = StressScene(700)
    scene.populate(400)
    assert len(list(scene.canvas.root.walk())) == 400
    assert np.array_equal(render(scene.canvas), render(StressScene(400).canvas))
    with pytest.raises(ValueError, match="nodes"):
        scene.populate(3)
    assert len(list(scene.canvas.root.walk())) == scene.nodes == 400


def test_every_exhibit_moves_in_one_draw_call():
    scene = StressScene()
    before = render(scene.canvas)
    scene.update(0.1)
    scene.canvas.update(0.1)
    changed = (render(scene.canvas) != before).any(axis=2)
    assert scene.canvas.stats.draw_calls == 1
    bodies = scene.canvas.find("panel").children[1::2]
    assert len(bodies) == 6
    for body in bodies:
        (left, top), (right, bottom) = (map(round, body.to_canvas(corner)) for corner in ((0, 0), body.local_size))
        assert changed[top:bottom, left:right].sum() > 500


def test_the_chain_stays_in_its_card():
    scene = StressScene()
    body = scene.canvas.find("panel").children[3]
    links = list(body.children[-1].walk())
    assert len(links) == 64
    for _ in range(40):
        scene.update(0.37)
        points = np.array([body.from_canvas(link.to_canvas(link.local_size / 2)) for link in links[::4]])
        assert (points > 8).all() and (points < np.array(body.local_size) - 8).all()


def test_hundreds_of_labels_change_every_frame_unless_paused():
    scene = StressScene()
    labels = px.PxNodeArray(node for node in scene.canvas.find("panel").walk() if isinstance(node, px.PxTextNode))
    for paused, expected in ((False, 300), (False, 300), (True, 0)):
        before, scene.paused = np.array(labels.text), paused
        scene.update(1e-4)
        assert (np.array(labels.text) != before).sum() == expected


def test_json_report_and_screenshot(tmp_path, capsys):
    assert main(["--headless", "--frames", "4", "--nodes", "1,234", "--screenshot", "new/a b.png", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["nodes"], report["frames"], report["draw_calls"]) == (1234, 4, 1)
    assert report["renderer"] == px.PxOffscreen(1, 1).renderer and report["compiled"] is px.compiled
    assert report["fps"] > 0 and report["frame_ms"]["p50"] <= report["frame_ms"]["p99"]
    picture = Image.open(tmp_path / "new" / "a b.png")
    assert picture.size == (1280, 720) and len(picture.getcolors(1 << 20)) > 1000


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_runs_offscreen_and_saves_a_picture(tmp_path, capsys):
    assert main(["--frames", "2"]) == 0
    out, err = capsys.readouterr()
    assert "no display" in err and "2,000" in out and "pxengine-stress.png" in out
    assert (tmp_path / "pxengine-stress.png").exists()


@pytest.mark.parametrize("argv", ["--nodes 0", "--nodes lots", "--nodes 99999999", "--frames 0", "--screenshot a.txt"])
def test_bad_options_are_refused_by_name(argv, capsys):
    assert main(argv.split()) == 2
    assert f"argument {argv.split()[0]}: must" in capsys.readouterr().err


def test_an_unwritable_screenshot_keeps_the_report(tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    assert main(["--headless", "--frames", "1", "--nodes", "60", "--screenshot", "file/a.png"]) == 1
    out, err = capsys.readouterr()
    assert "a.png" in err and "FPS" in out and (tmp_path / "file").read_text() == "mine"


def test_keys_change_the_count_in_a_real_window(tmp_path):
    xdotool = program("xdotool")
    with xvfb() as environment:
        command = [sys.executable, ROOT / "demo" / "stress.py", "--nodes", "100", "--json", "--screenshot", "a.png"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as demo:
            try:
                keys = "search --sync --onlyvisible --name pxengine mousemove --window %1 99 99 sleep 1"
                subprocess.run([xdotool, *keys.split()], env=environment, check=True, timeout=60)
                subprocess.run([xdotool, "key", "1", "Up", "Up", "Down", "Escape"], env=environment, check=True)
                report = json.loads(demo.communicate(timeout=60)[0])
            finally:
                demo.kill()
    assert (report["nodes"], report["headless"]) == (1000, False)
    assert Image.open(tmp_path / "a.png").size == (1280, 720)
