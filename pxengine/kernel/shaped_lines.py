"""Short text that isn't plain, but has no spans and needn't wrap: most labels in Arabic, Japanese or Thai.

HarfBuzz shapes its runs, and this lays them end to end, as `text.typeset` would. It is called between the steps of a
layout, since shaping may warn.
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

import cython
import numpy as np

from pxengine.gpu import layouts
from pxengine.gpu.layouts import GlyphQuad
from pxengine.kernel.c_types import Doubles, Ints, Numbers, Structs, structs, zeros
from pxengine.kernel.typesetting import SLACK, Typesetter, has_markup, typesetter_for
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
_LAYERED: Final = -1  # in place of an id: a colour glyph that is made of several


@cython.final
@cython.no_gc
@cython.cclass
class Glyphs:
    """The text that is being set, in ems."""

    records: Any
    quads: Structs[GlyphQuad]  # the same
    count: int = 0
    ends: Ints  # by line: the count so far
    widths: Doubles  # by line
    opens: Ints  # by character: whether a cluster starts there

    def __init__(self) -> None:
        self.records = bytearray(_ROOM * _QUAD_BYTES)
        self.quads = structs(memoryview(self.records), layouts.GlyphQuad)
        self.ends, self.widths, self.opens = zeros(LONGEST + 1, "i4"), zeros(LONGEST + 1, "f8"), zeros(LONGEST, "i4")


_SET: Final[Glyphs] = Glyphs()


@cython.ccall
def set_lines(style: Any, content: Any, font_size: float, width: float, height: float) -> Any:
    """Set text in a box of pixels, infinite where it measures itself. None if it needs more than this does.

    Otherwise: the bytes of its quads, its width, height and baseline in ems, and whether those hold in a wider box.
    """
    setter = typesetter_for(style)
    if not isinstance(content, str) or setter.spacing or style.text_path is not None:
        return None
    text: str = content if type(content) is str else str.__str__(content)
    if setter.itemiser is None:
        setter.itemiser = Itemiser(style)
    itemised: Any = None if has_markup(setter, content, text) else setter.itemiser.itemise(text)
    if itemised is None:
        return None
    lines: list[Any] = itemised.lines
    if not _join(text, lines, [_shape(text, run) for line in lines for run in line.runs]):
        return None
    across, down = 0.0, setter.height + (len(lines) - 1) * setter.pitch
    for number in range(len(lines)):
        across = max(across, _SET.widths[number])
    too_wide: bool = across > (width + SLACK) / font_size and (setter.wraps or setter.minds_height)
    too_tall: bool = setter.shrinks and down * font_size > height + SLACK
    if too_wide or too_tall or (setter.minds_height and len(lines) > 1):
        return None
    if not itemised.one_each:
        _count_graphemes(text)
    unbroken = _align(setter, lines, across if width == inf else width / font_size, down)
    return _SET.records[: _SET.count * _QUAD_BYTES], across, down, setter.ascent, unbroken


@cython.cfunc
def _shape(text: str, run: Any) -> Any:
    start: int
    stop: int
    first: int
    last: int
    start, stop, first, last, script, rtl, shaper = run
    return memoryview(shaper.shape(text[start:stop], script, rtl, text[first:start], text[stop:last])).cast("d")


@cython.cfunc
def _join(text: str, lines: list[Any], shaped: list[Any]) -> bool:
    """Fill `_SET`, each line from the left end of its baseline. False if a glyph is missing or layered."""
    for at in range(len(text)):
        _SET.opens[at] = False
    _SET.count = 0
    taken: int = 0
    for number in range(len(lines)):
        _SET.widths[number] = 0.0
        for run in lines[number].runs:
            try:
                if not _add_run(run, shaped[taken], number):
                    return False
            except KeyError:
                _register(run.shaper, shaped[taken])
                return _join(text, lines, shaped)  # afresh, as a handler of warnings may have set other text
            taken += 1
        _SET.widths[number], _SET.ends[number] = max(_SET.widths[number], 0.0), _SET.count
    return True


@cython.cfunc
def _add_run(run: Any, fields: Numbers, line: int) -> bool:
    """Raises `KeyError` at a glyph that has no id yet."""
    start: int = run.start
    ids: dict[int, int] = run.shaper.ids
    unit: float = run.shaper.unit
    pen: float = _SET.widths[line]
    _SET.opens[start] = True
    for record in range(len(fields) // _FIELDS):
        at, quad = record * _FIELDS, _SET.count
        index: int = int(fields[at + _INDEX])
        cluster: int = int(fields[at + _CLUSTER])
        glyph: int = ids[index]
        if index == 0 or glyph == _LAYERED or quad == _ROOM:
            return False
        _SET.opens[start + cluster] = True
        if glyph:
            _SET.quads[quad].x, _SET.quads[quad].y = pen + fields[at + _DX] * unit, -fields[at + _DY] * unit
            _SET.quads[quad].glyph, _SET.quads[quad].cluster, _SET.count = glyph, start + cluster, quad + 1
        pen += fields[at + _ADVANCE] * unit
    _SET.widths[line] = pen
    return True


@cython.cfunc
def _register(shaper: Any, fields: Any) -> None:
    glyphs, indices = shaper.font.px_glyphs, np.asarray(fields)[_INDEX::_FIELDS].astype(np.intp)
    for index, glyph in zip(indices.tolist(), glyphs.ids(indices).tolist(), strict=True):
        shaper.ids[index] = _LAYERED if glyphs.is_color and glyphs.layers(index) else glyph


@cython.cfunc
def _align(setter: Typesetter, lines: list[Any], room: float, height: float) -> bool:
    """Move each line to its place. Returns whether `room` made no difference."""
    unbroken: bool = True
    for number in range(len(lines)):
        align: float = lines[number].align_x
        left: float = (align - setter.align_x) * room - align * _SET.widths[number]
        baseline = setter.ascent + number * setter.pitch - setter.align_y * height
        unbroken &= align == setter.align_x
        for at in range(_SET.ends[number - 1] if number else 0, _SET.ends[number]):
            _SET.quads[at].x += left
            _SET.quads[at].y += baseline
    return unbroken


@cython.cfunc
def _count_graphemes(text: str) -> None:
    """Turn each quad's offset into the ordinal of the first grapheme of its ligature."""
    starts = [*segment.grapheme_starts(text).tolist(), len(text)]
    first: int = 0
    for grapheme in range(len(starts) - 1):
        start: int = starts[grapheme]
        stop: int = starts[grapheme + 1]
        if _SET.opens[start]:
            first = grapheme
        for offset in range(start, stop):
            _SET.opens[offset] = first
    for at in range(_SET.count):
        _SET.quads[at].cluster = _SET.opens[_SET.quads[at].cluster]
