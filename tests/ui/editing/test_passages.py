"""A text in several labels behaves as it does in one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.text import flow
from pxengine.text.unicode import segment
from pxengine.ui.editing import passages
from pxengine.ui.editing.buffer import Buffer
from tests.support import render
from tests.ui.editing.typist import Typist

MOTIONS = ("left", "right", "up", "down", "home", "end", "word-left", "word-right")
MIXED = ["\n", "\n", " ", "a ", "wander ", "שלום ", "e", "\u0301", "🇧"]
PLAIN = ["\n", " ", "a ", "wander ", "AVATAR, To ", "well-known ", "e", "Supercalamarilageous"]
LOOKS = [{}, {}, {"align": "center"}, {"letter_spacing": 1.5, "line_spacing": 1.25}]


def edits_of(words):
    typed = st.lists(st.sampled_from(words), max_size=25).map("".join)
    return st.lists(st.tuples(st.integers(0, 200), st.integers(0, 12), typed), min_size=1, max_size=5)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(edits_of(MIXED) | edits_of(PLAIN), st.sampled_from(LOOKS), st.randoms(use_true_random=False))
def test_carets_and_selections_are_those_of_one_label(edits, look, random):
    buffer, shown = Buffer(multiline=True), passages.Passages(**look)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "PASSAGE", 6)
        for start, length, text in edits:
            start %= len(buffer.text) + 1
            buffer.select(start, min(start + length, len(buffer.text)))
            buffer.insert(text, typed=False) if text else buffer.delete(buffer.caret)
            shown.show(buffer.text)
            assert "\n".join(part.text for part in shown.parts) == buffer.text
            assert buffer.edges.tolist() == [*segment.grapheme_starts(buffer.text), len(buffer.text)]
    whole = px.PxTextNode(buffer.text, width=90, **look).block
    assert shown.stack(90) == pytest.approx(whole.height)
    edges = buffer.edges.tolist()
    for at, index in enumerate(edges):
        assert buffer.grapheme_from(index, False) == edges[max(at - 1, 0)]
        assert buffer.grapheme_from(index, True) == edges[min(at + 1, len(edges) - 1)]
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
    parts = user.view._text.parts
    before = [part.text for part in parts]
    user.type("new\nline")
    changed = [part.text for part, old in zip(user.view._text.parts, before, strict=True) if part.text != old]
    assert len(changed) == 1 and len(changed[0]) < 2 * passages.PASSAGE and user.caret_in_sight()


@pytest.mark.parametrize("words", ["we ride for the old keep, ", "one short line\n", "a שלום line\n"])
def test_an_area_draws_only_the_lines_in_sight_as_one_label_would(words):
    area = px.PxTextArea(words * 600, size=(200, 120), padding=0, color="black", border_width=0, radius=0)
    label = px.PxTextNode(area.text, width=188, font_size=15, color=area.text_color, system_fallback=True)
    canvas, plain = px.PxCanvas2D(188, 120), px.PxCanvas2D(188, 120)
    canvas.root.add(area)
    plain.root.add(px.PxRectNode(dock="fill", color="black", children=[label]))
    for scroll in (0, 1003, area.max_scroll.y):
        area.scroll, label.y = (0, scroll), -scroll
        assert np.abs(render(canvas).astype(int) - render(plain)).max() <= 2
        assert canvas.stats.quads < 1500 < len(area.text) / 4


def test_a_key_in_a_long_paragraph_wraps_and_uploads_only_the_lines_that_it_changes(monkeypatch):
    user, wrapped, wrap = (
        Typist(px.PxTextArea, "a caravan " * 2000, width=370, height=270),
        [],
        passages.plain_line_starts,
    )
    user.field.selection = 10_000, 10_000
    monkeypatch.setattr(passages, "plain_line_starts", lambda *args: wrapped.append(len(args[1])) or wrap(*args))
    for step in range(3):
        wrapped.clear()
        user.keys("backspace") if step % 2 else user.type("i")
        render(user.canvas)
    assert 0 < sum(wrapped) < 1000 and user.canvas.stats.quads > 500 and user.canvas.stats.bytes_uploaded < 2000


def test_scrolling_an_area_sets_only_the_lines_that_come_into_sight():
    user = Typist(px.PxTextArea, "".join(f"entry {number} " for number in range(2000)), width=370, height=270)
    user.field.scroll = 0, 1000
    user.canvas.layout()
    before = {label: label.text for label in user.view._text.labels}
    user.field.scroll = 0, 1030
    user.canvas.layout()
    assert len(before) > 12 and 0 < sum(label.text != before.get(label) for label in user.view._text.labels) <= 2


def test_a_key_in_shaped_text_lays_it_out_once(monkeypatch):
    user, flows, start = Typist(px.PxTextArea, "שלום עולם"), [], flow.Flow.__init__
    render(user.canvas)
    monkeypatch.setattr(flow.Flow, "__init__", lambda *args: flows.append(1) or start(*args))
    user.type("א")
    render(user.canvas)
    assert len(flows) == 1


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=True), st.sampled_from([40, 90, 200]))
def test_wrapping_around_an_edit_gives_the_lines_of_wrapping_it_all(random, width):
    text, shown = "".join(random.choices(PLAIN[1:], k=300)), passages.Passages()
    for _ in range(20):
        at = random.randrange(len(text))
        typed, removed = "".join(random.choices(PLAIN[1:], k=random.randrange(3))), random.choice([0, 0, 1, 8])
        text, caret = text[:at] + typed + text[at + removed :], random.choice([at + len(typed)] * 3 + [0, at, at + 40])
        fresh = passages.Passages()
        for each in (shown, fresh):
            each.show(text, caret)
            each.stack(width)
        assert shown.parts[0].lines == fresh.parts[0].lines


def test_a_line_s_gradient_is_the_same_however_the_line_ends():
    def picture(text):
        user = Typist(px.PxTextArea, text, text_gradient="red", width=90)
        user.input.focused = None
        return render(user.canvas)

    assert np.array_equal(picture("caravan\ncaravan"), picture("caravan caravan"))
