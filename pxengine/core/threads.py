"""Sharing one long job among the processor's cores. That helps only work which lets go of the GIL."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 8


def in_parts(work: Callable[[int, int], T], count: int, least: int) -> list[tuple[int, T]]:
    """Call `work(first, stop)` for parts of `range(count)`, of `least` or more. Returns each `first` and its result."""
    parts = min(count // least, _MOST_THREADS)
    # Once the main thread has ended, Python runs no pool.
    if parts < 2 or (parts := min(parts, os.cpu_count() or 1)) < 2 or not threading.main_thread().is_alive():
        return [(0, work(0, count))]
    edges = [count * part // parts for part in range(parts + 1)]
    futures = {}
    try:
        for first, stop in pairwise(edges[1:]):
            futures[first] = _pool(os.getpid()).submit(work, first, stop)
        return [(0, work(0, edges[1])), *((first, future.result()) for first, future in futures.items())]
    finally:
        for future in futures.values():
            future.exception()  # this waits: even after Ctrl+C, none may go on writing


@cache
def _pool(process: int) -> Any:
    """One for each process, since a fork copies no threads."""
    from concurrent.futures import ThreadPoolExecutor  # few programs get here

    return ThreadPoolExecutor(_MOST_THREADS - 1, "pxengine")
