import dataclasses
import itertools
import json

import freetype
import numpy as np
import pytest
import uharfbuzz as hb
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pxengine.core.errors import PxAssetError
from pxengine.fonts.bake import bake_font, kerning, pages, review
from pxengine.fonts.face import FontFile
from pxengine.fonts.formats import load_atlas, probe
from tests.support import ROOT, data, system_font

PIXEL = ROOT / "fonts" / "pixel.ttf"


def pairs_of(font, chars):
    gids = {ord(char): font.hb_font.get_nominal_glyph(ord(char)) for char in chars}
    return {(chr(a), chr(b)): ems for a, b, ems in kerning.pairs(font, gids, lambda *_: None)}


def test_gpos_kerning_is_that_of_shaping_each_pair(inter):
    font, chars = FontFile.open(inter, variations={"wght": 700}), "AVTYLfiore.,-1479 ГоΑΥ"
    found = pairs_of(font, chars)
    assert len(found) > 50 and ("Г", "о") in found
    for a, b in itertools.product(chars, repeat=2):
        buffer = hb.Buffer()
        buffer.add_str(a + b)
        buffer.guess_segment_properties()
        buffer.script = buffer.script or "Latn"
        hb.shape(font.hb_font, buffer, {"calt": False, "liga": False, "ccmp": False})
        nominal = font.hb_font.get_glyph_h_advance(buffer.glyph_infos[0].codepoint)
        one_script = len({kerning.script_of(ord(a)), kerning.script_of(ord(b))} - {None}) < 2
        assert found.get((a, b), 0) * font.upem == (buffer.glyph_positions[0].x_advance - nominal) * one_script


@pytest.mark.parametrize("drop", [(), ("GPOS",)], ids=["gpos", "kern-table"])
def test_kerning_equals_what_msdf_atlas_gen_exports(drop, tmp_path):
    from fontTools.ttLib import TTFont

    font = TTFont(system_font("DejaVuSans.ttf"))
    for table in drop:
        del font[table]
    font.save(tmp_path / "font.ttf")
    theirs = json.loads(data("atlases/dejavu-msdf.json").read_text())["kerning"]
    expected = {(chr(pair["unicode1"]), chr(pair["unicode2"])): pair["advance"] for pair in theirs}
    assert pairs_of(FontFile.open(tmp_path / "font.ttf"), map(chr, range(32, 127))) == expected


def test_named_characters_must_exist_unless_allowed(inter, tmp_path):
    with pytest.raises(PxAssetError, match=r"U\+4E2D 中, U\+6587 文.*allow-missing"):
        bake_font(inter, tmp_path / "a", chars="A中文")
    with pytest.raises(PxAssetError, match=r"U\+0410"):
        bake_font(PIXEL, tmp_path / "a", charset="ascii,cyrillic")
    with pytest.raises(PxAssetError, match="nothing to bake"):
        bake_font(inter, tmp_path / "a", chars=" 中", allow_missing=True)
    assert not list(tmp_path.iterdir())
    result = bake_font(inter, tmp_path / "a", chars="A中文\n\t", allow_missing=True)
    assert (result.missing, result.characters) == (["中", "文"], "A")


def test_gaps_in_a_range_are_reported_but_not_fatal(tmp_path):
    result = bake_font(PIXEL, tmp_path / "a", charset="U+2190-2194")
    assert (result.characters, result.missing) == ("←↑→↓", ["↔"])


def test_colour_glyphs_are_missing_rather_than_blank(inter, tmp_path):
    with pytest.raises(PxAssetError, match=r"U\+1F600.*Colour glyphs"):
        bake_font([inter, system_font("NotoColorEmoji.ttf")], tmp_path / "a", chars="A😀")


def test_a_chain_takes_each_character_from_the_first_font_that_has_it(inter, tmp_path):
    result = bake_font([PIXEL, inter], tmp_path / "a", chars="TaГо", instance="Bold", verify=True)
    atlas = load_atlas(result.files[0])
    assert [font.name for font in result.fonts] == ["Px Pixel Regular", "Inter Bold"]
    assert (atlas.glyphs["advance"][:2].tolist(), atlas.metrics.line_height) == ([6 / 8, 5 / 8], 1.5)
    kerned = {(result.characters[left], result.characters[right]) for left, right, _ in atlas.kerning.tolist()}
    assert {("T", "a"), ("Г", "о")} <= kerned and not any((a < "Г") != (b < "Г") for a, b in kerned)
    assert min(score.soft_iou for score in result.scores) > 0.99
    with pytest.raises(ValueError, match=r"no axis 'weight'.*wght"):
        bake_font([PIXEL, inter], tmp_path / "a", variations={"weight": 700})


def test_several_pages_hold_the_same_glyphs_and_replace_earlier_ones(inter, tmp_path):
    def tiles(result):
        atlas = load_atlas(result.files[0])
        assert sorted(tmp_path.iterdir()) == sorted(result.files)
        return [probe.tile_of(atlas.pages, glyph).tolist() for glyph in atlas.glyphs]

    single = tiles(bake_font(inter, tmp_path / "a", charset="digits"))
    split = bake_font(inter, tmp_path / "a", charset="digits", page_size=128)
    assert [file.name for file in split.files[:3]] == ["a.json", "a.0.png", "a.1.png"]
    assert tiles(split) == single == tiles(bake_font(inter, tmp_path / "a.json", charset="digits"))


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40)), min_size=1, max_size=60), st.integers(41, 200))
def test_packing_keeps_every_sprite_whole(sizes, page_size):
    sprites = [pages.Sprite(np.full((h, w, 4), n, np.uint8), ()) for n, (w, h) in enumerate(sizes, 1)]
    pictures, places = pages.pack(sprites, page_size)
    assert len({page.shape for page in pictures}) == 1 and max(pictures[0].shape[:2]) <= page_size
    for n, ((w, h), (page, x, y)) in enumerate(zip(sizes, places, strict=True), 1):
        around = pictures[page][y : y + h + 1, x : x + w + 1, 0]
        assert (around == n).sum() == np.count_nonzero(around) == w * h


