"""Tiled's XML, rearranged into the shape of Tiled's JSON so that one reader serves both. Values stay strings."""

from __future__ import annotations

import re
from typing import Any, NoReturn
from xml.parsers import expat

from pxengine.core.errors import PxAssetError

LINE = "\0line"  # a key that says where an element was; no attribute can have this name
MAX_NESTING = 100
MAX_ELEMENTS = 2_000_000  # not counting cells

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_WRAPPED = {"properties": "property", "animation": "frame"}
_DECLARATION = re.compile(rb"<\?xml[^>]{0,100}?encoding=[\"'](ISO-8859-\d+|windows-125\d|latin-?1)[\"']", re.IGNORECASE)


def declared_encoding(data: bytes) -> bytes:
    """`data` as UTF-8, if it is XML that declares an older encoding."""
    match = _DECLARATION.match(data)
    try:
        return data.decode(match[1].decode()).encode() if match else data
    except (LookupError, UnicodeError):
        return data


class _Parser:
    def __init__(self, file: object) -> None:
        self.file = file
        self.root: dict[str, Any] = {}
        self.stack: list[tuple[str, dict[str, Any], list[str], dict[str, list[Any]]]] = []
        self.count = 0
        self.expat = parser = expat.ParserCreate()
        parser.buffer_text, parser.buffer_size = True, 1 << 20
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text
        parser.StartDoctypeDeclHandler = self.doctype
        parser.SkippedEntityHandler = lambda name, _: self.refuse(f"the XML entity &{name[:40]}; is not supported")

    def refuse(self, cause: str) -> NoReturn:
        raise PxAssetError(self.file, cause, f"line {self.expat.CurrentLineNumber}")

    def text(self, text: str) -> None:
        self.stack[-1][2].append(text)

    def doctype(self, name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if has_subset:  # old maps name a DTD, which is harmless: it is never fetched
            self.refuse("XML entities and other declarations are refused, as they can expand without limit")

    def start(self, tag: str, attributes: dict[str, Any]) -> None:
        if len(self.stack) > MAX_NESTING:
            self.refuse(f"elements are nested more than {MAX_NESTING} deep")
        if not (tag == "tile" and self.stack and self.stack[-1][0] in ("data", "chunk")):
            self.count += 1
            if self.count > MAX_ELEMENTS:
                self.refuse(f"the file has more than {MAX_ELEMENTS:,} elements")
            attributes[LINE] = f"line {self.expat.CurrentLineNumber}, {tag[:40]}"
        self.stack.append((tag, attributes, [], {}))

    def end(self, name: str) -> None:
        tag, element, texts, lists = self.stack.pop()
        element.update(lists)
        if not self.stack:
            self.root = element | {"type": tag}
            return
        outer, parent, _texts, siblings = self.stack[-1]
        if tag == "tile" and outer in ("data", "chunk"):
            gid = element.get("gid", "0")
            siblings.setdefault("data", []).append(int(gid) if gid.isdecimal() and len(gid) < 12 else gid)
        elif tag in ("data", "chunk"):
            element.setdefault("data", "".join(texts))
            if tag == "chunk":
                siblings.setdefault("chunks", []).append(element)
            elif outer == "image":
                self.refuse("images embedded in the file are not supported; save the image as a file")
            else:
                parent.update({k: element[k] for k in ("data", "chunks", "encoding", "compression") if k in element})
        elif tag in _LAYERS and outer != "tile":
            siblings.setdefault("layers", []).append(element | {"type": _LAYERS[tag]})
        elif tag in _LISTS and outer != "template":
            siblings.setdefault(_LISTS[tag], []).append(element)
        elif tag in _WRAPPED:
            parent[tag] = lists.get(_WRAPPED[tag], [])
        elif tag in ("property", "frame", "item"):
            element.setdefault("value", "".join(texts))
            siblings.setdefault(tag, []).append(element)
        elif tag == "image":
            parent["image"], parent["transparentcolor"] = element.get("source"), element.get("trans")
        elif tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in element.get("points", "").split())
            parent[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("ellipse", "point", "capsule"):
            parent[tag] = True
        elif tag == "text":
            parent[tag] = element | {"text": "".join(texts)}
        else:
            parent[tag] = element


def parse_tmx(text: str, file: object) -> dict[str, Any]:
    """A map, tileset or template; `type` says which."""
    parser, body = _Parser(file), text.lstrip()
    try:
        parser.expat.Parse(body, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(body))
        raise PxAssetError(file, f"not valid XML: {expat.ErrorString(error.code)}", f"line {line}") from None
    finally:
        del parser.expat  # its handlers refer back to the parser
    return parser.root
