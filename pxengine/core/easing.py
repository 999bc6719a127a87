"""Easing curves by name. Each takes an array of times from 0 to 1, and gives 0 at 0 and 1 at 1."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

Curve = Callable[[Any], Any]

_OVERSHOOT = 1.70158  # "back" goes a tenth too far


def _bounce(t: Any) -> Any:
    """Parabolas between touches at 1, 2, 2.5 and 2.75, each a quarter as high as the one before."""
    x = (1 - t) * 2.75
    arc = np.searchsorted((1, 2, 2.5), x)
    return np.array((1, 0.25, 0.0625, 0.015625))[arc] - (x - np.array((0, 1.5, 2.25, 2.625))[arc]) ** 2


_INWARD: dict[str, Curve] = {
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "quart": lambda t: (t * t) ** 2,
    "quint": lambda t: (t * t) ** 2 * t,
    "sine": lambda t: 1 - np.cos(t * (np.pi / 2)),
    "expo": lambda t: (np.exp2(10 * t) - 1) / 1023,
    "circ": lambda t: 1 - np.sqrt(np.maximum(1 - t * t, 0)),
    "back": lambda t: t * t * ((_OVERSHOOT + 1) * t - _OVERSHOOT),
    "elastic": lambda t: (np.exp2(10 * t) - 1) / 1023 * np.cos((1 - t) * (20 * np.pi / 3)),
    "bounce": _bounce,
}


def _family(inward: Curve, suffix: str) -> dict[str, Curve]:
    def both(t: Any) -> Any:
        half = inward(2 * np.minimum(t, 1 - t)) / 2
        return np.where(t < 0.5, half, 1 - half)

    return {f"in{suffix}": inward, f"out{suffix}": lambda t: 1 - inward(1 - t), f"in_out{suffix}": both}


EASINGS: dict[str, Curve] = {"linear": lambda t: t, **_family(_INWARD["cubic"], "")}
for _name, _curve in _INWARD.items():
    EASINGS |= _family(_curve, f"_{_name}")
