"""The tables that describe quads to the shader. The scene has one set; each immediate batch has its own.

`shaders/tables.glsl` reads these records: change both together.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array, Marks, grown
from pxengine.gpu.table import Table
from pxengine.text.records import GLYPH_QUAD

# A row for each node, in two tables: animation rewrites MOTION, and only layout rewrites BOX.
MOTION = np.dtype(
    [
        ("position", "c8"),  # of the pivot, in the node's space
        ("scale", "c8"),
        ("rotation", "f4"),
        ("color", "u4"),
        ("opacity", "f4"),
        ("frame", "u4"),  # the image that a box shows, or 0
    ]
)
BOX = np.dtype(
    [
        ("corner", "c8"),  # the top left, from the pivot
        ("size", "c8"),
        ("space", "u4"),  # the parent's, or the node's own
        ("style", "u4"),  # a box style; for text, a material
        ("unit", "f4"),  # pixels in a unit of the node's records: for text, the font size
        ("flags", "u4"),
    ]
)
OWN_SPACE, OWN_COLOR, FLIP_X, FLIP_Y, IS_TEXT, ADDITIVE, OPAQUE = 1, 2, 4, 8, 16, 32, 64
ALIGN_X_SHIFT, ALIGN_Y_SHIFT = 8, 10  # two bits each: the alignment point of text, in halves of the box

# What a node hands down to its children, already composed with all that it inherits.
SPACE = np.dtype(
    [
        ("axes", "c8", 2),
        ("origin", "c8"),
        ("origin_rest", "c8"),  # what float32 rounded off `origin`: a view far from zero needs it
        ("opacity", "f4"),
        ("clip", "u4"),
        ("outer_clip", "u4"),  # without the node's own, which doesn't cut its own border and shadow
        ("view", "u4"),
        ("clock", "c8"),  # rate and offset from the canvas's time to the node's
        ("spare", "u4", 2),
    ]
)
CLIP = np.dtype(
    [
        ("axes", "c8", 2),  # with `origin`, from canvas pixels to the clipping node's own
        ("origin", "c8"),
        ("next", "u4"),  # a further clip that couldn't be merged into this one
        ("rounded", "u4"),
        ("box", "f4", 4),
        ("radius", "f4", 4),
    ]
)
VIEW = np.dtype(
    [
        ("axes", "c8", 2),  # from the view's world to canvas pixels
        ("focus", "c8"),  # a world point near what is on screen; the shader works relative to it
        ("focus_rest", "c8"),
        ("target", "c8"),  # where the focus lands on the canvas
        ("spare", "u4", 2),
    ]
)

# What a row draws.
NOTHING, ONE_BOX, GLYPHS, PIECES = range(4)

# Shader features. A run is drawn by a program that has only those of its rows.
FEATURES = (
    "BOXES", "DECOR", "SHADOWS", "IMAGES", "FILLS", "GLYPHS", "EFFECTS", "PIECES", "CLIPS", "CHAINS", "VIEWS",
    "BITMAPS",
)  # fmt: skip
F_BOXES, F_DECOR, F_SHADOWS, F_IMAGES, F_FILLS, F_GLYPHS, F_EFFECTS, F_PIECES, F_CLIPS, F_CHAINS, F_VIEWS, F_BITMAPS = (
    1 << bit for bit in range(len(FEATURES))
)

# Not uploaded: what the stream needs to know of a row.
SOURCE = np.dtype([("start", "i4"), ("count", "i4"), ("features", "u2"), ("kind", "u1"), ("spare", "u1")])

BLANK_MOTION = np.array((0, 1 + 1j, 0, 0xFFFFFFFF, 1, 0), MOTION)
BLANK_SPACE = np.array(((1, 1j), 0, 0, 1, 0, 0, 0, 1, (0, 0)), SPACE)


class DrawTables:
    """Row 0 of `spaces`, `clips` and `views` means none.

    When a row's source or passes change, mark it in `requeued`. Bump `version` for a change that any row may feel.
    """

    def __init__(self) -> None:
        self.motion, self.boxes = Table(MOTION), Table(BOX)
        self.sources: Array = np.zeros(len(self.boxes.data), SOURCE)
        self.spaces, self.clips, self.views = Table(SPACE), Table(CLIP), Table(VIEW)
        self.glyphs, self.pieces = Table(GLYPH_QUAD), Table(pieces.PIECE)
        self.version = self._requeues = 0
        self.requeued = Marks(len(self.sources))
        self._watchers: weakref.WeakKeyDictionary[object, Marks] = weakref.WeakKeyDictionary()
        # Given rows, an index for each into a list of `stream.Treatment`; or None if all are plain.
        self.treatments: Callable[[Array], tuple[Array, list[Any]] | None] = lambda rows: None
        for table in (self.spaces, self.clips, self.views):
            table.reserve(1)
        self.spaces.data[0] = BLANK_SPACE
        self.views.data["axes"][0] = (1, 1j)
        self.all = (self.motion, self.boxes, self.spaces, self.clips, self.views, self.glyphs, self.pieces)

    def reserve(self, rows: int) -> None:
        self.motion.reserve(rows)
        self.boxes.reserve(rows)
        if len(self.sources) < len(self.boxes.data):
            self.sources = grown(self.sources, len(self.boxes.data))
            for marks in (self.requeued, *self._watchers.values()):
                marks.grow(len(self.sources))

    def watch(self, watcher: object) -> Marks:
        """The rows that `requeues` has found for `watcher` since it first asked. It is for the watcher to empty."""
        if watcher not in self._watchers:
            self._watchers[watcher] = Marks(len(self.sources))
        return self._watchers[watcher]

    def requeues(self) -> int:
        """Pass requeued rows on to the watchers. Returns a number that moves when there were any."""
        if (rows := self.requeued.take()) is not None:
            self._requeues += 1
            for marks in self._watchers.values():
                marks.array[rows] = True
        return self._requeues


@cache
def text_flags(align_point: tuple[float, float]) -> int:
    """The BOX flags of a text whose records are measured from `align_point`."""
    return IS_TEXT | round(align_point[0] * 2) << ALIGN_X_SHIFT | round(align_point[1] * 2) << ALIGN_Y_SHIFT


def piece_features(records: Array) -> int:
    """The shader features that drawing these pieces takes."""
    kinds = records["flags"] & 3
    images, glyphs = (bool((kinds == kind).any()) for kind in (pieces.FRAME, pieces.GLYPH))
    return F_PIECES | F_BOXES | images * F_IMAGES | glyphs * F_GLYPHS


def piece_glyphs(records: Array) -> Array:
    """The glyph ids among these pieces."""
    ids: Array = records["picture"][records["flags"] & 3 == pieces.GLYPH]
    return ids
