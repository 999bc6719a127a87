"""Many nodes at once, by an int32 array of rows. Values must have passed their checks, and the rows must be alive."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from pxengine.gpu.layouts import NEEDS_KIND_SHIFT, ONE_BOX, OWN_COLOR
from pxengine.kernel.anchors import anchor, is_as_given
from pxengine.kernel.appearance import clip_to, raise_to, show, space_to_edit
from pxengine.kernel.c_types import Doubles, Ints, Numbers, Points, Words, unchecked
from pxengine.kernel.flags import (
    ALL_MARKS,
    CLIPS,
    FLEX_ITEM,
    HAS_LABEL,
    HAS_SPACE,
    HIDDEN,
    IS_IMAGE,
    RESIZED,
    SIZE_WORDS,
    STALE_BOX,
    THEMED,
    UNDER_MIRROR,
    WATCHED,
)
from pxengine.kernel.geometry import anchor_to
from pxengine.kernel.hierarchy import child_rows, destroy_row, free_dropped, move
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_laid_out, mark_resized
from pxengine.kernel.mirroring import left_of_pivot
from pxengine.kernel.pictures import Picture, check_picture, flip, show_picture
from pxengine.kernel.schema import Handle, Record
from pxengine.kernel.store import NO_ANCHORS, STORE, copy_extras, live, new_record, record_at, reserve_rows, tree_at
from pxengine.kernel.tables import DrawTables
from pxengine.kernel.text_properties import override_color, rewrite, shown_text, zoom_to
from pxengine.kernel.threads import MANY
from pxengine.kernel.tree import link


def clone(model: Handle, count: int, parent: Handle) -> Any:
    """Add `count` copies of a rect or an image to `parent`, with no handles, and return their rows."""
    free_dropped()
    held = hold_finalizers()
    try:
        source, holder, rows = live(model), live(parent), np.empty(count, np.int32)
        made: Ints = rows.data
        extras = copy_extras(source.extras)
        extras.shared, extras.bulk_class = True, type(model)
        if source.style is not None:
            source.style.shared = True
        reserve_rows(count)
        for index in range(count):
            node = _copy(source)
            node.extras = extras
            link(node, holder, None)
            made[index] = node.row
        return rows
    finally:
        allow_finalizers(held)


@cython.cfunc
def _copy(source: Record) -> Record:
    s, node = STORE, new_record()
    old, row = source.row, node.row
    s.x[row], s.y[row], s.rotation[row], s.opacity[row] = s.x[old], s.y[old], s.rotation[old], s.opacity[old]
    s.scale_x[row], s.scale_y[row], s.z_index[row] = s.scale_x[old], s.scale_y[old], s.z_index[old]
    s.color[row], s.frame[row], s.state[row] = s.color[old], s.frame[old], s.state[old] & ~HAS_SPACE | ALL_MARKS
    for axis in range(2):
        node.size[axis], node.pivot[axis], node.content[axis] = (
            source.size[axis],
            source.pivot[axis],
            source.content[axis],
        )
    node.flags, node.box_flags, node.input = source.flags & ~CLIPS, source.box_flags, source.input
    node.anchors, node.style, node.image = source.anchors, source.style, source.image
    if source.space is not None:
        space = space_to_edit(node)
        space.y_choice, space.y_sort = source.space.y_choice, source.space.y_sort
        space.direction = source.space.direction
        clip_to(node, source.flags & CLIPS != 0)
    return node


def hand_over(old: Handle, new: Handle) -> None:
    """Give all of one node's children to another."""
    for row in child_rows(live(old).row):
        node = record_at(row)
        if node.handle is not None:
            move(node.handle(), new, None)
            continue
        held = hold_finalizers()
        try:
            link(node, live(new), None)
        finally:
            allow_finalizers(held)


def nodes_freed() -> int:
    """A number that moves whenever any node is freed, so that until then rows needn't be checked again."""
    free_dropped()
    return STORE.freed


def serials(rows: Any) -> Any:
    """A number for each node that no other node in its row will have; 0 for a row that is free."""
    return np.where(rows < STORE.capacity, np.asarray(STORE.serial).take(rows, mode="clip"), np.uint32(0))


