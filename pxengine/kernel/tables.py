"""The tables that describe one canvas's quads, or one immediate batch's, to the shader. They need no GL context."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.core import pieces
from pxengine.core.errors import PxError
from pxengine.gpu import layouts
from pxengine.gpu.layouts import (
    MAX_RECORDS,
    NEEDS_KIND_SHIFT,
    Box,
    ClipRecord,
    GlyphQuad,
    GridRecord,
    Motion,
    Source,
    SpaceRecord,
    Style,
    ViewRecord,
)
from pxengine.gpu.table import Table
from pxengine.kernel.c_types import Bytes, Ints, Public, Structs, Words, resized, structs, unchecked, zeros
from pxengine.kernel.lists import Allocator, IntList

PIECE_WORDS: Final[int] = pieces.PIECE.itemsize // 4
PICTURE_WORD: Final[int] = pieces.PIECE.fields["picture"][1] // 4  # type: ignore[index]
FLAGS_WORD: Final[int] = pieces.PIECE.fields["flags"][1] // 4  # type: ignore[index]
GLYPH_PIECE: Final[int] = pieces.GLYPH
FRAME_PIECE: Final[int] = pieces.FRAME

# `DrawTables.text_marks`.
LISTED: Final = 1
REWRITTEN: Final = 2  # its quads name glyphs again, and not rasters
VACATED: Final = 4


@cython.final
@cython.cclass
class Records:
    """A `gpu.table.Table` as 32-bit words. Write between `begin` and `end`, and only a change is uploaded."""

    table: Public[Any]
    words: Words
    raw: Any  # the same memory, as bytes
    marks: Bytes
    width: int  # words in a record
    used: int
    before: Words
    top: int  # for glyphs and pieces: where the next range goes

    def __init__(self, dtype: Any, used: int) -> None:
        self.table, self.width, self.used, self.top = Table(np.dtype(dtype)), np.dtype(dtype).itemsize // 4, -1, 0
        self.before = zeros(self.width, "u4")
        self.reserve(used)

    @cython.cfunc
    def reserve(self, count: int) -> bool:
        """Make sure that `count` records exist. Returns whether that has moved them."""
        if count <= self.used:
            return False
        data = self.table.data
        self.table.reserve(count)
        moved = self.used < 0 or data is not self.table.data
        if moved:
            self.words, self.marks = self.table.data.view(np.uint32).data, memoryview(self.table.marks.flags)
            self.raw = self.table.data.view(np.uint8).data
        self.used = count
        return moved

    @cython.cfunc
    def begin(self, slot: int) -> None:
        before, words, first = unchecked(self.before), unchecked(self.words), self._first_word(slot)
        for word in range(self.width):
            before[word] = words[first + word]

    @cython.cfunc
    def _first_word(self, slot: int) -> int:
        if not 0 <= slot < len(self.marks):
            raise IndexError("there is no such record")
        return slot * self.width

    @cython.cfunc
    def end(self, slot: int) -> None:
        if self.differs(slot, self.width):
            self.marks[slot] = 1

    @cython.cfunc
    def differs(self, slot: int, count: int) -> bool:
        """Whether any of a record's first words has changed since `begin`."""
        before, words, first = unchecked(self.before), unchecked(self.words), self._first_word(slot)
        for word in range(count):
            if before[word] != words[first + word]:
                return True
        return False


@cython.final
@cython.cclass
class BatchKey:
    """What some quads need that can't be data: each change of it costs a draw call."""

    effect: Public[Any]
    deformer: Public[Any]
    multiply: Public[bool]
    callback: Public[Any]  # draws instead of the node; it is given the projection

    def __init__(self, effect: Any, deformer: Any, multiply: bool, callback: Any) -> None:
        self.effect, self.deformer, self.multiply, self.callback = effect, deformer, multiply, callback

    @cython.cfunc
    def equals(self, other: BatchKey) -> bool:
        alike: bool = self.effect is other.effect and self.deformer is other.deformer
        return alike and self.multiply == other.multiply and self.callback is other.callback


