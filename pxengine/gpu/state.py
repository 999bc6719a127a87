"""Borrowing the GL state from the host program, and giving it back."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pxengine.gpu.context import Context

TABLE_UNITS = (0, 1, 2)  # texture units whose 2D binding the engine may change
PAGE_UNITS = (3, 4)  # and those whose 2D-array binding it may

_OFF = ("GL_CULL_FACE", "GL_PRIMITIVE_RESTART", "GL_FRAMEBUFFER_SRGB", "GL_SAMPLE_ALPHA_TO_COVERAGE", "GL_DITHER")
_HOST_TESTS = ("GL_SCISSOR_TEST", "GL_STENCIL_TEST")
_UNPACK = (
    ("GL_UNPACK_ALIGNMENT", 4),
    ("GL_UNPACK_ROW_LENGTH", 0),
    ("GL_UNPACK_SKIP_ROWS", 0),
    ("GL_UNPACK_SKIP_PIXELS", 0),
)
_BLEND = ("GL_BLEND_SRC_RGB", "GL_BLEND_DST_RGB", "GL_BLEND_SRC_ALPHA", "GL_BLEND_DST_ALPHA")
_BLEND_MODES = {  # factors for premultiplied colour
    "alpha": ("GL_ONE", "GL_ONE_MINUS_SRC_ALPHA", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA"),
    "multiply": ("GL_DST_COLOR", "GL_ONE_MINUS_SRC_ALPHA", "GL_ZERO", "GL_ONE"),
    "replace": ("GL_ONE", "GL_ZERO", "GL_ONE", "GL_ZERO"),
}


class Borrowed:
    """`with Borrowed(context):` sets known state (no depth test, blending that replaces), then restores the host's.

    The host's scissor and stencil tests stay in force: they are how it confines drawing to part of its window.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    def __enter__(self) -> Borrowed:
        gl, get = self.context.gl, self.context.get
        self._program, self._vertex_array = get(gl.GL_CURRENT_PROGRAM), get(gl.GL_VERTEX_ARRAY_BINDING)
        self._blend = [get(getattr(gl, name)) for name in _BLEND]
        self._equation = get(gl.GL_BLEND_EQUATION_RGB), get(gl.GL_BLEND_EQUATION_ALPHA)
        self._blending, self._depth_test = gl.glIsEnabled(gl.GL_BLEND), gl.glIsEnabled(gl.GL_DEPTH_TEST)
        self._depth = get(gl.GL_DEPTH_WRITEMASK), get(gl.GL_DEPTH_FUNC)
        self._were_on = _switch_off(gl, _OFF)
        self._unit = get(gl.GL_ACTIVE_TEXTURE)
        self._textures = []
        for unit in (*TABLE_UNITS, *PAGE_UNITS):
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            binding = gl.GL_TEXTURE_BINDING_2D if unit in TABLE_UNITS else gl.GL_TEXTURE_BINDING_2D_ARRAY
            self._textures.append((unit, get(binding), sampler := get(gl.GL_SAMPLER_BINDING)))
            if sampler:
                gl.glBindSampler(unit, 0)
        self._unpack = []
        for name, wanted in _UNPACK:
            if (value := get(key := getattr(gl, name))) != wanted:
                self._unpack.append((key, value))
                gl.glPixelStorei(key, wanted)
        self._unpack_buffer = get(gl.GL_PIXEL_UNPACK_BUFFER_BINDING)
        if self._unpack_buffer:
            gl.glBindBuffer(gl.GL_PIXEL_UNPACK_BUFFER, 0)
        if self._depth_test:
            gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glBlendEquation(gl.GL_FUNC_ADD)
        gl.glDisable(gl.GL_BLEND)
        return self

    def set_blend(self, mode: str) -> None:
        """`"alpha"`, `"multiply"` or `"replace"`, for shaders that put out premultiplied colour."""
        gl = self.context.gl
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(*(getattr(gl, name) for name in _BLEND_MODES[mode]))

    def test_depth(self) -> None:
        """Test against the host's depth buffer without writing it, so that coplanar quads never fight."""
        gl = self.context.gl
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthMask(False)
        gl.glDepthFunc(gl.GL_GEQUAL if self._depth[1] in (gl.GL_GREATER, gl.GL_GEQUAL) else gl.GL_LEQUAL)

    def __exit__(self, *_: object) -> None:
        gl = self.context.gl
        gl.glUseProgram(self._program)
        gl.glBindVertexArray(self._vertex_array)
        gl.glBlendFuncSeparate(*self._blend)
        gl.glBlendEquationSeparate(*self._equation)
        (gl.glEnable if self._blending else gl.glDisable)(gl.GL_BLEND)
        (gl.glEnable if self._depth_test else gl.glDisable)(gl.GL_DEPTH_TEST)
        gl.glDepthMask(self._depth[0])
        gl.glDepthFunc(self._depth[1])
        for capability in self._were_on:
            gl.glEnable(capability)
        for unit, texture, sampler in self._textures:
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glBindTexture(gl.GL_TEXTURE_2D if unit in TABLE_UNITS else gl.GL_TEXTURE_2D_ARRAY, texture)
            if sampler:
                gl.glBindSampler(unit, sampler)
        gl.glActiveTexture(self._unit)
        for key, value in self._unpack:
            gl.glPixelStorei(key, value)
        if self._unpack_buffer:
            gl.glBindBuffer(gl.GL_PIXEL_UNPACK_BUFFER, self._unpack_buffer)


