"""Transforms, and all else that is inherited.

A node with children, a clip or a clock has a space: its transform, opacity, clip, view and clock, composed with its
ancestors' in float64. Any other node is composed with its parent's space by the vertex shader, so moving it, or
its parent, costs no matrix here.
"""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import NO_ROWS, Array, Rows, blocks, expand, greatest
from pxengine.nodes import store
from pxengine.nodes.columns import ColumnSet
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST
from pxengine.render import tables as t

# float32 still resolves 1/1000 px here. A node placed further out gets a space, and so float64.
FAR = 16384.0
UNSEEN = 1 << 14  # in `store.flags`: it draws nothing, so it needs no space however far out it is
_MANY_TURNS = 36000.0

SPACES = ColumnSet()
space = store.NODES.column(np.int32)  # by node: its own, or 0
node = SPACES.column(np.int32)
world = SPACES.column(complex, affine.IDENTITY, width=3)  # from the node's pixels to its view's world
opacity = SPACES.column(float, 1.0)
clock = SPACES.column(complex, 1 + 0j)  # the node's time is real * canvas time + imag
clip = SPACES.column(np.int32)  # the space of the nearest clipping node, itself included
view = SPACES.column(np.int32)  # the nearest view, 0 being the canvas
opens_view = SPACES.column(np.int32)  # a view that starts at this node; its children's world starts afresh
y_up = SPACES.column(bool)  # y counts up in the node's pixels
y_choice = SPACES.column(np.int8)  # what the node asks for: UP, DOWN, or 0 to do as its parent does
UP, DOWN = 1, -1
_Y_UP_BIT = 1 << 31  # of a SPACE record's `view`
y_sorts = SPACES.marks()  # its children draw from the top of the screen to the bottom
rank = SPACES.column(float)  # its place among siblings with the same z_index; billboards are sorted by it
ranked = SPACES.marks()  # it has a rank
_pending_parent = SPACES.column(np.int32)


class _Events:
    def __init__(self) -> None:
        self.view_moved = False  # the node of a view has moved since the views last looked
        self.shuffles = 0  # moves when sorting may give another order, though the tree is the same
        self.passes = 0  # moves when anything has moved on a canvas
        self.y_up_used = False


events = _Events()

store.on_release.append(lambda rows: store.release_slots(SPACES, space.array[rows]))


def inherited(rows: Array) -> Array:
    """The space that governs each node: its own, or else its parent's."""
    own = space.array[rows]
    return np.where(own, own, space.array[store.parent.array[rows]])


def grant(rows: Array) -> None:
    """Give a space to those of `rows` that have none."""
    rows = rows[space.array[rows] == 0]
    if len(rows):
        slots = SPACES.claim_many(len(rows))
        space.array[rows], node.array[slots] = slots, rows
        TABLES.spaces.reserve(int(slots[-1]) + 1)
        TABLES.boxes.data["space"][rows] = slots
        TABLES.boxes.data["flags"][rows] |= t.OWN_SPACE
        TABLES.boxes.touch(rows)
        store.moved.array[rows] = True
        if events.y_up_used:
            y_up.array[slots] = _outer_y_up(rows)


def own_space(row: int) -> int:
    """The node's space, granted now if need be."""
    if not space.flat[row]:
        grant(np.array([row]))
    return space.flat[row]  # type: ignore[no-any-return]


def choose_y(row: int, choice: int) -> None:
    """Say which way y counts in a node and its subtree."""
    if choice != y_choice.flat[space.flat[row]]:
        slot = own_space(row)
        y_choice.flat[slot] = choice
        store.relinked.flags[row] = store.moved.flags[row] = 1
        if choice == UP:
            events.y_up_used = True
            TABLES.views.reserve(2)  # the shader turns pictures upright where it enters views


def link() -> None:
    """Follow edits to the tree: point each moved node at the space that now governs it."""
    if (rows := store.wants_space.take()) is not None:
        grant(expand(rows))
    if (rows := store.relinked.take()) is not None:
        TABLES.boxes.data["space"][rows] = inherited(expand(rows))
        store.resized.array[rows] = store.moved.array[rows] = True
        if events.y_up_used:
            _inherit_y(expand(rows))


def _outer_y_up(rows: Rows) -> Array:
    result: Array = y_up.array[space.array[store.parent.array[rows]]]
    return result


def _inherit_y(tops: Array) -> None:
    """Work out which way y counts under some nodes, and move whatever that turns over."""
    slots = space.array[FOREST.subtrees(tops)]
    slots = slots[slots != 0]
    before, choice = y_up.array[slots], y_choice.array[slots]
    values, up = choice == UP, np.where(choice, 0, space.array[store.parent.array[node.array[slots]]])
    while True:
        y_up.array[slots], _pending_parent.array[slots] = values, up
        if not up.any():
            break
        values, up = values | y_up.array[up], _pending_parent.array[up]
    if (values != before).any():
        store.moved.array[FOREST.subtrees(node.array[slots[values != before]])] = True
        TABLES.version += 1


