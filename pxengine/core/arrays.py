"""Small numpy idioms that the column stores share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = slice | Array  # ascending rows; a slice where they are contiguous, which numpy reads far faster

NO_ROWS: Array = np.empty(0, np.intp)


def ranges(starts: Array, counts: Array) -> Array:
    """`concatenate([arange(s, s + n) for s, n in zip(starts, counts)])`, without the loop."""
    ends = counts.cumsum()
    result: Array = (starts - ends + counts).repeat(counts)
    result += np.arange(len(result))
    return result


def least(array: Array) -> Any:
    """`array.min()`, without its Python wrapper; NaN if there is one."""
    return np.minimum.reduce(array, None)


def greatest(array: Array) -> Any:
    return np.maximum.reduce(array, None)


def blocks(rows: Rows, size: int = 16384) -> Sequence[Rows]:
    """`rows` in parts small enough that several passes over one stay in the CPU's cache."""
    if isinstance(rows, slice):
        return [slice(start, min(start + size, rows.stop)) for start in range(rows.start, rows.stop, size)]
    return [rows] if len(rows) <= size else [rows[start : start + size] for start in range(0, len(rows), size)]


def grown(array: Array, length: int, fill: Any = 0) -> Array:
    """A copy of `array` lengthened to `length` rows with `fill`."""
    result = np.zeros((length, *array.shape[1:]), array.dtype)  # zeros cost no memory until written
    result[: len(array)] = array
    if fill != 0:
        result[len(array) :] = fill
    return result


def compact(rows: Array) -> Rows:
    """Ascending, distinct `rows` as a slice if they are contiguous."""
    if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
        return slice(int(rows[0]), int(rows[-1]) + 1)
    return rows


def expand(rows: Rows) -> Array:
    """`rows` as an index array."""
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def gather(array: Array, rows: Rows) -> Array:
    """`array[rows]`; `take` is several times faster than indexing on 2D arrays. A slice gives a view."""
    return array[rows] if isinstance(rows, slice) else array.take(rows, axis=0)
