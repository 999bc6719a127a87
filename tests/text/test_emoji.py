"""Colour glyphs as they are drawn: in their own colours, at text size, whole, and in the same call as letters."""

import io

import numpy as np
import pytest
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image, ImageDraw, ImageFont, features

import pxengine as px
from tests.fonts import builder
from tests.support import render, system_font, unavailable
from tests.text.fonts import font

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467\u200d\U0001f466"
SEQUENCES = [FAMILY, "👋🏽", "👩🏿\u200d🚀", "🇧🇷", "🏳\ufe0f\u200d🌈", "#\ufe0f\u20e3", "❤\ufe0f"]


def drawn(text, fonts, size=100, **properties):
    canvas = px.PxCanvas2D(320, 170)
    canvas.root.add(px.PxRectNode(size=(4, 4)))
    label = canvas.root.add(px.PxTextNode(text, font=fonts, font_size=size, position=(20, 20), **properties))
    pixels = render(canvas)[20:, 20:, :3].astype(int)
    assert canvas.stats.draw_calls == 1
    return pixels, label.block, canvas.stats.quads - 1


def blocks(kind, folder):
    """A font whose `A` is the builder's `A` in red under its `B` in blue."""
    made = builder.make()
    if kind == "sbix":
        picture, png = Image.new("RGBA", (200, 350), "red"), io.BytesIO()
        picture.paste("blue", (50, 200, 150, 300))
        picture.save(png, "png")
        table = made.font["sbix"] = newTable("sbix")
        table.strikes[500] = Strike(ppem=500)
        glyph = Glyph(glyphName="A", graphicType="png ", imageData=png.getvalue(), originOffsetX=50)
        table.strikes[500].glyphs["A"] = glyph
    else:
        made.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
        paints = [
            {"Format": 10, "Glyph": g, "Paint": {"Format": 2, "PaletteIndex": i, "Alpha": 1}}
            for i, g in enumerate("AB")
        ]
        layers = {"Format": 1, "Layers": paints} if kind == "COLR v1" else [("A", 0), ("B", 1)]
        made.setupCOLR({"A": layers}, version=int(kind[-1]))
    return px.PxMsdfFont.load(builder.save(made, folder / "blocks.ttf"))


@pytest.mark.parametrize("size", [40, 100])
@pytest.mark.parametrize("kind", ["sbix", "COLR v0", "COLR v1"])
def test_colour_glyphs_keep_their_colours_size_and_place(kind, size, tmp_path):
    fonts = [blocks(kind, tmp_path), font("default")]
    pixels, block, _ = drawn("Ax", fonts, size, color="lime")
    red, green, blue = pixels.transpose(2, 0, 1) / 255
    baseline, (ys, xs) = block.lines[0].baseline, np.indices(red.shape) + 0.5
    for ink, area, rise in ((red + blue, 0.28, 0.35), (blue, 0.04, 0.2)):
        assert ink.sum() == pytest.approx(area * size**2, rel=0.03)
        centre = np.average(xs, weights=ink), np.average(ys, weights=ink)
        assert centre == pytest.approx((0.3 * size, baseline - rise * size), abs=0.5)
    assert not green[:, : int(0.6 * size)].any() and green.max() == 1
    faded, _, _ = drawn("Ax", fonts, size, color="lime", opacity=0.5)
    assert faded[round(baseline - 0.5 * size), round(0.3 * size)] == pytest.approx((128, 0, 0), abs=1)


@pytest.mark.parametrize("sequence", SEQUENCES, ids=ascii)
def test_a_sequence_is_one_picture_and_the_one_that_freetype_draws(sequence):
    if not features.check("raqm"):
        unavailable("Pillow can't shape text without libraqm and libfribidi")
    pixels, block, quads = drawn(sequence, [font("default"), font("NotoColorEmoji.ttf")], 109)
    assert quads == 1 and block.move_caret(0, "right") == len(sequence)
    expected, face = Image.new("RGB", (300, 150)), ImageFont.truetype(system_font("NotoColorEmoji.ttf"), 109)
    ImageDraw.Draw(expected).text((0, block.lines[0].baseline), sequence, font=face, anchor="ls", embedded_color=True)
    assert np.abs(pixels - np.array(expected))[:, :140].mean() < 5 < pixels[:, :140].mean() / 8


def test_emoji_sit_at_text_size_and_never_split_or_move_the_line():
    fonts = [font("default"), font("NotoColorEmoji.ttf")]
    pixels, block, _ = drawn("😀", fonts, 20)
    assert 20 <= pixels.any(axis=(1, 2)).sum() <= 26 and block.height == drawn("x", fonts, 20)[1].height
    narrow = px.PxTextBlock("".join(SEQUENCES), font=fonts, max_width=1)
    assert [line.text for line in narrow.lines] == SEQUENCES
