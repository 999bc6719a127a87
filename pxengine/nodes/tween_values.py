"""What a tween can move: any number, pair or colour."""

from __future__ import annotations

import functools
import math
import numbers
import reprlib
from typing import Any

from pxengine.core import check
from pxengine.core.color import parse_color
from pxengine.core.errors import suggest
from pxengine.kernel import appearance, geometry, text_properties
from pxengine.kernel.tweening import LANES

PARTS = {"position": ("x", "y"), "size": ("width", "height")}
_CHECKS = {"x": check.coordinate, "y": check.coordinate, "rotation": check.coordinate, "opacity": check.fraction}
_OWN_SETTERS = {geometry.set_x, geometry.set_y, geometry.set_rotation, geometry.set_scale, appearance.set_opacity}
_OWN_SETTERS |= {appearance.set_color, text_properties.set_color}
_COLOR_WORDS = ("color", "colour", "tint", "gradient", "fill", "stroke")


@functools.lru_cache(maxsize=512)
def _defined_by_scene(kind: type, name: str) -> str | None:
    """The name of the scene's own class that a property comes from, or None if it is a subclass's."""
    owner = next((each for each in kind.__mro__ if name in vars(each)), None)
    return owner.__name__ if owner is not None and owner.__module__.startswith("pxengine.nodes.") else None


def has_lane(node: Any, name: str) -> bool:
    """Whether the kernel can move a property itself: no subclass has its own setter for it."""
    return name in LANES and getattr(getattr(type(node), name, None), "fset", None) in _OWN_SETTERS


def targets(node: Any, properties: dict[str, Any]) -> dict[str, Any]:
    """The properties, checked; a pair with named parts is split, so that `x` and `position` can replace each other."""
    result: dict[str, Any] = {}
    kind: type = type(node)
    for name, value in properties.items():
        known = name in node.px_class.keywords or name in node.px_fading
        if not known and (name.startswith(("_", "px_")) or name not in getattr(node, "__dict__", ())):
            hint = suggest(
                name, node.px_class.keywords.keys() | {"duration", "ease", "delay", "on_end", "loop", "yoyo"}
            )
            raise TypeError(f"{type(node).__name__} has no property {name!r} to tween{hint}")
        if name in PARTS and _defined_by_scene(kind, name):
            result.update(zip(PARTS[name], check.point(name, value), strict=True))
        else:
            result[name] = value
    for name, value in result.items():
        if name in _CHECKS and has_lane(node, name):
            result[name] = _CHECKS[name](name, value)
            continue
        Blend(node, name, value)
        if name == "scale":
            check.point(name, value if hasattr(value, "__len__") else (value, value))
        elif name not in LANES and _defined_by_scene(kind, name):  # only its setter knows its range
            present = getattr(node, name)
            setattr(node, name, value)
            setattr(node, name, present)
    return result


def _numbers(value: Any) -> list[float] | None:
    if isinstance(value, str):
        return None
    items: Any = value if isinstance(value, (tuple, list)) or getattr(value, "ndim", 0) > 0 else [value]
    plain = all(
        type(item) in (float, int) or (isinstance(item, numbers.Real) and not isinstance(item, bool)) for item in items
    )
    return [float(item) for item in items] if plain else None


class Blend:
    """One property's way from its present value to a target."""

    __slots__ = ("end", "first", "is_color", "is_single", "name", "start", "whole")

    def __init__(self, node: Any, name: str, target: Any) -> None:
        self.name, self.whole = name, False
        self.first = present = getattr(node, name)
        self.start: list[float]
        self.end: list[float]
        if type(present) is type(target) is float and math.isfinite(present + target):  # the commonest, kept quick
            self.start, self.end, self.is_color, self.is_single = [present], [target], False, True
            return
        if name in PARTS["size"] and isinstance(present, str):  # "fit" or "grow"
            present = node.local_size[PARTS["size"].index(name)]
        start, end = _numbers(present), _numbers(target)
        listed = start is not None and len(start) in (3, 4)
        named = name.endswith(_COLOR_WORDS) and (listed or isinstance(present, str))
        self.is_color = named or (isinstance(target, str) and (listed or str(present).startswith("#")))
        if self.is_color:
            start, end = list(parse_color(present, name)), list(parse_color(target, name))
            # A clear colour borrows the other's hue, or fading from "transparent" would pass through grey.
            start[:3], end[:3] = (
                (start if start[3] or not end[3] else end)[:3],
                (end if end[3] or not start[3] else start)[:3],
            )
        if start is None or not all(map(math.isfinite, start)):
            raise TypeError(f"{name} is {reprlib.repr(present)}: a tween starts from a number, a pair or a colour")
        if end is None:
            raise TypeError(f"{name} must be tweened to numbers, not {reprlib.repr(target)}")
        count = max(len(start), len(end))
        if not end or (count, len(start), len(end)) not in _spreads(count, isinstance(present, tuple)):
            raise ValueError(f"{name} can't go from {reprlib.repr(present)} to {reprlib.repr(target)}")
        self.start = start * (count // len(start))
        self.end = [check.number(name, item) for item in end] * (count // len(end))
        self.is_single = count == 1

    def apply(self, node: Any, eased: float) -> None:
        try:
            setattr(node, self.name, self._at(eased))
        except TypeError:
            if self.whole:
                raise
            self.whole = True  # it takes only integers
            self.apply(node, eased)
        except ValueError:
            if 0 <= eased <= 1:
                raise
            self.apply(node, min(max(eased, 0.0), 1.0))  # an overshoot left its range

    def _at(self, eased: float) -> Any:
        values = [a + (b - a) * eased for a, b in zip(self.start, self.end, strict=True)]
        if self.is_color:
            return tuple(min(max(round(value), 0), 255) for value in values)
        if self.whole:
            values = [round(value) for value in values]
        return values[0] if self.is_single else tuple(values)


def _spreads(count: int, fixed: bool) -> list[tuple[int, int, int]]:
    """As in `check.four`, one number stands for all, and two for four."""
    short = (1, 2, 4) if count == 4 else (1, count)
    return [(count, count, n) for n in short] + ([] if fixed else [(count, 1, count)])
