"""Small numpy idioms."""

from __future__ import annotations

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


def distinct(values: Any) -> Array:
    """`np.unique`, which would stall a frame to import `numpy.ma` the first time."""
    ordered = np.sort(values, axis=None)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered


def among(values: Array, members: Any) -> Array:
    """`np.isin`, likewise."""
    ordered = np.sort(members, axis=None)
    found: Array = ordered.searchsorted(values, "right") > ordered.searchsorted(values)
    return found


def grown(array: Array, length: int, fill: Any = 0) -> Array:
    """A copy of `array` lengthened to `length` rows with `fill`."""
    result = np.zeros((length, *array.shape[1:]), array.dtype)  # zeros cost no memory until written
    result[: len(array)] = array
    if fill != 0:
        result[len(array) :] = fill
    return result
