"""Regular expressions that are compiled when first used. Most never are, and together they would delay every start."""

from __future__ import annotations

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(re.compile(*self._source), name)
        return found


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Stands for `re.compile` at the top of a module."""
    return cast("re.Pattern[str]", _Pattern(source, flags))
