"""Sharing one long job among the processor's cores. That helps only work which lets go of the GIL."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 8

_pools: dict[int, Any] = {}  # by process, since a fork copies no threads


def in_parts(work: Callable[[int, int], T], count: int, least: int) -> list[tuple[int, T]]:
    """Call `work(first, stop)` for parts of `range(count)`, of `least` or more. Returns each `first` and its result."""
    parts = min(count // least, _MOST_THREADS)
    if parts < 2 or (parts := min(parts, os.cpu_count() or 1)) < 2:
        return [(0, work(0, count))]

    from concurrent.futures import ThreadPoolExecutor, wait  # few programs get here

    if os.getpid() not in _pools:
        _pools[os.getpid()] = ThreadPoolExecutor(_MOST_THREADS - 1, "pxengine")
    others = {}
    try:
        for part in range(1, parts):
            first = count * part // parts
            others[first] = _pools[os.getpid()].submit(work, first, count * (part + 1) // parts)
        return [(0, work(0, count // parts)), *((first, future.result()) for first, future in others.items())]
    finally:
        wait(others.values())  # even after Ctrl+C, none may go on writing
