"""Tweens. The kernel keeps their clocks and moves the commonest properties; easings are applied to all at once."""

from __future__ import annotations

import math
import reprlib
import weakref
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check
from pxengine.core.easing import EASINGS
from pxengine.kernel import roles, tweening
from pxengine.kernel.flags import TWEENED
from pxengine.kernel.hierarchy import tree_for
from pxengine.kernel.schema import Handle
from pxengine.kernel.tweening import LANES, Progress
from pxengine.nodes import layout, tween_values
from pxengine.nodes.tween_values import PARTS, Blend

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D

Ease = str | Callable[[float], float]

_CURVES = list(EASINGS.values())
_CURVE_IDS = {name: i for i, name in enumerate(EASINGS)}


class PxTween:
    """A change of some of a node's properties over time, as `node.tween` starts it."""

    __slots__ = ("__weakref__", "_blends", "_ease", "_node", "_on_end", "_progress", "_sequence", "_targets", "_timing")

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
        node.px_own_hooks()
        self._targets = tween_values.targets(node, properties)
        self._node, self._ease, self._on_end = weakref.ref(node), ease, on_end
        self._timing = duration, delay, rounds * (1 + yoyo), yoyo
        self._blends: list[Blend] = []
        self._progress: Progress | None = None  # while it runs
        self._sequence = _Sequence(self)

    @property
    def active(self) -> bool:
        """Whether this step is running or still to come."""
        steps = self._sequence.steps
        return self in steps and steps[0]._progress is not None and steps[0]._living() is not None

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
            if step._progress:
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
        node.px_own_hooks().tweens.append(self)
        duration, delay, legs, yoyo = self._timing
        curve = 0 if callable(self._ease) else _CURVE_IDS[self._ease]
        # Nodes own their `PxTween`s, so the weak reference keeps no tree alive.
        self._progress = Progress(weakref.ref(self), node.px_row, ago - delay, duration, legs, yoyo, curve)
        _list_progress(node)

    def _read_start(self) -> None:
        node = self._node()
        self._blends = [Blend(node, name, value) for name, value in self._targets.items()]
        self._choose_lanes()

    def _choose_lanes(self) -> None:
        if (progress := self._progress) is None:
            return
        progress.started, progress.lanes, progress.has_others = True, 0, False
        for blend in self._blends:
            if tween_values.has_lane(self._node(), blend.name) and not callable(self._ease):
                progress.aim(LANES[blend.name], blend.start, blend.end)
                progress.lanes |= 1 << LANES[blend.name]
            else:
                progress.has_others = True

    def _step(self, eased: float) -> None:
        """Set the properties that the kernel doesn't."""
        if callable(self._ease):
            eased = check.number("the result of ease", self._ease(eased))
        node = self._node()
        for blend in self._blends:
            progress = self._progress  # a setter may cancel it
            if progress and not (blend.name in LANES and progress.lanes >> LANES[blend.name] & 1):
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
            if sequence.steps and not sequence.steps[0]._progress:
                sequence.steps[0]._run(ago)
        if self._on_end is not None and node is not None:
            self._on_end()

    def _stop(self) -> None:
        progress, self._progress = self._progress, None
        if progress is not None:
            progress.running = False
            if (node := self._living()) is not None:
                node.px_hooks.tweens.remove(self)
                _list_progress(node)


class _Sequence:
    """The steps still to finish; the first is running."""

    __slots__ = ("cancelled", "steps")

    def __init__(self, first: PxTween) -> None:
        self.steps, self.cancelled = [first], False


def _list_progress(node: PxNode2D) -> None:
    tweening.set_steps(node.px_row, [tween._progress for tween in node.px_hooks.tweens])


def start(tween: PxTween) -> PxTween:
    tween._run()
    return tween


def cancel(node: Handle, names: Collection[str]) -> None:
    """Stop tweening the named properties, or with none all of them."""
    if names:
        take_over(node, {part for name in names for part in (name, *PARTS.get(name, ()))})
    for tween in () if names else own_tweens(node):
        tween.cancel()


def own_tweens(node: Handle) -> list[PxTween]:
    """Those that the user started, which a theme's transition is not."""
    running = node.px_hooks.tweens if node.px_hooks else ()
    return [tween for tween in running if not any(name.startswith("px_") for name in tween._targets)]


def take_over(node: Handle, names: Collection[str]) -> None:
    """Take properties from the node's running tweens. One that is left with none is cancelled."""
    for tween in list(node.px_hooks.tweens) if node.px_hooks else ():
        kept = {name: value for name, value in tween._targets.items() if name not in names}
        if len(kept) == len(tween._targets):
            continue
        if not kept:
            tween.cancel()
            continue
        tween._targets, tween._blends = kept, [blend for blend in tween._blends if blend.name in kept]
        if tween._progress and tween._progress.started:
            tween._choose_lanes()


def advance(root: Handle, dt: float) -> None:
    """Step every tween of a tree. One that raises is stopped; the others go on, and then the error is raised."""
    if not roles.has_members(tree_for(root), TWEENED):
        return
    (steps, due), errors = tweening.pass_time(layout.run(root), dt), list[Exception]()
    while steps:  # again for the next steps of sequences, which inherit the time left over
        steps = _pass(steps, due, errors)
        due = tweening.due_to_start(steps)
    if errors:
        raise errors[0]


def _pass(steps: list[Progress], due: list[Progress], errors: list[Exception]) -> list[Progress]:
    for step in due:
        _attempt(step, errors, PxTween._read_start)
    ended, moving, shares, curves = tweening.sort_out(steps)
    for curve in np.bincount(curves).nonzero()[0].tolist():
        if curve:
            which = curves == curve
            shares[which] = _CURVES[curve](shares[which])
    for step, eased in tweening.move(moving, shares):
        _attempt(step, errors, PxTween._step, eased)
    following: list[PxTween] = []
    for step, ago in ended:
        following += tween._sequence.steps[1:2] if (tween := step.owner()) else ()
        _attempt(step, errors, PxTween._end, ago)
    return [tween._progress for tween in following if tween._progress and tween._living()]


def _attempt(step: Progress, errors: list[Exception], action: Callable[..., None], *args: float) -> None:
    """Run users' code. If it raises, that tween stops, and the others go on."""
    tween = step.owner()
    if tween is not None and step.running and tween._living() is not None:
        try:
            action(tween, *args)
        except Exception as error:
            errors.append(error)
            if step.running:
                tween.cancel()
