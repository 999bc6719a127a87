"""A style: the look of one widget, or of one part of it, in one state."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pxengine.core import check, color
from pxengine.core.color import WHITE, Rgba
from pxengine.core.vector import Vec2
from pxengine.fonts.font import PxMsdfFont
from pxengine.images.image import PxImage, as_image
from pxengine.kernel.box_styles import clean_field
from pxengine.nodes.node import Four
from pxengine.text.style import NO_NAMES, Names, font_chain
from pxengine.ui.theme import text_options

CLEAR: Rgba = (0, 0, 0, 0)
STATES = ("checked", "hovered", "focused", "pressed", "disabled")  # a later one wins


@dataclass(frozen=True, slots=True)
class PxStyle:
    """What a theme says of one widget or part in one state, with every gap filled in. `theme.style` makes one."""

    color: Rgba = CLEAR
    """The fill, with `highlight` mixed in. It tints a `skin`."""
    gradient: Rgba | None = None
    """The colour that the fill fades to, or None."""
    gradient_angle: float = 90.0
    """As on a rect."""
    highlight: Rgba = CLEAR
    """A translucent colour laid over the fill, so that one hovered state suits any fill."""
    radius: float | Four = 0.0
    """As on a rect."""
    border_width: float = 0.0
    """As on a rect."""
    border_color: Rgba = CLEAR
    """As on a rect."""
    shadow_color: Rgba = (0, 0, 0, 160)
    """As on a rect."""
    shadow_offset: tuple[float, float] = (0.0, 0.0)
    """As on a rect."""
    shadow_blur: float = 0.0
    """As on a rect."""
    shadow_spread: float = 0.0
    """As on a rect."""
    skin: PxImage | None = None
    """A picture drawn in place of the plain fill, or None."""
    nine_slice: Four | None = None
    """The borders of `skin` that don't stretch; None for the image's own."""
    font: PxMsdfFont | tuple[PxMsdfFont, ...] | None = None
    """A font, several to fall back through, or None for the default font."""
    font_size: float = 16.0
    """The em in pixels, times `font_scale`."""
    font_scale: float = 1.0
    """Keeps a heading in proportion to the theme's `font_size`."""
    font_weight: float | None = None
    """Such as 600, for a font that has several weights; None leaves the font as it is."""
    text_color: Rgba = WHITE
    """The colour of text and icons."""
    placeholder_color: Rgba = WHITE
    """The colour of a hint that stands in for a value."""
    caret_color: Rgba = WHITE
    """The colour of a text field's caret."""
    selection_color: Rgba = CLEAR
    """The colour behind selected text."""
    padding: float | Four = 0.0
    """Room inside the edges."""
    gap: float = 0.0
    """Room between the things inside."""
    size: Vec2 = Vec2(0.0, 0.0)  # noqa: RUF009
    """The size of a part, or of a widget that has no content to fit and is given none."""
    text_options: Mapping[str, Any] = NO_NAMES
    """The text options that the style sets, such as `outline_width`, by their names on `PxTextNode`."""
    backdrop_blur: float = 0.0
    """How much what is behind the box is blurred, as on a `PxGroup`. It shows through a translucent `color`."""
    px_made: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)  # from it, once

    @property
    def line_height(self) -> int:
        """An even number of pixels for a line of text, so that the edges of what is around it stay sharp."""
        height: int | None = self.px_made.get("line_height")
        if height is None:
            font = self.font[0] if isinstance(self.font, tuple) else self.font or PxMsdfFont.default()
            height = self.px_made["line_height"] = 2 * math.ceil(self.font_size * font.metrics.line_height / 2 - 1e-6)
        return height


def _size(name: str, value: Any) -> Vec2:
    sides = value if isinstance(value, (tuple, list)) else (value, value)
    return Vec2(*check.pair(name, sides, 0, check.LIMIT))


def _padding(name: str, value: Any) -> float | Four:
    sides: Four = clean_field("slices", name, value)
    return sides[0] if len(set(sides)) == 1 else sides


_KEYS = (*PxStyle.__slots__, *text_options.NODE_NAMES)
COLORS = frozenset(name for name in _KEYS if name.endswith(("color", "gradient", "highlight")))
CHECKS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(sorted(COLORS), color.checked),
    "gradient": check.optional(color.checked),
    "radius": partial(clean_field, "radius"),
    "border_width": check.length,
    "shadow_offset": check.point,
    "shadow_blur": check.length,
    "backdrop_blur": check.length,
    "shadow_spread": check.coordinate,
    "gradient_angle": check.coordinate,
    "skin": check.optional(lambda name, value: as_image(value)),
    "nine_slice": check.optional(partial(clean_field, "slices")),
    "font": font_chain,
    "font_size": lambda name, value: check.positive(name, value, 1000),
    "font_scale": lambda name, value: check.positive(name, value, 100),
    "font_weight": check.optional(lambda name, value: check.number(name, value, 1, 1000)),
    "padding": _padding,
    "gap": check.length,
    "size": _size,
    **{key: text_options.checker(key) for key in text_options.NODE_NAMES},
}


def _over(top: Rgba, under: Rgba) -> Rgba:
    """One straight-alpha colour laid on another."""
    cover, rest = top[3] / 255, under[3] / 255 * (1 - top[3] / 255)
    r, g, b = (round((a * cover + b * rest) / (cover + rest)) for a, b in zip(top[:3], under[:3], strict=True))
    return r, g, b, round((cover + rest) * 255)


def _weighted(font: Any, weight: float) -> Any:
    chain = tuple(each.styled(weight) or each for each in (font if isinstance(font, tuple) else (font,)))
    return chain if len(chain) > 1 else chain[0]


def finished(values: dict[str, Any], palette: Mapping[str, Rgba]) -> PxStyle:
    """The style that checked values add up to; a colour among them may still be a `$name` of the palette."""
    values = {k: palette[v[1:]] if isinstance(v, str) and k in COLORS else v for k, v in values.items()}
    if (weight := values.get("font_weight")) is not None:
        values["font"] = _weighted(values.get("font") or PxMsdfFont.default(), weight)
        if local := values.get("locale_fonts"):
            values["locale_fonts"] = Names({tag: _weighted(font, weight) for tag, font in local.items()})
    if keys := values.keys() & text_options.NODE_NAMES.keys():
        values["text_options"] = Names({text_options.NODE_NAMES[key]: values.pop(key) for key in sorted(keys)})
    if values.get("highlight", CLEAR)[3]:
        values["color"] = _over(values["highlight"], values.get("color", CLEAR))
        if values.get("gradient") is not None:
            values["gradient"] = _over(values["highlight"], values["gradient"])
    values["font_size"] *= values.get("font_scale", 1.0)
    return PxStyle(**values)
