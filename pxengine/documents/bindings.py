"""Properties that follow a game's values. A binding holds keys and format specs, and never code."""

from __future__ import annotations

import enum
import math
import numbers
import re
import reprlib
import string
import types
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from pxengine.core import check
from pxengine.core.errors import nearest
from pxengine.core.reader import place_name
from pxengine.documents.build import construct
from pxengine.documents.document import MAX_NODES, Document
from pxengine.documents.kinds import section_of, short_name
from pxengine.documents.messages import holds_texts, is_message
from pxengine.documents.specs import Spec
from pxengine.nodes.bindings import Binding, Children, OneWay, TwoWay, accessors
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.subclasses import settable
from pxengine.text import translation
from pxengine.text.content import PxMarkup
from pxengine.text.markup import escape
from pxengine.ui.editing.fields import Editable
from pxengine.ui.widget import PxWidget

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
_OTHERS = ("bind_value", "bind_children")


def _key(text: Any) -> Key:
    if not isinstance(text, str) or not _KEY.fullmatch(text):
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
    source = _scope_of(source, key)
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


class Source:
    """The key, or the template with keys in braces, that a property follows."""

    def __init__(self, node: PxNode2D, name: str, source: Any, values: Any) -> None:
        if not isinstance(source, str):
            raise TypeError(f'a binding is a key such as "hp", or text such as "HP {{hp}}", not {reprlib.repr(source)}')
        if name in ("parent", "children", "markup", "name") or name.startswith("on_"):
            raise ValueError(f"{name} can't be bound")
        self._node, self._values, self._has_tags = node, values, "[" in source
        self._last: tuple[list[Any], bool, str] | None = None  # what was found, whether under markup, and the result
        self._parts: list[tuple[str, str | None]] | None = None  # text, and the spec of the field after it
        if "{" not in source and "}" not in source:
            self._keys = [_key(source)]
            if name == "text":
                self._parts = [("", "")]
            return
        if section_of(type(node), name):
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

    def __call__(self) -> Any:
        found = [look_up(self._values, key) for key in self._keys]
        if self._parts is None or (self._parts == [("", "")] and isinstance(found[0], translation.PxMessage)):
            return found[0]
        markup = self._has_tags and getattr(self._node, "markup", False)
        if self._last is None or markup != self._last[1] or not all(map(_unchanged, found, self._last[0])):
            fields, pieces = iter(found), []
            for text, spec in self._parts:
                field = "" if spec is None else _formatted(next(fields), spec)
                pieces += [text, escape(field) if markup else field]
            self._last = found, markup, (PxMarkup if markup else str)("".join(pieces))
        return self._last[2]


class MessageSource:
    """A text to translate, whose names in braces are keys. With a plural, `n` is the key that decides the form."""

    def __init__(self, name: str, table: dict[str, Any], values: Any) -> None:
        if not (holds_texts(name) and is_message({key: each for key, each in table.items() if key != "n"})):
            raise TypeError(
                f'a binding to translate is for text, as in {{ tr = "HP {{hp}}" }}, not {reprlib.repr(table)}'
            )
        self._source = [check.optional(check.string)(key, table.get(key)) for key in ("tr", "plural", "context")]
        names = (name for text in self._source[:2] for _, name, _ in translation.fields(text or "") if name is not None)
        self._keys, self._values = {name: _key(name) for name in names}, values
        if "plural" in table:
            self._keys["n"] = _key(table.get("n", "n"))

    def __call__(self) -> Any:
        found = {name: look_up(self._values, key) for name, key in self._keys.items()}
        text, plural, context = self._source
        plain = {
            name: each if isinstance(each, str | numbers.Number) else _formatted(each, "")
            for name, each in found.items()
        }
        return translation.message(text or "", plural, context, plain)


def _unchanged(new: Any, old: Any) -> bool:
    return type(new) is type(old) and type(new) in _PLAIN and new == old


