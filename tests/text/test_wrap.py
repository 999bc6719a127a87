"""Line breaking, alignment, fitting and awkward text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.text.unicode import segment
from tests.support import module
from tests.text.fonts import INF, columns, font, harfbuzz, set_all

PROSE = "The quick brown fox jumps over the lazy dog, and then it sleeps."


def mono(text, columns=None, **options):
    """A block whose characters are 10 pixels wide."""
    face = font("DejaVuSansMono.ttf")
    size = 10 / harfbuzz(face, "0")[1]
    return px.PxTextBlock(text, font=face, font_size=size, max_width=columns and columns * 10, **options)


def texts(block):
    return [line.text for line in block.lines]


@given(st.lists(st.text("AVToaeifl", min_size=1, max_size=5), min_size=1, max_size=30), st.floats(85, 300))
def test_wrapping_equals_a_plain_greedy_reference(words, width):
    face, expected = font("DejaVuSans.ttf"), [words[0]]
    for word in words[1:]:
        if harfbuzz(face, f"{expected[-1]} {word}")[1] * 16 <= width:
            expected[-1] += f" {word}"
        else:
            expected.append(word)
    block = px.PxTextBlock(" ".join(words), font=face, max_width=width)
    assert texts(block) == expected
    assert [line.width for line in block.lines] == pytest.approx([harfbuzz(face, line)[1] * 16 for line in expected])


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("", 5, [""]),
        ("         ", 2, [""]),
        ("a\r\nb\rc\n", None, ["a", "b", "c", ""]),
        ("a\r", None, ["a", ""]),
        ("a\u2028b\n\nc", None, ["a", "b", "", "c"]),
        ("aa bb     cc", 5, ["aa bb", "cc"]),
        ("  aa bb", 5, ["  aa", "bb"]),
        ("  abcdefg", 5, ["  abc", "defg"]),
        ("a bb\xa0cc", 5, ["a", "bb\xa0cc"]),
        ("well-known", 7, ["well-", "known"]),
        ("a abcdefghijkl b", 5, ["a", "abcde", "fghij", "kl b"]),
        ("ab c", 0.01, ["a", "b", "c"]),
        ("e\u0301e\u0301e\u0301", 2, ["e\u0301e\u0301", "e\u0301"]),
        ("a\tb\tc", 8, ["a\tb", "c"]),
        ("hy\xadphen\xadate", 7, ["hy\xadphen\xad", "ate"]),
        ("hy\xadphen\xadate", 6, ["hy\xad", "phen\xad", "ate"]),
    ],
)
def test_breaks(text, width, expected):
    block = mono(text, width)
    assert texts(block) == expected
    assert block.height == pytest.approx(len(expected) * mono("x").height)


@pytest.mark.parametrize(
    ("text", "width", "glyphs"),
    [("", 0, 0), ("   ", 0, 0), ("ab  ", 20, 2), ("  ab", 40, 2), ("a\xa0", 20, 1), ("a\xadb\xad", 20, 2),
     ("a\0\x07\x1b\x7f\u200b\ufeffb", 20, 2), ("a\ud800b\udfff", 40, 4), ("a\tb", 50, 2), ("abcd\tb\t\tc", 170, 6)],
)  # fmt: skip
def test_widths_of_awkward_text(text, width, glyphs):
    assert mono(text).width == pytest.approx(width)
    assert mono(text).lines[0].width == pytest.approx(width)
    assert len(mono(text).lines[0].quads) == glyphs


def test_a_soft_hyphen_shows_only_at_a_break():
    broken, typed = mono("hy\xadphen", 4), mono("hy-\nphen")
    for ours, theirs in zip(broken.lines, typed.lines, strict=True):
        np.testing.assert_allclose(ours.quads, theirs.quads, atol=1e-4)
    assert broken.lines[0].width == pytest.approx(30)


def test_stacked_marks_are_one_grapheme():
    block = px.PxTextBlock("a" + "\u0301" * 1000 + "b", font=font("NotoSerif-Regular.ttf"), max_width=5)
    assert [len(text) for text in texts(block)] == [1001, 1]
    assert np.isfinite(block.lines[0].quads).all() and block.width < 12
    assert block.move_caret(0, "right") == 1001


def test_a_very_long_word():
    block = mono("x" * 100_000, 100)
    assert texts(block) == ["x" * 100] * 1000
    assert mono("x" * 100_000).width == pytest.approx(1_000_000)


def test_a_paragraph_too_long_for_one_run():
    text = "hello office " * 4000
    block = px.PxTextBlock(text, font=font("DejaVuSans.ttf"), max_width=90)
    assert texts(block) == ["hello office"] * 4000
    assert len(block.px_typeset().glyphs) == 4000 * 9  # no ligature was cut in two


def test_vanishing_sizes_stay_finite():
    options = {"letter_spacing": 1e6, "tab_size": 5e-324, "min_font_size": 5e-324}
    result = set_all(["ab", "a\tb c", (px.PxSpan("a", font_size=1e5),)], size=5e-324, box=(0, 0), **options)
    assert np.isfinite(result.size).all() and np.isfinite(columns(result.glyphs)).all()


def test_chinese_wraps_but_not_before_punctuation():
    block = px.PxTextBlock("你好世界，再见。", font=font("NotoSansCJK-Regular.ttc"), font_size=10, max_width=40)
    assert texts(block) == ["你好世", "界，再", "见。"]


def test_thai_wraps_between_words():
    module("icu4py")
    block = px.PxTextBlock("ภาษาไทยภาษาไทย", font=font("NotoSansThai-Regular.ttf"), max_width=45)
    assert texts(block) == ["ภาษา", "ไทย", "ภาษา", "ไทย"]


@given(st.text("abT.AV -", max_size=30), st.floats(5, 90), st.sampled_from([0, 0.7]))
def test_text_fits_its_own_measured_width(text, size, spacing):
    free = px.PxTextBlock(text, font_size=size, letter_spacing=spacing)
    assert len(px.PxTextBlock(text, font_size=size, letter_spacing=spacing, max_width=free.width).lines) == 1


@pytest.mark.parametrize(
    ("align", "lefts"), [("start", [0, 0]), ("center", [15, 30]), ("right", [30, 60]), ("end", [30, 60])]
)
def test_alignment(align, lefts):
    assert [line.x for line in mono("abcde\nab", 8, align=align).lines] == pytest.approx(lefts)
    assert mono("abcde\nab", align=align).lines[1].x == pytest.approx(lefts[1] - lefts[0])


def test_vertical_alignment_and_line_spacing():
    pitch = mono("a").height
    block = mono("a\nb\nc", max_height=200, valign="bottom", line_spacing=1.5)
    assert block.height == pytest.approx(4 * pitch)
    assert [line.y for line in block.lines] == pytest.approx([200 - k * pitch for k in (4, 2.5, 1)])


def test_letter_spacing_goes_between_letters():
    assert mono("abc", letter_spacing=2).width == pytest.approx(34)
    assert texts(mono("abc abc", 3.4, letter_spacing=2)) == ["abc", "abc"]
    assert len(px.PxTextBlock("fi", font=font("DejaVuSans.ttf"), letter_spacing=1).lines[0].quads) == 2


def test_justify_stretches_all_but_last_lines():
    block = mono(" a b c ddddddd\ne f", 8, align="justify")
    assert [line.width for line in block.lines] == pytest.approx([80, 70, 30])
    assert [block.index_to_point(index).x for index in (1, 3, 5)] == pytest.approx([10, 40, 70])
    han = px.PxTextBlock(
        "一二三四五", font=font("NotoSansCJK-Regular.ttc"), font_size=10, max_width=36, align="justify"
    )
    assert [han.index_to_point(index).x for index in range(3)] == pytest.approx([0, 13, 26])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (PROSE, {"max_lines": 2}, ["The quick", "brown fox j…"]),
        (PROSE, {"max_lines": 2, "ellipsis": False}, ["The quick", "brown fox"]),
        (PROSE, {"max_lines": 1, "ellipsis": " >>"}, ["The quick >>"]),
        (PROSE, {"ellipsis": True, "max_height": 45}, ["The quick", "brown fox j…"]),
        (PROSE, {"ellipsis": True, "max_height": 1}, ["The quick b…"]),
        (f"{PROSE}\nok\n{PROSE}", {"ellipsis": True, "wrap": False}, ["The quick b…", "ok", "The quick b…"]),
        ("one\ntwo\nthree", {"max_lines": 2}, ["one", "two…"]),
        ("one\ntwo\n", {"max_lines": 2}, ["one", "two"]),
        ("one", {"max_lines": 1}, ["one"]),
        ("[color=red]The quick[/color] [u]brown fox[/u]", {"max_lines": 1, "markup": True}, ["The quick b…"]),
    ],
)
def test_cutting(text, options, expected):
    block = mono(text, 12, **options)
    assert texts(block) == expected
    assert block.truncated == (expected not in (["one"], ["one", "two"]))


@given(st.floats(30, 200))
def test_an_ellipsis_never_overflows(width):
    for text, name in (PROSE, "default"), ("سيستفيد بعضهم من تعليمهم ببببببببببببببببببببب", "DejaVuSans.ttf"):
        block = px.PxTextBlock(text, font=font(name), max_width=width, max_lines=1)
        assert block.width <= width + 1e-3 and block.lines[0].text.endswith("…")


def test_dots_stand_in_for_a_missing_ellipsis():
    assert (
        px.PxTextBlock(PROSE, font=font("atlases/dejavu-msdf.json"), max_width=80, max_lines=1).lines[0].text[-3:]
        == "..."
    )


@given(st.floats(60, 400), st.floats(40, 200))
def test_auto_fit_finds_the_largest_size(width, height):
    block = px.PxTextBlock(PROSE, font_size=200, min_font_size=2, max_width=width, max_height=height)
    assert block.width <= width + 1e-3 and block.height <= height + 1e-3
    assert " ".join(texts(block)) == PROSE
    larger = px.PxTextBlock(PROSE, font_size=block.fitted_font_size * 1.02, max_width=width)
    assert larger.height > height or " ".join(texts(larger)) != PROSE


def test_auto_fit_keeps_to_its_range():
    result = set_all(["ok", "a bit longer", PROSE], size=20, box=(80, INF), min_font_size=8, max_lines=1)
    assert result.font_size[[0, 2]].tolist() == [20, 8]
    assert result.size[1, 0] * result.font_size[1] == pytest.approx(80)
    assert (result.size[:, 0] * result.font_size <= 80.001).all()


ANYTHING = st.lists(
    st.sampled_from(
        [*"ab \t\n\r\xad\u200d\u202e\u2067\u2069\ud800אבلاकि्😀1(中\x0c\u0600", "[b]", "[/b]", "[u]", "[sup]"]
    )
    | st.characters(),
    max_size=14,
).map("".join)


@given(
    labels=st.lists(ANYTHING, min_size=1, max_size=4),
    box=st.tuples(*[st.sampled_from([0, 25, 70, INF])] * 2),
    name=st.sampled_from(["DejaVuSans.ttf", "pixel"]),
    align=st.sampled_from(["start", "center", "justify"]),
    direction=st.sampled_from(["auto", "rtl"]),
    max_lines=st.sampled_from([None, 2]),
    ellipsis=st.sampled_from([None, True, ""]),
    min_font_size=st.sampled_from([None, 6]),
    letter_spacing=st.sampled_from([0, 2, -20]),
    wrap=st.booleans(),
    markup=st.booleans(),
)
def test_anything_lays_out_the_same_alone_as_in_a_batch(labels, box, name, **options):
    batch = set_all(labels, box=box, font=font(name), **options)
    assert np.isfinite(columns(batch.glyphs)).all() and (batch.size >= 0).all()
    for at, (text, glyphs) in enumerate(zip(labels, np.split(batch.glyphs, batch.counts.cumsum()), strict=False)):
        block = px.PxTextBlock(text, font=font(name), max_width=box[0], max_height=box[1], **options)
        carets = {*segment.grapheme_starts(block.plain_text).tolist(), len(block.plain_text)}
        assert {line.start for line in block.lines} <= carets
        for index in carets:
            assert 0 <= block.point_to_index(block.index_to_point(index)) <= len(block.plain_text)
        np.testing.assert_allclose(columns(block.px_typeset().glyphs), columns(glyphs), atol=1e-4)
        assert len(block.px_typeset().pieces.get(0, ())) == len(batch.pieces.get(at, ()))
