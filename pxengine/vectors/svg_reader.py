"""From an SVG document to a drawing. Every transform is applied here, and strokes become areas."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

import pathops

from pxengine.core.color import WHITE, Rgba
from pxengine.core.errors import PxAssetError, warn_once
from pxengine.vectors import outlines, path_data, table
from pxengine.vectors import svg_values as values
from pxengine.vectors.drawing import Drawing, Fill, Group, Paint
from pxengine.vectors.gradient import MAX_STOPS, SPREADS, ramp
from pxengine.vectors.outlines import IDENTITY, Matrix, Stroke
from pxengine.vectors.shape import Box, Shape
from pxengine.vectors.svg_document import MARKERS, Document, Node
from pxengine.vectors.svg_values import compose, shift

MAX_CURVES = 300_000

_INHERITED = {
    "fill": "black", "fill-opacity": "1", "fill-rule": "nonzero", "clip-rule": "nonzero", "color": "currentColor",
    "stroke": "none", "stroke-opacity": "1", "stroke-width": "1", "stroke-linecap": "butt", "stroke-linejoin": "miter",
    "stroke-miterlimit": "4", "stroke-dasharray": "none", "stroke-dashoffset": "0", "paint-order": "normal",
    "visibility": "visible", **dict.fromkeys(MARKERS, "none"),
}  # fmt: skip
_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_GRADIENTS = ("linearGradient", "radialGradient")
_LEFT_OUT_TAGS = {"text": "text", "image": "images", "foreignObject": "foreign objects"}
_LEFT_OUT = {"filter": "filters", "vector-effect": "vector effects", "mix-blend-mode": "blend modes"}

Layers = list[Fill | Group]


class _State(NamedTuple):
    """What an element inherits. Under a clip path everything is `solid` white; under a mask it keeps its colours."""

    style: dict[str, str]
    matrix: Matrix
    viewport: tuple[float, float]
    solid: bool = False
    monochrome: bool = False
    in_marker: bool = False

    def moved(self, matrix: Matrix) -> _State:
        return self._replace(matrix=compose(self.matrix, matrix))

    def length(self, node: Node, name: str, default: str = "0") -> float:
        width, height = self.viewport
        whole = width if "x" in name or name == "width" else height if "y" in name or name == "height" else None
        text = node.values.get(name, "auto")
        return values.length(default if text in ("", "auto") else text, self.diagonal if whole is None else whole)

    @property
    def diagonal(self) -> float:
        return math.hypot(*self.viewport) / math.sqrt(2)


def read(source: str | bytes, file: object, monochrome: bool) -> tuple[Drawing, tuple[float, float]]:
    """The drawing, and its size."""
    reader = _Reader(document := Document(source, file))
    try:
        result = reader.read(monochrome)
    except (ValueError, pathops.PathOpsError) as error:
        raise document.error(reader.node, f"<{reader.node.tag[:40]}>: {error}") from None
    if names := ", ".join(sorted(document.left_out)):
        warn_once(("SVG", str(file), names), f"{file} is drawn without its {names}")
    return result


def _style(outer: dict[str, str], node: Node) -> dict[str, str]:
    own = {name: node.values[name] for name in _INHERITED.keys() & node.values.keys()}
    if "marker" in node.values:
        own = dict.fromkeys(MARKERS, node.values["marker"]) | own
    if own.get("color", "").lower() == "currentcolor":
        del own["color"]
    return outer | {name: text for name, text in own.items() if text not in ("", "inherit", "unset")}


def _style_in_place(node: Node | None) -> dict[str, str]:
    """That of an element which inherits from where it stands, and not from what uses it."""
    return _INHERITED if node is None else _style(_style_in_place(node.parent), node)


def _faded(color: Rgba, opacity: float) -> Rgba:
    return color[0], color[1], color[2], round(color[3] * opacity)


def _color(text: str, style: dict[str, str]) -> tuple[Rgba, bool]:
    """A colour, and whether it is times the node's."""
    text = style["color"] if text.lower() == "currentcolor" else text
    return (WHITE, True) if text.lower() == "currentcolor" else (values.color(text), False)


