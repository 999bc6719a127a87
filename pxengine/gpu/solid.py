"""The state and the targets that meshes need beyond what quads do: depth, culling, vertex buffers and samples."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pxengine.gpu.constants import Constants as c
from pxengine.gpu.context import Context
from pxengine.gpu.framebuffer import attach_storage, clear, clear_depth
from pxengine.gpu.state import PAGE_UNITS, TABLE_UNITS, Borrowed, Retargeted, _Changes, _living

MAP_UNITS = (*TABLE_UNITS, PAGE_UNITS[0])
_SAMPLES = 4  # which OpenGL 3.3 promises


class Solid(_Changes):
    """Inside `Borrowed`: depth is tested and written. Even our own textures are put back, as a run may use them."""

    def __enter__(self) -> Solid:
        context, gl = self.context, self.context.gl
        names = c.GL_DEPTH_WRITEMASK, c.GL_DEPTH_FUNC, c.GL_CULL_FACE_MODE, c.GL_FRONT_FACE, c.GL_ARRAY_BUFFER_BINDING
        found, textures = context.get_all(names), []
        for unit in MAP_UNITS:
            gl.glActiveTexture(c.GL_TEXTURE0 + unit)
            textures.append(context.get(c.GL_TEXTURE_BINDING_2D))
        self._undo.append(partial(self._restore, textures, *found))
        self._switch_off((c.GL_LINE_SMOOTH,))  # with it, Mesa may not multisample triangles
        gl.glEnable(c.GL_DEPTH_TEST)
        gl.glDepthMask(True)
        gl.glDepthFunc(c.GL_GEQUAL if found[1] in (c.GL_GREATER, c.GL_GEQUAL) else c.GL_LEQUAL)
        gl.glCullFace(c.GL_BACK)
        return self

    def _restore(self, textures: list[int], mask: int, test: int, culled: int, front: int, buffer: int) -> None:
        gl = self.context.gl
        gl.glDisable(c.GL_DEPTH_TEST)
        gl.glDisable(c.GL_CULL_FACE)
        gl.glDepthMask(mask)
        gl.glDepthFunc(test)
        gl.glCullFace(culled)
        gl.glFrontFace(front)
        gl.glBindBuffer(c.GL_ARRAY_BUFFER, _living(gl.glIsBuffer, buffer))
        for unit, texture in zip(MAP_UNITS, textures, strict=True):
            gl.glActiveTexture(c.GL_TEXTURE0 + unit)
            gl.glBindTexture(c.GL_TEXTURE_2D, _living(gl.glIsTexture, texture))

    def own_conventions(self) -> None:
        """For a target that shares no depth with the host's scene."""
        gl, span = self.context.gl, (ctypes.c_double * 2)()
        gl.glGetDoublev(c.GL_DEPTH_RANGE, span)
        self._undo.append(partial(gl.glDepthRange, *span))
        gl.glDepthRange(0, 1)
        gl.glDepthFunc(c.GL_LEQUAL)
        if not gl.glIsEnabled(c.GL_MULTISAMPLE):
            gl.glEnable(c.GL_MULTISAMPLE)
            self._undo.append(partial(gl.glDisable, c.GL_MULTISAMPLE))


@contextmanager
def solid(context: Context) -> Iterator[Solid]:
    """For drawing meshes into the current framebuffer. One of the engine's own gains a depth buffer."""
    with Borrowed(context), Solid(context) as state:
        if context.target is not None:
            context.target.add_depth()
        yield state


class _Samples:
    """A context's one multisampled target, as large as the largest picture so far."""

    def __init__(self, context: Context) -> None:
        self.name, self.size = context.create("Framebuffers", self), (0, 0)
        self.color, self.depth = context.create("Renderbuffers", self), context.create("Renderbuffers", self)


@contextmanager
def multisampled(context: Context, width: int, height: int) -> Iterator[tuple[Solid, int]]:
    """For drawing meshes into the corner of a clear target with smooth edges, whose GL name comes too."""
    gl, target = context.gl, context.mirror(_Samples, partial(_Samples, context))
    with Borrowed(context), Retargeted(context), Solid(context) as state:
        state.own_conventions()
        gl.glBindFramebuffer(c.GL_FRAMEBUFFER, target.name)
        if width > target.size[0] or height > target.size[1]:
            size = max(width, target.size[0]), max(height, target.size[1])
            attach_storage(context, target.color, c.GL_COLOR_ATTACHMENT0, size, _SAMPLES)
            attach_storage(context, target.depth, c.GL_DEPTH_ATTACHMENT, size, _SAMPLES)
            target.size = size
        gl.glViewport(0, 0, width, height)
        box = context.get4(c.GL_SCISSOR_BOX)
        gl.glEnable(c.GL_SCISSOR_TEST)  # a small picture needn't clear all that a large one has used
        gl.glScissor(0, 0, width, height)
        clear(context, (0, 0, 0, 0))
        clear_depth(context)
        gl.glScissor(*box)
        gl.glDisable(c.GL_SCISSOR_TEST)
        yield state, target.name
