"""Parsing XML within limits, an element at a time, with errors that give the line."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn
from xml.parsers import expat

from pxengine.core.errors import PxAssetError

MAX_NESTING = 100


class Element:
    """`kept` is for the reader: what it has made of the element's children, in lists by name."""

    __slots__ = ("attributes", "kept", "line", "parent", "tag", "texts")

    def __init__(self, tag: str, attributes: dict[str, Any], line: int, parent: Element | None) -> None:
        self.tag, self.attributes, self.line, self.parent = tag, attributes, line, parent
        self.texts: list[str] = []
        self.kept: dict[str, list[Any]] = {}


def parse_xml(source: str | bytes, file: object, closed: Callable[[Element], object]) -> None:
    """Call `closed` with each element as it ends. Bytes are read in the encoding that they declare."""
    body, parser = source.lstrip(), expat.ParserCreate()
    skipped = source.count("\n", 0, len(source) - len(body)) if isinstance(source, str) else 0
    stack: list[Element] = []

    def refuse(cause: str) -> NoReturn:
        raise PxAssetError(file, cause, f"line {parser.CurrentLineNumber + skipped}") from None

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING:
            refuse(f"elements are nested more than {MAX_NESTING} deep")
        stack.append(Element(tag, attributes, parser.CurrentLineNumber + skipped, stack[-1] if stack else None))

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if has_subset:  # old maps name a DTD, which is harmless: it is never fetched
            refuse("XML entities and other declarations are refused, as they can expand without limit")

    parser.buffer_text, parser.buffer_size = True, 1 << 20
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: closed(stack.pop())
    parser.CharacterDataHandler = lambda text: stack[-1].texts.append(text)
    parser.StartDoctypeDeclHandler = doctype
    parser.SkippedEntityHandler = lambda name, _: refuse(f"the XML entity &{name[:40]}; is not supported")
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        refuse(f"not valid XML: {expat.ErrorString(error.code)}")
    except (LookupError, ValueError) as error:  # from the declared encoding
        refuse(f"{error}; save the file as UTF-8")
    finally:
        parser = None  # type: ignore[assignment]  # its handlers refer back to it