def survey(rows: Ints) -> Any:
    """How many of the nodes are text, how many are images, and the indices of those that are `THEMED`.

    Last, whether threads may share them: there are many, and none comes twice.
    """
    texts: int = 0
    images: int = 0
    themed = []
    for index in range(len(rows)):
        node = record_at(rows[index])
        texts, images = texts + (node.label is not None), images + (node.flags & IS_IMAGE != 0)
        if node.flags & THEMED:
            themed.append(index)
    return texts, images, themed, len(rows) >= MANY and np.bincount(rows).max() == 1


def destroy(rows: Ints, known: Words) -> None:
    """Destroy those nodes that still have their `serials`, making no handles for them."""
    for index in range(len(rows)):
        if rows[index] < STORE.capacity and STORE.serial[rows[index]] == known[index]:
            destroy_row(rows[index])


def in_state(rows: Any, bit: int) -> Any:
    """Which nodes have a bit of `Store.state`."""
    return np.asarray(STORE.state).take(rows) & bit != 0


def trees_of(rows: Any) -> Any:
    """The id of each node's tree, or 0."""
    return np.asarray(STORE.tree).take(rows)


def read(rows: Ints, name: str) -> Any:
    """A property of each node, in a new array. Those of layout, such as `local_size`, are as it last left them."""
    s, at = STORE, np.asarray(rows)
    if name == "position":
        return np.column_stack([np.asarray(s.x).take(at), np.asarray(s.y).take(at)])
    if name == "scale":
        return np.column_stack([np.asarray(s.scale_x).take(at), np.asarray(s.scale_y).take(at)])
    if name == "mirrored":
        return np.asarray(s.state).take(at) & UNDER_MIRROR != 0
    if name == "anchor_point":
        return np.column_stack([np.asarray(s.anchor_x).take(at), np.asarray(s.anchor_y).take(at)])
    if name == "visible":
        return ~in_state(at, HIDDEN)
    if name in ("size", "pivot", "anchor", "local_size"):
        return _read_pairs(rows, ("size", "pivot", "anchor", "local_size").index(name))
    if name == "color":
        return np.asarray(s.color).take(at)
    if name == "z_index":
        return np.asarray(s.z_index).take(at)
    column = s.x if name == "x" else s.y if name == "y" else s.rotation if name == "rotation" else s.opacity
    return np.asarray(column).take(at)


@cython.cfunc
def _read_pairs(rows: Ints, which: int) -> Any:
    result = np.empty(2 * len(rows))
    pairs: Doubles = result.data
    for index in range(len(rows)):
        node = record_at(rows[index])
        for axis in range(2):
            own = node.size[axis] if which == 0 else node.pivot[axis]
            pairs[2 * index + axis] = (
                own if which < 2 else node.anchors.low[axis] if which == 2 else node.local_size[axis]
            )
    return result.reshape(-1, 2)


def write_size(rows: Ints, values: Points) -> None:
    for index in range(len(rows)):
        node = record_at(rows[index])
        width: float = values[index, 0]
        height: float = values[index, 1]
        if width != node.size[0] or height != node.size[1] or node.flags & SIZE_WORDS:
            node.size[0], node.size[1] = width, height
            node.flags &= ~SIZE_WORDS
            _follow_box(node)


@cython.cfunc
def _follow_box(node: Record) -> None:
    """A leaf that depends on nothing else gets its box now, which saves layout from fetching its record again."""
    tree, state = tree_at(node.row), STORE.state[node.row]
    alone: bool = node.anchors is NO_ANCHORS and not node.flags & (FLEX_ITEM | SIZE_WORDS)
    if not alone or tree is None or state & (RESIZED | HAS_SPACE | HAS_LABEL | UNDER_MIRROR):
        mark_resized(node.row)
    elif tree.drawn and not state & STALE_BOX and _is_one_box(node, tree.tables):
        _reshape(node, tree.tables)
    else:
        anchor(tree, node)


@cython.cfunc
def _is_one_box(node: Record, tables: DrawTables) -> bool:
    """Whether it shows as one quad of its `size`, and nothing watches that."""
    slot: int = STORE.slot[node.row]
    shows: bool = tables.source_at[slot].count == 1 and tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == ONE_BOX
    return shows and not node.roles >> WATCHED & 1 and is_as_given(node)


