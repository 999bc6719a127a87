"""Reads a font's GSUB and GPOS rules just far enough to tell which neighbours HarfBuzz may treat specially.

Shaping a pair shows its kerning, but not that `3x9` swaps its `x`. So each rule that looks at a sequence is reduced
to one adjacent pair of glyph sets that it can't fire without. Text with no such pair is the sum of its pairs.
fontTools reads these tables too, but importing it and decompiling them would delay the first label tenfold.
"""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

# What HarfBuzz applies to horizontal Latin text unasked.
DEFAULT_FEATURES = "rvrn ltra ltrm rand abvm blwm ccmp locl mark mkmk rlig calt clig curs dist kern liga rclt"
_MAX_WORK = 3_000_000  # words read and glyphs visited; many times what real fonts need
_IGNORE_BASES = 2

Glyphs = frozenset[int]


class _TooComplex(Exception):
    pass


class _Table:
    """One GSUB or GPOS table, seen through `universe`: the only glyphs that can occur."""

    def __init__(self, data: bytes, positions: bool, universe: Glyphs) -> None:
        self.data, self.positions, self.universe, self.work = data, positions, universe, 0
        self._coverages: dict[int, Glyphs] = {}

    def spend(self, work: int) -> None:
        self.work += work + 1
        if self.work > _MAX_WORK:
            raise _TooComplex

    def words(self, at: int, count: int) -> tuple[int, ...]:
        self.spend(count)
        return struct.unpack_from(f">{count}H", self.data, at)

    def word(self, at: int) -> int:
        self.spend(1)
        return self.data[at] << 8 | self.data[at + 1]

    def long(self, at: int) -> int:
        return self.word(at) << 16 | self.word(at + 2)

    def listed(self, at: int, width: int = 1) -> tuple[int, ...]:
        """The words of the records that follow their count."""
        return self.words(at + 2, self.word(at) * width)

    def ranges(self, at: int) -> Iterator[tuple[range, int]]:
        records = self.listed(at, 3)
        for first, last, value in zip(records[::3], records[1::3], records[2::3], strict=True):
            self.spend(max(0, last - first))
            yield range(first, last + 1), value

    def coverage_order(self, at: int) -> Sequence[int]:
        return self.listed(at + 2) if self.word(at) == 1 else [g for span, _ in self.ranges(at + 2) for g in span]

    def coverage(self, at: int) -> Glyphs:
        if at not in self._coverages:
            self._coverages[at] = self.universe.intersection(self.coverage_order(at))
        return self._coverages[at]

    def classes(self, base: int, offset: int) -> Mapping[int, Glyphs]:
        class_of: dict[int, int] = {}
        if offset and self.word(base + offset) == 1:
            class_of = dict(enumerate(self.listed(base + offset + 4), self.word(base + offset + 2)))
        elif offset:
            class_of = {glyph: value for span, value in self.ranges(base + offset + 2) for glyph in span}
        members = defaultdict(list)
        self.spend(len(self.universe))
        for glyph in self.universe:
            members[class_of.get(glyph, 0)].append(glyph)
        return defaultdict(frozenset, {value: frozenset(glyphs) for value, glyphs in members.items()})

    def subtables(self, tags: Collection[str], any_language: bool) -> Iterator[tuple[int, int, int]]:
        """The type, lookup flags and place of each subtable that features `tags` may apply."""
        if not self.data:
            return
        _, minor, scripts, features, lookups = self.words(0, 5)
        offered: set[int] = set()
        required = set()
        for script in (scripts + offset for offset in self.listed(scripts, 3)[2::3]):
            systems = (self.word(script), *(self.listed(script + 2, 3)[2::3] if any_language else ()))
            for system in filter(None, systems):
                required.add(self.word(script + system + 2))
                offered.update(self.listed(script + system + 4))
        wanted = {}
        for index, offset in enumerate(self.listed(features, 3)[2::3]):
            tag = self.data[features + 2 + 6 * index :][:4].decode("latin-1") if index in offered else ""
            if index in required or tag in tags:
                wanted[index] = features + offset
        places = list(wanted.values())
        if minor and (variations := self.long(10)):
            for record in range(self.long(variations + 4)):
                if offset := self.long(variations + 12 + 8 * record):
                    swaps = variations + offset
                    for at in range(swaps + 6, swaps + 6 + 6 * self.word(swaps + 4), 6):
                        if self.word(at) in wanted:
                            places.append(swaps + self.long(at + 2))
        offsets = self.listed(lookups)
        for index in {index for place in places for index in self.listed(place + 2)}:
            lookup = lookups + offsets[index]
            kind, flags = self.words(lookup, 2)
            for at in (lookup + offset for offset in self.listed(lookup + 4)):
                extended = kind == (9 if self.positions else 7)
                yield (self.word(at + 2), flags, at + self.long(at + 4)) if extended else (kind, flags, at)

    def swaps(self, kind: int, at: int) -> Iterator[tuple[int, int]]:
        """What a subtable turns a glyph into, whatever its neighbours."""
        if kind > 3:
            return
        glyphs = self.coverage_order(at + self.word(at + 2))
        if kind == 1 and self.word(at) == 1:
            delta = self.word(at + 4)
            yield from ((glyph, (glyph + delta) & 0xFFFF) for glyph in glyphs)
        elif kind == 1:
            yield from zip(glyphs, self.listed(at + 4), strict=False)
        else:
            for glyph, offset in zip(glyphs, self.listed(at + 4), strict=False):
                yield from ((glyph, other) for other in self.listed(at + offset))

    def rules(self, kind: int, flags: int, at: int) -> Iterator[list[Glyphs]]:
        """The sequences of glyph sets that a subtable acts on, unless shaping single pairs shows all that it does."""
        if kind in ((7, 8) if self.positions else (5, 6)):
            if not flags & _IGNORE_BASES:  # such a lookup sees only marks and ligatures
                yield from self._contexts(at, chained=kind == (8 if self.positions else 6))
        elif self.positions:
            # A pair that moves its second glyph uses it up; joins and attachments build on one another.
            if (kind == 2 and self.word(at + 6)) or kind in (3, 4, 5, 6):
                yield [self.coverage(at + self.word(at + 2))]
        elif kind == 4:
            for first, rule in self._rule_sets(at, at + 4, self.coverage_order(at + self.word(at + 2))):
                rest = self.words(rule + 4, max(0, self.word(rule + 2) - 1))
                if self.universe.issuperset(rest):
                    yield [frozenset([glyph]) for glyph in (first, *rest)]
        elif kind == 8:
            yield [self.coverage(at + self.word(at + 2))]

    def _rule_sets(self, at: int, listed_at: int, glyphs: Sequence[int] | None) -> Iterator[tuple[int, int]]:
        """Each rule's first glyph (or class, without `glyphs`) and place."""
        offsets = self.listed(listed_at)
        for first, offset in zip(range(len(offsets)) if glyphs is None else glyphs, offsets, strict=False):
            if offset and (glyphs is None or first in self.universe):
                yield from ((first, at + offset + rule) for rule in self.listed(at + offset))

    def _contexts(self, at: int, chained: bool) -> Iterator[list[Glyphs]]:
        form = self.word(at)
        if form == 3:
            before, inside, after = self._sequence(at + 2, chained, 0)
            if inside:
                yield [self.coverage(at + offset) for offset in (*before, *inside, *after)]
        elif form == 1:
            for first, rule in self._rule_sets(at, at + 4, self.coverage_order(at + self.word(at + 2))):
                before, inside, after = self._sequence(rule, chained, 1)
                yield [self.universe & {glyph} for glyph in (*before, first, *inside, *after)]
        elif covered := self.coverage(at + self.word(at + 2)):
            sets = [self.classes(at, offset) for offset in self.words(at + 4, 3 if chained else 1)]
            back, main, ahead = sets if chained else sets * 3
            for first, rule in self._rule_sets(at, at + 4 + 2 * len(sets), None):
                before, inside, after = self._sequence(rule, chained, 1)
                middle = [main[first] & covered, *(main[c] for c in inside)]
                yield [*(back[c] for c in before), *middle, *(ahead[c] for c in after)]

    def _sequence(self, at: int, chained: bool, implied: int) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        """A rule's backtrack, input and lookahead, in reading order. `implied` inputs are counted but not stored."""
        if not chained:
            return (), self.words(at + 4, max(0, self.word(at) - implied)), ()
        before = self.listed(at)
        at += 2 + 2 * len(before)
        inside = self.words(at + 2, max(0, self.word(at) - implied))
        return before[::-1], inside, self.listed(at + 2 + 2 * len(inside))


