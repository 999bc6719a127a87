"""The pictures of `hud.py`, painted here so that the demo needs no files."""

import functools
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter

import pxengine as px

# A paint runs from one colour at the top of a shape to another at its bottom.
STEEL, IRON, GOLD = ("#f4f8ff", "#8593b5"), ("#8f9bbd", "#414a6b"), ("#ffe9a3", "#c07f1f")
WOOD, PAPER, SKIN = ("#b5793f", "#5e3618"), ("#fff4d6", "#d2b078"), ("#ffdcbc", "#dc9d7c")
RED, FIRE, FLAME = ("#ff7a7a", "#9c1533"), ("#ffb938", "#e5341b"), ("#fffbe0", "#ffc53d")
BLUE, ICE, GREEN = ("#7cc8ff", "#2246c4"), ("#f2fdff", "#58b8f0"), ("#b4ffa1", "#1f9e5a")
VIOLET, HOOD, NIGHT = ("#e2adff", "#6a2bc9"), ("#3f9a7c", "#153f3d"), ("#241c3a", "#100c1e")
STONE, DARK_STONE = ("#77729c", "#35314f"), ("#565178", "#25223a")


def mirrored(*half: float) -> tuple[float, ...]:
    """An outline from its left half."""
    return *half, *(v for x, y in zip(half[-2::-2], half[::-2], strict=True) for v in (100 - x, y))


def star(points: int, outer: float, inner: float) -> tuple[float, ...]:
    turns = np.arange(2 * points)
    corners = np.where(turns % 2, inner, outer) * np.exp(1j * np.pi * (turns / points - 0.5)) + 50 + 50j
    return tuple(corners.view(float))


def flask(liquid: tuple[str, str]) -> list[tuple[Any, ...]]:
    glass, shine = ("#dfeeff", "#7f93bd"), ("#ffffff", "#ffffff80")
    neck, cork = (glass, 40, 20, 60, 20, 60, 46, 40, 46), (WOOD, 38, 8, 62, 8, 59, 22, 41, 22)
    return [neck, cork, (glass, 20, 34, 80, 94), (liquid, 25, 39, 75, 89), (shine, 33, 48, 44, 61)]


# Shapes on a 100 by 100 page, back to front: a paint, then a polygon's corners or an ellipse's box.
SHAPES: dict[str, list[tuple[Any, ...]]] = {
    "sword": [(STEEL, 92, 8, 88, 26, 42, 70, 30, 58, 74, 12), (WOOD, 28, 64, 36, 72, 20, 88, 12, 80),
              (GOLD, 22, 46, 54, 78, 46, 83, 17, 54), (GOLD, 7, 78, 22, 93)],
    "shield": [(GOLD, *mirrored(50, 6, 34, 15, 14, 17, 16, 54, 28, 78, 50, 95)),
               (BLUE, *mirrored(50, 14, 36, 22, 21, 24, 23, 53, 33, 73, 50, 86)), (STEEL, *star(4, 24, 7))],
    "fire": [(FIRE, 54, 4, 64, 30, 76, 20, 84, 58, 78, 80, 62, 93, 38, 93, 22, 80, 16, 58, 27, 30, 35, 44),
             (FLAME, 50, 42, 60, 60, 67, 72, 60, 87, 40, 87, 33, 72, 42, 62)],
    "frost": [(BLUE, *star(12, 35, 20)), (ICE, *star(6, 46, 13)), (STEEL, 43, 43, 57, 57)],
    "bolt": [(FLAME, 46, 5, 78, 5, 58, 38, 80, 38, 30, 96, 43, 55, 21, 55)],
    "heal": [(GREEN, *mirrored(37, 12, 37, 37, 12, 37, 12, 63, 37, 63, 37, 88)), (FLAME, *star(4, 20, 5))],
    "nova": [(VIOLET, *star(8, 47, 22)), (NIGHT, 34, 34, 66, 66), (FLAME, *star(4, 13, 4))],
    "potion": flask(RED),
    "ether": flask(BLUE),
    "gem": [(VIOLET, *mirrored(28, 18, 8, 42, 50, 90)), (("#f7e4ff", "#9a5cf0"), *mirrored(40, 18, 32, 42, 50, 90))],
    "ring": [(GOLD, 20, 32, 80, 92), (NIGHT, 31, 43, 69, 81), (RED, *mirrored(40, 10, 31, 23, 50, 44))],
    "key": [(GOLD, 40, 32, 90, 80, 82, 88, 76, 82, 67, 91, 59, 83, 68, 74, 32, 40), (GOLD, 8, 8, 50, 50),
            (NIGHT, 20, 20, 38, 38)],
    "scroll": [(PAPER, 24, 18, 76, 18, 76, 82, 24, 82), (WOOD, 14, 10, 86, 10, 86, 22, 14, 22),
               (WOOD, 14, 78, 86, 78, 86, 90, 14, 90), (RED, *star(5, 19, 8))],
    "hero": [(HOOD, *mirrored(30, 70, 8, 84, 2, 100)), (HOOD, *mirrored(50, 6, 32, 15, 20, 36, 17, 62, 30, 80, 50, 90)),
             (NIGHT, 27, 24, 73, 80), (SKIN, 32, 30, 68, 76),
             (FIRE, 50, 24, 66, 30, 72, 56, 62, 42, 54, 35, 42, 44, 34, 46, 28, 62, 30, 34),
             (NIGHT, 40, 51, 44, 56), (NIGHT, 56, 51, 60, 56), (RED, 46, 66, 54, 66, 50, 68), (GOLD, 44, 83, 56, 95)],
    "golem": [(DARK_STONE, 33, 62, 47, 66, 45, 97, 25, 97, 31, 86),
              (DARK_STONE, 67, 62, 53, 66, 55, 97, 75, 97, 69, 86),
              (DARK_STONE, 12, 34, 27, 38, 20, 64, 8, 62), (DARK_STONE, 88, 34, 73, 38, 80, 64, 92, 62),
              (STONE, 5, 58, 21, 57, 25, 74, 16, 83, 3, 77), (STONE, 95, 58, 79, 57, 75, 74, 84, 83, 97, 77),
              (DARK_STONE, *mirrored(36, 52, 32, 68, 50, 76)), (STONE, *mirrored(38, 17, 22, 28, 29, 50, 42, 61)),
              (STONE, 13, 13, 22, 19, 32, 21, 30, 36, 16, 42, 6, 32),
              (STONE, 87, 13, 78, 19, 68, 21, 70, 36, 84, 42, 94, 32),
              (STONE, *mirrored(45, 10, 38, 4, 38, 22, 44, 32)), (FLAME, 41, 17, 48, 20, 47, 23, 42, 22),
              (FLAME, 59, 17, 52, 20, 53, 23, 58, 22), (FIRE, *mirrored(50, 36, 42, 45, 50, 56)),
              (FLAME, *mirrored(50, 41, 46, 45, 50, 51))],
}  # fmt: skip


