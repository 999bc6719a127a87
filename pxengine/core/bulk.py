"""Checks for properties that take one value or an array of them."""

from __future__ import annotations

import reprlib
from typing import Any

import numpy as np

from pxengine.core.arrays import Array, greatest, least
from pxengine.core.check import LIMIT


def numeric(name: str, value: Any) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must be a regular array, not {reprlib.repr(value)}") from None
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold numbers, not {reprlib.repr(value)}")
    return array


def _within(name: str, array: Array, low: float, high: float) -> None:
    if array.size and not (low <= least(array) and greatest(array) <= high):  # NaN fails both
        at = int(np.flatnonzero(~((array >= low) & (array <= high)))[0])
        row = np.unravel_index(at, array.shape)[0]
        raise ValueError(f"{name} must be finite and from {low:g} to {high:g}, not {array.flat[at]} (row {row})")


def numbers(name: str, value: Any, count: int, low: float = -LIMIT, high: float = LIMIT) -> Array:
    """A (count,) float64 array, from one number or `count` of them. It may be `value` itself: only read it."""
    array = numeric(name, value)
    if array.shape not in ((), (count,)):
        raise ValueError(f"{name} must be one number or have shape ({count},), not {array.shape}")
    result = array.astype(float, copy=False) if array.shape else np.full(count, array, float)
    _within(name, result, low, high)
    return result


def points(name: str, value: Any, count: int, low: float = -LIMIT, *, uniform: bool = False) -> Array:
    """A (count,) complex array, from one pair or `count` of them; if `uniform`, also from numbers. Only read it."""
    array = numeric(name, value)
    ready = array.shape == (count, 2) and array.flags.c_contiguous
    result = array.astype(float, copy=False) if ready else _spread(name, array, count, uniform)
    _within(name, result, low, LIMIT)
    return result.view(np.complex128).reshape(count)


def rows(name: str, value: Any, count: int | None, width: int) -> Array:
    """Finite numbers of shape (count, width), of any length if `count` is None. Only read it."""
    array = numeric(name, value)
    if array.ndim != 2 or array.shape[1] != width or count not in (None, len(array)):
        raise ValueError(f"{name} must have shape ({'n' if count is None else count}, {width}), not {array.shape}")
    _within(name, array, -LIMIT, LIMIT)
    return array


def triples(name: str, value: Any, count: int, low: float = -LIMIT, *, uniform: bool = False) -> Array:
    """A new (count, 3) float32 array, from one triple or `count` of them; if `uniform`, also from numbers."""
    array = numeric(name, value)
    if uniform and array.shape != (3,) and array.shape in ((), (count,), (count, 1)):
        array = array.reshape(-1, 1)
    elif array.shape not in ((3,), (count, 3)):
        raise ValueError(f"{name} must be three numbers or have shape ({count}, 3), not {array.shape}")
    _within(name, np.asarray(array, np.float32) if array.dtype == np.float16 else array, low, LIMIT)
    return np.array(np.broadcast_to(array, (count, 3)), np.float32, order="C")


def _spread(name: str, array: Array, count: int, uniform: bool) -> Array:
    result = np.empty((count, 2))
    if array.shape in ((2,), (count, 2)):
        result[:, 0], result[:, 1] = array[..., 0], array[..., 1]  # far faster than rows of two
    elif uniform and array.shape in ((), (count,), (count, 1)):
        result[:, 0] = result[:, 1] = array.reshape(-1)
    elif count or array.size:
        raise ValueError(f"{name} must be one pair or have shape ({count}, 2), not {array.shape}")
    return result
