"""Outlines to sprites, by either back end."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.bake import binary
from pxengine.fonts.bake.chain import Link
from pxengine.fonts.bake.pages import Settings, Sprite, check_room
from pxengine.fonts.bake.survey import PxFontSurvey
from pxengine.fonts.formats.probe import field_of
from pxengine.fonts.generator.field import Outline
from pxengine.fonts.generator.tiles import generate
from pxengine.fonts.records import MSDF


def check_size(links: Sequence[Link], settings: Settings, page_size: int) -> None:
    """Refuse, before any work, glyphs that could never be packed."""
    boxes = np.vstack([np.divide([o.bounds for o in k.outlines.values()], k.font.upem) for k in links if k.outlines])
    check_room((boxes[:, 2:] - boxes[:, :2]) * settings.size + settings.pxrange + 2 * settings.padding, page_size)


def draw(
    links: Sequence[Link],
    surveys: Sequence[PxFontSurvey],
    settings: Settings,
    program: str | None,
    timeout: float,
    progress: Callable[[int, int], None],
) -> list[Sprite]:
    """A sprite for each outline of each link, in order. `program` is msdf-atlas-gen, or None for our generator."""
    sprites: list[Sprite] = []
    total, deadline = sum(len(link.outlines) for link in links), time.monotonic() + timeout

    def report(done: int, _: int) -> None:
        progress(len(sprites) + done, total)

    for link, found in zip(links, surveys, strict=True):
        paths, own = list(link.outlines.values()), settings
        if found.pixel_grid:
            # An odd margin puts the grid's lines midway between texels. A hair less, so that rounding adds none.
            own = settings._replace(padding=settings.padding + (1 - settings.pxrange) % 2 / 2 - 0.01)
        if program is None:
            drawn = _builtin(paths, link.font.upem, own, report)
        else:
            drawn = binary.draw(
                program, [outline.to_path() for outline in paths], link.font.upem, own, deadline, report
            )
        if found.pixel_grid:
            for sprite in drawn:
                _square_crossings(sprite.pixels)
        sprites += drawn
    return sprites


def _builtin(
    paths: Sequence[Outline], upem: int, settings: Settings, progress: Callable[[int, int], None]
) -> list[Sprite]:
    kind, size, pxrange, padding = settings
    sprites = []
    for tile in generate(
        paths, [size / upem] * len(paths), pxrange, padding=padding, mtsdf=kind == "mtsdf", progress=progress
    ):
        assert tile is not None  # blank outlines never get here
        sprites.append(Sprite(tile.pixels, tuple([side / upem for side in tile.plane])))
    return sprites


def _square_crossings(pixels: Array) -> None:
    """Make pixels that touch diagonally meet in a point.

    Three channels can't hold two corners in one place. But four grey texels, inside and outside by turns, filter to
    a saddle, whose outline is exactly a cross.
    """
    field = field_of(pixels, MSDF)
    inside = field > 0.5
    a, b, c, d = inside[:-1, :-1], inside[:-1, 1:], inside[1:, :-1], inside[1:, 1:]
    for y, x in np.argwhere((a == d) & (b == c) & (a != b)):
        pixels[y : y + 2, x : x + 2, :3] = np.rint(field[y : y + 2, x : x + 2, None] * 255)
