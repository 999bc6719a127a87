"""What a node's handlers are given."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pxengine.core.vector import Vec2
from pxengine.nodes import hit

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D

EVENTS = (
    "pointer_enter", "pointer_leave", "pointer_move", "pointer_down", "pointer_up", "click", "double_click",
    "drag_start", "drag", "drag_end", "drag_enter", "drag_leave", "drop", "wheel",
    "key_down", "key_up", "text", "focus", "blur", "link", "cancel", "state",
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
    """What was typed."""
    link: str | None = None
    """The link of rich text under the pointer, or None."""
    payload: Any = None
    """What is being dragged. Setting it in `drag_start` makes the drag a drag and drop."""
    ghost: PxNode2D | None = None
    """Set it in `drag_start` to a node that follows the pointer, above everything, until the drag ends."""
    dropped_on: PxNode2D | None = None
    """In `drag_end`, the node whose `drop` handler returned True, or None."""

    @property
    def local(self) -> Vec2:
        """`position` in the pixels of `node`, from its top left."""
        return hit.to_content(self.node._row, self.position)

    def __repr__(self) -> str:
        return f"<PxEvent {self.type} on {self.target!r}>"
