"""What the two immediate batches share: a renderer that is filled between `begin` and `end`, and then drawn."""

from __future__ import annotations

import reprlib
from typing import Any, Self

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.gpu import context as gpu
from pxengine.render.renderer import Matrix, PxStats, Renderer, pixel_projection
from pxengine.text.material import MATERIALS


def as_matrix(name: str, value: Any) -> Matrix:
    """16 numbers in column order, as pyglet's `Mat4`, or a 4x4 array that multiplies column vectors."""
    try:
        matrix = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a 4x4 matrix, not {reprlib.repr(value)}") from None
    if matrix.shape not in ((16,), (4, 4)) or not np.isfinite(matrix).all():
        raise ValueError(f"{name} must be 16 finite numbers or a 4x4 array, not {reprlib.repr(value)}")
    return tuple(matrix.T.ravel().tolist())


class Gathering:
    """What one or more batches have been given for a frame."""

    def __init__(self) -> None:
        self.renderer = Renderer()
        self.writers = 0
        self.projection: Matrix | None = None
        self.y_up = False
        self.time = 0.0
        self.count = 0
        self.kept: list[object] = []  # whatever owns the ids in the tables

    def claim(self, count: int) -> slice:
        """Slots for `count` more boxes."""
        self.count += count
        return slice(self.count - count, self.count)

    def flush(self) -> None:
        renderer = self.renderer
        try:
            renderer.rects.know_textures()
            renderer.draw_list.take(np.arange(self.count, dtype=np.int32).data, MATERIALS.passes.data)
            renderer.draw(self.projection or self._viewport_pixels(), self.time)
        finally:
            renderer.tables.sources.table.data["needs"][: self.count] = 0
            renderer.rects.clear()
            renderer.glyphs.clear()
            self.count, self.kept = 0, []

    def _viewport_pixels(self) -> Matrix:
        context = gpu.current()
        _, _, width, height = context.get4(context.gl.GL_VIEWPORT)
        return pixel_projection(max(width, 1), max(height, 1))


class ImmediateBatch:
    """`begin`, any number of `draw` calls, `end`."""

    def __init__(self, *, share: ImmediateBatch | None = None) -> None:
        if share is not None and not isinstance(share, ImmediateBatch):
            raise TypeError(f"share must be a PxRectBatch or a PxMsdfTextBatch, not {reprlib.repr(share)}")
        self._gathering: Gathering = share._gathering if share else Gathering()
        self._begun = False

    @property
    def stats(self) -> PxStats:
        """What the last `end` cost."""
        return self._gathering.renderer.stats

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
        gathering, now = self._gathering, check.number("time", time)
        if not gathering.writers:
            gathering.projection, gathering.y_up, gathering.time = matrix, up, now
        elif matrix is not None and matrix != gathering.projection:
            raise ValueError("batches that share a stream must begin with the same view_projection")
        gathering.writers += 1
        self._begun = True
        return self

    def end(self) -> None:
        """Draw what was gathered, in the order given. Batches that share a stream draw when the last one ends."""
        gathering = self._open()
        self._begun = False
        gathering.writers -= 1
        if not gathering.writers:
            gathering.flush()

    def __enter__(self) -> Self:
        return self if self._begun else self.begin()

    def __exit__(self, *_: object) -> None:
        self.end()

    def _open(self) -> Gathering:
        if not self._begun:
            raise PxError(f"call begin() on this {type(self).__name__} first")
        return self._gathering
