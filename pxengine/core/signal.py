"""Signals: lists of callbacks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pxengine.core import check

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Signal:
    """Calls its handlers in the order that they were connected. Handlers may connect and disconnect meanwhile."""

    __slots__ = ("_handlers",)

    def __init__(self) -> None:
        self._handlers: tuple[Callable[..., Any], ...] = ()

    def connect(self, handler: Handler) -> Handler:
        """Add `handler` and return it, so that this works as a decorator."""
        self._handlers += (check.function("a handler", handler),)
        return handler

    def disconnect(self, handler: Callable[..., Any]) -> None:
        """Remove `handler` if it is connected."""
        self._handlers = tuple(h for h in self._handlers if h != handler)

    def clear(self) -> None:
        """Remove every handler."""
        self._handlers = ()

    def emit(self, *args: Any) -> None:
        """Call each handler with `args`. An exception stops the rest and reaches the caller."""
        for handler in self._handlers:
            if handler in self._handlers:
                handler(*args)
