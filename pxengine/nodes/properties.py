"""Making a property of two of the kernel's functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pxengine.core.field import T, Taken, Typed

if TYPE_CHECKING:

    class Property(Typed[T, Taken]):
        """A plain `property`, whose getter has the docstring. This class is only for type checkers."""

        fget: Callable[[Any], T]
        fset: Callable[[Any, Any], None]

        def __init__(self, get: Callable[[Any], Any], set: Callable[[Any, Any], None] | None = None) -> None: ...

else:
    Property = property
