"""The pan-and-zoom view."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.core.vector import Pair, Vec2
from pxengine.nodes.containers import Children
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxZoomViewKeywords

_NOTCH = 1.2  # how much the wheel or a key zooms by
_KEY_STEP = 60.0  # pixels
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_ZOOM_KEYS = dict.fromkeys(("plus", "equal", "num_add", "page_up", "gamepad_rightshoulder"), _NOTCH)
_ZOOM_KEYS |= dict.fromkeys(("minus", "num_subtract", "page_down", "gamepad_leftshoulder"), 1 / _NOTCH)


def _zoom(name: str, value: float) -> float:
    return check.number(name, value, 1e-3, 1e3)


class PxZoomView(PxWidget):
    """A window onto children that lie where you put them, as on a map. The user pans and zooms it.

    A drag or the arrows pan; the wheel, a pinch, plus and minus or the shoulder buttons zoom. It fills its parent
    unless given a size. Its children are not mirrored.
    """

    default_style, default_role = "zoom_view", "region"

    min_zoom = PxProperty(0.25, _zoom, "The least that the user can zoom to; 0.25 at first.", restyle=False)
    max_zoom = PxProperty(4.0, _zoom, "The most that the user can zoom to; 4 at first.", restyle=False)
    on_change = PxProperty.callback("Called with no arguments after the user has panned or zoomed; or None.")

    __bounds: tuple[Vec2, Vec2] | None = None  # of the children, found once for each gesture

    if TYPE_CHECKING:

        def __init__(self, *nodes: Children, **properties: Unpack[PxZoomViewKeywords]) -> None: ...

    def on_build(self) -> None:
        """Makes the clip, and the node that moves."""
        self.size, self.interactive, self.focusable = "grow", True, True
        self.__port = self.add_part(PxNode2D(dock="fill", clip=True, layout_direction="ltr"))
        self.__sheet: PxNode2D = self.set_content_area(self.__port.add(PxNode2D()))

    def on_style(self, style: PxStyle) -> None:
        """Keeps the children inside the padding."""
        self.__port.margin = style.padding
        self.set_natural_size(*style.size)

    @property
    def zoom(self) -> float:
        """How many times larger the children show; 1 at first. Setting it keeps `pan`."""
        return self.__sheet.scale.x

    @zoom.setter
    def zoom(self, value: float) -> None:
        self.__show(self.pan, _zoom("zoom", value))

    @property
    def pan(self) -> Vec2:
        """The point, in the children's pixels, that is at the top left; (0, 0) at first."""
        return Vec2(*(round(0.0 - at / self.zoom, 9) for at in self.__sheet.position))

    @pan.setter
    def pan(self, value: Pair) -> None:
        self.__show(check.point("pan", value), self.zoom)

    def zoom_to_fit(self, margin: float = 24) -> None:
        """Show all the children, as large as `max_zoom` and a `margin` in the view's pixels allow."""
        (low, high), room = (
            self.__box(self.children),
            self.__port.local_size - (2 * check.length("margin", margin),) * 2,
        )
        zoom = self.__allowed(
            min((have / need for have, need in zip(room, high - low, strict=True) if need), default=1)
        )
        self.__show((low + high - self.__port.local_size / zoom) / 2, zoom)

    def scroll_to(self, target: PxNode2D, align: str | None = None) -> None:
        """Pan to a node inside the view: by the least move, or with `"center"` to the middle."""
        align = None if align is None else check.choice("align", align, ("center",))
        if not any(node is target for node in self.__sheet.walk()):
            raise ValueError(f"{reprlib.repr(target)} is not inside {self!r}")
        (low, high), seen, edge = self.__box([target]), self.__port.local_size / self.zoom, 12 / self.zoom
        least = (min(max(self.pan[i], high[i] + edge - seen[i]), low[i] - edge) for i in (0, 1))
        self.pan = Vec2(*least) if align is None else (low + high - seen) / 2

    def described_value(self) -> float:
        """Its `zoom`."""
        return self.zoom

    def on_event(self, event: PxEvent) -> bool | None:
        """Pans and zooms. A subclass that overrides this should call it."""
        kind, key, own = event.type, event.key or "", event.target is self
        if kind in ("pointer_down", "wheel", "key_down"):
            self.__bounds = None
        if kind == "wheel":
            self.__move(event.position, Vec2(-event.dx * _KEY_STEP, 0.0), _NOTCH ** max(min(event.dy, 50), -50))
        elif kind in ("middle_drag", "pinch") or (kind == "drag" and own):
            self.__move(event.position, event.delta, event.scale)
        elif kind == "key_down" and (key in _ZOOM_KEYS or (key in _ARROWS and own)):
            held = event.target  # the focus stays where it is
            step = Vec2(*_ARROWS.get(key, (0, 0))) * -_KEY_STEP
            return self.__move(held.to_canvas(held.local_size / 2), step, _ZOOM_KEYS.get(key, 1.0)) or key in _ZOOM_KEYS
        elif kind == "click" and own and event.button is None:
            middle = self.to_canvas(self.local_size / 2)
            inside = [node for node in self.__sheet.walk() if node.focusable]
            inside.sort(key=lambda node: math.dist(node.to_canvas(node.local_size / 2), middle))
            return any(node.focus() for node in inside)
        elif kind == "focus" and not own and not (event.source == "pointer" and event.target.hovered):
            self.scroll_to(event.target)
            return None
        else:
            return kind == "drag_start"
        return True

    def __allowed(self, zoom: float) -> float:
        return min(max(zoom, self.min_zoom), self.max_zoom)

    def __show(self, pan: Vec2, zoom: float) -> None:
        self.__sheet.position, self.__sheet.scale = pan * -zoom, zoom

    def __box(self, nodes: Iterable[PxNode2D]) -> tuple[Vec2, Vec2]:
        """The least and greatest corner around some nodes, in the children's pixels."""
        ends = [node.to_canvas(corner) for node in nodes if node.visible for corner in ((0, 0), node.local_size)]
        xs, ys = self.__sheet.from_canvas(ends).T.tolist() if ends else ([0.0], [0.0])
        return Vec2(min(xs), min(ys)), Vec2(max(xs), max(ys))

    def __move(self, to: Vec2, step: Vec2, factor: float) -> bool:
        """Take what is under a canvas point along a step that ends at `to`, and zoom about it."""
        before, zoom = (self.pan, self.zoom), self.zoom if factor == 1 else self.__allowed(self.zoom * factor)
        pan = self.__sheet.from_canvas(to - step) - self.__port.from_canvas(to) / zoom
        if not abs(sum(pan)) < check.LIMIT:  # it is NaN where a 3D canvas is missed
            return False
        self.__bounds = self.__bounds or self.__box(self.children)
        (low, high), half = self.__bounds, self.__port.local_size / zoom / 2
        was = before[0] + self.__port.local_size / before[1] / 2
        # The middle of the view stays over the children, or gets no further from them.
        middle = (min(max(pan[i] + half[i], min(low[i], was[i])), max(high[i], was[i])) for i in (0, 1))
        self.__show(Vec2(*middle) - half, zoom)
        moved = zoom != before[1] or math.dist(self.pan, before[0]) > 1e-6
        if moved and self.on_change is not None:
            self.on_change()
        return moved
