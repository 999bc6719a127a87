"""A long text in passages of whole paragraphs. An edit lays out only its own, and only lines in sight have labels."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from pxengine.core.vector import Vec2
from pxengine.kernel.text_properties import label_of
from pxengine.kernel.typesetting import plain_caret, plain_line_starts
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.render.text_block import PxTextBlock
from pxengine.text.geometry import Box
from pxengine.text.looks import line_box
from pxengine.text.style import TextStyle
from pxengine.text.typeset import typeset

PASSAGE = 600  # characters, after which a passage ends with its paragraph
REWRAP = 500  # characters past an edit within which its lines may fall back into step with the old ones
_FEW = 2  # passages to shape; more are only measured, together
Line = tuple[int, int]  # a passage, and one of its `lines`


def _split(text: str) -> list[str]:
    parts, start = [], 0
    while 0 <= (stop := text.find("\n", start + PASSAGE)) < len(text) - PASSAGE // 2:
        parts.append(text[start:stop])
        start = stop + 1
    return [*parts, text[start:]]


def _shared(old: str, new: str, most: int, *, at_end: bool) -> int:
    """How many characters two texts start or end with, up to `most`."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        ends = (len(old) - middle, len(old) - low, len(new) - middle) if at_end else (low, middle, low)
        low, high = (middle, high) if new.startswith(old[ends[0] : ends[1]], ends[2]) else (low, middle - 1)
    return low


def _edited(old: str, new: str, caret: int) -> tuple[int, int]:
    """The stretch of `new` outside which it is as `old` was. Most edits end at the caret, which saves a search."""
    growth, most = len(new) - len(old), min(len(old), len(new))
    head = caret - max(growth, 0)
    if head >= 0 and caret <= len(new) and new.startswith(old[:head]) and new.endswith(old[caret - growth :]):
        return head, caret
    head = _shared(old, new, most, at_end=False)
    return head, len(new) - _shared(old, new, most - head, at_end=True)


class Passage:
    """Plain text can be set from any of its lines. Shaped text depends on all of its paragraph, so it counts as one."""

    def __init__(self, text: str) -> None:
        self.text, self.plain, self.height = text, False, math.nan
        self.lines = [0]  # where each starts
        self.block: PxTextBlock | None = None
        self.former: Passage | None = None  # what it was edited from, until it is measured


