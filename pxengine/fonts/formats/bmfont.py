"""AngelCode BMFont. Its text and XML forms are first turned into the shape of its JSON form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from importlib.resources.abc import Traversable
from typing import Any
from xml.parsers import expat

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.fonts.baked import BAKED_GLYPH, BakedAtlas, PxFontMetrics
from pxengine.fonts.formats import pictures, probe
from pxengine.fonts.formats.table import (
    MAX_GLYPHS,
    MAX_PAGES,
    MAX_PAIRS,
    Record,
    kerning_table,
    own_name,
    pick_face,
)
from pxengine.fonts.records import COLOR, COVERAGE, MSDF, MTSDF

_Tag = tuple[str, dict[str, str], int]  # name, attributes, line

_ATTRIBUTE = re.compile(r'(?<!\S)(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|(\S*))')
_LISTS = {"page": ("pages", MAX_PAGES), "char": ("chars", MAX_GLYPHS), "kerning": ("kernings", MAX_PAIRS)}
_SINGLES = {"info": "info", "common": "common", "distancefield": "distanceField"}
_CHANNELS = {4: 0, 2: 1, 1: 2, 8: 3}  # `chnl` bit: index in RGBA
_FIELD_TYPES = ("msdf", "mtsdf", "sdf", "psdf", "none")


def from_text(text: str, file: Traversable) -> dict[str, Any]:
    """The document in the text form."""

    def tags() -> Iterator[_Tag]:
        for number, line in enumerate(text.split("\n"), 1):
            if words := line.split(None, 1):
                yield words[0], {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(line)}, number

    return _gather(tags(), file)


def from_xml(text: str, file: Traversable) -> dict[str, Any]:
    """The document in the XML form."""
    tags: list[_Tag] = []

    def refuse_entity(*_: object) -> None:
        raise PxAssetError(file, "XML entities are not allowed", f"line {parser.CurrentLineNumber}")

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: tags.append((name, attributes, parser.CurrentLineNumber))
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise PxAssetError(file, f"not valid XML: {expat.ErrorString(error.code)}", f"line {error.lineno}") from None
    return _gather(tags, file)


def _gather(tags: Iterable[_Tag], file: Traversable) -> dict[str, Any]:
    document: dict[str, Any] = {}
    promised = None
    for name, attributes, line in tags:
        name = name.lower()
        if name in _SINGLES:
            document[_SINGLES[name]] = attributes
        elif name in _LISTS:
            key, limit = _LISTS[name]
            document.setdefault(key, []).append(Record(file, attributes, f"line {line}"))
            if len(document[key]) > limit:
                raise PxAssetError(file, f"there are more {key} than the limit of {limit:,}", f"line {line}")
        elif name == "chars":
            promised = Record(file, attributes, f"line {line}")
    if not document:
        raise PxAssetError(file, "this is not a font atlas: expected msdf-atlas-gen JSON, or BMFont text, XML or JSON")
    found = len(document.get("chars", ()))
    if promised and promised.integer("count", 0) > found + 1:  # some exporters count one too many
        raise promised.error(f"{promised.integer('count')} characters are promised, but the file ends after {found}")
    return document


def read(
    file: Traversable,
    document: dict[str, Any],
    face: int | str | None,
    given: list[Traversable] | None,
    pxrange: float | None,
) -> BakedAtlas:
    """The atlas that `document` describes."""
    root = Record(file, document)
    info, common = root.child("info", required=False), root.child("common")
    name = str(info.fields.get("face") or own_name(file))
    pick_face(file, [name], face)
    line_height, base = common.number("lineHeight", None, 1e-3), common.number("base")
    em = abs(info.number("size", 0))  # negative means "matched to the character height"
    em = em if em >= 1 else line_height
    named = _page_names(root, common)
    glyphs, channels = _read_chars(root, em, base, len(named))
    row_of = {int(code): row for row, code in enumerate(glyphs["codepoint"])}
    kerning = kerning_table(
        (
            row_of.get(pair.integer("first", None, -1)),
            row_of.get(pair.integer("second", None, -1)),
            pair.number("amount") / em,
        )
        for pair in root.children("kernings", MAX_PAIRS, required=False)
    )

    files = pictures.find_pages(file, named, given)
    size = common.integer("scaleW", 0), common.integer("scaleH", 0)
    # Exporters that trim their pages state the size of the first alone.
    pages = pictures.read_pages(file, files, [size if all(size) else None] + [None] * (len(files) - 1))
    pictures.check_boxes(file, pages, glyphs)
    if common.integer("packed", 0):
        files, pages = _unpack(files, pages, glyphs, channels)
    pages, mode, texels = _interpret(root, pages, glyphs, pxrange)
    if texels:
        pictures.check_field(file, files, pages, glyphs, texels, 0.5)
        _fix_baseline(pages, glyphs, em, texels, "distanceField" in root)
    heights = probe.letter_heights(pages, glyphs, mode, 0.5)
    metrics = PxFontMetrics(line_height / em, max(base, 0) / em, max(line_height - base, 0) / em, **heights)
    return BakedAtlas(name, metrics, pages, mode, texels / em, 0.5, glyphs, kerning)


def _page_names(root: Record, common: Record) -> list[str | None]:
    named: dict[int, str] = {}
    for n, page in enumerate(root.items("pages", MAX_PAGES, required=False)):
        if isinstance(page, str):
            named[n] = page
        else:
            page = page if isinstance(page, Record) else Record(root.file, page, f"pages[{n}]")
            named[page.integer("id", n, 0, MAX_PAGES - 1)] = page.text("file", "")
    count = max(named) + 1 if named else common.integer("pages", 1, 0, MAX_PAGES) or 1
    return [named.get(n) for n in range(count)]


def _read_chars(root: Record, em: float, base: float, page_count: int) -> tuple[Array, list[int]]:
    """The glyph table, and each row's `chnl`."""
    rows, channels = {}, {}
    for char in root.children("chars", MAX_GLYPHS):
        code = char.integer("id", None, -1)  # -1 is the glyph for missing characters
        x, y, left, top = (char.number(key) for key in ("x", "y", "xoffset", "yoffset"))
        width, height = char.number("width", None, 0), char.number("height", None, 0)
        plane = box = (0.0, 0.0, 0.0, 0.0)
        page = 0
        if width and height:
            plane = left / em, (top - base) / em, (left + width) / em, (top - base + height) / em
            box, page = (x, y, x + width, y + height), char.integer("page", 0, 0, page_count - 1)
        rows[code] = code, 0 if code < 0 else -1, char.number("xadvance") / em, plane, box, page
        channels[code] = char.integer("chnl", 15)
    if not rows:
        raise root.error("the atlas has no glyphs")
    return np.array(list(rows.values()), BAKED_GLYPH), list(channels.values())


