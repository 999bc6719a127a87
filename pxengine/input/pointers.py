"""The mouse and the touches, and the pinch that two touches make."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pxengine.core.vector import Vec2
from pxengine.input.dispatch import Dispatcher, guarded, lineage
from pxengine.input.focus import Focus
from pxengine.input.pointer import DRAG_DISTANCE, Pointer
from pxengine.nodes.node import PxNode2D


@dataclass(eq=False)
class _Pinch:
    fingers: tuple[Pointer, Pointer]
    target: PxNode2D  # the nearest node that holds what both came down on
    middle: Vec2
    spread: float
    taken: bool = False


class Pointers:
    """Pointer 0 is the mouse. A touch is a pointer that exists only while it is down."""

    def __init__(self, events: Dispatcher, focus: Focus) -> None:
        self.events, self._focus = events, focus
        self._all: dict[int, Pointer] = {}
        self.mouse = self.active = self._all[0] = Pointer(events, focus, 0, self._all.values())
        self._lifted = self.mouse  # the touch that ended last, for double taps
        self._pinch: _Pinch | None = None

    @property
    def busy(self) -> bool:
        return len(self._all) > 1 or self.mouse.present or self.mouse.holder() is not None

    @guarded
    def down(self, number: int, point: Vec2, button: str) -> bool:
        if number not in self._all:
            self._all[number] = Pointer(self.events, self._focus, number, self._all.values())
            self._all[number].last_press = self._lifted.last_press
        self.active = pointer = self._all[number]
        used = pointer.down(point, button)
        if number and self._pinch is None:
            self._pinch = self._pinch_with(pointer)
        return used

    @guarded
    def move(self, number: int, point: Vec2) -> bool:
        if (pointer := self._all.get(number)) is None:
            return False
        self.active, pinch = pointer, self._pinch
        if pinch is not None and pointer in pinch.fingers and self._spread(pinch, pointer, point):
            return True
        return pointer.move(point)

    @guarded
    def up(self, number: int, point: Vec2, button: str) -> bool:
        if (pointer := self._all.get(number)) is None:
            return False
        self.active = pointer
        used = pointer.up(point, button)
        if number:
            self._lift(pointer)
        return used

    def _lift(self, touch: Pointer) -> None:
        if self._pinch is not None and touch in self._pinch.fingers:
            self._pinch = None
        self._all.pop(touch.number, None)
        self._lifted, self.active = touch, self.mouse
        touch.let_go()
        touch.leave()

    def _pinch_with(self, new: Pointer) -> _Pinch | None:
        """With the touch that shares the nearest node with it."""
        for node in lineage(new.holder(), self.events.trap):
            for other in self._all.values():
                if other.number and other is not new and node in lineage(other.holder()):
                    ends = other.position, new.position
                    return _Pinch((other, new), node, (ends[0] + ends[1]) / 2, math.dist(*ends))
        return None

    def _spread(self, pinch: _Pinch, moved: Pointer, point: Vec2) -> bool:
        """Offer a finger's move as a pinch. The node that takes one ends both presses, and gets the rest."""
        one, two = (point if finger is moved else finger.position for finger in pinch.fingers)
        middle, spread = (one + two) / 2, math.dist(one, two)
        if not self.events.reaches(pinch.target) or not (pinch.taken or all(map(self._may_pinch, pinch.fingers))):
            self._pinch = None
            return False
        if not pinch.taken and abs(spread - pinch.spread) <= DRAG_DISTANCE:
            return False
        scale, delta = max(spread, 1.0) / max(pinch.spread, 1.0), middle - pinch.middle
        taker = self.events.bubble(
            pinch.target, "pinch", position=middle, delta=delta, scale=scale, pointer=moved.number
        )
        if not pinch.taken:
            if taker is None:
                self._pinch = None
                return False
            pinch.target, pinch.taken = taker, True
            for finger in pinch.fingers:
                finger.let_go()
        moved.position, pinch.middle, pinch.spread = point, middle, spread
        return True

    def _may_pinch(self, finger: Pointer) -> bool:
        """Not while it works a control of its own, such as a slider."""
        owner = finger.drag.node if finger.drag else finger.captor
        return owner is None or (self._pinch is not None and owner in lineage(self._pinch.target))

    def abandon_drags(self) -> bool:
        """Returns whether there were any."""
        dragging = [pointer for pointer in self._all.values() if pointer.drag is not None]
        for pointer in dragging:
            pointer.let_go()
        return bool(dragging)

    def release_all(self) -> None:
        for pointer in tuple(self._all.values()):
            pointer.buttons.clear()
            self._lift(pointer) if pointer.number else pointer.let_go()

    def settle(self) -> None:
        for pointer in tuple(self._all.values()):
            pointer.settle()

    def refresh_hover(self) -> None:
        for pointer in tuple(self._all.values()):
            pointer.refresh_hover()
