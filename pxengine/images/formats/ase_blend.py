"""Aseprite's blend modes. The first sixteen are those of the W3C's Compositing and Blending."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array

_STRIP = 1 << 18  # pixels blended at once, which bounds the memory
_TINY = 1e-6


def paint(under: Array, over: Array, opacity: float, mode: int) -> None:
    """Lay RGBA pixels over others of the same shape, in place."""
    rows = max(_STRIP // max(under.shape[1], 1), 1)
    for top in range(0, len(under), rows):
        target, source = under[top : top + rows], over[top : top + rows]
        inked = source[..., 3] > 0
        back, front = (pixels[inked] / np.float32(255) for pixels in (target, source))
        b, s, b_alpha, s_alpha = back[:, :3], front[:, :3], back[:, 3:], front[:, 3:] * opacity
        if mode:  # it counts for more over a translucent backdrop than the W3C has it
            s = s + (_MODES[mode](b, s) - s) * (b_alpha + (1 - b_alpha) * b_alpha * s_alpha)
        alpha = s_alpha + b_alpha * (1 - s_alpha)
        color = b + (s - b) * s_alpha / np.maximum(alpha, _TINY)
        target[inked] = np.rint(np.hstack([color, alpha]).clip(0, 1) * 255)


def _ratio(a: Array, b: Array) -> Any:
    return np.minimum(a / np.maximum(b, _TINY), 1)


def _hard_light(b: Array, s: Array) -> Any:
    return np.where(s < 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


def _soft_light(b: Array, s: Array) -> Any:
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return b + (2 * s - 1) * np.where(s <= 0.5, b * (1 - b), lifted - b)


def _luma(color: Array) -> Any:
    return color @ np.array([[0.3], [0.59], [0.11]], np.float32)


def _with_luma(color: Array, of: Array) -> Any:
    """Where the colour would leave the range, it is drawn towards grey."""
    luma, tint = _luma(of), color - _luma(color)
    low, high = tint.min(1, keepdims=True), tint.max(1, keepdims=True)
    return luma + tint * np.minimum(_ratio(luma, -low), _ratio(1 - luma, high))


def _with_saturation(color: Array, of: Array) -> Any:
    return _ratio(color - color.min(1, keepdims=True), np.ptp(color, 1, keepdims=True)) * np.ptp(of, 1, keepdims=True)


# By their numbers in the file. Each takes the backdrop and the source.
_MODES: tuple[Callable[[Array, Array], Any], ...] = (
    lambda b, s: s,  # normal
    lambda b, s: b * s,  # multiply
    lambda b, s: b + s - b * s,  # screen
    lambda b, s: _hard_light(s, b),  # overlay
    np.minimum,  # darken
    np.maximum,  # lighten
    lambda b, s: _ratio(b, 1 - s),  # colour dodge
    lambda b, s: 1 - _ratio(1 - b, s),  # colour burn
    _hard_light,
    _soft_light,
    lambda b, s: abs(b - s),  # difference
    lambda b, s: b + s - 2 * b * s,  # exclusion
    lambda b, s: _with_luma(_with_saturation(s, b), b),  # hue
    lambda b, s: _with_luma(_with_saturation(b, s), b),  # saturation
    lambda b, s: _with_luma(s, b),  # colour
    _with_luma,  # luminosity
    lambda b, s: np.minimum(b + s, 1),  # addition
    lambda b, s: np.maximum(b - s, 0),  # subtract
    _ratio,  # divide
)
