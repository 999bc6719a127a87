"""The scroll bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pxengine.nodes.events import PxEvent
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.theme.themed import input_states, theme_of

if TYPE_CHECKING:
    from pxengine.ui.scrolling.scroller import Scroller

INSET = 2.0  # from the edges of the view
MIN_THUMB = 20.0


class Bar(PxSurface):
    """A track, with a thumb, that floats over one edge of a scrolling node."""

    __slots__ = ("_axis", "_grip", "_length", "_showing", "_start", "_thumb", "_travel", "_view", "_width")

    def __init__(self, view: Scroller, axis: int) -> None:
        super().__init__(dock=("bottom-wide", "right-tall")[axis], visible=False, interactive=True)
        self.cursor = "default"
        self._view, self._axis = view, axis
        self._thumb = self.add(PxSurface())
        self._grip = self._start = self._length = self._travel = self._width = 0.0
        self._showing: object = None

    def _ordered(self, along: float, across: float) -> tuple[float, float]:
        return (across, along) if self._axis else (along, across)

    def restyle(self) -> None:
        view, theme, states = self._view, theme_of(self), input_states(self)
        active = "hovered" in states or "pressed" in states
        thumb = (view.thumb_hover_color if active else None) or view.thumb_color
        for node, name, color in ((self, "scrollbar", view.track_color), (self._thumb, "scrollbar_thumb", thumb)):
            node.paint(theme.px_looks[Bar, name, None, states, () if color is None else (("color", color),)].style)
        self._width = theme.style("scrollbar").size.x if view.bar_width is None else view.bar_width
        self.size = self._ordered(0.0, self._width)

    def show(self, offset: float, limit: float, shares_corner: bool) -> None:
        width = self._width
        self.visible = shown = limit > 0 and width > 0
        if not shown:
            return
        corner, room = width * shares_corner, self._view.px_view_size()[self._axis]
        if (wanted := (offset, limit, corner, room, width)) == self._showing:
            return
        self._showing = wanted
        track = max(room - 2 * INSET - corner, 0.0)
        length = min(max(track * room / (room + limit), MIN_THUMB), track)
        if (length, track - length, width) != (self._length, self._travel, self._thumb.size[1 - self._axis]):
            self.margin = (INSET, INSET, *self._ordered(INSET + corner, INSET))
            self._thumb.size = self._ordered(length, width)
        self._length, self._travel, self._start = length, track - length, (track - length) * offset / limit
        self._thumb.position = self._ordered(self._start, 0.0)

    def on_event(self, event: PxEvent) -> bool | None:
        if event.type == "state":
            self.restyle()
        elif event.type == "pointer_down" and event.button == "left":
            self._view.px_halt()
            self._grip = self._along(event) - self._start
            if not 0 <= self._grip <= self._length:  # a press on the track brings the thumb there
                self._grip = self._length / 2
                self._follow(event)
            return True
        elif event.type == "drag":
            self._follow(event)
        return event.type in ("drag_start", "drag", "drag_end", "click", "double_click")

    def _along(self, event: PxEvent) -> float:
        if self._axis:
            return event.local.y
        return self.local_size.x - event.local.x if self.layout_mirrored else event.local.x

    def _follow(self, event: PxEvent) -> None:
        view, axis = self._view, self._axis
        if self._travel > 0:
            fraction = (self._along(event) - self._grip) / self._travel
            view.scroll = self._ordered(fraction * view.max_scroll[axis], view.scroll[1 - axis])
