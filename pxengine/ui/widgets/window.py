"""The draggable window."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pxengine.core import check
from pxengine.core.field import Field, forwarded
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import lineage
from pxengine.nodes import clock
from pxengine.nodes.events import PxEvent
from pxengine.nodes.handle import node_at
from pxengine.nodes.node import PxNode2D
from pxengine.text.content import Text, as_content
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.nodes import Children, PxColumn
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import CROSS, Mark
from pxengine.ui.widgets.button import Captioned, PxButton
from pxengine.ui.widgets.popup import box_in, kept_within
from pxengine.ui.widgets.widget import PxWidget, callback

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D


class CloseButton(PxButton):
    """A button that shows a cross."""

    default_style = "window_close"

    def on_build(self) -> None:
        super().on_build()
        self._cross = self.add_part(Mark(CROSS))

    def on_style(self, style: PxStyle) -> None:
        self.paint(self._cross, self.part_style("mark"))


class PxWindow(PxWidget):
    """A column of children under a title bar, by which the user drags it. It keeps within its parent.

    A press or the focus brings it in front of the other windows of that parent.
    """

    default_style = "window"
    _KIND = c.COLUMN

    align = forwarded("_body", "align", "As on a column.")
    justify = forwarded("_body", "justify", "As on a column.")
    closable = Field(True, check.flag, "Whether it has a close button, and Escape or B inside hides it; True at first.")
    draggable = Field(True, check.flag, "Whether the user can move it; True at first.")
    on_close = callback("Called with no arguments after the user has hidden it; or None.")

    def __init__(self, title: Text = "", *children: Children, **properties: Any) -> None:
        super().__init__(*children, title=title, **properties)

    def on_build(self) -> None:
        """Makes the title bar, and the room for children."""
        self._bar = self.add_part(Captioned(interactive=True, justify="space-between"))
        self._bar._label.visible = True
        self._close = self._bar.add(CloseButton(on_click=self._dismiss))
        self._host = self._body = self.add_part(PxColumn(size="grow"))
        self._grip = Vec2(0.0, 0.0)  # from the pointer to `position`
        self._sizes: object = None
        self._opener: PxNode2D | None = None  # what had the focus when `open` took it
        self.dock, self.interactive = "top-left", True
        self._configure(c.align, [c.STRETCH, c.STRETCH])
        clock.preparing.flags[self._row] = 1

    def on_style(self, style: PxStyle) -> None:
        """Styles the bar."""
        self._bar.style, self._close.style = self._part_name("bar"), self._part_name("close")
        self._bar.cursor, self._close.visible = "size" if self.draggable else None, self.closable
        self._bar.min_width = style.size.x if self.width == "fit" else 0
        self._lend_text(self._bar)

    @property
    def title(self) -> Any:
        """The text of the bar: a plain string, or spans."""
        return self._bar.text

    @title.setter
    def title(self, value: Text) -> None:
        self._bar._label.text = as_content(value, "title")

    @property
    def is_open(self) -> bool:
        """Whether it shows: the same as `visible`."""
        return self.visible

    def open(self) -> None:
        """Show it in front of the other windows. While keys or a gamepad are in use, the focus goes into it."""
        self.visible = True
        self.bring_to_front()
        if (canvas := self.canvas) is not None and canvas.input.focus_visible and not self._holds_focus():
            stage, self._opener = canvas.input.px_stage, canvas.input.focused
            if len(rows := stage.focusable(self._body)) or len(rows := stage.focusable(self)):
                node_at(int(rows[0])).focus()

    def close(self) -> None:
        """Hide it, and give back the focus that `open` took. This doesn't call `on_close`."""
        opener, self._opener = self._opener if self._holds_focus() else None, None
        self.visible = False
        if opener is not None and not opener.destroyed and opener.canvas is not None:
            opener.focus()

    def _holds_focus(self) -> bool:
        return self.canvas is not None and self in lineage(self.canvas.input.focused)

    def bring_to_front(self) -> None:
        """Draw it over the other windows of its parent, by raising its `z_index` if need be."""
        siblings = () if self.parent is None else self.parent.children
        windows = sorted((node for node in siblings if isinstance(node, PxWindow)), key=lambda node: node.z_index)
        if windows and windows[-1] is not self:
            self.z_index = windows[-1].z_index + 1

    def on_event(self, event: PxEvent) -> bool | None:
        """Raises, drags and closes. A subclass that overrides this should call it."""
        parent = self.parent
        if event.type in ("pointer_down", "focus"):
            self.bring_to_front()
        elif event.type == "cancel" and self.closable:
            self._dismiss()
            return True
        elif event.type == "drag_start" and event.target is self._bar and self.draggable and parent is not None:
            self._grip = self.position - parent.from_canvas(event.position)
            return True
        elif event.type == "drag" and event.target is self and parent is not None:
            place = parent.from_canvas(event.position) + self._grip
            if abs(place.x) + abs(place.y) < check.LIMIT:  # it is NaN where a 3D canvas is missed
                self.position = place
                self._keep_within(parent)
            return True
        return None

    def _keep_within(self, parent: PxNode2D) -> None:
        """A parent with no size only groups nodes, so it sets no bounds."""
        (low, high), room = box_in(self, parent), parent.local_size
        if min(room) > 0:
            size, step = high - low, [0.0, 0.0]
            for axis in (0, 1):
                step[axis] = kept_within(low[axis], size[axis], room[axis]) - low[axis]
            if size.y > room.y and box_in(self._bar, parent)[0].y > (low.y + high.y) / 2:  # y is up
                step[1] = room.y - high.y
            self.position += tuple(round(distance, 6) for distance in step)

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        super()._before_draw(canvas)
        parent = self.parent
        if parent is not None and self.visible and (sizes := (parent.local_size, self.local_size)) != self._sizes:
            self._sizes = sizes
            self._refresh(animate=False)
            self._keep_within(parent)

    def _dismiss(self) -> None:
        self.close()
        if self.on_close is not None:
            self.on_close()
