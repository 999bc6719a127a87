"""From descriptions to nodes."""

from __future__ import annotations

import reprlib
from typing import Any

import pxengine as px
from pxengine.core import plain
from pxengine.core.errors import PxError, nearest
from pxengine.documents import kinds, messages
from pxengine.documents.assets import Library, call
from pxengine.documents.constants import Constants
from pxengine.documents.document import MAX_NODES, Document
from pxengine.documents.reload.sources import Loaded
from pxengine.documents.specs import Expander, Spec

LINKS = ("follow", "space")  # properties that may name another node
MAX_MAPS = 100
MAX_ITEMS = 10_000_000
_COUNTS = ((px.PxVirtualList, "count"), (px.PxParticleNode, "max_particles"))
_WIDGET_LISTS = ((px.PxRadioGroup, "options"), (px.PxDialog, "buttons"), (px.PxTable, "columns"))
_NOT_NODES = ("local", "world")
_REFUSALS = (TypeError, ValueError, LookupError, OverflowError, PxError)


def is_link(name: str, value: Any) -> bool:
    return name in LINKS and isinstance(value, str) and value not in _NOT_NODES


def construct(kind: kinds.Kind, values: dict[str, Any]) -> px.PxNode2D:
    """A node with these properties, in whatever order they were written."""
    values = {name: values[name] for name in sorted(values) if not is_link(name, values[name])}
    if issubclass(kind, px.PxTilemap):
        tilemap = kind.load(**values.pop("map"))
        tilemap.px_origin = None  # the scene reloads it
        px.PxNode2D.__init__(tilemap, **values)
        return tilemap
    animation = values.pop("animation", None) if issubclass(kind, px.PxImageNode) else None
    node = kind(**values)
    if animation is not None and isinstance(node, px.PxImageNode):
        px.PxSpriteAnimator(node, play=animation)
    return node


def named(top: px.PxNode2D, path: str) -> px.PxNode2D:
    """The node with that name; `"a/b"` is `b` inside `a`. Raises KeyError, with the nearest names."""
    if (node := top.find(path)) is not None:
        return node
    for name in path.split("/", 64):
        if (node := top.find(name)) is None:
            hint = nearest(name, {each.name for each in top.walk() if each.name})
            raise KeyError(f"there is no node {reprlib.repr(name)}{f' in {top.name!r}' if top.name else ''}{hint}")
        top = node
    return top


def links(top: Spec) -> list[tuple[Spec, str, str]]:
    """The properties that name other nodes, which can be set only once the tree is whole."""
    return [(spec, name, value) for spec in top.walk() for name, value in spec.values.items() if is_link(name, value)]


