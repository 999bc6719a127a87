"""The text of all text nodes, typeset together: one array pass for each style that changed."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, Rows, expand, gather
from pxengine.fonts.atlas import ATLAS
from pxengine.render import tables as t
from pxengine.scene import pools, store
from pxengine.scene.columns import ColumnSet
from pxengine.scene.store import TABLES
from pxengine.text.records import Typeset
from pxengine.text.typeset import typeset

UNBOUNDED = complex(math.inf, math.inf)

LABELS = ColumnSet()
label = store.NODES.column(np.int32)  # by node: its row here, or 0
node = LABELS.column(np.intp)
text = LABELS.column(object, "")
style = LABELS.column(object, None)
style_key = LABELS.column(np.int64)  # id() of the style, which is interned
font_size = LABELS.column(float, 16.0)
box = LABELS.column(complex, UNBOUNDED)  # what it was last typeset in
ems = LABELS.column(complex)  # its measured size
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
    if slots.any():
        boxes = np.where(free, most, size).view(np.complex128).reshape(-1)
        changed = (boxes != box.array[slots]) & (slots != 0)
        if changed.any():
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
            some, boxes = slots[group], own_boxes[group].view(np.float64).reshape(-1, 2)
            laid = typeset(text.array[some].tolist(), style.flat[some[0]], font_size.array[some], boxes)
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
        slots = expand(zoomed)[~retext.array[zoomed]]
        _measure(slots, font_size.array[slots])
    if (changed := retext.take()) is None:
        return
    for group in _by_style(style_key.array[changed], changed):
        _typeset(group)


def _by_style(keys: Array, items: Rows) -> Sequence[Rows]:
    if (keys == keys[0]).all():
        return [items]
    order = keys.argsort(kind="stable")
    return np.split(expand(items)[order], np.diff(keys[order]).nonzero()[0] + 1)


def _typeset(slots: Rows) -> None:
    rows = node.array[slots]
    shared = style.flat[slots.start if isinstance(slots, slice) else slots[0]]
    laid = typeset(text.array[slots].tolist(), shared, font_size.array[slots], gather(box.xy, slots))
    ems.array[slots] = np.ascontiguousarray(laid.size).view(np.complex128).reshape(-1)
    elastic.array[slots] = laid.elastic & (box.array[slots] == UNBOUNDED)
    ATLAS.require(laid.glyphs["glyph"])
    if laid.pieces or rich.array[slots].any():
        _store_mixed(expand(slots), laid)
    else:
        pools.GLYPHS.write(rows, laid.counts, laid.glyphs)
    _measure(slots, laid.font_size)


def _store_mixed(slots: Array, laid: Typeset) -> None:
    rows, which = node.array[slots], sorted(laid.pieces)
    plain = np.ones(len(slots), bool)
    plain[which] = False
    rich.array[slots] = ~plain
    features = np.where(TABLES.boxes.data["style"][rows], t.F_GLYPHS | t.F_EFFECTS, t.F_GLYPHS)
    if plain.any():
        pools.GLYPHS.write(rows[plain], laid.counts[plain], laid.glyphs)
    if which:
        records = np.concatenate([laid.pieces[i] for i in which])
        pools.write_pieces(rows[which], np.array([len(laid.pieces[i]) for i in which]), records)
        features[which] |= t.piece_features(records) | t.F_EFFECTS
    if (TABLES.sources["features"][rows] != features).any():
        TABLES.sources["features"][rows] = features
        TABLES.version += 1


def _measure(slots: Rows, em: Array) -> None:
    rows, units = node.array[slots], TABLES.boxes.data["unit"]
    content = ems.array[slots] * em
    change = content - store.content.array[rows]
    if np.count_nonzero(given := store.size.xy[rows, 0]):  # then the width of the text moves nothing
        change.real[given != 0] = 0
    store.resized.array[rows] |= change != 0
    store.content.array[rows] = content
    TABLES.boxes.marks.array[rows] |= units[rows] != em.astype(np.float32)
    units[rows] = em
    store.laid_out.array[rows] = True
