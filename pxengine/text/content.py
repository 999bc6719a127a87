"""What may be given as text."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import Any, TypeAlias

from pxengine.text.looks import Content
from pxengine.text.spans import PxSpan

Text: TypeAlias = str | PxSpan | Sequence[str | PxSpan]


def as_content(value: Any, name: str = "text") -> Content:
    """A string as it is; a span, or a list of spans and strings, as a tuple of spans."""
    if isinstance(value, str):
        return value
    items = (value,) if isinstance(value, PxSpan) else value
    if isinstance(items, (list, tuple)) and all(isinstance(item, (str, PxSpan)) for item in items):
        return tuple(PxSpan(item) if isinstance(item, str) else item for item in items)
    raise TypeError(f"{name} must be a str or a list of PxSpan, not {type(value).__name__} {reprlib.repr(value)}")
