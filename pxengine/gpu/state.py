"""Borrowing the GL state from the host program, and giving it back."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from pxengine.gpu.constants import Constants as c
from pxengine.gpu.context import Context

# The last of the 48 texture units that OpenGL 3.3 promises. Programs seldom have anything bound there to put back.
TABLE_UNITS = (43, 44, 45)
PAGE_UNITS = (46, 47)
_BINDINGS = (
    *((unit, c.GL_TEXTURE_BINDING_2D, c.GL_TEXTURE_2D) for unit in TABLE_UNITS),
    *((unit, c.GL_TEXTURE_BINDING_2D_ARRAY, c.GL_TEXTURE_2D_ARRAY) for unit in PAGE_UNITS),
)

_OFF = (
    c.GL_COLOR_LOGIC_OP, c.GL_CULL_FACE, c.GL_DEPTH_CLAMP, c.GL_DEPTH_TEST, c.GL_FRAMEBUFFER_SRGB,
    c.GL_POLYGON_OFFSET_FILL, c.GL_POLYGON_SMOOTH, c.GL_PRIMITIVE_RESTART, c.GL_RASTERIZER_DISCARD,
    c.GL_SAMPLE_ALPHA_TO_COVERAGE, c.GL_SAMPLE_ALPHA_TO_ONE, c.GL_SAMPLE_COVERAGE, c.GL_SAMPLE_MASK,
    *range(c.GL_CLIP_DISTANCE0, c.GL_CLIP_DISTANCE0 + 8),
)  # fmt: skip
_LEGACY_OFF = (*_OFF, c.GL_ALPHA_TEST, c.GL_POLYGON_STIPPLE)
_HOST_TESTS = (c.GL_SCISSOR_TEST, c.GL_STENCIL_TEST)

# A setting: what to ask for, the value that we need, and the function that sets it, with its first arguments.
Setting: TypeAlias = tuple[int, float, str, tuple[int, ...]]


def _each(function: str, value: float, *names: int) -> list[Setting]:
    return [(name, value, function, (name,)) for name in names]


_DRAWING: list[Setting] = [
    *_each("glPixelStorei", 4, c.GL_UNPACK_ALIGNMENT),
    *_each("glPixelStorei", 0, c.GL_UNPACK_ROW_LENGTH, c.GL_UNPACK_IMAGE_HEIGHT, c.GL_UNPACK_SWAP_BYTES),
    *_each("glPixelStorei", 0, c.GL_UNPACK_SKIP_PIXELS, c.GL_UNPACK_SKIP_ROWS, c.GL_UNPACK_SKIP_IMAGES),
    *_each("glHint", c.GL_DONT_CARE, c.GL_FRAGMENT_SHADER_DERIVATIVE_HINT),
    (c.GL_PROVOKING_VERTEX, c.GL_LAST_VERTEX_CONVENTION, "glProvokingVertex", ()),
]
_READING: list[Setting] = [
    *_each("glPixelStorei", 4, c.GL_PACK_ALIGNMENT),
    *_each("glPixelStorei", 0, c.GL_PACK_ROW_LENGTH, c.GL_PACK_SKIP_PIXELS, c.GL_PACK_SKIP_ROWS, c.GL_PACK_SWAP_BYTES),
    *_each("glClampColor", c.GL_FIXED_ONLY, c.GL_CLAMP_READ_COLOR),
]
# The compatibility profile, which pygame and GLFW give unless asked otherwise, has these too.
_LEGACY: list[Setting] = [
    *_each("glPixelTransferf", 1, c.GL_RED_SCALE, c.GL_GREEN_SCALE, c.GL_BLUE_SCALE, c.GL_ALPHA_SCALE),
    *_each("glPixelTransferf", 0, c.GL_RED_BIAS, c.GL_GREEN_BIAS, c.GL_BLUE_BIAS, c.GL_ALPHA_BIAS, c.GL_MAP_COLOR),
    *_each("glClampColor", c.GL_FIXED_ONLY, c.GL_CLAMP_FRAGMENT_COLOR),
]
_SAVED = (
    c.GL_CURRENT_PROGRAM, c.GL_VERTEX_ARRAY_BINDING, c.GL_ACTIVE_TEXTURE, c.GL_BLEND,
    c.GL_BLEND_EQUATION_RGB, c.GL_BLEND_EQUATION_ALPHA,
    c.GL_BLEND_SRC_RGB, c.GL_BLEND_DST_RGB, c.GL_BLEND_SRC_ALPHA, c.GL_BLEND_DST_ALPHA,
)  # fmt: skip
_BLEND_MODES = {  # the equation for colour, then the factors
    "alpha": (c.GL_FUNC_ADD, c.GL_ONE, c.GL_ONE_MINUS_SRC_ALPHA, c.GL_ONE, c.GL_ONE_MINUS_SRC_ALPHA),
    "multiply": (c.GL_FUNC_ADD, c.GL_DST_COLOR, c.GL_ONE_MINUS_SRC_ALPHA, c.GL_ZERO, c.GL_ONE),
    "replace": (c.GL_FUNC_ADD, c.GL_ONE, c.GL_ONE_MINUS_SRC1_ALPHA, c.GL_ONE, c.GL_ONE_MINUS_SRC1_ALPHA),
    "least": (c.GL_MIN, c.GL_ONE, c.GL_ONE, c.GL_ONE, c.GL_ONE),
}


class _Changes:
    """Changes state only where it differs from what we need, and undoes that at the end of a `with` block."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._undo: list[Callable[[], object]] = []

    def __exit__(self, *_: object) -> None:
        while self._undo:
            self._undo.pop()()

    def _switch_off(self, capabilities: tuple[int, ...]) -> None:
        gl = self.context.gl
        for capability in filter(gl.glIsEnabled, capabilities):
            gl.glDisable(capability)
            self._undo.append(partial(gl.glEnable, capability))

    def _set(self, settings: list[Setting]) -> None:
        gl, found = self.context.gl, (ctypes.c_float * 4)()
        query = gl.glGetFloatv
        for name, wanted, setter, arguments in settings + _LEGACY if self.context.legacy else settings:
            query(name, found)
            if found[0] != wanted:
                put = partial(getattr(gl, setter), *arguments)
                put(wanted)
                self._undo.append(partial(put, found[0] if setter.endswith("f") else int(found[0])))

    def _unbind_buffer(self, binding: int, target: int) -> None:
        gl = self.context.gl
        if buffer := self.context.get(binding):
            gl.glBindBuffer(target, 0)
            self._undo.append(lambda: gl.glBindBuffer(target, _living(gl.glIsBuffer, buffer)))

    def _unmask(self) -> None:
        gl = self.context.gl
        if not all(mask := self.context.get4(c.GL_COLOR_WRITEMASK)):
            gl.glColorMaski(0, 1, 1, 1, 1)
            self._undo.append(partial(gl.glColorMaski, 0, *mask))


