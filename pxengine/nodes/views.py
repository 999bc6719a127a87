"""Views: subtrees with a world of their own, seen through a lens. Changing the lens lays out nothing.

A view may also slide with parallax, repeat, stay fixed in the window that it is seen through, or stand in a 3D scene.
The last two words of its record name further records, which `shaders/view.vert.glsl` reads: a board's matrix, and the
grid of copies.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import NO_ROWS, Array
from pxengine.nodes import spaces, store
from pxengine.nodes.columns import Column, ColumnSet
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST
from pxengine.render.stream import QuadStream

MAX_COPIES = 64  # along one axis of a repeated view
BERTH = 65536.0  # each board has a strip this tall far above the canvas, so that a point names its board too
NOWHERE = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [2, 2, 2, 1]])  # a board's matrix: one point, outside the clip volume

VIEWS = ColumnSet()  # view 0 is the canvas itself
node = VIEWS.column(np.int32)
lens = VIEWS.column(complex, affine.IDENTITY, width=3)  # from the world to the node's own pixels
refocused = VIEWS.marks()

# A window is a view with a camera.
is_window = VIEWS.column(bool)
eye = VIEWS.column(complex)  # where its camera is
snaps = VIEWS.column(bool)  # it and the views in it keep to whole pixels

# How a view behaves in its window.
parallax = VIEWS.column(complex, 1 + 1j)
parallax_origin = VIEWS.column(complex)
pinned = VIEWS.column(bool)  # the camera doesn't move it
period = VIEWS.column(complex)  # 0 on an axis that doesn't repeat
own_grid = VIEWS.column(np.int32)  # the record that describes its copies
own_board = VIEWS.column(np.int32)  # the record that places it in 3D

# What `update` finds.
outer = VIEWS.column(np.int32)
window = VIEWS.column(np.int32)  # the nearest, itself included
board = VIEWS.column(np.int32)  # likewise
_placed = VIEWS.column(complex, affine.IDENTITY, width=3)  # from the node's box to the outer view's world
to_outer = VIEWS.column(complex, affine.IDENTITY, width=3)
frame = VIEWS.column(complex, affine.IDENTITY, width=3)  # from the node's box, before the lens, to the canvas
to_canvas = VIEWS.column(complex, affine.IDENTITY, width=3)
first_copy = VIEWS.column(complex)  # its offset in the view's world
copies = VIEWS.column(complex, 1 + 1j)  # columns and rows

aimers: list[Callable[[], None]] = []  # called once nodes are in place, to set lenses; they must not run layout
_waiting = VIEWS.marks()


def _release(rows: Array) -> None:
    if TABLES.views.used > 1:
        slots = spaces.opens_view.array[spaces.space.array[rows]]
        store.release_slots(VIEWS, np.concatenate([slots, own_grid.array[slots], own_board.array[slots]]))


store.on_release.insert(0, _release)


def claim() -> int:
    """A blank record."""
    slot = VIEWS.claim()
    TABLES.views.reserve(slot + 1)
    words()[slot] = 0
    TABLES.views.touch(slot)
    return slot


def words() -> Array:
    """The view table as twelve 32-bit words a record."""
    return TABLES.views.data.view(np.uint32).reshape(-1, 12)


def opened_by(row: int) -> int:
    """The view that starts at a node, or 0."""
    return spaces.opens_view.flat[spaces.space.flat[row]]  # type: ignore[no-any-return]


def open_view(row: int) -> int:
    """The view that starts at a node, opened if need be. It is brought up to date at the next layout."""
    slot = opened_by(row)
    if not slot:
        own = spaces.own_space(row)
        slot = spaces.opens_view.flat[own] = claim()
        node.flat[slot] = row
        TABLES.version += 1
        store.moved.flags[row] = 1
    refocused.flags[slot] = 1
    return slot


def give_record(row: int, column: Column) -> int:
    """Give the node's view its `own_grid` or `own_board`. Returns the view."""
    slot = open_view(row)
    if not column.flat[slot]:
        record = claim()
        column.flat[slot] = record
    return slot


def update(rounds: int = 4) -> Array:
    """Recompute every view's place on its canvas. Returns the views that moved."""
    if TABLES.views.used == 1:
        refocused.flags[0] = 0
        return NO_ROWS
    for aim in aimers:
        aim()
    if refocused.take() is None and not spaces.events.view_moved:
        return NO_ROWS
    spaces.events.passes += 1
    slots = node.array.nonzero()[0]
    if spaces.events.view_moved:
        spaces.events.view_moved = False
        rows = node.array[slots].astype(np.intp)
        around = spaces.space.array[store.parent.array[rows]]
        _placed.array[slots] = affine.compose(spaces.world.array.take(around, axis=0), spaces.local_maps(rows))
        outer.array[slots] = spaces.view.array[around]
    previous = to_canvas.array.take(slots, axis=0)
    _waiting.array[slots] = True
    while len(ready := (_waiting.array[slots] & ~_waiting.array[outer.array[slots]]).nonzero()[0]):
        _place(slots[ready])  # a pass for each level of views in views
        _waiting.array[slots[ready]] = False
    if period.array.any():
        _cover(period.array.nonzero()[0])
    maps = to_canvas.array.take(slots, axis=0)
    _write(slots, maps.copy())
    result: Array = slots[(maps != previous).any(axis=1)]
    if rounds and outer.array[snaps.array].any():  # such a lens was set for the scale that the outer view had before
        result = np.union1d(result, update(rounds - 1))
    return result


