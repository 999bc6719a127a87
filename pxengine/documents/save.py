"""`save_scene`."""

from __future__ import annotations

import math
import os
import reprlib
from pathlib import Path
from typing import Any

import pxengine as px
from pxengine.animation import playback
from pxengine.canvas.root import Root
from pxengine.core import check
from pxengine.core.errors import PxError, log
from pxengine.core.reader import place_name
from pxengine.core.saving import Saving
from pxengine.documents import build, kinds, writer
from pxengine.documents.constants import escape
from pxengine.documents.describe import Describer, Unsavable
from pxengine.documents.document import MAX_DEPTH, MAX_NODES, VERSION
from pxengine.documents.scene import PxScene
from pxengine.documents.specs import Spec
from pxengine.nodes.bindings import bindings_of
from pxengine.nodes.subclasses import settable
from pxengine.nodes.tweens import own_tweens
from pxengine.ui.popup import Layer
from pxengine.ui.scrolling.scroller import Scroller

_PAIRS = {
    "position": ("x", "y"),
    "size": ("width", "height"),
    "min_size": ("min_width", "min_height"),
    "max_size": ("max_width", "max_height"),
}
_ORDER = (
    "type", "name", "map", "text", "image", "dock", "anchor", "anchor_min", "anchor_max", "pivot", "margin", "position",
    "x", "y", "size", "width", "height", "color",
)  # fmt: skip
_RESERVED = ("type", "bind", "bind_value", "bind_children", "children", *kinds.FREE_FORM)


def save_scene(node: px.PxNode2D, path: str | os.PathLike[str], *, strict: bool = False) -> list[str]:
    """Write a node and its subtree as a scene file. If writing fails, every file stays as it was.

    Images and maps that no file holds are written beside it. What a file can't hold, such as a handler, is left out,
    logged as a warning and returned as a list; with `strict` it raises `PxError` instead, and writes nothing.
    A password field's text is never written.
    """
    if not isinstance(node, px.PxNode2D):
        raise TypeError(f"node must be a node, such as canvas.root, not {reprlib.repr(node)}")
    strict = check.flag("strict", strict)
    with Saving(Path(path).expanduser()) as saving:
        file, saver = saving.path, _Saver(node, saving)
        text = saver.text().encode()
        summary = "; ".join(saver.left_out[:10]) + ("; and more" if len(saver.left_out) > 10 else "")
        if summary and strict:
            raise PxError(f"{file} can't hold: {summary}")
        saving.finish(text, lambda draft: PxScene(draft).destroy(), PxError)
    if summary:
        log.warning("%s was saved without: %s", file, summary)
    return saver.left_out


def _tidy(values: dict[str, Any]) -> dict[str, Any]:
    """The same values in fewer words."""
    values = dict(values)
    for pair, (first, second) in _PAIRS.items():
        if first in values and second in values:
            values[pair] = values.pop(first), values.pop(second)
    if "anchor_min" in values and values["anchor_min"] == values.get("anchor_max"):
        values["anchor"], _ = values.pop("anchor_min"), values.pop("anchor_max")
    if "scale" in values and values["scale"][0] == values["scale"][1]:
        values["scale"] = values["scale"][0]
    for name in values.keys() & {"margin", "padding", "radius", "nine_slice"}:
        if isinstance(sides := values[name], tuple) and len(sides) == 4 and len(set(sides)) == 1:
            values[name] = sides[0]
    return values


def _differences(node: px.PxNode2D, kind: kinds.Kind, given: dict[str, Any]) -> tuple[dict[str, Any], px.PxNode2D]:
    """The fewest properties that make a new node of `kind` like `node`; and that new node."""
    state = {name: kinds.read(node, name) for name in kinds.properties(kind)}
    if isinstance(node, px.PxTextField) and node.password:
        state["text"] = ""
    values = {name: state.get(name, value) if name == "text" else value for name, value in given.items()}
    outer = px.PxNode2D(theme=node.px_theme)  # a theme may size a widget
    while True:
        probe = outer.add(build.construct(kind, _tidy(values)))
        wrong = {n: v for n, v in state.items() if n not in values and not kinds.same(kinds.read(probe, n), v)}
        if len(wrong) > 1 and wrong.get("dock", "") is None:
            del wrong["dock"]  # the anchors may say that
        leading = next((name for name in wrong if name in kinds.LEADING), None)
        if not wrong:
            return {name: value for name, value in values.items() if name != "map"}, probe
        together = ("min", "max") if leading in ("min", "max") else (leading,)  # either alone may be refused
        values |= {name: value for name, value in wrong.items() if not leading or name in together}


