#!/usr/bin/env python3
"""Compare folders of SVG files, as pxengine draws them, with resvg.

Errors are means over the picture, of 255: in alpha, and in the worst channel of premultiplied colour. resvg takes four
samples down a pixel and flattens small curves coarsely, so at small sizes it is nearer the truth with `--finer 16`.
"""

from __future__ import annotations

import argparse
import io
import logging
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
import resvg_py
from PIL import Image

import pxengine as px
from pxengine.core.arrays import Array

ALPHA, COLOR = 1.5, 3.0  # the most that still counts as a match


def both(svg: px.PxSvg, markup: str, width: int, finer: int = 1) -> tuple[Array, Array]:
    """Our picture and resvg's, premultiplied, with `currentColor` black. resvg draws `finer` times as large."""
    png = resvg_py.svg_to_bytes(markup, width=width * finer, dpi=96, skip_system_fonts=True)
    theirs = Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa").reduce(finer)
    canvas = px.PxCanvas2D(*theirs.size)
    canvas.root.add(px.PxSvgNode(svg, size=theirs.size, color="black"))
    with px.PxOffscreen(*theirs.size) as target:
        ours = Image.fromarray(target.render(canvas, clear="transparent"))
    return np.asarray(ours.convert("RGBa")), np.asarray(theirs)


def errors(ours: Array, theirs: Array) -> tuple[float, float]:
    apart = np.maximum(ours, theirs) - np.minimum(ours, theirs)
    means = [float(apart[..., channel].sum(dtype=np.uint32)) / apart[..., 0].size for channel in range(4)]
    return means[3], max(means[:3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[24, 128, 1024], metavar="WIDTH")
    parser.add_argument("--worst", type=Path, metavar="FOLDER", help="save the worst of each, ours above resvg's")
    parser.add_argument("--finer", type=int, default=1, metavar="N", help="average N x N of resvg's pixels for each")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth file")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    pictures: dict[Path, px.PxSvg] = {}

    def compared(file: Path, size: int) -> tuple[Array, Array]:
        return both(pictures[file], file.read_text("utf-8"), size, args.finer)

    for folder in args.folders:
        pictures = {file: px.PxSvg(file) for file in sorted(folder.glob("*.svg"))[:: args.every]}
        for size in args.sizes:
            found = {file: errors(*compared(file, size)) for file in pictures}
            alpha, color = np.array(list(found.values())).T
            worst = sorted(found, key=lambda file: -max(found[file]))[:8]
            print(
                f"{folder.name} at {size} px: of {len(found)}, {np.mean(alpha <= ALPHA):.1%} match in alpha (median "
                f"{np.median(alpha):.2f}) and {np.mean(color <= COLOR):.1%} in colour ({np.median(color):.2f}); worst:",
                ", ".join(f"{file.stem} {max(found[file]):.2f}" for file in worst),
                flush=True,
            )
            if args.worst:
                pairs = [np.vstack(compared(file, size)) for file in worst]
                rows = np.hstack([pair[: min(map(len, pairs))] for pair in pairs])
                args.worst.mkdir(parents=True, exist_ok=True)
                Image.fromarray(rows[..., :3] + (255 - rows[..., 3:])).save(args.worst / f"{folder.name}-{size}.png")


if __name__ == "__main__":
    main()
