#!/usr/bin/env python3
"""Time wrapping prose to a column, beside pyglet, in CPU milliseconds.

Both get the same font file, size and width, and glyphs that are already made. Each run has new text, so that no cache
of shaped runs helps. Timed: from the string to quads ready to upload (pxengine), or to vertex lists (pyglet's Label).
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from pxengine.fonts.font import PxMsdfFont
from pxengine.render.text_block import PxTextBlock

SIZE, WIDTH = 16, 600
WORDS = (
    "the a of and to in that it was for on with as at by from they we she he but not all were when there can "
    "village river lantern officer first find traveller mountain quietly remembered afternoon difficult "
    "You Tower Avalon well-known north-east won't 12 1,500"
)


def prose(length: int, seed: int) -> str:
    """Sentences in paragraphs of about 500 characters."""
    rng, words, parts, total = random.Random(seed), WORDS.split(), [], 0
    while total < length:
        parts.append(" ".join(rng.choices(words, k=rng.randint(6, 24))).capitalize() + rng.choice([". "] * 5 + [".\n"]))
        total += len(parts[-1])
    return "".join(parts)[:length]


def ours(path: str) -> Callable[[str], float]:
    font = PxMsdfFont.load(path)
    return lambda text: PxTextBlock(text, font=font, font_size=SIZE, max_width=WIDTH).px_typeset().size[0, 1] * SIZE


def theirs(path: str) -> Callable[[str], float]:
    import pyglet
    from PIL import ImageFont

    pyglet.options.debug_gl = False
    pyglet.options.headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    window = pyglet.window.Window(visible=False)
    pyglet.font.add_file(path)
    family = ImageFont.truetype(path).getname()[0]
    font = pyglet.font.load(family, SIZE, dpi=72)  # pyglet's font cache is weak

    def wrap(text: str, _keep: object = (window, font)) -> float:
        label = pyglet.text.Label(text, font_name=family, font_size=SIZE, dpi=72, width=WIDTH, multiline=True)
        return float(label.content_height)

    return wrap


def measure(wrap: Callable[[str], float], length: int, runs: int) -> dict[str, float]:
    """The fastest run, and the height in pixels of the last."""
    wrap(prose(5000, 0))
    times = []
    for run in range(runs):
        text, start = prose(length, length + run), time.process_time()
        height = wrap(text)
        times.append(time.process_time() - start)
    return {"ms": round(min(times) * 1000, 1), "height": round(height)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--font", help="a TTF or OTF file; the default font if left out")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    path = arguments.font or str(PxMsdfFont.default().px_origin.source)
    small, large = (measure(ours(path), length, arguments.runs) for length in (100_000, 1_000_000))
    peer = measure(theirs(path), 100_000, arguments.runs)
    report = {"font": Path(path).name, "pxengine_100KB": small, "pxengine_1MB": large, "pyglet_100KB": peer}
    ratios = {"share_of_pyglet": small["ms"] / peer["ms"], "1MB_over_100KB": large["ms"] / small["ms"]}
    print(json.dumps(report | {name: round(ratio, 3) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
