"""Nodes that are drawn between two fixed steps. Their transforms are swapped for a moment, while the tables are fed."""

from __future__ import annotations

from math import floor
from typing import Any

import cython

from pxengine.kernel.c_types import Ints
from pxengine.kernel.flags import GLIDES, HAS_SPACE, STALE_MOTION, UNDER_Y_SORT, UNSEEN
from pxengine.kernel.marks import mark_moved, mark_stale
from pxengine.kernel.roles import attach, attached, set_role
from pxengine.kernel.schema import Tree
from pxengine.kernel.store import STORE, belongs


@cython.final
@cython.no_gc
@cython.cclass
class Glide:
    """One tracked node. It is attached under `GLIDES`, so a node has at most one."""

    row: int = 0  # 0 once it is no longer tracked
    serial: int = 0
    owner: int = 0  # the `id` of its `Glides`
    steady: bool = False  # not so until the first step, nor after a teleport
    swapped: bool = False
    x: float = 0.0  # where it was as the step began
    y: float = 0.0
    rotation: float = 0.0
    scale_x: float = 0.0
    scale_y: float = 0.0
    real_x: float = 0.0  # where it is, while it is `swapped`
    real_y: float = 0.0
    real_rotation: float = 0.0
    real_scale_x: float = 0.0
    real_scale_y: float = 0.0


@cython.final
@cython.cclass
class Glides:
    """The nodes that one `PxFixedStepNode` tracks."""

    items: list[Any]
    id: int

    def __init__(self, row: int) -> None:
        self.items, self.id = [], STORE.serial[row]

    def track(self, rows: Ints) -> None:
        """A node that another tracks is taken over where it is."""
        for index in range(len(rows)):
            row: int = rows[index]
            old: Glide | None = attached(row, GLIDES)
            if old is not None and old.owner == self.id:
                continue
            glide = Glide()
            glide.row, glide.serial, glide.owner = row, STORE.serial[row], self.id
            if old is not None:
                glide.x, glide.y, glide.rotation = old.x, old.y, old.rotation
                glide.scale_x, glide.scale_y, glide.steady, old.row = old.scale_x, old.scale_y, old.steady, 0
            attach(row, GLIDES, glide)
            self.items.append(glide)

    def untrack(self, rows: Ints) -> None:
        for index in range(len(rows)):
            glide: Glide | None = attached(rows[index], GLIDES)
            if glide is not None and glide.owner == self.id:
                glide.row = 0
                set_role(rows[index], GLIDES, False)

    def clear(self) -> None:
        for each in self.items:
            glide: Glide = each
            if _is_tracked(glide):
                set_role(glide.row, GLIDES, False)
        self.items = []

    def snapshot(self) -> None:
        """Note where each node is, and let go of those that are no longer tracked."""
        s, gone = STORE, False
        for each in self.items:
            glide: Glide = each
            if not _is_tracked(glide):
                gone = True
                continue
            row = glide.row
            glide.x, glide.y, glide.rotation, glide.steady = s.x[row], s.y[row], s.rotation[row], True
            glide.scale_x, glide.scale_y = s.scale_x[row], s.scale_y[row]
        if gone:
            self.items = [each for each in self.items if _is_tracked(each)]

    def swap_in(self, tree: Tree, alpha: float) -> bool:
        """Put a tree's nodes that are under way `alpha` of the way through their step. Says whether there were any."""
        s, back, found = STORE, 1 - alpha, False
        for each in self.items:
            glide: Glide = each
            row = glide.row
            if not (glide.steady and _is_tracked(glide) and belongs(row, tree)) or glide.swapped:
                continue
            x: float = s.x[row]
            y: float = s.y[row]
            rotation: float = s.rotation[row]
            scale_x: float = s.scale_x[row]
            scale_y: float = s.scale_y[row]
            unmoved = x == glide.x and y == glide.y and rotation == glide.rotation
            if unmoved and scale_x == glide.scale_x and scale_y == glide.scale_y:
                continue
            glide.real_x, glide.real_y, glide.real_rotation = x, y, rotation
            glide.real_scale_x, glide.real_scale_y = scale_x, scale_y
            glide.swapped = found = True
            s.x[row], s.y[row] = x + (glide.x - x) * back, y + (glide.y - y) * back
            s.rotation[row] = rotation - _shorter_way(rotation - glide.rotation) * back
            s.scale_x[row] = _scale_between(glide.scale_x, scale_x, back)
            s.scale_y[row] = _scale_between(glide.scale_y, scale_y, back)
            _mark(row)
        return found

    def swap_out(self) -> None:
        """Put the nodes back where they are."""
        s = STORE
        for each in self.items:
            glide: Glide = each
            if glide.swapped and _is_tracked(glide):
                row = glide.row
                s.x[row], s.y[row], s.rotation[row] = glide.real_x, glide.real_y, glide.real_rotation
                s.scale_x[row], s.scale_y[row] = glide.real_scale_x, glide.real_scale_y
                _mark(row)
            glide.swapped = False


def teleport(rows: Ints) -> None:
    """Let nodes jump in this step, whoever tracks them."""
    for index in range(len(rows)):
        glide: Glide | None = attached(rows[index], GLIDES)
        if glide is not None:
            glide.steady = False


@cython.cfunc
def _is_tracked(glide: Glide) -> bool:
    tracked: bool = 0 < glide.row < STORE.capacity and STORE.serial[glide.row] == glide.serial
    return tracked


@cython.cfunc
def _mark(row: int) -> None:
    """A plain leaf needs no layout: only its own record changes."""
    if STORE.state[row] & (HAS_SPACE | UNDER_Y_SORT | UNSEEN):
        mark_moved(row)
    elif not STORE.state[row] & STALE_MOTION:
        mark_stale(row, STALE_MOTION)


@cython.cfunc
def _shorter_way(degrees: float) -> float:
    """Half a turn goes the way that it was given."""
    if abs(degrees) <= 180:
        return degrees
    turns: float = floor(degrees / 360 + 0.5)
    return degrees - 360 * turns


@cython.cfunc
def _scale_between(before: float, now: float, back: float) -> float:
    start = -before if before * now < 0 else before  # a mirror flip is instant
    return now + (start - now) * back
