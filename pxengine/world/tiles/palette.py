"""A map's tiles as one range of numbers, with arrays that say how each is drawn.

A cell holds a code: 0 if it is empty, else a tile's number with Tiled's flip bits on top.
"""

from __future__ import annotations

import math
import reprlib
from bisect import bisect_right
from typing import Any

import numpy as np

from pxengine.core.arrays import Array, distinct, grown
from pxengine.core.errors import suggest
from pxengine.world.tiles.grid import Grid, Rect
from pxengine.world.tiles.tileset import MAX_TILES, Edits, PxTile, PxTileset

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = FLIPS = (1 << 31, 1 << 30, 1 << 29, 1 << 28)
NUMBER = TURN_120 - 1
_FITS = (None, "stretch", "contain")


def _axes(hexagonal: bool) -> Array:
    """By the four flip bits: where a tile's x axis and y axis point."""
    table = np.empty((2, 16), complex)
    for bits in range(16):
        x, y = -1 if bits & 8 else 1, -1 if bits & 4 else 1
        if hexagonal:
            turn = np.exp(1j * math.radians(60 * (bits >> 1 & 1) + 120 * (bits & 1))).round(15)
            table[:, bits] = turn * x, turn * y * 1j
        else:
            table[:, bits] = (y * 1j, x) if bits & 2 else (x, y * 1j)
    return table


_AXES = _axes(False), _axes(True)


def _times(a: Array, b: Array) -> Array:
    result: Array = a.real * b.real + 1j * (a.imag * b.imag)
    return result


