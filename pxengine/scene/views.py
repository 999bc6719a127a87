"""Views: subtrees with a world of their own, seen through a lens. Changing the lens lays out nothing."""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import NO_ROWS, Array
from pxengine.scene import spaces, store
from pxengine.scene.columns import ColumnSet
from pxengine.scene.store import TABLES

VIEWS = ColumnSet()  # view 0 is the canvas itself
node = VIEWS.column(np.int32)
lens = VIEWS.column(complex, affine.IDENTITY, width=3)  # from the world to the node's own pixels
to_canvas = VIEWS.column(complex, affine.IDENTITY, width=3)
refocused = VIEWS.marks()

store.on_release.insert(0, lambda rows: store.release_slots(VIEWS, spaces.opens_view.array[spaces.space.array[rows]]))


def set_lens(row: int, world_to_node: Array) -> None:
    """Make the node's children live in a world that `world_to_node`, an affine map, shows."""
    if not spaces.space.flat[row]:
        spaces.grant(np.array([row]))
    own = spaces.space.flat[row]
    slot = spaces.opens_view.flat[own]
    if not slot:
        slot = spaces.opens_view.flat[own] = VIEWS.claim()
        node.flat[slot] = row
        TABLES.views.reserve(slot + 1)
        TABLES.version += 1
        store.moved.flags[row] = 1
    lens.array[slot] = world_to_node
    refocused.flags[slot] = 1


def update() -> Array:
    """Recompute every view's place on its canvas. Returns the views that moved."""
    refocused.take()
    if TABLES.views.used == 1:
        return NO_ROWS
    slots = node.array.nonzero()[0]
    rows = node.array[slots]
    outer = spaces.space.array[store.parent.array[rows]]
    placed = affine.compose(affine.compose(spaces.world.array[outer], spaces.local_maps(rows)), lens.array[slots])
    previous = to_canvas.array[slots]
    while True:  # a pass for each level of views in views
        maps = affine.compose(to_canvas.array[spaces.view.array[outer]], placed)
        settled = np.array_equal(maps, to_canvas.array[slots], equal_nan=True)
        to_canvas.array[slots] = maps
        if settled:
            break
    changed = (maps != previous).any(axis=1)
    slots, maps = slots[changed], maps[changed]
    focus = np.nan_to_num(affine.invert(maps)[:, 2])
    records = TABLES.views.data
    records["axes"][slots], records["focus"][slots] = maps[:, :2], focus
    records["focus_rest"][slots], records["target"][slots] = focus - records["focus"][slots], affine.apply(maps, focus)
    TABLES.views.touch(slots)
    result: Array = slots
    return result


def canvas_maps(rows: Array) -> Array:
    """From each node's own pixels to its canvas's. Layout must be up to date."""
    own, governing = spaces.space.array[rows], spaces.inherited(rows)
    maps = spaces.world.array.take(governing, axis=0)
    if not own.all():
        maps = np.where(own[:, None], maps, affine.compose(maps, spaces.local_maps(rows)))
    if TABLES.views.used > 1:
        maps = affine.compose(to_canvas.array.take(spaces.view.array[governing], axis=0), maps)
    return maps


def content_maps(rows: Array) -> Array:
    """From what each node draws (pixels from its picture's top left) to its canvas. Layout must be up to date."""
    return canvas_maps(rows)


def visible_rect(row: int, canvas_size: tuple[float, float]) -> tuple[float, float, float, float] | None:
    """(left, top, right, bottom) around all of the canvas, in the node's content; None if it is scaled to nothing."""
    width, height = canvas_size
    corners = affine.apply(
        affine.invert(content_maps(np.array([row]))), np.array([0, width, height * 1j, complex(width, height)])
    )
    if not np.isfinite(corners).all():
        return None
    return float(corners.real.min()), float(corners.imag.min()), float(corners.real.max()), float(corners.imag.max())
