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
from pxengine.gpu.table import Table
from pxengine.nodes import clock, layout, spaces, store, views
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.columns import ColumnSet
from pxengine.nodes.handle import node_at
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.particles import trailing
from pxengine.nodes.store import TABLES

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

TRACKED = ColumnSet()
_slot = store.NODES.column(np.int32)  # by node: its row here, or 0
_node = TRACKED.column(np.int32)
_stepper = TRACKED.column(np.int32)
_BEFORE = (TRACKED.column(complex), TRACKED.column(float), TRACKED.column(complex))
_NOW = (store.position, store.rotation, store.scale)
_glides = TRACKED.marks()  # not so until the first step, nor after a teleport
_steppers = store.NODES.marks()


def _forget(slots: Array) -> None:
    _slot.array[_node.array[slots]] = 0
    TRACKED.release(slots)


def _on_release(rows: Array) -> None:
    if _steppers.array[rows].any():
        _forget(np.isin(_stepper.array, rows[_steppers.array[rows]]).nonzero()[0])
    store.release_slots(TRACKED, _slot.array[rows])


store.on_release.append(_on_release)


class PxFixedStepNode(PxNode2D):
    """Calls `on_step(dt)` at a steady `rate`, and draws the nodes that it tracks between their last two steps.

    Position, rotation and scale glide at any frame rate, one step behind; what you read of a node is always what you
    set. Its inherited `time_scale` slows or pauses the steps.
    If you have a fixed loop of your own, give no `on_step`, call `snapshot` before each step, and set `alpha`.
    """

    __slots__ = ("_alpha", "_max_steps", "_on_step", "_rate")

    def __init__(self, on_step: Callable[[float], object] | None = None, **properties: Any) -> None:
        if on_step is not None:  # a subclass may define it as a method
            self.on_step = on_step
        super().__init__(**properties)

    def _prepare(self) -> None:
        super()._prepare()
        self._on_step: Callable[[float], object] | None = None
        self._rate, self._max_steps, self._alpha = 60.0, 8, 0.0
        for marks in (clock.updating, clock.preparing_last, _steppers):
            marks.flags[self._row] = 1

    def _release(self) -> None:
        super()._release()
        _OVERLAY.lift()
        self._on_step = None

    @property
    def on_step(self) -> Callable[[float], object] | None:
        """Your simulation, called with `1 / rate`; or None."""
        return self._on_step

    @on_step.setter
    def on_step(self, value: Callable[[float], object] | None) -> None:
        check.optional(check.function)("on_step", value)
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
        if self.on_step is None:
            return
        owed = self._alpha + dt * rate * self._rate
        steps = math.floor(owed + 1e-9)
        self._alpha = max(owed - steps, 0.0)
        for _ in range(min(steps, self._max_steps)):
            if not self.destroyed and self.on_step is not None:  # an earlier step may have changed either
                self.snapshot()
                self.on_step(1 / self._rate)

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
        if clock.marked_nodes(_steppers, self._top()._row)[-1] is not self:
            return  # one pass serves them all, as one's nodes may be under another's
        steppers: list[Any] = [node_at(row) for row in _steppers.array.nonzero()[0].tolist()]
        parts = zip(*(each._between() for each in steppers if each and each.canvas is canvas), strict=True)
        _OVERLAY.lay(canvas, *(np.concatenate(each) for each in parts))


def _rows_of(target: object) -> Array:
    if isinstance(target, PxNodeArray):
        return expand(target._live())
    if isinstance(target, PxNode2D):
        return np.array([operator.index(target._row)])
    raise TypeError(f"target must be a node or a PxNodeArray, not {reprlib.repr(target)}")


class _Overlay:
    """Values that stand in the GPU's tables alone, in place of the scene's own, until the next update or draw."""

    def __init__(self) -> None:
        self._rows: Array = NO_ROWS
        self._replaced: list[tuple[Table, Array, Array, Array]] = []  # table, rows, what shows, what is real

    def lift(self, *_: object) -> None:
        if not len(self._rows):
            return
        for table, rows, shown, real in self._replaced:
            words = _words(table)
            untouched = (words[rows] == shown).all(axis=1)  # layout may have written something newer
            words[rows[untouched]] = real[untouched]
            table.touch(rows)
        store.moved.array[self._rows] |= store.NODES.taken.array[self._rows]
        self._rows, self._replaced = NO_ROWS, []

    def lay(self, canvas: PxCanvas2D, rows: Array, place: Array, turn: Array, scale: Array) -> None:
        self.lift()
        if not len(rows):
            return
        layout.run()
        self._rows = rows
        # A plain leaf concerns nothing else. Otherwise children, clips, cameras and followers must all see the values.
        watched = TABLES.views.used > 1 or layout.hooks.followers or trailing.array[rows].any()
        if watched or spaces.space.array[rows].any():
            self._lay_out_twice(canvas, rows, (place, turn, scale))
            return
        motion, where = TABLES.motion.data, compact(rows) if (np.diff(rows) > 0).all() else rows
        motion["position"][where] = store.anchor_point.array[where] + place
        motion["rotation"][where], motion["scale"][where] = turn - 360 * np.rint(turn / 360), scale
        TABLES.motion.touch(where)

    def _lay_out_twice(self, canvas: PxCanvas2D, rows: Array, values: Sequence[Array]) -> None:
        real = [column.array[rows] for column in _NOW]
        try:
            _lay_out(rows, values)
            # Cameras that follow, and particles left behind, must go by what is drawn.
            for row in [*views.node.array[views.is_window.array].tolist(), *trailing.array.nonzero()[0].tolist()]:
                if (node := node_at(row)) is not None and node.canvas is canvas:
                    node._before_draw(canvas)
            layout.run()
            tables = TABLES.motion, TABLES.spaces, TABLES.clips, TABLES.views
            kept = [(table, _words(table)[: table.used].copy()) for table in tables]
        finally:
            _lay_out(rows, real)
        for table, shown in kept:
            words = _words(table)
            differing = (words[: len(shown)] != shown).any(axis=1).nonzero()[0]
            self._replaced.append((table, differing, shown[differing], words[differing]))
            words[differing] = shown[differing]
            table.touch(differing)


def _words(table: Table) -> Array:
    return table.data.view(np.uint64).reshape(len(table.data), -1)


def _lay_out(rows: Array, values: Sequence[Array]) -> None:
    for column, value in zip(_NOW, values, strict=True):
        column.array[rows] = value
    store.moved.array[rows] = True
    layout.run()


_OVERLAY = _Overlay()
clock.systems.insert(0, _OVERLAY.lift)
