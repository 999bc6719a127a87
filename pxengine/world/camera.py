"""The 2D camera."""

from __future__ import annotations

import cmath
import math
import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.core.field import Field
from pxengine.core.vector import Pair, Vec2
from pxengine.kernel import appearance, flags, queries, roles
from pxengine.kernel.c_types import Affine, Point
from pxengine.kernel.views import view_of
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.world import places
from pxengine.world.follow import trail

if TYPE_CHECKING:
    from pxengine.world.keywords import PxCamera2DKeywords

Rect = tuple[float, float, float, float]


class Aim(NamedTuple):
    """How a camera shows its world."""

    transform: Affine  # from the world to its box
    snaps: bool  # to whole pixels
    eye: Point  # the point in the middle


def _frame(world: PxNode2D) -> Array:
    """From a world's box to the canvas."""
    return np.array(view_of(world.px_row).frame).view(complex)  # type: ignore[union-attr]


def _factor(name: str, value: Any) -> float:
    return check.number(name, check.positive(name, value), 1e-9, 1e9)


def _size(name: str, value: Any) -> Vec2:
    return Vec2(*(_factor(name, side) for side in check.point(name, value)))


def _extent(name: str, value: Any) -> Vec2:
    return Vec2(*check.pair(name, value, 0, check.LIMIT))


def _bounds(name: str, value: Any) -> Rect:
    if not isinstance(value, (tuple, list, np.ndarray)) or len(value) != 4:
        kind = ValueError if isinstance(value, (tuple, list, np.ndarray)) else TypeError
        raise kind(f"{name} must be (min x, min y, max x, max y) or None, not {reprlib.repr(value)}")
    x0, y0, x1, y1 = (float(v) if v in (math.inf, -math.inf) else check.coordinate(name, v) for v in value)
    if not (x1 - x0 >= 0 and y1 - y0 >= 0):
        raise ValueError(f"{name} must have each minimum before its maximum, not {reprlib.repr(value)}")
    return x0, y0, x1, y1


def _confine(middle: float, reach: float, low: float, high: float) -> float:
    return (low + high) / 2 if 2 * reach >= high - low else min(max(middle, low + reach), high - reach)


