"""Text's part in layout: keeping each label set in its box, and its node's content as large as the result."""

from __future__ import annotations

from math import inf
from typing import Any

import cython

from pxengine.gpu.layouts import ALIGN_X_SHIFT, ALIGN_Y_SHIFT, GLYPH_QUADS
from pxengine.kernel.c_types import Public
from pxengine.kernel.flags import CONTAINER, FLEX_ITEM, STALE_BOX
from pxengine.kernel.marks import mark_glyphs, mark_laid_out, mark_resized, mark_stale, mark_text
from pxengine.kernel.mirroring import mirrors
from pxengine.kernel.schema import Label, Record, Tree
from pxengine.kernel.shaped_lines import set_lines
from pxengine.kernel.store import STORE, tree_at
from pxengine.kernel.tables import REWRITTEN, DrawTables
from pxengine.kernel.typesetting import LINES, SLACK, Typesetter, set_plain, typesetter_for, write_glyphs
from pxengine.text.translation import translated


@cython.final
@cython.no_gc
@cython.cclass
class ShapingJob:
    """Text that isn't plain. It is shaped outside the pass, and stays marked until `finish` is given the result."""

    text: Public[Any]
    style: Public[Any]
    font_size: Public[float]
    width: Public[float]
    height: Public[float]
    block: Public[Any]  # as in `Label`: it may have been laid out already
    node: Record
    edits: int
    only_measures: bool  # its container wants to know its own width

    def finish_as_lines(self) -> bool:
        """Finish it if it has no spans and needn't wrap, and say whether it was so."""
        found = set_lines(self.style, self.text, self.font_size, self.width, self.height)
        if found is not None:
            records, width, height, baseline, unbroken = found
            self.finish(width, height, baseline, self.font_size, self.style.elastic, records, 0, unbroken)
        return found is not None

    @cython.ccall
    def finish(
        self,
        width: float,
        height: float,
        baseline: float,
        em: float,
        elastic: bool,
        records: Any,
        piece_features: int,
        unbroken: bool,
    ) -> None:
        """The first three are in ems; `records` are the bytes of glyph quads or, with their features, of pieces."""
        label, tree = self.node.label, tree_at(self.node.row)
        if label is None or tree is None or label.edits != self.edits:
            return
        if self.only_measures:
            label.own_width = width * em
            return
        _take_records(self.node, label, records, piece_features)
        if self.node.flags & FLEX_ITEM and baseline * em != label.baseline * label.em:
            mark_resized(self.node.row)
        label.unbroken, label.baseline = unbroken, baseline
        label.elastic = elastic and self.width == inf and self.height == inf
        _take_setting(self.node, label, width, height, em)
        mark_glyphs(tree, self.node.row, label)


@cython.cfunc
def box_width(label: Label) -> float:
    return label.room[0] if label.given_width < 0 else label.given_width


@cython.cfunc
def setter_of(label: Label) -> Typesetter:
    if label.typesetter is None:
        label.typesetter = typesetter_for(label.style)
    setter: Typesetter = label.typesetter
    return setter


@cython.cfunc
def edit_label(node: Record, label: Label, edited: bool) -> None:
    """Its text, its style or, if not `edited`, only its font size has changed."""
    label.own_width = -1.0
    mark_text(node.row, label, edited)


@cython.cfunc
def apply_style(node: Record, label: Label) -> None:
    """Set a label in its own style, as its locale and direction change that."""
    align_x: float
    align_y: float
    style = label.own_style
    if label.locale is not None or label.mirrored:
        style = style.localised(None if label.locale is None else label.locale.language, label.mirrored)
    if style is not label.style:
        align_x, align_y = style.align_point
        across: int = int(2 * align_x)  # in halves
        down: int = int(2 * align_y)
        if down != node.box_flags >> ALIGN_Y_SHIFT & 3:  # its baseline moves
            mark_resized(node.row)
        node.box_flags = node.box_flags & ~(15 << ALIGN_X_SHIFT) | across << ALIGN_X_SHIFT | down << ALIGN_Y_SHIFT
        mark_stale(node.row, STALE_BOX)
        edit_label(node, label, True)
        label.typesetter, label.style = None, style


@cython.cfunc
def follow_locale(tree: Tree, node: Record, label: Label) -> None:
    """Catch up with the locale and the direction. A message's values are plain, so no user's code runs."""
    mirrored: bool = mirrors(node)
    if label.locale is tree.locale and label.mirrored == mirrored:
        return
    if label.translated and label.locale is not tree.locale:
        label.text = translated(label.text, tree.locale)
        edit_label(node, label, True)
    label.locale, label.mirrored = tree.locale, mirrored
    apply_style(node, label)


