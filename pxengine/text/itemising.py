"""Splitting short text with no spans into lines, and those into runs of one font, script and direction.

The runs depend only on what kind of character is where. So each character is replaced by the first of its kind that
was met, and the runs of that pattern are kept: every score from 1000 to 9999 has the same.
"""

from __future__ import annotations

import unicodedata
from itertools import groupby, pairwise
from typing import NamedTuple

from pxengine.fonts.choosing import han_order, han_region
from pxengine.fonts.font import PxMsdfFont
from pxengine.text import traits
from pxengine.text.shaping import Shaper, context_of, shaper_for
from pxengine.text.style import TextStyle
from pxengine.text.unicode import bidi, script, segment
from pxengine.text.unicode.characters import CLOSERS, OPENERS, Classifier

LONGEST = 200  # characters; more will hardly fit without wrapping
_MOST = 1024  # patterns that are kept
_REFUSED = "\0"
_NEEDS_FLOW = traits.CONTROL | traits.MONO
_ONE_OF_A_KIND = traits.MARK | traits.BLANK | traits.IGNORABLE | traits.EMOJI


class Run(NamedTuple):
    start: int
    stop: int
    context_start: int
    context_stop: int
    script: str
    rtl: bool
    shaper: Shaper


class Line(NamedTuple):
    runs: list[Run]  # from left to right
    align_x: float  # where it sits in its box, which depends on its direction


class Itemised(NamedTuple):
    lines: list[Line]
    one_each: bool  # every character is a grapheme


class _Kinds:
    """Characters of one kind have the same font, script and bidi class."""

    def __init__(self, style: TextStyle) -> None:
        self._chain, self._system, self._region = style.chain, style.system_fallback, han_region(style.language)
        self._han_chain = [self._chain[at] for at in han_order(self._chain, self._region)] if self._region else None
        self._firsts: dict[object, str] = {}
        self.fonts: dict[str, PxMsdfFont] = {}  # by stand-in

    def stand_in(self, char: str) -> str:
        bits, extends = traits.of(char), _graphemes("a" + char) == 1
        if bits & _NEEDS_FLOW or (extends and bits & traits.EMOJI) or unicodedata.category(char) in ("Cn", "Cs"):
            return char if char == "\n" else _REFUSED
        font = self._chain[0] if extends else self._font_for(char, bits)
        if font is None or (not extends and _graphemes(char + char + "a") < 3):
            return _REFUSED
        kind: object = font, script.script_of(char), unicodedata.bidirectional(char), bidi.needs_bidi(char)
        if extends or bits & _ONE_OF_A_KIND or char in OPENERS or char in CLOSERS:
            kind = char
        first = self._firsts.setdefault(kind, char)
        self.fonts[first] = font
        return first

    def _font_for(self, char: str, bits: int) -> PxMsdfFont | None:
        """As `FaceChooser` picks, but None where that would have to try another spelling."""
        wide = bits & traits.WIDE
        if len(self._chain) == 1 and not self._system:
            return self._chain[0]
        if bits & traits.EMOJI:
            return next((font for font in self._chain if font.px_glyphs.is_color and font.has(char)), None)
        for font in self._han_chain if wide and self._han_chain else self._chain:
            if font.has(char) or bits & traits.IGNORABLE or (bits & traits.BLANK and font.has(" ")):
                return font
            if unicodedata.decomposition(char) and any(
                font.has(unicodedata.normalize(f, char)) for f in ("NFC", "NFD")
            ):
                return None
        if not self._system:
            return None
        from pxengine.fonts.system import fallback_for

        return fallback_for(char, self._region if wide else None)


class Itemiser:
    """For one style, which it doesn't keep alive."""

    def __init__(self, style: TextStyle) -> None:
        self._shaping, self._direction = style.shaping, style.direction
        self._aligns = style.align_x(False), style.align_x(True)
        kinds = _Kinds(style)
        self._stand_ins, self._fonts = Classifier(kinds.stand_in), kinds.fonts
        self._known: dict[str, Itemised | None] = {}

    def itemise(self, text: str) -> Itemised | None:
        """None for text that needs a `Flow`, as one with a tab, an emoji sequence or a line that ends in a space."""
        if not 0 < len(text) <= LONGEST:
            return None
        pattern = text.translate(self._stand_ins)
        if pattern not in self._known:
            if len(self._known) >= _MOST:
                self._known.clear()
            self._known[pattern] = None if _REFUSED in pattern else self._split(pattern)
        return self._known[pattern]

    def _split(self, pattern: str) -> Itemised | None:
        lines, offset = [], 0
        for part in pattern.split("\n"):
            if (line := self._line(part, offset) if part else Line([], self._aligns[self._direction == "rtl"])) is None:
                return None
            lines.append(line)
            offset += len(part) + 1
        return Itemised(lines, _graphemes(pattern) == len(pattern))

    def _line(self, pattern: str, offset: int) -> Line | None:
        if traits.of(pattern[-1]) & traits.SPACE:
            return None
        base, levels = bidi.resolve(pattern, self._direction)
        level_of, starts = levels.tolist(), [*segment.grapheme_starts(pattern).tolist(), len(pattern)]
        if any(level_of) and bidi.line_levels(pattern, levels, base, 0, len(pattern)).tolist() != level_of:
            return None
        if not all(self._has_marks(pattern[start:stop]) for start, stop in pairwise(starts) if stop > start + 1):
            return None
        tags = [tag for start, stop, tag in script.script_runs(pattern) for _ in range(start, stop)]
        keys = ((self._fonts[pattern[at]], tags[at], level_of[at]) for at in starts[:-1])
        runs, count = [], 0
        for (font, tag, level), graphemes in groupby(keys):
            start, count = starts[count], count + len(list(graphemes))
            tag = "Latn" if tag == script.COMMON else tag
            first, last = context_of(pattern, start, starts[count], tag)
            start, stop, first, last = (at + offset for at in (start, starts[count], first, last))
            runs.append(Run(start, stop, first, last, tag, bool(level & 1), shaper_for(font, self._shaping)))
        if any(level_of):
            runs = [runs[at] for at in bidi.visual_order(levels.take([run.start - offset for run in runs])).tolist()]
        return Line(runs, self._aligns[base])

    def _has_marks(self, grapheme: str) -> bool:
        """Whether the font of a grapheme's base is the one for all of it."""
        base, marks = grapheme[0], [char for char in grapheme[1:] if not traits.of(char) & traits.IGNORABLE]
        return self._fonts[base].has(base + "".join(marks)) and not traits.of(base) & _ONE_OF_A_KIND


def _graphemes(text: str) -> int:
    return len(segment.grapheme_starts(text))
