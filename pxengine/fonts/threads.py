"""Doing the pieces of a long job on other threads. numpy and the GL driver both let go of the interpreter."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ahead(work: Callable[[T], R], items: Sequence[T], threads: int) -> Iterator[R]:
    """`map(work, items)`, working a few items ahead. A single item starts no thread."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool, window = ThreadPoolExecutor(min(threads, os.cpu_count() or 1), "pxengine-work"), max(16, 2 * threads)
    try:
        pending = deque(pool.submit(work, item) for item in items[:window])
        for item in items[window:]:
            pending.append(pool.submit(work, item))
            yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
