"""The table of plain text: how far the pen moves from each character to each next one, learnt as pairs are met."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.patterns import regex
from pxengine.fonts.font import PxMsdfFont
from pxengine.text import traits
from pxengine.text.lookups import Hazards
from pxengine.text.shaping import Options, Shaper, shaper_for
from pxengine.text.unicode import bidi, script, segment

# Each character that is met gets a slot. Slot 0 is for those that haven't been.
SLOTS = 400
END, REFUSED = 1, 2  # the line feed, which also stands before the text; any character that must be shaped
_ZERO = 1e-300  # stands for a step of 0, which would mean that the pair hasn't been met
# What a font file's table may hold. HarfBuzz treats a fraction slash by rules of its own.
_SHARED = (0x20, 0x7F), (0xA0, 0x100), (0x2010, 0x2044), (0x2045, 0x2C00)
_LETTERS = {"Latn": ((0x100, 0x2B0), (0x1E00, 0x1F00)), "Cyrl": ((0x400, 0x530),), "Grek": ((0x384, 0x3E2),)}
_NOT_PLAIN = traits.CONTROL | traits.IGNORABLE | traits.EMOJI | traits.COMPLEX
_LIGATURE, _MARK = 2, 3  # glyph classes that a font's rules may look past
_OTHER_ALPHABETS = {"Cyrl": regex("[\u0400-\u0481]"), "Grek": regex("[\u0391-\u03c9]")}


@cache
def _candidates(tag: str) -> Array:
    return np.concatenate([np.arange(*span, dtype=np.uint32) for span in (*_SHARED, *_LETTERS[tag])])


def _stands_alone(char: str, tag: str | None) -> bool:
    """Whether `char` is a grapheme of its own among its like, left to right, and in a run of script `tag` (or any)."""
    if "\ud800" <= char <= "\udfff":
        return False
    bits = traits.of(char)
    if bits & _NOT_PLAIN or (bits & traits.SPACE and char != " "):
        return False
    alone = len(segment.grapheme_starts(f"a{char}{char}a")) == 4 and not bidi.needs_bidi(char)
    return alone and (tag is None or script.script_of(char) in (tag, script.COMMON))


class PairTable:
    """`steps[a * SLOTS + b]` is in ems: 0 if the pair hasn't been met, and infinite if only shaping will do.

    The kernel holds views of the arrays, so they are never replaced.
    """

    def __init__(self, shaper: Shaper, tag: str) -> None:
        self._shaper, self._font, self._tag = shaper, shaper.font, tag
        self.slots: Array = np.zeros(0x10000, np.uint16)  # by code point
        self.steps: Array = np.zeros(SLOTS * SLOTS)
        self.advances: Array = np.zeros(SLOTS)  # by slot, as are these
        self.ids: Array = np.zeros(SLOTS, np.uint32)  # in the atlas; 0 for a blank
        self._index: Array = np.zeros(SLOTS, np.intp)  # in the font
        self._masks = [(0, 0)] * SLOTS
        self._chars = ["", "\n", ""]
        self.slots[ord("\n")] = END
        if (file := self._font.px_file) is not None:
            glyphs = self._font.px_glyphs.lookup(_candidates(tag)).tolist()
            everyday = frozenset(glyphs[: 0x7F - 0x20]) - {0}
            language = shaper.language is not None
            self._hazards = Hazards(file.hb_font.face, shaper.features, language, frozenset(glyphs) - {0}, everyday)

    def learn(self, text: str) -> None:
        """Meet the characters and pairs of a text, up to the first that must be shaped."""
        chars = dict.fromkeys(text)
        fresh = [char for char in chars if ord(char) < 0x10000 and not self.slots[ord(char)]]
        if len(self._chars) + len(fresh) > SLOTS:
            if len(chars) > SLOTS // 2:
                return
            self._forget()
            fresh = [char for char in chars if ord(char) < 0x10000 and not self.slots[ord(char)]]
        for char in fresh:
            self.slots[ord(char)] = self._meet(char)
            if self.slots[ord(char)] == REFUSED:
                break
        slots = {char: int(self.slots[ord(char)]) if ord(char) < 0x10000 else REFUSED for char in (*chars, "\n")}
        for left, right in dict.fromkeys(pairwise("\n" + text)):
            at = slots[left] * SLOTS + slots[right]
            if not self.steps[at]:
                self.steps[at] = self._step(slots[left], slots[right]) or _ZERO
            if self.steps[at] == np.inf:
                return

    def _forget(self) -> None:
        """Start afresh: a baked atlas may have more characters than there are slots."""
        self.slots[self.slots > REFUSED] = self.steps[:] = 0
        del self._chars[REFUSED + 1 :]

    def _meet(self, char: str) -> int:
        font, slot, codes = self._font, len(self._chars), traits.code_points(char)
        index = font.px_glyphs.lookup(codes)
        if not index[0] or not _stands_alone(char, None if font.px_file is None else self._tag):
            return REFUSED
        if font.px_file is None:
            advance = float(font.px_glyphs.advances(index)[0])
        elif codes[0] not in _candidates(self._tag):
            return REFUSED
        else:
            masks, shaped = self._hazards.masks(int(index[0])), self._shaper.harfbuzz(char, self._tag, False)
            if masks is None or len(shaped) != 5 or shaped[3] or shaped[4] or not shaped[0]:
                return REFUSED
            face = font.px_file.hb_font.face
            classes = {face.get_layout_glyph_class(glyph) for glyph in (int(index[0]), shaped[0])}
            if classes & {_LIGATURE, _MARK} or (font.px_glyphs.is_color and font.px_glyphs.layers(shaped[0])):
                return REFUSED
            index, advance, self._masks[slot] = np.array(shaped[:1]), shaped[2] * self._shaper.unit, masks
        self._index[slot], self.advances[slot], self.ids[slot] = index[0], advance, font.px_glyphs.ids(index)[0]
        self._chars.append(char)
        return slot

    def _step(self, a: int, b: int) -> float:
        if b == REFUSED:
            return np.inf
        if END in (a, b):
            return float(self.advances[a])
        if self._font.px_file is None:
            kerned = self._shaper.features.get("kern", 1)
            kerning = self._font.px_glyphs.kerning(self._index[[a]], self._index[[b]])[0] if kerned else 0
            return float(self.advances[a] + kerning)
        if self._masks[a][0] & self._masks[b][1]:
            return np.inf
        shaped, unit = self._shaper.harfbuzz(self._chars[a] + self._chars[b], self._tag, False), self._shaper.unit
        if len(shaped) != 10:
            return np.inf
        first, _, advance, dx, dy, second, _, next_advance, next_dx, next_dy = shaped
        # An old `kern` table puts half of a pair's value on the second glyph, as both offset and advance.
        same = (first, second, (next_advance - next_dx) * unit) == (self._index[a], self._index[b], self.advances[b])
        return (advance + next_dx) * unit if same and not (dx or dy or next_dy) else np.inf


def table_for(font: PxMsdfFont, options: Options, tag: str) -> PairTable:
    """A font's table, for one script."""
    shaper = shaper_for(font, options)
    if tag not in shaper.pairs:
        shaper.pairs[tag] = PairTable(shaper, tag)
    table: PairTable = shaper.pairs[tag]
    return table


def other_script(font: PxMsdfFont, text: str) -> str | None:
    """The script, not Latin, whose table may serve a text. A line with no letters would count as Latin."""
    for name, letter in () if font.px_file is None else _OTHER_ALPHABETS.items():
        if letter.search(text):
            return name if "\n" not in text or all(map(letter.search, filter(None, text.split("\n")))) else None
    return None
