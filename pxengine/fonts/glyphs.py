"""What every kind of font offers the text package: look-ups from characters to glyphs to atlas ids, as arrays."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np
import pathops

from pxengine.core.arrays import Array
from pxengine.core.color import Rgba
from pxengine.fonts.atlas import ATLAS, Picture
from pxengine.fonts.baked import PxFontMetrics
from pxengine.fonts.generator.field import Field, Outline
from pxengine.fonts.rasters import Grid
from pxengine.fonts.records import GLYPH_RECORD, INSIDE, MTSDF, OUTSIDE
from pxengine.vectors.drawing import Drawing

BOX_ADVANCE = 0.6

_UNKNOWN = 0xFFFFFFFF
_MAX_TILE = 1000  # texels a side


class Glyphs(ABC):
    """The glyphs of one font, by font-local index; 0 stands for a missing character. None of this needs GL."""

    name: str
    metrics: PxFontMetrics
    is_color = False

    def __init__(self, count: int) -> None:
        self._ids = np.full(count, _UNKNOWN, np.uint32)

    @abstractmethod
    def lookup(self, codepoints: Array) -> Array:
        """Font-local glyph indices; 0 where the font has none."""

    @abstractmethod
    def advances(self, local: Array) -> Array:
        """In ems."""

    @abstractmethod
    def record(self, local: int) -> tuple[object, ...] | None:
        """The glyph's `GLYPH_RECORD` but for its place in the pages, or None if it is blank."""

    @abstractmethod
    def picture(self, local: int) -> Picture: ...

    @abstractmethod
    def has_rasters(self, local: int) -> bool: ...

    @abstractmethod
    def raster(self, local: int, grid: Grid) -> Array: ...

    def sketch(self, local: int, size: int) -> Picture | None:
        """For a glyph whose field is costly to make: its coverage over the same plane, at `size` texels an em."""
        return None

    def drawing(self, local: int) -> Drawing | None:
        """The glyph's curves in ems, if it has any."""
        return None

    def kerning(self, left: Array, right: Array) -> Array:
        """In ems, for baked atlases; HarfBuzz kerns font files."""
        return np.zeros(np.shape(left), np.float32)

    def layers(self, local: int) -> list[tuple[int, Rgba | None]] | None:
        """The outlines of a layered colour glyph, bottom first; a colour of None is the text's own."""
        return None

    def prepare(self, text: str, features: dict[str, int]) -> Array:
        """Do what can be done for `text` on any thread, and return its glyphs."""
        return self.lookup(np.array([ord(char) for char in set(text)], np.intp))

    def install(self, local: Array) -> None:
        """Queue what `prepare` returned for the atlas."""
        ATLAS.require(self.ids(local))

    def ids(self, local: Array) -> Array:
        """Atlas ids; 0 for blank glyphs. Local index 0 is always a visible box."""
        ids: Array = self._ids.take(local, mode="clip")
        if ids.size and ids.max() == _UNKNOWN:
            new = sorted(set(np.clip(np.asarray(local)[ids == _UNKNOWN], 0, len(self._ids) - 1).tolist()))
            records = {index: record for index in new if (record := self.record(index)) is not None}
            found = ATLAS.register(self, np.array(list(records)), np.array(list(records.values()), GLYPH_RECORD))
            self._ids[new] = 0
            self._ids[list(records)] = found
            ids = self._ids.take(local, mode="clip")
        return ids


Box = tuple[float, float, float, float]
NOWHERE: Box = (0, 0, 0, 0)


def outline_record(ink: Box) -> tuple[object, ...]:
    """The record of a generated glyph. It doesn't depend on the tile's resolution, which is chosen later."""
    plane = (ink[0] - OUTSIDE, ink[1] - OUTSIDE, ink[2] + OUTSIDE, ink[3] + OUTSIDE)
    return plane, NOWHERE, ink, 0, OUTSIDE + INSIDE, OUTSIDE / (OUTSIDE + INSIDE), MTSDF


def outline_picture(path: pathops.Path, upem: float, ink: Box) -> Picture:
    """The tile that goes with `outline_record(ink)`."""
    outline = Outline.of(path)
    width, height = ink[2] - ink[0] + 2 * OUTSIDE, ink[3] - ink[1] + 2 * OUTSIDE
    size = min(_resolution(outline, path.area, upem), (_MAX_TILE - 2) / max(width, height))
    field = Field(
        outline,
        scale=size / upem,
        left=(ink[0] - OUTSIDE) * upem,
        top=(ink[1] - OUTSIDE) * upem,
        width=math.ceil(width * size) + 1,
        height=math.ceil(height * size) + 1,
        range=(OUTSIDE + INSIDE) * size,
        edge=OUTSIDE / (OUTSIDE + INSIDE),
    )
    return Picture(field, (0.5, 0.5, 0.5 + width * size, 0.5 + height * size))


def _resolution(outline: Outline, area: float, upem: float) -> float:
    """Texels an em: enough for the average stroke to be two wide, and more where much outline is packed in."""
    length = outline.length / upem
    stroke = 2 * area / upem**2 / length if length else 1.0
    wanted = max(2 / max(stroke, 1e-3), 18 * math.sqrt(length))
    return min(max(math.ceil(wanted / 16) * 16, 64), 160)


def missing_box(advance: float, metrics: PxFontMetrics) -> tuple[pathops.Path, Box]:
    """A hollow box for fonts that have none: its outline at 1,000 units an em, and its ink box."""
    half, middle, height = min(advance, 1.0) * 380, advance * 500, min(max(metrics.cap_height, 0.4), 1.0) * 1000
    path, wall = pathops.Path(), min(60, half / 2)
    for side, low, high in ((half, 0, height), (wall - half, wall, height - wall)):  # the second runs the other way
        path.moveTo(middle - side, low)
        path.lineTo(middle + side, low)
        path.lineTo(middle + side, high)
        path.lineTo(middle - side, high)
        path.close()
    return path, ((middle - half) / 1000, -height / 1000, (middle + half) / 1000, 0)
