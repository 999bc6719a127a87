"""Writing what has changed in a tree into its canvas's tables. `render`'s batchers call this, once a frame each."""

from __future__ import annotations

from functools import partial
from math import fabs, fmod, isfinite
from typing import Any, Final

import cython
import numpy as np

from pxengine.gpu.layouts import (
    ADDITIVE,
    CONTAINED,
    F_BOXES,
    F_EFFECTS,
    F_GLYPHS,
    F_IMAGES,
    FEATURE_BITS,
    GLYPH_QUADS,
    IS_TEXT,
    KEYED,
    NEEDS_KIND_SHIFT,
    ONE_BOX,
    OPAQUE,
    OWN_SPACE,
    PAINTED,
    PIECE_QUADS,
    Y_UP,
)
from pxengine.kernel.affine import apply, invert, shift
from pxengine.kernel.box_records import is_decorated, release_style, style_features, use_style
from pxengine.kernel.c_types import Bytes, Words, unchecked, zeros
from pxengine.kernel.flags import (
    BLEND_ADDITIVE,
    BLEND_MULTIPLY,
    BLEND_OPAQUE,
    BLEND_SHIFT,
    CONTAINER,
    DRAWS,
    FAR,
    GROUPED,
    HAS_LABEL,
    HAS_SPACE,
    IS_BOX,
    IS_IMAGE,
    NEW_PIECES,
    OPENS_VIEW,
    STALE_BOX,
    STALE_MOTION,
    UNDER_MIRROR,
    UNDER_Y_UP,
    WEARS_PAINT,
)
from pxengine.kernel.labels import box_width, setter_of, write_lines
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_space
from pxengine.kernel.mirroring import left_of_pivot, swaps_corners, turns_back
from pxengine.kernel.roles import rows_with
from pxengine.kernel.schema import Clip, Label, Record, Space, Tree, View
from pxengine.kernel.store import STORE, belongs, governing_space, next_under, record_at
from pxengine.kernel.tables import (
    FLAGS_WORD,
    GLYPH_PIECE,
    PICTURE_WORD,
    PIECE_WORDS,
    REWRITTEN,
    VACATED,
    BatchKey,
    DrawTables,
    Records,
)
from pxengine.kernel.threads import MANY, gather
from pxengine.kernel.transforms import compose_space, plane_offset
from pxengine.kernel.tree import forget_tables, give_space
from pxengine.kernel.typesetting import set_plain
from pxengine.kernel.views import repeats, view_at

_AXES: Final = 4  # the first words of a space or a view
_MANY_TURNS: Final = 36000.0  # degrees, past which float32 is too coarse
_NOWHERE: Final[Any] = np.array([0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 1], np.float32).tobytes()  # outside the clip volume


def is_fed(tree: Tree) -> bool:
    """False if the tree wants new, empty tables."""
    return tree.drawn


def has_changes(tree: Tree) -> bool:
    listed = tree.stale.count + tree.stale_labels.count + tree.vacated.count + len(tree.stale_spaces)
    tables: DrawTables | None = tree.tables
    if listed > 0 or tree.stale_views or tree.reorder or tables is None:
        return True
    return tables.reshaped or tables.changed_text.count > 0


def feed_rects(tables: DrawTables, tree: Tree) -> None:
    """Write every node's motion and box, the pieces of aggregates, and the spaces, clips and views around them."""
    held = hold_finalizers()
    try:
        if not tree.drawn:
            _list_everything(tree)
            tree.tables = tables
        tables.reserve_slots(tree.slots.last + 1)
        for index in range(tree.vacated.count):
            _vacate(tables, tree.vacated.items[index])
        tree.vacated.count, tables.reshaped = 0, False
        if tree.stale.count >= MANY:
            tree.stale.count = gather(partial(_write_leaves_in_thread, tables, tree), tree.stale.count, tree.stale, 0)
        elif tree.stale.count:
            tree.stale.count = _write_leaves(tables, tree, 0, tree.stale.count)
        _write_nodes(tables, tree)
        _write_spaces(tables, tree)
        if tree.stale_views:
            tables.reserve(tables.views, tree.view_slots.last + 1)
            for row in rows_with(tree, OPENS_VIEW):
                _write_view(tables, view_at(row))
            tree.stale_views = False
    except BaseException:
        forget_tables(tree)
        raise
    finally:
        allow_finalizers(held)


