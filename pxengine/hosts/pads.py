"""Any number of gamepads, as the one that a canvas's input has."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from pxengine.input.router import PxInput

BUTTONS = (  # in SDL's order
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright",
)  # fmt: skip


class PadFeed:
    """Each method returns whether the UI used the event."""

    def __init__(self, target: PxInput) -> None:
        self._input = target
        self._steering: dict[str, Hashable] = {}  # by control, the pad that last pushed it
        self._down: set[tuple[Hashable, str]] = set()
        self._sticks: dict[Hashable, list[float]] = {}

    def button(self, pad: Hashable, name: str, down: bool) -> bool:
        (self._down.add if down else self._down.discard)((pad, name))
        if name not in BUTTONS[-4:]:
            return self._input.gamepad_down(name) if down else self._input.gamepad_up(name)
        up, below, left, right = ((pad, each) in self._down for each in BUTTONS[-4:])
        return self.push(pad, "dpad", (right - left, up - below))

    def axis(self, pad: Hashable, axis: int, value: float) -> bool:
        """Axis 0 of the left stick runs right, and 1 down."""
        stick = self._sticks.setdefault(pad, [0.0, 0.0])
        stick[axis] = -value if axis else value
        return self.push(pad, "stick", stick)

    def push(self, pad: Hashable, control: str, vector: Sequence[float]) -> bool:
        """The `"dpad"` or the `"stick"`, with y up. The drift of an idle pad must not release another's."""
        if max(map(abs, vector)) > 0.5:
            self._steering[control] = pad
        if self._steering.get(control, pad) != pad:
            return False
        return self._input.dpad(*vector) if control == "dpad" else self._input.stick(*vector)

    def forget(self, pad: Hashable) -> None:
        """Let go of all that an unplugged pad held."""
        self._sticks.pop(pad, None)
        for name in [name for owner, name in self._down if owner == pad]:
            self.button(pad, name, False)
        for control in ("dpad", "stick"):
            self.push(pad, control, (0, 0))
