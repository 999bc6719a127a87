"""A list of integers, an allocator of them, and keeping finalizers out of the kernel's updates."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from pxengine.kernel.c_types import Ints, resized, start_collecting, stop_collecting, zeros

_EMPTY = zeros(0, "i4")


@cython.ccall
def hold_finalizers() -> bool:
    """Stop the collector, which may run any `__del__` at any allocation. Pass the result to `allow_finalizers`."""
    return stop_collecting()


@cython.ccall
def allow_finalizers(was_collecting: bool) -> None:
    if was_collecting:
        start_collecting()


@cython.final
@cython.no_gc
@cython.cclass
class IntList:
    """The first `count` of `items`."""

    items: Ints
    count: int = 0
    capacity: int = 0

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    def push(self, value: int) -> None:
        if self.count == self.capacity:
            self.reserve(self.count + 1)
        self.items[self.count] = value
        self.count += 1

    @cython.cfunc
    def pop(self) -> int:
        self.count -= 1
        value: int = self.items[self.count]
        return value

    @cython.cfunc
    def reserve(self, count: int) -> None:
        if count > self.capacity:
            held = hold_finalizers()
            try:
                capacity = max(count, self.capacity + self.capacity // 2, 64)
                self.items = resized(self.items if self.capacity else _EMPTY, capacity)
                self.capacity = capacity
            finally:
                allow_finalizers(held)

    @cython.cfunc
    def to_array(self) -> Any:
        """A copy, for numpy."""
        return np.asarray(self.items if self.capacity else _EMPTY)[: self.count].copy()


@cython.final
@cython.no_gc
@cython.cclass
class Allocator:
    """Hands out the numbers from 1 to `last`, and takes them back. 0 means "none"."""

    last: int = 0
    free: IntList

    def __init__(self) -> None:
        self.free = IntList()

    @cython.cfunc
    def claim(self) -> int:
        if self.free.count:
            return self.free.pop()
        self.last += 1
        return self.last
