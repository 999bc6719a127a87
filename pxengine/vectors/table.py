"""The process's one table of vectors. Whatever is in it is a block of texels, named by the address of its first."""

from __future__ import annotations

import itertools
import threading
from collections import defaultdict
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.gpu.table import Table

# The shader is given the numbers of this file, with `VECTOR_` before their names.

# What a layer of a drawing does. The first three paint a shape, a line, or everything.
SHAPE, LINE, FLOOD = 0, 1, 2
BOUNDS = 3  # skips the layers inside it, for a pixel outside its box
PUSH = 4  # as BOUNDS, and starts a group
POP = 5  # lays the group down, at some opacity
MASK = 6  # ends a group whose brightness masks the one before
CURRENT = 8  # a layer or a stop takes the node's colour, with its own alpha

EVEN_ODD, TRANSPOSED = 1, 2  # of a shape
RADIAL, REPEAT, REFLECT, PREMULTIPLIED = 1, 2, 4, 16  # of a gradient
MITER, BEVEL, BUTT, SQUARE = 1, 2, 4, 8  # of a line, whose joins and caps are otherwise round
# An entry of its grid is a vertex's index, then how many more segments follow the one from there, then these.
MORE_SHIFT, MOST_MORE, ENDS, STARTS = 26, 7, 1 << 29, 1 << 30

VECTORS = Table(np.dtype([("words", "u4", 4)]))
VECTORS.reserve(2)  # address 0 means "none"

_free: defaultdict[int, list[int]] = defaultdict(list)  # by size
_lock = threading.Lock()
_serials = itertools.count(1)


def bits(*values: Any) -> list[int]:
    """Floats as the words that hold them."""
    return np.array(values, np.float32).view(np.uint32).tolist()  # type: ignore[no-any-return]


class Block:
    """Arrays of 32-bit values, end to end in the table for as long as this object lives. It never changes."""

    __slots__ = ("_returns_to", "address", "serial")

    def __init__(self, *parts: Array) -> None:
        parts = tuple(part.reshape(-1).view(np.uint32) for part in parts)
        texels = -(-sum(map(len, parts)) // 4)
        step = 1 << max(texels.bit_length() - 3, 0)  # few sizes, so that freed room is used again
        size = -(-texels // step) * step
        with _lock:
            self.address = _free[size].pop() if _free[size] else VECTORS.used
            self._returns_to, self.serial = _free[size], next(_serials) & 0xFFFFFFFF
            VECTORS.reserve(self.address + size)
            words, at = VECTORS.data.view(np.uint32), 4 * self.address
            for part in parts:
                words[at : at + len(part)] = part
                at += len(part)
            VECTORS.touch(slice(self.address, self.address + texels))

    def __del__(self) -> None:
        if hasattr(self, "_returns_to"):  # a subclass may have raised first
            self._returns_to.append(self.address)
