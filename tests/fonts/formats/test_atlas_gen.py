import copy
import json
import zipfile

import freetype
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.core.errors import PxAssetError
from pxengine.fonts.bake import review
from pxengine.fonts.formats import load_atlas, probe
from pxengine.fonts.records import COVERAGE, MSDF, MTSDF
from tests.support import data, system_font

ATLAS = {
    "atlas": {"type": "msdf", "distanceRange": 4, "size": 32, "width": 32, "height": 32, "yOrigin": "bottom"},
    "metrics": {"emSize": 1, "lineHeight": 1.25, "ascender": 1, "descender": -0.25},
    "glyphs": [
        {"unicode": 32, "advance": 0.25},
        {
            "unicode": 72,
            "advance": 0.75,
            "planeBounds": {"left": 0, "bottom": -0.109375, "right": 0.71875, "top": 0.609375},
            "atlasBounds": {"left": 4.5, "bottom": 4.5, "right": 27.5, "top": 27.5},
        },
    ],
    "kerning": [{"unicode1": 72, "unicode2": 32, "advance": -0.125}, {"unicode1": 72, "unicode2": 9, "advance": 1}],
}


def places(node, path=()):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield (*path, key)
        yield from places(node[key], (*path, key))


def edited(path, value):
    node = document = copy.deepcopy(ATLAS)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return document


def scores(atlas, font, chars="Hg&"):
    face = freetype.Face(str(system_font(font)))
    gids = [face.get_char_index(char) for char in chars]
    by_index = (atlas.glyphs["codepoint"] < 0).all()
    rows = [
        atlas.glyphs["index"] == gid if by_index else atlas.glyphs["codepoint"] == ord(c)
        for c, gid in zip(chars, gids, strict=True)
    ]
    glyphs = [atlas.glyphs[row][0] for row in rows]
    for glyph in glyphs:
        glyph["codepoint"] = 0
    return [review.score(atlas, glyph, face, gid).soft_iou for glyph, gid in zip(glyphs, gids, strict=True)]


@pytest.mark.parametrize(
    ("variant", "mode", "ems", "edge"),
    [
        *((name, MSDF, 4 / 32, 0.5) for name in ("msdf", "psdf", "ytop", "two-fonts", "glyphset", "grid")),
        ("mtsdf", MTSDF, 4 / 32, 0.5),
        ("sdf", MTSDF, 4 / 32, 0.5),
        ("softmask", MSDF, 1 / 32, 0.5),
        ("asym", MSDF, 8 / 32, 0.75),
        ("fontscale", MSDF, 4 / 48, 0.5),
    ],
)
def test_every_variant_draws_like_freetype(variant, mode, ems, edge):
    atlas = load_atlas(data(f"atlases/dejavu32-{variant}.json"))
    assert (atlas.mode, atlas.range, atlas.edge) == (mode, pytest.approx(ems), edge)
    assert min(scores(atlas, "DejaVuSans.ttf")) > (0.93 if variant == "softmask" else 0.97)
    metrics = atlas.metrics
    found = metrics.line_height, metrics.ascender, metrics.descender, metrics.underline_y
    assert np.multiply(found, 2048) == pytest.approx([2384, 1901, 483, 85])
    assert (len(atlas.glyphs), len(atlas.kerning), atlas.glyphs["advance"][0] * 2048) == (95, 220, 651)
    assert {(left, right): ems for left, right, ems in atlas.kerning.tolist()}[65 - 32, 86 - 32] * 2048 == -131


def test_an_atlas_by_glyph_index_says_that_it_has_no_characters(caplog):
    load_atlas(data("atlases/dejavu32-msdf.json"))
    assert not caplog.text
    load_atlas(data("atlases/dejavu32-glyphset.json"))
    assert "no character map" in caplog.text and "-charset" in caplog.text


def test_variants_are_picked_or_chained(save):
    file = data("atlases/dejavu32-two-fonts.json")
    for face in (1, "Noto"):
        atlas = load_atlas(file, face=face)
        assert atlas.name == "noto" and min(scores(atlas, "NotoSans-Regular.ttf")) > 0.97
    with pytest.raises(PxAssetError, match=r"0 \(dejavu\), 1 \(noto\)"):
        load_atlas(file, face=2)
    document = json.loads(file.read_text())
    document["variants"][0]["glyphs"] = [g for g in document["variants"][0]["glyphs"] if g["unicode"] != ord("g")]
    chained = load_atlas(save("chain.json", document), image=file.with_suffix(".png"))
    assert min(scores(chained, "DejaVuSans.ttf", "H") + scores(chained, "NotoSans-Regular.ttf", "g")) > 0.97


