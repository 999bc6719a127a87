"""From a file's tables to a plain description of each node, with components expanded."""

from __future__ import annotations

import functools
import reprlib
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pxengine.core.errors import nearest, suggest
from pxengine.core.toml import Place
from pxengine.documents import kinds
from pxengine.documents.constants import Constants, Scope
from pxengine.documents.document import MAX_DEPTH, MAX_NODES, Document
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.subclasses import settable
from pxengine.ui.plot import PxPlot
from pxengine.ui.widgets.tree import PxTree

# Where an instance sets one of these, it replaces what its component says under the other names.
_REPLACES = {
    "position": ("x", "y"),
    "size": ("width", "height"),
    "min_size": ("min_width", "min_height"),
    "max_size": ("max_width", "max_height"),
    "anchor": ("anchor_min", "anchor_max"),
    "dock": ("anchor", "anchor_min", "anchor_max", "pivot"),
}
_KEYED_BY_USERS = {"items": PxTree, "values": PxPlot}  # an item or a series may be called "type"


@dataclass(eq=False)
class Spec:
    """What a file says of one node."""

    kind: kinds.Kind
    place: Place
    values: dict[str, Any] = field(default_factory=dict)
    binds: dict[str, Any] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)  # of each value, and of each bind as "bind.NAME"
    children: list[Spec] = field(default_factory=list)
    origin: object = None  # for a map: the same object for as long as its files are unchanged
    bind_value: Any = None  # a key
    bind_children: Rows | None = None
    node: PxNode2D = field(init=False)

    @functools.cached_property
    def size(self) -> int:
        """How many nodes, this one included."""
        return sum(1 for _ in self.walk())

    def walk(self) -> Iterator[Spec]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(eq=False)
class Rows:
    """A `bind_children` table."""

    items: Any
    key: Any
    row: Spec


def _is_node(key: str, value: Any) -> bool:
    return isinstance(value, dict) and "type" in value and key not in kinds.FREE_FORM


