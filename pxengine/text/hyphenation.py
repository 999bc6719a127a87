"""Where words may be hyphenated, by pyphen's dictionaries."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.core.languages import fallbacks
from pxengine.core.patterns import regex

_WORD = regex(r"(?:[^\W\d_]|[\xad\u0300-\u036f])+")
_SHORTEST, _LONGEST = 5, 80


def offsets(text: str, language: str | None) -> Array:
    """Those before which a word may break. One with a soft hyphen breaks only there."""
    found: list[int] = []
    if dictionary := _dictionary(language or "en-US"):
        for word in _WORD.finditer(text):
            if _SHORTEST <= len(word[0]) <= _LONGEST and "\xad" not in word[0]:
                # A break with `data` changes the spelling, as in Hungarian.
                found += [word.start() + at for at in dictionary.positions(word[0]) if not at.data]
    return np.array(found, np.intp)


@functools.lru_cache(maxsize=16)
def _dictionary(language: str) -> Any:
    try:
        import pyphen
    except ImportError:
        warn_once("pyphen", "hyphenate=True does nothing without pyphen: pip install pxengine[hyphenation]")
        return None
    names = (tag.replace("-", "_") for tag in fallbacks(language))
    name = next((name for name in names if name in pyphen.LANGUAGES), None)
    return name and pyphen.Pyphen(lang=name)
