"""Fixed steps, and drawing nodes between the last two of them."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import NO_ROWS, Array, Rows, compact, expand
from pxengine.scene import clock, layout, spaces, store
from pxengine.scene.array import PxNodeArray
from pxengine.scene.columns import ColumnSet
from pxengine.scene.node import PxNode2D
from pxengine.scene.store import TABLES
from pxengine.scene.tree import FOREST

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

TRACKED = ColumnSet()
_slot = store.NODES.column(np.int32)  # by node: its row here, or 0
_node = TRACKED.column(np.int32)
_stepper = TRACKED.column(np.int32)
_BEFORE = (TRACKED.column(complex), TRACKED.column(float), TRACKED.column(complex))
_NOW = (store.position, store.rotation, store.scale)
_glides = TRACKED.marks()  # not so until the first step, nor after a teleport
_displaced = store.NODES.marks()  # the GPU has it somewhere other than where it is
_steppers = store.NODES.marks()


def _forget(slots: Array) -> None:
    rows = _node.array[slots]
    store.moved.array[rows] |= _displaced.array[rows]
    _slot.array[rows], _displaced.array[rows] = 0, False
    TRACKED.release(slots)


def _on_release(rows: Array) -> None:
    if _steppers.array[rows].any():
        _forget(np.isin(_stepper.array, rows[_steppers.array[rows]]).nonzero()[0])
    store.release_slots(TRACKED, _slot.array[rows])


store.on_release.append(_on_release)


class PxFixedStepNode(PxNode2D):
    """Calls `on_step(dt)` at a steady `rate`, and draws the nodes that it tracks between their last two steps.

    Position, rotation and scale glide at any frame rate, one step behind; what you read of a node is always what you
    set. Add it anywhere in the tree: its inherited `time_scale` slows or pauses the steps. If you have a fixed loop of
    your own, give no `on_step`, call `snapshot` before each step, and set `alpha` before drawing.
    """

    __slots__ = ("_alpha", "_max_steps", "_on_step", "_rate")

    def __init__(self, on_step: Callable[[float], object] | None = None, **properties: Any) -> None:
        self.on_step = on_step
        super().__init__(**properties)

    def _prepare(self) -> None:
        super()._prepare()
        self._on_step: Callable[[float], object] | None = None
        self._rate, self._max_steps, self._alpha = 60.0, 8, 0.0
        for marks in (clock.updating, clock.preparing, _steppers):
            marks.flags[self._row] = 1

    def _release(self) -> None:
        super()._release()
        self._on_step = None

    @property
    def on_step(self) -> Callable[[float], object] | None:
        """Your simulation, called with `1 / rate`; or None."""
        return self._on_step

    @on_step.setter
    def on_step(self, value: Callable[[float], object] | None) -> None:
        if value is not None and not callable(value):
            raise TypeError(f"on_step must be callable, not {reprlib.repr(value)}")
        self._on_step = value

    @property
    def rate(self) -> float:
        """Steps a second; 60 at first."""
        return self._rate

    @rate.setter
    def rate(self, value: float) -> None:
        self._rate = check.positive("rate", value, 1e6)

    @property
    def max_steps(self) -> int:
        """The most steps in one update, 8 at first. Time beyond them is dropped, so a stall can't snowball."""
        return self._max_steps

    @max_steps.setter
    def max_steps(self, value: int) -> None:
        self._max_steps = check.integer("max_steps", value, 1)

    @property
    def alpha(self) -> float:
        """How far the picture is from the step before last, 0, to the last, 1."""
        return self._alpha

    @alpha.setter
    def alpha(self, value: float) -> None:
        self._alpha = check.fraction("alpha", value)

    def track(self, target: PxNode2D | PxNodeArray) -> None:
        """Interpolate a node, or an array of them, from the next step on. Children come along with their parent."""
        own, rows = operator.index(self._row), np.unique(_rows_of(target))
        new = rows[_slot.array[rows] == 0]
        _slot.array[new] = TRACKED.claim() if len(new) == 1 else TRACKED.claim_many(len(new))
        _node.array[_slot.array[rows]], _stepper.array[_slot.array[rows]] = rows, own

    def untrack(self, target: PxNode2D | PxNodeArray) -> None:
        """Draw it where it is again."""
        slots = _slot.array[_rows_of(target)]
        _forget(slots[_stepper.array[slots] == operator.index(self._row)])

    def teleport(self, target: PxNode2D | PxNodeArray) -> None:
        """Let it jump in this step rather than glide. Call it before or after moving it."""
        _glides.array[_slot.array[_rows_of(target)]] = False

    def snapshot(self) -> None:
        """Note where the tracked nodes are, as a step begins. It is done for you before each `on_step`."""
        slots = self._tracked()
        rows = _node.array[slots].astype(np.intp)
        for before, now in zip(_BEFORE, _NOW, strict=True):
            before.array[slots] = now.array.take(rows)
        _glides.array[slots] = True

    def _tracked(self) -> Rows:
        return compact((_stepper.array == operator.index(self._row)).nonzero()[0])

    def _tick(self, dt: float, rate: float) -> None:
        super()._tick(dt, rate)
        if self._on_step is None:
            return
        owed = self._alpha + dt * rate * self._rate
        steps = math.floor(owed + 1e-9)
        self._alpha = max(owed - steps, 0.0)
        for _ in range(min(steps, self._max_steps)):
            if self._on_step is not None:  # a step may have destroyed this node
                self.snapshot()
                self._on_step(1 / self._rate)

    def _between(self) -> tuple[Array, ...]:
        """The tracked nodes that are under way, and their position, rotation and scale on screen."""
        slots = self._tracked()
        rows = _node.array[slots].astype(np.intp)
        (from_place, from_turn, from_scale), back = (column.array[slots] for column in _BEFORE), 1 - self._alpha
        place, turn, scale = (column.array.take(rows) for column in _NOW)
        moving = _glides.array[slots] & ((place != from_place) | (turn != from_turn) | (scale != from_scale))
        arc = turn - from_turn
        arc -= 360 * np.rint(arc / 360)
        sides, from_sides = scale.view(np.float64), from_scale.view(np.float64)
        from_sides = np.where(sides * from_sides < 0, -from_sides, from_sides)  # a mirror flip is instant
        scale = (sides + (from_sides - sides) * back).view(np.complex128)
        values = rows, place + (from_place - place) * back, turn - arc * back, scale
        return values if moving.all() else tuple(each[moving] for each in values)

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        root = canvas.root._row
        steppers = clock.marked_nodes(_steppers, root)
        if steppers[-1] is self:  # one pass serves them all, as one's nodes may be under another's
            parts = zip(*(stepper._between() for stepper in steppers), strict=True)
            _show(root, *(np.concatenate(each) for each in parts))


