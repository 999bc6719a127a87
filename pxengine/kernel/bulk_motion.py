"""Moving, turning, scaling, fading and tinting many nodes, straight from a caller's array with any strides."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.c_types import Doubles, Ints, Numbers, Points, Points32, Words, unchecked, zeros
from pxengine.kernel.flags import HAS_SPACE, LAID_OUT, LIMIT, MOVED, STALE_BOX, STALE_MOTION
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_moved, mark_stale
from pxengine.kernel.schema import Tree
from pxengine.kernel.store import STORE, record_at, tree_at

_NO_DOUBLES: Final[Points] = np.empty((0, 1))
_NO_SINGLES: Final[Points32] = np.empty((0, 1), np.float32)
_NO_OPACITIES: Final[Numbers] = np.empty(0)
_NO_COLORS: Final[Words] = zeros(0, "u4")


def write_transform(rows: Ints, name: str, values: Any) -> bool:
    """Set `x`, `y` or `rotation` from an (n, 1) array, or `position` or `scale` from that or an (n, 2).

    Returns False, having changed nothing, if any value is past `LIMIT` or not a number.
    """
    if len(values) != len(rows) or not values.shape[1]:
        raise ValueError(f"there are {len(values)} values for {len(rows)} nodes")
    doubles: Points = _NO_DOUBLES
    singles: Points32 = _NO_SINGLES
    if values.itemsize == 4:
        singles = values
    else:
        doubles = values
    if not _within_limit(doubles, singles):
        return False
    held = hold_finalizers()
    try:
        s = STORE
        first = s.y if name == "y" else s.rotation if name == "rotation" else s.scale_x if name == "scale" else s.x
        second = s.y if name == "position" else s.scale_y if name == "scale" else first
        if len(rows):
            _write(rows, first, second, doubles, singles)
    finally:
        allow_finalizers(held)
    return True


@cython.cfunc
@cython.boundscheck(False)
def _within_limit(doubles: Points, singles: Points32) -> bool:
    """One of the two is empty."""
    last: int = doubles.shape[1] - 1
    for index in range(len(doubles)):
        if not (abs(doubles[index, 0]) <= LIMIT and abs(doubles[index, last]) <= LIMIT):
            return False
    last = singles.shape[1] - 1
    for index in range(len(singles)):
        if not (abs(float(singles[index, 0])) <= LIMIT and abs(float(singles[index, last])) <= LIMIT):
            return False
    return True


@cython.cfunc
@cython.boundscheck(False)
def _write(rows: Ints, first: Doubles, second: Doubles, doubles: Points, singles: Points32) -> None:
    """For the nodes of the first one's tree, `mark_moved` is written out."""
    tree = tree_at(record_at(rows[0]).row)
    moved: IntList = IntList() if tree is None else tree.moved
    moved.reserve(1)
    own: int = -1 if tree is None else tree.id
    xs, ys, size = unchecked(first), unchecked(second), len(first)
    states, trees = unchecked(STORE.state), unchecked(STORE.tree)
    listed, count, room = unchecked(moved.items), moved.count, moved.capacity
    single: bool = len(singles) > 0
    last: int = (singles.shape[1] if single else doubles.shape[1]) - 1
    for index in range(len(rows)):
        row: int = rows[index]
        x: float = float(singles[index, 0]) if single else doubles[index, 0]
        y: float = float(singles[index, last]) if single else doubles[index, last]
        if not 0 <= row < size or (xs[row] == x and ys[row] == y):
            continue
        xs[row], ys[row] = x, y
        state: int = states[row]
        if state & MOVED:
            continue
        if trees[row] == own and not state & LAID_OUT and count < room:
            states[row], listed[count] = state | MOVED, row
            count += 1
        else:
            moved.count = count
            mark_moved(row)
            listed, count, room = unchecked(moved.items), moved.count, moved.capacity
    moved.count = count
    if tree is not None and count:
        tree.busy = True


def write_opacity(rows: Ints, values: Numbers) -> None:
    _write_look(rows, values, _NO_COLORS)


def write_color(rows: Ints, words: Words) -> None:
    _write_look(rows, _NO_OPACITIES, words)


@cython.cfunc
@cython.boundscheck(False)
def _write_look(rows: Ints, opacities: Numbers, colors: Words) -> None:
    """One of the two is empty. For the nodes of the first one's tree, `fade_to` and `color_to` are written out."""
    if len(opacities) + len(colors) != len(rows):
        raise ValueError(f"there are {len(opacities) + len(colors)} values for {len(rows)} nodes")
    tree: Tree | None = tree_at(record_at(rows[0]).row) if len(rows) else None
    stale: IntList = IntList() if tree is None else tree.stale
    stale.reserve(1)
    own: int = tree.id if tree is not None and tree.drawn else -1
    old_opacities, old_colors, size = unchecked(STORE.opacity), unchecked(STORE.color), STORE.capacity
    states, trees, listed = unchecked(STORE.state), unchecked(STORE.tree), unchecked(stale.items)
    fades: bool = len(opacities) > 0
    for index in range(len(rows)):
        row: int = rows[index]
        if not 0 <= row < size:
            continue
        if fades and old_opacities[row] != opacities[index]:
            old_opacities[row] = opacities[index]
        elif not fades and old_colors[row] != colors[index]:
            old_colors[row] = colors[index]
        else:
            continue
        state: int = states[row]
        if fades and state & HAS_SPACE:
            mark_moved(row)
        elif state & (STALE_MOTION | STALE_BOX):
            states[row] = state | STALE_MOTION
        elif trees[row] == own and stale.count < stale.capacity:
            states[row], listed[stale.count] = state | STALE_MOTION, row
            stale.count += 1
        else:
            mark_stale(row, STALE_MOTION)
            listed = unchecked(stale.items)
