"""Tiled's XML, rearranged into the shape of Tiled's JSON so that one reader serves both. Values stay strings."""

from __future__ import annotations

from typing import Any

from pxengine.core.errors import PxAssetError
from pxengine.core.reader import LINE
from pxengine.core.xml import Element, parse_xml

MAX_ELEMENTS = 2_000_000  # not counting cells

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_WRAPPED = {"properties": "property", "animation": "frame"}


def parse_tmx(source: str | bytes, file: object) -> dict[str, Any]:
    """A map, tileset or template; `type` says which."""
    root: dict[str, Any] = {}
    count = 0

    def closed(element: Element) -> None:
        nonlocal count
        tag, values, parent = element.tag, element.attributes, element.parent
        if tag == "tile" and parent and parent.tag in ("data", "chunk"):
            gid = values.get("gid", "0")
            parent.kept.setdefault("data", []).append(int(gid) if gid.isdecimal() and len(gid) < 12 else gid)
            return
        values |= element.kept | {LINE: f"line {element.line}, {tag[:40]}"}
        if (count := count + 1) > MAX_ELEMENTS:
            raise PxAssetError(file, f"the file has more than {MAX_ELEMENTS:,} elements", values[LINE])
        if parent is None:
            root.update(values, type=tag)
        elif tag == "data" and parent.tag == "image":
            cause = "images embedded in the file are not supported; save the image as a file"
            raise PxAssetError(file, cause, values[LINE])
        else:
            _attach(element, parent)

    parse_xml(source, file, closed)
    return root


def _attach(element: Element, parent: Element) -> None:
    tag, values, text, outer = element.tag, element.attributes, "".join(element.texts), parent.attributes
    if tag in ("data", "chunk"):
        values.setdefault("data", text)
    if tag == "data":
        outer.update({key: values[key] for key in ("data", "chunks", "encoding", "compression") if key in values})
    elif tag in _LAYERS and parent.tag != "tile":
        parent.kept.setdefault("layers", []).append(values | {"type": _LAYERS[tag]})
    elif tag in _LISTS and parent.tag != "template":
        parent.kept.setdefault(_LISTS[tag], []).append(values)
    elif tag in _WRAPPED:
        outer[tag] = element.kept.get(_WRAPPED[tag], [])
    elif tag in ("property", "frame", "item"):
        parent.kept.setdefault(tag, []).append({"value": text} | values)
    elif tag == "image":
        outer["image"], outer["transparentcolor"] = values.get("source"), values.get("trans")
    elif tag in ("polygon", "polyline"):
        pairs = (point.partition(",") for point in values.get("points", "").split())
        outer[tag] = [{"x": x, "y": y} for x, _, y in pairs]
    elif tag in ("ellipse", "point", "capsule"):
        outer[tag] = True
    elif tag == "text":
        outer[tag] = values | {"text": text}
    else:
        outer[tag] = values
