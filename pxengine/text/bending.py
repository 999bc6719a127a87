"""Text on a path: it is set straight, and then each piece is moved to the path and turned to lie along it."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array
from pxengine.fonts.atlas import ATLAS
from pxengine.text.records import Typeset
from pxengine.text.style import TextStyle
from pxengine.vectors import outlines, path_data

_STEPS = np.linspace(0, 1, 9)[:, None]  # along each curve
_BAR = 0.25  # ems: underlines and highlights are cut into parts no longer than this


class _Track:
    """A path as points, with the distance along it and the direction at each."""

    def __init__(self, data: str) -> None:
        path = path_data.parse(data)
        path.convertConicsToQuads(0.005)
        curves = outlines.quadratics(path, 0.02, closed=False)
        curves = curves if curves.size else np.array([[0j], [0.5], [1]])
        points = outlines.blossom(curves[:, None], _STEPS, _STEPS)
        steps = abs(np.diff(points, axis=0, prepend=points[:1]))
        ways = (curves[1] - curves[0]) * (1 - _STEPS) + (curves[2] - curves[1]) * _STEPS
        self.points, self.distances = points.T.ravel(), steps.T.cumsum()
        self.ways = np.exp(1j * np.angle(ways + 1e-6 * (curves[2] - curves[0]))).T.ravel()
        self.length, self.closed = float(self.distances[-1]), abs(self.points[0] - self.points[-1]) < 1e-3
        self.size = max(self.points.real.max(), 0.0), max(self.points.imag.max(), 0.0)

    def at(self, distances: Array) -> tuple[Array, Array]:
        """Points and directions. Text goes round a closed path, and straight on past the ends of an open one."""
        if self.closed and self.length > 0:
            distances = distances % self.length
        ways = np.exp(1j * np.angle(np.interp(distances, self.distances, self.ways)))
        beyond = distances - distances.clip(0, self.length)
        return np.interp(distances, self.distances, self.points) + beyond * ways, ways


_track = lru_cache(maxsize=64)(_Track)


def _as_pieces(glyphs: Array) -> Array:
    records = np.zeros(len(glyphs), pieces.PIECE)
    records["axes"], records["color"], records["flags"] = (1, 0, 0, 1), 0xFFFFFFFF, pieces.GLYPH
    records["origin"][:, 0], records["origin"][:, 1] = glyphs["x"], glyphs["y"]
    records["picture"], records["cluster"] = glyphs["glyph"], glyphs["cluster"]
    return records


def _with_short_bars(records: Array) -> Array:
    solid = records["flags"] & 3 == pieces.SOLID
    counts = np.where(solid, np.ceil(records["axes"][:, 0] / _BAR).clip(1, 1024), 1).astype(np.intp)
    records = records.repeat(counts)
    records["axes"][:, 0] /= counts.repeat(counts)
    records["origin"][:, 0] += records["axes"][:, 0] * (
        np.arange(len(records)) - (counts.cumsum() - counts).repeat(counts)
    )
    return records


def bend(laid: Typeset, style: TextStyle, path: str) -> Typeset:
    """Each label becomes pieces, and as large as the path."""
    track, share = _track(path), style.align_x(style.direction == "rtl")
    for label, glyphs in enumerate(np.split(laid.glyphs, laid.counts.cumsum()[:-1])):
        em = laid.font_size[label]
        records = laid.pieces[label] = _with_short_bars(laid.pieces.get(label, _as_pieces(glyphs)))
        across, down, origin = records.view(np.complex64).reshape(-1, pieces.PIECE.itemsize // 8).T[:3]
        is_glyph = records["flags"] & 3 == pieces.GLYPH
        ink = ATLAS.table.data["ink"][records["picture"] * is_glyph]
        middle = origin.real + across.real * np.where(is_glyph, (ink[:, 0] + ink[:, 2]) / 2, 0.5)
        start = style.text_path_offset + share * (track.length - laid.size[label, 0] * em)
        points, ways = track.at(start + middle.astype(float) * em)
        origin[:] = points / em + (origin - middle - 1j * laid.baseline[label]) * ways
        across *= ways
        down *= ways
        laid.size[label] = np.divide(track.size, em)
    laid.glyphs, laid.counts[:], laid.elastic[:] = laid.glyphs[:0], 0, False
    return laid
