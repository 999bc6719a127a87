"""Properties that follow a game's values. A binding holds keys and format specs, and never code."""

from __future__ import annotations

import enum
import numbers
import re
import reprlib
import string
import types
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pxengine.core.errors import PxError, nearest, warn_once
from pxengine.documents.kinds import section_of
from pxengine.nodes.node import PxNode2D
from pxengine.text.markup import escape

MAX_WIDTH = 200
MAX_FIELDS = 64

Key = tuple[str, ...]

_KEY = re.compile(r"(?!_)[\w-]+(?:\.(?!_)[\w-]+){0,15}")
_SPEC = re.compile(r"(?:[^{}]?[<>=^])?[-+ ]?z?#?0?([0-9]{0,4})[,_]?(?:\.([0-9]{1,4}))?[bdeEfFgGnosxX%]?")
_OPEN_TAG = re.compile(r"\[/?[A-Za-z]{0,7}\Z")
_PLAIN = frozenset({str, int, float, bool, type(None)})  # immutable, so an equal one needs no new look
_NOT_DATA = (
    type, types.ModuleType, types.FunctionType, types.MethodType, types.BuiltinFunctionType, types.GeneratorType,
    types.CoroutineType, types.AsyncGeneratorType, types.FrameType, types.TracebackType, types.CodeType,
)  # fmt: skip
_REFUSALS = (TypeError, ValueError, LookupError, OverflowError, PxError)


def _key(text: str) -> Key:
    if not _KEY.fullmatch(text):
        raise ValueError(
            f"{reprlib.repr(text)} is not a key: write a name such as hp or player.hp; no part may start with _"
        )
    return tuple(text.split("."))


def _spec(text: str) -> str:
    if not (match := _SPEC.fullmatch(text)):
        raise ValueError(f"{reprlib.repr(text)} is not a format spec such as >6, 04d or ,.2f")
    if max(int(match[1] or 0), int(match[2] or 0)) > MAX_WIDTH:
        raise ValueError(f"the width and precision in {text!r} must be at most {MAX_WIDTH}")
    return text


def look_up(source: Any, key: Key) -> Any:
    """Follow a key through mappings, lists and objects' public attributes."""
    for part in key:
        if type(source) is dict or isinstance(source, Mapping):
            if part not in source:
                raise _missing(key, part, source)
            source = source[part]
        elif part.isdecimal() and isinstance(source, Sequence):
            if int(part) >= len(source):
                raise _missing(key, part, ())
            source = source[int(part)]
        else:
            try:
                source = getattr(source, part)
            except AttributeError:
                raise _missing(key, part, dir(source)) from None
        if type(source) not in _PLAIN and isinstance(source, _NOT_DATA):
            raise TypeError(f"{'.'.join(key)} leads to a {type(source).__name__}, which is not a value")
    return source


def _missing(key: Key, part: str, names: Iterable[Any]) -> KeyError:
    hint = nearest(part, [name for name in names if isinstance(name, str) and not name.startswith("_")])
    return KeyError(f"the bound values have no {'.'.join(key)!r}{hint}")


def _formatted(value: Any, spec: str) -> str:
    if isinstance(value, enum.Enum):
        value = value.value if isinstance(value.value, str) else value.name
    elif value is None:
        return format("", spec) if spec[-1:] not in "bdeEfFgGnoxX%" else ""
    return format(value if isinstance(value, numbers.Number) else str(value), spec)


class Binding:
    """One property of one node, and the key, or the template with keys in braces, that it follows."""

    __slots__ = ("_keys", "_last", "_parts", "name", "node", "source")

    def __init__(self, node: PxNode2D, name: str, source: Any) -> None:
        if not isinstance(source, str):
            raise TypeError(f'a binding is a key such as "hp", or text such as "HP {{hp}}", not {reprlib.repr(source)}')
        if name in ("parent", "children", "markup", "name") or name.startswith("on_"):
            raise ValueError(f"{name} can't be bound")
        self.node, self.name, self.source = node, name, source
        self._last: list[Any] | None = None
        self._parts: list[tuple[str, str | None]] | None = None  # text, and the spec of the field after it
        if "{" not in source and "}" not in source:
            self._keys = [_key(source)]
            if name == "text":
                self._parts = [("", "")]
            return
        if section_of(name):
            raise ValueError(f"{name} is bound to a key alone, with no braces")
        self._keys, self._parts = [], []
        for text, key, spec, conversion in string.Formatter().parse(source):
            if conversion is not None:
                raise ValueError(f"a binding takes no conversion such as !{conversion}")
            if key is not None:
                if getattr(node, "markup", False) and _OPEN_TAG.search(text[-9:]):
                    raise ValueError(f"{{{key[:40]}}} would be read as a tag; write [lb] and [rb] for brackets")
                self._keys.append(_key(key.strip()))
            self._parts.append((text, None if key is None else _spec(spec or "")))
        if len(self._keys) > MAX_FIELDS:
            raise ValueError(f"a binding may hold at most {MAX_FIELDS} keys")
        if name != "text" and self._parts == [("", "")]:
            self._parts = None  # "{hp}" alone keeps its type

    def apply(self, values: Any) -> None:
        """Set the property if what it follows has changed."""
        found, last = [look_up(values, key) for key in self._keys], self._last
        if last is not None:
            for new, old in zip(found, last, strict=True):
                if type(new) is not type(old) or type(new) not in _PLAIN or new != old:
                    break
            else:
                return
        value = found[0] if self._parts is None else self._text(self._parts, found)
        if self._parts is None and self.name in ("visible", "disabled"):
            value = bool(value)
        setattr(self.node, self.name, value)
        self._last = found

    def _text(self, parts: list[tuple[str, str | None]], found: list[Any]) -> str:
        values, markup = iter(found), getattr(self.node, "markup", False)
        pieces: list[str] = []
        for text, spec in parts:
            field = "" if spec is None else _formatted(next(values), spec)
            pieces += text, escape(field) if markup else field
        return "".join(pieces)


def refresh(bindings: list[Binding], values: Any, file: object) -> None:
    """Apply each binding. In mid-game, one that fails is logged once and leaves its property as it was."""
    for binding in bindings:
        try:
            binding.apply(values)
        except _REFUSALS as error:
            if not binding.node.destroyed:
                where = f"{file}: bind.{binding.name} = {binding.source!r}"
                warn_once(("bind", where), f"{where}: {error.args[0] if error.args else error}")
