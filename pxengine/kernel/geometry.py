"""The properties that say where a node is and how large. `PxNode2D` is made of these getters and setters."""

from __future__ import annotations

import re
import reprlib
from math import inf
from typing import Any, Final

import cython

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.kernel.anchors import is_percent
from pxengine.kernel.flags import DOCKED, FIT_X, GROW_X, LIMIT
from pxengine.kernel.marks import mark_moved, mark_resized
from pxengine.kernel.schema import Anchors, Handle, Record
from pxengine.kernel.store import NO_ANCHORS, STORE, live, own_extras
from pxengine.kernel.values import (
    alignment,
    alignment_name,
    coordinate,
    is_several,
    length,
    one_or_four,
    pair,
    positive,
    sides,
    vec2,
)

_PERCENTAGE = re.compile(r"[0-9]*\.?[0-9]+(e-[0-9]+)?%")

# For each axis: anchor_min, anchor_max, pivot.
_START, _MIDDLE, _END, _ALL = (0.0, 0.0, 0.0), (0.5, 0.5, 0.5), (1.0, 1.0, 1.0), (0.0, 1.0, 0.5)
DOCKS = {
    "top-left": (_START, _START),
    "top": (_MIDDLE, _START),
    "top-right": (_END, _START),
    "left": (_START, _MIDDLE),
    "center": (_MIDDLE, _MIDDLE),
    "right": (_END, _MIDDLE),
    "bottom-left": (_START, _END),
    "bottom": (_MIDDLE, _END),
    "bottom-right": (_END, _END),
    "top-wide": (_ALL, _START),
    "center-wide": (_ALL, _MIDDLE),
    "bottom-wide": (_ALL, _END),
    "left-tall": (_START, _ALL),
    "center-tall": (_MIDDLE, _ALL),
    "right-tall": (_END, _ALL),
    "fill": (_ALL, _ALL),
}
_DOCK_NAMES = {preset: name for name, preset in DOCKS.items()}
_DOCKED: Final[dict[str, Any]] = {
    name: (Anchors(x[0], y[0], x[1], y[1]) if x[1] or y[1] else NO_ANCHORS, x[2], y[2])
    for name, (x, y) in DOCKS.items()
}


def get_position(handle: Handle, /) -> Any:
    """The pivot's offset from the anchor point, in the parent's pixels."""
    row = live(handle).row
    return vec2(STORE.x[row], STORE.y[row])


def set_position(handle: Handle, value: Any, /) -> None:
    x, y = pair("position", value, -LIMIT)
    move_to(live(handle).row, x, y)


@cython.cfunc
def move_to(row: int, x: float, y: float) -> None:
    if STORE.x[row] != x or STORE.y[row] != y:
        STORE.x[row], STORE.y[row] = x, y
        mark_moved(row)


def get_x(handle: Handle, /) -> float:
    """`position.x`."""
    return float(STORE.x[live(handle).row])


def set_x(handle: Handle, value: Any, /) -> None:
    x, row = coordinate("x", value), live(handle).row
    move_to(row, x, STORE.y[row])


def get_y(handle: Handle, /) -> float:
    """`position.y`."""
    return float(STORE.y[live(handle).row])


def set_y(handle: Handle, value: Any, /) -> None:
    y, row = coordinate("y", value), live(handle).row
    move_to(row, STORE.x[row], y)


def get_rotation(handle: Handle, /) -> float:
    """Degrees clockwise about the pivot."""
    return float(STORE.rotation[live(handle).row])


def set_rotation(handle: Handle, value: Any, /) -> None:
    degrees = coordinate("rotation", value)
    rotate_to(live(handle).row, degrees)


@cython.cfunc
def rotate_to(row: int, degrees: float) -> None:
    if STORE.rotation[row] != degrees:
        STORE.rotation[row] = degrees
        mark_moved(row)


def get_scale(handle: Handle, /) -> Any:
    """Scale about the pivot: a pair, or one number for both axes. A negative one mirrors."""
    row = live(handle).row
    return vec2(STORE.scale_x[row], STORE.scale_y[row])


def set_scale(handle: Handle, value: Any, /) -> None:
    if is_several(value) or (
        not isinstance(value, (float, int, str)) and hasattr(value, "__iter__") and not hasattr(value, "ndim")
    ):
        x, y = pair("scale", value, -LIMIT)
    else:
        x = y = coordinate("scale", value)
    scale_to(live(handle).row, x, y)


