"""Where cells lie, and in which order they draw. The shapes follow Tiled's. Points are complex: x + y * 1j."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from pxengine.core.arrays import Array

Span: TypeAlias = tuple[int, int, int, int]  # cells: left, top, and one past the right and the bottom
Rect: TypeAlias = tuple[float, float, float, float]  # pixels: left, top, right, bottom

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")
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
    skew: tuple[int, int] = (0, 0)  # if it is oblique: how far each row moves right, and each column down

    def __post_init__(self) -> None:
        if any(self.skew) and self.orientation != "oblique":
            raise ValueError(f"skew is for oblique maps, and this one is {self.orientation}")
        if math.prod(self.skew) == math.prod(self.tile_size):
            raise ValueError(f"a skew of {self.skew} flattens cells of {self.tile_size} into a line")

    @cached_property
    def staggers(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @cached_property
    def cell(self) -> complex:
        """The box around one cell. A staggered cell's slopes are whole pixels, so it may lose one from each side."""
        width, height = self.tile_size
        if not self.staggers:
            return complex(width, height)
        keep_x, keep_y = (self._side & 1 and self.stagger_axis == axis for axis in "xy")
        return complex(width if keep_x else max(width & ~1, 2), height if keep_y else max(height & ~1, 2))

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
        if self.orientation == "oblique":
            across, down = self.skew
            return -self.sheared(complex(x * self.cell.real, y * self.cell.imag)) - complex(
                min(self.rows * across, 0), min(self.columns * down, 0)
            )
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
            return across + self.rows * abs(self.skew[0]), down + self.columns * abs(self.skew[1])
        if self.stagger_axis == "x":
            return across + self._step.real - self._side, down + height / 2 * (self.columns > 1)
        return across + width / 2 * (self.rows > 1), down + self._step.imag - self._side

    def _shifted(self, index: Any) -> Any:
        return (index & 1) ^ (self.stagger_index == "even")

    def sheared(self, point: complex) -> complex:
        """Where a point of the upright grid goes when that is skewed."""
        return point + complex(point.imag / self.cell.imag * self.skew[0], point.real / self.cell.real * self.skew[1])

    def corners(self, x: Array, y: Array, *, exact: bool = False) -> Array:
        """The top left of each cell's box: a whole pixel, on which its tile draws sharply, unless it is `exact`.

        The two differ only in an isometric grid with an odd side.
        """
        result = np.empty(np.shape(x), complex)
        if self.orientation == "isometric":
            result.real, result.imag = (x - y) * (self.cell.real / 2), (x + y) * (self.cell.imag / 2)
        else:
            result.real, result.imag = x * self._step.real, y * self._step.imag
            if self.staggers and self.stagger_axis == "x":
                result.imag += self._shifted(x) * (self.cell.imag / 2)
            elif self.staggers:
                result.real += self._shifted(y) * (self.cell.real / 2)
            elif self.orientation == "oblique":  # a tile stands on its cell's bottom left corner
                result += (y + 1) * self.skew[0] + 1j * (x * self.skew[1])
        result += self.zero
        if self.orientation == "isometric" and not exact and (self.tile_size[0] | self.tile_size[1]) & 1:
            result.real, result.imag = np.floor(result.real), np.floor(result.imag)
        return result

    @cached_property
    def outline(self) -> Array:
        """A cell's corners, clockwise, from the top left of its box."""
        w, h, side = self.cell.real, self.cell.imag, self._side
        if self.orientation in ("orthogonal", "oblique"):
            return np.array([self.sheared(corner) - self.skew[0] for corner in (0j, w + 0j, w + h * 1j, h * 1j)])
        if not side:
            return np.array([w / 2, w + h * 0.5j, w / 2 + h * 1j, h * 0.5j])
        if self.stagger_axis == "x":
            far, near = self._step.real, self._step.real - side
            return np.array([near, far, far + near + h * 0.5j, far + h * 1j, near + h * 1j, h * 0.5j])
        low, high = self._step.imag * 1j, (self._step.imag - side) * 1j
        return np.array([w / 2, w + high, w + low, w / 2 + low + high, low, high])

    @cached_property
    def centre(self) -> complex:
        """From the top left of a cell's box."""
        return (self.cell + complex(-self.skew[0], self.skew[1])) / 2

    def cells_at(self, points: Array) -> tuple[Array, Array]:
        """The cell that holds each point."""
        at = points - self.zero
        u, v = at.real / self._step.real, at.imag / self._step.imag
        if self.orientation == "isometric":
            u, v = v + u - 0.5, v - u + 0.5
        elif self.orientation == "oblique":
            a, b = self.skew[0] / self.cell.real, self.skew[1] / self.cell.imag
            u, v = (u - a * v) / (1 - a * b), (v - b * u) / (1 - a * b)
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
        if self.orientation == "oblique":  # a box and its cell each stick out of the other
            across, down = (side + abs(skew) for side, skew in zip(self.tile_size, self.skew, strict=True))
            left, top, right, bottom = left - across, top - down, right + across, bottom + down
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
