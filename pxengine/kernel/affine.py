"""2D affine transforms, one at a time. `core.affine` has the same for arrays."""

from __future__ import annotations

from math import cos, floor, fmod, nan, sin
from typing import Final

import cython

from pxengine.kernel.c_types import Affine, Point

_RADIANS: Final = 0.017453292519943295  # in a degree


@cython.cfunc
def identity() -> Affine:
    return 1.0, 0.0, 0.0, 1.0, 0.0, 0.0


@cython.cfunc
def apply(transform: Affine, x: float, y: float) -> Point:
    xx, xy, yx, yy, left, top = transform
    return xx * x + yx * y + left, xy * x + yy * y + top


@cython.cfunc
def compose(outer: Affine, inner: Affine) -> Affine:
    """The transform that applies `inner`, then `outer`."""
    xx, xy, yx, yy, left, top = outer
    a, b, c, d, x, y = inner
    return (
        xx * a + yx * b,
        xy * a + yy * b,
        xx * c + yx * d,
        xy * c + yy * d,
        xx * x + yx * y + left,
        xy * x + yy * y + top,
    )


@cython.cfunc
def invert(transform: Affine) -> Affine:
    """NaN if it flattens the plane."""
    xx, xy, yx, yy, x, y = transform
    area = xx * yy - xy * yx
    if area == 0:
        area = nan
    a, b, c, d = yy / area, -xy / area, -yx / area, xx / area
    return a, b, c, d, -(a * x + c * y), -(b * x + d * y)


@cython.cfunc
def shift(transform: Affine, x: float, y: float) -> Affine:
    return transform[0], transform[1], transform[2], transform[3], transform[4] + x, transform[5] + y


@cython.cfunc
def turn_over(transform: Affine, height: float) -> Affine:
    """Count y from the other edge of a box."""
    xx, xy, yx, yy, x, y = transform
    return xx, xy, -yx, -yy, x + yx * height, y + yy * height


@cython.cfunc
def same(a: Affine, b: Affine) -> bool:
    return a[0] == b[0] and a[1] == b[1] and a[2] == b[2] and a[3] == b[3] and a[4] == b[4] and a[5] == b[5]


@cython.cfunc
def turn(degrees: float) -> Point:
    """The cosine and the sine; exact at quarter turns."""
    if degrees == 0:
        return 1.0, 0.0
    quarters: float = floor(degrees / 90 + 0.5)
    rest = (degrees - 90 * quarters) * _RADIANS
    c, s, quarter = cos(rest), sin(rest), fmod(fmod(quarters, 4) + 4, 4)
    if quarter == 1:
        return -s, c
    if quarter == 2:
        return -c, -s
    if quarter == 3:
        return s, -c
    return c, s