@cython.cfunc
def scale_to(row: int, x: float, y: float) -> None:
    if STORE.scale_x[row] != x or STORE.scale_y[row] != y:
        STORE.scale_x[row], STORE.scale_y[row] = x, y
        mark_moved(row)


@cython.cfunc
def _extent(node: Record, axis: int) -> Any:
    word = node.flags >> axis
    if is_percent(node, axis):
        return f"{node.extras.percent[axis]:.12g}%"
    return node.size[axis] if node.size[axis] or not word & (FIT_X | GROW_X) else "fit" if word & FIT_X else "grow"


@cython.cfunc
def _word(name: str, value: Any) -> int:
    """The flag that a width or height has on the x axis; 0 if it is no word."""
    if not isinstance(value, str):
        return 0
    if value.endswith("%"):
        _percent(name, value)
        return FIT_X | GROW_X
    if value != "fit" and value != "grow":
        hint = suggest(value, ("fit", "grow"))
        raise TypeError(f'{name} must be a number, "fit" or "grow", or a percentage, not {reprlib.repr(value)}{hint}')
    return FIT_X if value == "fit" else GROW_X


@cython.cfunc
def _percent(name: str, value: Any) -> float:
    if not _PERCENTAGE.fullmatch(value) or not 0 < float(value.removesuffix("%")) <= 1e6:
        raise ValueError(f'{name} must be a percentage above 0, such as "50%", not {reprlib.repr(value)}')
    return float(value.removesuffix("%"))


@cython.cfunc
def _set_extent(handle: Handle, axis: int, number: float, word: int, value: Any) -> None:
    percent = _percent("size", value) if word == FIT_X | GROW_X else 0.0
    node = live(handle)
    if percent and percent != node.extras.percent[axis]:
        own_extras(node).percent[axis] = percent
        mark_resized(node.row)
    resize_to(node, axis, number, word)


@cython.cfunc
def resize_to(node: Record, axis: int, number: float, word: int) -> None:
    flags: int = node.flags & ~((FIT_X | GROW_X) << axis) | word << axis
    if number != node.size[axis] or flags != node.flags:
        node.size[axis], node.flags = number, flags
        mark_resized(node.row)


def get_size(handle: Handle, /) -> Any:
    """`width` and `height`, as asked for; `local_size` is the outcome. One word sets both."""
    node = live(handle)
    return vec2(_extent(node, 0), _extent(node, 1))


def set_size(handle: Handle, value: Any, /) -> None:
    both = (value, value) if type(value) is str else value
    if isinstance(both, (tuple, list)) and len(both) == 2 and (type(both[0]) is str or type(both[1]) is str):
        width, height = both
        across, down = _word("size", width), _word("size", height)
        x, y = 0.0 if across else coordinate("size", width), 0.0 if down else coordinate("size", height)
        _set_extent(handle, 0, x, across, width)
        _set_extent(handle, 1, y, down, height)
    else:
        x, y = pair("size", value, -LIMIT)
        node = live(handle)
        resize_to(node, 0, x, 0)
        resize_to(node, 1, y, 0)


def get_width(handle: Handle, /) -> Any:
    """A number, `"fit"` (that of the content), `"grow"` (a share of the parent's) or a percentage, such as `"50%"`.

    On a stretched axis a number is added to the stretch.
    """
    return _extent(live(handle), 0)


def set_width(handle: Handle, value: Any, /) -> None:
    word = _word("width", value)
    number = 0.0 if word else coordinate("width", value)
    _set_extent(handle, 0, number, word, value)


def get_height(handle: Handle, /) -> Any:
    """A number, `"fit"`, `"grow"` or a percentage, as for `width`."""
    return _extent(live(handle), 1)


def set_height(handle: Handle, value: Any, /) -> None:
    word = _word("height", value)
    number = 0.0 if word else coordinate("height", value)
    _set_extent(handle, 1, number, word, value)


def get_grow(handle: Handle, /) -> float | None:
    """The node's weight among siblings that grow; None counts as 1. Alone, it grows along a row or column."""
    return live(handle).extras.grow or None


def set_grow(handle: Handle, value: Any, /) -> None:
    weight = 0.0 if value is None else positive("grow", value, LIMIT)
    if weight and not 1e-6 <= weight <= 1e6:
        check.number("grow", weight, 1e-6, 1e6)
    node = live(handle)
    if weight != node.extras.grow:
        own_extras(node).grow = weight
        mark_resized(node.row)


