"""What the readers share: files that name files, and the limits on one load."""

from __future__ import annotations

import os
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.color import Rgba
from pxengine.core.errors import PxAssetError, warn_once
from pxengine.core.files import decode_text, find_beside, parse_json, read_bytes
from pxengine.core.reader import Field
from pxengine.images.image import PxImage
from pxengine.world.tiles.cells import MAX_CELLS
from pxengine.world.tiles.formats.tmx import parse_tmx
from pxengine.world.tiles.tileset import MAX_TILES

MAX_BYTES = 64 << 20
MAX_DEPTH = 32
LIMITS = {
    "cells": MAX_CELLS,
    "cells of storage": 2 * MAX_CELLS,
    "layers": 4096,
    "objects": 200_000,
    "points": 2_000_000,
    "properties": 4_000_000,
    "tiles": MAX_TILES,
    "tilesets": 4096,
    "pixels of images": 1 << 28,
}
_COLOR = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")


def read_document(file: Traversable) -> Field:
    """A file of JSON, or of Tiled's XML in the shape of Tiled's JSON."""
    data = read_bytes(file, MAX_BYTES)
    if data.startswith(b"version https://git-lfs"):
        raise PxAssetError(file, "this is a Git LFS pointer, not the file; run `git lfs pull`")
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")):
        raise PxAssetError(file, "this is an image, not a map or a tileset; PxTileset(image, tile_size) cuts one up")
    try:
        text = decode_text(data, file)
    except PxAssetError:
        if data.startswith(b"<?xml"):  # it may declare an older encoding
            return Field(file, parse_tmx(data, file))
        raise
    value = parse_tmx(text, file) if text.lstrip().startswith("<") else parse_json(text, file)
    if not isinstance(value, dict):
        raise PxAssetError(file, f"the file must hold an object, not {reprlib.repr(value)}")
    return Field(file, value)


def color(field: Field) -> Rgba | None:
    """`#RRGGBB` or `#AARRGGBB`, as both editors write them."""
    if field.value in (None, ""):
        return None
    match = _COLOR.fullmatch(field.text().strip())
    if not match:
        raise field.error(f"must be a colour, #RRGGBB or #AARRGGBB, not {reprlib.repr(field.value)}")
    red, green, blue, alpha = bytes.fromhex(match[2] + (match[1] or "ff"))
    return red, green, blue, alpha


def integers(field: Field, count: int | None, high: int = 2**32 - 1) -> Array:
    """A list of whole numbers from 0 to `high`, as uint32."""
    values = field.sequence()
    if count is not None and len(values) != count:
        raise field.error(f"there must be {count:,} cells, not {len(values):,}")
    if set(map(type, values)) <= {int} and min(values, default=0) >= 0 and max(values, default=0) <= high:
        return np.array(values, np.uint32)
    return np.array([field.holding(value, at).whole(0, high) for at, value in enumerate(values)], np.uint32)


def identity(file: Traversable) -> str:
    return os.path.normcase(os.path.realpath(file)) if isinstance(file, Path) else str(file)


class Reading:
    """One load."""

    def __init__(self, file: Traversable, filter: str | None) -> None:
        self.chosen_filter, self.filter = filter, filter or "nearest"
        self._spent = dict.fromkeys(LIMITS, 0)
        self._open = [file]
        self._found: dict[tuple[str, str], Traversable] = {}
        self._documents: dict[str, Field] = {}
        self._images: dict[tuple[str, Rgba | None], PxImage] = {}

    def spend(self, what: str, amount: int, field: Field) -> None:
        """Count something against its limit, before making room for it."""
        self._spent[what] += amount
        if self._spent[what] > LIMITS[what]:
            raise field.error(f"the map needs {self._spent[what]:,} {what} or more; the limit is {LIMITS[what]:,}")

    def warn(self, field: Field, message: str) -> None:
        warn_once((str(field.file), message), str(field.error(message)))

    def find(self, field: Field) -> Traversable:
        """The file that `field` names."""
        key = str(field.file), field.text()
        if key not in self._found:
            found = find_beside(field.file, field.text())
            if found is None:
                raise field.error(f"can't find the file {field.text()[:300]!r}")
            self._found[key] = found
        return self._found[key]

    @contextmanager
    def follow(self, field: Field) -> Iterator[Field]:
        """The document that `field` names. While it is open, naming it again is a cycle."""
        file = self.find(field)
        key = identity(file)
        if key in map(identity, self._open):
            raise field.error(f"the files form a cycle: {' -> '.join(each.name for each in (*self._open, file))}")
        if len(self._open) > MAX_DEPTH:
            raise field.error(f"files name files more than {MAX_DEPTH} deep")
        if key not in self._documents:
            self._documents[key] = read_document(file)
        self._open.append(file)
        try:
            yield self._documents[key]
        finally:
            self._open.pop()

    def image(self, field: Field, clear: Rgba | None = None) -> PxImage:
        """The image that `field` names, with pixels of the colour `clear` made transparent."""
        file = self.find(field)
        key = identity(file), clear
        if key not in self._images:
            image = PxImage(file, filter=self.filter)
            pixels: Any = image.px_bitmap.pixels
            self.spend("pixels of images", pixels.size // 4, field)
            if clear is not None:
                pixels[(pixels == (*clear[:3], 255)).all(axis=2)] = 0
                image.px_origin = image.px_bitmap.file = None  # the file no longer gives these pixels
            self._images[key] = image
        return self._images[key]
