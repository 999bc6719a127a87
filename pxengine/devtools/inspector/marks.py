"""What is drawn over the scene: boxes, anchors, pivots and the flash. A batch draws it, so it takes no nodes."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array, grown
from pxengine.core.color import parse_color
from pxengine.devtools.inspector import look
from pxengine.devtools.inspector.nodes import only
from pxengine.kernel import bulk, inspection, queries
from pxengine.kernel.hierarchy import node_at
from pxengine.kernel.schema import Tree
from pxengine.nodes.node import PxNode2D
from pxengine.render.rect_batch import PxRectBatch

MOST_BOXES = 4000
FLASH_TIME = 0.6
_FAR = 1e7  # float32 can't place a line that starts further out
_INK = "#0b0e16"


def corners(rows: Array, low: Any = 0j, high: Any = 0j) -> Array:
    """(n, 4): each box on the canvas, from its top left and on to its top right; grown by `low` and `high`."""
    start, end = np.zeros(len(rows), complex) - low, bulk.read(rows, "local_size") @ (1, 1j) + high
    local = np.stack([start, end.real + 1j * start.imag, end, start.real + 1j * end.imag])
    with np.errstate(all="ignore"):
        result: Array = affine.apply(queries.transforms(rows, "content"), local).T
    return result


def anchors(node: PxNode2D) -> Array | None:
    """The four corners of a node's anchors on the canvas; None if a container places it, or it is a root."""
    if node.px_parent is None or inspection.is_flex_item(node.px_row):
        return None
    (left, top), (right, bottom) = np.array([node.anchor_min, node.anchor_max]) * node.px_parent.local_size
    return _in_parent(node, np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom]))


def pivot(node: PxNode2D) -> complex:
    return complex(_in_parent(node, complex(*queries.pivot_point(node))))


def _in_parent(node: PxNode2D, points: Any) -> Array:
    with np.errstate(all="ignore"):
        return affine.apply(queries.transform(node.px_row, "parent"), points)


def fewest(rows: Array) -> Array:
    """Indices of at most `MOST_BOXES` rows. The largest families give way, so an array can't crowd out a HUD."""
    if len(rows) <= MOST_BOXES:
        return np.arange(len(rows))
    parents: Array = inspection.parent_rows(rows)
    return np.bincount(parents)[parents].argsort(kind="stable")[:MOST_BOXES]


def misfits(tree: Tree) -> Array:
    """The rows of the visible labels that overflow, or that were cut to fit."""
    rows: Array = inspection.visible_rows(tree)
    found: Array = inspection.overflowing(rows)
    for at in (found == 2).nonzero()[0].tolist():
        found[at] = node_at(int(rows[at])).block.truncated
    return rows.compress(found > 0)


class Flash:
    """When each row of a tree was last laid out."""

    def __init__(self, tree: Tree) -> None:
        self.time, self._tree = FLASH_TIME, tree
        self._at: Array = np.zeros(0)

    def watch(self, on: bool) -> None:
        if on != (self._tree.laid_out_rows is not None):
            self._tree.laid_out_rows = set() if on else None

    def heat(self, rows: Array) -> Array:
        """From 1, just laid out, down to 0. Call it in each frame while watching."""
        if len(self._at) < (capacity := queries.census()["rows"]):
            self._at = grown(self._at, capacity)
        fresh, self._tree.laid_out_rows = np.fromiter(self._tree.laid_out_rows, np.intp), set()
        self._at[fresh[fresh < capacity]] = self.time
        result: Array = np.maximum(1 - (self.time - self._at[rows]) / FLASH_TIME, 0)
        return result


