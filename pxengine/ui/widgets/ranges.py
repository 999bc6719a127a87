"""Widgets that show a number within a range. A new value moves a mask or a node, and lays out no container."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check, color
from pxengine.core.color import Rgba
from pxengine.core.field import Field
from pxengine.text.content import Text
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.widgets.button import Captioned, line_height
from pxengine.ui.widgets.content import Strut
from pxengine.ui.widgets.widget import PxWidget


def plain_number(name: str, value: Any) -> float:
    """A checked number. An int stays one, so that it prints as it was written."""
    number = check.coordinate(name, value)
    return int(value) if isinstance(value, (int, np.integer)) else number


class Ranged(PxWidget):
    """A widget with a `value` from `min` to `max`, and a surface that is filled that far."""

    _SHARED: tuple[str, ...] = ("radius",)  # overrides that the filled part takes too
    _filled: PxSurface
    _low: float = 0
    _high: float = 1
    _value: float = 0

    bar_color: Field[Rgba | None] = Field(
        None, check.optional(color.checked), "The colour of the filled part; None, at first, for the theme's."
    )

    def __init__(self, value: float = 0, *, min: float = 0, max: float = 1, **properties: Any) -> None:
        self._low, self._high, value = plain_number("min", min), plain_number("max", max), plain_number("value", value)
        if self._low > self._high:
            raise ValueError(f"min must be at most max, which is {max!r}, not {min!r}")
        super().__init__(**properties)
        self._set(value)

    def on_build(self) -> None:
        """Makes the node that gives the widget a size when nothing else does."""
        self._strut = self.add_part(Strut())
        super().on_build()

    def on_style(self, style: PxStyle) -> None:
        """Paints the filled part."""
        super().on_style(style)
        self._strut.ask_for(*self._natural_size(style))
        tint = {} if self.bar_color is None else self._tint(self.bar_color)
        tint |= {name: value for name, value in self._overrides.items() if name in self._SHARED}
        self.paint(self._filled, self.active_theme._style_with(self._part_name("fill"), self._states(), tint))

    def _natural_size(self, style: PxStyle) -> tuple[float, float]:
        return style.size

    def _tint(self, color: Rgba) -> dict[str, Any]:
        return {"color": color}

    @property
    def value(self) -> float:
        """The number, which is kept from `min` to `max`. Setting it calls no callback."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        if type(value) is not float or not -check.LIMIT < value < check.LIMIT:
            value = plain_number("value", value)
        if value != self._value:
            self._set(value)

    @property
    def min(self) -> float:
        """The least value; 0 at first. Setting it above `max` takes that along."""
        return self._low

    @min.setter
    def min(self, value: float) -> None:
        self._low = plain_number("min", value)
        self._high = max(self._high, self._low)
        self._set(self._value)

    @property
    def max(self) -> float:
        """The greatest value; 1 at first. Setting it below `min` takes that along."""
        return self._high

    @max.setter
    def max(self, value: float) -> None:
        self._high = plain_number("max", value)
        self._low = min(self._low, self._high)
        self._set(self._value)

    @property
    def fraction(self) -> float:
        """How far `value` is from `min` to `max`, from 0 to 1."""
        return (self._value - self._low) / (self._high - self._low) if self._high > self._low else 0.0

    def _set(self, value: float) -> None:
        self._value = self._low if value < self._low else self._high if value > self._high else value
        self._filled.fill_amount = self.fraction


class Gauge(Ranged, Captioned):
    """A range that only shows its value, with optional text in the middle."""

    def on_build(self) -> None:
        """Makes the filled part, and puts the text over it."""
        self._filled = self.add_part(PxSurface(dock="fill", fill_mode="horizontal"))
        super().on_build()
        self._label.dock, self._label.align, self._label.wrap = "fill", "center", False


class PxProgressBar(Gauge):
    """A bar that is filled as far as its `value`."""

    default_style = "progress"

    @property
    def text(self) -> Any:
        """Text in the middle of the bar, which is then tall enough for it."""
        return self._label.text

    @text.setter
    def text(self, value: Text) -> None:
        self._label.text = value
        if bool(value) != self._label.visible:
            self._label.visible = bool(value)
            self._refresh(animate=False)

    def _natural_size(self, style: PxStyle) -> tuple[float, float]:
        return style.size.x, max(style.size.y, (line_height(style) + 4) * self._label.visible)


class PxDial(Gauge):
    """A ring that is filled clockwise as far as its `value`."""

    default_style = "dial"
    _SHARED = ("border_width",)

    def on_build(self) -> None:
        """Keeps the ring round in any box."""
        super().on_build()
        self._back.aspect_ratio = self._filled.aspect_ratio = 1
        self._filled.fill_mode = "radial"

    def _tint(self, color: Rgba) -> dict[str, Any]:
        return {"color" if self.part_style("fill").skin else "border_color": color}
