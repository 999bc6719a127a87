"""Aseprite's own files, `.aseprite` and `.ase`, as plain data. Pixels stay packed until `ase_draw` wants them."""

from __future__ import annotations

import struct
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError

MAX_PARTS = 1 << 18  # chunks, tags, slice keys and colours, in all
MAX_GROUP_DEPTH = 32
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")

_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64  # a layer's flags
_GROUP, _TILEMAP = 1, 2  # its types
_RAW_CEL, _LINKED_CEL, _IMAGE_CEL, _TILEMAP_CEL = range(4)


def is_aseprite(data: bytes) -> bool:
    return data[4:6] == b"\xe0\xa5"


@dataclass(eq=False)
class Layer:
    index: int = -1
    shown: bool = True  # it and its groups
    is_background: bool = False
    blend: int = 0
    opacity: int = 255
    tileset: int | None = None
    children: list[Layer] = field(default_factory=list)


@dataclass(eq=False)
class Grid:
    """Rows of pixels, or of tiles' numbers."""

    width: int
    height: int
    data: bytes
    compressed: bool = True


@dataclass
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    grid: Grid
    masks: tuple[int, ...] = ()  # in a tilemap: the bits of a tile's number, and of its x, y and diagonal flips
    text: str = ""


@dataclass
class Frame:
    milliseconds: int
    palette: Array
    cels: dict[int, Cel] = field(default_factory=dict)  # by layer


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f"<{layout}", self._data, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return values

    def block(self, size: int) -> _Cursor:
        return _Cursor(self.take(f"{size}s")[0])

    def rest(self) -> bytes:
        return self._data[self._at :]

    def string(self) -> str:
        return self.block(*self.take("H")).rest().decode(errors="replace")


