"""Values that know where in a file they stand, so that every complaint names the file and the place."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Collection, Iterator, Sized
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

from pxengine.core import check
from pxengine.core.errors import PxAssetError, PxError, nearest
from pxengine.core.toml import Place, is_bare, line_of, parse_toml

MAX_ENTRIES = 1 << 21  # in one list or object that is read entry by entry
FAR = 1e9  # no length or position in a file is larger
LINE = "\0line"  # a key under which an object made from a tag says where that was, such as "line 7, layer"
T = TypeVar("T")


def place_name(place: Place) -> str:
    """Such as `scene.panel.children[2].color`."""
    parts = (f"[{p}]" if isinstance(p, int) else f".{p[:80] if is_bare(p) else repr(p[:80])}" for p in place)
    return "".join(parts).lstrip(".")


class Repeating(dict[str, Any]):
    """A JSON object in which a key repeats. `Field.pairs` gives all of its entries."""

    pairs: list[tuple[str, Any]]

    @staticmethod
    def hook(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """An `object_pairs_hook`."""
        result = dict(pairs)
        if len(result) < len(pairs):
            result = Repeating(pairs)
            result.pairs = pairs
        return result


class Field:
    """One value in a file. It is false if it is absent or null; reading it then says that it is missing."""

    __slots__ = ("_key", "_parent", "file", "value")

    def __init__(self, file: Traversable, value: Any, parent: Field | None = None, key: str | int = "") -> None:
        self.file, self.value, self._parent, self._key = file, value, parent, key

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Field:
        return Field(self.file, (self.value if type(self.value) is dict else self.table()).get(key), self, key)

    def get(self, key: str, default: Any) -> Field:
        field = self[key]
        if field.value is None:
            field.value = default
        return field

    def holding(self, value: Any, *below: str | int) -> Field:
        """Another value at this place, or at the place that the keys `below` lead to."""
        at = self
        for key in below:
            at = Field(self.file, None, at, key)
        return Field(self.file, value, at._parent, at._key)

    def error(self, cause: str) -> PxAssetError:
        at, place = self, Place()
        while at._parent is not None and not (isinstance(at.value, dict) and LINE in at.value):
            at, place = at._parent, (at._key, *place)
        name = place_name(place)
        if isinstance(at, TomlFile) and (line := line_of(at.source, place)):
            name = f"line {line}, {name}"
        elif isinstance(at.value, dict) and LINE in at.value:
            name = f"{at.value[LINE]}.{name}".rstrip(".")
        return PxAssetError(self.file, cause, name or None)

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Turn a refused argument, or trouble with another file, into an error about this place."""
        try:
            yield
        except (TypeError, ValueError, LookupError, OverflowError, PxError) as error:
            if isinstance(error, PxAssetError) and error.file == str(self.file) and error.place:
                raise
            raise self.error(str(error.args[0] if isinstance(error, KeyError) and error.args else error)) from error

    def required(self) -> Field:
        if self.value is None:
            raise self.error("this is missing")
        return self

    def table(self) -> dict[str, Any]:
        """A JSON object or TOML table, as it is; an empty one if it is absent."""
        return self._of(dict, "a table of keys and values") if self else {}

    def sequence(self) -> list[Any]:
        """A list, as it is."""
        return self._of(list, "a list")

    def items(self, limit: int = MAX_ENTRIES) -> list[Field]:
        """A list's values; none if it is absent."""
        values = self.sequence() if self else []
        self._count(values, limit)
        return [Field(self.file, value, self, index) for index, value in enumerate(values)]

    def pairs(self) -> list[tuple[str, Field]]:
        """A table's keys and values; none if it is absent."""
        values = self.table()
        pairs = values.pairs if isinstance(values, Repeating) else values.items()
        self._count(pairs, MAX_ENTRIES)
        return [(key, Field(self.file, value, self, key)) for key, value in pairs]

    def only(self, known: Collection[str], complaint: str = "unknown key") -> None:
        """Refuse a table with any other key. A string stands for its words."""
        known = known.split() if isinstance(known, str) else known
        for key in self.required().table():
            if key not in known:
                raise self[key].error(f"{complaint} {reprlib.repr(key)}{nearest(key, known)}")

    def text(self) -> str:
        return self._of(str, "a string")

    def flag(self) -> bool:
        """False if it is absent. XML spells it as text."""
        if isinstance(self.value, str):
            return self.choice(("0", "1", "false", "true")) in ("1", "true")
        return bool(self) and self._checked(check.flag, self.value)

    def choice(self, options: Collection[str]) -> str:
        return self._checked(check.choice, self.text().strip().lower(), options)

    def number(self, low: float = -FAR, high: float = FAR) -> float:
        """A number, or a string that holds one."""
        try:
            value = float(self.value)
        except (TypeError, ValueError, OverflowError):
            value = self.value
        if type(value) is float and low <= value <= high and value - value == 0:
            return value
        return self._checked(check.number, value, low, high)

    def whole(self, low: int = 0, high: int = 1 << 24) -> int:
        if type(self.value) is int and low <= self.value <= high:
            return self.value
        value = self.number(-math.inf, math.inf)
        if value.is_integer() and low <= value <= high:
            return int(value)
        return self._checked(check.integer, int(value) if value.is_integer() else value, low, high)

    def several(self, count: int) -> list[Field]:
        """A list of exactly `count` values."""
        if len(self.sequence()) != count:
            raise self.error(f"must be {count} numbers, not {reprlib.repr(self.value)}")
        return self.items()

    def numbers(self, count: int) -> Any:
        """A tuple of exactly `count` numbers; None if it is absent."""
        return tuple(item.number() for item in self.several(count)) if self else None

    def wholes(self, count: int, low: int = 0, high: int = 1 << 24) -> Any:
        """A tuple of exactly `count` whole numbers; None if it is absent."""
        return tuple(item.whole(low, high) for item in self.several(count)) if self else None

    def box(self) -> tuple[int, int, int, int]:
        """An object with x, y, w and h."""
        self.required()
        return self["x"].whole(-(1 << 24)), self["y"].whole(-(1 << 24)), self["w"].whole(), self["h"].whole()

    def _count(self, entries: Sized, limit: int) -> None:
        if len(entries) > limit:
            raise self.error(f"there are {len(entries):,} entries; the limit is {limit:,}")

    def _of(self, kind: type[T], wanted: str) -> T:
        if not isinstance(self.value, kind):
            raise self.error(f"must be {wanted}, not {reprlib.repr(self.required().value)}")
        return self.value

    def _checked(self, checker: Callable[..., T], *arguments: Any) -> T:
        self.required()
        try:
            return checker("", *arguments)
        except (TypeError, ValueError) as error:
            raise self.error(str(error).strip()) from None


class TomlFile(Field):
    """The top table of a TOML file. It keeps the text, in which errors find their line."""

    __slots__ = ("source",)

    def __init__(self, file: Traversable, source: str, max_nesting: int) -> None:
        super().__init__(file, parse_toml(source, file, max_nesting))
        self.source = source
