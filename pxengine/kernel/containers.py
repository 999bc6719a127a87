"""Rows, columns, grids and stacks: measure from the leaves up, then place from the root down.

All four are one structure. On each axis the flex items lie in *tracks*, and tracks lie end to end in *runs*. Along a
row each item is a track and each line a run; across it each line is a track. A grid's tracks are its columns and
rows, and a stack has one track each way.

Widths owe nothing to heights, and heights depend only on final widths, so repeating the two passes until nothing
changes reaches the same layout from any earlier one.
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

import cython

from pxengine.gpu.layouts import ALIGN_Y_SHIFT
from pxengine.kernel.anchors import anchor, clamp, is_fixed, is_percent, set_box, stretch_of
from pxengine.kernel.flags import (
    AROUND,
    BASELINE,
    BETWEEN,
    CENTER,
    COLUMN,
    CONTAINER,
    DOCKED,
    END,
    EVENLY,
    FLEX_ITEM,
    GRID,
    GROW_X,
    HIDDEN,
    KEEPS_ASPECT,
    ROW,
    START,
    STRETCH,
    THEMED,
    UNPLACED,
)
from pxengine.kernel.labels import confine, offer_room
from pxengine.kernel.marks import enqueue, mark_laid_out, mark_resized
from pxengine.kernel.mirroring import reflected
from pxengine.kernel.outfit import Outfit
from pxengine.kernel.schema import Flex, Handle, Record, Space, Tree
from pxengine.kernel.store import NO_ANCHORS, NO_NODE, STORE, first_child, next_sibling, outer_space
from pxengine.kernel.tracks import Item, Track, share_out

_TINY: Final = 1e-7  # pixels; differences this small are rounding
_SLACK: Final = 1e-4  # a line given its own measured length must not wrap over a rounding error
_KEPT: Final = 4096  # items and tracks, for the next container to use

_items: Final[list[Any]] = []
_tracks: Final[list[Any]] = []


@cython.cfunc
def take_resized(tree: Tree, node: Record) -> None:
    """Follow a change to anything that decides a node's box."""
    outer, space = outer_space(node), node.space
    was_item: bool = node.flags & FLEX_ITEM != 0
    is_item: bool = outer is not None and outer.flex is not None and node.anchors is NO_ANCHORS
    is_item = is_item and not node.flags & DOCKED and not STORE.state[node.row] & HIDDEN
    node.flags = node.flags | FLEX_ITEM if is_item else node.flags & ~FLEX_ITEM
    if outer is not None and (is_item or was_item):
        _rearrange(tree, outer)
    if space is not None and space.flex is not None:
        _rearrange(tree, space)
        for axis in range(0 if is_item else 2):
            space.flex.definite[axis] = _is_given(node, axis)
    if not is_item:
        if node.label is not None:
            confine(node, node.label, -1.0)
        anchor(tree, node)
        return
    if node.label is not None:
        offer_room(node, node.label, _own_room(node, 0), _own_room(node, 1))
    node.flags |= UNPLACED
    mark_laid_out(node.row)


@cython.cfunc
def _rearrange(tree: Tree, space: Space) -> None:
    enqueue(tree.to_measure, space)
    enqueue(tree.to_place, space)


@cython.cfunc
def _is_given(node: Record, axis: int) -> bool:
    return is_fixed(node, axis) or stretch_of(node, axis) != 0


@cython.cfunc
def _own_room(node: Record, axis: int) -> float:
    if is_fixed(node, axis):
        return clamp(node, axis, node.size[axis])
    return max(node.extras.max_size[axis], node.extras.min_size[axis])


@cython.cfunc
def _natural(node: Record, axis: int) -> float:
    if is_fixed(node, axis):
        return clamp(node, axis, node.size[axis])
    if axis == 0 and node.label is not None and not STORE.state[node.row] & CONTAINER:
        return clamp(node, axis, node.label.own_width)
    return clamp(node, axis, node.content[axis])


@cython.cfunc
def _ratio(node: Record) -> float:
    """Width over height, if it has proportions to keep; else 0."""
    ratio = node.extras.aspect_ratio
    pictured: bool = (
        node.flags & KEEPS_ASPECT != 0 and node.content[1] > 0 and not (is_fixed(node, 0) and is_fixed(node, 1))
    )
    return node.content[0] / node.content[1] if ratio == 0 and pictured else ratio


@cython.cfunc
def _says_grow(node: Record, axis: int) -> bool:
    return node.flags & GROW_X << axis != 0 and not is_percent(node, axis)


