"""Writing PNG in strips that are compressed side by side: with Pillow's one thread, that is much of a large bake."""

from __future__ import annotations

import struct
import zlib

import numpy as np

from pxengine.core.arrays import Array
from pxengine.fonts.threads import ahead

_STRIP = 1 << 19  # bytes. Fixed, so that the file doesn't depend on the number of cores
_LARGE = 8 << 20  # bytes, above which run lengths alone are used: they pack within 4% in a third of the time
_PAETH = 4


def encode(pixels: Array) -> bytes:
    """An RGB or RGBA array as a PNG, with no colour profile."""
    height, width, channels = pixels.shape
    step = max(1, _STRIP // (width * channels))
    strategy = zlib.Z_RLE if pixels.size > _LARGE else zlib.Z_FILTERED

    def compress(top: int) -> tuple[Array, bytes]:
        rows, packer = _filtered(pixels, top, min(top + step, height)), zlib.compressobj(wbits=-15, strategy=strategy)
        end = zlib.Z_FINISH if top + step >= height else zlib.Z_SYNC_FLUSH  # ends on a byte, so that strips join
        return rows, _chunk(b"IDAT", packer.compress(rows.data) + packer.flush(end))

    header = struct.pack(">IIBBxxx", width, height, 8, {3: 2, 4: 6}[channels])
    parts, checksum = [b"\x89PNG\r\n\x1a\n", _chunk(b"IHDR", header), _chunk(b"IDAT", b"\x78\x9c")], 1
    for rows, chunk in ahead(compress, range(0, height, step), 12):
        checksum = zlib.adler32(rows.data, checksum)
        parts.append(chunk)
    return b"".join([*parts, _chunk(b"IDAT", checksum.to_bytes(4)), _chunk(b"IEND", b"")])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([len(data).to_bytes(4), kind, data, zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)])


def _filtered(pixels: Array, top: int, bottom: int) -> Array:
    """Rows as PNG stores them: the filter's number, then each byte less Paeth's prediction of it."""
    _, width, channels = pixels.shape
    padded = np.zeros((bottom - top + 1, width + 1, channels), np.int16)
    for channel in range(channels):  # several times faster than one copy with three-byte rows
        padded[0 if top else 1 :, 1:, channel] = pixels[max(top - 1, 0) : bottom, :, channel]
    flat = padded.reshape(len(padded), -1)
    corner = flat[:-1, :-channels]
    left, above = flat[1:, :-channels] - corner, flat[:-1, channels:] - corner
    off_left, off_above, off_corner = abs(above), abs(left), abs(left + above)
    use_left = off_left <= np.minimum(off_above, off_corner)
    rows = np.full((bottom - top, 1 + width * channels), _PAETH, np.uint8)
    rows[:, 1:] = flat[1:, channels:] - corner - left * use_left - above * (~use_left & (off_above <= off_corner))
    return rows
