"""`$name` in a scene file: constants, and the parameters of components."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Mapping
from typing import Any

from pxengine.core.errors import nearest
from pxengine.core.toml import Place
from pxengine.documents.document import MAX_BYTES, MAX_NESTING, Document

MAX_VALUES = 1_000_000
MAX_CHARACTERS = 4 * MAX_BYTES

Scope = Mapping[str, Any]

_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_REFERENCE = re.compile(rf"\$(?:\$|({_NAME})|\{{({_NAME})\}})")
_SPECIAL = re.compile(r"\$(?=[A-Za-z_{$])")


def escape(text: str) -> str:
    """`text` as a file must spell it."""
    return _SPECIAL.sub("$$", text)


def unescaped(value: Any) -> Any:
    """What a file's string stands for; or `...` if that depends on a constant."""
    if not isinstance(value, str):
        return value
    return ... if any(match[0] != "$$" for match in _REFERENCE.finditer(value)) else _REFERENCE.sub("$", value)


class Constants:
    """Fills in references, and counts all that results, so that a small file can't expand without end."""

    def __init__(self, document: Document) -> None:
        self._document, self._values, self._characters = document, 0, 0
        self.scope: dict[str, Any] = {}
        for name, value in document.section("constants").items():
            self.scope[name] = self.fill(value, self.scope, ("constants", name))

    def spend(self, place: Place, values: int, characters: int = 0) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise self._document.error(
                place, f"the scene expands to over {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            )

    def fill(self, value: Any, scope: Scope | None, place: Place, depth: int = 0) -> Any:
        """A copy of `value` with its references replaced; with no `scope`, just a copy."""
        self.spend(place, 1, len(value) if isinstance(value, str) else 0)
        if depth > MAX_NESTING:
            raise self._document.error(place, f"tables and lists nest more than {MAX_NESTING} deep")
        if isinstance(value, list):
            return [self.fill(item, scope, place, depth + 1) for item in value]
        if isinstance(value, dict):
            return {key: self.fill(item, scope, place, depth + 1) for key, item in value.items()}
        if scope is None or not isinstance(value, str) or "$" not in value:
            return value
        if value != "$$" and (whole := _REFERENCE.fullmatch(value)):
            return self.fill(self._look_up(whole, scope, place), None, place, depth)
        return _REFERENCE.sub(lambda match: self._spell(match, scope, place), value)

    def _look_up(self, match: re.Match[str], scope: Scope, place: Place) -> Any:
        name = match[1] or match[2]
        if name not in scope:
            hint = nearest(name, scope) or "; write $$ for a dollar sign"
            raise self._document.error(place, f"there is no constant or parameter {reprlib.repr(name)}{hint}")
        return scope[name]

    def _spell(self, match: re.Match[str], scope: Scope, place: Place) -> str:
        value = "$" if match[0] == "$$" else self._look_up(match, scope, place)
        if not isinstance(value, (str, float)) and not (isinstance(value, int) and abs(value) < 2**64):
            raise self._document.error(place, f"{match[0]} is not text or a number, so it can't be part of a string")
        self.spend(place, 1, len(text := str(value)))
        return text
