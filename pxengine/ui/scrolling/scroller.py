"""What scroll views and lists share: the offset, the bars, and scrolling by wheel, drag, key and focus."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core import check, color
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import lineage
from pxengine.nodes import clock, layout, store
from pxengine.nodes.events import PxEvent
from pxengine.nodes.geometry import read_pair
from pxengine.nodes.node import PxNode2D
from pxengine.ui.containers.nodes import Container
from pxengine.ui.scrolling import settling
from pxengine.ui.scrolling.bar import Bar
from pxengine.ui.theme.surface import PxSurface, paint_ring
from pxengine.ui.theme.themed import Themed, theme_of, wears_ring

ZERO = Vec2(0.0, 0.0)
ALIGN_AT = {"start": 0.0, "center": 0.5, "end": 1.0}
_SMOOTHING = 0.04  # seconds over which a drag's speed is averaged
_GLIDE = 0.325  # seconds in which a fling slows to 1/e of its speed
_AT_REST = 10.0  # pixels a second
_TINY = 1e-6
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def option(name: str, clean: Callable[[str, Any], Any], doc: str, then: str | None = None) -> Any:
    """A checked property kept in the node's `_options`; the method named by `then` is called when it changes."""

    def write(node: Scroller, value: Any) -> None:
        value = clean(name, value)
        if value != node._options[name]:
            node._options[name] = value
            if then is not None:
                getattr(node, then)()

    return property(lambda node: node._options[name], write, doc=doc)


def _themed(name: str, clean: Callable[[str, Any], Any], doc: str) -> Any:
    return option(name, check.optional(clean), f"{doc}; None, at first, leaves it to the theme.", "_paint")