class Hazards:
    """Which of `glyphs`, alone or as neighbours, a font's rules may act on. Of these, `common` occur most."""

    def __init__(self, face: Any, features: Mapping[str, int], language: bool, glyphs: Glyphs, common: Glyphs) -> None:
        self._forms: dict[int, set[int]] = defaultdict(set)  # glyph -> what it may be swapped for
        self._alone: set[int] = set()
        self._first: dict[int, int] = defaultdict(int)  # glyph -> a bit for each pair that it may start
        self._second: dict[int, int] = defaultdict(int)
        self._readable = not {"morx", "kerx", "mort"}.intersection(face.table_tags)  # Apple's state machines
        tags = {tag for tag, on in {**dict.fromkeys(DEFAULT_FEATURES.split(), 1), **features}.items() if on}
        try:
            self._read(face, tags, language, glyphs, common)
        except (struct.error, IndexError, _TooComplex):
            self._readable = False

    def _read(self, face: Any, tags: set[str], language: bool, glyphs: Glyphs, common: Glyphs) -> None:
        gsub = _Table(face.reference_table("GSUB").data or b"", False, glyphs)
        substitutions = list(gsub.subtables(tags, language))
        for kind, _, at in substitutions:
            for glyph, other in gsub.swaps(kind, at):
                self._forms[glyph].add(other)
        gsub.universe, common = self._closure(glyphs), self._closure(common)
        gpos = _Table(face.reference_table("GPOS").data or b"", True, gsub.universe)
        pairs = set()
        for table, subtables in (gsub, substitutions), (gpos, gpos.subtables(tags, language)):
            for rule in (rule for subtable in subtables for rule in table.rules(*subtable) if all(rule)):
                table.spend(sum(map(len, rule)))
                if len(rule) == 1:
                    self._alone |= rule[0]
                else:
                    odds = [len(glyphs & common) + 1e-3 for glyphs in rule]
                    rarest = min(range(len(rule) - 1), key=lambda k: odds[k] * odds[k + 1])
                    pairs.add((rule[rarest], rule[rarest + 1]))
        for bit, pair in enumerate(pairs):
            for masks, members in zip((self._first, self._second), pair, strict=True):
                for glyph in members:
                    masks[glyph] |= 1 << bit

    def _closure(self, glyphs: Collection[int]) -> Glyphs:
        found, fresh = set(glyphs), set(glyphs)
        while fresh:
            fresh = {other for glyph in fresh for other in self._forms.get(glyph, ())} - found
            found |= fresh
        return frozenset(found)

    def masks(self, glyph: int) -> tuple[int, int] | None:
        """`a` then `b` is a hazard if `masks(a)[0] & masks(b)[1]`. None: the glyph is one by itself."""
        forms = self._closure([glyph])
        if not self._readable or forms & self._alone:
            return None
        first = second = 0
        for form in forms:
            first |= self._first.get(form, 0)
            second |= self._second.get(form, 0)
        return first, second
