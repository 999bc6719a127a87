"""Properties that keep their values in a dict, or in another object."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Generic, Protocol, Self, TypeVar, overload

T = TypeVar("T")


class Owner(Protocol):
    _values: dict[str, Any]  # only those that were set

    def _field_changed(self, name: str) -> None: ...


def forwarded(inner: str, name: str, doc: str) -> Any:
    """A property that stands for that of the object in the attribute `inner`."""

    def write(owner: object, value: Any) -> None:
        setattr(getattr(owner, inner), name, value)

    return property(attrgetter(f"{inner}.{name}"), write, doc=doc)


class Field(Generic[T]):
    """A property with a default: `clean(name, value)` checks what is assigned, and the owner is told of a change."""

    def __init__(self, default: T, clean: Callable[[str, Any], T], doc: str) -> None:
        self.default, self.clean, self.__doc__ = default, clean, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Owner, owner: type) -> T: ...
    def __get__(self, instance: Owner | None, owner: type) -> Self | T:
        return self if instance is None else instance._values.get(self.name, self.default)

    def __set__(self, instance: Owner, value: Any) -> None:
        value = self.clean(self.name, value)
        if value != instance._values.get(self.name, self.default):
            instance._values[self.name] = value
            instance._field_changed(self.name)
