"""Gives every grapheme of some lines its place: direction, justification and alignment."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text import traits
from pxengine.text.flow import Flow
from pxengine.text.unicode import bidi
from pxengine.text.wrap import Lines


class Placement:
    """Finished layout. Positions are in ems, from each label's alignment point (see `records`)."""

    def __init__(self, flow: Flow, lines: Lines, font_size: Array, box: Array) -> None:
        self.flow, self.lines, self.font_size, self.box = flow, lines, font_size, box
        style, heads = flow.style, lines.start[:-1]
        self.line: Array = np.arange(len(heads)).repeat(lines.start[1:] - heads)  # by grapheme
        self.rtl: Array = flow.rtl.take(lines.paragraph)  # by line
        self.advance: Array = lines.advance  # by grapheme
        self.level: Array | None = None  # by grapheme, if any runs right to left
        self.order: Array | None = None  # the graphemes of each line from left to right, if not in their own order
        room = box[:, 0] / font_size
        if style.align == "justify" and lines.wrapped.any():
            self._justify(room)
        if flow.char_levels is not None:
            self._reorder(flow.char_levels)

        align_x, align_y = style.align_point
        self.baseline: Array = lines.baseline - (align_y * lines.size[:, 1]).take(lines.label)  # by line
        self.left: Array = -align_x * lines.width  # by line
        advance = self.advance if self.order is None else self.advance.take(self.order)
        pen = advance.cumsum() - advance
        origin = pen.take(heads)
        if self.order is not None:
            aligned = np.where(self.rtl, style.align_x(True), style.align_x(False))
            room = np.where(np.isinf(room), lines.size[:, 0], room).take(lines.label)
            self.left = (aligned - align_x) * room - aligned * lines.width
            running = np.concatenate([[0], self.advance.cumsum()])
            origin += (running.take(lines.start[1:]) - running.take(lines.end)) * self.rtl  # spaces hang on the left
        self.x: Array = pen + (self.left - origin).take(self.line)  # by grapheme: its left edge
        if self.order is not None:
            self.x[self.order] = self.x.copy()

    def _justify(self, room: Array) -> None:
        """Stretch wrapped lines at their spaces, and between the characters of scripts that have none."""
        flow, lines, places = self.flow, self.lines, np.arange(self.flow.count)
        solid = flow.bits & traits.BLANK == 0
        solid[flow.tabs] = False
        inked_from = np.minimum.reduceat(np.where(solid, places, flow.count), lines.start[:-1])  # past any indent
        gaps = (flow.bits & (traits.BLANK | traits.WIDE | traits.UNSPACED) != 0) & lines.wrapped.take(self.line)
        gaps &= (places < lines.end.take(self.line) - 1) & (places >= inked_from.take(self.line))
        gaps &= flow.cluster_ends()
        if flow.style.word_break == "keep-all":  # words stay whole where there are spaces between them
            gaps &= ~solid | ~np.logical_or.reduceat(gaps & ~solid, lines.start[:-1]).take(self.line)
        count = np.bincount(self.line[gaps], minlength=len(lines.end))
        spare = np.where(count > 0, np.maximum(room.take(lines.label) - lines.width, 0), 0)
        self.advance = self.advance + gaps * (spare / np.maximum(count, 1)).take(self.line)
        lines.width += spare
        lines.size[:, 0] = np.maximum.reduceat(lines.width, lines.first[:-1])

    def _reorder(self, char_levels: Array) -> None:
        flow, start = self.flow, self.lines.start
        offsets = flow.starts.take(start)
        self.level, self.order = np.zeros(flow.count, np.int8), np.arange(flow.count)
        chosen = (np.maximum.reduceat(char_levels, offsets[:-1]) > 0).nonzero()[0]
        columns = start[chosen], start[chosen + 1], offsets[chosen], offsets[chosen + 1], self.rtl[chosen]
        for head, stop, begin, end, rtl in zip(*[column.tolist() for column in columns], strict=True):
            levels = bidi.line_levels(flow.text, char_levels, int(rtl), begin, end)
            if end - begin > stop - head:
                levels = levels.take(flow.starts[head:stop] - begin)
            self.level[head:stop], self.order[head:stop] = levels, bidi.visual_order(levels) + head

    def stretches(self, key: Array) -> tuple[Array, Array, Array]:
        """Runs of neighbours on a line with the same `key`, 0 aside: a grapheme of each, its left and its right."""
        order = np.arange(len(key)) if self.order is None else self.order
        key = key.take(order)
        edges = np.concatenate([[True], (key[1:] != key[:-1]) | (self.line[1:] != self.line[:-1]), [True]]).nonzero()[0]
        marked = key.take(edges[:-1]) != 0
        leftmost, rightmost = order.take(edges[:-1][marked]), order.take(edges[1:][marked] - 1)
        return np.minimum(leftmost, rightmost), self.x[leftmost], self.x[rightmost] + self.advance[rightmost]

    def untrimmed(self) -> Array:
        """By grapheme: whether it comes before its line's trailing white space."""
        result: Array = np.arange(self.flow.count) < self.lines.end.take(self.line)
        return result