@cython.cfunc
def _list_everything(tree: Tree) -> None:
    forget_tables(tree)
    tree.drawn = tree.stale_views = True
    tree.stale.reserve(tree.size)
    for root in tree.roots:
        node: Record | None = root
        while node is not None:
            STORE.state[node.row] |= STALE_MOTION | STALE_BOX
            tree.stale.push(node.row)
            if node.label is not None:
                node.label.stale = True
                tree.stale_labels.push(node.row)
            if node.space is not None:
                node.space.stale = False
                mark_space(tree, node.space)
            node = next_under(node, root)


@cython.cfunc
def _vacate(tables: DrawTables, slot: int) -> None:
    if tables.box_at[slot].flags & IS_TEXT:
        tables.note_text(slot, VACATED)
    else:
        release_style(tables, tables.box_at[slot].style)
    if tables.source_at[slot].needs & KEYED:
        del tables.keys[slot]
    tables.box_at[slot].style = tables.source_at[slot].count = tables.source_at[slot].needs = 0
    tables.boxes.marks[slot] = tables.relist = True


def _write_leaves_in_thread(tables: DrawTables, tree: Tree, first: int, stop: int) -> int:
    with cython.nogil:
        count = _write_leaves(tables, tree, first, stop)
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
@cython.boundscheck(False)
def _write_leaves(tables: DrawTables, tree: Tree, first: int, stop: int) -> int:
    """`_write_nodes` written out for the commonest case, a box that has only moved or faded.

    The rest stay listed, from `first` on. Returns how many those are.
    """
    rows, at, marks = unchecked(tree.stale.items), unchecked(tables.motion_at), unchecked(tables.motion.marks)
    states, trees, slots = unchecked(STORE.state), unchecked(STORE.tree), unchecked(STORE.slot)
    xs, ys, rotations = unchecked(STORE.x), unchecked(STORE.y), unchecked(STORE.rotation)
    anchor_xs, anchor_ys = unchecked(STORE.anchor_x), unchecked(STORE.anchor_y)
    scale_xs, scale_ys = unchecked(STORE.scale_x), unchecked(STORE.scale_y)
    colors, opacities, frames = unchecked(STORE.color), unchecked(STORE.opacity), unchecked(STORE.frame)
    capacity, own, textured = STORE.capacity, tree.id, tables.has_textures
    kept: int = first
    for index in range(first, stop):
        row: int = rows[index]
        if row >= capacity or trees[row] != own:
            continue
        state: int = states[row]
        x: float = anchor_xs[row] + xs[row]
        y: float = anchor_ys[row] + ys[row]
        degrees: float = rotations[row]
        plain: bool = (
            state & (DRAWS | STALE_MOTION | STALE_BOX | CONTAINER | HAS_LABEL | UNDER_MIRROR) == DRAWS | STALE_MOTION
        )
        slot: int = slots[row]
        plain = plain and not (textured and frames[row] != at[slot].frame)
        if not (plain and fabs(x) <= FAR and fabs(y) <= FAR and fabs(degrees) <= _MANY_TURNS):
            rows[kept] = row
            kept += 1
            continue
        states[row], marks[slot] = state & ~STALE_MOTION, 1
        at[slot].x, at[slot].y, at[slot].scale_x, at[slot].scale_y = x, y, scale_xs[row], scale_ys[row]
        at[slot].rotation = -degrees if state & UNDER_Y_UP else degrees
        at[slot].color, at[slot].opacity, at[slot].frame = colors[row], opacities[row], frames[row]
    return kept - first


