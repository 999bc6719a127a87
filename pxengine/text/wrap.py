"""Breaks a flow into lines and measures them. The only Python loop runs once for each wrapped line."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.text import traits
from pxengine.text.flow import Flow
from pxengine.text.unicode import segment

TINY = 1e-6  # the least font size and tab stop that are divided by
SLACK = 1e-4  # pixels; text given its own measured width must not wrap over a rounding error


@dataclass(slots=True)
class Lines:
    """Arrays by line. Together the lines cover every grapheme of the flow."""

    start: Array  # its first grapheme; there is one more entry than lines
    end: Array  # past its last one that isn't trailing white space
    wrapped: Array  # whether it ends by wrapping, not in a line break
    paragraph: Array
    label: Array
    width: Array
    baseline: Array  # from the top of its label's text
    ascent: Array
    descent: Array
    first: Array  # by label: its first line; there is one more entry than labels
    size: Array  # by label: width and height
    advance: Array  # by grapheme, with tabs and hyphens at their widths
    hyphens: Array  # the soft hyphens that show


class _Stops:
    """Graphemes before which a line may end, and how far along the flow such a line would reach."""

    def __init__(self, wrapper: Wrapper, places: Array) -> None:
        ends = wrapper.solid_end.take(places)
        reach = wrapper.pen.take(ends) - wrapper.flow.tail.take(ends)
        if wrapper.flow.hyphen is not None:
            reach += wrapper.flow.hyphen.take(places - 1) * (wrapper.flow.bits.take(places) & traits.BREAK == 0)
        # Bisecting a memoryview is several times faster than one call of `searchsorted`.
        self.places, self.ends, self.reach = (_view(array) for array in (places, ends, reach))


def _view(array: Array) -> Any:
    return memoryview(array.data)


class Wrapper:
    """Greedy line breaking of one flow, at any widths."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.pen: Array = np.zeros(flow.count + 1)
        flow.advance.cumsum(out=self.pen[1:])
        # Where a line ends, once trimmed, if it is cut before each grapheme.
        solid = np.arange(flow.count + 1)
        solid[1:] *= flow.bits & traits.SPACE == 0
        self.solid_end: Array = np.maximum.accumulate(solid)

    @cached_property
    def _words(self) -> _Stops:
        flow = self.flow
        places = segment.line_breaks(flow.text)[:-1]
        allowed = np.zeros(flow.count, np.bool_)
        allowed[places if flow.count == len(flow.text) else flow.starts.searchsorted(places)] = True
        if flow.style.word_break == "keep-all":
            before, after = flow.bits[:-1], flow.bits[1:]
            allowed[1:] &= (before & after & traits.LETTER == 0) | ((before | after) & traits.WIDE == 0)
        allowed[flow.syllables] = True
        allowed &= flow.breakable & (flow.bits & traits.SPACE == 0)
        allowed[flow.paragraph_ends] = True
        return _Stops(self, allowed.nonzero()[0])

    @cached_property
    def _letters(self) -> _Stops:
        allowed = self.flow.breakable & (self.flow.bits & traits.SPACE == 0)
        allowed[self.flow.paragraph_ends] = True
        return _Stops(self, allowed.nonzero()[0])

    @cached_property
    def _tab_stop(self) -> float:
        font = self.flow.style.chain[0]
        space = font.px_glyphs.lookup(traits.code_points(" "))
        return max(
            TINY, self.flow.style.tab_size * ((float(font.px_glyphs.advances(space)[0]) if space[0] else 0) or 0.25)
        )

    def _tab_width(self, x: float) -> float:
        return (int(x / self._tab_stop + 1e-6) + 1) * self._tab_stop - x

    def _limit(self, start: int, stop: int, width: float) -> float:
        """How far along the flow, where tabs have no width, a line from `start` may reach."""
        pen, tabs = _view(self.pen), _view(self.flow.tabs)
        limit, gained = pen[start] + width, 0.0
        for at in range(bisect_left(tabs, start), bisect_left(tabs, stop)):
            if pen[tabs[at]] > limit:
                break
            tab = self._tab_width(pen[tabs[at]] - pen[start] + gained)
            gained += tab
            if limit - tab < pen[tabs[at]]:
                return float(pen[tabs[at]])
            limit -= tab
        return float(limit)

    def breaks(self, width: Array) -> tuple[Array, Array]:
        """The graphemes that start wrapped lines, given each label's width; and the labels that had to split a word."""
        flow = self.flow
        starts, stops, tabbed = flow.paragraph_starts, flow.paragraph_ends, len(flow.tabs) > 0
        labels, ends = flow.label.take(starts), self.solid_end.take(stops)
        room = width.take(labels)
        over = self.pen.take(ends) - flow.tail.take(ends) - self.pen.take(starts) > room
        if tabbed:
            over |= (flow.tabs.searchsorted(ends) > flow.tabs.searchsorted(starts)) & (room < np.inf)
        chosen = (over & (ends > starts)).nonzero()[0]
        if not len(chosen):
            return NO_ROWS, NO_ROWS

        found, split, pen = [], [], _view(self.pen)
        places, word_ends, reach = self._words.places, self._words.ends, self._words.reach
        for start, stop, label, most in zip(*(a[chosen].tolist() for a in (starts, stops, labels, room)), strict=True):
            high = bisect_right(places, stop)
            low = bisect_right(places, start, 0, high)
            while True:
                limit = self._limit(start, stop, most) if tabbed else pen[start] + most
                at = bisect_right(reach, limit, low, high) - 1
                if at >= low and word_ends[at] > start:
                    start, low = places[at], at + 1
                else:
                    start = self._inside_word(start, stop, limit)
                    low = bisect_right(places, start, low, high)
                    split.append(label)
                if start == stop:
                    break
                found.append(start)
        return np.array(found, np.intp), np.array(split, np.intp)

    def _inside_word(self, start: int, stop: int, limit: float) -> int:
        """Cut after the last letter that fits, or else after the first."""
        letters = self._letters
        high = bisect_right(letters.places, stop)
        low = bisect_right(letters.ends, start, 0, high)
        return int(letters.places[max(low, bisect_right(letters.reach, limit, low, high) - 1)])

    def fitting_end(self, start: int, stop: int, width: float) -> int:
        """Past the last grapheme from `start` that fits in `width`, trimmed. `stop` ends the paragraph."""
        letters = self._letters
        low, high = bisect_right(letters.places, start), bisect_right(letters.places, stop)
        at = bisect_right(letters.reach, self._limit(start, stop, width), low, high) - 1
        return max(start, int(letters.ends[at])) if at >= low else start

    def shorter_end(self, start: int, end: int) -> int:
        """The end of a line from `start` that has one letter fewer than it has up to `end`."""
        ends = self._letters.ends
        return max(start, int(ends[max(0, bisect_left(ends, end) - 1)]))

    def lines(self, breaks: Array) -> Lines:
        """Measure the lines that the paragraphs and `breaks` make."""
        flow, advance, hyphens = self.flow, self.flow.advance, NO_ROWS
        start = np.concatenate([flow.paragraph_starts, breaks, [flow.count]])
        if len(breaks):
            start.sort()
        heads, last = start[:-1], start[1:] - 1
        wrapped = flow.bits.take(last) & traits.BREAK == 0
        end = np.maximum(self.solid_end.take(start[1:]), heads)
        pen = self.pen
        if len(flow.tabs) or flow.hyphen is not None:
            advance = advance.copy()
            self._expand_tabs(advance, heads)
            if flow.hyphen is not None:
                hyphens = last[flow.hyphen.take(last) > 0]
                advance[hyphens] += flow.hyphen[hyphens]
            pen = np.concatenate([[0], advance.cumsum()])
        width = np.maximum(pen.take(end) - flow.tail.take(end) - pen.take(heads), 0) * (end > heads)

        first, label = start.searchsorted(flow.first), flow.label.take(heads)
        if len(flow.looks) == 1:
            ascent, descent = np.full(len(heads), flow.looks[0].ascent), np.full(len(heads), flow.looks[0].descent)
        else:
            boxes = np.array([(look.ascent, look.descent) for look in flow.looks]).take(flow.look, axis=0)
            ascent, descent = np.maximum.reduceat(boxes, heads).T
        drop = np.zeros(len(heads))
        ((descent[:-1] + ascent[1:]) * flow.style.line_spacing).cumsum(out=drop[1:])
        top = first.take(label)
        baseline = drop - drop.take(top) + ascent.take(top)
        size = np.empty((len(first) - 1, 2))
        size[:, 0] = np.maximum.reduceat(width, first[:-1])
        size[:, 1] = (baseline + descent).take(first[1:] - 1)
        paragraph = flow.paragraph_ends.searchsorted(heads)
        return Lines(
            start, end, wrapped, paragraph, label, width, baseline, ascent, descent, first, size, advance, hyphens
        )

    def _expand_tabs(self, advance: Array, heads: Array) -> None:
        tabs = self.flow.tabs
        lines = heads.searchsorted(tabs, "right") - 1
        current, gained, widths = -1, 0.0, []
        for line, x in zip(lines.tolist(), (self.pen[tabs] - self.pen[heads[lines]]).tolist(), strict=True):
            if line != current:
                current, gained = line, 0.0
            widths.append(self._tab_width(x + gained))
            gained += widths[-1]
        advance[tabs] = widths
