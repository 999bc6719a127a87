"""Tables of numpy columns that grow together and reuse their rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array, Marks, Rows, grown


class Column:
    """One value a row. `array` is for many rows and `flat` for one; both are replaced when the table grows.

    A complex column holds (x, y) pairs: `xy` sees it as (n, 2), and `flat` has x at `2 * row` and y after it.
    """

    __slots__ = ("array", "default", "flat", "xy")

    def __init__(self, dtype: Any, default: Any = 0, width: int = 0) -> None:
        self.default = default
        self.array: Array = np.empty((0, width) if width else 0, dtype)
        self.xy: Array = self.array
        self.flat: Any = None

    def grow(self, length: int) -> None:
        known = len(self.array)
        self.array = self.xy = grown(self.array, length)
        if np.any(self.default != 0):
            self.array[known:] = self.default
        if self.array.dtype == np.complex128:
            self.xy = self.array.view(np.float64).reshape(length, -1)
        self.flat = self.array if self.array.dtype == object else self.xy.reshape(-1).data


class ColumnSet:
    """Hands out rows, each holding its columns' defaults. Row 0 means "none" and is never handed out."""

    def __init__(self) -> None:
        self.columns: list[Column] = []
        self.mark_sets: list[Marks] = []
        self.on_grow: list[Callable[[int, int], None]] = []
        self.taken = Marks(64)
        self.taken.flags[0] = 1
        self.capacity = 64
        self._first_free = 1

    def column(self, dtype: Any, default: Any = 0, width: int = 0) -> Column:
        column = Column(dtype, default, width)
        column.grow(self.capacity)
        self.columns.append(column)
        return column

    def marks(self) -> Marks:
        self.mark_sets.append(Marks(self.capacity))
        return self.mark_sets[-1]

    @property
    def full(self) -> bool:
        return self.taken.flags.find(0, self._first_free) < 0

    def claim(self) -> int:
        row = self.taken.flags.find(0, self._first_free)
        if row < 0:
            row = self.capacity
            self._grow(row + 1)
        self.taken.flags[row] = 1
        self._first_free = row + 1
        return row

    def claim_block(self, count: int) -> slice:
        """Consecutive rows, which numpy reads and writes fastest."""
        start = self.taken.flags.find(bytes(count), self._first_free)
        if start < 0:
            start = self.taken.flags.rfind(1) + 1
            self._grow(start + count)
        self.taken.array[start : start + count] = True
        return slice(start, start + count)

    def claim_many(self, count: int) -> Array:
        """Any `count` rows, ascending."""
        missing = count - self.taken.flags.count(0)
        if missing > 0:
            self._grow(self.capacity + missing)
        rows: Array = (~self.taken.array).nonzero()[0][:count]
        self.taken.array[rows] = True
        return rows

    def release(self, rows: Rows) -> None:
        for column in self.columns:
            column.array[rows] = column.default
        for marks in (*self.mark_sets, self.taken):
            marks.array[rows] = False
        self._first_free = 1

    def _grow(self, needed: int) -> None:
        known, self.capacity = self.capacity, max(needed + needed // 64, self.capacity * 3 // 2)
        for column in self.columns:
            column.grow(self.capacity)
        for marks in (*self.mark_sets, self.taken):
            marks.grow(self.capacity)
        for notify in self.on_grow:
            notify(known, self.capacity)
