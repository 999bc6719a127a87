"""What layout needs to know of each character, as bits in a table that fills as characters are met."""

from __future__ import annotations

import unicodedata

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.patterns import regex

_KNOWN = 1
BREAK = 2  # ends a line
CONTROL = 4  # never shaped or drawn
SPACE = 8  # trimmed at the end of a line
BLANK = 16  # any space, breaking or not; a font that lacks it lends its own space
IGNORABLE = 32  # a font need not have it
EMOJI = 64  # asks for a colour font
MONO = 128  # asks for a plain one
FOREIGN = 256  # may be of another script than Latin, or affect direction
COMPLEX = 512  # unreadable without a font's shaping rules
WIDE = 1024  # Chinese, Japanese or Korean
UNSPACED = 2048  # of another script that puts no spaces between words
MARK = 4096
LETTER = 8192  # or a digit

LINE_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"
_CLASSES = {
    IGNORABLE: "\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\ufff0-\ufff8\U0001d173-\U0001d17a\U000e0000-\U000e0fff",
    EMOJI: "\u20e3\ufe0f\U0001f1e6-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff\U0001f90c-\U0001f9ff"
    "\U0001fa70-\U0001faff",
    UNSPACED: "\u0e00-\u0eff\u0f0b\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\ua980-\uaadf",
    MONO: "\ufe0e",
    COMPLEX: "\u0620-\u065f\u066e-\u06d3\u06fa-\u08ff\u0900-\u0dff\u0f00-\u109f\u1780-\u18af",
}
_PATTERNS = {bit: regex(f"[{members}]") for bit, members in _CLASSES.items()}
_TABLE: Array = np.zeros(0x110000, np.uint16)


def _classify(char: str) -> int:
    code, category = ord(char), unicodedata.category(char)
    bits = _KNOWN | (0 if char.isascii() else sum(bit for bit, pattern in _PATTERNS.items() if pattern.match(char)))
    bits |= MARK if category[0] == "M" else LETTER if category[0] in "LN" else 0
    if char in LINE_BREAKS:
        return bits | BREAK | CONTROL | SPACE
    if category == "Cc":
        return bits | CONTROL | (SPACE if char == "\t" else 0)
    if category == "Zs":
        return bits | BLANK | (0 if char in "\xa0\u2007\u202f" else SPACE)
    if unicodedata.east_asian_width(char) in "WF":
        # Among the symbols, the wide ones are exactly those that are emoji by default.
        bits |= EMOJI if category == "So" and (code < 0x2C00 or 0x1F000 <= code < 0x1F200) else WIDE
    if code >= 0x2B0 and not (0x2010 <= code <= 0x2027 or 0x1E00 <= code <= 0x1EFF):
        bits |= FOREIGN
    return bits


def traits(codes: Array) -> Array:
    """The bits of each code point."""
    bits: Array = _TABLE.take(codes)
    if np.count_nonzero(bits) < len(bits):
        for code in set(codes[bits == 0].tolist()):
            _TABLE[code] = _classify(chr(code))
        bits = _TABLE.take(codes)
    return bits


def of(char: str) -> int:
    """The bits of one character."""
    if not _TABLE.item(ord(char)):
        _TABLE[ord(char)] = _classify(char)
    return int(_TABLE.item(ord(char)))


def code_points(text: str) -> Array:
    """One for each character of `text`, lone surrogates too."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
