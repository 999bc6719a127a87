"""The quad stream: which quad is drawn when. Quads stay where they are in their tables; this only orders them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import NO_ROWS, Array, ranges
from pxengine.gpu.table import Table
from pxengine.images.store import FRAMES
from pxengine.render import tables as t
from pxengine.text.material import FILL, MATERIALS

# `word` is a record's index in its low 26 bits, then the pass (2 bits), "first pass" (1 bit) and the row's kind.
ENTRY = np.dtype([("row", "u4"), ("word", "u4")])
MAX_RECORDS = 1 << 26
_PASS_SHIFT, _FIRST_PASS, _KIND_SHIFT = 26, 1 << 28, 29
_PASS_BITS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(bool)


@dataclass(slots=True)
class Run:
    """Consecutive quads that one call draws."""

    first: int
    count: int
    features: int
    texture: int  # a key of `FRAMES.textures`, or 0 for the shared pages
    reason: str  # why it couldn't join the run before


class QuadStream:
    """The entries and runs for some rows of `tables`, in the order given to `build`."""

    def __init__(self, tables: t.DrawTables) -> None:
        self.tables = tables
        self.entries = Table(ENTRY)
        self.runs: list[Run] = []
        self._rows: Array = NO_ROWS
        self._versions = (-1, -1)

    def build(self, rows: Array) -> None:
        """Bring the stream up to date. It costs nothing if `rows` is the same object and no row changed its quads."""
        versions = (self.tables.version, MATERIALS.version)
        if rows is self._rows and versions == self._versions:
            return
        self._rows, self._versions = rows, versions
        sources = self.tables.sources.take(rows)
        drawn = sources["count"].nonzero()[0]
        rows, sources = rows.take(drawn), sources.take(drawn)
        features = sources["features"] | self._inherited_features(rows)
        words = sources["start"] | sources["kind"].astype(np.int32) << _KIND_SHIFT
        counts = sources["count"].astype(np.intp)
        if np.bitwise_or.reduce(features) & t.F_EFFECTS:
            which, pass_bits = self._passes(rows)
            rows, features, counts = rows[which], features[which], counts[which]
            words = words[which] | pass_bits
        else:
            words |= 3 << _PASS_SHIFT | _FIRST_PASS
        entries = ranges(words, counts).astype(np.uint64, copy=False) << 32
        entries |= rows.repeat(counts).view(np.uint64)
        self._store(entries)
        self.runs = self._split(len(entries), features, counts) if len(entries) else []

    def _inherited_features(self, rows: Array) -> Array | np.uint16:
        tables = self.tables
        if tables.clips.used == 1 and tables.views.used == 1:
            return np.uint16(0)
        spaces = tables.spaces.data[: tables.spaces.used]
        clips = tables.clips.data.take(spaces["clip"])
        by_space = (spaces["clip"] != 0) * t.F_CLIPS | (spaces["view"] != 0) * t.F_VIEWS
        by_space |= ((clips["next"] | clips["rounded"]) != 0) * t.F_CHAINS
        result: Array = by_space.astype(np.uint16)[tables.boxes.data["space"][rows]]
        return result

    def _passes(self, rows: Array) -> tuple[Array, Array]:
        """Each row once for each of its passes: indices into `rows`, and the bits that name the pass."""
        boxes = self.tables.boxes.data
        material = np.where(boxes["flags"][rows] & t.IS_TEXT, boxes["style"][rows], 0)
        masks = np.where(material, MATERIALS.passes.take(material, mode="clip"), FILL)
        which, number = _PASS_BITS.take(masks, axis=0).nonzero()
        first = np.diff(which, prepend=-1) != 0
        return which, number << _PASS_SHIFT | first * _FIRST_PASS

    def _store(self, entries: Array) -> None:
        table, count = self.entries, len(entries)
        table.reserve(count)
        stored = table.data.view(np.uint64)[:count]
        table.marks.array[:count] |= stored != entries
        stored[:] = entries

    def _split(self, total: int, features: Array, counts: Array) -> list[Run]:
        everything = int(np.bitwise_or.reduce(features))
        if not (everything & t.F_IMAGES and FRAMES.textures):
            return [Run(0, total, everything, 0, "first")]
        starts, textures = self._texture_breaks(total)
        merged = np.bitwise_or.reduceat(features.repeat(counts), starts)
        sizes = np.diff(starts, append=total)
        return [
            Run(first, count, needs, texture, "an image with a texture of its own" if first else "first")
            for first, count, needs, texture in zip(
                *(a.tolist() for a in (starts, sizes, merged, textures)), strict=True
            )
        ]

    def _texture_breaks(self, total: int) -> tuple[Array, Array]:
        """Where the image texture changes, and to what. Quads without an image join any run."""
        entries = self.entries.data[:total]
        kind = entries["word"] >> _KIND_SHIFT
        frames = np.where(kind == t.ONE_BOX, self.tables.motion.data["frame"][entries["row"]], 0)
        at = (kind == t.PIECES).nonzero()[0]
        records = self.tables.pieces.data.take(entries["word"][at] & (MAX_RECORDS - 1))
        frames[at] = np.where(records["flags"] & 3 == pieces.FRAME, records["picture"], 0)
        pictured = frames.nonzero()[0]
        if not len(pictured):
            return np.zeros(1, np.intp), np.zeros(1, np.intp)
        textures = FRAMES.texture_of[frames[pictured]].astype(np.intp)
        changes = np.diff(textures, prepend=-1).nonzero()[0]
        starts = pictured[changes]
        starts[0] = 0
        return starts, textures[changes]
