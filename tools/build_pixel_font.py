#!/usr/bin/env python3
"""Build the pixel font from fonts/pixel.txt: its TTF, its atlas, and the copy of that which the package ships."""

from __future__ import annotations

import io
import sys
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "fonts" / "pixel.txt"
SHIPPED = ROOT / "pxengine" / "fonts" / "data"

UNIT = 128  # font units a pixel
EM, ASCENT, DESCENT, CAP_HEIGHT, X_HEIGHT = 8, 10, 2, 7, 5  # pixels
# A range of 17 makes a texel exactly 15 levels, so rounding to 8 bits moves no edge.
BAKE: dict[str, Any] = {"size": 48, "pxrange": 17, "type": "mtsdf", "charset": "all", "backend": "builtin"}


@dataclass(frozen=True)
class Drawing:
    width: int
    ink: frozenset[tuple[int, int]]  # each pixel's lower left corner, y up from the baseline


@dataclass
class Design:
    glyphs: dict[str, Drawing] = field(default_factory=dict)
    marks: dict[tuple[str, int], Drawing] = field(default_factory=dict)  # by character and the parity of the width
    kerning: dict[tuple[str, str], int] = field(default_factory=dict)


def parse(text: str) -> Design:
    """The design in `text`, accented letters composed. A mistake raises ValueError naming the line."""
    design = Design()
    lines = [(n, line.split()) for n, line in enumerate(text.splitlines(), 1) if not line.startswith(";")]
    at = 0
    while at < len(lines):
        number, words = lines[at]
        at += 1
        try:
            match words:
                case [] | ["version", "1"]:
                    pass
                case ["version", other]:
                    raise ValueError(f"this tool reads version 1, not {other}")
                case ["kern", pixels, lefts, rights]:
                    design.kerning.update({(left, right): int(pixels) for left in lefts for right in rights})
                case ["glyphs" | "marks" as kind, *names] if names:
                    rows = []
                    while at < len(lines) and lines[at][1]:
                        rows.append(lines[at][1])
                        at += 1
                    _add_strip(design, kind, names, rows)
                case _:
                    raise ValueError(f"expected glyphs, marks or kern, not {' '.join(words)!r}")
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    for char in map(chr, range(0xC0, 0x100)):
        base, *marks = list(unicodedata.normalize("NFD", char))
        letter = design.glyphs.get("ı" if base == "i" else base)
        mark = design.marks.get(("".join(marks), letter.width % 2)) if letter else None
        if letter and mark and char not in design.glyphs:
            dx, dy = (letter.width - mark.width) // 2, max(y for _, y in letter.ink) + 2
            design.glyphs[char] = Drawing(letter.width, letter.ink | {(x + dx, y + dy) for x, y in mark.ink})
    return design


def _add_strip(design: Design, kind: str, names: list[str], rows: list[list[str]]) -> None:
    top = int(names.pop(0)) if kind == "glyphs" else len(rows)
    if not rows or any(len(row) != len(names) for row in rows):
        raise ValueError(f"every row of this strip must hold {len(names)} drawings")
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        char = name if len(name) == 1 else chr(int(name.removeprefix("U+"), 16))
        if any(len(cell) != len(cells[0]) or cell.strip(".#") for cell in cells):
            raise ValueError(f"the rows of {name} must be equally wide, and made of . and #")
        ink = frozenset((x, top - 1 - y) for y, cell in enumerate(cells) for x, dot in enumerate(cell) if dot == "#")
        if kind == "marks":
            design.marks[char, len(cells[0]) % 2] = Drawing(len(cells[0]), ink)
        elif char in design.glyphs:
            raise ValueError(f"{name} is drawn twice")
        else:
            design.glyphs[char] = Drawing(len(cells[0]), ink)


