"""A list that has nodes only for the rows in sight.

Its place is kept as a row and a distance into it, not in pixels, so nothing in sight moves when rows above are
measured, change or drop. A row's *key* is its index plus the number of rows ever dropped.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.vector import SidesLike, Vec2
from pxengine.input.dispatch import lineage
from pxengine.kernel import container_properties as flex
from pxengine.kernel import queries
from pxengine.nodes import layout
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.scrolling.heights import Heights
from pxengine.ui.scrolling.scroller import ALIGN_AT, Scroller, option

MAX_ROWS = 10_000_000
_LEAST_PITCH = 1.0  # so that empty rows can't all be in sight at once
_MAX_ROUNDS = 200  # of binding and measuring; rows that change whenever they are bound would never settle
_NEAR_END = 0.5
_FOCUS_REACH = 100  # rows to look through, each way, for the next that can take the focus


class Recycler(Scroller):
    """Rows, one under another and as wide as the list, that are measured when they come into sight."""

    gap = option(0.0, check.length, "Room between rows.", "px_forget_heights")
    stick_to_end = option(False, check.flag, "Whether it stays at the end while it is there.", "px_restick")

    def px_prepare(self) -> None:
        super().px_prepare()
        flex.set_scrolls(self, False, True)
        self.__content = self.insert(0, PxNode2D(dock="fill"))
        self.px_heights = Heights()  # with the gap after each
        self.__shown: dict[int, PxNode2D] = {}  # by key
        self.__stale: set[int] = set()  # those of them to bind again
        self.__spare: list[PxNode2D] = []
        self.__order: list[PxNode2D] = []  # of the rows in the tree, when they were last sorted
        self.__by_focus: set[int] = set()  # the rows that the focus would go to next
        self.__dropped, self.__in_sight, self.px_pinned = 0, range(0), False
        self.__place = (0, 0.0, 0.0)  # an index; a point of the view to keep it at, as a fraction; pixels beyond that

    def px_create(self) -> PxNode2D:
        raise NotImplementedError

    def px_fill(self, row: Any, index: int) -> None:
        raise NotImplementedError

    def px_guess(self) -> float:
        """The height of a row that hasn't been seen."""
        raise NotImplementedError

    @property
    def padding(self) -> Any:
        """Room around the rows: one number, (x, y), or (left, top, right, bottom)."""
        return super().padding

    @padding.setter
    def padding(self, value: SidesLike) -> None:
        flex.set_padding(self, value)
        left, _, right, _ = check.four("padding", value)
        self.__content.margin = (left, 0, right, 0)
        layout.request_settle(self)

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The nodes that you added, without the rows and the bars. Setting it replaces them."""
        parts = (self.__content, self.px_ring, *self.px_bars)
        return tuple(node for node in super().children if node not in parts)

    @children.setter
    def children(self, value: Iterable[PxNode2D]) -> None:
        PxNode2D.children.fset(self, value)

    @property
    def visible_range(self) -> range:
        """The indices of the rows in sight."""
        layout.run(self)
        return self.__in_sight

    def scroll_to(self, target: int | PxNode2D, align: str | None = None) -> None:
        """Bring a row, by index, or a node into sight: by the least move, or to the `start`, `center` or `end`."""
        align = None if align is None else check.choice("align", align, ALIGN_AT)
        if isinstance(target, PxNode2D):
            super().px_reveal(target, align)
            return
        count, index = self.px_heights.count, check.integer("target", target)
        if not -count <= index < count:
            raise ValueError(f"there is no row {index} in a list of {count}")
        index %= count
        if align is None:
            offset = self.scroll.y
            if self.__offset_of(index, 0.0) >= offset >= self.__offset_of(index, 1.0):
                return
            align = "start" if self.__offset_of(index, 0.0) < offset else "end"
        self.__place, self.px_wanted, self.px_pinned = (index, ALIGN_AT[align], 0.0), None, False
        self.px_halt()
        layout.request_settle(self)

    def px_reveal(self, node: PxNode2D, align: str | None, room: float = 0.0) -> None:
        """The first move may be out, for it crosses rows that had never been measured."""
        for _ in range(2):
            if self in lineage(node):  # scrolling may have destroyed its row
                super().px_reveal(node, align, room)

    def px_rebind(self, index: int | None = None) -> None:
        """Fill a row again, or all of them."""
        self.__stale.update(self.__shown if index is None else [index + self.__dropped])
        layout.request_settle(self)

    def px_row_node(self, index: int) -> PxNode2D | None:
        layout.run(self)
        return self.__shown.get(index + self.__dropped)

    def px_restick(self) -> None:
        self.px_pinned = self.stick_to_end and self.px_offset.y >= self.px_limit.y - _NEAR_END
        layout.request_settle(self)

    def __pitch(self) -> float:
        return max(self.px_guess() + float(self.gap), _LEAST_PITCH)

    def px_forget_heights(self) -> None:
        self.px_heights.write(0, self.px_heights.count, self.__pitch())
        layout.request_settle(self)

    def px_forget_rows(self) -> None:
        for row in (*self.__shown.values(), *self.__spare):
            row.destroy()
        self.__shown, self.__spare = {}, []
        self.px_forget_heights()

    def px_resize(self, count: int) -> None:
        if count < self.px_heights.count:  # those keys may come to mean other items
            self.__stale.update(key for key in self.__shown if key - self.__dropped >= count)
        self.px_heights.resize(count, self.__pitch())
        layout.request_settle(self)

    def px_drop_first(self, count: int) -> None:
        if self.px_wanted is not None:
            self.px_wanted -= (0.0, self.px_heights.before(count))
        self.px_heights.drop(count)
        self.__dropped += count
        index, fraction, beyond = self.__place
        self.__place = (index - count, fraction, beyond) if index >= count else (0, 0.0, 0.0)
        layout.request_settle(self)

    def __room(self) -> float:
        """The view's height, less the padding, plus the gap that the last row doesn't need."""
        _, top, _, bottom = check.four("padding", self.padding)
        return self.px_view_size().y - top - bottom + self.gap

    def __offset_of(self, index: int, fraction: float) -> float:
        """The scroll offset that puts a row at the start of the view (0), or at its end (1)."""
        offset = self.px_heights.before(index)
        if fraction:
            offset += fraction * (float(self.px_heights.between(index, index + 1).sum()) - self.__room())
        return offset

    def __aim(self, y: float) -> None:
        """Turn an offset in pixels into a place."""
        heights = self.px_heights
        self.px_pinned = y > 0 and y >= heights.total() - self.__room() - _NEAR_END
        near = y > 0 and abs(y - self.px_offset.y) < self.px_view_size().y  # then keep to a row that has been measured
        index = min(self.__place[0], heights.count) if near else heights.find(y)
        self.__place = (index, 0.0, y - heights.before(index))

    def px_settle(self) -> None:
        heights, top = self.px_heights, check.four("padding", self.padding)[1]
        if self.px_wanted is not None:
            self.__aim(self.px_wanted.y)
            self.px_wanted = None
        for key in [key for key, row in self.__shown.items() if row.parent is not self.__content]:
            del self.__shown[key]  # it was taken away or destroyed
        for _ in range(_MAX_ROUNDS):
            index, fraction, beyond = self.__place
            limit, height = max(heights.total() - self.__room(), 0.0), self.px_view_size().y
            y = limit if self.px_pinned else self.__offset_of(min(index, heights.count), fraction) + beyond
            y = min(max(y, 0.0), limit)
            sight = near = range(0)
            if heights.count and height > 0:
                sight = range(heights.find(y - top + 1e-6), heights.find(y - top + height - 1e-6) + 1)
                near = range(max(sight.start - 1, 0), min(sight.stop + 1, heights.count))  # for the focus to come to
            self.__in_sight, count = sight, heights.count
            wanted = self.__show(near)
            if self.destroyed or count > heights.count:  # by a callback
                return
            self.__put(wanted, top - y)
            self.px_arrive(Vec2(0.0, y), Vec2(0.0, limit))
            layout.run(self)
            if not self.__measure(wanted):
                break
        index = heights.find(y)
        self.__place = (index, 0.0, y - heights.before(index))
        self.px_pinned = self.stick_to_end and y >= limit - _NEAR_END
        self.__sort()

    def px_handle(self, event: PxEvent) -> bool:
        if event.type == "focus":  # the rows on each side of it need nodes
            layout.request_settle(self)
        return super().px_handle(event)

    def __holding(self, node: PxNode2D | None) -> int | None:
        """The index of the row that a node is in."""
        while node is not None and node.parent is not self.__content:
            node = node.parent
        return next((key - self.__dropped for key, row in self.__shown.items() if row is node), None)

    def __show(self, near: range) -> list[int]:
        """Give a node to each row that needs one, and return their indices in order.

        Rows that hold the focus or a press keep their nodes, lest those come to mean another item. The focus must also
        have somewhere to go, however far the list has been scrolled from it.
        """
        shown, base, count = self.__shown, self.__dropped, self.px_heights.count
        focus, press = (None, None) if self.canvas is None else map(self.__holding, self.canvas.input.px_holders())
        wanted = {*near, *(index for index in (focus, press) if index is not None and 0 <= index < count)}
        for index in {focus, press} - wanted:
            if index is not None:
                shown.pop(index + base).destroy()  # its item has gone
        reach = (
            range(0) if focus not in wanted or focus is None else range(focus - _FOCUS_REACH, focus + _FOCUS_REACH + 1)
        )
        try:
            self.__spare_all_but({*wanted, *(index for index in self.__by_focus if index in reach and index < count)})
            for index in sorted(wanted):
                self.__bind(index)
            self.__by_focus = set()
            for side in (reach[_FOCUS_REACH - 1 :: -1], reach[_FOCUS_REACH + 1 :]):
                for index in side:
                    if not 0 <= index < count or (row := self.__bind(index)) is None:
                        break
                    if takes_focus(row):
                        self.__by_focus.add(index)
                        break
                    if index not in wanted:
                        self.__spare.append(shown.pop(index + base))
            self.__spare_all_but(wanted := wanted | self.__by_focus)
        finally:
            self.__stale &= shown.keys()
            for row in self.__spare:
                if not row.destroyed:
                    row.visible = False
        return sorted(wanted)

    def __spare_all_but(self, indices: set[int]) -> None:
        for key in [key for key in self.__shown if key - self.__dropped not in indices]:
            self.__spare.append(self.__shown.pop(key))

    def __bind(self, index: int) -> PxNode2D | None:
        """The node of a row, filled. None if a callback has done away with the row."""
        key = index + self.__dropped
        if self.destroyed or index >= self.px_heights.count:
            return None
        if key not in self.__shown:
            self.__shown[key] = self.__take_spare()
            self.__stale.add(key)
        if key in self.__stale:  # as it stays if the callback raises
            self.px_fill(self.__shown[key], index)
            self.__stale.discard(key)
        return None if self.destroyed else self.__shown.get(key)

    def __take_spare(self) -> PxNode2D:
        while self.__spare:
            if (row := self.__spare.pop()).parent is self.__content:
                row.visible = True
                return row
        row = self.__content.add(self.px_create())
        if row.width in (0, "fit"):
            row.width = "grow"
        if row.height == "grow":
            row.height = "fit"
        layout.watch_size(row, self)
        return row

    def __runs(self, indices: list[int]) -> Iterator[tuple[int, list[PxNode2D]]]:
        """The first index and the nodes of each stretch of neighbouring rows."""
        present = [
            index for index in indices if index + self.__dropped in self.__shown and index < self.px_heights.count
        ]
        for _, run in groupby(enumerate(present), lambda pair: pair[1] - pair[0]):
            stretch = [index for _, index in run]
            yield stretch[0], [self.__shown[index + self.__dropped] for index in stretch]

    def __put(self, wanted: list[int], origin: float) -> None:
        for first, rows in self.__runs(wanted):
            y = origin + self.px_heights.before(first)
            for row, pitch in zip(rows, self.px_heights.between(first, first + len(rows)).tolist(), strict=True):
                row.y, y = y, y + pitch

    def __measure(self, wanted: list[int]) -> bool:
        """Note the heights of rows that are laid out. Returns whether any differed from what was thought."""
        changed, gap = False, self.gap
        for first, rows in self.__runs(wanted):
            pitches = [max(_outer_height(row) + gap, _LEAST_PITCH) for row in rows]
            for row in rows:
                queries.acknowledge_size(row)
            if pitches != self.px_heights.between(first, first + len(rows)).tolist():
                self.px_heights.write(first, first + len(rows), np.array(pitches))
                changed = True
        return changed

    def __sort(self) -> None:
        """Tab follows tree order, so put rows that can take the focus back in order."""
        ordered = [self.__shown[key] for key in sorted(self.__shown)]
        if self.__order != ordered and any(map(takes_focus, ordered)):
            for row in ordered:
                if row.parent is self.__content:
                    self.__content.add(row)
            self.__order = ordered


def takes_focus(node: PxNode2D) -> bool:
    """Whether a node, or one under it, can."""
    inside = [node]
    for each in inside:
        if each.visible and not each.disabled:
            if each.focusable:
                return True
            inside += PxNode2D.children.fget(each)
    return False


def _outer_height(row: PxNode2D) -> float:
    margin = row.margin
    return row.local_size.y + (margin[1] + margin[3] if isinstance(margin, tuple) else 2 * margin)
