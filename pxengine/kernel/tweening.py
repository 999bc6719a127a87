"""The clocks of running tweens, and the properties that they move without a call to Python."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.appearance import color_to, fade_to
from pxengine.kernel.c_types import Doubles, Ints, Public, Values
from pxengine.kernel.flags import TWEENED
from pxengine.kernel.geometry import move_to, rotate_to, scale_to
from pxengine.kernel.roles import attach, set_role
from pxengine.kernel.schema import Record, Tree
from pxengine.kernel.store import STORE, governing_space, record_at, tree_at
from pxengine.kernel.text_properties import override_color

_SLACK: Final = 1e-9  # ten steps of 0.1 s are a second

# Where the numbers of each property lie among a `Progress`'s. Its `lanes` has the bit of the first.
_X: Final = 0
_Y: Final = 1
_ROTATION: Final = 2
_OPACITY: Final = 3
_SCALE: Final = 4
_COLOR: Final = 6
_CHANGE: Final = 16  # from a start value to how far it goes
LANES = {"x": _X, "y": _Y, "rotation": _ROTATION, "opacity": _OPACITY, "scale": _SCALE, "color": _COLOR}


@cython.final
@cython.cclass
class Progress:
    """How far one step of a tween has got. A node that has the role `TWEENED` has a list of these attached."""

    owner: Public[Any]  # a weak reference to the `PxTween`
    running: Public[bool]
    started: Public[bool]  # its start values have been read
    lanes: Public[int]
    has_others: Public[bool]  # properties that go through their setters
    node: Record
    elapsed: float  # negative during the delay
    duration: float
    legs: float  # trips there or back in all
    yoyo: bool
    curve: int
    numbers: Values

    def __init__(
        self, owner: Any, row: int, elapsed: float, duration: float, legs: float, yoyo: bool, curve: int
    ) -> None:
        self.owner, self.node, self.elapsed, self.duration = owner, record_at(row), elapsed, duration
        self.legs, self.yoyo, self.curve = legs, yoyo, curve
        self.running, self.started, self.lanes, self.has_others = True, False, 0, False
        if not cython.compiled:  # in C the field is an array already
            self.numbers = [0.0] * 32

    def aim(self, lane: int, start: list[float], end: list[float]) -> None:
        for index in range(min(len(start), 4)):
            at = (lane + index) & 15
            self.numbers[at], self.numbers[_CHANGE + at] = start[index], end[index] - start[index]


def pass_time(tree: Tree, dt: float) -> Any:
    """Let time pass for every tween of a tree, by its node's clock. Returns them, and those that are due to start."""
    steps: list[Any] | None = tree.in_order.get(TWEENED)
    if steps is None:
        payloads = STORE.payloads[TWEENED]
        steps = tree.in_order[TWEENED] = [each for row in tree.members.get(TWEENED, ()) for each in payloads[row]]
    due = []
    for each in steps:
        step: Progress = each
        space = governing_space(step.node)
        step.elapsed += dt * (1.0 if space is None else space.rate)
        if not step.started and step.elapsed >= -_SLACK:
            due.append(step)
    return steps, due


def set_steps(row: int, steps: list[Any]) -> None:
    """Say which tweens a node has now."""
    if steps:
        attach(row, TWEENED, steps)
    else:
        set_role(row, TWEENED, False)
    tree = tree_at(row)
    if tree is not None:
        tree.in_order.pop(TWEENED, None)  # where `pass_time` keeps its list


def due_to_start(steps: list[Any]) -> list[Progress]:
    due = []
    for each in steps:
        step: Progress = each
        if not step.started and step.elapsed >= -_SLACK:
            due.append(step)
    return due


def sort_out(steps: list[Any]) -> Any:
    """Those that have ended, each with how long ago; those under way; and of those, each one's share and curve."""
    ended: list[Any] = []
    moving: list[Any] = []
    shares: Doubles = np.empty(len(steps)).data
    curves: Ints = np.empty(len(steps), np.int32).data
    for each in steps:
        step: Progress = each
        if not (step.running and step.started and step.node.row):
            continue
        elapsed = max(step.elapsed, 0.0)
        if elapsed - step.duration * step.legs >= -_SLACK:
            ended.append((step, max(elapsed - step.duration * step.legs, 0.0)))
            continue
        trips = min(elapsed / step.duration, 4e18)
        whole: int = int(trips)
        back = step.yoyo and whole & 1 == 1
        shares[len(moving)], curves[len(moving)] = 1 - (trips - whole) if back else trips - whole, step.curve
        moving.append(step)
    return ended, moving, np.asarray(shares)[: len(moving)], np.asarray(curves)[: len(moving)]


def move(steps: list[Any], eased: Doubles) -> list[Any]:
    """Set the properties in each step's lanes. Returns those that have others to set, each with its eased share."""
    others = []
    for index in range(len(steps)):
        step: Progress = steps[index]
        share: float = eased[index]
        row, lanes = step.node.row, step.lanes
        if lanes & (1 << _X | 1 << _Y):
            x: float = _at(step, _X, share) if lanes >> _X & 1 else STORE.x[row]
            move_to(row, x, _at(step, _Y, share) if lanes >> _Y & 1 else STORE.y[row])
        if lanes >> _ROTATION & 1:
            rotate_to(row, _at(step, _ROTATION, share))
        if lanes >> _OPACITY & 1:
            fade_to(row, min(max(_at(step, _OPACITY, share), 0.0), 1.0))
        if lanes >> _SCALE & 1:
            scale_to(row, _at(step, _SCALE, share), _at(step, _SCALE + 1, share))
        if lanes >> _COLOR & 1:
            word: int = 0
            for channel in range(4):
                word |= _level(_at(step, _COLOR + channel, share)) << 8 * channel
            color_to(row, word)
            if step.node.label is not None:  # a material's colour would win
                override_color(step.node, True)
        if step.has_others:
            others.append((step, share))
    return others


@cython.cfunc
def _at(step: Progress, lane: int, share: float) -> float:
    return step.numbers[lane] + step.numbers[_CHANGE + lane] * share


@cython.cfunc
def _level(value: float) -> int:
    """As `round` gives it, halves to even, from 0 to 255."""
    value = min(max(value, 0.0), 255.0) + 0.5
    level: int = int(value)
    return level & ~1 if level == value else level
