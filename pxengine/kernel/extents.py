"""Where quads land on the canvas, worked out from the tables as the vertex shader does. No box is too small."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.core import pieces
from pxengine.fonts.records import GLYPH_RECORD
from pxengine.gpu.layouts import (
    ALIGN_X_SHIFT,
    ALIGN_Y_SHIFT,
    GLYPH_QUADS,
    IS_TEXT,
    KEYED,
    KIND_SHIFT,
    MAX_RECORDS,
    ONE_BOX,
    OPAQUE,
    OWN_PIXELS,
    OWN_SPACE,
    Y_UP,
)
from pxengine.kernel.affine import compose, identity, invert, shift, turn, turn_over
from pxengine.kernel.boxes import everywhere, grow, holds, intersect, is_empty, map_box, nowhere, unite
from pxengine.kernel.c_types import Affine, Doubles, Floats, Rect, resized, zeros
from pxengine.kernel.draw_list import DrawList
from pxengine.kernel.tables import FLAGS_WORD, GLYPH_PIECE, PICTURE_WORD, PIECE_WORDS, BatchKey, DrawTables
from pxengine.text.material import MATERIAL

BLOCK: Final = 32  # quads of a long label that share a box
LONG: Final = 256  # quads; a shorter label costs less to draw whole than to measure in blocks


def word_of(record: Any, field: str) -> int:
    return int(record.fields[field][1] // 4)


MATERIAL_WORDS: Final[int] = MATERIAL.itemsize // 4
MOTION_WORD: Final[int] = word_of(MATERIAL, "motion")
MOVING_PIECE: Final[int] = pieces.WAVE | pieces.SHAKE | pieces.RAINBOW
_WIDTHS_WORD: Final[int] = word_of(MATERIAL, "widths")
_SHADOW_WORD: Final[int] = word_of(MATERIAL, "shadow_offset")
_GLYPH_WORDS: Final[int] = GLYPH_RECORD.itemsize // 4
_INK_WORD: Final[int] = word_of(GLYPH_RECORD, "ink")
_ORIGIN_WORD: Final[int] = word_of(pieces.PIECE, "origin")
_WEIGHT_WORD: Final[int] = word_of(pieces.PIECE, "weight")
_SWAY: Final = 0.17  # ems that markup's wave and shake move a piece
_SLANT: Final = 1.5  # a slanted glyph's outline reaches further than its width


@cython.final
@cython.cclass
class Extents:
    """Measures the entries of a draw list. The boxes around a node's glyphs or pieces are kept until those change."""

    draw_list: DrawList
    tables: DrawTables
    glyphs: Floats
    materials: Floats
    piece_floats: Floats
    looked_at: tuple[Any, ...]  # the arrays behind those three
    wholes: Doubles  # by slot: the box around all its records, in its units
    blocks: dict[int, Any]  # by slot, if it is `LONG`: a box for each `BLOCK`

    # What `visit` found.
    slot: int
    kind: int
    to_canvas: Affine  # from the node's units
    reach: float  # how far its material paints outside its glyphs, in those
    window: Rect  # what its clips let through
    unbounded: bool  # it may draw anywhere in that

    space: int  # neighbours share these, so the last of each is kept
    space_to_canvas: Affine
    clip: int
    clip_window: Rect

    def __init__(self, draw_list: DrawList) -> None:
        self.draw_list, self.tables, self.wholes, self.blocks = draw_list, draw_list.tables, zeros(0, "f8"), {}
        self.looked_at = None, None, None

    def look_at(self, glyphs: Any, materials: Any) -> None:
        """Call this with the atlas's records and the materials', before measuring anything that has changed."""
        seen, records = self.looked_at, self.tables.pieces.table.data
        if glyphs is not seen[0] or materials is not seen[1] or records is not seen[2]:
            self.glyphs, self.materials = glyphs.view(np.float32).data, materials.view(np.float32).data
            self.piece_floats, self.looked_at = records.view(np.float32).data, (glyphs, materials, records)
        self.space = self.clip = -1

    def bounds(self, first: int, stop: int, limit: Rect) -> Rect:
        """The box around what some entries draw inside `limit`."""
        found, at = nowhere(), first
        while at < stop and not holds(found, limit):
            self.visit(at)
            box = intersect(intersect(self.whole_box(), self.window), limit)
            if not is_empty(box):
                found = unite(found, box)
            at = self.next_node(at)
        return found

    @cython.cfunc
    def next_node(self, at: int) -> int:
        """The first entry of the next node, or of this one's next pass."""
        slot: int = self.draw_list.entry_at[at].row
        word: int = self.draw_list.entry_at[at].word
        if word >> KIND_SHIFT == ONE_BOX:
            return at + 1
        stop: int = self.tables.source_at[slot].start + self.tables.source_at[slot].count
        return at + stop - (word & MAX_RECORDS - 1)

    @cython.cfunc
    def visit(self, at: int) -> None:
        """Look up the node that an entry belongs to."""
        tables = self.tables
        slot: int = self.draw_list.entry_at[at].row
        space: int = tables.box_at[slot].space
        flags: int = tables.box_at[slot].flags
        view: int = tables.space_at[space].view
        self.slot, self.kind = slot, self.draw_list.entry_at[at].word >> KIND_SHIFT
        if space != self.space:
            self.space, self.space_to_canvas = space, self._space_transform(space)
        to_canvas: Affine = self.space_to_canvas
        if not flags & OWN_SPACE:
            to_canvas = compose(to_canvas, self._own_transform(slot))
        if view & Y_UP and not flags & OWN_PIXELS:
            to_canvas = turn_over(to_canvas, tables.box_at[slot].height)
        self.reach = 0.0
        if self.kind != ONE_BOX:
            unit: float = tables.box_at[slot].unit
            x: float = 0.5 * (flags >> ALIGN_X_SHIFT & 3) * tables.box_at[slot].width
            y: float = 0.5 * (flags >> ALIGN_Y_SHIFT & 3) * tables.box_at[slot].height
            to_canvas = compose(to_canvas, (unit, 0.0, 0.0, unit, x, y))
            if flags & IS_TEXT and unit > 0:
                self.reach = self._material_reach(tables.box_at[slot].style) / unit
        self.to_canvas = to_canvas
        outside: bool = flags & OWN_SPACE != 0 and self.kind == ONE_BOX  # a node's clip doesn't cut its own box
        self.window = self.window_of(tables.space_at[space].outer_clip if outside else tables.space_at[space].clip)
        self.unbounded = tables.view_at[view & ~Y_UP].grid != 0
        if tables.source_at[slot].needs & KEYED:
            key: BatchKey = tables.keys[slot]
            self.unbounded |= key.deformer is not None or key.callback is not None
            if key.callback is not None:
                self.window = everywhere()

    @cython.ccall
    def window_of(self, clip: int) -> Rect:
        """The box on the canvas around what a clip, and those after it, let through."""
        if clip != self.clip:
            at, window, link = self.tables.clip_at, everywhere(), clip
            while link:
                inverse: Affine = (at[link].xx, at[link].xy, at[link].yx, at[link].yy, at[link].x, at[link].y)
                box: Rect = (at[link].left, at[link].top, at[link].right, at[link].bottom)
                window, link = intersect(window, map_box(invert(inverse), box)), at[link].next
            self.clip, self.clip_window = clip, window
        return self.clip_window

    @cython.cfunc
    def whole_box(self) -> Rect:
        """Around all that the visited node draws, on the canvas, before any clip."""
        tables, slot = self.tables, self.slot
        if self.unbounded:
            return everywhere()
        faded: bool = tables.motion_at[slot].opacity <= 0 and not tables.box_at[slot].flags & OWN_SPACE
        if faded or tables.space_at[self.space].opacity <= 0:
            return nowhere()
        if self.kind == ONE_BOX:
            return map_box(self.to_canvas, self._box_and_shadow(slot))
        if tables.sources.marks[slot]:
            self._measure(slot)
        return map_box(self.to_canvas, grow(box_in(self.wholes, slot), self.reach))

    @cython.cfunc
    def starts_in(self, window: Rect) -> bool:
        """Whether the point that the visited node's records are measured from shows in a box on the canvas."""
        x, y = self.to_canvas[4], self.to_canvas[5]
        opaque = self.tables.motion_at[self.slot].opacity > 0 and self.tables.space_at[self.space].opacity > 0
        return bool(opaque and holds(window, (x, y, x, y)))

    @cython.cfunc
    def block_box(self, blocks: Doubles, index: int) -> Rect:
        return map_box(self.to_canvas, grow(box_in(blocks, index), self.reach))

    @cython.cfunc
    def _space_transform(self, space: int) -> Affine:
        at, views = self.tables.space_at, self.tables.view_at
        view: int = at[space].view & ~Y_UP
        x: float = at[space].x
        y: float = at[space].y
        x = x - views[view].focus_x + at[space].x_rest - views[view].focus_x_rest
        y = y - views[view].focus_y + at[space].y_rest - views[view].focus_y_rest
        linear: Affine = (views[view].xx, views[view].xy, views[view].yx, views[view].yy, 0.0, 0.0)
        placed = compose(linear, (at[space].xx, at[space].xy, at[space].yx, at[space].yy, x, y))
        return shift(placed, views[view].target_x, views[view].target_y)

    @cython.cfunc
    def _own_transform(self, slot: int) -> Affine:
        at = self.tables.motion_at
        cosine, sine = turn(at[slot].rotation)
        across: float = at[slot].scale_x
        down: float = at[slot].scale_y
        placed: Affine = (cosine * across, sine * across, -sine * down, cosine * down, at[slot].x, at[slot].y)
        return compose(placed, shift(identity(), self.tables.box_at[slot].left, self.tables.box_at[slot].top))

    @cython.cfunc
    def _box_and_shadow(self, slot: int) -> Rect:
        tables, at = self.tables, self.tables.style_at
        style: int = tables.box_at[slot].style
        box: Rect = (0.0, 0.0, tables.box_at[slot].width, tables.box_at[slot].height)
        plain: bool = not (style or tables.source_at[slot].needs & KEYED or tables.box_at[slot].flags & OPAQUE)
        if box[2] <= 0 or box[3] <= 0 or (plain and not tables.motion_at[slot].color >> 24):
            return nowhere()
        if not at[style].shadow_color:
            return box
        shadow = map_box(shift(identity(), at[style].shadow_x, at[style].shadow_y), box)
        return unite(box, grow(shadow, 1.5 * at[style].shadow_blur + max(at[style].shadow_spread, 0.0)))

    @cython.cfunc
    def _material_reach(self, material: int) -> float:
        """In pixels: outline, weight, blur and glow, then the shadow's offset, then wave and shake."""
        values, at = self.materials, material * MATERIAL_WORDS
        reach: float = 0.0
        for word in range(at + _WIDTHS_WORD, at + _WIDTHS_WORD + 4):
            reach += _SLANT * max(values[word], 0.0)
        reach += max(abs(values[at + _SHADOW_WORD]), abs(values[at + _SHADOW_WORD + 1]))
        reach += values[at + MOTION_WORD] + values[at + MOTION_WORD + 1]
        return float(reach)

    @cython.cfunc
    def _measure(self, slot: int) -> None:
        start: int = self.tables.source_at[slot].start
        count: int = self.tables.source_at[slot].count
        if 4 * slot >= len(self.wholes):
            self.wholes = resized(self.wholes, 4 * len(self.tables.sources.marks))
        if count <= LONG:
            put_box(self.wholes, slot, self._around_records(start, start + count))
            self.blocks.pop(slot, None)
        else:
            blocks: Doubles = zeros(4 * ((count + BLOCK - 1) // BLOCK), "f8")
            whole = nowhere()
            for index in range(len(blocks) // 4):
                box = self._around_records(start + index * BLOCK, start + min((index + 1) * BLOCK, count))
                put_box(blocks, index, box)
                whole = unite(whole, box)
            put_box(self.wholes, slot, whole)
            self.blocks[slot] = blocks
        self.tables.sources.marks[slot] = 0

    @cython.cfunc
    def _around_records(self, start: int, stop: int) -> Rect:
        found, quads = nowhere(), self.tables.glyph_at
        for record in range(start, stop):
            if self.kind != GLYPH_QUADS:
                found = unite(found, self._piece_box(record * PIECE_WORDS))
            elif quads[record].glyph:
                left, top, right, bottom = self._ink(quads[record].glyph)
                x: float = quads[record].x
                y: float = quads[record].y
                found = unite(found, (x + left, y + top, x + right, y + bottom))
        return found

    @cython.cfunc
    def _piece_box(self, at: int) -> Rect:
        values, words, origin = self.piece_floats, self.tables.pieces.words, at + _ORIGIN_WORD
        placed: Affine = (
            values[at],
            values[at + 1],
            values[at + 2],
            values[at + 3],
            values[origin],
            values[origin + 1],
        )
        if placed[0] * placed[3] == placed[1] * placed[2]:  # a spare record
            return nowhere()
        box: Rect = (0.0, 0.0, 1.0, 1.0)
        if words[at + FLAGS_WORD] & 3 == GLYPH_PIECE:
            box = grow(self._ink(words[at + PICTURE_WORD]), max(values[at + _WEIGHT_WORD], 0.0))
        return grow(map_box(placed, box), _SWAY if words[at + FLAGS_WORD] & MOVING_PIECE else 0.0)

    @cython.cfunc
    def _ink(self, glyph: int) -> Rect:
        at = glyph * _GLYPH_WORDS + _INK_WORD
        return self.glyphs[at], self.glyphs[at + 1], self.glyphs[at + 2], self.glyphs[at + 3]


@cython.cfunc
def box_in(boxes: Doubles, index: int) -> Rect:
    return boxes[4 * index], boxes[4 * index + 1], boxes[4 * index + 2], boxes[4 * index + 3]


@cython.cfunc
def put_box(boxes: Doubles, index: int, box: Rect) -> None:
    boxes[4 * index], boxes[4 * index + 1], boxes[4 * index + 2], boxes[4 * index + 3] = box
