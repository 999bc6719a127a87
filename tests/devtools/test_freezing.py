"""Freezes a game against the built wheel, and runs it with neither the wheel nor its own sources left."""

import shutil
import subprocess
import sys
import zipfile

import numpy as np
from PIL import Image

import pxengine as px
from tests.support import ROOT, module, xvfb

NOT_THE_GAME_S = ("accesskit", "glfw", "icu4py", "pygame", "pyphen")  # extras, which only we have installed
SCENE = """version = 1
[scene.panel]
type = "Panel"
dock = "fill"
score = { type = "Text", font_size = 32, bind.text = "Score {score}" }
pixel = { type = "Text", text = "PIXEL", font = "pixel", font_size = 24 }
styled = { type = "Text", text = "[b]Bold[/b] [i]café[/i] q\\u0301", markup = true, outline_width = 1 }
woff = { type = "Text", text = "WOFF", font = "own.woff2", font_size = 24 }
map = { type = "Tilemap", map = "level.tmx" }
go = { type = "Button", text = "Go", icon = "icon.png" }
"""
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="icon.png" width="8" height="8"/></tileset>
<layer name="l" width="1" height="1"><data encoding="base64" compression="zstd">KLUv/SAEIQAAAQAAAA==</data></layer>
</map>"""
GAME = """
import sys
from importlib import resources

import numpy as np
import pxengine as px

state = {"score": 0}
canvas = px.PxCanvas2D(320, 280)
hud = canvas.root.add(px.load_scene(resources.files("art") / "hud.toml", state, watch=True))
hud.connect("go", on_click=lambda: state.update(score=1200))
app, frames = px.PxApp(canvas), []


def update(dt):
    frames.append(dt)
    if len(frames) == 2:
        point = hud["go"].to_canvas((5, 5))
        canvas.input.pointer_down(point), canvas.input.pointer_up(point), canvas.input.pointer_move((0, 0))
        canvas.update(9)
    elif len(frames) == 4:
        with px.PxOffscreen(320, 280) as target:
            np.save(sys.argv[1], target.render(canvas))
        print(hud["score"].text, bool(px.PxMsdfFont.system("DejaVu Sans")) if sys.platform == "linux" else True)
        print(px.__file__, px.compiled, 'cython' in sys.modules)
        app.stop()


app.run(update=update)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-4000:]
    return done


def write_game(folder):
    from fontTools.ttLib import woff2

    (art := folder / "art").mkdir(parents=True)
    for name, text in {"art/__init__.py": "", "art/hud.toml": SCENE, "art/level.tmx": MAP, "game.py": GAME}.items():
        (folder / name).write_text(text, encoding="utf-8")
    Image.new("RGB", (8, 8), "orange").save(art / "icon.png")
    woff2.compress(ROOT / "fonts" / "pixel.ttf", art / "own.woff2")


def test_a_frozen_game_draws_what_the_plain_one_does(tmp_path):
    module("PyInstaller")
    site, game = tmp_path / "site", tmp_path / "game"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    write_game(game)
    with xvfb() as environment:
        environment["PYTHONPATH"] = str(site)
        plain = run(sys.executable, "game.py", tmp_path / "plain.npy", cwd=game, env=environment)
        assert str(site) in plain.stdout
        display, environment["PYINSTALLER_CONFIG_DIR"] = environment.pop("DISPLAY"), str(tmp_path / "cache")
        freeze = "-m", "PyInstaller", "game.py", "--add-data", "art:art", "--hidden-import", "art"
        freeze += tuple(f"--exclude-module={name}" for name in NOT_THE_GAME_S)
        run(sys.executable, *freeze, "--distpath", tmp_path / "dist", cwd=game, env=environment)
        shutil.rmtree(site), shutil.rmtree(game)
        frozen = run(tmp_path / "dist/game/game", tmp_path / "frozen.npy", cwd=tmp_path, env={"DISPLAY": display})
    assert frozen.stdout.startswith(f"Score 1200 True\n{tmp_path / 'dist'}") and frozen.stderr == plain.stderr
    assert plain.stdout.split()[-2] == str(px.compiled)
    assert frozen.stdout.split()[-2:] == [str(px.compiled), str(not px.compiled)]
    pixels = np.load(tmp_path / "frozen.npy")
    assert (pixels[..., :3] > 200).all(axis=2).sum() > 1000
    assert np.abs(pixels.astype(int) - np.load(tmp_path / "plain.npy")).max() <= 2
    assert "Open Font License" in next((tmp_path / "dist").rglob("fontpkg_inter/LICENSE")).read_text(encoding="utf-8")
    assert "MIT" in next((tmp_path / "dist").rglob("pxengine-*/licenses/LICENSE")).read_text(encoding="utf-8")
