"""Turns a kernel module's annotations into the C declarations that Cython needs, so that nothing is written twice.

Cython shares C types and functions between modules only through `.pxd` files. `declare` derives each module's from
its source, and gives a copy of that source, with the same line numbers, in which:

- `int`, `float`, `bool` and the aliases of `kernel/c_types.py` are C types, and unknown types are `object`;
- the fields of each `@cython.cclass`, and `Final` globals, have moved to the `.pxd`;
- functions marked `@cython.inline` have moved there too, so that other modules get a copy. They can use only C names;
- `unchecked(view)` is a pointer;
- functions marked `@cython.nogil` raise nothing;
- imports of C names, of constants, and from `math` have become cimports.
"""

from __future__ import annotations

import ast
import ctypes
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PACKAGE = "pxengine.kernel"
CONSTANTS = (f"{PACKAGE}.flags", "pxengine.gpu.layouts")  # modules whose numbers and structures C gets as its own
NOT_COMPILED = ("__init__", "c_types", "flags", "loading")

_SCALARS = {
    "int": "Py_ssize_t",
    "float": "double",
    "bool": "bint",
    "Int32": "int",
    "UInt32": "uint",
    "UInt16": "ushort",
}
_ARRAYS = {"Pair": "double[2]", "Doubles": "double[::1]", "Ints": "int[::1]", "Words": "uint[::1]"}
_ARRAYS |= {"Shorts": "ushort[::1]", "Bytes": "uchar[::1]", "Points": "double[:, :]", "Numbers": "double[:]"}
_ARRAYS |= {"Values": "double[32]", "Floats": "float[::1]", "Points32": "float[:, :]"}
_READ_ONLY = ("Points", "Points32", "Numbers")
_TUPLES = {"Point": 2, "Rect": 4, "Affine": 6}
_BUILT_IN = ("bytes", "dict", "list", "set", "str", "tuple")
_UNSIGNED = {"uint": "unsigned int", "ushort": "unsigned short", "uchar": "unsigned char"}
_FIELDS = {ctypes.c_float: "float", ctypes.c_int32: "int", ctypes.c_uint32: "unsigned int"}
_C_API = {  # for those of `c_types`
    "stop_collecting": 'bint stop_collecting "PyGC_Disable"()',
    "start_collecting": 'bint start_collecting "PyGC_Enable"()',
    "weak_reference": 'object weak_reference "PyWeakref_NewRef"(object, object)',
}
_MATH = {"inf": "INFINITY as inf", "nan": "NAN as nan"}


class Declared(NamedTuple):
    """What Cython is given for one module."""

    source: str  # empty for a module of constants
    pxd: str
    cimports: tuple[str, ...]  # the modules whose `.pxd` this one reads


class _Type(NamedTuple):
    annotation: str
    c: str


_OBJECT = _Type("object", "object")


def declare(root: Path) -> dict[str, Declared]:
    """Every compiled module of the checkout at `root`, and every module of constants, by dotted name."""
    paths = sorted(path for path in (root / "pxengine" / "kernel").glob("*.py") if path.stem not in NOT_COMPILED)
    sources = {f"{PACKAGE}.{path.stem}": path.read_text(encoding="utf-8") for path in paths}
    trees = {name: ast.parse(source, name) for name, source in sources.items()}
    parts = [part for tree in trees.values() for part in tree.body]
    classes = {part.name for part in parts if isinstance(part, ast.ClassDef) and _is_cclass(part)}
    exports = {name: set(_c_names(tree)) for name, tree in trees.items()}
    declared = {}
    for name in CONSTANTS:
        pxd, exports[name] = _constants(root.joinpath(*name.split(".")).with_suffix(".py"))
        declared[name] = Declared("", pxd, ())
    return declared | {name: _Module(sources[name], classes, exports).declare(trees[name]) for name in sources}


def _constants(path: Path) -> tuple[str, set[str]]:
    lines, names = [], set()
    for name, value in runpy.run_path(str(path)).items():
        if type(value) in (int, float):
            lines.append(_constant(name, value))
        elif isinstance(value, type) and issubclass(value, ctypes.Structure) and hasattr(value, "_fields_"):
            lines += [f"cdef struct {name}:", *(f"    {_FIELDS[field[1]]} {field[0]}" for field in value._fields_)]
        else:
            continue
        names.add(name)
    return "\n".join([*lines, ""]), names