@cython.cfunc
def offer_room(node: Record, label: Label, width: float, height: float) -> None:
    """Tell a label what it must fit, if no container says otherwise."""
    if width != label.room[0] or height != label.room[1]:
        before = box_width(label)
        label.room[0], label.room[1], label.own_width = width, height, -1.0
        mark_text(node.row, label, _minds_box(label, before))


@cython.cfunc
def confine(node: Record, label: Label, width: float) -> None:
    """Set a label in the width that its container gives it; or, with -1, in its own."""
    if width != label.given_width:
        before, label.given_width = box_width(label), width
        if _minds_box(label, before):
            mark_text(node.row, label, True)


@cython.cfunc
def _minds_box(label: Label, old_width: float) -> bool:
    """Whether a label whose box has changed must be set again."""
    if label.typesetter is None or setter_of(label).minds_height:
        return True
    return box_width(label) != old_width and not (label.unbroken and _fits(label))


@cython.cfunc
def _fits(label: Label) -> bool:
    return label.ems[0] * label.font_size <= box_width(label) + SLACK or not setter_of(label).wraps


@cython.cfunc
def update_label(tree: Tree, node: Record, label: Label) -> ShapingJob | None:
    """Set and measure a marked label; or say what must be shaped first."""
    follow_locale(tree, node, label)
    setter, size, baseline = setter_of(label), label.font_size, label.baseline * label.em
    if not label.edited and size != label.set_at and label.elastic and _fits(label):
        label.set_at = label.em = size
        mark_stale(node.row, STALE_BOX)
    if label.edited or size != label.set_at:
        if not set_plain(setter, label.text, size, box_width(label), label.room[1]):
            return _job(node, label, False)
        _take_records(node, label, None, 0)
        label.unbroken, label.baseline = not LINES.wrapped, setter.ascent
        label.elastic = setter.elastic and label.unbroken and not setter.minds_height
        _take_setting(node, label, LINES.width, LINES.height, size)
        if tree.drawn and not label.stale:  # it has its slot in the tables, so it needn't be set a second time
            write_lines(tree.tables, setter, STORE.slot[node.row])
    width, height = label.ems[0] * label.em, label.ems[1] * label.em
    if label.given_width < 0 or (label.unbroken and width <= label.room[0] and not setter.minds_height):
        label.own_width = width
    elif label.own_width < 0:
        if not set_plain(setter, label.text, size, label.room[0], label.room[1]):
            return _job(node, label, True)
        label.own_width = LINES.width * size
    if not STORE.state[node.row] & CONTAINER:  # or its children decide its size
        _tell_size(node, label, width, height, baseline)
    label.queued = False
    mark_laid_out(node.row)
    return None


@cython.cfunc
def _tell_size(node: Record, label: Label, width: float, height: float, old_baseline: float) -> None:
    if node.flags & FLEX_ITEM:
        wider: bool = label.own_width != label.told_width
    else:
        wider = width != node.content[0] and node.anchors.low[0] == node.anchors.high[0]
    shifted: bool = node.flags & FLEX_ITEM != 0 and label.baseline * label.em != old_baseline
    if height != node.content[1] or (wider and node.size[0] == 0) or shifted:
        mark_resized(node.row)
    node.content[0], node.content[1], label.told_width = width, height, label.own_width


@cython.cfunc
def write_lines(tables: DrawTables, setter: Typesetter, slot: int) -> None:
    """Write the glyphs of the plain text that was last set."""
    start = tables.make_room(tables.glyphs, GLYPH_QUADS, slot, LINES.glyphs)
    write_glyphs(setter, tables.glyph_at, start)
    tables.note_text(slot, REWRITTEN)


@cython.cfunc
def _take_setting(node: Record, label: Label, width: float, height: float, em: float) -> None:
    if em != label.em:
        mark_stale(node.row, STALE_BOX)
    label.ems[0], label.ems[1], label.em = width, height, em
    label.edited, label.set_at = False, label.font_size


@cython.cfunc
def _job(node: Record, label: Label, only_measures: bool) -> ShapingJob:
    job = ShapingJob()
    job.text, job.style, job.font_size, job.block = label.text, label.style, label.font_size, label.block
    job.width, job.height = label.room[0] if only_measures else box_width(label), label.room[1]
    job.node, job.edits, job.only_measures = node, label.edits, only_measures
    return job


@cython.cfunc
def _take_records(node: Record, label: Label, records: Any, piece_features: int) -> None:
    if piece_features != label.piece_features:
        mark_stale(node.row, STALE_BOX)
    label.records, label.piece_features = records, piece_features
