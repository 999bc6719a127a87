# Written by tools/manual/reference.py: edit the properties' annotations.
from collections.abc import Mapping
from typing import Any, TypedDict

from pxengine.core.color import Color
from pxengine.core.vector import Pair
from pxengine.text.style import Features

class _AnimationSpeedMsdfTextLayout(TypedDict, total=False):
    animation_speed: float
    color: Color
    direction: str
    features: Features
    fonts: Mapping[str, Any] | None
    glow_color: Color
    glow_radius: float
    gradient: Color | None
    gradient_angle: float
    images: Mapping[str, Any] | None
    kerning: bool
    language: str | None
    letter_spacing: float
    locale_fonts: Mapping[str, Any] | None
    markup: bool
    outline_color: Color
    outline_width: float
    pixel_snap: bool
    rainbow: float
    reveal: float | None
    shadow_blur: float
    shadow_color: Color
    shadow_offset: Pair
    shake: float
    system_fallback: bool
    tab_size: float
    wave: float
    weight: float

class PxMsdfTextLayoutKeywords(_AnimationSpeedMsdfTextLayout, total=False): ...

class PxTextBlockKeywords(_AnimationSpeedMsdfTextLayout, total=False):
    align: str
    ellipsis: bool | str | None
    hyphenate: bool
    line_spacing: float
    max_lines: int | None
    min_font_size: float | None
    valign: str
    word_break: str
    wrap: bool
