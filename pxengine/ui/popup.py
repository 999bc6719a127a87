"""Showing a node in the overlay on behalf of another."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.core.vector import Vec2
from pxengine.kernel import flags, roles
from pxengine.nodes.node import PxNode2D
from pxengine.ui.theme.surface import PxSurface, transition_of

EDGE = 4.0  # kept between a popup and the edges of the canvas
_SIDES = {"below": (1, False), "above": (1, True), "right": (0, False), "left": (0, True)}  # axis, and if before


def lineage(node: PxNode2D | None) -> list[PxNode2D]:
    """A node and its ancestors, upwards."""
    path = []
    while node is not None:
        path.append(node)
        node = node.parent
    return path


def _shows(node: PxNode2D, canvas: Any) -> bool:
    return canvas is not None and node.canvas is canvas and all(each.visible for each in lineage(node))


def _covered(node: PxNode2D, canvas: Any) -> bool:
    return canvas.input.modal not in (None, *lineage(node))


class PxPopup:
    """Shows `content` above everything, in the theme and direction of `owner`, as for a list, a menu or a tip.

    While it is open, `place(popup)` is called on each frame. It closes by itself when the owner or the content is
    hidden, removed or destroyed. However it closes, `on_close()` is then called.
    """

    def __init__(
        self,
        owner: PxNode2D,
        content: PxNode2D,
        *,
        place: Callable[[PxPopup], object] | None = None,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        for name, node in (("owner", owner), ("content", content)):
            if not isinstance(node, PxNode2D):
                raise TypeError(f"{name} must be a node, not {reprlib.repr(node)}")
        self.owner = owner
        """The node that it belongs to."""
        self.content = content
        """The node that it shows."""
        self._place = check.optional(check.function)("place", place)
        self._on_close = check.optional(check.function)("on_close", on_close)
        self._layer: Layer | None = None
        self.px_home: tuple[PxNode2D, int] | None = None  # the content's parent and place while it is closed

    @property
    def is_open(self) -> bool:
        """Whether the content is showing."""
        layer, content = self._layer, self.content
        return layer is not None and content.parent is layer and content.visible and _shows(self.owner, layer.canvas)

    @property
    def backdrop(self) -> PxSurface:
        """While it is open, the clear surface that fills the canvas and holds the content. Paint it to dim the rest."""
        if self._layer is None:
            raise PxError("the popup is not open")
        return self._layer

    @property
    def room(self) -> Vec2:
        """While it is open, the largest size that stays on the canvas."""
        return Vec2(*(max(side - 2 * EDGE, 0.0) for side in self.backdrop.local_size))

    def open(self, *, modal: bool = False, light: bool = False, fade: bool = True) -> bool:
        """Show it, and say whether that worked: the owner must be in sight. `modal` and `light` are as in `open_modal`.

        With `light` alone, it doesn't open for an owner that another modal covers.
        """
        if self.is_open:
            return True
        self.close()
        owner, content, canvas = self.owner, self.content, self.owner.canvas
        if canvas is None or not _shows(owner, canvas) or (light > modal and _covered(owner, canvas)):
            return False
        parent = content.parent
        self.px_home = None if parent is None else (parent, _all_children(parent).index(content))
        content.visible = True
        layer = canvas.overlay.add(Layer(self))
        layer.add(content)
        self._layer = layer
        self.px_follow()
        if self._layer is layer and fade and (duration := transition_of(layer)):
            layer.opacity = 0.0
            layer.tween(duration, opacity=1, ease="out_quad")
        if self._layer is layer and (modal or light):
            canvas.input.open_modal(content, light=light)
        return self._layer is layer

    def close(self) -> None:
        """Hide the content, and put it back in the parent that it had, if any."""
        layer, home, content = self._layer, self.px_home, self.content
        if layer is None:
            return
        self._layer = self.px_home = None
        canvas = layer.canvas
        if content.parent is layer and not (home is not None and home[0].destroyed):  # else it goes with its parent
            content.visible = False
            content.remove()
            if home is not None:
                PxNode2D.insert(home[0], home[1], content)
        layer.destroy()
        if canvas is not None:
            _ = canvas.input.modal  # reading it gives the focus back, so it is a new modal if it opens again at once
        if self._on_close is not None:
            self._on_close()

    def box_of(self, node: PxNode2D) -> tuple[Vec2, Vec2]:
        """The least and greatest corner around any node, in the pixels that the content is placed in."""
        width, height = node.local_size
        corners = node.to_canvas(np.array([(0, 0), (width, 0), (0, height), (width, height)]))
        corners = np.nan_to_num(self._from_canvas(corners)).clip(-1e9, 1e9)
        return Vec2(*corners.min(axis=0).tolist()), Vec2(*corners.max(axis=0).tolist())

    def _from_canvas(self, points: Any) -> Any:
        """As the content's `position` counts: in a mirrored popup, from the right."""
        found = self.backdrop.from_canvas(points)
        if self.backdrop.layout_mirrored:
            found[:, 0] = self.backdrop.local_size.x - found[:, 0]
        return found

    def put_beside(
        self, node: PxNode2D | None = None, *, side: str = "below", gap: float = 0.0, centered: bool = False
    ) -> None:
        """Put the content `below`, `above`, `left` or `right` of a node, by default the owner, and all in sight.

        It goes to the opposite side if it doesn't fit and there is more room there.
        """
        self._put(*self.box_of(node or self.owner), check.choice("side", side, _SIDES), gap, centered)

    def put_at(self, point: Any) -> None:
        """Put the content's first corner at a point of the canvas, or as near as keeps it all in sight."""
        at = Vec2(*self._from_canvas(np.array([check.point("point", point)]))[0].tolist())
        self._put(at, at, "below", 0.0, False)

    def _put(self, low: Vec2, high: Vec2, side: str, gap: float, centered: bool) -> None:
        (axis, before), room = _SIDES[side], self.backdrop.local_size
        size, across = self.content.local_size * self.content.scale.x, 1 - axis
        ahead, behind = room[axis] - high[axis] - gap - EDGE, low[axis] - gap - EDGE
        if size[axis] > (behind if before else ahead):
            before = behind > ahead
        at = [0.0, 0.0]
        at[axis] = round(low[axis] - gap - size[axis] if before else high[axis] + gap)
        at[across] = round((low[across] + high[across] - size[across]) / 2) if centered else low[across]
        self.content.position = tuple(max(min(at[i], room[i] - EDGE - size[i]), EDGE) for i in (0, 1))

    def px_follow(self) -> None:
        if not self.is_open:
            self.close()
            return
        self.backdrop.theme = self.owner.px_theme
        self.backdrop.layout_direction = "rtl" if self.owner.layout_mirrored else "ltr"
        if self._place is not None:
            self._place(self)


def _all_children(node: PxNode2D) -> tuple[PxNode2D, ...]:
    """With a widget's parts."""
    return PxNode2D.children.fget(node)


class Layer(PxSurface):
    """Fills the overlay for an open popup."""

    def __init__(self, popup: PxPopup) -> None:
        self.popup = popup
        super().__init__(dock="fill", y_up=False, theme=popup.owner.px_theme)
        roles.set_role(self.px_row, flags.PREPARES_LAST, True)

    def px_reparented(self) -> None:
        super().px_reparented()
        if self.parent is None:  # the overlay may have been cleared
            self.popup.close()

    def on_update(self, dt: float) -> None:
        self.popup.px_follow()

    def px_before_draw(self, canvas: Any) -> None:
        self.popup.px_follow()
