"""Properties and children that follow a game's values. Each is read on every update, and set only for a change."""

from __future__ import annotations

import copy
import reprlib
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.errors import log, suggest
from pxengine.kernel import flags, roles
from pxengine.kernel.hierarchy import nodes_at
from pxengine.kernel.schema import Tree

_UNKNOWN = object()  # equal to no value
_PLAIN = frozenset({str, int, float, bool, type(None)})
_BOUNDS = ("min", "max", "step", "options", "rows", "items")  # they decide what a widget makes of:
_CHOSEN = ("value", "index", "selected")


def snapshot(value: Any) -> Any:
    """Something that is equal to `value` only until that is edited in place."""
    kind: Any = type(value)
    if kind in _PLAIN:
        return value
    if isinstance(value, (list, tuple)):
        if _PLAIN.issuperset(map(type, value)):
            return list(value) if isinstance(value, list) else value
        return (list if isinstance(value, list) else tuple)(map(_item_snapshot, value))
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, deque):
        return deque(map(snapshot, value))
    if isinstance(value, np.ndarray):
        return _Array(value)
    if kind.__hash__ is None:  # by convention, it is mutable
        return _UNKNOWN if kind is type({}.keys()) or kind is type({}.items()) else copy.copy(value)
    return _UNKNOWN if kind.__eq__ is object.__eq__ and isinstance(value, Iterable) else value


def _item_snapshot(item: Any) -> Any:
    kind: Any = type(item)
    plain_object = kind.__eq__ is object.__eq__ and type(getattr(item, "__dict__", None)) is dict
    return _Object(item) if plain_object else snapshot(item)


class _Object:
    """One of a list of the game's objects, whose attributes may show, as in a table."""

    def __init__(self, item: Any) -> None:
        self._item, self._attributes = item, dict(vars(item))

    def __eq__(self, other: Any) -> bool:
        return other is self._item and other.__dict__ == self._attributes


class _Array:
    """A copy that compares as a whole."""

    __array_ufunc__ = None

    def __init__(self, array: Any) -> None:
        self._array = array.copy()

    def __eq__(self, other: Any) -> bool:
        return np.array_equal(self._array, other)


def _same(last: Any, value: Any) -> bool:
    try:
        return last is value or (equal := last == value) is True or equal is np.True_
    except ValueError:  # there is an array inside
        return False


class Binding:
    """Keeps one thing about a node up to date. The node owns it, so it ends with the node."""

    def __init__(self, node: Any, name: str) -> None:
        self.node, self.name, self.failing = node, name, False
        self.origin: str | None = None  # where a file asked for it

    def apply(self) -> None:
        raise NotImplementedError

    def start(self) -> None:
        """Take the place of the node's binding of the same name."""
        if (old := bindings_of(self.node).get(self.name)) is not None and old is not self:
            old.end()
        self.node.px_own_hooks().bindings[self.name] = self
        _relist(self.node)

    def end(self) -> None:
        if self.is_live():
            del self.node.px_hooks.bindings[self.name]
            _relist(self.node)

    def is_live(self) -> bool:
        return bindings_of(self.node).get(self.name) is self

    def attempt(self, step: Callable[..., object], *args: Any) -> None:
        try:
            step(*args)
            self.failing = False
        except Exception as error:
            self.complain(error)

    def complain(self, error: Exception) -> None:
        """Log a failure once, until it has worked again. The game and the other bindings go on."""
        if not self.failing and self.is_live():
            where = f"{self.origin}: " if self.origin else ""
            cause = f"{type(error).__name__}: {error.args[0] if len(error.args) == 1 else error}"
            message = f"{where}the binding of {self.name} on {self.node!r} failed: {cause}"
            log.warning("%s", message, exc_info=None if self.origin else error)
        self.failing = True


