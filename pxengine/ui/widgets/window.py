"""The window."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.nodes.containers import Children
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text, as_content
from pxengine.text.translation import tr
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.button import PxButton
from pxengine.ui.widgets.mark import CROSS, GRIP, Mark
from pxengine.ui.widgets.overflow import Overflow

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxWindowKeywords

_REACH = 4.0  # of a handle, to each side of the edge
_HANDLES = {  # by dock: the sides that it moves. Corners come last, to lie on top.
    "left-tall": (-1, 0), "right-tall": (1, 0), "top-wide": (0, -1), "bottom-wide": (0, 1),
    "top-left": (-1, -1), "top-right": (1, -1), "bottom-left": (-1, 1), "bottom-right": (1, 1),
}  # fmt: skip
_CURSORS = {
    (-1, 0): "size_left_right", (1, 0): "size_left_right", (0, -1): "size_up_down", (0, 1): "size_up_down",
    (-1, -1): "size_up_left", (1, -1): "size_up_right", (-1, 1): "size_down_left", (1, 1): "size_down_right",
}  # fmt: skip


def _box_in(node: PxNode2D, frame: PxNode2D) -> tuple[Vec2, Vec2]:
    """The least and greatest corner around a node, in another's pixels."""
    width, height = node.local_size
    xs, ys = frame.from_canvas(node.to_canvas([(0, 0), (width, 0), (0, height), (width, height)])).T.tolist()
    return Vec2(min(xs), min(ys)), Vec2(max(xs), max(ys))


def _as_position(step: Vec2, parent: PxNode2D) -> Vec2:
    """A step in a parent's pixels, as its children's `position` counts it."""
    return Vec2(-step.x, step.y) if parent.layout_mirrored else step


class CloseButton(PxButton):
    """A button that shows a cross."""

    default_style = "window_close"

    def on_build(self) -> None:
        super().on_build()
        self.cross, self.accessible_name = self.add_part(Mark(CROSS)), tr("Close")

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.cross, self.part_style("mark"))


class TitleBar(PxWidget):
    def on_build(self) -> None:
        self.interactive, self.align, self.justify = True, "center", "space-between"
        self.label = self.add_part(PxTextNode(valign="center"))

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.label, style)
        self.label.min_height = style.line_height