def _over_box(box: Box) -> Matrix:
    return box[2] - box[0], 0.0, 0.0, box[3] - box[1], box[0], box[1]


def _window(x: float, y: float, width: float, height: float, matrix: Matrix) -> Layers:
    path = path_data.parse(f"M{x} {y}h{max(width, 0)}v{max(height, 0)}H{x}z")
    return [Fill(Shape.of(path.transform(*matrix)), Paint())]


def _outline(node: Node, state: _State) -> pathops.Path:
    def lengths(names: str) -> list[float]:
        return [state.length(node, name) for name in names.split()]

    if node.tag == "path":
        return path_data.parse("" if (data := node.values.get("d", "")) == "none" else data)
    if node.tag in ("line", "polyline", "polygon"):
        numbers = lengths("x1 y1 x2 y2") if node.tag == "line" else values.lengths(node.values.get("points", ""))
        path = pathops.Path()
        for at in range(0, len(numbers) - 1, 2):
            (path.lineTo if at else path.moveTo)(*numbers[at : at + 2])
        if node.tag == "polygon":
            path.close()
        return path
    rx = state.length(node, "r") if node.tag == "circle" else state.length(node, "rx", str(state.length(node, "ry")))
    ry = rx if node.tag == "circle" else state.length(node, "ry", str(rx))
    if node.tag != "rect":
        (x, y), arc = lengths("cx cy"), f"a{rx} {ry} 0 0 1"
        quarters = f"{arc} {-rx} {ry}{arc} {-rx} {-ry}{arc} {rx} {-ry}{arc} {rx} {ry}"
        return path_data.parse(f"M{x + rx} {y}{quarters}z" if min(rx, ry) > 0 else "")
    x, y, width, height = lengths("x y width height")
    rx, ry = (min(rx, width / 2), min(ry, height / 2)) if min(rx, ry) > 0 else (0, 0)
    arc, right, bottom = f"a{rx} {ry} 0 0 1", x + width, y + height
    sides = (
        f"H{right - rx}{arc} {rx} {ry}V{bottom - ry}{arc} {-rx} {ry}H{x + rx}{arc} {-rx} {-ry}V{y + ry}{arc} {rx} {-ry}"
    )
    return path_data.parse(f"M{x + rx} {y}{sides}z" if min(width, height) > 0 else "")