@cython.cfunc
def _describe(item: Item, flex: Flex, axis: int, whole: float) -> None:
    """The size that an item would like on one axis, the least that it can do with, and how it grows.

    `whole` is the container's size. While that is still being found it is infinite, and a percentage fits its content.
    """
    node, extras = item.node, item.node.extras
    item.fixed, item.natural = is_fixed(node, axis), _natural(node, axis)
    item.most = max(extras.max_size[axis], extras.min_size[axis])
    item.margins = extras.margin_low[axis] + extras.margin_high[axis]
    main_axis = 1 if flex.kind == COLUMN else 0 if flex.kind == ROW or flex.kind == GRID else -1
    implied: bool = extras.grow > 0 and axis == main_axis and not (_says_grow(node, 0) or _says_grow(node, 1))
    percent = is_percent(node, axis)
    item.grows = not (item.fixed or percent) and (implied or _says_grow(node, axis))
    item.weight = (extras.grow or 1.0) if item.grows else 0.0
    item.stretches = not item.fixed

    floor = 0.0 if item.grows else inf
    if node.label is not None:
        floor = inf if axis else 0.0
    elif node.space is not None and node.space.flex is not None:
        floor = node.space.flex.floor[axis]
    item.floor = item.natural if item.fixed else max(min(floor, item.natural), extras.min_size[axis])

    ratio = _ratio(node)
    if ratio > 0:
        _keep_aspect(item, axis, ratio)
    item.percent = percent and whole < inf
    if item.percent:
        _take_percent(item, flex, axis, whole)
    elif axis == 0 and flex.wraps and flex.kind == COLUMN:  # lest widths depend on heights
        item.floor, item.weight, item.stretches, item.grows = item.natural, 0.0, False, False
    elif flex.scrolls[axis]:
        item.floor = item.natural


@cython.cfunc
def _take_percent(item: Item, flex: Flex, axis: int, whole: float) -> None:
    """Each gives up its margins and its part of the gaps, so that 100% between them just fills the container."""
    gap = flex.gap[axis] if flex.kind == GRID or flex.wraps or _is_along(flex, axis) else 0.0
    room = whole - flex.padding_low[axis] - flex.padding_high[axis] + gap
    item.natural = item.floor = clamp(item.node, axis, room * item.node.extras.percent[axis] / 100 - gap - item.margins)
    item.fixed, item.stretches = True, False


@cython.cfunc
def _keep_aspect(item: Item, axis: int, ratio: float) -> None:
    """A height follows the width, and a width follows only a fixed height. With both fixed, the box shrinks to fit."""
    node = item.node
    both = is_fixed(node, 0) and is_fixed(node, 1)
    if axis == 0 and is_fixed(node, 1):
        size = _natural(node, 1) * ratio
    elif axis == 1 and (both or not item.fixed):
        size = (_natural(node, 0) if both else node.local_size[0]) / ratio
    else:
        return
    item.natural = item.floor = clamp(node, axis, min(size, item.natural) if both else size)
    item.stretches = False


@cython.cfunc
def _gather(container: Record, flex: Flex, room: float) -> int:
    """Put its flex items in `_items`, with the line of each if it wraps at `room`. Returns how many."""
    count: int = 0
    line: int = 0
    axis: int = flex.kind == COLUMN
    used: float = 0.0
    limit: float = room - flex.padding_low[axis] - flex.padding_high[axis] + flex.gap[axis] + _SLACK
    child = first_child(container)
    while child is not None:
        if child.flags & FLEX_ITEM:
            if count == len(_items):
                _items.append(Item())
                _tracks.append(Track())
            item: Item = _items[count]
            item.node = child
            if flex.wraps:
                _describe(item, flex, axis, room)
                step: float = max(item.natural + item.margins + flex.gap[axis], 0.0)
                if count and used + step > limit:
                    line, used = line + 1, 0.0
                used += step
            item.line = line
            count += 1
        child = next_sibling(child)
    return count


@cython.cfunc
def _release(count: int) -> None:
    for index in range(min(count, _KEPT)):
        item: Item = _items[index]
        item.node = NO_NODE
    if count > _KEPT:
        del _items[_KEPT:], _tracks[_KEPT:]


@cython.cfunc
def _is_along(flex: Flex, axis: int) -> bool:
    return flex.kind == (COLUMN if axis else ROW)


