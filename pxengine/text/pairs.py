"""The array path's table: how far the pen moves from each character to each next one, learnt as pairs are met."""

from __future__ import annotations

from functools import cache

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.font import PxMsdfFont
from pxengine.text import traits
from pxengine.text.lookups import Hazards
from pxengine.text.shaping import Options, Shaper, shaper_for
from pxengine.text.unicode import bidi, script, segment

# Text is turned into slots, a byte a character. ASCII is its own slot, and the upper half is lent to whatever else is
# in use. Slot 0 stands between labels.
REFUSED = 1  # the slot of every character that needs the shaped path
_LENT = 128
_UNASSIGNED = 2  # control characters never get this far
# What a font file's table may hold. HarfBuzz treats a fraction slash by rules of its own.
_SHARED = (0x20, 0x7F), (0xA0, 0x100), (0x2010, 0x2044), (0x2045, 0x2C00)
_LETTERS = {"Latn": ((0x100, 0x2B0), (0x1E00, 0x1F00)), "Cyrl": ((0x400, 0x530),), "Grek": ((0x384, 0x3E2),)}
_NOT_PLAIN = traits.CONTROL | traits.IGNORABLE | traits.EMOJI | traits.COMPLEX
_LIGATURE, _MARK = 2, 3  # glyph classes that a font's rules may look past
# In place of a step, and below any: only the shaped path will do; the pair hasn't been met.
SHAPE_IT, UNKNOWN = -(1 << 62), -(1 << 62) - 1


@cache
def _candidates(tag: str) -> Array:
    return np.concatenate([np.arange(*span, dtype=np.uint32) for span in (*_SHARED, *_LETTERS[tag])])


def _stands_alone(char: str, tag: str | None) -> bool:
    """Whether `char` is a grapheme of its own among its like, left to right, and in a run of script `tag` (or any)."""
    if "\ud800" <= char <= "\udfff":
        return False
    bits = int(traits.traits(traits.code_points(char))[0])
    if bits & _NOT_PLAIN or (bits & traits.SPACE and char != " "):
        return False
    alone = len(segment.grapheme_starts(f"a{char}{char}a")) == 4 and not bidi.needs_bidi(char)
    return alone and (tag is None or script.script_runs(char)[0][2] in (tag, script.COMMON))


