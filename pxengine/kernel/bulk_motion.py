"""Moving, turning and scaling many nodes, straight from a caller's array: float32 or float64, with any strides."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.c_types import Doubles, Ints, Points, Points32, unchecked
from pxengine.kernel.flags import LAID_OUT, LIMIT, MOVED
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_moved
from pxengine.kernel.store import STORE, record_at, tree_at

_NO_DOUBLES: Final[Points] = np.empty((0, 1))
_NO_SINGLES: Final[Points32] = np.empty((0, 1), np.float32)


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
