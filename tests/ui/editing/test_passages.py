"""A text in several labels behaves as it does in one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.text.unicode import segment
from pxengine.ui.editing import passages
from pxengine.ui.editing.buffer import Buffer
from tests.ui.editing.typist import Typist

MOTIONS = ("left", "right", "up", "down", "home", "end", "word-left", "word-right")
WORDS = st.lists(st.sampled_from(["\n", "\n", " ", "a ", "wander ", "שלום ", "e", "\u0301", "🇧"]), max_size=25)
EDITS = st.lists(st.tuples(st.integers(0, 200), st.integers(0, 12), WORDS.map("".join)), min_size=1, max_size=5)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(EDITS, st.randoms(use_true_random=True))
def test_carets_and_selections_are_those_of_one_label(edits, random):
    buffer, shown = Buffer(multiline=True), passages.Passages()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "PASSAGE", 6)
        for start, length, text in edits:
            start %= len(buffer.text) + 1
            buffer.select(start, min(start + length, len(buffer.text)))
            buffer.insert(text, typed=False) if text else buffer.delete(buffer.caret)
            shown.show(buffer.text)
            assert "\n".join(label.text for label in shown.labels) == buffer.text
            assert buffer.edges.tolist() == [*segment.grapheme_starts(buffer.text), len(buffer.text)]
    whole = px.PxTextNode(buffer.text, width=90).block
    assert shown.stack(90) == pytest.approx(whole.height)
    for index in buffer.edges.tolist():
        assert shown.index_to_point(index) == pytest.approx(whole.index_to_point(index), abs=1e-3)
        assert [shown.move_caret(index, way) for way in MOTIONS] == [whole.move_caret(index, way) for way in MOTIONS]
    for _ in range(5):
        x, y = random.uniform(-10, 100), random.uniform(-10, whole.height + 10)
        assert shown.point_to_index((x, y)) == whole.point_to_index((x, y))
        start, stop = sorted(random.choices(buffer.edges.tolist(), k=2))
        boxes = [box for box in whole.selection_boxes(start, stop) if box[1] <= y + 50 and box[1] + box[3] > y]
        assert np.array(shown.selection_boxes(start, stop, y, y + 50)) == pytest.approx(np.array(boxes), abs=1e-3)


def test_a_keystroke_in_a_long_text_sets_one_passage():
    user = Typist(px.PxTextArea, "\n".join(f"Entry {number} of the ship's log." for number in range(800)))
    user.field.selection = 10_000, 10_000
    labels = user.view._text.labels
    before = [label.text for label in labels]
    user.type("new\nline")
    changed = [label.text for label, old in zip(labels, before, strict=True) if label.text != old]
    assert len(changed) == 1 and len(changed[0]) < 2 * passages.PASSAGE and user.caret_in_sight()
