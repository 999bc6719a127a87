"""Packing glyph pictures into pages, and writing the atlas as msdf-atlas-gen would."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.packing import pack_pages
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.formats.atlas_gen import VERSION
from pxengine.fonts.formats.table import MAX_PAGES, MAX_TEXELS
from pxengine.fonts.records import MTSDF

_GUTTER = 1  # texels between boxes, for engines that sample less carefully


class Settings(NamedTuple):
    """How glyphs are to be drawn."""

    type: str
    size: float  # texels an em
    pxrange: float
    padding: float = 1  # texels inside each box, beyond the range, so that a quad's edge is always clear


class Sprite(NamedTuple):
    """One glyph's picture."""

    pixels: Array  # (h, w, 4) uint8, top row first
    plane: tuple[float, ...]  # left, top, right, bottom in ems, y down, from texel centre to texel centre


def check_room(sizes: Array, page_size: int) -> None:
    """Refuse tiles, given as rows of width and height, that can't be packed within the limits."""
    if len(sizes) and (largest := math.ceil(sizes.max()) + _GUTTER) > page_size:
        raise ValueError(f"a glyph needs {largest} texels, and page_size is {page_size}; raise that or lower size")
    area = int((sizes + _GUTTER).prod(axis=1).sum())
    if area > min(MAX_TEXELS, MAX_PAGES * page_size**2):
        raise ValueError(
            f"the glyphs need {area:,} texels, and the limit is {MAX_TEXELS:,} in at most {MAX_PAGES} pages; "
            "lower size, bake fewer characters or raise page_size"
        )


def pack(sprites: Sequence[Sprite], page_size: int) -> tuple[list[Array], list[tuple[int, int, int]]]:
    """Pages of one size, and each sprite's page, x and y. A single page is only as large as it must be."""
    sizes = np.array([sprite.pixels.shape[1::-1] for sprite in sprites], int).reshape(-1, 2)
    check_room(sizes, page_size)
    boxes = (sizes + _GUTTER).tolist()
    side = max(math.sqrt(sum(w * h for w, h in boxes) * 1.05), sizes.max(initial=0) + _GUTTER)
    width = min(_multiple_of_4(side), page_size)
    places, height = pack_pages(boxes, width, page_size)
    if width < page_size and any(page for page, _, _ in places):
        width = page_size
        places, height = pack_pages(boxes, width, page_size)
    count = 1 + max((page for page, _, _ in places), default=0)
    height = min(_multiple_of_4(height), page_size)
    if count > MAX_PAGES or count * width * height > MAX_TEXELS:
        raise ValueError(f"{count} pages of {width}x{height} are over the limit; lower size or bake fewer characters")
    pages = [np.zeros((height, width, 4), np.uint8) for _ in range(count)]
    for sprite, (page, x, y), (w, h) in zip(sprites, places, sizes.tolist(), strict=True):
        pages[page][y : y + h, x : x + w] = sprite.pixels
    return pages, places


def _multiple_of_4(length: float) -> int:
    return max(4, math.ceil(length / 4) * 4)  # rows then suit GL's default alignment


def _short(value: float) -> float:
    """A number as msdf-atlas-gen writes it: whole values have no decimal point."""
    value = round(float(value), 7)
    return int(value) if value.is_integer() else value


def _shorts(values: Array) -> list[Any]:
    """`_short` of a whole array, as nested lists."""
    rounded = values.astype(float).round(7)
    mixed, whole = rounded.astype(object), rounded % 1 == 0
    mixed[whole] = rounded[whole].astype(np.int64)
    return list(mixed.tolist())


def _bounds(boxes: Array, flip: float) -> list[dict[str, float]]:
    rows = _shorts(boxes[:, [0, 3, 2, 1]].astype(float) * (1, -1, 1, -1) + (0, flip, 0, flip))
    return [{"left": left, "bottom": bottom, "right": right, "top": top} for left, bottom, right, top in rows]


def to_json(atlas: BakedAtlas, size: float, pxrange: float) -> bytes:
    """The description of `atlas`."""
    height, width = atlas.pages[0].shape[:2]
    table, metrics, glyphs = atlas.glyphs, atlas.metrics, []
    codes = table["codepoint"].tolist()
    columns = _shorts(table["advance"]), _bounds(table["plane"], 0), _bounds(table["atlas"], height)
    for code, advance, plane, box, page in zip(codes, *columns, table["page"].tolist(), strict=True):
        glyph: dict[str, Any] = {"unicode": code, "advance": advance}
        if box["right"] > 0:
            glyph["planeBounds"], glyph["atlasBounds"] = plane, box
            if len(atlas.pages) > 1:
                glyph["page"] = page
        glyphs.append(glyph)
    lefts, rights = (table["codepoint"][atlas.kerning[side]].tolist() for side in ("left", "right"))
    document = {
        "atlas": {
            "type": "mtsdf" if atlas.mode == MTSDF else "msdf",
            "distanceRange": _short(pxrange),
            "distanceRangeMiddle": 0,
            "size": _short(size),
            "width": width,
            "height": height,
            "yOrigin": "bottom",
        },
        "pxengine": {
            "version": VERSION,
            "pages": len(atlas.pages),
            "crc32": [zlib.crc32(page.data) for page in atlas.pages],
            "xHeight": _short(metrics.x_height),
            "capHeight": _short(metrics.cap_height),
            "strikeY": _short(metrics.strike_y),
        },
        "name": atlas.name,
        "metrics": {
            "emSize": 1,
            "lineHeight": _short(metrics.line_height),
            "ascender": _short(metrics.ascender),
            "descender": _short(-metrics.descender),
            "underlineY": _short(-metrics.underline_y),
            "underlineThickness": _short(metrics.underline_thickness),
        },
        "glyphs": glyphs,
        "kerning": [
            {"unicode1": left, "unicode2": right, "advance": ems}
            for left, right, ems in zip(lefts, rights, _shorts(atlas.kerning["ems"]), strict=True)
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"
