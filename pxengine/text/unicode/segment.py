"""Where graphemes and words start (UAX 29) and where lines may break (UAX 14)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import unicode_segmentation_rs as rules

from pxengine.core.arrays import Array, among
from pxengine.core.patterns import regex

_SURROGATE = regex("[\ud800-\udfff]")
# Anything but common characters that are always a grapheme by themselves: Latin, Greek, Cyrillic, punctuation, CJK.
_MAY_JOIN = regex(
    "[^\x00-\x0c\x0e-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u20cf\u2100-\u2bff"
    "\u3000-\u3029\u3041-\u3096\u309b-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff01-\uff9d]"
)
# Scripts written without spaces, which ICU breaks by dictionary or by syllable.
_UNSPACED = regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\u1bc0-\u1bff\ua980-\uaadf"
    "\U00011000-\U0001107f\U00011300-\U000113ff\U00011700-\U0001174f\U00011900-\U0001195f\U00011ee0-\U00011f5f"
    "\U00016100-\U0001613f]"
)
# Rules LB15a and LB15b, which are newer than the library: the spaces inside « oui » don't break.
_QUOTE = regex("[«‹“‘] | [»›”’]")
_INSIDE_QUOTES = (
    regex(r"""[«‹“‘](?<![^\s\u200b(\[{"'«‹“‘].) ++(?=.)""", re.DOTALL),
    regex(r""" (?=[»›”’](?:[\s\u200b\u2060)\]}"'»›”’!?,.:;/]|\Z))"""),
)


def grapheme_starts(text: str) -> Array:
    """The offset of each user-perceived character."""
    if _one_each(text):
        return np.arange(len(text))
    return _starts(rules.graphemes(_encodable(text), True))


def word_starts(text: str) -> Array:
    """The offset of each word, run of spaces and punctuation mark: together they cover the text."""
    text = _encodable(text)
    icu = _icu_for(text)
    starts = _starts(icu.WordBreaker(text, "en") if icu else rules.split_word_bounds(text))
    return _between_graphemes(text, starts)


def line_breaks(text: str) -> Array:
    """The ascending offsets before which a line may break, ending with `len(text)`. None is inside a grapheme."""
    if not text:
        return np.zeros(1, np.intp)
    text = _encodable(text)
    icu = _icu_for(text)
    offsets = _ends(icu.LineBreaker(text, "en") if icu else rules.line_break_units(text))
    if not text.isascii() and _QUOTE.search(text):
        inside = [match.end() for pattern in _INSIDE_QUOTES for match in pattern.finditer(text)]
        offsets = offsets[~among(offsets, inside)] if inside else offsets
    return _between_graphemes(text, offsets)


def _one_each(text: str) -> bool:
    return "\r" not in text if text.isascii() else _MAY_JOIN.search(text) is None


def _encodable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _ends(parts: Iterable[str]) -> Array:
    # The libraries count UTF-8 or UTF-16 units, so offsets come from the lengths of the parts instead.
    return np.fromiter(accumulate(map(len, parts)), np.intp)


def _starts(parts: Iterable[str]) -> Array:
    return np.fromiter(accumulate(map(len, parts), initial=0), np.intp)[:-1]


def _between_graphemes(text: str, offsets: Array) -> Array:
    if _one_each(text):
        return offsets
    allowed = np.zeros(len(text) + 1, np.bool_)
    allowed[0] = allowed[_ends(rules.graphemes(text, True))] = True
    kept: Array = offsets[allowed[offsets]]
    return kept


def _icu_for(text: str) -> Any:
    return _icu() if not text.isascii() and _UNSPACED.search(text) else None


@cache
def _icu() -> Any:
    try:
        from icu4py import breakers
    except ImportError:
        return None
    return breakers
