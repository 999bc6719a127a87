"""What each label's quads name: rasters if it is small, upright and not zooming; curves if very large; else fields."""

from __future__ import annotations

from typing import Any, Final

import cython
import numpy as np

from pxengine.core import pieces
from pxengine.fonts import rasters
from pxengine.gpu.layouts import (
    F_FADES,
    F_FIELDS,
    F_GLYPHS,
    F_VECTORS,
    GLYPH_QUADS,
    KEYED,
    NEEDS_KIND_SHIFT,
    OWN_SPACE,
    PAINTED,
    Y_UP,
)
from pxengine.kernel.affine import compose, turn
from pxengine.kernel.c_types import Affine, Bytes, Floats, Ints, Public, Words, resized, unchecked, zeros
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.tables import (
    FLAGS_WORD,
    GLYPH_PIECE,
    LISTED,
    PICTURE_WORD,
    PIECE_WORDS,
    REWRITTEN,
    VACATED,
    BatchKey,
    DrawTables,
)

_STILL: Final = 8  # draws. A size that changes twice within so many is zooming, until it has held for as long.
_SKEW: Final = 0.002  # of the em: what may be left of rotation or stretch in upright text
_FILL: Final = 8  # a material's passes, if it has no other
_TEXELS: Final[int] = rasters.TEXELS
_SMALLEST: Final[int] = rasters.SMALLEST
_LARGEST: Final[int] = rasters.LARGEST
_WEIGHT_WORD: Final[int] = pieces.PIECE.fields["weight"][1] // 4  # type: ignore[index]
_FIELDED: Final = 1
_FADING: Final = 2
_CURVED: Final = 4
_CURVES: Final[int] = rasters.CURVES
_CURVES_FROM: Final[int] = rasters.CURVES_FROM
_HUGE: Final = 1048576.0  # stands for any em from there up, upright or not


