"""Which files a thing was made from, so that it is made again only when one of them changes."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pxengine.core import files

Stamps = dict[Path, Hashable]


def stamp(path: Path) -> Hashable:
    """Something that differs once the file has been saved again; None if it isn't there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def stale(stamps: Stamps) -> bool:
    return any(stamp(path) != known for path, known in stamps.items())


class Loaded:
    """What a scene has loaded, kept from one reading of its file to the next."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Any, Stamps]] = {}
        self._used: set[Hashable] = set()
        self._open: list[Stamps] = [{}]

    @property
    def stamps(self) -> Stamps:
        """Every file that the last reading used or missed, as it was then."""
        return self._open[0]

    @contextmanager
    def recording(self) -> Iterator[None]:
        """A new reading. If it fails, the files that it didn't reach are still watched: one of them may mend it."""
        before = {path: stamp(path) for path in self.stamps}
        self._used, self._open = set(), [{}]
        try:
            with files.reporting_reads(self.uses):
                yield
        except BaseException:
            self._note(before)
            raise
        self._kept = {key: self._kept[key] for key in self._used}

    def things(self) -> tuple[Any, ...]:
        return tuple(thing for thing, _ in self._kept.values())

    def uses(self, file: object) -> None:
        if isinstance(file, Path):
            self._note({file: stamp(file)})

    def _note(self, stamps: Stamps) -> None:
        for each in self._open:
            for path, known in stamps.items():
                each.setdefault(path, known)

    def get(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._kept or (key not in self._used and stale(self._kept[key][1])):
            self._open.append({})
            try:
                self._kept[key] = make(), self._open[-1]
            finally:
                self._open.pop()
        self._used.add(key)
        self._note(self._kept[key][1])
        return self._kept[key][0]