@cython.cfunc
def _make_tracks(tree: Tree, flex: Flex, axis: int, count: int, whole: float) -> int:
    """Describe the items on one axis, and let each track take the greatest of its items. Returns how many tracks."""
    along = _is_along(flex, axis)
    tracks: int = 0
    for index in range(count):
        item: Item = _items[index]
        _describe(item, flex, axis, whole)
        if flex.kind == GRID:
            item.track = index // flex.columns if axis else index % flex.columns
        else:
            item.track = index if along else item.line
        track: Track = _tracks[item.track]
        if item.track == tracks:
            tracks += 1
            track.natural = track.floor = track.base = track.most = track.ascent = track.descent = -inf
            track.weight, track.run = 0.0, item.line if along else 0
        track.natural = max(track.natural, item.natural + item.margins)
        track.floor = max(track.floor, item.floor + item.margins)
        track.base = max(track.base, (item.floor if item.grows else item.natural) + item.margins)
        item.ascent = inf
        if axis and not (along or item.grows or item.percent) and _alignment(item.node, flex, axis) == BASELINE:
            _keep_to_baseline(tree, item, track)
        if item.grows:
            track.weight, track.most = max(track.weight, item.weight), max(track.most, item.most + item.margins)
    return tracks


@cython.cfunc
def _alignment(node: Record, flex: Flex, axis: int) -> float:
    own = node.extras.align_self[axis]
    return own if own >= 0 else flex.align[axis]


@cython.cfunc
def _keep_to_baseline(tree: Tree, item: Item, track: Track) -> None:
    """It keeps its own height, which its baseline follows from. With no text, it stands on the line."""
    item.floor = item.natural
    baseline = _baseline(tree, item.node, item.natural)
    item.ascent = item.node.extras.margin_low[1] + (item.natural if baseline == inf else baseline)
    track.ascent = max(track.ascent, item.ascent)
    track.descent = max(track.descent, item.natural + item.margins - item.ascent)
    span = track.ascent + track.descent
    track.natural, track.floor, track.base = max(track.natural, span), max(track.floor, span), max(track.base, span)


@cython.cfunc
def _baseline(tree: Tree, node: Record, height: float) -> float:
    """From a node's top to its first text's baseline, or infinity. A container that is asked tells of any change."""
    label, space = node.label, node.space
    if label is not None:
        spare = height - label.ems[1] * label.em
        return label.baseline * label.em + spare * (node.box_flags >> ALIGN_Y_SHIFT & 3) / 2
    if space is None or space.flex is None:
        return inf
    if not space.flex.tells_baseline:
        space.flex.tells_baseline = True
        enqueue(tree.to_place, space)
    return space.flex.baseline


@cython.cfunc
def _tell_baseline(tree: Tree, node: Record, flex: Flex, count: int) -> None:
    baseline = inf
    for index in range(count):
        item: Item = _items[index]
        if baseline == inf:
            baseline = item.point[1] - item.node.pivot[1] * item.size[1] + _baseline(tree, item.node, item.size[1])
    outer = outer_space(node)
    if baseline != flex.baseline and outer is not None:
        _rearrange(tree, outer)
    flex.baseline = baseline


@cython.cfunc
def measure(tree: Tree, space: Space, flex: Flex) -> None:
    """Find the size of a container's content, and pass any change up."""
    node = space.node
    changed: bool = False
    count = _gather(node, flex, _wrap_height(node) if flex.kind == COLUMN else node.local_size[0])
    widget: Handle | None = node.handle() if node.flags & THEMED else None
    outfit: Outfit | None = None if widget is None else widget.px_outfit
    for axis in range(2):
        tracks = _make_tracks(tree, flex, axis, count, inf)
        natural = floor = flex.gap[axis] * max(tracks - 1, 0)
        widest = 0.0
        for index in range(tracks):
            track: Track = _tracks[index]
            natural, floor, widest = natural + track.natural, floor + track.floor, max(widest, track.floor)
        if flex.wraps and _is_along(flex, axis):  # it would like one line, and can do with a line for each item
            floor = widest
        if outfit is not None:
            natural = max(natural, outfit.natural_height if axis else outfit.natural_width)
            floor = max(floor, outfit.natural_height * axis)
        padding = flex.padding_low[axis] + flex.padding_high[axis]
        natural, floor = max(natural, 0.0) + padding, (0.0 if flex.scrolls[axis] else max(floor, 0.0)) + padding
        if _is_given(node, axis):
            natural = floor = 0.0
        changed |= natural != node.content[axis] or floor != flex.floor[axis]
        node.content[axis], flex.floor[axis] = natural, floor
    _release(count)
    outer = outer_space(node)
    if changed and outer is not None and node.flags & FLEX_ITEM:
        _rearrange(tree, outer)
    elif changed:
        anchor(tree, node)


