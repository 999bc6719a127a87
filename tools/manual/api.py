"""The public API as data: each name of `pxengine.__all__`, its members, their signatures and their docstrings."""

from __future__ import annotations

import ast
import inspect
import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import pxengine as px
from pxengine import cli

VALUES = {  # the public names that have no docstring of their own
    "compiled": "False only where the kernel runs as plain Python; see [Shipping a game](../shipping.md#the-kernel).",
}
PUBLIC = {name: getattr(px, name) for name in dir(px) if name[0] != "_" and name not in VALUES}
_MADE_BY_THE_ENGINE = {"PxBakeResult", "PxCollider", "PxDrawInfo", "PxEvent", "PxFontMetrics", "PxFontSurvey"}
_MADE_BY_THE_ENGINE |= {"PxGlyphScore", "PxImageLayer", "PxInput", "PxMapLayer", "PxMsdfFont", "PxObjectLayer"}
_MADE_BY_THE_ENGINE |= {"PxPick", "PxStyle", "PxTileLayer", "PxTween", "PxWatch", "PxStats", "Signal", "Vec2"}
_OPERATORS = ("__call__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__")


class Member(NamedTuple):
    name: str
    kind: str  # "settable", "read-only", "method" or "static"
    signature: str
    doc: str


def signature(function: Any, *, bound: bool = False) -> str:
    """Names, order and defaults, without types."""
    parameters = list(inspect.signature(function).parameters.values())[bound:]
    plain = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    return re.sub(r"(?<==)(<[^<>]*>|Ellipsis)", "...", str(plain))


def _is_function(value: Any) -> bool:
    """Plain or compiled; `inspect.isfunction` knows only the first."""
    return hasattr(value, "__code__")


def is_ours(kind: type) -> bool:
    """The kernel's classes don't count: compiled, they have no source, and all that is public is declared above."""
    return kind.__module__.startswith("pxengine") and not kind.__module__.startswith("pxengine.kernel")


def constructor(kind: type) -> str:
    """Empty for a class that only the engine makes."""
    maker = kind.__new__ if issubclass(kind, tuple) else kind.__init__
    return signature(maker, bound=True) if _is_function(maker) and kind.__name__ not in _MADE_BY_THE_ENGINE else ""


def public_base(kind: type) -> type | None:
    return next((base for base in kind.__mro__[1:] if base in PUBLIC.values()), None)


def mixins(kind: type) -> list[type]:
    """Its public bases that the nearest one doesn't bring."""
    base = public_base(kind) or object
    return [other for other in kind.__mro__[1:] if other in PUBLIC.values() and other not in base.__mro__]


@cache
def _attributes(kind: type) -> dict[str, str]:
    """What a class declares or its `__init__` assigns, each with the string that follows it."""
    if not is_ours(kind):
        return {}
    (tree,) = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
    assert isinstance(tree, ast.ClassDef)
    found = {}
    for body in (tree.body, *(part.body for part in tree.body if isinstance(part, ast.FunctionDef))):
        for statement, after in pairwise([*body, ast.Pass()]):
            targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
            for target in (each for group in targets for each in getattr(group, "elts", [group])):
                name = ast.unparse(target) if isinstance(target, (ast.Name, ast.Attribute)) else ""
                if re.fullmatch(r"\w+" if body is tree.body else r"self\.\w+", name):
                    text = after.value.value if isinstance(after, ast.Expr) and hasattr(after.value, "value") else ""
                    if isinstance(text, str) and text:
                        found[name.removeprefix("self.")] = inspect.cleandoc(text)
                    else:
                        found.setdefault(name.removeprefix("self."), "")
    return found


def _member(kind: type, name: str) -> Member:
    value = inspect.getattr_static(kind, name, None)
    docs = [_attributes(base).get(name) for base in kind.__mro__]
    for held in (vars(base)[name] for base in kind.__mro__ if name in vars(base)):
        own = inspect.isroutine(held) or isinstance(held, (property, cached_property)) or hasattr(held, "__set__")
        docs += [held.__doc__] if own and held.__doc__ != type(held).__doc__ else []
    doc = inspect.cleandoc(next((text for text in docs if text and not text.startswith("Alias for field")), ""))
    if isinstance(value, (classmethod, staticmethod)):
        return Member(name, "static", signature(getattr(kind, name)), doc)
    if _is_function(value):
        return Member(name, "method", signature(value, bound=True), doc)
    frozen = issubclass(kind, tuple) or getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    fixed = frozen or isinstance(value, cached_property) or (isinstance(value, property) and value.fset is None)
    return Member(name, "read-only" if fixed else "settable", "", doc)


def members(kind: type) -> Iterator[Member]:
    """Those that the class adds to its nearest public base, or changes."""
    ours = [base for base in kind.__mro__ if is_ours(base)]
    base = public_base(kind)
    for name in sorted({name for owner in ours for name in (*vars(owner), *_attributes(owner))}):
        if not name.startswith(("_", "px_")) or (name in _OPERATORS and getattr(kind, name)):
            if any(vars(other).get(name, ...) is inspect.getattr_static(kind, name, None) for other in mixins(kind)):
                continue
            member = _member(kind, name)
            inherited = base is not None and any(name in vars(b) or name in _attributes(b) for b in base.__mro__)
            if not (base and inherited and member[:3] == _member(base, name)[:3] and _hook_or_same(member, base)):
                yield member


def _hook_or_same(member: Member, base: type) -> bool:
    return member.kind == "method" or member.doc == _member(base, member.name).doc


def pins() -> Iterator[str]:
    """One line for each thing that a program may rely on."""
    yield from (f"{name} {type(getattr(px, name)).__name__}" for name in VALUES)
    for name, value in PUBLIC.items():
        if not isinstance(value, type):
            yield name + signature(value)
            continue
        base = public_base(value)
        yield name + constructor(value) + (f" is a {base.__name__}" if base else "")
        yield from (f"{name} is a {other.__name__}" for other in mixins(value))
        for member in members(value):
            yield f"{name}.{member.name}{member.signature} {member.kind}"


def flags() -> Iterator[str]:
    """The same for the command line."""
    for command in cli.COMMANDS:
        with redirect_stdout(io.StringIO()) as text, suppress(SystemExit):
            cli.main([command, "--help"])
        plain = re.sub(r"\x1b\[[\d;]*m", "", text.getvalue())  # newer Pythons colour it
        for flag in re.findall(r"(?m)^  (-\S.*?)(?:  |$)", plain):
            yield from (f"pxengine {command} {word}" for word in re.findall(r"(?:^|, )(--?[\w-]+)", flag))
