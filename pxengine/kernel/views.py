"""Views: subtrees seen through a camera, sliding with parallax, repeated, fixed to the screen, or standing in 3D."""

from __future__ import annotations

from math import ceil, floor, inf, isfinite
from typing import Final

import cython

from pxengine.kernel.affine import apply, compose, identity, invert, same, shift
from pxengine.kernel.c_types import Affine, Ints, Numbers, Point, Rect
from pxengine.kernel.flags import OPENS_VIEW, STALE_BOX
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_moved, mark_order, mark_stale
from pxengine.kernel.roles import rows_with, set_role
from pxengine.kernel.schema import Record, Tree, View
from pxengine.kernel.store import outer_space, record_at, tree_at
from pxengine.kernel.transforms import local_transform, plane_offset, view_transform
from pxengine.kernel.tree import give_space, join_view

MAX_COPIES = 64.0  # along one axis of a repeated view
_PLANE_BYTES: Final = 48


def view_of(row: int) -> View | None:
    """The view that starts at a node, or None."""
    space = record_at(row).space
    return None if space is None else space.own_view


def edit_view(row: int) -> View:
    """The view that starts at a node, opened if need be, to set its fields. The next layout follows them."""
    held = hold_finalizers()
    try:
        space, tree = give_space(record_at(row)), tree_at(row)
        view = space.own_view
        if view is None:
            view = space.own_view = _new_view(space.node)
            set_role(row, OPENS_VIEW, True)
            mark_moved(row)
            mark_stale(row, STALE_BOX)
            if tree is not None:
                join_view(tree, view)
        if tree is not None:
            tree.views_moved = tree.busy = True
        return view
    finally:
        allow_finalizers(held)


@cython.cfunc
def _new_view(node: Record) -> View:
    view = View()
    view.node = node
    view.transform = view.to_outer = view.frame = view.to_canvas = identity()
    view.eye = view.parallax_origin = view.period = view.first_copy = (0.0, 0.0)
    view.parallax = view.copies = (1.0, 1.0)
    return view


@cython.cfunc
def view_at(row: int) -> View:
    """The view of a node that has the role."""
    view: View = record_at(row).space.own_view  # type: ignore[union-attr, assignment]
    return view


@cython.cfunc
def repeats(view: View) -> bool:
    return view.period[0] != 0 or view.period[1] != 0


@cython.cfunc
def place_views(tree: Tree) -> bool:
    """Find each view's place on the canvas, outer ones first. Returns whether any has moved."""
    moved = False
    for row in rows_with(tree, OPENS_VIEW):
        view = view_at(row)
        to_canvas, frame = view.to_canvas, view.frame
        _place(view)
        _cover(view)
        moved |= not (same(to_canvas, view.to_canvas) and same(frame, view.frame))
    tree.views_moved, tree.stale_views = False, True
    return moved


@cython.cfunc
def _place(view: View) -> None:
    around = outer_space(view.node)
    outer: View | None = None if around is None else around.view
    view.outer = outer
    viewport: View | None = None if outer is None else outer.viewport
    placed: Affine = local_transform(view.node)
    if around is not None:
        placed = compose(around.world, placed)
    lag_x, lag_y = 1 - view.parallax[0], 1 - view.parallax[1]
    base: Affine = view_transform(outer)
    if viewport is not None:
        travel_x, travel_y = viewport.eye[0] - view.parallax_origin[0], viewport.eye[1] - view.parallax_origin[1]
        placed = shift(placed, lag_x * travel_x, lag_y * travel_y)
        if view.pinned:
            base, viewport = viewport.frame, None
    view.billboard = view if view.is_billboard else None if outer is None else outer.billboard
    view.viewport = view if view.has_camera else viewport
    view.frame = shift(compose(base, placed), 0.0, plane_offset(view) - plane_offset(outer))
    view.to_outer = compose(placed, view.transform)
    xx, xy, yx, yy, x, y = compose(view.frame, view.transform)
    slides = view.has_camera or lag_x != 0 or lag_y != 0 or repeats(view)
    if slides and view.viewport is not None and view.viewport.snaps and isfinite(x + y):
        x, y = floor(x + 0.5), floor(y + 0.5)
    view.to_canvas = xx, xy, yx, yy, x, y


@cython.cfunc
def around_box(transform: Affine, width: float, height: float) -> Rect:
    """The bounds of a box's corners after a transform."""
    left = top = inf
    right = bottom = -inf
    for corner in range(4):
        x, y = apply(transform, width * (corner & 1), height * (corner >> 1))
        if x != x or y != y:
            return x + y, x + y, x + y, x + y
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return left, top, right, bottom


@cython.cfunc
def _cover(view: View) -> None:
    """Choose the copies of a repeated view that fill its viewport, with one to spare on each side."""
    columns, first_x, rows, first_y, viewport = 1.0, 0.0, 1.0, 0.0, view.viewport
    if viewport is not None and repeats(view):
        inward = compose(invert(view.to_canvas), viewport.frame)
        left, top, right, bottom = around_box(inward, viewport.node.local_size[0], viewport.node.local_size[1])
        columns, first_x = _copies(left, right, view.period[0])
        rows, first_y = _copies(top, bottom, view.period[1])
    if columns != view.copies[0] or rows != view.copies[1]:
        mark_order(view.node)
    view.copies, view.first_copy = (columns, rows), (first_x, first_y)


@cython.cfunc
def _copies(low: float, high: float, step: float) -> Point:
    """How many, and where the first lies. The count depends on the zoom alone, so panning keeps the draw order."""
    if step <= 0 or not isfinite((low + high) / step) or not isfinite((high - low) / step):
        return 1.0, 0.0
    count: float = min(ceil((high - low) / step - 1e-6) + 3, MAX_COPIES)
    return count, floor((low + high) / (2 * step) - count / 2 + 0.5) * step


def place_billboards(rows: Ints, planes: bytes, sort_keys: Numbers) -> None:
    """Stand billboards in 3D, by `View.plane` for each in turn; or nowhere, if `planes` is empty.

    Among siblings with one `z_index`, lower keys draw first.
    """
    for index in range(len(rows)):
        view, tree = view_at(rows[index]), tree_at(rows[index])
        plane = planes[_PLANE_BYTES * index : _PLANE_BYTES * (index + 1)]
        if tree is not None and plane != view.plane:
            view.plane, tree.stale_views = plane, True
        space, outer = view.node.space, outer_space(view.node)
        if space is not None and outer is not None and sort_keys[index] != space.sort_key:
            space.sort_key, outer.has_keys = sort_keys[index], True
            mark_order(view.node.parent)
