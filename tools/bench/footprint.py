#!/usr/bin/env python3
"""What nodes and glyphs cost in memory and time as their number grows, and what importing costs.

Each figure comes from a process of its own. Memory is all that Python and numpy have gained by the end of the first
frame, spare room included; a glyph's share includes its label's node and string. Times are CPU time without the draw
call: `build` runs to the end of the first frame, and `update` is a frame that moves every node or changes every label.
"""

from __future__ import annotations

import gc
import statistics
import sys
import time
import tracemalloc
from pathlib import Path
from typing import Any
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

import pxengine as px
from bench.process import Launcher

COUNTS, LABEL, FRAMES = (10_000, 100_000, 1_000_000), 50, 9
IMPORTS = ("import numpy", "import pxengine", "from pxengine import PxCanvas2D, PxRectNode, PxTextNode")


def values(kind: str, count: int, frame: int) -> Any:
    if kind == "nodes":
        return np.full((count, 2), float(frame))
    return [f"{frame * 7 + label:0{LABEL}d}" for label in range(count // LABEL)]


def build(kind: str, count: int, target: px.PxOffscreen) -> tuple[px.PxCanvas2D, px.PxNodeArray]:
    canvas = px.PxCanvas2D()
    if kind == "nodes":
        array = px.PxNodeArray.rects(canvas.root, count, size=(6, 6))
    else:
        array = px.PxNodeArray([canvas.root.add(px.PxTextNode(text)) for text in values(kind, count, 0)])
    target.draw(canvas)
    return canvas, array


def measure(what: str, kind: str, count: int) -> str:
    with px.PxOffscreen(1, 1) as target, mock.patch("pxengine.gpu.context.Context.draw_quads", lambda *_: None):
        build(kind, 12 * LABEL, target)  # loads the modules, the shader and the digits
        if what == "memory":
            tracemalloc.start()
        start = time.process_time()
        canvas, array = build(kind, count, target)
        if what == "memory":
            gc.collect()
            return f"{tracemalloc.get_traced_memory()[0] / count:10.0f}"
        times = [time.process_time() - start]
        for frame in range(1, FRAMES + 1):
            new, start = values(kind, count, frame), time.process_time()
            setattr(array, "position" if kind == "nodes" else "text", new)
            target.draw(canvas)
            times.append(time.process_time() - start)
        return f"{times[0] * 1e3:10.1f} {statistics.median(times[1:]) * 1e3:10.2f}"


def main() -> None:
    with Launcher() as launcher:
        print(f"{'':16} {'bytes each':>10} {'build ms':>10} {'update ms':>10}")
        for kind in ("nodes", "glyphs"):
            for count in COUNTS:
                cells = (
                    launcher.run([sys.executable, __file__, what, kind, str(count)]) for what in ("memory", "time")
                )
                print(f"{count:9,} {kind:6}", *(cell.rstrip() for cell in cells), flush=True)
        for statement in IMPORTS:
            code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
            runs = [float(launcher.run([sys.executable, "-c", code], {"PYTHONPATH": sys.path[1]})) for _ in range(8)]
            print(f"{statistics.median(runs[1:]) * 1e3:7.1f} ms  {statement}")


if __name__ == "__main__":
    if sys.argv[1:2] in (["memory"], ["time"]):
        print(measure(sys.argv[1], sys.argv[2], int(sys.argv[3])))
    elif sys.argv[1:]:
        print(__doc__)
    else:
        main()
