"""Fonts through the whole engine."""

import pytest

import pxengine as px
from pxengine.fonts import glyphs
from pxengine.fonts.atlas import ATLAS
from tests.fonts import yardstick as ys
from tests.support import ROOT, data, render, system_font

SIZE = 256


@pytest.mark.parametrize(
    ("source", "weight", "text"),
    [(lambda: ys.INTER, 700, "RQe<>&Ag@"), (lambda: system_font("NotoSansCJK-Regular.ttc"), None, "彌滕鬱永")],
    ids=["overlaps", "Han"],
)
def test_large_glyphs_are_drawn_as_freetype_draws_them(source, weight, text):
    font = px.PxMsdfFont.load(source(), variations=weight and {"wght": weight})
    face, canvas = ys.freetype_face(source(), weight), px.PxCanvas2D(400, 400)
    label = canvas.root.add(px.PxTextNode("", font=font, font_size=SIZE))
    label.position = (50, 300 - px.PxTextBlock("x", font=font, font_size=SIZE).lines[0].baseline)
    with px.PxOffscreen(400, 400) as target:
        for char in text:
            label.text = char
            drawn = target.render(canvas, clear="black")[..., 0] / 255
            reference = ys.freetype_coverage(face, char, SIZE, (-50, -300, 350, 100))
            assert ys.flaws(drawn, reference) == 0, char
            assert ys.soft_iou(drawn, reference) > 0.99, char


@pytest.fixture
def tiny_atlas(monkeypatch):
    monkeypatch.setattr(glyphs, "_resolution", lambda *_: 24)  # coarse tiles are as good a test, and far quicker
    before = ATLAS.page_size, ATLAS.budget
    px.PxMsdfFont.configure_atlas(page_size=256, budget=1 << 20)
    yield
    ATLAS.configure(*before)


@pytest.mark.usefixtures("tiny_atlas")
def test_a_live_label_stays_right_while_3000_han_stream_past():
    font, canvas = px.PxMsdfFont.load(system_font("NotoSansCJK-Regular.ttc")), px.PxCanvas2D(640, 100)
    canvas.root.add(px.PxTextNode("Live 永遠 123", font=font, font_size=32))
    text, sweeps, pages = ys.han(3000, 1), ATLAS.sweeps, []
    stream = canvas.root.add(px.PxTextNode(text[:40], font=font, font_size=15, position=(0, 60)))
    with px.PxOffscreen(640, 100) as target:
        first = target.render(canvas, clear="black").astype(int)
        assert first[:50, :, 0].sum() > 200_000
        for start in [*range(40, 3000, 40), 0]:
            stream.text = text[start : start + 40]
            frame = target.render(canvas, clear="black")
            assert abs(frame[:50] - first[:50]).max() <= 3
            assert frame[60:, :600, 0].reshape(40, 40, 15).sum(axis=(0, 2)).min() > 1000  # no glyph is blank
            pages.append(len(ATLAS.pages.layers))
    assert abs(frame - first).max() <= 3  # evicted, and made again
    assert ATLAS.sweeps - sweeps > 5
    assert max(pages) <= 2 * pages[0] + 4  # all of them would take some 200


def picture_of(text, font):
    canvas = px.PxCanvas2D(300, 80)
    canvas.root.add(px.PxTextNode(text, font=font, font_size=48))
    return render(canvas).astype(int)


def test_an_atlas_by_glyph_index_draws_with_its_font_file(caplog):
    dejavu, by_index = system_font("DejaVuSans.ttf"), data("atlases/dejavu32-glyphset.json")
    font, passes = px.PxMsdfFont.load(by_index, font_file=dejavu), ATLAS.passes
    by_character = picture_of("Hg& AV", px.PxMsdfFont.load(data("atlases/dejavu32-msdf.json")))
    assert abs(picture_of("Hg& AV", font) - by_character).max() <= 2 and by_character[..., 0].sum() > 100_000
    assert ATLAS.passes == passes and not caplog.text
    assert abs(picture_of("Ωé", font) - picture_of("Ωé", px.PxMsdfFont.load(dejavu))).max() <= 2  # not in the atlas
    assert font.styled(weight=700).name == "DejaVu Sans Bold"
    assert px.PxMsdfFont.load(font.px_origin.source, **font.px_origin.options).has("H")
    with pytest.raises(px.PxAssetError, match="don't match those of Inter"):
        px.PxMsdfFont.load(by_index, font_file=ys.INTER)
    with pytest.raises(ValueError, match="keyed by character"):
        px.PxMsdfFont.load(data("atlases/dejavu32-msdf.json"), font_file=dejavu)


def test_an_atlas_without_a_space_draws_a_gap(tmp_path, caplog):
    for chars, width in (("H", 0.25), ("H\xa0", 0.375)):
        baked = px.bake_font(ROOT / "fonts" / "pixel.ttf", tmp_path / "a", chars=chars, backend="builtin")
        font = px.PxMsdfFont.load(baked.files[0])
        spaced, solid = (px.PxTextBlock(text, font=font, font_size=48).width for text in ("H H", "HH"))
        assert spaced - solid == pytest.approx(48 * width)
        assert picture_of("H H", font).sum() == pytest.approx(picture_of("HH", font).sum(), rel=1e-3)
    assert not caplog.text
