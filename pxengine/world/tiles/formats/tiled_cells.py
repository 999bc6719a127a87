"""The cells of Tiled's layers, in each of their encodings, and the tiles that they name."""

from __future__ import annotations

import base64
import importlib
import sys
import zlib
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.reader import Field
from pxengine.world.tiles.formats.reading import Reading, integers
from pxengine.world.tiles.palette import NUMBER, Palette
from pxengine.world.tiles.tileset import PxTile, PxTileset

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_BATCH = 1 << 18  # cells renumbered at once, so that a huge layer needs little memory beyond its own


class Gids:
    """Tiled's numbering of tiles: tilesets, each with its first gid."""

    def __init__(self, reading: Reading, palette: Palette, ranges: list[tuple[int, PxTileset]]) -> None:
        self._reading, self._palette = reading, palette
        rows = [(first, len(tileset), palette.add(tileset)) for first, tileset in sorted(ranges, key=lambda r: r[0])]
        self._firsts, self._counts, self._starts = np.array([(0, 1, 0), *rows]).T.copy()
        alike = np.array_equal(self._firsts, self._starts)
        self._plain = self._starts[-1] + self._counts[-1] if alike else 0  # gids below this are codes already

    def renumber(self, gids: Array, field: Field) -> Array:
        """Turn gids into the map's codes, in place. One that names no tile becomes empty."""
        for start in range(0, len(gids), _BATCH):
            batch = gids[start : start + _BATCH]
            numbers = batch & NUMBER
            if numbers.max() < self._plain:
                batch[numbers == 0] = 0
                continue
            which = self._firsts.searchsorted(numbers, "right") - 1
            index = numbers - self._firsts[which]
            missing = index >= self._counts[which]
            if missing.any():
                self._reading.warn(field, f"tile {numbers[missing][0]} is in no tileset; it is left out")
            batch[:] = np.where(missing | (numbers == 0), 0, batch - numbers + self._starts[which] + index)
        return gids

    def tile(self, gid: Field) -> PxTile | None:
        return self._palette.tile(int(self.renumber(np.array([gid.whole(0, 2**32 - 1)], np.uint32), gid)[0]))


def decode(layer: Field, data: Field, count: int) -> Array:
    """`count` cells as uint32, which the caller may edit."""
    if not isinstance(data.value, str):
        return integers(data, count)
    encoding = layer["encoding"].choice(("csv", "base64")) if layer.get("encoding", "").text() else "csv"
    if encoding == "csv":
        return _from_csv(data, count)
    try:
        raw = base64.b64decode("".join(data.value.split()), validate=True)
    except ValueError as error:
        raise data.error(f"not valid base64: {error}") from None
    if layer.get("compression", "").text():
        raw = _inflate(data, raw, layer["compression"].choice(("zlib", "gzip", "zstd")), count)
    if len(raw) != 4 * count:
        raise data.error(f"there must be {count:,} cells, not {len(raw) / 4:,.10g}")
    return np.frombuffer(raw, "<u4").astype(np.uint32)


def _from_csv(data: Field, count: int) -> Array:
    """Digits are turned into numbers for all cells at once, a decimal place at a time."""
    body = data.text().strip().removesuffix(",")
    letters = np.frombuffer(f",{body},".encode(errors="replace"), np.uint8)
    digits, commas = letters - np.uint8(48), letters == 44
    is_digit = digits < 10
    ends = (is_digit[:-1] & ~is_digit[1:]).nonzero()[0]
    stops = commas.nonzero()[0]
    clean = (is_digit | commas | (letters <= 32)).all() and len(ends) == count == len(stops) - 1
    if clean and ((stops[:-1] < ends) & (ends < stops[1:])).all():
        values, live, at = np.zeros(count, np.uint64), np.ones(count, bool), ends
        for place in range(11):
            digit = digits.take(at, mode="clip")
            live &= digit < 10
            if not live.any():
                if values.max() < 2**32:
                    return values.astype(np.uint32)
                break
            values += (digit * live).astype(np.uint64) * np.uint64(10**place)
            at -= 1
    found = len(stops) - 1 if body else 0
    if found != count:
        raise data.error(f"there must be {count:,} cells, not {found:,}")
    cells = [int(cell) if cell.strip().isdecimal() and len(cell) < 99 else cell for cell in body.split(",") if body]
    return integers(data.holding(cells), count)  # which finds the bad one


def _inflate(data: Field, packed: bytes, method: str, count: int) -> bytes:
    inflater: Any = zlib.decompressobj(zlib.MAX_WBITS | 32)  # zlib or gzip, by the header
    failure: type[Exception] = zlib.error
    if method == "zstd":
        try:
            zstd = importlib.import_module(_ZSTD)
        except ImportError:  # Python 3.14 can be built without it
            raise data.error(f"zstd compression needs {_ZSTD}, which this Python lacks; save with zlib") from None
        inflater, failure = zstd.ZstdDecompressor(), zstd.ZstdError
    try:
        raw: bytes = inflater.decompress(packed, 4 * count + 1)
    except failure as error:
        raise data.error(f"the {method} data is damaged: {error}") from None
    if len(raw) > 4 * count:
        raise data.error(f"the {method} data inflates past the {count:,} cells that it should hold")
    if not inflater.eof:
        raise data.error(f"the {method} data is cut short")
    return raw