def _dialogs_away(top: px.PxNode2D) -> list[px.PxNode2D]:
    """The dialogs, menus and toasts of a subtree that are open, and so in the canvas's overlay."""
    overlays, inside = top.canvas.px_frame.stage.roots[1:] if top.canvas else [], set(top.walk())
    popups = (node.popup for overlay in overlays for node in overlay.children if isinstance(node, Layer))
    away = (popup.content for popup in popups if popup.px_home and popup.px_home[0] in inside)
    return [node for node in away if isinstance(node, kinds.OPENING) and node not in inside]


class _Saver:
    def __init__(self, top: px.PxNode2D, saving: Saving) -> None:
        self._top, self._file, self.describer = top, saving.path, Describer(saving)
        self.left_out: list[str] = []
        self._tables: list[str] = []
        self._pages: set[px.PxNode2D] = set()  # of tabs, which show and hide them
        self._specs: dict[px.PxNode2D, Spec] = {}  # of the nodes that came from a file, for their bindings

    def text(self) -> str:
        top, preview = self._top, {}
        if isinstance(top, PxScene):
            self._node(top, ("scene",))
            preview = self._preview(top)
        elif isinstance(top, Root):  # its size and scale are the canvas's
            theme = top.theme
            self._tables.append(writer.table(("scene",), self._entries({"theme": theme} if theme else {}, ("scene",))))
            self._children(top.children, ("scene",), ())
        else:
            self._children((top,), ("scene",), ())
        self.left_out += (f"{dialog!r}, which is open" for dialog in _dialogs_away(top))
        sections = {**self.describer.sections, "preview": preview}
        head = [writer.table((name,), entries) for name, entries in sections.items() if entries]
        tables = [table for table in self._tables if table != "[scene]\n"] or self._tables  # children imply it
        return "\n".join([f"version = {VERSION}\n", *head, *tables])

    def _preview(self, scene: PxScene) -> Any:
        try:
            return self.describer.value("data", scene._preview)
        except Unsavable as what:
            self.left_out.append(f"preview, {what}")
            return {}

    def _children(self, nodes: tuple[px.PxNode2D, ...], path: tuple[str, ...], taken: tuple[str, ...]) -> None:
        used, count = {*taken, *_RESERVED}, 0
        for node in nodes:
            key = node.name or ""
            if not key or key in used or key.startswith("_") or not key.isprintable():
                key = f"_{(count := count + 1)}"
            used.add(key)
            self._node(node, (*path, key))

    def _node(self, node: px.PxNode2D, path: tuple[str, ...]) -> None:
        if len(path) > MAX_DEPTH + 1 or len(self._tables) > MAX_NODES:
            raise PxError(f"{self._file}: a scene holds at most {MAX_NODES:,} nodes, nested {MAX_DEPTH} deep")
        kind = px.PxNode2D if isinstance(node, PxScene) else type(node)
        if (type_name := kinds.name_of(kind)) is None:
            raise PxError(
                f"{self._file}: {place_name(path)} is a {kind.__name__}, which scene files don't know; "
                "a class of your own needs PxScene.register"
            )
        if isinstance(node, PxScene):
            self._specs |= {spec.node: spec for spec in node.px_spec.walk()}
        entries: dict[str, Any] = {"type": type_name} if len(path) > 1 else {}
        if isinstance(node, px.PxTilemap):
            entries["map"] = self.describer.tilemap(node)
            values, parts = _map_values(node), 0
        else:
            values, probe = _differences(node, kind, self._required(node, kind, path))
            parts = len(kinds.own_children(probe))  # what its constructor adds
        if node in self._pages:
            values.pop("visible", None)
        if isinstance(node, px.PxTabs):
            self._pages.update(node.children)
        if len(path) == 1:
            values = _as_top(values, node)
        elif values.get("name") == path[-1] and not path[-1].startswith("_"):
            del values["name"]
        entries |= self._entries(_tidy(values), path, kind)
        entries = dict(
            sorted(entries.items(), key=lambda e: (_ORDER.index(e[0]) if e[0] in _ORDER else math.inf, e[0]))
        )
        entries |= self._extras(node, path)
        self._tables.append(writer.table(path, entries))
        if node in self._specs and (rows := self._specs[node].bind_children) is not None:
            keys = {"items": rows.items} | ({} if rows.key is None else {"key": rows.key})
            self._tables.append(writer.table((*path, "bind_children"), keys))
            self._specs |= {spec.node: spec for spec in rows.row.walk()}
            self._node(rows.row.node, (*path, "bind_children", "row"))
        self._children(kinds.own_children(node)[parts:], path, tuple(entries))

    def _required(self, node: px.PxNode2D, kind: kinds.Kind, path: tuple[str, ...]) -> dict[str, Any]:
        """The constructor's arguments that aren't optional properties, read from attributes of the same names."""
        found = {}
        for name, required in kinds.arguments(kind).items():
            if hasattr(node, name) and (required or name not in settable(kind)) and name != "children":
                found[name] = getattr(node, name)
            elif required:
                raise PxError(f"{self._file}: {place_name(path)} is made with {name}, but has no such attribute")
        return found

    def _entries(self, values: dict[str, Any], path: tuple[str, ...], kind: kinds.Kind | None = None) -> dict[str, Any]:
        entries, roles = {}, {"value": "option"} if "options" in values else {}
        if kind is not None and issubclass(kind, px.PxTree):
            roles |= {"items": "tree_items", "selected": "option"}
        elif kind is not None and issubclass(kind, px.PxPlot):
            roles["values"] = "plot_values"
        for name, value in values.items():
            try:
                is_node = isinstance(value, px.PxNode2D) and name in build.LINKS
                entries[name] = self._link(value) if is_node else self.describer.value(roles.get(name, name), value)
            except Unsavable as what:
                self.left_out.append(f"{place_name((*path, name))}, {what}")
        return entries

    def _link(self, node: px.PxNode2D) -> str:
        if not node.name or self._top.find(node.name) is not node or not build.is_link("follow", node.name):
            raise Unsavable("a node outside the scene, or with no name of its own")
        return escape(node.name)

    def _extras(self, node: px.PxNode2D, path: tuple[str, ...]) -> dict[str, Any]:
        """What isn't in the node's properties."""
        extras: dict[str, Any] = {}
        handlers = node.px_hooks.handlers if node.px_hooks else {}
        lost = [f"its {event} handler" for event, some in handlers.items() if not all(map(_is_own, some))]
        lost += ["its running tweens"] if own_tweens(node) else []
        if isinstance(node, px.PxImageNode) and (clip := playback.playing_clip(node)) is not None:
            extras["animation"] = self.describer.clip(clip)
            lost += ["its clip's events"] if clip.events else []
        if isinstance(node, Scroller):
            at_rest = node.max_scroll if getattr(node, "stick_to_end", False) else (0, 0)
            extras |= {} if node.scroll == at_rest else {"scroll": self.describer.value("scroll", node.scroll)}
        if isinstance(node, px.PxChatLog) and node.px_saved_messages()[1]:
            lost.append("the colours and markup of single messages")
        if isinstance(node, px.PxTilemap):
            objects = {item.node for item in node.objects}
            guests = (c for layer in node.layers for c in layer.children if not isinstance(c, px.PxMapLayer))
            lost += ["nodes added to its layers"] if any(guest not in objects for guest in guests) else []
        lost += [f"its binding of {name}" for name, binding in bindings_of(node).items() if binding.origin is None]
        self.left_out += [f"{place_name(path)}, {what}" for what in lost]
        if (spec := self._specs.get(node)) is not None:
            extras |= {"bind": {name: _escaped(source) for name, source in spec.binds.items()}} if spec.binds else {}
            extras |= {"bind_value": spec.bind_value} if spec.bind_value else {}
        return extras


