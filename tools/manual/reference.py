#!/usr/bin/env python3
"""Write the API reference, docs/api/, and the nodes' keywords. With --pin, also pin any new signatures."""

from __future__ import annotations

import argparse
import inspect
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from manual import api, keywords

ROOT = Path(__file__).resolve().parents[2]
FOLDER, PINS = ROOT / "docs" / "api", ROOT / "tests" / "public_api.txt"
PAGES = {  # file: title, and the packages that it covers
    "canvas": ("Canvases, windows and batches", ("canvas", "hosts", "render", "core")),
    "nodes": ("Nodes", ("nodes", "animation")),
    "text": ("Text and fonts", ("text", "fonts")),
    "images": ("Images and sheets", ("images",)),
    "vectors": ("Paths, lines and SVG", ("vectors",)),
    "interface": ("Containers, input, widgets and themes", ("ui", "input")),
    "world": ("Cameras, layers and tilemaps", ("world",)),
    "authoring": ("Scene files and the inspector", ("devtools", "documents")),
}
_NOTICE = "<!-- Written by tools/manual/reference.py: edit the docstrings. -->"
_OPERATORS = {"__getitem__": "x[…]", "__contains__": "… in x", "__iter__": "iter(x)", "__len__": "len(x)"}
_OPERATORS |= {"__enter__": "with x", "__call__": "x(…)"}
_INTRODUCTION = """\
`pxengine.__all__` is the whole public API; every other name is private. A class lists what it adds to its base. Every
settable property of a node is also a keyword of its constructor. A class shown without arguments is made by the engine
or by its own static methods."""


def _page_of(value: Any) -> str:
    if value.__module__.endswith(("text_block", "text_line")):
        return "text"
    if value.__module__.endswith(("nodes.line", "nodes.path", "nodes.svg")):
        return "vectors"
    if value.__module__.endswith("containers"):
        return "interface"
    return next(page for page, (_, packages) in PAGES.items() if value.__module__.split(".")[1] in packages)


def _link(value: Any) -> str:
    return f"[`{value.__name__}`]({_page_of(value)}.md#{value.__name__.lower()})"


def _label(owner: str, member: api.Member) -> str:
    if member.name in _OPERATORS:
        return f"`{_OPERATORS[member.name]}`"
    return f"`{owner + '.' if member.kind == 'static' else ''}{member.name}{member.signature}`"


def _section(name: str, value: Any) -> Iterator[str]:
    is_class = isinstance(value, type)
    base = api.public_base(value) if is_class else None
    call = api.constructor(value) if is_class else api.signature(value)
    yield f"## {name}"
    if call:
        yield f"`{name}{call}`" + (f" extends {' and '.join(map(_link, [base, *api.mixins(value)]))}." if base else "")
    elif base:
        yield f"Extends {_link(base)}."
    yield inspect.cleandoc(value.__doc__)
    members = list(api.members(value)) if is_class else []
    lines = []
    for member in sorted((each for each in members if each.doc), key=lambda each: bool(each.signature)):
        note = " (read-only)" * (member.kind == "read-only")
        lines.append(f"- {_label(name, member)}{note}: {member.doc}".replace("\n", "\n  ").replace("\n  \n", "\n\n"))
    if bare := [_label(name, member) for member in members if not member.doc]:
        lines.append(f"- {', '.join(bare)}")
    if lines:
        yield "\n".join(lines)


def pages() -> dict[str, str]:
    """The text of each file."""
    values = sorted(api.PUBLIC.values(), key=lambda value: (_page_of(value), value.__name__))
    grouped = {page: list(group) for page, group in groupby(values, _page_of)}
    rows = [f"| [{title}]({page}.md) | {', '.join(map(_link, grouped[page]))} |" for page, (title, _) in PAGES.items()]
    parts = {"README": ["# API reference", _INTRODUCTION, "\n".join(["| page | names |", "| --- | --- |", *rows])]}
    parts["README"] += [f"`pxengine.{name}`: {text}" for name, text in api.VALUES.items()]
    for page, (title, _) in PAGES.items():
        parts[page] = [f"# {title}", *(part for value in grouped[page] for part in _section(value.__name__, value))]
    return {f"{page}.md": "\n\n".join([_NOTICE, *text]) + "\n" for page, text in parts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pin", action="store_true", help=f"add to {PINS.name}; it never takes a line away")
    pin = parser.parse_args().pin
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
    for path, text in keywords.stubs().items():
        path.write_text(text, encoding="utf-8", newline="\n")
    if pin:
        lines = {*api.pins(), *api.flags(), *PINS.read_text(encoding="utf-8").splitlines()}
        PINS.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
