"""A number for each cell of an endless plane, kept in chunks so that empty parts cost nothing."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from pxengine.core.arrays import Array
from pxengine.world.tiles.grid import Span

SHIFT = 5
CHUNK = 1 << SHIFT  # cells along a chunk's side
MAX_CELLS = 1 << 26

Key: TypeAlias = tuple[int, int]


def chunk_span(span: Span) -> Span:
    """The chunks that hold a span of cells."""
    return span[0] >> SHIFT, span[1] >> SHIFT, (span[2] + CHUNK - 1) >> SHIFT, (span[3] + CHUNK - 1) >> SHIFT


class Cells:
    """0 is empty."""

    def __init__(self) -> None:
        self.chunks: dict[Key, Array] = {}

    def get(self, x: int, y: int) -> int:
        chunk = self.chunks.get((x >> SHIFT, y >> SHIFT))
        return 0 if chunk is None else int(chunk[y % CHUNK, x % CHUNK])

    def set(self, x: int, y: int, value: int) -> None:
        self._chunk((x >> SHIFT, y >> SHIFT))[y % CHUNK, x % CHUNK] = value

    def _chunk(self, key: Key) -> Array:
        chunk = self.chunks.get(key)
        if chunk is None:
            chunk = self.chunks[key] = np.zeros((CHUNK, CHUNK), np.uint32)
        return chunk

    def write(self, x: int, y: int, values: Array) -> None:
        """Replace the rectangle whose top left is (x, y)."""
        left, top, right, bottom = chunk_span((x, y, x + values.shape[1], y + values.shape[0]))
        for row in range(top, bottom):
            down = row * CHUNK - y
            band = values[max(down, 0) : down + CHUNK]
            for column in range(left, right):
                across = column * CHUNK - x
                part = band[:, max(across, 0) : across + CHUNK]
                if (column, row) in self.chunks or part.any():
                    self._chunk((column, row))[max(-down, 0) :, max(-across, 0) :][: len(part), : part.shape[1]] = part

    def keys_in(self, span: Span) -> list[Key]:
        """The stored chunks that meet `span`, row by row."""
        left, top, right, bottom = chunk_span(span)
        if (right - left) * (bottom - top) <= len(self.chunks):
            return [(x, y) for y in range(top, bottom) for x in range(left, right) if (x, y) in self.chunks]
        return sorted(
            ((x, y) for x, y in self.chunks if left <= x < right and top <= y < bottom), key=lambda k: k[::-1]
        )

    def filled(self, keys: list[Key]) -> tuple[Array, Array, Array]:
        """x, y and value of each cell of these chunks that is not empty."""
        values = np.array([self.chunks[key] for key in keys], np.uint32).reshape(-1)
        at = (values != 0).nonzero()[0]
        xs, ys = np.array(keys, np.int64).reshape(-1, 2).T * CHUNK
        which = at >> 2 * SHIFT
        return xs.take(which) + (at & CHUNK - 1), ys.take(which) + (at >> SHIFT & CHUNK - 1), values.take(at)
