"""A long text as a stack of labels, so that an edit lays out only the paragraphs around it."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from pxengine.core.vector import Vec2
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.render.text_block import PxTextBlock
from pxengine.text.geometry import Box

PASSAGE = 600  # characters, after which a passage ends with its paragraph


def _split(text: str) -> list[str]:
    parts, start = [], 0
    while 0 <= (stop := text.find("\n", start + PASSAGE)) < len(text) - PASSAGE // 2:
        parts.append(text[start:stop])
        start = stop + 1
    return [*parts, text[start:]]


class Passages(PxNode2D):
    """Each label holds whole paragraphs. Carets and points are as in one `PxTextBlock` of them all, after `stack`."""

    __slots__ = ("_joined", "_look", "_starts", "_tops", "labels", "text")

    def __init__(self, **look: Any) -> None:
        super().__init__()
        self._look, self.text = look, ""
        self.labels = [self.add(PxTextNode(**look))]
        self._starts, self._tops = [0, 1], [0.0, 0.0]  # of each label, and of one more
        self._joined: tuple[object, PxTextBlock] | None = None

    def restyle(self, **look: Any) -> None:
        """Set properties of every label."""
        for name, value in look.items():
            if name not in self._look or self._look[name] != value:
                self._look[name] = value
                for label in self.labels:
                    setattr(label, name, value)

    def show(self, text: str) -> None:
        """Change the text, leaving alone the labels before and after the change."""
        if text == self.text:
            return
        old: list[Any] = [label.text for label in self.labels]
        first, last, start, stop = 0, len(old) - 1, 0, len(text)
        while first < last and text.startswith(old[first] + "\n", start):
            start, first = start + len(old[first]) + 1, first + 1
        while first < last and text.endswith("\n" + old[last], start, stop):
            stop, last = stop - len(old[last]) - 1, last - 1
        if stop - start < PASSAGE // 2 and first:  # or short passages would pile up
            start, first = start - len(old[first - 1]) - 1, first - 1
        parts, labels = _split(text[start:stop]), self.labels[first : last + 1]
        while len(labels) > len(parts):
            labels.pop().destroy()
        while len(labels) < len(parts):
            labels.append(self.add(PxTextNode(**self._look)))
        for label, part in zip(labels, parts, strict=True):
            label.text = part
        old[first : last + 1], self.labels[first : last + 1] = parts, labels
        self.text, self._starts = text, [0, *accumulate(len(part) + 1 for part in old)]

    def stack(self, width: float, leading: float = 0.0) -> float:
        """Wrap the labels and put each `leading` under the last. Returns their height."""
        self.restyle(width=width)
        self._tops = [0.0, *accumulate(label.local_size.y + leading for label in self.labels)]
        self._tops[-1] -= leading
        for label, top in zip(self.labels, self._tops, strict=False):
            label.y = top
        return self._tops[-1]

    @property
    def bottom(self) -> float:
        return self._tops[-1]

    def _holding(self, index: int) -> int:
        return bisect_right(self._starts, index) - 1

    def _at_height(self, y: float) -> int:
        return min(max(bisect_right(self._tops, y) - 1, 0), len(self.labels) - 1)

    def _block(self, first: int, last: int) -> PxTextBlock:
        """Some labels in a row, as one."""
        block = self.labels[first].block
        if first == last:
            return block
        text = self.text[self._starts[first] : self._starts[last + 1] - 1]
        key = (text, block.px_text_style(), block.font_size, (block.px_box[0], math.inf))
        if self._joined is None or self._joined[0] != key:
            self._joined = key, PxTextBlock.px_from_style(*key)
        return self._joined[1]

    def index_to_point(self, index: int) -> Vec2:
        at = self._holding(index)
        return self.labels[at].block.index_to_point(index - self._starts[at]) + Vec2(0.0, self._tops[at])

    def point_to_index(self, point: tuple[float, float]) -> int:
        at = self._at_height(point[1])
        return self._starts[at] + self.labels[at].block.point_to_index((point[0], point[1] - self._tops[at]))

    def move_caret(self, index: int, motion: str, x: float | None = None) -> int:
        at = self._holding(index)
        first, last = max(at - 1, 0), min(at + 1, len(self.labels) - 1)
        return self._starts[first] + self._block(first, last).move_caret(index - self._starts[first], motion, x)

    def selection_boxes(self, start: int, stop: int, top: float, bottom: float) -> list[Box]:
        """Those that reach between two heights."""
        first = max(self._holding(start), self._at_height(top))
        last = min(self._holding(stop), self._at_height(bottom) + 1)  # a line break has a box only before more text
        if first > last:
            return []
        base, end, drop = self._starts[first], self._starts[last + 1] - 1, self._tops[first]
        boxes = self._block(first, last).selection_boxes(max(start, base) - base, min(stop, end) - base)
        return [(x, y + drop, w, h) for x, y, w, h in boxes if y + drop <= bottom and y + drop + h > top]
