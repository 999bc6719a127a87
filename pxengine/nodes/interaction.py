"""The properties and handlers through which a node takes input. `canvas.input` does the routing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.nodes import store
from pxengine.nodes.events import EVENTS, PxEvent
from pxengine.nodes.handle import Handle
from pxengine.nodes.sorting import Sorting

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D

HandlerT = TypeVar("HandlerT", bound=Callable[[PxEvent], object])

bits = store.NODES.column(np.uint16)  # the flags below, then the cursor's place in CURSORS in the high byte
INTERACTIVE, FOCUSABLE, DISABLED, UNDER_DISABLED, HOVERED, PRESSED, FOCUSED = (1 << bit for bit in range(7))
OFF = DISABLED | UNDER_DISABLED

# pyglet's names for the system's cursors.
CURSORS = (
    "default", "hand", "text", "crosshair", "help", "no", "wait", "wait_arrow", "size", "size_left_right",
    "size_up_down", "size_up", "size_up_right", "size_right", "size_down_right", "size_down", "size_down_left",
    "size_left", "size_up_left",
)  # fmt: skip


class _Edits:
    version = 0  # moves when any node's `interactive` or `disabled` does


edits = _Edits()


def set_bit(row: int, bit: int, on: bool) -> bool:
    """Returns whether that changed it."""
    old = bits.flat[row]
    bits.flat[row] = new = old | bit if on else old & ~bit
    return bool(new != old)


def _stops(result: object) -> bool:
    """Only True does: a lambda returns whatever it last called."""
    return result is True or result is np.True_


class Interaction(Sorting):
    """How a `PxNode2D` takes part in input."""

    __slots__ = ()

    @property
    def interactive(self) -> bool:
        """Whether the pointer can hit the node's box. False at first: it then blocks nothing."""
        return bool(bits.flat[self._row] & INTERACTIVE)

    @interactive.setter
    def interactive(self, value: bool) -> None:
        edits.version += set_bit(self._row, INTERACTIVE, check.flag("interactive", value))

    @property
    def focusable(self) -> bool:
        """Whether a press, Tab, the arrows and the gamepad can give the node the focus."""
        return bool(bits.flat[self._row] & FOCUSABLE)

    @focusable.setter
    def focusable(self, value: bool) -> None:
        set_bit(self._row, FOCUSABLE, check.flag("focusable", value))

    @property
    def disabled(self) -> bool:
        """True if it was set here or on an ancestor. Such a node still blocks the pointer, but takes no input."""
        return bool(bits.flat[self._row] & OFF)

    @disabled.setter
    def disabled(self, value: bool) -> None:
        self._switch_off(DISABLED, check.flag("disabled", value))

    @property
    def cursor(self) -> str | None:
        """The pointer's shape over the node, such as `"hand"`, `"text"` or `"size"`; None leaves it to the parent."""
        index = bits.flat[self._row] >> 8
        return CURSORS[index - 1] if index else None

    @cursor.setter
    def cursor(self, value: str | None) -> None:
        index = 0 if value is None else CURSORS.index(check.choice("cursor", value, CURSORS)) + 1
        bits.flat[self._row] = bits.flat[self._row] & 255 | index << 8

    @property
    def drag_payload(self) -> Any:
        """Anything but None makes dragging the node a drag and drop that carries it."""
        return self._hooks.payload if self._hooks else None

    @drag_payload.setter
    def drag_payload(self, value: Any) -> None:
        self._own_hooks().payload = value

    @property
    def hovered(self) -> bool:
        """Whether the pointer is on the node or on a descendant."""
        return self._in_state(HOVERED)

    @property
    def pressed(self) -> bool:
        """Whether the left button, or a key that activates it, went down on the node and is still held."""
        return self._in_state(PRESSED)

    @property
    def focused(self) -> bool:
        """Whether keys go to the node."""
        return self._in_state(FOCUSED)

    def focus(self) -> bool:
        """Take the focus, and say whether that worked: a hidden, disabled or not `focusable` node can't."""
        canvas = cast("PxNode2D", self).canvas
        if canvas is None:
            raise PxError(f"{self!r} can't take the focus until it is on a canvas")
        return canvas.input.px_focus.take(cast("PxNode2D", self))

    @overload
    def on(self, name: str) -> Callable[[HandlerT], HandlerT]: ...
    @overload
    def on(self, name: str, handler: HandlerT) -> HandlerT: ...
    def on(self, name: str, handler: Any = ...) -> Any:
        """Call `handler(event)` for events of that name here or bubbling from below; also a decorator.

        A handler that returns True stops the event from going on to the node's ancestors.
        """
        check.choice("the event's name", name, EVENTS)
        if handler is ...:
            return lambda function: self.on(name, function)
        check.function("handler", handler)
        handlers = self._own_hooks().handlers
        handlers[name] = (*handlers.get(name, ()), handler)
        return handler

    def off(self, name: str, handler: Callable[[PxEvent], object] | None = None) -> None:
        """Remove one handler of an event, or all of them."""
        check.choice("the event's name", name, EVENTS)
        if self._hooks is not None:
            handlers = self._hooks.handlers
            handlers[name] = tuple(h for h in handlers.get(name, ()) if handler is not None and h != handler)

    def on_event(self, event: PxEvent) -> bool | None:
        """Override this to see every event that reaches the node, before its handlers do.

        Passing `disabled=True` to the constructor sends "state" from inside it.
        """
        return None

    def _handle(self, event: PxEvent) -> bool:
        """Run `on_event`, then every handler; True if any of them stops the event."""
        node = event.node = cast("PxNode2D", self)
        stopped = _stops(self.on_event(event))
        for handler in self._hooks.handlers.get(event.type, ()) if self._hooks else ():
            if self._hooks is not None and handler in self._hooks.handlers[event.type]:  # an earlier one may remove it
                event.node = node
                stopped |= _stops(handler(event))
        return stopped

    def _in_state(self, bit: int) -> bool:
        router = self._hooks.input if bits.flat[self._row] & bit and self._hooks is not None else None
        if router is None and bit == FOCUSED and (canvas := cast("PxNode2D", self).canvas) is not None:
            router = canvas.input  # a modal that has gone may owe it the focus
        if router is None:
            return False
        router.px_settle()  # the node may have been hidden or removed since
        return bool(router.px_stage.shows(self)) and bits.flat[self._row] & (bit | OFF) == bit

    def _reparented(self) -> None:
        under = self._parent is not None and bits.flat[self._parent._row] & OFF != 0
        if under != (bits.flat[self._row] & UNDER_DISABLED != 0):
            self._switch_off(UNDER_DISABLED, under)

    def _switch_off(self, bit: int, off: bool) -> None:
        was = self.disabled
        set_bit(self._row, bit, off)
        if self.disabled == was:
            return
        edits.version += 1
        changed: list[Handle] = [self]
        for node in changed:
            for row, child in (node._held or {}).items():
                set_bit(row, UNDER_DISABLED, off)
                if not bits.flat[row] & DISABLED:
                    changed.append(child)
        for each in cast("list[PxNode2D]", changed):
            if not each.destroyed:
                each._handle(PxEvent("state", each, each))
