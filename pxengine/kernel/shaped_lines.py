"""One line of text that isn't plain, but has one look and fits its box: most labels in Arabic, Japanese or Thai.

HarfBuzz shapes its runs, and this lays them end to end. It gives what `text.typeset` gives, whose array passes take
fifty times as long for a single label. It is called between the steps of a layout, since shaping may warn.
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

import cython
import numpy as np

from pxengine.gpu import layouts
from pxengine.gpu.layouts import GlyphQuad
from pxengine.kernel.c_types import Ints, Numbers, Structs, structs, zeros
from pxengine.kernel.typesetting import SLACK, typesetter_for
from pxengine.text.itemising import LONGEST, Itemiser
from pxengine.text.records import GLYPH_QUAD
from pxengine.text.unicode import segment

_ROOM: Final = 1024  # glyphs
_QUAD_BYTES: Final[int] = GLYPH_QUAD.itemsize
_INDEX: Final = 0  # the fields of `shaping.SHAPED`
_CLUSTER: Final = 1
_ADVANCE: Final = 2
_DX: Final = 3
_DY: Final = 4
_FIELDS: Final = 5


@cython.final
@cython.no_gc
@cython.cclass
class Glyphs:
    """The line that is being set, in ems from the left end of its baseline."""

    records: Any
    quads: Structs[GlyphQuad]  # the same
    count: int = 0
    pen: float = 0.0
    opens: Ints  # by character: whether a cluster starts there

    def __init__(self) -> None:
        self.records, self.opens = bytearray(_ROOM * _QUAD_BYTES), zeros(LONGEST, "i4")
        self.quads = structs(memoryview(self.records), layouts.GlyphQuad)


_LINE: Final[Glyphs] = Glyphs()


@cython.ccall
def set_line(style: Any, content: Any, font_size: float, width: float, height: float) -> Any:
    """Set text in a box of pixels, infinite where it measures itself. None if it is more than such a line.

    Otherwise: the bytes of its quads, its width, height and baseline in ems, and whether those hold in a wider box.
    """
    setter = typesetter_for(style)
    if not isinstance(content, str) or setter.spacing or style.text_path is not None:
        return None
    text: str = content if type(content) is str else str.__str__(content)
    if setter.itemiser is None:
        setter.itemiser = Itemiser(style)
    line: Any = None if setter.markup and "[" in text else setter.itemiser.itemise(text)
    if line is None:
        return None
    runs, aligned, one_each = line
    if not _join(text, runs, [_shape(text, run) for run in runs]):
        return None
    length = max(_LINE.pen, 0.0)
    too_wide = length > (width + SLACK) / font_size and (setter.wraps or setter.minds_height)
    if too_wide or (setter.shrinks and setter.height * font_size > height + SLACK):
        return None
    if not one_each:
        _count_graphemes(text)
    align: float = aligned
    left = (align - setter.align_x) * (length if width == inf else width / font_size) - align * length
    for at in range(_LINE.count):
        _LINE.quads[at].x += left
        _LINE.quads[at].y += setter.ascent - setter.align_y * setter.height
    records = _LINE.records[: _LINE.count * _QUAD_BYTES]
    return records, length, setter.height, setter.ascent, align == setter.align_x


@cython.cfunc
def _shape(text: str, run: Any) -> Any:
    start: int
    stop: int
    first: int
    last: int
    start, stop, first, last, script, rtl, shaper = run
    return memoryview(shaper.shape(text[start:stop], script, rtl, text[first:start], text[stop:last])).cast("d")


@cython.cfunc
def _join(text: str, runs: list[Any], shaped: list[Any]) -> bool:
    """Fill `_LINE`. False if a glyph is missing, which `text.flow` will report."""
    line = _LINE
    line.count, line.pen = 0, 0.0
    for at in range(len(text)):
        line.opens[at] = False
    for number in range(len(runs)):
        fields: Numbers = shaped[number]
        start: int = runs[number].start
        shaper = runs[number].shaper
        ids: dict[int, int] = shaper.ids
        unit: float = shaper.unit
        line.opens[start] = True
        for record in range(len(fields) // _FIELDS):
            at = record * _FIELDS
            index: int = int(fields[at + _INDEX])
            if index == 0 or line.count == _ROOM:
                return False
            glyph: int = ids.get(index, -1)
            if glyph < 0:
                _register(shaper, shaped[number])
                return _join(text, runs, shaped)  # afresh, as a handler of warnings may have set other text
            offset: int = start + int(fields[at + _CLUSTER])
            line.opens[offset] = True
            if glyph:
                quad = line.count
                line.quads[quad].x, line.quads[quad].y = line.pen + fields[at + _DX] * unit, -fields[at + _DY] * unit
                line.quads[quad].glyph, line.quads[quad].cluster, line.count = glyph, offset, quad + 1
            line.pen += fields[at + _ADVANCE] * unit
    return True


@cython.cfunc
def _register(shaper: Any, fields: Any) -> None:
    indices = np.asarray(fields)[_INDEX::_FIELDS].astype(np.intp)
    shaper.ids.update(zip(indices.tolist(), shaper.font.px_glyphs.ids(indices).tolist(), strict=True))


@cython.cfunc
def _count_graphemes(text: str) -> None:
    """Turn each quad's offset into the ordinal of the first grapheme of its ligature."""
    line, starts = _LINE, [*segment.grapheme_starts(text).tolist(), len(text)]
    first: int = 0
    for grapheme in range(len(starts) - 1):
        start: int = starts[grapheme]
        stop: int = starts[grapheme + 1]
        if line.opens[start]:
            first = grapheme
        for offset in range(start, stop):
            line.opens[offset] = first
    for at in range(line.count):
        line.quads[at].cluster = line.opens[line.quads[at].cluster]