class Palette:
    """The arrays are by tile number, and filled in for a tile when it is first drawn."""

    def __init__(self) -> None:
        self.tilesets: list[PxTileset] = []
        self._firsts: dict[PxTileset, int] = {}
        self._starts: list[int] = []
        self.count = 1
        self.frames: Array = np.zeros(1, np.uint32)
        self.animated: Array = np.zeros(1, bool)
        self._known: Array = np.ones(1, bool)
        self._size: Array = np.zeros(1, complex)
        self._offset: Array = np.zeros(1, complex)
        self._fit: Array = np.zeros(1, np.uint8)
        self._largest: list[complex] = []
        self._edits = -1

    def add(self, tileset: PxTileset) -> int:
        """The number of the tileset's first tile; it is added if it is new."""
        if not isinstance(tileset, PxTileset):
            raise TypeError(f"a tileset must be a PxTileset, not {reprlib.repr(tileset)}")
        if tileset not in self._firsts:
            if self.count + len(tileset) > MAX_TILES + 1:
                raise ValueError(f"a map's tilesets may hold {MAX_TILES:,} tiles in all")
            self.tilesets.append(tileset)
            self._starts.append(self.count)
            self._largest.append(tileset._largest())
            self._firsts[tileset] = self.count
            self.count += len(tileset)
            Edits.count += 1
        return self._firsts[tileset]

    def code(self, tile: Any) -> int:
        """The code for a `PxTile`, an index in the first tileset, a name in any, or None."""
        if tile is None:
            return 0
        if isinstance(tile, PxTile):
            flips = (tile.flip_x, tile.flip_y, tile.flip_diagonal, tile.turn_120)
            number = tile.tileset._index(tile.index) + self.add(tile.tileset)
            return number | sum(bit for bit, on in zip(FLIPS, flips, strict=True) if on)
        if isinstance(tile, str):
            for tileset in self.tilesets:
                if tile in tileset._names:
                    return self._firsts[tileset] + tileset._names[tile]
            names = (name for tileset in self.tilesets for name in tileset._names)
            raise ValueError(f"no tileset of the map has a tile {tile!r}{suggest(tile, names)}")
        if not self.tilesets:
            raise ValueError(f"tile {reprlib.repr(tile)} means nothing, as the map has no tileset; add one first")
        return 1 + self.tilesets[0]._index(tile)

    def tile(self, code: int) -> PxTile | None:
        if not code & NUMBER:
            return None
        at = bisect_right(self._starts, code & NUMBER) - 1
        return PxTile(self.tilesets[at], (code & NUMBER) - self._starts[at], *(bool(code & bit) for bit in FLIPS))

    def refresh(self) -> None:
        """Follow new tilesets and edited animations."""
        if self._edits == Edits.count:
            return
        self._edits = Edits.count
        self.frames, self._known, self._size, self._offset, self._fit = (
            grown(array, self.count) for array in (self.frames, self._known, self._size, self._offset, self._fit)
        )
        # All loops lie end to end on one line of whole microseconds, so that one search finds every frame.
        self.animated = np.zeros(self.count, bool)
        self._loops: Array = np.zeros((self.count, 2), np.int64)  # start and length
        frames, edges = [], [0]
        for tileset, first in self._firsts.items():
            for index, (order, seconds) in tileset._animations.items():
                start = edges[-1]
                frames += [first + frame for frame in order]
                for duration in seconds:
                    edges.append(edges[-1] + round(duration * 1e6))
                self.animated[first + index], self._loops[first + index] = True, (start, edges[-1] - start)
        self._loop_frames, self._edges = np.array(frames, np.uint32), np.array(edges, np.int64)

    def advance(self, codes: Array, time: float) -> tuple[Array, float, float]:
        """What some animated tiles show at `time`, and from when until when that holds for them all."""
        now = round(min(max(time, 0.0), 1e12) * 1e6)
        starts, lengths = self._loops.take(codes & NUMBER, axis=0).T
        places = starts + now % lengths
        at = self._edges.searchsorted(places, "right") - 1
        since, until = now + (self._edges[at] - places).max(), now + (self._edges[at + 1] - places).min()
        return codes & ~np.uint32(NUMBER) | self._loop_frames[at], (since - 0.5) / 1e6, (until - 0.5) / 1e6

    def _learn(self, numbers: Array) -> None:
        known = self._known.take(numbers)
        for number in () if known.all() else distinct(numbers[~known]).tolist():
            tile = self.tile(number)
            if tile is not None and tile.image is not None:
                self.frames[number], self._size[number] = tile.image.px_id, complex(*tile.image.size)
                self._offset[number], self._fit[number] = complex(*tile.tileset.offset), _FITS.index(tile.tileset._fit)
            self._known[number] = True

    def place(self, codes: Array, grid: Grid) -> tuple[Array, Array, Array]:
        """Each tile's top edge and left edge as vectors, and where they start from the top left of its cell's box."""
        numbers, bits = codes & NUMBER, codes >> 28
        self._learn(numbers)
        size, offset, fit = self._size[numbers], self._offset[numbers], self._fit[numbers]
        box = size
        if fit.any():
            cell = complex(*grid.tile_size)
            x, y = cell.real / np.maximum(size.real, 1e-9), cell.imag / np.maximum(size.imag, 1e-9)
            scale = np.choose(fit, [1 + 1j, x + 1j * y, np.minimum(x, y) * (1 + 1j)])
            box, size, offset = np.where(fit, cell, size), _times(size, scale), _times(offset, scale)
        hexagonal = grid.orientation == "hexagonal"
        across, down = _AXES[hexagonal][0][bits] * size.real, _AXES[hexagonal][1][bits] * size.imag
        if not hexagonal:
            box = np.where(bits & 2, 1j * box.conj(), box)
        return across, down, offset + 1j * grid.cell.imag + (box.conj() - across - down) / 2

    def overhang(self, grid: Grid) -> Rect:
        """The furthest that any tile reaches past each side of its cell's box."""
        left = top = right = bottom = 0.0
        for tileset, largest in zip(self.tilesets, self._largest, strict=True):
            side = max(*grid.tile_size) if tileset._fit else max(largest.real, largest.imag)
            turned = side / 4 if grid.orientation == "hexagonal" else 0
            x, y = tileset.offset * (side if tileset._fit else 1)
            left, bottom = max(left, turned - x), max(bottom, turned + y)
            right, top = max(right, side + turned + x - grid.cell.real), max(top, side + turned - y - grid.cell.imag)
        return left, top, right, bottom