def _trace(drawing: Drawing) -> Any:
    """A TrueType glyph. Pixels that meet only at a corner stay separate contours, so that corner stays sharp."""
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    edges = set()  # start and direction, ink on the right
    for x, y in drawing.ink:
        for start, (dx, dy) in zip(
            ((x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y)), ((0, 1), (1, 0), (0, -1), (-1, 0)), strict=True
        ):
            if (x - dy, y + dx) not in drawing.ink:
                edges.add((start, (dx, dy)))
    pen = TTGlyphPen(None)
    while edges:
        edge, corners = min(edges), list[tuple[int, int]]()
        while edge in edges:
            edges.remove(edge)
            (x, y), (dx, dy) = edge
            end = x + dx, y + dy
            turns = ((dy, -dx), (dx, dy), (-dy, dx))  # right, straight on, left
            edge = end, next(way for way in turns if _is_edge(drawing, end, way))
            if edge[1] != (dx, dy):
                corners.append((end[0] * UNIT, end[1] * UNIT))
        pen.moveTo(corners[0])
        for corner in corners[1:]:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def _is_edge(drawing: Drawing, start: tuple[int, int], way: tuple[int, int]) -> bool:
    (x, y), (dx, dy) = start, way
    right, left = ((x + (dx + side * dy - 1) // 2, y + (dy - side * dx - 1) // 2) for side in (1, -1))
    return right in drawing.ink and left not in drawing.ink


def build_ttf(design: Design) -> bytes:
    """The font file; the same design gives the same bytes."""
    from fontTools.fontBuilder import FontBuilder

    names = {char: f"uni{ord(char):04X}" for char in sorted(design.glyphs)}
    box = frozenset((x, y) for x in range(5) for y in range(CAP_HEIGHT) if x in (0, 4) or y in (0, CAP_HEIGHT - 1))
    drawings = {".notdef": Drawing(5, box), **{name: design.glyphs[char] for char, name in names.items()}}
    builder = FontBuilder(EM * UNIT)
    builder.setupGlyphOrder(list(drawings))
    builder.setupCharacterMap({ord(char): name for char, name in names.items()})
    builder.setupGlyf({name: _trace(drawing) for name, drawing in drawings.items()})
    builder.setupHorizontalMetrics(
        {name: ((d.width + 1) * UNIT, min((x for x, _ in d.ink), default=0) * UNIT) for name, d in drawings.items()}
    )
    builder.setupHorizontalHeader(ascent=ASCENT * UNIT, descent=-DESCENT * UNIT)
    builder.setupNameTable(
        {
            "familyName": "Px Pixel",
            "styleName": "Regular",
            "fullName": "Px Pixel",
            "psName": "PxPixel-Regular",
            "uniqueFontIdentifier": "PxPixel-Regular",
            "version": "Version 1.0",
            "licenseDescription": "MIT, as part of pxengine",
        }
    )
    builder.setupOS2(
        fsType=0,
        fsSelection=0x40,
        sTypoAscender=ASCENT * UNIT,
        sTypoDescender=-DESCENT * UNIT,
        usWinAscent=ASCENT * UNIT,
        usWinDescent=DESCENT * UNIT,
        sxHeight=X_HEIGHT * UNIT,
        sCapHeight=CAP_HEIGHT * UNIT,
        yStrikeoutPosition=3 * UNIT,
        yStrikeoutSize=UNIT,
    )
    builder.setupPost(underlinePosition=-UNIT, underlineThickness=UNIT)
    pairs = "".join(f"pos {names[a]} {names[b]} {pixels * UNIT};" for (a, b), pixels in design.kerning.items())
    builder.addOpenTypeFeatures(f"feature kern {{{pairs}}} kern;")
    builder.updateHead(created=0x7C25_B080, modified=0x7C25_B080)  # 1970, in place of the clock
    out = io.BytesIO()
    builder.save(out)
    return out.getvalue()


def main() -> int:
    sys.path.insert(0, str(ROOT))
    from pxengine.core.saving import write_files
    from pxengine.fonts.bake import bake_font

    try:
        design = parse(SOURCE.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        print(f"{SOURCE}: {error}", file=sys.stderr)
        return 1
    ttf = SOURCE.with_suffix(".ttf")
    write_files({ttf: build_ttf(design)})
    baked = bake_font(ttf, SOURCE.with_suffix(""), **BAKE)
    write_files({SHIPPED / file.name: file.read_bytes() for file in baked.files})
    print(f"Built {len(design.glyphs)} glyphs into {ttf.parent} and {SHIPPED}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
