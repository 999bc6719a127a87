"""Charts."""

from __future__ import annotations

import math
import numbers
import reprlib
from collections.abc import Mapping, Sized
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.color import Rgba, checked
from pxengine.core.vector import Vec2
from pxengine.kernel.vectors import show_shape
from pxengine.nodes.line import PxLine, with_gaps
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.spans import PxSpan
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.vectors.drawing import Drawing, Fill, Paint
from pxengine.vectors.shape import Shape

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxPlotKeywords

KINDS = ("line", "area", "bar")
MAX_SERIES = 32
_THEMED = 6  # series that a theme has styles for
_WASH = 0.25  # the opacity of an area, unless it is stacked


def _series(name: str, value: Any) -> Array | dict[str, Array]:
    if (
        isinstance(value, (list, tuple))
        and 0 < len(value) <= MAX_SERIES
        and all(isinstance(each, Sized) for each in value)
    ):
        series = [with_gaps(name, each) for each in value]
        if all(each.ndim == 1 for each in series):  # those that end early are filled out with gaps
            longest = max(map(len, series))
            value = [np.pad(each, (0, longest - len(each)), constant_values=np.nan) for each in series]
    if isinstance(value, Mapping):
        named = {
            check.string("a series' name", key): with_gaps(f"{name}[{key!r}]", each) for key, each in value.items()
        }
        if len(named) <= MAX_SERIES and all(each.ndim == 1 for each in named.values()):
            return named
    elif (array := with_gaps(name, value)).ndim == 1 or (array.ndim == 2 and len(array) <= MAX_SERIES):
        return array
    raise ValueError(f"{name} must be numbers, or up to {MAX_SERIES} series of them, not {reprlib.repr(value)}")


def _listed(clean: Any, name: str, value: Any) -> tuple[Any, ...]:
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(value)}")
    return tuple(clean(name, each) for each in value)


def _label(name: str, value: Any) -> str:
    if not isinstance(value, numbers.Real):
        return check.string(name, value)
    check.number(name, value)
    return str(value)


def _format(name: str, value: Any) -> str:
    try:
        format(1.0, check.string(name, value))
    except ValueError:
        raise ValueError(f"{name} must be a format for a float, such as ',.0f', not {value!r}") from None
    return str(value)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= least * 0.999)


class _Area(PxNode2D):
    """A polygon, which unlike a path goes straight from an array to its curves."""

    def show(self, points: Array, color: Rgba) -> None:
        self.drawing = Drawing([Fill(Shape.polygon(points), Paint(color))])
        show_shape(self, self.drawing.pieces, 0, 0, lambda x, y: False)


