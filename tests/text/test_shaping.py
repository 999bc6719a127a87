"""Scripts, fallback, emoji and the run cache."""

import gc
import subprocess
import weakref

import numpy as np
import pytest
from PIL import Image, ImageFilter

import pxengine as px
from pxengine.core import pieces
from pxengine.text import shaping
from pxengine.text.looks import line_box
from tests.support import program, system_font
from tests.text.fonts import columns, font, harfbuzz, set_all

SAMPLES = {
    "NotoSerif-Regular.ttf": "The office AVAToy: fjord, e\u0301\u0323 Việt",
    "NotoSansArabic-Regular.ttf": "السَّلَامُ عَلَيْكُمْ يا عالم لا إله",
    "NotoSansHebrew-Regular.ttf": "שָׁלוֹם עוֹלָם בְּרֵאשִׁית",
    "NotoSansDevanagari-Regular.ttf": "नमस्ते दुनिया क्षत्रिय किताब र्कि",
    "NotoSansThai-Regular.ttf": "สวัสดีชาวโลก น้ำ ที่นี่ ญู",
    "NotoSansCJK-Regular.ttc": "你好，世界。「中文」排版",
}


def ids(face, text):
    return face.px_glyphs.ids(face.px_glyphs.lookup(np.array([ord(char) for char in text]))).tolist()


@pytest.mark.parametrize("name", SAMPLES)
def test_glyphs_and_positions_equal_harfbuzz(name, caplog):
    result, (expected, width) = set_all([SAMPLES[name]], font=font(name)), harfbuzz(font(name), SAMPLES[name])
    expected[:, 2] += line_box(font(name))[0]
    np.testing.assert_allclose(columns(result.glyphs)[:, :3], expected, atol=1e-5)
    assert result.size[0, 0] == pytest.approx(width)
    assert not caplog.records


@pytest.mark.parametrize("name", SAMPLES)
def test_pictures_match_pango(name, tmp_path):
    face, text, saved = font(name), SAMPLES[name], tmp_path / "pango.png"
    family = face.px_file.hb_font.face.get_name(1)
    options = ["-q", "--hinting=none", "--antialias=gray", "--subpixel-positions", "--hint-metrics=off", "--margin=20"]
    subprocess.run(
        [program("pango-view"), *options, f"--font={family} 64px", f"--text={text}", "-o", saved], check=True
    )
    theirs = Image.open(saved).convert("L")
    canvas = px.PxCanvas2D(*theirs.size)
    canvas.root.add(px.PxTextNode(text, font=face, font_size=64, color="black", position=(20, 20)))
    with px.PxOffscreen(*theirs.size) as target:
        ours = Image.fromarray(target.render(canvas, clear="white")).convert("L")
    # Pango rounds its baseline, so compare within a pixel: neither has ink that the other has nothing near.
    for one, other in (ours, theirs), (theirs, ours):
        ink, bare = np.asarray(one) < 64, np.asarray(other.filter(ImageFilter.MinFilter(3))) > 224
        assert ink.sum() > 2000 and not (ink & bare).any()


def test_features_and_language_reach_harfbuzz():
    face = font("NotoSerif-Regular.ttf")
    for text, options in ("fine", {"features": {"smcp": 1}}), ("бгдпт", {"language": "sr"}):
        result = set_all([text], font=face, **options).glyphs["glyph"].tolist()
        assert result == harfbuzz(face, text, **options)[0][:, 0].tolist()
        assert result != set_all([text], font=face).glyphs["glyph"].tolist()


def test_mixed_directions_are_reordered_and_brackets_mirrored():
    face = font("DejaVuSans.ttf")
    glyphs = np.sort(set_all(["ab (cd) אב (גד) 12"], font=face, direction="rtl").glyphs, order="x")
    assert glyphs["glyph"].tolist() == ids(face, "12(דג)באab(cd)")


def test_each_wrapped_line_is_reordered_by_itself():
    block = px.PxTextBlock("אבג דהו זחט", font=font("DejaVuSans.ttf"), max_width=60)
    assert [line.text for line in block.lines] == ["אבג דהו", "זחט"]
    assert [line.x + line.width for line in block.lines] == pytest.approx([60, 60])
    assert block.index_to_point(0).x == pytest.approx(60)


def test_colour_changes_do_not_unjoin_arabic():
    face = font("NotoSansArabic-Regular.ttf")
    whole = sorted(harfbuzz(face, "سلم")[0][:, 0])
    for middle in px.PxSpan("ل", color="red"), px.PxSpan("ل", font_size=30):
        assert sorted(set_all([(px.PxSpan("س"), middle, px.PxSpan("م"))], font=face).pieces[0]["picture"]) == whole


def test_letter_spacing_leaves_arabic_joined():
    face = font("NotoSansArabic-Regular.ttf")
    assert px.PxTextBlock("سلام", font=face, letter_spacing=3).width == px.PxTextBlock("سلام", font=face).width


