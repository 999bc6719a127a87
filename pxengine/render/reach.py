"""Warning when an outline, a glow or a blur asks for more distance than a font's field holds. The shader clamps it."""

from __future__ import annotations

import math

import numpy as np

from pxengine.core import pieces
from pxengine.core.errors import warn_once
from pxengine.fonts.atlas import ATLAS
from pxengine.fonts.records import COVERAGE
from pxengine.gpu import layouts
from pxengine.kernel.tables import DrawTables
from pxengine.text.material import MATERIALS

# As in glyph.vert.glsl.
USABLE = 0.94  # of the field outside the outline: the rest is for anti-aliasing
INWARDS = 0.75  # of that: the most that a blur takes by moving inwards


def warn_if_clamped(tables: DrawTables) -> None:
    """Check the labels that have a material, each by its first glyph."""
    sources = tables.sources.table.data
    rows = ((sources["needs"] & layouts.PAINTED != 0) & (sources["count"] != 0)).nonzero()[0]
    boxes = tables.boxes.table.data.take(rows)
    widths = MATERIALS.data["widths"][boxes["style"]]
    outline, weight, blur, glow = widths.T
    solid = outline + weight
    needs = np.stack([solid, solid + glow, np.minimum(solid + blur / 2, blur / 2 / INWARDS)])
    at = (needs.max(axis=0) > 0).nonzero()[0]
    sources, em, wanted = sources.take(rows[at]), boxes["unit"][at], needs[:, at].max(axis=0)
    first = tables.pieces.table.data.take(sources["start"], mode="clip")
    ids = np.where(first["flags"] & 3 == pieces.GLYPH, first["picture"], 0)
    plain = sources["needs"] >> layouts.NEEDS_KIND_SHIFT & 3 == layouts.GLYPH_QUADS
    ids = np.where(plain, tables.glyphs.table.data["glyph"].take(sources["start"], mode="clip"), ids)
    glyphs = ATLAS.table.data.take(ids)
    held = USABLE * glyphs["range"] * glyphs["edge"] * em
    short = ((wanted > held * 1.001) & (ids != 0) & (glyphs["mode"] < COVERAGE)).nonzero()[0]
    effects = needs[:, at].argmax(axis=0)
    for i in short[np.unique(glyphs["range"][short] + 1j * effects[short], return_index=True)[1]].tolist():
        plane, atlas = glyphs["plane"][i], glyphs["atlas"][i]
        texels = (atlas[2] - atlas[0]) / (plane[2] - plane[0])
        effect = ("an outline", "a glow", "a shadow's blur")[effects[i]]
        warn_once(
            (effect, float(glyphs["range"][i])),
            f"{effect} on {em[i]:g} px text needs {wanted[i]:.3g} px round each glyph, and is clamped to the "
            f"{held[i]:.3g} px that the font's distance field holds; an atlas baked at size {texels:.0f} with "
            f"--pxrange {math.ceil(2 * wanted[i] / em[i] * texels / USABLE)} would do",
        )
