"""Reading OpenType features, which a font and a label spell alike."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np

from pxengine.core import check

Features: TypeAlias = Mapping[str, int] | Collection[str] | str

_FEATURE = re.compile(r"([+-]?)([A-Za-z0-9]{4})(?:=(\d{1,5}))?")


def read_features(name: str, value: Any) -> dict[str, int]:
    """Each tag's value, from `{"smcp": True, "liga": False}`, `"smcp -liga"`, a list of such words, or None."""
    if isinstance(value, Mapping):
        entries = [
            f"{tag}={check.integer(f'{name}[{tag!r}]', int(on) if isinstance(on, np.bool_) else on, 0, 65535)}"
            for tag, on in value.items()
        ]
    elif isinstance(value, str):
        entries = value.replace(",", " ").split()
    elif value is None or isinstance(value, (list, tuple, set, frozenset)):
        entries = [check.string(f"each of {name}", entry) for entry in value or ()]
    else:
        raise TypeError(f"{name} must be like {{'smcp': True, 'liga': False}}, not {reprlib.repr(value)}")
    found = {}
    for entry in entries:
        if not (match := _FEATURE.fullmatch(entry)):
            raise ValueError(f"{name} takes four-letter OpenType tags such as 'liga', not {entry.split('=')[0]!r}")
        found[match[2]] = int(match[3] or match[1] != "-")
    return found
