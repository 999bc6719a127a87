"""Handing events to nodes, whatever their handlers then do."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from pxengine.core.vector import Vec2
from pxengine.input.stage import Stage
from pxengine.nodes import interaction
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D

P = ParamSpec("P")
R = TypeVar("R")
D = TypeVar("D", bound="Dispatcher")

_STATES = interaction.HOVERED | interaction.PRESSED | interaction.FOCUSED


def guarded(method: Callable[Concatenate[D, P], R]) -> Callable[Concatenate[D, P], R]:
    """Let the call finish its bookkeeping though a handler raises; the first such exception is raised at its end."""

    @functools.wraps(method)
    def call(self: D, /, *args: P.args, **keywords: P.kwargs) -> R:
        if self._errors is not None:  # one of ours called it, and will raise them
            return method(self, *args, **keywords)
        errors: list[BaseException] = []
        self._errors = errors
        try:
            result = method(self, *args, **keywords)
        finally:
            self._errors = None
        if errors:
            raise errors[0]
        return result

    return call


def checked_node(name: str, value: Any) -> PxNode2D:
    if not isinstance(value, PxNode2D):
        raise TypeError(f"{name} must be a node, not {reprlib.repr(value)}")
    return value


def lineage(node: PxNode2D | None, top: PxNode2D | None = None) -> list[PxNode2D]:
    """A node and its ancestors, upwards, as far as `top`."""
    path = []
    while node is not None:
        path.append(node)
        node = None if node is top else node.parent
    return path


def _listens(node: PxNode2D, name: str) -> bool:
    if type(node).on_event is not PxNode2D.on_event:
        return not node.destroyed
    return node._hooks is not None and name in node._hooks.handlers


class Dispatcher:
    """The part of `PxInput` that its pointer, focus, key and gamepad parts share."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._enabled = True
        self._time = 0.0
        self._errors: list[BaseException] | None = None  # None while the caller's or a handler's code runs
        self._position = Vec2(0.0, 0.0)
        self._shift = self._ctrl = self._alt = False
        self._source = "pointer"
        self._trap: PxNode2D | None = None  # the topmost modal

    def _settle(self) -> None:
        """Let go of nodes that were hidden, removed or disabled. Each part adds its own."""

    def _begin(self, source: str, shift: bool = False, ctrl: bool = False, alt: bool = False) -> bool:
        """Start on an event from outside; False if input is switched off."""
        self._source, self._shift, self._ctrl, self._alt = source, bool(shift), bool(ctrl), bool(alt)
        self._settle()
        return self._enabled

    def _reaches(self, node: PxNode2D) -> bool:
        """Whether input can get to the node now."""
        return self._stage.shows(node) and not node.disabled and (self._trap is None or self._trap in lineage(node))

    def _event(self, name: str, target: PxNode2D, **fields: Any) -> PxEvent:
        fields.setdefault("position", self._position)
        held: dict[str, Any] = {"shift": self._shift, "ctrl": self._ctrl, "alt": self._alt}
        return PxEvent(name, target, target, source=self._source, **held, **fields)

    def _call(self, node: PxNode2D, event: PxEvent) -> bool:
        """Give an event to one node. A handler that raises counts as having stopped it."""
        if not _listens(node, event.type):
            return False
        errors, self._errors = self._errors, None
        try:
            return node._handle(event)
        except BaseException as error:
            if errors is None:
                raise
            errors.append(error)  # `guarded` raises it again
            return True
        finally:
            self._errors = errors

    def _tell(self, node: PxNode2D, name: str, **fields: Any) -> bool:
        """Send an event that doesn't bubble."""
        return _listens(node, name) and self._call(node, self._event(name, node, **fields))

    def _bubble(self, target: PxNode2D, name: str, **fields: Any) -> PxNode2D | None:
        """Send an event up from `target`, past disabled nodes and no further than a modal. Returns who stopped it."""
        event = self._event(name, target, **fields)
        for node in lineage(target, self._trap):
            if not node.destroyed and not node.disabled and self._call(node, event):
                return node
        return None

    def _mark(self, node: PxNode2D, bit: int, on: bool) -> bool:
        """Set a state of a node, without telling it. Returns whether that changed anything."""
        if on and node._hooks is not None and node._hooks.input not in (None, self):
            node._hooks.input._refresh_hover()  # the canvas that the node came from must let go of it first
        if node.destroyed or not interaction.set_bit(node._row, bit, on):
            return False
        node._own_hooks().input = self if interaction.bits.flat[node._row] & _STATES else None
        return True

    def _set_state(self, node: PxNode2D, bit: int, on: bool) -> None:
        if self._mark(node, bit, on):
            self._tell(node, "state")
