"""Checks of the lists and labels that widgets take."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.nodes.node import PxNode2D
from pxengine.text.content import Text, as_content

Labels = Mapping[Any, Text] | Callable[[Any], Text] | None


def listed(name: str, value: Any) -> tuple[Any, ...]:
    """The items of anything but a string."""
    if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(value)}")
    return tuple(value)


def strings(name: str, value: Any) -> tuple[str, ...]:
    return tuple(check.string(f"each of {name}", item) for item in listed(name, value))


def same_texts(old: Any, new: Any) -> bool:
    """Whether two lists or dicts of texts show alike. Equal strings may not: a bound one is never markup."""
    if old != new:
        return False
    if isinstance(old, Mapping):
        old, new = old.values(), map(new.__getitem__, old)
    return old is None or list(map(type, old)) == list(map(type, new))


def checked_labels(name: str, value: Any) -> Labels:
    if isinstance(value, Mapping):
        return MappingProxyType({key: as_content(text, f"{name}[{key!r}]") for key, text in value.items()})
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be a dict, a function or None, not {reprlib.repr(value)}")
    return value  # type: ignore[no-any-return]


def label_for(labels: Labels, option: Any, spell: Callable[[Any], str] = str) -> Any:
    """The text that shows for an option: its label, or else the option as `spell` has it."""
    if callable(labels):
        return as_content(labels(option), "the result of labels")
    if labels and option.__hash__ is not None and option in labels:
        return labels[option]
    return option if isinstance(option, str) and type(option).__str__ is str.__str__ else spell(option)


def words_in(text: Any) -> str:
    """The letters of a string or of spans."""
    return text if isinstance(text, str) else "".join(getattr(span, "text", "") for span in text)


def key_label(key: str) -> str:
    """`"page_up"` as a player would write it."""
    return key.strip().replace("_", " ").title()


def owner_for(widget: PxNode2D, canvas: Any) -> PxNode2D:
    """On whose behalf a widget opens over a canvas, or over its own: its parent if that is in sight there."""
    if canvas is not None and not hasattr(canvas, "overlay"):
        raise TypeError(f"canvas must be a canvas or None, not {reprlib.repr(canvas)}")
    if (canvas := canvas or widget.canvas) is None:
        raise PxError(f"{widget!r} is on no canvas: call open(canvas)")
    for owner in (widget.parent, canvas.root):
        top = owner
        while top is not None and top.visible and top.parent is not None:
            top = top.parent
        if top is not None and top.visible and top.parent is None and top.canvas is canvas:
            return owner  # type: ignore[return-value]
    return canvas.overlay  # type: ignore[no-any-return]
