"""Plain text: characters that are one glyph each, placed by a table of pairs and wrapped greedily.

Whatever needs more, such as a ligature, a tab, a span or an ellipsis, is refused here and shaped by `text`. The two
give the same result wherever both apply.
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

import cython
import numpy as np

from pxengine.gpu import layouts
from pxengine.gpu.layouts import GlyphQuad
from pxengine.kernel.c_types import Doubles, Shorts, Structs, Words, structs, unchecked, zeros
from pxengine.kernel.lists import IntList
from pxengine.text import pairs
from pxengine.text.content import Verbatim
from pxengine.text.looks import line_box
from pxengine.text.records import GLYPH_QUAD
from pxengine.text.unicode import segment

SLACK: Final = 1e-4  # pixels, as in `text.wrap`
_NEWLINE: Final = 10
_SPACE: Final = 32
_LOOKAHEAD: Final = 8  # characters that the line breaking rules may look at, past a break
_KEPT: Final = 65536  # characters that there is always room for
_SLOTS: Final[int] = pairs.SLOTS
_END: Final[int] = pairs.END
_REFUSED: Final[int] = pairs.REFUSED


@cython.final
@cython.cclass
class Pairs:
    """A `text.pairs.PairTable`, as C sees it."""

    table: Any
    slots: Shorts
    steps: Doubles
    advances: Doubles
    ids: Words

    def __init__(self, table: Any) -> None:
        self.table, self.slots, self.steps = table, table.slots.data, table.steps.data
        self.advances, self.ids = table.advances.data, table.ids.data


@cython.final
@cython.cclass
class Typesetter:
    """What plain text needs of a `TextStyle`. The style owns it."""

    font: Any
    shaping: Any
    latin: Pairs | None  # None if the style has no plain text
    others: dict[str, Pairs]  # kerning is by script, so each has a table
    itemiser: Any  # for `shaped_lines`, once it needs one
    markup: bool
    wraps: bool
    wraps_shaped: bool  # its lines can be broken only by the shaped path
    minds_height: bool
    shrinks: bool
    elastic: bool
    spacing: float  # pixels
    align_x: float
    align_y: float
    ascent: float  # ems, as are these
    height: float
    pitch: float

    def __init__(self, style: Any) -> None:
        self.font, self.shaping, self.others, self.itemiser = style.chain[0], style.shaping, {}, None
        shaped = style.direction == "rtl" or style.text_path is not None
        self.latin = None if shaped else Pairs(pairs.table_for(self.font, self.shaping, "Latn"))
        self.markup, self.wraps = style.markup, style.wrap
        self.wraps_shaped = style.align == "justify" or style.hyphenate or style.word_break != "normal"
        self.minds_height = style.minds_height or style.max_lines is not None
        self.shrinks, self.elastic, self.spacing = style.min_font_size is not None, style.elastic, style.letter_spacing
        self.align_x, self.align_y = style.align_point
        self.ascent, descent = line_box(self.font)
        self.height = self.ascent + descent
        self.pitch = self.height * style.line_spacing


@cython.final
@cython.no_gc
@cython.cclass
class Lines:
    """The text that was last set. Lengths are in ems."""

    pairs: Pairs | None = None
    room: int = 0
    slots: Shorts  # by character
    pens: Doubles
    breaks: IntList  # the places of line feeds
    edges: IntList  # for each line: its first character, and the one past its last that isn't a space
    glyphs: int = 0
    width: float = 0.0
    height: float = 0.0
    wrapped: bool = False


LINES: Final[Lines] = Lines()
LINES.breaks, LINES.edges = IntList(), IntList()


@cython.cfunc
def typesetter_for(style: Any) -> Typesetter:
    kept = style.__dict__
    found: Typesetter = kept.get("typesetter") or kept.setdefault("typesetter", Typesetter(style))
    return found


@cython.cfunc
def set_plain(setter: Typesetter, content: Any, font_size: float, width: float, height: float) -> bool:
    """Set text in a box of pixels, infinite where it measures itself, into `LINES`. False if it isn't plain."""
    if setter.latin is None or not isinstance(content, str):
        return False
    text: str = content if type(content) is str else str.__str__(content)
    spacing = setter.spacing / max(font_size, 1e-6)
    if has_markup(setter, content, text) or not _read(setter, text, spacing):
        return False
    lines, most = LINES, (width + SLACK) / font_size
    lines.edges.count, lines.width, lines.wrapped = 0, 0.0, False
    start: int = 0
    for paragraph in range(lines.breaks.count + 1):
        stop: int = lines.breaks.items[paragraph] if paragraph < lines.breaks.count else len(text)
        end = _trimmed(text, start, stop)
        if setter.wraps and _reach(start, end) > most:
            if setter.minds_height or setter.wraps_shaped:
                return False
            start = _wrap(text, start, end, most)
        _add_line(start, end)
        start = stop + 1
    lines.height = setter.height + (lines.edges.count // 2 - 1) * setter.pitch
    too_tall: bool = setter.shrinks and lines.height * font_size > height + SLACK
    return not (setter.minds_height and (lines.breaks.count > 0 or lines.width > most or too_tall))


@cython.cfunc
def has_markup(setter: Typesetter, content: Any, text: str) -> bool:
    return setter.markup and "[" in text and type(content) is not Verbatim


@cython.cfunc
def _read(setter: Typesetter, text: str, spacing: float) -> bool:
    """Find each character's slot and pen, with the table of the text's script."""
    if len(text) >= LINES.room or LINES.room > max(_KEPT, 4 * len(text)):
        room = max(len(text) + len(text) // 4 + 1, 1024)
        LINES.slots, LINES.pens, LINES.room = zeros(room, "u2"), zeros(room, "f8"), room
    if setter.latin is not None and _read_with(setter.latin, text, spacing):
        return True
    script: Any = pairs.other_script(setter.font, text) if _has_greek_or_cyrillic(text) else None
    if script is not None and script not in setter.others:
        setter.others[script] = Pairs(pairs.table_for(setter.font, setter.shaping, script))
    return script is not None and _read_with(setter.others[script], text, spacing)


@cython.cfunc
def _has_greek_or_cyrillic(text: str) -> bool:
    for character in text:
        if 0x391 <= ord(character) <= 0x481:
            return True
    return False


@cython.cfunc
def _read_with(table: Pairs, text: str, spacing: float) -> bool:
    outcome = _advance(table, text, spacing)
    if outcome == 0:
        table.table.learn(text)
        outcome = _advance(table, text, spacing)
    return 0 < outcome < inf


@cython.cfunc
def _advance(table: Pairs, text: str, spacing: float) -> float:
    """Fill `LINES`. Returns 0 at a pair that the table hasn't met, and infinity at one that must be shaped."""
    LINES.pairs, LINES.breaks.count = table, 0
    slot_of, steps, ids = unchecked(table.slots), unchecked(table.steps), unchecked(table.ids)
    slots, pens = unchecked(LINES.slots), unchecked(LINES.pens)
    pen = 0.0
    glyphs: int = 0
    before: int = _END
    at: int = 0
    for character in text:
        code: int = ord(character)
        slot: int = slot_of[code] if code < 0x10000 else _REFUSED
        step: float = steps[before * _SLOTS + slot]
        if step == 0 or step == inf:
            return step
        slots[at], pens[at], before = slot, pen + step, slot
        pen += step + spacing
        glyphs += ids[slot] != 0
        if code == _NEWLINE:
            LINES.breaks.push(at)
            pen = 0.0
        at += 1
    LINES.glyphs = glyphs
    return 1.0


@cython.cfunc
def _trimmed(text: str, start: int, stop: int) -> int:
    while stop > start and ord(text[stop - 1]) == _SPACE:
        stop -= 1
    return stop


@cython.cfunc
@cython.boundscheck(False)
def _reach(start: int, end: int) -> float:
    """How wide a line is. Its last character loses the kerning and the spacing that led to the next."""
    lines = LINES
    if end <= start or lines.pairs is None:
        return 0.0
    width: float = lines.pens[end - 1] + lines.pairs.advances[lines.slots[end - 1]] - lines.pens[start]
    return max(width, 0.0)


@cython.cfunc
def _add_line(start: int, end: int) -> None:
    LINES.edges.push(start)
    LINES.edges.push(end)
    LINES.width = max(LINES.width, _reach(start, end))


@cython.cfunc
def _wrap(text: str, start: int, end: int, most: float) -> int:
    """Add every line of a paragraph but its last, and return where that starts."""
    while True:
        over = start
        while over < end and (_reach(start, over + 1) <= most or ord(text[over]) == _SPACE):
            over += 1
        cut = end if over == end else _last_break(text, start, over, end) or _inside_word(text, start, over, end)
        if cut == end:
            return start
        _add_line(start, _trimmed(text, start, cut))
        LINES.wrapped, start = True, cut


@cython.cfunc
def _is_letter(code: int) -> bool:
    """Whether it is one of the Latin, Greek and Cyrillic letters, between which no line breaks."""
    return 97 <= code | 32 <= 122 or (0xC0 <= code < 0x2B0 and code | 32 != 0xF7) or 0x391 <= code <= 0x481


@cython.cfunc
def _is_stop(code: int) -> bool:
    return code == 44 or code == 46  # a comma or a full stop


@cython.cfunc
def _last_break(text: str, start: int, over: int, end: int) -> int:
    """The last place up to the character `over` before which a line from `start` may break; 0 if none."""
    at = over - 1 if over > start and _is_stop(ord(text[over])) else over
    while at > start and _is_letter(ord(text[at])) and _is_letter(ord(text[at - 1])):
        at -= 1
    ink = _trimmed(text, start, at)
    # Most lines break between two words, where there is no need to ask the rules.
    if start < ink < at and _is_letter(ord(text[at])):
        before: int = ord(text[ink - 1])
        if _is_letter(before) or _is_stop(before):
            return at
    for offset in reversed(segment.line_breaks(text[start : min(over + _LOOKAHEAD, end)]).tolist()):
        place: int = start + offset
        if place <= over and ord(text[place]) != _SPACE and _trimmed(text, start, place) > start:
            return place
    return 0


@cython.cfunc
def _inside_word(text: str, start: int, over: int, end: int) -> int:
    """Cut after the last letter that fits, or else after the first."""
    if _trimmed(text, start, over) > start:
        return over
    over += 1
    while over < end and ord(text[over]) == _SPACE:
        over += 1
    return over


@cython.cfunc
def write_glyphs(setter: Typesetter, room: Structs[GlyphQuad], at: int) -> int:
    """Write the glyphs of `LINES` from `at` on, and return where they end."""
    lines, table = LINES, LINES.pairs
    if table is None or not 0 <= at <= len(room) - lines.glyphs:
        raise IndexError("there is no room for the glyphs")
    quads, ids, slots, pens = unchecked(room), unchecked(table.ids), unchecked(lines.slots), unchecked(lines.pens)
    for line in range(lines.edges.count // 2):
        start: int = lines.edges.items[2 * line]
        end: int = lines.edges.items[2 * line + 1]
        origin: float = (pens[start] if start < end else 0.0) + setter.align_x * _reach(start, end)
        baseline = setter.ascent + line * setter.pitch - setter.align_y * lines.height
        for index in range(start, end):
            glyph: int = ids[slots[index]]
            if glyph:
                quads[at].x, quads[at].y = pens[index] - origin, baseline
                quads[at].glyph, quads[at].cluster = glyph, index
                at += 1
    return at


def plain_line_starts(style: Any, text: Any, font_size: float, width: float) -> Any:
    """The index at which each line starts, for text that wraps at `width`; None if it isn't plain."""
    if not set_plain(typesetter_for(style), text, font_size, width, inf):
        return None
    return [LINES.edges.items[2 * line] for line in range(LINES.edges.count // 2)]


def plain_caret(style: Any, line: str, font_size: float, index: int) -> Any:
    """How far along one line a caret is, in pixels; None if the line isn't plain."""
    setter, lines = typesetter_for(style), LINES
    if not 0 <= index <= len(line) or not set_plain(setter, line, font_size, inf, inf) or lines.pairs is None:
        return None
    if index == 0:
        return 0.0
    if index < len(line):
        return (lines.pens[index] - lines.pens[0]) * font_size
    return _reach(0, index) * font_size + setter.spacing


def plain_glyphs(style: Any, content: Any, font_size: float, width: float, height: float) -> Any:
    """The glyph quads of text outside any scene, and its width and height in ems; None if it isn't plain."""
    setter = typesetter_for(style)
    quads = np.zeros(len(content) + 1, GLYPH_QUAD)
    if not set_plain(setter, content, font_size, width, height):
        return None
    size = LINES.width, LINES.height
    return quads[: write_glyphs(setter, structs(quads, layouts.GlyphQuad), 0)], size
