"""msdf-atlas-gen's JSON. Our baker adds a `pxengine` key, and a `page` to each glyph when there are several."""

from __future__ import annotations

import zlib
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.core.reader import Field
from pxengine.fonts.baked import BAKED_GLYPH, BakedAtlas, PxFontMetrics
from pxengine.fonts.formats import pictures, probe
from pxengine.fonts.formats.table import (
    MAX_CODEPOINT,
    MAX_GLYPHS,
    MAX_PAGES,
    MAX_PAIRS,
    MAX_SIDE,
    kerning_table,
    own_name,
    pick_face,
)
from pxengine.fonts.records import COVERAGE, MSDF, MTSDF

VERSION = 1  # of what our baker adds

_TYPES = ("msdf", "mtsdf", "sdf", "psdf", "softmask", "hardmask")
_OUR_METRICS = {"xHeight": "x_height", "capHeight": "cap_height", "strikeY": "strike_y"}
_BLANK = (0.0, 0.0, 0.0, 0.0)
_MAX_VARIANTS = 256


def read(root: Field, face: int | str | None, given: list[Traversable] | None, pxrange: float | None) -> BakedAtlas:
    """The atlas that `root` describes."""
    file = root.file
    ours = root["pxengine"]
    if (version := ours.get("version", VERSION).whole(1)) > VERSION:
        raise ours.error(f"the atlas is of format version {version}, and this reads up to {VERSION}; upgrade pxengine")
    head = root["atlas"].required()
    kind = head["type"].choice(_TYPES)
    size = head["width"].whole(1, MAX_SIDE), head["height"].whole(1, MAX_SIDE)
    y_up = head.get("yOrigin", "bottom").choice(("bottom", "top")) == "bottom"
    page_count = ours.get("pages", 1).whole(1, MAX_PAGES)

    fonts = root["variants"].items(_MAX_VARIANTS) if root["variants"] else [root]
    if not fonts:
        raise root.error("'variants' is empty")
    names = [font.get("name", "").text() for font in fonts]
    chosen = pick_face(file, names, face)
    metrics = fonts[chosen[0]]["metrics"].required()
    em = metrics.get("emSize", 1).number(1e-3)
    texels_per_em = head["size"].number(1e-3) * em

    rows: list[tuple[Any, ...]] = []
    pairs: list[tuple[int | None, int | None, float]] = []
    taken: set[tuple[str, int]] = set()
    for n in chosen:
        # A chain keeps the first font's em, so that a fallback keeps the scale that it was baked at.
        row_of = _read_glyphs(fonts[n], rows, taken, em, size[1] if y_up else None, page_count)
        for pair in fonts[n]["kerning"].items(MAX_PAIRS):
            key = "index" if pair["index1"] else "unicode"
            left, right = (row_of.get((key, pair[key + side].whole())) for side in "12")
            pairs.append((left, right, pair["advance"].number() / em))
    if not rows:
        raise root.error("the atlas has no glyphs")
    glyphs = np.array(rows, BAKED_GLYPH)

    files = pictures.find_pages(file, [None] * page_count, given)
    pages = pictures.read_pages(file, files, [size] * page_count)
    _check_sums(ours["crc32"], files, pages, given is not None)
    pictures.check_boxes(file, pages, glyphs)
    if kind == "hardmask":
        pages, mode, texels, edge = [pictures.alpha_from_grey(page) for page in pages], COVERAGE, 0.0, 0.5
    elif kind == "softmask":  # it is made as a field of range 1, and drawn as one it stays sharp when enlarged
        pages, mode, texels, edge = [pictures.grey_from_alpha(page) for page in pages], MSDF, 1.0, 0.5
    else:
        if kind in ("sdf", "psdf"):
            pages = [pictures.grey_from_alpha(page) for page in pages]
        mode = MTSDF if kind == "sdf" or (kind == "mtsdf" and pages[0][..., 3].min() < 255) else MSDF
        stated = head["distanceRange"].number(1e-3) if head["distanceRange"] and not pxrange else None
        texels = pxrange or stated or probe.measure_range(pages, glyphs, mode).range or 0.0
        if not texels:
            raise head.error("'distanceRange' is missing, and the picture does not show it; give pxrange=")
        edge = 0.5 - head.get("distanceRangeMiddle", 0).number() / texels
        if not 0 <= edge <= 1:
            raise head.error("'distanceRangeMiddle' puts the outline outside the distance range")
        pictures.check_field(file, files, pages, glyphs, texels, edge)

    heights = {name: ours[key].number() for key, name in _OUR_METRICS.items() if ours[key]}
    return BakedAtlas(
        name=names[chosen[0]] or own_name(file),
        metrics=_read_metrics(metrics, em, y_up, heights or probe.letter_heights(pages, glyphs, mode, edge)),
        pages=pages,
        mode=mode,
        range=texels / texels_per_em,
        edge=edge,
        glyphs=glyphs,
        kerning=kerning_table(pairs),
    )


