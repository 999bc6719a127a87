"""A tile layer's colliders, merged a chunk at a time when they are first asked for."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Array, distinct
from pxengine.world.tiles import colliders
from pxengine.world.tiles.cells import Cells, Key, chunk_span
from pxengine.world.tiles.colliders import PxCollider
from pxengine.world.tiles.grid import REACH, Grid, Span
from pxengine.world.tiles.palette import Palette
from pxengine.world.tiles.tileset import Edits


class Solids:
    """Which of a layer's tiles and IntGrid values are solid, and the shapes that they have made so far."""

    def __init__(self, grid: Grid, palette: Palette, cells: Cells, values: Cells) -> None:
        self._grid, self._palette, self._cells, self._values = grid, palette, cells, values
        self.all_tiles = False
        self.values: frozenset[int] | None = None
        self.merged: dict[Key, list[PxCollider]] = {}
        self._state: object = None

    def forget(self, span: Span) -> None:
        """These cells were edited."""
        left, top, right, bottom = chunk_span(span)
        for y in range(top, bottom) if self.merged else ():
            for x in range(left, right):
                self.merged.pop((x, y), None)

    def within(self, area: Sequence[float] | None, to_world: Array) -> list[PxCollider]:
        state = (to_world.tobytes(), Edits.count, self.all_tiles, self.values)
        if state != self._state:
            self._state, self.merged = state, {}
            self._palette.refresh()
            self._reach = max(self._palette.overhang(self._grid)) + max(self._grid.tile_size)
            self._from_world = affine.invert(to_world).tolist()
        span: Span = (-REACH, -REACH, REACH, REACH)
        if area is not None:
            if not isinstance(area, (Sequence, np.ndarray)) or len(area) != 4:
                raise TypeError(f"area must be (x, y, width, height), not {reprlib.repr(area)}")
            (x, y), (width, height) = check.point("area", area[:2]), check.pair("area", area[2:], 0, check.LIMIT)
            across, down, zero = self._from_world
            points = [zero + across * a + down * b for a in (x, x + width) for b in (y, y + height)]
            xs, ys, reach = [p.real for p in points], [p.imag for p in points], self._reach
            if not np.isfinite(zero):
                return []
            span = self._grid.cover((min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach))
        found = []
        for key in dict.fromkeys(self._cells.keys_in(span) + self._values.keys_in(span)):
            if key not in self.merged:
                self.merged[key] = self._merge(key, to_world)
            found += self.merged[key]
        if area is None:
            return found
        return [c for c in found if -c.rect[2] <= c.rect[0] - x <= width and -c.rect[3] <= c.rect[1] - y <= height]

    def _merge(self, key: Key, to_world: Array) -> list[PxCollider]:
        placed = []
        for cells in (self._cells, self._values):
            x, y, codes = cells.filled([key] if key in cells.chunks else [])
            corners = self._grid.corners(x, y, exact=True)
            for code in distinct(codes).tolist():
                if cells is self._cells:
                    shapes = colliders.tile_shapes(code, self._grid, self._palette, self.all_tiles)
                    placed += [(shape, corners[codes == code], 0) for shape in shapes]
                elif self.values is None or code in self.values:
                    placed.append((colliders.cell_shape(self._grid), corners[codes == code], code))
        return colliders.merged(placed, to_world)
