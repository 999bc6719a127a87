"""The immutable pair that vector properties read back as."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = Iterable[float]  # what a property that reads as a `Vec2` takes
SidesLike: TypeAlias = float | Iterable[float]  # one number, two or four


class Vec2(NamedTuple):
    """A tuple of `x` and `y`. `+` and `-` take any pair, `*` and `/` a number."""

    x: float
    y: float

    def __add__(self, other: Sequence[float]) -> Vec2:  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __sub__(self, other: Sequence[float]) -> Vec2:
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    def __repr__(self) -> str:
        return f"({self.x}, {self.y})"