class Passages(PxNode2D):
    """Carets and points are as in one `PxTextBlock` of the whole text, after `stack`."""

    def __init__(self, **look: Any) -> None:
        super().__init__()
        self._look, self.text, self.parts = look, "", [Passage("")]
        self.labels = [self.add(PxTextNode(**look))]  # one for each line in sight
        self._stretches: object = None  # the lines that they were placed for
        self._caret = 0
        self._starts, self._tops = [0, 1], [0.0, 0.0]  # of each passage, and of one more
        self._setting: tuple[TextStyle, float, float] = self.labels[0].px_text_style(), 0.0, 0.0  # font size, width
        self._line_height = self._pitch = 0.0
        self._joined: tuple[object, PxTextBlock] | None = None

    def restyle(self, **look: Any) -> None:
        """Set properties of every label."""
        for name, value in look.items():
            if name not in self._look or self._look[name] != value:
                self._look[name] = value
                for label in self.labels:
                    setattr(label, name, value)

    def show(self, text: str, caret: int = 0) -> None:
        """Change the text, leaving alone the passages before and after the change."""
        if text == self.text:
            return
        old, self._caret = self.parts, caret
        first, last, start, stop = 0, len(old) - 1, 0, len(text)
        while first < last and text.startswith(old[first].text + "\n", start):
            start, first = start + len(old[first].text) + 1, first + 1
        while first < last and text.endswith("\n" + old[last].text, start, stop):
            stop, last = stop - len(old[last].text) - 1, last - 1
        if stop - start < PASSAGE // 2 and first:  # or short passages would pile up
            start, first = start - len(old[first - 1].text) - 1, first - 1
        fresh = list(map(Passage, _split(text[start:stop])))
        if len(fresh) == 1 and first == last and stop - start > REWRAP:
            fresh[0].former = old[first] if old[first].plain else old[first].former
        old[first : last + 1] = fresh
        self.text, self._starts = text, [0, *accumulate([len(part.text) + 1 for part in old])]

    def stack(self, width: float) -> float:
        """Wrap the passages and put each under the last. Returns their height."""
        label = self.labels[0]
        style, font_size, _ = setting = label.px_text_style(), label.font_size, width
        if setting != self._setting:
            self._setting, self.parts = setting, [Passage(part.text) for part in self.parts]
            self._line_height = sum(line_box(style.chain[0])) * font_size
            self._pitch = self._line_height * style.line_spacing
            self.restyle(width=width)
        self._measure([at for at, part in enumerate(self.parts) if math.isnan(part.height)])
        leading = self._pitch - self._line_height
        self._tops = [0.0, *accumulate([part.height + leading for part in self.parts])]
        self._tops[-1] -= leading
        return self._tops[-1]

    def _measure(self, places: list[int]) -> None:
        (style, font_size, width), shaped = self._setting, []
        for at in places:
            part = self.parts[at]
            former, part.former = part.former, None
            lines = former and self._rewrapped(former, part.text, self._caret - self._starts[at])
            if lines := lines or plain_line_starts(style, part.text, font_size, width):
                part.plain, part.lines, part.height = True, lines, self._line_height + (len(lines) - 1) * self._pitch
            else:
                shaped.append(part)
        if not shaped:
            return
        if len(shaped) > _FEW:
            sizes, boxes = np.full(len(shaped), font_size), np.full((len(shaped), 2), (width, math.inf))
            heights = (typeset([part.text for part in shaped], style, sizes, boxes).size[:, 1] * font_size).tolist()
        else:
            heights = [self._own_block(part).height for part in shaped]
        for part, height in zip(shaped, heights, strict=True):
            part.height = height

    def _rewrapped(self, old: Passage, text: str, caret: int) -> list[int] | None:
        """Line starts, wrapping only around an edit. A break depends on no more than the two lines after it."""
        (style, font_size, width), growth = self._setting, len(text) - len(old.text)
        head, tail = _edited(old.text, text, caret)
        lines, reach = old.lines[: max(bisect_right(old.lines, head) - 2, 1)], REWRAP
        while True:
            start, stop = lines[-1], max(tail, lines[-1]) + reach
            if (near := plain_line_starts(style, text[start:stop], font_size, width)) is None:
                return None
            for offset in near[1 : None if stop >= len(text) else -2]:
                at = start + offset
                if at > tail and old.lines[again := bisect_right(old.lines, at - growth) - 1] == at - growth:
                    return lines + [each + growth for each in old.lines[again:]]
                lines.append(at)
            if stop >= len(text):
                return lines
            reach *= 2

    def draw_between(self, top: float, bottom: float) -> None:
        """Give labels to the lines between two heights, and to one more on each side, whose ink may reach in."""
        first, last = self._at_height(top - self._pitch), self._at_height(bottom + self._pitch)
        texts: list[str] = []
        stretches, shaped = [], {}
        for at in range(first[0], last[0] + 1):
            part = self.parts[at]
            start, stop = first[1] if at == first[0] else 0, last[1] + 1 if at == last[0] else len(part.lines)
            if part.block is not None:
                shaped[len(texts)] = part
            text, edges = part.text, [*part.lines[start : stop + 1], None][: stop - start + 1]
            ending = "\n" if part.plain else ""  # it would add a line to the label, and so stretch a gradient
            texts += [text[left:right].removesuffix(ending) for left, right in pairwise(edges)]
            stretches.append((self._tops[at], self._pitch, start, stop))
        if stretches != self._stretches:
            self._stretches = stretches
            self._place_labels([y + line * pitch for y, pitch, *lines in stretches for line in range(*lines)])
        for label, text in zip(self.labels, texts, strict=True):
            label.text = text
        for at, part in shaped.items():  # so that it isn't shaped again
            label_of(self.labels[at]).block = self._key(part.text), part.block

    def _place_labels(self, tops: list[float]) -> None:
        """A label that is still in sight stays where it is, and so most likely keeps its text."""
        had = {label.y: label for label in self.labels}
        kept = [had.pop(top, None) for top in tops]
        spare = [label for label in self.labels if label not in kept]
        self.labels = [label or (spare.pop() if spare else self.add(PxTextNode(**self._look))) for label in kept]
        for label, top in zip(self.labels, tops, strict=True):
            label.y = top
        for label in spare:
            label.destroy()

    @property
    def bottom(self) -> float:
        return self._tops[-1]

    def _holding(self, index: int) -> Line:
        at = bisect_right(self._starts, index) - 1
        return at, bisect_right(self.parts[at].lines, index - self._starts[at]) - 1

    def _at_height(self, y: float) -> Line:
        at = min(max(bisect_right(self._tops, y) - 1, 0), len(self.parts) - 1)
        return at, int(min(max((y - self._tops[at]) / (self._pitch or 1.0), 0), len(self.parts[at].lines) - 1))

    def _start_of(self, line: Line) -> int:
        return self._starts[line[0]] + self.parts[line[0]].lines[line[1]]

    def _top_of(self, line: Line) -> float:
        return self._tops[line[0]] + line[1] * self._pitch

    def _text_of(self, first: Line, last: Line) -> str:
        at, line = last
        if line + 1 == len(self.parts[at].lines):
            return self.text[self._start_of(first) : self._starts[at + 1] - 1]
        return self.text[self._start_of(first) : self._start_of((at, line + 1))].removesuffix("\n")

    def _beside(self, start: Line, lines: int) -> Line:
        """Some lines on, or back; but no further than into the next passage."""
        at, line = start[0], start[1] + lines
        if line < 0 and at > 0:
            at, line = at - 1, line + len(self.parts[at - 1].lines)
        elif line >= len(self.parts[at].lines) and at + 1 < len(self.parts):
            at, line = at + 1, line - len(self.parts[at].lines)
        return at, min(max(line, 0), len(self.parts[at].lines) - 1)

    def _key(self, text: str) -> tuple[str, TextStyle, float, tuple[float, float]]:
        style, font_size, width = self._setting
        return text, style, font_size, (width, math.inf)

    def _own_block(self, part: Passage) -> PxTextBlock:
        part.block = part.block or PxTextBlock.px_from_style(*self._key(part.text))
        return part.block

    def _block(self, first: Line, last: Line) -> PxTextBlock:
        """Some lines in a row, laid out. The last seems to end its paragraph, so ask for one more than is needed."""
        if first == last and not self.parts[first[0]].plain:
            return self._own_block(self.parts[first[0]])
        key = self._key(self._text_of(first, last))
        if self._joined is None or self._joined[0] != key:
            self._joined = key, PxTextBlock.px_from_style(*key)
        return self._joined[1]

    def _with_next(self, line: Line) -> Line:
        return line[0], min(line[1] + 1, len(self.parts[line[0]].lines) - 1)

    def _starts_at_left(self, line: Line) -> bool:
        return self.parts[line[0]].plain and not self._setting[0].align_point[0]

    def index_to_point(self, index: int) -> Vec2:
        line, (style, font_size, _) = self._holding(index), self._setting
        offset, x = index - self._start_of(line), None
        if self._starts_at_left(line):
            x = plain_caret(style, self._text_of(line, line), font_size, offset)
        x, y = self._block(line, self._with_next(line)).index_to_point(offset) if x is None else (x, 0.0)
        return Vec2(x, y + self._top_of(line))

    def ends(self) -> tuple[float, float]:
        """The left and right of a text of one line, and of a caret after it."""
        end = self.index_to_point(len(self.text)).x
        if self._starts_at_left((0, 0)):
            return 0.0, end
        first = self._block((0, 0), (0, 0)).lines[0]
        return min(first.x, end), max(first.x + first.width, end)

    def point_to_index(self, point: tuple[float, float]) -> int:
        line = self._at_height(point[1] + (self._pitch - self._line_height) / 2)
        block = self._block(line, self._with_next(line))
        return self._start_of(line) + block.point_to_index((point[0], point[1] - self._top_of(line)))

    def move_caret(self, index: int, motion: str, x: float | None = None) -> int:
        line = self._holding(index)
        first, last = self._beside(line, -1), self._with_next(self._beside(line, 1))
        if motion.startswith("word"):  # one may be longer than any line
            first, last = (first[0], 0), (last[0], len(self.parts[last[0]].lines) - 1)
        start = self._start_of(first)
        return start + self._block(first, last).move_caret(index - start, motion, x)

    def selection_boxes(self, start: int, stop: int, top: float, bottom: float) -> list[Box]:
        """Those that reach between two heights."""
        first = max(self._holding(start), self._at_height(top - self._line_height))
        last = min(self._holding(stop), self._beside(self._at_height(bottom), 1))  # a break has a box only before more
        if first > last:
            return []
        base, drop, block = self._start_of(first), self._top_of(first), self._block(first, self._with_next(last))
        boxes = block.selection_boxes(max(start - base, 0), min(stop - base, len(block.text)))
        return [(x, y + drop, w, h) for x, y, w, h in boxes if y + drop <= bottom and y + drop + h > top]
