"""Compiling the shaders, each variant once for each context."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

import numpy as np

from pxengine.core import pieces
from pxengine.fonts.records import GLYPH_RECORD
from pxengine.gpu import layouts
from pxengine.gpu.context import Context
from pxengine.gpu.program import Program, ShaderError
from pxengine.gpu.state import PAGE_UNITS, TABLE_UNITS
from pxengine.images.records import FRAME_RECORD
from pxengine.render.effects import Snippet
from pxengine.text.material import MATERIAL
from pxengine.vectors import table as vectors

_SHADERS = files("pxengine.render") / "shaders"
_SAMPLERS = ("u_tables", "u_stream", "u_assets", "u_glyph_pages", "u_image_pages")
UNITS = dict(zip(_SAMPLERS, TABLE_UNITS + PAGE_UNITS, strict=True))
UNITS["u_picture"] = UNITS["u_stream"]  # the layer shader has no stream
_MAX_PROGRAMS = 256  # live editing of an effect makes a new one with each save
_SNIPPET_FEATURES = {"vertex": "DEFORM", "fragment": "USER_EFFECT"}


_RECORDS = {
    "MOTION": layouts.Motion, "BOX": layouts.Box, "SPACE": layouts.SpaceRecord, "CLIP": layouts.ClipRecord,
    "VIEW": layouts.ViewRecord, "GLYPH_QUAD": layouts.GlyphQuad, "PIECE": pieces.PIECE, "STYLE": layouts.Style,
    "MATERIAL": MATERIAL, "GLYPH": GLYPH_RECORD, "FRAME": FRAME_RECORD,
}  # fmt: skip


def _layouts() -> str:
    """The texels in each record, and the constants that the tables hold, as GLSL."""
    strides = {f"{name}_TEXELS": np.dtype(record).itemsize // 16 for name, record in _RECORDS.items()}  # type: ignore[call-overload]
    constants = {name: value for name, value in vars(layouts).items() if type(value) is int and name[:2] != "F_"}
    constants |= {f"PIECE_{name}": value for name, value in vars(pieces).items() if type(value) is int}
    constants |= {f"VECTOR_{name}": value for name, value in vars(vectors).items() if type(value) is int}
    lines = [f"const int {name} = {value};" for name, value in strides.items()]
    return "\n".join([*lines, *(f"const uint {name} = {value}u;" for name, value in constants.items())])


@cache
def shader_source(name: str) -> str:
    """A file of `shaders/`, with its `#include "file"` lines filled in."""
    if name == "layouts":
        return _layouts()
    text = (_SHADERS / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda match: shader_source(match[1]), text, flags=re.MULTILINE)


class _Programs(dict[tuple[object, ...], Program]):
    """One context's programs, the most recently used last."""


def use_program(context: Context, features: int, snippets: tuple[Snippet, ...] = ()) -> Program:
    """Make current the program for `features` and users' `snippets`."""
    return _use(context, features, snippets)


def is_compiled(context: Context, features: int, snippets: tuple[Snippet, ...]) -> bool:
    return (features, *[snippet.text for snippet in snippets]) in context.mirror(_Programs, _Programs)


def use_layer_program(context: Context, variant: str, effect: Snippet | None = None) -> Program:
    """Make current a program that draws groups: `PLAIN`, `BLUR` or `SHAPED`."""
    return _use(context, variant, () if effect is None else (effect,))


def _use(context: Context, features: int | str, snippets: tuple[Snippet, ...]) -> Program:
    programs, key = context.mirror(_Programs, _Programs), (features, *[snippet.text for snippet in snippets])
    program = programs[key] = programs.pop(key) if key in programs else _compile(context, features, snippets)
    if len(programs) > _MAX_PROGRAMS:
        del programs[next(iter(programs))]
    program.use()
    return program


def _compile(context: Context, features: int | str, snippets: tuple[Snippet, ...]) -> Program:
    if isinstance(features, str):
        shader, names = "layer", [features]
    else:
        shader, names = "quad", [name for bit, name in enumerate(layouts.FEATURES) if features >> bit & 1]
    for snippet in snippets:
        snippet.check()
        names.append(_SNIPPET_FEATURES[snippet.stage])
    if "llvmpipe" not in context.renderer:  # it would run a shortcut and the long way round too
        names.append("SHORTCUTS")
    defines = "".join(f"#define {name}\n" for name in names)
    vertex, fragment = (defines + shader_source(f"{shader}.{stage}.glsl") for stage in ("vert", "frag"))
    try:
        program = Program(context, vertex, fragment, [(snippet.stage, snippet.text) for snippet in snippets])
    except ShaderError as error:
        if not snippets:
            raise
        raise snippets[0].explain(error) from None
    program.use()
    for name, unit in UNITS.items():
        program.set(name, unit)
    return program
