"""The properties that live in a node's `BoxStyle`. A plain box has none, and costs nothing for it."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel import flags
from pxengine.kernel.c_types import Public, Rect
from pxengine.kernel.flags import CLIPS, LIMIT, RADIUS, STALE_BOX, STYLE_VALUES
from pxengine.kernel.marks import mark_moved, mark_stale
from pxengine.kernel.schema import BoxStyle, Record
from pxengine.kernel.store import live, tree_at
from pxengine.kernel.values import (
    choice,
    color_word,
    coordinate,
    flag,
    fraction,
    length,
    pair,
    positive,
    rgba,
    sides,
    vec2,
)
from pxengine.vectors.gradient import PxGradient

# What a field holds.
_LENGTH: Final = 0
_COORDINATE: Final = 1
_FRACTION: Final = 2
_POSITIVE: Final = 3
_FLAG: Final = 4
_COLOR: Final = 5
_GRADIENT: Final = 6  # a colour, a `PxGradient` or None
_CHOICE: Final = 7
_POINT: Final = 8
_SIDES: Final = 9

DEFAULT_STYLE: Final[BoxStyle] = BoxStyle()


@cython.cclass
class Field:
    """Reads and writes one property."""

    name: Public[str]
    index: int  # in `BoxStyle.values`, as is:
    count: int
    holds: int
    options: tuple[str, ...]

    def __init__(self, name: str, index: int, holds: int, default: Any, doc: str, options: Any = ()) -> None:
        self.name, self.index, self.holds, self.options = name, index, holds, options
        self.count = 4 if holds == _SIDES else 2 if holds == _POINT else 1
        setattr(self, "__doc__", doc)  # noqa: B010 (Cython would look for a field)
        self.store(DEFAULT_STYLE, self.parse(name, default), default)

    def __get__(self, instance: Any, owner: Any) -> Any:
        if instance is None:
            return self
        return self.read(live(instance).style or DEFAULT_STYLE)

    def __set__(self, instance: Any, value: Any) -> None:
        numbers = self.parse(self.name, value)
        node = live(instance)
        if not self.is_in(node.style or DEFAULT_STYLE, numbers, value):
            self.store(style_to_edit(node), numbers, value)
            if self.index == RADIUS:
                corners_changed(node)

    @cython.cfunc
    def parse(self, name: str, value: Any) -> Rect:
        holds, y = self.holds, 0.0
        x: float
        if holds == _SIDES:
            return sides(name, value, 0.0)
        if holds == _POINT:
            x, y = pair(name, value, -LIMIT)
        elif holds == _GRADIENT and (value is None or isinstance(value, PxGradient)):
            x = -1
        elif holds == _COLOR or holds == _GRADIENT:
            x = color_word(name, value)
        elif holds == _CHOICE:
            x = 0 if value is None else choice(name, value, self.options) + 1
        elif holds == _FLAG:
            x = flag(name, value)
        elif holds == _POSITIVE:
            x = positive(name, value, LIMIT)
        elif holds == _FRACTION:
            x = fraction(name, value)
        else:
            x = length(name, value) if holds == _LENGTH else coordinate(name, value)
        return x, y, 0.0, 0.0

    @cython.cfunc
    def is_in(self, style: BoxStyle, numbers: Rect, value: Any) -> bool:
        at, count = self.index, self.count
        if style.values[at] != numbers[0] or (count > 1 and style.values[at + 1] != numbers[1]):
            return False
        if count > 2 and (style.values[at + 2] != numbers[2] or style.values[at + 3] != numbers[3]):
            return False
        if self.holds == _GRADIENT:
            return style.gradient is (value if numbers[0] < 0 else None)
        return at != RADIUS or style.values[RADIUS + 4] == isinstance(value, (tuple, list))

    @cython.cfunc
    def store(self, style: BoxStyle, numbers: Rect, value: Any) -> None:
        at = self.index
        style.values[at] = numbers[0]
        if self.count > 1:
            style.values[at + 1] = numbers[1]
        if self.count > 2:
            style.values[at + 2], style.values[at + 3] = numbers[2], numbers[3]
        if self.holds == _GRADIENT:
            style.gradient = value if numbers[0] < 0 else None
        if at == RADIUS:
            uneven = not numbers[0] == numbers[1] == numbers[2] == numbers[3]
            style.values[RADIUS + 4] = uneven or isinstance(value, (tuple, list))

    @cython.cfunc
    def read(self, style: BoxStyle) -> Any:
        at, holds, first = self.index, self.holds, style.values[self.index]
        if holds == _SIDES and (at != RADIUS or style.values[RADIUS + 4]):
            return first, style.values[at + 1], style.values[at + 2], style.values[at + 3]
        if holds == _POINT:
            return vec2(first, style.values[at + 1])
        if holds == _COLOR or holds == _GRADIENT:
            return style.gradient if first < 0 else rgba(int(first))
        if holds == _CHOICE:
            return self.options[int(first) - 1] if first else None
        if holds == _FLAG:
            return first != 0
        return first


class StyleField(Field):
    """A property of rects and images. Unlike its base, it has room for a docstring of its own."""


@cython.cfunc
def _copy(old: BoxStyle) -> BoxStyle:
    new = BoxStyle()
    if not cython.compiled:  # in C the field is an array already
        new.values = [0.0] * STYLE_VALUES
    for index in range(STYLE_VALUES):
        new.values[index] = old.values[index]
    new.gradient = old.gradient
    return new


@cython.cfunc
def style_to_edit(node: Record) -> BoxStyle:
    """A style that is the node's alone, marked to be drawn again."""
    style = node.style
    if style is None or style.shared:
        style = node.style = _copy(style or DEFAULT_STYLE)
    mark_stale(node.row, STALE_BOX)
    return style


