"""Moving the focus through lists and scrollers, and on from a widget that has lost it."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.ui.widgets.driving import click, press, stage

STEPS = {"up": (0, 1), "down": (0, -1)}
LOSSES = {
    "disabled": lambda node: setattr(node, "disabled", True),
    "hidden": lambda node: setattr(node, "visible", False),
    "removed": lambda node: node.remove(),
    "destroyed": lambda node: node.destroy(),
}


def push(canvas, device, direction):
    if device == "keys":
        return press(canvas, direction)
    if device == "tab":
        canvas.input.key_down("tab", shift=direction == "up")
        return canvas.input.key_up("tab")
    used = getattr(canvas.input, device)(*STEPS[direction])
    getattr(canvas.input, device)(0, 0)
    return used


def numbered(count, skips=lambda index: False):
    def bind(row, index):
        row.text, row.disabled, row.height = str(index), skips(index), 30 + index % 3 * 11

    return px.PxVirtualList(count, bind, create_row=px.PxButton, size=(200, 130))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from(["wheel", "set", "to", "end", None]), st.booleans()), max_size=8),
    st.sampled_from(["keys", "tab", "dpad"]),
    st.sampled_from([1, 9]),
)
def test_a_list_s_focus_goes_to_the_next_row_however_it_was_scrolled(moves, device, every):
    canvas = stage(view := numbered(5000, lambda index: index % every != 0))
    view.scroll_to(at := 900, "center")
    view.row(at).focus()
    for way, down in moves:
        if way == "wheel":
            canvas.input.wheel((50, 50), 0, 20)
        elif way == "set":
            view.scroll = (0, 90_000)
        elif way == "to":
            view.scroll_to(3)
        elif way == "end":
            press(canvas, "end")
        push(canvas, device, "down" if down else "up")
        at += every if down else -every
        if every > 1:  # the rows between are more than a screenful, and are shown on the way
            for _ in range(8):
                if canvas.input.focused.text != str(at):
                    push(canvas, device, "down" if down else "up")
        assert canvas.input.focused.text == str(at) and at in view.visible_range
    assert sum(isinstance(node, px.PxButton) for node in view.walk()) < 20


@pytest.mark.parametrize("device", ["keys", "stick"])
def test_every_line_of_a_scroll_view_comes_into_sight_before_the_focus_leaves(device):
    texts = [px.PxLabel("line\n" * 12) for _ in range(3)]
    first, last, outside = (px.PxButton(text) for text in "abc")
    view = px.PxScrollView(texts[0], first, texts[1], last, texts[2], size=(200, 100))
    canvas = stage(px.PxColumn(view, outside))
    first.focus()
    for _ in range(10):
        push(canvas, device, "up")
    offsets = [view.scroll.y]
    while not outside.focused and len(offsets) < 50:
        push(canvas, device, "down")
        offsets.append(view.scroll.y)
    assert (offsets[0], offsets[-1], outside.focused) == (0, view.max_scroll.y, True)
    between = [y for y in offsets if first.local_position.y <= y + 100 and y <= last.local_position.y]
    assert max(b - a for a, b in pairwise(between)) <= 100


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("device", ["keys", "tab", "dpad", "stick"])
@pytest.mark.parametrize("whole_row", [False, True])
def test_the_focus_carries_on_from_where_it_was_lost(loss, device, whole_row):
    for start, direction, expected in ((3, "down", "4"), (3, "up", "2"), (5, "down", "0" if device == "tab" else "4")):
        buttons = [px.PxButton(str(number)) for number in range(6)]
        canvas = stage(px.PxColumn(px.PxRow(button) for button in buttons))
        buttons[start].focus()
        LOSSES[loss](buttons[start].parent if whole_row else buttons[start])
        canvas.update(0.1)
        assert canvas.input.focused is None
        push(canvas, device, direction)
        assert canvas.input.focused.text == expected


@pytest.mark.parametrize("cause", [*LOSSES, "escape", "click"])
def test_the_stick_goes_back_to_the_game_when_a_menu_is_left(cause):
    menu = px.PxPanel(play := px.PxButton("Play"), px.PxButton("Quit"))
    canvas = stage(menu, px.PxButton("Map", y=200), world := px.PxNode2D(size=(9, 9), x=300))
    play.focus()
    if cause in LOSSES:
        LOSSES[cause](menu)
    else:
        play.disabled = True
        press(canvas, "escape") if cause == "escape" else click(world)
    assert not push(canvas, "stick", "down") and canvas.input.focused is None


def test_the_focus_carries_on_from_an_opener_that_its_dialog_disabled():
    buttons = [px.PxButton(str(number)) for number in range(4)]
    canvas = stage(px.PxColumn(buttons), dialog := px.PxDialog("Sold"))
    buttons[2].focus()
    dialog.open()
    buttons[2].disabled = True
    press(canvas, "enter", "down")
    assert buttons[3].focused