class Sprite:
    """A whole file. `tags` and `slices` have the shape that they have in Aseprite's JSON."""

    def __init__(self, data: bytes, file: object) -> None:
        self.file, self._parts = file, 0
        self.root = Layer()
        self.layers: list[Layer] = []
        self.frames: list[Frame] = []
        self.tilesets: dict[int, tuple[int, Grid]] = {}  # a tile's height, and the tiles one below another
        self.tags: list[dict[str, Any]] = []
        self.slices: list[dict[str, Any]] = []
        self._groups, self._has_palette = [self.root], False
        try:
            self._read(_Cursor(data))
        except struct.error:
            raise self._error("the file is cut short or damaged") from None

    def _error(self, cause: str) -> PxAssetError:
        return PxAssetError(self.file, cause, f"frame {len(self.frames)}" if self.frames else "header")

    def _spend(self, count: int) -> range:
        self._parts += count
        if self._parts > MAX_PARTS:
            raise self._error(f"the file has more than the limit of {MAX_PARTS:,} parts")
        return range(count)

    def _read(self, file: _Cursor) -> None:
        count, self.width, self.height, bits, self._flags, speed, self.clear_index = file.take("6x4HIH8xB99x")
        if bits not in (8, 16, 32) or not count:
            raise self._error(f"the file is damaged: it claims {count} frames of {bits} bits a pixel")
        self.pixel_bytes, self.groups_blend = bits // 8, bool(self._flags & 2)
        palette = np.zeros((256, 4), np.uint8)
        for _ in range(count):
            self.frames.append(frame := Frame(speed, palette))
            size, magic, few, milliseconds, many = file.take("I3H2xI")
            if magic != 0xF1FA:
                raise self._error("the file is damaged: no frame starts here")
            frame.milliseconds, chunks, cel = milliseconds or speed, file.block(size - 16), None
            for _ in self._spend(many or few):
                size, kind = chunks.take("IH")
                cel = self._chunk(kind, chunks.block(size - 6), frame, cel)
            palette = frame.palette

    def _chunk(self, kind: int, chunk: _Cursor, frame: Frame, cel: Cel | None) -> Cel | None:
        """Returns the cel that user data would now belong to."""
        match kind:
            case 0x0004 | 0x0011 if not self._has_palette:
                self._old_palette(chunk, frame, 255 if kind == 0x0004 else 63)
            case 0x2004:
                self._layer(chunk)
            case 0x2005:
                return self._cel(chunk, frame)
            case 0x2006:  # more about the same cel
                return cel
            case 0x2018:
                self._tags(chunk)
            case 0x2019:
                self._palette(chunk, frame)
            case 0x2020 if cel is not None and chunk.take("I")[0] & 1:
                cel.text = chunk.string()
            case 0x2022:
                self._slice(chunk)
            case 0x2023:
                self._tileset(chunk)
        return None

    def _old_palette(self, chunk: _Cursor, frame: Frame, white: int) -> None:
        frame.palette, index = frame.palette.copy(), 0
        for _ in self._spend(*chunk.take("H")):
            skip, count = chunk.take("2B")
            index += skip
            for _ in self._spend(count or 256):
                frame.palette[index : index + 1] = *(min(c * 255 // white, 255) for c in chunk.take("3B")), 255
                index += 1

    def _palette(self, chunk: _Cursor, frame: Frame) -> None:
        frame.palette, self._has_palette = frame.palette.copy(), True
        first, last = chunk.take("4x2I8x")
        for offset in self._spend(max(min(last, 255) - first + 1, 0)):  # a pixel's index is one byte
            named, *frame.palette[first + offset] = chunk.take("H4B")
            if named & 1:
                chunk.string()

    def _layer(self, chunk: _Cursor) -> None:
        flags, kind, depth, blend, opacity = chunk.take("3H4xHB3x")
        name = chunk.string()
        if depth >= min(len(self._groups), MAX_GROUP_DEPTH):
            raise self._error(f"the layer {name!r} is in no group, or in over {MAX_GROUP_DEPTH} of them")
        if kind > _TILEMAP or blend > 18:
            raise self._error(f"the layer {name!r} is of a kind or blend mode that is not known; export the sprite")
        del self._groups[depth + 1 :]
        shown = self._groups[-1].shown and flags & (_VISIBLE | _REFERENCE) == _VISIBLE
        layer = Layer(len(self.layers), shown, bool(flags & _BACKGROUND), blend, opacity if self._flags & 1 else 255)
        self.layers.append(layer)
        self._groups[-1].children.append(layer)
        if kind == _GROUP:
            self._groups.append(layer)
        elif kind == _TILEMAP:
            (layer.tileset,) = chunk.take("I")

    def _cel(self, chunk: _Cursor, frame: Frame) -> Cel:
        layer, x, y, opacity, kind, z_index = chunk.take("H2hBHh5x")
        if layer >= len(self.layers) or kind > _TILEMAP_CEL:
            raise self._error(f"the file is damaged: it has a cel of type {kind} on layer {layer}")
        if kind == _LINKED_CEL:
            (other,) = chunk.take("H")
            if other >= len(self.frames) or layer not in self.frames[other].cels:
                raise self._error(f"a cel is linked to frame {other + 1}, which has none")
            cel: Cel = replace(self.frames[other].cels[layer], x=x, y=y, opacity=opacity, z_index=z_index)
        else:
            width, height = chunk.take("2H")
            bits, *masks = chunk.take("H4I10x") if kind == _TILEMAP_CEL else (32,)
            if bits != 32:
                raise self._error(f"tiles of {bits} bits are not supported")
            cel = Cel(x, y, opacity, z_index, Grid(width, height, chunk.rest(), kind != _RAW_CEL), tuple(masks))
        frame.cels[layer] = cel
        return cel

    def _tags(self, chunk: _Cursor) -> None:
        for _ in self._spend(*chunk.take("H8x")):
            first, last, way, repeat = chunk.take("2HBH10x")
            direction = DIRECTIONS[way if way < len(DIRECTIONS) else 0]
            self.tags.append(
                {"name": chunk.string(), "from": first, "to": last, "direction": direction, "repeat": repeat}
            )

    def _slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.take("2I4x")
        name, keys = chunk.string(), []
        for _ in self._spend(count):
            key = {"frame": chunk.take("I")[0], "bounds": dict(zip("xywh", chunk.take("2i2I"), strict=True))}
            if flags & 1:
                key["center"] = dict(zip("xywh", chunk.take("2i2I"), strict=True))
            if flags & 2:
                key["pivot"] = dict(zip("xy", chunk.take("2i"), strict=True))
            keys.append(key)
        self.slices.append({"name": name, "keys": keys})

    def _tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.take("3I2H16x")
        chunk.string()
        if flags & 2 and count * width * height:  # else its tiles are in another file
            chunk.take("12x" if flags & 1 else "4x")
            self.tilesets[number] = height, Grid(width, height * count, chunk.rest())
