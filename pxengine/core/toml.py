"""Parsing TOML within limits, and finding where things are in it: `tomllib` doesn't say on which line."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from typing import Any

from pxengine.core.errors import PxAssetError

Place = tuple[str | int, ...]  # the keys and indices that lead to a value

_ONE_LINE = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_MANY_LINES = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}' + r"|'''(?:[^']|'(?!''))*+'{0,5}"
_TOKEN = re.compile(rf"""#[^\n]*|{_MANY_LINES}|{_ONE_LINE}|[\[\]{{}}=,.\n]|[^\s\[\]{{}}=,.#"']+|["'][^\n]*""")
_BARE = re.compile(r"[A-Za-z0-9_-]+")
_SYNTAX = re.compile(r"(.*) \(at (?:(line (\d+), column (\d+))|end of document)\)", re.DOTALL)


def parse_toml(text: str, file: object, max_nesting: int) -> dict[str, Any]:
    """`text` as TOML, with errors that give the line. Depth is checked first: a key costs its parts squared."""
    if line := _too_deep(text, max_nesting):
        raise PxAssetError(file, f"tables and lists nest more than {max_nesting} deep", f"line {line}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        match = _SYNTAX.fullmatch(str(error))
        cause, place = (match[1], match[2]) if match else (str(error), None)
        last = text.count("\n") + 1
        if match and place:
            cause = cause[:200] + _found(text.split("\n")[int(match[3]) - 1], int(match[4]) - 1)
        raise PxAssetError(file, f"not valid TOML: {cause[:400]}", place or f"line {last}") from None
    except (ValueError, RecursionError):
        raise PxAssetError(file, "the TOML holds too long a number or is nested too deeply") from None


def _found(line: str, column: int) -> str:
    """What stands at an error. A pasted no-break space or curly quote looks right, so it is named."""
    if (odd := line[column : column + 1]) and not odd.isascii():
        return f": found a {unicodedata.name(odd, 'character').lower()} (U+{ord(odd):04X}) outside plain quotes"
    excerpt = line[max(0, column - 40) : column + 40].strip()
    return f", in {excerpt!r}" if excerpt else ""


def is_bare(key: str) -> bool:
    """Whether a key needs no quotes."""
    return bool(_BARE.fullmatch(key))


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] != "#":
            yield token, line
        line += token.count("\n")


def _too_deep(text: str, limit: int) -> int | None:
    """The first line with a key of over `limit` parts or brackets nested that deep. The text may be invalid."""
    dots = depth = 0
    for token, line in _tokens(text):
        depth = max(0, depth + (token in "[{") - (token in "]}"))
        dots = 0 if token in "[]{}=,\n" else dots + (token == ".")
        if dots >= limit or depth > limit:
            return line
    return None


def line_of(text: str, place: Place) -> int | None:
    """The line of a valid text on which `place`, or as much of it as is there, first appears."""
    best, found = 0, None
    for path, line in _Scanner(text).places():
        shared = next((i for i, (a, b) in enumerate(zip(path, place, strict=False)) if a != b), None)
        shared = min(len(path), len(place)) if shared is None else shared
        if path == place:
            return line
        if shared > best:
            best, found = shared, line
    return found


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._token, self._line = "\n", 1

    def _next(self) -> str:
        """Take the token at hand; it is empty at the end."""
        token = self._token
        self._token, self._line = next(self._tokens, ("", self._line))
        return token

    def _key(self) -> Place:
        parts = []
        while (token := self._next()) not in "=]":
            if token not in ".\n":
                parts.append(tomllib.loads(f"k = {token}")["k"] if token[0] in "\"'" else token)
        return tuple(parts)

    def places(self) -> Iterator[tuple[Place, int]]:
        table: Place = ()
        last: dict[Place, int] = {}  # the latest index in each array of tables
        while self._token:
            if self._token in "]\n":
                self._next()
            elif self._token == "[":
                line, _ = self._line, self._next()
                appends = self._token == "[" and self._next()
                table, (*parents, leaf) = (), self._key()
                for part in parents:
                    table += (part,)
                    table += (last[table],) if table in last else ()
                table += (leaf,)
                if appends:
                    last[table] = last.get(table, -1) + 1
                    table += (last[table],)
                yield table, line
            else:
                yield from self._value(table + self._key())

    def _value(self, place: Place) -> Iterator[tuple[Place, int]]:
        yield place, self._line
        opener, index = self._next(), 0
        if opener not in "[{":
            while self._token not in ",]}\n":  # the rest of a float or a date
                self._next()
            return
        while self._token not in ("]", "}", ""):
            if self._token in ",\n":
                self._next()
            else:
                yield from self._value((*place, index) if opener == "[" else place + self._key())
                index += 1
        self._next()
