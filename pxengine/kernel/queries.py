"""What layout has found, for the packages above. It is as the last pass left it: run `nodes.layout.run` first."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from pxengine.kernel.c_types import Affine, Doubles, Ints
from pxengine.kernel.flags import FOCUSABLE, HIDDEN, OFF, WATCHED
from pxengine.kernel.mirroring import left_of_pivot, pivot_x
from pxengine.kernel.order import update_order
from pxengine.kernel.roles import attach, attached
from pxengine.kernel.schema import Handle, Record, Tree
from pxengine.kernel.store import STORE, governing_space, is_within, live, outer_space, own_extras, record_at
from pxengine.kernel.transforms import (
    canvas_transform,
    content_transform,
    local_transform,
    plane_offset,
    space_transform,
)
from pxengine.kernel.values import vec2
from pxengine.kernel.views import around_box


def local_size(handle: Handle) -> Any:
    node = live(handle)
    return vec2(node.local_size[0], node.local_size[1])


def pivot_point(handle: Handle) -> Any:
    """Where the pivot is, in the parent's pixels."""
    row = live(handle).row
    return vec2(pivot_x(row), STORE.anchor_y[row] + STORE.y[row])


def top_left(handle: Handle) -> Any:
    """In the parent's pixels, before rotation and scale."""
    node = live(handle)
    y: float = STORE.anchor_y[node.row] + STORE.y[node.row]
    return vec2(pivot_x(node.row) - left_of_pivot(node), y - node.pivot[1] * node.local_size[1])


def anchor_point(handle: Handle) -> Any:
    """Where the pivot would be if `position` were (0, 0)."""
    row = live(handle).row
    return vec2(STORE.anchor_x[row], STORE.anchor_y[row])


@cython.cfunc
def _transform(node: Record, which: str) -> Affine:
    if which == "content":
        return content_transform(node)
    if which == "canvas":
        return canvas_transform(node)
    return local_transform(node) if which == "local" else space_transform(outer_space(node))


def transform(row: int, which: str) -> Any:
    """One of a node's transforms, as `core.affine` has them.

    `local` leads from its own pixels to its parent's; `canvas` from those to the canvas; `content` from what it draws,
    counted from its picture's top left, to the canvas; and `parent` from its parent's pixels to the canvas.
    """
    return np.array(_transform(record_at(row), which)).view(np.complex128)


def transforms(rows: Ints, which: str) -> Any:
    """(n, 3): `transform` for each node."""
    result = np.empty(6 * len(rows))
    out: Doubles = result.data
    for index in range(len(rows)):
        at = 6 * index
        out[at], out[at + 1], out[at + 2], out[at + 3], out[at + 4], out[at + 5] = _transform(
            record_at(rows[index]), which
        )
    return result.view(np.complex128).reshape(-1, 3)


def bounds(row: int) -> Any:
    """Left, top, right and bottom around a node's box, on the canvas."""
    node = record_at(row)
    return around_box(content_transform(node), node.local_size[0], node.local_size[1])


def world_transform(row: int) -> Any:
    """From the pixels of a node that has children or a view to its view's world: six numbers."""
    space = record_at(row).space
    return None if space is None else space.world


def view_around(row: int) -> Any:
    """The `View` that a node's own pixels belong to, which may be its own; or None."""
    space = governing_space(record_at(row))
    return None if space is None else space.view


def billboard_offset(row: int) -> float:
    """Where the origin of the billboard that a node is on lies in the canvas's y; 0 if it is on none."""
    space = governing_space(record_at(row))
    return plane_offset(None if space is None else space.view)


def clock(row: int) -> Any:
    """A rate and an offset: the node's time is `rate * canvas time + offset`."""
    space = governing_space(record_at(row))
    return (1.0, 0.0) if space is None else (space.rate, space.offset)


def counts_up(row: int) -> bool:
    """Whether y counts up in a node's own pixels. Pieces always count down, from the top of the box."""
    space = governing_space(record_at(row))
    return space is not None and space.y_up


def drawn_opacity(row: int) -> float:
    """A node's opacity, times its ancestors'."""
    outer = outer_space(record_at(row))
    return float(STORE.opacity[row] * (1.0 if outer is None else outer.opacity))


def parent_row(row: int) -> int:
    parent = record_at(row).parent
    return 0 if parent is None else parent.row


def held_children(handle: Handle) -> list[Any]:
    """The children that have handles, which leaves out most that were made in bulk; the first added comes first."""
    return list(handle.px_children.values()) if handle.px_children else []


def is_under(row: int, top: int) -> bool:
    """Whether a node is `top` or a descendant of it. This needs no layout."""
    return is_within(record_at(row), record_at(top))


def shows(handle: Handle) -> bool:
    """Whether a node is alive, and neither it nor an ancestor is hidden. This needs no layout."""
    node: Record | None = handle.px_record
    while node is not None and node.row and not STORE.state[node.row] & HIDDEN:
        node = node.parent
    return node is None


def focusable_rows(tree: Tree) -> list[int]:
    """The visible nodes that can take the focus, in draw order."""
    update_order(tree)
    found = []
    for index in range(tree.listed.count):
        node = record_at(tree.listed.items[index])
        # A node with no handle isn't marked as being under a disabled one.
        if node.input & (FOCUSABLE | OFF) == FOCUSABLE and not (node.parent is not None and node.parent.input & OFF):
            found.append(node.row)
    return found


def watch_size(handle: Handle, watcher: Handle) -> None:
    """Have `watcher` settle after each layout that leaves a node with another size."""
    node, watchers = live(handle), [live(watcher)]
    for each in attached(node.row, WATCHED) or ():
        other: Record = each
        if other.row and other is not watcher.px_record:
            watchers.append(other)
    own_extras(node)
    attach(node.row, WATCHED, watchers)


def acknowledge_size(handle: Handle) -> None:
    """Say that a node's watcher knows its present size."""
    node = live(handle)
    own_extras(node).seen_size = node.local_size[0], node.local_size[1]


def census() -> dict[str, int]:
    """How many nodes and trees the process has, and how many rows there is room for."""
    return {"nodes": STORE.count, "trees": STORE.tree_ids.last - STORE.tree_ids.free.count, "rows": STORE.capacity}
