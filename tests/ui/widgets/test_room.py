"""Dialogs, windows and tips with too little room, and windows that the user resizes."""

import pytest

import pxengine as px
from tests.ui.widgets.driving import at, box, click, drag, press, stage, text_node

LONG = "The ferry now waits for the whole party. " * 40


def inside(node, left, top, right, bottom):
    x0, y0, x1, y1 = box(node)
    return min(x0 - left, y0 - top, right - x1, bottom - y1) > -0.01


@pytest.mark.parametrize("way", ["wheel", "down", "page_down"])
@pytest.mark.parametrize("size", ["fit", (900, 900)])
def test_a_dialog_too_large_for_the_canvas_scrolls_above_its_buttons(way, size):
    canvas, dialog = stage(size=(400, 240)), px.PxDialog("Notes", LONG, buttons=["Close"], size=size)
    dialog.open(canvas)
    text, button = text_node(dialog, LONG), canvas.input.focused
    assert button.text == "Close" and inside(dialog, 0, 0, 400, 240) and inside(button, *box(dialog))
    assert box(text)[3] > 240
    for _ in range(40):
        canvas.input.wheel(at(dialog), 0, -1) if way == "wheel" else press(canvas, way)
    assert 100 < box(text)[3] <= box(button)[1] and button.focused
    canvas.size = (1000, 1400)
    canvas.update(0)
    assert inside(text, *box(dialog)) and dialog.max_size == px.PxDialog().max_size


@pytest.mark.parametrize("kind", ["dialog", "window"])
def test_every_child_of_a_crowded_dialog_or_window_can_be_reached(kind):
    rows = [px.PxRow(px.PxNode2D(size=(500, 1)), px.PxButton(str(number))) for number in range(20)]
    widget = px.PxDialog("Many", children=rows) if kind == "dialog" else px.PxWindow("Many", rows)
    canvas = stage(widget, size=(400, 240))
    widget.open()
    for row in (*rows, rows[0]):
        assert row.children[1].focus()
        canvas.update(0)
        assert canvas.hit_test(at(row.children[1])) is row.children[1]
    assert inside(widget, 0, 0, 400, 240) and widget.children == tuple(rows)
    for row in rows:
        row.destroy()
    widget.add(px.PxLabel("Empty"))
    canvas.update(0)
    canvas.layout()
    assert widget.local_size.y < 200 and widget.local_size.x < 399


def test_a_list_in_a_window_that_is_too_tall_scrolls_itself():
    view = px.PxScrollView(px.PxLabel(LONG))
    stage(window := px.PxWindow("Log", view, size=(300, 900)), size=(400, 240))
    assert inside(view, *box(window)) and inside(window, 0, 0, 400, 240) and view.max_scroll.y > 0


def test_a_tip_too_large_for_the_canvas_shrinks():
    canvas = stage(button := px.PxButton("?", tooltip=LONG), size=(300, 200))
    canvas.input.pointer_move(at(button))
    canvas.update(1)
    assert inside(text_node(canvas.overlay, LONG), 0, 0, 300, 200)


def test_windows_that_were_pushed_in_go_back_unless_moved_since():
    a, b, c = (px.PxWindow(title, position=(400, 100 * n + 100), size=(200, 80)) for n, title in enumerate("abc"))
    canvas = stage(a, b, c)
    canvas.size = (300, 480)
    assert [window.local_position.x for window in (a, b, c)] == [100] * 3
    b.x = 50
    drag(canvas, grip := at(text_node(c, "c")), (grip.x - 10, grip.y), (grip.x - 30, grip.y))
    canvas.size = (640, 480)
    assert [window.local_position.x for window in (a, b, c)] == [400, 50, 70]


@pytest.mark.parametrize("dock", ["top-left", "center"])
@pytest.mark.parametrize("corner", [(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)])
def test_a_resizable_window_moves_only_the_dragged_edges(dock, corner):
    window = px.PxWindow("Bag", size=(200, 160), dock=dock, position=(60, 60), resizable=True)
    canvas = stage(window)
    expected, grip = list(box(window)), at(window, *corner)
    drag(canvas, grip, (grip.x + 9, grip.y + 9), (grip.x + 30, grip.y + 20))
    for axis, step in enumerate((30, 20)):
        if corner[axis] != 0.5:
            expected[axis + 2 * corner[axis]] += step
    assert box(window) == pytest.approx(expected)


def test_a_resized_window_keeps_to_its_limits_and_scrolls_what_no_longer_fits():
    buttons = [px.PxButton(str(number)) for number in range(6)]
    window = px.PxWindow("Bag", buttons, position=(50, 50), resizable=True, min_width=150, max_height=400)
    canvas = stage(window)
    drag(canvas, at(window, 1, 1), (600, 300), (5000, 5000))
    assert box(window) == (50, 50, 640, 450)
    drag(canvas, at(window, 0.999, 1), (300, 300), (0, 200))
    assert box(window) == (50, 50, 200, 200)
    assert buttons[-1].focus() and inside(buttons[-1], *box(window))
    window.resizable = False
    drag(canvas, at(window, 1, 1), (300, 300), (400, 400))
    assert window.size == (150, 150)


def test_a_vertical_slider_has_its_greatest_value_at_the_top():
    commits = []
    slider = px.PxSlider(5, max=10, step=1, vertical=True, on_commit=commits.append)
    canvas = stage(px.PxRow(slider, other := px.PxButton("Other")))
    assert slider.local_size == px.PxSlider().local_size[::-1]
    click(slider, 0.5, 0.01)
    drag(canvas, at(slider, 0.5, 0.05), at(slider, 0.5, 0.5), at(slider, 0.5, 0.77))
    press(canvas, "up", "down", "down", "right")
    assert commits == [10, 2, 3, 2, 1] and other.focused
