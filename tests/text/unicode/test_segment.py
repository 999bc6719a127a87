import subprocess
import sys

import pytest
import unicode_segmentation_rs
from hypothesis import given
from hypothesis import strategies as st

from pxengine.text.unicode import segment
from pxengine.text.unicode.segment import grapheme_starts, line_breaks, word_starts
from tests.support import ROOT, module
from tests.text.unicode.cases import boundary_cases

FAMILY = "👨\u200d👩\u200d👧"
THAI = "ภาษาไทยง่าย"


@pytest.fixture
def without_icu(monkeypatch):
    monkeypatch.setattr(segment, "_icu", lambda: None)


def units(text):
    ends = line_breaks(text).tolist()
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def test_every_grapheme_case():
    cases = boundary_cases("GraphemeBreakTest")
    assert len(cases) == 766
    assert [text for text, offsets in cases if [*grapheme_starts(text), len(text)] != offsets] == []


def test_characters_on_the_quick_path_never_join():
    alone = [c for c in map(chr, range(0x10000)) if segment._one_each(c)]
    text = "".join(f"a{c}{c}가{c}" for c in alone)
    assert len(alone) > 30_000
    assert len(unicode_segmentation_rs.graphemes(text, True)) == len(text)


def assert_documented_score(label):
    """The row in the docs: cases that match exactly, and those that match once breaks inside graphemes are dropped."""
    cases = boundary_cases("LineBreakTest")
    exact = whole = 0
    for text, offsets in cases:
        found, allowed = line_breaks(text).tolist(), {*grapheme_starts(text).tolist(), len(text)}
        exact += found == offsets
        whole += found == [offset for offset in offsets if offset in allowed]
    assert len(cases) == 19_338
    assert f"| {label} | {exact:,} | {whole:,} |" in (ROOT / "docs/unicode.md").read_text(encoding="utf-8")


def test_the_documented_score_without_icu(without_icu):
    assert_documented_score("without the extra")


def test_the_documented_score_with_icu():
    module("icu4py")
    assert_documented_score("with the extra")


def test_offsets_count_characters_not_bytes():
    assert units("é😀 b-c\r\n漢字。x\u00a0y") == ["é", "😀 ", "b-", "c\r\n", "漢", "字。", "x\u00a0y"]
    assert grapheme_starts(f"e\u0301{FAMILY}🇫🇷🇩🇪\r\n").tolist() == [0, 2, 7, 9, 11]
    assert word_starts("😀 can't,  3.5").tolist() == [0, 1, 2, 7, 8, 10]


def test_spaces_inside_quotes_do_not_break():
    assert units("dit « oui », et „ja“ zu") == ["dit ", "« oui », ", "et ", "„ja“ ", "zu"]
    assert units("the ’90s « ") == ["the ", "’90s ", "« "]


def test_thai_breaks_by_dictionary():
    module("icu4py")
    assert units(f"😀 {THAI}") == ["😀 ", "ภาษา", "ไทย", "ง่าย"]
    assert word_starts(THAI).tolist() == [0, 4, 7]


def test_thai_is_one_unit_without_icu(without_icu):
    assert units(THAI) == [THAI]


def test_icu_is_not_loaded_for_other_text():
    code = (
        "from pxengine.text.unicode.segment import *; import sys; line_breaks('é 漢'); print('icu4py' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_empty_text_surrogates_and_stacked_marks():
    assert [f("").tolist() for f in (grapheme_starts, word_starts, line_breaks)] == [[], [], [0]]
    assert grapheme_starts("a\ud83d\ude00b").tolist() == [0, 1, 2, 3]
    assert units("a \u0301b " + "c" + "\u0301" * 1000) == ["a \u0301b ", "c" + "\u0301" * 1000]


@given(st.text(st.sampled_from("a \r\n-\u00ad\u0301\u200d\u200b\ud800😀🇫«»漢กำ\x00"), min_size=1))
def test_no_boundary_is_inside_a_grapheme(text):
    starts, breaks = set(grapheme_starts(text)), line_breaks(text).tolist()
    assert breaks == sorted(set(breaks))
    assert breaks[-1] == len(text)
    assert set(breaks[:-1]) <= starts - {0}
    assert {0} <= set(word_starts(text)) <= starts