def _escaped(source: Any) -> Any:
    return {key: escape(text) for key, text in source.items()} if isinstance(source, dict) else escape(source)


def _is_own(handler: object) -> bool:
    """A tooltip or a menu listens to its parent, and will again when it is loaded."""
    return isinstance(getattr(handler, "__self__", None), (px.PxTooltip, px.PxMenu))


def _map_values(tilemap: px.PxTilemap) -> dict[str, Any]:
    """What the map's own file doesn't hold."""
    values, _ = _differences(tilemap, px.PxNode2D, {})
    if (values.get("width"), values.get("height")) == tilemap.px_map_size:
        del values["width"], values["height"]
    else:
        values |= {"width": tilemap.width, "height": tilemap.height}
    if values.get("y_up") is False:
        del values["y_up"]
    if values.get("layout_direction") == "ltr":
        del values["layout_direction"]
    return values | ({"show_background": tilemap.show_background} if tilemap.background_color else {})


def _as_top(values: dict[str, Any], scene: px.PxNode2D) -> dict[str, Any]:
    """[scene] fills its parent unless it has a dock, a size or an anchor."""
    placed = values.keys() & {"width", "height", "anchor_min", "anchor_max"}
    if values.get("dock") == "fill" and not placed:
        return {name: value for name, value in values.items() if name != "dock"}
    return values if placed or "dock" in values else values | {"anchor": scene.anchor}
