"""Drawing a tile layer: records exist only for a window a little larger than the view.

The window's tiles are sorted into draw order as a whole, then cut into parts of at most a chunk's worth, each a node
with a range of pieces. All parts share one origin, near the view: so float32 is enough on any map, and tiles that
share a corner get the very same vertex.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import NO_ROWS, Array, among, ranges
from pxengine.core.color import WHITE, Rgba
from pxengine.core.errors import warn_once
from pxengine.gpu.layouts import F_BOXES, F_IMAGES, F_PIECES
from pxengine.kernel import appearance
from pxengine.nodes.node import PxNode2D
from pxengine.world.tiles.cells import CHUNK, Cells
from pxengine.world.tiles.grid import Grid, Rect
from pxengine.world.tiles.palette import NUMBER, Palette
from pxengine.world.tiles.tileset import Edits

# Tiles that a grid can't hold: stacked, nudged or translucent. They draw in their own order, in place of their cell.
LOOSE = np.dtype([("x", "i8"), ("y", "i8"), ("code", "u4"), ("nudge", "c16"), ("alpha", "u1")])

MARGIN = 4  # cells around the view, so that most frames of a pan upload nothing
PART = CHUNK * CHUNK * 3 // 4  # tiles in a new part
SLACK = 24  # blank records after them, so that adding a tile seldom moves anything
MAX_CHUNKS = 2048  # in view at once
_AFTER_CELLS = 1 << 56
_RAW = np.dtype((np.void, pieces.PIECE.itemsize))


class Tiles(NamedTuple):
    """Tiles in draw order."""

    keys: Array
    codes: Array
    corners: Array  # from the window's origin
    alphas: Array | None


def add_part(parent: PxNode2D, index: int, tint: Rgba) -> PxNode2D:
    """A child that draws pictured pieces."""
    part = parent.insert(index, PxNode2D())
    appearance.set_color(part, tint)
    return part


def show_pieces(part: PxNode2D, records: Array, *, few_change: bool) -> None:
    appearance.set_pieces(part, records, F_PIECES | F_BOXES | F_IMAGES, few_change)


class Surface:
    """The records of one layer."""

    def __init__(self, node: PxNode2D, grid: Grid, palette: Palette, cells: Cells) -> None:
        self._node, self._grid, self._palette, self._cells = node, grid, palette, cells
        self.loose: Array = np.zeros(0, LOOSE)
        self.edited = False
        self._tint, self._blend = WHITE, "alpha"
        self._parts: list[PxNode2D] = []
        self._cuts: Array = NO_ROWS  # the first key of each part but the first
        self._pieces: Array = np.zeros(0, _RAW)  # those of all parts, each with its blanks
        self._rooms: Array = NO_ROWS  # how many of them each part has
        self._ends: Array = NO_ROWS  # where each part's stop
        self._window: Rect | None = None
        self._origin = 0j
        self._edits = -1
        self._moving: Tiles | None = None  # the animated tiles; their keys are places in `_pieces`
        self._frames: Array = NO_ROWS  # the codes that they show now
        self._steady = (0.0, 0.0)  # the times between which none of them changes

    @property
    def stale(self) -> bool:
        return self.edited or self._edits != Edits.count

    def clear(self) -> PxNode2D:
        """Destroy the parts, and return the node that held them."""
        for part in self._parts:
            part.destroy()
        return self._node

    def tint(self, color: Rgba) -> None:
        self._tint = color
        for part in self._parts:
            appearance.set_color(part, color)

    def blend(self, mode: str) -> None:
        self._blend = mode
        for part in self._parts:
            part.blend = mode

    def show(self, view: Rect, time: float) -> None:
        """Make sure that every tile which meets `view` has a record."""
        self._palette.refresh()
        pad = self._grid.cell * MARGIN
        wanted = (view[0] - pad.real, view[1] - pad.imag, view[2] + pad.real, view[3] + pad.imag)
        have = self._window
        keep = have is not None and all(have[i] <= view[i] and view[i + 2] <= have[i + 2] for i in (0, 1))
        keep = (
            keep and have is not None and all(have[i + 2] - have[i] < 1.5 * (wanted[i + 2] - wanted[i]) for i in (0, 1))
        )
        if not keep or have is None:
            self._window = have = wanted
            tiles = self._gather(have, rebase=True)
            self._cuts = tiles.keys[PART::PART].copy()
            self._write(tiles, time, fresh=True)
        elif self.stale:
            self._write(self._gather(have, rebase=False), time, fresh=False)
        self.edited, self._edits = False, Edits.count

    def animate(self, time: float) -> None:
        moving = self._moving
        if moving is not None and not self._steady[0] <= time < self._steady[1]:
            codes, since, until = self._palette.advance(moving.codes, time)
            self._steady = since, until
            changed, self._frames = moving.keys[codes != self._frames], codes
            self._pieces[moving.keys] = self._records(moving._replace(codes=codes)).view(_RAW)
            self._show_parts(np.bincount(self._ends.searchsorted(changed, "right")).nonzero()[0].tolist(), fresh=False)

    def _gather(self, window: Rect, *, rebase: bool) -> Tiles:
        grid, loose = self._grid, self.loose
        over_left, over_top, over_right, over_bottom = self._palette.overhang(grid)
        left, top = window[0] - over_right - grid.cell.real, window[1] - over_bottom - grid.cell.imag
        right, bottom = window[2] + over_left, window[3] + over_top

        def inside(corners: Array) -> Array:
            x, y = corners.real, corners.imag
            return ((x > left) & (x < right) & (y > top) & (y < bottom)).nonzero()[0]

        chunks = self._cells.keys_in(grid.cover((left, top, right, bottom)))
        if len(chunks) > MAX_CHUNKS:
            warn_once(
                "tiles in view", f"a tile layer has over {MAX_CHUNKS * CHUNK**2:,} cells in view; some are left out"
            )
            del chunks[MAX_CHUNKS:]
        x, y, codes = self._cells.filled(chunks)
        keys, corners = grid.order(x, y), grid.corners(x, y)
        at = inside(corners)
        if len(loose):
            at = at[~among(keys[at], grid.order(loose["x"], loose["y"]))]
        at = at.take(keys.take(at).argsort(kind="stable"))
        keys, codes, corners, alphas = keys.take(at), codes.take(at), corners.take(at), None
        if len(loose):
            places = grid.corners(loose["x"], loose["y"]) + loose["nudge"]
            at = inside(places)
            at = at[loose["code"][at] != 0]
            alphas = np.append(np.full(len(keys), 255, np.uint8), loose["alpha"][at])
            keys, codes = np.append(keys, at + _AFTER_CELLS), np.append(codes, loose["code"][at])
            corners = np.append(corners, places[at])
        if rebase:
            centre = corners[len(corners) // 2] if len(corners) else complex(left + right, top + bottom) / 2
            self._origin = complex(*(math.floor(side / 1024 + 0.5) * 1024 for side in (centre.real, centre.imag)))
            self._node.position = self._origin.real, self._origin.imag
        return Tiles(keys, codes, corners - self._origin, alphas)

    def _records(self, tiles: Tiles) -> Array:
        # Few tiles differ, so each kind is placed once and copied.
        index = (tiles.codes & NUMBER).astype(np.intp) << 4 | tiles.codes >> 28
        if self._palette.count * 16 <= 8 * len(index):
            kinds = np.bincount(index).nonzero()[0]
            slots = np.empty(self._palette.count * 16, np.intp)
            slots[kinds] = np.arange(len(kinds))
            which = slots.take(index)
        else:
            kinds, which = np.unique(index, return_inverse=True)
        across, down, start = self._palette.place((kinds >> 4 | (kinds & 15) << 28).astype(np.uint32), self._grid)
        models = np.zeros(len(kinds), pieces.PIECE)
        vectors = models.view(np.complex64).reshape(len(kinds), _RAW.itemsize // 8)
        vectors[:, 0], vectors[:, 1] = across, down
        models["picture"], models["color"] = self._palette.frames[kinds >> 4], 0xFFFFFFFF
        models["flags"] = pieces.FRAME | pieces.HARD
        records: Array = models.view(_RAW).take(which).view(pieces.PIECE)
        records.view(np.complex64)[2 :: _RAW.itemsize // 8] = tiles.corners + start.take(which)
        if tiles.alphas is not None:
            records["color"] = tiles.alphas.astype(np.uint32) << 24 | 0xFFFFFF
        return records

    def _write(self, tiles: Tiles, time: float, *, fresh: bool) -> None:
        counts = self._divide(tiles.keys)
        room = self._rooms
        resized = (counts > room) | (room == 0) | (fresh & (room > 2 * (counts + SLACK) + 16))
        self._rooms = room = np.where(resized, counts + SLACK, room)
        self._ends = room.cumsum()
        places = ranges(self._ends - room, counts)
        moving = self._palette.animated.take(tiles.codes & NUMBER).nonzero()[0]
        self._moving, codes = None, tiles.codes.copy()
        if len(moving):
            alphas = None if tiles.alphas is None else tiles.alphas[moving]
            self._moving = Tiles(places[moving], codes[moving], tiles.corners[moving], alphas)
            self._frames, since, until = self._palette.advance(codes[moving], time)
            codes[moving], self._steady = self._frames, (since, until)
        self._pieces = np.zeros(int(self._ends[-1]), _RAW)
        self._pieces[places] = self._records(tiles._replace(codes=codes)).view(_RAW)
        self._show_parts(range(len(self._parts)), fresh=fresh)

    def _show_parts(self, indices: Iterable[int], *, fresh: bool) -> None:
        records, ends, rooms = self._pieces.view(pieces.PIECE), self._ends.tolist(), self._rooms.tolist()
        for i in indices:
            show_pieces(self._parts[i], records[ends[i] - rooms[i] : ends[i]], few_change=not fresh)

    def _divide(self, keys: Array) -> Array:
        """How many tiles each part gets. A part that edits have filled is split."""
        while len(self._parts) > len(self._cuts) + 1:
            self._parts.pop().destroy()
            self._rooms = self._rooms[:-1]
        while len(self._parts) < len(self._cuts) + 1:
            self._insert_part(len(self._parts))
        while True:
            edges = np.concatenate([[0], keys.searchsorted(self._cuts), [len(keys)]])
            counts: Array = edges[1:] - edges[:-1]
            full = int(counts.argmax())
            if counts[full] <= PART + SLACK:
                return counts
            self._cuts = np.insert(self._cuts, full, keys[edges[full] + min(PART, counts[full] // 2)])
            self._insert_part(full + 1)

    def _insert_part(self, index: int) -> None:
        self._parts.insert(index, add_part(self._node, index, self._tint))
        self._parts[index].blend = self._blend
        self._rooms = np.insert(self._rooms, index, 0)
