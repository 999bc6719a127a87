"""Sharing a loop over very many nodes among threads. Such loops wait for memory, of which one core gets only a part.

Each part runs without the GIL, on plain arrays, and touches only the rows in its part of a list. A node that left a
tree and came back may be in two parts, which then write the same values.
"""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.core.threads import in_parts
from pxengine.kernel.lists import IntList

_PART: Final = 32768  # nodes; with fewer, waking a thread takes longer than the work
MANY: Final = 65536  # enough for two parts


@cython.cfunc
def share(work: Any, count: int) -> list[Any]:
    return in_parts(work, count, _PART)


@cython.cfunc
def gather(work: Any, count: int, found: IntList, start: int) -> int:
    """`share` work that finds rows, and leave them all in `found` from `start` on. Returns how many there are.

    Each part writes its own from `start + first` on, and returns their number. `found` must have room for `count`.
    """
    items = np.asarray(found.items)[start:]
    total: int = 0
    for first, length in share(work, count):
        if first != total:
            items[total : total + length] = items[first : first + length]
        total += length
    return total