class Scroller(Container):
    """A clipped window onto something larger. It grows to fill its parent unless given a size."""

    __slots__ = ("_bars", "_dragged", "_limit", "_offset", "_options", "_ring", "_velocity", "_wanted")

    thumb_color = _themed("thumb_color", color.checked, "The colour of the bars' thumbs")
    thumb_hover_color = _themed("thumb_hover_color", color.checked, "A thumb's colour under the pointer")
    track_color = _themed("track_color", color.checked, "The colour behind the thumbs")
    bar_width = _themed("bar_width", check.length, "How thick the bars are, or 0 for none")
    wheel_step = option("wheel_step", check.length, "Pixels scrolled by a notch of the wheel; 48 at first.")
    drag_to_scroll = option("drag_to_scroll", check.flag, "Whether dragging the content scrolls it; True at first.")

    def _prepare(self) -> None:
        super()._prepare()
        self._options: dict[str, Any] = {
            **dict.fromkeys(("thumb_color", "thumb_hover_color", "track_color", "bar_width")),
            "wheel_step": 48.0,
            "drag_to_scroll": True,
        }
        self._offset = self._limit = self._velocity = ZERO
        self._wanted: Vec2 | None = None  # an offset that was asked for, until it is clamped
        self._dragged: Vec2 | None = None  # during a drag, how far it has gone since the last update
        self._ring: PxSurface | None = None
        self.size, self.clip, self.interactive = "grow", True, True
        self._bars = [PxNode2D.add(self, Bar(self, axis)) for axis in (0, 1)]
        settling.watch(self, self)
        self._paint()

    def _paint(self) -> None:
        for bar in self._bars:
            bar.restyle()
        settling.request(self)

    def _theme_changed(self) -> None:
        self._paint()
        self._show_ring()

    def _show_ring(self) -> None:
        """It lies inside the edges, because the node clips."""
        if shows := wears_ring(self):
            self._ring = self._ring or PxNode2D.add(self, PxSurface(dock="fill"))
            paint_ring(self._ring, theme_of(self).style("focus_ring"), self.radius, 0.0)
        if self._ring is not None:
            self._ring.visible = shows

    def _handle(self, event: PxEvent) -> bool:
        if event.type == "state":
            self._show_ring()
        return super()._handle(event)

    def _settle(self) -> None:
        """Called after layout: take up `_wanted`, put the content in place, and call `_arrive`."""
        raise NotImplementedError

    def _arrive(self, offset: Vec2, limit: Vec2) -> None:
        self._offset, self._limit = offset, limit
        for axis, bar in enumerate(self._bars):
            bar.show(offset[axis], limit[axis], limit[1 - axis] > 0)

    @property
    def scroll(self) -> Vec2:
        """How far the content is scrolled, from (0, 0) to `max_scroll`. Anything beyond is clamped."""
        layout.run()
        return self._offset

    @scroll.setter
    def scroll(self, value: Any) -> None:
        self._wanted = check.point("scroll", value)
        self._halt()
        settling.request(self)

    @property
    def max_scroll(self) -> Vec2:
        """How much larger than the view the content is, on the axes that scroll."""
        layout.run()
        return self._limit

    def _scroll_by(self, step: Vec2) -> Vec2:
        """Returns the part that it had no room for."""
        start, limit = self.scroll, self._limit
        wanted = Vec2(*(min(max(value, 0.0), most) for value, most in zip(start + step, limit, strict=True)))
        if wanted != start:
            self._wanted = wanted
            settling.request(self)
        return Vec2(*(0.0 if abs(left) < _TINY else left for left in start + step - wanted))

    def _reveal(self, node: PxNode2D, align: str | None, room: float = 0.0) -> None:
        """Keep the padding clear around the node, or `room` where that is more."""
        if not isinstance(node, PxNode2D):
            raise TypeError(f"scroll_to needs a node, not {reprlib.repr(node)}")
        if self not in lineage(node.parent):
            raise ValueError(f"{node!r} is not inside {self!r}")
        (width, height), view = node.local_size, self.local_size
        corners = self.from_canvas(node.to_canvas(np.array([(0, 0), (width, 0), (0, height), (width, height)])))
        if not np.isfinite(corners).all():
            return
        padding = np.resize(self.padding, 4).clip(room)
        to_start, to_end = corners.min(axis=0) - padding[:2], corners.max(axis=0) + padding[2:] - view
        if align is None:  # the least move; a node larger than the view shows its start
            step = np.where((to_start < 0) & (to_end > 0), 0, np.minimum(np.maximum(to_end, 0), to_start))
        else:
            step = to_start + (to_end - to_start) * ALIGN_AT[align]
        self._halt()
        self._scroll_by(Vec2(*step.tolist()))

    def on_event(self, event: PxEvent) -> bool | None:
        """Scrolls. A subclass that overrides this should call it."""
        kind = event.type
        if kind == "wheel":
            return self._wheel(event)
        if kind == "key_down":
            return self._key(event)
        if kind == "pointer_down":
            self._halt()
        elif kind == "focus" and event.target is not self and self in lineage(event.target):
            if not (event.source == "pointer" and event.target.hovered):  # it must not slip from under a press
                ring = theme_of(event.target).style("focus_ring")
                self._reveal(event.target, None, (ring.gap + ring.border_width) * isinstance(event.target, Themed))
        elif kind == "drag_start":
            step = self._in_own_pixels(event.delta)
            if self.drag_to_scroll and self.max_scroll[abs(step.y) >= abs(step.x)] > 0:
                self._dragged, self._velocity, clock.updating.flags[self._row] = ZERO, ZERO, 1
                return True
        elif kind == "drag" and event.target is self and self._dragged is not None:
            self._dragged -= self._in_own_pixels(event.delta)
            self._push(-event.delta)
            return True
        elif kind == "drag_end" and event.target is self and self._dragged is not None:
            self._dragged = None
            return True
        return None

    def _in_own_pixels(self, step: Vec2) -> Vec2:
        start, end = np.nan_to_num(self.from_canvas(np.array([ZERO, step])))
        return Vec2(*(end - start).tolist())

    def _push(self, step: Vec2) -> None:
        """Scroll by a step in canvas pixels; what is left goes to the scrolling nodes around this one."""
        for node in lineage(self):
            if isinstance(node, Scroller) and node.drag_to_scroll and not node.disabled:
                left = node._scroll_by(node._in_own_pixels(step))
                if left == ZERO:
                    return
                step = node.to_canvas(left) - node.to_canvas(ZERO)

    def _wheel(self, event: PxEvent) -> bool:
        if not (pixels := self.wheel_step):
            return False
        self._halt()
        limit = self.max_scroll
        if not event.dx and (event.shift or (limit.x and not limit.y)):
            event.dy = -self._scroll_by(Vec2(-event.dy * pixels, 0.0)).x / pixels
        else:
            left = self._scroll_by(Vec2(event.dx, -event.dy) * pixels) / pixels
            event.dx, event.dy = left.x, -left.y  # the event bubbles on with what is left
        return not (event.dx or event.dy)

    def _key(self, event: PxEvent) -> bool:
        axis = int(self.max_scroll.y > 0)
        page, far = max(self.local_size[axis] * 0.9, 1.0), self._limit[axis]
        distance = {"page_up": -page, "page_down": page, "home": -far, "end": far}.get(event.key or "", 0.0)
        step = Vec2(0.0, distance) if axis else Vec2(distance, 0.0)
        if event.target is self and event.key in _ARROWS:
            step = Vec2(*_ARROWS[event.key]) * self.wheel_step
        if step == ZERO:
            return False
        self._halt()
        return math.dist(self._scroll_by(step), step) > _TINY

    def _halt(self) -> None:
        self._velocity = ZERO

    def _tick(self, dt: float, rate: float) -> None:
        if self._dragged is not None:
            if dt > 0:
                self._velocity += (self._dragged / dt - self._velocity) * -math.expm1(-dt / _SMOOTHING)
                self._dragged = ZERO
        elif math.hypot(*self._velocity) > _AT_REST:
            kept = math.exp(-dt * rate / _GLIDE)
            left = self._scroll_by(self._velocity * (_GLIDE * (1 - kept)))
            self._velocity = Vec2(*(0.0 if out else v * kept for v, out in zip(self._velocity, left, strict=True)))
        else:
            self._halt()
            clock.updating.flags[self._row] = type(self).on_update is not PxNode2D.on_update
        super()._tick(dt, rate)

    def _view_size(self) -> Vec2:
        return read_pair(store.local_size, self._row)