class OneWay(Binding):
    """A property that is what `read()` returns."""

    def __init__(self, node: Any, name: str, read: Callable[[], Any]) -> None:
        if name not in (known := node.px_class.keywords):
            raise TypeError(f"{type(node).__name__} has no property {name!r} to bind{suggest(name, known)}")
        super().__init__(node, name)
        self.read, self.last = check.function(name, read), _UNKNOWN

    def apply(self) -> None:
        self.take(self.read())

    def take(self, value: Any) -> None:
        if not _same(self.last, value):
            self.last = _UNKNOWN  # so that a value which is refused is tried again
            self.write(value)
            self.last = snapshot(value)

    def write(self, value: Any) -> None:
        if self.name in ("visible", "disabled"):
            value = bool(value)
        setattr(self.node, self.name, self.node.px_as_bound(self.name, value))
        for name in _CHOSEN if self.name in _BOUNDS else ():
            if isinstance(other := bindings_of(self.node).get(name), OneWay):
                other.last = _UNKNOWN
                other.attempt(other.apply)


class TwoWay(OneWay):
    """A property that also passes its own changes on. If both sides have changed, the game's wins."""

    def __init__(self, node: Any, name: str, read: Callable[[], Any], store: Callable[[Any], object]) -> None:
        super().__init__(node, name, read)
        self._store, self._shown = store, getattr(node, name)

    def apply(self) -> None:
        super().apply()
        self.push()

    def write(self, value: Any) -> None:
        try:
            super().write(value)
        finally:  # the widget may clamp or refuse a value, which is no change of the user's
            self._shown = None if self.node.destroyed else getattr(self.node, self.name)

    def push(self) -> None:
        if not self.node.destroyed and not _same(self._shown, value := getattr(self.node, self.name)):
            self._shown, self.last = value, _UNKNOWN
            self._store(value)
            self.last = snapshot(value)


def accessors(source: Any, key: Any) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    """Functions that read and write an attribute, or an item of a mapping or a list."""
    if isinstance(source, Mapping) or not isinstance(key, str):
        if not hasattr(source, "__setitem__"):
            raise TypeError(f"{reprlib.repr(source)} has no item {reprlib.repr(key)} that can be set")
        return lambda: source[key], lambda value: source.__setitem__(key, value)
    return lambda: getattr(source, key), lambda value: setattr(source, key, value)


def _identity(item: Any) -> Hashable:
    try:
        hash(item)
    except TypeError:
        return _UNKNOWN, id(item)
    return item  # type: ignore[no-any-return]


class Children(Binding):
    """A child for each item. They lie together, after the children that the node had before."""

    def __init__(
        self,
        node: Any,
        read: Callable[[], Iterable[Any]],
        make: Callable[[Any], Any],
        key: Callable[[Any], Hashable] | None = None,
        update: Callable[[Any, Any], object] | None = None,
    ) -> None:
        super().__init__(node, "children")
        self._read, self._make = check.function("items", read), check.function("make_row", make)
        self._key = _identity if key is None else check.function("key", key)
        self._update = check.optional(check.function)("update", update)
        self._keys: list[Hashable] = []
        self._items: list[Any] = []
        self.rows: dict[tuple[Hashable, int], Any] = {}  # by key, and how many items before had that key too

    def apply(self) -> None:
        if isinstance(given := self._read(), (str, bytes)):
            raise TypeError(f"items must return a list, not {reprlib.repr(given)}")
        items = list(given)
        keys = list(map(self._key, items))
        before = self.rows, self._items
        if keys != self._keys:
            self._arrange(self._rows_for(keys, items))
        self._keys, self._items = keys, items
        if self._update is not None:
            had = dict(zip(before[0].values(), before[1], strict=True))
            for row, item in zip(self.rows.values(), items, strict=True):
                if had.get(row, item) is not item and not row.destroyed:
                    self._update(row, item)

    def _rows_for(self, keys: list[Hashable], items: list[Any]) -> dict[tuple[Hashable, int], Any]:
        seen: Counter[Hashable] = Counter()
        rows, made = {}, set()
        for key, item in zip(keys, items, strict=True):
            slot, seen[key] = (key, seen[key]), seen[key] + 1
            if (row := self.rows.get(slot)) is None or row.destroyed:
                row = self._make(item)
                if not hasattr(row, "px_row") or row.parent not in (None, self.node.px_holder()) or row in made:
                    raise TypeError(f"make_row must return a new node, not {reprlib.repr(row)}")
                made.add(row)
            rows[slot] = row
        return rows

    def _arrange(self, rows: dict[tuple[Hashable, int], Any]) -> None:
        node, holder, present = self.node, self.node.px_holder(), self.node.children
        old, new = set(self.rows.values()), set(rows.values())
        first = next((at for at, child in enumerate(present) if child in old or child in new), len(present))
        wanted = [row for row in rows.values() if row not in old or row.parent is holder]  # one may be on a drag
        wanted += [child for child in present[first:] if child not in old and child not in new]
        self.rows = rows
        for row in old - new:
            row.destroy()
        staying = [child for child in present[first:] if not child.destroyed]
        settled = next((at for at, (a, b) in enumerate(zip(staying, wanted, strict=False)) if a is not b), len(staying))
        for child in wanted[settled:]:
            node.add(child)

    def end(self) -> None:
        super().end()
        rows, self.rows, self._keys, self._items = self.rows, {}, [], []
        for row in rows.values():
            row.destroy()