@cython.cfunc
def _reshape(node: Record, tables: DrawTables) -> None:
    """Only its edges have changed, so they go straight into the canvas's table."""
    slot: int = STORE.slot[node.row]
    width, height, boxes = node.size[0], node.size[1], unchecked(tables.box_at)
    node.local_size[0], node.local_size[1], tables.boxes.marks[slot] = width, height, 1
    boxes[slot].left, boxes[slot].top = -left_of_pivot(node), -node.pivot[1] * height
    boxes[slot].width, boxes[slot].height, tables.reshaped = width, height, True
    mark_laid_out(node.row)


def write_pivot(rows: Ints, values: Points) -> None:
    for index in range(len(rows)):
        node = record_at(rows[index])
        x: float = values[index, 0]
        y: float = values[index, 1]
        if x != node.pivot[0] or y != node.pivot[1]:
            node.pivot[0], node.pivot[1] = x, y
            _follow_box(node)


def write_anchor(rows: Ints, values: Points) -> None:
    for index in range(len(rows)):
        anchor_to(record_at(rows[index]), values[index, 0], values[index, 1], values[index, 0], values[index, 1])


def write_visible(rows: Ints, values: Numbers) -> None:
    for index in range(len(rows)):
        if (values[index] == 0) != (STORE.state[rows[index]] & HIDDEN != 0):
            show(record_at(rows[index]), values[index] != 0)


def write_z_index(rows: Ints, values: Numbers) -> None:
    for index in range(len(rows)):
        if values[index] != STORE.z_index[rows[index]]:
            raise_to(record_at(rows[index]), int(values[index]))


def override_colors(rows: Ints) -> None:
    """Have each label's own colour beat its material's."""
    for index in range(len(rows)):
        if record_at(rows[index]).label is not None:
            override_color(record_at(rows[index]), True)


def material_colors(rows: Ints) -> list[Any]:
    """The index and the colour of each label that takes its colour from a material."""
    found = []
    for index in range(len(rows)):
        node = record_at(rows[index])
        if node.label is not None and node.label.paint is not None and not node.box_flags & OWN_COLOR:
            found.append((index, node.label.paint.color))
    return found


def read_images(rows: Ints) -> list[Any]:
    return [record_at(rows[index]).image for index in range(len(rows))]


def check_pictures(rows: Ints, pictures: list[Picture], chosen: Ints) -> None:
    """Raise if the picture chosen for any node is too small for its nine-slice borders."""
    for index in range(len(rows)):
        check_picture(record_at(rows[index]), pictures[chosen[index]])


def write_pictures(rows: Ints, pictures: list[Picture], chosen: Ints) -> None:
    before = read_images(rows)  # so that no image's finalizer runs in the loop
    for index in range(len(rows)):
        show_picture(record_at(rows[index]), pictures[chosen[index]])
    del before


def read_flips(rows: Ints, bit: int) -> Any:
    return np.array([record_at(rows[index]).box_flags & bit != 0 for index in range(len(rows))], np.bool_)


def write_flips(rows: Ints, bit: int, values: Numbers) -> None:
    for index in range(len(rows)):
        flip(record_at(rows[index]), bit, values[index] != 0)


def read_texts(rows: Ints) -> list[Any]:
    return [shown_text(record_at(rows[index])) for index in range(len(rows))]


def write_texts(rows: Ints, contents: list[Any]) -> list[int]:
    """Returns the indices of the labels whose typewriters must start over."""
    typing = []
    for index in range(len(rows)):
        node = record_at(rows[index])
        if node.label is not None and rewrite(node, node.label, contents[index]) and node.label.reveal_speed:
            typing.append(index)
    return typing


def read_font_sizes(rows: Ints) -> Any:
    return np.array([record_at(rows[index]).label.font_size for index in range(len(rows))], float)  # type: ignore[union-attr]


def write_font_sizes(rows: Ints, values: Numbers) -> None:
    for index in range(len(rows)):
        node = record_at(rows[index])
        if node.label is not None:
            zoom_to(node, node.label, values[index])
