"""Reading what users assign. Each function takes the usual spellings itself, and leaves the rest, and every error
message, to `core`.
"""

from __future__ import annotations

from math import floor
from typing import Any, Final

import cython

from pxengine.core import check
from pxengine.core.color import pack, parse_color
from pxengine.core.vector import Vec2
from pxengine.kernel.c_types import Point, Rect
from pxengine.kernel.flags import ALIGNS, LIMIT

_MAX_NAMED: Final = 1024
_named_colors: Final[dict[str, int]] = {}
_new_tuple: Final[Any] = tuple.__new__
_VEC2: Final[Any] = Vec2
_ALIGNS: Final[tuple[str, ...]] = ALIGNS


@cython.cfunc
@cython.inline
def _plain(value: Any) -> float:
    """The number; or one past every limit if it needs a closer look."""
    if isinstance(value, float):
        number: float = value
        return number
    return _converted(value)


@cython.cfunc
def _converted(value: Any) -> float:
    if type(value) is int:
        try:
            whole: int = value  # with no float object on the way
            return whole if -LIMIT < whole < LIMIT else float(value)
        except OverflowError:
            return 2 * LIMIT
    if isinstance(value, (str, bytes, bytearray)):
        return 2 * LIMIT
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return 2 * LIMIT


@cython.cfunc
def coordinate(name: str, value: Any) -> float:
    number = _plain(value)
    return number if -LIMIT <= number <= LIMIT else check.coordinate(name, value)


@cython.cfunc
def length(name: str, value: Any) -> float:
    number = _plain(value)
    return number if 0 <= number <= LIMIT else check.length(name, value)


@cython.cfunc
def fraction(name: str, value: Any) -> float:
    number = _plain(value)
    return number if 0 <= number <= 1 else check.fraction(name, value)


@cython.cfunc
def positive(name: str, value: Any, high: float) -> float:
    number = _plain(value)
    return number if 0 < number <= high else check.positive(name, value, high)


@cython.cfunc
def integer(name: str, value: Any) -> int:
    whole: int = value if type(value) is int and -1e9 < _plain(value) < 1e9 else check.integer(name, value)
    return whole


@cython.cfunc
def flag(name: str, value: Any) -> bool:
    return value is True or (value is not False and check.flag(name, value))


@cython.cfunc
def choice(name: str, value: Any, options: tuple[str, ...]) -> int:
    """Its index among the options."""
    for index in range(len(options) if type(value) is str else 0):
        option: str = options[index]
        if option == value:
            return index
    return options.index(check.choice(name, value, options))


@cython.cfunc
def is_several(value: Any) -> bool:
    return isinstance(value, (tuple, list)) or (not isinstance(value, (float, int)) and getattr(value, "ndim", 0) > 0)


@cython.cfunc
def pair(name: str, value: Any, low: float) -> Point:
    """Two numbers from `low` to `LIMIT`."""
    x: float
    y: float
    if type(value) is tuple:
        both: tuple[Any, ...] = value
        x, y = _plain(both[0]) if len(both) == 2 else 2 * LIMIT, _plain(both[1]) if len(both) == 2 else 2 * LIMIT
        if low <= x <= LIMIT and low <= y <= LIMIT:
            return x, y
    elif not isinstance(value, (tuple, list)):
        value = value.tolist() if is_several(value) and hasattr(value, "tolist") else check.pair(name, value)
    if len(value) == 2:
        first, second = value
        x, y = _plain(first), _plain(second)
        if low <= x <= LIMIT and low <= y <= LIMIT:
            return x, y
    x, y = check.pair(name, value, low, LIMIT)
    return x, y


@cython.cfunc
def sides(name: str, value: Any, low: float) -> Rect:
    """One number, two or four, from `low` to `LIMIT`, spread to four as in CSS."""
    a = b = c = d = 2 * LIMIT
    if isinstance(value, (float, int)):
        a = b = c = d = _plain(value)
    elif type(value) is tuple and len(value) == 2:
        a = c = _plain(value[0])
        b = d = _plain(value[1])
    elif type(value) is tuple and len(value) == 4:
        a, b, c, d = _plain(value[0]), _plain(value[1]), _plain(value[2]), _plain(value[3])
    if not (low <= a <= LIMIT and low <= b <= LIMIT and low <= c <= LIMIT and low <= d <= LIMIT):
        checked: Rect = _checked_sides(name, value, low)
        return checked
    return a, b, c, d


def _checked_sides(name: str, value: Any, low: float) -> Any:
    return tuple([(check.coordinate if low else check.length)(name, side) for side in check.four(name, value)])


@cython.cfunc
def color_word(name: str, value: Any) -> int:
    """A colour in any spelling, as shaders read it."""
    word: int = -1
    if type(value) is str:
        word = _named_colors.get(value, -1)
    elif type(value) is tuple and 3 <= len(value) <= 4:
        word = _from_channels(value)
    if word < 0:
        word = pack(parse_color(value, name))
        if type(value) is str:
            if len(_named_colors) >= _MAX_NAMED:
                _named_colors.clear()
            _named_colors[value] = word
    return word


@cython.cfunc
def _from_channels(channels: tuple[Any, ...]) -> int:
    """-1 for anything that may be a mistake, such as numbers from 0 to 1, or that rounds to even."""
    word: int = 0xFF000000 if len(channels) == 3 else 0
    doubtful, greatest = False, 0.0
    for index in range(len(channels)):
        channel = _plain(channels[index])
        if not 0 <= channel <= 255 or (index == 3 and 0 < channel < 1):
            return -1
        whole: int = int(floor(channel + 0.5))
        if whole - channel == 0.5:
            return -1
        word |= whole << 8 * index
        doubtful, greatest = doubtful or type(channels[index]) is not int, max(greatest, channel)
    return -1 if doubtful and 0 < greatest <= 1 else word


@cython.cfunc
def rgba(word: int) -> Any:
    return word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24 & 255


@cython.cfunc
def vec2(x: Any, y: Any) -> Any:
    return _new_tuple(_VEC2, (x, y))


@cython.cfunc
def one_or_four(left: float, top: float, right: float, bottom: float) -> Any:
    if left == top == right == bottom:
        return left
    return left, top, right, bottom


@cython.cfunc
def alignment(name: str, value: Any) -> Point:
    """One of `ALIGNS`, or one for each axis, as indices."""
    x, y = value if isinstance(value, (tuple, list)) and len(value) == 2 else (value, value)
    return choice(name, x, _ALIGNS), choice(name, y, _ALIGNS)


@cython.cfunc
def alignment_name(x: float, y: float) -> Any:
    return _ALIGNS[int(x)] if x == y else (_ALIGNS[int(x)], _ALIGNS[int(y)])
