"""Tiny fonts for tests: `A` is a block 400 by 700 units, `B` one of 200 by 200, and the missing glyph is blank."""

import struct

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.TupleVariation import TupleVariation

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


def with_tables(builder, **tables):
    """Add or replace tables, given as bytes."""
    for tag, data in tables.items():
        builder.font[tag.ljust(4)] = DefaultTable(tag.ljust(4))
        builder.font[tag.ljust(4)].data = data
    return builder


def without_outlines():
    builder = make()
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in BOXES})
    return builder


def with_strike(rows=(0b11110000, 0b10000000, 0b11000000)):
    """Only a bitmap, at 8 pixels an em: `A` is these rows, standing on the baseline one pixel from the pen."""
    picture = struct.pack(">2B2bB", len(rows), 8, 1, len(rows), 5) + bytes(rows)
    index = struct.pack(">2HI2H3I", 2, 2, 8, 1, 1, 4, 0, len(picture))
    lines = 2 * struct.pack(">2bB9x", 6, -2, 8)
    sizes = struct.pack(">6I", 0x20000, 1, 56, len(index), 1, 0) + lines + struct.pack(">2H4B", 2, 2, 8, 8, 1, 1)
    return with_tables(without_outlines(), EBDT=struct.pack(">I", 0x20000) + picture, EBLC=sizes + index)


def with_everything():
    """A ligature, a swap, kerning, an axis and colour layers."""
    builder = make()
    rules = (
        "feature liga { sub A B by B; } liga; feature ccmp { sub B by A; } ccmp; feature kern { pos B A -50; } kern;"
    )
    builder.addOpenTypeFeatures(rules)
    builder.setupFvar([("wght", 100, 400, 900, "Weight")], [{"location": {"wght": 700}, "stylename": "Bold"}])
    builder.setupGvar({"A": [TupleVariation({"wght": (0, 1, 1)}, [(9, 0)] * 8)]})
    builder.setupCPAL([[(1, 0, 0, 1)]])
    builder.setupCOLR({"B": [("A", 0), ("B", 0xFFFF)]})
    return builder