class PxPlot(PxWidget, PxTextOptions):
    """A chart of a few series, with axes: `kind` is `"line"`, `"area"` or `"bar"`.

    `values` is a list or an array of numbers, a list of such series, or a dict of them by name, which adds a legend.
    A NaN leaves a gap.
    """

    default_style, default_role = "plot", "img"

    kind = PxProperty("line", partial(check.choice, options=KINDS), '`"line"`, `"area"` or `"bar"`.')
    stacked = PxProperty(False, check.flag, "Whether each series stands on those before it.")
    axes = PxProperty(True, check.flag, "Whether it has a scale and a grid; without them it is a sparkline.")
    min: PxProperty[float | None] = PxProperty(
        None, check.optional(check.coordinate), "The value at the bottom; None for a round one that suits the values."
    )
    max: PxProperty[float | None] = PxProperty(None, check.optional(check.coordinate), "Likewise, at the top.")
    format = PxProperty(",.10g", _format, 'How the scale\'s numbers are written, such as `".0%"`.')
    labels: PxProperty[Any] = PxProperty(
        (),
        partial(_listed, _label),
        "Texts or numbers spread evenly along the bottom. Those that would collide are left out.",
    )
    colors: PxProperty[Any] = PxProperty(
        (), partial(_listed, checked), "The colours of the first series; the rest take the theme's."
    )

    __values: Array | dict[str, Array] = np.zeros(0)

    def __init__(self, values: Any = (), **properties: Unpack[PxPlotKeywords]) -> None:
        super().__init__(values=values, **properties)  # type: ignore[call-arg, misc]

    @property
    def values(self) -> Any:
        """The series. They are copied, so assign them again after an edit; that may be done in every frame."""
        return self.__values

    @values.setter
    def values(self, value: Any) -> None:
        self.__values = _series("values", value)
        self.request_layout()

    def described_value(self) -> Any:
        """The last value of each series."""
        return tuple(float(each[-1]) for each in self.__series() if len(each))

    def on_build(self) -> None:
        """Makes the parts that hold the grid, the series and the texts."""
        inside = self.add_part(PxNode2D(dock="fill", y_up=False, layout_direction="ltr"))
        self.__grid, self.__texts = inside.add(PxNode2D()), inside.add(PxNode2D())
        self.__field = inside.add(PxNode2D(clip=True))
        self.__areas, self.__lines = self.__field.add(PxNode2D()), self.__field.add(PxNode2D())
        self.__legend = inside.add(PxTextNode(wrap=False, valign="center"))
        self.__framed: object = None
        self.follow_locale()  # which labels collide depends on the language

    def on_style(self, style: PxStyle) -> None:
        """Has everything drawn again."""
        self.set_natural_size(*style.size)
        self.__framed = None
        self.request_layout()

    def on_layout(self) -> None:
        """Draws the series; and the axes, if those have changed."""
        series, bars = self.__series(), self.kind == "bar"
        tops = np.full((len(series), max(map(len, series), default=0)), np.nan)
        for row, values in zip(tops, series, strict=True):
            row[: len(values)] = values
        bases = np.zeros_like(tops)
        if self.stacked:
            bases[1:] = np.nan_to_num(tops[:-1]).cumsum(axis=0)
            tops += bases
        low, high, step = self.__range(tops)
        names = tuple(map(self.localized, self.__values)) if isinstance(self.__values, dict) else ()
        if (frame := (low, high, step, names, self.local_size)) != self.__framed:
            self.__framed, self.__box = frame, self.__frame(low, high, step, names)
        (left, top, width, height), count = self.__box, tops.shape[1]
        x = left + ((np.arange(count) + 0.5) / max(count, 1) if bars else np.linspace(0, 1, count)) * width
        ys, floors = ((top + (high - each) * (height / (high - low))).clip(-1e6, 1e6) for each in (tops, bases))
        areas = _kept(self.__areas, _Area, len(series) * (self.kind != "line"))
        lines = _kept(self.__lines, PxLine, len(series) * (not bars))
        for index, (y, floor) in enumerate(zip(ys, floors.clip(top, top + height), strict=True)):
            color, known = self.__color(index), ~np.isnan(y)
            if bars:
                room = width / max(count, 1) * (0.8 if width > 5 * count else 1.0)
                side = room if self.stacked else room / len(series)
                start = x[known] - room / 2 + side * index * (not self.stacked)
                areas[index].show(_bars(start, start + side, y[known], floor[known]), color)
                continue
            lines[index].points, lines[index].color = np.column_stack([x, y]), color
            lines[index].stroke_width = self.part_style("series").border_width
            if areas:
                wash = *color[:3], round(color[3] * _WASH * (1 + self.stacked))
                areas[index].show(_under(x, y, floor, known), wash)

    def __series(self) -> list[Array]:
        values = self.__values
        return list(values.values() if isinstance(values, dict) else np.atleast_2d(values))

    def __color(self, index: int) -> Rgba:
        own = self.colors[index : index + 1]
        return own[0] if own else self.part_style(f"series_{index % _THEMED + 1}").color

    def __range(self, values: Array) -> tuple[float, float, float]:
        """The bottom and the top, and the step of the scale."""
        zero = math.nan if self.kind == "line" else 0.0
        least, most = (float(each.reduce(values, None, initial=zero)) for each in (np.fmin, np.fmax))
        low = (0.0 if math.isnan(least) else least) if self.min is None else self.min
        high = (low if math.isnan(most) else most) if self.max is None else self.max
        if high - low <= 1e-9 * abs(high) + 1e-12:
            span = max(abs(high), abs(low)) or 1.0
            low, high = (high - span, high) if self.min is None and self.max is not None else (low, low + span)
        step = _round_step((high - low) / min(max(self.local_size.y / self.active_style.line_height / 2.5, 1), 10))
        if self.axes:
            low = math.floor(low / step + 1e-9) * step if self.min is None else low
            high = max(math.ceil(high / step - 1e-9) * step, low + step) if self.max is None else high
        return low, high, step

    def __frame(self, low: float, high: float, step: float, names: tuple[str, ...]) -> tuple[float, ...]:
        """Lay out the legend, the scale and the labels. Returns what is left of the field: left, top, width, height."""
        style, grid, (right, bottom) = self.active_style, self.part_style("grid"), self.local_size
        left, top, inset_right, inset_bottom = check.four("padding", style.padding)
        right, bottom, line = right - inset_right, bottom - inset_bottom, style.line_height
        self.paint(self.__legend, style)
        self.__legend.text = [part for at, name in enumerate(names) for part in self.__key(at, name)]
        self.__legend.position, self.__legend.height = (left, top), line
        ticks = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1) if self.axes else range(0)
        texts = _kept(self.__texts, PxTextNode, len(ticks) + len(self.labels))
        for node, text in zip(
            texts, [*(format(tick * step, self.format) for tick in ticks), *self.labels], strict=True
        ):
            self.paint(node, style)
            node.text, node.wrap, node.visible = text, False, True
        widths = [node.local_size.x for node in texts]
        if ticks:
            left, top = left + math.ceil(max(widths[: len(ticks)]) + style.gap), top + line // 2
        top, bottom = top + (line + 4) * bool(names), bottom - (line + 2 if self.labels else line // 2 * bool(ticks))
        width, height = max(right - left, 1.0), max(bottom - top, 1.0)
        for tick, text, rule in zip(ticks, texts, _kept(self.__grid, PxRectNode, len(ticks)), strict=False):
            y = round(top + (high - tick * step) / (high - low) * height)
            text.pivot, text.position = (1, 0.5), (left - style.gap, y)
            rule.position, rule.size, rule.color = (left, y), (width, grid.size.y), grid.color
        count, bars = len(self.labels), self.kind == "bar"
        pitch = width / max(count - (not bars), 1)
        every = math.ceil((max(widths[len(ticks) :], default=0) * (1 if bars else 1.5) + style.gap) / pitch) or 1
        for index, text in enumerate(texts[len(ticks) :]):
            half, x = widths[len(ticks) + index] / 2, left + pitch * (index + bars / 2)
            text.pivot, text.visible = (0.5, 0), index % every == 0
            text.position = min(max(x, half), right - half), bottom + 4
        margin = self.part_style("series").border_width  # so that a line along the edge isn't cut in half
        self.__field.position, self.__field.size = (
            (left - margin, top - margin),
            Vec2(width, height) + (2 * margin,) * 2,
        )
        return margin, margin, width, height

    def __key(self, index: int, name: str) -> list[PxSpan]:
        return [PxSpan("\u2022 ", color=self.__color(index), bold=True), PxSpan(name), PxSpan("   ")]


def _kept(holder: PxNode2D, kind: Any, count: int) -> list[Any]:
    """A holder's children, once it has `count` of them."""
    children = holder.children
    for child in children[count:]:
        child.destroy()
    return [*children[:count], *(holder.add(kind()) for _ in range(count - len(children)))]


def _bars(left: Array, right: Array, top: Array, floor: Array) -> Array:
    """One polygon that goes along the tops and comes back along the floors. Between bars it has no height."""
    x = np.column_stack([left, left, right, right])
    tops, floors = np.column_stack([floor, top, top, floor]), floor[:, None].repeat(4, axis=1)
    return np.concatenate([(x + 1j * tops).ravel(), (x + 1j * floors)[:, 1:3].ravel()[::-1]])


def _under(x: Array, y: Array, floor: Array, known: Array) -> Array:
    """The polygon between a line and its floor, which drops to the floor at each side of a gap."""
    edges = np.diff(known.astype(np.int8), prepend=0, append=0)
    starts, stops = (edges > 0).nonzero()[0], (edges < 0).nonzero()[0]
    base = x + 1j * floor
    upper = np.insert(x + 1j * np.where(known, y, floor), [*starts, *stops], [*base[starts], *base[stops - 1]])
    return np.concatenate([upper, base[::-1]])
