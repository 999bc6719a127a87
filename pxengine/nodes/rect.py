"""Rectangles."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack, cast

from pxengine.core.color import Color, Rgba
from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.kernel import appearance, flags
from pxengine.kernel.box_styles import FIELDS
from pxengine.nodes.node import PxNode2D, Sides
from pxengine.nodes.properties import Property
from pxengine.vectors.gradient import PxGradient

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxRectNodeKeywords

STYLED = cast("dict[str, Property[Any]]", FIELDS)


class PxRectNode(PxNode2D):
    """A filled box, with optional rounded corners, border, gradient and shadow."""

    __slots__ = ()
    px_makes = flags.RECT

    color: Property[Rgba, Color] = Property(appearance.get_color, appearance.set_color)
    radius: Property[Sides, SidesLike] = STYLED["radius"]
    border_width: Property[float] = STYLED["border_width"]
    border_color: Property[Rgba, Color] = STYLED["border_color"]
    gradient: Property[Rgba | PxGradient | None, Color | PxGradient | None] = STYLED["gradient"]
    gradient_angle: Property[float] = STYLED["gradient_angle"]
    shadow_color: Property[Rgba, Color] = STYLED["shadow_color"]
    shadow_offset: Property[Vec2, Pair] = STYLED["shadow_offset"]
    shadow_blur: Property[float] = STYLED["shadow_blur"]
    shadow_spread: Property[float] = STYLED["shadow_spread"]
    fill_mode: Property[str | None] = STYLED["fill_mode"]
    fill_amount: Property[float] = STYLED["fill_amount"]
    fill_origin: Property[str | None] = STYLED["fill_origin"]
    fill_clockwise: Property[bool] = STYLED["fill_clockwise"]

    if TYPE_CHECKING:

        def __init__(self, /, **properties: Unpack[PxRectNodeKeywords]) -> None: ...
