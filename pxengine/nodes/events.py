"""Events: what a node's handlers are given, and calling them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import affine
from pxengine.core.vector import Vec2
from pxengine.kernel import flags, queries
from pxengine.kernel.appearance import input_bits
from pxengine.kernel.hierarchy import row_of
from pxengine.nodes import layout

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D

EVENTS = (
    "pointer_enter", "pointer_leave", "pointer_move", "pointer_down", "pointer_up", "click", "double_click",
    "drag_start", "drag", "drag_end", "drag_enter", "drag_leave", "drop", "wheel", "right_click", "middle_drag",
    "key_down", "key_up", "text", "focus", "blur", "link", "cancel", "state", "compose", "pinch",
)  # fmt: skip
_NOWHERE = Vec2(0.0, 0.0)


@dataclass(slots=True, eq=False, repr=False)
class PxEvent:
    """Something that the user did. A handler returns True to stop it bubbling to the node's ancestors."""

    type: str
    """Its name, such as `"click"`."""
    target: PxNode2D
    """The node that it was sent to."""
    node: PxNode2D
    """The node whose handler is running: the target or an ancestor."""
    position: Vec2 = _NOWHERE
    """The pointer, in canvas pixels. For a click by key or gamepad, the middle of the target."""
    delta: Vec2 = _NOWHERE
    """How far the pointer moved since the last such event, in canvas pixels."""
    button: str | None = None
    """`"left"`, `"right"`, `"middle"`, `"back"` or `"forward"`; None for a click by key or gamepad."""
    clicks: int = 0
    """1 for a first press, 2 for the second of a double click, and so on."""
    dx: float = 0.0
    """Wheel notches to the right."""
    dy: float = 0.0
    """Wheel notches away from the user, which scroll towards the top."""
    key: str | None = None
    """The key's name in lower case, such as `"a"`, `"enter"`, `"page_up"` or `"gamepad_x"`."""
    repeat: bool = False
    """Whether this `key_down` comes of holding the key."""
    shift: bool = False
    """Whether Shift is held."""
    ctrl: bool = False
    """Whether Control is held, or Command on macOS."""
    alt: bool = False
    """Whether Alt is held."""
    source: str = "pointer"
    """`"pointer"`, `"keyboard"` or `"gamepad"`: what the user last used."""
    text: str = ""
    """What was typed, or is being composed."""
    link: str | None = None
    """The link of rich text under the pointer, or None."""
    payload: Any = None
    """What is being dragged. Setting it in `drag_start` makes the drag a drag and drop."""
    ghost: PxNode2D | None = None
    """Set it in `drag_start` to a node that follows the pointer, above everything, until the drag ends."""
    dropped_on: PxNode2D | None = None
    """In `drag_end`, the node whose `drop` handler returned True, or None."""
    pointer: int = 0
    """0 for the mouse; any other number is one touch."""
    scale: float = 1.0
    """In `pinch`, how many times further apart the fingers are than in the last one."""
    code: str | None = None
    """The physical key, by the name of the key at that place on a US keyboard; None for a gamepad."""
    caret: int = 0
    """In `compose`, the index of the input method's caret in `text`."""

    @property
    def local(self) -> Vec2:
        """`position` in the pixels of `node`, from its top left."""
        return to_content(self.node, self.position)

    def __repr__(self) -> str:
        return f"<PxEvent {self.type} on {self.target!r}>"


class Hooks:
    """What few nodes have. The node owns it, so a callback that refers to the node doesn't keep the tree alive."""

    __slots__ = ("animator", "bindings", "handlers", "input", "payload", "tweens", "typewriter")

    def __init__(self) -> None:
        self.handlers: dict[str, tuple[Callable[[Any], object], ...]] = {}
        self.input: Any = None  # the canvas's input, while that has the node hovered, pressed or focused
        self.payload: Any = None
        self.tweens: list[Any] = []
        self.bindings: dict[str, Any] = {}
        self.typewriter: Any = None
        self.animator: object = None  # its callbacks, which last as long as the node and no longer


def to_content(node: PxNode2D, point: Sequence[float]) -> Vec2:
    """A canvas point in a node's pixels, from the top left of its picture."""
    layout.run(node)
    local = complex(affine.apply(affine.invert(queries.transform(node.px_row, "content")), complex(*point)))
    return Vec2(local.real, local.imag)


def _stops(result: object) -> bool:
    """Only True does: a lambda returns whatever it last called."""
    return result is True or result is np.True_


def deliver(node: PxNode2D, event: PxEvent) -> bool:
    """Run a node's `on_event`, then every handler; True if any of them stops the event."""
    event.node = node
    stopped = _stops(node.on_event(event))
    for handler in node.px_hooks.handlers.get(event.type, ()) if node.px_hooks else ():
        if node.px_hooks is not None and handler in node.px_hooks.handlers[event.type]:  # an earlier one may remove it
            event.node = node
            stopped |= _stops(handler(event))
    return stopped


def in_state(node: PxNode2D, bit: int) -> bool:
    """Whether a node is `HOVERED`, `PRESSED` or `FOCUSED`."""
    row_of(node)
    router = node.px_hooks.input if input_bits(node) & bit and node.px_hooks is not None else None
    if router is None and bit == flags.FOCUSED and (canvas := node.canvas) is not None:
        router = canvas.input  # a modal that has gone may owe it the focus
    if router is None:
        return False
    router.px_settle()  # the node may have been hidden or removed since
    return bool(router.px_stage.shows(node)) and input_bits(node) & (bit | flags.OFF) == bit
