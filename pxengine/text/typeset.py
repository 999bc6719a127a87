"""Lays out many labels of one style at once: by the array path where it can, else by the shaped one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array, ranges
from pxengine.text.emit import emit
from pxengine.text.layout import lay_out, parsed
from pxengine.text.looks import Content
from pxengine.text.plain import OTHER_ALPHABETS, set_plain
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.style import TextStyle


def typeset(texts: Sequence[Content], style: TextStyle, font_size: Array, box: Array) -> Typeset:
    """Lay out `texts` at `font_size` (n,) in `box` (n, 2): pixels, infinite on an axis where a label measures itself.

    A label's records depend on the height of its box only if `style.minds_height`. Content never raises.
    """
    if not len(texts):
        return Typeset(np.empty(0, GLYPH_QUAD), np.empty(0, np.intp), np.empty((0, 2)), np.empty(0), box[:, 0] > 0, {})
    if style.markup:
        texts = [parsed(text, style) for text in texts]
    if style.direction == "rtl":
        return emit(lay_out(texts, style, font_size, box))
    if type(texts[0]) is tuple and str not in map(type, texts):
        return emit(lay_out(texts, style, font_size, box))
    result, refused = set_plain(texts, style, font_size, box, "Latn")
    if refused is None:
        return result
    foreign = {
        row: text for row in refused.nonzero()[0].tolist() if isinstance(text := texts[row], str) and not text.isascii()
    }
    for script, letter in OTHER_ALPHABETS.items() if foreign and style.chain[0].px_file else ():
        if chosen := {row: text for row, text in foreign.items() if refused[row] and letter.search(text)}:
            rows = np.array(list(chosen))
            part, left = set_plain(list(chosen.values()), style, font_size[rows], box[rows], script)
            result, refused[rows] = _merged(result, part, rows), False if left is None else left
    rows = refused.nonzero()[0]
    if len(rows):
        shaped = lay_out([texts[row] for row in rows.tolist()], style, font_size[rows], box[rows])
        result = _merged(result, emit(shaped), rows)
    return result


def _merged(plain: Typeset, shaped: Typeset, rows: Array) -> Typeset:
    """`plain`, with its empty labels `rows` taken from `shaped`."""
    if len(rows) == len(plain.counts):
        return shaped
    plain.counts[rows], plain.size[rows] = shaped.counts, shaped.size
    plain.font_size[rows], plain.elastic[rows] = shaped.font_size, shaped.elastic
    theirs = np.zeros(len(plain.glyphs) + len(shaped.glyphs), np.bool_)
    theirs[ranges(plain.counts.cumsum()[rows] - shaped.counts, shaped.counts)] = True
    glyphs = np.empty(len(theirs), "V16")  # numpy copies opaque records far faster than ones with fields
    glyphs[theirs], glyphs[~theirs] = shaped.glyphs.view("V16"), plain.glyphs.view("V16")
    plain.glyphs, plain.uses = glyphs.view(GLYPH_QUAD), None
    plain.pieces = {int(rows[label]): pieces for label, pieces in shaped.pieces.items()}
    return plain


def joined(parts: Sequence[Typeset]) -> Typeset:
    """The labels of all `parts`, in turn."""
    pieces: dict[int, Array] = {}
    known = 0
    for part in parts:
        pieces |= {known + label: records for label, records in part.pieces.items()}
        known += len(part.counts)
    glyphs = np.concatenate([part.glyphs.view("V16") for part in parts]).view(GLYPH_QUAD)
    columns = zip(*[(part.counts, part.size, part.font_size, part.elastic) for part in parts], strict=True)
    counts, size, font_size, elastic = map(np.concatenate, columns)
    return Typeset(glyphs, counts, size, font_size, elastic, pieces)
