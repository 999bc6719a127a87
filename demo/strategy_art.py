"""The pictures of demo/strategy.py, painted at start-up."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

import pxengine as px

MAP_SIZE = (2000, 1200)
GOLD, DEEP, STEEL, WOOD, DARK, PAPER = "#f0c45c", "#b9852b", "#cdd6e0", "#a8703c", "#5e3c1e", "#eadcb8"
# On a grid of 16: a colour, then a polygon's corners or an ellipse's box.
ICONS: dict[str, list[tuple[Any, ...]]] = {
    "coin": [(DEEP, 1, 1, 15, 15), (GOLD, 2.2, 2.2, 13.8, 13.8), (DEEP, 8, 4, 11, 8, 8, 12, 5, 8)],
    "crown": [(GOLD, 2, 12, 1, 4, 5, 8, 8, 2, 11, 8, 15, 4, 14, 12), (DEEP, 2, 12, 14, 12, 14, 14, 2, 14)],
    "grain": [(DEEP, 7.5, 4, 8.5, 4, 8.5, 16, 7.5, 16), (GOLD, 6.5, 0, 9.5, 5)]
    + [(GOLD, 8, y + 3.5, 8 + side, y + 2.7, 8 + side, y - 1, 8 + side / 3, y)
       for y in (4, 7.5, 11) for side in (-4, 4)],
    "barrel": [(DARK, 4, 0.6, 12, 0.6, 14, 5, 14, 11, 12, 15.4, 4, 15.4, 2, 11, 2, 5),
               *((WOOD, 8 + a * 0.7, 1.5, 8 + b * 0.7, 1.5, 8 + b, 5, 8 + b, 11, 8 + b * 0.7, 14.5, 8 + a * 0.7, 14.5,
                  8 + a, 11, 8 + a, 5) for a, b in ((-5.1, -2), (-1.4, 1.4), (2, 5.1))),
               *((STEEL, 2, y, 14, y, 14, y + 1.3, 2, y + 1.3) for y in (4.2, 10.5))],
    "timber": [each for x, y in ((1, 8), (8, 8), (4.5, 2)) for each in
               ((WOOD, x, y, x + 7, y + 7), (PAPER, x + 1, y + 1, x + 6, y + 6),
                (WOOD, x + 2.7, y + 2.7, x + 4.3, y + 4.3))],
    "gem": [("#4aa3d8", 4, 2, 12, 2, 15, 6, 8, 15, 1, 6), ("#b5e6ff", 4, 2, 12, 2, 11, 6, 8, 15, 5, 6)],
    "sword": [(STEEL, 15, 1, 14.4, 4, 7, 11, 5, 9, 12, 1.6), (WOOD, 5, 9.6, 6.4, 11, 2.4, 15, 1, 13.6),
              (GOLD, 3.6, 6.6, 9.4, 12.4, 8.2, 13.6, 2.4, 7.8)],
    "shield": [(STEEL, 8, 1, 14, 3, 13, 10, 8, 15.5, 3, 10, 2, 3), ("#b23a48", 8, 2.4, 12.7, 4, 11.8, 9.5, 8, 13.8)],
    "scroll": [(PAPER, 3, 1, 13, 1, 13, 15, 3, 15), ("#b23a48", 8, 10, 12, 14)]
    + [(WOOD, 5, y, 11, y, 11, y + 0.8, 5, y + 0.8) for y in (3.5, 5.7, 7.9)],
    "keep": [(PAPER, 3, 15, 4, 6, 2.5, 5, 2.5, 1, 5, 1, 5, 3, 6.8, 3, 6.8, 1, 9.2, 1, 9.2, 3, 11, 3, 11, 1, 13.5, 1,
              13.5, 5, 12, 6, 13, 15), (DARK, 6.5, 15, 6.5, 11, 8, 9.5, 9.5, 11, 9.5, 15)],
}  # fmt: skip
TERRAIN = {  # by height
    -0.5: "#0d2233", -0.1: "#1b4258", -0.005: "#3a7480", 0.0: "#c2b280", 0.04: "#74884a", 0.25: "#4f6b3a",
    0.45: "#3c5634", 0.62: "#6f6a52", 0.8: "#8d877a", 0.95: "#e4e4e0",
}  # fmt: skip


@cache
def icon(name: str) -> px.PxSvg:
    def shape(color: str, *numbers: float) -> str:
        if len(numbers) > 4:
            return f'<polygon points="{" ".join(map(str, numbers))}" fill="{color}"/>'
        left, top, right, bottom = numbers
        rx, ry = (right - left) / 2, (bottom - top) / 2
        return f'<ellipse cx="{left + rx}" cy="{top + ry}" rx="{rx}" ry="{ry}" fill="{color}"/>'

    return px.PxSvg(f'<svg viewBox="0 0 16 16">{"".join(shape(*each) for each in ICONS[name])}</svg>')


@cache
def road(start: tuple[int, int], end: tuple[int, int]) -> Any:
    """Points that wind from one town to another."""
    part = np.linspace(0, 1, 48)
    points = complex(*start) + (complex(*end) - complex(*start)) * (part + 0.05j * np.sin(part * 2 * np.pi))
    return np.column_stack([points.real, points.imag])


def land(towns: Sequence[tuple[int, int]]) -> px.PxImage:
    """Shaded noise: an island under the towns, and ridges between them."""
    random, (width, height) = np.random.default_rng(7), (side * 3 // 4 for side in MAP_SIZE)
    y, x = (axis.astype(np.float32) * 4 / 3 for axis in np.ogrid[:height, :width])

    def noise(octave: int) -> Any:
        grid = random.normal(size=(3 * 2**octave + 1, 5 * 2**octave + 1)).astype(np.float32)
        return np.asarray(Image.fromarray(grid).resize((width, height), Image.Resampling.BICUBIC))

    def near(reach: float) -> Any:
        return sum(np.exp(-(((x - at[0]) / reach) ** 2)) * np.exp(-(((y - at[1]) / reach) ** 2)) for at in towns)

    heights = sum(noise(octave) * 0.14 * 0.6**octave for octave in range(8)) + 0.55 * np.tanh(near(130) * 1.6) - 0.3
    ridges = np.maximum(sum((1 - np.abs(noise(octave))) * 0.5 ** (octave - 2) for octave in range(3, 8)), 0)
    heights += 2.4 * ridges**1.5 * heights.clip(0, 0.3) * (1 - near(62)).clip(0) ** 3
    inks = np.array([tuple(bytes.fromhex(color[1:])) for color in TERRAIN.values()])
    colors = np.stack([np.interp(heights, list(TERRAIN), channel) for channel in inks.T], -1)
    light = 1 + np.tanh(sum(np.gradient(heights.clip(0))) * 12) * 0.55
    return px.PxImage((colors * light[..., None]).clip(0, 255).astype(np.uint8))
