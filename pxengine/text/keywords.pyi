# Written by tools/manual/reference.py: edit the properties' annotations.
from typing import TypedDict

from pxengine.core.color import Color
from pxengine.core.vector import Pair

class PxMsdfTextMaterialKeywords(TypedDict, total=False):
    animation_speed: float
    glow_color: Color
    glow_radius: float
    gradient: Color | None
    gradient_angle: float
    outline_color: Color
    outline_width: float
    pixel_snap: bool
    rainbow: float
    reveal: float | None
    shadow_blur: float
    shadow_color: Color
    shadow_offset: Pair
    shake: float
    wave: float
    weight: float
