"""The shaped path: shape, wrap, shrink or cut to fit, and place, for many labels at once."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.text.flow import Flow, plain_text
from pxengine.text.looks import PLAIN, Content
from pxengine.text.markup import parse_markup
from pxengine.text.place import Placement
from pxengine.text.spans import PxSpan
from pxengine.text.style import TextStyle
from pxengine.text.wrap import SLACK, TINY, Lines, Wrapper

_FIT_PRECISION = 0.01  # of the font size
_CUT_ATTEMPTS = 8


def parsed(content: Content, style: TextStyle) -> Content:
    """`content` with its markup read, if the style has it. Text without tags stays a string."""
    if not (style.markup and isinstance(content, str) and "[" in content) or getattr(content, "markup", 1) is False:
        return content
    source = getattr(content, "px_markup", content)  # a message, with its values escaped
    spans = tuple(parse_markup(source, style.fonts, style.images))
    return spans[0].text if len(spans) == 1 and spans[0] == PxSpan(spans[0].text) else spans


@dataclasses.dataclass(slots=True)
class Cut:
    """The characters from `start` to `stop` of a label are left out, and `mark` stands in their place."""

    start: int
    stop: int
    mark: PxSpan


class Layout(Placement):
    """A placement that knows what was cut from each label to make it fit."""

    cuts: dict[int, list[Cut]]


def lay_out(contents: Sequence[Content], style: TextStyle, font_size: Array, box: Array) -> Layout:
    """Lay out one or more labels whose markup has been read. `box` is in pixels."""
    font_size = np.maximum(font_size, TINY)
    wrapper = Wrapper(Flow(contents, style, font_size))
    if style.min_font_size is None:
        drawn_size, breaks = font_size, _wrapped(wrapper, font_size, box)[0]
    else:
        drawn_size, breaks = _fit(wrapper, font_size, np.minimum(font_size, max(style.min_font_size, TINY)), box)
    lines = wrapper.lines(breaks)
    cuts: dict[int, list[Cut]] = {}
    if style.cuts or style.max_lines:
        wrapper, lines, cuts = _shorten(contents, wrapper, lines, font_size, (box + SLACK) / drawn_size[:, None])
    layout = Layout(wrapper.flow, lines, drawn_size, box)
    layout.cuts = cuts
    return layout


def _wrapped(wrapper: Wrapper, font_size: Array, box: Array) -> tuple[Array, Array]:
    return wrapper.breaks((box[:, 0] + SLACK) / font_size) if wrapper.flow.style.wrap else (NO_ROWS, NO_ROWS)


def _fit(wrapper: Wrapper, most: Array, least: Array, box: Array) -> tuple[Array, Array]:
    """The largest size at which each label fits its box with no word split, and its line breaks there."""
    max_lines = wrapper.flow.style.max_lines or np.inf

    def attempt(size: Array) -> Array:
        """The largest size for the lines as they break at `size`; 0 if they won't do at all."""
        breaks, split = _wrapped(wrapper, size, box)
        lines = wrapper.lines(breaks)
        room: Array = (box / np.maximum(lines.size, 1e-12)).min(axis=1, where=lines.size > 0, initial=np.inf)
        room[split], room[np.diff(lines.first) > max_lines] = 0, 0
        return room

    low, high, size = least.astype(np.float64), most.astype(np.float64), most
    while True:
        room = attempt(size)
        high = np.where(room >= size * (1 - 1e-9), high, size)
        low = np.maximum(low, np.minimum(room, high))  # the same lines fit at any size up to `room`
        if not wrapper.flow.style.wrap or (high - low <= _FIT_PRECISION * low).all():
            return low, _wrapped(wrapper, low, box)[0]
        size = np.sqrt(low * high)