@cython.cfunc
def _write_nodes(tables: DrawTables, tree: Tree) -> None:
    s, stale = STORE, tree.stale
    index: int = 0
    while index < stale.count:
        row: int = stale.items[index]
        index += 1
        state: int = s.state[row] if row < s.capacity and s.tree[row] == tree.id else 0
        if not state & (STALE_MOTION | STALE_BOX):
            continue
        s.state[row] = state & ~(STALE_MOTION | STALE_BOX)
        if not state & DRAWS:
            continue
        slot: int = s.slot[row]
        x: float = s.anchor_x[row] + (-s.x[row] if state & UNDER_MIRROR else s.x[row])  # `pivot_x`, with no call
        y: float = s.anchor_y[row] + s.y[row]
        if (abs(x) > FAR or abs(y) > FAR) and not state & HAS_SPACE:
            compose_space(tree, give_space(record_at(row)))
        if state & HAS_LABEL:
            tables.note_text(slot, 0)
        if state & (STALE_BOX | CONTAINER):
            if not _write_box(tables, record_at(row), slot):
                continue
            tables.motion.begin(slot)
            _write_motion(tables, row, slot, x, y)
            tables.motion.end(slot)
        else:
            _write_motion(tables, row, slot, x, y)
            tables.motion.marks[slot] = 1
    stale.count = 0


@cython.cfunc
@cython.boundscheck(False)  # the caller has read `row`, and the tables hold every slot of the tree
def _write_motion(tables: DrawTables, row: int, slot: int, x: float, y: float) -> None:
    s = STORE
    degrees: float = s.rotation[row]
    frame: int = s.frame[row]
    if abs(degrees) > _MANY_TURNS:
        degrees = fmod(degrees, 360)
    if tables.has_textures and frame != tables.motion_at[slot].frame:
        _follow_texture(tables, tables.motion_at[slot].frame, frame)
    at = unchecked(tables.motion_at)
    at[slot].x, at[slot].y, at[slot].scale_x, at[slot].scale_y = x, y, s.scale_x[row], s.scale_y[row]
    at[slot].rotation = -degrees if s.state[row] & (UNDER_Y_UP | UNDER_MIRROR) and turns_back(s.state[row]) else degrees
    at[slot].color, at[slot].opacity, at[slot].frame = s.color[row], s.opacity[row], frame


@cython.cfunc
def _follow_texture(tables: DrawTables, old: int, new: int) -> None:
    """Runs break where the texture changes. The old frame may have been freed, and its texture forgotten."""
    tables.relist |= tables.texture_of[old] != tables.texture_of[new] or not tables.texture_of[new]


@cython.cfunc
def _write_box(tables: DrawTables, node: Record, slot: int) -> bool:
    """Returns False for a container that shows nothing, whose records are left alone."""
    label, space, pieces = node.label, governing_space(node), node.extras.pieces
    if label is not None:
        features = F_GLYPHS | label.piece_features | (F_EFFECTS if label.material or label.piece_features else 0)
        _write_needs(tables, node, slot, features | (PAINTED if label.material else 0))
    elif pieces is not None:
        if node.flags & NEW_PIECES or tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 != PIECE_QUADS:
            _write_pieces(tables, node, slot, pieces)
        _write_needs(tables, node, slot, node.extras.piece_features)
    elif node.flags & IS_BOX and not _write_one_box(tables, node, slot):
        return False

    blend = _own_blend(node)
    flags: int = node.box_flags | ADDITIVE * (blend == BLEND_ADDITIVE) | OPAQUE * (blend == BLEND_OPAQUE)
    old_style: int = 0 if tables.box_at[slot].flags & IS_TEXT else tables.box_at[slot].style
    style = use_style(tables, node.style, old_style, swaps_corners(node)) if label is None else label.material
    space_slot = 0 if space is None else space.slot
    tables.relist |= space_slot != tables.box_at[slot].space or (
        label is not None and style != tables.box_at[slot].style
    )
    width, height = node.local_size[0], node.local_size[1]
    tables.boxes.begin(slot)
    tables.box_at[slot].left, tables.box_at[slot].top = -left_of_pivot(node), -node.pivot[1] * height
    tables.box_at[slot].width, tables.box_at[slot].height = width, height
    tables.box_at[slot].space, tables.box_at[slot].style = space_slot, style
    tables.box_at[slot].unit = 1.0 if label is None else label.em
    if flags & CONTAINED:
        tables.box_at[slot].unit = min(width / node.content[0], height / node.content[1])
    tables.box_at[slot].flags = flags if node.space is None else flags | OWN_SPACE
    tables.boxes.end(slot)
    return True


