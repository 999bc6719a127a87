"""The 2D camera."""

from __future__ import annotations

import cmath
import math
import reprlib
from typing import Any

import numpy as np

from pxengine.core import affine, check
from pxengine.core.errors import PxError
from pxengine.core.field import Field
from pxengine.core.vector import Vec2
from pxengine.nodes import clock, layout, spaces, store, views
from pxengine.nodes.handle import node_at
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.store import TABLES
from pxengine.world import places
from pxengine.world.follow import trail

Rect = tuple[float, float, float, float]

is_camera = store.NODES.marks()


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

    zoom = Field(1.0, _factor, "Magnification: 2 shows things twice as large.")
    pixels_per_unit = Field(1.0, _factor, "Pixels of art in a unit of the world.")
    half_height = Field(
        None, check.optional(_factor), "World units from the middle to the top at a `zoom` of 1, or None."
    )
    reference_size = Field(
        None, check.optional(_size), "Pixels of art that must fit in the world's box at a `zoom` of 1, or None."
    )
    pixel_perfect = Field(
        False, check.flag, "Whether a pixel of art is rounded down to n or 1/n pixels, and the view keeps to the grid."
    )
    bounds = Field(None, check.optional(_bounds), "(min x, min y, max x, max y) that the view stays inside, or None.")
    priority = Field(0, check.integer, "The enabled camera with the highest is used; among equals, the last.")
    enabled = Field(True, check.flag, "False leaves the world to its other cameras.")
    offset = Field(Vec2(0.0, 0.0), check.point, "Where to look, in world units from the followed node's pivot.")
    dead_zone = Field(
        Vec2(0.0, 0.0), _extent, "The size of a box, in world units, in which the followed node moves freely."
    )
    damping = Field(0.0, check.length, "Seconds in which following closes 63% of a gap; 0 keeps up exactly.")

    def _bind(self, row: int) -> None:
        super()._bind(row)
        self.px_values: dict[str, Any] = {}
        self._follow: PxNode2D | None = None
        self._goal: complex | None = None  # where following last aimed
        self._step: tuple[complex, complex, float, complex] | None = None  # its start, first goal, length and end

    def _prepare(self) -> None:
        super()._prepare()
        is_camera.flags[self._row] = 1
        store.set_flag(self._row, spaces.UNSEEN, True)

    def _release(self) -> None:
        super()._release()
        self._follow = None
        views.refocused.flags[0] = 1

    def px_field_changed(self, name: str) -> None:
        views.refocused.flags[0] = 1  # the worlds are aimed afresh; nothing is laid out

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
            clock.updating.flags[self._row] = 1

    def snap(self) -> None:
        """Jump to the followed node, as at the start of a level or after a teleport."""
        if (goal := self._find_goal()) is not None:
            self._goal, self._step = goal, None
            self._move_to(goal)

    @property
    def center(self) -> Vec2:
        """The world point in the middle of the view: `position`, kept within `bounds`."""
        slot = self._seen()
        middle = self._lens(slot)[2]
        return Vec2(middle.real, middle.imag)

    @property
    def visible_bounds(self) -> Rect:
        """(min x, min y, max x, max y) around what the camera shows of its world."""
        slot = self._seen()
        box = store.local_size.array[views.node.flat[slot]]
        corners = np.array([0, box.real, 1j * box.imag, box])
        seen = affine.apply(affine.invert(self._to_canvas(slot)), affine.apply(views.frame.array[slot], corners))
        return float(seen.real.min()), float(seen.imag.min()), float(seen.real.max()), float(seen.imag.max())

    def world_to_screen(self, point: Any) -> Any:
        """A point of the world (or an (n, 2) array of them), on the canvas."""
        through = self._to_canvas(self._seen())
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def screen_to_world(self, point: Any) -> Any:
        """A point of the canvas (or an (n, 2) array of them), in the world."""
        through = affine.invert(self._to_canvas(self._seen()))
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def _window(self) -> int:
        """The view of the nearest world around the camera, or 0."""
        row = store.parent.flat[self._row]
        while row and not views.is_window.flat[views.opened_by(row)]:
            row = store.parent.flat[row]
        return views.opened_by(row)

    def _seen(self) -> int:
        layout.run()
        if not (slot := self._window()):
            raise PxError("the camera is in no world; add it to a PxWorld first")
        return slot

    def _to_canvas(self, slot: int) -> Any:
        if node_at(views.node.flat[slot])._camera is self:  # type: ignore[attr-defined]
            return views.to_canvas.array[slot].copy()
        return affine.compose(views.frame.array[slot], np.array(self._lens(slot)[0]))

    def _lens(self, slot: int) -> tuple[tuple[complex, complex, complex], bool, complex]:
        """The map from a world to its box; whether to keep it to whole pixels; and the point in the middle."""
        world = views.node.flat[slot]
        box, middle = complex(store.local_size.array[world]), places.pivot_in(self._row, slot)
        scale = self.pixels_per_unit
        if self.half_height is not None:
            scale = box.imag / 2 / self.half_height
        elif self.reference_size is not None:
            scale *= min(box.real / self.reference_size.x, box.imag / self.reference_size.y)
        scale = scale * self.zoom or 1.0  # a box of no size still has a usable map
        if self.pixel_perfect and (texel := scale * places.box_scale(world) / self.pixels_per_unit) > 0:
            scale *= (math.floor(texel + 1e-9) if texel > 1 - 1e-9 else 1 / math.ceil(1 / texel - 1e-9)) / texel
        degrees = store.rotation.flat[self._row] % 360
        turn = 1j ** int(degrees // 90) * cmath.exp(1j * math.radians(degrees % 90))
        if not spaces.y_up.flat[spaces.space.flat[world]]:
            turn = turn.conjugate()
        if (bounds := self.bounds) is not None:
            along, across = abs(turn.real) / (2 * scale), abs(turn.imag) / (2 * scale)
            middle = complex(
                _confine(middle.real, along * box.real + across * box.imag, bounds[0], bounds[2]),
                _confine(middle.imag, across * box.real + along * box.imag, bounds[1], bounds[3]),
            )
        return (scale * turn, scale * turn * 1j, box / 2 - scale * turn * middle), self.pixel_perfect, middle

    def _cost_nothing(self) -> None:
        """A camera draws nothing, so its own row need not be counted or uploaded."""
        if not spaces.space.flat[self._row]:
            store.laid_out.flags[self._row] = TABLES.motion.marks.flags[self._row] = 0

    def _find_goal(self) -> complex | None:
        target = self.follow
        if target is None or not (slot := self._window()):
            return None
        layout.run()
        if not places.is_under(target._row, views.node.flat[slot]):
            return None
        return places.pivot_in(target._row, slot, as_seen=True) + complex(*self.offset)

    def _move_to(self, point: complex) -> None:
        local = places.into_parent(self._row, self._window(), point)
        if cmath.isfinite(local):
            self.position = local.real, local.imag

    def _tick(self, dt: float, rate: float) -> None:
        super()._tick(dt, rate)
        goal = None if self.destroyed else self._find_goal()
        if goal is None:
            self._goal = self._step = None
        else:
            slot = self._window()
            start = places.pivot_in(self._row, slot)
            clock.preparing.flags[views.node.flat[slot]] = 1  # the world then has it catch up before each draw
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
