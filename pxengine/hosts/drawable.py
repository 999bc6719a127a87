"""What a window or an offscreen target needs of a canvas."""

from __future__ import annotations

import reprlib
from typing import Any, Protocol

from pxengine.core.vector import Vec2

BACKGROUND = "#10131a"


class Drawable(Protocol):
    """A `PxCanvas2D` or a `PxCanvas3D`."""

    @property
    def size(self) -> Vec2: ...
    @property
    def needs_draw(self) -> bool: ...
    @property
    def px_draws(self) -> int: ...
    def update(self, dt: float) -> None: ...
    def draw(self) -> None: ...
    def attach(self, window: Any, *, controllers: Any = True) -> None: ...
    def detach(self) -> None: ...


def check_canvas(canvas: object) -> None:
    if isinstance(canvas, type) or not (hasattr(canvas, "draw") and hasattr(canvas, "attach")):
        raise TypeError(f"canvas must be a PxCanvas2D, not {reprlib.repr(canvas)}")
