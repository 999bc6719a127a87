"""The quad stream: which quad is drawn when. Quads stay where they are in their tables; this only orders them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import NO_ROWS, Array, ranges
from pxengine.gpu.table import Table
from pxengine.images.store import FRAMES
from pxengine.render import tables as t
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.render.reach import warn_if_clamped
from pxengine.text.material import FILL, MATERIALS

# `word` is a record's index in its low 26 bits, then the pass (2 bits), "first pass" (1 bit) and the row's kind.
ENTRY = np.dtype([("row", "u4"), ("word", "u4")])
MAX_RECORDS = 1 << 26
_PASS_SHIFT, _FIRST_PASS, _KIND_SHIFT = 26, 1 << 28, 29
_PASS_BITS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(bool)


class Treatment(NamedTuple):
    """What some rows need that can't be data: each change of it costs a draw call."""

    effect: PxEffect | None = None
    deformer: PxDeformer | None = None
    multiply: bool = False
    callback: Callable[[tuple[float, ...]], None] | None = None  # draws instead of the row; it is given the projection


PLAIN = Treatment()
_REASONS = ("another effect", "another deformer", "another blend mode", "a custom-draw node")


@dataclass(slots=True)
class Run:
    """Consecutive quads that one call draws."""

    first: int
    count: int
    features: int
    texture: int = 0  # a key of `FRAMES.textures`, or 0 for the shared pages
    treatment: Treatment = PLAIN
    reason: str = "the first"  # why it couldn't join the run before


class QuadStream:
    """The entries and runs for some rows of `tables`, in the order given to `build`."""

    def __init__(self, tables: t.DrawTables) -> None:
        self.tables = tables
        self.entries = Table(ENTRY)
        self.runs: list[Run] = []
        self._rows: Array = NO_ROWS
        self._versions = (-1, -1)
        self._painted: Array = NO_ROWS  # rows that may have a text material
        self._widenings_checked = -1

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
        keys, treatments = self.tables.treatments(rows) or (None, [PLAIN])
        if keys is not None:
            cells = np.array([each.deformer.segments**2 if each.deformer else 1 for each in treatments])
            counts = np.where(sources["kind"] == t.ONE_BOX, cells[keys], counts)
        self._painted, self._widenings_checked = NO_ROWS, -1
        if np.bitwise_or.reduce(features) & t.F_EFFECTS:
            self._painted = rows[features & t.F_EFFECTS != 0]
            which, pass_bits = self._passes(rows)
            rows, features, counts, words = rows[which], features[which], counts[which], words[which] | pass_bits
            keys = None if keys is None else keys[which]
        else:
            words |= 3 << _PASS_SHIFT | _FIRST_PASS
        entries = ranges(words, counts).astype(np.int64, copy=False) << 32
        entries |= rows.repeat(counts)
        self._store(entries)
        self.runs = self._split(features, counts, keys, treatments) if len(entries) else []

    def check_outlines(self) -> None:
        """Warn of outlines that will be clamped. The glyphs must be in the atlas."""
        if len(self._painted) and self._widenings_checked != MATERIALS.widenings:
            self._widenings_checked = MATERIALS.widenings
            warn_if_clamped(self.tables, self._painted)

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
        stored = table.data.view(np.int64)[:count]
        table.marks.array[:count] |= stored != entries
        stored[:] = entries

    def _split(self, features: Array, counts: Array, keys: Array | None, treatments: list[Treatment]) -> list[Run]:
        total, everything = int(counts.sum()), int(np.bitwise_or.reduce(features))
        textured = everything & t.F_IMAGES and FRAMES.textures
        if keys is None and not textured:
            return [Run(0, total, everything)]
        keys = np.zeros(total, np.intp) if keys is None else keys.repeat(counts)
        starts = np.diff(keys, prepend=-1).nonzero()[0]
        textures = np.zeros(len(starts), np.intp)
        if textured:
            starts, textures = self._texture_breaks(total, starts)
        needs = np.bitwise_or.reduceat(features.repeat(counts), starts)
        columns = (starts, np.diff(starts, append=total), needs, textures, keys[starts])
        runs = [Run(*run, treatments[key]) for *run, key in zip(*(c.tolist() for c in columns), strict=True)]  # type: ignore[call-arg]
        for before, run in pairwise(runs):
            changes = (why for why, a, b in zip(_REASONS, before.treatment, run.treatment, strict=True) if a != b)
            run.reason = next(changes, "an image with a texture of its own")
        return runs

    def _texture_breaks(self, total: int, starts: Array) -> tuple[Array, Array]:
        """`starts` with those added where the image texture changes, and each run's texture."""
        entries = self.entries.data[:total]
        kind = entries["word"] >> _KIND_SHIFT
        frames = np.where(kind == t.ONE_BOX, self.tables.motion.data["frame"][entries["row"]], 0)
        at = (kind == t.PIECES).nonzero()[0]
        records = self.tables.pieces.data.take(entries["word"][at] & (MAX_RECORDS - 1))
        frames[at] = np.where(records["flags"] & 3 == pieces.FRAME, records["picture"], 0)
        pictured = frames.nonzero()[0]  # quads without an image join any run
        textures, run = FRAMES.texture_of[frames[pictured]], starts.searchsorted(pictured, "right")
        starts = np.union1d(starts, pictured[1:][(np.diff(textures) != 0) & (np.diff(run) == 0)])
        by_run = np.zeros(len(starts), np.intp)
        by_run[starts.searchsorted(pictured, "right") - 1] = textures
        return starts, by_run
