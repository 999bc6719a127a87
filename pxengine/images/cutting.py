"""Frames from numbers that a program gives: grids and named rectangles, in the image's own pixels."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pxengine.core import check
from pxengine.images.bitmap import Box
from pxengine.images.clip import DEFAULT_DURATION, MAX_DURATION, MIN_DURATION
from pxengine.images.formats.data import MAX_FRAMES, Frame, borders_fit
from pxengine.images.image import PxImage

_OPTIONS = ("rect", "pivot", "nine_slice", "duration")


def named_frames(image: PxImage, frames: Mapping[str, Any]) -> list[Frame]:
    """Each value is a rectangle, or a mapping with `_OPTIONS`."""
    if not isinstance(frames, Mapping):
        raise TypeError(f"frames must map names to (x, y, width, height), not {reprlib.repr(frames)}")
    if not 0 < len(frames) <= MAX_FRAMES:
        raise ValueError(f"a sheet must have from 1 to {MAX_FRAMES:,} frames, not {len(frames):,}")
    return [_frame(image, check.string("a frame's name", name), value) for name, value in frames.items()]


def _frame(image: PxImage, name: str, value: Any) -> Frame:
    label = f"frame {name!r}"
    options = value if isinstance(value, Mapping) else {"rect": value}
    for key in options:
        check.choice(f"a key of {label}", key, _OPTIONS)
    x, y, width, height = box = tuple(_wholes(label, options.get("rect"), 4, -(2**31)))
    across, down = image.px_cut.size
    if not (0 <= x < x + width <= across and 0 <= y < y + height <= down):
        raise ValueError(f"{label}, {box}, must cover a pixel or more and lie inside the {across}x{down} image")
    cut = image.px_cut.part((x, y, width, height))
    if options.get("pivot") is not None:
        cut = replace(cut, pivot=check.pair(f"the pivot of {label}", options["pivot"], -1e6, 1e6))
    if options.get("nine_slice") is not None:
        borders = check.four(f"the nine_slice of {label}", options["nine_slice"], 0)
        if not borders_fit(borders, cut.size):
            raise ValueError(f"the nine_slice of {label}, {borders}, doesn't fit in {width}x{height}")
        cut = replace(cut, nine_slice=borders)
    seconds = options.get("duration", DEFAULT_DURATION)
    return Frame(
        name, image.px_bitmap, cut, check.number(f"the duration of {label}", seconds, MIN_DURATION, MAX_DURATION)
    )


def grid_boxes(
    size: tuple[int, int], cell_size: Any, columns: int | None, rows: int | None, margin: Any, spacing: Any
) -> list[Box]:
    """The whole cells of a grid, row by row."""
    if cell_size is None and columns is None and rows is None:
        raise TypeError("give cell_size, or columns and rows")
    cells = (None, None) if cell_size is None else _one_or_two("cell_size", cell_size, 1)
    margins, gaps = _one_or_two("margin", margin, 0), _one_or_two("spacing", spacing, 0)
    xs, width = _axis("columns", columns, size[0], cells[0], margins[0], gaps[0])
    ys, height = _axis("rows", rows, size[1], cells[1], margins[1], gaps[1])
    if len(xs) * len(ys) > MAX_FRAMES:
        raise ValueError(f"the grid has {len(xs) * len(ys):,} cells; the limit is {MAX_FRAMES:,}")
    return [(x, y, width, height) for y in ys for x in xs]


def _axis(name: str, count: int | None, length: int, cell: int | None, margin: int, gap: int) -> tuple[range, int]:
    count = None if count is None else check.integer(name, count, 1)
    setting = f"{length} pixels, with a margin of {margin} and spacing of {gap},"
    if cell is None:
        cell, spare = divmod(length - 2 * margin - ((count or 1) - 1) * gap, count or 1)
        if spare or cell < 1:
            raise ValueError(f"{setting} don't divide into {count or 1} equal {name}; give cell_size")
        count = count or 1
    starts = range(margin, length - cell + 1, cell + gap)  # like Tiled, this asks for no margin at the far edge
    if len(starts) < (count or 1):
        raise ValueError(f"{setting} hold {len(starts)} whole {name} of {cell}, not {count or 1}")
    return starts[:count], cell


def _one_or_two(name: str, value: Any, low: int) -> list[int]:
    return _wholes(name, value if isinstance(value, Iterable) else (value, value), 2, low)


def _wholes(name: str, value: Any, count: int, low: int) -> list[int]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be {count} whole numbers, not {reprlib.repr(value)}")
    items = [check.integer(name, int(n) if isinstance(n, float) and n.is_integer() else n, low) for n in value]
    if len(items) != count:
        raise ValueError(f"{name} must be {count} whole numbers, not {reprlib.repr(value)}")
    return items
