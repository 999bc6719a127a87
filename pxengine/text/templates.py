"""Labels that differ only in their digits, as counters do, share one layout.

That holds only if the font sets every digit alike in that place, so a template is first checked against real layouts of
every pair of digits. Those cost as much as a hundred labels, so only a text that keeps coming back gets one.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.style import TextStyle
from pxengine.text.typeset import typeset
from pxengine.text.unicode import segment

_ZEROS = "0\u0660\u06f0\u0966\u0e50\uff10"  # European, Arabic, Persian, Devanagari, Thai and full-width
_TO_ZERO = {ord(zero) + digit: zero for zero in _ZEROS for digit in range(10)}
_SIGHTINGS = 60  # before a template is made
_MOST = 512  # texts that are counted, and so templates, for a style
_LONGEST = 80  # characters
_WORDS = GLYPH_QUAD.itemsize // 4
_GLYPH_WORD = GLYPH_QUAD.fields["glyph"][1] // 4  # type: ignore[index]

Key = tuple[str, float, float, float]  # the text with zeros for digits, the font size and the box


class Template:
    """One layout, and for each glyph that shows a digit: its word in the records, its character, and its ids."""

    def __init__(self, laid: Typeset, digits: list[tuple[int, int, dict[str, int]]]) -> None:
        (width, height), baseline, em = laid.size[0].tolist(), float(laid.baseline[0]), float(laid.font_size[0])
        self.measures = width, height, baseline, em, bool(laid.elastic[0])
        self._glyphs, self._digits = laid.glyphs[: laid.counts[0]].tobytes(), digits

    def glyphs(self, text: str) -> Array:
        records = bytearray(self._glyphs)
        words = memoryview(records).cast("I")
        for word, at, ids in self._digits:
            words[word] = ids[text[at]]
        return np.frombuffer(records, GLYPH_QUAD)


class Templates:
    """Those of one style."""

    def __init__(self) -> None:
        self._known: dict[Key, Template | int | None] = {}  # or how often it was seen; None if it can have none
        self.may_learn = True  # the caller allows one for each layout, so that many never fall in one frame

    def find(self, text: object, style: TextStyle, font_size: float, width: float, height: float) -> Template | None:
        if not isinstance(text, str) or len(text) > _LONGEST or (style.markup and "[" in text):
            return None
        key = text.translate(_TO_ZERO), font_size, width, height
        known = self._known.get(key, 0)
        if not isinstance(known, int):
            return known
        if len(self._known) >= _MOST and not known:
            self._known.clear()
        if known < _SIGHTINGS or not self.may_learn:
            self._known[key] = known + 1
            return None
        self.may_learn = False
        made = self._known[key] = _learn(key, style)
        return made


def templates_of(style: TextStyle) -> Templates:
    """The style keeps them, so they go when it does."""
    kept: dict[str, Templates] = vars(style)
    return kept.get("templates") or kept.setdefault("templates", Templates())


def _learn(key: Key, style: TextStyle) -> Template | None:
    pattern, font_size, *box = key
    places = [at for at, character in enumerate(pattern) if character in _ZEROS]
    texts = []
    for pair in product(range(10), repeat=2) if places else [(0, 0)]:
        characters = list(pattern)
        for number, at in enumerate(places):
            characters[at] = chr(ord(pattern[at]) + pair[number % 2])
        texts.append("".join(characters))
    laid = typeset(texts, style, np.full(len(texts), font_size), np.tile(box, (len(texts), 1)))
    alike = (np.allclose(each, each[0], 0, 1e-9) for each in (laid.counts, laid.size, laid.baseline, laid.font_size))
    if laid.pieces or not all(alike) or not laid.counts[0]:
        return None
    glyphs, starts = laid.glyphs.reshape(len(texts), -1), segment.grapheme_starts(pattern)
    digits = []
    for column in (glyphs["glyph"] != glyphs["glyph"][0]).any(axis=0).nonzero()[0].tolist():
        at = int(starts[glyphs["cluster"][0, column]])
        ids = {text[at]: glyph for text, glyph in zip(texts, glyphs["glyph"][:, column].tolist(), strict=True)}
        digits.append((column * _WORDS + _GLYPH_WORD, at, ids))
    template = Template(laid, digits)
    made = np.stack([template.glyphs(text) for text in texts])
    same = all(np.allclose(made[name], glyphs[name], 0, 1e-5) for name in GLYPH_QUAD.names or ())
    return template if same else None