def update() -> Array:
    """Write the transforms of moved nodes. Returns the spaces that changed."""
    rows = store.moved.take()
    if rows is None:
        return NO_ROWS
    for block in blocks(rows):
        _write_motion(block)
    if y_sorts and y_sorts.array[space.array[store.parent.array[rows]]].any():
        events.shuffles += 1
    events.passes += 1
    TABLES.motion.touch(rows)
    store.laid_out.array[rows] = True
    owned = space.array[rows]
    if not np.count_nonzero(owned):
        return NO_ROWS
    slots = space.array[FOREST.subtrees(expand(rows)[owned != 0])]
    changed: Array = slots[slots != 0].astype(np.intp)
    _compose(changed)
    return changed


def _write_motion(rows: Rows) -> None:
    place = (store.anchor_point.array[rows] + store.position.array[rows]).astype(np.complex64)
    degrees = store.rotation.array[rows]
    if greatest(np.abs(degrees)) > _MANY_TURNS:
        degrees = degrees % 360
    if events.y_up_used:
        degrees = np.where(_outer_y_up(rows), -degrees, degrees)
    motion = TABLES.motion.data
    motion["position"][rows], motion["scale"][rows], motion["rotation"][rows] = place, store.scale.array[rows], degrees
    if greatest(np.abs(place.view(np.float32))) > FAR:
        far = (np.abs(place.real) > FAR) | (np.abs(place.imag) > FAR)
        grant(expand(rows)[far & (store.flags.array[rows] & UNSEEN == 0)])
        store.moved.take()


def local_maps(rows: Rows) -> Array:
    """From each node's own pixels to its parent's."""
    turn, scale = affine.turn(store.rotation.array[rows]), store.scale.array[rows]
    if events.y_up_used:
        outer_up = _outer_y_up(rows)
        turn = np.where(outer_up, turn.conjugate(), turn)  # still clockwise on screen
    pivot, size = store.pivot.array[rows], store.local_size.array[rows]
    maps = np.empty((len(turn), 3), np.complex128)
    maps[:, 0] = across = turn * scale.real
    maps[:, 1] = down = turn * 1j * scale.imag
    place = store.anchor_point.array[rows] + store.position.array[rows]
    maps[:, 2] = place - across * (pivot.real * size.real) - down * (pivot.imag * size.imag)
    if events.y_up_used:
        own = space.array[rows]
        turn_over(maps, (own != 0) & (y_up.array[own] != outer_up), size.imag)
    return maps


def turn_over(maps: Array, which: Array, heights: Array) -> None:
    """Make some of `maps` count y from the other edge of their boxes."""
    if which.any():
        maps[which, 2] += maps[which, 1] * heights[which]
        maps[which, 1] *= -1


def _compose(slots: Array) -> None:
    """Recompute spaces that may be each other's ancestors, by pointer jumping: each pass doubles the stride."""
    rows = node.array[slots].astype(np.intp)
    store.laid_out.array[rows] = True
    extra = store.extra.array[rows]
    outer = up = space.array[store.parent.array[rows]]
    maps, alphas, views = local_maps(rows), store.opacity.array[rows], opens_view.array[slots]
    clocks = store.time_scale.array[extra] + 1j * store.time_offset.array[extra]
    clips = np.where(store.flags.array[rows] & store.CLIPS, slots, 0)
    if has_views := TABLES.views.used > 1:
        maps[views != 0] = affine.IDENTITY
        events.view_moved |= bool(views.any())
    while True:
        world.array[slots], opacity.array[slots], clock.array[slots] = maps, alphas, clocks
        clip.array[slots], view.array[slots], _pending_parent.array[slots] = clips, views, up
        if not up.any():
            break
        composed = affine.compose(world.array.take(up, axis=0), maps)
        if has_views:
            composed[views != 0] = maps[views != 0]
            views = np.where(views, views, view.array[up])
        maps, alphas = composed, alphas * opacity.array[up]
        clocks = clocks.real * clock.array[up] + 1j * clocks.imag
        clips, up = np.where(clips, clips, clip.array[up]), _pending_parent.array[up]

    records = np.zeros(len(slots), t.SPACE)
    records["axes"], records["origin"] = maps[:, :2], maps[:, 2]
    records["origin_rest"] = maps[:, 2] - records["origin"]
    records["opacity"], records["clock"], records["view"] = alphas, clocks, views
    records["clip"], records["outer_clip"] = clips, clip.array[outer]
    if events.y_up_used:
        records["view"][y_up.array[slots]] |= _Y_UP_BIT
    TABLES.spaces.data[slots] = records
    TABLES.spaces.touch(slots)
