import io
import random
import struct
import zipfile
import zlib

import freetype
import numpy as np
import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont

import pxengine as px
from pxengine.core.errors import PxAssetError
from pxengine.fonts.face import FontFile
from pxengine.fonts.font import PxMsdfFont
from tests.fonts import builder
from tests.fonts import yardstick as ys
from tests.support import data, render, system_font


def area(file, char):
    return file.outline(file.hb_font.get_nominal_glyph(ord(char))).area


@pytest.mark.parametrize("kind", ["glyf", "CFF ", "CFF2"])
@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_every_container_and_kind_of_outline(tmp_path, kind, flavor):
    file = FontFile.open(builder.save(builder.make(kind=kind), tmp_path / "font.bin", flavor))
    assert (file.name, file.upem, area(file, "A")) == ("Blocks Regular", 1000, 400 * 700)
    assert file.data[:4] in (b"\0\1\0\0", b"OTTO")


def test_a_real_woff2_equals_its_ttf():
    packed, plain = (
        FontFile.open(data(f"real/fonts/outfit/Outfit[wght].{kind}"), instance="bold") for kind in ("woff2", "ttf")
    )
    assert [area(packed, char) for char in ys.ASCII] == [area(plain, char) for char in ys.ASCII]


def test_a_font_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.write(builder.save(builder.make(), tmp_path / "a.ttf"), "fonts/a.ttf")
        archive.write(builder.save(builder.make(style="Bold", weight=700), tmp_path / "b.ttf"), "fonts/b.ttf")
    font = PxMsdfFont.load(zipfile.Path(tmp_path / "game.zip", "fonts/a.ttf"))
    assert font.styled(weight=700).name == "Blocks Bold"


def test_faces_of_a_collection():
    path = system_font("NotoSansCJK-Regular.ttc")
    file = FontFile.open(path, face="noto sans cjk sc")
    assert freetype.Face(str(path), file.index).family_name == b"Noto Sans CJK SC"
    assert FontFile.open(path, face=file.index).name == file.name
    with pytest.raises(ValueError, match="did you mean 'Noto Sans CJK"):
        FontFile.open(path, face="Noto Sans CJK XX")
    with pytest.raises(ValueError, match=r"face .* must be from 0 to"):
        FontFile.open(path, face=99)


def test_axes_and_instances():
    bold = FontFile.open(ys.INTER, variations={"wght": 700})
    pen, glyphs = AreaPen(), TTFont(ys.INTER).getGlyphSet(location={"wght": 700})
    glyphs["I"].draw(pen)
    assert area(bold, "I") == pytest.approx(abs(pen.value), rel=1e-3)
    assert bold.name == "Inter Bold"
    assert area(FontFile.open(ys.INTER, instance="Inter Bold"), "I") == area(bold, "I")
    assert FontFile.open(ys.INTER, instance="bold", variations={"opsz": 20}).variations == {"opsz": 20, "wght": 700}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"variations": {"weight": 700}}, ValueError, "did you mean 'wght'"),
        ({"variations": {"wght": 7000}}, ValueError, "from 100 to 900"),
        ({"variations": {"wght": "bold"}}, TypeError, "must be a number"),
        ({"variations": 700}, TypeError, "must be a dict"),
        ({"instance": "Blod"}, ValueError, "did you mean 'Bold'"),
        ({"features": {"tabular": True}}, ValueError, "four-letter"),
        ({"pxrange": 4}, ValueError, "for baked atlases"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        PxMsdfFont.load(ys.INTER, **options)


def test_a_static_font_refuses_axes(tmp_path):
    with pytest.raises(ValueError, match="not a variable font"):
        FontFile.open(builder.save(builder.make(), tmp_path / "a.ttf"), variations={"wght": 700})


def test_a_woff_that_understates_its_size_is_not_inflated_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("pxengine.fonts.sfnt.MAX_FILE_BYTES", 100_000)
    packed = zlib.compress(bytes(200_000))
    head = struct.pack(">4s4sIH30x4sIIII", b"wOFF", b"OTTO", 0, 1, b"CFF ", 64, len(packed), 1000, 0)
    (tmp_path / "a.woff").write_bytes(head + packed)
    with pytest.raises(PxAssetError, match="limit of 100,000"):
        PxMsdfFont.load(tmp_path / "a.woff")


def test_metrics_match_freetype():
    path = system_font("NotoSans-Regular.ttf")
    metrics, face, os2 = FontFile.open(path).metrics, freetype.Face(str(path)), TTFont(path)["OS/2"]
    got = (metrics.line_height, metrics.ascender, metrics.descender, metrics.underline_y, metrics.x_height)
    wanted = (face.height, face.ascender, -face.descender, -face.underline_position, os2.sxHeight)
    assert got == pytest.approx([value / face.units_per_EM for value in wanted], abs=1e-3)
    assert 0 < metrics.strike_y < metrics.x_height < metrics.cap_height


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello, world", "not a TrueType"),
        (b"<!DOCTYPE html>", "web page"),
        (b"version https://git-lfs", "Git LFS"),
        (b"\0\1\0\0", "truncated"),
        (b"OTTO" + bytes(100), "no 'cmap' table"),
        (b"ttcf\0\1\0\0\xff\xff\xff\xff", "truncated"),
        (b"wOF2" + bytes(100), "damaged"),
    ],
)
def test_files_that_are_not_fonts(tmp_path, content, cause):
    (tmp_path / "bad.ttf").write_bytes(content)
    with pytest.raises(PxAssetError, match=rf"bad\.ttf.*{cause}"):
        PxMsdfFont.load(tmp_path / "bad.ttf")


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(PxAssetError, match="no such file"):
        PxMsdfFont.load(tmp_path / "none.json")
    with pytest.raises(PxAssetError, match="folder"):
        PxMsdfFont.load(tmp_path)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_every_truncation_is_named(tmp_path, flavor):
    whole = builder.save(builder.make(), tmp_path / "whole", flavor).read_bytes()
    for length in range(4, len(whole) - 4, 13):
        (tmp_path / "cut").write_bytes(whole[:length])
        with pytest.raises(PxAssetError, match="truncated"):
            PxMsdfFont.load(tmp_path / "cut")


