"""The heights of a long list's rows, summed in blocks so that any look-up reads only a few hundred numbers."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array

_BLOCK = 256


class Heights:
    """Rows can be added at the end and dropped from the front, each in amortised constant time."""

    def __init__(self) -> None:
        self.count = 0
        self._start = 0  # everything outside `_start : _start + count` is zero
        self._data: Array = np.zeros(_BLOCK)
        self._sums: Array = np.zeros(1)

    def total(self) -> float:
        return float(self._sums.sum())

    def before(self, index: int) -> float:
        """The sum of the heights of earlier rows."""
        at = self._start + index
        return float(self._sums[: at // _BLOCK].sum() + self._data[at - at % _BLOCK : at].sum())

    def find(self, y: float) -> int:
        """The row that covers `y`, or the nearest."""
        ends = self._sums.cumsum()
        block = min(int(ends.searchsorted(y, "right")), len(ends) - 1)
        inside = self._data[block * _BLOCK : (block + 1) * _BLOCK].cumsum()
        at = block * _BLOCK + int(inside.searchsorted(y - (ends[block - 1] if block else 0.0), "right"))
        return max(min(at - self._start, self.count - 1), 0)

    def between(self, first: int, stop: int) -> Array:
        return self._data[self._start + first : self._start + stop]

    def write(self, first: int, stop: int, heights: Array | float) -> None:
        self.between(first, stop)[:] = heights
        low, high = (self._start + first) // _BLOCK, (self._start + stop - 1) // _BLOCK + 1
        self._sums[low:high] = self._data[low * _BLOCK : high * _BLOCK].reshape(-1, _BLOCK).sum(axis=1)

    def resize(self, count: int, height: float) -> None:
        """New rows are given `height`."""
        if self._start + count > len(self._data):
            kept, blocks = self.between(0, self.count), (count + self.count // 2) // _BLOCK + 1
            self._start, self._data, self._sums = 0, np.zeros(blocks * _BLOCK), np.zeros(blocks)
            self.write(0, self.count, kept)
        self.write(min(count, self.count), max(count, self.count), height if count > self.count else 0.0)
        self.count = count

    def drop(self, count: int) -> None:
        """Remove the first rows."""
        self.write(0, count, 0.0)
        self._start, self.count = self._start + count, self.count - count
