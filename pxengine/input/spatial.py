"""Which box lies next in a direction."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array

DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}  # axis, sign
_SLACK = 1e-6


def nearest(origin: Array, boxes: Array, direction: str) -> int | None:
    """The index of the best of `boxes` to go to from `origin`; all are (left, top, right, bottom).

    A box in line with the origin beats any that is not, and among equals the nearest wins.
    """
    axis, sign = DIRECTIONS[direction]
    along, across = [axis, axis + 2][::sign], [1 - axis, 3 - axis]
    (start, end), (low, high) = origin[along] * sign, origin[across]
    (starts, ends), (lows, highs) = boxes[:, along].T * sign, boxes[:, across].T
    aside = np.maximum(lows - high, low - highs)
    in_line = aside < -_SLACK
    ahead = (starts > start + _SLACK) & (ends > end + _SLACK) & (in_line | (starts + ends > 2 * end))
    if (ahead & in_line).any():
        ahead &= in_line
    if not ahead.any():
        return None
    off_centre = np.abs(lows + highs - low - high) / 2
    cost = np.maximum(starts - end, 0) + 2 * np.maximum(aside, 0) + (off_centre + starts - start) / 1000
    return int(np.where(ahead, cost, np.inf).argmin())
