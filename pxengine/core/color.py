"""Colours: every spelling becomes four ints from 0 to 255, with straight alpha."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.errors import suggest

Rgba: TypeAlias = tuple[int, int, int, int]
Color: TypeAlias = str | Sequence[float]

WHITE: Rgba = (255, 255, 255, 255)
_HEX = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


def parse_color(value: Any, name: str = "color") -> Rgba:
    """Read `"#rgb"`, `"#rgba"`, `"#rrggbb"`, `"#rrggbbaa"`, a CSS name, or 3 or 4 numbers from 0 to 255."""
    if isinstance(value, str):
        return _from_text(value, name)
    try:
        items = tuple(value)
    except TypeError:
        raise TypeError(f"{name} must be a string or 3 or 4 numbers, not {reprlib.repr(value)}") from None
    if len(items) not in (3, 4):
        raise ValueError(f"{name} must be 3 or 4 numbers from 0 to 255, not {reprlib.repr(value)}")
    r, g, b, a = items if len(items) == 4 else (*items, 255)
    if type(r) is type(g) is type(b) is type(a) is int and not (r | g | b | a) >> 8:
        return r, g, b, a
    numbers = [check.number(name, item, 0, 255) for item in items]
    if 0 < max(numbers) <= 1 and any(isinstance(item, (float, np.floating)) for item in items):
        meant = tuple(round(n * 255) for n in numbers)
        raise ValueError(f"{name} takes numbers from 0 to 255, not 0 to 1: write {meant} for {items}")
    if len(numbers) == 4 and 0 < numbers[3] < 1:
        meant = tuple(round(n) for n in (*numbers[:3], numbers[3] * 255))
        raise ValueError(f"{name} takes alpha from 0 to 255, not 0 to 1: write {meant} for {items}")
    r, g, b, a = (round(n) for n in (*numbers, 255)[:4])
    return r, g, b, a


@lru_cache(maxsize=1024)
def _from_text(value: str, name: str) -> Rgba:
    if (color := color_named(value)) is None:
        raise ValueError(
            f"{name} must be '#rgb', '#rgba', '#rrggbb', '#rrggbbaa' or a CSS name, "
            f"not {reprlib.repr(value)}{suggest(value.strip(), _css().colormap)}"
        )
    return color


def _css() -> Any:
    from PIL import ImageColor

    return ImageColor


def color_named(value: str) -> Rgba | None:
    """The colour that a string spells, or None."""
    text = value.strip().lower()
    if text == "transparent":
        return 0, 0, 0, 0
    if not _HEX.fullmatch(text):
        if text not in _css().colormap:
            return None
        r, g, b = _css().getrgb(text)[:3]
        return r, g, b, 255
    digits = text[1:] if len(text) > 5 else "".join(c * 2 for c in text[1:])
    r, g, b, a = bytes.fromhex(digits.ljust(8, "f"))
    return r, g, b, a


def premultiplied(color: Rgba) -> tuple[float, float, float, float]:
    """From 0 to 1, as a framebuffer holds it."""
    r, g, b, a = (channel / 255 for channel in color)
    return r * a, g * a, b * a, a


def pack(color: Rgba) -> int:
    """The 32-bit word that shaders read: red in the low byte."""
    return color[0] | color[1] << 8 | color[2] << 16 | color[3] << 24


def unpack(word: int) -> Rgba:
    """The inverse of `pack`."""
    return word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24 & 255


def pack_many(value: Any, count: int, name: str = "color") -> Array | int:
    """Packed words for one colour, or for `count` of them: an (n, 3) or (n, 4) array, or a list of any spelling."""
    if not isinstance(value, np.ndarray) or value.ndim != 2:
        listed = isinstance(value, (list, tuple, np.ndarray))
        if not listed or (len(value) and not hasattr(value[0], "__len__")):
            return pack(parse_color(value, name))
        value = np.array([parse_color(item, name) for item in value], np.uint8).reshape(-1, 4)
    if value.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"{name} must have shape ({count}, 3) or ({count}, 4), not {value.shape}")
    if value.dtype != np.uint8 and count:
        if value.dtype.kind not in "iuf":
            raise TypeError(f"{name} must hold numbers, not {value.dtype}")
        low, high = value.min(), value.max()
        if not 0 <= low <= high <= 255:
            raise ValueError(f"{name} must be from 0 to 255, not {low} to {high}")
        if value.dtype.kind == "f" and 0 < high <= 1:
            raise ValueError(f"{name} takes numbers from 0 to 255, not 0 to 1: multiply the array by 255")
        value = np.rint(value)
    if value.shape[1] == 3:
        value = np.column_stack([value, np.full(count, 255)])
    return np.ascontiguousarray(value, np.uint8).view("<u4").reshape(count)


def checked(name: str, value: Any) -> Rgba:
    """`parse_color`, with its arguments in the order of `core.check`."""
    return parse_color(value, name)
