"""Flattening the layers of one of Aseprite's files, as its export does."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.images.formats.ase_blend import paint
from pxengine.images.formats.ase_file import Cel, Frame, Grid, Layer, Sprite

MAX_WORK = 1 << 28  # pixels inflated or painted, over all frames
_STEP = 256  # what looking at a layer counts as, so that many small ones are bounded too


class Painter:
    def __init__(self, sprite: Sprite) -> None:
        self._sprite, self._work = sprite, 0
        self._tiles: dict[int, Array] = {}

    def frame(self, frame: Frame) -> Array:
        """(height, width, 4) pixels with straight alpha."""
        return self._group(self._sprite.root, frame)

    def _spend(self, pixels: int) -> None:
        self._work += pixels
        if self._work > MAX_WORK:
            raise PxAssetError(self._sprite.file, f"its layers hold more than the limit of {MAX_WORK:,} pixels in all")

    def _members(self, group: Layer) -> Iterator[Layer]:
        """What is painted into a group. Older files' groups only sort layers, and have no picture of their own."""
        for layer in group.children:
            self._spend(_STEP)
            yield from self._members(layer) if layer.children and not self._sprite.groups_blend else [layer]

    def _group(self, group: Layer, frame: Frame) -> Array:
        def order(layer: Layer) -> tuple[int, int]:
            z_index = frame.cels[layer.index].z_index if layer.index in frame.cels else 0
            return layer.index + z_index, z_index

        self._spend(self._sprite.width * self._sprite.height)
        canvas = np.zeros((self._sprite.height, self._sprite.width, 4), np.uint8)
        for layer in sorted(self._members(group), key=order):
            if layer.shown and layer.children:
                paint(canvas, self._group(layer, frame), layer.opacity / 255, layer.blend)
            elif layer.shown and (cel := frame.cels.get(layer.index)):
                left, top = max(cel.x, 0), max(cel.y, 0)
                values = self._values(cel, layer, left - cel.x, top - cel.y, canvas[top:, left:].shape[:2])
                under = canvas[top : top + values.shape[0], left : left + values.shape[1]]
                paint(under, self._colors(values, layer, frame), cel.opacity * layer.opacity / 255**2, layer.blend)
        return canvas

    def _unpacked(self, grid: Grid, depth: int) -> Array:
        self._spend(grid.width * grid.height)
        size = grid.width * grid.height * depth
        try:
            data = zlib.decompressobj().decompress(grid.data, size + 1) if grid.compressed else grid.data
        except zlib.error:
            data = b""
        if len(data) < size:
            raise PxAssetError(self._sprite.file, f"a picture of {grid.width}x{grid.height} in it is damaged")
        return np.frombuffer(data, np.uint8, size).reshape(grid.height, grid.width, depth)

    def _values(self, cel: Cel, layer: Layer, left: int, top: int, room: tuple[int, ...]) -> Array:
        """A cel's pixels as they are stored, from (left, top), and no more of them than there is room for."""
        sprite = self._sprite
        if not cel.masks:
            return self._unpacked(cel.grid, sprite.pixel_bytes)[top:, left:][: room[0], : room[1]]
        if layer.tileset is None or layer.tileset not in sprite.tilesets:
            raise PxAssetError(sprite.file, "a tilemap layer's tiles are not in this file; export the sprite")
        height, strip = sprite.tilesets[layer.tileset]
        if layer.tileset not in self._tiles:
            self._tiles[layer.tileset] = self._unpacked(strip, sprite.pixel_bytes)
        tiles, width = self._tiles[layer.tileset], strip.width
        row, y = np.divmod(np.arange(top, min(top + room[0], cel.grid.height * height))[:, None], height)
        column, x = np.divmod(np.arange(left, min(left + room[1], cel.grid.width * width)), width)
        self._spend(4 * y.size * x.size)
        codes = self._unpacked(cel.grid, 4).view("<u4")[row, column, 0]
        number, flip_x, flip_y, diagonal = (codes & mask for mask in cel.masks)
        x, y = np.where(flip_x, width - 1 - x, x), np.where(flip_y, height - 1 - y, y)
        x, y = np.where(diagonal, y, x), np.where(diagonal, x, y)
        inside = (x < width) & (y < height) & (number < len(tiles) // height)
        values: Array = tiles[(number.astype(np.int64) * height + y) * inside, x * inside]
        values[~inside] = sprite.clear_index if sprite.pixel_bytes == 1 else 0
        return values

    def _colors(self, values: Array, layer: Layer, frame: Frame) -> Array:
        if self._sprite.pixel_bytes > 1:
            return values if self._sprite.pixel_bytes == 4 else values[..., [0, 0, 0, 1]]
        palette = frame.palette.copy()
        if not layer.is_background:
            palette[self._sprite.clear_index] = 0
        colors: Array = palette[values[..., 0]]
        return colors
