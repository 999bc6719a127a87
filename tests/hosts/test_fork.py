"""A forked child either does the job or says to use spawn. Each parent is a fresh process, so a hang costs only it."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")

PARENT = """
import os, signal, sys
import pxengine as px

FONT, canvas = sys.argv[1], px.PxCanvas2D(64, 64)
label = canvas.root.add(px.PxTextNode("Hi"))

def render():
    assert px.PxOffscreen(64, 64).render(canvas).any()

def bake():
    px.bake_font(FONT, "baked", chars="ab", backend="builtin")

def in_child(job):
    if not (child := os.fork()):
        signal.alarm(60)
        try:
            job()
            print("works", flush=True)
        except px.PxError as error:
            print("refused" if "spawn" in str(error) else error, flush=True)
        finally:
            os._exit(0)
    assert os.waitpid(child, 0)[1] == 0, "the child hung or crashed"
"""


@pytest.fixture
def outcomes(tmp_path):
    def run(code):
        command = [sys.executable, "-c", PARENT + code, ROOT / "fonts" / "pixel.ttf"]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout.split()

    return run


def test_a_child_forked_before_opengl_can_draw_and_bake(outcomes):
    assert outcomes("in_child(render); in_child(bake); render()") == ["works"] * 2


def test_a_child_forked_after_opengl_is_told_to_spawn(outcomes):
    code = """
target, app = px.PxOffscreen(64, 64), px.PxApp(canvas)
before, window = target.render(canvas), app.window
for job in render, bake, canvas.draw, target.read, lambda: target.draw(canvas), lambda: app.run(frames=1):
    in_child(job)
in_child(lambda: px.PxApp(px.PxCanvas2D(8, 8)).window)
in_child(target.close)
in_child(lambda: (setattr(label, "text", "Hello"), canvas.update(1), canvas.layout()))
assert (target.render(canvas) == before).all()
"""
    assert outcomes(code) == ["refused"] * 7 + ["works"] * 2


def test_fonts_load_on_both_sides_of_a_fork(outcomes):
    code = """
loading = [px.PxMsdfFont.load_async(FONT, preload="abc") for _ in range(20)]
in_child(lambda: loading[-1].result())
in_child(lambda: px.PxMsdfFont.load_async(FONT).result().preload("xyz").result())
assert px.PxMsdfFont.load_async(FONT).result().has("a")
"""
    assert outcomes(code) == ["works"] * 2
