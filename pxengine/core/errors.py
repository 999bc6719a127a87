"""The engine's exceptions, and its warnings about content."""

from __future__ import annotations

import logging
from collections.abc import Collection, Hashable, Iterable

log = logging.getLogger("pxengine")

_MAX_REMEMBERED = 4096  # endless bad content must not grow memory or flood the log
_warned: set[Hashable] = set()


class PxError(Exception):
    """Base of every error that is pxengine's own."""


class PxAssetError(PxError):
    """A file can't be used. The message names the file, the place in it and the cause.

    They are also `file`, `place` (or None) and `cause`.
    """

    def __init__(self, file: object, cause: str, place: str | None = None) -> None:
        super().__init__(str(file), cause, place)
        self.file, self.cause, self.place = str(file), cause, place

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)


def warn_once(key: Hashable, message: str) -> None:
    """Log `message` the first time that `key` is seen."""
    if key not in _warned and len(_warned) < _MAX_REMEMBERED:
        _warned.add(key)
        log.warning("%s", message)


def forget_warnings() -> None:
    """Let every warning be logged again."""
    _warned.clear()


def suggest(name: object, known: Iterable[str]) -> str:
    """Return `"; did you mean 'x'?"` for the known names nearest to `name`, or an empty string."""
    by_folded = {k.casefold(): k for k in known}
    import difflib  # only mistakes need it

    near = difflib.get_close_matches(str(name)[:200].casefold(), by_folded, n=3, cutoff=0.6)
    return f"; did you mean {' or '.join(repr(by_folded[k]) for k in near)}?" if near else ""


def nearest(name: object, known: Collection[str]) -> str:
    """As `suggest`; where no name is near, a list of them all if that is short."""
    return suggest(name, known) or (f"; there are {', '.join(sorted(known))}" if 0 < len(known) <= 12 else "")
