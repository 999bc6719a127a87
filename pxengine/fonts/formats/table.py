"""What every atlas reader shares: checked access to fields, limits, and the glyph and kerning tables."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError, suggest
from pxengine.fonts.baked import KERNING_PAIR

MAX_BYTES = 128 << 20
MAX_GLYPHS = 200_000
MAX_PAIRS = 2_000_000
MAX_PAGES = 256
MAX_SIDE = 16384
MAX_TEXELS = 1 << 27  # over all pages: 512 MiB as RGBA
MAX_CODEPOINT = 0x10FFFF


class Record:
    """An object in a file. Reading a field checks it, and an error names its place."""

    __slots__ = ("fields", "file", "place")

    def __init__(self, file: Traversable, fields: Any, place: str = "") -> None:
        self.file, self.place = file, place
        if not isinstance(fields, dict):
            raise self.error(f"expected an object, not {reprlib.repr(fields)}")
        self.fields: dict[str, Any] = fields

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def error(self, cause: str) -> PxAssetError:
        return PxAssetError(self.file, cause, self.place or None)

    def _get(self, key: str, default: Any) -> Any:
        value = self.fields.get(key)
        if value is None and default is None:
            raise self.error(f"'{key}' is missing")
        return default if value is None else value

    def _below(self, key: str) -> str:
        return f"{self.place}.{key}" if self.place else key

    def number(self, key: str, default: float | None = None, low: float = -1e6, high: float = 1e6) -> float:
        value = self._get(key, default)
        try:
            if isinstance(value, bool):
                raise TypeError
            result = float(value)
        except (TypeError, ValueError, OverflowError):
            raise self.error(f"'{key}' must be a number, not {reprlib.repr(value)}") from None
        if not low <= result <= high:
            raise self.error(f"'{key}' must be from {low:.10g} to {high:.10g}, not {reprlib.repr(value)}")
        return result

    def integer(self, key: str, default: int | None = None, low: int = 0, high: int = MAX_CODEPOINT) -> int:
        value = self.number(key, default, low, high)
        if not value.is_integer():
            raise self.error(f"'{key}' must be a whole number, not {value}")
        return int(value)

    def text(self, key: str, default: str | None = None) -> str:
        value = self._get(key, default)
        if not isinstance(value, str):
            raise self.error(f"'{key}' must be text, not {reprlib.repr(value)}")
        return value

    def choice(self, key: str, options: Sequence[str], default: str | None = None) -> str:
        value = self.text(key, default).strip().lower()
        if value not in options:
            raise self.error(f"'{key}' must be one of {', '.join(options)}, not {reprlib.repr(value)}")
        return value

    def child(self, key: str, *, required: bool = True) -> Record:
        return Record(self.file, self._get(key, None if required else {}), self._below(key))

    def items(self, key: str, limit: int, *, required: bool = True) -> list[Any]:
        value = self._get(key, None if required else [])
        if not isinstance(value, list):
            raise self.error(f"'{key}' must be a list, not {reprlib.repr(value)}")
        if len(value) > limit:
            raise self.error(f"'{key}' has {len(value):,} entries; the limit is {limit:,}")
        return value

    def children(self, key: str, limit: int, *, required: bool = True) -> Iterator[Record]:
        below = self._below(key)
        for n, item in enumerate(self.items(key, limit, required=required)):
            yield item if isinstance(item, Record) else Record(self.file, item, f"{below}[{n}]")


def own_name(file: Traversable) -> str:
    """The file's name without its last suffix."""
    return file.name.rpartition(".")[0] or file.name


def pick_face(file: Traversable, names: Sequence[str], face: int | str | None) -> list[int]:
    """Which of the atlas's fonts `face` asks for: one, or all for None."""
    if face is None:
        return list(range(len(names)))
    for n, name in enumerate(names):
        if face == n or (isinstance(face, str) and face.casefold() == name.casefold()):
            return [n]
    listed = ", ".join(f"{n} ({name})" if name else str(n) for n, name in enumerate(names[:20]))
    raise PxAssetError(file, f"there is no face {face!r}; the atlas has {listed}{suggest(face, filter(None, names))}")


def kerning_table(pairs: Iterable[tuple[int | None, int | None, float]]) -> Array:
    """Pairs of rows as an array. Empty pairs, and those of glyphs that the atlas lacks (None), are dropped."""
    kept = {(left, right): ems for left, right, ems in pairs if ems and left is not None and right is not None}
    return np.array([(*key, ems) for key, ems in kept.items()], KERNING_PAIR)


def visible(glyphs: Array) -> Array:
    """The rows of a glyph table that have a picture."""
    found: Array = glyphs[glyphs["atlas"][:, 2] > glyphs["atlas"][:, 0]]
    return found


def label(glyph: Any) -> str:
    """A row of a glyph table, as messages name it."""
    return f"glyph U+{glyph['codepoint']:04X}" if glyph["codepoint"] >= 0 else f"glyph index {glyph['index']}"
