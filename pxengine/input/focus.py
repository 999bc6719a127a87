"""The focus, and the modals that trap it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.input import spatial
from pxengine.input.dispatch import Dispatcher, checked_node, guarded, lineage
from pxengine.input.stage import Stage
from pxengine.nodes import hit
from pxengine.nodes.handle import node_at
from pxengine.nodes.interaction import FOCUSED
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.tree import FOREST

_MOVES = ("next", "previous", *spatial.DIRECTIONS)


@dataclass(eq=False)
class _Modal:
    node: PxNode2D
    light: bool
    focus_before: PxNode2D | None


class Focus(Dispatcher):
    """The focus and modal part of `PxInput`."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._focus: PxNode2D | None = None
        self._focus_visible = False
        self._modals: list[_Modal] = []

    @property
    def focused(self) -> PxNode2D | None:
        """The node that keys go to, or None. Set it to None to give the keys back to the game."""
        self._settle()
        return self._focus

    @focused.setter
    @guarded
    def focused(self, value: PxNode2D | None) -> None:
        if value is None:
            self._set_focus(None)
        elif not self._take_focus(checked_node("focused", value)):
            raise ValueError(f"{value!r} can't take the focus: it must be focusable, enabled, and shown on this canvas")

    @property
    def focus_visible(self) -> bool:
        """Whether to draw a focus ring: True from when keys or a gamepad work the focus until the next press."""
        return self._focus_visible

    @property
    def modal(self) -> PxNode2D | None:
        """The topmost open modal, or None."""
        self._settle()
        return self._trap

    @guarded
    def move_focus(self, direction: str) -> bool:
        """Go to the `next` or `previous` node in tree order, or the nearest `left`, `right`, `up` or `down`.

        Returns whether there was one. With no focus yet, it goes to the first (the last, for `previous`).
        """
        check.choice("direction", direction, _MOVES)
        self._settle()
        rows = self._stage.focusable(self._trap)
        if not len(rows):
            return False
        if self._focus is None:
            row = rows[-1 if direction == "previous" else 0]
        elif direction in spatial.DIRECTIONS:
            row = self._neighbour(self._focus, rows, direction)
        else:
            at = int((rows == self._focus._row).argmax())
            row = rows[(at + (1 if direction == "next" else -1)) % len(rows)]
        self._focus_visible, was_visible = True, self._focus_visible
        if row and node_at(int(row)) is not self._focus:
            self._set_focus(node_at(int(row)))
        elif self._focus is not None and not was_visible:
            self._tell(self._focus, "state")
        return bool(row)

    @guarded
    def open_modal(self, node: PxNode2D, *, light: bool = False) -> None:
        """Show `node` and keep all input inside it until it is closed, hidden or removed.

        A node with no parent is added to the overlay. A `light` modal, such as a menu, is also cancelled by a press
        outside it.
        """
        light, canvas = check.flag("light", light), self._stage.roots[0].canvas
        if checked_node("node", node).canvas is None and node.parent is None and canvas is not None:
            canvas.overlay.add(node)
        if node.parent is None or not self._stage.shows(node.parent):
            raise PxError(f"{node!r} can't be a modal: its parent must be shown on this canvas")
        self._settle()
        if any(modal.node is node for modal in self._modals):
            return
        node.visible = True
        self._modals.append(_Modal(node, light, self._focus))
        self._trap = node
        if self._focus is None or not self._reaches(self._focus):
            self._focus_first()
        self._settle()

    @guarded
    def close_modal(self, node: PxNode2D | None = None) -> None:
        """Hide a modal (the topmost by default), and give the focus back to where it was before it opened."""
        self._settle()
        wanted = self._trap if node is None else checked_node("node", node)
        if wanted is not None and any(modal.node is wanted for modal in self._modals):
            wanted.visible = False
            self._settle()

    @guarded
    def _take_focus(self, node: PxNode2D) -> bool:
        self._settle()
        if not self._can_focus(node):
            return False
        self._set_focus(node)
        return True

    def _can_focus(self, node: PxNode2D) -> bool:
        return self._reaches(node) and node.focusable

    def _focus_first(self) -> None:
        rows = self._stage.focusable(self._trap)
        self._set_focus(node_at(int(rows[0])) if len(rows) else None)

    def _set_focus(self, node: PxNode2D | None) -> None:
        old = self._focus
        if node is old:
            return
        if old is not None:
            self._focus = None
            self._set_state(old, FOCUSED, False)
            self._announce(old, "blur")
        if node is not None and self._focus is None and self._can_focus(node):  # a handler may have chosen otherwise
            self._focus = node
            self._set_state(node, FOCUSED, True)
            if self._focus is node:
                self._announce(node, "focus")

    def _announce(self, node: PxNode2D, name: str, **fields: Any) -> None:
        """Bubble an event that even a disabled node must hear."""
        event = self._event(name, node, **fields)
        any(self._call(each, event) for each in lineage(node))

    def _show_focus(self, visible: bool) -> None:
        if visible != self._focus_visible:
            self._focus_visible = visible
            if self._focus is not None:
                self._tell(self._focus, "state")

    def _neighbour(self, node: PxNode2D, rows: Array, direction: str) -> int:
        """Nodes in the same clipping ancestor come first, so that a scrolled list is walked to its end."""
        origin = hit.bounds(np.array([node._row]))[0]
        boxes = hit.bounds(rows)
        for scope in lineage(node.parent):
            if scope.clip:
                inside = FOREST.within(rows, scope._row)
                if (best := spatial.nearest(origin, boxes[inside], direction)) is not None:
                    return int(rows[inside][best])
                rows, boxes = rows[~inside], boxes[~inside]
        # From outside, prefer what can be seen of another list.
        seen = hit.unclipped(rows, boxes)
        for among in (seen, ~seen):
            if (best := spatial.nearest(origin, boxes[among], direction)) is not None:
                return int(rows[among][best])
        return 0

    def _cancel(self) -> bool:
        """Send "cancel" up from the focus. If nothing stops it, it closes the topmost modal."""
        modal, target = self._trap, self._focus or self._trap
        stopped = self._bubble(target or self._stage.roots[0], "cancel") is not None
        if modal is not None and not stopped and not modal.destroyed:
            self.close_modal(modal)
        return stopped or modal is not None

    def _settle(self) -> None:
        super()._settle()
        closed = [modal for modal in self._modals if not self._stage.shows(modal.node)]
        if closed:
            self._forget_modals(closed)
        if self._focus is not None and not self._can_focus(self._focus):
            self._drop_focus()

    @guarded
    def _drop_focus(self) -> None:
        self._set_focus(None)

    @guarded
    def _forget_modals(self, closed: list[_Modal]) -> None:
        back_to = self._focus
        for modal in reversed(closed):
            at = self._modals.index(modal)
            del self._modals[at]
            if at < len(self._modals):
                self._modals[at].focus_before = modal.focus_before
            else:
                back_to = modal.focus_before
        self._trap = self._modals[-1].node if self._modals else None
        if back_to is not None and self._can_focus(back_to):
            self._set_focus(back_to)
        elif self._trap is not None:
            self._focus_first()