@cython.final
@cython.cclass
class TextSizes:
    """Follows the size on screen of each label in some tables, as they list it in `changed_text`."""

    features: Public[int]  # what the shader needs for them, beyond `F_GLYPHS`
    zooming: Public[bool]  # some label will take rasters once its size has held

    tables: DrawTables
    ems: Floats  # by slot, as are the next four. In device pixels: -1 unless upright, and 0 for a new label.
    changed_at: Ints  # the draw in which that last changed; 0 for never
    zooms: Bytes
    assigned: Floats  # the em that its quads' rasters are for, or -1 for fields
    needs: Bytes
    fielded: int  # labels with each of those needs
    fading: int
    curved: int

    atlas_version: int  # and the atlas's columns of the same names:
    glyph_of: Words
    raster_of: Words
    absent: Bytes
    required_at: Ints
    atlas_clock: int
    piece_values: Floats
    unmade: set[int]  # places in `raster_of`
    required: IntList

    def __init__(self, tables: DrawTables) -> None:
        self.tables, self.features, self.zooming, self.fielded, self.fading = tables, 0, False, 0, 0
        self.curved, self.piece_values = 0, zeros(0, "f4")
        self.ems, self.changed_at, self.assigned = zeros(0, "f4"), zeros(0, "i4"), zeros(0, "f4")
        self.zooms, self.needs, self.atlas_version, self.required = zeros(0, "u1"), zeros(0, "u1"), -1, IntList()

    def follow(self, screen: Affine, everything: bool, clock: int, final: bool, materials: Any, atlas: Any) -> None:
        """Give each changed label, or `everything`, its rasters or its fields, and require those of the atlas.

        `screen` takes the canvas to device pixels, and `clock` counts draws. In a `final` picture nothing is zooming.
        """
        tables = self.tables
        if not (everything or tables.rescaled or tables.changed_text.count):
            return
        held = hold_finalizers()
        try:
            for slot in range(tables.sources.used if everything or tables.rescaled else 0):
                if tables.source_at[slot].needs & F_GLYPHS:
                    tables.note_text(slot, 0)
            tables.rescaled = False
            self._make_room()
            while True:
                self._look_at(atlas)
                self._visit(screen, clock, final, materials.passes.data, materials.reshaped.data)
                if self.required.count:
                    atlas.require(self.required.to_array())
                if not self.unmade:
                    break
                atlas.add_rasters(np.array(sorted(self.unmade)), len(self.glyph_of))
            self.features = (F_FIELDS if self.fielded else 0) | (F_FADES if self.fading else 0)
            self.features |= F_VECTORS if self.curved else 0
        except BaseException:
            for slot in range(tables.sources.used):
                tables.note_text(slot, REWRITTEN)
            raise
        finally:
            allow_finalizers(held)

    @cython.cfunc
    def _make_room(self) -> None:
        listed = self.tables.changed_text
        count: int = 0
        for index in range(listed.count):
            count = max(count, listed.items[index] + 1)
        if count > len(self.ems):
            count = max(count, len(self.ems) * 3 // 2)
            self.changed_at, self.assigned = resized(self.changed_at, count), resized(self.assigned, count)
            self.zooms, self.needs = resized(self.zooms, count), resized(self.needs, count)
            self.ems = resized(self.ems, count)

    @cython.cfunc
    def _look_at(self, atlas: Any) -> None:
        if atlas.version != self.atlas_version:
            self.atlas_version, self.glyph_of, self.raster_of, self.absent, self.required_at = atlas.columns()
        if self.tables.pieces.used:
            self.piece_values = self.tables.pieces.table.data.view(np.float32).data
        self.atlas_clock, self.unmade, self.required.count = atlas.clock, set(), 0

    @cython.cfunc
    def _visit(self, screen: Affine, clock: int, final: bool, passes: Bytes, reshaped: Bytes) -> None:
        """Labels that are zooming, or that wait for a raster, stay listed."""
        tables, listed = self.tables, self.tables.changed_text
        to_screen: Affine = screen
        space: int = -1
        kept: int = 0
        self.zooming = False
        for index in range(listed.count):
            slot: int = listed.items[index]
            marks: int = tables.text_marks[slot]
            needs: int = tables.source_at[slot].needs
            tables.text_marks[slot] = 0
            if marks & VACATED:
                self.ems[slot] = self.changed_at[slot] = 0
            if not needs & F_GLYPHS:
                self._set_needs(slot, 0)
                continue
            if tables.box_at[slot].space != space:
                space = tables.box_at[slot].space
                to_screen = compose(screen, self._to_canvas(space))
                tables.holds_text[space] = True
            material: int = tables.box_at[slot].style if needs & PAINTED else 0
            bent: bool = reshaped[material] or (needs & KEYED != 0 and _is_deformed(tables.keys[slot]))
            em = -1.0 if bent else self._em(slot, to_screen)
            if em == _HUGE and passes[material] != _FILL:  # a shadow finds what covers it in the fields
                em = -1.0
            small: bool = 0 < em * _TEXELS < 2 * _LARGEST  # or its spans may be
            waits: bool = self._is_zooming(slot, em, clock, final) and small
            em = -1.0 if self.zooms[slot] else self.ems[slot]
            fielded: int = self.needs[slot] & (_FIELDED | _CURVED)
            if marks & REWRITTEN or em != self.assigned[slot]:
                fielded, self.assigned[slot] = self._assign(slot, em), em
            fades: bool = passes[material] != _FILL and self._opacity(slot, space) < 1
            self._set_needs(slot, max(fielded, 0) | fades * _FADING)
            if waits or fielded < 0:
                listed.items[kept], tables.text_marks[slot] = slot, LISTED | REWRITTEN if fielded < 0 else LISTED
                kept += 1
                self.zooming |= waits
        listed.count = kept

    @cython.cfunc
    def _set_needs(self, slot: int, needs: int) -> None:
        old: int = self.needs[slot]
        self.fielded += (needs & _FIELDED) - (old & _FIELDED)
        self.fading += (needs & _FADING) - (old & _FADING)
        self.curved += (needs & _CURVED) - (old & _CURVED)
        self.needs[slot] = needs

    @cython.cfunc
    def _to_canvas(self, space: int) -> Affine:
        """Only the axes. They are zero on a billboard, whose size only the shader knows."""
        tables = self.tables
        view: int = tables.space_at[space].view & ~Y_UP
        if tables.view_at[view].plane:
            return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        outer, inner = tables.view_at[view], tables.space_at[space]
        return compose(
            (outer.xx, outer.xy, outer.yx, outer.yy, 0.0, 0.0), (inner.xx, inner.xy, inner.yx, inner.yy, 0.0, 0.0)
        )

    @cython.cfunc
    def _em(self, slot: int, to_screen: Affine) -> float:
        """A label's em in device pixels, or -1 if it isn't upright."""
        motion = self.tables.motion_at[slot]
        moved: bool = motion.rotation != 0 or motion.scale_x != 1 or motion.scale_y != 1
        if moved and not self.tables.box_at[slot].flags & OWN_SPACE:
            cosine, sine = turn(motion.rotation)
            across: float = motion.scale_x
            down: float = motion.scale_y
            to_screen = compose(to_screen, (cosine * across, sine * across, -sine * down, cosine * down, 0.0, 0.0))
        unit: float = self.tables.box_at[slot].unit
        if abs(to_screen[0] * to_screen[3] - to_screen[1] * to_screen[2]) * unit * unit >= _CURVES_FROM * _CURVES_FROM:
            return _HUGE
        em: float = _upright_scale(to_screen[0], to_screen[1], to_screen[2], to_screen[3]) * unit
        return em if em > 0 else -1.0

    @cython.cfunc
    def _opacity(self, slot: int, space: int) -> float:
        own: float = 1.0 if self.tables.box_at[slot].flags & OWN_SPACE else self.tables.motion_at[slot].opacity
        inherited: float = self.tables.space_at[space].opacity
        return own * inherited or 1.0  # what doesn't show at all needs nothing

    @cython.cfunc
    def _is_zooming(self, slot: int, em: float, clock: int, final: bool) -> bool:
        lately: bool = self.changed_at[slot] != 0 and 0 <= clock - self.changed_at[slot] <= _STILL and not final
        if abs(em - self.ems[slot]) > 1e-5 * abs(em):
            gradual: bool = self.ems[slot] > 0 and 0.5 <= em / self.ems[slot] <= 2
            self.zooms[slot], self.changed_at[slot] = lately and gradual, clock if self.ems[slot] else 0
            self.ems[slot] = em
        elif not lately:
            self.zooms[slot] = False
        zooms: bool = self.zooms[slot]
        return zooms

    @cython.cfunc
    def _assign(self, slot: int, em: float) -> int:
        """Returns what the label's quads need beyond a raster's one tap, or -1 if one of them waits."""
        tables = self.tables
        start: int = tables.source_at[slot].start
        stop: int = start + tables.source_at[slot].count
        outcome: int = 0
        if tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == GLYPH_QUADS:
            if em == _HUGE:
                return self._assign_plain(start, stop, _CURVES) | _CURVED
            return self._assign_plain(start, stop, _size_for(em))
        words, values = tables.pieces.words, self.piece_values
        for record in range(start, stop):
            at = record * PIECE_WORDS
            if words[at + FLAGS_WORD] & 3 == GLYPH_PIECE and words[at + PICTURE_WORD]:
                scale = _upright_scale(values[at], values[at + 1], values[at + 2], values[at + 3])
                size = 0 if values[at + _WEIGHT_WORD] else _CURVES if em == _HUGE else _size_for(em * scale)
                picture = self._picture(words[at + PICTURE_WORD], size)
                outcome |= self._use(picture) | (_CURVED if size == _CURVES else 0)
                if picture and picture != words[at + PICTURE_WORD]:
                    words[at + PICTURE_WORD], tables.pieces.marks[record] = picture, 1
        return outcome

    @cython.cfunc
    def _assign_plain(self, start: int, stop: int, size: int) -> int:
        quads, marks = unchecked(self.tables.glyph_at), unchecked(self.tables.glyphs.marks)
        glyph_of, raster_of = unchecked(self.glyph_of), unchecked(self.raster_of)
        absent, required_at, known = unchecked(self.absent), unchecked(self.required_at), len(self.glyph_of)
        outcome: int = 0
        for record in range(start, stop):
            old: int = quads[record].glyph
            if not old:
                continue
            picture: int = raster_of[size * known + glyph_of[old]] if old < known else 0
            if picture and not absent[picture] and glyph_of[picture] != picture:  # as nearly all are
                required_at[picture] = self.atlas_clock
            else:
                picture = self._picture(old, size)
                outcome |= self._use(picture)
            if picture and picture != old:
                quads[record].glyph, marks[record] = picture, 1
        return outcome

    @cython.cfunc
    def _picture(self, old: int, size: int) -> int:
        """What a quad that names `old` should name: its glyph, a raster of that, or 0 if there is none yet."""
        glyph: int = self.glyph_of[old]
        if not size or not glyph:
            return glyph or old
        place: int = size * len(self.glyph_of) + glyph
        raster: int = self.raster_of[place]
        if not raster:
            self.unmade.add(place)
        return raster

    @cython.cfunc
    def _use(self, picture: int) -> int:
        if not picture:
            return -1
        self.required_at[picture] = self.atlas_clock
        if self.absent[picture]:
            self.required.push(picture)
        return _FIELDED if self.glyph_of[picture] == picture else 0


@cython.cfunc
def _is_deformed(key: BatchKey) -> bool:
    return key.deformer is not None


@cython.cfunc
def _upright_scale(xx: float, xy: float, yx: float, yy: float) -> float:
    """0 unless the axes are upright, mirrored or not, and equally long."""
    scale = 0.5 * (abs(xx) + abs(yy))
    return scale if abs(xy) + abs(yx) + abs(abs(xx) - abs(yy)) <= _SKEW * scale else 0.0


@cython.cfunc
def _size_for(em: float) -> int:
    """The size of raster for an em in pixels, or 0 if there is none."""
    size = em * _TEXELS + 0.5
    whole: int = int(size) if _SMALLEST <= size < _LARGEST + 1 else 0
    return whole
