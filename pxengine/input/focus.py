"""The focus, and the modals that trap it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pxengine.core.arrays import Array, among
from pxengine.core.errors import PxError
from pxengine.input import spatial
from pxengine.input.bookmark import Bookmark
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
    bookmark_before: Bookmark | None


def _boxes(rows: Array) -> Array:
    return np.array([queries.bounds(row) for row in rows.tolist()]).reshape(-1, 4)


class Focus:
    """Which node keys go to, and the stack of modals."""

    def __init__(self, events: Dispatcher) -> None:
        self.events = events
        self.node: PxNode2D | None = None
        self.visible = False
        self.modals: list[_Modal] = []
        self._bookmark: Bookmark | None = None  # of `node`; with no node, of the one that the focus was forced from

    def remember(self) -> None:
        """Note where the focus is now."""
        if self.node is not None and not self.node.destroyed:
            self._bookmark = Bookmark(self.node)

    def resumes(self) -> bool:
        """Whether the focus was forced from among nodes that are still there, so that a direction should go to one."""
        return self._bookmark is not None and self._bookmark.scope(self.events.stage) is not None

    @guarded
    def move(self, direction: str) -> bool:
        self.events.owner.px_settle()
        rows = self.events.stage.focusable(self.events.trap)
        if not len(rows):
            return False
        if self.node is None and (resumed := self._resume(rows, direction)):
            row = resumed
        elif self.node is None:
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
        self.modals.append(_Modal(node, light, self.node, self._bookmark))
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
        return self.events.reaches(node) and bool(node.focusable)

    def _focus_first(self) -> None:
        rows = self.events.stage.focusable(self.events.trap)
        self.set(node_at(int(rows[0])) if len(rows) else None)

    @guarded
    def set(self, node: PxNode2D | None) -> None:
        old = self.node
        if node is None:
            self._bookmark = None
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
                self.remember()

    def show(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            if self.node is not None:
                self.events.tell(self.node, "state")

    def _resume(self, rows: Array, direction: str) -> int:
        """The row to go on to from where the focus was forced out; 0 to start from the first."""
        bookmark, stage = self._bookmark, self.events.stage
        if bookmark is None or ((scope := bookmark.scope(stage)) is None and not bookmark.went_alone(stage)):
            return 0
        if scope is not None and direction in spatial.DIRECTIONS:
            rows = rows[among(rows, stage.focusable(scope))]  # none, if a modal has opened since
        return int(rows[bookmark.choose(stage, _boxes(rows), direction)]) if len(rows) else 0

    def neighbour_within(self, scope: PxNode2D, direction: str) -> PxNode2D | None:
        """Where a direction would take the focus, of the nodes under `scope`."""
        rows = self.events.stage.focusable(scope)
        row = self._neighbour(self.node, rows, direction) if self.node is not None and len(rows) else 0
        return node_at(row) if row else None

    def _neighbour(self, node: PxNode2D, rows: Array, direction: str) -> int:
        """Nodes in the same clipping ancestor come first, so that a scrolled list is walked to its end."""
        origin = np.array(queries.bounds(node.px_row))
        boxes = _boxes(rows)
        for scope in lineage(node.parent):
            if scope.clip:
                inside = np.array([queries.is_under(row, scope.px_row) for row in rows.tolist()], bool)
                if (best := spatial.nearest(origin, boxes[inside], direction)) is not None:
                    return int(rows[inside][best])
                rows, boxes = rows[~inside], boxes[~inside]
                left, top, right, bottom = queries.bounds(scope.px_row)  # leave from where it would show
                size = np.minimum(origin[2:] - origin[:2], (right - left, bottom - top))
                start = np.minimum(np.maximum(origin[:2], (left, top)), (right, bottom) - size)
                origin = np.concatenate([start, start + size])
        # From outside, prefer what can be seen of another list.
        middles = zip(rows.tolist(), ((boxes[:, :2] + boxes[:, 2:]) / 2).tolist(), strict=True)
        seen = np.array([hit.in_nearest_clip(row, x, y) for row, (x, y) in middles], bool)
        for chosen in (seen, ~seen):
            if (best := spatial.nearest(origin, boxes[chosen], direction)) is not None:
                return int(rows[chosen][best])
        return 0

    def cancel(self) -> bool:
        """Send "cancel" up from the focus. If nothing stops it, it closes the topmost modal."""
        modal, target = self.events.trap, self.node or self.events.trap
        if self.node is None:
            self._bookmark = None
        stopped = self.events.bubble(target or self.events.stage.roots[0], "cancel") is not None
        if modal is not None and not stopped and not modal.destroyed:
            self.close_modal(modal)
        return stopped or modal is not None

    def settle(self) -> None:
        if self.modals and (closed := [modal for modal in self.modals if not self.events.stage.shows(modal.node)]):
            self._forget_modals(closed)
        if self.node is not None and not self.accepts(self.node):
            bookmark = self._bookmark
            self.set(None)
            self._bookmark = self._bookmark or bookmark  # a handler may have focused another

    @guarded
    def _forget_modals(self, closed: list[_Modal]) -> None:
        back_to, bookmark = self.node, self._bookmark
        for modal in reversed(closed):
            at = self.modals.index(modal)
            del self.modals[at]
            if at < len(self.modals):
                above = self.modals[at]
                above.focus_before, above.bookmark_before = modal.focus_before, modal.bookmark_before
            else:
                back_to, bookmark = modal.focus_before, modal.bookmark_before
        self.events.trap = self.modals[-1].node if self.modals else None
        if back_to is not None and self.accepts(back_to):
            self.set(back_to)
        elif self.events.trap is not None:
            self._focus_first()
        elif self.node is None or not self.accepts(self.node):
            self._bookmark = bookmark  # what opened the modal may have been disabled by it