def _place(slots: Array) -> None:
    around, placed = outer.array[slots], _placed.array.take(slots, axis=0)
    through = window.array[around]
    if (lags := 1 + 1j - parallax.array[slots]).any():
        travel = eye.array[through] - parallax_origin.array[slots]
        placed[:, 2] += np.where(through, lags.real * travel.real + 1j * lags.imag * travel.imag, 0)
    base, lenses, fixed = to_canvas.array.take(around, axis=0), lens.array.take(slots, axis=0), pinned.array[slots]
    if fixed.any():
        fixed &= through != 0
        base[fixed] = frame.array[through[fixed]]
    frames = affine.compose(base, placed)
    own, inherited = own_board.array[slots], board.array[around]
    board.array[slots] = boards = np.where(own, own, inherited)
    frames[:, 2] += berths(boards) - berths(inherited)
    window.array[slots] = through = np.where(is_window.array[slots], slots, np.where(fixed, 0, through))
    maps = affine.compose(frames, lenses)
    if (snapped := snaps.array[through]).any():
        snapped &= (through == slots) | (lags != 0) | (period.array[slots] != 0)  # not a layer that is plain again
        maps[snapped, 2] = np.floor(maps[snapped, 2].view(np.float64) + 0.5).view(np.complex128)
    frame.array[slots], to_canvas.array[slots], to_outer.array[slots] = frames, maps, affine.compose(placed, lenses)


def berths(boards: Array) -> Array:
    """Where the origin of each board lies in canvas coordinates; 0 for none."""
    result: Array = np.where(boards, boards + 16, 0) * (-1j * BERTH)
    return result


def _corners(sizes: Array) -> Array:
    result: Array = sizes.real[:, None] * (0, 1, 0, 1) + sizes.imag[:, None] * (0, 0, 1j, 1j)
    return result


def _cover(slots: Array) -> None:
    """Choose the copies of repeated views that fill their windows, with one to spare on each side."""
    through = window.array[slots]
    inward = affine.compose(affine.invert(to_canvas.array[slots]), frame.array[through])
    seen = affine.apply(inward[:, None], _corners(store.local_size.array[node.array[through]]))
    seen = seen.view(np.float64).reshape(-1, 4, 2)
    low, high, step = seen.min(axis=1), seen.max(axis=1), period.xy[slots]
    repeats = (step > 0) & np.isfinite(low + high) & (through != 0)[:, None]
    # The count depends on the zoom alone, so panning leaves the draw order as it is.
    count = np.where(repeats, np.minimum(np.ceil((high - low) / step - 1e-6) + 3, MAX_COPIES), 1)
    first_copy.xy[slots] = np.where(repeats, np.floor((low + high) / (2 * step) - count / 2 + 0.5) * step, 0)
    if (count != copies.xy[slots]).any():
        copies.xy[slots] = count
        spaces.events.shuffles += 1
    _store(own_grid.array[slots], slice(2, 5), np.column_stack([step, count[:, 0]]).astype(np.float32))


def _write(slots: Array, maps: Array) -> None:
    maps[:, 2] = affine.apply(maps, first_copy.array[slots]) - berths(board.array[slots])
    focus = affine.invert(maps)[:, 2]
    focus[~np.isfinite(focus)] = 0
    records = np.zeros(len(slots), TABLES.views.data.dtype)
    records["axes"], records["focus"] = maps[:, :2], focus
    records["focus_rest"], records["target"] = focus - records["focus"], affine.apply(maps, focus)
    records["spare"][:, 0] = board.array[slots]
    records["spare"][:, 1] = np.where(period.array[slots] != 0, own_grid.array[slots], 0)
    _store(slots, slice(0, 12), records.view(np.uint32).reshape(-1, 12))


def _store(slots: Array, part: slice, values: Array) -> None:
    """Write some 32-bit words of records, and upload those records that this changes."""
    table, bits = words(), values.view(np.uint32)
    TABLES.views.touch(slots[(table[slots, part] != bits).any(axis=1)])
    table[slots, part] = bits


def set_boards(records: Array, matrices: Array) -> None:
    """Place boards: `matrices` is (n, 3, 4), the clip coordinates of each one's x axis, y axis and origin."""
    _store(records, slice(0, 12), matrices.astype(np.float32).reshape(-1, 12))


