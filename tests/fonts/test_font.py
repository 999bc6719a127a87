import copy
import io
import subprocess
import sys
import threading

import numpy as np
import pytest
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

from pxengine.core.errors import PxAssetError
from pxengine.fonts import records
from pxengine.fonts.atlas import ATLAS
from pxengine.fonts.face import FontFile
from pxengine.fonts.font import PxMsdfFont
from pxengine.fonts.system import fallback_for
from tests.fonts import builder
from tests.fonts import yardstick as ys
from tests.support import ROOT, data, listed_font, system_font


def test_measuring_needs_no_gl_and_no_heavy_library():
    script = """if True:
        import sys, numpy as np
        from pxengine.fonts.font import PxMsdfFont
        font = PxMsdfFont.default()
        assert font.px_glyphs.ids(font.px_glyphs.lookup(np.array([65]))).all()
        print([name for name in ("pyglet.gl", "fontTools", "freetype", "PIL") if name in sys.modules])"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT).stdout == "[]\n"


def test_lookups_match_the_font_tables():
    font, tables = PxMsdfFont.default(), TTFont(ys.INTER)
    names = [tables.getBestCmap().get(ord(char), ".notdef") for char in "Aé Ж中\ud800\U0010ffff"]
    for _ in range(2):  # found, then remembered
        local = font.px_glyphs.lookup(ys.codes("Aé Ж中\ud800\U0010ffff"))
        assert local.tolist() == [tables.getGlyphID(name) for name in names]
        assert font.px_glyphs.advances(local).tolist() == [tables["hmtx"][name][0] / 2048 for name in names]
        assert (font.px_glyphs.ids(local) > 0).tolist() == [True, True, False, True, True, True, True]
    assert font.has("é") and font.has("Hello") and not font.has("中") and not font.has("a中")
    assert font is PxMsdfFont.default() and font.px_features == {"tnum": 1, "calt": 0}
    assert (
        font.px_glyphs.ids(font.px_glyphs.lookup(ys.codes(""))).shape
        == font.px_glyphs.advances(np.zeros(0, int)).shape
        == (0,)
    )


def test_boxes_are_known_before_any_drawing(tmp_path):
    font, made = PxMsdfFont.load(builder.save(builder.make(), tmp_path / "a.ttf")), ATLAS.tiles_made
    glyph = ys.ids_of(font, "A")[0]
    record = ATLAS.table.data[glyph].copy()
    assert record["ink"] == pytest.approx((0.1, -0.7, 0.5, 0))
    assert ATLAS.tiles_made == made
    ys.resident(font, "A")
    assert ATLAS.table.data[glyph]["plane"].tolist() == record["plane"].tolist()


def test_tiles_hold_an_outline_of_15_percent(tmp_path):
    font = PxMsdfFont.load(builder.save(builder.make(), tmp_path / "a.ttf"))
    glyph = ys.resident(font, "A")[0]
    record = ATLAS.table.data[glyph]
    grown = ((ys.sample_glyph(glyph, 200)[0][..., 3] - record["edge"]) * record["range"] + 0.15) * 200 + 0.5
    assert grown.clip(0, 1).sum() / 200**2 == pytest.approx(0.28 + 2.2 * 0.15 + np.pi * 0.15**2, rel=0.003)


@pytest.mark.parametrize("baked", [False, True])
def test_a_missing_character_is_a_hollow_box(tmp_path, baked):
    path = data("atlases/dejavu32-msdf.json") if baked else builder.save(builder.make(), tmp_path / "a.ttf")
    font = PxMsdfFont.load(path)
    drawn, _ = ys.glyph_coverage(ys.resident(font, "中")[0], 100)
    assert drawn.sum() > 800
    assert drawn[len(drawn) // 2, drawn.shape[1] // 2] == 0
    assert font.px_glyphs.advances(np.array([0]))[0] == pytest.approx(0.6)


LATIN = ys.ASCII + "ßæøðþÅÇÉñőęłŒ€§¶©®½"


@pytest.mark.parametrize(
    ("source", "weight", "text"),
    [
        (lambda: ys.INTER, 400, LATIN),
        (lambda: ys.INTER, 700, LATIN),
        (lambda: data("real/fonts/outfit/Outfit[wght].ttf"), 100, LATIN),
        (lambda: data("real/fonts/outfit/Outfit[wght].ttf"), 900, LATIN),
        (lambda: data("real/fonts/silkscreen/Silkscreen-Regular.ttf"), None, LATIN),
        (lambda: system_font("NotoSansCJK-Regular.ttc"), None, ys.han(100, 205) + "彌滕鬱"),
    ],
    ids=["Inter 400", "Inter 700", "Outfit 100", "Outfit 900", "Silkscreen", "Han"],
)
def test_generated_glyphs_match_freetype(source, weight, text):
    font = PxMsdfFont.load(source(), variations=weight and {"wght": weight})
    scores = ys.judge(font, ys.freetype_face(source(), weight), text)
    assert len(scores) >= 94
    assert [char for char, (_, flaws) in scores.items() if flaws] == []
    assert np.mean([iou for iou, _ in scores.values()]) >= 0.99


def test_dense_and_thin_glyphs_get_more_texels():
    def texels_per_em(font, char):
        glyph = ys.resident(font, char)[0]
        record = ATLAS.table.data[glyph]
        return round(np.ptp(record["atlas"][::2]) / np.ptp(record["plane"][::2]))

    han = PxMsdfFont.load(system_font("NotoSansCJK-Regular.ttc"))
    thin = PxMsdfFont.load(data("real/fonts/outfit/Outfit[wght].ttf"), variations={"wght": 100})
    assert texels_per_em(PxMsdfFont.default(), "a") == texels_per_em(han, "一") == 64
    assert texels_per_em(han, "鬱") > 64 and texels_per_em(thin, "a") > 64


@pytest.mark.parametrize("name", ["dejavu-msdf", "dejavu32-asym", "dejavu32-grid", "dejavu32-sdf", "dejavu32-ytop"])
def test_baked_tiles_are_copied_whole(name):
    font, face = PxMsdfFont.load(data(f"atlases/{name}.json")), ys.freetype_face(system_font("DejaVuSans.ttf"))
    scores = ys.judge(font, face, "AWgj@/", 128)
    assert len(scores) == 6 and min(iou for iou, _ in scores.values()) > 0.96
    file, ids = FontFile.open(system_font("DejaVuSans.ttf")), ys.ids_of(font, ys.ASCII)
    bounds = np.array([file.outline(file.hb_font.get_nominal_glyph(ord(char))).bounds for char in ys.ASCII])
    spare = (ATLAS.table.data["ink"][ids] - bounds[:, [0, 3, 2, 1]] * (1, -1, 1, -1) / file.upem) * (-1, -1, 1, 1)
    assert spare.min() > -0.006 and spare.max() < 0.08


def test_baked_kerning_and_advances():
    font, tables = PxMsdfFont.load(data("atlases/dejavu-msdf.json")), TTFont(system_font("DejaVuSans.ttf"))
    local, kern = font.px_glyphs.lookup(ys.codes("AVI中")), tables["kern"].kernTables[0].kernTable
    assert font.px_glyphs.kerning(local[:-1], local[1:]) == pytest.approx([kern["A", "V"] / 2048, 0, 0])
    assert font.px_glyphs.advances(local[:1]) == pytest.approx([tables["hmtx"]["A"][0] / 2048])
    assert font.px_file is None and font.styled(weight=700) is None and font.styled(italic=False) is font
    with pytest.raises(ValueError, match="for font files"):
        PxMsdfFont.load(data("atlases/dejavu-msdf.json"), variations={"wght": 700})


def test_the_origin_loads_the_same_font():
    for font in (PxMsdfFont.default().styled(weight=650, italic=True), PxMsdfFont.pixel()):
        again = PxMsdfFont.load(font.px_origin.source, **font.px_origin.options)
        assert (again.name, again.px_features) == (font.name, font.px_features)


def test_styles_of_a_variable_family():
    font = PxMsdfFont.default()
    bold = font.styled(weight=700)
    assert (bold.name, bold.px_features) == ("Inter Bold", font.px_features)
    assert bold is font.styled(weight=700) and font.styled() is font and font.styled(400, False) is font
    assert bold.styled(italic=True).name == "Inter Bold Italic"
    assert bold.styled(italic=True).styled(400, False).name == font.name


def test_styles_from_files_beside(tmp_path):
    for style, weight in (("Regular", 400), ("Bold", 700), ("Italic", 400)):
        builder.save(builder.make(style=style, weight=weight), tmp_path / f"{style}.ttf")
    builder.save(builder.make(family="Other", style="Bold Italic", weight=700), tmp_path / "other.ttf")
    (tmp_path / "junk.ttf").write_bytes(b"junk")
    font = PxMsdfFont.load(tmp_path / "Regular.ttf")
    assert (font.styled(weight=800).name, font.styled(italic=True).name) == ("Blocks Bold", "Blocks Italic")
    assert font.styled(weight=700, italic=True) is None
    assert font.styled(weight=300) is font


def test_installed_fonts():
    system_font("NotoSans-BoldItalic.ttf")
    font = PxMsdfFont.system("noto sans")
    assert font.name == "Noto Sans Regular" and font is PxMsdfFont.system("Noto Sans", 400)
    assert PxMsdfFont.system("Noto Sans", weight=700, italic=True).name == "Noto Sans Bold Italic"
    assert font.styled(weight=700).name == PxMsdfFont.system("Noto Sans Bold").name == "Noto Sans Bold"
    with pytest.raises(PxAssetError, match="did you mean 'Noto Sans'"):
        PxMsdfFont.system("Noto Snas")


def test_fallback_to_installed_fonts():
    for name in ("NotoColorEmoji.ttf", "NotoSansCJK-Regular.ttc", "NotoSansArabic-Regular.ttf"):
        listed_font(name)
    system_font("NotoSansSymbols2-Regular.ttf")  # has the watch as text
    assert fallback_for("ع").name == "Noto Sans Arabic Regular"
    assert fallback_for("中") is fallback_for("文") and "Sans" in fallback_for("中").name
    assert all(
        fallback_for(emoji).px_glyphs.is_color for emoji in ("😀", "❤\ufe0f", "👩\u200d🚀", "1\ufe0f\u20e3", "🇯🇵")
    )
    assert not any(fallback_for(text).px_glyphs.is_color for text in ("❤", "1", "⌚\ufe0e"))
    assert fallback_for("\U0010fff0") is None and fallback_for("\u200d") is None


def color_at(glyph, x, y):
    values, window = ys.sample_glyph(glyph, 100)
    return values[round(y * 100) - window[1], round(x * 100) - window[0]]


@pytest.mark.parametrize(
    "source",
    [
        lambda: system_font("NotoColorEmoji.ttf"),
        lambda: data("real/fonts/twemoji-smiley/twemoji_smiley-glyf_colr_1.ttf"),
    ],
    ids=["CBDT", "COLR v1"],
)
def test_emoji_are_round_yellow_and_premultiplied(source):
    font = PxMsdfFont.load(source())
    glyph = ys.resident(font, "😊")[0]
    record, (values, _) = ATLAS.table.data[glyph], ys.sample_glyph(glyph, 100)
    assert font.px_glyphs.is_color and record["mode"] == records.COLOR
    left, top, right, bottom = record["ink"]
    assert 0.9 < right - left < 1.4 and top < -0.7 and bottom > 0
    red, green, blue, alpha = color_at(glyph, (left + right) / 2, top + 0.2)
    assert red > 0.9 and green > 0.7 and blue < 0.5 and alpha == 1
    assert values[0].max() == values[:, 0].max() == 0
    assert (values[..., :3].max(axis=2) <= values[..., 3] + 0.01).all()


def test_painted_glyphs_are_upright(tmp_path):
    made = builder.make()
    layers = [
        {"Format": 10, "Glyph": g, "Paint": {"Format": 2, "PaletteIndex": i, "Alpha": 1}} for i, g in enumerate("AB")
    ]
    made.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    made.setupCOLR({"A": {"Format": 1, "Layers": layers}}, version=1)
    glyph = ys.resident(font := PxMsdfFont.load(builder.save(made, tmp_path / "a.ttf")), "A")[0]
    assert font.px_glyphs.layers(2) is None
    assert color_at(glyph, 0.3, -0.2).tolist() == [0, 0, 1, 1]
    assert color_at(glyph, 0.3, -0.5).tolist() == [1, 0, 0, 1]


def test_sbix_bitmaps(tmp_path):
    picture, png, made = Image.new("RGBA", (300, 400), (0, 255, 0, 128)), io.BytesIO(), builder.make()
    picture.paste((255, 0, 0, 255), (0, 0, 300, 200))
    picture.save(png, "png")
    table = made.font["sbix"] = newTable("sbix")
    table.strikes[500] = Strike(ppem=500)
    table.strikes[500].glyphs["A"] = Glyph(glyphName="A", graphicType="png ", imageData=png.getvalue())
    glyph = ys.resident(font := PxMsdfFont.load(builder.save(made, tmp_path / "a.ttf")), "A")[0]
    assert font.px_glyphs.is_color and ATLAS.table.data[glyph]["ink"] == pytest.approx((0, -0.8, 0.6, 0))
    assert color_at(glyph, 0.3, -0.6).tolist() == [1, 0, 0, 1]
    assert color_at(glyph, 0.3, -0.2) == pytest.approx([0, 0.5, 0, 0.5], abs=0.01)


def test_layered_glyphs_stay_outlines():
    path = data("real/fonts/bungee-color/BungeeColor-Regular_colr_Windows.ttf")
    font, tables = PxMsdfFont.load(path), TTFont(path)
    colors = [(c.red, c.green, c.blue, c.alpha) for c in tables["CPAL"].palettes[0]]
    layers = font.px_glyphs.layers(tables.getGlyphID("A"))
    assert layers == [(tables.getGlyphID(layer.name), colors[layer.colorID]) for layer in tables["COLR"]["A"]]
    ids = font.px_glyphs.ids(np.array([gid for gid, _ in layers]))
    assert (ATLAS.table.data["mode"][ids] == records.MTSDF).all()


def test_preloading_works_off_the_main_thread(monkeypatch):
    threads, outline = set(), FontFile.outline
    monkeypatch.setattr(FontFile, "outline", lambda *a: threads.add(threading.current_thread()) or outline(*a))
    font = PxMsdfFont.load_async(ys.INTER, preload="ab 1", features={"tnum": True}).result()
    assert font.preload("c").result() is font
    ATLAS.flush()
    tabular = font.px_glyphs.ids(np.array([TTFont(ys.INTER).getGlyphID("one.tf")]))
    assert ATLAS.holds(ys.ids_of(font, "abc")).all() and ATLAS.holds(tabular).all()
    assert threads and threading.main_thread() not in threads
    assert isinstance(PxMsdfFont.load_async("no such font.ttf").exception(), PxAssetError)


def test_features_are_spelled_as_on_a_label():
    for spelled in "tnum -calt", ["tnum", "-calt"], {"tnum": np.True_, "calt": 0}:
        assert PxMsdfFont.load(ys.INTER, features=spelled).px_features == {"tnum": 1, "calt": 0}


def test_calling_the_class_says_how_to_get_a_font():
    with pytest.raises(TypeError, match=r"PxMsdfFont\.load\(path\)"):
        PxMsdfFont("Inter.ttf")


def test_settings_that_hold_a_font_can_be_copied():
    font = PxMsdfFont.default()
    assert copy.deepcopy({"font": font})["font"] is copy.copy(font) is font


def test_relatives_are_found_after_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(ys.INTER.parent)
    font = PxMsdfFont.load(ys.INTER.name)
    monkeypatch.chdir(tmp_path)
    assert font.styled(italic=True).name == "Inter Italic"


def test_a_fonts_bytes_are_not_dumped_into_the_error():
    with pytest.raises(TypeError, match="expected a path") as caught:
        PxMsdfFont.load(ys.INTER.read_bytes())
    assert len(str(caught.value)) < 200
