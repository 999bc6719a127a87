"""A line that is set by itself comes out as the array passes give it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.kernel.shaped_lines import set_line
from pxengine.nodes import layout
from pxengine.text.records import GLYPH_QUAD
from pxengine.text.shaping import RUNS
from pxengine.text.style import TextStyle
from pxengine.text.typeset import typeset
from tests.support import render
from tests.text.fonts import INF, columns, font

ARABIC, CJK = "NotoSansArabic-Regular.ttf", "NotoSansCJK-Regular.ttc"
COMMON = [
    *" 19.,+$%()[]!-aZ",
    "office",
    "12:30",
    "e\u0301",
    "é",
    "\xa0",
    "\xad",
    "\u200d",
    "\u2068",
    "\u2069",
    "\n",
    "😀",
]
SCRIPTS = {
    (ARABIC, "DejaVuSans.ttf"): ["الصحة", "لا", "ب", "بِّ", "ـ", "\u200c", "٣", "۴", "،", "שלום", "\u200f"],
    ("DejaVuSans.ttf",): ["שָׁלוֹם", "سلام", "ж", "Τ", "fi", "AV", "\u202e", "\u202c"],
    ("default", CJK): ["体力", "の", "が", "か\u3099", "ポイント", "ー", "「", "」", "。", "９", "한", "\u1112\u1161"],
    ("NotoSansThai-Regular.ttf", "default"): ["น้ำ", "ที่", "พลัง", "\u0e31", "๕"],
    ("NotoSansDevanagari-Regular.ttf", "default"): ["क्षि", "र्क", "स्वास्थ्य", "अ", "\u094d", "५"],
    ("pixel",): ["AV", "é"],
}
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "align": st.sampled_from(["center", "end", "left", "justify"]),
        "valign": st.sampled_from(["center", "bottom"]),
        "direction": st.sampled_from(["ltr", "rtl"]),
        "language": st.sampled_from(["ja", "fa"]),
        "wrap": st.just(False),
        "ellipsis": st.just(True),
        "min_font_size": st.just(8),
        "letter_spacing": st.just(1),
    },
)


def in_order(glyphs):
    rows = columns(np.frombuffer(glyphs, GLYPH_QUAD))
    return rows[np.lexsort(rows.round(2).T[::-1])]


@pytest.mark.parametrize("names", SCRIPTS)
def test_a_line_equals_the_array_passes(names):
    chain, lines = tuple(map(font, names)), []
    texts = st.lists(st.sampled_from(SCRIPTS[names]) | st.sampled_from(COMMON), min_size=1, max_size=6).map("".join)

    @given(st.lists(texts, min_size=4, max_size=8), st.sampled_from([(INF, INF), (300, 40), (50, 15)]), OPTIONS)
    def check(texts, box, options):
        style = TextStyle(font=chain, **options)
        slow = typeset(texts, style, np.full(len(texts), 16.0), np.tile(box, (len(texts), 1)).astype(float))
        for at, glyphs in enumerate(np.split(slow.glyphs, slow.counts.cumsum())[:-1]):
            if found := set_line(style, texts[at], 16.0, *box):
                lines.append(texts[at])
                assert found[1:4] == pytest.approx((*slow.size[at], slow.baseline[at])) and slow.font_size[at] == 16
                np.testing.assert_allclose(in_order(found[0]), in_order(glyphs), atol=1e-4, err_msg=texts[at])

    check()
    assert len(lines) > 20


@pytest.mark.parametrize(
    ("names", "pattern"),
    [([ARABIC], "الصحة {} نقطة"), (["default", CJK], "残り{}／９９ポイント"), (["DejaVuSans.ttf"], "office {}/4")],
)
def test_a_changing_label_needs_no_array_pass_and_draws_as_its_block(names, pattern, monkeypatch):
    canvas, passes = px.PxCanvas2D(240, 40), []
    label = px.PxTextNode(font=[*map(font, names)])
    canvas.root.add(px.PxRow(px.PxRectNode(size=(9, 9)), label, px.PxRectNode(size=(9, 9))))
    monkeypatch.setattr(layout, "typeset", lambda *arguments: passes.append(1) or typeset(*arguments))
    for number in (7, 1234, 56):
        label.text = pattern.format(number)
        picture = render(canvas)
    assert not passes
    label.text = [px.PxSpan(label.text)]
    assert abs(picture.astype(int) - render(canvas)).max() <= 2 and passes


def test_words_beside_a_number_are_shaped_once():
    label = px.PxTextNode("الصحة 1 نقطة", font=px.PxMsdfFont.load(font(ARABIC).px_origin.source))
    assert label.local_size.x > 0
    label.text, misses = "الصحة 22 نقطة", RUNS.misses
    assert label.local_size.x > 0 and RUNS.misses == misses + 1
