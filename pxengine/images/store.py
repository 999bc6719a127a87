"""The process's frames: the table that shaders read, and the pages that hold the pixels. It needs no GL context."""

from __future__ import annotations

import heapq
import weakref
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pxengine.core.arrays import Array, grown
from pxengine.core.packing import ShelfPacker
from pxengine.gpu.pages import Pages
from pxengine.gpu.table import Table
from pxengine.images import pyramid
from pxengine.images.pixels import premultiplied
from pxengine.images.records import FACTS, FRAME_RECORD

PAGE_SIDE = 2048  # the commonest size of packed sheet, so that several such sheets still make one draw call


class Placement:
    """Where some pixels lie. The room is theirs for as long as this object lives."""

    __slots__ = ("__weakref__", "key", "layer", "pages", "pyramid", "raw", "x", "y")

    def __init__(self, pages: Pages, key: int, layer: int, x: int, y: int) -> None:
        self.pages, self.key, self.layer, self.x, self.y = pages, key, layer, x, y
        self.raw = False  # pixels are stored as they come
        self.pyramid: tuple[int, int] | None = None  # its size, if its mipmaps lie beside it

    def write(self, pixels: Array, x: int = 0, y: int = 0) -> None:
        """Store `pixels` at an offset from the corner."""
        self.pages.write(self.layer, self.x + x, self.y + y, pixels if self.raw else premultiplied(pixels))
        if self.pyramid is not None:
            pyramid.fill(self.pages.layers[self.layer][self.y :, self.x :], *self.pyramid)
            self.pages.touch(self.layer, self.x, self.y, *pyramid.room_for(*self.pyramid))


class FrameStore:
    """Frame ids and page room, each freed after its owner dies. So whoever keeps an id must keep its image too.

    `table.data`, `texture_of` and `facts` are replaced as they grow: read them afresh after reading any image's id.
    """

    def __init__(self, side: int = PAGE_SIDE) -> None:
        self.table = Table(FRAME_RECORD)
        self.table.reserve(1)  # id 0 means "no image"
        self.pages = Pages(side, side)
        self.texture_of: Array = np.zeros(len(self.table.data), np.int32)  # by frame id: 0, or a key of `textures`
        self.textures: weakref.WeakValueDictionary[int, Pages] = weakref.WeakValueDictionary()  # private ones
        self.facts: Array = np.zeros(len(self.table.data), FACTS)  # by frame id
        self.pyramids: weakref.WeakSet[Placement] = weakref.WeakSet()
        self._rooms: list[ShelfPacker] = []
        self._free_ids: list[int] = []
        self._free_keys: list[int] = []
        self._last_key = 0
        # A finalizer can run in the middle of anything, on any thread, so it only leaves a note here.
        self._dropped: deque[Callable[[], None]] = deque()

    def place(self, pixels: Array, *, mipmaps: bool = False, raw: bool = False, alone: bool = False) -> Placement:
        """Find room for `pixels`: on a shared page if they fit, and needn't be `alone`."""
        self.collect()
        height, width = pixels.shape[:2]
        room = pyramid.room_for(width, height) if mipmaps else (width, height)
        if alone or max(room) > self.pages.width:
            pages = Pages(width, height, mipmaps=mipmaps)
            pages.add()
            placement = self.adopt(pages)
        else:
            layer, x, y = self._take_room(*room)
            placement = Placement(self.pages, 0, layer, x, y)
            self._after(placement, partial(self._rooms[layer].give_back, x, y, room[0]))
            if mipmaps:
                placement.pyramid = width, height
                self.pyramids.add(placement)
        placement.raw = raw
        placement.write(pixels)
        return placement

    def adopt(self, pages: Pages) -> Placement:
        """Make the one page of `pages` a private texture."""
        if not self._free_keys:
            self._last_key += 1
            self._free_keys.append(self._last_key)
        key = self._free_keys.pop()
        self.textures[key] = pages
        self._after(pages, partial(self._free_keys.append, key))
        return Placement(pages, key, 0, 0, 0)

    def add(self, owner: object, record: tuple[Any, ...], key: int) -> int:
        """Write a `FRAME_RECORD` and return its id, which is valid for as long as `owner` lives."""
        self.collect()
        row = heapq.heappop(self._free_ids) if self._free_ids else self.table.used
        self.table.reserve(row + 1)
        if len(self.texture_of) < len(self.table.data):
            self.texture_of = grown(self.texture_of, len(self.table.data))
            self.facts = grown(self.facts, len(self.table.data))
        self.table.data[row], self.texture_of[row] = record, key
        self.table.touch(row)
        self._after(owner, partial(self._free_id, row))
        return row

    def collect(self) -> None:
        """Free what dropped images held. Adding anything does this first."""
        while self._dropped:
            self._dropped.popleft()()
        # One empty page is kept, so that an image that comes and goes doesn't resize the texture each time.
        while len(self._rooms) > 1 and self._rooms[-1].empty and self._rooms[-2].empty:
            del self._rooms[-1], self.pages.layers[-1]

    def _after(self, owner: object, free: Callable[[], None]) -> None:
        weakref.finalize(owner, self._dropped.append, free)

    def _free_id(self, row: int) -> None:
        self.texture_of[row] = 0
        heapq.heappush(self._free_ids, row)

    def _take_room(self, width: int, height: int) -> tuple[int, int, int]:
        for layer, room in enumerate(self._rooms):
            if corner := room.place(width, height):
                return layer, *corner
        self.pages.add()
        self._rooms.append(ShelfPacker(self.pages.width, self.pages.height, step=4))
        return self._take_room(width, height)


FRAMES = FrameStore()