def _constant(name: str, value: float) -> str:
    if isinstance(value, float):
        return f'cdef extern from *:\n    double {name} "({value!r})"'
    return f'cdef extern from *:\n    Py_ssize_t {name} "((Py_ssize_t){value}LL)"'


def _decorated(node: ast.AST, name: str) -> bool:
    return any(ast.unparse(each) == f"cython.{name}" for each in getattr(node, "decorator_list", ()))


def _is_cclass(node: ast.AST) -> bool:
    return _decorated(node, "cclass")


def _is_final(node: ast.AST) -> bool:
    return isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation).startswith("Final")


def _refuse_lost_types(function: ast.FunctionDef) -> None:
    for part in ast.walk(function):
        match part:
            case ast.Assign([ast.Name()], ast.IfExp(_, body, orelse)) if "None" in map(ast.unparse, (body, orelse)):
                raise ValueError(f"Cython would lose this variable's type, so annotate it: {ast.unparse(part)}")


def _c_names(tree: ast.Module) -> Iterator[str]:
    for part in tree.body:
        if _is_final(part):
            yield ast.unparse(part.target)  # type: ignore[attr-defined]
        elif any(_decorated(part, kind) for kind in ("cclass", "cfunc", "ccall")):
            yield part.name  # type: ignore[attr-defined]


