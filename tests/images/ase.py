"""Aseprite's own files, put together from chunks."""

import struct
import zlib

import numpy as np


def _chunk(kind, layout, *values, more=b""):
    body = struct.pack(f"<{layout}", *values) + more
    return struct.pack("<IH", len(body) + 6, kind) + body


def _string(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def layer(flags=1, kind=0, depth=0, blend=0, opacity=255):
    return _chunk(0x2004, "3H4xHB3x", flags, kind, depth, blend, opacity, more=_string("a") + bytes(4 * (kind == 2)))


def cel(index, pixels, x=0, y=0, z=0):
    pixels = np.asarray(pixels, np.uint8)
    size = pixels.shape[1::-1]
    return _chunk(0x2005, "H2hBHh5x2H", index, x, y, 255, 2, z, *size, more=zlib.compress(pixels.tobytes()))


def link(index, frame):
    return _chunk(0x2005, "H2hBHh5xH", index, 0, 0, 255, 1, 0, frame)


def tilemap(index, codes):
    codes, masks = np.asarray(codes, "<u4"), (0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
    values = index, 0, 0, 255, 3, 0, *codes.shape[::-1], 32, *masks
    return _chunk(0x2005, "H2hBHh5x3H4I10x", *values, more=zlib.compress(codes.tobytes()))


def tileset(tiles):
    count, height, width = tiles.shape[:3]
    packed = zlib.compress(tiles.tobytes())
    more = _string("t") + struct.pack("<I", len(packed)) + packed
    return _chunk(0x2023, "3I2H16x", 0, 6, count, width, height, more=more)


def palette(*colors):
    return _chunk(0x2019, "3I8x", len(colors), 0, len(colors) - 1, more=b"".join(bytes((0, 0, *c)) for c in colors))


def user_data(text):
    return _chunk(0x2020, "I", 1, more=_string(text))


def tag(name, first, last, direction=0, repeat=0):
    return _chunk(0x2018, "H8x2HBH10x", 1, first, last, direction, repeat, more=_string(name))


def slice_(name, box, centre, pivot):
    return _chunk(0x2022, "2I4x", 1, 3, more=_string(name) + struct.pack("<11i", 0, *box, *centre, *pivot))


def sprite(size, *frames, bits=32, flags=1):
    """Each frame is a list of chunks. The first lasts 50 ms, the second 100, and so on."""
    body = b""
    for number, chunks in enumerate(frames, 1):
        data = b"".join(chunks)
        body += struct.pack("<I3H2xI", len(data) + 16, 0xF1FA, len(chunks), 50 * number, len(chunks)) + data
    return struct.pack("<I5HI110x", len(body) + 128, 0xA5E0, len(frames), *size, bits, flags) + body


def with_everything(bits=32):
    pixels = np.arange(3 * 2 * 2 * bits // 8, dtype=np.uint8).reshape(3, 2, 2, -1) * 5
    layers = [layer(9), layer(kind=1, opacity=99), layer(depth=1, blend=12), layer(kind=2, depth=1)]
    about = [palette((1, 2, 3, 255), (4, 5, 6, 7)), tileset(pixels), tag("t", 0, 1, 2, 3)]
    cels = [cel(0, pixels[1]), user_data("step"), cel(2, pixels[2], -1, 1, 1), tilemap(3, [[1, 2 | 7 << 29]])]
    box = slice_("s", (0, 0, 3, 3), (1, 1, 1, 1), (1, 2))
    return sprite((4, 4), [*layers, *about, *cels, box], [link(0, 0)], bits=bits, flags=3)
