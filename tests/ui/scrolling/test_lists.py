import itertools
import random

import numpy as np
import pytest

import pxengine as px
from pxengine.ui.scrolling.heights import Heights


def height_of(index):
    return 10 + index * 7 % 40


def build(count, **properties):
    canvas, bound = px.PxCanvas2D(200, 300), []

    def bind(row, index):
        row.height, row.data = height_of(index), index
        bound.append(index)

    properties.setdefault("create_row", px.PxRectNode)
    return canvas, canvas.root.add(px.PxVirtualList(count, bind, **properties)), bound


def top(rows, index):
    return rows.row(index).to_canvas((0, 0)).y


def assert_tiled(rows):
    sight = rows.visible_range
    assert [rows.row(i).data for i in sight] == list(sight)
    for i, j in itertools.pairwise(sight):
        assert top(rows, j) == pytest.approx(top(rows, i) + height_of(i) + rows.gap)
    assert sight[0] == 0 or top(rows, sight[0]) <= 1e-6
    assert sight[-1] == rows.count - 1 or top(rows, sight[-1] + 1) >= rows.local_size.y - 1e-6


def test_heights_agree_with_a_plain_list():
    rng, heights, plain = random.Random(3), Heights(), []
    for _ in range(300):
        count = rng.randint(1, 1500)
        heights.resize(count, 5.0)
        plain = (plain + [5.0] * count)[:count]
        at, dropped = rng.randrange(count), rng.randrange(count)
        plain[at] = rng.randint(1, 90)
        heights.write(at, at + 1, plain[at])
        heights.drop(dropped)
        plain, at = plain[dropped:], rng.randrange(count - dropped)
        assert (heights.total(), heights.before(at)) == (sum(plain), sum(plain[:at]))
        assert heights.find(sum(plain[:at])) == heights.find(sum(plain[: at + 1]) - 0.5) == at


def test_rows_tile_the_view_whatever_is_done():
    rng = random.Random(5)
    canvas, rows, _ = build(100_000, gap=3, padding=6)
    for _ in range(120):
        action = rng.random()
        if action < 0.6:
            rows.scroll += (0, rng.choice([-400, -35, 20, 250, 50_000]))
        elif action < 0.8:
            rows.scroll_to(rng.randrange(rows.count), rng.choice([None, "start", "center", "end"]))
        elif action < 0.9:
            rows.count = rng.choice([3, 40, 100_000])
        else:
            canvas.size = (200, rng.choice([100, 300]))
        assert_tiled(rows)
    assert len(list(rows.walk())) < 30


def test_scrolling_a_long_list_does_the_work_of_a_short_one():
    def work(count):
        canvas, _, bound = build(count, bar_width=0)
        laid_out = []
        for _ in range(40):
            canvas.input.wheel((20, 20), dy=-1)
            canvas.layout()
            laid_out.append(canvas.stats.nodes_laid_out)
        canvas.layout()
        assert canvas.stats.nodes_laid_out == 0
        return laid_out, bound

    assert work(100_000) == work(100)


def test_scroll_to_is_exact_though_heights_were_guessed():
    _, rows, _ = build(100_000, row_height=200)
    rows.scroll_to(70_000, "start")
    assert top(rows, 70_000) == pytest.approx(0)
    rows.scroll_to(90_000)
    assert top(rows, 90_000) == pytest.approx(300 - height_of(90_000))
    rows.scroll = (0, 1e12)
    assert top(rows, 99_999) == pytest.approx(300 - height_of(99_999))
    with pytest.raises(ValueError, match="no row 100000"):
        rows.scroll_to(100_000)


def test_rows_in_sight_do_not_jump_as_those_above_are_measured():
    canvas, rows, _ = build(1000, row_height=5)
    rows.scroll_to(500, "start")
    for _ in range(10):
        index = rows.visible_range[0]
        before = top(rows, index)
        canvas.input.wheel((20, 20), dy=2)
        assert top(rows, index) == pytest.approx(before + 96)


def test_refresh_and_rows_that_change_by_themselves():
    _, rows, bound = build(50)
    rows.row(1).height = 100
    assert top(rows, 2) == 110
    bound.clear()
    rows.refresh(1)
    assert (top(rows, 2), bound) == (27, [1, 10, 11, 12])  # and those that it made room for


