"""The quad shader, compiled with only the features that a run uses: a software rasteriser pays for every branch."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

from pxengine.gpu.context import Context
from pxengine.gpu.program import Program, ShaderError
from pxengine.gpu.state import PAGE_UNITS, TABLE_UNITS
from pxengine.render.effects import Snippet
from pxengine.render.tables import FEATURES

_SAMPLERS = ("u_tables", "u_stream", "u_assets", "u_glyph_pages", "u_image_pages")
UNITS = dict(zip(_SAMPLERS, TABLE_UNITS + PAGE_UNITS, strict=True))
_MAX_PROGRAMS = 256  # live editing of an effect makes a new one with each save
_SNIPPET_FEATURES = {"vertex": "DEFORM", "fragment": "USER_EFFECT"}


@cache
def shader_source(name: str) -> str:
    """A file of `shaders/`, with its `#include "file"` lines filled in."""
    text = (files("pxengine.render") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda match: shader_source(match[1]), text, flags=re.MULTILINE)


class _Programs(dict[tuple[object, ...], Program]):
    """One context's programs, the most recently used last."""


def use_program(context: Context, features: int, snippets: tuple[Snippet, ...] = ()) -> Program:
    """Make current the program for `features` and users' `snippets`."""
    programs, key = context.mirror(_Programs, _Programs), (features, *(snippet.text for snippet in snippets))
    program = programs[key] = programs.pop(key) if key in programs else _compile(context, features, snippets)
    if len(programs) > _MAX_PROGRAMS:
        del programs[next(iter(programs))]
    program.use()
    return program


def _compile(context: Context, features: int, snippets: tuple[Snippet, ...]) -> Program:
    names = [name for bit, name in enumerate(FEATURES) if features >> bit & 1]
    for snippet in snippets:
        snippet.check()
        names.append(_SNIPPET_FEATURES[snippet.stage])
    defines = "".join(f"#define {name}\n" for name in names)
    vertex, fragment = (defines + shader_source(f"quad.{stage}.glsl") for stage in ("vert", "frag"))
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