class PxWindow(PxWidget, PxTextOptions):
    """A column of children under a title bar, by which the user drags it. It keeps within its parent.

    A press or the focus brings it in front of the other windows of that parent.
    """

    default_style = default_role = "window"

    closable = PxProperty(
        True, check.flag, "Whether it has a close button, and Escape or B inside hides it; True at first."
    )
    draggable = PxProperty(True, check.flag, "Whether the user can move it; True at first.")
    resizable = PxProperty(
        False, check.flag, "Whether the user can drag its edges, within `min_size` and `max_size`; False at first."
    )
    on_close = PxProperty.callback("Called with no arguments after the user has hidden it; or None.")

    def __start(self, title: Text = "", *children: Children, **properties: Any) -> None:
        super().__init__(*children, title=title, **properties)  # type: ignore[call-arg]

    if TYPE_CHECKING:  # to them, `*children` would clash with the keyword

        def __init__(self, title: Text = "", *nodes: Children, **properties: Unpack[PxWindowKeywords]) -> None: ...

    else:
        __init__ = __start

    def on_build(self) -> None:
        """Makes the title bar, and the room for children."""
        self.set_vertical(True)
        self.__bar = self.add_part(TitleBar(align_self="stretch"))
        self.__close = self.__bar.add(CloseButton(on_click=self.__dismiss))
        self.__body: Any = self.set_content_area(padded=True)
        self.__overflow = Overflow(self, self.__body, 1)
        self.__handles: list[PxNode2D] = []
        self.__corner: Mark | None = None
        self.__sides = (0, 0)  # those that a drag moves; neither, for the bar
        self.__grip = Vec2(0.0, 0.0)  # from the pointer to `position`, or to the dragged edges
        self.__pushed: tuple[Vec2, Vec2] | None = None  # where it was pushed in from, and to
        self.__opener: PxNode2D | None = None  # what had the focus when `open` took it
        self.dock, self.interactive = "top-left", True
        self.watch_size(self.__body)
        self.follow_locale()

    def on_style(self, style: PxStyle) -> None:
        """Styles the bar, and the handles of a resizable window."""
        self.paint_widget(self.__bar, "bar")
        self.paint_widget(self.__close, "close")
        self.__bar.cursor, self.__close.visible = "size" if self.draggable else None, self.closable
        if self.resizable and self.__corner is None:
            self.__corner = self.add_part(Mark(GRIP, dock="bottom-right"))
            for dock, (across, down) in _HANDLES.items():
                side = _REACH * (4 if across and down else 2)
                handle = PxNode2D(dock=dock, size=(abs(across) * side, abs(down) * side), margin=-_REACH)
                handle.interactive = True
                self.__handles.append(self.add_part(handle))
        for handle, (across, down) in zip(self.__handles, _HANDLES.values(), strict=False):
            handle.data = -across if self.layout_mirrored else across, down
            handle.cursor = _CURSORS[handle.data]
        if self.__corner is not None:
            self.paint(self.__corner, grip := self.part_style("grip"))
            self.__corner.margin = grip.gap
            for node in (self.__corner, *self.__handles):
                node.visible = self.resizable
        self.__widen_bar(check.LIMIT)
        self.request_layout()

    @property
    def align(self) -> Any:
        """As on a column."""
        return self.__body.align

    @align.setter
    def align(self, value: str | tuple[str, str]) -> None:
        self.__body.align = value

    @property
    def justify(self) -> Any:
        """As on a column."""
        return self.__body.justify

    @justify.setter
    def justify(self, value: str) -> None:
        self.__body.justify = value

    @property
    def title(self) -> Any:
        """The text of the bar: a plain string, or spans."""
        return self.__bar.label.text

    @title.setter
    def title(self, value: Text) -> None:
        self.__bar.label.text = as_content(value, "title")

    @property
    def is_open(self) -> bool:
        """Whether it shows: the same as `visible`."""
        return self.visible

    def described_text(self) -> Any:
        """Its `title`."""
        return self.title

    def open(self) -> None:
        """Show it in front of the other windows. While keys or a gamepad are in use, the focus goes into it."""
        self.visible = True
        self.bring_to_front()
        self.request_layout()
        if (canvas := self.canvas) is not None and canvas.input.focus_visible and not self.__holds_focus():
            self.__opener = canvas.input.focused
            any(node.focusable and node.focus() for node in (*self.__body.walk(), self.__close))

    def close(self) -> None:
        """Hide it, and give back the focus that `open` took. This doesn't call `on_close`."""
        opener, self.__opener = self.__opener if self.__holds_focus() else None, None
        self.visible = False
        if opener is not None and not opener.destroyed and opener.canvas is not None:
            opener.focus()

    def bring_to_front(self) -> None:
        """Draw it over the other windows of its parent, by raising its `z_index` if need be."""
        siblings = () if self.parent is None else self.parent.children
        windows = sorted((node for node in siblings if isinstance(node, PxWindow)), key=lambda node: node.z_index)
        if windows and windows[-1] is not self:
            self.z_index = windows[-1].z_index + 1

    def on_event(self, event: PxEvent) -> bool | None:
        """Raises, drags, resizes and closes. A subclass that overrides this should call it."""
        parent, kind = self.parent, event.type
        if kind in ("pointer_down", "focus"):
            self.bring_to_front()
        elif kind == "cancel" and self.closable:
            self.__dismiss()
            return True
        elif kind == "drag_start" and parent is not None and event.target in self.__handles:
            self.__sides = across, down = event.target.data
            self.__grip = Vec2(self.local_size.x * (across > 0), self.local_size.y * (down > 0)) - event.local
            return True
        elif kind == "drag_start" and parent is not None and event.target is self.__bar and self.draggable:
            self.__sides, self.__grip = (0, 0), self.position - _as_position(parent.from_canvas(event.position), parent)
            return True
        elif kind == "drag" and event.target is self and parent is not None:
            if abs(sum(point := parent.from_canvas(event.position))) < check.LIMIT:  # NaN where a 3D canvas is missed
                if any(self.__sides):
                    self.__resize(parent, point)
                else:
                    self.position = _as_position(point, parent) + self.__grip
                self.__keep_within(parent)
                self.__pushed = None
            return True
        return self.__overflow.take_key(event) or None

    def on_reparent(self) -> None:
        """Follows the size of its new parent."""
        if self.parent is not None:
            self.watch_size(self.parent)
            self.request_layout()

    def on_layout(self) -> None:
        """Keeps within its parent, and goes back when there is room again. A parent with no size sets no bounds."""
        if (parent := self.parent) is None:
            return
        bounded, (across, down) = min(parent.local_size) > 0, (abs(side) or 1.0 for side in self.scale)
        room = Vec2(parent.local_size.x / across, parent.local_size.y / down) if bounded else Vec2(1e9, 1e9)
        self.__widen_bar(room.x)
        self.__overflow.fit(room, always=self.resizable and {self.width, self.height} != {"fit"})
        if self.__pushed is not None and self.position == self.__pushed[1]:  # else it has been moved since
            self.position = self.__pushed[0]
        wanted = self.position
        self.__keep_within(parent)
        self.__pushed = None if self.position == wanted else (wanted, self.position)

    def __widen_bar(self, room: float) -> None:
        self.__bar.min_width = min(self.active_style.size.x, room) if self.width == "fit" else 0

    def __resize(self, parent: PxNode2D, point: Vec2) -> None:
        if min(room := parent.local_size) > 0:
            point = Vec2(min(max(point.x, 0.0), room.x), min(max(point.y, 0.0), room.y))
        edges, size = self.from_canvas(parent.to_canvas(point)) + self.__grip, self.local_size
        still = Vec2(float(self.__sides[0] < 0), float(self.__sides[1] < 0))  # the corner that stays, as fractions
        before = parent.from_canvas(self.to_canvas((size.x * still.x, size.y * still.y)))
        least = self.active_style.size.x / 2, 2 * self.active_style.line_height + self.__bar.local_size.y
        wanted = (edges[i] if s > 0 else size[i] - edges[i] if s else size[i] for i, s in enumerate(self.__sides))
        self.size = tuple(map(max, wanted, least))
        self.size = size = self.local_size  # within its limits
        after = parent.from_canvas(self.to_canvas((size.x * still.x, size.y * still.y)))
        self.position += _as_position(before - after, parent)

    def __keep_within(self, parent: PxNode2D) -> None:
        (low, high), room = _box_in(self, parent), parent.local_size
        if min(room) > 0 and abs(sum(high - low)) < check.LIMIT:
            step = [max(min(0.0, room[axis] - high[axis]), -low[axis]) for axis in (0, 1)]
            if high.y - low.y > room.y and _box_in(self.__bar, parent)[0].y > (low.y + high.y) / 2:  # y is up
                step[1] = room.y - high.y
            self.position += _as_position(Vec2(*(round(distance, 6) for distance in step)), parent)

    def __holds_focus(self) -> bool:
        node = None if self.canvas is None else self.canvas.input.focused
        while node is not None and node is not self:
            node = node.parent
        return node is self

    def __dismiss(self) -> None:
        self.close()
        if self.on_close is not None:
            self.on_close()
