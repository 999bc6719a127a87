"""Upright boxes, as left, top, right and bottom. One whose sides have crossed is empty."""

from __future__ import annotations

from math import inf, isfinite

import cython

from pxengine.kernel.affine import apply
from pxengine.kernel.c_types import Affine, Rect


@cython.ccall
def everywhere() -> Rect:
    return -inf, -inf, inf, inf


@cython.ccall
def nowhere() -> Rect:
    return inf, inf, -inf, -inf


@cython.ccall
def is_empty(box: Rect) -> bool:
    return box[0] > box[2] or box[1] > box[3]


@cython.ccall
def holds(outer: Rect, inner: Rect) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


@cython.ccall
def unite(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


@cython.ccall
def intersect(a: Rect, b: Rect) -> Rect:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


@cython.ccall
def grow(box: Rect, margin: float) -> Rect:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


@cython.ccall
def map_box(transform: Affine, box: Rect) -> Rect:
    """The box around a box after a transform; everywhere, if that can't be told."""
    if is_empty(box):
        return nowhere()
    x, y = apply(transform, 0.5 * (box[0] + box[2]), 0.5 * (box[1] + box[3]))
    half_width, half_height = 0.5 * (box[2] - box[0]), 0.5 * (box[3] - box[1])
    across = abs(transform[0]) * half_width + abs(transform[2]) * half_height
    down = abs(transform[1]) * half_width + abs(transform[3]) * half_height
    if not isfinite(x + y + across + down):
        return everywhere()
    return x - across, y - down, x + across, y + down
