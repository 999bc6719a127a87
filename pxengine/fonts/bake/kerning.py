"""Pair kerning as HarfBuzz applies it, from GPOS or the old `kern` table; and which scripts need more than that."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import uharfbuzz as hb

from pxengine.core.arrays import Array
from pxengine.fonts.face import FontFile

# An atlas maps one character to one glyph, so nothing may swap or join them.
_FEATURES = dict.fromkeys(("liga", "clig", "calt", "rlig", "ccmp", "locl", "dlig", "rclt", "rvrn"), False)
_SHAPED = {
    "Arab": "Arabic",
    "Syrc": "Syriac",
    "Nkoo": "N'Ko",
    "Adlm": "Adlam",
    "Mong": "Mongolian",
    "Deva": "Devanagari",
    "Beng": "Bengali",
    "Guru": "Gurmukhi",
    "Gujr": "Gujarati",
    "Orya": "Odia",
    "Taml": "Tamil",
    "Telu": "Telugu",
    "Knda": "Kannada",
    "Mlym": "Malayalam",
    "Sinh": "Sinhala",
    "Tibt": "Tibetan",
    "Mymr": "Myanmar",
    "Khmr": "Khmer",
}
_SQUARE = ("Hani", "Hang", "Yiii")  # set solid, and so many that trying every pair would take hours


def script_of(code: int) -> str | None:
    """The ISO 15924 tag; None for a character that all scripts share."""
    if 0x4E00 <= code <= 0x9FFF:  # most of any large bake
        return "Hani"
    buffer = hb.Buffer()
    buffer.add_codepoints([code])
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def scripts_that_need_shaping(codes: Iterable[int]) -> list[str]:
    """The names of those among the letters `codes`."""
    scripts = {script_of(code) for code in codes if chr(code).isalpha()}
    return [name for tag, name in _SHAPED.items() if tag in scripts]


def pairs(
    font: FontFile, gids: Mapping[int, int], progress: Callable[[int, int], None]
) -> list[tuple[int, int, float]]:
    """Left code point, right code point and ems, for each kerned pair of the characters in `gids`."""
    groups: dict[str | None, list[int]] = {None: []}
    for code in sorted(gids):
        char = chr(code)
        if unicodedata.category(char)[0] not in "MC" and unicodedata.bidirectional(char) not in ("R", "AL"):
            script = script_of(code)
            if script not in _SHAPED and script not in _SQUARE:
                groups.setdefault("Kana" if script == "Hira" else script, []).append(code)
    shared = groups.pop(None)
    # Text is shaped a script at a time, so letters of two scripts never kern.
    jobs = [(left, shared, "Latn") for left in shared]
    for script, letters in groups.items():
        both = letters + shared
        jobs += [(left, both, str(script)) for left in letters] + [(left, letters, str(script)) for left in shared]
    found = []
    for done, (left, rights, script) in enumerate(jobs, 1):
        units = _kern_row(font, left, rights, script, gids[left])
        found += [(left, rights[n], int(units[n]) / font.upem) for n in np.flatnonzero(units)]
        progress(done, len(jobs))
    return sorted(found)


def _kern_row(font: FontFile, left: int, rights: list[int], script: str, left_gid: int) -> Array:
    """The kerning of `left` with each of `rights`, in font units, from shaping them all as one string."""
    text = [left] * (2 * len(rights))
    text[1::2] = rights
    buffer = hb.Buffer()
    buffer.add_codepoints(text)
    buffer.direction, buffer.script, buffer.language = "ltr", script, "und"
    hb.shape(font.hb_font, buffer, _FEATURES)
    placed = buffer.glyph_positions
    if len(placed) != len(text):  # some pair was joined or split: halve until it is alone
        if len(rights) == 1:
            return np.zeros(1, int)
        halves = rights[: len(rights) // 2], rights[len(rights) // 2 :]
        return np.concatenate([_kern_row(font, left, half, script, left_gid) for half in halves])
    # A `kern` table puts half of a pair's value on the second glyph, as both offset and advance.
    steps = [a.x_advance - a.x_offset + b.x_offset for a, b in zip(placed[::2], placed[1::2], strict=True)]
    units: Array = np.array(steps) - font.hb_font.get_glyph_h_advance(left_gid)
    return units
