"""Finding faces by family and style: among the installed fonts, or among the files beside one."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from pxengine.core.errors import PxAssetError, log
from pxengine.core.files import folder_of, read_bytes
from pxengine.fonts import sfnt
from pxengine.fonts.face import family_of, fold

_MAX_SIBLINGS = 400


@dataclass(frozen=True, eq=False)
class Entry:
    """What is needed to choose a face without keeping it open."""

    file: Traversable
    index: int
    family: str
    aliases: frozenset[str]  # folded: the older, four-style family name, and the full and PostScript names
    weight: float
    width: float
    italic: bool
    axes: dict[str, tuple[float, float]]
    color: bool

    @classmethod
    def of(cls, file: Traversable, index: int, font: Any) -> Entry:
        face, style = font.face, font.get_style_value
        return cls(
            file,
            index,
            family_of(face),
            frozenset(fold(name) for name_id in (1, 4, 6) if (name := face.get_name(name_id))),
            style(hb.StyleTag.WEIGHT),
            style(hb.StyleTag.WIDTH),
            bool(style(hb.StyleTag.ITALIC) >= 0.5 or style(hb.StyleTag.SLANT_ANGLE)),
            {axis.tag: (axis.min_value, axis.max_value) for axis in face.axis_infos},
            bool(face.has_color_png or face.has_color_layers or face.has_color_paint),
        )

    def nearest(self, weight: float, italic: bool) -> tuple[float, bool, dict[str, float]]:
        """The weight and slope nearest to those asked for that this face can take, and the axes that give them."""
        axes, got_weight, got_italic = {}, self.weight, self.italic
        if "wght" in self.axes:
            got_weight = axes["wght"] = float(min(max(weight, self.axes["wght"][0]), self.axes["wght"][1]))
        if italic != self.italic:
            for tag, leaning in (("ital", 1.0), ("slnt", -12.0)):
                low, high = self.axes.get(tag, (0, 0))
                value = min(max(leaning if italic else 0.0, low), high)
                if low < high and bool(value) == italic:
                    axes[tag], got_italic = value, italic
                    break
        return got_weight, got_italic, axes


def best(entries: Iterable[Entry], weight: float, italic: bool, width: float = 100) -> Entry:
    """The nearest face by width, then slope, then weight, as in CSS. Of equals, the first."""

    def distance(entry: Entry) -> tuple[float, bool, float, bool]:
        got_weight, got_italic, _ = entry.nearest(weight, italic)
        wrong_way = got_weight < weight if weight > 500 else got_weight > weight
        return abs(entry.width - width), got_italic != italic, abs(got_weight - weight), wrong_way

    return min(entries, key=distance)


def open_blob(file: Traversable) -> Any:
    """A font's bytes for HarfBuzz. Plain files are mapped, not read, so looking through many is quick."""
    if isinstance(file, Path) and not file.suffix.lower().startswith(".woff"):
        return hb.Blob.from_file_path(str(file))
    return hb.Blob(sfnt.unpack(read_bytes(file), file))


def describe(file: Traversable) -> list[Entry]:
    """The faces in `file` that can be drawn; none if it is unreadable."""
    try:
        blob = open_blob(file)
        faces = [hb.Face(blob, index) for index in range(min(hb.Face(blob).count, 1024))]
        usable = (face for face in faces if face.glyph_count and sfnt.PICTURE_TABLES.intersection(face.table_tags))
        return [Entry.of(file, face.index, hb.Font(face)) for face in usable]
    except (PxAssetError, OSError, UnicodeError, hb.HarfBuzzError):
        return []


@functools.cache
def installed() -> list[Entry]:
    """Every installed face."""
    try:
        from find_system_fonts_filename import get_system_fonts_filename

        paths = get_system_fonts_filename()
    except Exception as error:  # its errors share no base; most often fontconfig is absent
        log.warning("the installed fonts can't be listed: %s", error)
        return []
    return [entry for path in sorted(paths) for entry in describe(Path(path))]


def siblings(file: Traversable) -> list[Entry]:
    """The faces in `file`, and in the font files beside it, those with the most similar names first."""
    try:
        others = [f for f in folder_of(file).iterdir() if f.name.lower().endswith(sfnt.SUFFIXES) and f.is_file()]
    except (PxAssetError, OSError):
        others = []
    stem = fold(file.name)[:3]
    others.sort(key=lambda f: (not fold(f.name).startswith(stem), f.name[-4:] != file.name[-4:], f.name))
    # Unpacking a WOFF2 is slow, so those with unrelated names are passed over.
    others = [f for f in others if fold(f.name).startswith(stem) or not f.name.lower().endswith(".woff2")]
    return [entry for f in (file, *(f for f in others[:_MAX_SIBLINGS] if f.name != file.name)) for entry in describe(f)]
