import json
import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

import pxengine as px
from pxengine.core.errors import PxAssetError
from pxengine.fonts.formats import load_atlas, probe
from pxengine.fonts.records import COLOR, COVERAGE, MSDF, MTSDF
from tests.fonts.formats import binary_form
from tests.support import data, render

TEXT = """\
info face="Café Sans" size=-32 padding=2,2,2,2
common lineHeight=40 base=30 scaleW=32 scaleH=32 pages=1 packed=0
page id=0 file="C:\\art\\My Page.png"
chars count=3
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=15
char id=72   x=4  y=4  width=24 height=24 xoffset=-2 yoffset=10 xadvance=20 page=0 chnl=4 letter="H"
char id=-1 x=4 y=4 width=24 height=24 xoffset=0 yoffset=10 xadvance=24 page=0 chnl=8
kerning first=72 second=32 amount=-4
"""
XML = "<?xml version='1.0'?><font>{}</font>".format(
    "".join(
        "<{} {}/>\n".format(tag, " ".join(f'{k}="{v}"' for k, v in fields.items()))
        for tag, fields in [
            ("info", {"face": "Café Sans", "size": 32}),
            ("common", {"lineHeight": 40, "base": 30}),
            ("page", {"id": 0, "file": "my page.png"}),
            *(
                (line.split()[0], dict(word.replace('"', "").split("=") for word in line.split()[1:]))
                for line in TEXT.splitlines()[4:]
            ),
        ]
    )
)


def rgba(*channels):
    return np.dstack(np.broadcast_arrays(*channels)).astype(np.uint8)


@pytest.mark.parametrize(
    ("name", "glyphs", "pages", "cap_height"),
    [
        ("bmfont-xml-roboto-5pages/Roboto-Regular.fnt", 95, 5, 1456 / 2048),
        ("bmfont-json-roboto/Roboto-msdf.json", 223, 1, 1456 / 2048),
        ("bmfont-text-shared-atlas/inter.fnt", 95, 1, 1490 / 2048),
        ("bmfont-text-shared-atlas/league-gothic.fnt", 95, 1, 0.735),
    ],
)
def test_other_peoples_atlases_stand_on_the_baseline(name, glyphs, pages, cap_height):
    atlas = load_atlas(data(f"real/msdf/{name}"))
    assert (len(atlas.glyphs), len(atlas.pages), atlas.mode, atlas.range) == (
        glyphs,
        pages,
        MSDF,
        pytest.approx(4 / 42),
    )
    for letter in "FINM":
        span = probe.ink_span(atlas.pages, atlas.glyphs, MSDF, 0.5, letter)
        assert span == pytest.approx((-cap_height, 0), abs=0.003)
    assert atlas.kerning["ems"].min() < 0


@pytest.mark.parametrize(
    "content",
    [TEXT, TEXT.replace("\n", "\r\n").encode("cp1252"), TEXT.encode("utf-16"), XML, XML.encode("utf-8-sig")],
    ids=["text", "windows", "utf-16", "xml", "xml-bom"],
)
def test_each_form_gives_the_same_atlas(content, save, square):
    save("my page.png", square())
    save("decoy.png", square(2))
    atlas = load_atlas(save("a.fnt", content))
    assert (atlas.name, atlas.range * 32, atlas.kerning.tolist()) == ("Café Sans", 4, [(1, 0, -0.125)])
    assert (atlas.metrics.line_height, atlas.metrics.ascender, atlas.metrics.descender) == (1.25, 30 / 32, 10 / 32)
    assert (atlas.glyphs["plane"][1] * 32).tolist() == [-2, -20, 22, 4]  # already on the baseline, so not lifted
    assert atlas.glyphs[["codepoint", "index"]].tolist() == [(32, -1), (72, -1), (-1, 0)]