def blend(colors: tuple[str, ...], at: np.ndarray) -> np.ndarray:
    """RGBA at places from 0 to 1 along evenly spaced colours."""
    stops = np.array([ImageColor.getcolor(color, "RGBA") for color in colors])
    return np.stack([np.interp(at, np.linspace(0, 1, len(stops)), channel) for channel in stops.T], axis=-1)


def fill(page: Image.Image, mask: Image.Image, colors: tuple[str, ...]) -> None:
    _, top, _, bottom = mask.getbbox() or (0, 0, *mask.size)
    column = blend(colors, (np.arange(page.height)[:, None] - top) / (bottom - top)).astype(np.uint8)
    page.paste(Image.fromarray(column).resize(page.size, Image.Resampling.NEAREST), mask=mask)


@functools.cache
def picture(name: str, size: int = 88) -> px.PxImage:
    """One of `SHAPES`, inked."""
    side = size * 3
    page = Image.new("RGBA", (side, side))
    for paint, *numbers in SHAPES[name]:
        points, mask = [v * side / 100 for v in numbers], Image.new("L", page.size)
        draw = "ellipse" if len(points) == 4 else "polygon"
        getattr(ImageDraw.Draw(mask), draw)(points, 255)
        page.paste("#140f22", mask=mask.filter(ImageFilter.BoxBlur(4)).point(lambda v: 255 * (v > 30)))
        fill(page, mask, paint)
    return px.PxImage(page.reduce(3))


def noise(random: np.random.Generator, count: int) -> np.ndarray:
    """A skyline: large bumps with ever smaller ones on them."""
    total = np.zeros(count)
    for octave in range(6):
        knots = random.uniform(-1, 1, 2 + 5 * 2**octave)
        total += np.interp(np.linspace(0, len(knots) - 1, count), range(len(knots)), knots) / 2.1**octave
    return total


@functools.cache
def backdrop(width: int = 1600, height: int = 900) -> px.PxImage:
    """A valley at dusk."""
    random = np.random.default_rng(12)
    y, x = np.ogrid[0 : 1 : height * 1j, 0 : width / height : width * 1j]
    sky = blend(("#0d1030", "#2b2456", "#7a3f73", "#e8836b", "#ffc58a"), y / 0.62)[..., :3]
    sun = np.hypot(x - 0.56, y - 0.43)[..., None]
    sky = sky + np.exp(-sun * 7) * (120, 80, 40) + np.clip((0.052 - sun) * height, 0, 1) * (60, 90, 80)
    for row, column in random.integers(0, (height // 3, width), (240, 2)):
        sky[row, column] += random.uniform(60, 230) * (1 - 3 * row / height)
    page = Image.fromarray(sky.clip(0, 255).astype(np.uint8)).convert("RGBA")
    ranges = [  # its level, how rugged it is, how tall its pines are, and its colours down into the mist
        (0.50, 0.20, 0, ("#6d4680", "#d98a80", "#d98a80")),
        (0.57, 0.13, 0, ("#46326b", "#a8617c", "#a8617c")),
        (0.66, 0.06, 0.04, ("#2b2552", "#6b4270", "#6b4270")),
        (0.75, 0.03, 0.09, ("#1a1a3c", "#372a55", "#372a55")),
        (0.79, 0.012, 0, ("#161830", "#090a16")),
    ]
    across = np.arange(width * 2)
    for level, rugged, pine, colors in ranges:
        ridge = (level + rugged * 0.7 * noise(random, width * 2)) * height * 2
        mask = Image.new("L", (width * 2, height * 2))
        pen = ImageDraw.Draw(mask)
        pen.polygon(
            [*zip(across[::4], ridge[::4], strict=True), (width * 2, ridge[-1]), mask.size, (0, height * 2)], 255
        )
        for foot in random.integers(0, width * 2, int(9 / pine) if pine else 0):
            tall = pine * height * 2 * random.uniform(0.5, 1.2)
            for tier in np.linspace(0.25, 1, 6):
                top, half = ridge[foot] + 8 - tall * (1.25 - tier), tall * tier * 0.22
                pen.polygon([(foot, top), (foot + half, top + tall * 0.28), (foot - half, top + tall * 0.28)], 255)
        fill(page, mask.reduce(2), colors)
    return px.PxImage(page)
