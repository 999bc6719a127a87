"""Gamepads, as keys: a direction is an arrow key that repeats, A activates and B cancels."""

from __future__ import annotations

from pxengine.core import check
from pxengine.input.dispatch import guarded
from pxengine.input.keys import Keys
from pxengine.input.stage import Stage

REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1
_PUSHED, _RELEASED = 0.6, 0.4  # the gap keeps a stick that trembles near the threshold from stepping twice
_VECTORS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


def _direction(x: float, y: float, held: str | None) -> str | None:
    along = {name: x * dx + y * dy for name, (dx, dy) in _VECTORS.items()}
    strongest = max(along, key=along.__getitem__)
    if held is not None and along[held] > max(_RELEASED, along[strongest] - (_PUSHED - _RELEASED)):
        return held
    return strongest if along[strongest] > _PUSHED else None


class Gamepad(Keys):
    """The gamepad part of `PxInput`."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._pushed: dict[str, str] = {}  # by control, its direction
        self._repeating: str | None = None  # a control
        self._repeat_at = 0.0

    @guarded
    def gamepad_down(self, button: str) -> bool:
        """A button went down, by pyglet's name: `"a"`, `"b"`, `"start"`. Returns whether the UI used that."""
        key = "gamepad_" + check.string("button", button).lower()
        return self._begin("gamepad") and self._key_down(key)

    @guarded
    def gamepad_up(self, button: str) -> bool:
        """A button came up. Returns whether the UI used that, which it did if it used the press."""
        key = "gamepad_" + check.string("button", button).lower()
        self._begin("gamepad")
        return self._key_up(key)

    def dpad(self, x: float, y: float) -> bool:
        """The D-pad is at -1, 0 or 1 on each axis, with y up. Returns whether the UI used that."""
        return self._push("dpad", check.number("x", x), check.number("y", y))

    def stick(self, x: float, y: float) -> bool:
        """The stick is at -1 to 1 on each axis, with y up. Returns whether the UI used that."""
        return self._push("stick", check.number("x", x), check.number("y", y))

    @guarded
    def _push(self, control: str, x: float, y: float) -> bool:
        held = self._pushed.get(control)
        direction = _direction(x, y, held)
        if direction == held:
            return direction is not None and self._repeating == control
        enabled = self._begin("gamepad")
        if held is not None:
            del self._pushed[control]
            if self._repeating == control:
                self._repeating = None
            self._key_up(held)
        if direction is None or not enabled:
            return False  # the game always hears of a return to rest
        self._pushed[control] = direction
        used = self._key_down(direction, enters=control == "dpad")
        if used and control in self._pushed:
            self._repeating, self._repeat_at = control, self._time + REPEAT_DELAY
        return used

    def _repeat(self) -> None:
        """One step at most, so that a long frame doesn't throw the focus across the screen."""
        if self._repeating is not None and self._time >= self._repeat_at - 1e-9:
            due = self._repeat_at + REPEAT_INTERVAL
            self._repeat_at = due if due > self._time else self._time + REPEAT_INTERVAL
            if self._begin("gamepad"):
                self._key_down(self._pushed[self._repeating], repeat=True)
