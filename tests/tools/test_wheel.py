"""The wheel works away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile

import fontpkg_inter

import pxengine as px
from tests.support import ROOT, module


def test_an_installed_wheel_runs_the_demo_and_the_baker(tmp_path):
    module("hatchling")
    site = tmp_path / "site"

    def run(*command, cwd=tmp_path):
        done = subprocess.run(
            command, cwd=cwd, env={**os.environ, "PYTHONPATH": str(site)}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    sources = {path for path in (ROOT / "pxengine").rglob("*") if path.is_file() and "__pycache__" not in path.parts}
    assert packed == {path.relative_to(ROOT).as_posix() for path in sources}

    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel)
    where = run(
        sys.executable, "-c", "import pxengine as px; assert px.PxMsdfFont.pixel().has('é'); print(px.__file__)"
    )
    assert where.startswith(str(site))
    (command,) = site.glob("*/pxengine.exe" if os.name == "nt" else "bin/pxengine")
    report = json.loads(run(command, "demo", "--headless", "--frames", "2", "--json"))
    assert (report["nodes"], report["draw_calls"]) == (2000, 1) and (tmp_path / report["screenshot"]).exists()
    run(command, "bake", fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf", "-o", "ui", "--chars", "Hi")
    assert px.PxMsdfFont.load(tmp_path / "ui.json").has("H")
