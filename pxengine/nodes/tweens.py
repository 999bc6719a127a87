"""Tweens. Their clocks and easings advance in array passes, and so do the properties that live in columns."""

from __future__ import annotations

import math
import reprlib
import weakref
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.easing import EASINGS
from pxengine.nodes import clock, layout, spaces, store, tween_values
from pxengine.nodes.columns import ColumnSet
from pxengine.nodes.handle import Handle
from pxengine.nodes.tree import FOREST
from pxengine.nodes.tween_values import BITS, LANES, OTHER, Blend

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D

Ease = str | Callable[[float], float]

_CURVES = list(EASINGS.values())
_CURVE_IDS = {name: i for i, name in enumerate(EASINGS)}
_STARTED = OTHER << 1
_SLACK = 1e-9  # ten steps of 0.1 s are a second

# A row for each running step. Nodes own the `PxTween`s, so nothing here keeps a tree alive.
RUNNING = ColumnSet()
_owner = RUNNING.column(object, None)  # a weak reference
_node = RUNNING.column(np.intp)
_elapsed = RUNNING.column(float)  # negative during the delay
_duration = RUNNING.column(float)
_legs = RUNNING.column(float)  # trips there or back in all
_yoyo = RUNNING.column(bool)
_curve = RUNNING.column(np.uint8)
_mask = RUNNING.column(np.uint8)  # 0 until the start values are read
_start = RUNNING.column(float, width=tween_values.WIDTH)
_change = RUNNING.column(float, width=tween_values.WIDTH)
_live = RUNNING.marks()


class PxTween:
    """A change of some of a node's properties over time, as `node.tween` starts it."""

    __slots__ = ("__weakref__", "_blends", "_ease", "_node", "_on_end", "_sequence", "_slot", "_targets", "_timing")

    def __init__(
        self,
        node: PxNode2D,
        duration: float,
        ease: Ease,
        delay: float,
        on_end: Callable[[], object] | None,
        loop: bool | int,
        yoyo: bool,
        properties: dict[str, Any],
    ) -> None:
        duration, delay, yoyo = (
            check.length("duration", duration),
            check.length("delay", delay),
            check.flag("yoyo", yoyo),
        )
        rounds = math.inf if loop is True else 1 if loop is False else check.integer("loop", loop, 1)
        if duration == 0 and rounds == math.inf:
            raise ValueError("a tween that loops for ever needs a duration above 0")
        if on_end is not None:
            check.function("on_end", on_end)
        if not callable(ease):
            ease = check.choice("ease", ease.replace("-", "_") if isinstance(ease, str) else ease, EASINGS)
        node._own_hooks()
        self._targets = tween_values.targets(node, properties)
        self._node, self._ease, self._on_end = weakref.ref(node), ease, on_end
        self._timing = duration, delay, rounds * (1 + yoyo), yoyo
        self._blends: list[Blend] = []
        self._slot = 0
        self._sequence = _Sequence(self)

    @property
    def active(self) -> bool:
        """Whether this step is running or still to come."""
        steps = self._sequence.steps
        return self in steps and steps[0]._slot != 0 and steps[0]._living() is not None

    def then(
        self,
        duration: float = 0.25,
        *,
        node: PxNode2D | None = None,
        ease: Ease = "linear",
        delay: float = 0.0,
        on_end: Callable[[], object] | None = None,
        loop: bool | int = False,
        yoyo: bool = False,
        **properties: Any,
    ) -> PxTween:
        """Add a step to the end of the sequence, on this node or another `node`, and return it. See `tween`."""
        if node is not None and not isinstance(node, Handle):
            raise TypeError(f"node must be a node, not {reprlib.repr(node)}")
        node = node or self._living()
        if node is None:
            return self
        step, sequence = PxTween(node, duration, ease, delay, on_end, loop, yoyo, properties), self._sequence
        step._sequence = sequence
        if not sequence.cancelled:
            sequence.steps.append(step)
            if len(sequence.steps) == 1:
                step._run()
        return step

    def cancel(self) -> None:
        """Stop the whole sequence where it is. No `on_end` is called."""
        sequence = self._sequence
        if sequence.steps:
            sequence.steps[0]._stop()
            sequence.steps, sequence.cancelled = [], True

    def finish(self) -> None:
        """Jump to the end of the whole sequence now, calling each `on_end`."""
        for step in list(self._sequence.steps):
            if step._slot:
                step._end(0.0)

    def _living(self) -> PxNode2D | None:
        node = self._node()
        return None if node is None or node.destroyed else node

    def _run(self, ago: float = 0.0) -> None:
        """Take the properties over from other tweens, and start the clock."""
        node = self._living()
        if node is None:
            self.cancel()
            return
        take_over(node, self._targets)
        node._own_hooks().tweens.append(self)
        self._slot = slot = RUNNING.claim()
        _duration.flat[slot], delay, _legs.flat[slot], _yoyo.flat[slot] = self._timing
        _owner.flat[slot], _node.flat[slot], _elapsed.flat[slot] = weakref.ref(self), node._row, ago - delay
        _curve.flat[slot] = 0 if callable(self._ease) else _CURVE_IDS[self._ease]
        _live.flags[slot] = 1

    def _read_start(self) -> None:
        node, slot = self._node(), self._slot
        self._blends = [Blend(node, name, value) for name, value in self._targets.items()]
        for blend in self._blends:
            if blend.name in LANES and tween_values.in_column(node, blend.name):
                at = slot * tween_values.WIDTH + LANES[blend.name].start
                for i, (start, end) in enumerate(zip(blend.start, blend.end, strict=True), at):
                    _start.flat[i], _change.flat[i] = start, end - start
        self._write_mask()

    def _write_mask(self) -> None:
        node, mask = self._node(), _STARTED
        for name in self._targets:
            mask |= BITS[name] if tween_values.in_column(node, name) and not callable(self._ease) else OTHER
        _mask.flat[self._slot] = mask

    def _step(self, eased: float) -> None:
        """Set the properties that no array pass does."""
        if callable(self._ease):
            eased = check.number("the result of ease", self._ease(eased))
        node, slot = self._node(), self._slot
        for blend in self._blends:
            if self._slot and not _mask.flat[slot] & BITS.get(blend.name, 0):  # a setter may cancel it
                blend.apply(node, eased)

    def _end(self, ago: float) -> None:
        node, sequence, (_, _, _, yoyo) = self._living(), self._sequence, self._timing
        final = {blend.name: blend.first for blend in self._blends} if yoyo else self._targets
        self._stop()
        del sequence.steps[0]
        try:
            for name, value in final.items():
                if node is not None and not node.destroyed:
                    setattr(node, name, value)
        finally:
            if sequence.steps and not sequence.steps[0]._slot:
                sequence.steps[0]._run(ago)
        if self._on_end is not None and node is not None:
            self._on_end()

    def _stop(self) -> None:
        slot, self._slot = self._slot, 0
        if slot:
            RUNNING.release(slice(slot, slot + 1))
            node = self._node()
            if node is not None and node._hooks is not None:
                node._hooks.tweens.remove(self)