class _Module:
    def __init__(self, source: str, classes: set[str], exports: dict[str, set[str]]) -> None:
        self._lines = [line.encode() for line in source.split("\n")]  # the parser counts columns in bytes
        self._classes, self._exports = classes, exports
        self._edits: list[tuple[ast.stmt | ast.expr, str]] = []
        self._cimports: dict[str, list[str]] = {}
        self._externs: list[str] = []

    def declare(self, tree: ast.Module) -> Declared:
        body = [line for part in tree.body for line in self._statement(part)]
        for function in ast.walk(tree):
            if isinstance(function, ast.FunctionDef) and not _decorated(function, "inline"):
                self._annotate(function)
        head = [
            "cimport cython",
            *(f"from {home} cimport {', '.join(names)}" for home, names in self._cimports.items()),
        ]
        head += [f"cdef class {part.name}" for part in tree.body if isinstance(part, ast.ClassDef) and _is_cclass(part)]
        homes = tuple(home for home in self._cimports if home in self._exports)
        return Declared(self._edited(), "\n".join([*head, *self._externs, *body, ""]), homes)

    def _statement(self, part: ast.stmt) -> Iterator[str]:
        if isinstance(part, ast.ImportFrom):
            self._import(part)
        elif isinstance(part, ast.AnnAssign) and _is_final(part) and part.value:
            name = ast.unparse(part.target)
            if isinstance(part.annotation, ast.Subscript):
                yield f"cdef {self._type(part.annotation.slice).c} {name}"
                self._edits.append((part, f"{name} = {ast.unparse(part.value)}"))
            else:
                yield _constant(name, ast.literal_eval(part.value))
                self._edits.append((part, "pass"))
        elif isinstance(part, ast.FunctionDef):
            yield from self._signature(part)
        elif isinstance(part, ast.ClassDef) and _is_cclass(part):
            yield from ["@cython.final"] * _decorated(part, "final")
            yield f"cdef class {part.name}:"
            members = [line for member in part.body for line in self._member(member)]
            yield from (f"    {line}" for line in members or ["pass"])

    def _import(self, part: ast.ImportFrom) -> None:
        home, names = part.module or "", [alias.name for alias in part.names]
        if home == "math":
            self._cimports["libc.math"], kept = [_MATH.get(name, name) for name in names], []
        elif home == f"{PACKAGE}.c_types":
            kept = [name for name in names if name.islower() and name not in (*_C_API, "unchecked")]
            self._externs += [f"cdef extern from *:\n    {_C_API[name]}" for name in names if name in _C_API]
        elif taken := [name for name in names if name in self._exports.get(home, ())]:
            self._cimports[home], kept = taken, [name for name in names if name not in taken]
        else:
            return
        self._edits.append((part, f"from {home} import {', '.join(kept)}" if kept else "pass"))

    def _member(self, member: ast.stmt) -> Iterator[str]:
        if isinstance(member, ast.FunctionDef):
            yield from self._signature(member)
        elif isinstance(member, ast.AnnAssign):
            if member.value and ast.literal_eval(member.value):
                raise ValueError(f"a C field starts as zero or None, so this can't be compiled: {ast.unparse(member)}")
            kind, public = member.annotation, ""
            if isinstance(kind, ast.Subscript) and ast.unparse(kind.value) == "Public":
                kind, public = kind.slice, "public "
            yield f"cdef {public}{self._type(kind).c} {ast.unparse(member.target)}"
            self._edits.append((member, "pass"))
        elif ast.unparse(member).startswith("__slots__"):
            self._edits.append((member, "pass"))

    def _signature(self, function: ast.FunctionDef) -> Iterator[str]:
        for decorator, keyword in (("cfunc", "cdef"), ("ccall", "cpdef")):
            if _decorated(function, decorator):
                typed = [f"{self._type(a.annotation).c} {a.arg}" if a.annotation else a.arg for a in function.args.args]
                signature = f"{self._type(function.returns).c} {function.name}({', '.join(typed)})"
                signature += " noexcept nogil" * _decorated(function, "nogil")
                yield from (
                    self._inline(function, signature) if _decorated(function, "inline") else [f"{keyword} {signature}"]
                )

    def _inline(self, function: ast.FunctionDef, signature: str) -> Iterator[str]:
        _refuse_lost_types(function)
        for part in ast.walk(function):
            if isinstance(part, ast.AnnAssign):
                part.annotation = ast.Name(self._type(part.annotation).annotation)
        yield from (f"@{text}" for text in map(ast.unparse, function.decorator_list) if "(" in text)
        yield f"cdef inline {signature}:"
        statements = function.body[1:] if ast.get_docstring(function) else function.body
        yield from (f"    {line}" for statement in statements for line in ast.unparse(statement).split("\n"))
        function.lineno = function.decorator_list[0].lineno
        self._edits.append((function, "pass"))

    def _annotate(self, function: ast.FunctionDef) -> None:
        _refuse_lost_types(function)
        found = [
            each.annotation for each in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
        ]
        found += [part.annotation for part in ast.walk(function) if isinstance(part, ast.AnnAssign)]
        self._edits += [(each, self._type(each).annotation) for each in found if each]
        for part in ast.walk(function):
            if isinstance(part, ast.Call) and ast.unparse(part.func) == "unchecked":
                self._edits.append((part, f"cython.address({ast.unparse(part.args[0])}[0])"))
        if function.returns:
            in_c = _decorated(function, "cfunc") or _decorated(function, "ccall")
            self._edits.append((function.returns, self._type(function.returns).annotation if in_c else "object"))

    def _type(self, annotation: ast.expr | None) -> _Type:
        if isinstance(annotation, ast.BinOp):
            inner, optional = self._type(annotation.left), ast.unparse(annotation.right) == "None"
            nullable = inner.c in self._classes or inner.c in _BUILT_IN
            return _Type(f"{inner.annotation} | None", inner.c) if optional and nullable else _OBJECT
        if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "Structs":
            return _Type(f"{ast.unparse(annotation.slice)}[::1]", f"{ast.unparse(annotation.slice)}[::1]")
        name = ast.unparse(annotation.value if isinstance(annotation, ast.Subscript) else annotation or ast.Pass())
        if name in _READ_ONLY:
            element, _, shape = _ARRAYS[name].partition("[")
            return _Type(f"cython.const[cython.{element}][{shape}", f"const {_ARRAYS[name]}")
        if c := _SCALARS.get(name) or _ARRAYS.get(name):
            element, bracket, shape = c.partition("[")
            return _Type(f"cython.{c}", _UNSIGNED.get(element, element) + bracket + shape)
        if count := _TUPLES.get(name):
            return _Type(f"tuple[{', '.join(['cython.double'] * count)}]", f"({', '.join(['double'] * count)})")
        return _Type(name, name) if name in self._classes or name in _BUILT_IN else _OBJECT

    def _edited(self) -> str:
        lines = self._lines
        for node, text in sorted(self._edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True):
            first, last = node.lineno - 1, (node.end_lineno or 0) - 1
            line = lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
            lines[first : last + 1] = [line, *[b""] * (last - first)]
        return b"\n".join(lines).decode()
