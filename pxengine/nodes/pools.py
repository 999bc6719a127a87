"""Room for the glyphs and pieces of nodes that draw many quads."""

from __future__ import annotations

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array, ranges
from pxengine.core.errors import PxError
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu.table import Table
from pxengine.images.store import FRAMES
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.render.stream import MAX_RECORDS


class Pool:
    """Each node has one range of the table. New ranges go at the end; abandoned ones are squeezed out when it fills.

    A range that had to grow gets slack, filled with blank records, so a counter rarely moves or changes the stream.
    """

    def __init__(self, table: Table, kind: int) -> None:
        self._table, self._kind, self._top = table, kind, 0
        self._raw = np.dtype((np.void, table.data.itemsize))  # numpy copies these far faster than records

    def write(self, rows: Array, counts: Array, records: Array) -> None:
        """Replace the records of `rows`; `records` holds `counts[i]` for each in turn."""
        sources = TABLES.sources.take(rows)
        room = sources["count"]
        moving = (counts > room) | (2 * counts + 16 < room) | (sources["kind"] != self._kind)
        if moving.any():
            wanted = counts[moving]
            self._allocate(rows[moving], np.where(room[moving] > 0, wanted + wanted // 4 + 1, wanted))
            sources = TABLES.sources.take(rows)
            room = sources["count"]
        table, starts = self._table, sources["start"].astype(np.intp)
        data, slack = table.data.view(self._raw), room - counts
        if slack.any():
            blank = ranges(starts + counts, slack)
            data[blank] = np.zeros((), self._raw)
            table.touch(blank)
        adjoining = (starts[:-1] + counts[:-1] == starts[1:]).all()
        where = slice(starts[0], starts[0] + len(records)) if adjoining else ranges(starts, counts)
        data[where] = records.view(self._raw)
        table.touch(where)

    def live(self) -> Array:
        """Every record that belongs to a node."""
        mine = TABLES.sources[TABLES.sources["kind"] == self._kind]
        return self._table.data.take(ranges(mine["start"].astype(np.intp), mine["count"]))

    def _allocate(self, rows: Array, room: Array) -> None:
        sources, needed = TABLES.sources, int(room.sum())
        sources["count"][rows], sources["kind"][rows] = 0, self._kind
        TABLES.requeued.array[rows] = True
        if self._top + needed > min(len(self._table.data), MAX_RECORDS):
            self._squeeze(needed)
        if self._top + needed > MAX_RECORDS:
            raise PxError(f"the scene holds more than {MAX_RECORDS:,} glyphs or pieces")
        sources["start"][rows], sources["count"][rows] = self._top + room.cumsum() - room, room
        self._top += needed
        self._table.reserve(self._top)

    def _squeeze(self, needed: int) -> None:
        rows = (TABLES.sources["kind"] == self._kind).nonzero()[0]
        room = TABLES.sources["count"][rows]
        total = int(room.sum())
        if 3 * total < 2 * self._top or self._top + needed > MAX_RECORDS:
            self._table.data[:total] = self.live()
            self._table.touch(slice(0, total))
            TABLES.sources["start"][rows] = room.cumsum() - room
            self._top = total
            TABLES.requeued.array[rows] = True


GLYPHS = Pool(TABLES.glyphs, t.GLYPHS)
PIECES = Pool(TABLES.pieces, t.PIECES)


def write_pieces(rows: Array, counts: Array, records: Array) -> None:
    """Make nodes draw these pieces. The caller keeps their images and fonts alive, and sets the rows' features."""
    PIECES.write(rows, counts, records)
    ATLAS.require(t.piece_glyphs(records))
    if FRAMES.textures and (records["flags"] & 3 == pieces.FRAME).any():
        TABLES.version += 1  # runs break where the texture changes


class _SceneGlyphs:
    def live_glyphs(self) -> Array:
        return np.concatenate([GLYPHS.live()["glyph"], t.piece_glyphs(PIECES.live())])


_scene_glyphs = _SceneGlyphs()
ATLAS.add_user(_scene_glyphs)
