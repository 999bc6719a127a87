"""The text of all text nodes, typeset together: array passes for many labels, a short loop for a few."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, Rows, compact, expand, gather
from pxengine.fonts.atlas import ATLAS
from pxengine.nodes import pools, store
from pxengine.nodes.columns import ColumnSet
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.text.looks import grouped
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.single import setter_for
from pxengine.text.style import DEFAULT_STYLE
from pxengine.text.typeset import joined, typeset
from pxengine.text.wrap import SLACK

UNBOUNDED = complex(math.inf, math.inf)
_FEW = 32  # labels that are quicker set one by one than by the fixed cost of array passes
_BATCH = 2048  # labels in a pass; the arrays of many more would outgrow the processor's cache
_RECORD = GLYPH_QUAD.itemsize

LABELS = ColumnSet()
label = store.NODES.column(np.int32)  # by node: its row here, or 0
node = LABELS.column(np.intp)
text = LABELS.column(object, "")
style = LABELS.column(object, DEFAULT_STYLE)
style_key = LABELS.column(np.int64, id(DEFAULT_STYLE))  # id() of the style, which is interned
font_size = LABELS.column(float, 16.0)
box = LABELS.column(complex, UNBOUNDED)  # what it was last typeset in
ems = LABELS.column(complex)  # its measured size
_em = LABELS.column(float)  # the font size that it is drawn at
elastic = LABELS.column(bool)  # a new font size needs no new records
rich = LABELS.column(bool)
typing = LABELS.column(bool)  # it has a typewriter, which new text restarts
retext = LABELS.marks()
rezoom = LABELS.marks()

# A container may set a label in another width than it would take alone, and must still know that width.
confined = LABELS.marks()
_reboxed = LABELS.marks()
_own_width = LABELS.column(float)
_own_box = LABELS.column(complex)  # what `_own_width` was measured in; NaN once the text has changed

store.on_release.append(lambda rows: store.release_slots(LABELS, label.array[rows]))


def offer_boxes(rows: Rows, free: Array, size: Array, most: Array | float) -> None:
    """Tell the labels among `rows` what they must fit: their size, or the maximum on axes where they are free."""
    slots = label.array[rows]
    if np.count_nonzero(slots):
        boxes = np.where(free, most, size).view(np.complex128).reshape(-1)
        changed = (boxes != box.array[slots]) & (slots != 0)
        if np.count_nonzero(changed):
            box.array[slots[changed]] = boxes[changed]
            retext.array[slots[changed]] = True


def confine(slots: Array, boxes: Array, own_boxes: Array) -> None:
    """Set labels in the boxes that their containers give them."""
    confined.array[slots] = boxes != own_boxes
    _reboxed.array[slots] |= boxes != box.array[slots]
    box.array[slots] = boxes


def own_widths(slots: Array, own_boxes: Array) -> Array:
    """How wide labels would be in their own boxes, whatever boxes they are set in. Call `update` first."""
    widths: Array = store.content.array[node.array[slots]].real
    elsewhere = box.array[slots] != own_boxes
    if elsewhere.any():
        known = elsewhere & confined.array[slots] & (_own_box.array[slots] == own_boxes)
        widths[known] = _own_width.array[slots[known]]
        unknown = (elsewhere & ~known).nonzero()[0]
        for group in _by_style(style_key.array[slots[unknown]], unknown) if len(unknown) else ():
            laid = _typeset(slots[group], own_boxes[group].view(np.float64).reshape(-1, 2))
            widths[group] = laid.size[:, 0] * laid.font_size
    _own_width.array[slots], _own_box.array[slots] = widths, own_boxes
    return widths


def update() -> None:
    """Typeset what changed, and mark the nodes whose measured size did."""
    if confined and (retext or rezoom):
        edited = (confined.array & (retext.array | rezoom.array)).nonzero()[0]
        _own_box.array[edited], store.resized.array[node.array[edited]] = np.nan, True
    if (reboxed := _reboxed.take()) is not None:
        retext.array[reboxed] = True
    if (zoomed := rezoom.take()) is not None:
        retext.array[zoomed] |= ~elastic.array[zoomed]
        slots = compact(expand(zoomed)[~retext.array[zoomed]]) if retext else zoomed
        _measure(slots, font_size.array[slots])
    if (changed := retext.take()) is None:
        return
    slots = expand(changed)
    if len(slots) <= _FEW:
        slots = _rewrite(slots.tolist())
    for start in range(0, len(slots), _BATCH):
        _set_batch(compact(slots[start : start + _BATCH]))


def _rewrite(slots: list[int]) -> Array:
    """Give short plain labels new text in the room that they have, without numpy. Returns the others."""
    left, written, boxes = [], [], box.flat
    glyphs, sources, fresh = TABLES.glyphs.data.data.cast("B"), TABLES.sources, TABLES.glyphs.marks.flags
    for slot in slots:
        row, em = node.flat[slot], font_size.flat[slot]
        start, room, _, kind, _ = sources.item(row)
        setter = setter_for(style.flat[slot]) if room and kind == t.GLYPHS and em == _em.flat[slot] else None
        if setter is None or (line := setter.set(text.flat[slot])) is None:
            left.append(slot)
            continue
        records, width = line
        count = len(records) // _RECORD
        if not count <= room <= 2 * count + 16 or (width * em > boxes[2 * slot] + SLACK and style.flat[slot].wrap):
            left.append(slot)
            continue
        glyphs[start * _RECORD : (start + room) * _RECORD] = records.ljust(room * _RECORD, b"\0")
        fresh[start : start + room] = b"\1" * room
        written.append(records)
        elastic.flat[slot], store.laid_out.flags[row] = boxes[2 * slot] == boxes[2 * slot + 1] == math.inf, 1
        wider, taller = width != ems.flat[2 * slot], setter.height != ems.flat[2 * slot + 1]
        if wider or taller:
            ems.flat[2 * slot], ems.flat[2 * slot + 1] = width, setter.height
            store.content.flat[2 * row], store.content.flat[2 * row + 1] = width * em, setter.height * em
            stretched = store.anchor_min.flat[2 * row] != store.anchor_max.flat[2 * row]
            store.resized.flags[row] |= taller or not (stretched or store.size.flat[2 * row])
    if written:
        ATLAS.require(np.frombuffer(b"".join(written), np.uint32)[2::4])
    return np.array(left, np.intp)


def _by_style(keys: Array, items: Rows) -> Sequence[Rows]:
    if not np.count_nonzero(keys != keys[0]):
        return [items]
    rows = expand(items)
    return [rows.take(places) for _, places in grouped(keys)]


def _typeset(slots: Rows, boxes: Array) -> Typeset:
    """Lay out labels that share a style."""
    shared = style.flat[slots.start if isinstance(slots, slice) else slots[0]]
    return typeset(text.array[slots].tolist(), shared, font_size.array[slots], boxes)


def _set_batch(slots: Rows) -> None:
    groups = _by_style(style_key.array[slots], slots)
    parts = [_typeset(group, gather(box.xy, group)) for group in groups]
    laid = parts[0]
    if len(parts) > 1:
        slots, laid = np.concatenate(list(map(expand, groups))), joined(parts)
    elastic.array[slots] = laid.elastic & (box.array[slots] == UNBOUNDED)
    ATLAS.require(laid.glyphs["glyph"] if laid.uses is None else laid.uses)
    rows = node.array[slots]
    if laid.pieces or np.count_nonzero(rich.array[slots]):
        _store_mixed(expand(slots), laid)
    else:
        pools.GLYPHS.write(rows, laid.counts, laid.glyphs)
    size = np.ascontiguousarray(laid.size).view(np.complex128).reshape(-1)
    if np.count_nonzero(size != ems.array[slots]) or np.count_nonzero(laid.font_size != _em.array[slots]):
        ems.array[slots] = size
        _measure(slots, laid.font_size)
    else:
        store.laid_out.array[rows] = True


def _store_mixed(slots: Array, laid: Typeset) -> None:
    rows, which = node.array[slots], sorted(laid.pieces)
    plain = np.ones(len(slots), bool)
    plain[which] = False
    rich.array[slots] = ~plain
    features = np.where(TABLES.boxes.data["style"][rows], t.F_GLYPHS | t.F_EFFECTS, t.F_GLYPHS)
    if len(which) < len(slots):
        pools.GLYPHS.write(rows[plain], laid.counts[plain], laid.glyphs)
    if which:
        records = np.concatenate([laid.pieces[i] for i in which])
        pools.write_pieces(rows[which], np.array([len(laid.pieces[i]) for i in which]), records)
        features[which] |= t.piece_features(records) | t.F_EFFECTS
    if np.count_nonzero(TABLES.sources["features"][rows] != features):
        TABLES.sources["features"][rows] = features
        TABLES.requeued.array[rows] = True


def _measure(slots: Rows, em: Array) -> None:
    rows = node.array[slots]
    content = ems.array[slots] * em
    change = content - store.content.array[rows]
    if np.count_nonzero(given := store.size.array[rows].real):  # then the width of the text moves nothing
        change.real[given != 0] = 0
    store.resized.array[rows[change != 0]] = True
    store.content.array[rows] = content
    if np.count_nonzero(zoomed := em != _em.array[slots]):
        TABLES.boxes.data["unit"][rows] = _em.array[slots] = em
        TABLES.boxes.touch(rows[zoomed])
    store.laid_out.array[rows] = True
