"""The glyphs of a baked atlas, copied into the shared pages when first drawn."""

from __future__ import annotations

import dataclasses
import math

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts import rasters
from pxengine.fonts.atlas import ATLAS, Picture
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.glyphs import BOX_ADVANCE, NOWHERE, Box, Glyphs, missing_box, outline_picture, outline_record
from pxengine.fonts.records import COLOR, MSDF, MTSDF

_SPACE, _NO_BREAK_SPACE = 0x20, 0xA0
_SQUARE = 6  # texels to a pixel of a `nearest` bitmap: the most that the shader averages, and whole at 1x, 2x and 3x
_MAX_SQUARED = 384  # texels a side; a larger glyph is no pixel art, and gets fewer


def _with_space(baked: BakedAtlas) -> BakedAtlas:
    """Atlases often leave out the space, which has no picture. It must not draw as a missing glyph."""
    glyphs = baked.glyphs
    if _SPACE in glyphs["codepoint"]:
        return baked
    space, alike = np.zeros(1, glyphs.dtype), glyphs["advance"][glyphs["codepoint"] == _NO_BREAK_SPACE]
    space["codepoint"], space["index"], space["advance"] = _SPACE, -1, alike[0] if len(alike) else 0.25
    return dataclasses.replace(baked, glyphs=np.concatenate([glyphs, space]))


class BakedGlyphs(Glyphs):
    """A local index is one more than the glyph's row in the atlas. A `nearest` bitmap has square pixels."""

    def __init__(self, baked: BakedAtlas, nearest: bool = False) -> None:
        baked = _with_space(baked)
        glyphs = baked.glyphs
        super().__init__(len(glyphs) + 1)
        self.baked, self.name, self.metrics, self.is_color = baked, baked.name, baked.metrics, baked.mode == COLOR
        self._is_field = baked.mode in (MSDF, MTSDF)
        self._nearest = nearest
        if nearest and self._is_field:
            raise ValueError(f"filter= is for bitmap fonts, and {baked.name} is a distance field")
        self._visible = np.ones(len(glyphs), bool)
        for boxes in (glyphs["plane"], glyphs["atlas"]):
            self._visible &= (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        notdef = ((glyphs["index"] == 0) & (glyphs["codepoint"] < 0) & self._visible).nonzero()[0]
        self._notdef = int(notdef[0]) if len(notdef) else None
        self._advances = np.r_[BOX_ADVANCE if self._notdef is None else glyphs["advance"][notdef[0]], glyphs["advance"]]

        rows = ((glyphs["codepoint"] >= 0) & (glyphs["codepoint"] < 0x110000)).nonzero()[0][::-1]  # the first wins
        self._locals = np.zeros(int(glyphs["codepoint"][rows].max(initial=0)) + 2, np.int32)
        self._locals[glyphs["codepoint"][rows]] = rows + 1

        keys = self._pair_keys(baked.kerning["left"] + 1, baked.kerning["right"] + 1)
        order = keys.argsort(kind="stable")
        self._pairs, self._kerns = np.r_[keys[order], np.iinfo(np.int64).max], np.r_[baked.kerning["ems"][order], 0]
        self._dense: Array | None = None  # indexing is ten times faster than searching
        if len(self._advances) <= 1024:
            self._dense = np.zeros(len(self._advances) ** 2, np.float32)
            self._dense[keys] = baked.kerning["ems"]

    def _pair_keys(self, left: Array, right: Array) -> Array:
        keys: Array = np.multiply(left, len(self._advances), dtype=np.int64) + right
        return keys

    def lookup(self, codepoints: Array) -> Array:
        return self._locals.take(codepoints, mode="clip")

    def advances(self, local: Array) -> Array:
        found: Array = self._advances.take(local)
        return found

    def kerning(self, left: Array, right: Array) -> Array:
        keys = self._pair_keys(left, right)
        if self._dense is not None:
            return self._dense.take(keys)
        at = self._pairs.searchsorted(keys)
        return np.where(self._pairs[at] == keys, self._kerns[at], 0).astype(np.float32)

    def record(self, local: int) -> tuple[object, ...] | None:
        row = local - 1 if local else self._notdef
        if row is None:
            return outline_record(missing_box(BOX_ADVANCE, self.metrics)[1])
        if not self._visible[row]:
            return None
        plane = self.baked.glyphs["plane"][row]
        ink = self._ink(row) if self._is_field else plane
        return plane, NOWHERE, ink, 0, self.baked.range, self.baked.edge, self.baked.mode

    def picture(self, local: int) -> Picture:
        row = local - 1 if local else self._notdef
        if row is None:
            path, ink = missing_box(BOX_ADVANCE, self.metrics)
            return outline_picture(path, 1000, ink)
        # Boxes have no gutter, so filtering at their rims needs a border: more of the field, or a bitmap's clear sky.
        pixels, box = self._cut(row)
        times = min(max(_MAX_SQUARED // max(pixels.shape[:2]), 1), _SQUARE) if self._nearest else 1
        pixels, (left, top, right, bottom) = pixels.repeat(times, 0).repeat(times, 1), (times * side for side in box)
        tile = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge" if self._is_field else "constant")
        return Picture(tile, (left + 1, top + 1, right + 1, bottom + 1))

    def has_rasters(self, local: int) -> bool:
        return self._is_field and (local != 0 or self._notdef is not None)

    def raster(self, local: int, grid: rasters.Grid) -> Array:
        tile, box = self.picture(local)
        return rasters.of_field(np.asarray(tile), box, ATLAS.table.data[self._ids[local]], grid)

    def _cut(self, row: int) -> tuple[Array, Box]:
        """The texels under a glyph's box, and the box among them."""
        page = self.baked.pages[self.baked.glyphs["page"][row]]
        left, top, right, bottom = self.baked.glyphs["atlas"][row].tolist()
        x, y = min(max(math.floor(left), 0), page.shape[1] - 1), min(max(math.floor(top), 0), page.shape[0] - 1)
        pixels = page[y : max(math.ceil(bottom), y + 1), x : max(math.ceil(right), x + 1)]
        return pixels, (left - x, top - y, right - x, bottom - y)

    def _ink(self, row: int) -> Array:
        """Files don't give the ink's box, and pad as they please: find the texels within one of the outline."""
        pixels, box = self._cut(row)
        plane: Array = self.baked.glyphs["plane"][row]
        ems = (plane[2:] - plane[:2]) / (box[2] - box[0], box[3] - box[1])
        red, green, blue = pixels[..., 0], pixels[..., 1], pixels[..., 2]
        median = np.maximum(np.minimum(red, green), np.minimum(np.maximum(red, green), blue))
        near = median > 255 * (self.baked.edge - ems[0] / max(self.baked.range, 1e-9))
        columns, rows = near.any(axis=0).nonzero()[0], near.any(axis=1).nonzero()[0]
        if not len(rows):
            return plane
        corners = np.array([(columns[0], rows[0]), (columns[-1], rows[-1])]) + 0.5 - box[:2]
        ink: Array = np.clip(plane[:2] + corners * ems, plane[:2], plane[2:]).ravel()
        return ink
