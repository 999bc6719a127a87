"""A scene file, parsed, and errors that point into it."""

from __future__ import annotations

import reprlib
from contextlib import AbstractContextManager
from importlib.resources.abc import Traversable
from typing import Any

from pxengine.core import files
from pxengine.core.errors import PxAssetError
from pxengine.core.reader import Field, TomlFile
from pxengine.core.toml import Place

VERSION = 1
MAX_BYTES = 4 << 20
MAX_NODES = 20_000
MAX_DEPTH = 64  # of nodes, components included
MAX_NESTING = 2 * MAX_DEPTH + 8  # of tables and lists: a node in `children` takes two

ASSET_SECTIONS = ("fonts", "images", "sheets", "models", "effects", "materials", "themes")
SECTIONS = ("scene", "components", "constants", "preview", *ASSET_SECTIONS)


class Document:
    """The tables of a scene file of a known version."""

    def __init__(self, file: Traversable) -> None:
        self.file, self._root = file, TomlFile(file, files.read_text(file, MAX_BYTES), MAX_NESTING)
        version = self._root["version"]
        if not version:
            raise PxAssetError(file, f"a scene file starts with `version = {VERSION}`", "line 1")
        if type(version.value) is not int or version.value != VERSION:
            raise version.error(
                f"this pxengine reads files with `version = {VERSION}`, not {reprlib.repr(version.value)}"
            )
        self._root.only(("version", *SECTIONS), "a scene file has no section")
        if not self._root["scene"]:
            raise PxAssetError(file, "there is no [scene] table, so this is not a scene file")

    @classmethod
    def blank(cls, file: Traversable) -> Document:
        """A scene that declares nothing, as if it were in `file`."""
        document = cls.__new__(cls)
        document.file, document._root = file, TomlFile(file, "", MAX_NESTING)
        return document

    def section(self, name: str) -> dict[str, Any]:
        return self._root[name].table()

    def field(self, place: Place, value: Any = None) -> Field:
        """A value that stands at `place`, or was made from what does."""
        return self._root.holding(value, *place)

    def error(self, place: Place, cause: str) -> PxAssetError:
        return self.field(place).error(cause)

    def at(self, place: Place) -> AbstractContextManager[None]:
        """Blame `place` for a value that is refused."""
        return self.field(place).blame()
