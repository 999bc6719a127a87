"""The array path's table read for one short label at a time, where numpy's cost for each call would be most of it."""

from __future__ import annotations

import struct

from pxengine.text.looks import Content, line_box
from pxengine.text.pairs import SHAPE_IT, PairTable, table_for
from pxengine.text.plain import OTHER_ALPHABETS
from pxengine.text.style import TextStyle

MAX_LENGTH = 40
_record = struct.Struct("ffII").pack  # GLYPH_QUAD


class SingleSetter:
    """Sets one line in a style. It keeps no reference to the style, which owns it."""

    def __init__(self, style: TextStyle) -> None:
        ascent, descent = line_box(style.chain[0])
        self.height = ascent + descent
        self._font, self._shaping = style.chain[0], style.shaping
        self._latin = table_for(self._font, self._shaping, "Latn")
        self._align_x, self._baseline = style.align_point[0], ascent - style.align_point[1] * self.height
        self._markup = style.markup

    def set(self, text: Content) -> tuple[bytes, float] | None:
        """The records and the width in ems; None if the text is long, or has a pair that isn't known to be plain."""
        if type(text) is not str or len(text) > MAX_LENGTH or "\0" in text or (self._markup and "[" in text):
            return None
        table = self._latin if text.isascii() else self._table(text)
        slots = (text + "\0").encode() if text.isascii() else table.slots(text + "\0")
        steps, pens, pen, before = table.steps.data, [], 0, 0
        for slot in slots:
            step = steps[before | slot << 8]
            if step <= SHAPE_IT:
                return None
            pen += step
            pens.append(pen)
            before = slot
        ids, unit, y, origin = table.ids.data, table.unit, self._baseline, self._align_x * pen
        records = [_record((pens[at] - origin) * unit, y, ids[slot], at) for at, slot in enumerate(slots) if ids[slot]]
        return b"".join(records), pen * unit

    def _table(self, text: str) -> PairTable:
        for script, letter in OTHER_ALPHABETS.items() if self._font.px_file else ():
            if letter.search(text):
                return table_for(self._font, self._shaping, script)
        return self._latin


def setter_for(style: TextStyle) -> SingleSetter | None:
    """None for a style that does more than put one letter after another."""
    kept = vars(style)
    if "_setter" not in kept:
        simple = style.elastic and not (style.minds_height or style.direction == "rtl")
        kept["_setter"] = SingleSetter(style) if simple else None
    setter: SingleSetter | None = kept["_setter"]
    return setter