def _rows_of(target: object) -> Array:
    if isinstance(target, PxNodeArray):
        return expand(target._live())
    if isinstance(target, PxNode2D):
        return np.array([operator.index(target._row)])
    raise TypeError(f"target must be a node or a PxNodeArray, not {reprlib.repr(target)}")


def _show(root: int, rows: Array, place: Array, turn: Array, scale: Array) -> None:
    """Put these values in the GPU's tables alone."""
    stale = _displaced.array.nonzero()[0] if _displaced else NO_ROWS
    stale = stale[FOREST.within(stale, root)]
    _displaced.array[stale] = False
    _displaced.array[rows] = True
    store.moved.array[stale[~_displaced.array[stale]]] = True
    layout.run()
    composed = spaces.space.array[rows] != 0
    if composed.any():
        _compose(rows[composed], (place[composed], turn[composed], scale[composed]))
    if len(rows):
        motion = TABLES.motion.data
        motion["position"][rows] = store.anchor_point.array[rows] + place
        motion["rotation"][rows], motion["scale"][rows] = turn - 360 * np.rint(turn / 360), scale
        TABLES.motion.touch(rows)


def _compose(rows: Array, values: Sequence[Array]) -> None:
    """Lay out nodes that have spaces twice: with `values` for the GPU, and as they are for everyone who asks."""
    real = [column.array[rows] for column in _NOW]
    _lay_out(rows, values)
    kept = [(table, table.data[: table.used].copy()) for table in (TABLES.spaces, TABLES.clips, TABLES.views)]
    _lay_out(rows, real)
    for table, data in kept:
        table.data[: len(data)] = data


def _lay_out(rows: Array, values: Sequence[Array]) -> None:
    for column, value in zip(_NOW, values, strict=True):
        column.array[rows] = value
    store.moved.array[rows] = True
    layout.run()