def _living(exists: Callable[[int], bool], name: int) -> int:
    """An object that was deleted while bound goes once we unbind it, and binding it again would be an error."""
    return name if name and exists(name) else 0


class Borrowed(_Changes):
    """`with Borrowed(context):` sets known state (no depth test, no blending), then restores the host's.

    The host's scissor and stencil tests stay in force: they are how it confines drawing to part of its window.
    """

    def __enter__(self) -> Borrowed:
        context, gl = self.context, self.context.gl
        if context.version >= (4, 0) and context.get(c.GL_TRANSFORM_FEEDBACK_ACTIVE):
            self._pause_feedback()
        self._undo.append(partial(self._restore, *context.get_all(_SAVED)))
        self._borrow_units()
        self.neutralise()
        gl.glDisablei(c.GL_BLEND, 0)
        return self

    def neutralise(self) -> None:
        """Turn off whatever would change an upload or a picture."""
        context, gl = self.context, self.context.gl
        self._switch_off(_LEGACY_OFF if context.legacy else _OFF)
        self._set(_DRAWING)
        self._unbind_buffer(c.GL_PIXEL_UNPACK_BUFFER_BINDING, c.GL_PIXEL_UNPACK_BUFFER)
        self._unmask()
        modes = context.get4(c.GL_POLYGON_MODE)
        sides = (
            ((c.GL_FRONT, modes[0]), (c.GL_BACK, modes[1])) if context.legacy else ((c.GL_FRONT_AND_BACK, modes[0]),)
        )
        for side, mode in sides:
            if mode != c.GL_FILL:
                gl.glPolygonMode(side, c.GL_FILL)
                self._undo.append(partial(gl.glPolygonMode, side, mode))

    def _pause_feedback(self) -> None:
        if not self.context.get(c.GL_TRANSFORM_FEEDBACK_PAUSED):
            self.context.gl.glPauseTransformFeedback()
            self._undo.append(self.context.gl.glResumeTransformFeedback)

    def _borrow_units(self) -> None:
        """Our own textures may stay bound there afterwards; the host's are put back."""
        context, gl, found = self.context, self.context.gl, (ctypes.c_int * 1)()
        for unit, binding, target in _BINDINGS:
            gl.glActiveTexture(c.GL_TEXTURE0 + unit)
            gl.glGetIntegerv(binding, found)
            texture = found[0]
            gl.glGetIntegerv(c.GL_SAMPLER_BINDING, found)
            sampler = found[0]
            if sampler:
                gl.glBindSampler(unit, 0)
            if sampler or (texture and not context.owns("Textures", texture)):
                self._undo.append(partial(self._return_unit, unit, target, texture, sampler))

    def _return_unit(self, unit: int, target: int, texture: int, sampler: int) -> None:
        gl = self.context.gl
        gl.glActiveTexture(c.GL_TEXTURE0 + unit)
        gl.glBindTexture(target, _living(gl.glIsTexture, texture))
        gl.glBindSampler(unit, _living(gl.glIsSampler, sampler))

    def _restore(self, program: int, vertex_array: int, unit: int, blending: int, *blend: int) -> None:
        gl, linked = self.context.gl, (ctypes.c_int * 1)()
        if _living(gl.glIsProgram, program):
            gl.glGetProgramiv(program, c.GL_LINK_STATUS, linked)  # one stays in use though linking it again failed
        gl.glUseProgram(program if linked[0] else 0)
        gl.glBindVertexArray(_living(gl.glIsVertexArray, vertex_array))
        gl.glActiveTexture(unit)
        gl.glBlendEquationSeparate(*blend[:2])
        gl.glBlendFuncSeparate(*blend[2:])
        (gl.glEnablei if blending else gl.glDisablei)(c.GL_BLEND, 0)

    def set_blend(self, mode: str | None) -> None:
        """`"alpha"` or `"multiply"`, for premultiplied colour; `"least"` keeps the least colour and sums alpha.

        `"replace"` takes the share of each pixel that a shader's second output says.
        """
        gl = self.context.gl
        (gl.glDisablei if mode is None else gl.glEnablei)(c.GL_BLEND, 0)
        if mode is not None:
            equation, *factors = _BLEND_MODES[mode]
            gl.glBlendEquationSeparate(equation, c.GL_FUNC_ADD)
            gl.glBlendFuncSeparate(*factors)

    def test_depth(self) -> None:
        """Test against the host's depth buffer without writing it, so that coplanar quads never fight."""
        gl = self.context.gl
        mask, test = self.context.get_all((c.GL_DEPTH_WRITEMASK, c.GL_DEPTH_FUNC))
        gl.glEnable(c.GL_DEPTH_TEST)
        gl.glDepthMask(False)
        gl.glDepthFunc(c.GL_GEQUAL if test in (c.GL_GREATER, c.GL_GEQUAL) else c.GL_LEQUAL)
        self._undo += (
            partial(gl.glDisable, c.GL_DEPTH_TEST),
            partial(gl.glDepthMask, mask),
            partial(gl.glDepthFunc, test),
        )


