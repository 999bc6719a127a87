"""What scroll views and lists share: the offset, the bars, and scrolling by wheel, drag, key and focus."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable
from operator import methodcaller
from typing import Any, TypeVar

import numpy as np

from pxengine.core import check, color
from pxengine.core.color import Color
from pxengine.core.vector import Pair, Vec2
from pxengine.input.dispatch import lineage
from pxengine.kernel import queries
from pxengine.nodes import layout
from pxengine.nodes.containers import Container
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.property import PxProperty
from pxengine.ui.scrolling.bar import Bar
from pxengine.ui.theme.surface import PxSurface, paint_ring
from pxengine.ui.theme.themed import Themed, theme_of, wears_ring

T = TypeVar("T")
ZERO = Vec2(0.0, 0.0)
ALIGN_AT = {"start": 0.0, "center": 0.5, "end": 1.0}
_SMOOTHING = 0.04  # seconds over which a drag's speed is averaged
_GLIDE = 0.325  # seconds in which a fling slows to 1/e of its speed
_AT_REST = 10.0  # pixels a second
_TINY = 1e-6
_HIDDEN = 4.0  # pixels; less than this is not worth a press of an arrow
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def option(default: T, clean: Callable[[str, Any], T], doc: str, then: str | None = None) -> PxProperty[T]:
    """A property of a scroller; the method named by `then` is called when it changes."""
    return PxProperty(default, clean, doc, changed=methodcaller(then) if then else None, restyle=False)


def _themed(clean: Callable[[str, Any], Any], doc: str) -> PxProperty[Any]:
    return option(None, check.optional(clean), f"{doc}; None, at first, leaves it to the theme.", "px_paint")


class Scroller(Container):
    """A clipped window onto something larger. It grows to fill its parent unless given a size."""

    thumb_color: PxProperty[Color | None] = _themed(color.checked, "The colour of the bars' thumbs")
    thumb_hover_color: PxProperty[Color | None] = _themed(color.checked, "A thumb's colour under the pointer")
    track_color: PxProperty[Color | None] = _themed(color.checked, "The colour behind the thumbs")
    bar_width: PxProperty[float | None] = _themed(check.length, "How thick the bars are, or 0 for none")
    wheel_step = option(48.0, check.length, "Pixels scrolled by a notch of the wheel; 48 at first.")
    drag_to_scroll = option(True, check.flag, "Whether dragging the content scrolls it; True at first.")

    px_offset = px_limit = __velocity = ZERO
    px_wanted: Vec2 | None = None  # an offset that was asked for, until it is clamped
    px_ring: PxSurface | None = None
    px_bars: tuple[Bar, ...] = ()  # made when there is first something to scroll
    __dragged: Vec2 | None = None  # during a drag, how far it has gone since the last update

    def px_prepare(self) -> None:
        super().px_prepare()
        self.size, self.clip, self.interactive = "grow", True, True
        layout.watch_size(self, self)
        layout.request_settle(self)

    def px_paint(self) -> None:
        for bar in self.px_bars:
            bar.restyle()
        layout.request_settle(self)

    def px_theme_changed(self) -> None:
        self.px_paint()
        self.__show_ring()

    def __show_ring(self) -> None:
        """It lies inside the edges, because the node clips."""
        if shows := wears_ring(self):
            self.px_ring = self.px_ring or PxNode2D.add(self, PxSurface(dock="fill"))
            paint_ring(self.px_ring, theme_of(self).style("focus_ring"), self.radius, 0.0)
        if self.px_ring is not None:
            self.px_ring.visible = shows

    def px_handle(self, event: PxEvent) -> bool:
        if event.type == "state":
            self.__show_ring()
        return super().px_handle(event)

    def px_settle(self) -> None:
        """Called after layout: take up `px_wanted`, put the content in place, and call `px_arrive`."""
        raise NotImplementedError

    def px_arrive(self, offset: Vec2, limit: Vec2) -> None:
        self.px_offset, self.px_limit = offset, limit
        if limit != ZERO and not self.px_bars:
            self.px_bars = tuple(PxNode2D.add(self, Bar(self, axis)) for axis in (0, 1))
            for bar in self.px_bars:
                bar.restyle()
        for axis, bar in enumerate(self.px_bars):
            bar.show(offset[axis], limit[axis], limit[1 - axis] > 0)

    @property
    def scroll(self) -> Vec2:
        """How far the content is scrolled, from (0, 0) to `max_scroll`. Anything beyond is clamped."""
        layout.run(self)
        return self.px_offset

    @scroll.setter
    def scroll(self, value: Pair) -> None:
        self.px_wanted = check.point("scroll", value)
        self.px_halt()
        layout.request_settle(self)

    @property
    def max_scroll(self) -> Vec2:
        """How much larger than the view the content is, on the axes that scroll."""
        layout.run(self)
        return self.px_limit

    def px_scroll_by(self, step: Vec2) -> Vec2:
        """Returns the part that it had no room for."""
        start, limit = self.scroll, self.px_limit
        wanted = Vec2(*(min(max(value, 0.0), most) for value, most in zip(start + step, limit, strict=True)))
        if wanted != start:
            self.px_wanted = wanted
            layout.request_settle(self)
        return Vec2(*(0.0 if abs(left) < _TINY else left for left in start + step - wanted))

    def px_reveal(self, node: PxNode2D, align: str | None, room: float = 0.0) -> None:
        """Keep the padding clear around the node, or `room` where that is more."""
        if not isinstance(node, PxNode2D):
            raise TypeError(f"scroll_to needs a node, not {reprlib.repr(node)}")
        if self not in lineage(node.parent):
            raise ValueError(f"{node!r} is not inside {self!r}")
        (width, height), view = node.local_size, self.local_size
        corners = self.from_canvas(node.to_canvas(np.array([(0, 0), (width, 0), (0, height), (width, height)])))
        if not np.isfinite(corners).all():
            return
        if self.layout_mirrored:
            corners[:, 0] = view.x - corners[:, 0]
        padding = np.resize(self.padding, 4).clip(room)
        to_start, to_end = corners.min(axis=0) - padding[:2], corners.max(axis=0) + padding[2:] - view
        if align is None:  # the least move; a node larger than the view shows its start
            step = np.where((to_start < 0) & (to_end > 0), 0, np.minimum(np.maximum(to_end, 0), to_start))
        else:
            step = to_start + (to_end - to_start) * ALIGN_AT[align]
        self.px_halt()
        self.px_scroll_by(Vec2(*step.tolist()))

    def on_event(self, event: PxEvent) -> bool | None:
        """Scrolls. A subclass that overrides this should call it."""
        kind = event.type
        if kind == "wheel":
            return self.px_wheel(event)
        if kind == "key_down":
            return self.__key(event)
        if kind == "pointer_down":
            self.px_halt()
        elif kind == "focus" and event.target is not self and self in lineage(event.target):
            if not (event.source == "pointer" and event.target.hovered):  # it must not slip from under a press
                self.__reveal_focus(event.target)
        elif kind == "drag_start":
            step = self.__in_own_pixels(event.delta)
            if self.drag_to_scroll and self.max_scroll[abs(step.y) >= abs(step.x)] > 0:
                self.__dragged = self.__velocity = ZERO
                self.px_set_ticking(True)
                return True
        elif kind == "drag" and event.target is self and self.__dragged is not None:
            self.__dragged -= self.__in_own_pixels(event.delta)
            self.__push(-event.delta)
            return True
        elif kind == "drag_end" and event.target is self and self.__dragged is not None:
            self.__dragged = None
            return True
        return None

    def __in_own_pixels(self, step: Vec2) -> Vec2:
        start, end = np.nan_to_num(self.from_canvas(np.array([ZERO, step])))
        return self.__onwards(Vec2(*(end - start).tolist()))

    def __onwards(self, step: Vec2) -> Vec2:
        """A step on screen as `scroll` counts it, and the inverse."""
        return Vec2(-step.x, step.y) if self.layout_mirrored else step

    def __push(self, step: Vec2) -> None:
        """Scroll by a step in canvas pixels; what is left goes to the scrolling nodes around this one."""
        for node in lineage(self):
            if isinstance(node, Scroller) and node.drag_to_scroll and not node.disabled:
                left = node.px_scroll_by(node.__in_own_pixels(step))
                if left == ZERO:
                    return
                step = node.to_canvas(node.__onwards(left)) - node.to_canvas(ZERO)

    def px_wheel(self, event: PxEvent) -> bool:
        if not (pixels := self.wheel_step):
            return False
        self.px_halt()
        limit = self.max_scroll
        if not event.dx and (event.shift or (limit.x and not limit.y)):
            event.dy = -self.px_scroll_by(Vec2(-event.dy * pixels, 0.0)).x / pixels
        else:
            left = self.__onwards(self.px_scroll_by(self.__onwards(Vec2(event.dx, -event.dy)) * pixels)) / pixels
            event.dx, event.dy = left.x, -left.y  # the event bubbles on with what is left
        return not (event.dx or event.dy)

    def __key(self, event: PxEvent) -> bool:
        axis = int(self.max_scroll.y > 0)
        page, far = max(self.local_size[axis] * 0.9, 1.0), self.px_limit[axis]
        distance = {"page_up": -page, "page_down": page, "home": -far, "end": far}.get(event.key or "", 0.0)
        step = Vec2(0.0, distance) if axis else Vec2(distance, 0.0)
        if event.target is self and event.key in _ARROWS:
            step = self.__onwards(Vec2(*_ARROWS[event.key])) * self.wheel_step
        elif event.key in _ARROWS and not (event.ctrl or event.alt):
            step = self.__step_past_focus(event.target, event.key)
        if step == ZERO:
            return False
        self.px_halt()
        return math.dist(self.px_scroll_by(step), step) > _TINY

    def __reveal_focus(self, node: PxNode2D) -> None:
        ring = theme_of(node).style("focus_ring")
        self.px_reveal(node, None, (ring.gap + ring.border_width) * isinstance(node, Themed))

    def __step_past_focus(self, focus: PxNode2D, direction: str) -> Vec2:
        """How far an arrow must scroll to show what moving the focus never would: an end, or a long stretch between."""
        toward, canvas = self.__onwards(Vec2(*_ARROWS[direction])), self.canvas
        axis, forward = int(toward.y != 0), sum(toward) > 0
        view, offset = self.local_size[axis], self.scroll[axis]
        if canvas is None or not focus.focused or (self.px_limit[axis] - offset if forward else offset) < _HIDDEN:
            return ZERO

        def span(node: PxNode2D) -> list[float]:
            """From the side of the view that the arrow points away from."""
            ends = self.from_canvas(node.to_canvas(np.array([ZERO, node.local_size])))[:, axis].tolist()
            return sorted(end if sum(_ARROWS[direction]) > 0 else view - end for end in ends)

        _, end = span(focus)
        if (neighbour := canvas.input.px_focus.neighbour_within(self, direction)) is not None:
            start, _ = span(neighbour)
            if start - end <= view or start <= view:
                return ZERO
        return toward * max(view / 2, end - view)

    def px_halt(self) -> None:
        self.__velocity = ZERO

    def px_tick(self, dt: float, rate: float) -> None:
        if self.__dragged is not None:
            if dt > 0:
                self.__velocity += (self.__dragged / dt - self.__velocity) * -math.expm1(-dt / _SMOOTHING)
                self.__dragged = ZERO
        elif math.hypot(*self.__velocity) > _AT_REST:
            kept = math.exp(-dt * rate / _GLIDE)
            left = self.px_scroll_by(self.__velocity * (_GLIDE * (1 - kept)))
            self.__velocity = Vec2(*(0.0 if out else v * kept for v, out in zip(self.__velocity, left, strict=True)))
        else:
            self.px_halt()
            self.px_set_ticking(False)
        super().px_tick(dt, rate)

    def px_view_size(self) -> Vec2:
        return queries.local_size(self)  # type: ignore[no-any-return]