def bindings_of(node: Any) -> Mapping[str, Binding]:
    """By the name of the property, or `"children"`."""
    return {} if node.px_hooks is None else node.px_hooks.bindings


def _relist(node: Any) -> None:
    """Taking the role anew tells `Follower` that its lists are out of date."""
    roles.set_role(node.px_row, flags.BOUND, False)
    roles.set_role(node.px_row, flags.BOUND, bool(bindings_of(node)))


def bind(node: Any, functions: Mapping[str, Callable[[], Any] | None]) -> None:
    if "children" in functions:
        raise TypeError("children are bound with bind_children")
    fresh = [OneWay(node, name, object if read is None else read) for name, read in functions.items()]
    for binding in fresh:
        binding.start()
        if functions[binding.name] is None:
            binding.end()
        else:
            binding.attempt(binding.apply)


class Follower:
    """Applies the bindings of one tree. When no value has changed, that is the calls and one comparison of lists."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rows: list[int] | None = None
        self._others: list[Binding] = []
        self._plain: list[OneWay] = []
        self._reads: list[Callable[[], Any]] = []
        self._lasts: list[Any] = []

    def update(self) -> None:
        self._list()
        for binding in self._others:  # first, so that the rows of items that have gone are not read
            if binding.is_live():
                binding.attempt(binding.apply)
        self._list()
        values: list[Any] = []
        for read in self._reads:
            try:
                values.append(read())
            except Exception as error:
                self._plain[len(values)].complain(error)
                self._plain[len(values)].last = self._lasts[len(values)] = _UNKNOWN
                values.append(_UNKNOWN)
        try:
            unchanged = self._lasts == values
        except Exception:  # as when a value has become an array
            unchanged = False
        if not unchanged:
            self._take(values)

    def _take(self, values: list[Any]) -> None:
        for binding, value in zip(self._plain, values, strict=True):
            if value is _UNKNOWN or (type(value) in _PLAIN and type(binding.last) in _PLAIN and value == binding.last):
                continue
            if binding.is_live():
                binding.attempt(binding.take, value)
        self._lasts = [binding.last for binding in self._plain]

    def _list(self) -> None:
        if (rows := roles.rows_with(self._tree, flags.BOUND)) is not self._rows:
            every = [binding for node in nodes_at(rows) if node is not None for binding in bindings_of(node).values()]
            self._rows, self._others = rows, [binding for binding in every if type(binding) is not OneWay]
            self._plain = [binding for binding in every if type(binding) is OneWay]
            self._reads, self._lasts = [each.read for each in self._plain], [each.last for each in self._plain]
