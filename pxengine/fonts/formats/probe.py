"""What an atlas's pictures tell where its file is silent or wrong: the range, the baseline, whether they belong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.formats.table import visible
from pxengine.fonts.records import COLOR, COVERAGE

_SAMPLE = 48  # glyphs looked at: plenty for a verdict, and a bound on the time
_LARGEST = 1024  # texels a side; larger boxes are not looked at


def field_of(texels: Array, mode: int) -> Array:
    """The value, 0 to 1, that says how far inside a glyph each RGBA texel is."""
    if mode in (COVERAGE, COLOR):
        return texels[..., 3] / np.float32(255)
    r, g, b = (texels[..., channel] for channel in range(3))
    return np.maximum(np.minimum(r, g), np.minimum(np.maximum(r, g), b)) / np.float32(255)


def tile_of(pages: Sequence[Array], glyph: Any) -> Array:
    """The texels that a glyph's box touches."""
    left, top = np.floor(glyph["atlas"][:2]).astype(int)
    right, bottom = np.ceil(glyph["atlas"][2:]).astype(int)
    tile: Array = pages[glyph["page"]][max(top, 0) : bottom, max(left, 0) : right]
    return tile


def sample_tiles(pages: Sequence[Array], glyphs: Array) -> Iterator[Array]:
    """The tiles of a few glyphs spread through the table."""
    shown = visible(glyphs)
    for glyph in shown[:: len(shown) // _SAMPLE + 1]:
        tile = tile_of(pages, glyph)
        if min(tile.shape[:2]) >= 2 and max(tile.shape[:2]) <= _LARGEST:
            yield tile


def fits(pages: Sequence[Array], glyphs: Array, mode: int, edge: float) -> bool:
    """Whether most boxes hold ink with clear space all round it, as they do in the right picture of a field."""
    verdicts = []
    for tile in sample_tiles(pages, glyphs):
        inside = field_of(tile, mode) > edge
        verdicts.append(inside.any() and not (inside[[0, -1]].any() or inside[:, [0, -1]].any()))
    return bool(sum(verdicts) >= len(verdicts) / 2)


class Measured(NamedTuple):
    range: float | None  # in texels; 0 if the edges are too sharp for a field; None if there is no telling
    sure: bool = False


def measure_range(pages: Sequence[Array], glyphs: Array, mode: int) -> Measured:
    """The distance range that the pictures show.

    A distance field climbs at one steady rate, 1 / range a texel, wherever it crosses an outline.
    """
    slopes, crossings = [np.zeros(0)], 0
    for tile in sample_tiles(pages, glyphs):
        v = field_of(tile, mode)
        a, b, c, d = cell = np.stack([v[:-1, :-1], v[:-1, 1:], v[1:, :-1], v[1:, 1:]])
        low, high = cell.min(0), cell.max(0)
        crossing = (low < 0.5) & (high >= 0.5)
        crossings += int(crossing.sum())
        slopes.append(np.hypot(b + d - a - c, c + d - a - b)[crossing & (low > 0) & (high < 1)] / 2)
    slope = np.concatenate(slopes)
    if not crossings:
        return Measured(None, True)
    if len(slope) < crossings * 0.35:
        return Measured(0.0, True)
    steady = slope[abs(slope / np.percentile(slope, 65) - 1) < 0.08]
    if len(steady) < len(slope) / 2:
        return Measured(0.0, True) if np.median(slope) > 0.4 else Measured(None)
    found = float(1 / steady.mean())
    sure = len(steady) > 0.6 * crossings and found > 1.9  # a narrower field is much like a blurred bitmap
    return Measured(float(round(found)) if abs(round(found) / found - 1) < 0.04 else found, sure)


def ink_span(pages: Sequence[Array], glyphs: Array, mode: int, edge: float, letters: str) -> tuple[float, float] | None:
    """The typical top and bottom of the ink of `letters`, in ems from the baseline, y down."""
    spans = []
    for glyph in visible(glyphs[np.isin(glyphs["codepoint"], [ord(letter) for letter in letters])])[: len(letters)]:
        tile = tile_of(pages, glyph)
        if not tile.size or max(tile.shape[:2]) > _LARGEST:
            continue
        rows = np.pad(field_of(tile, mode).max(axis=1), 1)
        if len(inked := np.flatnonzero(rows > edge)):
            first, last = inked[0], inked[-1]
            top = first - (rows[first] - edge) / (rows[first] - rows[first - 1])
            bottom = last + (rows[last] - edge) / (rows[last] - rows[last + 1])
            box, plane = glyph["atlas"][1::2], glyph["plane"][1::2]
            texels = np.array([top, bottom]) - 0.5 + np.floor(box[0]) - box[0]
            spans.append(plane[0] + texels * (plane[1] - plane[0]) / (box[1] - box[0]))
    if not spans:
        return None
    top, bottom = np.median(spans, axis=0)
    return float(top), float(bottom)


def letter_heights(pages: Sequence[Array], glyphs: Array, mode: int, edge: float) -> dict[str, float]:
    """Those of `PxFontMetrics`' x-height, cap height and strike-through that the letters show."""
    heights = {}
    for name, letters in (("x_height", "xz"), ("cap_height", "HEZ")):
        if (span := ink_span(pages, glyphs, mode, edge, letters)) and span[0] < 0:
            heights[name] = -span[0]
    if "x_height" in heights:
        heights["strike_y"] = heights["x_height"] * 0.55
    return heights
