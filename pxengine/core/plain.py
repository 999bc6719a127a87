"""Users' own values in JSON or TOML. What those lack is a table with one key, such as `{"$tuple": [1, 2]}`."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

MAX_DEPTH = 32
_TUPLE, _DICT, _NONE = _TAGS = "$tuple", "$dict", "$none"
EMPTY: dict[str, Any] = {_DICT: []}  # for where `{}` means something else


def encode(value: Any, text: Callable[[str], Any] = str.__str__, *, null: bool = True, depth: int = 0) -> Any:
    """`value` as numbers, strings, lists and tables, or a TypeError that says what in it is none of those.

    `text` spells each string but the keys of tables. Without `null`, the format has no word for None.
    """

    def inner(item: Any) -> Any:
        return encode(item, text, null=null, depth=depth + 1)

    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None:
        return None if null else {_NONE: True}
    if isinstance(value, str):
        return text(value)
    if isinstance(value, numbers.Integral):
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, float):
        return float(value)
    if not isinstance(value, list | tuple | Mapping):
        raise TypeError("a function" if callable(value) else f"a value of type {type(value).__name__}")
    if depth >= MAX_DEPTH:
        raise TypeError(f"a value that is nested more than {MAX_DEPTH} deep")
    if not isinstance(value, Mapping):
        return {_TUPLE: list(map(inner, value))} if isinstance(value, tuple) else list(map(inner, value))
    if all(type(key) is str and key.isprintable() and key not in _TAGS for key in value):
        return {key: inner(item) for key, item in value.items()}
    return {_DICT: [[inner(key), inner(item)] for key, item in value.items()]}


def decode(value: Any) -> Any:
    """The value that `encode` was given. A damaged one raises TypeError or ValueError."""
    try:
        return _decode(value)
    except RecursionError:
        raise ValueError("this is nested too deeply") from None


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decode, value))
    if not isinstance(value, dict):
        return value
    table = {key: _decode(item) for key, item in value.items()}
    if len(table) == 1 and isinstance(items := table.get(_TUPLE, table.get(_DICT)), list):
        return tuple(items) if _TUPLE in table else dict(items)
    return None if table == {_NONE: True} else table