@cython.final
@cython.cclass
class DrawTables:
    """Each node has a *slot* in `motion`, `boxes` and `sources`. Slot 0 of every table but those means "none"."""

    motion: Public[Records]
    boxes: Public[Records]
    spaces: Public[Records]
    clips: Public[Records]  # by the slot of the clipping node's space
    views: Public[Records]
    glyphs: Public[Records]
    pieces: Public[Records]
    styles: Public[Records]
    sources: Public[Records]  # never uploaded: a mark says that the slot's quads have changed since they were measured
    uploaded: Public[Any]  # the `Table`s of the others

    motion_at: Structs[Motion]
    box_at: Structs[Box]
    space_at: Structs[SpaceRecord]
    clip_at: Structs[ClipRecord]
    view_at: Structs[ViewRecord]
    grid_at: Structs[GridRecord]
    glyph_at: Structs[GlyphQuad]
    style_at: Structs[Style]
    source_at: Structs[Source]

    style_slots: Allocator
    slot_of_style: dict[Any, int]  # by a `BoxStyle`; one with its corners swapped is in a tuple
    style_in: list[Any]  # that key by slot, as is:
    style_users: IntList
    keys: dict[int, BatchKey]  # by slot, for those whose source is `KEYED`
    texture_of: Ints  # by frame id: 0 for the shared pages
    has_textures: bool  # some image has one of its own
    inherits: bool  # some space has a clip or a view
    changed_text: IntList  # slots whose labels may have another size on screen, or other glyphs
    text_marks: Bytes  # by slot
    holds_text: Bytes  # by space
    reshaped: bool = False  # some box was written without being listed, so what is in sight may have changed
    rescaled: bool  # any label may have another size
    relist: Public[bool]  # the draw list must be made again, even in the same order

    def __init__(self) -> None:
        self.motion, self.boxes = Records(layouts.Motion, 0), Records(layouts.Box, 0)
        self.spaces, self.clips = Records(layouts.SpaceRecord, 1), Records(layouts.ClipRecord, 1)
        self.views, self.styles = Records(layouts.ViewRecord, 1), Records(layouts.Style, 1)
        self.glyphs, self.pieces = Records(layouts.GlyphQuad, 0), Records(pieces.PIECE, 0)
        self.sources = Records(layouts.Source, 0)
        own = self.motion, self.boxes, self.spaces, self.clips, self.views, self.glyphs, self.pieces, self.styles
        self.uploaded = tuple([records.table for records in own])
        self.changed_text, self.rescaled = IntList(), False
        self.text_marks, self.holds_text = zeros(0, "u1"), zeros(0, "u1")
        self.look_again()
        self.space_at[0].xx = self.space_at[0].yy = self.space_at[0].opacity = self.space_at[0].rate = 1.0
        self.view_at[0].xx = self.view_at[0].yy = 1.0
        self.style_slots, self.slot_of_style, self.style_in, self.style_users = Allocator(), {}, [None], IntList()
        self.style_users.push(0)
        self.keys, self.has_textures, self.inherits, self.relist = {}, False, False, True

    @cython.cfunc
    def look_again(self) -> None:
        """Call this when a table has moved."""
        self.motion_at = structs(self.motion.table.data, layouts.Motion)
        self.box_at = structs(self.boxes.table.data, layouts.Box)
        self.space_at = structs(self.spaces.table.data, layouts.SpaceRecord)
        self.clip_at = structs(self.clips.table.data, layouts.ClipRecord)
        self.view_at = structs(self.views.table.data, layouts.ViewRecord)
        self.grid_at = structs(self.views.table.data, layouts.GridRecord)
        self.glyph_at = structs(self.glyphs.table.data, layouts.GlyphQuad)
        self.style_at = structs(self.styles.table.data, layouts.Style)
        self.source_at = structs(self.sources.table.data, layouts.Source)
        if len(self.text_marks) < len(self.sources.marks):
            self.text_marks = resized(self.text_marks, len(self.sources.marks))
        if len(self.holds_text) < len(self.spaces.marks):
            self.holds_text = resized(self.holds_text, len(self.spaces.marks))

    @cython.ccall
    def reserve(self, records: Records, count: int) -> None:
        if records.reserve(count):
            self.look_again()

    @cython.ccall
    def reserve_slots(self, count: int) -> None:
        if self.motion.reserve(count) | self.boxes.reserve(count) | self.sources.reserve(count):
            self.look_again()

    def rewrite_text(self, slot: int) -> None:
        self.note_text(slot, REWRITTEN)

    @cython.cfunc
    def note_text(self, slot: int, marks: int) -> None:
        if not self.text_marks[slot]:
            self.changed_text.push(slot)
        self.text_marks[slot] |= LISTED | marks

    def know_textures(self, texture_of: Ints, has_textures: bool) -> None:
        self.texture_of, self.has_textures = texture_of, has_textures

    @cython.cfunc
    def make_room(self, pool: Records, kind: int, slot: int, count: int) -> int:
        """Give a slot a range of glyphs or pieces that holds `count`, blank past those, and return its start.

        New ranges go at the end of the pool, and abandoned ones are squeezed out when it fills. One that had to grow
        gets slack, so that a counter rarely moves or changes the draw list.
        """
        needs: int = self.source_at[slot].needs
        room: int = self.source_at[slot].count if needs >> NEEDS_KIND_SHIFT & 3 == kind else -1
        if count > room or 2 * count + 16 < room:
            room = count + count // 4 + 1 if room > 0 else count
            self.source_at[slot].count, self.source_at[slot].first, self.relist = 0, -1, True
            self.source_at[slot].needs = needs & ~(3 << NEEDS_KIND_SHIFT) | kind << NEEDS_KIND_SHIFT
            if pool.top + room > min(len(pool.marks), MAX_RECORDS):
                self._squeeze(pool, kind, room)
            if pool.top + room > pool.used:  # in steps, since each is a call to Python
                self.reserve(pool, max(pool.top + room, min(pool.top + room + 256, len(pool.marks))))
            self.source_at[slot].start, self.source_at[slot].count = pool.top, room
            pool.top += room
        start: int = self.source_at[slot].start
        words, marks = unchecked(pool.words), unchecked(pool.marks)
        for word in range((start + count) * pool.width, (start + room) * pool.width):
            words[word] = 0
        for record in range(start, start + room):
            marks[record] = 1
        self.sources.marks[slot] = 1
        return start

    @cython.cfunc
    def _squeeze(self, pool: Records, kind: int, needed: int) -> None:
        if 4 * pool.top < self.sources.used:  # a look at every slot would cost more than the room is worth
            return
        live: int = 0
        for slot in range(self.sources.used):
            if self.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == kind:
                live += self.source_at[slot].count
        if live + needed > MAX_RECORDS:
            raise PxError(f"the scene holds more than {MAX_RECORDS:,} glyphs or pieces")
        if 3 * live >= 2 * pool.top and pool.top + needed <= MAX_RECORDS:
            return
        old: Words = np.array(pool.words).data
        top: int = 0
        for slot in range(self.sources.used):
            if self.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == kind:
                start: int = self.source_at[slot].start
                count: int = self.source_at[slot].count
                for word in range(count * pool.width):
                    pool.words[top * pool.width + word] = old[start * pool.width + word]
                self.source_at[slot].start, self.source_at[slot].first = top, -1
                top += count
        pool.top = top
        pool.table.touch(slice(0, top))
