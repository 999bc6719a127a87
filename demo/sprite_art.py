"""The art of `sprites.py`, drawn here so that the demo needs no files."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image, ImageDraw

import pxengine as px

INK = "#1a1428"


def _blank(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    picture = Image.new("RGBA", (width, height))
    return picture, ImageDraw.Draw(picture)


def _inked(picture: Image.Image) -> Image.Image:
    """Outline pixel art."""
    pixels = np.array(picture)
    filled = np.pad(pixels[..., 3] > 0, 1)
    near = filled[:-2, 1:-1] | filled[2:, 1:-1] | filled[1:-1, :-2] | filled[1:-1, 2:]
    pixels[near & ~filled[1:-1, 1:-1]] = (26, 20, 40, 255)
    return Image.fromarray(pixels)


def _strip(frames: list[Image.Image], pivot: tuple[float, float] = (0.5, 1)) -> px.PxSpriteSheet:
    width, height = frames[0].size
    cells = {str(i): {"rect": (i * width, 0, width, height), "pivot": pivot} for i in range(len(frames))}
    return px.PxSpriteSheet(np.hstack([np.array(frame) for frame in frames]), cells, filter="nearest")


def _knight(stride: float, swing: float) -> Image.Image:
    picture, pen = _blank(44, 34)
    step, bob = math.sin(stride), round(abs(math.sin(stride)))
    pen.polygon([(19, 15 + bob), (10 - 2 * abs(step), 25 + step), (19, 26)], "#c2344d")
    for side, color in ((-1, "#55608a"), (1, "#8794bf")):
        foot, lift = 21 + round(4 * step * side), round(2 * max(0, math.cos(stride) * side))
        pen.line([(21 + side, 24), (foot, 30 - lift)], color, 3)
        pen.rectangle((foot - 1, 31 - lift, foot + 3, 32 - lift), "#5b3a2e")
    pen.rectangle((18, 15 + bob, 25, 24 + bob), "#3f7fd6")
    pen.rectangle((18, 22 + bob, 25, 23 + bob), "#f2c14e")
    pen.rounded_rectangle((17, 6 + bob, 26, 15 + bob), 3, "#cfd8f0")
    pen.rectangle((17, 9 + bob, 18, 13 + bob), "#97a3cc")
    pen.rectangle((22, 10 + bob, 26, 11 + bob), INK)
    pen.polygon([(22, 5 + bob), (20, 2 + bob), (13, 4 + bob + step), (17, 7 + bob)], "#ef476f")
    x, y = math.cos(math.radians(swing)), math.sin(math.radians(swing))
    pen.line([(26, 19 + bob), (26 + 15 * x, 19 + bob + 15 * y)], "#f4f8ff", 2)
    pen.line(
        [(26 + 2 * x + 2 * y, 19 + bob + 2 * y - 2 * x), (26 + 2 * x - 2 * y, 19 + bob + 2 * y + 2 * x)], "#f2c14e", 2
    )
    pen.rectangle((23, 18 + bob, 26, 20 + bob), "#cfd8f0")
    return _inked(picture)


def knight() -> px.PxSpriteSheet:
    """Clips `run`, with `step` events, and `slash`, with a `hit`."""
    running = [_knight(i * math.tau / 8, -55) for i in range(8)]
    sheet = _strip(running + [_knight(1.2, swing) for swing in (-75, -90, -30, 10, 30)])
    sheet.add_clip("run", range(8), fps=14, events={2: "step", 6: "step"})
    sheet.add_clip("slash", range(8, 13), [0.1, 0.16, 0.05, 0.06, 0.22], loop=False, events={3: "hit"})
    return sheet


def slime() -> px.PxSpriteSheet:
    frames = []
    for squash in (0, 1, 2, 1, 0, -1):
        picture, pen = _blank(24, 18)
        top = 4 + squash
        pen.pieslice((3 - squash // 2, top, 20 + squash // 2, 32 - top), 180, 360, "#4fd68a")
        pen.rectangle((3, 15, 20, 16), "#2c9c6a")
        pen.rectangle((13, top + 2, 15, top + 3), "#d6ffe6")
        for x in (7, 11):
            pen.rectangle((x, top + 5, x, top + 7), INK)
        frames.append(_inked(picture))
    sheet = _strip(frames)
    sheet.add_clip("wobble", fps=9)
    return sheet


def coin() -> px.PxSpriteSheet:
    frames = []
    for half in (5, 4, 2, 1, 2, 4):
        picture, pen = _blank(14, 14)
        pen.ellipse((7 - half, 1, 6 + half, 12), "#ffd34e", "#d98e1f")
        pen.line([(6, 4), (6, 9)], "#fff6c9")
        frames.append(_inked(picture))
    sheet = _strip(frames, (0.5, 0.5))
    sheet.add_clip("spin", fps=10)
    return sheet


def bat() -> px.PxSpriteSheet:
    frames = []
    for tip in (0, 2, 6, 3):
        picture, pen = _blank(13, 7)
        pen.polygon([(0, tip), (3, 2), (6, 3), (9, 2), (12, tip), (8, 4), (6, 5), (4, 4)], "#241b3f")
        frames.append(picture)
    sheet = _strip(frames, (0.5, 0.5))
    sheet.add_clip("flap", fps=11)
    return sheet


def ridge(seed: int, height: int, color: str, trees: int = 0) -> px.PxImage:
    """A skyline whose ends meet, 320 pixels wide."""
    rng, x = np.random.default_rng(seed), np.arange(320)
    waves = sum(np.abs(np.sin(x * math.pi * k / 320 + rng.uniform(0, 7))) / k for k in (3, 5, 11, 23))
    tops = np.asarray(np.interp(waves, (np.min(waves), np.max(waves)), (height * 0.45 if trees else 1, height * 0.7)))
    picture, pen = _blank(320, height)
    pen.polygon([(0, height), *zip(x.tolist(), tops.tolist(), strict=True), (319, height)], color)
    for at, tall in zip(rng.integers(0, 320, trees), rng.uniform(0.2, 0.42, trees) * height, strict=True):
        for middle in (at - 320, at, at + 320):
            for tier in (0, 0.3, 0.6):
                top, half = tops[at] - tall * (1 - tier), tall * (0.14 + tier / 5)
                pen.polygon([(middle, top), (middle - half, top + tall / 2), (middle + half, top + tall / 2)], color)
    return px.PxImage(picture, filter="nearest")


def ground() -> px.PxImage:
    rng, (picture, pen) = np.random.default_rng(2), _blank(32, 48)
    pen.rectangle((0, 0, 31, 47), "#2a1e33")
    for x, y in rng.integers((0, 9), (29, 46), (16, 2)).tolist():
        pen.rectangle((x, y, x + 2, y + 1), "#382843" if x % 2 else "#221829")
    for x, depth in enumerate(rng.integers(3, 7, 32).tolist()):
        pen.line([(x, 0), (x, depth + 1)], "#1d4a47")
        pen.line([(x, 0), (x, depth - 1)], "#2f7d5c")
    pen.line([(0, 0), (31, 0)], "#6cc47f")
    return px.PxImage(picture, filter="nearest")


def banner() -> px.PxImage:
    picture, pen = _blank(120, 64)
    pen.polygon([(0, 0), (119, 0), (96, 32), (119, 63), (0, 63)], "#c2344d")
    pen.rectangle((0, 5, 108, 8), "#f2c14e")
    pen.rectangle((0, 55, 108, 58), "#f2c14e")
    pen.regular_polygon((46, 32, 20), 4, 45, "#f2c14e")
    pen.regular_polygon((46, 32, 10), 4, 45, "#c2344d")
    return px.PxImage(picture)


def frame() -> px.PxImage:
    """A panel with nine-slice borders, at three pixels a texel."""
    picture, pen = _blank(16, 16)
    pen.rectangle((1, 1, 14, 14), "#171226e8", "#8a6a3c")
    for x in (0, 13):
        for y in (0, 13):
            pen.rectangle((x, y, x + 2, y + 2), "#fff0b8", "#d9a441")
    cells = {"panel": {"rect": (0, 0, 16, 16), "nine_slice": 4}}
    return px.PxSpriteSheet(picture, cells, filter="nearest", scale=1 / 3)["panel"]


def potion(color: str) -> px.PxImage:
    picture, pen = _blank(16, 16)
    pen.ellipse((3, 5, 12, 14), "#cfe3f5")
    pen.rectangle((6, 3, 9, 6), "#cfe3f5")
    pen.rectangle((6, 1, 9, 2), "#a8703f")
    pen.chord((3, 5, 12, 14), -20, 200, color)
    pen.point([(5, 9), (5, 10)], "white")
    return px.PxImage(_inked(picture), filter="nearest")


def glow() -> px.PxImage:
    y, x = np.mgrid[-1:1:64j, -1:1:64j]
    pixels = np.ones((64, 64, 4))
    pixels[..., 3] = np.clip(1 - np.hypot(x, y), 0, 1) ** 2
    return px.PxImage(pixels)