class Builder:
    """Makes a whole new tree from a file, or raises `PxAssetError`."""

    def __init__(self, document: Document, loaded: Loaded) -> None:
        self._document, self._loaded, self._constants = document, loaded, Constants(document)
        self._library = Library(document, self._constants, loaded)
        self._nodes, self._maps, self._items = -1, 0, 0.0  # [scene] itself isn't counted
        with document.at(("preview",)):
            self.preview = plain.decode(
                self._constants.fill(document.section("preview"), self._constants.scope, ("preview",))
            )

    def build(self) -> Spec:
        top = Expander(self._document, self._constants).scene()
        self._build(top)
        for spec, name, target in links(top):
            with self._document.at(spec.places[name]):
                setattr(spec.node, name, named(top.node, target))
        return top

    def _build(self, spec: Spec) -> None:
        for name, value in spec.values.items():
            with self._document.at(spec.places[name]):
                spec.values[name] = self.convert(spec.kind, name, messages.read(spec.kind, name, value))
        required = [name for name, needed in kinds.arguments(spec.kind).items() if needed]
        if missing := [name for name in required if name not in spec.values]:
            raise self._document.error(spec.place, f"{kinds.short_name(spec.kind)} needs {missing[0]} = ...")
        self._count(spec)
        try:
            if "map" in required:
                spec.node = self._tilemap(spec)
            else:
                spec.node = construct(spec.kind, spec.values)
        except _REFUSALS:
            with self._document.at(spec.places.get(_culprit(spec, required), spec.place)):
                raise
        if spec.bind_children is not None:
            self._build(spec.bind_children.row)
        for child in spec.children:
            self._build(child)
            with self._document.at(child.place):
                if isinstance(spec.node, (px.PxVirtualList, px.PxChatLog)):
                    raise ValueError(f"a {kinds.short_name(spec.kind)} makes its own rows, and takes no children")
                spec.node.add(child.node)

    def _count(self, spec: Spec) -> None:
        """Some nodes cost far more than one: a map, a long list, or a widget that makes another for each option."""
        name = next((name for kind, name in _WIDGET_LISTS if issubclass(spec.kind, kind)), "")
        self._nodes += 1 + (len(items) if isinstance(items := spec.values.get(name), (list, dict)) else 0)
        self._maps += issubclass(spec.kind, px.PxTilemap)
        keys = [key for kind, key in _COUNTS if issubclass(spec.kind, kind)]
        counts = [n for key in keys if isinstance(n := spec.values.get(key), (int, float)) and n > 0]
        self._items += sum(min(n, MAX_ITEMS + 1) for n in counts)  # a whole number may be too large for a float
        for used, most, what in (
            (self._nodes, MAX_NODES, "nodes"),
            (self._maps, MAX_MAPS, "maps"),
            (self._items, MAX_ITEMS, "list rows and particles"),
        ):
            if used > most:
                raise self._document.error(spec.place, f"a scene holds at most {most:,} {what}")

    def _tilemap(self, spec: Spec) -> px.PxNode2D:
        """A map is a node, so it can't be kept as other assets are; a token stands for its files being unchanged."""
        made: list[px.PxNode2D] = []

        def make(_: object) -> object:
            made.append(construct(spec.kind, spec.values))
            return object()

        spec.origin = self._library.cached("maps", {**spec.values["map"], "at": spec.place}, make)
        return made[0] if made else construct(spec.kind, spec.values)

    def convert(self, kind: kinds.Kind, name: str, value: Any) -> Any:
        library = self._library
        own = ("items", "selected", "expanded") if issubclass(kind, px.PxTree) else ("options", "value", "rows")
        if name in kinds.FREE_FORM or (name in own and value != {}):
            return plain.decode(value)
        if name == "values" and issubclass(kind, px.PxPlot):
            return plain.decode(value)
        if name == "light" and issubclass(kind, px.PxMeshView) and isinstance(value, dict):
            return call("a light", px.PxMeshLight, value)
        if name == "text_options" and isinstance(value, dict):
            return {key: self.convert(px.PxTextNode, key, item) for key, item in value.items()}
        if name == "map" and issubclass(kind, px.PxTilemap):
            table = dict(value) if isinstance(value, dict) else {"file": value}
            return dict(call("a map", _map_options, table, library.file(table)))
        if value == {}:
            return None  # TOML has no null
        if name == "image" and issubclass(kind, px.PxParticleNode):
            if isinstance(value, dict) and "animation" in value:
                return library.animation(value["animation"])
            if isinstance(value, list):
                return [library.get("images", item) for item in value]
        if section := kinds.section_of(kind, name):
            return library.get(section, value)
        if name == "locale_fonts" and isinstance(value, dict):
            return {tag: library.get("fonts", item) for tag, item in value.items()}
        if name in ("fonts", "images") and isinstance(value, dict):
            return {key: library.get(name, item) for key, item in value.items()}
        if name == "animation" and issubclass(kind, px.PxImageNode):
            return library.animation(value)
        if name == "columns" and issubclass(kind, px.PxTable) and isinstance(value, list):
            return [call("a column", px.PxTableColumn, each) if isinstance(each, dict) else each for each in value]
        if name == "column_widths" and isinstance(value, list):
            return [None if each == {} else each for each in value]
        if name == "items" and issubclass(kind, px.PxMenu) and isinstance(value, list):
            tables = (each if isinstance(each, dict) else {"text": each} for each in value)
            inside = (table | {"items": self.convert(kind, name, table.get("items", []))} for table in tables)
            return [call("a menu's item", px.PxMenuItem, table) for table in inside]
        if name in ("gradient", "fill", "stroke") and isinstance(value, dict) and "stops" in value:
            return call("a gradient", px.PxGradient, value)
        if name == "deformer":
            table = value if isinstance(value, dict) else {"kind": value}
            return library.cached("deformers", table, lambda options: call("a deformer", px.PxDeformer, options))
        if name == "text" and isinstance(value, list):
            return self._spans(value)
        if name == "messages" and isinstance(value, list):
            return [self._spans(item) if isinstance(item, list) else item for item in value]
        return value

    def _spans(self, items: list[Any]) -> list[Any]:
        return [
            call("a span", px.PxSpan, {k: self.convert(px.PxTextNode, k, v) for k, v in item.items()})
            if isinstance(item, dict)
            else item
            for item in items
        ]


def _map_options(source: Any, level: Any = None, world: Any = None, filter: Any = None) -> dict[str, Any]:
    return {"source": source, "level": level, "world": world, "filter": filter}


def _culprit(spec: Spec, required: list[str]) -> str:
    """The first value that the type refuses by itself; empty if only their combination is wrong."""
    needed = {name: spec.values[name] for name in required}
    for name in [*required, *spec.values]:
        try:
            construct(spec.kind, needed | {name: spec.values[name]})
        except _REFUSALS:
            return name
    return ""
