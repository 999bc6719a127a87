"""Sharing a loop over very many nodes among threads. Such loops wait for memory, of which one core gets only a part.

Each part runs without the GIL, on plain arrays, and touches only its own rows.
"""

from __future__ import annotations

import os
from typing import Any, Final

import cython
import numpy as np

from pxengine.kernel.lists import IntList

_PART: Final = 32768  # nodes; with fewer, waking a thread takes longer than the work
MANY: Final = 65536  # enough for two parts
_MOST_THREADS: Final = 8

_pools: Final[dict[int, Any]] = {}  # by process, since a fork copies no threads


@cython.cfunc
def share(work: Any, count: int) -> list[Any]:
    """Call `work(first, stop)` for parts of `range(count)`. Returns each part's `first` and its result."""
    from concurrent.futures import ThreadPoolExecutor, wait  # few programs get here

    if os.getpid() not in _pools:
        _pools[os.getpid()] = ThreadPoolExecutor(_MOST_THREADS - 1, "pxengine")
    parts: int = max(min(count // _PART, os.cpu_count() or 1, _MOST_THREADS), 1)
    others = []
    try:
        for part in range(1, parts):
            first = count * part // parts
            others.append((first, _pools[os.getpid()].submit(work, first, count * (part + 1) // parts)))
        return [(0, work(0, count // parts)), *[(start, future.result()) for start, future in others]]
    finally:
        wait([future for _, future in others])  # even after Ctrl+C, none may go on writing


@cython.cfunc
def gather(work: Any, count: int, found: IntList, start: int) -> int:
    """`share` work that writes rows to `found` from `start + first` on, and says how many. Closes the gaps."""
    items = np.asarray(found.items)[start:]
    total: int = 0
    for first, length in share(work, count):
        if first != total:
            items[total : total + length] = items[first : first + length]
        total += length
    return total
