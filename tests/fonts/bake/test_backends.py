import errno
import itertools
import json
import os
import shutil
import subprocess
import tempfile

import freetype
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from pxengine.core.errors import PxError
from pxengine.fonts.bake import bake_font, binary
from tests.support import data, system_font


def assert_clean(result, worst=0.97):
    assert [score for score in result.scores if score.holes or score.specks or score.soft_iou < worst] == []
    assert len(result.scores) == len(result.characters.replace(" ", ""))


def test_self_crossing_glyphs_of_a_variable_font_have_no_seams(backend, inter, tmp_path):
    result = bake_font(inter, tmp_path / "a", chars="RQe<>& ", variations={"wght": 700}, verify=True, **backend)
    assert_clean(result, 0.98)
    assert result.backend == backend["backend"]


@pytest.mark.parametrize("kind", ["msdf", "mtsdf"])
def test_output_has_the_shape_that_other_engines_read(backend, kind, inter, tmp_path):
    stem = tmp_path / "né w" / "-ui &.v2"
    result = bake_font(inter, stem, chars="AVg ", type=kind, size=40, pxrange=6, **backend)
    assert [file.name for file in result.files] == ["-ui &.v2.json", "-ui &.v2.png"]
    document, image = json.loads(result.files[0].read_bytes()), Image.open(result.files[1])
    head = {"type": kind, "distanceRange": 6, "distanceRangeMiddle": 0, "size": 40, "yOrigin": "bottom"}
    assert document["atlas"] == {**head, "width": image.width, "height": image.height}
    assert image.mode == {"msdf": "RGB", "mtsdf": "RGBA"}[kind]
    assert document["pxengine"]["version"] == 1
    assert document["metrics"]["descender"] < document["metrics"]["underlineY"] < 0 < document["metrics"]["ascender"]
    assert {(pair["unicode1"], pair["unicode2"]) for pair in document["kerning"] if pair["advance"] < 0} >= {(65, 86)}

    space, *letters = document["glyphs"]
    assert space.keys() == {"unicode", "advance"}
    face, pixels = freetype.Face(str(inter)), np.asarray(image)[::-1]
    for glyph in letters:
        assert glyph.keys() == {"unicode", "advance", "planeBounds", "atlasBounds"}
        plane, box = (np.array([glyph[k][s] for s in ("left", "bottom", "right", "top")]) for k in list(glyph)[2:])
        assert (box % 1 == 0.5).all()
        assert (plane[2:] - plane[:2]) * 40 == pytest.approx(box[2:] - box[:2], abs=1e-3)
        face.load_char(glyph["unicode"], freetype.FT_LOAD_NO_SCALE)
        ink = face.glyph.outline.get_bbox()
        margins = (np.array([ink.xMin, ink.yMin, ink.xMax, ink.yMax]) / face.units_per_EM - plane) * 40 * [1, 1, -1, -1]
        assert ((margins > 3.9) & (margins < 5.1)).all()  # half the range, and the padding
        assert glyph["advance"] == pytest.approx(face.glyph.advance.x / face.units_per_EM, abs=1e-6)
        left, bottom, right, top = box.astype(int)
        field = np.median(pixels[bottom : top + 1, left : right + 1, :3], axis=2)
        assert field.max() > 160 and field[[0, -1]].max() < 100


def test_the_same_input_gives_the_same_bytes(backend, inter, tmp_path):
    first, second = (bake_font(inter, tmp_path / n / "a", chars="Sa8", size=32, **backend).files for n in "12")
    assert [file.read_bytes() for file in first] == [file.read_bytes() for file in second]


def test_woff2_and_a_face_of_a_collection_with_cubic_outlines(backend, tmp_path):
    fonts = [data("real/fonts/outfit/Outfit[wght].woff2"), system_font("NotoSansCJK-Regular.ttc")]
    options = {"face": "Noto Sans CJK SC", "variations": {"wght": 900}}
    result = bake_font(fonts, tmp_path / "a", chars="Ag直", verify=True, **options, **backend)
    assert [font.name for font in result.fonts] == ["Outfit Black", "Noto Sans CJK SC Regular"]
    assert_clean(result)


def test_builtin_is_truly_multi_channel_and_matches_freetype(inter, tmp_path):
    result = bake_font(inter, tmp_path / "a", verify=True)
    assert result.backend == "builtin"
    assert_clean(result, 0.98)
    assert np.mean([score.soft_iou for score in result.scores]) >= 0.995
    assert (np.ptp(np.asarray(Image.open(result.files[1])), axis=2) > 32).mean() > 0.05