@cython.cfunc
def _own_blend(node: Record) -> int:
    """A group's is for its picture, and not for its box in that."""
    return 0 if node.roles >> GROUPED & 1 else node.flags >> BLEND_SHIFT & 7


@cython.cfunc
def _write_one_box(tables: DrawTables, node: Record, slot: int) -> bool:
    row = node.row
    shows: bool = True
    if node.flags & IS_IMAGE:
        shows = STORE.frame[row] != 0
    elif STORE.state[row] & CONTAINER or node.flags & WEARS_PAINT:
        shows = STORE.color[row] >> 24 != 0 or is_decorated(node.style)
    needs = tables.source_at[slot].needs & ~(3 << NEEDS_KIND_SHIFT) | ONE_BOX << NEEDS_KIND_SHIFT
    if shows != tables.source_at[slot].count or (shows and needs != tables.source_at[slot].needs):
        tables.source_at[slot].start, tables.source_at[slot].count, tables.source_at[slot].first = 0, shows, -1
        tables.source_at[slot].needs, tables.relist = needs, True
    if shows:
        features = F_BOXES if node.style is None else style_features(node.style)
        _write_needs(tables, node, slot, features | (F_IMAGES if node.flags & IS_IMAGE else 0))
    return shows


@cython.cfunc
def _write_needs(tables: DrawTables, node: Record, slot: int, needs: int) -> None:
    """Give a slot its shader features and its batch key."""
    extras, space = node.extras, governing_space(node)
    effect = extras.effect if space is None or (extras.effect is not None and node.space is None) else space.effect
    multiply: bool = _own_blend(node) == BLEND_MULTIPLY
    old: int = tables.source_at[slot].needs
    rekeyed: bool = False
    if effect is not None or extras.deformer is not None or extras.callback is not None or multiply:
        key = BatchKey(effect, extras.deformer, multiply, extras.callback)
        rekeyed = not (old & KEYED and key.equals(tables.keys[slot]))
        tables.keys[slot], needs = key, needs | KEYED
    elif old & KEYED:
        del tables.keys[slot]
    if rekeyed or needs != old & (FEATURE_BITS | KEYED | PAINTED):
        tables.source_at[slot].needs = needs | old & 3 << NEEDS_KIND_SHIFT
        tables.source_at[slot].first, tables.relist = -1, True


