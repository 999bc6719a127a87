"""The properties of rows, columns, grids and stacks."""

from __future__ import annotations

from typing import Any

import cython

from pxengine.core import check
from pxengine.kernel.flags import JUSTIFIES
from pxengine.kernel.marks import mark_resized
from pxengine.kernel.schema import Flex, Handle
from pxengine.kernel.store import live
from pxengine.kernel.values import (
    alignment,
    alignment_name,
    choice,
    flag,
    is_several,
    length,
    one_or_four,
    pair,
    sides,
    vec2,
)


@cython.cfunc
def _flex(handle: Handle) -> Flex:
    space = live(handle).space
    if space is None or space.flex is None:
        raise TypeError(f"{handle!r} is not a container")
    return space.flex


@cython.cfunc
def _edited(handle: Handle, changed: bool) -> None:
    if changed:
        mark_resized(handle.px_record.row)


def get_padding(handle: Handle, /) -> Any:
    """Room kept inside the edges: one number, (x, y), or (left, top, right, bottom). Docked children ignore it."""
    flex = _flex(handle)
    return one_or_four(flex.padding_low[0], flex.padding_low[1], flex.padding_high[0], flex.padding_high[1])


def set_padding(handle: Handle, value: Any, /) -> None:
    left, top, right, bottom = sides("padding", value, 0.0)
    flex = _flex(handle)
    _edited(handle, left != flex.padding_low[0] or top != flex.padding_low[1])
    _edited(handle, right != flex.padding_high[0] or bottom != flex.padding_high[1])
    flex.padding_low = [left, top]
    flex.padding_high = [right, bottom]


def get_align(handle: Handle, /) -> Any:
    """Where children sit across a row or column, or in their cells: `start`, `center`, `end` or `stretch`.

    `baseline` lines up the first text of those side by side. A grid or a stack also takes a pair, for x and y.
    """
    flex = _flex(handle)
    return alignment_name(flex.align[0], flex.align[1])


def set_align(handle: Handle, value: Any, /) -> None:
    x, y = alignment("align", value)
    flex = _flex(handle)
    _edited(handle, x != flex.align[0] or y != flex.align[1])
    flex.align = [x, y]


def get_gap(handle: Handle, /) -> Any:
    """Room between neighbours: one number, or (x, y)."""
    flex = _flex(handle)
    return flex.gap[0] if flex.gap[0] == flex.gap[1] else vec2(flex.gap[0], flex.gap[1])


def set_gap(handle: Handle, value: Any, /) -> None:
    if is_several(value):
        x, y = pair("gap", value, 0.0)
    else:
        x = y = length("gap", value)
    flex = _flex(handle)
    _edited(handle, x != flex.gap[0] or y != flex.gap[1])
    flex.gap = [x, y]


def get_justify(handle: Handle, /) -> str:
    """Where spare room goes along a row or column, or around a grid's columns.

    One of `start`, `center`, `end`, `space-between`, `space-around` and `space-evenly`.
    """
    return JUSTIFIES[_flex(handle).justify]


def set_justify(handle: Handle, value: Any, /) -> None:
    rule, flex = choice("justify", value, JUSTIFIES), _flex(handle)
    _edited(handle, rule != flex.justify)
    flex.justify = rule


def get_wrap(handle: Handle, /) -> bool:
    """Whether children that don't fit start a new line."""
    return _flex(handle).wraps


def set_wrap(handle: Handle, value: Any, /) -> None:
    wraps, flex = flag("wrap", value), _flex(handle)
    _edited(handle, wraps != flex.wraps)
    flex.wraps = wraps


def get_columns(handle: Handle, /) -> int:
    """How many children go in each row; 1 at first."""
    return _flex(handle).columns


def set_columns(handle: Handle, value: Any, /) -> None:
    columns: int = check.integer("columns", value, 1)
    flex = _flex(handle)
    _edited(handle, columns != flex.columns)
    flex.columns = columns


def set_kind(handle: Handle, kind: int) -> None:
    """Make a container a `ROW`, a `COLUMN`, a `GRID` or a `STACK`."""
    flex = _flex(handle)
    _edited(handle, kind != flex.kind)
    flex.kind = kind


def get_scrolls(handle: Handle) -> Any:
    flex = _flex(handle)
    return flex.scrolls[0] != 0, flex.scrolls[1] != 0


def set_scrolls(handle: Handle, across: bool, down: bool) -> None:
    """Say on which axes a container's items keep their size, however little room there is."""
    flex = _flex(handle)
    _edited(handle, across != flex.scrolls[0] or down != flex.scrolls[1])
    flex.scrolls = [across, down]
