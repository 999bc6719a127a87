"""Fonts and short cuts that the typesetting tests share."""

import functools

import numpy as np
import uharfbuzz as hb

from pxengine.fonts.font import PxMsdfFont
from pxengine.text.style import TextStyle
from pxengine.text.typeset import typeset
from tests.support import data, system_font

INF = float("inf")


@functools.cache
def font(name):
    """An installed font by file name, a file of the test data by path, or one of the engine's own."""
    if name in ("default", "pixel"):
        return getattr(PxMsdfFont, name)()
    if name == "Inter":  # with its contextual forms on
        return PxMsdfFont.load(PxMsdfFont.default().px_origin.source)
    return PxMsdfFont.load(data(name) if "/" in name else system_font(name))


def set_all(texts, size=16.0, box=(INF, INF), **options):
    return typeset(
        texts, TextStyle(**options), np.full(len(texts), size), np.tile(np.array(box, float), (len(texts), 1))
    )


def harfbuzz(face, text, features=None, language=None):
    """(atlas id, x, y) of each visible glyph, in ems and y down, and the whole advance."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.language = language or "und"
    buffer.guess_segment_properties()
    buffer.script = buffer.script or "Latn"
    own = dict(face.px_features)
    if face is PxMsdfFont.default() and not features:
        own["tnum"] = [(at, at + 1, 1) for at, char in enumerate(text) if char != "-"]
    hb.shape(face.px_file.hb_font, buffer, own | (features or {}))
    pen, glyphs, em = 0, [], face.px_file.upem
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        if glyph := face.px_glyphs.ids(np.array([info.codepoint]))[0]:
            glyphs.append((glyph, (pen + at.x_offset) / em, -at.y_offset / em))
        pen += at.x_advance
    return np.array(glyphs).reshape(-1, 3), pen / em


def columns(glyphs):
    return np.column_stack([glyphs[name] for name in ("glyph", "x", "y", "cluster")])
