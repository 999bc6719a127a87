"""Every demo builds, updates and draws."""

import ast
import logging
import runpy
import subprocess
import sys

import numpy as np
import pytest

from tests.support import ROOT, listed_font, program, render, xvfb

DEMOS = ROOT / "demo"
FONTS_FOR_TEXT = ("NotoSansArabic-Regular.ttf", "NotoSansCJK-Regular.ttc", "NotoColorEmoji.ttf")


def has_build(path):
    return any(getattr(node, "name", None) == "build" for node in ast.parse(path.read_bytes()).body)


@pytest.mark.parametrize("path", list(filter(has_build, sorted(DEMOS.glob("*.py")))), ids=lambda path: path.stem)
def test_demo_draws_without_warnings(path, tmp_path, monkeypatch, caplog):
    for font in FONTS_FOR_TEXT if path.stem == "text" else ():
        listed_font(font)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(DEMOS)
    canvas, update = runpy.run_path(str(path))["build"]()
    for _ in range(10):
        if update is not None:
            update(0.05)
        canvas.update(0.05)
    pixels = render(canvas)
    assert canvas.stats.draw_calls >= 1
    assert len(np.unique(pixels.view(np.uint32))) > 16
    assert pixels[..., :3].any(axis=2).mean() > 0.01
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []


@pytest.mark.skipif(sys.platform != "linux", reason="hides the fonts through fontconfig")
def test_the_text_demo_gives_a_hint_on_a_machine_without_fonts(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{tmp_path}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    code = """
import runpy, pxengine as px
canvas, _ = runpy.run_path("demo/text.py")["build"]()
px.PxOffscreen(64, 36).render(canvas)
print(canvas.find("advice").text, canvas.stats.draw_calls)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Noto" in done.stdout and done.stdout.split()[-1] == "1"


def test_the_text_demo_pans_zooms_and_rotates():
    code = """
import runpy, subprocess, sys, pxengine as px
demo = runpy.run_path("demo/text.py")
canvas = px.PxCanvas2D(400, 300, reference_size=(800, 600))
sheet = canvas.root.add(px.PxNode2D(dock="center", size=(700, 500)))
app = px.PxApp(canvas)
apply_keys = demo["steer"](app)
app.window.set_location(0, 0)

def send(words):
    subprocess.run([sys.argv[1], *words.split()], check=True)

def script():
    yield from range(5)
    spot = sheet.from_canvas((100, 100))
    send("mousemove 100 100 mousedown 1 mousemove 130 120 mouseup 1 click 4")
    while sheet.scale.x == 1:
        yield
    x, y = sheet.to_canvas(spot)
    assert abs(x - 130) < 0.5 and abs(y - 120) < 0.5 and sheet.scale.x > 1, (x, y)
    send("keydown e")
    while sheet.rotation <= 0:
        yield
    send("keyup e key r")
    while sheet.rotation:
        yield
    assert sheet.position == (0, 0) and sheet.scale == (1, 1)
    app.stop()

steps = script()
app.run(lambda dt: (apply_keys(dt), next(steps, None)))
"""
    with xvfb() as environment:
        command = [sys.executable, "-c", code, program("xdotool")]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
