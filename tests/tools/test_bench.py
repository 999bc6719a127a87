"""The benchmark draws the same scene everywhere and judges fairly. No timing is asserted."""

import importlib
import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

import pxengine as px
from tests.support import ROOT, system_font


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return lambda name: importlib.import_module(f"bench.{name}")


def run(folder, options):
    command = [sys.executable, ROOT / "tools/bench/run.py", "--font", system_font("DejaVuSans.ttf"), *options.split()]
    done = subprocess.run(
        [*command, "--seconds", "0", "--rounds", "1", "--json", "out.json"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "out.json").read_text())["results"], done.stdout


def result(workload, peer, ms, n, renderer="A GPU"):
    return {"workload": workload, "peer": peer, "n": n, "frame_ms": ms, "update_ms": ms / 2, "renderer": renderer}


def test_pxengine_draws_what_pyglet_does(tmp_path, bench):
    options = "--peers pyglet pxengine pxengine-arrays --workloads rects labels --n 20 --chart c.png --pictures p"
    results, printed = run(tmp_path, options + " --markdown")
    ours = [r for r in results if r["peer"] != "pyglet"]
    assert len(ours) == 4 and all(r["likeness"] > 0.9 and r["draw_calls"] == 1 for r in ours)
    assert bench("run").likeness(tmp_path / "p/rects-pyglet.png", tmp_path / "p/labels-pyglet.png") < 0.3
    assert "| rects " in printed and "not judged" in printed
    assert len(Image.open(tmp_path / "c.png").getcolors(1 << 20)) > 100


def test_our_own_workloads_run(tmp_path):
    results, _ = run(tmp_path, "--peers pxengine --workloads labels-baked waving churn icons chart --n 30")
    assert [r["draw_calls"] for r in results] == [1] * 5
    assert [r["compiled"] for r in results] == [px.compiled] * 5


def test_a_baseline_is_timed_from_its_own_files(tmp_path):
    shutil.copytree(ROOT / "pxengine", tmp_path / "old" / "pxengine")
    options = ["--baseline", tmp_path / "old", "--seconds", "0", "--turns", "1", "--json", tmp_path / "out.json"]
    command = [sys.executable, ROOT / "tools/bench/compare.py", "edit", "setters", *options]
    printed = subprocess.check_output([*command, "--font", system_font("DejaVuSans.ttf")], cwd=ROOT, text=True)
    about, seconds = json.loads((tmp_path / "out.json").read_text()).values()
    assert about["baseline"]["file"].startswith(str(tmp_path)) and about["this checkout"]["file"] == px.__file__
    assert set(seconds["edit"]["baseline"]) == {"update", "layout"}
    assert "rect.scale = floats" in printed and about["baseline"]["renderer"] in printed


@pytest.mark.parametrize("name", ["open", "edit", "theme", "type", "build", "key"])
def test_each_screen_changes_as_it_says(bench, name):
    def shown():
        canvas.layout()
        return canvas.theme, [(node, getattr(node, "text", None)) for node in canvas.root.walk()]

    canvas = px.PxCanvas2D(1280, 720)
    edit, before = getattr(bench("screens").PxScreens(canvas), name)(), shown()
    edit()
    assert shown() != before and len(shown()[1]) == len(before[1])
    assert name != "key" or canvas.root.children[0].local_size.y > 1000


def test_ratios_are_the_right_way_up(bench):
    times = {"this checkout": {"update": 0.002}, "baseline": {"update": 0.01}, "ImGui": {"update": 0.001}}
    about = {"this checkout": {"renderer": "A GPU", "file": "/a/pxengine/__init__.py", "compiled": True}}
    printed = bench("compare").describe({"edit": times}, about, markdown=False)
    assert printed.splitlines()[2].split() == ["edit", "update", "2", "10", "5", "1", "2"]


def test_a_peer_that_is_not_installed_is_reported(bench, monkeypatch, capsys):
    monkeypatch.setitem(bench("peers").PEERS, "skia", bench("peers").Entry("Skia", "skia.Skia", "not_a_package"))
    assert bench("run").main(["--peers", "skia", "--font", str(system_font("DejaVuSans.ttf"))]) == 0
    assert "not installed" in capsys.readouterr().out


def test_targets_are_met_and_missed(bench):
    results = [result("labels", peer, ms, 1000) for peer, ms in {"pxengine": 1, "pyglet": 150, "imgui": 0.8}.items()]
    verdicts = [(v["target"], v["measured"], v["verdict"]) for v in bench("targets").judge(results)]
    assert verdicts == [
        ("100x faster than pyglet", "150.0x", "met"),
        ("at most 0.9x imgui", "1.25x", "missed"),
    ]


def test_a_software_renderer_has_its_own_targets(bench):
    times = {"pxengine": 30, "pyglet": 20, "gl": 10, "pygame": 1}
    (verdict,) = bench("targets").judge([result("static", peer, ms, 2000, "llvmpipe") for peer, ms in times.items()])
    assert verdict["target"].startswith("at most 1.4x gl")
    assert (verdict["measured"], verdict["verdict"]) == ("3.00x", "missed")


def test_rounds_give_the_median_of_each_time_and_any_failure(bench):
    middle = bench("run").middle
    rounds = [{"frame_ms": frame, "update_ms": None, "p99_ms": p99} for frame, p99 in ((2, 3), (1, 9), (7, 4))]
    assert middle(rounds) == {"frame_ms": 2, "update_ms": None, "p99_ms": 4}
    assert middle([*rounds, {"error": "no"}]) == {"error": "no"}
