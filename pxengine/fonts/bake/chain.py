"""Opening a chain of fonts, and deciding which of them draws each character."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pxengine.core.errors import PxAssetError
from pxengine.core.files import Source
from pxengine.fonts import sfnt
from pxengine.fonts.bake.charsets import Request, describe
from pxengine.fonts.face import FontFile
from pxengine.fonts.generator.field import Outline

_BATCH = 250  # glyphs read at a time


@dataclass
class Link:
    """One font of the chain, and its share of the characters."""

    font: FontFile
    gids: dict[int, int] = field(default_factory=dict)  # by code point
    outlines: dict[int, Outline] = field(default_factory=dict)  # by glyph id; blank glyphs have none


def open_chain(
    sources: Sequence[Source], face: int | str, variations: Mapping[str, float] | None, instance: str | None
) -> list[Link]:
    """Each setting goes to the fonts that can take it. One that none can take is refused by the first."""
    if variations is not None and not isinstance(variations, Mapping):
        raise TypeError(f"variations must be a dict such as {{'wght': 700}}, not {variations!r}")
    if len(sources) == 1:
        return [Link(FontFile.open(sources[0], face=face, variations=variations, instance=instance))]
    plain = [FontFile.open(source) for source in sources]
    collections = [sfnt.face_count(font.data, font.label) > 1 for font in plain]
    axes = [{axis.tag for axis in font.hb_face.axis_infos} for font in plain]
    first_variable = next((n for n, tags in enumerate(axes) if tags), 0)
    links = []
    for n, source in enumerate(sources):
        own = {
            tag: value
            for tag, value in (variations or {}).items()
            if tag in axes[n] or (n == first_variable and not any(tag in tags for tags in axes))
        }
        font = FontFile.open(
            source,
            face=face if collections[n] or not any(collections) else 0,
            variations=own,
            instance=instance if axes[n] or n == first_variable else None,
        )
        links.append(Link(font))
    return links


def assign(links: Sequence[Link], request: Request, progress: Callable[[int, int], None]) -> set[int]:
    """Give each character to the first font that can draw it, and return those that none can."""
    wanted = request.wanted()
    if request.everything:
        wanted.update(c for link in links for c in link.font.hb_face.unicodes if unicodedata.category(chr(c)) != "Cc")
    for link in links:
        font = link.font
        found = {code: font.hb_font.get_nominal_glyph(code) for code in sorted(wanted & set(font.hb_face.unicodes))}
        gids = [gid for gid in dict.fromkeys(found.values()) if gid and gid < font.glyph_count]
        usable = set()
        for n, gid in enumerate(gids, 1):
            if (path := font.outline(gid)).area >= 0.5:
                link.outlines[gid] = Outline.of(path)
            if gid in link.outlines or not _is_colour(font, gid):  # a picture would bake as a blank
                usable.add(gid)
            if n % _BATCH == 0 or n == len(gids):
                progress(n, len(gids))
        link.gids = {code: gid for code, gid in found.items() if gid in usable}
        wanted.difference_update(link.gids)
    return {c for c in wanted if c in request.required or unicodedata.category(chr(c))[0] != "C"}


def _is_colour(font: FontFile, gid: int) -> bool:
    face = font.hb_face
    return bool(
        (face.has_color_png and len(font.hb_font.get_glyph_color_png(gid)))
        or (face.has_color_layers and face.get_glyph_color_layers(gid))
        or (face.has_color_paint and face.glyph_has_color_paint(gid))
    )


def check_coverage(links: Sequence[Link], request: Request, missing: set[int], allow_missing: bool) -> None:
    """Refuse a bake that would lack what was named, or have nothing to show."""
    names = " + ".join(link.font.label for link in links)
    has = set[int]().union(*(link.gids for link in links))
    lacking = missing & request.required
    for group in request.groups.values():
        if len(group & has) * 10 < len(group & missing):  # gaps in a set are normal; having next to none of it is not
            lacking |= group & missing
    faces = [link.font.hb_face for link in links]
    colour = any(face.has_color_png or face.has_color_layers or face.has_color_paint for face in faces)
    hint = " Colour glyphs can't be baked; ship the font file for those." if colour else ""
    if lacking and not allow_missing:
        raise PxAssetError(
            names,
            f"no glyph for {len(lacking):,} of the characters asked for: {describe(lacking)}. "
            f"Add a font that has them, or bake without them (--allow-missing, allow_missing=True).{hint}",
        )
    if not any(link.outlines for link in links):
        raise PxAssetError(names, f"nothing to bake: none of the characters asked for has an outline here.{hint}")
