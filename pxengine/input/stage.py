"""What a canvas shows, in draw order: its root's tree, then its overlay's. Hit tests are cached between layouts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.nodes import hit, interaction, layout, store, views
from pxengine.nodes.handle import node_at
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.order import DrawOrder
from pxengine.nodes.tree import FOREST
from pxengine.render.stream import QuadStream


class Stage:
    """The trees of one canvas."""

    def __init__(self, root: PxNode2D) -> None:
        self.roots: list[PxNode2D] = []
        self._orders: list[DrawOrder] = []
        self._parts: list[Array] = []
        self._rows: Array = NO_ROWS
        self._numbered: object = None
        self._counted = 0
        self._chosen: Array = NO_ROWS  # the interactive ones of `_chosen_from`, as of `_chosen_at`
        self._chosen_from: Array | None = None
        self._chosen_at = -1
        self._laid_out, self._lenses = 0, b""  # as `_targets` last saw them
        self._targets: hit.Targets | None = None
        self.latest: hit.Targets | None = None  # what the last `hit` chose among
        self.add_root(root)

    def add_root(self, root: PxNode2D) -> None:
        self.roots.append(root)
        self._orders.append(DrawOrder(root._row))

    def rows(self) -> Array:
        """The visible nodes, first drawn first; the same array while that holds. Layout must be up to date."""
        if len(self._orders) == 1:
            return self._orders[0].rows()
        parts = [order.rows() for order in self._orders]
        if not self._parts or any(new is not old for new, old in zip(parts, self._parts, strict=True)):
            self._parts, self._rows = parts, np.concatenate(parts)
        return self._rows

    def build(self, stream: QuadStream) -> None:
        """Bring a stream up to date, and tell repeating layers where their copies lie in it."""
        stream.build(self.rows())
        if self._numbered is not stream.runs:
            self._numbered = stream.runs
            if len(slots := np.concatenate([views.repeated_under(root._row) for root in self.roots])):
                views.number_copies(slots, stream)

    def take_laid_out(self) -> int:
        """How many nodes were laid out since the last call."""
        count = 0
        for root in self.roots:
            count += layout.tally.flat[root._row]
            layout.tally.flat[root._row] = 0
        self._counted += count
        return count

    def shows(self, node: PxNode2D) -> bool:
        """Whether the node is in one of the trees, with no hidden ancestor."""
        if node.destroyed:
            return False
        row, hidden, parents = node._row, store.hidden.flat, store.parent.flat
        while not hidden[row]:
            if not parents[row]:
                return any(root._row == row for root in self.roots)
            row = parents[row]
        return False

    def targets(self) -> hit.Targets | None:
        """The interactive nodes as they lie now; the same object for as long as nothing has moved."""
        layout.run()
        rows = self.rows()
        if rows is not self._chosen_from or self._chosen_at != interaction.edits.version:
            self._chosen_from, self._chosen_at = rows, interaction.edits.version
            chosen = rows.compress(interaction.bits.array.take(rows) & interaction.INTERACTIVE)
            if not np.array_equal(chosen, self._chosen):
                self._chosen, self._targets = chosen, None
        if not len(self._chosen):
            return None
        laid_out = self._counted + sum(layout.tally.flat[root._row] for root in self.roots)
        lenses = views.to_canvas.array[: store.TABLES.views.used].tobytes()  # a camera moves without any layout
        if (
            self._targets is None
            or lenses != self._lenses
            or not (laid_out == self._laid_out or self._targets.unmoved())
        ):
            self._targets = hit.Targets(self._chosen)
        self._laid_out, self._lenses = laid_out, lenses
        return self._targets

    def hit(
        self, point: Sequence[float], within: PxNode2D | None = None, ignore: PxNode2D | None = None
    ) -> PxNode2D | None:
        """The topmost interactive node at a point: only from the subtree `within`, and never from `ignore`."""
        targets = self.latest = self.targets()
        if targets is None:
            return None
        allowed = None if within is None else FOREST.within(targets.rows, within._row)
        if ignore is not None and not ignore.destroyed:
            others = ~FOREST.within(targets.rows, ignore._row)
            allowed = others if allowed is None else allowed & others
        row = targets.topmost(point, allowed)
        return node_at(row) if row else None

    def focusable(self, within: PxNode2D | None = None) -> Array:
        """The rows that can take the focus, in tree order."""
        layout.run()
        rows, bits = self.rows(), interaction.bits.array
        rows = rows[bits[rows] & (interaction.FOCUSABLE | interaction.OFF) == interaction.FOCUSABLE]
        rows = rows[bits[store.parent.array[rows]] & interaction.OFF == 0]  # a row with no handle isn't marked itself
        if within is not None:
            rows = rows[FOREST.within(rows, within._row)]
        rows = np.unique(rows)  # a repeating layer lists its nodes several times
        in_overlay = ~FOREST.within(rows, self.roots[0]._row)
        return rows[np.lexsort((FOREST.places(rows), in_overlay))]
