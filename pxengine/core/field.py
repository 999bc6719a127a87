"""Properties that keep their values in a dict, or in another object."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

T = TypeVar("T")

if TYPE_CHECKING:
    import typing_extensions

    Taken = typing_extensions.TypeVar("Taken", default=T)

    class Typed(Generic[T, Taken]):
        """Tells type checkers what a property reads as and, if that is wider, what it takes."""

        @overload
        def __get__(self, instance: None, owner: type) -> Self: ...
        @overload
        def __get__(self, instance: object, owner: type) -> T: ...
        def __get__(self, instance: object, owner: type) -> Self | T: ...
        def __set__(self, instance: Any, value: Taken) -> None: ...

else:
    Taken = T

    class Typed:
        def __class_getitem__(cls, types):
            return cls


def forwarded(inner: str, name: str, doc: str) -> Any:
    """A property that stands for that of the object in the attribute `inner`."""

    def write(owner: object, value: Any) -> None:
        setattr(getattr(owner, inner), name, value)

    return property(attrgetter(f"{inner}.{name}"), write, doc=doc)


class Field(Typed[T, Taken]):
    """A property with a default: `clean(name, value)` checks what is assigned, and only a change is written.

    The owner keeps the values that were set in its dict `px_values`, and hears of each in `px_field_changed(name)`.
    A subclass keeps them elsewhere by overriding `read` and `write`.
    """

    def __init__(self, default: T, clean: Callable[[str, Any], T], doc: str) -> None:
        self.default, self.clean, self.__doc__ = default, clean, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Self | T:
        return self if instance is None else self.read(instance)

    def __set__(self, instance: Any, value: Taken) -> None:
        clean = self.clean(self.name, value)
        if clean != self.read(instance):
            self.write(instance, clean)

    def read(self, owner: Any) -> T:
        return owner.px_values.get(self.name, self.default)  # type: ignore[no-any-return]

    def write(self, owner: Any, value: T) -> None:
        owner.px_values[self.name] = value
        owner.px_field_changed(self.name)
