"""Each class's keywords as a `TypedDict`, from the annotations of its properties, for type checkers and editors."""

from __future__ import annotations

import ast
import inspect
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pxengine as px
from manual import api

PACKAGE = Path(px.__file__).parent
_NOTICE = "# Written by tools/manual/reference.py: edit the properties' annotations."
_DESCRIPTORS = {"Field", "Option", "Override", "Painted", "Property", "PxProperty"}
_TYPED = px.PxNode2D, px.PxMeshArray, px.PxTextBlock, px.PxMsdfTextLayout, px.PxMsdfTextMaterial
Written = tuple[str, str]  # an annotation, and the module in whose names it is written


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(sys.modules[module]))


@cache
def _declared(owner: type, name: str) -> str | None:
    """What the class's own source says that a property takes; an empty string if it leaves that to the default."""
    body = next(each.body for each in _tree(owner.__module__).body if getattr(each, "name", "") == owner.__name__)  # type: ignore[attr-defined]
    for line in body:
        if isinstance(line, ast.FunctionDef) and f"{name}.setter" in map(ast.unparse, line.decorator_list):
            return ast.unparse(line.args.args[1].annotation or ast.Name("Any"))
        if isinstance(line, ast.AnnAssign) and ast.unparse(line.target) == name:
            return _taken(line.annotation) or ast.unparse(line.annotation)
        if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == name:
            return _taken(getattr(line.value, "func", line.value))
    return None


def _taken(node: ast.expr) -> str:
    """`Property[read, taken]` takes the last."""
    if isinstance(node, ast.Subscript) and ast.unparse(node.value) in _DESCRIPTORS:
        return ast.unparse(node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice)
    return "Callable[..., object] | None" if ast.unparse(node) == "PxProperty.callback" else ""


def _written(kind: type, name: str) -> Written:
    for owner in filter(api.is_ours, kind.__mro__):
        if (text := _declared(owner, name)) is not None:
            default = getattr(member := vars(owner).get(name), "default", getattr(member, "_default", None))
            plain = type(default).__name__ if type(default) in (bool, int, float, str) else "Any"
            return text or plain, owner.__module__
    return "Any", kind.__module__


@cache
def _homes(module: str) -> dict[str, str]:
    """Where each name that a module imports comes from."""
    lines = [line for line in ast.walk(_tree(module)) if isinstance(line, ast.ImportFrom)]
    homes = {"Any": "typing", "Callable": "collections.abc"}
    return homes | {alias.name: line.module or "" for line in lines for alias in line.names}


def _imports(written: Written) -> Iterator[str]:
    text, module = written
    homes = _homes(module)
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Name) and (node.id in homes or node.id in vars(sys.modules[module])):
            yield f"from {homes.get(node.id, module)} import {node.id}"


def _keywords(kind: Any) -> dict[str, type]:
    """What its `**` takes, each with the class that has that property."""
    if issubclass(kind, px.PxNode2D):
        return dict.fromkeys(kind.px_class.keywords, kind)
    if kind is px.PxMeshArray:
        return {member.name: kind for member in api.members(kind) if member.kind == "settable"}
    paint = dict.fromkeys(px.PxMsdfTextMaterial.px_fields, px.PxMsdfTextMaterial)
    return paint | dict.fromkeys(getattr(kind, "_options", ()), kind)


def _stub(kinds: list[Any]) -> str:
    """Keywords that the same classes have are written once, as a base that is named for the first of them."""
    users: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    imports = {"from typing import TypedDict"}
    for kind in kinds:
        named = {name for name, each in inspect.signature(kind.__init__).parameters.items() if each.kind in (1, 3)}
        named |= {"name", "image"} if issubclass(kind, px.PxMapLayer) else set()  # `add_image_layer` names these
        for name in sorted((owners := _keywords(kind)).keys() - named):
            users[name, (written := _written(owners[name], name))[0]].append(kind.__name__)
            imports.update(_imports(written))
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for (name, text), having in sorted(users.items()):
        groups[tuple(having)].append(f"    {name}: {text}")
    lines, bases = [_NOTICE, *sorted(imports)], defaultdict(list)
    for sharers, keys in groups.items():
        if len(sharers) > 1:
            base = "_" + keys[0].split(":")[0].title().replace("_", "").strip() + sharers[0].removeprefix("Px")
            lines += [f"class {base}(TypedDict, total=False):", *keys]
            for owner in sharers:
                bases[owner].append(base)
    for owner in (kind.__name__ for kind in kinds):
        head = f"class {owner}Keywords({', '.join(bases[owner]) or 'TypedDict'}, total=False):"
        lines += [head, *groups.get((owner,), ["    ..."])]
    return _tidied("\n".join(lines))


def _tidied(source: str) -> str:
    for task in (["check", "--fix-only", "--select", "I"], ["format"]):
        command = [sys.executable, "-m", "ruff", *task, "--quiet", "--stdin-filename", str(PACKAGE / "keywords.pyi")]
        source = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout
    return source


def stubs() -> dict[Path, str]:
    """The text of each package's `keywords.pyi`."""
    packages = defaultdict(list)
    for kind in api.PUBLIC.values():
        if isinstance(kind, type) and issubclass(kind, _TYPED) and "**" in api.signature(kind.__init__):
            packages[kind.__module__.split(".")[1]].append(kind)
    return {PACKAGE / package / "keywords.pyi": _stub(kinds) for package, kinds in packages.items()}
