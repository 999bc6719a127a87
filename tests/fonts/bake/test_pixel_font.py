import io
import json

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from pxengine.fonts.bake import bake_font, sampler
from pxengine.fonts.formats import load_atlas
from tests.support import ROOT
from tools import build_pixel_font as tool

DESIGN = tool.parse(tool.SOURCE.read_text(encoding="utf-8"))
REBUILD = "run tools/build_pixel_font.py"


def test_it_has_all_of_latin_1_within_its_line_and_no_two_alike():
    latin_1 = [chr(code) for code in (*range(0x20, 0x7F), *range(0xA0, 0x100))]
    assert set(latin_1) <= DESIGN.glyphs.keys()
    assert len({DESIGN.glyphs[char] for char in latin_1}) == len(latin_1) - 2  # no-break space and soft hyphen
    assert all(-tool.DESCENT <= y < tool.ASCENT for glyph in DESIGN.glyphs.values() for _, y in glyph.ink)
    assert len({DESIGN.glyphs[digit].width for digit in "0123456789"}) == 1


@pytest.mark.parametrize("px", [8, 512])
def test_the_shipped_atlas_draws_the_source_pixel_for_pixel_with_square_corners(px):
    atlas, zoom = load_atlas(tool.SHIPPED / "pixel.json"), px // 8
    assert list(map(chr, atlas.glyphs["codepoint"])) == sorted(DESIGN.glyphs), REBUILD
    # Wrong corners show in the screen pixels on either side of each grid line.
    within = np.unique(np.clip([0, 1, 3, zoom // 2, zoom - 4, zoom - 2, zoom - 1], 0, zoom - 1)) + 0.5
    for glyph in atlas.glyphs:
        drawing = DESIGN.glyphs[chr(glyph["codepoint"])]
        assert glyph["advance"] * 8 == drawing.width + 1
        if drawing.ink:
            xs, ys = np.arange(-1, drawing.width + 1), np.arange(-11, 3)
            expected = np.array([[(x, -1 - y) in drawing.ink for x in xs] for y in ys])
            drawn = sampler.coverage(
                atlas, glyph, px, *((cells[:, None] * zoom + within).ravel() for cells in (xs, ys))
            )
            error = abs(drawn - np.kron(expected, np.ones((len(within),) * 2)))
            assert error.max() < (0.05 if px == 8 else 0.5), chr(glyph["codepoint"])


def test_the_built_files_match_the_source(tmp_path):
    built, kept = TTFont(io.BytesIO(tool.build_ttf(DESIGN))), TTFont(ROOT / "fonts" / "pixel.ttf")
    assert built.getBestCmap() == kept.getBestCmap() and built["hmtx"].metrics == kept["hmtx"].metrics, REBUILD
    assert all(built["glyf"][name] == kept["glyf"][name] for name in built.getGlyphOrder()), REBUILD
    (tmp_path / "pixel.ttf").write_bytes(tool.build_ttf(DESIGN))
    fresh = bake_font(tmp_path / "pixel.ttf", tmp_path / "pixel", **tool.BAKE)
    made, shipped = (json.loads(file.read_bytes()) for file in (fresh.files[0], tool.SHIPPED / "pixel.json"))
    del made["pxengine"]["crc32"], shipped["pxengine"]["crc32"]  # drivers round a texel differently here and there
    assert made == shipped, REBUILD
    for name in ("pixel.json", "pixel.png"):
        assert (ROOT / "fonts" / name).read_bytes() == (tool.SHIPPED / name).read_bytes(), REBUILD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 2", "version 1"),
        ("\nglyphs 2 a b\n# #\n#", "line 2: every row"),
        ("glyphs 2 a\n#\n##", "equally wide"),
        ("glyphs 1 a a\n# #", "twice"),
        ("glyph 1 a", "expected glyphs"),
    ],
)
def test_mistakes_in_the_source_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        tool.parse(text)
