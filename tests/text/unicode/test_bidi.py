import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.text.unicode.bidi import line_levels, needs_bidi, resolve, visual_order
from pxengine.text.unicode.characters import CLOSERS, OPENERS
from tests.text.unicode.cases import rows

LRE, RLE, PDF, LRO, RLO, LRI, RLI, FSI, PDI = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
AWKWARD = "aאع1١+$, \t\n()[]\u0301\u200d\ud800" + LRE + RLE + PDF + LRO + RLO + LRI + RLI + FSI + PDI


def levels_of(text, direction="auto"):
    return resolve(text, direction)[1].tolist()


def test_every_conformance_case():
    cases, failed = rows("BidiCharacterTest"), []
    for case in cases:
        codes, direction, base, levels, order = case.split(";")
        text, levels = "".join(chr(int(code, 16)) for code in codes.split()), levels.split()
        found_base, found = resolve(text, ("ltr", "rtl", "auto")[int(direction)])
        found = line_levels(text, found, found_base, 0, len(text))
        shown = ["x" if wanted == "x" else str(level) for wanted, level in zip(levels, found.tolist(), strict=True)]
        found_order = [str(i) for i in visual_order(found).tolist() if levels[i] != "x"]
        if (str(found_base), shown, found_order) != (base, levels, order.split()):
            failed.append(case)
    assert (len(cases), failed[:5]) == (91_707, [])


def test_the_quick_check_misses_no_character_that_reorders():
    reordering = {"R", "AL", "AN", "LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI"}
    characters = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.bidirectional(c) in reordering]
    assert len(characters) > 2000
    assert all(map(needs_bidi, characters))
    assert not needs_bidi("Plain, café, 漢字, हिन्दी, 😀\ufeff")


def test_the_bracket_table_is_unicodes():
    mirrored = [c for c in map(chr, range(0x10000)) if unicodedata.mirrored(c)]
    assert set(OPENERS) == {c for c in mirrored if unicodedata.category(c) == "Ps"}
    assert set(CLOSERS) == {c for c in mirrored if unicodedata.category(c) == "Pe"}


@pytest.mark.parametrize("character", ["\u05ff", "\u07bf", "\U00010d4a", "\U0001efff"])
def test_unassigned_code_points_in_right_to_left_blocks_run_right_to_left(character):
    assert resolve(character)[0] == 1


def test_other_defaults():
    assert levels_of("א\U0001fae8ב", "ltr") == [1, 1, 1]  # a recent emoji is neutral
    assert levels_of("א\u20cf1") == [1, 2, 2]  # a currency sign joins its number
    assert levels_of("א\U00050000") == [1, 2]


def test_isolates_hide_their_text_from_the_paragraph():
    assert resolve(f"{FSI}א{PDI} a")[0] == 0
    assert levels_of(f"a{FSI}א{PDI}{FSI}b{PDI}") == [0, 0, 1, 0, 0, 2, 0]


def test_a_joiner_stays_in_its_word():
    assert levels_of("a ع\u200cع") == [0, 0, 1, 1, 1]


def test_blanks_that_end_a_line_or_precede_a_tab_return_to_the_base_level():
    text = "a אב גד \tהו"
    base, levels = resolve(text)
    assert line_levels(text, levels, base, 0, 5).tolist() == [0, 0, 1, 1, 0]
    assert line_levels(text, levels, base, 5, 11).tolist() == [1, 1, 0, 0, 1, 1]
    assert levels[4] == 1


def test_empty_text_and_a_bad_direction():
    assert [(resolve("", d)[0], levels_of("", d)) for d in ("auto", "rtl")] == [(0, []), (1, [])]
    assert len(visual_order(np.zeros(0, np.int8))) == 0
    with pytest.raises(ValueError, match="direction must be one of auto, ltr, rtl"):
        resolve("a", "up")


@given(st.text(st.sampled_from(AWKWARD)), st.sampled_from(["auto", "ltr", "rtl"]))
def test_any_text_reorders_to_a_permutation(text, direction):
    base, levels = resolve(text, direction)
    assert (levels >= base).all()
    assert sorted(visual_order(line_levels(text, levels, base, 0, len(text)))) == list(range(len(text)))


@pytest.mark.parametrize(("unit", "deepest"), [(FSI, 124), (RLE + "a", 126), ("(", 1), ("$", 1), (" ", 1), ("(a)", 2)])
def test_long_repetitive_text(unit, deepest):
    text = "א" + unit * 30_000
    base, levels = resolve(text)
    assert levels.max() == deepest
    assert len(visual_order(line_levels(text, levels, base, 0, len(text)))) == len(text)
