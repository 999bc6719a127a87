"""Setting one label without the array passes of `text.typeset`, whose fixed cost is that of fifty short labels."""

from __future__ import annotations

from itertools import accumulate
from math import inf

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array
from pxengine.kernel.shaped_lines import set_lines
from pxengine.kernel.typesetting import plain_glyphs
from pxengine.text.content import Verbatim
from pxengine.text.emit import paint_of
from pxengine.text.flow import plain_text
from pxengine.text.looks import Content, line_box
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.spans import PxSpan
from pxengine.text.style import TextStyle
from pxengine.text.unicode import segment


def typeset_one(content: Content, style: TextStyle, font_size: float, width: float, height: float) -> Typeset | None:
    """For content whose markup has been read. None unless the kernel can set its text, and its spans only paint."""
    if not (isinstance(content, str) or all(map(_only_paints, content))):
        return None
    text = Verbatim(plain_text(content))
    if found := plain_glyphs(style, text, font_size, width, height):
        glyphs, size = found
    elif found := set_lines(style, text, font_size, width, height):
        glyphs, size = np.frombuffer(found[0], GLYPH_QUAD), found[1:3]
    else:
        return None
    painted = {}
    if not isinstance(content, str):
        if (records := _painted(glyphs, content, text)) is None:
            return None
        glyphs, painted = glyphs[:0], {0: records}
    elastic = style.elastic and width == inf and (height == inf or not style.minds_height)
    counts, sizes, ems, stretches, baselines = (
        np.array([each]) for each in (len(glyphs), size, font_size, elastic, line_box(style.chain[0])[0])
    )
    return Typeset(glyphs, counts, sizes, ems, stretches, painted, baselines)


def _only_paints(span: PxSpan) -> bool:
    reshapes = span.font or span.font_size or span.bold or span.italic or span.script or span.ruby is not None
    return not (reshapes or span.underline or span.strike or span.highlight or span.image is not None)


def _painted(glyphs: Array, spans: tuple[PxSpan, ...], text: str) -> Array | None:
    """The glyphs as pieces. None if a span starts inside a grapheme or a ligature, which must be shaped apart."""
    shown = [span for span in spans if span.text]
    offsets = list(accumulate([len(span.text) for span in shown[:-1]]))
    starts, clusters = segment.grapheme_starts(text), glyphs["cluster"]
    firsts, opened = starts.searchsorted(offsets), set(clusters.tolist())
    for offset, first in zip(offsets, firsts.tolist(), strict=True):
        if first == len(starts) or starts[first] != offset or not (first in opened or text[offset].isspace()):
            return None
    paints = np.array([paint_of(span) for span in shown], np.uint32).reshape(-1, 2)
    colors, flags = paints.take(firsts.searchsorted(clusters, "right"), axis=0).T
    records = np.zeros(len(glyphs), pieces.PIECE)
    records["axes"], records["picture"], records["cluster"] = (1, 0, 0, 1), glyphs["glyph"], clusters
    records["origin"][:, 0], records["origin"][:, 1] = glyphs["x"], glyphs["y"]
    records["color"], records["flags"] = colors, flags | pieces.GLYPH
    return records
