"""Which node is drawn at a point. It reads the same maps and clip table as the shader, so the two agree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.nodes import layout, spaces, store, views
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.render.box_style import STYLES

_FEW = 256  # below this many boxes, sifting them first saves nothing
_PATIENCE = 8  # measuring every box costs about as much as sifting them this often


class Targets:
    """Some rows in draw order, ready for many queries. It is good until the next layout that moves one."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        self._queries = 0
        self._boxes: _Boxes | None = None
        self._placing = _placing(rows) if len(rows) <= _FEW else None

    def unmoved(self) -> bool:
        """Whether they surely lie as they did, though there was a layout: what it moved was something else."""
        return self._placing is not None and self._placing == _placing(self.rows)

    def topmost(self, point: Sequence[float], allowed: Array | None = None) -> int:
        """The last row whose box holds a canvas point, among those that the mask `allowed` lets in; or 0."""
        if self._boxes is None:
            self._queries += 1
            if self._queries <= _PATIENCE and len(self.rows) > _FEW:  # it may all move again in a moment
                return hit(self.rows if allowed is None else self.rows[allowed], point)
            self._boxes = _Boxes(self.rows)
        return self._boxes.topmost(point, allowed)


def _placing(rows: Array) -> list[bytes]:
    """All that says where some boxes lie, but for the lenses."""
    own = (store.position, store.scale, store.local_size, store.anchor_point, store.pivot, store.rotation)
    slots = spaces.inherited(rows)
    clips = spaces.clip.array.take(slots)
    parts = [column.array.take(rows) for column in own]
    parts += slots, clips, spaces.world.array.take(slots, axis=0)
    if np.count_nonzero(clips):
        parts.append(TABLES.clips.data[: TABLES.clips.used])
    if TABLES.views.used > 1:
        parts += views.frame.array[: TABLES.views.used], spaces.view.array.take(slots), spaces.y_up.array.take(slots)
    return [part.tobytes() for part in parts]


def hit(rows: Array, point: Sequence[float]) -> int:
    """The last of `rows`, which are in draw order, whose box holds a canvas point; or 0. Layout must be up to date."""
    if len(rows) > _FEW:
        rows = _within_reach(rows, complex(*point))
    return _Boxes(rows).topmost(point) if len(rows) else 0


def _within_reach(rows: Array, point: complex) -> Array:
    """`rows`, less the leaves whose pivot is too far from the point however they are turned."""
    outer, own = spaces.space.array.take(store.parent.array.take(rows)), spaces.space.array.take(rows)
    outer[own != 0] = 0
    used = np.bincount(outer).nonzero()[0]
    points = np.full(used[-1] + 1, np.nan, np.complex128)
    used = used[used != 0]
    with np.errstate(all="ignore"):
        inward = affine.invert(views.canvas_maps(spaces.node.array[used].astype(np.intp)))
        points[used] = affine.apply(inward, point)
        away = points.take(outer) - store.position.array.take(rows) - store.anchor_point.array.take(rows)
        reach = np.abs(store.pivot.xy.take(rows, axis=0) - 0.5) + 0.5001
        reach *= store.local_size.xy.take(rows, axis=0)
        reach *= store.scale.xy.take(rows, axis=0)
        reach *= reach
        return rows.compress(~(away.real**2 + away.imag**2 > reach[:, 0] + reach[:, 1]))


class _Boxes:
    """The way from the canvas into each of some boxes."""

    def __init__(self, rows: Array) -> None:
        self._rows = rows
        with np.errstate(all="ignore"):
            inverse = affine.invert(views.content_maps(rows)).T
        self._across, self._down = np.ascontiguousarray(inverse.real), np.ascontiguousarray(inverse.imag)
        self._width, self._height = np.ascontiguousarray(store.local_size.xy.take(rows, axis=0).T)
        self._clips = spaces.clip.array[spaces.inherited(rows)]

    def topmost(self, point: Sequence[float], allowed: Array | None = None) -> int:
        x, y = point
        with np.errstate(all="ignore"):
            across = self._across[0] * x
            across += self._across[1] * y
            across += self._across[2]
            inside = (across >= 0) & (across < self._width)
            found = (inside if allowed is None else inside & allowed).nonzero()[0]
            per_x, per_y, offset = self._down.take(found, axis=1)
            down = per_x * x + per_y * y + offset
        left = ((down >= 0) & (down < self._height[found])).nonzero()[0]
        while len(left):
            top = found[left[-1]]
            row, clip = int(self._rows[top]), int(self._clips[top])
            box = (0.0, 0.0, float(self._width[top]), float(self._height[top]))
            if clip and not _unclipped(clip, x, y - _berth(row)):
                left = left[self._clips[found[left]] != clip]
            elif _inside(float(across[top]), float(down[left[-1]]), box, _radii(row)):
                return row
            else:
                left = left[:-1]
        return 0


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