class Retargeted:
    """`with Retargeted(context):` lets the engine bind a framebuffer of its own, free of the host's tests and masks."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __enter__(self) -> None:
        gl, context = self.context.gl, self.context
        self._draw, self._read = (
            context.get(n) for n in (gl.GL_DRAW_FRAMEBUFFER_BINDING, gl.GL_READ_FRAMEBUFFER_BINDING)
        )
        self._viewport, self._mask = context.get4(gl.GL_VIEWPORT), context.get4(gl.GL_COLOR_WRITEMASK)
        self._were_on = _switch_off(gl, _HOST_TESTS)
        gl.glColorMask(True, True, True, True)

    def __exit__(self, *_: object) -> None:
        gl = self.context.gl
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._draw)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._read)
        gl.glViewport(*self._viewport)
        gl.glColorMask(*self._mask)
        for capability in self._were_on:
            gl.glEnable(capability)


@contextmanager
def guarded(context: Context) -> Iterator[None]:
    """Run someone else's GL code, then put back whatever it changed that drawing depends on."""
    gl, get = context.gl, context.get
    names = (*_OFF, *_HOST_TESTS, "GL_RASTERIZER_DISCARD", "GL_POLYGON_OFFSET_FILL")
    switches = [(capability := getattr(gl, name), gl.glIsEnabled(capability)) for name in names]
    scissor, polygons = context.get4(gl.GL_SCISSOR_BOX), get(gl.GL_POLYGON_MODE)
    matrices = ctypes.c_int()  # pyglet and arcade keep the window's at binding 0
    gl.glGetIntegeri_v(gl.GL_UNIFORM_BUFFER_BINDING, 0, matrices)
    try:
        with Borrowed(context), Retargeted(context):
            for capability, on in switches:
                if on:
                    gl.glEnable(capability)
            yield
    finally:
        for capability, on in switches:
            (gl.glEnable if on else gl.glDisable)(capability)
        gl.glScissor(*scissor)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, polygons)
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, 0, matrices.value)


def _switch_off(gl: Any, names: tuple[str, ...]) -> list[int]:
    """Disable capabilities, and return those that were enabled."""
    were_on = [capability for name in names if gl.glIsEnabled(capability := getattr(gl, name))]
    for capability in were_on:
        gl.glDisable(capability)
    return were_on