@cython.cfunc
def _write_pieces(tables: DrawTables, node: Record, slot: int, pieces: Any) -> None:
    """Tiles are edited a few at a time, so where they stay in place only those that differ are uploaded."""
    pool, source_kind = tables.pieces, tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3
    room: int = tables.source_at[slot].count if source_kind == PIECE_QUADS else -1
    if node.extras.few_change and 0 < len(pieces) <= room <= 2 * len(pieces):
        words: Words = pieces.view(np.uint32).data
        old, count = pool.words, len(words)
        first: int = tables.source_at[slot].start * PIECE_WORDS
        for at in range(room * PIECE_WORDS):
            word: int = words[at] if at < count else 0
            if word != old[first + at]:
                old[first + at], pool.marks[(first + at) // PIECE_WORDS] = word, 1
        tables.sources.marks[slot] = 1
    else:
        _copy_records(pool, tables.make_room(pool, PIECE_QUADS, slot, len(pieces)), pieces.view(np.uint8).data)
    node.flags &= ~NEW_PIECES
    tables.relist |= tables.has_textures


@cython.cfunc
def _copy_records(pool: Records, start: int, records: Any) -> None:
    """`records` are bytes."""
    first = 4 * start * pool.width
    pool.raw[first : first + len(records)] = records


@cython.cfunc
def _write_spaces(tables: DrawTables, tree: Tree) -> None:
    tables.reserve(tables.spaces, tree.space_slots.last + 1)
    for index in range(len(tree.stale_spaces)):
        space: Space = tree.stale_spaces[index]
        if space.stale and belongs(space.node.row, tree):
            space.stale = False
            _write_space(tables, space)
            if space.own_clip is not None:
                _write_clip(tables, space.own_clip)
    tree.stale_spaces.clear()


@cython.cfunc
def _clip_slot(clip: Clip | None) -> int:
    return 0 if clip is None else clip.space.slot


@cython.cfunc
def _write_space(tables: DrawTables, space: Space) -> None:
    slot, clip = space.slot, _clip_slot(space.clip)
    view = (0 if space.view is None else space.view.slot) | (Y_UP if space.y_up else 0)
    tables.relist |= clip != tables.space_at[slot].clip or view != tables.space_at[slot].view
    tables.inherits |= clip != 0 or view != 0
    xx, xy, yx, yy, x, y = space.world
    refaded: bool = (0 < space.opacity < 1) != (0 < tables.space_at[slot].opacity < 1)
    recast: bool = refaded or view != tables.space_at[slot].view
    tables.spaces.begin(slot)
    tables.space_at[slot].xx, tables.space_at[slot].xy, tables.space_at[slot].x = xx, xy, x
    tables.space_at[slot].yx, tables.space_at[slot].yy, tables.space_at[slot].y = yx, yy, y
    tables.space_at[slot].x_rest = x - tables.space_at[slot].x
    tables.space_at[slot].y_rest = y - tables.space_at[slot].y
    tables.space_at[slot].clip, tables.space_at[slot].view = clip, view
    tables.space_at[slot].outer_clip = clip if space.own_clip is None else _clip_slot(space.own_clip.outer)
    tables.space_at[slot].opacity = space.opacity
    tables.space_at[slot].rate, tables.space_at[slot].offset = space.rate, space.offset
    tables.spaces.end(slot)
    if tables.holds_text[slot] and (recast or tables.spaces.differs(slot, _AXES)):
        tables.rescaled = True


@cython.cfunc
def _write_clip(tables: DrawTables, clip: Clip) -> None:
    slot, following = clip.space.slot, _clip_slot(clip.next)
    tables.reserve(tables.clips, slot + 1)
    tables.relist |= following != tables.clip_at[slot].next or clip.rounded != tables.clip_at[slot].rounded
    tables.clips.begin(slot)
    tables.clip_at[slot].xx, tables.clip_at[slot].xy = clip.inverse[0], clip.inverse[1]
    tables.clip_at[slot].yx, tables.clip_at[slot].yy = clip.inverse[2], clip.inverse[3]
    tables.clip_at[slot].x, tables.clip_at[slot].y = clip.inverse[4], clip.inverse[5]
    tables.clip_at[slot].next, tables.clip_at[slot].rounded = following, clip.rounded
    tables.clip_at[slot].left, tables.clip_at[slot].top = clip.box[0], clip.box[1]
    tables.clip_at[slot].right, tables.clip_at[slot].bottom = clip.box[2], clip.box[3]
    tables.clip_at[slot].radius0, tables.clip_at[slot].radius1 = clip.radii[0], clip.radii[1]
    tables.clip_at[slot].radius2, tables.clip_at[slot].radius3 = clip.radii[2], clip.radii[3]
    tables.clips.end(slot)


@cython.cfunc
def _write_view(tables: DrawTables, view: View) -> None:
    slot, spare, records = view.slot, view.spare_slot, tables.views
    xx, xy, yx, yy, x, y = view.to_canvas
    x, y = apply(view.to_canvas, view.first_copy[0], view.first_copy[1])
    transform = shift((xx, xy, yx, yy, x, y), 0.0, -plane_offset(view))
    focus_x, focus_y = apply(invert(transform), 0.0, 0.0)
    if not isfinite(focus_x + focus_y):
        focus_x = focus_y = 0.0
    x, y = apply(transform, focus_x, focus_y)
    grid = spare if repeats(view) else 0
    tables.relist |= grid != tables.view_at[slot].grid
    plane_slot: int = 0 if view.billboard is None else view.billboard.spare_slot
    tables.rescaled |= plane_slot != tables.view_at[slot].plane
    records.begin(slot)
    tables.view_at[slot].xx, tables.view_at[slot].xy, tables.view_at[slot].yx, tables.view_at[slot].yy = xx, xy, yx, yy
    tables.view_at[slot].focus_x, tables.view_at[slot].focus_y = focus_x, focus_y
    tables.view_at[slot].focus_x_rest = focus_x - tables.view_at[slot].focus_x
    tables.view_at[slot].focus_y_rest = focus_y - tables.view_at[slot].focus_y
    tables.view_at[slot].target_x, tables.view_at[slot].target_y = x, y
    tables.view_at[slot].plane, tables.view_at[slot].grid = plane_slot, grid
    records.end(slot)
    tables.rescaled |= not plane_slot and records.differs(slot, _AXES)
    records.begin(spare)
    if view.is_billboard:
        plane: bytes = view.plane or _NOWHERE
        for word in range(records.width):
            low, high = plane[4 * word] | plane[4 * word + 1] << 8, plane[4 * word + 2] | plane[4 * word + 3] << 8
            records.words[spare * records.width + word] = low + high * 65536
    elif grid:
        tables.grid_at[grid].step_x, tables.grid_at[grid].step_y = view.period[0], view.period[1]
        tables.grid_at[grid].columns = view.copies[0]
    records.end(spare)


def feed_glyphs(tables: DrawTables, tree: Tree) -> None:
    """Write the glyphs that layout couldn't: those of new labels, and shaped ones. Call it after `feed_rects`."""
    held = hold_finalizers()
    try:
        index: int = 0
        while index < tree.stale_labels.count:
            row: int = tree.stale_labels.items[index]
            index += 1
            label: Label | None = record_at(row).label if belongs(row, tree) else None
            if label is not None and label.stale:
                _write_label(tables, label, STORE.slot[row])
                label.stale = False
        tree.stale_labels.count = 0
    except BaseException:
        forget_tables(tree)
        raise
    finally:
        allow_finalizers(held)


@cython.cfunc
def _write_label(tables: DrawTables, label: Label, slot: int) -> None:
    tables.note_text(slot, REWRITTEN)
    if label.records is not None:
        pool = tables.pieces if label.piece_features else tables.glyphs
        count = len(label.records) // (4 * pool.width)
        start = tables.make_room(pool, PIECE_QUADS if label.piece_features else GLYPH_QUADS, slot, count)
        _copy_records(pool, start, label.records)
        tables.relist |= tables.has_textures and label.piece_features != 0
        return
    setter = setter_of(label)
    if set_plain(setter, label.text, label.font_size, box_width(label), label.room[1]):
        write_lines(tables, setter, slot)
    else:
        tables.make_room(tables.glyphs, GLYPH_QUADS, slot, 0)  # it was edited after the layout, and comes again


def live_glyphs(tables: DrawTables, atlas: Any) -> Any:
    """The id of every glyph in the tables."""
    used: Bytes = zeros(atlas.used, "u1")
    quads, words = tables.glyph_at, tables.pieces.words
    for slot in range(tables.sources.used):
        if not tables.source_at[slot].needs & F_GLYPHS:
            continue
        start: int = tables.source_at[slot].start
        stop: int = start + tables.source_at[slot].count
        if tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == GLYPH_QUADS:
            for record in range(start, stop):
                used[quads[record].glyph] = 1
        else:
            for record in range(start, stop):
                if words[record * PIECE_WORDS + FLAGS_WORD] & 3 == GLYPH_PIECE:
                    used[words[record * PIECE_WORDS + PICTURE_WORD]] = 1
    return np.asarray(used).nonzero()[0]
