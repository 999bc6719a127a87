"""`PxProperty`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from pxengine.core.check import function, optional

T = TypeVar("T")
Callback = Callable[..., object] | None


class PxProperty(Generic[T]):
    """A property of a widget, and so a keyword too. A new value restyles the widget, unless `restyle` is False.

    `check(name, value)` returns the value to keep, or raises. `changed(widget)` is called once another is kept.
    """

    def __init__(
        self,
        default: T,
        check: Callable[[str, Any], T] | None = None,
        doc: str = "",
        *,
        changed: Callable[[Any], object] | None = None,
        restyle: bool = True,
    ) -> None:
        self._default, self._restyle, self.__doc__ = default, restyle, doc
        self._check, self._changed = optional(function)("check", check), optional(function)("changed", changed)

    @staticmethod
    def callback(doc: str = "") -> PxProperty[Callback]:
        """A property that holds a function, or None."""
        return PxProperty(None, optional(function), doc, restyle=False)

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, widget: None, owner: type) -> Self: ...
    @overload
    def __get__(self, widget: object, owner: type) -> T: ...
    def __get__(self, widget: object, owner: type) -> Any:
        return self if widget is None else widget.__dict__.get(self._name, self._default)

    def __set__(self, widget: Any, value: T) -> None:
        if self._check is not None:
            value = self._check(self._name, value)
        old = widget.__dict__.get(self._name, self._default)
        widget.__dict__[self._name] = value
        respelled = isinstance(value, str) and type(value) is not type(old)  # a bound string is never markup
        if value is not old and (respelled or (value == old) is not True):  # arrays compare to arrays
            if self._changed is not None:
                self._changed(widget)
            if self._restyle:
                widget.restyle()
