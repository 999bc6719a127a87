"""Widgets that show a number within a range. A new value moves a mask or a node, and lays out no container."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check, color
from pxengine.core.color import Color
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxDialKeywords, PxProgressBarKeywords


def plain_number(name: str, value: Any) -> float:
    """A checked number. An int stays one, so that it prints as it was written."""
    if (type(value) is float or type(value) is int) and -check.LIMIT < value < check.LIMIT:
        return value
    number = check.coordinate(name, value)
    return int(value) if isinstance(value, numbers.Integral) else number


def bar_color_property() -> PxProperty[Any]:
    doc = "The colour of the filled part; None, at first, for the theme's."
    return PxProperty(None, check.optional(color.checked), doc)


class Ranged(PxWidget):
    """A widget with a `value` from `min` to `max`."""

    def __init__(self, value: float = 0, *, min: float = 0, max: float = 1, **properties: Any) -> None:
        self.__low, self.__high = plain_number("min", min), plain_number("max", max)
        self.__value = plain_number("value", value)
        if self.__low > self.__high:
            raise ValueError(f"min must be at most max, which is {max!r}, not {min!r}")
        super().__init__(**properties)
        self.px_set(self.__value)

    @property
    def value(self) -> float:
        """The number, which is kept from `min` to `max`. Setting it calls no callback."""
        return self.__value

    @value.setter
    def value(self, value: float) -> None:
        if (value := plain_number("value", value)) != self.__value:
            self.px_set(value)

    @property
    def min(self) -> float:
        """The least value. Setting it above `max` takes that along."""
        return self.__low

    @min.setter
    def min(self, value: float) -> None:
        self.__low = plain_number("min", value)
        self.__high = max(self.__high, self.__low)
        self.px_set(self.__value)

    @property
    def max(self) -> float:
        """The greatest value. Setting it below `min` takes that along."""
        return self.__high

    @max.setter
    def max(self, value: float) -> None:
        self.__high = plain_number("max", value)
        self.__low = min(self.__low, self.__high)
        self.px_set(self.__value)

    @property
    def fraction(self) -> float:
        """How far `value` is from `min` to `max`, from 0 to 1."""
        return (self.__value - self.__low) / (self.__high - self.__low) if self.__high > self.__low else 0.0

    def described_value(self) -> float:
        """Its `value`."""
        return self.__value

    def px_set(self, value: float) -> None:
        self.__value = self.__low if value < self.__low else self.__high if value > self.__high else value
        self.px_show(self.fraction)

    def px_show(self, fraction: float) -> None:
        raise NotImplementedError


class Gauge(Ranged, PxTextOptions):
    """A range that only shows its value, with optional text in the middle."""

    default_role = "progressbar"

    bar_color: PxProperty[Color | None] = bar_color_property()

    __label: PxTextNode | None = None

    def on_build(self) -> None:
        """Makes the filled part."""
        filled = self.px_filled = self.add_part(PxSurface())
        filled.dock, filled.fill_mode, self.align = "fill", "horizontal", "center"
        self.follow_locale()

    def on_style(self, style: PxStyle) -> None:
        """Paints the text."""
        if self.__label is not None:
            self.paint(self.__label, style)
            self.__label.min_height = style.line_height

    @property
    def text(self) -> Any:
        """Text in the middle. A bar is then tall enough for it."""
        return "" if self.__label is None else self.__label.text

    @text.setter
    def text(self, value: Text) -> None:
        had = bool(self.text)
        if self.__label is not None:
            self.__label.text = value
        elif value != "":
            self.__label = self.add_part(PxTextNode(value, dock="fill", align="center", valign="center", wrap=False))
        if had != bool(value):
            self.restyle()

    def px_show(self, fraction: float) -> None:
        self.px_filled.fill_amount = fraction


class PxProgressBar(Gauge):
    """A bar that is filled as far as its `value`."""

    default_style = "progress"

    if TYPE_CHECKING:

        def __init__(
            self, value: float = 0, *, min: float = 0, max: float = 1, **properties: Unpack[PxProgressBarKeywords]
        ) -> None: ...

    def on_style(self, style: PxStyle) -> None:
        """Paints the filled part and the text."""
        super().on_style(style)
        width, height = style.size
        self.set_natural_size(width, max(height, style.line_height + 4) if self.text else height)
        tint, radius = self.bar_color, self.own_value("radius")
        plain = tint is None and radius is None
        fill = self.part_style("fill") if plain else self.find_style("fill", color=tint, radius=radius)
        self.paint(self.px_filled, fill)
        self.px_filled.fill_origin = "right" if self.layout_mirrored else None


class PxDial(Gauge):
    """A ring that is filled clockwise as far as its `value`."""

    default_style = "dial"

    if TYPE_CHECKING:

        def __init__(
            self, value: float = 0, *, min: float = 0, max: float = 1, **properties: Unpack[PxDialKeywords]
        ) -> None: ...

    def on_build(self) -> None:
        """Makes a ring and its filled part, which stay round in any box."""
        self.__ring = self.add_part(PxSurface(dock="fill", aspect_ratio=1))
        self.set_background(self.__ring)
        super().on_build()
        self.px_filled.aspect_ratio, self.px_filled.fill_mode = 1, "radial"

    def on_style(self, style: PxStyle) -> None:
        """Paints the filled part and the text."""
        super().on_style(style)
        self.set_natural_size(*style.size)
        tint = {"color" if self.part_style("fill").skin else "border_color": self.bar_color}
        self.paint(self.px_filled, self.find_style("fill", None, border_width=self.own_value("border_width"), **tint))
