"""JSON values that know where they came from, so that every complaint names the file and the place."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Callable, Collection, Mapping, Sized
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

from pxengine.core import check
from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import decode_text, parse_json, read_bytes
from pxengine.images.bitmap import Box

MAX_JSON_BYTES = 64 << 20
MAX_ENTRIES = 1 << 21  # in one list or object that is read entry by entry
FAR = 1 << 20
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
T = TypeVar("T")


class _Repeating(dict[str, Any]):
    """An object in which a key repeats. Dropping one of Aseprite's frames would shift every tag after it."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        result = _Repeating(pairs)
        result.pairs = pairs
    return result


def read_json(file: Traversable) -> Field:
    """The whole of a sheet's file."""
    data = read_bytes(file, MAX_JSON_BYTES)
    if data.startswith(_PICTURES):
        raise PxAssetError(file, "this is an image; load the sheet's JSON, or cut it up with PxSpriteSheet.grid")
    if data[4:6] == b"\xe0\xa5":
        raise PxAssetError(file, "this is Aseprite's own file; use File > Export Sprite Sheet, with JSON data")
    text = decode_text(data, file)
    try:
        return Field(file, json.loads(text, object_pairs_hook=_object))
    except (RecursionError, ValueError):
        return Field(file, parse_json(text, file))  # which words the error


class Field:
    """One value in a file. It is false if it is absent or null; reading it then says that it is missing."""

    __slots__ = ("file", "place", "value")

    def __init__(self, file: Traversable, value: Any, place: str = "") -> None:
        self.file, self.value, self.place = file, value, place

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Field:
        value = self.of(dict, "an object").get(key) if self else None
        return Field(self.file, value, f"{self.place}.{key}" if self.place else key)

    def error(self, cause: str) -> PxAssetError:
        return PxAssetError(self.file, cause, self.place or None)

    def items(self) -> list[Field]:
        """A list's values; none if it is absent."""
        values = self.of(list, "a list") if self else []
        self._count(values)
        return [Field(self.file, value, f"{self.place}[{index}]") for index, value in enumerate(values)]

    def pairs(self) -> list[tuple[str, Field]]:
        """An object's keys and values; none if it is absent."""
        values = self.of(dict, "an object") if self else {}
        pairs = values.pairs if isinstance(values, _Repeating) else values.items()
        self._count(pairs)
        return [(key, Field(self.file, value, f"{self.place}[{key[:80]!r}]")) for key, value in pairs]

    def only(self, keys: str) -> None:
        """Refuse an object with a key that is not among these words."""
        known = keys.split()
        for key in self.of(dict, "an object"):
            if key not in known:
                raise self.error(f"unknown key {key[:80]!r}{suggest(key, known)}")

    def text(self) -> str:
        return self.of(str, "a string")

    def flag(self) -> bool:
        return bool(self) and self._checked(check.flag, self.value)

    def choice(self, options: Collection[str]) -> str:
        return self._checked(check.choice, self.text().strip().lower(), options)

    def number(self, low: float = -FAR, high: float = FAR) -> float:
        """A number, or a string that holds one, as both tools write some."""
        value = self.value
        if isinstance(value, str):
            try:
                value = float(value)
            except ValueError:
                raise self.error(f"must be a number, not {reprlib.repr(value)}") from None
        return self._checked(check.number, value, low, high)

    def whole(self, low: int = 0, high: int = FAR) -> int:
        if type(self.value) is int and low <= self.value <= high:
            return self.value
        value = self.number(low, high)
        if not value.is_integer():
            raise self.error(f"must be a whole number, not {value}")
        return int(value)

    def looked_up(self, index_of: Mapping[str, int]) -> int:
        """The index of the frame that this names."""
        name = self.text()
        if name not in index_of:
            raise self.error(f"there is no frame {name[:80]!r}{suggest(name, index_of)}")
        return index_of[name]

    def several(self, count: int) -> list[Field]:
        """A list of exactly `count` values."""
        if len(self.of(list, "a list")) != count:
            raise self.error(f"must be {count} numbers, not {reprlib.repr(self.value)}")
        return self.items()

    def numbers(self, count: int, limit: float = FAR) -> Any:
        """A tuple of exactly `count` numbers; None if it is absent."""
        return tuple(item.number(-limit, limit) for item in self.several(count)) if self else None

    def box(self) -> Box:
        """An object with x, y, w and h."""
        self.of(dict, "an object")
        return self["x"].whole(-FAR), self["y"].whole(-FAR), self["w"].whole(), self["h"].whole()

    def _count(self, entries: Sized) -> None:
        if len(entries) > MAX_ENTRIES:
            raise self.error(f"there are {len(entries):,} entries; the limit is {MAX_ENTRIES:,}")

    def of(self, kind: type[T], wanted: str) -> T:
        if not isinstance(self.value, kind):
            raise self.error(f"must be {wanted}, not {reprlib.repr(self.value)}" if self else "this is missing")
        return self.value

    def _checked(self, checker: Callable[..., T], *arguments: Any) -> T:
        if not self:
            raise self.error("this is missing")
        try:
            return checker("", *arguments)
        except (TypeError, ValueError) as error:
            raise self.error(str(error).strip()) from None
