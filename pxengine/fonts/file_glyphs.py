"""The glyphs of a font file, made when first drawn."""

from __future__ import annotations

import math

import numpy as np
import uharfbuzz as hb

from pxengine.core.arrays import Array
from pxengine.core.color import Rgba
from pxengine.core.errors import warn_once
from pxengine.fonts import color_glyphs, rasters
from pxengine.fonts.atlas import ATLAS, Picture
from pxengine.fonts.face import FontFile
from pxengine.fonts.glyphs import BOX_ADVANCE, Box, Glyphs, missing_box, outline_picture, outline_record
from pxengine.vectors.drawing import Drawing, Fill, Paint
from pxengine.vectors.shape import Shape

_CODEPOINTS = 0x110000


class FileGlyphs(Glyphs):
    """Local indices are HarfBuzz's glyph ids."""

    def __init__(self, file: FontFile) -> None:
        super().__init__(file.glyph_count)
        self.file, self.name, self.metrics = file, file.name, file.metrics
        face = file.hb_face
        self._has_layers, self._has_tiles = bool(face.has_color_layers), face.has_color_png or face.has_color_paint
        self.is_color = bool(self._has_layers or self._has_tiles)
        self._gids = np.zeros(_CODEPOINTS, np.int32)  # one more than the id; zeros cost no memory until written
        self._advances = np.full(file.glyph_count, np.nan)
        self._prepared: dict[int, Picture] = {}
        self._own_box = self._ink(0) is None
        if self._own_box and self.advances(np.zeros(1, int))[0] < 0.2:
            self._advances[0] = BOX_ADVANCE

    def lookup(self, codepoints: Array) -> Array:
        found: Array = self._gids.take(codepoints, mode="clip")
        if not found.all():
            new = list(set(np.clip(np.asarray(codepoints)[found == 0], 0, _CODEPOINTS - 1).tolist()))
            gids = (self.file.hb_font.get_nominal_glyph(codepoint) or 0 for codepoint in new)
            self._gids[new] = [gid + 1 if gid < self.file.glyph_count else 1 for gid in gids]
            found = self._gids.take(codepoints, mode="clip")
        return found - 1

    def advances(self, local: Array) -> Array:
        found: Array = self._advances.take(local, mode="clip")
        if np.isnan(found.sum()):
            new = list(set(np.clip(np.asarray(local)[np.isnan(found)], 0, len(self._advances) - 1).tolist()))
            self._advances[new] = [self.file.hb_font.get_glyph_h_advance(gid) / self.file.upem for gid in new]
            found = self._advances.take(local, mode="clip")
        return found

    def layers(self, local: int) -> list[tuple[int, Rgba | None]] | None:
        return color_glyphs.layers(self.file, local) if self._has_layers and not self._is_tile(local) else None

    def prepare(self, text: str, features: dict[str, int]) -> Array:
        gids = set(super().prepare(text, features).tolist())
        for word in set(text.encode("utf-8", "replace").decode().split()):  # shaping finds ligatures and joined forms
            buffer = hb.Buffer()
            buffer.add_str(word)
            buffer.guess_segment_properties()
            hb.shape(self.file.hb_font, buffer, features)
            gids.update(info.codepoint for info in buffer.glyph_infos)
        gids = {part for gid in gids for part, _ in self.layers(gid) or [(gid, None)]}
        for gid in gids - self._prepared.keys():
            if self.record(gid) is not None:
                self._prepared[gid] = self.picture(gid)
        return np.array(sorted(gids), np.intp)

    def install(self, local: Array) -> None:
        super().install(local)
        for gid in local[ATLAS.holds(self.ids(local))].tolist():
            self._prepared.pop(gid, None)

    def record(self, local: int) -> tuple[object, ...] | None:
        if local == 0 and self._own_box:
            return outline_record(missing_box(self._advances[0], self.metrics)[1])
        if (ink := self._ink(local)) is None:
            if self.file.hb_face.has_color_svg and len(self.file.hb_face.get_glyph_color_svg(local)):
                label = self.file.label
                warn_once(("SVG glyph", label), f"{label}: glyph {local} is only an SVG picture, which can't be drawn")
            return None
        return color_glyphs.record(ink) if self._is_tile(local) else outline_record(ink)

    def picture(self, local: int) -> Picture:
        if (prepared := self._prepared.pop(local, None)) is not None:
            return prepared
        ink = self._ink(local)
        if ink is None or (local == 0 and self._own_box):
            path, ink = missing_box(self._advances[0], self.metrics)
            return outline_picture(path, 1000, ink)
        if self._is_tile(local):
            return color_glyphs.picture(self.file, local, ink)
        return outline_picture(self.file.outline(local), self.file.upem, ink)

    def has_rasters(self, local: int) -> bool:
        """HarfBuzz draws rasters, and sees neither a strike's pixels nor our box for missing characters."""
        return not (self.file.strike or self._is_tile(local) or (local == 0 and self._own_box))

    def raster(self, local: int, grid: rasters.Grid) -> Array:
        return rasters.of_outline(self.file, local, grid)

    def drawing(self, local: int) -> Drawing | None:
        if not self.has_rasters(local):
            return None
        ems = self.file.outline(local).transform(1 / self.file.upem, 0, 0, -1 / self.file.upem)
        return Drawing([Fill(Shape.of(ems), Paint(current=True))])

    def sketch(self, local: int, size: int) -> Picture | None:
        if not self.has_rasters(local):
            return None
        left, top, right, bottom = ATLAS.table.data["plane"][self._ids[local]].tolist()
        width, height = (right - left) * size, (bottom - top) * size
        if max(width, height) > rasters.MAX_SIDE:
            return None
        pixels = rasters.coverage(self.file, local, size, (left, top), math.ceil(width) + 1, math.ceil(height) + 1)
        return Picture(pixels, (0.5, 0.5, 0.5 + width, 0.5 + height))

    def _is_tile(self, gid: int) -> bool:
        return bool(self._has_tiles) and color_glyphs.is_tile(self.file, gid)

    def _ink(self, gid: int) -> Box | None:
        if not self._is_tile(gid):
            left, bottom, right, top = self.file.bounds(gid)
        elif extents := self.file.hb_font.get_glyph_extents(gid):
            left, top = extents.x_bearing, extents.y_bearing
            right, bottom = left + extents.width, top + extents.height
        else:
            return None
        em = self.file.upem
        return (left / em, -top / em, right / em, -bottom / em) if right > left and top > bottom else None