class _RowValues:
    """Inside a bound row, `item` is its own. Other keys reach what they do outside it."""

    def __init__(self, outer: Any, item: Any) -> None:
        self.outer, self.item = outer, item


class Binder:
    """Binds a tree's nodes as their specs say. A key that the values lack raises `PxAssetError`."""

    def __init__(self, document: Document, file: object, values: Any, *, previewing: bool) -> None:
        self._document, self._file, self._values = document, file, values
        self._room = MAX_NODES if previewing else math.inf  # a file's own values must not multiply its nodes

    def bind(self, top: Spec, former: Iterable[Binding] = ()) -> list[Binding]:
        """Apply and start every binding. A text field's `former` one goes on, or it would undo the user's typing."""
        typed = {old.node: old for old in former if type(old) is OneWay and isinstance(old.node, Editable)}
        return self._start([(spec, spec.node) for spec in top.walk() if not spec.node.destroyed], self._values, typed)

    def _start(self, pairs: list[tuple[Spec, PxNode2D]], values: Any, typed: Mapping[Any, OneWay]) -> list[Binding]:
        made: list[Binding] = []
        try:
            for spec, node in pairs:
                for key in [*(f"bind.{name}" for name in spec.binds), *(key for key in _OTHERS if key in spec.places)]:
                    with self._document.at(spec.places[key]):
                        made.append(binding := self._binding(spec, node, key, values))
                        binding.origin = f"{self._file}: {place_name(spec.places[key])}"
                        if type(binding) is OneWay and (old := typed.get(node)) and old.name == binding.name == "text":
                            binding.last = old.last
                        if values is not None:
                            binding.apply()
        except BaseException:
            for binding in made:
                binding.end()
            raise
        for binding in made if values is not None else ():
            binding.start()
        return made

    def _binding(self, spec: Spec, node: PxNode2D, what: str, values: Any) -> Binding:
        if what == "bind_children" and (rows := spec.bind_children) is not None:
            items, by = _key(rows.items), None if rows.key is None else _key(rows.key)
            key = None if by is None else partial(look_up, key=by)
            scopes: WeakKeyDictionary[PxNode2D, _RowValues] = WeakKeyDictionary()

            def make(item: Any) -> PxNode2D:
                pairs, scope = self._copy(rows.row), _RowValues(values, item)
                self._start(pairs, scope, {})
                scopes[row := pairs[0][1]], row.data = scope, item
                return row

            def update(row: PxNode2D, item: Any) -> None:
                scopes[row].item = row.data = item

            return Children(node, partial(look_up, values, items), make, key, update)
        if what == "bind_value":
            if not isinstance(node, PxWidget) or node.value_property not in settable(type(node)):
                raise TypeError(f"a {short_name(type(node))} has no value to bind")
            path = _key(spec.bind_value)
            return TwoWay(node, node.value_property, partial(look_up, values, path), partial(_store, values, path))
        name = what.removeprefix("bind.")
        if isinstance(source := spec.binds[name], dict) and "tr" in source:
            return OneWay(node, name, MessageSource(name, source, values))
        return OneWay(node, name, Source(node, name, source, values))

    def _copy(self, spec: Spec) -> list[tuple[Spec, PxNode2D]]:
        """A new subtree, its top first."""
        self._room -= 1
        if self._room < 0:
            raise ValueError(f"a scene holds at most {MAX_NODES:,} nodes")
        pairs = [(spec, node := construct(spec.kind, spec.values))]
        for child in spec.children:
            pairs += (inner := self._copy(child))
            node.add(inner[0][1])
        return pairs


def _store(values: Any, key: Key, value: Any) -> None:
    look_up(values, key)  # only what is there, and is a value, may be replaced
    owner, last = look_up(_scope_of(values, key), key[:-1]) if key[:-1] else _scope_of(values, key), key[-1]
    accessors(owner, int(last) if last.isdecimal() and isinstance(owner, Sequence) else last)[1](value)


def _scope_of(values: Any, key: Key) -> Any:
    while type(values) is _RowValues and key[0] != "item":
        values = values.outer
    return values
