"""The process's one glyph atlas. Every font keeps its tiles here, so any mix of fonts is one draw call."""

from __future__ import annotations

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from pxengine.core.arrays import Array, distinct, grown
from pxengine.core.packing import ShelfPacker
from pxengine.fonts import rasters, stand_ins
from pxengine.fonts.records import COVERAGE, CURVES, GLYPH_RECORD, RASTER
from pxengine.gpu.pages import Pages
from pxengine.gpu.table import Table
from pxengine.vectors.drawing import Drawing

if TYPE_CHECKING:
    from pxengine.fonts.generator.field import Field

_GUTTER = 2  # clear texels round a raster: multisampling shades pixels whose centres are outside the quad
_FIELDS_AT_ONCE = 3  # in a hurried flush, which goes on to more of them for this many seconds:
_HURRY = 0.003


class Picture(NamedTuple):
    """A glyph's tile: its pixels, or the distance field to generate. `box` is the glyph's plane in its texels.

    Pixels are RGBA, but a raster's are its coverage alone.
    """

    content: Array | Field
    box: tuple[float, float, float, float]


class Painter(Protocol):
    """Makes the tiles of one font. Its ids are given back when it is dropped."""

    def picture(self, local: int) -> Picture: ...
    def sketch(self, local: int, size: int) -> Picture | None: ...
    def has_rasters(self, local: int) -> bool: ...
    def raster(self, local: int, grid: rasters.Grid) -> Array: ...
    def drawing(self, local: int) -> Drawing | None: ...


class User(Protocol):
    """Something that will go on drawing glyphs without requiring them again."""

    def live_glyphs(self) -> Array: ...


