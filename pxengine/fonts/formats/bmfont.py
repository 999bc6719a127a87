"""AngelCode BMFont. Its text and XML forms are first turned into the shape of its JSON form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.core.reader import LINE, Field
from pxengine.core.xml import parse_xml
from pxengine.fonts.baked import BAKED_GLYPH, BakedAtlas, PxFontMetrics
from pxengine.fonts.formats import pictures, probe
from pxengine.fonts.formats.table import (
    MAX_CODEPOINT,
    MAX_GLYPHS,
    MAX_PAGES,
    MAX_PAIRS,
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


def from_text(text: str, file: Traversable) -> Field:
    """The document in the text form."""

    def tags() -> Iterator[_Tag]:
        for number, line in enumerate(text.split("\n"), 1):
            if words := line.split(None, 1):
                yield words[0], {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(line)}, number

    return _gather(tags(), file)


def from_xml(text: str, file: Traversable) -> Field:
    """The document in the XML form."""
    tags: list[_Tag] = []
    parse_xml(text, file, lambda element: tags.append((element.tag, element.attributes, element.line)))
    return _gather(tags, file)


def _gather(tags: Iterable[_Tag], file: Traversable) -> Field:
    document: dict[str, Any] = {}
    promised = None
    for name, attributes, line in tags:
        name, attributes[LINE] = name.lower(), f"line {line}, {name[:40]}"
        if name in _SINGLES:
            document[_SINGLES[name]] = attributes
        elif name in _LISTS:
            key, limit = _LISTS[name]
            document.setdefault(key, []).append(attributes)
            if len(document[key]) > limit:
                raise PxAssetError(file, f"there are more {key} than the limit of {limit:,}", f"line {line}")
        elif name == "chars":
            promised = Field(file, attributes)
    if not document:
        raise PxAssetError(file, "this is not a font atlas: expected msdf-atlas-gen JSON, or BMFont text, XML or JSON")
    found = len(document.get("chars", ()))
    if promised and promised.get("count", 0).whole() > found + 1:  # some exporters count one too many
        raise promised.error(f"{promised['count'].whole()} characters are promised, but the file ends after {found}")
    return Field(file, document)


def read(root: Field, face: int | str | None, given: list[Traversable] | None, pxrange: float | None) -> BakedAtlas:
    """The atlas that `root` describes."""
    file = root.file
    info, common = root["info"], root["common"].required()
    name = str(info["face"].value or own_name(file))
    pick_face(file, [name], face)
    line_height, base = common["lineHeight"].number(1e-3), common["base"].number()
    em = abs(info.get("size", 0).number())  # negative means "matched to the character height"
    em = em if em >= 1 else line_height
    named = _page_names(root, common)
    glyphs, channels = _read_chars(root, em, base, len(named))
    row_of = {int(code): row for row, code in enumerate(glyphs["codepoint"])}
    kerning = kerning_table(
        (
            row_of.get(pair["first"].whole(-1)),
            row_of.get(pair["second"].whole(-1)),
            pair["amount"].number() / em,
        )
        for pair in root["kernings"].items(MAX_PAIRS)
    )

    files = pictures.find_pages(file, named, given)
    size = common.get("scaleW", 0).whole(), common.get("scaleH", 0).whole()
    # Exporters that trim their pages state the size of the first alone.
    pages = pictures.read_pages(file, files, [size if all(size) else None] + [None] * (len(files) - 1))
    pictures.check_boxes(file, pages, glyphs)
    if common.get("packed", 0).whole():
        files, pages = _unpack(files, pages, glyphs, channels)
    pages, mode, texels = _interpret(root, pages, glyphs, pxrange)
    if texels:
        pictures.check_field(file, files, pages, glyphs, texels, 0.5)
        _fix_baseline(pages, glyphs, em, texels, bool(root["distanceField"]))
    heights = probe.letter_heights(pages, glyphs, mode, 0.5)
    metrics = PxFontMetrics(line_height / em, max(base, 0) / em, max(line_height - base, 0) / em, **heights)
    return BakedAtlas(name, metrics, pages, mode, texels / em, 0.5, glyphs, kerning)


def _page_names(root: Field, common: Field) -> list[str | None]:
    named: dict[int, str] = {}
    for n, page in enumerate(root["pages"].items(MAX_PAGES)):
        if isinstance(page.value, str):
            named[n] = page.value
        else:
            named[page.get("id", n).whole(0, MAX_PAGES - 1)] = page.get("file", "").text()
    count = max(named) + 1 if named else common.get("pages", 1).whole(0, MAX_PAGES) or 1
    return [named.get(n) for n in range(count)]


def _read_chars(root: Field, em: float, base: float, page_count: int) -> tuple[Array, list[int]]:
    """The glyph table, and each row's `chnl`."""
    rows, channels = {}, {}
    for char in root["chars"].required().items(MAX_GLYPHS):
        code = char["id"].whole(-1, MAX_CODEPOINT)  # -1 is the glyph for missing characters
        x, y, left, top = (char[key].number() for key in ("x", "y", "xoffset", "yoffset"))
        width, height = char["width"].number(0), char["height"].number(0)
        plane = box = (0.0, 0.0, 0.0, 0.0)
        page = 0
        if width and height:
            plane = left / em, (top - base) / em, (left + width) / em, (top - base + height) / em
            box, page = (x, y, x + width, y + height), char.get("page", 0).whole(0, page_count - 1)
        rows[code] = code, 0 if code < 0 else -1, char["xadvance"].number() / em, plane, box, page
        channels[code] = char.get("chnl", 15).whole()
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


def _interpret(root: Field, pages: list[Array], glyphs: Array, pxrange: float | None) -> tuple[list[Array], int, float]:
    """The pages in our channel convention, their mode, and the range in texels (0 for a bitmap)."""
    stated = root["distanceField"]
    kind = stated["fieldType"].choice(_FIELD_TYPES) if stated["fieldType"] else None
    if pxrange is None and (kind == "none" or stated["distanceRange"]):
        pxrange = 0.0 if kind == "none" else stated["distanceRange"].number(0)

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
