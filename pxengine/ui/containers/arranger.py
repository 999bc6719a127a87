"""Containers' part in the layout pass: who is seated where, and the order of the work, a level of depth at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array, Marks, Rows, expand
from pxengine.nodes import labels, sizing, store
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST, span
from pxengine.ui.containers import measuring, placing
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.plan import forget_plans

_edited = store.NODES.marks()  # seated nodes whose records are stale


def _seatable(rows: Rows) -> Array:
    """Which of `rows` are visible children of a container, neither docked nor anchored."""
    result: Array = (c.container.array[store.parent.array[rows]] != 0) & ~store.hidden.array[rows]
    result &= (store.anchor_min.array[rows] == 0) & (store.anchor_max.array[rows] == 0)
    result &= store.mode.array[rows] & store.DOCKED == 0
    return result


def _levels(marks: Marks, pick: Callable[[Array], Any]) -> Iterator[Array]:
    """Take marked containers, those of the picked depth first, including any that are marked meanwhile."""
    while marks:
        slots = marks.array.nonzero()[0]
        if len(slots) > 1:
            depths = c.depth.array[slots]
            slots = slots[depths == pick(depths)]
        marks.array[slots] = False
        yield slots


class Arranger:
    """See `layout.Arranger`."""

    def __init__(self) -> None:
        self._slots: Array = NO_ROWS  # every container
        self._rows: Array = NO_ROWS
        self._holders: Array = NO_ROWS  # for each of `state.members`
        self._order_version = self._version = -1

    def poll(self) -> bool:
        if self._version != c.state.version or (len(self._rows) and self._order_version != store.state.order_version):
            return True
        self._show()
        return False

    def _show(self) -> None:
        """Give a quad only to containers that show something. Tweens and arrays write colours with no setter."""
        colors = TABLES.motion.data["color"][self._rows]
        if colors.tobytes() != c.state.colors:
            c.state.colors = colors.tobytes()
            shows = (colors >> 24 != 0) | c.decorated.array[self._slots]
            if (shows != TABLES.sources["count"][self._rows]).any():
                TABLES.sources["count"][self._rows] = shows
                TABLES.version += 1

    def regroup(self) -> None:
        if self._version != c.state.version or (len(self._rows) and self._order_version != store.state.order_version):
            self._seat()

    def _seat(self) -> None:
        reconfigured = self._version != c.state.version
        self._order_version, self._version = store.state.order_version, c.state.version
        slots = c.node.array.nonzero()[0]
        if reconfigured or len(slots) != len(self._slots):
            self._slots, self._rows, c.state.colors = slots, c.node.array[slots], b""
            forget_plans()
        self._show()
        members = FOREST.subtrees(self._rows) if len(slots) else NO_ROWS
        members = members[_seatable(members)]
        holders = c.container.array[store.parent.array[members]]
        by_holder = holders.argsort(kind="stable")
        members, holders, before = members[by_holder], holders[by_holder], c.state.members
        same = members.tobytes() == before.tobytes() and holders.tobytes() == self._holders.tobytes()
        if same and not reconfigured and store.seat.array[members].all():
            return
        c.state.members, self._holders = members, holders
        forget_plans()
        self._unseat(before[(store.seat.array[before] != 0) & ~_seatable(before)])
        if len(new := members[store.seat.array[members] == 0]):
            store.seat.array[new], store.resized.array[new] = c.SEATS.claim_many(len(new)), True

        first = holders.searchsorted(slots)
        counts, seats = holders.searchsorted(slots, "right") - first, store.seat.array[members]
        ranks = np.arange(len(members)) - first.repeat(counts)
        shuffled = holders[(holders != c.holder.array[seats]) | (ranks != c.rank.array[seats])]
        changed = np.concatenate([shuffled, slots[counts != c.count.array[slots]]])
        c.to_measure.array[changed] = c.to_place.array[changed] = True
        c.first.array[slots], c.count.array[slots] = first, counts
        c.holder.array[seats], c.rank.array[seats] = holders, ranks
        starts, stops = span.array[self._rows].T
        c.depth.array[slots] = np.sort(starts).searchsorted(starts) - np.sort(stops).searchsorted(starts)

    def _unseat(self, rows: Array) -> None:
        if len(rows):
            c.SEATS.release(store.seat.array[rows])
            store.seat.array[rows], store.resized.array[rows] = 0, True
            _edited.array[rows] = placing.reseated.array[rows] = False
            labels.confined.array[labels.label.array[rows]] = False

    def divert(self, rows: Rows) -> Rows | None:
        if not len(self._rows):
            return rows
        seated = store.seat.array[rows] != 0
        if np.count_nonzero(c.container.array[store.parent.array[rows]]) and (seated != _seatable(rows)).any():
            self._seat()  # it was docked or undocked
            seated = store.seat.array[rows] != 0
        if np.count_nonzero(slots := c.container.array[rows]):
            measuring.review(slots[slots != 0])
        if not (count := np.count_nonzero(seated)):
            return rows
        _edited.array[rows] |= seated
        return None if count == len(seated) else expand(rows)[~seated]

    def arrange(self) -> bool:
        if not len(self._rows):
            return False
        if (edited := _edited.take()) is not None:
            placing.reseated.array[edited] = True
            measuring.describe(expand(edited))
        outermost = []
        for slots in _levels(c.to_measure, np.max):
            rows = measuring.measure(slots)
            seated = store.seat.array[rows] != 0
            if count := np.count_nonzero(seated):
                measuring.describe(rows[seated])
            if count < len(rows):
                outermost.append(rows[~seated])
        if outermost:
            sizing.resolve(np.concatenate(outermost))
        c.to_place.array[self._slots] |= store.local_size.array[self._rows] != c.placed_size.array[self._slots]
        if not (outermost or c.to_place or placing.reseated):
            return False
        for slots in _levels(c.to_place, np.min):
            placing.place(slots)
        placing.commit()
        return True


ARRANGER = Arranger()
