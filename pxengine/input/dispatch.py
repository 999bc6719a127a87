"""Handing events to nodes, whatever their handlers then do."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from pxengine.core.vector import Vec2
from pxengine.input.stage import Stage
from pxengine.kernel import flags
from pxengine.kernel.appearance import input_bits, set_input_bits
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D

P = ParamSpec("P")
R = TypeVar("R")
D = TypeVar("D", bound="Part")

_STATES = flags.HOVERED | flags.PRESSED | flags.FOCUSED


class Part(Protocol):
    """The pointer, the focus, the keyboard or the gamepad."""

    events: Dispatcher


class Owner(Protocol):
    """What holds the parts together: `PxInput`."""

    def px_settle(self) -> None: ...
    def px_refresh_hover(self) -> None: ...


def guarded(method: Callable[Concatenate[D, P], R]) -> Callable[Concatenate[D, P], R]:
    """Have a part's method go through `Dispatcher.run`."""

    @functools.wraps(method)
    def call(self: D, /, *args: P.args, **keywords: P.kwargs) -> R:
        return self.events.run(method, self, *args, **keywords)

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
    return node.px_hooks is not None and name in node.px_hooks.handlers


class Dispatcher:
    """Sends events to the nodes of one canvas. The pointer, focus, keyboard and gamepad share it."""

    def __init__(self, stage: Stage, owner: Owner) -> None:
        self.stage, self.owner = stage, owner
        self.enabled = True
        self.time = 0.0
        self.errors: list[BaseException] | None = None  # None while the caller's or a handler's code runs
        self.position = Vec2(0.0, 0.0)
        self.shift = self.ctrl = self.alt = False
        self.source = "pointer"
        self.trap: PxNode2D | None = None  # the topmost modal
        self._holders: dict[tuple[PxNode2D, int], set[Part]] = {}  # by node and state, the parts that keep it so

    def run(self, function: Callable[P, R], /, *args: P.args, **keywords: P.kwargs) -> R:
        """Let a call finish its bookkeeping though a handler raises; the first such exception is raised at its end."""
        if self.errors is not None:  # one of ours called it, and will raise them
            return function(*args, **keywords)
        errors: list[BaseException] = []
        self.errors = errors
        try:
            result = function(*args, **keywords)
        finally:
            self.errors = None
        if errors:
            raise errors[0]
        return result

    def begin(self, source: str, shift: bool = False, ctrl: bool = False, alt: bool = False) -> bool:
        """Start on an event from outside; False if input is switched off."""
        self.source, self.shift, self.ctrl, self.alt = source, bool(shift), bool(ctrl), bool(alt)
        self.owner.px_settle()
        return self.enabled

    def reaches(self, node: PxNode2D) -> bool:
        """Whether input can get to the node now."""
        return self.stage.shows(node) and not node.disabled and (self.trap is None or self.trap in lineage(node))

    def event(self, name: str, target: PxNode2D, **fields: Any) -> PxEvent:
        fields.setdefault("position", self.position)
        return PxEvent(
            name, target, target, source=self.source, shift=self.shift, ctrl=self.ctrl, alt=self.alt, **fields
        )

    def call(self, node: PxNode2D, event: PxEvent) -> bool:
        """Give an event to one node. A handler that raises counts as having stopped it."""
        if not _listens(node, event.type):
            return False
        errors, self.errors = self.errors, None
        try:
            return node.px_handle(event)
        except BaseException as error:
            if errors is None:
                raise
            errors.append(error)  # `run` raises it again
            return True
        finally:
            self.errors = errors

    def tell(self, node: PxNode2D, name: str, **fields: Any) -> bool:
        """Send an event that doesn't bubble."""
        return _listens(node, name) and self.call(node, self.event(name, node, **fields))

    def bubble(self, target: PxNode2D, name: str, **fields: Any) -> PxNode2D | None:
        """Send an event up from `target`, past disabled nodes and no further than a modal. Returns who stopped it."""
        event = self.event(name, target, **fields)
        for node in lineage(target, self.trap):
            if not node.destroyed and not node.disabled and self.call(node, event):
                return node
        return None

    def announce(self, node: PxNode2D, name: str, **fields: Any) -> None:
        """Bubble an event that even a disabled node must hear."""
        event = self.event(name, node, **fields)
        any(self.call(each, event) for each in lineage(node))

    def mark(self, part: Part, node: PxNode2D, bit: int, on: bool) -> bool:
        """Set a state of a node, without telling it; it lasts while any part holds it. Returns whether it changed."""
        if on and node.px_hooks is not None and node.px_hooks.input not in (None, self.owner):
            node.px_hooks.input.px_refresh_hover()  # the canvas that the node came from must let go of it first
        holders = self._holders.pop((node, bit), set())
        (holders.add if on else holders.discard)(part)
        if holders:
            self._holders[node, bit] = holders
        if node.destroyed or not set_input_bits(node, bit, bit if holders else 0):
            return False
        node.px_own_hooks().input = self.owner if input_bits(node) & _STATES else None
        return True

    def set_state(self, part: Part, node: PxNode2D, bit: int, on: bool) -> None:
        if self.mark(part, node, bit, on):
            self.tell(node, "state")