@pytest.mark.parametrize(
    ("name", "glyphs", "pairs", "mode", "ems", "cap_height"),
    [
        ("atlasgen-ostrich-2024/Ostrich Black-msdf.json", 115, 0, MSDF, 8 / 400, 0.737),
        ("atlasgen-roboto-mtsdf/roboto.json", 433, 0, MTSDF, 4 / 32.5625, 1456 / 2048),
        ("atlasgen-orbitron-grid/orbitron.metrics.json", 133, 190, MSDF, 2 / 32.75, 0.72),
    ],
)
def test_other_peoples_atlases(name, glyphs, pairs, mode, ems, cap_height):
    atlas = load_atlas(data(f"real/msdf/{name}"))
    assert (len(atlas.glyphs), len(atlas.kerning), atlas.mode, atlas.range) == (glyphs, pairs, mode, pytest.approx(ems))
    assert probe.ink_span(atlas.pages, atlas.glyphs, mode, 0.5, "H") == pytest.approx((-cap_height, 0), abs=0.002)


def test_a_small_atlas_from_a_zip_with_a_bom_and_odd_case(save, square, tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.writestr("ui/a.json", json.dumps(ATLAS, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
        archive.write(save("a.png", square()), "ui/A.PNG")
    atlas = load_atlas(zipfile.Path(tmp_path / "game.zip", "ui/a.json"))
    assert atlas.glyphs["plane"].tolist() == [[0, 0, 0, 0], [0, -0.609375, 0.71875, 0.109375]]
    assert atlas.kerning.tolist() == [(1, 0, -0.125)]
    assert atlas.metrics.cap_height == pytest.approx(0.5, abs=0.002)


def test_a_hard_mask_is_coverage(save, square):
    save("a.png", mask := (square() > 127).astype(np.uint8) * 255)
    atlas = load_atlas(save("a.json", edited(("atlas", "type"), "hardmask")))
    assert (atlas.mode, atlas.range) == (COVERAGE, 0) and (atlas.pages[0][..., 3] == mask).all()


def test_a_missing_range_is_measured_or_asked_for(save, square):
    file = save("a.json", edited(("atlas", "distanceRange"), None))
    save("a.png", square(6))
    assert (load_atlas(file).range * 32, load_atlas(file, pxrange=5).range * 32) == (6, 5)
    save("a.png", square(0.1))
    with pytest.raises(PxAssetError, match="pxrange="):
        load_atlas(file)


def test_the_picture_is_found_or_asked_for(save, square):
    file = save("a.json", ATLAS)
    with pytest.raises(PxAssetError, match=r"'a\.png'.*image="):
        load_atlas(file)
    only = save("sheet.png", square())
    assert (load_atlas(file).pages[0][..., 0] == square()).all()
    save("other.png", square())
    with pytest.raises(PxAssetError, match="image="):
        load_atlas(file)
    assert len(load_atlas(file, image=str(only)).pages) == 1


def test_bad_pictures(save, square):
    file, whole = save("a.json", ATLAS), save("a.png", square()).read_bytes()
    for content, message in [
        (square()[:30], r"32x30, but a\.json describes one of 32x32"),
        (np.roll(square(), 16, 0), "do not match"),
        (255 - square(), "do not match"),
        (whole[:-40], "damaged"),
        (b"", "empty"),
        (b"hello", "not an image"),
    ]:
        save("a.png", content)
        with pytest.raises(PxAssetError, match=message):
            load_atlas(file)


def test_a_real_picture_of_another_bake_is_refused_even_at_the_right_size():
    with pytest.raises(PxAssetError, match="do not match"):
        load_atlas(
            data("real/msdf/atlasgen-roboto-mtsdf/roboto.json"),
            image=data("real/msdf/atlasgen-orbitron-grid/orbitron.png"),
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (json.dumps(ATLAS)[:200], "line 1, column.*not valid JSON"),
        ("[1]", "not a font atlas"),
        ("Dear diary", "not a font atlas"),
        (b"\xff\1\0\2", "binary"),
        (b"\x89PNG\r\n", "load the .json"),
        (edited(["metrics"], None), "metrics: this is missing"),
        (edited(["glyphs"], []), "no glyphs"),
        (edited(["atlas", "size"], 0), "atlas.size: must be from"),
        (edited(["atlas", "type"], "vector"), "msdf, mtsdf"),
        (edited(["atlas", "yOrigin"], "top"), "inside out"),
        (edited(["glyphs", 1, "advance"], "wide"), r"glyphs\[1\].advance: must be a number"),
        (edited(["glyphs", 1, "atlasBounds"], None), "atlasBounds: this is missing"),
        (edited(["glyphs", 1, "atlasBounds", "right"], 40), r"U\+0048: its box lies outside"),
        (edited(["pxengine"], {"version": 2}), "version 2.*upgrade"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(content, message, save, square):
    save("a.png", square())
    with pytest.raises(PxAssetError, match=rf"a\.json.*{message}"):
        load_atlas(save("a.json", content))


@pytest.mark.filterwarnings("error")
@given(value=st.sampled_from([None, "", "x", [], {}, [[]], True, -1, 0, 1e-30, 0.5, 1e5, 1e300, 10**400, float("nan")]))
def test_any_damaged_field_loads_finite_or_is_refused(value, save, square):
    save("a.png", square())
    for path in places(ATLAS):
        try:
            atlas = load_atlas(save("a.json", edited(path, value)))
        except PxAssetError:
            continue
        assert np.isfinite([atlas.range, *vars(atlas.metrics).values(), *atlas.glyphs["plane"].ravel()]).all()