class Marks:
    """Draw between `batch.begin` and `batch.end`."""

    def __init__(self) -> None:
        self.batch = PxRectBatch()

    def boxes(
        self, rows: Array, color: str, edge: Any, fill: Any = 0.0, width: float = 1.0, clip: bool = False
    ) -> None:
        """`edge` and `fill` are opacities: one, or one for each row. `clip` leaves out rows that are clipped away."""
        at = fewest(rows)
        if clip and len(at):
            at = at[inspection.within_clips(rows[at])]
        if len(at):
            edge, fill = (np.broadcast_to(value, len(rows))[at] for value in (edge, fill))
            self._quads(corners(rows[at]), color, edge, fill, width)

    def node(self, node: PxNode2D) -> None:
        """The selected node: its parent, margin, box, anchors and pivot."""
        rows = only(node.px_row)
        self.boxes(only(queries.parent_row(node.px_row)), "white", 0.35)
        low, high = np.broadcast_to(node.margin, 4).reshape(2, 2) @ (1, 1j)
        if low or high:
            self._quads(corners(rows, low, high), look.MARGIN, 0.9, 0.0, 1.0)
        self.boxes(rows, look.BOX, 1.0, width=2.0)  # no fill, which would falsify a colour that is being tuned
        point, held = pivot(node), anchors(node)
        if not abs(point) < _FAR:
            return
        if held is not None and (np.abs(held) < _FAR).all():
            self._lines(held, np.roll(held, -1), _tints(look.ANCHOR, np.full(4, 0.6)), 1.0)
            across, down = node.pivot
            start = held[0] + (held[1] - held[0]) * across + (held[3] - held[0]) * down
            self._dashes(complex(start), point)
            for corner in dict.fromkeys(held.tolist()):
                self._dot(corner, 16, _INK + "80", rotation=45, radius=2, border_width=2, border_color=look.ANCHOR)
        self._dot(point, 12, _INK + "b0", radius=7, border_width=2, border_color=look.PIVOT)
        self._dot(point, 4, "white", radius=2)

    def _dot(self, point: complex, size: float, color: str, **style: Any) -> None:
        self.batch.draw(point.real, point.imag, size, size, color, pivot=(0.5, 0.5), **style)

    def _dashes(self, start: complex, end: complex) -> None:
        if count := min(int(abs(end - start) / 8), 400):
            step = (end - start) / count
            starts = start + step * np.arange(count)
            self._lines(starts, starts + step / 2, _tints(look.ANCHOR, np.ones(count)), 1.5, 0.5)

    def _quads(self, quads: Array, color: str, edge: Any, fill: Any, width: float) -> None:
        kept = (np.abs(quads) < _FAR).all(axis=1) & (quads[:, 0] != quads[:, 2])
        quads, edge, fill = quads[kept], *(np.broadcast_to(value, len(kept))[kept] for value in (edge, fill))
        across, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
        upright = (np.abs(across.imag) + np.abs(down.real) < 1e-6)[:, None]
        corner = across.conjugate() * down
        quads = np.where(upright, quads.round(), quads)  # on whole pixels, so that the lines are sharp
        if (filled := (fill > 0) & (np.abs(corner.real) <= 1e-6 * np.abs(corner))).any():  # a batch has no shear
            self.batch.draw_many(
                _xy(quads[filled].mean(axis=1)),
                np.abs(quads[filled][:, [1, 3]] - quads[filled][:, :1]),
                _tints(color, fill[filled]),
                rotation=np.angle(across[filled], deg=True),
                pivot=(0.5, 0.5),
            )
        quads = np.where((corner.imag < 0)[:, None], quads[:, ::-1], quads)  # clockwise, so that lines lie inside
        self._lines(quads.ravel(), np.roll(quads, -1, axis=1).ravel(), _tints(color, edge.repeat(4)), width)

    def _lines(self, starts: Array, ends: Array, colors: Array, width: float, side: float = 0.0) -> None:
        if len(starts):
            sizes = np.column_stack([np.abs(ends - starts), np.full(len(starts), width)])
            turns = np.angle(ends - starts, deg=True)
            self.batch.draw_many(_xy(starts), sizes, colors, rotation=turns, pivot=(0.0, side))


def _xy(points: Array) -> Array:
    return np.column_stack([points.real, points.imag])


def _tints(color: str, opacities: Array) -> Array:
    colors = np.tile(np.array(parse_color(color), np.uint8), (len(opacities), 1))
    colors[:, 3] = opacities * 255
    return colors
