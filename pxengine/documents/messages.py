"""Texts that a scene file writes as tables.

`{ tr = "Start" }`, perhaps with a `plural`, a `context` and `values`, is to be translated. `{ "$verbatim" = "[b]" }` is
never markup.
"""

from __future__ import annotations

import reprlib
from typing import Any

from pxengine.core import check
from pxengine.text.content import SHOWN_LISTS, SHOWN_TEXTS, Verbatim
from pxengine.text.translation import PxMessage, message
from pxengine.ui.plot import PxPlot
from pxengine.ui.widgets.table import PxTable

VERBATIM = "$verbatim"

_KEYS = {"tr", "plural", "context", "values"}
_LISTS = (*SHOWN_LISTS, "columns", "items")  # "tr" may be Turkish in `labels`


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and "tr" in value and value.keys() <= _KEYS


def holds_texts(name: str) -> bool:
    return name in SHOWN_TEXTS or name in _LISTS


def read(kind: type, name: str, value: Any) -> Any:
    """A property's value, with its messages made."""
    if name == "rows" and issubclass(kind, PxTable) and isinstance(value, list):
        return list(map(_read_inside, value))
    if name in _LISTS or (name == "values" and issubclass(kind, PxPlot)):
        return _read_inside(value)
    return _read(value) if holds_texts(name) else value


def _read_inside(value: Any) -> Any:
    """For a table that is no message itself, whatever its keys are."""
    return {key: _read(item) for key, item in value.items()} if isinstance(value, dict) else _read(value)


def _read(value: Any) -> Any:
    if is_message(value):
        if not isinstance(values := value.get("values", {}), dict):
            raise TypeError(f"values must be a table such as {{ n = 3 }}, not {reprlib.repr(values)}")
        return message(value["tr"], value.get("plural"), value.get("context"), _read(values))
    if isinstance(value, dict) and value.keys() == {VERBATIM}:
        return Verbatim(check.string(VERBATIM, value[VERBATIM]))
    if isinstance(value, dict):
        return _read_inside(value)
    return list(map(_read, value)) if isinstance(value, list) else value


def table_of(said: PxMessage) -> dict[str, Any]:
    text, plural, context, values = said.px_source
    table = {"tr": text, "plural": plural, "context": context, "values": values or None}
    return {key: value for key, value in table.items() if value is not None}