class Expander:
    def __init__(self, document: Document, constants: Constants) -> None:
        self._document, self._constants, self._count = document, constants, 0
        self._components = document.section("components")
        self._kinds: dict[str, kinds.Kind | None] = {}
        for name, table in self._components.items():
            document.field(("components", name), self._component(name, table))["parameters"].table()

    def _component(self, name: str, table: Any) -> dict[str, Any]:
        if "type" not in self._document.field(("components", name), table).table():
            raise self._document.error(("components", name), 'a component needs a type, such as type = "Row"')
        return dict(table)

    def scene(self) -> Spec:
        table, spec = self._document.section("scene"), Spec(PxNode2D, ("scene",))
        if "type" in table:
            raise self._document.error(("scene", "type"), "[scene] has no type; put nodes in it, as [scene.NAME]")
        if not table.keys() & {"dock", "size", "width", "height", "anchor", "anchor_min", "anchor_max"}:
            spec.values["dock"], spec.places["dock"] = "fill", spec.place
        self._fill(spec, table, self._constants.scope, spec.place, (), 0)
        return spec

    def _node(self, table: dict[str, Any], scope: Scope, place: Place, within: tuple[str, ...], depth: int) -> Spec:
        """`within` holds the components whose text this is part of."""
        if depth > MAX_DEPTH:
            raise self._document.error(place, f"nodes and components nest more than {MAX_DEPTH} deep")
        table, at = dict(table), (*place, "type")
        name = self._constants.fill(table.pop("type"), scope, at)
        if not isinstance(name, str):
            raise self._document.error(at, f"type must be a name, not {reprlib.repr(name)}")
        parameters: dict[str, Any] = {}
        if name in self._components:
            if name in within:
                raise self._document.error(at, f"a component can't contain itself: {' > '.join((*within, name))}")
            home = ("components", name)
            body = self._component(name, self._components[name])
            for key, default in body.pop("parameters", {}).items():
                if key in table:
                    parameters[key] = self._constants.fill(table.pop(key), scope, (*place, key))
                else:
                    parameters[key] = self._constants.fill(default, self._constants.scope, (*home, "parameters", key))
            spec = self._node(body, ChainMap(parameters, self._constants.scope), home, (*within, name), depth + 1)
            spec.place = place
        else:
            spec = Spec(self._kind(name, at), place)
        self._fill(spec, table, scope, place, within, depth, tuple(parameters))
        return spec

    def _kind(self, name: str, place: Place) -> kinds.Kind:
        self._count += 1
        if self._count > MAX_NODES:
            raise self._document.error(place, f"the scene has more than the limit of {MAX_NODES:,} nodes")
        kind = self._kinds[name] = self._kinds.get(name) or kinds.named(name)
        if kind is None:
            hint = suggest(name, [*kinds.known(), *self._components]) or "; PxScene.register adds your own"
            raise self._document.error(place, f"there is no type or component {reprlib.repr(name)}{hint}")
        return kind

    def _fill(
        self,
        spec: Spec,
        table: dict[str, Any],
        scope: Scope,
        place: Place,
        within: tuple[str, ...],
        depth: int,
        parameters: tuple[str, ...] = (),
    ) -> None:
        document = self._document
        self._constants.spend(place, len(table))
        for key in table.keys() & _REPLACES.keys():
            for other in _REPLACES[key]:
                spec.values.pop(other, None)
        for key, value in table.items():
            at = (*place, key)
            if key == "children":
                if not isinstance(value, list):
                    raise document.error(at, "children must be a list of nodes; head each with [[double brackets]]")
                for index, item in enumerate(value):
                    if not _is_node("", item):
                        raise document.error((*at, index), 'a child must be a table with a type, such as type = "Rect"')
                    spec.children.append(self._node(item, scope, (*at, index), within, depth + 1))
            elif key == "bind":
                document.field(at, value).only(settable(spec.kind), "there is no property")
                for name, source in value.items():
                    spec.binds[name] = self._constants.fill(source, scope, (*at, name))
                    spec.places[f"bind.{name}"] = (*at, name)
            elif key == "bind_value":
                spec.bind_value, spec.places[key] = self._constants.fill(value, scope, at), at
            elif key == "bind_children":
                document.field(at, value).only("items key row")
                if "items" not in value or not _is_node("row", value.get("row")):
                    raise document.error(at, 'it needs items = "a key" and a row, such as row.type = "Label"')
                items, by = (self._constants.fill(value.get(name), scope, (*at, name)) for name in ("items", "key"))
                row = self._node(value["row"], scope, (*at, "row"), within, depth + 1)
                row.values.setdefault("name", "row")
                row.places.setdefault("name", at)
                spec.bind_children, spec.places[key] = Rows(items, by, row), at
            elif _is_node(key, value) and not issubclass(spec.kind, _KEYED_BY_USERS.get(key, ())):
                child = self._node(value, scope, at, within, depth + 1)
                if "name" not in value and not key.startswith("_"):
                    child.values["name"], child.places["name"] = key, at
                spec.children.append(child)
            elif key in kinds.keywords(spec.kind):
                spec.values[key], spec.places[key] = self._constants.fill(value, scope, at), at
            else:
                raise document.error(at, _unknown(spec.kind, key, table, parameters))


def _unknown(kind: kinds.Kind, key: str, table: dict[str, Any], parameters: tuple[str, ...]) -> str:
    known = [*kinds.keywords(kind), *parameters, "bind", "bind_value", "bind_children", "children"]
    complaint = f"{kinds.short_name(kind)} has no property {reprlib.repr(key)}"
    if not isinstance(table[key], dict):
        return complaint + nearest(key, known)
    known += [name for name, value in table.items() if _is_node(name, value)]
    return f'{complaint}, and a child needs a type, such as type = "Rect"{nearest(key, known)}'
