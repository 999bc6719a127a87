"""Whether entries of a draw list would draw something else now. The tables' marks say so until they are uploaded."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.core import pieces
from pxengine.gpu.layouts import GLYPH_QUADS, IS_TEXT, KEYED, KIND_SHIFT, PAINTED, PIECE_QUADS, Y_UP
from pxengine.kernel.c_types import Bytes
from pxengine.kernel.extents import MATERIAL_WORDS, MOTION_WORD, MOVING_PIECE, Extents, word_of
from pxengine.kernel.lists import IntList
from pxengine.kernel.tables import FLAGS_WORD, PIECE_WORDS, BatchKey, DrawTables
from pxengine.text.material import MATERIAL

_REVEAL_WORD: Final[int] = word_of(MATERIAL, "reveal")
_CLUSTER_WORD: Final[int] = word_of(pieces.PIECE, "cluster")


def any_marks(extents: Extents) -> bool:
    return any(table.marks for table in extents.tables.uploaded)


@cython.ccall
def is_marked(extents: Extents, first: int, stop: int) -> bool:
    """Whether any record that the entries read from their canvas's own tables has changed."""
    tables, entries, at = extents.tables, extents.draw_list.entry_at, first
    seen: int = -1
    while at < stop:
        slot: int = entries[at].row
        space: int = tables.box_at[slot].space
        if tables.motion.marks[slot] or tables.boxes.marks[slot] or (space != seen and _space_is_marked(tables, space)):
            return True
        if _content_is_marked(tables, slot, entries[at].word >> KIND_SHIFT):
            return True
        seen, at = space, extents.next_node(at)
    return False


@cython.cfunc
def _space_is_marked(tables: DrawTables, space: int) -> bool:
    view: int = tables.space_at[space].view & ~Y_UP
    views = tables.views.marks
    if (
        tables.spaces.marks[space]
        or views[view]
        or views[tables.view_at[view].plane]
        or views[tables.view_at[view].grid]
    ):
        return True
    clip: int = tables.space_at[space].clip
    outer: int = tables.space_at[space].outer_clip
    return _chain_is_marked(tables, clip) or (outer != clip and _chain_is_marked(tables, outer))


def clip_is_marked(extents: Extents, clip: int) -> bool:
    return _chain_is_marked(extents.tables, clip)


@cython.cfunc
def _chain_is_marked(tables: DrawTables, clip: int) -> bool:
    while clip and not tables.clips.marks[clip]:
        clip = tables.clip_at[clip].next
    return clip != 0


@cython.cfunc
def _content_is_marked(tables: DrawTables, slot: int, kind: int) -> bool:
    start: int = tables.source_at[slot].start
    if kind == GLYPH_QUADS:  # a label is written whole
        return bool(tables.glyphs.marks[start])
    if kind == PIECE_QUADS:
        return _any(tables.pieces.marks, start, start + tables.source_at[slot].count)
    return bool(tables.styles.marks[tables.box_at[slot].style])


@cython.cfunc
def _any(marks: Bytes, start: int, stop: int) -> bool:
    while start < stop and not marks[start]:
        start += 1
    return start < stop


def uses_materials(extents: Extents, first: int, stop: int, low: int, high: int) -> bool:
    """Whether any of the entries is painted by a material from `low` up to `high`."""
    tables, at = extents.tables, first
    while at < stop:
        slot: int = extents.draw_list.entry_at[at].row
        if tables.source_at[slot].needs & PAINTED and low <= tables.box_at[slot].style < high:
            return True
        at = extents.next_node(at)
    return False


@cython.ccall
def moves_after(extents: Extents, first: int, stop: int, time: float) -> bool:
    """Whether the shader animates any of the entries once the canvas's time has passed `time`."""
    tables, at = extents.tables, first
    while at < stop:
        slot: int = extents.draw_list.entry_at[at].row
        space: int = tables.box_at[slot].space
        if tables.space_at[space].rate and tables.space_at[space].opacity:
            if tables.source_at[slot].needs & KEYED and _key_moves(tables.keys[slot]):
                return True
            own_time: float = tables.space_at[space].rate * time + tables.space_at[space].offset
            pieced: bool = extents.draw_list.entry_at[at].word >> KIND_SHIFT == PIECE_QUADS
            if tables.box_at[slot].flags & IS_TEXT and _text_moves(extents, slot, pieced, own_time):
                return True
        at = extents.next_node(at)
    return False


@cython.cfunc
def _key_moves(key: BatchKey) -> bool:
    return (key.effect is not None and key.effect.px_reads_time) or (
        key.deformer is not None and key.deformer.speed != 0
    )


@cython.cfunc
def _text_moves(extents: Extents, slot: int, pieced: bool, time: float) -> bool:
    tables, values = extents.tables, extents.materials
    at: int = extents.tables.box_at[slot].style * MATERIAL_WORDS
    motion, reveal = at + MOTION_WORD, at + _REVEAL_WORD
    running: bool = not at or values[motion + 3] != 0
    if running and values[motion] + values[motion + 1] + values[motion + 2] > 0:
        return True
    typing: bool = values[reveal] >= 0 and values[reveal + 1] > 0
    shown: float = values[reveal] + values[reveal + 1] * max(time - values[reveal + 2], 0.0)
    start: int = tables.source_at[slot].start
    for record in range(start, start + tables.source_at[slot].count if pieced or typing else start):
        if pieced and running and tables.pieces.words[record * PIECE_WORDS + FLAGS_WORD] & MOVING_PIECE:
            return True
        cluster: int = (
            tables.pieces.words[record * PIECE_WORDS + _CLUSTER_WORD] if pieced else tables.glyph_at[record].cluster
        )
        if typing and shown < cluster + 1:
            return True
    return False


def slots_in(extents: Extents, first: int, stop: int) -> Any:
    """Whose the entries are, as bytes to compare."""
    slots, at = IntList(), first
    while at < stop:
        slots.push(extents.draw_list.entry_at[at].row)
        at = extents.next_node(at)
    return slots.to_array().tobytes()
