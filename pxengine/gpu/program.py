"""Shader programs."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from pxengine.core.errors import PxError
from pxengine.gpu.context import Context


class ShaderError(PxError):
    """A shader didn't compile or link. `log` is the driver's own message."""

    def __init__(self, stage: str, log: str) -> None:
        super().__init__(f"the {stage} did not compile:\n{log}")
        self.log = log


class Program:
    """A linked GLSL 3.30 program. The sources carry no `#version` line."""

    def __init__(self, context: Context, vertex: str, fragment: str, more: Sequence[tuple[str, str]] = ()) -> None:
        """`more` holds further (stage, source) objects to link in."""
        gl = self._gl = context.gl
        self.name = context.create("Program", self)
        for stage, source in (("vertex", vertex), ("fragment", fragment), *more):
            with _shader(gl, stage, source) as shader:
                gl.glAttachShader(self.name, shader)  # it lives as long as it is attached
        gl.glLinkProgram(self.name)
        _verify("shader program", self.name, gl.GL_LINK_STATUS, gl.glGetProgramiv, gl.glGetProgramInfoLog)
        self._locations: dict[str, int] = {}
        self._values: dict[str, object] = {}

    def use(self) -> None:
        self._gl.glUseProgram(self.name)

    def set_all(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if self._values.get(name) != value:
                self.set(name, value)

    def set(self, name: str, value: int | float | tuple[int, ...] | tuple[float, ...]) -> None:
        """Set a uniform of the program in use: an int or float, a tuple of 2 to 4, or 16 floats in column order.

        Python's type picks GLSL's. A uniform that the compiler removed is passed over.
        """
        if self._values.get(name) == value:
            return
        gl = self._gl
        if name not in self._locations:
            self._locations[name] = gl.glGetUniformLocation(self.name, name.encode())
        if self._locations[name] < 0:
            self._values[name] = value
            return
        items = value if isinstance(value, tuple) else (value,)
        if len(items) == 16:
            gl.glUniformMatrix4fv(self._locations[name], 1, False, (ctypes.c_float * 16)(*items))
        else:
            kind = "i" if isinstance(items[0], (int, np.integer)) else "f"
            getattr(gl, f"glUniform{len(items)}{kind}")(self._locations[name], *items)
        self._values[name] = value


def check_shader(context: Context, stage: str, source: str) -> None:
    """Raise `ShaderError` if `source` doesn't compile as a `"vertex"` or `"fragment"` shader object."""
    with _shader(context.gl, stage, source):
        pass


@contextmanager
def _shader(gl: Any, stage: str, source: str) -> Iterator[int]:
    shader = gl.glCreateShader(gl.GL_VERTEX_SHADER if stage == "vertex" else gl.GL_FRAGMENT_SHADER)
    try:
        gl.glShaderSource(shader, 1, (ctypes.c_char_p * 1)(("#version 330 core\n" + source).encode()), None)
        gl.glCompileShader(shader)
        _verify(f"{stage} shader", shader, gl.GL_COMPILE_STATUS, gl.glGetShaderiv, gl.glGetShaderInfoLog)
        yield shader
    finally:
        gl.glDeleteShader(shader)


def _verify(stage: str, name: int, status: int, query: Callable[..., Any], read_log: Callable[..., Any]) -> None:
    ok = (ctypes.c_int * 1)()
    query(name, status, ok)
    if not ok[0]:
        log = ctypes.create_string_buffer(8192)
        read_log(name, len(log), None, log)
        raise ShaderError(stage, log.value.decode(errors="replace").strip())
