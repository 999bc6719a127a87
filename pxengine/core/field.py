"""Properties that keep their values in a dict, or in another object."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


def forwarded(inner: str, name: str, doc: str) -> Any:
    """A property that stands for that of the object in the attribute `inner`."""

    def write(owner: object, value: Any) -> None:
        setattr(getattr(owner, inner), name, value)

    return property(attrgetter(f"{inner}.{name}"), write, doc=doc)


class Field(Generic[T]):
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

    def __set__(self, instance: Any, value: Any) -> None:
        value = self.clean(self.name, value)
        if value != self.read(instance):
            self.write(instance, value)

    def read(self, owner: Any) -> T:
        return owner.px_values.get(self.name, self.default)  # type: ignore[no-any-return]

    def write(self, owner: Any, value: T) -> None:
        owner.px_values[self.name] = value
        owner.px_field_changed(self.name)
