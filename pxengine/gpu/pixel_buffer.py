"""A staging buffer for large uploads. A GPU's driver takes texels from one about twice as fast as from our memory."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from pxengine.core.threads import in_parts
from pxengine.gpu.context import Context

_PART = 1 << 20  # bytes that are worth a thread


class PixelBuffer:
    """It takes no memory until it is used. Use it inside `Borrowed`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._name = self._size = 0

    @contextmanager
    def holding(self, address: int, size: int) -> Iterator[int]:
        """Gives the address at which an upload finds some bytes: 0, in the buffer; or their own, if it has no room."""
        gl, target = self._context.gl, self._context.gl.GL_PIXEL_UNPACK_BUFFER
        self._name = self._name or self._context.create("Buffers", self)
        gl.glBindBuffer(target, self._name)
        try:
            held = self._fill(address, size)
            if not held:
                self._size = 0
                gl.glBindBuffer(target, 0)
            yield 0 if held else address
        finally:
            gl.glBindBuffer(target, 0)

    def _fill(self, address: int, size: int) -> bool:
        gl, target = self._context.gl, self._context.gl.GL_PIXEL_UNPACK_BUFFER
        if not size <= self._size <= 4 * size:
            self._size = size + size // 8
            gl.glBufferData(target, self._size, None, gl.GL_STREAM_DRAW)
        if not (mapped := gl.glMapBufferRange(target, 0, size, gl.GL_MAP_WRITE_BIT | gl.GL_MAP_INVALIDATE_BUFFER_BIT)):
            return False
        try:
            in_parts(lambda first, stop: ctypes.memmove(mapped + first, address + first, stop - first), size, _PART)
        finally:
            intact = gl.glUnmapBuffer(target)
        return bool(intact)