def test_the_kind_of_picture_is_told_from_the_picture(save, square):
    file, ink, field = save("a.fnt", TEXT), square(1, shift=0.3), square(6)
    for picture, mode, pxrange, alpha in [
        (rgba(255, 255, 255, ink), COVERAGE, 0, ink),
        (rgba(0, 0, 0, ink), COVERAGE, 0, ink),
        (ink, COVERAGE, 0, ink),
        (rgba(255, 128, 0, ink), COLOR, 0, ink),
        (rgba(255, 255, 255, field), MTSDF, 6, field),
        (rgba(field, field, 0, 255), MSDF, 6, 255),
    ]:
        save("a.png", picture)
        atlas = load_atlas(file)
        assert (atlas.mode, atlas.range * 32) == (mode, pxrange) and (atlas.pages[0][..., 3] == alpha).all()
        assert mode != COLOR or (atlas.pages[0][..., 0] == ink).all()
    save("a.png", field)
    assert (load_atlas(file, pxrange=0).mode, load_atlas(file, pxrange=5).range * 32) == (COVERAGE, 5)


@pytest.mark.parametrize("px", [8, 11, 16, 24])
def test_anti_aliased_letters_are_not_taken_for_a_field(px, save):
    page = Image.new("L", (32, 32))
    ImageDraw.Draw(page).text((5, 2), "eg", 255, ImageFont.load_default(px))
    save("a.png", np.asarray(page))
    assert load_atlas(save("a.fnt", TEXT)).mode == COVERAGE


def test_a_picture_that_might_be_either_asks_for_the_range(save):
    away = np.hypot(*np.meshgrid(np.arange(32) - 16, (np.arange(32) - 16) * 2.5))
    save("a.png", np.rint(255 * np.exp(-(away**2) / 120)).astype(np.uint8))
    with pytest.raises(PxAssetError, match="pxrange=0"):
        load_atlas(save("a.fnt", TEXT))


