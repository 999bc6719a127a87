"""A list that has nodes only for the rows in sight.

Its place is kept as a row and a distance into it, not in pixels, so nothing in sight moves when rows above are
measured, change or drop. A row's *key* is its index plus the number of rows ever dropped.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.nodes import interaction, layout, store
from pxengine.nodes.handle import Handle
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.tree import FOREST
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.nodes import Container
from pxengine.ui.scrolling import settling
from pxengine.ui.scrolling.heights import Heights
from pxengine.ui.scrolling.scroller import ALIGN_AT, Scroller, option

MAX_ROWS = 10_000_000
_LEAST_PITCH = 1.0  # so that empty rows can't all be in sight at once
_MAX_ROUNDS = 200  # of binding and measuring; rows that change whenever they are bound would never settle
_NEAR_END = 0.5


class Recycler(Scroller):
    """Rows, one under another and as wide as the list, that are measured when they come into sight."""

    __slots__ = ("_content", "_dropped", "_heights", "_in_sight", "_pinned", "_place", "_shown", "_spare", "_stale")

    gap = option("gap", check.length, "Room between rows.", "_forget_heights")
    stick_to_end = option("stick_to_end", check.flag, "Whether it stays at the end while it is there.", "_restick")

    def _prepare(self) -> None:
        super()._prepare()
        self._options |= {"gap": 0.0, "stick_to_end": False}
        self._configure(c.scrolls, [False, True])
        self._content = self.insert(0, PxNode2D(dock="fill"))
        self._heights = Heights()  # with the gap after each
        self._shown: dict[int, PxNode2D] = {}  # by key
        self._stale: set[int] = set()  # those of them to bind again
        self._spare: list[PxNode2D] = []
        self._dropped, self._in_sight, self._pinned = 0, range(0), False
        self._place = (0, 0.0, 0.0)  # an index; a point of the view to keep it at, as a fraction; pixels beyond that

    def _create(self) -> PxNode2D:
        raise NotImplementedError

    def _fill(self, row: Any, index: int) -> None:
        raise NotImplementedError

    def _guess(self) -> float:
        """The height of a row that hasn't been seen."""
        raise NotImplementedError

    @property
    def padding(self) -> Any:
        """Room around the rows: one number, (x, y), or (left, top, right, bottom)."""
        return super().padding

    @padding.setter
    def padding(self, value: Any) -> None:
        Container.padding.fset(self, value)  # type: ignore[attr-defined]
        self._content.margin = (self._option(c.padding_low).real, 0, self._option(c.padding_high).real, 0)
        settling.request(self)

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The nodes that you added, without the rows and the bars. Setting it replaces them."""
        parts = (self._content, self._ring, *self._bars)
        return tuple(node for node in super().children if node not in parts)

    @children.setter
    def children(self, value: Any) -> None:
        vars(Handle)["children"].__set__(self, value)

    @property
    def visible_range(self) -> range:
        """The indices of the rows in sight."""
        layout.run()
        return self._in_sight

    def scroll_to(self, target: int | PxNode2D, align: str | None = None) -> None:
        """Bring a row, by index, or a node into sight: by the least move, or to the `start`, `center` or `end`."""
        align = None if align is None else check.choice("align", align, ALIGN_AT)
        if isinstance(target, PxNode2D):
            self._reveal(target, align)
            return
        count, index = self._heights.count, check.integer("target", target)
        if not -count <= index < count:
            raise ValueError(f"there is no row {index} in a list of {count}")
        index %= count
        if align is None:
            offset = self.scroll.y
            if self._offset_of(index, 0.0) >= offset >= self._offset_of(index, 1.0):
                return
            align = "start" if self._offset_of(index, 0.0) < offset else "end"
        self._place, self._wanted, self._pinned = (index, ALIGN_AT[align], 0.0), None, False
        self._halt()
        settling.request(self)

    def _restick(self) -> None:
        self._pinned = self.stick_to_end and self._offset.y >= self._limit.y - _NEAR_END
        settling.request(self)

    def _pitch(self) -> float:
        return max(self._guess() + float(self.gap), _LEAST_PITCH)

    def _forget_heights(self) -> None:
        self._heights.write(0, self._heights.count, self._pitch())
        settling.request(self)

    def _forget_rows(self) -> None:
        for row in (*self._shown.values(), *self._spare):
            row.destroy()
        self._shown, self._spare = {}, []
        self._forget_heights()

    def _resize(self, count: int) -> None:
        if count < self._heights.count:  # those keys may come to mean other items
            self._stale.update(key for key in self._shown if key - self._dropped >= count)
        self._heights.resize(count, self._pitch())
        settling.request(self)

    def _drop_first(self, count: int) -> None:
        if self._wanted is not None:
            self._wanted -= (0.0, self._heights.before(count))
        self._heights.drop(count)
        self._dropped += count
        index, fraction, beyond = self._place
        self._place = (index - count, fraction, beyond) if index >= count else (0, 0.0, 0.0)
        settling.request(self)

    def _room(self) -> float:
        """The view's height, less the padding, plus the gap that the last row doesn't need."""
        padding = self._option(c.padding_low).imag + self._option(c.padding_high).imag
        return float(self._view_size().y - padding + self.gap)

    def _offset_of(self, index: int, fraction: float) -> float:
        """The scroll offset that puts a row at the start of the view (0), or at its end (1)."""
        offset = self._heights.before(index)
        if fraction:
            offset += fraction * (float(self._heights.between(index, index + 1).sum()) - self._room())
        return offset

    def _aim(self, y: float) -> None:
        """Turn an offset in pixels into a place."""
        heights = self._heights
        self._pinned = y > 0 and y >= heights.total() - self._room() - _NEAR_END
        near = y > 0 and abs(y - self._offset.y) < self._view_size().y  # then keep to a row that has been measured
        index = min(self._place[0], heights.count) if near else heights.find(y)
        self._place = (index, 0.0, y - heights.before(index))

    def _settle(self) -> None:
        heights, top = self._heights, self._option(c.padding_low).imag
        if self._wanted is not None:
            self._aim(self._wanted.y)
            self._wanted = None
        busy = self._busy_keys()
        for _ in range(_MAX_ROUNDS):
            index, fraction, beyond = self._place
            limit, height = max(heights.total() - self._room(), 0.0), self._view_size().y
            y = limit if self._pinned else self._offset_of(min(index, heights.count), fraction) + beyond
            y = min(max(y, 0.0), limit)
            sight = wanted = range(0)
            if heights.count and height > 0:
                sight = range(heights.find(y - top + 1e-6), heights.find(y - top + height - 1e-6) + 1)
                wanted = range(max(sight.start - 1, 0), min(sight.stop + 1, heights.count))  # for the focus to move to
            self._in_sight = sight
            rows = self._show(wanted, busy)
            if self.destroyed or wanted.stop > heights.count:  # by a callback
                return
            self._put(wanted, rows, top - y, busy)
            self._arrive(Vec2(0.0, y), Vec2(0.0, limit))
            layout.run()
            if not self._measure(wanted, rows):
                break
        index = heights.find(y)
        self._place = (index, 0.0, y - heights.before(index))
        self._pinned = self.stick_to_end and y >= limit - _NEAR_END
        self._sort()

    def _flagged(self, bits: int) -> Any:
        """The rows of those nodes in the list that have any of these interaction bits."""
        layout.run()
        inside = FOREST.subtree(self._content._row)
        return inside[interaction.bits.array[inside] & bits != 0]

    def _busy_keys(self) -> set[int]:
        """Rows that hold the focus or a press keep their nodes, lest those come to mean another item."""
        for key in [key for key, row in self._shown.items() if row.parent is not self._content]:
            del self._shown[key]  # it was taken away or destroyed
        held = self._flagged(interaction.FOCUSED | interaction.PRESSED)
        if not len(held):
            return set()
        return {key for key, row in self._shown.items() if FOREST.within(held, row._row).any()}

    def _show(self, wanted: range, busy: set[int]) -> Any:
        """Give a node to each wanted row, and return their rows in the store."""
        shown, spare, base = self._shown, self._spare, self._dropped
        for key in [key for key in shown if key - base not in wanted]:
            if key not in busy:
                spare.append(shown.pop(key))
            elif not 0 <= key - base < self._heights.count:
                shown.pop(key).destroy()
        keys = range(wanted.start + base, wanted.stop + base)
        try:
            for key in sorted((set(keys) - shown.keys()) | (self._stale & shown.keys())):
                if key not in shown:
                    shown[key] = self._take_spare()
                self._stale.add(key)  # as it stays if the callback raises
                self._fill(shown[key], key - base)
                if self.destroyed:
                    return None
                self._stale.discard(key)
        finally:
            self._stale &= shown.keys()
            for row in spare:
                if not row.destroyed:
                    row.visible = False
        return np.array([shown[key]._row for key in keys], np.intp)

    def _take_spare(self) -> PxNode2D:
        while self._spare:
            if (row := self._spare.pop()).parent is self._content:
                row.visible = True
                return row
        row = self._content.add(self._create())
        if row.width in (0, "fit"):
            row.width = "grow"
        if row.height == "grow":
            row.height = "fit"
        settling.watch(row, self)
        return row

    def _put(self, wanted: range, rows: Any, origin: float, busy: set[int]) -> None:
        pitches = self._heights.between(wanted.start, wanted.stop)
        tops = pitches.cumsum() - pitches + (origin + self._heights.before(wanted.start))
        store.moved.array[rows] |= store.position.xy[rows, 1] != tops
        store.position.xy[rows, 1] = tops
        for key in busy & self._shown.keys():
            if key - self._dropped not in wanted:
                self._shown[key].y = origin + self._heights.before(key - self._dropped)

    def _measure(self, wanted: range, rows: Any) -> bool:
        """Note the heights of rows that are laid out. Returns whether any differed from what was thought."""
        extra = store.extra.array[rows]
        outer = store.local_size.array[rows] + store.margin_low.array[extra] + store.margin_high.array[extra]
        pitches = np.maximum(outer.imag + self.gap, _LEAST_PITCH)
        settling.acknowledge(rows)
        if np.array_equal(pitches, self._heights.between(wanted.start, wanted.stop)):
            return False
        if wanted.stop <= self._heights.count:
            self._heights.write(wanted.start, wanted.stop, pitches)
        return True

    def _sort(self) -> None:
        """Tab follows tree order, so put rows that can take the focus back in order."""
        if len(self._flagged(interaction.FOCUSABLE)):
            ordered = [self._shown[key] for key in sorted(self._shown)]
            if (np.diff(FOREST.places(np.array([row._row for row in ordered], np.intp))) < 0).any():
                for row in ordered:
                    self._content.add(row)
