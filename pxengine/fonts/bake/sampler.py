"""Drawing from an atlas with numpy, as the shader does, so that checking a bake needs no scene."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.formats import probe

_SMALL_PX = 32  # below this size, four samples a pixel


def coverage(atlas: BakedAtlas, glyph: Any, px: float, x: Array, y: Array) -> Array:
    """How much of the glyph, at `px` pixels an em, covers the pixels centred on `x` by `y` (from the pen, y down)."""
    if px >= _SMALL_PX:
        return _sample(atlas, glyph, px, x, y)
    taps = [_sample(atlas, glyph, px * 2, x * 2 + dx, y * 2 + dy) for dx in (-0.5, 0.5) for dy in (-0.5, 0.5)]
    mean: Array = np.mean(taps, axis=0)
    return mean


def _sample(atlas: BakedAtlas, glyph: Any, px: float, x: Array, y: Array) -> Array:
    values = probe.tile_of(atlas.pages, glyph).astype(np.float32)
    within = []
    for axis, points in enumerate((x, y)):
        (start, end), (first, last) = glyph["plane"][axis::2] * px, glyph["atlas"][axis::2]
        within.append((points >= start) & (points < end))
        count = values.shape[1 - axis]
        at = np.clip(first % 1 + (points - start) / (end - start) * (last - first) - 0.5, 0, count - 1)
        low = at.astype(int)
        part = (at - low).astype(np.float32).reshape((-1, 1, 1) if axis else (-1, 1))
        near, far = values.take(low, 1 - axis), values.take(np.minimum(low + 1, count - 1), 1 - axis)
        values = near + (far - near) * part
    field = probe.field_of(values, atlas.mode)
    if atlas.range:
        steepness = max(atlas.range * px, 0.5 / max(min(atlas.edge, 1 - atlas.edge), 0.05))
        field = np.clip((field - atlas.edge) * steepness + 0.5, 0, 1)
    covered: Array = field * np.outer(within[1], within[0])
    return covered


def draw_line(atlas: BakedAtlas, text: str, px: float, canvas: Array, pen: tuple[float, float]) -> int:
    """Add the coverage of `text` to `canvas`, starting at `pen`. Returns how many characters fitted its width."""
    row_of = {int(code): row for row, code in enumerate(atlas.glyphs["codepoint"])}
    pairs = atlas.kerning[np.isin(atlas.kerning["left"], [row_of.get(ord(char), -1) for char in text])]
    kerning = {(left, right): ems for left, right, ems in pairs.tolist()}
    (x, y), (height, width), before = pen, canvas.shape, None
    for count, char in enumerate(text):
        row = row_of.get(ord(char))
        if row is None:
            x += px / 3
            continue
        glyph = atlas.glyphs[row]
        x += kerning.get((before, row), 0) * px
        if x + glyph["advance"] * px > width:
            return count
        left, top, right, bottom = glyph["plane"] * px + (x, y, x, y)
        x0, y0 = max(math.floor(left), 0), max(math.floor(top), 0)
        x1, y1 = min(math.ceil(right), width), min(math.ceil(bottom), height)
        if right > left and x1 > x0 and y1 > y0:
            ink = coverage(atlas, glyph, px, np.arange(x0, x1) + 0.5 - x, np.arange(y0, y1) + 0.5 - y)
            canvas[y0:y1, x0:x1] = np.minimum(canvas[y0:y1, x0:x1] + ink, 1)
        x, before = x + float(glyph["advance"]) * px, row
    return len(text)
