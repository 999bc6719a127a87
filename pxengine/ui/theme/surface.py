"""Nodes that show a style."""

from __future__ import annotations

import dataclasses
import reprlib
from typing import Any, cast

from pxengine.core import check
from pxengine.kernel import pictures
from pxengine.kernel.box_styles import clean_field
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import theme_of

_AT_ONCE = ("radius", "gradient", "gradient_angle", "shadow_color", "shadow_offset", "shadow_blur", "shadow_spread")


def move(node: PxNode2D, duration: float, **values: Any) -> None:
    """Set properties, by a tween if there is a duration. Those that are there already start none."""
    node.cancel_tweens(*values)
    if duration <= 0:
        for name, value in values.items():
            setattr(node, name, value)
    elif changed := {name: value for name, value in values.items() if getattr(node, name) != value}:
        node.tween(duration, ease="out_quad", **changed)


def transition_of(node: PxNode2D) -> float:
    """The theme's transition; but zero where no time passes to finish one."""
    canvas, each = node.canvas, cast("PxNode2D | None", node)
    while each is not None and each.time_scale:
        each = each.parent
    return theme_of(node).transition if canvas is not None and canvas.time > 0 and each is None else 0.0


def paint_ring(ring: PxSurface, style: PxStyle, radius: Any, reach: float) -> None:
    """Make a surface a focus ring that lies `reach` outside its parent, whose corners have `radius`."""
    corners: Any = tuple(
        corner and corner + reach for corner in (radius if isinstance(radius, tuple) else (radius,) * 4)
    )
    ring.paint(style if style.skin else dataclasses.replace(style, radius=corners))
    ring.margin, ring.visible = -reach, True


class PxSurface(PxNode2D):
    """A box that shows a style: as a rect, or as the style's skin. Widgets draw all their boxes with these."""

    __slots__ = ("_fill", "_shape", "px_painted")

    def px_prepare(self) -> None:
        super().px_prepare()
        self.px_painted: PxStyle | None = None
        self._shape: PxRectNode | None = None
        self._fill: dict[str, Any] = {}

    def paint(self, style: PxStyle, duration: float = 0.0) -> None:
        """Take a style's fill, border, shadow and skin. The colours change over `duration` seconds."""
        if not isinstance(style, PxStyle):
            raise TypeError(f"style must be a PxStyle, not {reprlib.repr(style)}")
        duration = check.length("duration", duration)
        if style is self.px_painted or style == self.px_painted:
            return
        self.px_painted, shape = style, self._shape
        if shape is None and not (style.color[3] or style.border_width or style.gradient or style.shadow_blur):
            return  # there is nothing to draw yet
        if shape is None or isinstance(shape, PxImageNode) != (style.skin is not None):
            duration *= shape is None
            shape = self._replace_shape(PxRectNode if style.skin is None else PxImageNode)
        if isinstance(shape, PxImageNode) and (shape.image, pictures.own_fit(shape)[1]) != (
            style.skin,
            style.nine_slice,
        ):
            shape.nine_slice = None  # the old borders may not fit the new picture
            shape.image, shape.nine_slice = style.skin, style.nine_slice
            duration = 0.0  # the old tint was for the old picture
        for name in _AT_ONCE:
            setattr(shape, name, getattr(style, name))
        fill = style.color if style.color[3] else (*shape.color[:3], 0)  # clear black would fade through grey
        move(shape, duration, color=fill, border_color=style.border_color, border_width=style.border_width)

    def _replace_shape(self, kind: type[PxRectNode]) -> PxRectNode:
        if self._shape is not None:
            self._shape.destroy()
        self._shape = self.insert(0, kind(dock="fill", color="transparent", border_color="transparent", **self._fill))
        return self._shape

    @property
    def fill_mode(self) -> str | None:
        """As on a rect: `horizontal`, `vertical`, `radial` or None."""
        return self._fill.get("fill_mode")

    @fill_mode.setter
    def fill_mode(self, value: str | None) -> None:
        self._fill["fill_mode"] = clean_field("fill_mode", "fill_mode", value)
        if self._shape is not None:
            self._shape.fill_mode = value

    @property
    def fill_amount(self) -> float:
        """As on a rect: how much shows under `fill_mode`, from 0 to 1."""
        return float(self._fill.get("fill_amount", 1.0))

    @fill_amount.setter
    def fill_amount(self, value: float) -> None:
        if self._shape is None:
            check.fraction("fill_amount", value)
        else:
            self._shape.fill_amount = value
        self._fill["fill_amount"] = value
