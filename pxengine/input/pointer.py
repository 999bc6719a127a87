"""The pointer: hover, presses, clicks, capture, drags and the wheel."""

from __future__ import annotations

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pxengine.core.vector import Vec2
from pxengine.input.dispatch import Dispatcher, checked_node, guarded, lineage
from pxengine.input.drag import Drag, Ghost
from pxengine.input.focus import Focus
from pxengine.kernel import hit
from pxengine.kernel.flags import HOVERED, PRESSED
from pxengine.nodes.events import to_content
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode

BUTTONS = ("left", "right", "middle", "back", "forward")
DRAG_DISTANCE = 4.0  # canvas pixels; also how far apart the presses of a double click may be
TOUCH_DISTANCE = 12.0  # the same for a finger, which rolls as it lands
DOUBLE_CLICK_TIME = 0.4


@dataclass(eq=False)
class _Press:
    node: PxNode2D
    button: str
    origin: Vec2
    link: str | None
    times: tuple[float, float]  # by the wall clock and the canvas's: either may be the one that runs
    clicks: int = 1  # 0 for a press on a disabled node, which can only become a drag
    may_drag: bool = True


class Pointer:
    """What one pointer is over, and what it holds."""

    def __init__(self, events: Dispatcher, focus: Focus, number: int, peers: Collection[Pointer]) -> None:
        self.events, self._focus, self.number, self._peers = events, focus, number, peers
        self._slop = TOUCH_DISTANCE if number else DRAG_DISTANCE
        self.position = Vec2(0.0, 0.0)
        self.present = False  # the pointer is over the canvas
        self._under: PxNode2D | None = None
        self._link: str | None = None
        self.hovered: list[PxNode2D] = []
        self._hovered_among: object = None
        self.buttons: dict[str, bool] = {}  # those held, and whether the UI used the press
        self._press: _Press | None = None
        self.last_press: _Press | None = None
        self.drag: Drag | None = None
        self.captor: PxNode2D | None = None

    @guarded
    def capture(self, value: PxNode2D | None) -> None:
        self.events.owner.px_settle()
        if value is not None and not self.events.reaches(value):
            raise ValueError(f"{value!r} can't capture the pointer: it must be enabled, and shown on this canvas")
        if value is not self.holder():
            self.let_go()
        self.captor = value
        if self._press is not None:
            self._press.may_drag = False

    def cursor(self) -> str | None:
        holder = self.holder()
        if self._link is not None and self.hovered:
            return "hand"
        nodes = lineage(holder) if holder else self.hovered
        return next((n.cursor for n in nodes if not n.destroyed and n.cursor and not n.disabled), None)

    @guarded
    def move(self, point: Vec2) -> bool:
        delta = point - self.position if self.present else Vec2(0.0, 0.0)
        self._place(point)
        press = self._press
        if press is not None and press.may_drag and math.dist(point, press.origin) > self._slop:
            press.may_drag = False
            if self._start_drag(press, point - press.origin):
                delta = point - press.origin
        if (drag := self.drag) is not None:
            if drag.ghost is not None:
                drag.ghost.follow(point)
            self.events.bubble(drag.node, "drag", delta=delta, button="left", payload=drag.payload, **self._own())
            return True
        if press is not None and press is self._press and press.button == "middle":
            self.events.bubble(press.node, "middle_drag", delta=delta, button="middle", **self._own())
        target = self.holder() or (self.hovered[0] if self.hovered else None)
        if target is not None:
            self.events.bubble(target, "pointer_move", delta=delta, link=self._link, **self._own())
        return target is not None or self.events.trap is not None

    @guarded
    def down(self, point: Vec2, button: str) -> bool:
        if self.buttons.pop(button, None) is not None and not self.buttons:  # its release never came
            self.let_go()
        self._place(point)
        holder = self.holder()
        target = holder or (self.hovered[0] if self.hovered else None)
        used = self.buttons[button] = target is not None or self.events.trap is not None
        if holder is not None:
            self.events.bubble(holder, "pointer_down", button=button, clicks=1, **self._own())
        elif target is not None:
            self._press_on(target, button)
        elif self.events.trap is None:
            self._focus.set(None)
        elif self._focus.modals[-1].light and not hit.holds(self.events.trap.px_row, *point):
            self._focus.cancel()
        return used

    @guarded
    def up(self, point: Vec2, button: str) -> bool:
        if not self.events.enabled:
            return self.buttons.pop(button, False)
        self._place(point)
        holder, press, under, link = self.holder(), self._press, self._under, self._link
        used = self.buttons.pop(button, holder is not None)
        if holder is None:
            pass
        elif button != (press.button if press else "left" if self.drag else button):
            self.events.bubble(holder, "pointer_up", button=button, **self._own())
        else:
            self.let_go(drop=True)
            clicks = press.clicks if press else 0
            if press is None or clicks:
                self.events.bubble(holder, "pointer_up", button=button, clicks=clicks, link=link, **self._own())
            if press is not None and button == "left" and under is press.node:
                self._click(press, link)
            elif press is not None and button == "right" and under is press.node and self.events.reaches(under):
                self.events.bubble(under, "right_click", button=button, clicks=1, link=link, **self._own())
        self.events.owner.px_settle()
        self._find_hovered()
        return used

    @guarded
    def leave(self) -> None:
        self.present = False
        self._find_hovered()

    @guarded
    def wheel(self, point: Vec2, dx: float, dy: float) -> bool:
        self._place(point)
        target = self._under
        if target is not None:
            self.events.bubble(target, "wheel", dx=dx, dy=dy, **self._own())
        return target is not None or self.events.trap is not None

    def _own(self) -> dict[str, Any]:
        return {"position": self.position, "pointer": self.number}

    def holder(self) -> PxNode2D | None:
        return self.drag.node if self.drag else self._press.node if self._press else self.captor

    def _place(self, point: Vec2) -> None:
        self.position = self.events.position = point
        self.present = True
        self._find_hovered()

    @guarded
    def refresh_hover(self) -> None:
        """The scene may have moved under a still pointer."""
        self.events.owner.px_settle()
        if not (self.present and self.events.enabled):
            return
        if (self.events.stage.version(), self.events.trap) != self._hovered_among:
            self._find_hovered()
        elif self.hovered:  # its text may have changed
            self._link = self._link_in(self.hovered[0])

    def _find_hovered(self) -> None:
        drag, holder = self.drag, self.holder()
        self._under = None
        if self.present and self.events.enabled:
            self.events.owner.px_settle()
            self._under = self.events.stage.hit(
                self.position, self.events.trap, drag.ghost.node if drag and drag.ghost else None
            )
            self._hovered_among = self.events.stage.version(), self.events.trap
        path = under = lineage(self._under)
        carrying = drag is not None and drag.payload is not None
        if carrying or (holder not in path if holder else not all(self.buttons.values())):  # or the game is dragging
            path = []
        self._link = self._link_in(path[0]) if path else None
        if path != self.hovered:
            self._set_hovered(path)
        if drag is not None and carrying and drag is self.drag:
            self._drag_over(drag, under)

    def _link_in(self, node: PxNode2D) -> str | None:
        if isinstance(node, PxTextNode) and (node.markup or not isinstance(node.text, str)) and not node.disabled:
            return node.block.link_at(to_content(node, self.position))
        return None

    def _set_hovered(self, path: list[PxNode2D]) -> None:
        old, new, previous = set(self.hovered), set(path), self.hovered
        self.hovered = path
        changes = [(n, False) for n in previous if n not in new] + [(n, True) for n in reversed(path) if n not in old]
        for node, on in changes:
            self.events.mark(self, node, HOVERED, on)
        for node, on in changes:
            self.events.tell(node, "state")
            self.events.tell(node, "pointer_enter" if on else "pointer_leave", **self._own())

    def _press_on(self, target: PxNode2D, button: str) -> None:
        if not self.events.reaches(target):  # disabled: an ancestor may still take a drag
            target = next((node for node in lineage(target) if self.events.reaches(node)), target)
            self._press = _Press(target, button, self.position, None, (0.0, 0.0), 0, button == "left")
            return
        press = _Press(
            target, button, self.position, self._link, (time.monotonic(), self.events.time), 1, button == "left"
        )
        last, self.last_press, self._press = self.last_press, press, press
        if last is not None and last.node is target and last.button == button:
            waited = max(now - then for now, then in zip(press.times, last.times, strict=True))
            if waited <= DOUBLE_CLICK_TIME and math.dist(press.origin, last.origin) <= self._slop:
                press.clicks = last.clicks + 1
        self._focus.show(False)
        taker = next((node for node in lineage(target) if not node.destroyed and self._focus.accepts(node)), None)
        taker = None if taker is None or taker.focusable == "keys" else taker
        focus_before = self._focus.node
        if taker is not None:
            self._focus.set(taker)
        if self._press is not press:
            return
        if button == "left":
            self.events.set_state(self, target, PRESSED, True)
        stopped = self.events.bubble(
            target, "pointer_down", button=button, clicks=press.clicks, link=press.link, **self._own()
        )
        if taker is None and stopped is None and self.events.trap is None and self._focus.node is focus_before:
            self._focus.set(None)

    def _click(self, press: _Press, link: str | None) -> None:
        link = link if link == press.link else None
        for name, due in (("link", link is not None), ("click", True), ("double_click", press.clicks == 2)):
            if due and press.clicks and self.events.reaches(press.node):
                self.events.bubble(press.node, name, button="left", clicks=press.clicks, link=link, **self._own())

    def _start_drag(self, press: _Press, delta: Vec2) -> bool:
        event = self.events.event(
            "drag_start", press.node, position=press.origin, delta=delta, button="left", pointer=self.number
        )
        for node in lineage(press.node, self.events.trap):
            if self._press is not press or node.destroyed:
                break
            if any(other.drag and other.drag.node is node for other in self._peers):  # one drag at a time
                break
            event.payload, event.ghost = node.drag_payload, None
            if not (self.events.call(node, event) or event.payload is not None):
                continue
            if self.events.errors or self._press is not press or not self.events.reaches(node):
                break
            ghost, canvas = None, node.canvas
            if event.ghost is not None and canvas is not None:
                ghost = Ghost(checked_node("ghost", event.ghost), canvas.overlay, press.origin)
            self._press, self.last_press, self.drag = None, None, Drag(node, event.payload, ghost)
            self.events.set_state(self, press.node, PRESSED, False)
            self._find_hovered()
            return True
        return False

    def _drag_over(self, drag: Drag, path: list[PxNode2D]) -> None:
        previous, drag.over = drag.over, [node for node in path if not node.destroyed and not node.disabled]
        entered = [node for node in reversed(drag.over) if node not in previous]
        for node in [node for node in previous if node not in drag.over]:
            self.events.tell(node, "drag_leave", payload=drag.payload, **self._own())
        for node in entered:
            self.events.tell(node, "drag_enter", payload=drag.payload, **self._own())

    @guarded
    def let_go(self, *, drop: bool = False) -> None:
        """End any press, drag and capture; without `drop`, nothing is dropped."""
        press, drag, under = self._press, self.drag, self._under
        self._press = self.drag = self.captor = None
        if press is not None:
            self.events.set_state(self, press.node, PRESSED, False)
        if drag is None:
            return
        if drag.ghost is not None:
            drag.ghost.dismiss()
        self._drag_over(drag, [])
        taker = None
        if drop and drag.payload is not None and under is not None:
            taker = self.events.bubble(under, "drop", button="left", payload=drag.payload, **self._own())
        self.events.announce(
            drag.node, "drag_end", button="left", payload=drag.payload, dropped_on=taker, **self._own()
        )

    def settle(self) -> None:
        holder = self.holder()
        if holder is not None and not (self.events.reaches(holder) or self._is_ghost(holder)):
            self.let_go()

    def _is_ghost(self, node: PxNode2D) -> bool:
        """A node that is its own ghost has left any modal that it was in."""
        ghost = self.drag.ghost if self.drag else None
        return ghost is not None and ghost.node in lineage(node) and self.events.stage.shows(node)
