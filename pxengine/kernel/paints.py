"""A theme's style, checked once and then given to any number of nodes, each in one call."""

from __future__ import annotations

import weakref
from typing import Any, Final

import cython

from pxengine.kernel.appearance import color_to
from pxengine.kernel.box_styles import DEFAULT_STYLE, corners_changed, make_style, style_to_edit
from pxengine.kernel.c_types import Rect
from pxengine.kernel.flags import (
    DRAWS,
    FILL_CLOCKWISE,
    FILL_MODE,
    IS_BOX,
    IS_IMAGE,
    STALE_BOX,
    WEARS_PAINT,
)
from pxengine.kernel.marks import mark_resized, mark_stale
from pxengine.kernel.pictures import image_style
from pxengine.kernel.schema import BoxStyle, Handle, Record
from pxengine.kernel.store import STORE, live
from pxengine.kernel.text_properties import label_of, restyle_text, set_color, zoom_to
from pxengine.kernel.values import color_word, sides

_BOX_KEYS = (
    "radius", "border_width", "border_color", "gradient", "gradient_angle",
    "shadow_color", "shadow_offset", "shadow_blur", "shadow_spread",
)  # fmt: skip
_MAX_TEXT_STYLES: Final = 64


@cython.final
@cython.cclass
class Paint:
    """A `PxStyle` in the kernel's terms."""

    box: BoxStyle
    color: int
    skin: Any
    frame: int
    blurs: bool
    padding: Rect
    gap: float
    font: Any
    font_size: float
    text_color: Any
    text_word: int
    with_font: dict[int, Any]  # by the id of a `TextStyle`: a weak reference to it, and the same in this font

    def __init__(self, style: Any) -> None:
        values = {key: getattr(style, key) for key in _BOX_KEYS}
        if style.skin is not None:
            values.update(image_style(style.skin, None, style.nine_slice))
        self.box, self.color = make_style(values), color_word("color", style.color)
        self.skin, self.frame = style.skin, 0 if style.skin is None else style.skin.px_id
        self.blurs = style.backdrop_blur != 0
        self.padding, self.gap = sides("padding", style.padding, 0.0), style.gap
        self.font, self.font_size, self.with_font = style.font, style.font_size, {}
        self.text_color, self.text_word = style.text_color, color_word("text_color", style.text_color)


@cython.cfunc
def paint_of(style: Any) -> Paint:
    made: dict[str, Any] = style.px_made
    paint: Paint = made.get("paint") or made.setdefault("paint", Paint(style))
    return paint


def paint_box(handle: Handle, style: Any) -> None:
    """Have a plain node or a container draw a style's box. Its size, fill mask and hit area stay as they are."""
    give_box(handle, paint_of(style))


@cython.cfunc
def give_box(handle: Handle, paint: Paint) -> None:
    node = live(handle)
    if node.label is not None:  # a widget that is text too draws only that
        return
    old = node.style or DEFAULT_STYLE
    node.style = paint.box
    for index in range(FILL_MODE, FILL_CLOCKWISE + 1):
        if old.values[index] != paint.box.values[index]:
            style_to_edit(node).values[index] = old.values[index]
    node.flags = node.flags & ~IS_IMAGE | IS_BOX | WEARS_PAINT | (IS_IMAGE if paint.frame else 0)
    STORE.state[node.row] |= DRAWS
    STORE.frame[node.row] = paint.frame
    color_to(node.row, paint.color)
    mark_stale(node.row, STALE_BOX)
    corners_changed(node)
    node.image = paint.skin  # last, as dropping the old one runs its finalizer


def set_box_color(handle: Handle, value: Any, /) -> None:
    """Recolour a painted box, which has no quad while it is clear."""
    word = color_word("color", value)
    row = live(handle).row
    color_to(row, word)
    mark_stale(row, STALE_BOX)


@cython.cfunc
def give_spacing(handle: Handle, paint: Paint) -> None:
    """Give a container a style's padding and gap."""
    node: Record = live(handle)
    if node.space is None or node.space.flex is None:
        raise TypeError(f"{handle!r} is not a container")
    flex, gap = node.space.flex, paint.gap
    left, top, right, bottom = paint.padding
    same = left == flex.padding_low[0] and top == flex.padding_low[1] and gap == flex.gap[0] and gap == flex.gap[1]
    if not (same and right == flex.padding_high[0] and bottom == flex.padding_high[1]):
        flex.padding_low = [left, top]
        flex.padding_high = [right, bottom]
        flex.gap = [gap, gap]
        mark_resized(node.row)


@cython.ccall
def paint_text(handle: Handle, style: Any) -> None:
    """Give a label a style's font, size and text colour."""
    paint, text_style = paint_of(style), label_of(handle).own_style
    if text_style.font is not paint.font:
        restyle_text(handle, _with_font(paint, text_style))
    label = label_of(handle)
    zoom_to(handle.px_record, label, paint.font_size)
    if label.paint is None:
        color_to(handle.px_record.row, paint.text_word)
    else:
        set_color(handle, paint.text_color)


@cython.cfunc
def _with_font(paint: Paint, style: Any) -> Any:
    known = paint.with_font.get(id(style))
    if known is None or known[0]() is not style:
        if len(paint.with_font) >= _MAX_TEXT_STYLES:
            paint.with_font.clear()
        known = paint.with_font[id(style)] = weakref.ref(style), style.changed("font", paint.font)
    return known[1]