def _under(root: int, having: Column) -> Array:
    if TABLES.views.used == 1:
        return NO_ROWS
    slots = having.array.nonzero()[0]
    result: Array = slots[FOREST.within(node.array[slots], root)]
    return result


def boards_under(root: int) -> Array:
    """The views of a tree that have a board."""
    return _under(root, own_board)


def hide_boards(root: int) -> None:
    """Take the boards of a tree from wherever a 3D canvas last put them."""
    if len(slots := boards_under(root)):
        set_boards(own_board.array[slots], np.tile(NOWHERE, (len(slots), 1, 1)))


def repeated_under(root: int) -> Array:
    """The repeated views of a tree."""
    return _under(root, period)


def copy_count(slot: int) -> int:
    return int(copies.flat[2 * slot] * copies.flat[2 * slot + 1])


def copy_offsets(slot: int) -> Array:
    """Where each copy of a view lies in its world, first drawn first."""
    down, across = np.divmod(np.arange(copy_count(slot)), copies.flat[2 * slot])
    result: Array = first_copy.array[slot] + across * period.flat[2 * slot] + 1j * down * period.flat[2 * slot + 1]
    return result


def number_copies(slots: Array, stream: QuadStream) -> None:
    """Tell repeated views where their quads lie in a stream: a quad's place there says which copy it is of."""
    rows = stream.entries.data["row"][: sum(run.count for run in stream.runs)]
    seen_through = spaces.view.array.take(TABLES.boxes.data["space"][rows])
    for slot in slots.tolist():
        if len(at := (seen_through == slot).nonzero()[0]):
            _store(own_grid.array[[slot]], slice(0, 2), np.array([[at[0], len(at) // copy_count(slot)]], np.uint32))


def holding(slots: Array) -> Array:
    """The view in which the node of each space lies: for one that opens a view, the view around that."""
    own = spaces.opens_view.array[slots]
    return np.where(own, outer.array[own], spaces.view.array[slots])


def world_maps(rows: Array) -> tuple[Array, Array]:
    """From each node's own pixels to its view's world; and those views. Layout must be up to date."""
    own, governing = spaces.space.array[rows], spaces.inherited(rows)
    maps = spaces.world.array.take(governing, axis=0)
    if not own.all():
        maps = np.where(own[:, None], maps, affine.compose(maps, spaces.local_maps(rows)))
    return maps, spaces.view.array[governing]


def canvas_maps(rows: Array) -> Array:
    """From each node's own pixels, in which its children are placed, to its canvas's. Layout must be up to date."""
    maps, seen_through = world_maps(rows)
    return affine.compose(to_canvas.array.take(seen_through, axis=0), maps) if TABLES.views.used > 1 else maps


def content_maps(rows: Array) -> Array:
    """From what each node draws (pixels from its picture's top left) to its canvas. Layout must be up to date."""
    maps = canvas_maps(rows)
    if TABLES.views.used > 1:
        opened = spaces.opens_view.array[spaces.space.array[rows]]
        if opened.any():  # a lens moves what is in the box, not the box
            maps[opened != 0] = frame.array[opened[opened != 0]]
        if spaces.events.y_up_used:
            spaces.turn_over(maps, spaces.y_up.array[spaces.inherited(rows)], store.local_size.array[rows].imag)
    return maps


def boards_of(rows: Array) -> Array:
    """The board that each node is on, or 0."""
    result: Array = board.array[spaces.view.array[spaces.inherited(rows)]]
    return result


def drawn_maps(rows: Array) -> Array:
    """`content_maps` as shaders have them: every board's origin is the canvas's."""
    maps = content_maps(rows)
    if TABLES.views.used > 1:
        maps[:, 2] -= berths(boards_of(rows))
    return maps


def visible_rect(row: int, canvas_size: tuple[float, float]) -> tuple[float, float, float, float] | None:
    """(left, top, right, bottom) around all of the canvas, in the node's content; None if it is scaled to nothing."""
    rows = np.array([row])
    slot, maps = spaces.view.array[spaces.inherited(rows)][0], content_maps(rows)
    corners = _corners(np.array([complex(*canvas_size)]))[0]
    if board.flat[slot]:  # the whole of a board may be in sight
        own = (own_board.array == board.flat[slot]).nonzero()[0]
        corners = affine.apply(frame.array[own], _corners(store.local_size.array[node.array[own]])[0])
    if period.array[slot]:
        steps = affine.apply(to_canvas.array[slot], copy_offsets(slot)) - to_canvas.array[slot, 2]
        corners = (corners[:, None] - steps).reshape(-1)
    corners = affine.apply(affine.invert(maps), corners)
    if not np.isfinite(corners).all():
        return None
    return float(corners.real.min()), float(corners.imag.min()), float(corners.real.max()), float(corners.imag.max())
