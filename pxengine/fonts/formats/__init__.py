"""Atlas files: msdf-atlas-gen's JSON, which our baker also writes, and BMFont as text, XML, JSON or binary."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources.abc import Traversable

from pxengine.core import check
from pxengine.core.errors import PxAssetError, warn_once
from pxengine.core.files import Source, decode_text, locate, parse_json, read_bytes
from pxengine.core.reader import Field
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.formats import atlas_gen, bmfont, bmfont_forms
from pxengine.fonts.formats.table import MAX_BYTES

__all__ = ["load_atlas"]


def load_atlas(
    file: Traversable,
    *,
    face: int | str | None = None,
    image: Source | Sequence[Source] | None = None,
    pxrange: float | None = None,
    by_index: bool = False,
) -> BakedAtlas:
    """Read an atlas and its pictures. The format is told from the content, not the name.

    `face` picks one font of several, by index or name; without it they act as a chain. `image` is the picture, or a
    list with one for each page. `pxrange` is the distance range in texels, or 0 for a plain bitmap. `by_index` says
    that the caller has the font file, without which an atlas keyed by glyph index could draw no character.
    """
    atlas = _read(file, face, image, pxrange)
    indexed = (atlas.glyphs["codepoint"] < 0).all()
    if by_index and not indexed:
        raise ValueError(f"font_file= is for atlases keyed by glyph index, and {file.name} is keyed by character")
    if indexed and not by_index:
        warn_once(
            ("no character map", str(file)),
            f"{file} is keyed by glyph index and has no character map, so all text will draw as missing glyphs. "
            "Give the font that it was baked from as font_file=, or bake it again by character (-charset).",
        )
    return atlas


def _read(
    file: Traversable, face: int | str | None, image: Source | Sequence[Source] | None, pxrange: float | None
) -> BakedAtlas:
    if isinstance(face, bool) or not isinstance(face, (int, str, type(None))):
        raise TypeError(f"face must be an index or a name, not {face!r}")
    if pxrange is not None:
        pxrange = check.number("pxrange", pxrange, 0, 1024)
    several = isinstance(image, Sequence) and not isinstance(image, str)
    given = None if image is None else [locate(one) for one in (image if several else [image])]  # type: ignore[arg-type, union-attr]

    data = read_bytes(file, MAX_BYTES)
    if data.startswith(b"\x89PNG"):
        raise PxAssetError(file, "this is a picture; load the .json or .fnt file that describes it")
    if data.startswith(b"BMF"):
        return bmfont.read(bmfont_forms.from_binary(data, file), face, given, pxrange)
    text = _decode(data, file)
    if (first := text.lstrip()[:1]) in ("{", "["):
        root = Field(file, parse_json(text, file))
        keys = root.value.keys() if isinstance(root.value, dict) else set()
        if keys & {"atlas", "glyphs", "variants"}:
            return atlas_gen.read(root, face, given, pxrange)
        if not keys & {"chars", "common"}:
            raise root.error("this JSON is not a font atlas: it has neither 'atlas' and 'glyphs' nor 'chars'")
    else:
        root = bmfont_forms.from_xml(text, file) if first == "<" else bmfont_forms.from_text(text, file)
    return bmfont.read(root, face, given, pxrange)


def _decode(data: bytes, file: Traversable) -> str:
    try:
        return decode_text(data, file)
    except PxAssetError:
        if b"\0" in data:
            raise PxAssetError(file, "this is not a font atlas: it holds binary data") from None
        return data.decode("cp1252", errors="replace")  # older tools write names in the Windows code page
