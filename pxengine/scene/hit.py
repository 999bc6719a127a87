"""Which node is drawn at a point. It reads the same maps and clip table as the shader, so the two agree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.render import tables as t
from pxengine.render.box_style import STYLES
from pxengine.scene import layout, spaces, store, views
from pxengine.scene.store import TABLES


class Targets:
    """The boxes of some rows, ready for many queries. It is good until the next layout that moves one."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        with np.errstate(all="ignore"):
            inverse = affine.invert(views.content_maps(rows)).T
        self._across, self._down = np.ascontiguousarray(inverse.real), np.ascontiguousarray(inverse.imag)
        self._width, self._height = np.ascontiguousarray(store.local_size.xy.take(rows, axis=0).T)
        self._clips = spaces.clip.array[spaces.inherited(rows)]

    def topmost(self, point: Sequence[float], allowed: Array | None = None) -> int:
        """The last row whose box holds a canvas point, among those that the mask `allowed` lets in; or 0."""
        x, y = point
        with np.errstate(all="ignore"):
            across, down = (axis[0] * x + axis[1] * y + axis[2] for axis in (self._across, self._down))
        inside = (across >= 0) & (across < self._width) & (down >= 0) & (down < self._height)
        found = (inside if allowed is None else inside & allowed).nonzero()[0]
        while len(found):
            top = found[-1]
            row, clip = int(self.rows[top]), int(self._clips[top])
            if not _unclipped(clip, x, y - _berth(row)):
                found = found[self._clips[found] != clip]
            elif _inside(across[top], down[top], (0, 0, self._width[top], self._height[top]), _radii(row)):
                return row
            else:
                found = found[:-1]
        return 0


def hit(rows: Array, point: Sequence[float]) -> int:
    """The last of `rows`, which are in draw order, whose box holds a canvas point; or 0. Layout must be up to date."""
    return Targets(rows).topmost(point) if len(rows) else 0


def to_content(row: int, point: Sequence[float]) -> Vec2:
    """A canvas point in a node's pixels, from the top left of its picture."""
    layout.run()
    local = complex(affine.apply(affine.invert(views.content_maps(np.array([row + 0]))[0]), complex(*point)))
    return Vec2(local.real, local.imag)


def bounds(rows: Array) -> Array:
    """(n, 4): left, top, right and bottom around each box on the canvas. Layout must be up to date."""
    maps, size = views.content_maps(rows), store.local_size.array[rows]
    with np.errstate(all="ignore"):
        corners = affine.apply(maps, np.stack([0 * size, size.real, 1j * size.imag, size]))
    return np.column_stack([corners.real.min(0), corners.imag.min(0), corners.real.max(0), corners.imag.max(0)])


def unclipped(rows: Array, boxes: Array) -> Array:
    """Which of `rows` have the middle of their `bounds` inside the nearest clip."""
    slots = spaces.clip.array[spaces.inherited(rows)]
    clips, middle = TABLES.clips.data[slots], (boxes[:, :2] + boxes[:, 2:]) / 2
    middle[:, 1] -= views.berths(views.boards_of(rows)).imag
    point = (clips["axes"] * middle).sum(axis=1) + clips["origin"]
    left, top, right, bottom = clips["box"].T
    inside: Array = (left <= point.real) & (point.real < right) & (top <= point.imag) & (point.imag < bottom)
    inside |= slots == 0
    return inside


def _berth(row: int) -> float:
    """How far down the canvas the node's board in 3D is kept; clips are measured from there."""
    return float(views.berths(views.boards_of(np.array([row])))[0].imag) if TABLES.views.used > 1 else 0.0


def _radii(row: int) -> Sequence[float]:
    words, at = store.state.box_words, row * 8
    style = 0 if words[at + store.FLAGS_WORD] & t.IS_TEXT else words[at + store.STYLE_WORD]
    return STYLES.data["radius"][style].tolist() if style else (0.0, 0.0, 0.0, 0.0)


def _unclipped(clip: int, x: float, y: float) -> bool:
    while clip:
        record = TABLES.clips.data[clip]
        across, down = record["axes"].tolist()
        point = across * x + down * y + complex(record["origin"])
        if not _inside(point.real, point.imag, record["box"].tolist(), record["radius"].tolist()):
            return False
        clip = int(record["next"])
    return True


def _inside(x: float, y: float, box: Sequence[float], radii: Sequence[float]) -> bool:
    """Radii run clockwise from the top left."""
    left, top, right, bottom = box
    if not (left <= x < right and top <= y < bottom):
        return False
    half_width, half_height = (right - left) / 2, (bottom - top) / 2
    x, y = x - left - half_width, y - top - half_height
    radius = min(radii[(0 if y < 0 else 3) if x < 0 else (1 if y < 0 else 2)], half_width, half_height)
    x, y = abs(x) - half_width + radius, abs(y) - half_height + radius
    return x <= 0 or y <= 0 or x * x + y * y <= radius * radius
