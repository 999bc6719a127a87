"""Paths."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

import pathops

from pxengine.core import check
from pxengine.core.color import WHITE, Color, Rgba, parse_color
from pxengine.core.field import Field
from pxengine.core.vector import Pair
from pxengine.kernel.vectors import show_shape
from pxengine.nodes.stroked import Stroked, cap_field, distance, join_field
from pxengine.vectors import outlines, path_data
from pxengine.vectors.drawing import Drawing, Fill, Paint
from pxengine.vectors.gradient import PxGradient
from pxengine.vectors.shape import Shape

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxPathKeywords


def _paint(name: str, value: Any) -> Rgba | PxGradient | None:
    return value if value is None or isinstance(value, PxGradient) else parse_color(value, name)


def _point(name: str, value: Pair) -> str:
    x, y = check.pair(name, value, -path_data.LIMIT, path_data.LIMIT)
    return f"{x:.9g} {y:.9g}"


def _holds(areas: list[pathops.Path], x: float, y: float) -> bool:
    return abs(x) + abs(y) < 1e30 and any(area.contains((x, y)) for area in areas)


class PxPath(Stroked):
    """A shape of lines, curves and arcs in the node's own pixels, exact at any zoom, and hit where it is painted.

    Give it SVG path data, or build it with `move_to` and the rest. With neither `fill` nor `stroke` it is filled white.
    """

    __slots__ = ("__areas", "__outline", "__parts")

    fill: Field[Rgba | PxGradient | None, Color | PxGradient | None] = Field(
        None, _paint, "The colour or `PxGradient` inside the path, or None."
    )
    stroke: Field[Rgba | PxGradient | None, Color | PxGradient | None] = Field(
        None, _paint, "The colour or `PxGradient` of a line along the path, or None."
    )
    fill_rule = Field[str](
        "nonzero", partial(check.choice, options=outlines.FILL_RULES), "What is inside: `nonzero` or `evenodd`."
    )
    join = join_field("miter")
    cap = cap_field("butt")
    miter_limit = Field[float](
        4.0, partial(check.number, low=1, high=1e6), "A mitre longer than this many stroke widths is bevelled."
    )

    def __init__(self, path: str = "", **properties: Unpack[PxPathKeywords]) -> None:
        self.path = path
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        self.__parts: list[str] = []
        self.__outline: pathops.Path | None = None
        self.__areas: dict[str, tuple[pathops.Path, Shape]] = {}  # kept while only the paint changes
        super().px_prepare()

    @property
    def path(self) -> str:
        """SVG path data, such as `"M0 0 L40 0 Q60 20 40 40 Z"`. Bad data raises ValueError, with its offset."""
        return " ".join(self.__parts)

    @path.setter
    def path(self, value: str) -> None:
        if check.string("path", value) != self.path:
            self.__outline, self.__parts = path_data.parse(value), [value] if value.strip() else []
            self.px_field_changed("path")

    def move_to(self, point: Pair) -> Self:
        """Start another contour at a point. This and the next five add to `path`, and return the node."""
        return self.__append(f"M{_point('point', point)}")

    def line_to(self, point: Pair) -> Self:
        """A straight line to a point."""
        return self.__append(f"L{_point('point', point)}")

    def quad_to(self, control: Pair, point: Pair) -> Self:
        """A quadratic curve to a point."""
        return self.__append(f"Q{_point('control', control)} {_point('point', point)}")

    def cubic_to(self, first: Pair, second: Pair, point: Pair) -> Self:
        """A cubic curve to a point, by two control points."""
        return self.__append(f"C{_point('first', first)} {_point('second', second)} {_point('point', point)}")

    def arc_to(self, point: Pair, radius: float, *, clockwise: bool = True, large: bool = False) -> Self:
        """Part of a circle, to a point: the shorter way round, unless `large`."""
        size, switches = distance("radius", radius), (check.flag("large", large), check.flag("clockwise", clockwise))
        return self.__append(f"A{size:.9g} {size:.9g} 0 {switches[0]:d} {switches[1]:d} {_point('point', point)}")

    def close(self) -> Self:
        """Join the contour to its start."""
        return self.__append("Z")

    def __append(self, command: str) -> Self:
        self.px_field_changed("path")
        self.__parts += [command] if self.__parts or command[0] == "M" else ["M0 0", command]
        self.__outline = None
        return self

    def px_field_changed(self, name: str) -> None:
        super().px_field_changed(name)
        if name in ("path", "fill_rule"):
            self.__areas.pop("fill", None)
        if name not in ("fill", "stroke", "fill_rule"):
            self.__areas.pop("stroke", None)

    def __area(self, name: str, outline: pathops.Path) -> tuple[pathops.Path, Shape]:
        if name not in self.__areas:
            if name == "fill":
                area = pathops.Path(outline)
                area.fillType = pathops.FillType(outlines.FILL_RULES.index(self.fill_rule))
            else:
                stroke = self.stroke_width, self.join, self.cap, self.miter_limit, self.dash or (), self.dash_offset
                area = outlines.stroked(outline, outlines.Stroke(*stroke))
            self.__areas[name] = area, Shape.of(area)
        return self.__areas[name]

    def px_style(self) -> None:
        outline = self.__outline = path_data.parse(self.path) if self.__outline is None else self.__outline
        box, areas, layers = outline.bounds, [], []
        for name, paint in (("fill", self.fill or (None if self.stroke else WHITE)), ("stroke", self.stroke)):
            if paint is not None:
                area, shape = self.__area(name, outline)
                over = box if name == "fill" else shape.box
                areas.append(area)
                layers.append(Fill(shape, paint.px_paint(over) if isinstance(paint, PxGradient) else Paint(paint)))
        self.px_drawing = Drawing(layers)
        show_shape(self, self.px_drawing.pieces, max(box[2], 0.0), max(box[3], 0.0), partial(_holds, areas))
