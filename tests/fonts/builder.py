"""Tiny fonts for tests: `A` is a block 400 by 700 units, `B` one of 200 by 200, and the missing glyph is blank."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

BOXES = {".notdef": None, "space": None, "A": (100, 0, 500, 700), "B": (200, 100, 400, 300)}


def _draw(pen, box):
    if box:
        left, bottom, right, top = box
        pen.moveTo((left, bottom))
        for point in ((left, top), (right, top), (right, bottom)):
            pen.lineTo(point)
        pen.closePath()
    return pen


def make(kind="glyf", family="Blocks", style="Regular", weight=400):
    builder = FontBuilder(1000, isTTF=kind == "glyf")
    builder.setupGlyphOrder(list(BOXES))
    builder.setupCharacterMap({32: "space", 65: "A", 66: "B"})
    builder.setupNameTable({"familyName": family, "styleName": style})
    if kind == "glyf":
        builder.setupGlyf({name: _draw(TTGlyphPen(None), box).glyph() for name, box in BOXES.items()})
    else:
        pens = {name: T2CharStringPen(None if kind == "CFF2" else 600, None, CFF2=kind == "CFF2") for name in BOXES}
        strings = {name: _draw(pens[name], box).getCharString() for name, box in BOXES.items()}
        builder.setupCFF2(strings) if kind == "CFF2" else builder.setupCFF(family, {}, strings, {})
    builder.setupHorizontalMetrics({name: (600, box[0] if box else 0) for name, box in BOXES.items()})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.font["head"].macStyle = 2 * ("Italic" in style)
    builder.setupOS2(usWeightClass=weight, fsSelection=int("Italic" in style))
    builder.setupPost()
    builder.font["head"].created = builder.font["head"].modified = 3_600_000_000
    builder.font.recalcTimestamp = False
    return builder


def save(builder, path, flavor=None):
    builder.font.flavor = flavor
    builder.save(path)
    return path
