"""Leaving out of each run what a clip or the canvas's edge hides. Entries stay in place, so scrolling uploads none."""

from __future__ import annotations

from typing import Final

import cython

from pxengine.gpu.layouts import F_VECTORS, GLYPH_QUADS, IS_TEXT, PIECE_QUADS
from pxengine.kernel.boxes import grow, holds, intersect, is_empty
from pxengine.kernel.c_types import Doubles, Rect
from pxengine.kernel.draw_list import Run
from pxengine.kernel.extents import BLOCK, LONG, Extents
from pxengine.kernel.lists import IntList

_MARGIN: Final = 4.0  # pixels of the canvas, for anti-aliasing; as in quad.vert.glsl
_FEW: Final = 16  # hidden quads that cost less to draw than to step over


def cull(extents: Extents, canvas: Rect) -> None:
    """Set the `spans` of every run. Only the draw list's `may_hide` are looked at."""
    hidden = IntList()  # the first entry and the stop of each stretch
    for first, stop in extents.draw_list.may_hide:
        _find_hidden(extents, first, stop, canvas, hidden)
    index: int = 0
    for run in extents.draw_list.runs:
        index = _cut(run, hidden, index)


@cython.cfunc
def _find_hidden(extents: Extents, first: int, stop: int, canvas: Rect, hidden: IntList) -> None:
    at = first
    while at < stop:
        extents.visit(at)
        following = extents.next_node(at)
        # Tiles and aggregates make only the pieces that are in sight, and particles never hold still to be measured.
        vector: bool = extents.tables.source_at[extents.slot].needs & F_VECTORS != 0
        window = grow(intersect(extents.window, canvas), _MARGIN)
        if extents.kind == GLYPH_QUADS and following - at <= LONG and extents.starts_in(window):
            pass  # a short label that is in sight needn't be measured each time that it changes
        elif extents.kind != PIECE_QUADS or vector or extents.tables.box_at[extents.slot].flags & IS_TEXT:
            box = extents.whole_box()
            if is_empty(intersect(box, window)):
                _hide(hidden, at, following)
            elif following - at > LONG and not (extents.unbounded or holds(window, box)):
                blocks: Doubles = extents.blocks[extents.slot]
                for index in range(len(blocks) // 4):
                    if is_empty(intersect(extents.block_box(blocks, index), window)):
                        _hide(hidden, at + index * BLOCK, min(at + (index + 1) * BLOCK, following))
        at = following


@cython.cfunc
def _hide(hidden: IntList, first: int, stop: int) -> None:
    if hidden.count and hidden.items[hidden.count - 1] == first:
        hidden.items[hidden.count - 1] = stop
    else:
        hidden.push(first)
        hidden.push(stop)


@cython.cfunc
def _cut(run: Run, hidden: IntList, index: int) -> int:
    """Take the hidden stretches from `index` on out of a run. Returns the first that reaches past its end."""
    at, end = run.first, run.first + run.count
    run.spans = []
    while index < hidden.count and hidden.items[index] < end:
        first: int = hidden.items[index]
        stop: int = hidden.items[index + 1]
        if stop - first >= _FEW:
            if first > at:
                run.spans.append((at, first))
            at = max(at, stop)
        if stop > end:
            break
        index += 2
    if at < end:
        run.spans.append((at, end))
    return index
