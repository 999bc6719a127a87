"""BMFont's text, XML and binary forms, turned into the shape of its JSON form."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterable, Iterator
from importlib.resources.abc import Traversable
from typing import Any

from pxengine.core.errors import PxAssetError
from pxengine.core.reader import LINE, Field
from pxengine.core.xml import parse_xml
from pxengine.fonts.formats.table import MAX_GLYPHS, MAX_PAGES, MAX_PAIRS

_Tag = tuple[str, dict[str, Any], str]  # name, attributes, where it is

_ATTRIBUTE = re.compile(r'(?<!\S)(\w+)[ \t]*=(?:[ \t]*(?:"([^"]*)"|(?!\w+=)(\S+)))?')
_LISTS = {"page": ("pages", MAX_PAGES), "char": ("chars", MAX_GLYPHS), "kerning": ("kernings", MAX_PAIRS)}
_SINGLES = {"info": "info", "common": "common", "distancefield": "distanceField"}
_RECORDS = {  # by the number of their block
    2: ("common", "<5H5B", "lineHeight base scaleW scaleH pages packed alphaChnl redChnl greenChnl blueChnl"),
    4: ("char", "<i4H3h2B", "id x y width height xoffset yoffset xadvance page chnl"),
    5: ("kerning", "<2ih", "first second amount"),
}
# The format numbers bits from the top, and some writers count from the bottom. Each way, the other bit is reserved.
_UNICODE, _PACKED = 0x42, 0x81


def from_text(text: str, file: Traversable) -> Field:
    def tags() -> Iterator[_Tag]:
        for number, line in enumerate(text.split("\n"), 1):
            if words := line.split(None, 1):
                attributes = {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(line)}
                yield words[0], attributes, f"line {number}"

    return _gather(tags(), file)


def from_xml(text: str, file: Traversable) -> Field:
    tags: list[_Tag] = []
    parse_xml(text, file, lambda element: tags.append((element.tag, element.attributes, f"line {element.line}")))
    return _gather(tags, file)


def from_binary(data: bytes, file: Traversable) -> Field:
    if data[3:4] != b"\3":
        raise PxAssetError(file, "only version 3 of BMFont's binary form is read; export it again")

    def tags() -> Iterator[_Tag]:
        at = 4
        while at < len(data):
            try:
                kind, size = struct.unpack_from("<BI", data, at)
                for name, attributes in _block(kind, *struct.unpack_from(f"{size}s", data, at + 5)):
                    yield name, attributes, f"byte {at}"
            except struct.error:
                raise PxAssetError(file, "this block is cut short or damaged", f"byte {at}") from None
            at += 5 + size

    return _gather(tags(), file)


def _block(kind: int, block: bytes) -> Iterator[tuple[str, dict[str, Any]]]:
    if kind == 1:
        size, flags, charset, outline = struct.unpack_from("<hBB9xB", block)
        face = _name(block[14:].partition(b"\0")[0])
        yield "info", {"face": face, "size": size, "unicode": flags & _UNICODE, "charset": charset, "outline": outline}
    elif kind == 3:
        yield from (("page", {"file": _name(name)}) for name in block.rstrip(b"\0").split(b"\0", MAX_PAGES))
    elif kind in _RECORDS:
        name, layout, keys = _RECORDS[kind]
        for values in struct.iter_unpack(layout, block):
            record = dict(zip(keys.split(), values, strict=True))
            yield name, record | {"packed": record["packed"] & _PACKED} if name == "common" else record
    else:
        raise struct.error


def _name(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:  # BMFont itself writes the Windows code page
        return data.decode("cp1252", errors="replace")


def _gather(tags: Iterable[_Tag], file: Traversable) -> Field:
    document: dict[str, Any] = {}
    promised = None
    for name, attributes, where in tags:
        name, attributes[LINE] = name.lower(), f"{where}, {name[:40]}"
        if name in _SINGLES:
            document[_SINGLES[name]] = attributes
        elif name in _LISTS:
            key, limit = _LISTS[name]
            document.setdefault(key, []).append(attributes)
            if len(document[key]) > limit:
                raise PxAssetError(file, f"there are more {key} than the limit of {limit:,}", where)
        elif name == "chars":
            promised = Field(file, attributes)
    if not document:
        raise PxAssetError(file, "this is not a font atlas: expected msdf-atlas-gen's JSON, or a BMFont")
    found = len(document.get("chars", ()))
    if promised and promised.get("count", 0).whole() > found + 1:  # some exporters count one too many
        raise promised.error(f"{promised['count'].whole()} characters are promised, but the file ends after {found}")
    return Field(file, document)
