"""One face of a font file, at one setting of its axes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pathops
import uharfbuzz as hb

from pxengine.core import check
from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import Source, locate, read_bytes
from pxengine.fonts import sfnt
from pxengine.fonts.baked import PxFontMetrics
from pxengine.fonts.generator.field import remove_overlaps

if TYPE_CHECKING:
    from pxengine.fonts.strike import Strike

_BLANKS = frozenset((*range(0x7F, 0xA1), *range(0x2000, 0x2010), 0x202F, 0x3000, 0xFEFF))  # controls and spaces


def fold(name: str) -> str:
    """A font's name without the case, spaces and hyphens that people vary."""
    return "".join(c for c in name.casefold() if c not in " -_")


def family_of(face: Any) -> str:
    return str(face.get_name(16) or face.get_name(1) or "")


class FontFile:
    """A face as HarfBuzz sees it. Lengths are in font units, y up, except `metrics`. Any thread may use it."""

    def __init__(self, data: bytes, face: Any, index: int, variations: dict[str, float], label: str) -> None:
        self.data, self.hb_face, self.index, self.variations, self.label = data, face, index, variations, label
        self.upem: int = face.upem
        self.glyph_count: int = face.glyph_count
        self.hb_font = hb.Font(face)
        self.strike: Strike | None = None  # only if the font has no outlines
        if variations:
            self.hb_font.set_variations(variations)

    @classmethod
    def open(
        cls,
        source: Source,
        *,
        face: int | str = 0,
        variations: Mapping[str, float] | None = None,
        instance: str | None = None,
    ) -> FontFile:
        """Read a TTF, OTF, TTC, WOFF or WOFF2 file. `variations` override those of the named `instance`."""
        file = locate(source)
        data = sfnt.unpack(read_bytes(file), file)
        blob = hb.Blob(data)
        index = _pick_face(blob, sfnt.face_count(data, file), face, file.name)
        sfnt.check_face(data, index, file)
        hb_face = hb.Face(blob, index)
        if not hb_face.glyph_count:
            raise PxAssetError(file, "the font is damaged: it has no glyphs")
        _check_tables(hb_face, file)
        font = cls(data, hb_face, index, _pick_axes(hb_face, variations, instance, file.name), str(file))
        if "EBLC" in hb_face.table_tags and font._is_blank():
            from pxengine.fonts.strike import Strike

            font.strike = Strike(data, index, font.upem, file)
        if font._is_blank():
            raise sfnt.nothing_to_draw(hb_face.table_tags, file)
        return font

    def _is_blank(self) -> bool:
        """Whether no character shows, though some should. Nearly always the first one settles it."""
        face, font = self.hb_face, self.hb_font
        gids = (font.get_nominal_glyph(code) for code in face.unicodes if code > 0x20 and code not in _BLANKS)
        blank = False
        for gid in filter(None, gids):
            if (
                len(self._drawn(gid))
                or (face.has_color_png and len(font.get_glyph_color_png(gid)))
                or face.get_glyph_color_layers(gid)
                or face.glyph_has_color_paint(gid)
            ):
                return False
            blank = True
        return blank

    def varied(self, variations: Mapping[str, float]) -> FontFile:
        """The same face with some axes moved. It shares this one's bytes."""
        return FontFile(self.data, self.hb_face, self.index, {**self.variations, **variations}, self.label)

    @property
    def family(self) -> str:
        return family_of(self.hb_face)

    @cached_property
    def name(self) -> str:
        """Family and style, such as `"Inter Bold"`."""
        face = self.hb_face
        style = face.get_name(17) or face.get_name(2) or ""
        if self.variations:
            coords = [self.variations.get(axis.tag, axis.default_value) for axis in face.axis_infos]
            named = [name for name, at in _instances(face).items() if at == coords]
            style = named[0] if named else " ".join(f"{tag}={value:g}" for tag, value in self.variations.items())
        return f"{self.family} {style}".strip() or self.label

    @cached_property
    def metrics(self) -> PxFontMetrics:
        font, em, tag = self.hb_font, self.upem, hb.OTMetricsTag

        def read(which: Any, default: float) -> float:
            return float(font.get_metric_position(which) or 0) / em or default

        def top_of(char: str, default: float) -> float:
            extents = font.get_glyph_extents(gid) if (gid := font.get_nominal_glyph(ord(char))) else None
            return extents.y_bearing / em if extents and extents.y_bearing > 0 else default

        extents = font.get_font_extents("ltr")
        ascender, descender = abs(extents.ascender) / em, abs(extents.descender) / em
        if not ascender + descender:
            ascender, descender = 0.8, 0.2
        x_height = abs(read(tag.X_HEIGHT, top_of("x", 0.5)))
        thickness = abs(read(tag.UNDERLINE_SIZE, 0.05))
        return PxFontMetrics(
            line_height=ascender + descender + max(extents.line_gap, 0) / em,
            ascender=ascender,
            descender=descender,
            x_height=x_height,
            cap_height=abs(read(tag.CAP_HEIGHT, top_of("H", 0.7))),
            # Fonts give the tops of these two strokes.
            underline_y=thickness / 2 - read(tag.UNDERLINE_OFFSET, -0.075),
            underline_thickness=thickness,
            strike_y=abs(read(tag.STRIKEOUT_OFFSET, x_height * 0.6)) - abs(read(tag.STRIKEOUT_SIZE, thickness)) / 2,
        )

    def outline(self, gid: int) -> pathops.Path:
        """A glyph's outline without overlaps, outer contours counter-clockwise; empty if it has none."""
        return remove_overlaps(self._drawn(gid))

    def bounds(self, gid: int) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of the outline itself: the box that a font states is sometimes stale."""
        left, bottom, right, top = self._drawn(gid).bounds
        return left, bottom, right, top

    def _drawn(self, gid: int) -> pathops.Path:
        path = pathops.Path()
        self.hb_font.draw_glyph_with_pen(gid, path.getPen())
        return self.strike.path(gid) if self.strike and not len(path) else path


def _check_tables(face: Any, file: object) -> None:
    """HarfBuzz drops a table that fails its checks, and text would be set wrongly without it."""
    kept = {
        "cmap": len(face.unicodes),
        "GSUB": face.has_layout_substitution,
        "GPOS": face.has_layout_positioning,
        "COLR": face.has_color_layers or face.has_color_paint,
    }
    try:
        kept["fvar"] = len(face.axis_infos)
    except UnicodeDecodeError:  # in the tag of an axis
        kept["fvar"] = False
    for tag, is_kept in kept.items():
        # A table that is next to empty may hold nothing, and be sound.
        if not is_kept and len(face.reference_table(tag)) > {"cmap": 0, "fvar": 16}.get(tag, 34):
            raise PxAssetError(file, "the font is damaged: this table can't be read", f"table {tag!r}")


def _pick_face(blob: Any, count: int, wanted: int | str, file: str) -> int:
    if not isinstance(wanted, str):
        return check.integer(f"face (of {file})", wanted, 0, count - 1)
    faces = [hb.Face(blob, index) for index in range(count)]
    for name_id in (4, 6, 1, 16):
        for index, face in enumerate(faces):
            if fold(face.get_name(name_id) or "") == fold(wanted):
                return index
    names = [face.get_name(4) or family_of(face) for face in faces]
    raise ValueError(f"{file} has no face {wanted!r} (it has {', '.join(names)}){suggest(wanted, names)}")


def _instances(face: Any) -> dict[str, list[float]]:
    return {face.get_name(i.subfamily_name_id) or "": list(i.design_coords) for i in face.named_instances}


def _pick_axes(face: Any, variations: Mapping[str, float] | None, instance: str | None, file: str) -> dict[str, float]:
    axes = {axis.tag: axis for axis in face.axis_infos}
    picked: dict[str, float] = {}
    if variations is not None and not isinstance(variations, Mapping):
        raise TypeError(f"variations must be a dict such as {{'wght': 700}}, not {variations!r}")
    if not axes and (variations or instance is not None):
        raise ValueError(f"{file} is not a variable font, so it takes neither variations nor an instance")
    if instance is not None:
        known, wanted = _instances(face), fold(check.string("instance", instance))
        coords = next((at for name, at in known.items() if wanted in (fold(name), fold(family_of(face) + name))), None)
        if coords is None:
            has = ", ".join(known) or "none"
            raise ValueError(f"{file} has no instance {instance!r} (it has {has}){suggest(instance, known)}")
        picked.update(zip(axes, coords, strict=False))
    for tag, value in (variations or {}).items():
        if tag not in axes:
            by_name = {fold(face.get_name(axis.name_id) or ""): axis.tag for axis in axes.values()}
            has = ", ".join(f"{a.tag} {a.min_value:g} to {a.max_value:g}" for a in axes.values())
            hint = suggest(by_name.get(fold(str(tag)), tag), axes)
            raise ValueError(f"{file} has no axis {tag!r} (it has {has}){hint}")
        picked[tag] = check.number(f"axis {tag} of {file}", value, axes[tag].min_value, axes[tag].max_value)
    return picked
