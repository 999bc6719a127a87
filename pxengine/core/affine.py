"""2D affine maps, many at a time.

A map is three complex numbers: the images of the x axis, the y axis and the origin. A point is one complex number.
numpy gathers and multiplies those several times faster than small float matrices.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2

IDENTITY: Array = np.array([1, 1j, 0])


def compose(outer: Array, inner: Array) -> Array:
    """The maps that apply `inner`, then `outer`. Both are (..., 3)."""
    result: Array = outer[..., 0:1] * inner.real + outer[..., 1:2] * inner.imag
    result[..., 2] += outer[..., 2]
    return result


def apply(maps: Array, points: Any) -> Array:
    """Complex `points` through `maps`."""
    result: Array = maps[..., 0] * points.real + maps[..., 1] * points.imag + maps[..., 2]
    return result


def determinant(maps: Array) -> Array:
    result: Array = (maps[..., 0].conjugate() * maps[..., 1]).imag
    return result


def invert(maps: Array) -> Array:
    """The inverse maps; NaN where a map flattens the plane."""
    x, y, det = maps[..., 0], maps[..., 1], determinant(maps)
    det = np.where(det == 0, np.nan, det)
    result = np.zeros(maps.shape, np.complex128)
    with np.errstate(all="ignore"):
        result[..., 0] = (y.imag - 1j * x.imag) / det
        result[..., 1] = (1j * x.real - y.real) / det
        result[..., 2] = -apply(result, maps[..., 2])
    return result


def turn(degrees: Array) -> Array:
    """Unit complex numbers that rotate clockwise on screen; exact at quarter turns."""
    quarters = np.rint(degrees / 90)
    result: Array = np.exp((degrees - 90 * quarters) * (1j * np.pi / 180)) * _QUARTERS[quarters.astype(np.int64) & 3]
    return result


_QUARTERS = np.array([1, 1j, -1, -1j])


def map_points(value: Any, through: Callable[[Any], Any]) -> Any:
    """Pass one `(x, y)`, or an (n, 2) array of them, through a function of complex points; return the same shape."""
    try:
        points = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"point must be (x, y) or an (n, 2) array, not {reprlib.repr(value)}") from None
    if points.ndim < 2:
        result = complex(through(np.complex128(complex(*check.pair("point", value)))))
        return Vec2(result.real, result.imag)
    if points.shape[-1] != 2:
        raise ValueError(f"points must have shape (n, 2), not {points.shape}")
    mapped = through(points[..., 0] + 1j * points[..., 1])
    return np.stack([mapped.real, mapped.imag], axis=-1)
