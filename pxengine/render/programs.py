"""The quad shader, compiled with only the features that a run uses: a software rasteriser pays for every branch."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

from pxengine.gpu.context import Context
from pxengine.gpu.program import Program
from pxengine.render.tables import FEATURES

UNITS = {"u_tables": 0, "u_stream": 1, "u_assets": 2, "u_glyph_pages": 3, "u_image_pages": 4}


@cache
def shader_source(name: str) -> str:
    """A file of `shaders/`, with its `#include "file"` lines filled in."""
    text = (files("pxengine.render") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda match: shader_source(match[1]), text, flags=re.MULTILINE)


class _Programs(dict[int, Program]):
    """One context's programs, by features."""


def use_program(context: Context, features: int) -> Program:
    """Make current the program for `features`."""
    programs = context.mirror(_Programs, _Programs)
    program = programs.get(features)
    if program is None:
        defines = "".join(f"#define {name}\n" for bit, name in enumerate(FEATURES) if features >> bit & 1)
        program = Program(context, *(defines + shader_source(f"quad.{stage}.glsl") for stage in ("vert", "frag")))
        programs[features] = program
        program.use()
        for name, unit in UNITS.items():
            program.set(name, unit)
    program.use()
    return program
