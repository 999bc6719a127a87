"""Argument checks. Each returns the clean value, or raises naming the property and the value."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np

from pxengine.core.errors import suggest
from pxengine.core.vector import Vec2

T = TypeVar("T")

LIMIT = 1e15  # on coordinates: whole numbers stay exact, and a product of two still fits a float32
_NOT_NUMBERS = (str, bytes, bytearray)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite float from `low` to `high`."""
    if type(value) is float and low <= value <= high and value - value == 0:  # the usual case, and quickly
        return value
    try:
        if isinstance(value, _NOT_NUMBERS):
            raise TypeError
        result = float(value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}") from None
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, not {result}")
    if not low <= result <= high:
        bounds = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {bounds}, not {value!r}")
    return result


def positive(name: str, value: Any, high: float = math.inf) -> float:
    """A finite float above zero."""
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {value!r}")
    return number(name, value, 0, high)


def integer(name: str, value: Any, low: int = -(2**31), high: int = 2**31 - 1) -> int:
    """An int from `low` to `high`."""
    try:
        result = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {reprlib.repr(value)}") from None
    if not low <= result <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {result}")
    return result


def function(name: str, value: T) -> T:
    if not callable(value):
        raise TypeError(f"{name} must be callable, not {reprlib.repr(value)}")
    return value


def flag(name: str, value: Any) -> bool:
    """True or False; 0 and 1 count as those."""
    if isinstance(value, (int, np.bool_, np.integer)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {reprlib.repr(value)}")


def string(name: str, value: Any) -> str:
    """A str."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__} {reprlib.repr(value)}")
    return value


def pair(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> tuple[float, float]:
    """Two finite floats."""
    try:
        if isinstance(value, _NOT_NUMBERS):
            raise TypeError
        x, y = value
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name} must be two numbers, not {reprlib.repr(value)}") from None
    return number(name, x, low, high), number(name, y, low, high)


def four(name: str, value: Any, low: float = -math.inf) -> tuple[float, float, float, float]:
    """One number, two or four, spread to four as in CSS: `(a, b)` is `(a, b, a, b)`."""
    sized = isinstance(value, (tuple, list)) or (isinstance(value, np.ndarray) and value.ndim > 0)
    items = [number(name, item, low) for item in (value if sized else [value])]
    if len(items) not in (1, 2, 4):
        raise ValueError(f"{name} must be 1, 2 or 4 numbers, not {reprlib.repr(value)}")
    a, b, c, d = items * (4 // len(items))
    return a, b, c, d


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """One of `options`."""
    if isinstance(value, str) and value in options:
        return value
    raise ValueError(f"{name} must be one of {', '.join(options)}, not {reprlib.repr(value)}{suggest(value, options)}")


def coordinate(name: str, value: Any) -> float:
    """A number no further from zero than `LIMIT`."""
    return number(name, value, -LIMIT, LIMIT)


def length(name: str, value: Any) -> float:
    """A number from zero to `LIMIT`."""
    if number(name, value) < 0:
        raise ValueError(f"{name} must be at least 0, not {value!r}")
    return number(name, value, 0, LIMIT)


def fraction(name: str, value: Any) -> float:
    """A number from 0 to 1."""
    return number(name, value, 0, 1)


def point(name: str, value: Any) -> Vec2:
    """Two coordinates."""
    return Vec2(*pair(name, value, -LIMIT, LIMIT))


def optional(clean: Callable[[str, Any], T]) -> Callable[[str, Any], T | None]:
    """A check that also lets None through."""
    return lambda name, value: None if value is None else clean(name, value)
