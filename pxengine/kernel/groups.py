"""Groups, each of which is drawn as one picture: where they start and end in the draw order, and where they lie."""

from __future__ import annotations

from typing import Any

import cython

from pxengine.kernel.affine import compose, identity, shift
from pxengine.kernel.c_types import Public
from pxengine.kernel.clips import corner_radii
from pxengine.kernel.flags import BILLBOARD, BLEND_SHIFT, BLENDS, GROUPED, HAS_SPACE, STALE_BOX
from pxengine.kernel.lists import IntList
from pxengine.kernel.marks import mark_moved, mark_stale
from pxengine.kernel.roles import attach, has_role, set_role
from pxengine.kernel.schema import Clip, Handle, Record, Space, Tree, View
from pxengine.kernel.store import STORE, is_within, live, outer_space, record_at
from pxengine.kernel.transforms import drawn_transform
from pxengine.kernel.tree import give_space


@cython.final
@cython.cclass
class Push:
    """A step of the draw list: what follows, up to its `Pop`, is a group's."""

    row: Public[int] = 0
    copy: Public[int] = 0  # in a repeated view, which copy of the group this is
    first: Public[int] = 0  # its entries
    stop: Public[int] = 0
    index: Public[int] = 0  # its place among the steps
    pop_index: Public[int] = 0
    flat: Public[bool] = False  # it holds no billboard, so all of it lies in one plane
    group: Public[Any] = None  # the renderer's account of it
    slots: Public[Any] = None  # likewise
    order_stop: int = 0


@cython.final
@cython.cclass
class Pop:
    push: Public[Push]


def set_group(handle: Handle, options: Any) -> None:
    """Make a node a group with these options; or with None, no group."""
    node = live(handle)
    if has_role(node.row, GROUPED) == (options is None):
        give_space(node)
        mark_moved(node.row)  # it hands down another opacity and effect
        mark_stale(node.row, STALE_BOX)
    if options is None:
        set_role(node.row, GROUPED, False)
    else:
        attach(node.row, GROUPED, options)


@cython.cfunc
def find_groups(tree: Tree, places: IntList) -> list[Any]:
    """The pushes and pops of a tree, in turn. `places` is given the index in the draw order that each comes before."""
    steps: list[Any] = []
    opened: list[Any] = []
    copies: dict[int, int] = {}
    for index in range(tree.order.count + 1 if tree.members.get(GROUPED) else 0):
        while opened and _last(opened).order_stop <= index:
            pop = Pop()
            pop.push = opened.pop()
            if opened and not pop.push.flat:
                _last(opened).flat = False
            steps.append(pop)
            places.push(index)
        row: int = tree.order.items[index] if index < tree.order.count else 0
        if not row or not STORE.state[row] & HAS_SPACE:
            continue
        if opened and has_role(row, BILLBOARD):
            _last(opened).flat = False
        if has_role(row, GROUPED):
            push = Push()
            push.row, push.copy, push.flat, push.order_stop = row, copies.get(row, 0), True, _order_stop(tree, index)
            copies[row] = push.copy + 1
            opened.append(push)
            steps.append(push)
            places.push(index)
    return steps


@cython.cfunc
def _last(opened: list[Any]) -> Push:
    push: Push = opened[len(opened) - 1]
    return push


@cython.cfunc
def _order_stop(tree: Tree, index: int) -> int:
    order, top, stop = tree.order, record_at(tree.order.items[index]), index + 1
    if order is tree.listed:
        return index + _space_of(top).length
    while stop < order.count and order.items[stop] != top.row and is_within(record_at(order.items[stop]), top):
        stop += 1
    return stop


@cython.cfunc
def _space_of(node: Record) -> Space:
    space: Space = node.space  # type: ignore[assignment]
    return space


def describe(push: Push) -> Any:
    """The fields of `render.groups.Group`, as far as its `options`."""
    node = record_at(push.row)
    space, outer = _space_of(node), outer_space(node)
    view: View | None = space.view
    clip: Clip | None = None if outer is None else outer.clip
    transform, plane = drawn_transform(node, view), None
    if view is not None:
        columns: int = int(view.copies[0])
        x = view.first_copy[0] + push.copy % columns * view.period[0]
        y = view.first_copy[1] + push.copy // columns * view.period[1]
        xx, xy, yx, yy, _, _ = view.to_canvas
        transform = compose(shift(identity(), xx * x + yx * y, xy * x + yy * y), transform)
        if view.billboard is not None:
            plane = view.billboard.plane or bytes(48)
    return (
        transform,
        (node.local_size[0], node.local_size[1]),
        corner_radii(node),
        plane,
        0 if clip is None else clip.space.slot,
        STORE.opacity[node.row] * (1.0 if outer is None else outer.opacity),
        BLENDS[node.flags >> BLEND_SHIFT & 7],
        node.extras.effect,
        (space.rate, space.offset),
        STORE.payloads[GROUPED][node.row],
    )
