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
PATCH_FROM = 2048  # rows; fewer are listed afresh faster than their edits are found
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


class _Listed(NamedTuple):
    """Some rows as the stream lists them."""

    entries: Array  # as int64
    counts: Array  # by row: its entries
    features: Array  # by row; none if it has no entries


class QuadStream:
    """The entries and runs for some rows of `tables`, in the order given to `build`."""

    def __init__(self, tables: t.DrawTables) -> None:
        self.tables = tables
        self.entries = Table(ENTRY)
        self.runs: list[Run] = []
        self._rows: Array = NO_ROWS
        self._counts: Array = np.empty(0, np.int32)
        self._features: Array = np.empty(0, np.uint16)
        self._total = 0
        self._versions, self._requeues = (-1, -1), -1
        self._patchable = False  # edits since the last build are on record, and no row had a treatment
        self._painted = False  # some row has a text material
        self._widenings_checked = -1

    def build(self, rows: Array) -> None:
        """Bring the stream up to date. It costs nothing if `rows` is the same object and no row changed its quads."""
        tables = self.tables
        versions, requeues = (tables.version, MATERIALS.version), tables.requeues()
        if rows is self._rows and versions == self._versions and requeues == self._requeues:
            return
        keys, treatments = tables.treatments(rows) or (None, [PLAIN])
        patchable, head, tail = keys is None and len(rows) >= PATCH_FROM, 0, 0
        if patchable:
            edited = tables.watch(self)
            if self._patchable and versions == self._versions:
                head, tail = _unchanged_ends(self._rows, rows, edited.array)
            edited.array.fill(False)
        cells = None
        if keys is not None:
            cells = np.array([each.deformer.segments**2 if each.deformer else 1 for each in treatments])[keys]
        self._splice(head, tail, self._list(rows[head : len(rows) - tail], cells))
        self._rows, self._versions, self._requeues, self._patchable = rows, versions, requeues, patchable
        features = self._with_inherited_features()
        everything = int(np.bitwise_or.reduce(features))
        self._painted, self._widenings_checked = bool(everything & t.F_EFFECTS), -1
        if not self._total:
            self.runs = []
        elif keys is None and not (everything & t.F_IMAGES and FRAMES.textures):
            self.runs = [Run(0, self._total, everything)]
        else:
            self.runs = self._split(features, everything, keys, treatments)

    def check_effects(self) -> None:
        """Warn of text effects that will be clamped. The glyphs must be in the atlas."""
        if self._painted and self._widenings_checked != MATERIALS.widenings:
            self._widenings_checked = MATERIALS.widenings
            warn_if_clamped(self.tables, self._rows[self._features & t.F_EFFECTS != 0])

    def _list(self, rows: Array, cells: Array | None) -> _Listed:
        """`cells` says how many quads each box is cut into."""
        sources = self.tables.sources.take(rows)
        counts = sources["count"].astype(np.int32)
        features = sources["features"] * (counts != 0)
        words = sources["start"] | sources["kind"].astype(np.int32) << _KIND_SHIFT
        if cells is not None:
            counts = np.where(sources["kind"] == t.ONE_BOX, counts * cells, counts).astype(np.int32)
        in_pass = counts
        if np.bitwise_or.reduce(features) & t.F_EFFECTS:
            which, pass_bits = self._passes(rows)
            rows, in_pass, words = rows[which], counts[which], words[which] | pass_bits
            counts *= np.bincount(which)
        else:
            words |= 3 << _PASS_SHIFT | _FIRST_PASS
        entries = ranges(words, in_pass).astype(np.int64, copy=False) << 32
        entries |= rows.repeat(in_pass)
        return _Listed(entries, counts, features)

    def _splice(self, head: int, tail: int, listed: _Listed) -> None:
        """Replace all but the first `head` and the last `tail` rows, and mark the entries that differ."""
        entries, counts, features = listed
        table, end, start, after = self.entries, self._total, 0, 0
        if head or tail:
            kept = len(self._counts) - tail
            after = int(self._counts[kept:].sum())
            start = end - after - int(self._counts[head:kept].sum())
            if start + len(entries) + after != end:
                entries, after = np.concatenate([entries, table.data.view(np.int64)[end - after : end]]), 0
            counts = np.concatenate([self._counts[:head], counts, self._counts[kept:]])
            features = np.concatenate([self._features[:head], features, self._features[kept:]])
        stop = start + len(entries)
        self._counts, self._features, self._total = counts, features, stop + after
        table.reserve(stop)
        stored = table.data.view(np.int64)[start:stop]
        table.marks.array[start:stop] |= stored != entries
        stored[:] = entries

    def _with_inherited_features(self) -> Array:
        """Each row's features, and those that its clip and view need."""
        tables = self.tables
        if tables.clips.used == 1 and tables.views.used == 1:
            return self._features
        spaces = tables.spaces.data[: tables.spaces.used]
        clips = tables.clips.data.take(spaces["clip"])
        by_space = (spaces["clip"] != 0) * t.F_CLIPS | (spaces["view"] != 0) * t.F_VIEWS
        by_space |= ((clips["next"] | clips["rounded"]) != 0) * t.F_CHAINS
        inherited = by_space.astype(np.uint16).take(tables.boxes.data["space"][self._rows])
        result: Array = self._features | inherited * (self._counts != 0)
        return result

    def _passes(self, rows: Array) -> tuple[Array, Array]:
        """Each row once for each of its passes: indices into `rows`, and the bits that name the pass."""
        boxes = self.tables.boxes.data
        material = np.where(boxes["flags"][rows] & t.IS_TEXT, boxes["style"][rows], 0)
        masks = np.where(material, MATERIALS.passes.take(material, mode="clip"), FILL)
        which, number = _PASS_BITS.take(masks, axis=0).nonzero()
        first = np.diff(which, prepend=-1) != 0
        return which, number << _PASS_SHIFT | first * _FIRST_PASS

    def _split(self, features: Array, everything: int, keys: Array | None, treatments: list[Treatment]) -> list[Run]:
        total, counts = self._total, self._counts
        keys = np.zeros(total, np.intp) if keys is None else keys.repeat(counts)
        starts = np.diff(keys, prepend=-1).nonzero()[0]
        textures = np.zeros(len(starts), np.intp)
        if everything & t.F_IMAGES and FRAMES.textures:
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


def _unchanged_ends(old: Array, new: Array, edited: Array) -> tuple[int, int]:
    """How many rows at the start, and at the end, are the same and not `edited`."""
    shared, touched = min(len(old), len(new)), edited.take(new)
    head = _leading_false((old[:shared] != new[:shared]) | touched[:shared])
    start = len(new) - shared + head
    return head, _leading_false(((old[len(old) - shared + head :] != new[start:]) | touched[start:])[::-1])


def _leading_false(flags: Array) -> int:
    first = int(flags.argmax()) if len(flags) else 0
    return first if len(flags) and flags[first] else len(flags)
