"""Text that an input method has not yet committed."""

import numpy as np
import pytest

import pxengine as px
from tests.support import render
from tests.ui.editing.typist import Typist


@pytest.mark.parametrize("kind", [px.PxTextField, px.PxTextArea])
def test_it_looks_as_if_typed_but_is_underlined_and_not_yet_text(kind):
    user, typed = Typist(kind, "one TWO three"), Typist(kind, "one nine three")
    user.field.selection, typed.field.selection = (4, 7), (6, 6)
    user.input.compose("n")
    assert user.input.compose("nine", 2)
    assert (user.field.text, user.field.composition, user.changes) == ("one TWO three", "nine", [])
    ys, xs = (render(user.canvas) != render(typed.canvas)).any(axis=2).nonzero()
    assert (xs.min(), xs.max() + 1) == pytest.approx((typed.at(4).x, typed.at(8).x), abs=1.5)
    assert np.ptp(ys) <= 2 and ys.min() > typed.at(4).y + 5

    user.input.text("9")
    assert (user.field.text, user.field.composition, user.changes) == ("one 9 three", "", ["one 9 three"])
    assert user.field.undo() and user.field.text == "one TWO three"


def test_abandoning_it_leaves_the_field_as_it_was():
    user = Typist(text="abc")
    user.field.select_all()
    before = render(user.canvas)
    user.input.compose("xyz"), user.input.compose("")
    assert np.array_equal(render(user.canvas), before) and user.field.selected_text == "abc"


def test_keys_are_the_input_method_s_meanwhile():
    user = Typist(text="abc")
    user.input.compose("x")
    assert all(map(user.keys, ["backspace", "left", "enter", "tab", "escape"]))
    assert (user.field.text, user.caret, user.submits, user.field.focused) == ("abc", 3, [], True)


class Host(px.PxHost):
    def __init__(self):
        self.log = []

    def get_size(self):
        return 800, 600

    def get_scale(self):
        return 2

    def set_caret(self, box):
        self.log.append(box)

    def end_composition(self):
        self.log.append("ended")


@pytest.mark.parametrize("point", [(22, 35), (390, 290)], ids=["in the field", "elsewhere"])
def test_a_click_keeps_what_was_composed_and_resets_the_input_method(point):
    user = Typist(text="ab")
    user.canvas.attach(host := Host())
    user.input.compose("cd")
    user.click(point)
    assert (user.changes, user.field.composition, host.log.count("ended")) == (["abcd"], "", 1)


def test_the_host_hears_where_the_caret_is_in_its_own_units():
    user, typed = Typist(text="ab"), Typist(text="abcd")
    user.canvas.attach(host := Host())
    user.input.compose("cd")
    user.canvas.update(0)
    x, y, _, height = host.log[-1]
    assert x == pytest.approx(2 * typed.at(4).x) and y < 2 * typed.at(4).y < y + height
    user.field.read_only = True
    user.canvas.update(0)
    assert host.log[-1] is None and not user.input.compose("e")


def test_a_long_one_scrolls_and_a_password_s_is_hidden():
    user, typed = Typist(text="a", password=True), Typist(text="a" * 91, password=True)
    user.input.compose("secret" * 15)
    ys, _ = (render(user.canvas) != render(typed.canvas)).any(axis=2).nonzero()
    assert user.caret_in_sight() and np.ptp(ys) <= 2


def test_setting_the_text_drops_it():
    user = Typist()
    user.input.compose("old")
    user.field.text = "new"
    user.input.focused = None
    assert (user.field.text, user.field.composition) == ("new", "")


def test_a_finger_scrolls_an_area_where_the_mouse_selects():
    user = Typist(px.PxTextArea, "line\n" * 30)
    user.field.scroll = (0, 0)
    user.input.pointer_down((40, 90), pointer=1), user.input.pointer_move((40, 40), pointer=1)
    assert (user.field.scroll.y, user.field.selected_text) == (50, "")