def test_the_focus_walks_the_list_and_keeps_its_item():
    canvas, rows, _ = build(1000, create_row=lambda: px.PxRectNode(focusable=True))
    for _ in range(40):
        canvas.input.key_down("tab")
    assert canvas.input.focused.data == rows.visible_range[-1] == 39
    rows.scroll_to(900)
    assert_tiled(rows)
    assert canvas.input.focused.data == 39
    rows.count = 5
    canvas.layout()
    assert canvas.input.focused is None


def test_a_callback_that_raises_leaves_the_list_usable():
    canvas, rows, _ = build(100)
    good, rows.bind_row = rows.bind_row, lambda row, index: 1 / (3 - index)
    with pytest.raises(ZeroDivisionError):
        canvas.layout()
    rows.bind_row = good
    assert_tiled(rows)


def chat(count, **properties):
    canvas = px.PxCanvas2D(220, 120)
    messages = [f"{i} " + "word " * (i % 11) for i in range(count)]
    return canvas, canvas.root.add(px.PxChatLog(messages, **properties))


def lines(log):
    """The top and bottom of each message that has a node."""
    log.visible_range  # noqa: B018
    nodes = [node for node in log.walk() if isinstance(node, px.PxTextNode) and node.visible]
    return {node.text: (node.to_canvas((0, 0)).y, node.to_canvas(node.local_size).y) for node in nodes}


def test_a_chat_sticks_to_the_bottom_through_appends_and_resizes():
    canvas, log = chat(50, max_messages=50)
    for i in range(20):
        log.append(text := f"new {i} " + "more " * i)
        canvas.size = (150 + i % 3 * 60, 120 + i % 2 * 30)
        assert lines(log)[text][1] == pytest.approx(canvas.size.y - 6)
    assert (len(log.messages), log.messages[0].split()[0]) == (50, "20")


def test_a_reader_who_scrolled_up_keeps_their_place_as_old_messages_drop():
    canvas, log = chat(100, max_messages=100)
    canvas.input.wheel((50, 50), dy=4)
    before = lines(log)
    for i in range(30):
        log.append(f"new {i}")
        after = lines(log)
        assert np.array([after[text] for text in before]) == pytest.approx(np.array(list(before.values())))
    canvas.input.wheel((50, 50), dy=-100)
    canvas.layout()
    log.append("last")
    assert lines(log)["last"][1] == pytest.approx(114)


def test_messages_are_plain_unless_markup_is_asked_for():
    _, log = chat(0)
    log.append("[b]a[/b]")
    log.append("[b]b[/b]", markup=True, color="red")
    log.append([px.PxSpan("c", color="gold"), "d"])
    assert log.visible_range == range(3)
    nodes = [node for node in log.walk() if isinstance(node, px.PxTextNode)]
    assert [node.block.lines[0].text for node in nodes] == ["[b]a[/b]", "b", "cd"]
    assert nodes[1].color == (255, 0, 0, 255)
    with pytest.raises(TypeError, match="text"):
        log.append(5)
    assert len(log.messages) == 3
    log.clear()
    assert (lines(log), log.messages) == ({}, ())


def test_a_chat_wears_the_theme_until_it_is_overruled():
    canvas, log = chat(30)

    def looks():
        lines(log)
        nodes = [node for node in log.walk() if isinstance(node, px.PxTextNode) and node.visible]
        return {(node.color, node.font, node.font_size) for node in nodes}

    for canvas.theme in px.PxTheme.light(), px.PxTheme.pixel():
        label = canvas.theme.style("label")
        assert looks() == {(label.text_color, label.font, label.font_size)} and log.visible_range[-1] == 29
    log.text_color, log.font_size = "red", 24
    assert looks() == {((255, 0, 0, 255), label.font, 24)}


def test_binding_a_row_may_destroy_the_list():
    canvas = px.PxCanvas2D()
    rows = canvas.root.add(px.PxVirtualList(50, lambda row, index: rows.destroy()))
    canvas.layout()
    assert rows.destroyed and canvas.root.children == ()
