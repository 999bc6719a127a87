"""Whole-frame times as a bar chart, drawn by pxengine."""

from __future__ import annotations

import math
from pathlib import Path

from PIL import Image

import pxengine as px
from bench.peers import PEERS
from bench.report import figure
from bench.scenes import WORKLOADS
from bench.targets import Result
from pxengine.gpu.context import is_software

BACKGROUND, CARD, GRID, INK, DIM, OURS, THEIRS = (
    "#0a0d16",
    "#121829",
    "#232c48",
    "#e9eefc",
    "#8692b5",
    "#38e8c8",
    "#56638c",
)
CARD_WIDTH, ROW, GAP, LEFT, LONGEST = 560, 24, 16, 160, 330


def build(results: list[Result]) -> px.PxCanvas2D:
    """A card for each workload that every peer can run, or for each there is if none of those ran."""
    timed = [r for r in results if "frame_ms" in r]
    timed = [r for r in timed if not WORKLOADS[r["workload"]].peers] or timed
    names = list(dict.fromkeys(r["workload"] for r in timed))
    groups = [sorted((r for r in timed if r["workload"] == name), key=lambda r: r["frame_ms"]) for name in names]
    heights = [78 + ROW * max(map(len, groups[i : i + 2])) for i in range(0, len(groups), 2)]
    canvas = px.PxCanvas2D(2 * CARD_WIDTH + 3 * GAP, 84 + sum(heights) + GAP * len(heights))
    bold = px.PxMsdfFont.default().styled(weight=700)
    canvas.root.add(px.PxTextNode("Milliseconds a frame", position=(GAP + 2, 16), font=bold, font_size=26, color=INK))
    note = f"Shorter is faster. Logarithmic scale. Median whole frame at 1280 × 720 on {timed[0]['renderer']}."
    canvas.root.add(px.PxTextNode(note, position=(GAP + 2, 52), font_size=13, color=DIM))
    low = math.floor(math.log10(min(r["frame_ms"] for r in timed) / 1.2))
    high = math.ceil(math.log10(max(r["frame_ms"] for r in timed)))
    for i, group in enumerate(groups):
        at = GAP + i % 2 * (CARD_WIDTH + GAP), 84 + sum(heights[: i // 2]) + GAP * (i // 2)
        card = canvas.root.add(px.PxRectNode(position=at, size=(CARD_WIDTH, heights[i // 2]), color=CARD, radius=10))
        title = WORKLOADS[names[i]].summary.format(n=group[0]["n"])
        card.add(px.PxTextNode(title, position=(18, 14), font=bold, font_size=16, color=INK))
        for power in range(low, high + 1):
            x = LEFT + round((power - low) / (high - low) * LONGEST)
            line = card.add(px.PxRectNode(position=(x, 46), size=(1, card.size.y - 74), color=GRID))
            line.add(px.PxTextNode(f"{10.0**power:g}", anchor=(0, 1), pivot=(0.5, 0), y=4, font_size=11, color=DIM))
        for row, result in enumerate(group):
            ours = result["peer"].startswith("pxengine")
            length = (math.log10(result["frame_ms"]) - low) / (high - low) * LONGEST
            bar = px.PxRectNode(parent=card, position=(LEFT, 50 + ROW * row), size=(length, 16), radius=(0, 4, 4, 0))
            bar.color = OURS if ours else THEIRS
            name = PEERS[result["peer"]].title
            if is_software(result["renderer"]) and not is_software(timed[0]["renderer"]):
                name += " (CPU)"
            for words, side, x in ((name, 0, -10), (figure(result["frame_ms"]), 1, 8)):
                label = px.PxTextNode(words, parent=bar, anchor=(side, 0.5), pivot=(1 - side, 0.5), x=x, font_size=13)
                label.font, label.color = (bold, OURS) if ours else (None, INK)
    return canvas


def save(results: list[Result], path: Path) -> None:
    canvas = build(results)
    with px.PxOffscreen(*(round(side * 1.5) for side in canvas.size)) as target:
        Image.fromarray(target.render(canvas, BACKGROUND)[..., :3]).save(path, "PNG", optimize=True)