def get_align_self(handle: Handle, /) -> Any:
    """Overrides its container's `align` for this node, unless None."""
    extras = live(handle).extras
    return None if extras.align_self[0] < 0 else alignment_name(extras.align_self[0], extras.align_self[1])


def set_align_self(handle: Handle, value: Any, /) -> None:
    x = y = -1.0
    if value is not None:
        x, y = alignment("align_self", value)
    node = live(handle)
    if x != node.extras.align_self[0] or y != node.extras.align_self[1]:
        own_extras(node).align_self = [x, y]
        mark_resized(node.row)


def get_pivot(handle: Handle, /) -> Any:
    """The point of the node, as fractions of its size, that is placed, turned and scaled about."""
    node = live(handle)
    return vec2(node.pivot[0], node.pivot[1])


def set_pivot(handle: Handle, value: Any, /) -> None:
    x, y = pair("pivot", value, -LIMIT)
    pivot_to(live(handle), x, y)


@cython.cfunc
def pivot_to(node: Record, x: float, y: float) -> None:
    if x != node.pivot[0] or y != node.pivot[1]:
        node.pivot[0], node.pivot[1] = x, y
        mark_resized(node.row)


@cython.cfunc
def anchor_to(node: Record, low_x: float, low_y: float, high_x: float, high_y: float) -> None:
    old = node.anchors
    if low_x != old.low[0] or low_y != old.low[1] or high_x != old.high[0] or high_y != old.high[1]:
        anchors: Anchors = Anchors.__new__(Anchors)  # its constructor would want the numbers as Python objects
        anchors.low = [low_x, low_y]
        anchors.high = [high_x, high_y]
        node.anchors = anchors if low_x or low_y or high_x or high_y else NO_ANCHORS
        mark_resized(node.row)


def get_anchor(handle: Handle, /) -> Any:
    """The point of the parent, as fractions of its size, that `position` counts from. It sets both anchors."""
    return handle.anchor_min  # type: ignore[attr-defined]


def set_anchor(handle: Handle, value: Any, /) -> None:
    x, y = pair("anchor", value, -LIMIT)
    anchor_to(live(handle), x, y, x, y)


def get_anchor_min(handle: Handle, /) -> Any:
    """The top left of the part of the parent that the node stretches with, as fractions."""
    anchors = live(handle).anchors
    return vec2(anchors.low[0], anchors.low[1])


def set_anchor_min(handle: Handle, value: Any, /) -> None:
    x, y = pair("anchor_min", value, -LIMIT)
    node = live(handle)
    anchor_to(node, x, y, node.anchors.high[0], node.anchors.high[1])


def get_anchor_max(handle: Handle, /) -> Any:
    """The bottom right of the part of the parent that the node stretches with, as fractions."""
    anchors = live(handle).anchors
    return vec2(anchors.high[0], anchors.high[1])


def set_anchor_max(handle: Handle, value: Any, /) -> None:
    x, y = pair("anchor_max", value, -LIMIT)
    node = live(handle)
    anchor_to(node, node.anchors.low[0], node.anchors.low[1], x, y)


def get_dock(handle: Handle, /) -> str | None:
    """Anchors and pivot by name, such as `"top-right"` or `"bottom-wide"`. None if they match none, or if undocked.

    In a container, a docked node floats over the others and takes no room.
    """
    node = live(handle)
    across = node.anchors.low[0], node.anchors.high[0], node.pivot[0]
    down = node.anchors.low[1], node.anchors.high[1], node.pivot[1]
    name = _DOCK_NAMES.get((across, down))
    return None if name == "top-left" and not node.flags & DOCKED else name


def set_dock(handle: Handle, value: Any, /) -> None:
    name = "top-left" if value is None else value
    if type(name) is not str or name not in _DOCKED:
        name = str.__str__(check.choice("dock", name, DOCKS))
    keeps_anchors = value is None and get_dock(handle) is None
    node, docked = live(handle), DOCKED if value is not None and name == "top-left" else 0
    anchors, x, y = _DOCKED[name]
    if node.flags & DOCKED != docked or not (keeps_anchors or node.anchors is anchors):
        node.flags = node.flags & ~DOCKED | docked
        mark_resized(node.row)
    if not keeps_anchors:
        node.anchors = anchors
        pivot_to(node, x, y)


