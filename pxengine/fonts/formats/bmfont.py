"""AngelCode BMFont, in the shape of its JSON form."""

from __future__ import annotations

from importlib.resources.abc import Traversable

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.core.reader import Field
from pxengine.fonts.baked import BAKED_GLYPH, BakedAtlas, PxFontMetrics
from pxengine.fonts.formats import bmfont_pages, pictures, probe
from pxengine.fonts.formats.table import (
    MAX_CODEPOINT,
    MAX_GLYPHS,
    MAX_PAGES,
    MAX_PAIRS,
    kerning_table,
    own_name,
    pick_face,
)
from pxengine.fonts.records import MSDF

# Windows' character sets, by the name that the text forms give and by the number that the binary form does.
_CHARSETS = (
    ("ANSI", 0, "cp1252"), ("DEFAULT", 1, "cp1252"), ("MAC", 77, "mac_roman"), ("SHIFTJIS", 128, "cp932"),
    ("HANGUL", 129, "cp949"), ("JOHAB", 130, "cp1361"), ("GB2312", 134, "cp936"), ("CHINESEBIG5", 136, "cp950"),
    ("GREEK", 161, "cp1253"), ("TURKISH", 162, "cp1254"), ("VIETNAMESE", 163, "cp1258"), ("HEBREW", 177, "cp1255"),
    ("ARABIC", 178, "cp1256"), ("BALTIC", 186, "cp1257"), ("RUSSIAN", 204, "cp1251"), ("THAI", 222, "cp874"),
    ("EASTEUROPE", 238, "cp1250"), ("OEM", 255, "cp437"), ("SYMBOL", 2, "latin-1"),
)  # fmt: skip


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
    _decode_ids(info, glyphs)

    files = pictures.find_pages(file, named, given)
    size = common.get("scaleW", 0).whole(), common.get("scaleH", 0).whole()
    # Exporters that trim their pages state the size of the first alone.
    pages = pictures.read_pages(file, files, [size if all(size) else None] + [None] * (len(files) - 1))
    pictures.check_boxes(file, pages, glyphs)
    if common.get("packed", 0).whole():
        files, pages = bmfont_pages.unpack(files, pages, glyphs, channels)
    pages, mode, texels = bmfont_pages.interpret(root, pages, glyphs, pxrange)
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


def _decode_ids(info: Field, glyphs: Array) -> None:
    """With `unicode=0` and a named charset, ids are bytes of a code page. Hiero names none, and writes code points."""
    codes, stated = glyphs["codepoint"], (info.get("charset", ""), info.get("unicode", 0))
    charset, unicode = (str(field.value).strip().upper().removesuffix(".0") for field in stated)
    if not charset or not 127 < codes.max() < 256 or unicode not in ("0", "FALSE"):
        return
    name, codec = next(((name, codec) for name, n, codec in _CHARSETS if charset in (name, str(n))), ("", "latin-1"))
    if name in ("", "DEFAULT", "OEM"):
        doubt = f"{name} depends on the computer that made it" if name else f"{charset[:40]!r} is not known"
        message = f"the charset {doubt}; it is read as {codec}. Export it as Unicode"
        warn_once(("BMFont charset", str(info.file)), str(info.error(message)))
    characters = (bytes([code]).decode(codec, "ignore") for code in codes[codes > 127])
    codes[codes > 127] = [ord(char) if char else -1 for char in characters]


def _fix_baseline(pages: list[Array], glyphs: Array, em: float, texels: float, has_field_tag: bool) -> None:
    """Lift the glyphs of msdf-bmfont-xml, which writes every one lower than `base` says by its padding.

    Other exporters, and some versions of that one, don't, so flat-bottomed letters have the last word.
    """
    padding = texels // 2
    span = probe.ink_span(pages, glyphs, MSDF, 0.5, "HELTZxz")
    sunk = has_field_tag if span is None else abs(span[1] * em - padding) < min(abs(span[1] * em), 1)
    if sunk:
        glyphs["plane"][glyphs["atlas"][:, 2] > 0, 1::2] -= padding / em
