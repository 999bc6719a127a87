"""A short label that is set by itself comes out as the array passes give it."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.recfunctions import structured_to_unstructured

import pxengine as px
from pxengine.nodes import layout
from pxengine.render.short_text import typeset_one
from pxengine.text.shaping import RUNS
from pxengine.text.style import TextStyle
from pxengine.text.typeset import typeset
from tests.support import render
from tests.text.fonts import INF, font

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
    ("default", "NotoColorEmoji.ttf"): ["💰", "⭐", "👍\U0001f3fd", "👩\u200d🚀", "❤\ufe0f", "Gold", "🇯🇵"],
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


PAINTS = st.sampled_from([{}, {}, {"color": "gold"}, {"color": "teal", "wave": True}, {"link": "a"}, {"bold": True}])


def in_order(records):
    rows = structured_to_unstructured(records, float)
    return rows[np.lexsort(rows.round(2).T[::-1])]


@pytest.mark.parametrize("names", SCRIPTS)
def test_one_label_equals_the_array_passes(names):
    chain, kinds = tuple(map(font, names)), Counter()
    parts = st.sampled_from(SCRIPTS[names]) | st.sampled_from(COMMON)
    texts = st.lists(parts, min_size=1, max_size=6).map("".join)
    spans = st.lists(st.builds(lambda text, paint: px.PxSpan(text, **paint), parts, PAINTS), max_size=4).map(tuple)

    @given(st.lists(texts | spans, min_size=6, max_size=9), st.sampled_from([(INF, INF), (300, 40), (50, 15)]), OPTIONS)
    def check(texts, box, options):
        style = TextStyle(font=chain, **options)
        slow = typeset(texts, style, np.full(len(texts), 16.0), np.tile(box, (len(texts), 1)).astype(float))
        for at, glyphs in enumerate(np.split(slow.glyphs, slow.counts.cumsum())[:-1]):
            if one := typeset_one(texts[at], style, 16.0, *box):
                kinds[type(texts[at])] += 1
                for name in ("size", "baseline", "font_size", "elastic"):
                    assert getattr(one, name)[0] == pytest.approx(getattr(slow, name)[at]), texts[at]
                ours, theirs = one.pieces.get(0, one.glyphs), slow.pieces.get(at, glyphs)
                np.testing.assert_allclose(in_order(ours), in_order(theirs), 0, 1e-4, err_msg=repr(texts[at]))

    check()
    assert kinds[str] > 10 and kinds[tuple] > 10


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ([ARABIC], "الصحة {} نقطة"),
        (["default", CJK], "残り{}／９９ポイント"),
        (["DejaVuSans.ttf"], "office\n{}/4"),
        (["default"], "[color=gold]{}[/color] coins"),
    ],
)
def test_a_changing_label_needs_no_array_pass_and_draws_as_with_one(names, pattern, monkeypatch):
    canvas, passes = px.PxCanvas2D(240, 40), []
    label = px.PxTextNode(font=[*map(font, names)], markup=True)
    canvas.root.add(px.PxRow(px.PxRectNode(size=(9, 9)), label, px.PxRectNode(size=(9, 9))))
    monkeypatch.setattr(layout, "typeset", lambda *arguments: passes.append(1) or typeset(*arguments))
    for number in (7, 1234, 56):
        label.text = pattern.format(number)
        picture = render(canvas)
    assert not passes
    label.text += "\x01"  # a control character, which has no width
    assert abs(picture.astype(int) - render(canvas)).max() <= 2 and passes


def test_words_beside_a_number_are_shaped_once():
    label = px.PxTextNode("الصحة 1 نقطة", font=px.PxMsdfFont.load(font(ARABIC).px_origin.source))
    assert label.local_size.x > 0
    label.text, misses = "الصحة 22 نقطة", RUNS.misses
    assert label.local_size.x > 0 and RUNS.misses == misses + 1