def test_the_program_is_given_a_static_font_and_safe_settings(stand_in, inter, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_KEEP", str(tmp_path))
    bake_font(inter, tmp_path / "a", chars="e# ", variations={"wght": 700}, binary=stand_in)
    words = json.loads((tmp_path / "given.json").read_text())
    after = dict(itertools.pairwise(words))
    assert [after[flag] for flag in ("-size", "-pxrange", "-pxalign", "-pxpadding")] == ["64", "8", "off", "1"]
    assert "-noscanline" in words
    assert all(word.isascii() and "/" not in word for word in words)
    font = TTFont(tmp_path / "given.ttf")
    assert "fvar" not in font
    assert [font["glyf"][name].numberOfContours for name in font.getGlyphOrder()[1:]] == [2, 2]


def test_long_bakes_run_the_program_in_batches(stand_in, inter, tmp_path, monkeypatch):
    monkeypatch.setattr(binary, "_BATCH_TEXELS", 2 * 72**2)
    calls = []
    result = bake_font(
        inter, tmp_path / "a", chars="ACO", binary=stand_in, verify=True, progress=lambda *c: calls.append(c)
    )
    assert [call[1:] for call in calls if call[0] == "glyphs"] == [(2, 3), (3, 3)]
    assert_clean(result)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("fail", "status 1: Failed to load"),
        ("unknown", "ignored a setting: Unknown setting.*pxalign"),
        ("silent", "out.json: no such file"),
        ("cut", "not valid JSON"),
        ("no-image", "out.png"),
        ("drops", "1 of 2 glyphs are missing"),
        ("resized", "64.03125"),
        ("old", "1.3 or later"),
        ("hang", "did not finish in time"),
    ],
)
def test_a_misbehaving_program_fails_the_bake_and_leaves_earlier_output(
    fault, message, stand_in, inter, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    before = {file: file.read_bytes() for file in bake_font(inter, out / "a", chars="x").files}
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    with pytest.raises(PxError, match=message):
        bake_font(inter, out / "a", chars="IL", binary=stand_in, timeout=1.5 if fault == "hang" else 60)
    assert {file: file.read_bytes() for file in out.iterdir()} == before


def test_how_the_back_end_is_chosen(stand_in, inter, tmp_path, monkeypatch, caplog):
    def chosen(**options):
        return bake_font(inter, tmp_path / "a", chars="I", size=16, **options).backend

    assert chosen() == "builtin"
    with pytest.raises(PxError, match=r"not on the PATH.*builtin"):
        chosen(backend="msdf-atlas-gen")
    monkeypatch.setenv("MSDF_ATLAS_GEN", str(stand_in.parent))
    assert (chosen(), chosen(backend="builtin")) == ("msdf-atlas-gen", "builtin")
    monkeypatch.setenv("MSDF_ATLAS_GEN", str(tmp_path / "absent"))
    with pytest.raises(PxError, match=r"absent \(from MSDF_ATLAS_GEN\)"):
        chosen()
    monkeypatch.delenv("MSDF_ATLAS_GEN")
    shutil.copytree(stand_in.parent, tmp_path / "bin")
    assert chosen() == "msdf-atlas-gen"
    monkeypatch.setenv("STAND_IN_FAULT", "old")
    assert chosen() == "builtin"
    assert "1.3 or later" in caplog.text


def test_a_full_temporary_folder_is_an_error_of_ours(stand_in, inter, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(binary, "_write_font", full)
    with pytest.raises(PxError, match="temporary files can't be written: No space"):
        bake_font(inter, tmp_path / "a", chars="x", binary=stand_in)


@pytest.mark.parametrize("backend", ["builtin", "real"], indirect=True)
def test_no_scanline_pass_leaves_holes(backend, tmp_path):
    font = system_font("DejaVuSans.ttf")
    assert_clean(bake_font(font, tmp_path / "a", chars="*", size=32, pxrange=4, verify=True, **backend))


def test_a_program_that_has_no_scanline_pass_is_used_all_the_same(stand_in, inter, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "noscanline")
    assert_clean(bake_font(inter, tmp_path / "a", chars="I", binary=stand_in, verify=True))


def test_a_time_out_is_reported_though_the_folder_is_still_in_use(stand_in, inter, tmp_path, monkeypatch):
    def in_use(*_, **__):
        raise OSError(errno.EBUSY, "in use")

    def time_out(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "rmdir", in_use)
    monkeypatch.setattr(subprocess, "run", time_out)
    with pytest.raises(PxError, match="timed out"):
        bake_font(inter, tmp_path / "a", chars="I", binary=stand_in)