def _shorten(
    contents: Sequence[Content], wrapper: Wrapper, lines: Lines, font_size: Array, room: Array
) -> tuple[Wrapper, Lines, dict[int, list[Cut]]]:
    """Leave out the lines that don't fit, and the ends of those too long, and lay out what remains."""
    flow, style = wrapper.flow, wrapper.flow.style
    number = np.arange(len(lines.end)) - lines.first.take(lines.label)
    shown = number < (style.max_lines or np.inf)
    if style.cuts:
        shown &= (lines.baseline + lines.descent <= room[lines.label, 1]) | (number == 0)
    shown &= number < np.minimum.reduceat(np.where(shown, len(shown), number), lines.first[:-1]).take(lines.label)
    final = shown & ~np.append(shown[1:], True)  # the last that shows, with more after it
    marked = final & (wrapper.solid_end.take(flow.first[1:]).take(lines.label) > lines.end) & style.cuts
    if style.cuts and not style.wrap:
        marked |= shown & (lines.width > room[lines.label, 0])
    chosen = (final | marked).nonzero()[0]
    if not len(chosen):
        return wrapper, lines, {}

    labels, heads = lines.label[chosen], lines.start[chosen].tolist()
    stops = flow.paragraph_ends[lines.paragraph[chosen]]
    bases = flow.starts[flow.first[labels]].tolist()
    resumes = flow.starts[np.where(final[chosen], flow.first[labels + 1] - 1, stops)].tolist()
    widths, ends, stops = room[labels, 0], lines.end[chosen].tolist(), stops.tolist()
    marks = [PLAIN] * len(chosen)
    for at in marked[chosen].nonzero()[0].tolist():
        last = max(heads[at], wrapper.fitting_end(heads[at], stops[at], widths[at]) - 1)
        marks[at] = _ellipsis(flow, last)
    mark_flow = Flow([(mark,) for mark in marks], style, font_size[labels])
    reserved = np.add.reduceat(mark_flow.advance, mark_flow.first[:-1])

    # Lines before a cut keep their breaks, and the cut line takes all of its paragraph that it can.
    kept = (lines.wrapped & shown & ~final).nonzero()[0]
    owners = lines.label[kept]
    offsets = flow.starts[lines.start[kept + 1]] - flow.starts[flow.first[owners]]
    for at in marked[chosen].nonzero()[0].tolist():
        ends[at] = wrapper.fitting_end(heads[at], stops[at], widths[at] - reserved[at])
    for _ in range(_CUT_ATTEMPTS):
        cuts: dict[int, list[Cut]] = {}
        for at, label in enumerate(labels.tolist()):
            cut = Cut(int(flow.starts[ends[at]]) - bases[at], resumes[at] - bases[at], marks[at])
            cuts.setdefault(label, []).append(cut)
        rest = [without(content, cuts[at]) if at in cuts else content for at, content in enumerate(contents)]
        short = Wrapper(Flow(rest, style, font_size))
        starts = short.flow.starts
        result = short.lines(starts.searchsorted(starts[short.flow.first[owners]] + offsets))
        # Beside the mark, a letter may kern differently or take a wider final form.
        excess = result.width[result.first[labels] + number[chosen]] - widths
        over = marked[chosen] & (excess > 0) & (np.array(ends) > heads)
        if not over.any():
            break
        for at in over.nonzero()[0].tolist():
            ends[at] = wrapper.shorter_end(heads[at], ends[at])
    return short, result, cuts


def _ellipsis(flow: Flow, grapheme: int) -> PxSpan:
    """The mark, in the style of `grapheme`."""
    look, text = flow.looks[int(flow.look[grapheme])], flow.style.ellipsis
    if not isinstance(text, str):
        text = "…" if any(font.has("…") for font in look.chain) else "..."
    return dataclasses.replace(look.span, text=text, image=None, link=None, ruby=None, pause=None)


def without(content: Content, cuts: list[Cut]) -> Content:
    """`content` after `cuts`, which ascend."""
    if isinstance(content, str):
        starts = [0, *(cut.stop for cut in cuts)]
        parts = [content[start : cut.start] + cut.mark.text for start, cut in zip(starts, cuts, strict=False)]
        return "".join(parts) + content[starts[-1] :]
    spans, waiting, offset = [], [Cut(len(plain_text(content)) + 1, 0, PLAIN), *cuts[::-1]], 0
    resume = 0
    for span in content:
        stop = offset + len(span.text)
        while True:
            cut = waiting[-1]
            if text := span.text[max(0, resume - offset) : max(0, cut.start - offset)]:
                spans.append(span if text == span.text else dataclasses.replace(span, text=text))
            if cut.start > stop:
                break
            spans.append(cut.mark)
            resume = waiting.pop().stop
        offset = stop
    return tuple(spans)
