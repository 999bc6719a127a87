"""Names for the C types that Python has none for. In the kernel, `int`, `float` and `bool` are C types too.

`tools/kernel_build/declarations.py` says what each one is compiled to.
"""

from __future__ import annotations

import ctypes
import gc
import weakref
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")

Public: TypeAlias = Annotated[T, "a field that other packages may use; compiled, they can't see any other"]

Int32: TypeAlias = int
UInt32: TypeAlias = int
UInt16: TypeAlias = int

Pair: TypeAlias = list[float]  # a field that is indexed by axis: 0 is x and 1 is y
Values: TypeAlias = list[float]  # a field of 32 numbers
Point: TypeAlias = tuple[float, float]
Rect: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
Affine: TypeAlias = tuple[float, float, float, float, float, float]  # where the x axis, the y axis and the origin go

# Memory views, of numpy's arrays.
Doubles: TypeAlias = Any
Floats: TypeAlias = Any  # 32 bits
Ints: TypeAlias = Any  # 32 bits
Words: TypeAlias = Any  # 32 bits, unsigned
Shorts: TypeAlias = Any  # 16 bits, unsigned
Bytes: TypeAlias = Any
Numbers: TypeAlias = Any  # a caller's (n,) doubles: read-only, with any stride
Points: TypeAlias = Any  # likewise, (n, 2)
Points32: TypeAlias = Any  # likewise, of 32-bit floats
Structs: TypeAlias = Sequence[T]  # of a structure in `gpu.layouts`


def stop_collecting() -> bool:
    """Stop the collector, and say whether it was running. Compiled, this and the next two are calls to C."""
    was_collecting = gc.isenabled()
    gc.disable()
    return was_collecting


start_collecting = gc.enable
weak_reference = weakref.ref


def unchecked(view: T) -> T:
    """A view that isn't empty, for a loop whose indices it has just made itself. Compiled, this is a C pointer."""
    return view


def zeros(count: int, dtype: str) -> Any:
    """A view of new memory. Its pages cost nothing until they are written."""
    return memoryview(np.zeros(count, dtype).data)


def resized(view: Any, count: int) -> Any:
    """A longer or shorter copy of a view."""
    old = np.asarray(view)[:count]
    new = np.zeros(count, old.dtype)
    new[: len(old)] = old
    return memoryview(new.data)


def structs(array: Any, layout: Any) -> Any:
    """A view of a numpy array of records, whose items have the fields of `layout` as attributes."""
    return (layout * (array.nbytes // ctypes.sizeof(layout))).from_buffer(array)
