"""The array path: unwrapped labels of simple characters, all at once, by table look-ups and a running sum."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text.looks import line_box
from pxengine.text.pairs import REFUSED, SHAPE_IT, UNKNOWN, table_for
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.style import TextStyle
from pxengine.text.wrap import SLACK, TINY

Result: TypeAlias = tuple[Typeset, Array | None]

# Kerning is by script, so each has a table. Text with no letters counts as Latin.
OTHER_ALPHABETS = {"Cyrl": re.compile("[\u0400-\u0481]"), "Grek": re.compile("[\u0391-\u03c9]")}
_MANY = 2000  # glyphs; past this, naming every glyph of the table is much cheaper than naming those in use
NOT_PLAIN = chr(REFUSED)  # stands in for a label that is known to need the shaped path


def set_plain(texts: Sequence[Any], style: TextStyle, font_size: Array, box: Array, script: str) -> Result:
    """Lay out one or more labels. Also returns which of them, if any, were left empty for the shaped path."""
    font, count = style.chain[0], len(texts)
    try:
        joined = "\0" + "\0".join(texts) + "\0"
    except TypeError:  # spans among them
        return set_plain(
            [text if isinstance(text, str) else NOT_PLAIN for text in texts], style, font_size, box, script
        )
    if "\n" in joined and not (style.minds_height or style.max_lines):
        return _set_lines(texts, style, font_size, box, script)
    table = table_for(font, style.shaping, script)
    slots = joined.encode("ascii") if joined.isascii() else table.slots(joined)
    # Overlapping words: each slot with the one before it. Like every array here, it skips the opening 0.
    pairs = np.ndarray((len(slots) - 1,), "<u2", slots, 0, (1,)).astype(np.intp)
    ends = (pairs < 256).nonzero()[0]
    if len(ends) != count:
        return set_plain([text.replace("\0", NOT_PLAIN) for text in texts], style, font_size, box, script)

    refused = padded = None
    steps = table.steps.take(pairs, mode="clip")  # "clip" is the fastest, and no index needs it
    if steps[steps.argmin()] <= SHAPE_IT:
        if np.count_nonzero(unknown := steps == UNKNOWN):
            table.learn(pairs[unknown])
            steps = table.steps.take(pairs)
        odd = (steps == SHAPE_IT).nonzero()[0]
        steps[odd] = 0
        owners, spaces = ends.searchsorted(odd), pairs.take(odd) == ord(" ")
        if np.count_nonzero(spaces) and np.isfinite(table.advances[ord(" ")]):
            padded, owners = owners[spaces], owners[~spaces]
        if len(owners):
            refused = np.zeros(count, np.bool_)
            refused[owners] = True

    pen, starts = steps.cumsum(out=steps), np.zeros(count, np.intp)
    np.add(ends[:-1], 1, out=starts[1:])
    origin, inked = pen.take(starts), ends
    reach = pen.take(ends) - origin
    if padded is not None:  # these labels end in spaces, which don't count
        inked = ends.copy()
        inked[padded] = starts[padded] + [len(texts[label].rstrip(" ")) for label in padded.tolist()]
        last = inked[padded] - 1
        final = np.rint(np.nan_to_num(table.advances[pairs[last] >> 8], posinf=0) / table.unit)
        reach[padded] = (pen[last] - origin[padded] + final) * (last >= starts[padded])
    width = reach * table.unit
    if style.letter_spacing:
        spacing = style.letter_spacing / np.maximum(font_size, TINY)
        width = np.maximum(width + spacing * np.maximum(inked - starts - 1, 0), 0)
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
        if np.count_nonzero(over):
            refused = over if refused is None else refused | over

    if refused is not None and np.count_nonzero(refused) == count:
        nothing = np.empty(0, GLYPH_QUAD)
        return Typeset(nothing, np.zeros(count, np.intp), size, font_size.astype(np.float64), free, {}), refused
    pairs >>= 8
    ids = table.ids.take(pairs, mode="clip")
    if refused is not None:
        ids[refused.repeat(ends + 1 - starts)] = 0
    kept = (ids != 0).nonzero()[0]
    counts = kept.searchsorted(ends)
    counts[1:] -= counts[:-1].copy()
    align_x, align_y = style.align_point
    if align_x:
        origin += reach if align_x == 1 else reach >> 1
    glyphs, x = np.empty(len(kept), GLYPH_QUAD), pen.take(kept, mode="clip")
    x -= origin.repeat(counts)
    glyphs["y"], glyphs["glyph"] = ascent - align_y * (ascent + descent), ids.take(kept, mode="clip")
    kept -= starts.repeat(counts)
    glyphs["x"], glyphs["cluster"] = x * table.unit, kept
    if style.letter_spacing:
        glyphs["x"] += kept * spacing.repeat(counts) - (align_x * (width - reach * table.unit)).repeat(counts)
    if not style.elastic:
        free[:] = False
    uses = table.ids.copy() if len(glyphs) > _MANY else None
    return Typeset(glyphs, counts, size, font_size.astype(np.float64), free, {}, uses), refused


def _set_lines(texts: Sequence[str], style: TextStyle, font_size: Array, box: Array, script: str) -> Result:
    """Set each line as a label of its own, then stack them."""
    parts, counts = "\n".join(texts).split("\n"), np.array([text.count("\n") + 1 for text in texts])
    if script != "Latn":
        parts = [part if OTHER_ALPHABETS[script].search(part) or not part else NOT_PLAIN for part in parts]
    lines, refused = set_plain(parts, style, font_size.repeat(counts), box.repeat(counts, axis=0), script)
    first, lengths = counts.cumsum() - counts, np.fromiter(map(len, parts), np.intp, len(parts)) + 1
    offsets, pitch = lengths.cumsum() - lengths, lines.size[0, 1] * style.line_spacing
    drop = np.arange(len(parts)) - (first + (counts - 1) * style.align_point[1]).repeat(counts)
    glyphs = lines.glyphs
    glyphs["y"] += (drop * pitch).repeat(lines.counts)
    glyphs["cluster"] += (offsets - offsets.take(first).repeat(counts)).astype(np.uint32).repeat(lines.counts)
    size = np.maximum.reduceat(lines.size, first)
    size[:, 1] += (counts - 1) * pitch
    totals = np.add.reduceat(lines.counts, first)
    if refused is not None:
        refused = np.logical_or.reduceat(refused, first)
        glyphs, totals = glyphs[~refused.repeat(totals)], totals * ~refused
    return Typeset(glyphs, totals, size, font_size.astype(np.float64), lines.elastic.take(first), {}), refused