def get_margin(handle: Handle, /) -> Any:
    """Room kept around the node: one number, (x, y), or (left, top, right, bottom).

    It insets the parent's edges for an anchored node, and keeps neighbours away in a container.
    """
    extras = live(handle).extras
    return one_or_four(extras.margin_low[0], extras.margin_low[1], extras.margin_high[0], extras.margin_high[1])


def set_margin(handle: Handle, value: Any, /) -> None:
    left, top, right, bottom = sides("margin", value, -LIMIT)
    node = live(handle)
    old = node.extras
    if (
        left != old.margin_low[0]
        or top != old.margin_low[1]
        or right != old.margin_high[0]
        or bottom != old.margin_high[1]
    ):
        own_extras(node).margin_low = [left, top]
        node.extras.margin_high = [right, bottom]
        mark_resized(node.row)


def get_aspect_ratio(handle: Handle, /) -> float | None:
    """Width over height, or None. One axis follows the other; with both given, the box shrinks to fit them."""
    return live(handle).extras.aspect_ratio or None


def set_aspect_ratio(handle: Handle, value: Any, /) -> None:
    ratio, node = 0.0 if value is None else positive("aspect_ratio", value, LIMIT), live(handle)
    if ratio != node.extras.aspect_ratio:
        own_extras(node).aspect_ratio = ratio
        mark_resized(node.row)


@cython.cfunc
def _set_least(handle: Handle, axis: int, least: float) -> None:
    node = live(handle)
    if least != node.extras.min_size[axis]:
        own_extras(node).min_size[axis] = least
        mark_resized(node.row)


@cython.cfunc
def _set_most(handle: Handle, axis: int, most: float) -> None:
    node = live(handle)
    if most != node.extras.max_size[axis]:
        own_extras(node).max_size[axis] = most
        mark_resized(node.row)


@cython.cfunc
def _limit(name: str, value: Any) -> float:
    most = LIMIT if value is None or (isinstance(value, float) and value == inf) else length(name, value)
    return inf if most == LIMIT else most


def get_min_size(handle: Handle, /) -> Any:
    """The least `local_size`. It wins over `max_size`."""
    extras = live(handle).extras
    return vec2(extras.min_size[0], extras.min_size[1])


def set_min_size(handle: Handle, value: Any, /) -> None:
    x, y = pair("min_size", value, 0.0)
    _set_least(handle, 0, x)
    _set_least(handle, 1, y)


def get_max_size(handle: Handle, /) -> Any:
    """The greatest `local_size`; infinity, or None, for no limit. Text wraps at it."""
    extras = live(handle).extras
    return vec2(extras.max_size[0], extras.max_size[1])


def set_max_size(handle: Handle, value: Any, /) -> None:
    both = (None, None) if value is None else value
    if is_several(both):
        both = [LIMIT if side is None or side == inf else side for side in both]
    x, y = pair("max_size", both, 0.0)
    _set_most(handle, 0, inf if x == LIMIT else x)
    _set_most(handle, 1, inf if y == LIMIT else y)


def get_min_width(handle: Handle, /) -> float:
    """`min_size.x`."""
    return live(handle).extras.min_size[0]


def set_min_width(handle: Handle, value: Any, /) -> None:
    _set_least(handle, 0, length("min_width", value))


def get_min_height(handle: Handle, /) -> float:
    """`min_size.y`."""
    return live(handle).extras.min_size[1]


def set_min_height(handle: Handle, value: Any, /) -> None:
    _set_least(handle, 1, length("min_height", value))


def get_max_width(handle: Handle, /) -> float:
    """`max_size.x`."""
    return live(handle).extras.max_size[0]


def set_max_width(handle: Handle, value: Any, /) -> None:
    _set_most(handle, 0, _limit("max_width", value))


def get_max_height(handle: Handle, /) -> float:
    """`max_size.y`."""
    return live(handle).extras.max_size[1]


def set_max_height(handle: Handle, value: Any, /) -> None:
    _set_most(handle, 1, _limit("max_height", value))


def set_content_size(handle: Handle, width: float, height: float) -> None:
    """Give a node with no text, image or flex items the size that it takes where nothing else decides."""
    node = live(handle)
    if width != node.content[0] or height != node.content[1]:
        node.content[0], node.content[1] = width, height
        mark_resized(node.row)
