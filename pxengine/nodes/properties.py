"""Making a property of two of the kernel's functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

T = TypeVar("T")

if TYPE_CHECKING:

    class Property(Generic[T]):
        """A plain `property`, whose getter has the docstring. This class only tells type checkers what it reads as."""

        fget: Callable[[Any], T]
        fset: Callable[[Any, Any], None]

        def __init__(self, get: Callable[[Any], Any], set: Callable[[Any, Any], None] | None = None) -> None: ...
        @overload
        def __get__(self, node: None, owner: type) -> Self: ...
        @overload
        def __get__(self, node: object, owner: type) -> T: ...
        def __get__(self, node: object, owner: type) -> Self | T: ...
        def __set__(self, node: object, value: Any) -> None: ...

else:
    Property = property
