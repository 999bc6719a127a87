"""Nodes that show a style."""

from __future__ import annotations

import dataclasses
import reprlib
from typing import TYPE_CHECKING, Any, Unpack, cast

from pxengine.core import check
from pxengine.kernel import appearance, paints, widgets
from pxengine.nodes.group import frost
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.properties import Property
from pxengine.nodes.rect import STYLED
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import theme_of

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxSurfaceKeywords

NOTHING = PxStyle()
_FADING = ("px_color", "px_border_color", "px_border_width")


def move(node: PxNode2D, duration: float, values: dict[str, Any]) -> None:
    """Set properties, by a tween if there is a duration. Those that are there already start none."""
    if node.px_hooks is not None and values:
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


class Painted(PxNode2D):
    """A node that draws a style's box itself: a surface, or a widget as its own background."""

    px_fading = _FADING
    px_color: Property[Any] = Property(appearance.get_color, paints.set_box_color)
    px_border_color, px_border_width = STYLED["border_color"], STYLED["border_width"]

    def px_change_box(self, old: PxStyle | None, style: PxStyle, duration: float) -> None:
        if style.backdrop_blur or (old is not None and old.backdrop_blur):
            frost(self, style.backdrop_blur)
        if duration:
            self.__fade(old, style, duration)
            return
        if self.px_hooks is not None:
            self.cancel_tweens(*_FADING)
        paints.paint_box(self, style)

    def __fade(self, old: PxStyle | None, style: PxStyle, duration: float) -> None:
        if old is None:
            paints.paint_box(self, old := NOTHING)
        before = {name: getattr(self, name) for name in _FADING}
        paints.paint_box(self, style)
        after = {name: getattr(self, name) for name in _FADING}
        same_skin = style.skin == old.skin and (style.skin is None or style.nine_slice == old.nine_slice)
        move(self, 0.0, before)
        move(self, duration * same_skin, after)  # an old tint was for the old picture


class PxSurface(Painted):
    """A box that shows a style: as a rect, or as the style's skin. Widgets draw all their boxes with these."""

    fill_mode: Property[str | None] = STYLED["fill_mode"]
    fill_origin: Property[str | None] = STYLED["fill_origin"]
    fill_amount: Property[float] = STYLED["fill_amount"]

    if TYPE_CHECKING:

        def __init__(self, /, **properties: Unpack[PxSurfaceKeywords]) -> None: ...

    def paint(self, style: PxStyle, duration: float = 0.0) -> None:
        """Take a style's fill, border, shadow and skin. The colours change over `duration` seconds."""
        if not isinstance(style, PxStyle):
            raise TypeError(f"style must be a PxStyle, not {reprlib.repr(style)}")
        if type(duration) is not float or duration:
            duration = check.length("duration", duration)
        if not duration or style != self.px_painted:  # or it would start its fade again
            widgets.wear(self, style, duration)
