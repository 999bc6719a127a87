"""Pages: RGBA pictures of one size that shaders see as the layers of a texture array."""

from __future__ import annotations

from collections import deque

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.gpu.context import Context
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.gpu.state import PAGE_UNITS, Borrowed


class Pages:
    """The pixels live here, top row first, so any number of contexts can mirror them. It needs no GL context.

    Write to `layers[i]`, then `touch` the rectangle. Distance `fields` get finer filtering.
    """

    def __init__(self, width: int, height: int, *, mipmaps: bool = False, fields: bool = False) -> None:
        self.width, self.height, self.mipmaps, self.fields = width, height, mipmaps, fields
        self.layers: list[Array] = []
        self.version = 0
        self._history: deque[tuple[int, int, int, int, int]] = deque(maxlen=512)

    def add(self) -> int:
        """Add a transparent page and return its layer."""
        self.layers.append(np.zeros((self.height, self.width, 4), np.uint8))
        self.touch(len(self.layers) - 1, 0, 0, self.width, self.height)
        return len(self.layers) - 1

    def touch(self, layer: int, x: int, y: int, width: int, height: int) -> None:
        self.version += 1
        self._history.append((layer, x, y, width, height))

    def write(self, layer: int, x: int, y: int, pixels: Array) -> None:
        """Copy `pixels`, (h, w, 4) uint8, into a page."""
        height, width = pixels.shape[:2]
        self.layers[layer][y : y + height, x : x + width] = pixels
        self.touch(layer, x, y, width, height)

    def bind(self, context: Context, unit: int) -> None:
        """Bind as a bilinear `sampler2DArray` and upload what changed. Use in `Borrowed`, on one of `PAGE_UNITS`."""
        context.mirror(self, lambda: _PageTexture(context)).bind(self, unit)


class DrawnPages(Pages):
    """One page that copies a framebuffer. The pixels leave the GPU only for another context, or for `fetch`."""

    def __init__(self, width: int, height: int, source: Framebuffer | None, *, mipmaps: bool = False) -> None:
        super().__init__(width, height, mipmaps=mipmaps)
        self.add()
        self.source, self._fetched = source, self.version

    def capture(self) -> None:
        """Take the picture that the source holds now. Its context must be current."""
        if self.source is not None:
            context = self.source.context
            self.touch(0, 0, 0, self.width, self.height)
            with Borrowed(context):
                context.mirror(self, lambda: _PageTexture(context)).copy(self, self.source)

    def fetch(self) -> Array:
        """The page, read back if it is out of date and still can be."""
        if self._fetched != self.version and self.source is not None and not self.source.context.closed:
            with self.source.context.activated():
                self.layers[0][:] = self.source.read()[::-1]
            self._fetched = self.version
        return self.layers[0]

    def bind(self, context: Context, unit: int) -> None:
        if self.source is not None and context is not self.source.context:
            self.fetch()
        super().bind(context, unit)


class _PageTexture:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._name = context.create("Textures", self)
        self._shape = (0, 0, 0)
        self._version = -1

    def _select(self, pages: Pages, unit: int) -> None:
        gl, count = self._context.gl, len(pages.layers)
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D_ARRAY, self._name)
        if (pages.width, pages.height) != self._shape[:2] or not max(count, 1) <= self._shape[2] <= 2 * count + 1:
            self._allocate(pages)

    def copy(self, pages: Pages, source: Framebuffer) -> None:
        self._select(pages, PAGE_UNITS[-1])
        source.copy_upright(self._name)
        self._finish(pages)

    def bind(self, pages: Pages, unit: int) -> None:
        self._select(pages, unit)
        gl, count = self._context.gl, len(pages.layers)
        behind = pages.version - self._version
        if not behind:
            return
        if self._version < 0 or behind > len(pages._history):
            boxes = [(layer, 0, 0, pages.width, pages.height) for layer in range(count)]
        else:
            boxes = [box for box in dict.fromkeys(list(pages._history)[-behind:]) if box[0] < count]
        for layer, x, y, width, height in boxes:
            pixels = np.ascontiguousarray(pages.layers[layer][y : y + height, x : x + width])
            gl.glTexSubImage3D(
                gl.GL_TEXTURE_2D_ARRAY, 0, x, y, layer, width, height, 1,
                gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data,
            )  # fmt: skip
            self._context.bytes_uploaded += pixels.nbytes
        self._finish(pages)

    def _finish(self, pages: Pages) -> None:
        if pages.mipmaps:
            self._context.gl.glGenerateMipmap(self._context.gl.GL_TEXTURE_2D_ARRAY)
        self._version = pages.version

    def _allocate(self, pages: Pages) -> None:
        context, gl, count = self._context, self._context.gl, max(len(pages.layers), 1)
        if max(pages.width, pages.height) > context.max_texture_size:
            raise PxError(
                f"an image of {pages.width}x{pages.height} is over this GPU's {context.max_texture_size} a side"
            )
        if count > context.max_layers:
            raise PxError(f"{count} atlas pages are needed; this GPU's limit is {context.max_layers}")
        self._shape = (pages.width, pages.height, min(count + count // 2, context.max_layers))
        self._version = -1
        target = gl.GL_TEXTURE_2D_ARRAY
        gl.glTexImage3D(target, 0, gl.GL_RGBA8, *self._shape, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        context.check_memory(4 * pages.width * pages.height * self._shape[2])
        gl.glTexParameteri(
            target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR if pages.mipmaps else gl.GL_LINEAR
        )
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR)
        # llvmpipe filters clamped textures in 8 bits, which doubles the error of large text.
        for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(target, axis, gl.GL_MIRRORED_REPEAT if pages.fields else gl.GL_CLAMP_TO_EDGE)
