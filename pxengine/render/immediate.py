"""What the two immediate batchers share: rows gathered between `begin` and `end`, drawn as one stream."""

from __future__ import annotations

import reprlib
from typing import Any, Self

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.gpu.table import Table
from pxengine.render import tables as t
from pxengine.render.draw import Matrix, PxStats, draw_stream, pixel_projection
from pxengine.render.stream import QuadStream


def as_matrix(name: str, value: Any) -> Matrix:
    """16 numbers in column order, as pyglet's `Mat4`, or a 4x4 array that multiplies column vectors."""
    try:
        matrix = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a 4x4 matrix, not {reprlib.repr(value)}") from None
    if matrix.shape not in ((16,), (4, 4)) or not np.isfinite(matrix).all():
        raise ValueError(f"{name} must be 16 finite numbers or a 4x4 array, not {reprlib.repr(value)}")
    return tuple(matrix.T.ravel().tolist())


class Sheet:
    """The tables that one or more batches fill for a frame."""

    def __init__(self) -> None:
        self.tables = t.DrawTables()
        self.stream = QuadStream(self.tables)
        self.stats = PxStats()
        self.writers = 0
        self.projection: Matrix | None = None
        self.y_up = False
        self.time = 0.0
        self.clear()
        ATLAS.add_user(self)

    def clear(self) -> None:
        self.rows = 0
        self.filled = {t.GLYPHS: 0, t.PIECES: 0}
        self.kept: list[object] = []  # whatever owns the ids in the tables

    def add_rows(self, count: int) -> slice:
        self.rows += count
        self.tables.reserve(self.rows)
        return slice(self.rows - count, self.rows)

    def add_records(self, kind: int, records: Array) -> int:
        table: Table = self.tables.glyphs if kind == t.GLYPHS else self.tables.pieces
        start = self.filled[kind]
        self.filled[kind] += len(records)
        table.reserve(self.filled[kind])
        table.data[start : self.filled[kind]] = records
        table.touch(slice(start, self.filled[kind]))
        return start

    def live_glyphs(self) -> Array:
        plain = self.tables.glyphs.data["glyph"][: self.filled[t.GLYPHS]]
        return np.concatenate([plain, t.piece_glyphs(self.tables.pieces.data[: self.filled[t.PIECES]])])

    def flush(self) -> None:
        try:
            self.tables.motion.touch(slice(0, self.rows))
            self.tables.boxes.touch(slice(0, self.rows))
            if any(self.filled.values()):
                ATLAS.require(self.live_glyphs())
            self.stream.build(np.arange(self.rows))
            draw_stream(self.stream, self.projection or self._viewport_pixels(), self.time, self.stats)
        finally:
            self.clear()

    def _viewport_pixels(self) -> Matrix:
        context = gpu.current()
        _, _, width, height = context.get4(context.gl.GL_VIEWPORT)
        return pixel_projection(max(width, 1), max(height, 1))


class ImmediateBatch:
    """`begin`, any number of `draw` calls, `end`."""

    def __init__(self, *, share: ImmediateBatch | None = None) -> None:
        if share is not None and not isinstance(share, ImmediateBatch):
            raise TypeError(f"share must be a PxRectBatch or a PxMsdfTextBatch, not {reprlib.repr(share)}")
        self._sheet: Sheet = share._sheet if share else Sheet()
        self._begun = False

    @property
    def stats(self) -> PxStats:
        """What the last `end` cost."""
        return self._sheet.stats

    def begin(self, view_projection: Any = None, *, y_up: bool | None = None, time: float = 0.0) -> Self:
        """Start gathering. Returns the batch, which as a `with` block calls `end` for you.

        `view_projection` is a pyglet `Mat4` or a 4x4 array; None means the viewport's pixels from its top left.
        `y_up` keeps text and images upright where y points up; by default it is read from the matrix.
        `time` drives animated text.
        """
        if self._begun:
            raise PxError("begin() was called twice; call end() first")
        matrix = None if view_projection is None else as_matrix("view_projection", view_projection)
        up = (matrix is not None and matrix[5] > 0) if y_up is None else check.flag("y_up", y_up)
        sheet, now = self._sheet, check.number("time", time)
        if not sheet.writers:
            sheet.projection, sheet.y_up, sheet.time = matrix, up, now
        elif matrix is not None and matrix != sheet.projection:
            raise ValueError("batches that share a stream must begin with the same view_projection")
        sheet.writers += 1
        self._begun = True
        return self

    def end(self) -> None:
        """Draw what was gathered, in the order given. Batches that share a stream draw when the last one ends."""
        sheet = self._open_sheet()
        self._begun = False
        sheet.writers -= 1
        if not sheet.writers:
            sheet.flush()

    def __enter__(self) -> Self:
        return self if self._begun else self.begin()

    def __exit__(self, *_: object) -> None:
        self.end()

    def _open_sheet(self) -> Sheet:
        if not self._begun:
            raise PxError(f"call begin() on this {type(self).__name__} first")
        return self._sheet
