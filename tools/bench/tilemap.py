"""Tilemaps beside arcade's: load time, frame time while panning, and memory.

    python tools/bench/tilemap.py [--sides 100 300 1000] [--frames 120] [--engines pxengine arcade]

Each figure comes from a process of its own, which loads the same TMX file (a full layer and one a tenth full, of 16 px
tiles) and pans across it at 1280x720, 4 px a frame. Times are the process's CPU time, and in brackets the clock's.
`load` runs up to the end of the first frame, and `memory` is how far the peak resident size grew. It needs `resource`,
so Linux or macOS.
"""

from __future__ import annotations

import argparse
import base64
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 1280, 720
Frame = Callable[[float, float], None]  # draws with the view's corner there, and waits for the GPU


def write_map(folder: Path, side: int) -> Path:
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 256, (128, 128, 3), np.uint8)).save(folder / "tiles.png")
    layers = ""
    for number, share in enumerate((1.0, 0.1)):
        gids = random.integers(1, 65, (side, side)) * (random.random((side, side)) < share)
        cells = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
        layers += f'<layer id="{number + 1}" name="layer{number}" width="{side}" height="{side}">'
        layers += f'<data encoding="base64" compression="zlib">{cells}</data></layer>'
    path = folder / f"map{side}.tmx"
    path.write_text(
        '<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down" infinite="0" '
        f'width="{side}" height="{side}" tilewidth="16" tileheight="16" nextlayerid="3" nextobjectid="1">'
        '<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="64" columns="8">'
        f'<image source="tiles.png" width="128" height="128"/></tileset>{layers}</map>'
    )
    return path


def start_pxengine() -> Callable[[Path], Frame]:
    import pxengine as px

    target = px.PxOffscreen(WIDTH, HEIGHT)

    def load(path: Path) -> Frame:
        canvas = px.PxCanvas2D(WIDTH, HEIGHT)
        world = canvas.root.add(px.PxWorld())
        world.add(px.PxTilemap.load(path))
        camera = world.add(px.PxCamera2D())

        def frame(x: float, y: float) -> None:
            camera.position = x + WIDTH / 2, y + HEIGHT / 2
            canvas.update(1 / 60)
            target.draw(canvas, clear="black")
            target.finish()

        return frame

    return load


def start_arcade() -> Callable[[Path], Frame]:
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ["ARCADE_HEADLESS"] = "True"
    import arcade

    window = arcade.Window(WIDTH, HEIGHT, visible=False, antialiasing=False)

    def load(path: Path) -> Frame:
        scene, camera = arcade.Scene.from_tilemap(arcade.load_tilemap(path)), arcade.Camera2D()

        def frame(x: float, y: float) -> None:
            camera.position = x + WIDTH / 2, y + HEIGHT / 2
            window.clear()
            camera.use()
            scene.draw(pixelated=True)
            window.ctx.finish()

        return frame

    return load


ENGINES = {"pxengine": start_pxengine, "arcade": start_arcade}


def clocks() -> np.typing.NDArray[np.float64]:
    return np.array([1000 * time.process_time(), 1000 * time.perf_counter()])


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def measure(engine: str, path: Path, frames: int) -> dict[str, list[float]]:
    load = ENGINES[engine]()
    load(path.with_name("map4.tmx"))(0, 0)  # imports and shader compilation are not the map's cost
    memory, start = peak_megabytes(), clocks()
    frame = load(path)
    frame(0, 0)
    loaded = clocks()
    for step in range(frames):
        along = abs(step * 4 % 640 - 320)
        frame(along, along / 2)
    each = (clocks() - loaded) / frames
    return {"load": list(loaded - start), "frame": list(each), "memory": [peak_megabytes() - memory]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sides", type=int, nargs="+", default=[100, 300, 1000], help="cells along the map's side")
    parser.add_argument("--frames", type=int, default=120)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--map", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.map:
        print(json.dumps(measure(options.engines[0], options.map, options.frames)))
        return
    print("| map | engine | load, ms | frame, ms | memory, MB |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        write_map(Path(folder), 4)
        for side in options.sides:
            command = [sys.executable, __file__, f"--map={write_map(Path(folder), side)}", f"--frames={options.frames}"]
            for engine in options.engines:
                run = subprocess.run([*command, "--engines", engine], stdout=subprocess.PIPE, check=True)
                figures = json.loads(run.stdout.splitlines()[-1])
                times = (f"{cpu:.2f} ({wall:.2f})" for cpu, wall in (figures["load"], figures["frame"]))
                print(f"| {side} x {side} | {engine} | {' | '.join(times)} | {figures['memory'][0]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
