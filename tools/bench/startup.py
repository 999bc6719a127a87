#!/usr/bin/env python3
"""CPU time from starting Python to the first frame of a menu, with the driver's shader cache warm.

To time another checkout, put it on PYTHONPATH.
"""

from __future__ import annotations

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.process import Launcher

RUNS = 5
MENU = """
import time
import pxengine as px

canvas, target = px.PxCanvas2D(1280, 720), px.PxOffscreen(1280, 720)
buttons = [px.PxButton(text) for text in ("New game", "Continue", "Options", "Quit")]
canvas.root.add(px.PxPanel(px.PxLabel("Ember Vale", font_size=28), *buttons, px.PxSlider(), dock="center"))
target.draw(canvas)
target.finish()
print(time.process_time() * 1000, f"{target.renderer}, compiled: {getattr(px, 'compiled', False)}")
"""


def main() -> None:
    with Launcher() as launcher:
        one_thread = {"OPENBLAS_NUM_THREADS": "1"}  # numpy's idle threads would count too
        _, *runs = (launcher.run([sys.executable, "-P", "-c", MENU], one_thread).split(" ", 1) for _ in range(RUNS + 1))
    print(f"{statistics.median(float(ms) for ms, _ in runs):.0f} ms on {runs[0][1].strip()}")


if __name__ == "__main__":
    main()