class Reading(_Changes):
    """`with Reading(context):` has `glReadPixels` give tightly packed, unchanged pixels."""

    def __enter__(self) -> None:
        self._set(_READING)
        self._unbind_buffer(c.GL_PIXEL_PACK_BUFFER_BINDING, c.GL_PIXEL_PACK_BUFFER)


class Retargeted(_Changes):
    """`with Retargeted(context):` lets the engine bind a framebuffer of its own, free of the host's tests and masks."""

    def __enter__(self) -> None:
        context, gl = self.context, self.context.gl
        self._undo.append(_target_restorer(context))
        self._switch_off((*_HOST_TESTS, c.GL_RASTERIZER_DISCARD))
        self._unmask()
        if context.version >= (4, 5) and context.get(c.GL_CLIP_ORIGIN) != c.GL_LOWER_LEFT:
            depth = context.get(c.GL_CLIP_DEPTH_MODE)
            gl.glClipControl(c.GL_LOWER_LEFT, depth)
            self._undo.append(partial(gl.glClipControl, c.GL_UPPER_LEFT, depth))


def _target_restorer(context: Context) -> Callable[[], None]:
    gl, viewport = context.gl, context.get4(c.GL_VIEWPORT)
    draw, read = context.get_all((c.GL_DRAW_FRAMEBUFFER_BINDING, c.GL_READ_FRAMEBUFFER_BINDING))

    def restore() -> None:
        gl.glBindFramebuffer(c.GL_DRAW_FRAMEBUFFER, _living(gl.glIsFramebuffer, draw))
        gl.glBindFramebuffer(c.GL_READ_FRAMEBUFFER, _living(gl.glIsFramebuffer, read))
        gl.glViewport(*viewport)

    return restore


@contextmanager
def guarded(context: Context) -> Iterator[None]:
    """Run someone else's GL code with the host's tests, then put back whatever it changed that drawing depends on."""
    gl = context.gl
    switches = [(capability, gl.glIsEnabled(capability)) for capability in (*_OFF, *_HOST_TESTS)]
    scissor, restore_target = context.get4(c.GL_SCISSOR_BOX), _target_restorer(context)
    depth_mask, depth_test = context.get_all((c.GL_DEPTH_WRITEMASK, c.GL_DEPTH_FUNC))
    matrices = (ctypes.c_int * 1)()  # pyglet and arcade keep the window's at binding 0
    gl.glGetIntegeri_v(c.GL_UNIFORM_BUFFER_BINDING, 0, matrices)
    with Borrowed(context):
        for capability, on in switches:
            if on:
                gl.glEnable(capability)
        try:
            yield
        finally:
            Borrowed(context).neutralise()  # for good: the outer one then has only the host's state to put back
            restore_target()
            for capability, on in switches:
                (gl.glEnable if on else gl.glDisable)(capability)
            gl.glScissor(*scissor)
            gl.glDepthMask(depth_mask)
            gl.glDepthFunc(depth_test)
            gl.glBindBufferBase(c.GL_UNIFORM_BUFFER, 0, _living(gl.glIsBuffer, matrices[0]))