def test_the_survey_finds_pixel_grids_and_thin_strokes(inter, tmp_path):
    def found(font, **options):
        return bake_font(font, tmp_path / "a", charset="U+41-5A", size=16, **options).fonts[0]

    assert (found(PIXEL).pixel_grid, found(inter).pixel_grid) == (8, None)
    assert found(inter, variations={"wght": 100}).recommended_size > 64 > found(inter).recommended_size
    auto = bake_font(
        inter, tmp_path / "a", chars="aeg&", variations={"wght": 100}, size="auto", pxrange="auto", verify=True
    )
    assert auto.size == auto.fonts[0].recommended_size and auto.pxrange >= auto.size / 8
    assert not any(score.holes or score.specks for score in auto.scores)
    assert found(data("real/fonts/silkscreen/Silkscreen-Regular.ttf")).pixel_grid == 8


def test_verify_sees_a_planted_hole_and_a_planted_speck(inter, tmp_path):
    atlas, face = load_atlas(bake_font(inter, tmp_path / "a", chars="L").files[0]), freetype.Face(str(inter))

    def score_with(row, column, value):
        damaged = dataclasses.replace(atlas, pages=[atlas.pages[0].copy()])
        probe.tile_of(damaged.pages, atlas.glyphs[0])[row, column] = value
        found = review.score(damaged, atlas.glyphs[0], face, face.get_char_index("L"))
        return found.holes > 0, found.specks > 0

    assert [score_with(0, 0, 0), score_with(20, 8, 0), score_with(20, 25, 255)] == [(0, 0), (1, 0), (0, 1)]


def test_the_preview_shows_text_up_to_256_px(inter, tmp_path):
    result = bake_font(inter, tmp_path / "a", chars="I", preview=True)
    assert result.files[-1].name == "a.preview.png"
    inked = (np.asarray(Image.open(result.files[-1]).convert("L"))[:, 70:] > 100).any(axis=1)
    heights = [len(list(run)) for on, run in itertools.groupby(inked) if on]
    assert heights[0] == pytest.approx(8 * 0.727, abs=1) and max(heights) == pytest.approx(256 * 0.727, abs=1)


def test_baking_arabic_says_to_ship_the_font(inter, tmp_path, caplog):
    bake_font(inter, tmp_path / "a", chars="aЖ")
    assert not caplog.text
    bake_font(system_font("DejaVuSans.ttf"), tmp_path / "a", chars="سلام")
    assert "Arabic" in caplog.text and "Ship the font file" in caplog.text


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": 0}, ValueError, "size"),
        ({"size": "big"}, TypeError, "size"),
        ({"pxrange": float("nan")}, ValueError, "pxrange"),
        ({"type": "sdf"}, ValueError, "msdf, mtsdf"),
        ({"backend": "gpu"}, ValueError, "builtin"),
        ({"chars": ""}, ValueError, "no characters"),
        ({"chars": [65]}, TypeError, "chars"),
        ({"charset": "cyrilic"}, ValueError, "did you mean 'cyrillic'"),
        ({"page_size": 32}, ValueError, "page_size is 32"),
        ({"size": 1024, "charset": "all"}, ValueError, "the limit is"),
        ({"variations": {"wght": 5000}}, ValueError, "wght"),
        ({"preview": "look.jpg"}, ValueError, "png"),
        ({"preview": "a.png", "chars": "a"}, ValueError, "part of the atlas"),
        ({"stem": "out/"}, ValueError, "is a folder"),
        ({"font": []}, ValueError, "empty"),
        ({"font": "absent.ttf"}, PxAssetError, "no such file"),
        ({"font": __file__}, PxAssetError, "font"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(options, error, message, inter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        bake_font(**{"font": inter, "stem": "a", **options})
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_earlier_output_whole(inter, tmp_path):
    before = {file: file.read_bytes() for file in bake_font(inter, tmp_path / "a", chars="x").files}
    (tmp_path / "a.preview.png").mkdir()
    with pytest.raises(PxAssetError, match="can't be written"):
        bake_font(inter, tmp_path / "a", chars="y", preview=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()} == before


@pytest.mark.parametrize("source", ["de.json", "."])
def test_a_bake_never_replaces_the_text_that_it_reads(tmp_path, source):
    (tmp_path / "de.json").write_text('{"start": "Los"}')
    with pytest.raises(ValueError, match="would replace"):
        bake_font(PIXEL, tmp_path / "de", text_files=tmp_path / source, backend="builtin")
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"start": "Los"}']
    for _ in range(2):  # its own earlier atlas is no such text
        bake_font(PIXEL, tmp_path / "ui", text_files=tmp_path / source, backend="builtin")


def test_an_atlas_is_never_paired_with_another_bakes_picture_in_silence(tmp_path, caplog):
    """The boxes of these two letters are the same, so only the checksum can tell."""
    (atlas, page), (_, other) = (bake_font(PIXEL, tmp_path / char, chars=char).files for char in "AH")
    Image.open(page).convert("RGBA").save(page, compress_level=1)  # the same pixels
    load_atlas(atlas)
    other.replace(page)
    with pytest.raises(PxAssetError, match=r"A\.png is from another bake.*image="):
        load_atlas(atlas)
    assert not caplog.text and load_atlas(atlas, image=page).pages and "another bake" in caplog.text