def test_packed_channels_become_pages(save, square):
    first, second = square(1, 0.3), square(1, 2.2)
    save("a.png", rgba(first, 0, 0, second))
    atlas = load_atlas(save("a.fnt", TEXT.replace("packed=0", "packed=1")))
    found = [atlas.pages[page][..., 3].tolist() for page in atlas.glyphs["page"][1:]]
    assert atlas.mode == COVERAGE and found == [first.tolist(), second.tolist()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT[:260], "line 6, char.x: must be a number"),
        ("".join(TEXT.splitlines(True)[:5]), "3 characters are promised"),
        (TEXT.replace("base=30", ""), "line 2, common.base: this is missing"),
        (TEXT.replace("xadvance=20", "xadvance=2O"), "line 6, char.xadvance: must be a number"),
        (TEXT.replace("20 page=0", "20 page=1"), "line 6, char.page: must be from 0 to 0, not 1$"),
        (TEXT.replace("x=4 ", "x=14 "), "outside"),
        (TEXT.replace("scaleW=32", "scaleW=64"), "64x32"),
        (TEXT + 'page id=1 file="b.png"', "list the pages with image="),
        (XML[:-20], "not valid XML"),
        ('<!DOCTYPE font [<!ENTITY a "b">]><font/>', "entities"),
        ("<html/>", "not a font atlas"),
        (b"BMF\x02\x01", "only version 3"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(content, message, save, square):
    save("a.png", square())
    with pytest.raises(PxAssetError, match=message):
        load_atlas(save("a.fnt", content))


@pytest.mark.filterwarnings("error")
@given(value=st.sampled_from(["", "x", "-1", "0", "1", "0.001", "1e-40", "99999", "1e99", "nan", '"']))
def test_any_damaged_field_loads_finite_or_is_refused(value, save, square):
    save("a.png", square())
    for at in (n + 1 for n, char in enumerate(TEXT) if char == "="):
        try:
            atlas = load_atlas(save("a.fnt", TEXT[:at] + value + TEXT[at + len(TEXT[at:].split()[0]) :]))
        except PxAssetError:
            continue
        assert np.isfinite([atlas.range, *vars(atlas.metrics).values(), *atlas.glyphs["plane"].ravel()]).all()


def tags_of(text):
    lines = (shlex.split(line.replace("\\", "/")) for line in text.splitlines())
    return [(name, dict(word.split("=") for word in words)) for name, *words in lines]


@pytest.mark.parametrize("flags", [0x40, 0x02])
def test_the_binary_form_gives_the_same_atlas(flags, save, square):
    save("my page.png", square())
    text = TEXT.replace("=72", "=200")
    whole = binary_form.encode(tags_of(text), flags, charset=204)
    ours, theirs = load_atlas(save("a.fnt", whole)), load_atlas(save("b.fnt", text))
    assert (ours.name, ours.metrics, ours.range) == (theirs.name, theirs.metrics, theirs.range)
    assert ours.glyphs.tobytes() == theirs.glyphs.tobytes() and ours.kerning.tolist() == [(1, 0, -0.125)]
    with pytest.raises(PxAssetError, match=r"byte \d+: this block is cut short"):
        load_atlas(save("a.fnt", whole[:-1]))


@pytest.mark.parametrize(
    ("info", "code", "char"),
    [
        ('charset="ANSI" unicode=0', 0x80, "€"),
        ('charset="RUSSIAN" unicode=0', 0xC4, "Д"),
        ("charset=204.0 unicode=0.0", 0xC4, "Д"),
        ('charset="KLINGON" unicode=0', 0xC4, "Ä"),
        ("charset=EASTEUROPE", 0xB3, "ł"),
        ('charset="OEM" unicode=0', 0x82, "é"),
        ('charset="RUSSIAN" unicode=1', 0xC4, "Ä"),
        ("charset= unicode=0", 0x80, "\x80"),
        ('charset="ANSI" unicode=0', 0x414, "Д"),
    ],
)
def test_ids_of_a_code_page_become_characters(info, code, char, save, square, caplog):
    save("a.png", square())
    atlas = load_atlas(save("a.fnt", TEXT.replace("size=", f"{info} size=").replace("=72", f"={code}")))
    assert atlas.glyphs["codepoint"].tolist() == [32, ord(char), -1] and atlas.kerning.tolist() == [(1, 0, -0.125)]
    assert ("depends on the computer" in caplog.text) == ("OEM" in info)
    assert ("'KLINGON' is not known" in caplog.text) == ("KLINGON" in info)


def test_the_binary_form_gives_its_code_page_by_number(save, square):
    save("a.png", square())
    content = binary_form.encode(tags_of(TEXT.replace("=72", "=196")), flags=0, charset=204)
    assert load_atlas(save("a.fnt", content)).glyphs["codepoint"][1] == ord("Д")


@pytest.mark.parametrize("stated", [True, False])
def test_a_field_with_alpha_is_a_field_whether_or_not_its_range_is_stated(stated, save, caplog):
    file = data("real/msdf/atlasgen-roboto-mtsdf/roboto.json")
    real = load_atlas(file)
    pxrange = json.loads(file.read_text())["atlas"]["distanceRange"]
    lines = ["info size=32", "common lineHeight=40 base=30" + f" distanceRange={pxrange}" * stated]
    for code, (left, top, right, bottom) in zip(real.glyphs["codepoint"], real.glyphs["atlas"], strict=True):
        box = f"x={int(left)} y={int(top)} width={np.ceil(right) - int(left)} height={np.ceil(bottom) - int(top)}"
        lines.append(f"char id={code} {box} xoffset=0 yoffset=0 xadvance=20")
    atlas = load_atlas(save("a.fnt", "\n".join(lines)), image=file.with_suffix(".png"))
    assert (atlas.mode, atlas.range * 32, caplog.text) == (MTSDF, pytest.approx(pxrange), "")


def test_a_close_guess_is_logged_and_names_the_keyword(save, square, caplog):
    save("a.png", square(1.6))
    assert load_atlas(save("a.fnt", TEXT)).range * 32 == pytest.approx(1.6, rel=0.02)
    assert "hard to judge" in caplog.text and "pxrange=" in caplog.text


def test_a_stated_range_is_believed_over_the_picture(save, square):
    save("a.png", square(6))
    assert load_atlas(save("a.fnt", TEXT.replace("packed=0", "distanceRange=5"))).range * 32 == 5


@pytest.mark.parametrize("blur", [0, 1, 2.5])
@pytest.mark.parametrize("ink", ["white", "gold"])
def test_a_translucent_shadow_is_kept_as_painted(ink, blur, save, caplog):
    page, letter = Image.new("RGBA", (32, 32)), Image.new("RGBA", (32, 32), (*ImageColor.getrgb(ink), 0))
    ImageDraw.Draw(page).text((10, 4), "H", (0, 0, 0, 140), ImageFont.load_default(20))
    ImageDraw.Draw(letter).text((8, 2), "H", ink, ImageFont.load_default(20))
    save("a.png", np.asarray(Image.alpha_composite(page.filter(ImageFilter.GaussianBlur(blur)), letter)))
    assert (load_atlas(save("a.fnt", TEXT)).mode, caplog.text) == (COLOR, "")


def test_what_each_channel_holds_is_believed(save, square):
    def load(channels, picture, outline=0):
        save("a.png", picture)
        common = "redChnl={} greenChnl={} blueChnl={} alphaChnl={}".format(*channels)
        return load_atlas(save("a.fnt", TEXT.replace("packed=0", common).replace("size=", f"outline={outline} size=")))

    ink = square(1, shift=0.3)
    for channels, picture in [("0003", rgba(ink, ink, ink, 0)), ("4044", rgba(255, ink, 255, 255))]:
        atlas = load(channels, picture)
        assert atlas.mode == COVERAGE and (atlas.pages[0][..., 3] == ink).all()
    assert load("0001", rgba(ink, ink, ink, ink)).mode == COVERAGE
    atlas = load("4442", rgba(255, 255, 255, np.pad(np.pad(np.full((8, 8), 255), 4, constant_values=128), 8)), 4)
    assert atlas.mode == COLOR and atlas.pages[0][16, [4, 9, 16]].tolist() == [[0] * 4, [1, 1, 1, 255], [255] * 4]


def test_black_text_on_white_is_ink_like_any_other(save, square):
    ink = square(1, shift=0.3)
    for picture in (255 - ink, rgba(*[255 - ink] * 3, 255), ink):
        save("a.png", picture)
        atlas = load_atlas(save("a.fnt", TEXT.replace("packed=0", "alphaChnl=4")))
        assert atlas.mode == COVERAGE and (atlas.pages[0][..., 3] == ink).all()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_names_in_the_binary_form_may_be_in_the_windows_code_page(encoding, save, square):
    save("Menü.png", square())
    save("decoy.png", square(2))
    content = binary_form.encode(tags_of(TEXT.replace("My Page", "Menü")), encoding=encoding)
    atlas = load_atlas(save("a.fnt", content))
    assert (atlas.name, atlas.range * 32) == ("Café Sans", 4)


@pytest.mark.parametrize("painted", [False, True])
def test_a_nearest_bitmap_has_square_pixels(tmp_path, painted):
    ink = np.random.default_rng(0).integers(0, 2, (8, 8)) * 255
    page = rgba(255, np.eye(8) * 255 if painted else 255, 255, ink)
    Image.fromarray(page).save(tmp_path / "a.png")
    (file := tmp_path / "a.fnt").write_text(
        'info size=8\ncommon lineHeight=8 base=8\npage id=0 file="a.png"\n'
        "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0"
    )
    font = px.PxMsdfFont.load(file, pxrange=0, filter="nearest")
    px.save_scene(px.PxTextNode("A", font=font, pixel_snap=True), tmp_path / "saved.toml")
    canvas = px.PxCanvas2D(48, 48)
    label = canvas.root.add(px.load_scene(tmp_path / "saved.toml")).children[0]
    for times, error in ((1, 1), (2, 1), (3, 1), (4, 32), (5, 52), (6, 1)):
        label.font_size = 8 * times
        expected = (page[..., :3] * (ink[..., None] // 255)).repeat(times, 0).repeat(times, 1)
        assert abs(render(canvas, clear="black")[: 8 * times, : 8 * times, :3] - expected).max() <= error, times
    with pytest.raises(ValueError, match="for bitmap fonts"):
        px.PxMsdfFont.load(px.PxMsdfFont.pixel().px_origin.source, filter="nearest")
