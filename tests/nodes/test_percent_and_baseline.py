"""Sizes as percentages, and children that line up by their text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(10, 40), min_size=1, max_size=4), st.integers(0, 8), st.integers(400, 900))
def test_percentages_that_add_up_fill_a_row_with_its_gaps(parts, gap, width):
    boxes = [px.PxRectNode(width=f"{100 * part / sum(parts):.9f}%", height="50%") for part in parts]
    row = px.PxRow(boxes, gap=gap, padding=10, size=(100, 60))
    assert boxes[0].local_size.y == 20
    row.width = width
    room = width - 20 + gap
    assert [box.local_size.x for box in boxes] == pytest.approx([room * part / sum(parts) - gap for part in parts])
    assert boxes[-1].local_position.x + boxes[-1].local_size.x == pytest.approx(width - 10)


def test_a_percentage_works_outside_a_container_and_a_bad_one_changes_nothing():
    parent = px.PxNode2D(size=(200, 80), children=[child := px.PxRectNode(size=("25%", "150%"))])
    parent.width = 400
    for bad in ("0%", "-5%", "half%", "nan%"):
        with pytest.raises(ValueError, match="percentage"):
            child.size = "50%", bad
    assert (child.local_size, child.width) == ((100, 120), "25%")


def test_texts_of_any_size_and_depth_share_a_baseline():
    def baseline(node):
        text = next(each for each in node.walk() if isinstance(each, px.PxTextNode))
        return text.to_canvas((0, text.block.index_to_point(0).y + ascent * text.font_size)).y

    ascent = px.PxMsdfFont.default().metrics.ascender
    big, small, box = px.PxTextNode("Gold", font_size=40), px.PxTextNode("7\n8"), px.PxRectNode(size=(9, 9))
    row = px.PxRow(big, small, px.PxButton("Buy"), px.PxColumn(px.PxLabel("a"), padding=30), box, align="baseline")
    for size in (40, 90, 8):
        big.font_size = size
        lines = [*map(baseline, row.children[:-1]), box.local_position.y + 9]
        assert lines == pytest.approx([lines[0]] * 5, abs=0.01)
        assert min(child.local_position.y for child in row.children) == pytest.approx(0)
