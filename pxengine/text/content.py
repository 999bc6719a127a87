"""What may be given as text."""

from __future__ import annotations

import reprlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from pxengine.text.looks import Content
from pxengine.text.spans import PxSpan

Text: TypeAlias = str | PxSpan | Sequence[str | PxSpan]

# The properties whose strings a player sees.
SHOWN_TEXTS = ("text", "title", "tooltip", "placeholder", "prompt", "accessible_name")
SHOWN_LISTS = ("options", "titles", "buttons", "messages", "labels")


def as_content(value: Any, name: str = "text") -> Content:
    """A string as it is; a span, or a list of spans and strings, as a tuple of spans."""
    if isinstance(value, str):
        return value
    items = (value,) if isinstance(value, PxSpan) else value
    if isinstance(items, (list, tuple)) and all(isinstance(item, (str, PxSpan)) for item in items):
        return tuple(PxSpan(item) if isinstance(item, str) else item for item in items)
    raise TypeError(f"{name} must be a str or a list of PxSpan, not {type(value).__name__} {reprlib.repr(value)}")


class PxMarkup(str):
    """A string that a [binding](../bindings.md) may pass on as markup. Use `escape` on players' text inside it."""

    __slots__ = ()
    markup = True
    """Marks it so."""


class Verbatim(str):
    """A string that shows as it is, even where `markup` is on."""

    __slots__ = ()
    markup = False


def verbatim(value: Any) -> Any:
    """A string, or those in a list or a dict, made safe from markup; unless it says for itself what it is."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return _verbatim(value)
    if isinstance(value, Mapping):
        marked: Any = {_verbatim(key): _verbatim(item) for key, item in value.items()}
        items = [*marked, *marked.values()]
    else:
        marked = items = list(map(_verbatim, value))
    return value if isinstance(value, Collection) and Verbatim not in map(type, items) else marked


def _verbatim(value: Any) -> Any:
    return Verbatim(value) if isinstance(value, str) and "[" in value and not hasattr(value, "markup") else value
