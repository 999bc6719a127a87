#!/usr/bin/env python3
"""Time moving sprites beside arcade's, and stepping animators and particles, in median CPU milliseconds a frame.

Every sprite gets a new position, rotation and scale each frame, from numbers worked out beforehand. Timed is the update
cost: setters, layout and upload, without the draw call. arcade is timed through its `Sprite` objects, in a process of
its own.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import pxengine as px
from pxengine.core.arrays import Array

WIDTH, HEIGHT, DT = 1280, 720, 1 / 60
ART = np.random.default_rng(0).integers(0, 256, (16, 128, 4), np.uint8)


def poses(count: int) -> list[tuple[Array, Array, Array]]:
    rng = np.random.default_rng(1)
    return [
        (rng.random((count, 2)) * (WIDTH, HEIGHT), rng.uniform(0, 360, count), rng.uniform(0.5, 2, count)) for _ in "ab"
    ]


def median_ms(frame: Callable[[int], object], frames: int) -> float:
    times = []
    for index in range(frames + 2):
        start = time.process_time()
        frame(index)
        times.append(time.process_time() - start)
    return round(1000 * statistics.median(times[2:]), 3)


def update_cost(canvas: px.PxCanvas2D, change: Callable[[int], object], frames: int) -> dict[str, float]:
    def frame(index: int) -> None:
        change(index)
        canvas.update(DT)
        canvas.draw()
        target.finish()

    with px.PxOffscreen(WIDTH, HEIGHT) as target, target.bound(), mock.patch("pxengine.gpu.context.Context.draw_quads"):
        return {"ms": median_ms(frame, frames), "bytes_uploaded": canvas.stats.bytes_uploaded}


def sprites(count: int, frames: int, *, interpolated: bool = False) -> dict[str, float]:
    canvas, steps = px.PxCanvas2D(WIDTH, HEIGHT), poses(count)
    array = px.PxNodeArray.images(canvas.root, count, ART[:, :16], pivot=(0.5, 0.5))
    stepper = px.PxFixedStepNode(alpha=0.5)
    if interpolated:
        canvas.root.add(stepper).track(array)

    def move(index: int) -> None:
        if interpolated:
            stepper.snapshot()
        array.position, array.rotation, array.scale = steps[index % 2]

    return update_cost(canvas, move, frames)


def animators(count: int, frames: int, fps: float) -> dict[str, float]:
    """Each node has an animator of its own."""
    canvas, sheet = px.PxCanvas2D(WIDTH, HEIGHT), px.PxSpriteSheet.grid(ART, 16)
    sheet.add_clip("run", fps=fps)
    for start in np.random.default_rng(2).random(count).tolist():
        px.PxSpriteAnimator(canvas.root.add(px.PxImageNode()), sheet).play("run", start=start)
    return {"tick_ms": median_ms(lambda _: canvas.update(DT), frames), **update_cost(canvas, lambda _: None, frames)}


def particles(count: int, frames: int) -> dict[str, float]:
    canvas = px.PxCanvas2D(WIDTH, HEIGHT)
    look: dict[str, Any] = {
        "image": ART[:, :16],
        "gravity": (0, 90),
        "drag": 1,
        "spin": (-90, 90),
        "opacity_over_life": [1, 0],
    }
    canvas.root.add(px.PxParticleNode(rate=count, max_particles=2 * count, seed=0, **look)).advance(1)
    return update_cost(canvas, lambda _: None, frames)


def arcade_sprites(count: int, frames: int) -> dict[str, float]:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["ARCADE_HEADLESS"] = "1"
    import arcade
    from PIL import Image

    window, texture = arcade.Window(WIDTH, HEIGHT, visible=False), arcade.Texture(Image.fromarray(ART[:, :16]))
    listed = arcade.SpriteList(capacity=count)
    listed.extend([arcade.Sprite(texture) for _ in range(count)])
    steps = [list(zip(map(tuple, xy.tolist()), a.tolist(), s.tolist(), strict=True)) for xy, a, s in poses(count)]

    def frame(index: int) -> None:
        for sprite, (xy, angle, scale) in zip(listed, steps[index % 2], strict=True):
            sprite.position, sprite.angle, sprite.scale = xy, angle, scale
        listed.write_sprite_buffers_to_gpu()
        window.ctx.finish()

    return {"ms": median_ms(frame, frames)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sprites", type=int, default=100_000)
    parser.add_argument("--animators", type=int, default=10_000)
    parser.add_argument("--particles", type=int, default=10_000)
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--arcade-only", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.arcade_only:
        print(json.dumps(arcade_sprites(options.sprites, max(3, options.frames // 5))))
        return
    results = {
        "sprites": sprites(options.sprites, options.frames),
        "sprites, interpolated": sprites(options.sprites, options.frames, interpolated=True),
        "animators at 12 fps": animators(options.animators, options.frames, 12),
        "animators at 60 fps": animators(options.animators, options.frames, 60),
        "particles": particles(options.particles, options.frames),
    }
    peer = subprocess.run([sys.executable, *sys.argv, "--arcade-only"], capture_output=True, text=True, check=False)
    if peer.returncode:
        print(f"arcade did not run: {peer.stderr.strip().splitlines()[-1:]}", file=sys.stderr)
    else:
        theirs = results["arcade's sprites"] = json.loads(peer.stdout.splitlines()[-1])
        results["sprites"]["times_faster"] = round(theirs["ms"] / max(results["sprites"]["ms"], 1e-3), 1)
    if options.json:
        print(json.dumps(results))
        return
    for name, figures in results.items():
        print(f"{name:24}", "  ".join(f"{key} {value:,}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