def _check_sums(sums: Field, files: list[Traversable], pages: list[Array], chosen: bool) -> None:
    """Pictures that the caller has `chosen` may differ from the baked ones on purpose."""
    for stated, picture, page in zip(sums.items(), files, pages, strict=False):
        if stated.whole(0, 2**32 - 1) != zlib.crc32(page.data):
            cause = f"{picture.name} is from another bake, or was edited"
            if not chosen:
                raise stated.error(f"{cause}; bake again, or name it with image= to use it all the same")
            warn_once(("edited page", str(picture)), str(stated.error(cause)))


def _read_glyphs(
    font: Field, rows: list[tuple[Any, ...]], taken: set[tuple[str, int]], em: float, flip: int | None, pages: int
) -> dict[tuple[str, int], int]:
    """Add the glyphs that no earlier font has `taken` to `rows`. `flip` is the page's height if y points up."""
    row_of = {}
    for glyph in font["glyphs"].required().items(MAX_GLYPHS - len(rows)):
        by = "index" if glyph["index"] and not glyph["unicode"] else "unicode"
        key = by, glyph[by].whole(0, MAX_CODEPOINT)
        advance, plane, box = glyph["advance"].number() / em, _BLANK, _BLANK
        if glyph["planeBounds"] or glyph["atlasBounds"]:
            left, top, right, bottom = read_box(glyph["planeBounds"].required(), None if flip is None else 0)
            plane, box = (left / em, top / em, right / em, bottom / em), read_box(glyph["atlasBounds"].required(), flip)
            if left == right or top == bottom or box[0] == box[2] or box[1] == box[3]:
                plane = box = _BLANK
        if key not in taken:
            taken.add(key)
            row_of[key] = len(rows)
            codepoint, index = (key[1], -1) if by == "unicode" else (-1, key[1])
            rows.append((codepoint, index, advance, plane, box, glyph.get("page", 0).whole(0, pages - 1)))
    return row_of


def read_box(bounds: Field, flip: int | None) -> tuple[float, float, float, float]:
    """Left, top, right and bottom with y down. If y points up in the file, `flip` is the y that becomes 0."""
    left, top, right, bottom = (bounds[side].number() for side in ("left", "top", "right", "bottom"))
    if flip is not None:
        top, bottom = flip - top, flip - bottom
    if right < left or bottom < top:
        raise bounds.error("the box is inside out; is 'yOrigin' right?")
    return left, top, right, bottom


def _read_metrics(metrics: Field, em: float, y_up: bool, heights: dict[str, float]) -> PxFontMetrics:
    ascender, descender = (abs(metrics[key].number()) / em for key in ("ascender", "descender"))
    thickness = metrics.get("underlineThickness", 0).number() / em
    if thickness > 0 and metrics["underlineY"]:
        below = metrics["underlineY"].number() / (-em if y_up else em)
        heights = {**heights, "underline_y": below, "underline_thickness": thickness}
    return PxFontMetrics(metrics["lineHeight"].number(0) / em or ascender + descender, ascender, descender, **heights)
