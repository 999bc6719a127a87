"""Gamepads, as keys: a direction is an arrow key that repeats, A activates and B cancels."""

from __future__ import annotations

from pxengine.input.dispatch import Dispatcher, guarded
from pxengine.input.keys import Keyboard

REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1
_PUSHED, _RELEASED = 0.6, 0.4  # the gap keeps a stick that trembles near the threshold from stepping twice
_VECTORS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


def _direction(x: float, y: float, held: str | None) -> str | None:
    along = {name: x * dx + y * dy for name, (dx, dy) in _VECTORS.items()}
    strongest = max(along, key=along.__getitem__)
    if held is not None and along[held] > max(_RELEASED, along[strongest] - (_PUSHED - _RELEASED)):
        return held
    return strongest if along[strongest] > _PUSHED else None


class Gamepad:
    """Turns the D-pad and the stick into arrow keys."""

    def __init__(self, events: Dispatcher, keyboard: Keyboard) -> None:
        self.events, self._keyboard = events, keyboard
        self._pushed: dict[str, str] = {}  # by control, its direction
        self.repeating: str | None = None  # a control
        self._repeat_at = 0.0

    def release_all(self) -> None:
        self._pushed.clear()
        self.repeating = None

    @guarded
    def push(self, control: str, x: float, y: float) -> bool:
        held = self._pushed.get(control)
        direction = _direction(x, y, held)
        if direction == held:
            return direction is not None and self.repeating == control
        enabled = self.events.begin("gamepad")
        if held is not None:
            del self._pushed[control]
            if self.repeating == control:
                self.repeating = None
            self._keyboard.up(held)
        if direction is None or not enabled:
            return False  # the game always hears of a return to rest
        self._pushed[control] = direction
        used = self._keyboard.down(direction, enters=control == "dpad")
        if used and control in self._pushed:
            self.repeating, self._repeat_at = control, self.events.time + REPEAT_DELAY
        return used

    def repeat(self) -> None:
        """One step at most, so that a long frame doesn't throw the focus across the screen."""
        if self.repeating is not None and self.events.time >= self._repeat_at - 1e-9:
            due = self._repeat_at + REPEAT_INTERVAL
            self._repeat_at = due if due > self.events.time else self.events.time + REPEAT_INTERVAL
            if self.events.begin("gamepad"):
                self._keyboard.down(self._pushed[self.repeating], repeat=True)
