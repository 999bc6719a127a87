"""The common setters, with each kind of value that people give them. compare.py times them."""

from __future__ import annotations

import timeit
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import pxengine as px

NODES = 1000
SLOT = "__slots__"  # the row that the others are measured against

# Two values of each kind, which take turns so that every assignment is a change.
_NUMBERS = {"int": (3, 4), "float": (3.5, 4.5)}
_PAIRS = {"ints": ((3, 4), (5, 6)), "floats": ((3.5, 4.5), (5.5, 6.5))}
_SHARES = {"int": (0, 1), "float": (0.25, 0.75)}
_CORNERS = {"ints": ((0, 1), (1, 0)), "floats": ((0.25, 0.5), (0.5, 0.75))}
_COLORS = {
    "3 ints": ((250, 20, 30), (30, 20, 250)),
    "4 ints": ((250, 20, 30, 200), (30, 20, 250, 255)),
    "hex": ("#fa141e", "#1e14fac8"),
    "name": ("gold", "teal"),
}
_RECT: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("position", "size"), _PAIRS),
    **dict.fromkeys(("x", "y", "width", "height", "rotation", "radius"), _NUMBERS),
    **dict.fromkeys(("anchor", "pivot"), _CORNERS),
    **dict.fromkeys(("opacity", "fill_amount"), _SHARES),
    "scale": _NUMBERS | _PAIRS,
    "color": _COLORS,
    "visible": {"bool": (False, True)},
    "z_index": {"int": (1, 2)},
}
_LABEL: dict[str, dict[str, Any]] = {
    "text": {"str": ("HP 120", "HP 97")},
    "position": _PAIRS,
    "font_size": {"int": (14, 16), "float": (14.5, 16.5)},
    "color": _COLORS,
}


class _Slotted:
    __slots__ = ("value",)


def timers(canvas: px.PxCanvas2D, clock: Callable[[], float]) -> Iterator[tuple[str, Callable[[], float]]]:
    """Each row's name, and a function that gives the seconds for one turn of a loop that assigns to every node."""

    def timer(targets: list[Any], name: str, values: tuple[Any, Any]) -> Callable[[], float]:
        names = {"targets": targets, "values": cycle(values)}
        loop = timeit.Timer(f"for target in targets: target.{name} = value", "value = next(values)", clock, names)
        return lambda: loop.timeit(1) / NODES

    yield SLOT, timer([_Slotted() for _ in range(NODES)], "value", _NUMBERS["float"])
    rects = [canvas.root.add(px.PxRectNode(size=(6, 6))) for _ in range(NODES)]
    labels = [canvas.root.add(px.PxTextNode("HP 0")) for _ in range(NODES)]
    for kind, nodes, setters in (("rect", rects, _RECT), ("label", labels, _LABEL)):
        for name, kinds in setters.items():
            for given, values in kinds.items():
                yield f"{kind}.{name} = {given}", timer(nodes, name, values)
