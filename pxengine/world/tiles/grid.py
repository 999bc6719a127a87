"""Where cells lie, and in which order they draw. The shapes follow Tiled's. Points are complex: x + y * 1j."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from pxengine.core.arrays import Array

Span: TypeAlias = tuple[int, int, int, int]  # cells: left, top, and one past the right and the bottom
Rect: TypeAlias = tuple[float, float, float, float]  # pixels: left, top, right, bottom

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")
REACH = 1 << 24  # no cell lies further from (0, 0)
MAX_TILE_SIDE = 16384


@dataclass(frozen=True)
class Grid:
    """`columns` by `rows` cells from `first`. The top left of the box around them is pixel (0, 0)."""

    columns: int
    rows: int
    tile_size: tuple[int, int]
    orientation: str = "orthogonal"
    render_order: str = "right-down"
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    hex_side: int = 0
    first: tuple[int, int] = (0, 0)
    infinite: bool = False

    @cached_property
    def staggers(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @cached_property
    def cell(self) -> complex:
        """The box around one cell. Staggered cells have even sides, so that their halves are whole pixels."""
        width, height = self.tile_size
        return complex(max(width & ~1, 2), max(height & ~1, 2)) if self.staggers else complex(width, height)

    @cached_property
    def _side(self) -> int:
        return self.hex_side if self.orientation == "hexagonal" else 0

    @cached_property
    def _step(self) -> complex:
        """From a column to the next, and from a row to the next."""
        width, height = self.cell.real, self.cell.imag
        if not self.staggers:
            return self.cell
        if self.stagger_axis == "x":
            return complex((width - self._side) // 2 + self._side, height)
        return complex(width, (height - self._side) // 2 + self._side)

    @cached_property
    def zero(self) -> complex:
        """Where cell (0, 0) has its box, before any stagger."""
        x, y = self.first
        if self.orientation == "isometric":
            return complex((self.rows - 1 - x + y) * self.cell.real / 2, -(x + y) * self.cell.imag / 2)
        return -complex(x * self._step.real, y * self._step.imag)

    @property
    def span(self) -> Span:
        """The cells that may hold a tile."""
        x, y = self.first
        return (-REACH, -REACH, REACH, REACH) if self.infinite else (x, y, x + self.columns, y + self.rows)

    @property
    def pixel_size(self) -> tuple[float, float]:
        width, height = self.cell.real, self.cell.imag
        if self.orientation == "isometric":
            return (self.columns + self.rows) * width / 2, (self.columns + self.rows) * height / 2
        across, down = self.columns * self._step.real, self.rows * self._step.imag
        if not self.staggers:
            return across, down
        if self.stagger_axis == "x":
            return across + self._step.real - self._side, down + height / 2 * (self.columns > 1)
        return across + width / 2 * (self.rows > 1), down + self._step.imag - self._side

    def _shifted(self, index: Any) -> Any:
        return (index & 1) ^ (self.stagger_index == "even")

    def corners(self, x: Array, y: Array) -> Array:
        """The top left of each cell's box."""
        result = np.empty(np.shape(x), complex)
        if self.orientation == "isometric":
            result.real, result.imag = (x - y) * (self.cell.real / 2), (x + y) * (self.cell.imag / 2)
        else:
            result.real, result.imag = x * self._step.real, y * self._step.imag
            if self.staggers and self.stagger_axis == "x":
                result.imag += self._shifted(x) * (self.cell.imag / 2)
            elif self.staggers:
                result.real += self._shifted(y) * (self.cell.real / 2)
        result += self.zero
        return result

    @cached_property
    def outline(self) -> Array:
        """A cell's corners, clockwise, from the top left of its box."""
        w, h, side = self.cell.real, self.cell.imag, self._side
        if self.orientation == "orthogonal":
            return np.array([0, w, w + h * 1j, h * 1j])
        if not side:
            return np.array([w / 2, w + h * 0.5j, w / 2 + h * 1j, h * 0.5j])
        if self.stagger_axis == "x":
            far, near = self._step.real, self._step.real - side
            return np.array([near, far, far + near + h * 0.5j, far + h * 1j, near + h * 1j, h * 0.5j])
        low, high = self._step.imag * 1j, (self._step.imag - side) * 1j
        return np.array([w / 2, w + high, w + low, w / 2 + low + high, low, high])

    def cells_at(self, points: Array) -> tuple[Array, Array]:
        """The cell that holds each point."""
        at = points - self.zero
        u, v = at.real / self._step.real, at.imag / self._step.imag
        if self.orientation == "isometric":
            u, v = v + u - 0.5, v - u + 0.5
        x, y = (np.floor(np.clip(side, -2 * REACH, 2 * REACH)).astype(np.int64) for side in (u, v))
        if not self.staggers:
            return x, y
        xs, ys = x[:, None] + [0, -1, 0, -1], y[:, None] + [0, 0, -1, -1]
        local, edges = points[:, None] - self.corners(xs, ys), np.roll(self.outline, -1) - self.outline
        depth = ((local[..., None] - self.outline) * edges.conj()).imag.min(axis=2)  # negative outside the cell
        best = np.arange(len(points)), depth.argmax(axis=1)
        return xs[best], ys[best]

    def cover(self, rect: Rect) -> Span:
        """A span with every cell whose box meets `rect`."""
        left, top, right, bottom = rect
        if self.orientation == "orthogonal":
            (width, height), (column, row) = self.tile_size, self.first
            near = int(left // width) + column, int(top // height) + row
            return *near, int(right // width) + column + 1, int(bottom // height) + row + 1
        x, y = self.cells_at(np.array([complex(a, b) for a in (left, right) for b in (top, bottom)]))
        return int(x.min()) - 1, int(y.min()) - 1, int(x.max()) + 2, int(y.max()) + 2

    def order(self, x: Array, y: Array) -> Array:
        """Numbers, below 2**54 in size, that sort cells into the order in which they draw."""
        if self.orientation == "isometric":
            y = x + y
        elif not self.staggers:
            x, y = -x if "left" in self.render_order else x, -y if "up" in self.render_order else y
        elif self.stagger_axis == "x":
            y = 2 * y + self._shifted(x)
        result: Array = y * (4 * REACH) + x
        return result