def _unpack(
    files: list[Traversable], pages: list[Array], glyphs: Array, channels: list[int]
) -> tuple[list[Traversable], list[Array]]:
    """Give each channel of a channel-packed page a page of its own, and renumber `glyphs` to match."""
    keys = [(int(page), _CHANNELS.get(bits, 3)) for page, bits in zip(glyphs["page"], channels, strict=True)]
    numbers = {key: n for n, key in enumerate(sorted(set(keys)))}
    glyphs["page"] = [numbers[key] for key in keys]
    pictures.check_total(files[0], sum(pages[page].size // 4 for page, _ in numbers))
    unpacked = [np.full_like(pages[page], 255) for page, _ in numbers]
    for out, (page, channel) in zip(unpacked, numbers, strict=True):
        out[..., 3] = pages[page][..., channel]
    return [files[page] for page, _ in numbers], unpacked


def _interpret(
    root: Record, pages: list[Array], glyphs: Array, pxrange: float | None
) -> tuple[list[Array], int, float]:
    """The pages in our channel convention, their mode, and the range in texels (0 for a bitmap)."""
    stated = root.child("distanceField", required=False)
    kind = stated.choice("fieldType", _FIELD_TYPES) if "fieldType" in stated else None
    if pxrange is None and (kind == "none" or "distanceRange" in stated):
        pxrange = 0.0 if kind == "none" else stated.number("distanceRange", None, 0)

    texels = np.concatenate(
        [np.zeros((0, 4), np.uint8), *(t.reshape(-1, 4) for t in probe.sample_tiles(pages, glyphs))]
    )
    inked = texels[texels[:, 3] > 127, :3]
    coloured = bool(len(inked)) and (np.ptp(inked, axis=1) > 16).mean() > 0.02
    translucent = bool((texels[:, 3] < 255).any())
    if kind in ("msdf", "mtsdf") or (coloured and kind is None and (pxrange or not translucent)):
        field, mode = pages, MTSDF if kind == "mtsdf" and translucent else MSDF
    else:
        field, mode = [pictures.grey_from_alpha(page) for page in pages], MSDF if kind == "psdf" else MTSDF

    if pxrange is None:
        pxrange = 0.0 if coloured and translucent and kind is None else probe.measure_range(field, glyphs, mode)
        if pxrange is None or (kind and not pxrange):
            raise root.error(
                "the file gives no distance range, and the picture does not show one; "
                "give pxrange= as it was baked, or pxrange=0 if this is a plain bitmap font"
            )
    if pxrange:
        return field, mode, pxrange
    solid = texels[texels[:, 3] > 250, :3]
    if translucent and (coloured or (len(solid) and np.ptp(solid) > 64)):  # painted or outlined: keep its colours
        for page in pages:
            page[..., :3] = (page[..., :3] * page[..., 3:].astype(np.uint16) + 127) // 255
        return pages, COLOR, 0.0
    return [pictures.alpha_from_grey(page) for page in pages], COVERAGE, 0.0


def _fix_baseline(pages: list[Array], glyphs: Array, em: float, texels: float, has_field_tag: bool) -> None:
    """Lift the glyphs of msdf-bmfont-xml, which writes every one lower than `base` says by its padding.

    Other exporters, and some versions of that one, don't, so flat-bottomed letters have the last word.
    """
    padding = texels // 2
    span = probe.ink_span(pages, glyphs, MSDF, 0.5, "HELTZxz")
    sunk = has_field_tag if span is None else abs(span[1] * em - padding) < min(abs(span[1] * em), 1)
    if sunk:
        glyphs["plane"][glyphs["atlas"][:, 2] > 0, 1::2] -= padding / em
