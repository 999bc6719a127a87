"""Bitmaps, and the cuts that make frames of them. Everything here is in texels."""

from __future__ import annotations

import weakref
from dataclasses import dataclass, replace
from typing import TypeAlias

from pxengine.core.arrays import Array
from pxengine.images.store import FRAMES, Placement

Box: TypeAlias = tuple[int, int, int, int]  # x, y, width, height


@dataclass(frozen=True, slots=True)
class Cut:
    """How a frame is stored in a bitmap."""

    box: Box  # the stored pixels, as they lie in the bitmap; empty if the frame is wholly transparent
    size: tuple[int, int]  # the untrimmed frame
    offset: tuple[int, int] = (0, 0)  # of the stored pixels, upright, in the untrimmed frame
    rotated: bool = False  # stored turned 90 degrees clockwise
    scale: float = 1.0  # texels to a logical pixel
    pivot: tuple[float, float] | None = None  # fractions of the untrimmed frame
    nine_slice: tuple[float, float, float, float] | None = None  # borders: left, top, right, bottom

    @property
    def trim(self) -> Box:
        """What the stored pixels cover of the untrimmed frame."""
        _, _, width, height = self.box
        return (*self.offset, height, width) if self.rotated else (*self.offset, width, height)

    def part(self, box: Box) -> Cut:
        """The cut for a rectangle of the untrimmed frame."""
        x, y, width, height = overlap(box, self.trim)
        across, down = x - self.offset[0], y - self.offset[1]
        left, top, stored_width, _ = self.box
        if not width:
            return Cut((0, 0, 0, 0), box[2:], scale=self.scale)
        if self.rotated:
            stored = (left + stored_width - down - height, top + across, height, width)
        else:
            stored = (left + across, top + down, width, height)
        return replace(self, box=stored, size=box[2:], offset=(x - box[0], y - box[1]), pivot=None, nine_slice=None)


def overlap(a: Box, b: Box) -> Box:
    """What two boxes share; all zeros if nothing."""
    x, y = max(a[0], b[0]), max(a[1], b[1])
    width, height = min(a[0] + a[2], b[0] + b[2]) - x, min(a[1] + a[3], b[1] + b[3]) - y
    return (x, y, width, height) if width > 0 and height > 0 else (0, 0, 0, 0)


class Bitmap:
    """Pixels that any number of frames share. They reach a page when one of those is first drawn."""

    __slots__ = ("_mipmapped", "_pixels", "_whole", "alone", "file", "premultiplied")

    def __init__(self, pixels: Array, premultiplied: bool = False) -> None:
        self._pixels, self.premultiplied = pixels, premultiplied
        self.file: object = None  # the image file that it is the whole of, for live reload
        self.alone = False  # its mipmapped frames stay out of the shared pages
        self._whole: dict[bool, Placement] = {}  # by whether the pixels are stored as they are
        self._mipmapped: weakref.WeakValueDictionary[tuple[Box, bool], Placement] | None = None

    def __reduce__(self) -> tuple[type[Bitmap], tuple[Array, bool]]:
        return Bitmap, (self.pixels, self.premultiplied)  # placements belong to this process

    @property
    def pixels(self) -> Array:
        return self._pixels

    @property
    def size(self) -> tuple[int, int]:
        return self._pixels.shape[1], self._pixels.shape[0]

    def view(self, box: Box) -> Array:
        x, y, width, height = box
        return self.pixels[y : y + height, x : x + width]

    def place(self, box: Box, mipmaps: bool, raw: bool = False) -> tuple[Placement, int, int]:
        """A placement that holds `box`, and the box's corner in its page. `raw` pixels are not multiplied by alpha."""
        raw = raw or self.premultiplied
        if not mipmaps:
            if raw not in self._whole:
                self._whole[raw] = FRAMES.place(self.pixels, raw=raw)
            whole = self._whole[raw]
            return whole, whole.x + box[0], whole.y + box[1]
        # Mipmaps would mix a frame with its neighbours, so each is placed by itself.
        if self._mipmapped is None:
            self._mipmapped = weakref.WeakValueDictionary()
        placement = self._mipmapped.get((box, raw))
        if placement is None:
            placement = FRAMES.place(self.view(box), mipmaps=True, raw=raw, alone=self.alone)
            self._mipmapped[box, raw] = placement
        return placement, placement.x, placement.y

    def write(self, box: Box, pixels: Array) -> None:
        """Replace the pixels of `box`, here and wherever they have been placed."""
        self.view(box)[:] = pixels
        for whole in self._whole.values():
            whole.write(pixels, box[0], box[1])
        for (held, _), placement in list(self._mipmapped.items()) if self._mipmapped else ():
            shared = overlap(box, held)
            if shared[2]:
                placement.write(self.view(shared), shared[0] - held[0], shared[1] - held[1])
