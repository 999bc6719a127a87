"""An area to fill, as the shader reads it: quadratic curves in bands, so that a pixel looks only at those beside it.

The bands are Eric Lengyel's ("GPU-Centered Font Rendering Directly from Glyph Outlines", JCGT 2017). Where he casts two
rays, `shaders/shape.frag.glsl` integrates the area of the pixel.
"""

from __future__ import annotations

import numpy as np
import pathops

from pxengine.core.arrays import Array, ranges
from pxengine.vectors import outlines, table
from pxengine.vectors.table import Block, bits

Box = tuple[float, float, float, float]  # left, top, right, bottom

_CURVES_IN_BAND = 4
_MOST_BANDS = 2048


class Shape:
    """Its block has a header, then where each band's curves start and stop, then two texels for each curve.

    A shape with no area has no `block`.
    """

    kind = table.SHAPE

    def __init__(self, curves: Array, even_odd: bool = False) -> None:
        self.block: Block | None = None
        self.box: Box = (0.0, 0.0, 0.0, 0.0)
        self.count = curves.shape[1]
        if not self.count:
            return
        curves = outlines.monotonic(curves)
        x, y = curves[::2].real, curves[::2].imag
        left, top, right, bottom = np.array([x.min(), y.min(), x.max(), y.max()], np.float32).tolist()
        if right - left < 1e-12 or bottom - top < 1e-12:
            return
        self.box = left, top, right, bottom
        # Bands lie along the axis on which a line crosses fewer curves: upright, for the area under a chart.
        across, down = abs(y[1] - y[0]).sum() / (bottom - top), abs(x[1] - x[0]).sum() / (right - left)
        flags = table.EVEN_ODD * even_odd | table.TRANSPOSED * bool(down < across)
        if down < across:
            curves, top, bottom = 1j * curves.conj(), left, right
        curves = curves[:, curves[0].imag != curves[2].imag]
        bands = int(min(max(curves.shape[1] / max(_CURVES_IN_BAND, min(across, down) / 3), 1), _MOST_BANDS))
        header = np.array([*bits(top, bands / (bottom - top)), bands, flags], np.uint32)
        self.block = Block(header, *_in_bands(curves, top, (bottom - top) / bands, bands))

    @staticmethod
    def of(path: pathops.Path) -> Shape:
        return Shape(*outlines.filled(path))

    @staticmethod
    def polygon(points: Array) -> Shape:
        following = np.roll(points, -1)
        return Shape(np.array([points, (points + following) / 2, following]))


def _in_bands(curves: Array, top: float, height: float, bands: int) -> tuple[Array, Array]:
    """Cut curves at the edges of bands, and sort each band's from right to left."""
    ends = np.sort(curves[::2].imag, axis=0)
    first, last = ((ends - top) / height).astype(np.intp).clip(0, bands - 1)
    band, curves = ranges(first, last - first + 1), curves.repeat(last - first + 1, axis=1)
    edges = top + height * np.array([np.where(band, band, -np.inf), np.where(band < bands - 1, band + 1, np.inf)])
    y = curves[::2].imag.clip(*edges)
    t = np.where(y == curves[::2].imag, [[0.0], [1.0]], outlines.solve(curves.imag, y))
    curves = outlines.part_of(curves, t[0], t[1])
    curves.imag[::2] = y
    order = np.lexsort((-curves[::2].real.max(axis=0, initial=-np.inf), band))
    texels = np.zeros((len(order), 4), np.complex64)
    texels[:, :3] = curves[[0, 2, 1]].T[order]
    marks = 1 + bands + 2 * band[order].searchsorted(np.arange(bands + 1))
    limits = np.zeros((bands, 4), np.uint32)
    limits[:, 0], limits[:, 1] = marks[:-1], marks[1:]
    return limits, texels.view(np.float32)
