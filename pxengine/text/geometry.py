"""One laid-out label in pixels: lines, carets, selections and links."""

from __future__ import annotations

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from pxengine.core.arrays import Array, distinct
from pxengine.fonts.atlas import ATLAS
from pxengine.text import traits
from pxengine.text.emit import image_boxes, keyed, marks_of
from pxengine.text.layout import Layout
from pxengine.text.unicode import segment

Box: TypeAlias = tuple[float, float, float, float]  # x, y, width, height


class Geometry:
    """Points are pixels from the top left of the label's box. Indices count characters of `text`, the uncut text.

    Inside, a caret is the grapheme that it stands before.
    """

    def __init__(self, layout: Layout, text: str) -> None:
        self.layout, self.text, self.em = layout, text, float(layout.font_size[0])
        self._starts, lines = layout.flow.starts, layout.lines
        self.lines: tuple[Any, ...] | None = None  # a block's line objects, once asked for
        self.size: Array = lines.size[0] * self.em
        self._origin = np.where(np.isinf(layout.box[0]), self.size, layout.box[0]) * layout.flow.style.align_point
        self.left: Array = layout.left * self.em + self._origin[0]  # these four are by line
        self.baseline: Array = layout.baseline * self.em + self._origin[1]
        self.top: Array = self.baseline - lines.ascent * self.em
        self.height: Array = (lines.ascent + lines.descent) * self.em

    @cached_property
    def _offsets(self) -> Array:
        """By caret: its index. All carets in an ellipsis but the one after it are at the start of the cut."""
        offsets, shift = np.arange(len(self.layout.flow.text) + 1), 0
        if cuts := self.layout.cuts.get(0):
            steps = np.ones(len(offsets), np.intp)
            steps[0] = 0
            for cut in cuts:
                start, length = cut.start + shift, len(cut.mark.text)
                steps[start + 1 : start + length + 1] = 0
                steps[start + max(length, 1)] += cut.stop - cut.start
                shift += length - (cut.stop - cut.start)
            offsets = steps.cumsum()
        return offsets.take(self._starts[:-1])

    def caret(self, index: int) -> int:
        """The caret at `index`, or at the start of the grapheme or cut that holds it."""
        offsets = self._offsets
        return int(offsets.searchsorted(offsets[offsets.searchsorted(index, "right") - 1]))

    def indices(self, carets: Array | int) -> Array:
        """The inverse of `caret`."""
        return np.asarray(self._offsets[carets])

    def line_text(self, line: int) -> str:
        lines = self.layout.lines
        return self.layout.flow.text[self._starts[lines.start[line]] : self._starts[lines.end[line]]]

    def _slots(self, line: int) -> tuple[Array, Array]:
        """For each caret of a line, and the one after its last grapheme: its x, and its rank from the left.

        Where directions meet, a caret keeps to the neighbour nearer the paragraph's own level. That gives every gap
        on screen exactly one caret.
        """
        layout = self.layout
        start, stop = layout.lines.start[line : line + 2]
        x, advance, ranks = layout.x[start:stop], layout.advance[start:stop], np.arange(stop - start + 1)
        order = ranks[:-1] if layout.order is None else layout.order[start:stop] - start
        edges = np.append(x[order], x[order[-1]] + advance[order[-1]])
        if layout.level is not None:
            level, rtl, place = layout.level[start:stop], int(layout.rtl[line]), order.argsort()
            near, far = (len(order), 0) if rtl else (0, len(order))
            leading, trailing = np.append(place + (level & 1), far), np.append(near, place + 1 - (level & 1))
            ranks = np.where(np.append(level, rtl) <= np.append(rtl, level), leading, trailing)
        return edges[ranks] * self.em + self._origin[0], ranks

    def point(self, caret: int) -> tuple[float, float]:
        """The top of a caret."""
        line = self.layout.line[caret]
        return float(self._slots(line)[0][caret - self.layout.lines.start[line]]), float(self.top[line])

    def line_at(self, y: float) -> int:
        """The nearest line."""
        return int(((self.top[1:] + self.top[:-1] + self.height[:-1]) / 2).searchsorted(y, "right"))

    def nearest(self, line: int, x: float, past_end: bool = False) -> int:
        """The caret of `line` nearest to `x`. `past_end` allows the next line's first, if no space lies between."""
        lines, xs = self.layout.lines, self._slots(line)[0]
        if not (past_end and lines.end[line] == lines.start[line + 1]):
            xs = xs[:-1]
        return int(lines.start[line] + np.abs(xs - np.clip(x, xs.min(), xs.max())).argmin())

    def moved(self, caret: int, motion: str, x: float | None) -> int:
        layout, last = self.layout, self.layout.flow.count - 1
        line = int(layout.line[caret])
        start, stop = layout.lines.start[line : line + 2].tolist()
        if motion in ("home", "end"):
            return int(start if motion == "home" else stop - 1)
        if motion in ("up", "down"):
            line += 1 if motion == "down" else -1
            if not 0 <= line < len(self.top):
                return 0 if line < 0 else last
            return self.nearest(line, self.point(caret)[0] if x is None else x)
        step = 1 if motion.endswith("right") else -1
        forward = (step > 0) != layout.rtl[line]
        if motion.startswith("word"):
            words = self._words
            at = int(words.searchsorted(caret, "right") if forward else words.searchsorted(caret) - 1)
            return int(words[min(max(at, 0), len(words) - 1)])
        order = self._slots(line)[1][:-1].argsort(kind="stable")
        at = int((order == caret - start).argmax()) + step
        if 0 <= at < len(order):
            return int(start + order[at])
        neighbour = stop if forward else start - 1
        return int(neighbour) if 0 <= neighbour <= last else caret

    @cached_property
    def _words(self) -> Array:
        """The carets that start a word, or start or end a paragraph."""
        flow = self.layout.flow
        carets = self._starts.searchsorted(segment.word_starts(flow.text))
        inked = carets[flow.bits[carets] & traits.SPACE == 0]
        return distinct(np.concatenate([inked, flow.paragraph_starts, flow.paragraph_ends]))

    def _boxes(self, key: Array) -> tuple[Array, list[Box]]:
        graphemes, left, right = self.layout.stretches(key)
        line = self.layout.line[graphemes]
        columns = left * self.em + self._origin[0], self.top[line], (right - left) * self.em, self.height[line]
        return graphemes, list(zip(*(column.tolist() for column in columns), strict=True))

    def selection(self, start: int, stop: int) -> list[Box]:
        """What lies between two carets."""
        selected = np.zeros(self.layout.flow.count, np.bool_)
        selected[start:stop] = True
        return self._boxes(selected)[1]

    @cached_property
    def links(self) -> list[tuple[str, Box]]:
        flow = self.layout.flow
        graphemes, boxes = self._boxes(keyed(self.layout, lambda look: look.span.link) * self.layout.untrimmed())
        return [(flow.looks[k].span.link or "", box) for k, box in zip(flow.look[graphemes], boxes, strict=True)]

    @cached_property
    def _ink(self) -> tuple[Array, Array]:
        """The boxes of glyphs and images, and the line of each, ascending."""
        layout, marks = self.layout, marks_of(self.layout)
        faces = np.array([(face.size, face.weight, face.slant) for face in layout.flow.faces])
        size, weight, slant = faces[layout.flow.face[marks.grapheme]].T
        left, top, right, bottom = ATLAS.table.data["ink"][marks.id].T + weight * np.array([[-1], [-1], [1], [1]])
        left, right = left - slant * bottom, right - slant * top
        columns = marks.x + left * size, marks.y + top * size, (right - left) * size, (bottom - top) * size
        boxes = np.concatenate([np.column_stack(columns), np.column_stack(image_boxes(layout, layout.flow.images))])
        boxes *= self.em
        boxes[:, :2] += self._origin
        line = layout.line[np.concatenate([marks.grapheme, layout.flow.images])]
        order = np.lexsort((boxes[:, 0], line))
        boxes = boxes[order]
        boxes.flags.writeable = False
        return boxes, line[order]

    def quads(self, line: int) -> Array:
        boxes, lines = self._ink
        return boxes[lines.searchsorted(line) : lines.searchsorted(line, "right")]
