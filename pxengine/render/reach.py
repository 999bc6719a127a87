"""Warning when an outline asks for more distance than a font's field holds. The shader clamps it."""

from __future__ import annotations

import math

import numpy as np

from pxengine.core import pieces
from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.fonts.atlas import ATLAS
from pxengine.fonts.records import COVERAGE
from pxengine.render import tables as t
from pxengine.text.material import MATERIALS

USABLE = 0.94  # of the field outside the outline, as in glyph.vert.glsl: the rest is for anti-aliasing


def warn_if_clamped(tables: t.DrawTables, rows: Array) -> None:
    """Check the labels among `rows`, each by its first glyph."""
    boxes = tables.boxes.data.take(rows)
    widths = MATERIALS.data["widths"][np.where(boxes["flags"] & t.IS_TEXT, boxes["style"], 0)]
    at = (widths[:, 0] + widths[:, 1] > 0).nonzero()[0]
    sources, em, wanted = tables.sources.take(rows[at]), boxes["unit"][at], widths[at, 0] + widths[at, 1]
    first = tables.pieces.data.take(sources["start"], mode="clip")
    ids = np.where(first["flags"] & 3 == pieces.GLYPH, first["picture"], 0)
    ids = np.where(sources["kind"] == t.GLYPHS, tables.glyphs.data["glyph"].take(sources["start"], mode="clip"), ids)
    glyphs = ATLAS.table.data.take(ids)
    held = USABLE * glyphs["range"] * glyphs["edge"] * em
    short = ((wanted > held * 1.001) & (ids != 0) & (glyphs["mode"] < COVERAGE)).nonzero()[0]
    for i in short[np.unique(glyphs["range"][short], return_index=True)[1]].tolist():
        plane, atlas = glyphs["plane"][i], glyphs["atlas"][i]
        texels = (atlas[2] - atlas[0]) / (plane[2] - plane[0])
        warn_once(
            ("outline", float(glyphs["range"][i])),
            f"an outline of {wanted[i]:g} px on {em[i]:g} px text is drawn at {held[i]:.2g} px, all that the font's "
            f"distance field holds; an atlas baked at size {texels:.0f} with "
            f"--pxrange {math.ceil(2 * wanted[i] / em[i] * texels / USABLE)} would do",
        )