class PxCamera2D(PxNode2D):
    """Add it to a `PxWorld` to show that world. `position` is the point in the middle, and `rotation` turns the camera.

    Moving, turning or zooming it lays out nothing.
    """

    __slots__ = ("_follow", "_goal", "_step", "px_values")

    zoom = Field[float](1.0, _factor, "Magnification: 2 shows things twice as large.")
    pixels_per_unit = Field[float](1.0, _factor, "Pixels of art in a unit of the world.")
    half_height = Field[float | None](
        None, check.optional(_factor), "World units from the middle to the top at a `zoom` of 1, or None."
    )
    reference_size = Field[Vec2 | None, Pair | None](
        None, check.optional(_size), "Pixels of art that must fit in the world's box at a `zoom` of 1, or None."
    )
    pixel_perfect = Field[bool](
        False, check.flag, "Whether a pixel of art is rounded down to n or 1/n pixels, and the view keeps to the grid."
    )
    bounds = Field[Any, Sequence[float] | None](
        None, check.optional(_bounds), "(min x, min y, max x, max y) that the view stays inside, or None."
    )
    priority = Field[int](0, check.integer, "The enabled camera with the highest is used; among equals, the last.")
    enabled = Field[bool](True, check.flag, "False leaves the world to its other cameras.")
    offset = Field[Vec2, Pair](
        Vec2(0.0, 0.0), check.point, "Where to look, in world units from the followed node's pivot."
    )
    dead_zone = Field[Vec2, Pair](
        Vec2(0.0, 0.0), _extent, "The size of a box, in world units, in which the followed node moves freely."
    )
    damping = Field[float](0.0, check.length, "Seconds in which following closes 63% of a gap; 0 keeps up exactly.")

    if TYPE_CHECKING:

        def __init__(self, /, **properties: Unpack[PxCamera2DKeywords]) -> None: ...

    def px_prepare(self) -> None:
        super().px_prepare()
        self.px_values: dict[str, Any] = {}
        self._follow: PxNode2D | None = None
        self._goal: complex | None = None  # where following last aimed
        self._step: tuple[complex, complex, float, complex] | None = None  # its start, first goal, length and end
        roles.set_role(self.px_row, flags.CAMERA, True)
        appearance.set_unseen(self)

    def px_release(self) -> None:
        super().px_release()
        self._follow = None

    def px_field_changed(self, name: str) -> None:
        if not self.destroyed:
            layout.request_pass(self)  # the worlds are aimed afresh; nothing is laid out

    @property
    def follow(self) -> PxNode2D | None:
        """The node that the camera moves after on every `canvas.update`, or None."""
        if self._follow is not None and self._follow.destroyed:
            self._follow = None
        return self._follow

    @follow.setter
    def follow(self, value: PxNode2D | None) -> None:
        if value is not None and not isinstance(value, PxNode2D):
            raise TypeError(f"follow must be a node or None, not {reprlib.repr(value)}")
        if value is self:
            raise ValueError("a camera can't follow itself")
        if value is not self._follow:
            self._follow, self._step = value, None
            self._goal = self._find_goal()
            self.px_set_ticking(True)

    def snap(self) -> None:
        """Jump to the followed node, as at the start of a level or after a teleport."""
        if (goal := self._find_goal()) is not None:
            self._goal, self._step = goal, None
            self._move_to(goal)

    @property
    def center(self) -> Vec2:
        """The world point in the middle of the view: `position`, kept within `bounds`."""
        return Vec2(*self._aim(self._laid_out_world()).eye)

    @property
    def visible_bounds(self) -> Rect:
        """(min x, min y, max x, max y) around what the camera shows of its world."""
        world = self._laid_out_world()
        width, height = queries.local_size(world)
        corners = affine.apply(_frame(world), np.array([0, width, 1j * height, complex(width, height)]))
        seen = affine.apply(affine.invert(self._to_canvas(world)), corners)
        return float(seen.real.min()), float(seen.imag.min()), float(seen.real.max()), float(seen.imag.max())

    def world_to_screen(self, point: Any) -> Any:
        """A point of the world (or an (n, 2) array of them), on the canvas."""
        through = self._to_canvas(self._laid_out_world())
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def screen_to_world(self, point: Any) -> Any:
        """A point of the canvas (or an (n, 2) array of them), in the world."""
        through = affine.invert(self._to_canvas(self._laid_out_world()))
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def _laid_out_world(self) -> PxNode2D:
        layout.run(self)
        if (world := places.world_around(self)) is None:
            raise PxError("the camera is in no world; add it to a PxWorld first")
        return world

    def _to_canvas(self, world: PxNode2D) -> Any:
        if world._camera is self:  # type: ignore[attr-defined]
            return queries.transform(world.px_row, "canvas")
        return affine.compose(_frame(world), np.array(self._aim(world).transform).view(complex))

    def _aim(self, world: PxNode2D) -> Aim:
        """It is called in the middle of a layout, so it must not run one."""
        box, middle = complex(*queries.local_size(world)), places.pivot_in(self, world)
        scale = self.pixels_per_unit
        if self.half_height is not None:
            scale = box.imag / 2 / self.half_height
        elif self.reference_size is not None:
            scale *= min(box.real / self.reference_size.x, box.imag / self.reference_size.y)
        scale = scale * self.zoom or 1.0  # a box of no size still has a usable map
        if self.pixel_perfect and (texel := scale * places.box_scale(world) / self.pixels_per_unit) > 0:
            scale *= (math.floor(texel + 1e-9) if texel > 1 - 1e-9 else 1 / math.ceil(1 / texel - 1e-9)) / texel
        degrees = self.rotation % 360
        turn = 1j ** int(degrees // 90) * cmath.exp(1j * math.radians(degrees % 90))
        if not queries.counts_up(world.px_row):
            turn = turn.conjugate()
        if (bounds := self.bounds) is not None:
            along, across = abs(turn.real) / (2 * scale), abs(turn.imag) / (2 * scale)
            middle = complex(
                _confine(middle.real, along * box.real + across * box.imag, bounds[0], bounds[2]),
                _confine(middle.imag, across * box.real + along * box.imag, bounds[1], bounds[3]),
            )
        axis = scale * turn
        origin = box / 2 - axis * middle
        transform = axis.real, axis.imag, -axis.imag, axis.real, origin.real, origin.imag
        return Aim(transform, self.pixel_perfect, (middle.real, middle.imag))

    def _find_goal(self) -> complex | None:
        target = self.follow
        if target is None or (world := places.world_around(self)) is None:
            return None
        layout.run(self)
        if target is world or target.destroyed or not queries.is_under(target.px_row, world.px_row):
            return None
        return places.pivot_in(target, world, as_seen=True) + complex(*self.offset)

    def _move_to(self, point: complex) -> None:
        world = places.world_around(self)
        if world is not None and cmath.isfinite(local := places.into_parent(self, world, point)):
            self.position = local.real, local.imag

    def px_tick(self, dt: float, rate: float) -> None:
        super().px_tick(dt, rate)
        goal = None if self.destroyed else self._find_goal()
        if goal is None or (world := places.world_around(self)) is None:
            self._goal = self._step = None
        else:
            start = places.pivot_in(self, world)
            roles.set_role(world.px_row, flags.PREPARES, True)  # the world then has it catch up before each draw
            self._chase(start, goal if self._goal is None else self._goal, dt * rate, goal)

    def _catch_up(self) -> None:
        """If the target moved after the camera did, take the step again, so that the camera is never a frame late."""
        if self._step is not None and (goal := self._find_goal()) not in (None, self._goal):
            start, first_goal, dt, end = self._step
            if goal is not None and end == complex(*self.position):
                self._chase(start, first_goal, dt, goal)

    def _chase(self, start: complex, first_goal: complex, dt: float, goal: complex) -> None:
        gap, travel, zone = first_goal - start, goal - first_goal, self.dead_zone
        x = trail(gap.real, travel.real, dt, self.damping, zone.x / 2)
        y = trail(gap.imag, travel.imag, dt, self.damping, zone.y / 2)
        end = goal - complex(x, y)
        self._move_to(start if abs(end - start) < 1e-14 * (abs(goal) + abs(start) + 1) else end)  # rounding is no move
        self._goal, self._step = goal, (start, first_goal, dt, complex(*self.position))
