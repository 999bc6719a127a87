#!/usr/bin/env python3
"""The slowest frames in a minute of demo/strategy.py, in which the pointer roams and every window and dialog opens.

Each is a whole frame with the wait for the GPU. The shaders and the first frame count as loading.
"""

from __future__ import annotations

import argparse
import math
import runpy
import statistics
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tools"), str(ROOT / "demo")]

import pxengine as px  # noqa: E402
from bench.peers.base import GLPeer  # noqa: E402
from bench.run import installed_font  # noqa: E402

KEY_EVERY = 60  # frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=3600)
    frames, window = parser.parse_args().frames, GLPeer(str(installed_font()))
    demo = runpy.run_path(str(ROOT / "demo" / "strategy.py"))
    realm = demo["Realm"]()
    canvas = demo["Screen"](realm).canvas
    keys = [*realm.settings.keys.values(), "gamepad_start", "escape"]
    canvas.split_draws = "auto"  # as the demo has it
    canvas.prepare_shaders()
    canvas.draw()
    window.finish()
    times = []
    for frame in range(1, frames + 1):
        key = None if frame % KEY_EVERY else keys[(frame // KEY_EVERY - 1) % len(keys)]
        start = time.perf_counter()
        canvas.input.pointer_move((640 + 600 * math.sin(frame / 97), 360 + 340 * math.sin(frame / 61)))
        if key:
            canvas.input.key_down(key)
            canvas.input.key_up(key)
        window.begin()
        canvas.update(1 / 60)
        canvas.draw()
        window.finish()
        times.append(((time.perf_counter() - start) * 1000, frame, key))
    print(f"{window.renderer}, compiled: {px.compiled}; median {statistics.median(ms for ms, _, _ in times):.2f} ms")
    for ms, frame, key in sorted(times, reverse=True)[:5]:
        print(f"{ms:6.1f} ms  frame {frame}" + (f", {key} pressed" if key else ""))


if __name__ == "__main__":
    main()
