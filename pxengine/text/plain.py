"""The array path: one-line labels of simple characters, all at once, by table look-ups and a running sum."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text.looks import line_box
from pxengine.text.pairs import REFUSED, PairTable
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.shaping import shaper_for
from pxengine.text.style import TextStyle
from pxengine.text.wrap import SLACK

NOT_PLAIN = chr(REFUSED)  # stands in for a label that is known to need the shaped path


def _steps(table: PairTable, texts: Sequence[str]) -> tuple[Array, Array]:
    """Every label's slots with a 0 after each, and the step from the slot before to each."""
    joined = "\0" + "\0".join(texts) + "\0"
    data = joined.encode("ascii") if joined.isascii() else table.slots(joined)
    pairs = np.ndarray((len(data) - 1,), "<u2", data, 0, (1,)).astype(np.intp)  # overlapping: each byte and the next
    return pairs, table.steps.take(pairs)


def set_plain(texts: Sequence[str], style: TextStyle, font_size: Array, box: Array) -> tuple[Typeset, Array | None]:
    """Lay out one or more labels. Also returns which of them, if any, were left empty for the shaped path."""
    font, count = style.chain[0], len(texts)
    shaper = shaper_for(font, style.shaping)
    table = shaper.pairs = shaper.pairs or PairTable(shaper)
    pairs, steps = _steps(table, texts)
    ends = (pairs < 256).nonzero()[0]
    if len(ends) != count:
        return set_plain([text.replace("\0", NOT_PLAIN) for text in texts], style, font_size, box)

    refused = None
    pen = steps.cumsum()
    if not math.isfinite(pen[-1]):
        if (unknown := np.isnan(steps)).any():
            table.learn(pairs[unknown])
            steps = table.steps.take(pairs)
        if len(odd := np.isinf(steps).nonzero()[0]):
            refused = np.zeros(count, np.bool_)
            refused[ends.searchsorted(odd)] = True
            steps[odd] = 0
        pen = steps.cumsum()

    starts = np.zeros(count, np.intp)
    starts[1:] = ends[:-1] + 1
    origin = pen.take(starts)
    width = pen.take(ends) - origin
    if style.letter_spacing:
        spacing = style.letter_spacing / font_size
        width = np.maximum(width + spacing * np.maximum(ends - starts - 1, 0), 0)
    ascent, descent = line_box(font)
    size = np.empty((count, 2))
    size[:, 0], size[:, 1] = width, ascent + descent

    free = box[:, 0] == np.inf
    if style.minds_height:
        free &= box[:, 1] == np.inf
    if (style.wrap or style.minds_height) and np.count_nonzero(free) < count:
        over = width * font_size > box[:, 0] + SLACK
        if style.min_font_size is not None:
            over |= (ascent + descent) * font_size > box[:, 1] + SLACK
        if over.any():
            refused = over if refused is None else refused | over

    ids = table.ids.take(pairs >> 8)
    if refused is not None:
        ids[refused.repeat(ends + 1 - starts)] = 0
    kept = (ids != 0).nonzero()[0]
    counts = kept.searchsorted(ends)
    counts[1:] -= counts[:-1].copy()
    align_x, align_y = style.align_point
    if align_x:
        origin += align_x * width
    x, cluster = pen.take(kept) - origin.repeat(counts), kept - starts.repeat(counts)
    if style.letter_spacing:
        x += cluster * spacing.repeat(counts)
        free[:] = False
    glyphs = np.empty(len(kept), GLYPH_QUAD)
    glyphs["x"], glyphs["y"] = x, ascent - align_y * (ascent + descent)
    glyphs["glyph"], glyphs["cluster"] = ids.take(kept), cluster
    return Typeset(glyphs, counts, size, font_size.astype(np.float64), free, {}), refused