class PairTable:
    """`steps[a | b << 8]` counts `unit`s, and is even. Whole numbers add up exactly, and far faster than floats."""

    def __init__(self, shaper: Shaper, tag: str) -> None:
        self._shaper, self._font, self._tag = shaper, shaper.font, tag
        self.unit = shaper.unit / 2  # in ems; halved, so that the middle of a label is a whole number too
        self.steps: Array = np.full(1 << 16, UNKNOWN, np.int64)
        self.ids: Array = np.zeros(256, np.uint32)  # in the atlas
        self._slots: Array = np.full(_LENT + 1, _UNASSIGNED, np.uint8)  # by code point; the last stands for all above
        self._slots[:_LENT] = np.arange(_LENT)
        self._slots[_UNASSIGNED] = REFUSED
        self._chars = [chr(code) for code in range(_LENT)]  # by slot
        self._met: Array = np.zeros(256, np.bool_)
        self._index: Array = np.zeros(256, np.intp)  # in the font
        self.advances: Array = np.full(256, np.inf)  # in ems
        self._masks = [(0, 0)] * 256
        self._met[0], self.advances[0] = True, 0
        if (file := self._font.px_file) is not None:
            glyphs = self._font.px_glyphs.lookup(_candidates(tag)).tolist()
            everyday = frozenset(glyphs[: 0x7F - 0x20]) - {0}
            language = shaper.language is not None
            self._hazards = Hazards(file.hb_font.face, shaper.features, language, frozenset(glyphs) - {0}, everyday)

    def slots(self, text: str) -> bytes:
        """`text`, which is not all ASCII, as slots."""
        codes = traits.code_points(text)
        slots = self._slots.take(codes, mode="clip").tobytes()
        if _UNASSIGNED in slots:
            self._lend(codes)
            slots = self._slots.take(codes).tobytes().replace(bytes([_UNASSIGNED]), bytes([REFUSED]))
        return slots

    def _lend(self, codes: Array) -> None:
        if (missing := int(codes.max()) + 2 - len(self._slots)) > 0:
            self._slots = np.append(self._slots, np.full(missing, _UNASSIGNED, np.uint8))
        used = np.unique(codes[codes >= _LENT])
        fresh = used[self._slots[used] == _UNASSIGNED]
        baked = self._font.px_file is None
        possible = (self._font.px_glyphs.lookup(fresh) != 0) & (baked or np.isin(fresh, _candidates(self._tag)))
        self._slots[fresh[~possible]] = REFUSED
        if possible.sum() + (self._slots[used] >= _LENT).sum() > 256 - _LENT:
            return  # more than would ever fit at once
        if len(self._chars) + possible.sum() > 256:
            self._take_back()
            return self._lend(codes)
        for char in map(chr, fresh[possible].tolist()):
            if _stands_alone(char, None if baked else self._tag):
                self._slots[ord(char)] = len(self._chars)
                self._chars.append(char)
            else:
                self._slots[ord(char)] = REFUSED

    def _take_back(self) -> None:
        self._slots[self._slots >= _LENT] = _UNASSIGNED
        del self._chars[_LENT:]
        self._met[_LENT:], self.advances[_LENT:] = False, np.inf
        square = self.steps.reshape(256, 256)
        square[_LENT:], square[:, _LENT:] = UNKNOWN, UNKNOWN

    def learn(self, pairs: Array) -> None:
        """Fill in `steps` for `pairs`."""
        pairs = np.array(list(set(pairs.tolist())))
        left, right = pairs & 255, pairs >> 8
        for slot in {*left[~self._met[left]].tolist(), *right[~self._met[right]].tolist()}:
            self._meet(slot)
        steps = self.advances[left]
        steps[np.isinf(self.advances[right]) | (pairs == ord(" "))] = np.inf  # a final space is for the caller to trim
        inner = (np.isfinite(steps) & (left != 0) & (right != 0)).nonzero()[0]
        if self._font.px_file is not None:
            steps[inner] = [self._step(a, b) for a, b in zip(left[inner].tolist(), right[inner].tolist(), strict=True)]
        elif self._shaper.features.get("kern", 1):
            steps[inner] += self._font.px_glyphs.kerning(self._index[left[inner]], self._index[right[inner]])
        whole = 2 * np.rint(steps.clip(-1e6, 1e6) / self._shaper.unit).astype(np.int64)
        self.steps[pairs] = np.where(np.isfinite(steps), whole, SHAPE_IT)

    def _meet(self, slot: int) -> None:
        self._met[slot] = True
        font, char = self._font, self._chars[slot]
        index = font.px_glyphs.lookup(traits.code_points(char))
        if not index[0] or not _stands_alone(char, None if font.px_file is None else self._tag):
            return
        if font.px_file is None:
            advance = float(font.px_glyphs.advances(index)[0])
        else:
            masks, shaped = self._hazards.masks(int(index[0])), self._shaper.harfbuzz(char, self._tag, False)
            if masks is None or len(shaped) != 5 or shaped[3] or shaped[4] or not shaped[0]:
                return
            classes = {font.px_file.hb_font.face.get_layout_glyph_class(glyph) for glyph in (int(index[0]), shaped[0])}
            if classes & {_LIGATURE, _MARK} or (font.px_glyphs.is_color and font.px_glyphs.layers(shaped[0])):
                return
            index, advance, self._masks[slot] = np.array(shaped[:1]), shaped[2] * self._shaper.unit, masks
        self._index[slot], self.advances[slot], self.ids[slot] = index[0], advance, font.px_glyphs.ids(index)[0]

    def _step(self, a: int, b: int) -> float:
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
