"""Seeing a pyglet dispatcher's events before any of its handlers, whenever those were pushed.

The handler stack can't give that: arcade pushes each view that it shows on top. So we stand in for `dispatch_event`.
"""

from __future__ import annotations

import operator
import weakref
from typing import Any


class _Interceptor:
    def __init__(self, dispatcher: Any) -> None:
        self.listeners: list[weakref.ref[Any]] = []
        self.onward = dispatcher.dispatch_event
        self.replaced = vars(dispatcher).get("dispatch_event")  # another library's stand-in

    def __call__(self, name: str, *args: Any) -> Any:
        for ref in self.listeners:
            handler = getattr(listener := ref(), name, None)
            if handler is not None and getattr(listener, "call", operator.call)(handler, *args):
                return True
        return self.onward(name, *args)


def listen(dispatcher: Any, listener: object) -> None:
    """Call the listener's `on_...` methods first, the latest listener before others. It is held weakly.

    If it has a method `call(handler, *args)`, they are called through that.
    """
    front = vars(dispatcher).get("dispatch_event")
    if not isinstance(front, _Interceptor):
        front = dispatcher.dispatch_event = _Interceptor(dispatcher)
    front.listeners = [weakref.ref(listener), *(ref for ref in front.listeners if ref() not in (None, listener))]


def unlisten(dispatcher: Any, listener: object) -> None:
    front = vars(dispatcher).get("dispatch_event")
    if isinstance(front, _Interceptor):
        front.listeners = [ref for ref in front.listeners if ref() not in (None, listener)]
        if front.listeners:
            return
        del dispatcher.dispatch_event
        if front.replaced is not None:
            dispatcher.dispatch_event = front.replaced