def _stroke(state: _State) -> Stroke:
    style, whole = state.style, state.diagonal
    dash = [] if style["stroke-dasharray"] == "none" else values.lengths(style["stroke-dasharray"], whole)
    return Stroke(
        values.length(style["stroke-width"], whole),
        style["stroke-linejoin"] if style["stroke-linejoin"] in outlines.JOINS else "miter",
        style["stroke-linecap"] if style["stroke-linecap"] in outlines.CAPS else "butt",
        max(values.length(style["stroke-miterlimit"]), 1.0),
        dash if min(dash, default=0) >= 0 else [],
        values.length(style["stroke-dashoffset"], whole),
    )


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document, self.node, self._curves = document, document.root, 0
        self._drawn: list[pathops.Path] = []  # every outline so far, for the boxes of groups
        self._gradients: dict[Node, tuple[Node, list[tuple[float, Rgba, bool]]]] = {}

    def read(self, monochrome: bool) -> tuple[Drawing, tuple[float, float]]:
        root = self._document.root
        box = values.view_box(root.values.get("viewBox"))
        given = (root.values.get(name, "auto") for name in ("width", "height"))
        width, height = (0.0 if text in ("", "auto") or "%" in text else values.length(text) for text in given)
        if box is not None and min(width, height) <= 0:
            scale = max(width / box[2], height / box[3], 0) or 1.0
            width, height = box[2] * scale, box[3] * scale
        state = _State(_INHERITED, IDENTITY, (width or 100.0, height or 100.0), monochrome=monochrome)
        layers = self._element(root, state)
        if not (width and height):  # it is as large as what it draws
            _, _, right, bottom = Drawing(layers).box
            width, height = width or max(right, 1.0), height or max(bottom, 1.0)
        if not 1e-6 <= min(width, height) <= max(width, height) <= path_data.LIMIT:
            raise PxAssetError(self._document.file, f"a picture can't be {width:g} by {height:g} pixels")
        return Drawing(layers, (0.0, 0.0, width, height)), (width, height)

    def _all(self, nodes: Iterable[Node], state: _State) -> Layers:
        return [layer for node in nodes for layer in self._element(node, state)]

    def _element(self, node: Node, outer: _State, use: Node | None = None) -> Layers:
        self.node, left_out, own = node, self._document.left_out, node.values
        if node.tag in _LEFT_OUT_TAGS:
            left_out.add(_LEFT_OUT_TAGS[node.tag])
        known = node.tag in (*_SHAPES, "g", "a", "switch", "svg", "use") or (node.tag == "symbol" and use is not None)
        if not known or own.get("display") == "none":
            return []
        left_out.update(what for name, what in _LEFT_OUT.items() if own.get(name, "none") not in ("none", "normal"))
        state = outer._replace(style=_style(outer.style, node)).moved(self._transform(node, outer))
        opacity = 1.0 if state.solid or own.get("opacity", "") in ("", "inherit") else values.fraction(own["opacity"])
        first = len(self._drawn)
        if node.tag in _SHAPES:
            layers = self._shape(node, state)
        elif node.tag == "use":
            state = state.moved(shift(state.length(node, "x"), state.length(node, "y")))
            target = self._document.target(own.get("href", ""))
            layers = [] if target is None else self._element(target, state, node)
        elif node.tag in ("svg", "symbol"):
            layers = self._viewport(node, state, use or node)
        elif node.tag == "switch":
            usable = (child for child in node.children if child.tag in (*_SHAPES, "g", "svg", "use", "text"))
            layers = self._all([child for child in usable if "requiredExtensions" not in child.values][:1], state)
        else:
            layers = self._all(node.children, state)
        return self._grouped(node, state, layers, opacity, first)

    def _transform(self, node: Node, outer: _State) -> Matrix:
        matrix = values.transform(node.values.get("transform", ""))
        if matrix == IDENTITY:
            return matrix
        if node.values.get("transform-box", "view-box") != "view-box":
            self._document.left_out.add("transform-box")
        x, y = values.origin(node.values.get("transform-origin", ""), *outer.viewport)
        return compose(compose(shift(x, y), matrix), shift(-x, -y))

    def _viewport(self, node: Node, state: _State, use: Node) -> Layers:
        (x, y), (width, height) = (0.0, 0.0), state.viewport
        if nested := node is not self._document.root:
            x, y = state.length(node, "x"), state.length(node, "y")
            width, height = (state.length(use, name, node.values.get(name, "100%")) for name in ("width", "height"))
        inner = state.moved(shift(x, y))._replace(viewport=(width, height))
        if (box := values.view_box(node.values.get("viewBox"))) is not None:
            fitting = values.fitting(box, width, height, node.values.get("preserveAspectRatio", ""))
            inner = inner.moved(fitting)._replace(viewport=(box[2], box[3]))
        layers = self._all(node.children, inner)
        if layers and nested and node.values.get("overflow") not in ("visible", "auto"):
            return [Group(layers, mask=_window(x, y, width, height, state.matrix))]
        return layers

    def _grouped(self, node: Node, state: _State, layers: Layers, opacity: float, first: int) -> Layers:
        """Clip, mask and fade an element's layers, whose outlines are those from `first` on."""
        for name, tag in (("clip-path", "clipPath"), ("mask", "mask")):
            if layers and (cover := self._document.linked(node, name)) is not None and cover.tag == tag:
                by_alpha = cover.values.get("mask-type") == "alpha"
                layers, opacity = [Group(layers, opacity, self._cover(cover, state, first), by_alpha)], 1.0
        if opacity < 1 and len(layers) == 1 and isinstance(only := layers[0], Fill):
            return [Fill(only.geometry, only.paint._replace(color=_faded(only.paint.color, opacity)))]
        return [Group(layers, opacity)] if layers and opacity < 1 else layers

    def _cover(self, node: Node, user: _State, first: int) -> Layers:
        """The layers of a clip path or a mask."""
        self.node, clips, count = node, node.tag == "clipPath", len(self._drawn)
        state = user._replace(style=_style_in_place(node), solid=clips, monochrome=False)
        state = state.moved(values.transform(node.values.get("transform", "") if clips else ""))
        if node.values.get("clipPathUnits" if clips else "maskContentUnits") == "objectBoundingBox":
            back = values.invert(user.matrix) or IDENTITY
            left, top, right, bottom = zip(*(path.transform(*back).bounds for path in self._drawn[first:]), strict=True)
            state = state.moved(_over_box((min(left), min(top), max(right), max(bottom))))
        layers = self._all(node.children, state)
        del self._drawn[count:]
        return self._grouped(node, user, layers, 1.0, first)

    def _shape(self, node: Node, state: _State) -> Layers:
        style, path = state.style, _outline(node, state)
        if style["visibility"] in ("hidden", "collapse") or not len(path.points):
            return []
        if style["clip-rule" if state.solid else "fill-rule"] == "evenodd":
            path.fillType = pathops.FillType.EVEN_ODD
        self._drawn.append(placed := path.transform(*state.matrix))
        layers: Layers = []
        if (paint := Paint() if state.solid else self._paint("fill", path, state)) is not None:
            layers.append(self._fill(placed, paint))
        if not state.solid and (paint := self._paint("stroke", path, state)) is not None:
            self._spend(len(path.points))  # a stroke is several times its path, and Skia takes long over a huge one
            layers.append(self._fill(outlines.stroked(path, _stroke(state)).transform(*state.matrix), paint))
        if style["paint-order"].replace("markers", "").strip().startswith("stroke"):
            layers.reverse()
        marked = node.tag in ("path", "line", "polyline", "polygon") and not (state.solid or state.in_marker)
        for name, part in zip(MARKERS, (slice(1), slice(1, -1), slice(-1, None)), strict=True):
            link = values.url(style[name]) if marked else None
            if link and (marker := self._document.target(link[0])) and marker.tag == "marker":
                layers += self._markers(marker, outlines.vertices(path)[part], name == MARKERS[0], state)
        return layers

    def _markers(self, node: Node, vertices: list[tuple[complex, complex]], first: bool, user: _State) -> Layers:
        self._document.repeat(node, len(vertices))
        own, layers, count = node.values, Layers(), len(self._drawn)
        width, height = (values.length(own.get(name, "3")) for name in ("markerWidth", "markerHeight"))
        box = values.view_box(own.get("viewBox"))
        fitting = values.fitting(box, width, height, own.get("preserveAspectRatio", "")) if box else IDENTITY
        *_, x, y = compose(fitting, shift(*(values.length(own.get(name, "0")) for name in ("refX", "refY"))))
        scale = 1.0 if own.get("markerUnits") == "userSpaceOnUse" else _stroke(user).width
        for point, way in vertices:
            if not (orient := own.get("orient", "0")).startswith("auto"):
                way = cmath.rect(1, math.radians(values.length(orient)))
            way *= -scale if first and orient == "auto-start-reverse" else scale
            state = user.moved((way.real, way.imag, -way.imag, way.real, point.real, point.imag)).moved(shift(-x, -y))
            drawn = self._all(node.children, state.moved(fitting)._replace(style=_style_in_place(node), in_marker=True))
            cut = own.get("overflow") not in ("visible", "auto")
            layers += [Group(drawn, mask=_window(0, 0, width, height, state.matrix))] if cut else drawn
        del self._drawn[count:]
        return layers

    def _fill(self, path: pathops.Path, paint: Paint) -> Fill:
        least = len(path.points) // 3
        self._spend(least)  # first, so that a huge one is refused before the work
        shape = Shape.of(path)
        self._spend(max(shape.count - least, 0))
        return Fill(shape, paint)

    def _spend(self, curves: int) -> None:
        self._curves += curves
        if self._curves > MAX_CURVES:
            raise ValueError(f"the picture has more than the limit of {MAX_CURVES:,} curves")

    def _paint(self, name: str, path: pathops.Path, state: _State) -> Paint | None:
        text, opacity = state.style[name], values.fraction(state.style[f"{name}-opacity"])
        if text.lower() == "none":
            return None
        if state.monochrome:
            return Paint(_faded(WHITE, opacity), current=True)
        if link := values.url(text):
            server, text = self._document.target(link[0]), link[1] or "none"
            if server is not None and server.tag in _GRADIENTS:
                return self._gradient(server, path.bounds, state, opacity)
            if server is not None and server.tag == "pattern":
                self._document.left_out.add("patterns")
        if text.lower() == "none":
            return None
        color, current = _color(text, state.style)
        return Paint(_faded(color, opacity), current=current)

    def _resolved(self, node: Node) -> tuple[Node, list[tuple[float, Rgba, bool]]]:
        """A gradient with what it takes from those that it refers to, and its stops."""
        chain = [node]
        while (base := self._document.target(chain[-1].values.get("href", ""))) and base.tag in _GRADIENTS:
            if len(chain) > 16:
                raise ValueError("gradients refer to each other without end")
            chain.append(base)
        merged = {name: text for each in reversed(chain) for name, text in each.values.items()}
        listed = ([child for child in each.children if child.tag == "stop"] for each in chain)
        stops, offset = [], 0.0
        for stop in next(filter(None, listed), []):
            color, current = _color(stop.values.get("stop-color") or "black", _style_in_place(stop))
            offset = max(offset, values.fraction(stop.values.get("offset") or "0"))
            stops.append((offset, _faded(color, values.fraction(stop.values.get("stop-opacity") or "1")), current))
            if len(stops) > MAX_STOPS:
                raise ValueError(f"its gradient has more than the limit of {MAX_STOPS} stops")
        return Node(node.tag, node.line, merged), stops

    def _gradient(self, server: Node, box: Box, state: _State, opacity: float) -> Paint | None:
        node, stops = self._gradients[server] = self._gradients.get(server) or self._resolved(server)
        self._spend(len(stops))
        if node.values.get("gradientUnits") != "userSpaceOnUse":
            state = state.moved(_over_box(box))._replace(viewport=(1.0, 1.0))
        state = state.moved(values.transform(node.values.get("gradientTransform", "")))
        flags, focus = SPREADS.get(node.values.get("spreadMethod", ""), 0), [0.0, 0.0, 0.0]
        if node.tag == "linearGradient":
            x, y = state.length(node, "x1"), state.length(node, "y1")
            axis = complex(state.length(node, "x2", "100%") - x, state.length(node, "y2") - y)
        else:
            x, y, radius = (state.length(node, name, "50%") for name in ("cx", "cy", "r"))
            axis, flags = complex(max(radius, 0.0)), flags | table.RADIAL
            if radius > 1e-9:
                away = complex(state.length(node, "fx", str(x)) - x, state.length(node, "fy", str(y)) - y) / radius
                away /= max(abs(away) / 0.999, 1.0)
                focus = [away.real, away.imag, state.length(node, "fr") / radius]
        if not stops or values.invert(state.matrix) is None:
            return None
        to_unit = values.invert(compose(state.matrix, (axis.real, axis.imag, -axis.imag, axis.real, x, y)))
        if to_unit is None:
            return Paint(_faded(stops[-1][1], opacity), current=stops[-1][2])
        return Paint(_faded(WHITE, opacity), ramp(stops, to_unit, flags, focus))
