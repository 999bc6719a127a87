"""Fixed steps, and drawing nodes between the last two of them."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Protocol, TypeGuard, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.kernel import flags, gliding, roles
from pxengine.kernel.hierarchy import row_of, tree_for
from pxengine.kernel.schema import Tree
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.animation.keywords import PxFixedStepNodeKeywords
    from pxengine.nodes.array import PxNodeArray


class MeshArray(Protocol):
    """A `PxMeshArray`, which blends its own columns."""

    def px_glide(self, stepper: PxFixedStepNode | None) -> None: ...
    def px_snapshot(self) -> None: ...


class PxFixedStepNode(PxNode2D):
    """Calls `on_step(dt)` at a steady `rate`, and draws the nodes that it tracks between their last two steps.

    Position, rotation and scale glide at any frame rate, one step behind; what you read of a node is always what you
    set. Its inherited `time_scale` slows or pauses the steps.
    If you have a fixed loop of your own, give no `on_step`, call `snapshot` before each step, and set `alpha`.
    """

    __slots__ = ("_alpha", "_glides", "_max_steps", "_meshes", "_on_step", "_rate")

    def __init__(
        self, on_step: Callable[[float], object] | None = None, **properties: Unpack[PxFixedStepNodeKeywords]
    ) -> None:
        if on_step is not None:  # a subclass may define it as a method
            self.on_step = on_step
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        super().px_prepare()
        self._on_step: Callable[[float], object] | None = None
        self._rate, self._max_steps, self._alpha = 60.0, 8, 0.0
        self._glides = gliding.Glides(self.px_row)
        self._meshes: set[MeshArray] = set()
        self.px_set_ticking(True)
        roles.set_role(self.px_row, flags.STEPS, True)

    def px_release(self) -> None:
        super().px_release()
        self._glides.clear()
        self._meshes.clear()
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

    def track(self, target: PxNode2D | PxNodeArray | MeshArray) -> None:
        """Interpolate a node with its children, an array of nodes or a `PxMeshArray`, from the next step on."""
        glides = self._own_glides()
        if not _is_mesh_array(target):
            glides.track(_rows_of(target))
        elif target not in self._meshes:
            target.px_glide(self)
            self._meshes.add(target)

    def untrack(self, target: PxNode2D | PxNodeArray | MeshArray) -> None:
        """Draw it where it is again."""
        glides = self._own_glides()
        if not _is_mesh_array(target):
            glides.untrack(_rows_of(target))
        elif target in self._meshes:
            target.px_glide(None)
            self._meshes.remove(target)

    def teleport(self, target: PxNode2D | PxNodeArray | MeshArray) -> None:
        """Let it jump in this step rather than glide. Call it before or after moving it."""
        if not _is_mesh_array(target):
            gliding.teleport(_rows_of(target))
        elif target in self._meshes:
            target.px_glide(self)

    def snapshot(self) -> None:
        """Note where the tracked nodes are, as a step begins. It is done for you before each `on_step`."""
        self._own_glides().snapshot()
        for meshes in self._meshes:
            meshes.px_snapshot()

    def _own_glides(self) -> gliding.Glides:
        row_of(self)
        return self._glides

    def px_tick(self, dt: float, rate: float) -> None:
        super().px_tick(dt, rate)
        if self.on_step is None:
            return
        owed = self._alpha + dt * rate * self._rate
        steps = math.floor(owed + 1e-9)
        self._alpha = max(owed - steps, 0.0)
        for _ in range(min(steps, self._max_steps)):
            if not self.destroyed and self.on_step is not None:  # an earlier step may have changed either
                self.snapshot()
                self.on_step(1 / self._rate)


def _is_mesh_array(target: object) -> TypeGuard[MeshArray]:
    return hasattr(target, "px_glide")


def _rows_of(target: object) -> Array:
    if isinstance(target, PxNode2D):
        return np.array([target.px_row], np.int32)
    from pxengine.nodes.array import PxNodeArray  # it loads the sprite sheets

    if isinstance(target, PxNodeArray):
        return target.px_rows()
    raise TypeError(f"target must be a node, a PxNodeArray or a PxMeshArray, not {reprlib.repr(target)}")


def between_steps(root: PxNode2D, canvas: Any) -> AbstractContextManager[None]:
    """Inside this, the tracked nodes of a tree are laid out where they are to be drawn."""
    tree = tree_for(root)
    return _swapped(root, tree, canvas) if roles.has_members(tree, flags.STEPS) else nullcontext()


@contextmanager
def _swapped(root: PxNode2D, tree: Tree, canvas: Any) -> Iterator[None]:
    swapped: list[gliding.Glides] = []
    try:
        for stepper in layout.nodes_with(tree, flags.STEPS):
            if stepper._glides.swap_in(tree, stepper._alpha):
                swapped.append(stepper._glides)
        if swapped:
            _follow(root, tree, canvas)
        yield
    finally:
        for glides in swapped:
            glides.swap_out()
        if swapped and roles.has_members(tree, flags.WORLD):
            layout.request_pass(root)


def _follow(root: PxNode2D, tree: Tree, canvas: Any) -> None:
    """Cameras that follow, and particles left behind, must go by what is drawn."""
    if roles.has_members(tree, flags.WORLD):
        layout.request_pass(root)
    for role in (flags.WORLD, flags.TRAILS):
        for node in layout.nodes_with(layout.run(root), role):
            node.px_before_draw(canvas)
    layout.run(root)
