"""Labels joined into one string, itemised and shaped, but not yet broken into lines.

From here on the unit of text is the grapheme, and lengths are in ems of each label's font size.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.core.errors import warn_once
from pxengine.core.patterns import regex
from pxengine.fonts.font import PxMsdfFont
from pxengine.text import hyphenation, traits
from pxengine.text.looks import PLAIN, RUBY_SIZE, Content, FaceChooser, Look, grouped
from pxengine.text.shaping import JOINING, SHAPED, context_of, shaper_for
from pxengine.text.spans import MAX_SIZE, OBJECT
from pxengine.text.style import TextStyle
from pxengine.text.unicode import bidi, script, segment

_TERMINATOR = "\x0c"  # ends each label: a line break that is ASCII and, unlike "\n", never joins a final "\r"
_SURROGATE = regex("[\ud800-\udfff]")
_CONNECTED = JOINING | {"Deva", "Beng", "Guru"}  # letter spacing would tear these apart
_KERNED = {"Latn", "Cyrl", "Grek"}  # here an advance differs from the glyph's own only by kerning
_SOFT_HYPHEN, _TAB = 0xAD, 9
_MAX_RUN = 20_000  # graphemes; HarfBuzz gives up on a million


def plain_text(content: Content) -> str:
    """What a label shows, without styles."""
    return content if isinstance(content, str) else "".join([span.text for span in content])


@dataclasses.dataclass(slots=True)
class Ruby:
    """Annotations, as the labels of a flow of their own, and the graphemes that each stands over."""

    flow: Flow
    font_size: Array
    first: Array
    last: Array


class Flow:
    """Arrays by grapheme, by paragraph and by glyph. Every paragraph ends in a line break of no width."""

    def __init__(self, contents: Sequence[Content], style: TextStyle, font_size: Array, *, warn: bool = True) -> None:
        self.style, self._warns = style, warn
        texts = [plain_text(content) for content in contents]
        text = _TERMINATOR.join(texts) + _TERMINATOR
        self.text = text if text.isascii() else _SURROGATE.sub("\ufffd", text)
        codes = traits.code_points(self.text)
        char_bits = traits.traits(codes)

        self.starts: Array = np.concatenate([segment.grapheme_starts(self.text), [len(text)]])  # offsets in `text`
        self.count = len(self.starts) - 1
        self.codes, self.bits = codes, char_bits  # each grapheme's first character, and the traits of them all
        if self.count < len(text):
            self.codes, self.bits = codes.take(self.starts[:-1]), np.bitwise_or.reduceat(char_bits, self.starts[:-1])
            inked = traits.SPACE | traits.BLANK | traits.IGNORABLE  # true of a grapheme only if of all its characters
            self.bits &= np.bitwise_and.reduceat(char_bits, self.starts[:-1]) | np.uint16(0xFFFF ^ inked)
        offsets = np.array([0, *itertools.accumulate([len(one) + 1 for one in texts])])
        self.first: Array = self.starts.searchsorted(offsets)  # each label's first grapheme, and then `count`
        self.label: Array = np.arange(len(texts)).repeat(self.first[1:] - self.first[:-1])
        self.paragraph_ends: Array = (self.bits & traits.BREAK != 0).nonzero()[0]
        self.paragraph_starts: Array = np.concatenate([[0], self.paragraph_ends[:-1] + 1])
        self.tabs: Array = (self.codes == _TAB).nonzero()[0]

        rich = [not isinstance(content, str) for content in contents]
        self.rich = np.array(rich)
        self.looks = [Look.of(PLAIN, style.chain, 1.0)]
        self.char_look: Array | None = None  # for each character, if there are spans
        self.look: Array = self._read_spans(contents, font_size) if any(rich) else np.zeros(self.count, np.intp)
        chooser = FaceChooser(self.text, codes, char_bits, self.starts, self.bits, style)
        self.faces, self.face = chooser.choose(self.looks, self.look)
        self.images: Array = np.empty(0, np.intp)  # the graphemes that are pictures
        if any(look.span.image for look in self.looks):
            pictured = np.array([look.span.image is not None for look in self.looks])[self.look]
            self.images = (pictured & (self.codes == ord(OBJECT))).nonzero()[0]

        self.rtl: Array = np.zeros(len(self.paragraph_ends), np.bool_)
        self.char_levels: Array | None = None  # for each character; None if all are 0
        self.scripts, self.script = ["Latn"], np.zeros(self.count, np.intp)
        self._itemise()
        self._shape(NO_ROWS)
        if len(apart := self._lost_in_ligatures()):
            self._shape(apart)
        self._space_out(font_size)
        self.ruby: Ruby | None = self._annotate(font_size) if any(look.span.ruby for look in self.looks) else None
        self.hyphen: Array | None = None  # by grapheme: the width that it gains at the end of a line
        self.syllables: Array = NO_ROWS  # the graphemes before which a word may be hyphenated
        self._find_hyphens()

    def missing(self) -> list[str]:
        """The distinct graphemes that draw as boxes, in order of appearance."""
        return self._graphemes((self.glyph_index == 0).nonzero()[0])

    def _graphemes(self, glyphs: Array) -> list[str]:
        at = sorted(self.glyph_grapheme[glyphs].tolist())
        return list(dict.fromkeys(self.text[self.starts[g] : self.starts[g + 1]] for g in at))

    def _read_spans(self, contents: Sequence[Content], font_size: Array) -> Array:
        numbers, lengths = [], []
        for content, em in zip(contents, font_size.tolist(), strict=True):
            numbers.append(0)
            lengths.append(len(content) if isinstance(content, str) else 0)
            for span in () if isinstance(content, str) else content:
                if span.text:
                    numbers.append(len(self.looks))
                    lengths.append(len(span.text))
                    self.looks.append(Look.of(span, self.style.chain, em))
            # The terminator is as tall as the last span.
            numbers.append(numbers[-1])
            lengths.append(1)
        self.char_look = np.array(numbers).repeat(lengths)
        return self.char_look.take(self.starts[:-1])

    def _itemise(self) -> None:
        """Find scripts and directions, in the paragraphs that may have any but Latin and left to right."""
        direction = self.style.direction
        if direction != "rtl" and self.text.isascii():
            return
        foreign = np.bitwise_or.reduceat(self.bits, self.paragraph_starts) & traits.FOREIGN != 0
        chosen = (foreign | (direction == "rtl")).nonzero()[0]
        starts, stops = self.starts[self.paragraph_starts[chosen]], self.starts[self.paragraph_ends[chosen]]
        scripts = np.zeros(len(self.text), np.intp)
        for number, start, stop in zip(chosen.tolist(), starts.tolist(), stops.tolist(), strict=True):
            paragraph = self.text[start:stop]
            for begin, end, tag in script.script_runs(paragraph):
                if tag not in ("Latn", script.COMMON):  # digits by themselves kern as they do among Latin letters
                    if tag not in self.scripts:
                        self.scripts.append(tag)
                    scripts[start + begin : start + end] = self.scripts.index(tag)
            if direction == "rtl" or bidi.needs_bidi(paragraph):
                if self.char_levels is None:
                    self.char_levels = np.zeros(len(self.text), np.int8)
                base, self.char_levels[start:stop] = bidi.resolve(paragraph, direction)
                self.char_levels[stop] = self.rtl[number] = base
        self.script = scripts.take(self.starts[:-1])

    def _lost_in_ligatures(self) -> Array:
        """The offsets of the letters that a ligature would paint as the one before them."""
        if len(self.looks) == 1:
            return NO_ROWS
        inside = (~self.breakable[1:] & (self.look[1:] != self.look[:-1])).nonzero()[0] + 1
        paints = [(k.span.color, k.span.wave, k.span.shake, k.span.rainbow, k.span.ruby) for k in self.looks]
        lost = [at for at in inside.tolist() if paints[self.look[at]] != paints[self.look[at - 1]]]
        return self.starts.take(lost) if lost else NO_ROWS

    def _shape(self, apart: Array) -> None:
        """Set `advance` and `breakable` by grapheme, and the `glyph_` arrays. `apart` is as for `Shaper.shape`."""
        drawn = self.bits & traits.CONTROL == 0
        drawn[self.images] = False
        level = self.script * 0 if self.char_levels is None else self.char_levels.take(self.starts[:-1])
        key = ((self.face * len(self.scripts) + self.script) * 128 + level + 1) * drawn
        changes = np.concatenate([[True], key[1:] != key[:-1], [True]])
        if self.count > _MAX_RUN:
            self._split_long_runs(changes)
        edges = changes.nonzero()[0]
        runs = drawn.take(edges[:-1]).nonzero()[0]
        heads = edges.take(runs)
        begins, run_face = self.starts.take(heads), self.face.take(heads)

        shapers, text, shaped = [shaper_for(face.font, self.style.shaping) for face in self.faces], self.text, []
        columns = begins, self.starts.take(edges.take(runs + 1)), run_face, self.script.take(heads), level.take(heads)
        for begin, end, face, number, run_level in zip(*[column.tolist() for column in columns], strict=True):
            tag = self.scripts[number]
            first, last = context_of(text, begin, end, tag)
            before, after = text[first:begin], text[end:last]
            own = tuple((apart[slice(*apart.searchsorted((begin, end)))] - begin).tolist()) if len(apart) else ()
            shaped.append(shapers[face].shape(text[begin:end], tag, run_level & 1, before, after, own))
        glyphs = np.frombuffer(b"".join(shaped), SHAPED)
        counts = np.fromiter(map(len, shaped), np.intp, len(shaped)) // SHAPED.itemsize

        offset = glyphs["cluster"].astype(np.intp) + begins.repeat(counts)
        grapheme = offset if self.count == len(text) else self.starts.searchsorted(offset, "right") - 1
        # A unit is as few graphemes as hold whole clusters: a ligature is one. No line ends inside a unit.
        self.breakable: Array = changes[:-1] | ~drawn
        self.breakable[grapheme if grapheme is offset else grapheme[self.starts.take(grapheme) == offset]] = True
        unit_of = self.breakable.cumsum() - 1
        unit_starts, unit = self.breakable.nonzero()[0], unit_of.take(grapheme)
        unit_sizes = np.bincount(unit_of)

        self.glyph_index: Array = glyphs["index"].astype(np.intp)
        self.glyph_offset: Array = offset  # in `text`
        self.glyph_grapheme: Array = unit_starts.take(unit)
        advance, dx, self.glyph_y, kern = self._scaled(glyphs, run_face.repeat(counts), [s.unit for s in shapers])
        pen = advance.cumsum() - advance
        leads = np.arange(len(unit))
        leads[1:] *= unit[1:] != unit[:-1]
        self.glyph_x: Array = pen - pen.take(np.maximum.accumulate(leads)) + dx  # from the left edge of `glyph_anchor`
        self.glyph_anchor: Array = self.glyph_grapheme  # the leftmost grapheme of its unit
        if self.char_levels is not None:
            self.glyph_anchor = self.glyph_grapheme + (unit_sizes.take(unit) - 1) * (level.take(grapheme) & 1)
        self.advance: Array = (np.bincount(unit, advance, len(unit_starts)) / unit_sizes).take(unit_of)

        # What a line loses if it ends before a grapheme: the kerning and the letter spacing that led up to it.
        self.tail: Array = np.zeros(self.count + 1)
        self.tail[(unit_starts + unit_sizes).take(unit)] = kern
        self.tail[edges] = 0
        if len(self.scripts) > 1 or self.char_levels is not None:
            self.tail[1:] *= np.array([tag in _KERNED for tag in self.scripts]).take(self.script) & (level & 1 == 0)

    def _split_long_runs(self, changes: Array) -> None:
        """Start a new run every so often, after a space if one is near."""
        edges = changes.nonzero()[0]
        for run in (np.diff(edges) > _MAX_RUN).nonzero()[0].tolist():
            for at in range(edges[run] + _MAX_RUN, edges[run + 1], _MAX_RUN):
                changes[at - (self.bits[at - 1 : at - 200 : -1] & traits.SPACE).argmax()] = True

    def _scaled(self, glyphs: Array, face_of: Array, units: list[float]) -> tuple[Array, Array, Array, Array]:
        """Each glyph's advance, offset (y down) and kerning, in ems of the label."""
        advance, dx, dy, kern = np.zeros((4, len(glyphs)))
        for number, places in grouped(face_of):
            rows = slice(None) if len(places) == len(glyphs) else places
            face, unit, index = self.faces[number], units[number], self.glyph_index[rows]
            own, step = face.font.px_glyphs.advances(index), glyphs["advance"][rows] * unit
            if np.count_nonzero(index) < len(index):
                if self._warns:
                    self._warn_missing(places[index == 0], face.font)
                step = np.where(index == 0, own, step)  # the box may be the engine's own
            moves = step != 0
            kern[rows] = (step - own) * moves * face.size
            advance[rows] = (step + 2 * face.weight * moves if face.weight else step) * face.size
            up = glyphs["dy"][rows] * (unit * face.size)
            dx[rows] = glyphs["dx"][rows] * (unit * face.size)
            if face.weight or face.slant:
                dx[rows] += np.where(moves, face.weight, -face.weight) * face.size + up * face.slant
            dy[rows] = -face.rise - up
        return advance, dx, dy, kern

    def _warn_missing(self, glyphs: Array, font: PxMsdfFont) -> None:
        clusters = [cluster[:8] for cluster in self._graphemes(glyphs[:50])[:5]]
        listed = ", ".join(f"{c!r} ({' '.join(f'U+{ord(x):04X}' for x in c)})" for c in clusters)
        name, fix = (font.name, "Add") if font.px_file else (f"The atlas of {font.name}", "Bake it with more, or add")
        advice = f"{fix} a font that has such characters, as in font=[this, other]"
        turn_on = ", or pass system_fallback=True to use the fonts installed on each player's machine."
        advice += "; no installed font does." if self.style.system_fallback else turn_on
        warn_once(("missing glyph", name), f"{name} has no glyph for {listed}, so a box is drawn. {advice}")

    def _space_out(self, font_size: Array) -> None:
        """Add what is no glyph's advance: images and letter spacing."""
        for at in self.images.tolist():
            self.advance[at] = self.looks[self.look[at]].image_width
        if self.style.letter_spacing:
            spaced = np.array([tag not in _CONNECTED for tag in self.scripts]).take(self.script)
            spaced &= (self.bits & (traits.CONTROL | traits.IGNORABLE) == 0) & self.cluster_ends()
            spacing = (self.style.letter_spacing / font_size).take(self.label) * spaced
            self.advance += spacing
            self.tail[1:] += spacing

    def cluster_ends(self) -> Array:
        """By grapheme: whether room may follow it. None goes inside a ligature, or between a letter and its marks."""
        return np.append((self.breakable & (traits.traits(self.codes) & traits.MARK == 0))[1:], True)

    def _annotate(self, font_size: Array) -> Ruby:
        """Shape the ruby, keep each base in one piece, and widen any that is narrower than its ruby."""
        edges = np.concatenate([[0], (self.look[1:] != self.look[:-1]).nonzero()[0] + 1, [self.count]]).tolist()
        bases: list[list[int]] = []
        for start, stop in itertools.pairwise(edges):
            ruby = self.looks[self.look[start]].span.ruby
            stop = min(stop, self.paragraph_ends[self.paragraph_ends.searchsorted(start)])
            if ruby and stop > start:
                bases.append([start, stop - 1])
            elif ruby == "" and bases and bases[-1][1] == start - 1:
                bases[-1][1] = stop - 1
        first, last = np.array(bases, np.intp).reshape(-1, 2).T
        sizes, spans = font_size.take(self.label.take(first)), []
        for number, em in zip(self.look.take(first).tolist(), sizes.tolist(), strict=True):
            look = self.looks[number]
            plain = dict.fromkeys(("ruby", "image", "script", "highlight", "underline", "strike"))
            size = min(look.size * em * RUBY_SIZE, MAX_SIZE)
            spans.append((dataclasses.replace(look.span, text=look.span.ruby or "", font_size=size, **plain),))
        style = self.style.changed("align", "center").changed("valign", "top").changed("letter_spacing", 0)
        flow = Flow(spans or [(PLAIN,)], style, sizes if spans else font_size[:1], warn=self._warns)
        widths, shift = np.add.reduceat(flow.advance, flow.first[:-1]), np.zeros(self.count)
        for start, end, width in zip(first.tolist(), last.tolist(), widths.tolist(), strict=False):
            self.breakable[start + 1 : end + 1] = False
            if (pad := (width - self.advance[start : end + 1].sum()) / 2) > 0:
                self.advance[start] += pad
                self.advance[end] += pad
                self.tail[end + 1] = 0
                backwards = self.char_levels is not None and self.char_levels[self.starts[start]] & 1
                shift[end if backwards else start] = pad
        self.glyph_x += shift.take(self.glyph_anchor)
        return Ruby(flow, sizes, first, last)

    def _find_hyphens(self) -> None:
        if self.style.hyphenate and self.style.wrap:
            self.syllables = self.starts.searchsorted(hyphenation.offsets(self.text, self.style.language))
        if "\xad" in self.text or len(self.syllables):
            self.hyphen = np.zeros(self.count)
            ends = np.concatenate([(self.codes == _SOFT_HYPHEN).nonzero()[0], self.syllables - 1])
            for number, places in grouped(self.face[ends]):
                font, size = self.faces[number][:2]
                self.hyphen[ends[places]] = (
                    font.px_glyphs.advances(font.px_glyphs.lookup(traits.code_points("-")))[0] * size
                )
