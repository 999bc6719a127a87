"""Moving, turning, scaling, fading and tinting many nodes, straight from a caller's array with any strides."""

from __future__ import annotations

from math import fabs
from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.c_types import Doubles, Ints, Numbers, Points, Points32, Words, unchecked, zeros
from pxengine.kernel.flags import HAS_SPACE, LAID_OUT, LIMIT, MOVED, STALE_BOX, STALE_MOTION
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_moved, mark_stale
from pxengine.kernel.schema import Tree
from pxengine.kernel.store import STORE, record_at, tree_at
from pxengine.kernel.threads import gather, share

_NO_DOUBLES: Final[Points] = np.empty((0, 1))
_NO_SINGLES: Final[Points32] = np.empty((0, 1), np.float32)
_NO_OPACITIES: Final[Numbers] = np.empty(0)
_NO_COLORS: Final[Words] = zeros(0, "u4")


def write_transform(rows: Ints, name: str, values: Any, threaded: bool = False) -> bool:
    """Set `x`, `y` or `rotation` from an (n, 1) array, or `position` or `scale` from that or an (n, 2).

    Returns False, having changed nothing, if any value is past `LIMIT` or not a number.
    """
    if len(values) != len(rows) or not values.shape[1]:
        raise ValueError(f"there are {len(values)} values for {len(rows)} nodes")
    held = hold_finalizers()
    try:
        return not len(rows) or _Transfer(rows, name, values).run(threaded)
    finally:
        allow_finalizers(held)


@cython.final
@cython.no_gc
@cython.cclass
class _Transfer:
    """Values on their way into two columns of the store, `xs` and `ys`. For `rotation`, both are the same one."""

    rows: Ints
    doubles: Points  # one of these two is empty
    singles: Points32
    xs: Doubles
    ys: Doubles
    tree: Tree | None  # the first node's. For its nodes, `mark_moved` is written out.
    own: int  # its id
    moved: IntList
    strayed: bool  # `moved` has been given a node of another tree

    def __init__(self, rows: Ints, name: str, values: Any) -> None:
        s, self.rows, self.doubles, self.singles, self.strayed = STORE, rows, _NO_DOUBLES, _NO_SINGLES, False
        if values.itemsize == 4:
            self.singles = values
        else:
            self.doubles = values
        self.xs = s.y if name == "y" else s.rotation if name == "rotation" else s.scale_x if name == "scale" else s.x
        self.ys = s.y if name == "position" else s.scale_y if name == "scale" else self.xs
        self.tree = tree_at(record_at(rows[0]).row)
        self.own = -1 if self.tree is None else self.tree.id
        self.moved = IntList() if self.tree is None else self.tree.moved

    @cython.cfunc
    def run(self, threaded: bool) -> bool:
        count, moved, start = len(self.rows), self.moved, self.moved.count
        if not (all(dict(share(self.check_part, count)).values()) if threaded else self._check(0, count)):
            return False
        moved.reserve(start + count)
        try:
            moved.count += gather(self.write_part, count, moved, start) if threaded else self._write(0, count)
        except BaseException:
            if self.tree is not None:
                self.tree.broken = self.tree.busy = True
            raise
        if self.strayed:
            self._return_strays(start)
        if self.tree is not None and moved.count:
            self.tree.busy = True
        return True

    @cython.cfunc
    def _return_strays(self, start: int) -> None:
        moved, kept = self.moved, start
        for index in range(start, moved.count):
            row: int = moved.items[index]
            if STORE.tree[row] == self.own:
                moved.items[kept] = row
                kept += 1
            else:
                mark_moved(row)
        moved.count = kept

    def check_part(self, first: int, stop: int) -> bool:
        with cython.nogil:
            fine = self._check(first, stop)
        return fine

    def write_part(self, first: int, stop: int) -> int:
        with cython.nogil:
            count = self._write(first, stop)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.boundscheck(False)
    def _check(self, first: int, stop: int) -> bool:
        for column in range(self.doubles.shape[1] if self.doubles.shape[0] else 0):
            for index in range(first, stop):
                if not fabs(self.doubles[index, column]) <= LIMIT:
                    return False
        for column in range(self.singles.shape[1] if self.singles.shape[0] else 0):
            for index in range(first, stop):
                if not fabs(self.singles[index, column]) <= LIMIT:
                    return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.boundscheck(False)
    def _write(self, first: int, stop: int) -> int:
        """Lists the nodes that are newly moved after the end of `moved`, from `first` on. Returns how many."""
        rows, xs, ys, size = unchecked(self.rows), unchecked(self.xs), unchecked(self.ys), STORE.capacity
        states, trees, own = unchecked(STORE.state), unchecked(STORE.tree), self.own
        listed, start = unchecked(self.moved.items), self.moved.count + first
        single: bool = self.singles.shape[0] > 0
        last: int = (self.singles.shape[1] if single else self.doubles.shape[1]) - 1
        end: int = start
        for index in range(first, stop):
            row: int = rows[index]
            x: float = float(self.singles[index, 0]) if single else self.doubles[index, 0]
            y: float = float(self.singles[index, last]) if single else self.doubles[index, last]
            if not 0 <= row < size or (xs[row] == x and ys[row] == y):
                continue
            xs[row], ys[row] = x, y
            state: int = states[row]
            if state & (MOVED | LAID_OUT):
                states[row] = state | MOVED
                continue
            if trees[row] == own:
                states[row] = state | MOVED
            else:
                self.strayed = True
            listed[end] = row
            end += 1
        return end - start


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
