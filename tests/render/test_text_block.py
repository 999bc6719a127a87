"""Blocks and lines as objects, carets, and rich text."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.core import pieces
from pxengine.text.style import OPTION_DOCS, TextStyle
from tests.support import ROOT
from tests.text.fonts import font, set_all


def test_a_block_is_rebuilt_only_on_change():
    block = px.PxTextBlock("Hi there", max_width=40)
    lines, records = block.lines, block.px_typeset()
    block.text, block.font_size, block.max_width, block.align, block.color = "Hi there", 16, 40, "start", "red"
    assert block.lines is lines and block.px_typeset() is records
    block.max_width = None
    assert [line.text for line in block.lines] == ["Hi there"] and len(lines) == 2
    assert block.material.color == (255, 0, 0, 255)


@pytest.mark.parametrize(
    ("name", "value"),
    [("text", 5), ("text", [1]), ("font", "Arial"), ("font", []), ("font_size", 0), ("max_width", -1),
     ("max_height", float("nan")), ("align", "middle"), ("valign", "left"), ("line_spacing", 0), ("kerning", "no"),
     ("features", {"ligatures": True}), ("features", 5), ("language", "en us"), ("max_lines", 0), ("ellipsis", "a\nb"),
     ("fonts", {"x": 1}), ("images", []), ("material", "red"), ("min_font_size", -2), ("direction", "up")],
)  # fmt: skip
def test_bad_values_are_refused_by_name(name, value):
    block = px.PxTextBlock("Hi")
    before = getattr(block, name)
    for attempt in (lambda: setattr(block, name, value)), (lambda: px.PxTextBlock(**{name: value})):
        with pytest.raises((TypeError, ValueError), match=name):
            attempt()
    assert getattr(block, name) == before


def test_misspelt_options():
    with pytest.raises(TypeError, match="did you mean 'max_width'"):
        px.PxTextBlock("Hi", maxwidth=5)
    with pytest.raises(TypeError, match="no option 'wrap'"):
        px.PxMsdfTextLayout("Hi", wrap=True)
    with pytest.raises(AttributeError):
        px.PxTextBlock("Hi").colour = "red"


def test_equal_styles_are_one_key():
    face = font("default")
    one, other = (
        TextStyle(font=[face], features="smcp -liga"),
        TextStyle(font=face, features={"liga": False, "smcp": 1}),
    )
    assert len({one, other, TextStyle(**{name: getattr(one, name) for name in OPTION_DOCS})}) == 1


def test_measuring_needs_no_gl_and_a_style_loads_no_font():
    code = (
        "import sys, pxengine as px; block = px.PxTextBlock('Hi', align='end'); hash(block._style);"
        "assert 'fontpkg_inter' not in sys.modules; assert block.lines[0].quads.size;"
        "assert 'pyglet.gl' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_materials_are_shared_unless_varied():
    paint = px.PxMsdfTextMaterial("red")
    assert px.PxTextBlock("a", material=paint).lines[0].material is paint
    varied = px.PxTextBlock("a", material=paint, outline_width=2)
    assert (varied.color, varied.outline_width, paint.outline_width) == ((255, 0, 0, 255), 2, 0)


def test_a_line_of_its_own():
    line = px.PxMsdfTextLayout("say hello\nworld", start=4, font_size=32)
    assert line.text == "hello world"
    assert line.width == pytest.approx(px.PxTextBlock("hello world", font_size=32).width)
    quads = line.quads
    line.start = 4
    assert quads.shape == (10, 4) and line.quads.base is quads.base
    line.stop = 5
    assert line.text == "h"
    line.text = "H"
    assert line.quads[0, 1] == pytest.approx(line.baseline - 32 * font("default").metrics.cap_height, abs=0.01)
    assert line.quads[0, 1] + line.quads[0, 3] == pytest.approx(line.baseline)


def test_a_blocks_line_draws_in_place_and_detaches_when_changed():
    block = px.PxTextBlock("one\ntwo", max_width=100, align="right")
    line = block.lines[1]
    assert line.px_typeset().glyphs.tolist() == block.px_typeset().glyphs[3:].tolist()
    line.font_size = 32
    assert (line.text, line.x, line.y) == ("two", 0, 0)
    assert block.lines[1].font_size == 16 and block.lines[1].y > 0


def test_carets_inside_a_ligature():
    block = px.PxTextBlock("ffi", font=font("DejaVuSans.ttf"))
    assert len(block.lines[0].quads) == 1
    assert [block.index_to_point(index).x for index in range(4)] == pytest.approx(np.linspace(0, block.width, 4))
    arabic = px.PxTextBlock("لا", font=font("DejaVuSans.ttf"))
    assert [arabic.index_to_point(index).x for index in range(3)] == pytest.approx(np.linspace(arabic.width, 0, 3))


def test_carets_in_mixed_directions():
    block = px.PxTextBlock("ab אבג cd", font=font("DejaVuSans.ttf"))
    walk = [0]
    while (index := block.move_caret(walk[-1], "right")) != walk[-1]:
        walk.append(index)
    assert walk == [0, 1, 2, 3, 5, 4, 6, 7, 8, 9]
    xs = dict(zip(walk, (block.index_to_point(index).x for index in walk), strict=True))
    boxes = [(x, x + width) for x, _, width, _ in block.selection_boxes(4, 1)]  # "b ", then the rightmost Hebrew letter
    np.testing.assert_allclose(boxes, [(xs[1], xs[3]), (xs[4], xs[6])])


@given(st.text("ab אבג12(", max_size=16), st.sampled_from(["auto", "ltr", "rtl"]), st.sampled_from([None, 50]))
def test_every_caret_has_a_place_of_its_own(text, direction, width):
    block = px.PxTextBlock(text, font=font("DejaVuSans.ttf"), direction=direction, max_width=width, align="center")
    for index in range(len(text) + 1):
        x, y = block.index_to_point(index)
        assert block.point_to_index((x + 0.5, y + 5)) == index
        right = block.move_caret(index, "right")
        if right != index and block.line_at(right) == block.line_at(index):
            assert block.index_to_point(right).x > x and block.move_caret(right, "left") == index
    each = sum(box[2] for index in range(len(text)) for box in block.selection_boxes(index, index + 1))
    assert each == pytest.approx(sum(box[2] for box in block.selection_boxes(0, len(text))))


def test_caret_motions():
    block = px.PxTextBlock("one two\nab\nthree 👍🏽", font=font("DejaVuSansMono.ttf"))
    moves = {(5, "home"): 0, (1, "end"): 7, (5, "down"): 10, (9, "up"): 1, (2, "up"): 0, (12, "down"): 19}
    moves |= {(7, "right"): 8, (8, "left"): 7, (0, "left"): 0, (17, "right"): 19, (18, "left"): 16}
    moves |= {(0, "word-right"): 4, (4, "word-right"): 7, (6, "word-left"): 4, (19, "word-right"): 19}
    assert {key: block.move_caret(*key) for key in moves} == moves
    assert block.move_caret(10, "down", x=block.index_to_point(5).x) == 16
    assert [block.point_to_index(point) for point in [(-9, -9), (1e9, 1), (1e9, 1e9)]] == [0, 7, 19]
    with pytest.raises(ValueError, match="index"):
        block.index_to_point(20)


def test_indices_count_the_uncut_text():
    block = px.PxTextBlock("a long first line\nxy", max_width=50, wrap=False, ellipsis="...")
    assert block.point_to_index((0, 30)) == 18 and block.line_at(17) == 0
    assert block.index_to_point(12) == block.index_to_point(len(block.lines[0].text) - 3)


def rich(text, **options):
    return set_all([text], markup=True, **options).pieces[0]


def test_markup_is_opt_in_and_plain_markup_stays_plain():
    assert px.PxTextBlock("[b]x[/b]").plain_text == "[b]x[/b]"
    assert px.PxTextBlock("[b]x[/b]", markup=True).plain_text == "x"
    result = set_all(["[nonsense]", px.escape("[b]")], markup=True)
    assert result.counts.tolist() == [10, 3] and not result.pieces


def test_colour_spans_keep_kerning():
    colored, plain = rich("A[color=red]V[/color]A"), set_all(["AVA"]).glyphs
    np.testing.assert_allclose(colored["origin"][:, 0], plain["x"])
    assert (colored["flags"] & pieces.OWN_COLOR != 0).tolist() == [False, True, False]
    assert (colored["color"][1], colored["cluster"].tolist()) == (0xFF0000FF, [0, 1, 2])


def test_sizes_share_a_baseline_and_set_the_line_height():
    block = px.PxTextBlock(["a", px.PxSpan("B", font_size=48), "\nc"])
    one = px.PxTextBlock("a").height
    assert [line.height for line in block.lines] == pytest.approx([3 * one, one])
    records = block.px_typeset()
    assert records.pieces[0]["axes"][:, 0].tolist() == [1, 3, 1] and not records.elastic[0]
    assert records.pieces[0]["origin"][0, 1] == records.pieces[0]["origin"][1, 1]


def test_bold_and_italic_are_real_where_the_family_has_them():
    real = rich("[b]H[/b][i]H[/i]")
    faces = font("default").styled(weight=700), font("default").styled(italic=True)
    assert real["picture"].tolist() == [set_all(["H"], font=face).glyphs["glyph"][0] for face in faces]
    assert not real["weight"].any() and not real["axes"][:, 2].any()
    imitated = rich("[b]H[/b][i]H[/i]", font=font("pixel"))
    assert imitated["weight"][0] > 0 and imitated["axes"][1, 2] < 0


def test_scripts_are_smaller_and_shifted():
    base, up, down = rich("x[sup]2[/sup][sub]2[/sub]")
    assert up["origin"][1] < base["origin"][1] < down["origin"][1] and up["axes"][0] == down["axes"][0] < 1


def test_decorations_follow_their_text_across_lines():
    block = px.PxTextBlock([px.PxSpan("one two", underline=True, strike=True, highlight="blue")], max_width=40)
    made = block.px_typeset().pieces[0]
    assert (made["flags"] & pieces.BEHIND != 0).tolist() == [True] * 2 + [False] * 10
    bars = made[made["flags"] & 3 == pieces.SOLID]
    np.testing.assert_allclose(bars["axes"][:, 0] * 16, [line.width for line in block.lines] * 3, atol=0.3)
    _, _, underline, _, strike, _ = bars["origin"][:, 1] * 16
    assert 0 < strike < block.lines[0].baseline < underline


def test_links_have_a_box_on_each_line():
    block = px.PxTextBlock("go [url=cave]to [b]the[/b] cave[/url] now", markup=True, max_width=75)
    (first, (x, y, width, _)), (second, box) = block.links
    assert (first, second, (x, y), box[0]) == ("cave", "cave", block.index_to_point(3), 0)
    assert x + width == pytest.approx(block.lines[0].width, abs=0.3)
    assert [block.link_at(point) for point in [(x - 1, 5), (x + 1, 5), (5, 25), (70, 25)]] == [
        None,
        "cave",
        "cave",
        None,
    ]


def test_inline_images_are_one_em_high():
    coin = px.PxImage(np.full((8, 16, 4), 255, np.uint8))
    block = px.PxTextBlock("[img=coin]", markup=True, images={"coin": coin}, font_size=20)
    (piece,) = block.px_typeset().pieces[0]
    assert (piece["picture"], piece["flags"] & 3, piece["axes"].tolist()) == (coin.px_id, pieces.FRAME, [2, 0, 0, 1])
    assert block.width == 40 and block.lines[0].quads[0, 2:].tolist() == [40, 20]


def test_painting_one_block_or_line_leaves_those_that_share_its_material():
    paint = px.PxMsdfTextMaterial("red")
    one, other = px.PxTextBlock("a", material=paint), px.PxTextBlock("b\nc", material=paint)
    one.outline_width, other.lines[1].color = 2, "blue"
    assert (one.outline_width, one.color, other.lines[1].color) == (2, paint.color, (0, 0, 255, 255))
    assert (paint.outline_width, paint.color) == (0, (255, 0, 0, 255))
    assert other.material is other.lines[0].material is paint and other.lines[1].y > 0


def test_a_pickled_material_has_a_row_of_its_own():
    paint = px.PxMsdfTextMaterial("red", outline_width=2)
    again = pickle.loads(pickle.dumps(paint))
    assert again.px_slot != paint.px_slot and (again.color, again.outline_width) == (paint.color, 2)


def test_missing_lists_what_would_draw_as_boxes_and_logs_nothing(caplog):
    pixel = px.PxMsdfFont.pixel()
    assert px.PxTextBlock("中 a\t\u200d\xad\r\n👍🏽中文").missing == ["中", "👍🏽", "文"]
    assert px.PxTextBlock("[b]é Ж[/b]", font=pixel, markup=True).missing == ["Ж"]
    assert px.PxTextBlock("é Ж", font=[pixel, px.PxMsdfFont.default()]).missing == px.PxTextBlock().missing == []
    assert not caplog.records


def test_any_infinity_is_no_limit():
    assert px.PxTextBlock("a", max_width=np.float32("inf")).max_width is None


def test_an_atlas_and_its_font_file_each_warn_of_missing_glyphs(tmp_path, caplog):
    baked = px.bake_font(ROOT / "fonts" / "pixel.ttf", tmp_path / "a", chars="A", backend="builtin")
    for source in baked.files[0], ROOT / "fonts" / "pixel.ttf":
        assert px.PxTextBlock("中", font=px.PxMsdfFont.load(source)).width
    assert ["Bake it with more" in record.getMessage() for record in caplog.records] == [True, False]
