"""The focus, and the modals that trap it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.input import spatial
from pxengine.input.dispatch import Dispatcher, guarded, lineage
from pxengine.kernel import hit, queries
from pxengine.kernel.flags import FOCUSED
from pxengine.kernel.hierarchy import node_at
from pxengine.nodes.node import PxNode2D

MOVES = ("next", "previous", *spatial.DIRECTIONS)


@dataclass(eq=False)
class _Modal:
    node: PxNode2D
    light: bool
    focus_before: PxNode2D | None


class Focus:
    """Which node keys go to, and the stack of modals."""

    def __init__(self, events: Dispatcher) -> None:
        self.events = events
        self.node: PxNode2D | None = None
        self.visible = False
        self.modals: list[_Modal] = []

    @guarded
    def move(self, direction: str) -> bool:
        self.events.owner.px_settle()
        rows = self.events.stage.focusable(self.events.trap)
        if not len(rows):
            return False
        if self.node is None:
            row = rows[-1 if direction == "previous" else 0]
        elif direction in spatial.DIRECTIONS:
            row = self._neighbour(self.node, rows, direction)
        else:
            at = int((rows == self.node.px_row).argmax())
            row = rows[(at + (1 if direction == "next" else -1)) % len(rows)]
        self.visible, was_visible = True, self.visible
        if row and node_at(int(row)) is not self.node:
            self.set(node_at(int(row)))
        elif self.node is not None and not was_visible:
            self.events.tell(self.node, "state")
        return bool(row)

    @guarded
    def open_modal(self, node: PxNode2D, light: bool) -> None:
        canvas = self.events.stage.roots[0].canvas
        if node.canvas is None and node.parent is None and canvas is not None:
            canvas.overlay.add(node)
        if node.parent is None or not self.events.stage.shows(node.parent):
            raise PxError(f"{node!r} can't be a modal: its parent must be shown on this canvas")
        self.events.owner.px_settle()
        if any(modal.node is node for modal in self.modals):
            return
        node.visible = True
        self.modals.append(_Modal(node, light, self.node))
        self.events.trap = node
        if self.node is None or not self.events.reaches(self.node):
            self._focus_first()
        self.events.owner.px_settle()

    @guarded
    def close_modal(self, node: PxNode2D | None) -> None:
        self.events.owner.px_settle()
        wanted = self.events.trap if node is None else node
        if wanted is not None and any(modal.node is wanted for modal in self.modals):
            wanted.visible = False
            self.events.owner.px_settle()

    @guarded
    def take(self, node: PxNode2D) -> bool:
        self.events.owner.px_settle()
        if not self.accepts(node):
            return False
        self.set(node)
        return True

    def accepts(self, node: PxNode2D) -> bool:
        return self.events.reaches(node) and node.focusable

    def _focus_first(self) -> None:
        rows = self.events.stage.focusable(self.events.trap)
        self.set(node_at(int(rows[0])) if len(rows) else None)

    @guarded
    def set(self, node: PxNode2D | None) -> None:
        old = self.node
        if node is old:
            return
        if old is not None:
            self.node = None
            self.events.set_state(self, old, FOCUSED, False)
            self.events.announce(old, "blur")
        if node is not None and self.node is None and self.accepts(node):  # a handler may have chosen otherwise
            self.node = node
            self.events.set_state(self, node, FOCUSED, True)
            if self.node is node:
                self.events.announce(node, "focus")

    def show(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            if self.node is not None:
                self.events.tell(self.node, "state")

    def _neighbour(self, node: PxNode2D, rows: Array, direction: str) -> int:
        """Nodes in the same clipping ancestor come first, so that a scrolled list is walked to its end."""
        origin = np.array(queries.bounds(node.px_row))
        boxes = np.array([queries.bounds(row) for row in rows.tolist()]).reshape(-1, 4)
        for scope in lineage(node.parent):
            if scope.clip:
                inside = np.array([queries.is_under(row, scope.px_row) for row in rows.tolist()], bool)
                if (best := spatial.nearest(origin, boxes[inside], direction)) is not None:
                    return int(rows[inside][best])
                rows, boxes = rows[~inside], boxes[~inside]
        # From outside, prefer what can be seen of another list.
        middles = zip(rows.tolist(), ((boxes[:, :2] + boxes[:, 2:]) / 2).tolist(), strict=True)
        seen = np.array([hit.in_nearest_clip(row, x, y) for row, (x, y) in middles], bool)
        for among in (seen, ~seen):
            if (best := spatial.nearest(origin, boxes[among], direction)) is not None:
                return int(rows[among][best])
        return 0

    def cancel(self) -> bool:
        """Send "cancel" up from the focus. If nothing stops it, it closes the topmost modal."""
        modal, target = self.events.trap, self.node or self.events.trap
        stopped = self.events.bubble(target or self.events.stage.roots[0], "cancel") is not None
        if modal is not None and not stopped and not modal.destroyed:
            self.close_modal(modal)
        return stopped or modal is not None

    def settle(self) -> None:
        closed = [modal for modal in self.modals if not self.events.stage.shows(modal.node)]
        if closed:
            self._forget_modals(closed)
        if self.node is not None and not self.accepts(self.node):
            self.set(None)

    @guarded
    def _forget_modals(self, closed: list[_Modal]) -> None:
        back_to = self.node
        for modal in reversed(closed):
            at = self.modals.index(modal)
            del self.modals[at]
            if at < len(self.modals):
                self.modals[at].focus_before = modal.focus_before
            else:
                back_to = modal.focus_before
        self.events.trap = self.modals[-1].node if self.modals else None
        if back_to is not None and self.accepts(back_to):
            self.set(back_to)
        elif self.events.trap is not None:
            self._focus_first()
