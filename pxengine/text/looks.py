"""What a span means for layout, and which font draws each grapheme."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.choosing import han_order, han_region, text_first
from pxengine.fonts.font import PxMsdfFont
from pxengine.text import traits
from pxengine.text.spans import PxSpan
from pxengine.text.style import TextStyle

Content: TypeAlias = str | tuple[PxSpan, ...]

PLAIN = PxSpan()
_SCRIPT_SIZE = 0.65
_SCRIPT_RISE = {None: 0.0, "super": 0.36, "sub": -0.14}
RUBY_SIZE, RUBY_RISE = 0.5, 1.06  # its em and the height of its baseline, in ems of its base
_BOLD_WEIGHT, _ITALIC_SLANT = 0.02, 0.2  # for families without such faces


def line_box(font: PxMsdfFont) -> tuple[float, float]:
    """How far a line reaches above and below its baseline, in ems. The font's line gap is shared between them."""
    metrics = font.metrics
    ascent = (metrics.line_height + metrics.ascender - metrics.descender) / 2
    return ascent, metrics.line_height - ascent


class Face(NamedTuple):
    """A font as it is drawn. Lengths are in ems of the label, but `weight` is in the face's own."""

    font: PxMsdfFont
    size: float = 1.0
    rise: float = 0.0
    weight: float = 0.0
    slant: float = 0.0


class Look(NamedTuple):
    """A span in a label. Lengths are in ems of the label."""

    span: PxSpan
    chain: tuple[PxMsdfFont, ...]
    size: float
    rise: float
    ascent: float
    descent: float

    @classmethod
    def of(cls, span: PxSpan, chain: tuple[PxMsdfFont, ...], font_size: float) -> Look:
        if span.font is not None:
            chain = text_first(span.font) if isinstance(span.font, tuple) else (span.font,)
        em = 1.0 if span.font_size is None else span.font_size / font_size
        ascent, descent = line_box(chain[0])
        if span.ruby is not None:
            ascent = max(ascent, RUBY_RISE + RUBY_SIZE)
        size = em * _SCRIPT_SIZE if span.script else em
        return cls(span, chain, size, em * _SCRIPT_RISE[span.script], em * ascent, em * descent)

    @property
    def image_width(self) -> float:
        """An inline image is one em high."""
        width, height = self.span.image.size if self.span.image else (0, 1)
        return self.size * width / max(height, 1)

    def face(self, font: PxMsdfFont) -> Face:
        """`font` in this look: a real bold or italic face where its family has one, else an imitation."""
        weight = slant = 0.0
        if self.span.italic and not font.px_glyphs.is_color:
            real = font.styled(italic=True)
            font, slant = (real, 0.0) if real else (font, _ITALIC_SLANT)
        if self.span.bold and not font.px_glyphs.is_color:
            real = font.styled(weight=700)
            font, weight = (real, 0.0) if real else (font, _BOLD_WEIGHT)
        return Face(font, self.size, self.rise, weight, slant)


