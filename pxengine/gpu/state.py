"""Borrowing the GL state from the host program, and giving it back."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from pxengine.gpu.context import Context

# OpenGL 3.3 has at least 48 texture units and programs use the first 32 at most. The engine keeps to five of the
# rest, so it has no texture or sampler binding of the host's to save.
TABLE_UNITS = (43, 44, 45)
PAGE_UNITS = (46, 47)

_OFF = ("GL_CULL_FACE", "GL_PRIMITIVE_RESTART", "GL_FRAMEBUFFER_SRGB", "GL_SAMPLE_ALPHA_TO_COVERAGE", "GL_DEPTH_TEST")
_HOST_TESTS = ("GL_SCISSOR_TEST", "GL_STENCIL_TEST")
_UNPACK = {"GL_UNPACK_ALIGNMENT": 4, "GL_UNPACK_ROW_LENGTH": 0, "GL_UNPACK_SKIP_ROWS": 0, "GL_UNPACK_SKIP_PIXELS": 0}
_SAVED = (
    *("GL_CURRENT_PROGRAM", "GL_VERTEX_ARRAY_BINDING", "GL_ACTIVE_TEXTURE", "GL_PIXEL_UNPACK_BUFFER_BINDING"),
    *("GL_BLEND", "GL_BLEND_EQUATION_RGB", "GL_BLEND_EQUATION_ALPHA"),
    *("GL_BLEND_SRC_RGB", "GL_BLEND_DST_RGB", "GL_BLEND_SRC_ALPHA", "GL_BLEND_DST_ALPHA"),
)
_BLEND_MODES = {  # factors for premultiplied colour
    "alpha": ("GL_ONE", "GL_ONE_MINUS_SRC_ALPHA", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA"),
    "multiply": ("GL_DST_COLOR", "GL_ONE_MINUS_SRC_ALPHA", "GL_ZERO", "GL_ONE"),
}
_UNPACK_NAMES, _UNPACK_DEFAULTS = tuple(_UNPACK), list(_UNPACK.values())


class Borrowed:
    """`with Borrowed(context):` sets known state (no depth test, no blending), then restores the host's.

    The host's scissor and stencil tests stay in force: they are how it confines drawing to part of its window.
    """

    def __init__(self, context: Context) -> None:
        self.context = context
        self._depth: list[int] | None = None

    def __enter__(self) -> Borrowed:
        context = self.context
        gl, quick = context.gl, context.quick
        self._saved, self._unpack = context.get_all(_SAVED), context.get_all(_UNPACK_NAMES)
        self._were_on = _switch_off(context, _OFF)
        if self._unpack != _UNPACK_DEFAULTS:
            self._set_unpack(_UNPACK_DEFAULTS)
        if self._saved[3]:
            quick.glBindBuffer(gl.GL_PIXEL_UNPACK_BUFFER, 0)
        quick.glBlendEquation(gl.GL_FUNC_ADD)
        quick.glDisable(gl.GL_BLEND)
        return self

    def _set_unpack(self, values: list[int]) -> None:
        for name, value in zip(self.context.constants(_UNPACK_NAMES), values, strict=True):
            self.context.quick.glPixelStorei(name, value)

    def set_blend(self, mode: str) -> None:
        """`"alpha"` or `"multiply"`, for shaders that put out premultiplied colour."""
        context = self.context
        context.quick.glEnable(context.gl.GL_BLEND)
        context.quick.glBlendFuncSeparate(*context.constants(_BLEND_MODES[mode]))

    def test_depth(self) -> None:
        """Test against the host's depth buffer without writing it, so that coplanar quads never fight."""
        gl = self.context.gl
        self._depth = self.context.get_all(("GL_DEPTH_WRITEMASK", "GL_DEPTH_FUNC"))
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthMask(False)
        gl.glDepthFunc(gl.GL_GEQUAL if self._depth[1] in (gl.GL_GREATER, gl.GL_GEQUAL) else gl.GL_LEQUAL)

    def __exit__(self, *_: object) -> None:
        gl, quick = self.context.gl, self.context.quick
        program, vertex_array, unit, unpack_buffer, blending, equation, alpha_equation, *factors = self._saved
        quick.glUseProgram(program)
        quick.glBindVertexArray(vertex_array)
        quick.glActiveTexture(unit)
        quick.glBlendFuncSeparate(*factors)
        quick.glBlendEquationSeparate(equation, alpha_equation)
        (quick.glEnable if blending else quick.glDisable)(gl.GL_BLEND)
        if self._depth is not None:
            gl.glDisable(gl.GL_DEPTH_TEST)
            gl.glDepthMask(self._depth[0])
            gl.glDepthFunc(self._depth[1])
        for capability in self._were_on:
            quick.glEnable(capability)
        if self._unpack != _UNPACK_DEFAULTS:
            self._set_unpack(self._unpack)
        if unpack_buffer:
            quick.glBindBuffer(gl.GL_PIXEL_UNPACK_BUFFER, unpack_buffer)


class Retargeted:
    """`with Retargeted(context):` lets the engine bind a framebuffer of its own, free of the host's tests and masks."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __enter__(self) -> None:
        gl, context = self.context.gl, self.context
        self._draw, self._read = context.get_all(("GL_DRAW_FRAMEBUFFER_BINDING", "GL_READ_FRAMEBUFFER_BINDING"))
        self._viewport, self._mask = context.get4(gl.GL_VIEWPORT), context.get4(gl.GL_COLOR_WRITEMASK)
        self._were_on = _switch_off(context, _HOST_TESTS)
        context.quick.glColorMask(1, 1, 1, 1)

    def __exit__(self, *_: object) -> None:
        gl, quick = self.context.gl, self.context.quick
        quick.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._draw)
        quick.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._read)
        quick.glViewport(*self._viewport)
        quick.glColorMask(*self._mask)
        for capability in self._were_on:
            quick.glEnable(capability)


@contextmanager
def guarded(context: Context) -> Iterator[None]:
    """Run someone else's GL code, then put back whatever it changed that drawing depends on."""
    gl = context.gl
    capabilities = context.constants((*_OFF, *_HOST_TESTS, "GL_RASTERIZER_DISCARD", "GL_POLYGON_OFFSET_FILL"))
    switches = [(capability, gl.glIsEnabled(capability)) for capability in capabilities]
    scissor = context.get4(gl.GL_SCISSOR_BOX)
    polygons, depth_mask, depth_test = context.get_all(("GL_POLYGON_MODE", "GL_DEPTH_WRITEMASK", "GL_DEPTH_FUNC"))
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
        gl.glDepthMask(depth_mask)
        gl.glDepthFunc(depth_test)
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, 0, matrices.value)


def _switch_off(context: Context, names: tuple[str, ...]) -> list[int]:
    """Disable capabilities, and return those that were enabled."""
    were_on = list(filter(context.quick.glIsEnabled, context.constants(names)))
    for capability in were_on:
        context.quick.glDisable(capability)
    return were_on