@pytest.mark.parametrize(("kind", "flavor"), [("glyf", None), ("CFF ", None), ("glyf", "woff"), ("glyf", "woff2")])
def test_damaged_fonts_are_refused_or_draw(tmp_path, kind, flavor):
    whole, dice, outcomes = (
        builder.save(builder.make(kind=kind), tmp_path / "f", flavor).read_bytes(),
        random.Random(1),
        [],
    )
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(6):
            damaged[dice.randrange(4, len(whole))] = dice.choice((0, 127, 255, dice.randrange(256)))
        (tmp_path / "f").write_bytes(damaged)
        try:
            outcomes.append(ys.resident(PxMsdfFont.load(tmp_path / "f"), "AB?\u4e00")[-1] > 0)
        except PxAssetError:
            outcomes.append(True)
    assert all(outcomes)


def test_a_font_of_bitmaps_draws_their_pixels(tmp_path):
    font, canvas = px.PxMsdfFont.load(builder.save(builder.with_strike(), tmp_path / "a.otb")), px.PxCanvas2D(64, 80)
    canvas.root.add(px.PxTextNode("A", font=font, font_size=80))
    drawn = render(canvas)[39:60:10, 5:60:10, 0]  # the middle of each pixel above the baseline, which is at 64
    assert drawn.tolist() == (255 * np.array([[0, 1, 1, 1, 1, 0], [0, 1, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0]])).tolist()
    with pytest.raises(PxAssetError, match="only bitmaps can't be baked"):
        px.bake_font(tmp_path / "a.otb", tmp_path / "a", chars="A")


@pytest.mark.parametrize("size", [8, 16, 32, 40, 240])
def test_a_font_of_bitmaps_has_its_ink_at_every_size(size, tmp_path):
    font, canvas = px.PxMsdfFont.load(builder.save(builder.with_strike(), tmp_path / "a.otb")), px.PxCanvas2D(256, 256)
    canvas.root.add(px.PxTextNode("A", font=font, font_size=size))
    assert render(canvas)[..., 0].sum() / 255 == pytest.approx(7 * (size / 8) ** 2, rel=0.1)


PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"><path id="glyph1" d="M0 0V-700H700Z"/></svg>'
SVG = struct.pack(">H2I3H2I", 0, 10, 0, 1, 1, 3, 14, len(PICTURE)) + PICTURE


@pytest.mark.parametrize(
    ("tables", "cause"),
    [({"SVG": SVG}, "only SVG pictures"), ({"sbix": bytes(8)}, "not PNG"), ({}, "'glyf': every glyph is blank")],
)
def test_a_font_that_would_draw_nothing_is_refused_by_name(tables, cause, tmp_path):
    with pytest.raises(PxAssetError, match=cause):
        PxMsdfFont.load(builder.save(builder.with_tables(builder.without_outlines(), **tables), tmp_path / "a.ttf"))


def test_one_glyph_that_is_only_svg_is_warned_of(tmp_path, caplog):
    font = PxMsdfFont.load(builder.save(builder.with_tables(builder.make(), SVG=SVG), tmp_path / "a.ttf"))
    canvas = px.PxCanvas2D(64, 64)
    canvas.root.add(px.PxTextNode("A B", font=font))
    assert render(canvas)[..., 0].any() and "glyph 1 is only an SVG picture" in caplog.text


def test_a_damaged_list_of_tables_is_refused_and_spoils_no_search_among_neighbours(tmp_path):
    whole = builder.save(builder.make(), tmp_path / "a.ttf").read_bytes()
    (tmp_path / "b.ttf").write_bytes(whole.replace(b"post", b"pos\xff"))
    with pytest.raises(PxAssetError, match="lists a table named"):
        PxMsdfFont.load(tmp_path / "b.ttf")
    assert PxMsdfFont.load(tmp_path / "a.ttf").styled(weight=700) is None


@pytest.mark.parametrize(("tag", "at"), [("cmap", 0), ("GSUB", 0), ("GPOS", 0), ("fvar", 0), ("fvar", 16)])
def test_a_damaged_table_is_named_at_the_load(tag, at, tmp_path):
    path = builder.save(builder.with_everything(), tmp_path / "a.ttf")
    assert PxMsdfFont.load(path).has("AB")
    content = bytearray(path.read_bytes())
    content[TTFont(io.BytesIO(content)).reader.tables[tag].offset + at] = 0xFF
    path.write_bytes(content)
    with pytest.raises(PxAssetError, match=f"table '{tag}': the font is damaged"):
        PxMsdfFont.load(path)
