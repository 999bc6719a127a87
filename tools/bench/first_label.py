#!/usr/bin/env python3
"""Time from a ready OpenGL context to the first label in the default font being drawn, each run in a new process.

It covers loading the text and font modules, opening the font, compiling shaders, generating glyphs and drawing.
A cold run turns the driver's shader cache off, as on a player's first launch.
"""

from __future__ import annotations

import argparse
import json
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.process import Launcher

COLD = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}


def once() -> None:
    import pxengine as px
    from pxengine.gpu import context

    with px.PxOffscreen(640, 360) as target:
        canvas = px.PxCanvas2D(640, 360)
        wall, cpu = time.perf_counter(), time.process_time()
        canvas.root.add(px.PxTextNode("Hello, world! 0123456789", font_size=32, dock="center"))
        target.draw(canvas, clear="black")
        target.finish()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        if not target.read()[..., 0].any():
            sys.exit("the label was not drawn")
        print(json.dumps({"wall_ms": wall * 1000, "cpu_ms": cpu * 1000, "renderer": context.current().renderer}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="the fastest counts")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--once", action="store_true", help="one run in this process")
    args = parser.parse_args()
    if args.once:
        return once()
    results = {}
    with Launcher() as launcher:
        launcher.run(command := [sys.executable, __file__, "--once"])  # fills the caches
        for name, variables in (("warm", {}), ("cold", COLD)):
            runs = [json.loads(launcher.run(command, variables)) for _ in range(args.runs)]
            results[name] = min(runs, key=lambda run: run["wall_ms"])
    if args.json:
        return print(json.dumps(results))
    print(results["warm"]["renderer"])
    for name, run in results.items():
        print(f"{name} shader cache {run['wall_ms']:6.0f} ms wall {run['cpu_ms']:6.0f} ms CPU")


if __name__ == "__main__":
    main()