def test_a_chain_picks_a_font_for_each_grapheme(caplog):
    latin, thai, han = font("default"), font("NotoSansThai-Regular.ttf"), font("NotoSansCJK-Regular.ttc")
    result = set_all(["aก中b"], font=[latin, thai, han])
    assert result.glyphs["glyph"].tolist() == ids(latin, "a") + ids(thai, "ก") + ids(han, "中") + ids(latin, "b")
    # The first font has the letter but not the mark, so both come from the second.
    serif = font("NotoSerif-Regular.ttf")
    assert set_all(["x\u0363"], font=[font("pixel"), serif]).glyphs["glyph"].tolist() == ids(serif, "x\u0363")
    assert not caplog.records


def test_missing_glyphs_are_boxes_with_one_warning(caplog):
    assert set_all(["a中", "文"]).counts.tolist() == [2, 1]
    set_all(["字"])
    assert len(caplog.records) == 1
    assert "U+4E2D" in caplog.text and "system_fallback=True" in caplog.text


def test_system_fallback(caplog):
    font("NotoSansCJK-Regular.ttc")
    box = font("default").px_glyphs.ids(np.array([0]))[0]
    assert box not in set_all(["中文 سلام 😀"], system_fallback=True).glyphs["glyph"]
    assert not caplog.records


@pytest.mark.parametrize(
    "emoji",
    ["😀", "👨‍👩‍👧‍👦", "👍🏽", "🇯🇵", "❤️", "1️⃣", "⚡", "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"],
)
def test_emoji_are_whole_in_colour_and_at_text_size(emoji):
    plain, color = font("DejaVuSans.ttf"), font("NotoColorEmoji.ttf")
    block = px.PxTextBlock(f"a{emoji}1", font=[plain, color], font_size=20)
    assert block.px_typeset().glyphs["glyph"].tolist() == [
        *ids(plain, "a"),
        *harfbuzz(color, emoji)[0][:, 0],
        *ids(plain, "1"),
    ]
    assert block.height == px.PxTextBlock("a", font=plain, font_size=20).height
    assert 18 < block.lines[0].quads[1, 3] < 26


def test_a_text_selector_asks_for_the_plain_glyph():
    plain = font("DejaVuSans.ttf")
    assert set_all(["⚡\ufe0e"], font=[font("NotoColorEmoji.ttf"), plain]).glyphs["glyph"].tolist() == ids(plain, "⚡")


def test_layered_colour_glyphs_become_coloured_pieces():
    face = font("real/fonts/bungee-color/BungeeColor-Regular_colr_Windows.ttf")
    layers = face.px_glyphs.layers(face.px_glyphs.lookup(np.array([ord("A")]))[0])
    result = set_all(["", "A"], font=face)
    assert result.counts.tolist() == [0, 0]
    assert result.pieces[1]["picture"].tolist() == face.px_glyphs.ids(np.array([glyph for glyph, _ in layers])).tolist()
    assert result.pieces[1]["color"].copy().view("u1").reshape(-1, 4).tolist() == [list(tint) for _, tint in layers]
    assert (result.pieces[1]["flags"] == pieces.GLYPH | pieces.OWN_COLOR).all()


def test_a_baked_atlas_kerns_composes_and_lends_its_space(caplog):
    baked, file = font("atlases/dejavu-msdf.json"), font("DejaVuSans.ttf")
    for text in "AVATAR To", "A\xa0B\u200b":
        assert px.PxTextBlock(text, font=baked).width == pytest.approx(px.PxTextBlock(text, font=file).width, abs=0.02)
    assert set_all(["e\u0301"], font=font("pixel")).glyphs["glyph"].tolist() == ids(font("pixel"), "é")
    assert not caplog.records


def test_arabic_in_a_baked_atlas_says_to_ship_the_font(tmp_path, caplog):
    px.bake_font(system_font("DejaVuSans.ttf"), tmp_path / "arabic", size=16, chars="سلام", backend="builtin")
    face = px.PxMsdfFont.load(tmp_path / "arabic.json")
    caplog.clear()
    glyphs = np.sort(set_all(["سلام", "لام"], font=face).glyphs[:4], order="x")
    assert glyphs["glyph"].tolist() == ids(face, "مالس")
    assert len(caplog.records) == 1 and "Ship the font file" in caplog.text


def test_runs_are_cached_within_a_bound(monkeypatch):
    cache = shaping.RunCache(40_000)
    monkeypatch.setattr(shaping, "RUNS", cache)
    face = font("NotoSansHebrew-Regular.ttf")
    for length in range(1, 100):
        set_all(["שלום", "א" * length], font=face)
        assert sum(map(len, cache._runs.values())) < cache.bytes <= 40_000
    assert cache.misses == 100  # the run in constant use was never dropped
    set_all(["א"], font=face)
    assert cache.misses == 101


def test_typesetting_does_not_keep_a_font_alive():
    face = px.PxMsdfFont.load(system_font("DejaVuSans.ttf"))
    set_all(["plain", "office"], font=face)
    alive = weakref.ref(face)
    gc.disable()
    try:
        del face
        assert alive() is None
    finally:
        gc.enable()