class GlyphAtlas:
    """Gives out glyph ids, and keeps the tiles of those in use in `pages`. Only `flush` needs a GL context.

    A raster has an id and a record too, so it is required, drawn and evicted as any glyph is. So have a glyph's
    curves, which count as a raster of the size `rasters.CURVES`, but need no tile.
    """

    def __init__(self) -> None:
        self.table = Table(GLYPH_RECORD, 256)
        self.table.reserve(1)
        self.page_size, self.budget = 1024, 64 << 20
        self.pages = Pages(self.page_size, self.page_size, fields=True)
        self.tiles_made = self.passes = self.sweeps = 0  # running totals
        self.has_bitmaps = False  # some glyph is a picture, not a field
        self.version = 0  # moves when the `columns` are replaced
        self.rough: dict[int, None] = {}  # the ids whose tiles are stand-ins
        self._packers: list[ShelfPacker] = []
        self._sweep_above = 0  # pages; raised when live glyphs alone are over the budget
        self.clock = 1  # counts flushes

        # Columns by id.
        self._absent = np.zeros(256, bool)  # registered, but neither in a page nor queued
        self._required_at = np.zeros(256, np.int32)
        self._glyph_of = np.zeros(256, np.uint32)  # a raster's glyph; a glyph is its own
        self._size = np.zeros(256, np.uint8)  # a raster's; 0 for a glyph
        self._painter = np.zeros(256, np.int32)
        self._local = np.zeros(256, np.int32)
        self._room = np.zeros((256, 4), np.int32)  # x, y, width, height; no width unless in a page
        self._raster_of = np.zeros((rasters.LARGEST + 1, 256), np.uint32)  # 0 until asked for; the glyph if it has none

        self._painters: dict[int, weakref.ref[Painter]] = {}
        self._keys: weakref.WeakKeyDictionary[Painter, int] = weakref.WeakKeyDictionary()
        self._next_key = 1
        self._drawings: dict[int, Drawing] = {}  # by id
        self._users: weakref.WeakValueDictionary[int, User] = weakref.WeakValueDictionary()
        self._free: list[int] = []
        self._wasted = 0  # texels in the pages that belonged to dropped fonts
        self._queue: list[Array] = []
        self._chores: deque[Callable[[], object]] = deque()
        self._lock = threading.RLock()

    def register(self, painter: Painter, local: Array, records: Array) -> Array:
        """New ids for some glyphs of `painter`. `records` are complete but for `atlas` and `layer`."""
        with self._lock:
            self.has_bitmaps |= bool((records["mode"] >= COVERAGE).any())
            return self._add(self._keys.get(painter) or self._adopt(painter), local, records)

    def _add(self, keys: Array | int, local: Array, records: Array) -> Array:
        reused = [self._free.pop() for _ in range(min(len(local), len(self._free)))]
        first = self.table.used
        self.table.reserve(first + len(local) - len(reused))
        if len(self._absent) < len(self.table.data):
            self._grow(len(self.table.data))
        ids = np.array([*reused, *range(first, self.table.used)], np.uint32)
        self.table.data[ids] = records
        self.table.touch(ids)
        self._absent[ids], self._painter[ids], self._local[ids], self._required_at[ids] = True, keys, local, 0
        self._glyph_of[ids], self._size[ids] = ids, 0
        return ids

    def _grow(self, count: int) -> None:
        columns = self._absent, self._required_at, self._painter, self._local, self._room, self._glyph_of, self._size
        self._absent, self._required_at, self._painter, self._local, self._room, self._glyph_of, self._size = (
            grown(column, count) for column in columns
        )
        self._raster_of, ids = np.zeros((rasters.LARGEST + 1, count), np.uint32), self._size.nonzero()[0]
        self._raster_of[self._size[ids], self._glyph_of[ids]] = ids  # the rest is never written, and takes no memory
        self.version += 1

    def columns(self) -> tuple[int, memoryview, memoryview, memoryview, memoryview]:
        """For the kernel, which looks up the raster of every glyph that it draws."""
        with self._lock:
            absent = self._absent.view(np.uint8)
            return self.version, self._glyph_of.data, self._raster_of.ravel().data, absent.data, self._required_at.data

    def add_rasters(self, places: Array, stride: int) -> None:
        """Give ids to some rasters. Each place is `size * stride + glyph`."""
        with self._lock:
            sizes, glyphs = np.divmod(places, stride)
            self._add_curves(glyphs[sizes == rasters.CURVES])
            sizes, glyphs = sizes[sizes != rasters.CURVES], glyphs[sizes != rasters.CURVES]
            if not len(glyphs):
                return
            records, keys, local = self.table.data[glyphs], self._painter[glyphs], self._local[glyphs]
            planes = rasters.planes(records["ink"], sizes)
            fit = (planes[:, 2:] - planes[:, :2]).max(axis=1) < rasters.MAX_SIDE
            fit &= [painter is not None and painter.has_rasters(each) for painter, each in self._painted(glyphs)]
            records["plane"], records["mode"] = planes / sizes[:, None], RASTER
            ids = self._add(keys[fit], local[fit], records[fit])
            self._glyph_of[ids], self._size[ids] = glyphs[fit], sizes[fit]
            self._raster_of[sizes, glyphs] = glyphs
            self._raster_of[sizes[fit], glyphs[fit]] = ids

    def _add_curves(self, glyphs: Array) -> None:
        for glyph, (painter, local) in zip(glyphs.tolist(), self._painted(glyphs), strict=True):
            made = glyph
            if painter is not None and (drawing := painter.drawing(local)) is not None:
                record = self.table.data[[glyph]]
                record["mode"], record["layer"] = CURVES, drawing.address % 4096
                record["range"] = drawing.address // 4096
                made = int(self._add(self._painter[[glyph]], self._local[[glyph]], record)[0])
                self._glyph_of[made], self._size[made], self._absent[made] = glyph, rasters.CURVES, False
                self._drawings[made] = drawing
            self._raster_of[rasters.CURVES, glyph] = made

    def require(self, ids: Array) -> None:
        """Have these glyphs in the pages after the next `flush`."""
        ids = ids.astype(np.intp, copy=False)
        self._required_at[ids] = self.clock
        absent = self._absent.take(ids)
        if absent.any():
            self._queue.append(wanted := ids[absent])
            self._absent[wanted] = False

    def holds(self, ids: Array) -> Array:
        """Which of these glyphs are in the pages now."""
        held: Array = self._room[ids, 2] > 0
        return held

    def add_user(self, user: User) -> None:
        """Never evict what `user.live_glyphs()` names. The user is held weakly."""
        self._users[id(user)] = user

    def at_next_flush(self, chore: Callable[[], object]) -> None:
        """Run `chore` on the drawing thread. Any thread, and any finaliser, may call this."""
        self._chores.append(chore)

    def configure(self, page_size: int, budget: int) -> None:
        """Set the side of a page in texels, and the bytes of pages past which unused glyphs are evicted."""
        with self._lock:
            self.page_size, self.budget = page_size, budget
            self._sweep()

    def flush(self, hurried: bool = False) -> None:
        """Make every glyph that is required and absent. Call before drawing, outside any `Borrowed` block.

        If `hurried`, many new fields get stand-ins, which later flushes replace a few at a time.
        """
        if self._queue or self._chores or self.rough:
            with self._lock:
                while self._chores:
                    self._chores.popleft()()
                # Dropping a font must not make an idle scene upload its pages again for no gain.
                worthwhile = self._queue or self.pages.width > self.page_size
                if worthwhile and self._wasted * 4 > self._texels(self._resident()):
                    self._repack(self._resident())
                if self._queue:
                    ids = distinct(np.concatenate(self._queue))
                    ids = ids[~self.holds(ids) & (self._painter[ids] != 0)]
                    self._make(self._sketch(ids) if hurried else ids)
                    self._queue.clear()  # only now, so that a failed flush can be tried again
                self._refine(hurried)
        self.clock = self.clock % 0x7FFFFFFF + 1

    def _sketch(self, ids: Array) -> Array:
        """Store stand-ins for costly fields, if there are more than a few. Returns the other ids."""
        glyphs = ids[self._size[ids] == 0]
        if len(glyphs) <= _FIELDS_AT_ONCE:
            return ids
        drawn = (each.sketch(local, stand_ins.SIZE) if each else None for each, local in self._painted(glyphs))
        if sketches := {glyph: sketch for glyph, sketch in zip(glyphs.tolist(), drawn, strict=True) if sketch}:
            tiles = stand_ins.fields([np.asarray(sketch.content) for sketch in sketches.values()])
            self._keep(dict(zip(sketches, tiles, strict=True)), {glyph: each.box for glyph, each in sketches.items()})
            self.rough |= dict.fromkeys(sketches)
        return ids[~self.holds(ids)]

    def _refine(self, hurried: bool) -> None:
        end = time.perf_counter() + _HURRY
        while self.rough and time.perf_counter() < end:
            ids = np.array(list(islice(self.rough, _FIELDS_AT_ONCE if hurried else None)))
            held = ids[self.holds(ids)]  # the rest were evicted, or their font was dropped
            self._wasted += self._texels(held)
            self._make(held)
            for glyph in ids.tolist():
                self.rough.pop(glyph, None)

    def _painted(self, ids: Array) -> Iterator[tuple[Painter | None, int]]:
        """Each glyph's painter, unless that has gone, and its index there."""
        painters = {key: ref() for key, ref in list(self._painters.items())}
        return zip(map(painters.get, self._painter[ids].tolist()), self._local[ids].tolist(), strict=True)

    def _adopt(self, painter: Painter) -> int:
        key = self._keys[painter] = self._next_key
        self._next_key += 1
        self._painters[key] = weakref.ref(painter, lambda _: self.at_next_flush(lambda: self._release(key)))
        return key

    def _release(self, key: int) -> None:
        del self._painters[key]
        ids = (self._painter == key).nonzero()[0]
        self._wasted += self._texels(ids)
        self._forget(ids)

    def _forget(self, ids: Array) -> None:
        """Free ids that no quad names."""
        self._raster_of[self._size[ids], self._glyph_of[ids]] = 0
        sizes, at = self._raster_of[:, ids].nonzero()
        self._raster_of[sizes, ids[at]] = 0
        self._painter[ids] = self._room[ids] = self._absent[ids] = self.table.data[ids] = 0
        self._glyph_of[ids] = self._size[ids] = 0
        for each in self._drawings.keys() & ids.tolist():
            del self._drawings[each]
        self._free += ids[::-1].tolist()

    def _resident(self) -> Array:
        return self._room[:, 2].nonzero()[0]

    def _texels(self, ids: Array) -> int:
        return int(self._room[ids, 2:].prod(axis=1, dtype=np.int64).sum())

    def _make(self, ids: Array) -> None:
        pictures = {
            glyph: self._raster(painter, local, glyph) if self._size[glyph] else painter.picture(local)
            for glyph, (painter, local) in zip(ids.tolist(), self._painted(ids), strict=True)
            if painter is not None
        }
        if not pictures:
            return
        tiles = {glyph: p.content for glyph, p in pictures.items() if isinstance(p.content, np.ndarray)}
        if fields := {glyph: p.content for glyph, p in pictures.items() if not isinstance(p.content, np.ndarray)}:
            from pxengine.fonts.generator.passes import render

            tiles.update(zip(fields, render(list(fields.values())), strict=True))
            self.passes += 1
        self.tiles_made += len(tiles)
        self._keep(tiles, {glyph: picture.box for glyph, picture in pictures.items()})

    def _raster(self, painter: Painter, local: int, raster: int) -> Picture:
        size = int(self._size[raster])
        left, top, right, bottom = (round(side * size) for side in self.table.data["plane"][raster].tolist())
        width, height = right - left + 1, bottom - top + 1
        tile = np.zeros((height + 2 * _GUTTER, width + 2 * _GUTTER), np.uint8)
        tile[_GUTTER:-_GUTTER, _GUTTER:-_GUTTER] = painter.raster(local, rasters.Grid(size, left, top, width, height))
        return Picture(tile, (_GUTTER + 0.5, _GUTTER + 0.5, _GUTTER + width - 0.5, _GUTTER + height - 0.5))

    def _keep(self, tiles: dict[int, Array], boxes: dict[int, tuple[float, float, float, float]]) -> None:
        if (side := max(max(tile.shape[:2]) for tile in tiles.values())) > self.pages.width:
            self._repack(self._resident(), side)
        self._store(tiles, boxes)
        if len(self.pages.layers) > max(self._pages_in_budget(), self._sweep_above):
            self._sweep()

    def _pages_in_budget(self) -> int:
        return max(self.budget // (4 * self.pages.width**2), 1)

    def _sweep(self) -> None:
        """Keep live glyphs, and the most recently required of the rest, up to half the budget."""
        self.sweeps += 1
        live = self._required_at == self.clock
        for user in list(self._users.values()):
            live[user.live_glyphs()] = True
        resident = self._resident()
        keep, idle = resident[live[resident]], resident[~live[resident]]
        idle = idle[np.argsort(-self._required_at[idle], kind="stable")]
        fits = self._room[idle, 2:].prod(axis=1).cumsum() <= self.budget // 8 - self._texels(keep)
        evicted = idle[~fits]
        self._room[evicted], self._absent[evicted] = 0, True
        self.table.data["atlas"][evicted] = self.table.data["layer"][evicted] = 0
        self.table.touch(evicted)
        self._forget(evicted[self._size[evicted] != 0])
        self._repack(np.concatenate([keep, idle[fits]]))
        # Past the budget, leave some slack, or every few new glyphs would cost a sweep.
        pages = len(self.pages.layers)
        self._sweep_above = pages + pages // 4 + 1 if pages > self._pages_in_budget() else 0

    def _repack(self, ids: Array, side: int = 0) -> None:
        """Move the tiles of `ids` into new pages, large enough also for a tile of `side`."""
        room, records, old = self._room[ids], self.table.data[ids], self.pages.layers
        side = max(side, int(room[:, 2:].max(initial=0)))
        side = self.page_size if side <= self.page_size else -(-side // 256) * 256
        self.pages, self._packers, self._wasted = Pages(side, side, fields=True), [], 0
        places = zip(ids.tolist(), records["layer"].astype(int).tolist(), room.tolist(), strict=True)
        tiles = {glyph: old[layer][y : y + h, x : x + w] for glyph, layer, (x, y, w, h) in places}
        self._store(tiles, dict(zip(tiles, (records["atlas"] - room[:, [0, 1, 0, 1]]).tolist(), strict=True)))

    def _store(self, tiles: dict[int, Array], boxes: dict[int, tuple[float, float, float, float]]) -> None:
        order = sorted(tiles, key=lambda glyph: -len(tiles[glyph]))
        if not order:
            return
        places = np.array([self._place(tiles[glyph]) for glyph in order])
        layers, room, ids = places[:, 0], places[:, 1:], np.array(order)
        self._room[ids] = room
        self.table.data["layer"][ids] = layers
        self.table.data["atlas"][ids] = np.array([boxes[glyph] for glyph in order]) + room[:, [0, 1, 0, 1]]
        self.table.touch(ids)
        for layer in set(layers.tolist()):
            here = room[layers == layer]
            if len(here) > 8:  # one larger upload beats many small ones
                corner = here[:, :2].min(axis=0)
                here = np.r_[corner, (here[:, :2] + here[:, 2:]).max(axis=0) - corner][None]
                if 2 * here[0, 2] > self.pages.width:  # and whole rows need no copy
                    here[0, ::2] = 0, self.pages.width
            for box in here.tolist():
                self.pages.touch(layer, *box)

    def _place(self, tile: Array) -> tuple[int, int, int, int, int]:
        height, width = tile.shape[:2]
        layer = max(len(self._packers) - 2, 0)  # earlier pages are as good as full
        while True:
            if layer == len(self._packers):
                self._packers.append(ShelfPacker(self.pages.width, self.pages.height))
                self.pages.add()
                self.pages.layers[-1].fill(0)  # claims the memory now; a first write to it later could stall a frame
            if (corner := self._packers[layer].place(width, height)) is not None:
                x, y = corner
                room = self.pages.layers[layer][y : y + height, x : x + width]
                if tile.ndim == 2:  # a raster, whose coverage goes in each channel
                    np.multiply(tile, np.uint32(0x01010101), out=room.view(np.uint32)[..., 0])
                else:
                    room[:] = tile
                return layer, x, y, width, height
            layer += 1


ATLAS = GlyphAtlas()