class _Sequence:
    """The steps still to finish; the first is running."""

    __slots__ = ("cancelled", "steps")

    def __init__(self, first: PxTween) -> None:
        self.steps, self.cancelled = [first], False


def take_over(node: Handle, names: Collection[str]) -> None:
    """Take properties from the node's running tweens. One that is left with none is cancelled."""
    for tween in list(node._hooks.tweens) if node._hooks else ():
        kept = {name: value for name, value in tween._targets.items() if name not in names}
        if len(kept) == len(tween._targets):
            continue
        if not kept:
            tween.cancel()
            continue
        tween._targets, tween._blends = kept, [blend for blend in tween._blends if blend.name in kept]
        if _mask.flat[tween._slot]:
            tween._write_mask()


def _forget(rows: Array) -> None:
    if _live:
        slots = np.isin(_node.array, rows).nonzero()[0]
        for tween in filter(None, _tweens(slots)):
            tween.cancel()
        RUNNING.release(slots)


def _advance(root: int, dt: float) -> None:
    if not _live:
        return
    layout.run()  # first, as it may free tweens
    slots = _live.array.nonzero()[0]
    slots = slots[FOREST.within(_node.array[slots], root)]
    if not len(slots):
        return
    _elapsed.array[slots] += dt * spaces.clock.array[spaces.inherited(_node.array[slots])].real
    errors: list[Exception] = []
    while len(slots):  # again for the next steps of sequences, which inherit the time left over
        slots = _pass(slots, errors)
    if errors:
        raise errors[0]


def _pass(slots: Array, errors: list[Exception]) -> Array:
    slots = slots[_elapsed.array[slots] >= -_SLACK]
    if len(fresh := slots[_mask.array[slots] == 0]):
        for tween in _tweens(fresh):
            _attempt(tween, errors, tween._read_start)
        slots = slots[_mask.array[slots] != 0]
    elapsed, duration = np.maximum(_elapsed.array[slots], 0), _duration.array[slots]
    over = elapsed - duration * _legs.array[slots]
    done = over >= -_SLACK
    ending = list(zip(_tweens(slots[done]), np.maximum(over[done], 0).tolist(), strict=True))
    if ending:
        slots, elapsed, duration = slots[~done], elapsed[~done], duration[~done]
    if len(slots):
        _move(slots, np.minimum(elapsed / duration, 2.0**62), errors)
    following: list[PxTween] = []
    for tween, ago in ending:
        following += tween._sequence.steps[1:2]
        _attempt(tween, errors, tween._end, ago)
    return np.array([step._slot for step in following if step._slot and step._living()], np.intp)


def _move(slots: Array, trips: Array, errors: list[Exception]) -> None:
    whole = trips.astype(np.int64)  # `%` on floats is many times slower
    eased = trips - whole
    eased = np.where(_yoyo.array[slots] & (whole & 1 == 1), 1 - eased, eased)
    curves, masks = _curve.array[slots], _mask.array[slots]
    for curve in np.bincount(curves).nonzero()[0].tolist():
        if curve:
            which = curves == curve
            eased[which] = _CURVES[curve](eased[which])
    values = _change.array.take(slots, axis=0)
    values *= eased[:, None]
    values += _start.array.take(slots, axis=0)
    tween_values.write_columns(_node.array[slots], masks, values)
    others = (masks & OTHER).nonzero()[0]
    for tween, amount in zip(_tweens(slots[others]), eased[others].tolist(), strict=True):
        _attempt(tween, errors, tween._step, amount)


def _tweens(slots: Array) -> list[PxTween]:
    return [ref() for ref in _owner.array[slots].tolist()]


def _attempt(tween: PxTween, errors: list[Exception], action: Callable[..., None], *args: float) -> None:
    """Run users' code. If it raises, that tween stops, and the others go on."""
    if tween._slot and tween._living() is not None:
        try:
            action(*args)
        except Exception as error:
            errors.append(error)
            if tween._slot:
                tween.cancel()


store.on_release.append(_forget)
clock.systems.append(_advance)
