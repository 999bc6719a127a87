"""The pointer: hover, presses, clicks, capture, drags and the wheel."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import checked_node, guarded, lineage
from pxengine.input.drag import Drag, Ghost
from pxengine.input.focus import Focus
from pxengine.input.stage import Stage
from pxengine.nodes import hit
from pxengine.nodes.interaction import HOVERED, PRESSED
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode

BUTTONS = ("left", "right", "middle", "back", "forward")
DRAG_DISTANCE = 4.0  # canvas pixels; also how far apart the presses of a double click may be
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


class Pointer(Focus):
    """The pointer part of `PxInput`."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._present = False  # the pointer is over the canvas
        self._under: PxNode2D | None = None
        self._link: str | None = None
        self._hovered: list[PxNode2D] = []
        self._hovered_among: object = None
        self._buttons: dict[str, bool] = {}  # those held, and whether the UI used the press
        self._press: _Press | None = None
        self._last_press: _Press | None = None
        self._drag: Drag | None = None
        self._capture: PxNode2D | None = None

    @property
    def hovered(self) -> PxNode2D | None:
        """The interactive node under the pointer, or None."""
        self._refresh_hover()
        return self._hovered[0] if self._hovered else None

    @property
    def captured(self) -> PxNode2D | None:
        """The node that gets all pointer events until the next release: the one pressed or dragged, or one you set."""
        self._settle()
        return self._holder()

    @captured.setter
    @guarded
    def captured(self, value: PxNode2D | None) -> None:
        self._settle()
        if value is not None and not self._reaches(checked_node("captured", value)):
            raise ValueError(f"{value!r} can't capture the pointer: it must be enabled, and shown on this canvas")
        if value is not self._holder():
            self._let_go()
        self._capture = value
        if self._press is not None:
            self._press.may_drag = False

    @property
    def cursor(self) -> str | None:
        """The shape that the pointer should have now, or None. An attached window is given it."""
        holder = self._holder()
        if self._link is not None and self._hovered:
            return "hand"
        nodes = lineage(holder) if holder else self._hovered
        return next((n.cursor for n in nodes if not n.destroyed and n.cursor and not n.disabled), None)

    @guarded
    def pointer_move(self, position: Any, *, shift: bool = False, ctrl: bool = False, alt: bool = False) -> bool:
        """The pointer is at a canvas point. Returns whether the UI used that."""
        point = check.point("position", position)
        if not self._begin("pointer", shift, ctrl, alt):
            return False
        delta = point - self._position if self._present else Vec2(0.0, 0.0)
        self._place(point)
        press = self._press
        if press is not None and press.may_drag and math.dist(point, press.origin) > DRAG_DISTANCE:
            press.may_drag = False
            if self._start_drag(press, point - press.origin):
                delta = point - press.origin
        if (drag := self._drag) is not None:
            if drag.ghost is not None:
                drag.ghost.follow(point)
            self._bubble(drag.node, "drag", delta=delta, button="left", payload=drag.payload)
            return True
        target = self._holder() or (self._hovered[0] if self._hovered else None)
        if target is not None:
            self._bubble(target, "pointer_move", delta=delta, link=self._link)
        return target is not None or self._trap is not None

    @guarded
    def pointer_down(
        self, position: Any, button: str = "left", *, shift: bool = False, ctrl: bool = False, alt: bool = False
    ) -> bool:
        """A button went down at a canvas point. Returns whether the UI used that."""
        point, button = check.point("position", position), check.choice("button", button, BUTTONS)
        if not self._begin("pointer", shift, ctrl, alt):
            return False
        if self._buttons.pop(button, None) is not None and not self._buttons:  # its release never came
            self._let_go()
        self._place(point)
        holder = self._holder()
        target = holder or (self._hovered[0] if self._hovered else None)
        used = self._buttons[button] = target is not None or self._trap is not None
        if holder is not None:
            self._bubble(holder, "pointer_down", button=button, clicks=1)
        elif target is not None:
            self._press_on(target, button)
        elif self._trap is None:
            self._set_focus(None)
        elif self._modals[-1].light and not hit.hit(np.array([self._trap._row]), point):
            self._cancel()
        return used

    @guarded
    def pointer_up(
        self, position: Any, button: str = "left", *, shift: bool = False, ctrl: bool = False, alt: bool = False
    ) -> bool:
        """A button came up at a canvas point. Returns whether the UI used that, which it did if it used the press."""
        point, button = check.point("position", position), check.choice("button", button, BUTTONS)
        if not self._begin("pointer", shift, ctrl, alt):
            return self._buttons.pop(button, False)
        self._place(point)
        holder, press, under, link = self._holder(), self._press, self._under, self._link
        used = self._buttons.pop(button, holder is not None)
        if holder is None:
            pass
        elif button != (press.button if press else "left" if self._drag else button):
            self._bubble(holder, "pointer_up", button=button)
        else:
            self._let_go(drop=True)
            clicks = press.clicks if press else 0
            if press is None or clicks:
                self._bubble(holder, "pointer_up", button=button, clicks=clicks, link=link)
            if press is not None and button == "left" and under is press.node:
                self._click(press, link)
        self._settle()
        self._find_hovered()
        return used

    @guarded
    def pointer_leave(self) -> None:
        """The pointer left the canvas. A press or a drag goes on until its release."""
        self._present = False
        self._find_hovered()

    @guarded
    def wheel(
        self,
        position: Any,
        dx: float = 0.0,
        dy: float = 0.0,
        *,
        shift: bool = False,
        ctrl: bool = False,
        alt: bool = False,
    ) -> bool:
        """The wheel turned by some notches; positive `dy` scrolls towards the top. Returns whether the UI used that."""
        point, dx, dy = check.point("position", position), check.coordinate("dx", dx), check.coordinate("dy", dy)
        if not self._begin("pointer", shift, ctrl, alt):
            return False
        self._place(point)
        target = self._under
        if target is not None:
            self._bubble(target, "wheel", dx=dx, dy=dy)
        return target is not None or self._trap is not None

    def _holder(self) -> PxNode2D | None:
        return self._drag.node if self._drag else self._press.node if self._press else self._capture

    def _place(self, point: Vec2) -> None:
        self._position, self._present = point, True
        self._find_hovered()

    @guarded
    def _refresh_hover(self) -> None:
        """The scene may have moved under a still pointer."""
        self._settle()
        if not (self._present and self._enabled):
            return
        if (self._stage.targets(), self._trap) != self._hovered_among:
            self._find_hovered()
        elif self._hovered:  # its text may have changed
            self._link = self._link_in(self._hovered[0])

    def _find_hovered(self) -> None:
        drag, holder = self._drag, self._holder()
        self._under = None
        if self._present and self._enabled:
            self._settle()
            self._under = self._stage.hit(self._position, self._trap, drag.ghost.node if drag and drag.ghost else None)
            self._hovered_among = self._stage.latest, self._trap
        path = under = lineage(self._under)
        carrying = drag is not None and drag.payload is not None
        if carrying or (holder not in path if holder else not all(self._buttons.values())):  # or the game is dragging
            path = []
        self._link = self._link_in(path[0]) if path else None
        if path != self._hovered:
            self._set_hovered(path)
        if drag is not None and carrying and drag is self._drag:
            self._drag_over(drag, under)

    def _link_in(self, node: PxNode2D) -> str | None:
        if isinstance(node, PxTextNode) and (node.markup or not isinstance(node.text, str)) and not node.disabled:
            return node.block.link_at(hit.to_content(node._row, self._position))
        return None

    def _set_hovered(self, path: list[PxNode2D]) -> None:
        old, new, previous = set(self._hovered), set(path), self._hovered
        self._hovered = path
        changes = [(n, False) for n in previous if n not in new] + [(n, True) for n in reversed(path) if n not in old]
        for node, on in changes:
            self._mark(node, HOVERED, on)
        for node, on in changes:
            self._tell(node, "state")
            self._tell(node, "pointer_enter" if on else "pointer_leave")

    def _press_on(self, target: PxNode2D, button: str) -> None:
        if not self._reaches(target):  # disabled: an ancestor may still take a drag
            target = next((node for node in lineage(target) if self._reaches(node)), target)
            self._press = _Press(target, button, self._position, None, (0.0, 0.0), 0, button == "left")
            return
        press = _Press(target, button, self._position, self._link, (time.monotonic(), self._time), 1, button == "left")
        last, self._last_press, self._press = self._last_press, press, press
        if last is not None and last.node is target and last.button == button:
            waited = max(now - then for now, then in zip(press.times, last.times, strict=True))
            if waited <= DOUBLE_CLICK_TIME and math.dist(press.origin, last.origin) <= DRAG_DISTANCE:
                press.clicks = last.clicks + 1
        self._show_focus(False)
        taker = next((node for node in lineage(target) if not node.destroyed and self._can_focus(node)), None)
        focus_before = self._focus
        if taker is not None:
            self._set_focus(taker)
        if self._press is not press:
            return
        if button == "left":
            self._set_state(target, PRESSED, True)
        stopped = self._bubble(target, "pointer_down", button=button, clicks=press.clicks, link=press.link)
        if taker is None and stopped is None and self._trap is None and self._focus is focus_before:
            self._set_focus(None)

    def _click(self, press: _Press, link: str | None) -> None:
        link = link if link == press.link else None
        for name, due in (("link", link is not None), ("click", True), ("double_click", press.clicks == 2)):
            if due and press.clicks and self._reaches(press.node):
                self._bubble(press.node, name, button="left", clicks=press.clicks, link=link)

    def _start_drag(self, press: _Press, delta: Vec2) -> bool:
        event = self._event("drag_start", press.node, position=press.origin, delta=delta, button="left")
        for node in lineage(press.node, self._trap):
            if self._press is not press or node.destroyed:
                break
            event.payload, event.ghost = node.drag_payload, None
            if not (self._call(node, event) or event.payload is not None):
                continue
            if self._errors or self._press is not press or not self._reaches(node):
                break
            ghost, canvas = None, node.canvas
            if event.ghost is not None and canvas is not None:
                ghost = Ghost(checked_node("ghost", event.ghost), canvas.overlay, press.origin)
            self._press, self._last_press, self._drag = None, None, Drag(node, event.payload, ghost)
            self._set_state(press.node, PRESSED, False)
            self._find_hovered()
            return True
        return False

    def _drag_over(self, drag: Drag, path: list[PxNode2D]) -> None:
        previous, drag.over = drag.over, [node for node in path if not node.destroyed and not node.disabled]
        entered = [node for node in reversed(drag.over) if node not in previous]
        for node in [node for node in previous if node not in drag.over]:
            self._tell(node, "drag_leave", payload=drag.payload)
        for node in entered:
            self._tell(node, "drag_enter", payload=drag.payload)

    @guarded
    def _let_go(self, *, drop: bool = False) -> None:
        """End any press, drag and capture; without `drop`, nothing is dropped."""
        press, drag, under = self._press, self._drag, self._under
        self._press = self._drag = self._capture = None
        if press is not None:
            self._set_state(press.node, PRESSED, False)
        if drag is None:
            return
        if drag.ghost is not None:
            drag.ghost.dismiss()
        self._drag_over(drag, [])
        taker = None
        if drop and drag.payload is not None and under is not None:
            taker = self._bubble(under, "drop", button="left", payload=drag.payload)
        self._announce(drag.node, "drag_end", button="left", payload=drag.payload, dropped_on=taker)

    def _settle(self) -> None:
        super()._settle()
        holder = self._holder()
        if holder is not None and not (self._reaches(holder) or self._is_ghost(holder)):
            self._let_go()

    def _is_ghost(self, node: PxNode2D) -> bool:
        """A node that is its own ghost has left any modal that it was in."""
        ghost = self._drag.ghost if self._drag else None
        return ghost is not None and ghost.node in lineage(node) and self._stage.shows(node)
