"""Which parts of a canvas differ from its last picture, for a host that keeps the picture and mends it."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.boxes import grow, intersect, is_empty, nowhere, unite
from pxengine.kernel.c_types import Doubles, Ints, Rect, resized, zeros
from pxengine.kernel.changes import is_marked, moves_after
from pxengine.kernel.extents import Extents, box_in, put_box

_MOST_BOXES: Final = 4
_DRAW_COST: Final = 10_000.0  # what drawing one more box costs, in pixels
_RAMP: Final = 2.0  # how far anti-aliasing may reach outside a node

# What is remembered of a slot besides its box: the number of the last search that met it, its entry, and its source.
_SEARCH: Final = 0
_ENTRY: Final = 1
_NEEDS: Final = 2
_START: Final = 3
_COUNT: Final = 4
_FACTS: Final = 5


@cython.final
@cython.cclass
class Damage:
    """Remembers where each node was drawn. It goes by the tables' marks, so search before each upload."""

    extents: Extents
    boxes: Doubles  # by slot
    facts: Ints
    searches: int
    found: Doubles
    found_count: int

    def __init__(self, extents: Extents) -> None:
        self.extents, self.boxes, self.facts = extents, zeros(0, "f8"), zeros(0, "i4")
        self.searches, self.found, self.found_count = 1, zeros(4 * _MOST_BOXES, "f8"), 0

    def search(self, limit: Rect, unsure: int, time: float, later: bool) -> list[Any]:
        """A few boxes around where changed nodes were and are. A node that needs any bit of `unsure` has changed.

        `time` is the canvas's at the last search, and `later` whether it has moved on.
        """
        extents, sources = self.extents, self.extents.tables.source_at
        slots: int = len(extents.tables.sources.marks)
        if 4 * slots > len(self.boxes):
            self.boxes, self.facts = resized(self.boxes, 4 * slots), resized(self.facts, _FACTS * slots)
        facts, last = self.facts, self.searches
        self.searches, self.found_count = last + 1, 0
        at: int = 0
        front: int = -1  # the last old entry of the nodes left alone, which must keep their order
        while at < extents.draw_list.count:
            slot: int = extents.draw_list.entry_at[at].row
            stop: int = at
            while stop < extents.draw_list.count and extents.draw_list.entry_at[stop].row == slot:
                stop = extents.next_node(stop)
            old: int = _FACTS * slot
            needs: int = sources[slot].needs
            known: bool = facts[old + _SEARCH] >= last
            alike: bool = known and facts[old + _ENTRY] > front and facts[old + _NEEDS] == needs and not needs & unsure
            alike = alike and facts[old + _START] == sources[slot].start and facts[old + _COUNT] == sources[slot].count
            if alike and not (is_marked(extents, at, stop) or (later and moves_after(extents, at, stop, time))):
                front = facts[old + _ENTRY]
            else:
                if known:
                    self._add(box_in(self.boxes, slot))
                extents.visit(at)
                box = intersect(intersect(grow(extents.whole_box(), _RAMP), extents.window), limit)
                put_box(self.boxes, slot, box)
                self._add(box)
            facts[old + _SEARCH], facts[old + _ENTRY], facts[old + _NEEDS] = last + 1, at, needs
            facts[old + _START], facts[old + _COUNT] = sources[slot].start, sources[slot].count
            at = stop
        for slot in range(slots):
            if facts[_FACTS * slot + _SEARCH] == last:  # it has gone
                self._add(box_in(self.boxes, slot))
        return self._merged()

    @cython.cfunc
    def _add(self, box: Rect) -> None:
        """Join the box that it enlarges least, unless drawing it apart is cheaper."""
        if is_empty(box):
            return
        best: int = -1
        least: float = _area(box) + _DRAW_COST
        for index in range(self.found_count):
            other = box_in(self.found, index)
            growth = _area(unite(other, box)) - _area(other)
            if growth < least or (best < 0 and self.found_count == _MOST_BOXES):
                best, least = index, growth
        if best < 0:
            put_box(self.found, self.found_count, box)
            self.found_count += 1
        else:
            put_box(self.found, best, unite(box_in(self.found, best), box))

    @cython.cfunc
    def _merged(self) -> list[Any]:
        """The boxes may have grown into each other."""
        whole, boxes = nowhere(), []
        cost: float = 0.0
        for index in range(self.found_count):
            box = box_in(self.found, index)
            whole, cost = unite(whole, box), cost + _area(box) + _DRAW_COST
            boxes.append(box)
        return [whole] if boxes and _area(whole) + _DRAW_COST <= cost else boxes


@cython.cfunc
def _area(box: Rect) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
