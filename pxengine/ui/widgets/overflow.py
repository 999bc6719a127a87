"""Making a dialog or a window scroll when it has too little room."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.scrolling.view import PxScrollView
from pxengine.ui.widget import PxWidget

_RING = 6.0
_FRAME = (0, 2, 6, 14)  # room for a window's edges and its grip
_SLACK = 0.5  # pixels of overflow that aren't worth a scroll bar


def _spills(container: PxNode2D, room: Vec2) -> tuple[bool, bool]:
    """On each axis, whether the parts and children that `container` lays out reach past `room`."""
    inside = (node for node in container.walk() if node.parent is container and node.visible and not node.dock)
    ends = [(node.local_position, node.local_position + node.local_size) for node in inside]
    if container.layout_mirrored:
        ends = [(start, Vec2(container.local_size.x - start.x, end.y)) for start, end in ends]
    return any(end.x > room.x + _SLACK for _, end in ends), any(end.y > room.y + _SLACK for _, end in ends)


class Overflow:
    """Holds a widget to a size, and puts `body`, the part at `index`, in a scroll view only while it must."""

    def __init__(self, widget: PxWidget, body: PxNode2D, index: int) -> None:
        self.widget, self.body, self.index = widget, body, index
        self.view: PxScrollView | None = None
        self.limits: tuple[Vec2, Vec2] | None = None  # the widget's own `max_size`, and the one that stands in for it
        self.fitted: object = None

    def fit(self, room: Vec2, *, always: bool = False, padding: Any = 0.0) -> None:
        """With `always`, it scrolls in a size of the widget's own too. `padding` is the room around its parts."""
        widget = self.widget
        if self.fitted == (room, widget.size, widget.local_size, self.body.local_size):
            return
        scroll = None if self.view is None else self.view.scroll
        self.release()
        size = widget.local_size
        if too_large := size.x > room.x + _SLACK or size.y > room.y + _SLACK:
            own = widget.max_size
            widget.max_size = min(own.x, room.x), min(own.y, room.y)
            self.limits = own, widget.max_size
        if too_large or always:
            sides = check.four("padding", padding)
            if any((*_spills(widget, widget.local_size - sides[2:]), *_spills(self.body, self.body.local_size))):
                self.scroll(min(sides) / 2)
        if self.view is not None and scroll is not None:
            self.view.scroll = scroll
        self.fitted = (room, widget.size, widget.local_size, self.body.local_size)

    def scroll(self, bleed: float) -> None:
        """The view reaches `bleed` into the padding, for its bar and focus rings; with none, it clears the frame."""
        around = (bleed, min(bleed, _RING))
        view = PxScrollView(margin=(-around[0], -around[1]) if bleed else _FRAME, padding=around)
        self.view = self.widget.insert_part(self.index, view)
        view.add(self.body)
        if _spills(self.body, view.local_size - (2 * around[0], 2 * around[1]))[0]:
            view.scroll_axes = "both"

    def release(self) -> None:
        """Give the widget its own size again."""
        limits, view, self.limits, self.view, self.fitted = self.limits, self.view, None, None, None
        if limits is not None and self.widget.max_size == limits[1]:
            self.widget.max_size = limits[0]
        if view is not None:
            self.widget.insert_part(self.index, self.body)
            view.destroy()

    def take_key(self, event: PxEvent) -> bool:
        """Scroll for a key that went to a button outside the body. Arrows go to what is in it, if anything can."""
        if (view := self.view) is None or event.type != "key_down":
            return False
        page = view.local_size.y * 0.9
        steps = {"page_up": -page, "page_down": page}
        if not any(node.focusable and node.visible and not node.disabled for node in self.body.walk()):
            steps |= {"up": -view.wheel_step, "down": view.wheel_step}
        before = view.scroll
        view.scroll = before.x, before.y + steps.get(event.key or "", 0.0)
        return bool(view.scroll != before)
