"""The rect batcher: boxes and images, and the pieces of sprites, particles and tiles. `shaders/box.*` draw them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array
from pxengine.gpu import layouts
from pxengine.gpu.context import Context
from pxengine.gpu.pages import Pages
from pxengine.images.store import FRAMES
from pxengine.kernel import feed
from pxengine.kernel.box_records import release_style, use_style
from pxengine.kernel.draw_list import Run
from pxengine.kernel.schema import BoxStyle, Tree
from pxengine.kernel.tables import DrawTables
from pxengine.render.programs import UNITS

_NO_PAGES = Pages(1, 1)  # for a program that could draw images, and is given none
_NEEDS = {pieces.FRAME: layouts.F_IMAGES, pieces.GLYPH: layouts.F_GLYPHS, pieces.VECTOR: layouts.F_VECTORS}


class Rects(NamedTuple):
    """Each field is one value, or an array of them. Places, sizes and scales are complex."""

    place: Any
    scale: Any
    turn: Any
    color: Any
    opacity: Any
    frame: Any
    corner: Any
    size: Any
    style: Any
    unit: Any
    flags: Any


def piece_features(records: Array) -> int:
    """The shader features that drawing these pieces takes."""
    kinds = records["flags"] & 3
    return layouts.F_PIECES | layouts.F_BOXES | sum(needs for kind, needs in _NEEDS.items() if (kinds == kind).any())


class RectBatcher:
    """Fills the tables of motion, boxes and styles. Every node has a box, so labels have theirs here too."""

    def __init__(self, tables: DrawTables) -> None:
        self._tables = tables
        self._styles: list[int] = []  # the slots that `add_style` has given out

    def take(self, tree: Tree) -> None:
        """Bring the tables up to date with a scene."""
        self.know_textures()
        feed.feed_rects(self._tables, tree)

    def know_textures(self) -> None:
        self._tables.know_textures(FRAMES.texture_of.data, bool(FRAMES.textures))

    def add(self, slots: slice, rects: Rects, source: tuple[int, int, int, int]) -> None:
        """Write boxes that belong to no scene. `source` is a start, a count, a kind and features."""
        tables, (start, count, kind, features) = self._tables, source
        tables.reserve_slots(slots.stop)
        tables.sources.table.data[slots] = start, count, -1, features | kind << layouts.NEEDS_KIND_SHIFT
        place, scale, turn, color, opacity, frame, corner, size, style, unit, flags = rects
        motion = place.real, place.imag, scale.real, scale.imag, turn, color, opacity, frame
        box = corner.real, corner.imag, size.real, size.imag, 0, style, unit, flags
        for table, fields in ((tables.motion.table, motion), (tables.boxes.table, box)):
            if isinstance(place, np.ndarray):
                length = slots.stop - slots.start
                for name, field in zip(table.data.dtype.names, fields, strict=True):
                    table.data[name][slots] = np.asarray(field)[:length] if np.ndim(field) else field
            else:
                table.data[slots.start] = fields
            table.touch(slots)

    def add_style(self, style: BoxStyle | None) -> int:
        """The slot of a style, until `clear`."""
        self._styles.append(use_style(self._tables, style, 0, False))
        return self._styles[-1]

    def clear(self) -> None:
        while self._styles:
            release_style(self._tables, self._styles.pop())

    @property
    def features(self) -> int:
        """What the shader needs for images."""
        return layouts.F_IMAGES | layouts.F_MIPMAPS * bool(FRAMES.pyramids)

    def bind(self, context: Context, run: Run) -> None:
        pages = FRAMES.textures.get(run.texture, FRAMES.pages) if run.features & layouts.F_IMAGES else _NO_PAGES
        pages.bind(context, UNITS["u_image_pages"])
