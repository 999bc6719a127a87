"""Transforms, and all else that is inherited.

A node with children, a clip or a clock has a space: its transform, opacity, clip, view and clock, composed with its
ancestors' in float64. Any other node is composed with its parent's space by the vertex shader, so moving it, or
its parent, costs no matrix here.
"""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import NO_ROWS, Array, Rows, expand
from pxengine.render import tables as t
from pxengine.scene import store
from pxengine.scene.columns import ColumnSet
from pxengine.scene.store import TABLES
from pxengine.scene.tree import FOREST

# float32 still resolves 1/1000 px here. A node placed further out gets a space, and so float64.
FAR = 16384.0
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
_pending_parent = SPACES.column(np.int32)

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


def link() -> None:
    """Follow edits to the tree: point each moved node at the space that now governs it."""
    if (rows := store.wants_space.take()) is not None:
        grant(expand(rows))
    if (rows := store.relinked.take()) is not None:
        TABLES.boxes.data["space"][rows] = inherited(expand(rows))
        store.resized.array[rows] = store.moved.array[rows] = True


def update() -> Array:
    """Write the transforms of moved nodes. Returns the spaces that changed."""
    rows = store.moved.take()
    if rows is None:
        return NO_ROWS
    place = (store.anchor_point.array[rows] + store.position.array[rows]).astype(np.complex64)
    degrees, flat = store.rotation.array[rows], place.view(np.float32)
    if np.abs(degrees).max() > _MANY_TURNS:
        degrees = degrees % 360
    motion = TABLES.motion.data
    motion["position"][rows], motion["scale"][rows], motion["rotation"][rows] = place, store.scale.array[rows], degrees
    TABLES.motion.touch(rows)
    store.laid_out.array[rows] = True
    if np.abs(flat).max() > FAR:
        grant(expand(rows)[(np.abs(place.real) > FAR) | (np.abs(place.imag) > FAR)])
        store.moved.take()
    owned = space.array[rows]
    if not owned.any():
        return NO_ROWS
    slots = space.array[FOREST.subtrees(expand(rows)[owned != 0])]
    changed: Array = slots[slots != 0].astype(np.intp)
    _compose(changed)
    return changed


def local_maps(rows: Rows) -> Array:
    """From each node's own pixels to its parent's."""
    turn, scale = affine.turn(store.rotation.array[rows]), store.scale.array[rows]
    pivot, size = store.pivot.array[rows], store.local_size.array[rows]
    maps = np.empty((len(turn), 3), np.complex128)
    maps[:, 0] = across = turn * scale.real
    maps[:, 1] = down = turn * 1j * scale.imag
    place = store.anchor_point.array[rows] + store.position.array[rows]
    maps[:, 2] = place - across * (pivot.real * size.real) - down * (pivot.imag * size.imag)
    return maps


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
    TABLES.spaces.data[slots] = records
    TABLES.spaces.touch(slots)