@cython.cfunc
def corners_changed(node: Record) -> None:
    tree = tree_at(node.row)
    if node.flags & CLIPS:
        mark_moved(node.row)
    elif tree is not None:
        tree.hit_version += 1  # hit tests mind corners


def make_style(values: dict[str, Any]) -> BoxStyle:
    """A style that any number of boxes can share, from values for some of `FIELDS`."""
    style = _copy(DEFAULT_STYLE)
    for name, value in values.items():
        field: Field = FIELDS[name]
        field.store(style, field.parse(name, value), value)
    style.shared = True
    return style


def clean_field(field_name: str, name: str, value: Any) -> Any:
    """A value as one of `FIELDS` would read it back. An error calls it `name`."""
    field: Field = FIELDS[field_name]
    style = _copy(DEFAULT_STYLE)
    field.store(style, field.parse(name, value), value)
    return field.read(style)


if not cython.compiled:
    DEFAULT_STYLE.values = [0.0] * STYLE_VALUES

_ALL: list[Any] = [
    ("radius", flags.RADIUS, _SIDES, 0,
     "Corner radius: one number, or four clockwise from the top left. At most half the shorter side."),
    ("border_width", flags.BORDER_WIDTH, _LENGTH, 0, "The width of the border, which lies inside the box."),
    ("border_color", flags.BORDER_COLOR, _COLOR, (255, 255, 255), "The border's colour."),
    ("gradient", flags.GRADIENT, _GRADIENT, None,
     "The colour that `color` fades to across the box; or a `PxGradient`, which takes the place of both; or None."),
    ("gradient_angle", flags.GRADIENT_ANGLE, _COORDINATE, 90,
     "Degrees clockwise: 0 runs left to right, 90 top to bottom."),
    ("shadow_color", flags.SHADOW_COLOR, _COLOR, (0, 0, 0, 160), "The shadow's colour; translucent black by default."),
    ("shadow_offset", flags.SHADOW_OFFSET, _POINT, (0, 0),
     "Where the shadow falls. An offset, blur or spread turns it on."),
    ("shadow_blur", flags.SHADOW_BLUR, _LENGTH, 0, "The shadow's blur radius, as in CSS."),
    ("shadow_spread", flags.SHADOW_SPREAD, _COORDINATE, 0, "How much larger than the box the shadow is on each side."),
    ("fill_mode", flags.FILL_MODE, _CHOICE, None,
     "Show only part of the box: `horizontal`, `vertical`, `radial` or None.", flags.FILL_MODES),
    ("fill_amount", flags.FILL_AMOUNT, _FRACTION, 1, "How much shows under `fill_mode`, from 0 to 1."),
    ("fill_origin", flags.FILL_ORIGIN, _CHOICE, None,
     "The side that the fill grows from; by default `left`, `bottom`, or `top` for a radial one.", flags.FILL_ORIGINS),
    ("fill_clockwise", flags.FILL_CLOCKWISE, _FLAG, True, "Which way a radial fill turns."),
    ("fit", flags.IMAGE_FIT, _CHOICE, None, "How an image meets its box.", flags.FITS),
    ("slices", flags.SLICES, _SIDES, 0, "Nine-slice borders in texels: left, top, right, bottom."),
    ("texel_size", flags.TEXEL_SIZE, _POSITIVE, 1, "Pixels in a texel of a tiled or nine-sliced image."),
    ("uv_repeat", flags.UV_REPEAT, _POINT, (1, 1), "How many times the image repeats across and down."),
    ("uv_scroll", flags.UV_SCROLL, _POINT, (0, 0), "How far the image is scrolled, in whole images; it wraps around."),
    ("alpha_cutoff", flags.ALPHA_CUTOFF, _FRACTION, 0,
     "Above 0, pixels with less alpha vanish and the rest turn opaque."),
]  # fmt: skip
FIELDS = {arguments[0]: StyleField(*arguments) for arguments in _ALL}
