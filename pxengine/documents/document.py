"""A scene file, parsed, and errors that point into it."""

from __future__ import annotations

import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from typing import Any

from pxengine.core import files
from pxengine.core.errors import PxAssetError, PxError, suggest
from pxengine.core.toml import Place, is_bare, line_of, parse_toml

VERSION = 1
MAX_BYTES = 4 << 20
MAX_NODES = 20_000
MAX_DEPTH = 64  # of nodes, components included
MAX_NESTING = 2 * MAX_DEPTH + 8  # of tables and lists: a node in `children` takes two

ASSET_SECTIONS = ("fonts", "images", "sheets", "effects", "materials", "themes")
SECTIONS = ("scene", "components", "constants", "preview", *ASSET_SECTIONS)


def place_name(place: Place) -> str:
    """Such as `scene.panel.children[2].color`."""
    parts = (f"[{p}]" if isinstance(p, int) else f".{p if is_bare(p) else reprlib.repr(p)}" for p in place)
    return "".join(parts).lstrip(".")


class Document:
    """The tables of a scene file of a known version."""

    def __init__(self, file: Traversable) -> None:
        self.file, self._text = file, files.read_text(file, MAX_BYTES)
        self._tables = parse_toml(self._text, file, MAX_NESTING)
        version = self._tables.get("version")
        if version is None:
            raise PxAssetError(file, f"a scene file starts with `version = {VERSION}`", "line 1")
        if type(version) is not int or version != VERSION:
            cause = f"this pxengine reads files with `version = {VERSION}`, not {reprlib.repr(version)}"
            raise self.error(("version",), cause)
        self.only((), self._tables, ("version", *SECTIONS), "a scene file has no section")
        if "scene" not in self._tables:
            raise PxAssetError(file, "there is no [scene] table, so this is not a scene file")

    @classmethod
    def blank(cls, file: Traversable) -> Document:
        """A scene that declares nothing, as if it were in `file`."""
        document = cls.__new__(cls)
        document.file, document._text, document._tables = file, "", {}
        return document

    def section(self, name: str) -> dict[str, Any]:
        return self.table((name,), self._tables.get(name, {}))

    def table(self, place: Place, value: Any) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self.error(place, f"this must be a table, not {reprlib.repr(value)}")
        return value

    def only(self, place: Place, table: dict[str, Any], known: Collection[str], complaint: str) -> None:
        for key in table:
            if key not in known:
                raise self.error((*place, key), f"{complaint} {reprlib.repr(key)}{nearest(key, known)}")

    def error(self, place: Place, cause: str) -> PxAssetError:
        line = line_of(self._text, place)
        return PxAssetError(self.file, cause, f"line {line}, {place_name(place)}" if line else place_name(place))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Blame `place` for a value that is refused."""
        try:
            yield
        except (TypeError, ValueError, LookupError, OverflowError, PxError) as error:
            if isinstance(error, PxAssetError) and error.file == str(self.file) and error.place:
                raise
            cause = error.args[0] if isinstance(error, KeyError) and error.args else error
            raise self.error(place, str(cause)) from error


def nearest(name: object, known: Collection[str]) -> str:
    """The near names, or else a short list of all."""
    return suggest(name, known) or (f"; there are {', '.join(sorted(known))}" if 0 < len(known) <= 12 else "")
