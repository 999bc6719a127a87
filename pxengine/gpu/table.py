"""Tables: numpy records that shaders read with `texelFetch`, uploaded by changed range."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, Rows, grown
from pxengine.core.errors import PxError
from pxengine.gpu.context import Context
from pxengine.gpu.pixel_buffer import PixelBuffer

LINE = 2048  # texels in a line of the texture: shaders find texel i at (i & 2047, i >> 11)
_MAX_SPANS = 12  # past this many separate uploads, sending the gaps too is cheaper than more calls
_MERGE_BYTES = 1024  # gaps this small are always sent
_CLOSE = 4  # changes that all lie within this many such gaps go in one call
_WHOLE_LINES = 4 * LINE  # a span of this many texels is widened to whole lines, which go in one call, by a pixel buffer


class Marks:
    """The changed rows of a table, a byte each. `flags` and `array` are the same memory, and `grow` replaces both."""

    __slots__ = ("array", "flags")

    def __init__(self, length: int) -> None:
        self.flags = bytearray()
        self.grow(length)

    def __bool__(self) -> bool:
        return 1 in self.flags

    def grow(self, length: int) -> None:
        self.flags = self.flags + bytes(length - len(self.flags))
        self.array: Array = np.frombuffer(self.flags, np.bool_)

    def take_spans(self, gap: int) -> list[tuple[int, int]]:
        """Clear the marks, and return a few spans that hold them all, with at least `gap` rows between any two."""
        flags, spans = self.flags, list[tuple[int, int]]()
        first = start = flags.find(1)
        end = flags.rfind(1) + 1
        if end and end - first <= _CLOSE * gap:
            spans, start = [(first, end)], -1
        while start >= 0:
            stop = flags.find(bytes(gap), start, end)
            spans.append((start, end if stop < 0 else stop))
            start = -1 if stop < 0 else flags.find(1, stop)
            if len(spans) > _MAX_SPANS:
                spans, start, gap = [], first, 4 * gap
        for start, stop in spans:
            flags[start:stop] = bytes(stop - start)
        return spans


class Table:
    """A growing array of records, each a whole number of texels. It needs no GL context.

    Write to `data`, then `touch` the rows (or set `marks.flags[row] = 1`). `reserve` replaces `data`.
    """

    def __init__(self, dtype: np.dtype[np.void], capacity: int = 64) -> None:
        self.data: Array = np.zeros(capacity, dtype)
        self.address: int = self.data.ctypes.data
        self.marks = Marks(capacity)
        self.used = 0  # rows from here on have never been written
        self._version = 0
        self._history: deque[list[tuple[int, int]]] = deque(maxlen=4)

    def reserve(self, rows: int) -> None:
        """Make sure that the first `rows` rows exist."""
        if rows > len(self.data):
            self.data = grown(self.data, max(rows, len(self.data) * 3 // 2))
            self.address = self.data.ctypes.data
            self.marks.grow(len(self.data))
        if rows > self.used:
            self.marks.array[self.used : rows] = True  # a texture's unwritten texels hold anything
            self.used = rows

    def touch(self, rows: Rows | int) -> None:
        self.marks.array[rows] = True

    def revision(self) -> int:
        """The present version, for `changes`."""
        return self.changes(self._version)[0] if 1 in self.marks.flags else self._version

    def changes(self, since: int) -> tuple[int, list[tuple[int, int]]]:
        """The present version, and the row spans that a copy at version `since` lacks (-1: it has nothing)."""
        if spans := self.marks.take_spans(_MERGE_BYTES // self.data.itemsize + 1):
            self._version += 1
            self._history.append(spans)
            if since == self._version - 1 >= 0:
                return self._version, spans
        behind = self._version - since
        if since < 0 or behind > len(self._history):
            return self._version, [(0, self.used)] if self.used else []
        return self._version, [span for back in range(1, behind + 1) for span in self._history[-back]]


class TableTexture:
    """One context's copy of several tables, end to end in one `usampler2D` of `words` 32-bit words a texel.

    `bases[i]` is the first texel of table i. Use it inside `Borrowed`, on one of the `TABLE_UNITS`.
    """

    def __init__(self, context: Context, words: int = 4) -> None:
        gl = context.gl
        self._context, self._texel_bytes = context, 4 * words
        self._formats = (gl.GL_RGBA32UI, gl.GL_RGBA_INTEGER) if words == 4 else (gl.GL_RG32UI, gl.GL_RG_INTEGER)
        self.name = context.create("Textures", self)
        self.bases: tuple[int, ...] = ()
        self._capacities: list[int] = []
        self._versions: list[int] = []
        self._buffers: list[PixelBuffer] = []

    def bind(self, unit: int, tables: Sequence[Table]) -> None:
        """Bind to `unit` and upload what changed. Pass the same tables every time."""
        gl = self._context.gl
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)
        capacities = [table.data.nbytes for table in tables]
        if capacities != self._capacities:
            self._allocate(capacities)
        versions = self._versions
        for i, table in enumerate(tables):
            if versions[i] == table._version and 1 not in table.marks.flags:
                continue
            streams = versions[i] >= 0 and not self._context.software  # a scene that is sent once needs no buffer
            versions[i], spans = table.changes(versions[i])
            texels = table.data.itemsize // self._texel_bytes
            for start, stop in spans:
                start, stop = start * texels, stop * texels
                if large := stop - start >= _WHOLE_LINES:
                    start, stop = start - start % LINE, min(stop + -stop % LINE, len(table.data) * texels)
                address, size = table.address + start * self._texel_bytes, (stop - start) * self._texel_bytes
                self._context.bytes_uploaded += size
                if large and streams:
                    with self._buffers[i].holding(address, size) as source:
                        self._upload(self.bases[i] + start, stop - start, source)
                else:
                    self._upload(self.bases[i] + start, stop - start, address)

    def _allocate(self, capacities: list[int]) -> None:
        gl, lines = self._context.gl, [0]
        for size in capacities:
            lines.append(lines[-1] + -(-size // (self._texel_bytes * LINE)))
        if self._context.max_texture_size < LINE:  # OpenGL 3.3 promises only half that
            raise PxError(f"pxengine needs textures {LINE} wide, and {self._context.renderer} has none so large")
        if lines[-1] > self._context.max_texture_size:
            most = self._context.max_texture_size * LINE * self._texel_bytes
            raise PxError(f"the scene needs {sum(capacities):,} bytes of GPU tables; this GPU can hold {most:,}")
        internal, layout = self._formats
        # llvmpipe compiles a program again when a texture's height comes to be a power of two, or stops being one.
        height = min(max(lines[-1] | 1, 3), self._context.max_texture_size)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, internal, LINE, height, 0, layout, gl.GL_UNSIGNED_INT, None)
        self._context.check_memory(sum(capacities))
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)
        self.bases = tuple(line * LINE for line in lines[:-1])
        self._capacities, self._versions = capacities, [-1] * len(capacities)
        self._buffers = [PixelBuffer(self._context) for _ in capacities]

    def _upload(self, first: int, count: int, address: int) -> None:
        gl = self._context.gl
        while count:  # at most a part line, whole lines and a part line
            y, x = divmod(first, LINE)
            width = min(LINE - x, count)
            height = count // LINE if width == LINE else 1
            gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, x, y, width, height, self._formats[1], gl.GL_UNSIGNED_INT, address)
            sent = width * height
            first, count, address = first + sent, count - sent, address + sent * self._texel_bytes