class FaceChooser:
    """Picks for each grapheme of `text` the first font of its look that has all of it."""

    def __init__(self, text: str, codes: Array, char_bits: Array, starts: Array, bits: Array, style: TextStyle) -> None:
        self._text, self._codes, self._starts, self._bits = text, codes, starts, bits
        self._system, self._region = style.system_fallback, han_region(style.language)
        self._char_bits = char_bits
        self._found: dict[PxMsdfFont, Array] = {}
        self._installed: dict[str, PxMsdfFont | None] = {}
        self._respelled: dict[tuple[PxMsdfFont, str], bool] = {}
        self._faces: dict[Face, int] = {}

    def choose(self, looks: Sequence[Look], look: Array) -> tuple[list[Face], Array]:
        """The faces in use, and each grapheme's index among them."""
        if not self._system and all(len(one.chain) == 1 for one in looks):
            numbers = np.array([self._number(one.face(one.chain[0])) for one in looks])
            return list(self._faces), numbers.take(look)
        kinds: dict[object, int] = {}  # looks that differ only in colour and the like share their faces
        keys = [(one.chain, one.size, one.rise, one.span.bold, one.span.italic) for one in looks]
        kind = np.array([kinds.setdefault(key, at) for at, key in enumerate(keys)]).take(look)
        chosen = np.zeros(len(look), np.intp)
        for at, todo in grouped(kind):
            self._fill(chosen, looks[at], todo)
        return list(self._faces), chosen

    def _fill(self, chosen: Array, look: Look, todo: Array) -> None:
        faces = [look.face(font) for font in look.chain]
        wish = self._bits.take(todo) & (traits.EMOJI | traits.MONO)
        if np.count_nonzero(wish):
            colored, plain = (
                [f for f in faces if f.font.px_glyphs.is_color],
                [f for f in faces if not f.font.px_glyphs.is_color],
            )
            emoji = self._from_chain(chosen, colored, todo[wish == traits.EMOJI])
            emoji = self._from_system(chosen, look, emoji, colored=True)
            text = self._from_chain(chosen, plain, todo[wish >= traits.MONO])
            todo = np.concatenate([todo[wish == 0], emoji, self._from_system(chosen, look, text, colored=False)])
        if self._region and len(faces) > 1 and (wide := self._bits.take(todo) & traits.WIDE != 0).any():
            local = [faces[at] for at in han_order(look.chain, self._region)]
            todo = np.concatenate([todo[~wide], self._from_chain(chosen, local, todo[wide])])
        todo = self._from_system(chosen, look, self._from_chain(chosen, faces, todo), colored=None)
        for face in faces:  # at least the base, so that only a mark shows as a box
            if len(todo):
                has = face.font.px_glyphs.lookup(self._codes.take(self._starts.take(todo))) != 0
                chosen[todo[has]], todo = self._number(face), todo[~has]
        chosen[todo] = self._number(faces[0])

    def _number(self, face: Face) -> int:
        return self._faces.setdefault(face, len(self._faces))

    def _from_chain(self, chosen: Array, faces: list[Face], todo: Array) -> Array:
        for face in faces:
            if len(todo):
                has = self._covered(face.font).take(todo)
                for at in (~has & self._respellable.take(todo)).nonzero()[0].tolist():
                    has[at] = self._has_respelled(face.font, int(todo[at]))
                chosen[todo[has]], todo = self._number(face), todo[~has]
        return todo

    @cached_property
    def _respellable(self) -> Array:
        """By grapheme: whether it has both a composed and a decomposed spelling."""
        found: Array = np.zeros(len(self._bits), np.bool_)
        if not self._text.isascii():
            found = np.diff(self._starts) > 1
            odd = [ord(char) for char in set(self._text) if not unicodedata.is_normalized("NFD", char)]
            found |= np.isin(self._codes.take(self._starts[:-1]), odd)
        return found

    def _has_respelled(self, font: PxMsdfFont, grapheme: int) -> bool:
        """Shaping composes what a font has only whole. HarfBuzz also decomposes what it has only in parts."""
        cluster = self._text[self._starts[grapheme] : self._starts[grapheme + 1]]
        if (font, cluster) not in self._respelled:
            forms: tuple[Any, ...] = () if len(cluster) > 32 else ("NFC",) if font.px_file is None else ("NFC", "NFD")
            self._respelled[font, cluster] = any(font.has(unicodedata.normalize(form, cluster)) for form in forms)
        return self._respelled[font, cluster]

    def _covered(self, font: PxMsdfFont) -> Array:
        if font not in self._found:
            optional = traits.CONTROL | traits.IGNORABLE | (traits.BLANK if font.has(" ") else 0)
            has = (font.px_glyphs.lookup(self._codes) != 0) | (self._char_bits & optional != 0)
            self._found[font] = np.logical_and.reduceat(has, self._starts[:-1])
        return self._found[font]

    def _from_system(self, chosen: Array, look: Look, todo: Array, colored: bool | None) -> Array:
        if not self._system:
            return todo
        from pxengine.fonts.system import fallback_for

        left = []
        for at, start, stop in zip(todo, self._starts[todo].tolist(), self._starts[todo + 1].tolist(), strict=True):
            cluster = self._text[start:stop]
            if cluster not in self._installed:
                self._installed[cluster] = fallback_for(cluster, self._region if self._bits[at] & traits.WIDE else None)
            font = self._installed[cluster]
            if font is None or colored not in (None, font.px_glyphs.is_color):
                left.append(at)
            else:
                chosen[at] = self._number(look.face(font))
        return np.array(left, np.intp)


def grouped(values: Array) -> list[tuple[int, Array]]:
    """Each distinct value, with the ascending places that hold it."""
    if not len(values):
        return []
    if not np.count_nonzero(values != values[0]):
        return [(int(values[0]), np.arange(len(values)))]
    order = values.argsort(kind="stable")
    ordered = values.take(order)
    starts = [0, *((ordered[1:] != ordered[:-1]).nonzero()[0] + 1).tolist(), len(order)]
    return [(int(ordered[start]), order[start:stop]) for start, stop in pairwise(starts)]
