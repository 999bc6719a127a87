"""The small languages of SVG's attributes: lengths, lists, colours and transforms. Each raises ValueError."""

from __future__ import annotations

import colorsys
import math
import re
import reprlib

from pxengine.core.color import Rgba, color_named
from pxengine.vectors.outlines import IDENTITY, Matrix
from pxengine.vectors.path_data import LIMIT, NUMBER

_UNITS = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "pc": 16,
    "mm": 96 / 25.4,
    "cm": 96 / 2.54,
    "in": 96,
    "em": 16,
    "ex": 8,
    "rem": 16,
}
_UNITS["deg"] = 1
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
_LENGTH = re.compile(rf"({NUMBER})(%|[a-z]*)")
_LISTED = re.compile(rf"{NUMBER}(?:%|[a-z]*)|[^\s,/]")
_CALL = re.compile(r"[\s,]*([a-zA-Z]+)\s*\(([^()]*)\)\s*")
_URL = re.compile(r"url\(([^()]*)\)(.*)", re.I | re.S)


def refusal(text: str, what: str) -> ValueError:
    return ValueError(f"{reprlib.repr(text)} is not {what}")


def length(text: str, whole: float = 1.0) -> float:
    """In pixels. A percentage is of `whole`."""
    match = _LENGTH.fullmatch(text.strip().lower())
    if match is None or (match[2] != "%" and match[2] not in _UNITS):
        raise refusal(text, "a number or a length")
    value = float(match[1]) * (whole / 100 if match[2] == "%" else _UNITS[match[2]])
    if not abs(value) <= LIMIT:
        raise refusal(text, f"within {LIMIT:g} of zero")
    return value


def lengths(text: str, whole: float = 1.0) -> list[float]:
    return [length(item, whole) for item in _LISTED.findall(text.lower())]


def fraction(text: str) -> float:
    return min(max(length(text), 0.0), 1.0)


def color(text: str) -> Rgba:
    if (named := color_named(text.partition(" icc-color")[0])) is not None:
        return named
    call = _CALL.fullmatch(text.lower())
    parts = _LISTED.findall(call[2]) if call else []
    if call is None or call[1] not in ("rgb", "rgba", "hsl", "hsla") or len(parts) not in (3, 4):
        raise refusal(text, "a colour")
    if call[1].startswith("rgb"):
        shares = [length(part, 255) / 255 for part in parts[:3]]
    else:
        saturation, lightness = (min(max(length(part, 100) / 100, 0), 1) for part in parts[1:3])
        shares = [*colorsys.hls_to_rgb(length(parts[0]) / 360 % 1, lightness, saturation)]
    r, g, b, a = (round(255 * min(max(share, 0), 1)) for share in (*shares, length(parts[3]) if parts[3:] else 1))
    return r, g, b, a


def url(text: str) -> tuple[str, str] | None:
    """What `url(...)` names, and the rest of the text."""
    match = _URL.match(text)
    return match and (match[1].strip("\"' \t\n"), match[2].strip())


def compose(outer: Matrix, inner: Matrix) -> Matrix:
    xx, xy, yx, yy, x, y = outer
    a, b, c, d, e, f = inner
    result = (
        xx * a + yx * b,
        xy * a + yy * b,
        xx * c + yx * d,
        xy * c + yy * d,
        xx * e + yx * f + x,
        xy * e + yy * f + y,
    )
    if not all(abs(value) <= LIMIT for value in result):
        raise ValueError(f"transforms add up to more than {LIMIT:g}")
    return result


def invert(matrix: Matrix) -> Matrix | None:
    xx, xy, yx, yy, x, y = matrix
    if abs(det := xx * yy - xy * yx) < 1e-18:
        return None
    return yy / det, -xy / det, -yx / det, xx / det, (yx * y - yy * x) / det, (xy * x - xx * y) / det


def shift(x: float, y: float) -> Matrix:
    return 1.0, 0.0, 0.0, 1.0, x, y


def transform(text: str) -> Matrix:
    matrix, at = IDENTITY, 0
    while at < len(text) and text != "none":
        if (call := _CALL.match(text, at)) is None:
            raise refusal(text[at:], "a transform")
        matrix, at = compose(matrix, _step(call)), call.end()
    return matrix


def origin(text: str, width: float, height: float) -> tuple[float, float]:
    """The point that a `transform-origin` names in a box."""
    if text in ("", "initial", "inherit", "unset"):
        return 0.0, 0.0
    x, y, *_ = *text.lower().replace(",", " ").split(), "center", "center"
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return length(_SIDES.get(x, x), width), length(_SIDES.get(y, y), height)


def _step(call: re.Match[str]) -> Matrix:
    match call[1].lower(), lengths(call[2]):
        case "matrix", [a, b, c, d, e, f]:
            return a, b, c, d, e, f
        case "translate", [x, *rest] if len(rest) < 2:
            return shift(x, rest[0] if rest else 0.0)
        case "scale", [x, *rest] if len(rest) < 2:
            return x, 0.0, 0.0, rest[0] if rest else x, 0.0, 0.0
        case "rotate", [angle, *rest] if len(rest) in (0, 2):
            cos, sin, (x, y) = math.cos(math.radians(angle)), math.sin(math.radians(angle)), rest or (0.0, 0.0)
            return cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y
        case "skewx", [angle]:
            return 1.0, 0.0, math.tan(math.radians(angle)), 1.0, 0.0, 0.0
        case "skewy", [angle]:
            return 1.0, math.tan(math.radians(angle)), 0.0, 1.0, 0.0, 0.0
    raise refusal(call[0].strip(), "a transform")


def view_box(text: str | None) -> list[float] | None:
    numbers = lengths(text) if text else None
    if numbers is not None and (len(numbers) != 4 or min(numbers[2:]) < 1e-9):
        raise refusal(text or "", "a viewBox: x, y, and a width and a height above 0")
    return numbers


def fitting(box: list[float], width: float, height: float, how: str) -> Matrix:
    """From a `viewBox` to a viewport, as `preserveAspectRatio` says."""
    across, down = width / box[2], height / box[3]
    if "none" not in how:
        across = down = (max if "slice" in how else min)(across, down)
    x, y = (0.0 if f"{axis}Min" in how else 1.0 if f"{axis}Max" in how else 0.5 for axis in "xY")
    return (
        across,
        0.0,
        0.0,
        down,
        (width - box[2] * across) * x - box[0] * across,
        (height - box[3] * down) * y - box[1] * down,
    )