@cython.cfunc
def _wrap_height(node: Record) -> float:
    """The height that a wrapping column is measured at. A flex item's present one won't do: that needs its width."""
    return _own_room(node, 1) if node.flags & FLEX_ITEM or node.extras.aspect_ratio else node.local_size[1]


@cython.cfunc
def place(tree: Tree, space: Space, flex: Flex) -> None:
    """Share out a container's room, and give its items their boxes."""
    node = space.node
    count = _gather(node, flex, node.local_size[int(flex.kind == COLUMN)])
    for axis in range(2):
        tracks = _make_tracks(tree, flex, axis, count, node.local_size[axis])
        room = node.local_size[axis] - (flex.padding_low[axis] + flex.padding_high[axis])
        first: int = 0
        for index in range(1, tracks + 1):
            track: Track = _tracks[min(index, tracks - 1)]
            head: Track = _tracks[first]
            if index == tracks or track.run != head.run:
                _lay_run(flex, axis, room, first, index)
                first = index
        for index in range(count):
            _fit_in_track(tree, _items[index], flex, axis)
    for index in range(count):
        _commit(tree, _items[index])
    if flex.tells_baseline:
        _tell_baseline(tree, node, flex, count)
    _release(count)


@cython.cfunc
def _lay_run(flex: Flex, axis: int, room: float, first: int, stop: int) -> None:
    """Give each track of a run its length and its start."""
    along, count = _is_along(flex, axis), stop - first
    room -= flex.gap[axis] * (count - 1)
    if along or flex.wraps or flex.kind == GRID:
        spare = share_out(_tracks, first, stop, room, flex.definite[axis] != 0 and not (along and flex.wraps))
    else:
        only: Track = _tracks[first]
        only.length, spare = room, 0.0
    rule: int = int(flex.align[axis]) if flex.wraps and flex.align[axis] < STRETCH else START
    if along or (flex.kind == GRID and axis == 0):
        rule = flex.justify
    step, lead = 0.0, spare / 2 if rule == CENTER else spare if rule == END else 0.0
    if rule == BETWEEN:
        step = spare / max(count - 1, 1)
    elif rule == AROUND:
        step, lead = spare / count, spare / count / 2
    elif rule == EVENLY:
        step = lead = spare / (count + 1)
    pen = flex.padding_low[axis] + lead
    for index in range(first, stop):
        track: Track = _tracks[index]
        track.start = pen
        pen += track.length + flex.gap[axis] + step


@cython.cfunc
def _fit_in_track(tree: Tree, item: Item, flex: Flex, axis: int) -> None:
    track: Track = _tracks[item.track]
    node, room = item.node, track.length - item.margins
    align = START if _is_along(flex, axis) else _alignment(node, flex, axis)
    expands: bool = item.weight > 0 or (align == STRETCH and item.stretches)
    size = max(min(room, item.most if expands else item.natural), item.floor)
    if abs(size - item.natural) < _TINY:
        size = item.natural
    slack = (room - size) * (0.5 if align == CENTER else 1.0 if align == END else 0.0)
    if item.ascent < inf:
        slack = track.ascent - item.ascent
    item.size[axis] = size
    item.point[axis] = track.start + node.extras.margin_low[axis] + slack + node.pivot[axis] * size
    if axis == 0 and node.label is not None:
        confine(node, node.label, -1.0 if size == item.natural and not item.percent else size)
    inner = node.space
    if inner is not None and inner.flex is not None:
        definite: bool = item.fixed or (expands and flex.definite[axis] != 0)
        if definite != (inner.flex.definite[axis] != 0):
            inner.flex.definite[axis] = definite
            enqueue(tree.to_place, inner)


@cython.cfunc
def _commit(tree: Tree, item: Item) -> None:
    node, row = item.node, item.node.row
    item.point[0] = reflected(node, item.point[0])
    wider: bool = item.size[0] != node.local_size[0]
    taller: bool = item.size[1] != node.local_size[1]
    moved: bool = abs(item.point[0] - STORE.anchor_x[row]) > _TINY or abs(item.point[1] - STORE.anchor_y[row]) > _TINY
    if wider or taller or moved or node.flags & UNPLACED:
        node.flags &= ~UNPLACED
        set_box(tree, node, item.size[0], item.size[1], item.point[0], item.point[1])
    if wider and _ratio(node) > 0 and not is_fixed(node, 1):  # its height follows
        mark_resized(row)
