import unicodedata
from itertools import pairwise

import pytest
from fontTools.unicodedata import script
from hypothesis import given
from hypothesis import strategies as st

from pxengine.text.unicode.script import script_runs


@pytest.mark.parametrize(
    "parts",
    [
        [],
        [("12:30 (!) 😀\ud800", "Zyyy")],
        [("1. Hello, ", "Latn"), ("мир! ", "Cyrl"), ("漢字", "Hani"), ("かな。", "Hira")],
        [("gem (", "Latn"), ("γεμ", "Grek"), (") is", "Latn")],
        [("(שלום [", "Hebr"), ("a", "Latn"), ("] ", "Hebr"), ("b", "Latn"), (")", "Hebr")],
        [("a ", "Latn"), ("б) ", "Cyrl")],
        [("e\u0301", "Latn"), ("б\u0301", "Cyrl")],
        [("a\u093f\u05b0 ", "Latn"), ("◌\u093f", "Deva")],
    ],
)
def test_runs(parts):
    text = "".join(part for part, _ in parts)
    assert [(text[start:stop], tag) for start, stop, tag in script_runs(text)] == parts


def test_letters_agree_with_fonttools():
    letters = [c for c in map(chr, range(0x20, 0x20000, 7)) if unicodedata.category(c) in ("Lu", "Ll", "Lo")]
    assert [script_runs(c)[0][2] for c in letters] == [script(c) for c in letters]


@given(st.text(st.sampled_from("aбא漢 ()[]\u0301\u093f◌\ud800"), min_size=1))
def test_runs_cover_the_text(text):
    starts, stops, tags = zip(*script_runs(text), strict=True)
    assert (0, *stops) == (*starts, len(text))
    assert all(start < stop for start, stop in zip(starts, stops, strict=True))
    assert all(a != b for a, b in pairwise(tags))


def test_many_unmatched_brackets():
    assert script_runs("a" + "(" * 20_000 + "б" + "]" * 20_000) == [(0, 20_001, "Latn"), (20_001, 40_002, "Cyrl")]
