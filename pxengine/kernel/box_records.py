"""Box styles as the shader reads them. Nodes that share a style share its record."""

from __future__ import annotations

from math import floor
from typing import Any, Final

import cython

from pxengine.gpu.layouts import F_BOXES, F_DECOR, F_FILLS, F_SHADOWS, F_VECTORS
from pxengine.kernel.c_types import Point
from pxengine.kernel.flags import (
    ALPHA_CUTOFF,
    BORDER_COLOR,
    BORDER_WIDTH,
    FILL_AMOUNT,
    FILL_CLOCKWISE,
    FILL_MODE,
    FILL_ORIGIN,
    FROM_BOTTOM,
    FROM_CENTER,
    FROM_LEFT,
    FROM_RIGHT,
    FROM_TOP,
    GRADIENT,
    GRADIENT_ANGLE,
    HORIZONTAL,
    IMAGE_FIT,
    RADIAL,
    RADIUS,
    SHADOW_BLUR,
    SHADOW_COLOR,
    SHADOW_OFFSET,
    SHADOW_SPREAD,
    SLICES,
    TEXEL_SIZE,
    UV_REPEAT,
    UV_SCROLL,
)
from pxengine.kernel.schema import BoxStyle
from pxengine.kernel.tables import DrawTables

_COVER: Final = 3  # as `BoxStyle.values` holds that fit


@cython.cfunc
def _has_shadow(style: BoxStyle) -> bool:
    soft: bool = style.values[SHADOW_BLUR] != 0 or style.values[SHADOW_SPREAD] != 0
    offset: bool = style.values[SHADOW_OFFSET] != 0 or style.values[SHADOW_OFFSET + 1] != 0
    return (soft or offset) and style.values[SHADOW_COLOR] >= 0x1000000


@cython.cfunc
def is_decorated(style: BoxStyle | None) -> bool:
    """Whether a box shows even if its colour is clear."""
    if style is None:
        return False
    fades: bool = style.values[GRADIENT] >= 0 or style.gradient is not None
    return fades or style.values[BORDER_WIDTH] > 0 or _has_shadow(style)


@cython.cfunc
def _only_fits(style: BoxStyle) -> bool:
    """Whether it does no more than stretch, contain or cover an image, which the vertex shader does alone."""
    v = style.values
    rounded: bool = v[RADIUS] + v[RADIUS + 1] + v[RADIUS + 2] + v[RADIUS + 3] > 0
    wraps: bool = v[UV_REPEAT] != 1 or v[UV_REPEAT + 1] != 1 or v[UV_SCROLL] != 0 or v[UV_SCROLL + 1] != 0
    return not (is_decorated(style) or rounded or wraps or v[FILL_MODE] or v[ALPHA_CUTOFF] or v[IMAGE_FIT] > _COVER)


@cython.ccall
def style_features(style: BoxStyle) -> int:
    if _only_fits(style):
        return F_BOXES
    features = F_BOXES | F_DECOR | (F_VECTORS if style.gradient is not None else 0)
    return features | (F_SHADOWS if _has_shadow(style) else 0) | (F_FILLS if style.values[FILL_MODE] else 0)


@cython.ccall
def use_style(tables: DrawTables, style: BoxStyle | None, old_slot: int, swapped: bool) -> int:
    """The slot of a style's record, for a box that had `old_slot`, or 0. `swapped` mirrors its corners."""
    key: Any = (style,) if swapped else style
    if style is not None and (key is tables.style_in[old_slot] or (swapped and key == tables.style_in[old_slot])):
        _write(tables, style, old_slot, swapped)
        return old_slot
    release_style(tables, old_slot)
    if style is None:
        return 0
    slot: int = tables.slot_of_style.get(key, 0)
    if not slot:
        slot = tables.slot_of_style[key] = tables.style_slots.claim()
        if slot == len(tables.style_in):
            tables.style_in.append(None)
            tables.style_users.push(0)
            tables.reserve(tables.styles, slot + 1)
        tables.style_in[slot] = key
        _write(tables, style, slot, swapped)
    tables.style_users.items[slot] += 1
    return slot


@cython.ccall
def release_style(tables: DrawTables, slot: int) -> None:
    if slot:
        tables.style_users.items[slot] -= 1
        if not tables.style_users.items[slot]:
            del tables.slot_of_style[tables.style_in[slot]]
            tables.style_in[slot] = None
            tables.style_slots.free.push(slot)


@cython.cfunc
def _fill_span(style: BoxStyle) -> Point:
    mode, side, amount = style.values[FILL_MODE], style.values[FILL_ORIGIN], style.values[FILL_AMOUNT]
    if not mode:
        return 0.0, 1.0
    if mode == RADIAL:
        origin = 0.25 if side == FROM_RIGHT else 0.5 if side == FROM_BOTTOM else 0.75 if side == FROM_LEFT else 0.0
        if style.values[FILL_CLOCKWISE]:
            return origin, origin + amount
        return origin - amount, origin
    at_end: bool = side == FROM_RIGHT if mode == HORIZONTAL else side != FROM_TOP
    origin = 0.5 if side == FROM_CENTER else 1.0 if at_end else 0.0
    return origin * (1 - amount), origin * (1 - amount) + amount


@cython.cfunc
def _write(tables: DrawTables, style: BoxStyle, slot: int, swapped: bool) -> None:
    v, at = style.values, tables.style_at
    fades: bool = v[GRADIENT] >= 0
    fill_from, fill_to = _fill_span(style)
    tables.styles.begin(slot)
    at[slot].radius0, at[slot].radius1 = v[RADIUS + swapped], v[RADIUS + 1 - swapped]
    at[slot].radius2, at[slot].radius3 = v[RADIUS + 2 + swapped], v[RADIUS + 3 - swapped]
    at[slot].border_color, at[slot].gradient = word(v[BORDER_COLOR]), word(v[GRADIENT] if fades else 4294967295.0)
    at[slot].shadow_color = word(v[SHADOW_COLOR]) if _has_shadow(style) else 0
    at[slot].flags = fades | word(v[FILL_MODE]) << 1 | word(max(v[IMAGE_FIT] - 1, 0.0)) << 3
    at[slot].border_width, at[slot].gradient_angle = v[BORDER_WIDTH], v[GRADIENT_ANGLE]
    at[slot].shadow_x, at[slot].shadow_y = v[SHADOW_OFFSET], v[SHADOW_OFFSET + 1]
    at[slot].shadow_blur, at[slot].shadow_spread = v[SHADOW_BLUR], v[SHADOW_SPREAD]
    at[slot].fill_from, at[slot].fill_to = fill_from, fill_to
    at[slot].slice0, at[slot].slice1 = v[SLICES], v[SLICES + 1]
    at[slot].slice2, at[slot].slice3 = v[SLICES + 2], v[SLICES + 3]
    at[slot].repeat_x, at[slot].repeat_y = v[UV_REPEAT], v[UV_REPEAT + 1]
    at[slot].scroll_x = v[UV_SCROLL] - floor(v[UV_SCROLL])
    at[slot].scroll_y = v[UV_SCROLL + 1] - floor(v[UV_SCROLL + 1])
    at[slot].alpha_cutoff, at[slot].texel_size = v[ALPHA_CUTOFF], v[TEXEL_SIZE]
    at[slot].drawing = at[slot].serial = 0
    if style.gradient is not None:
        at[slot].drawing, at[slot].serial = style.gradient.px_flood.address, style.gradient.px_flood.serial
    tables.styles.end(slot)


@cython.cfunc
def word(value: float) -> int:
    return int(value)
