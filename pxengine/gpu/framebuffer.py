"""Offscreen render targets."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.gpu.context import Context
from pxengine.gpu.state import TABLE_UNITS, Borrowed, Reading, Retargeted


class Framebuffer:
    """An RGBA texture to draw into: 8 bits a channel, or float32 with `floats`. A `smooth` one is filtered."""

    in_use = 0  # how many `bound` blocks are open, of any

    def __init__(
        self, context: Context, width: int, height: int, *, floats: bool = False, smooth: bool = False
    ) -> None:
        if max(width, height) > context.max_target_size:
            raise PxError(f"a target of {width}x{height} is over this GPU's limit of {context.max_target_size} a side")
        gl = context.gl
        self.context, self.width, self.height, self._floats = context, width, height, floats
        self._texture, self._name = context.create("Textures", self), context.create("Framebuffers", self)
        self._copier = self._depth = 0
        with Borrowed(context), self.bound():
            self.bind_texture(TABLE_UNITS[0])
            internal = gl.GL_RGBA32F if floats else gl.GL_RGBA8
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, internal, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
            context.check_memory(width * height * (16 if floats else 4))
            for way in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
                gl.glTexParameteri(gl.GL_TEXTURE_2D, way, gl.GL_LINEAR if smooth else gl.GL_NEAREST)
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self._texture, 0)
            if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
                raise PxError(f"{context.renderer} can't draw into a target of {width}x{height}")
            clear(context, (0, 0, 0, 0))

    @contextmanager
    def bound(self) -> Iterator[None]:
        """Draw into the whole of this target for a while."""
        context, gl, outer = self.context, self.context.gl, self.context.target
        with Retargeted(context):
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
            gl.glViewport(0, 0, self.width, self.height)
            if self._depth and outer is not self:
                clear_depth(context)
            Framebuffer.in_use += 1
            context.target = self
            try:
                yield
            finally:
                Framebuffer.in_use -= 1
                context.target = outer

    def add_depth(self) -> None:
        """If it is being drawn into, give it a depth buffer, which each `bound` block then finds empty."""
        context, gl = self.context, self.context.gl
        if not self._depth and context.get(gl.GL_DRAW_FRAMEBUFFER_BINDING) == self._name:
            self._depth = context.create("Renderbuffers", self)
            attach_storage(context, self._depth, gl.GL_DEPTH_ATTACHMENT, (self.width, self.height))
            with Retargeted(context):
                clear_depth(context)

    def bind_texture(self, unit: int) -> None:
        """Let a shader `texelFetch` the picture as a `sampler2D`. Use inside `Borrowed`, on a `TABLE_UNITS` unit."""
        gl = self.context.gl
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)

    def write(self, pixels: bytes) -> None:
        """Replace the picture with RGBA pixels, bottom row first."""
        gl, size = self.context.gl, (self.width, self.height)
        with Borrowed(self.context):
            self.bind_texture(TABLE_UNITS[0])
            gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)

    def copy_from(self, source: int, corner: tuple[int, int], size: tuple[int, int]) -> None:
        """Copy to the bottom left a part of what is drawn into the GL framebuffer `source`. Use inside `Borrowed`."""
        context, gl, (x, y), (width, height) = self.context, self.context.gl, corner, size
        with Retargeted(context):
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, source)
            drawn, read = context.get(gl.GL_DRAW_BUFFER0), context.get(gl.GL_READ_BUFFER)
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._name)
            gl.glReadBuffer(drawn)
            gl.glBlitFramebuffer(x, y, x + width, y + height, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
            gl.glReadBuffer(read)

    def copy_upright(self, array_texture: int) -> None:
        """Copy the picture, top row first, into layer 0 of a texture array of the same size. Use inside `Borrowed`."""
        gl, width, height = self.context.gl, self.width, self.height
        self._copier = self._copier or self.context.create("Framebuffers", self)
        with self.bound():
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._copier)
            gl.glFramebufferTextureLayer(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, array_texture, 0, 0)
            gl.glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
            gl.glFramebufferTextureLayer(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, 0, 0, 0)

    def read(self) -> Array:
        """The pixels, (h, w, 4); row 0 is GL's y = 0."""
        with self.bound():
            return read_pixels(self.context, self.width, self.height, floats=self._floats)


def clear(context: Context, rgba: tuple[float, float, float, float]) -> None:
    """Fill the bound target with values from 0 to 1, leaving the host's clear colour alone."""
    gl, before = context.gl, (ctypes.c_float * 4)()
    gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE, before)
    gl.glClearColor(*rgba)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)  # Mesa's glClearBuffer leaves a headless window as it was
    gl.glClearColor(*before)


def clear_depth(context: Context) -> None:
    """Make the bound target's depth the farthest, whichever way the host counts it."""
    gl, before = context.gl, (ctypes.c_double * 1)()
    mask, test = context.get_all((gl.GL_DEPTH_WRITEMASK, gl.GL_DEPTH_FUNC))
    gl.glGetDoublev(gl.GL_DEPTH_CLEAR_VALUE, before)
    gl.glDepthMask(True)
    gl.glClearDepth(test not in (gl.GL_GREATER, gl.GL_GEQUAL))
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    gl.glClearDepth(before[0])
    gl.glDepthMask(mask)


def attach_storage(context: Context, name: int, attachment: int, size: tuple[int, int], samples: int = 0) -> None:
    """Allocate a renderbuffer, as the colour or the depth of the bound target."""
    gl, before = context.gl, context.get(context.gl.GL_RENDERBUFFER_BINDING)
    internal = gl.GL_DEPTH_COMPONENT24 if attachment == gl.GL_DEPTH_ATTACHMENT else gl.GL_RGBA8
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, name)
    gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, internal, *size)
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, before)
    context.check_memory(4 * size[0] * size[1] * max(samples, 1))
    gl.glFramebufferRenderbuffer(gl.GL_DRAW_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, name)


def read_pixels(
    context: Context,
    width: int,
    height: int,
    *,
    corner: tuple[int, int] = (0, 0),
    floats: bool = False,
    bgra: bool = False,
) -> Array:
    """The bound target's pixels, (h, w, 4); row 0 is GL's y = 0."""
    gl = context.gl
    pixels = np.empty((height, width, 4), np.float32 if floats else np.uint8)
    kind = gl.GL_FLOAT if floats else gl.GL_UNSIGNED_BYTE
    with Reading(context):
        gl.glReadPixels(*corner, width, height, gl.GL_BGRA if bgra else gl.GL_RGBA, kind, pixels.ctypes.data)
    return pixels


def straight_pixels(pixels: Array) -> Array:
    """What `read_pixels` gave, top row first and with straight alpha."""
    pixels = np.ascontiguousarray(pixels[::-1])
    partial = (pixels[..., 3] - np.uint8(1)) < 254
    if partial.any():
        some = pixels[partial].astype(np.uint32)
        some[:, :3] = np.minimum((some[:, :3] * 255 + some[:, 3:] // 2) // some[:, 3:], 255)
        pixels[partial] = some
    return pixels
