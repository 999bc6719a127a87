"""`pxengine demo`: run the stress scene in a window or offscreen, and report how fast it drew."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from pxengine.cli.pictures import picture_path, save_picture
from pxengine.cli.running import run_command
from pxengine.devtools.stress import BACKGROUND, DEFAULT_NODES, MAX_NODES, MIN_NODES, PRESETS, SIZE, StressScene
from pxengine.gpu.platform import has_display
from pxengine.hosts.app import PxApp
from pxengine.hosts.offscreen import PxOffscreen
from pxengine.kernel import compiled

OFFSCREEN_SECONDS = 3.0
DEFAULT_PICTURE = Path("pxengine-stress.png")
WARM_UP_FRAMES = 3  # shaders compile and glyphs are made in these


def main(argv: Sequence[str] | None = None) -> int:
    """Run the demo on `argv`, by default the command line, and return its exit status."""
    return run_command(_parser(), argv, _run)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stress.py" if sys.argv[0].endswith("stress.py") else "pxengine demo",
        description="Draw a busy scene and report the frame rate. With no display, it runs offscreen.",
        epilog="Keys: Up and Down double and halve the nodes, 1 to 5 pick a count, Space pauses, Esc quits.",
    )
    add = parser.add_argument
    add("--nodes", type=_whole(MIN_NODES, MAX_NODES), default=DEFAULT_NODES, metavar="N", help="default: %(default)s")
    add("--frames", type=_whole(1, 10**9), metavar="N", help="stop after timing this many frames")
    add("--headless", action="store_true", help="draw offscreen for a few seconds, even if there is a display")
    add(
        "--screenshot",
        type=picture_path,
        metavar="FILE",
        help=f"save the last frame (offscreen default: {DEFAULT_PICTURE})",
    )
    add("--vsync", action="store_true", help="wait for the display, which caps the frame rate")
    add("--json", action="store_true", help="print the report as JSON")
    return parser


def _whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and len(digits) < 20 and least <= int(digits) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least:,} to {most:,}, not {text!r}")
        return int(digits)

    return parse


def _run(args: argparse.Namespace) -> None:
    scene = StressScene(args.nodes)
    offscreen = args.headless or not has_display()
    if offscreen and not args.headless:
        print("There is no display, so the demo runs offscreen.", file=sys.stderr)
    times = _run_offscreen(scene, args.frames) if offscreen else _run_in_window(scene, args.frames, args.vsync)
    milliseconds = np.array(times) * 1e3
    report: dict[str, Any] = {
        "fps": round(len(times) / sum(times), 1) if times else 0.0,
        "frame_ms": {f"p{p}": round(float(np.percentile(milliseconds, p)), 3) for p in (50, 95, 99) if times},
        "frames": len(times),
        "nodes": scene.nodes,
        "quads": scene.canvas.stats.quads,
        "draw_calls": scene.canvas.stats.draw_calls,
        "renderer": scene.renderer,
        "compiled": compiled,
        "headless": offscreen,
        "screenshot": None,
    }
    try:
        if picture := args.screenshot or (DEFAULT_PICTURE if offscreen else None):
            save_picture(scene.canvas, BACKGROUND, picture)
            report["screenshot"] = str(picture)
    finally:  # a picture that can't be saved must not cost the measurement
        print(json.dumps(report) if args.json else _describe(report))


def _run_offscreen(scene: StressScene, frames: int | None) -> list[float]:
    with PxOffscreen(*SIZE) as target:
        scene.renderer = target.renderer

        def frame(dt: float) -> float:
            start = perf_counter()
            scene.update(dt)
            scene.canvas.update(dt)
            target.draw(scene.canvas, BACKGROUND)
            target.finish()
            return perf_counter() - start

        times = [[frame(0.0) for _ in range(WARM_UP_FRAMES + 1)][-1]]
        end = perf_counter() + OFFSCREEN_SECONDS
        while len(times) <= frames if frames else perf_counter() < end:
            times.append(frame(times[-1]))
    return times[1:]


def _run_in_window(scene: StressScene, frames: int | None, vsync: bool) -> list[float]:
    """Frame times since the node count last changed."""
    app = PxApp(scene.canvas, "pxengine stress test", background=BACKGROUND, vsync=vsync)
    window, times = app.window, list[float]()
    from pyglet.window import key

    with PxOffscreen(1, 1) as probe:
        scene.renderer = probe.renderer

    def on_key_press(symbol: int, modifiers: int) -> None:
        nodes = scene.nodes
        if symbol in (key.UP, key.PLUS, key.EQUAL, key.NUM_ADD):
            nodes = min(nodes * 2, MAX_NODES)
        elif symbol in (key.DOWN, key.MINUS, key.NUM_SUBTRACT):
            nodes = max(nodes // 2, MIN_NODES)
        elif 0 <= symbol - key._1 < len(PRESETS):
            nodes = PRESETS[symbol - key._1]
        elif symbol == key.SPACE:
            scene.paused = not scene.paused
        if nodes != scene.nodes:
            scene.populate(nodes)
            times.clear()

    def update(dt: float) -> None:
        times.append(dt)
        scene.update(dt)
        if frames and len(times) >= frames + WARM_UP_FRAMES:
            app.stop()

    window.push_handlers(on_key_press=on_key_press)
    app.run(update)
    return times[WARM_UP_FRAMES:]


def _describe(report: dict[str, Any]) -> str:
    percentiles = ", ".join(f"{name} {value:.2f} ms" for name, value in report["frame_ms"].items())
    rows = {
        "FPS": f"{report['fps']:,} over {report['frames']:,} frames",
        "frame time": percentiles,
        "nodes": f"{report['nodes']:,} ({report['quads']:,} quads)",
        "draw calls": str(report["draw_calls"]),
        "renderer": report["renderer"],
        "kernel": "compiled" if report["compiled"] else "plain Python",
        "picture": report["screenshot"],
    }
    return "\n".join(f"{name:<12}{value}" for name, value in rows.items() if value)
