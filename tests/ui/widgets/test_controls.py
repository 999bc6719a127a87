"""Buttons, toggles, ranges and choices, and what every widget owes its user."""

import gc
import itertools
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import at, box, click, drag, press, shown_texts, stage, text_node

THEMES = [px.PxTheme.dark, px.PxTheme.light, px.PxTheme.pixel]
ACTIVE = {  # how to make each with a callback, and keys that set it off
    "button": (lambda f: px.PxButton("Go", on_click=f), ["enter"]),
    "checkbox": (lambda f: px.PxCheckbox("Go", on_change=f), ["space"]),
    "switch": (lambda f: px.PxSwitch("Go", on_change=f), ["space"]),
    "radio": (lambda f: px.PxRadioGroup(["a", "b"], on_change=f), ["down", "enter"]),
    "slider": (lambda f: px.PxSlider(on_change=f), ["right"]),
    "commit": (lambda f: px.PxSlider(on_commit=f), ["right"]),
    "dropdown": (lambda f: px.PxDropdown(["a", "b"], on_change=f), ["enter", "down", "enter"]),
    "tabs": (lambda f: px.PxTabs({"a": px.PxLabel("1"), "b": px.PxLabel("2")}, on_change=f), ["right", "enter"]),
    "window": (lambda f: px.PxWindow("Bag", px.PxLabel("1"), on_close=f), ["escape"]),
}
SOLID = [px.PxProgressBar, px.PxDial, lambda: px.PxPanel(px.PxLabel("Hi")), lambda: px.PxButton("Hi")]


@pytest.mark.parametrize("kind", ACTIVE)
@pytest.mark.parametrize("deed", ["destroy", "remove", "disable", "raise"])
def test_a_callback_may_do_anything(kind, deed):
    (make, keys), calls = ACTIVE[kind], []

    def act(*_):
        calls.append(deed)
        if deed == "raise":
            raise KeyError("mine")
        setattr(widget, "disabled", True) if deed == "disable" else getattr(widget, deed)()

    widget, other = make(act), px.PxButton("Other", dock="bottom-right", on_click=lambda: calls.append("other"))
    widget.tooltip = "Tip"
    canvas = stage(widget, other)
    press(canvas, "tab", *keys[:-1])
    if deed == "raise":
        with pytest.raises(KeyError, match="mine"):
            press(canvas, keys[-1])
    else:
        press(canvas, keys[-1])
    canvas.update(1)
    click(other)
    assert calls == [deed, "other"]
    assert canvas.input.modal is None and canvas.overlay.children == ()


@pytest.mark.parametrize("kind", ACTIVE)
def test_a_widget_is_the_same_in_a_y_up_world(kind):
    pictures = []
    for y_up in (False, True):
        widget = ACTIVE[kind][0](None)
        widget.dock, widget.size = "center", (200, 100)
        pictures.append(render(stage(px.PxWorld(y_up=y_up, children=[widget]), size=(240, 140))))
    assert pictures[0][..., :3].any()
    assert np.abs(pictures[0].astype(int) - pictures[1]).max() <= 2


@pytest.mark.parametrize("kind", ACTIVE)
def test_a_dropped_widget_is_freed(kind):
    widget = ACTIVE[kind][0](None)
    widget.theme, widget.tooltip = px.PxTheme.pixel(), "Tip"
    ref = weakref.ref(widget)
    del widget
    gc.collect()
    assert ref() is None


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("make", SOLID)
def test_drawn_pixels_fill_the_layout_box(theme, make):
    widget = make()
    widget.position, widget.shadow_color = (20, 10), "transparent"
    ys, xs = render(stage(widget, theme=theme(), size=(240, 120)), clear="transparent")[..., 3].nonzero()
    assert (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) == pytest.approx(box(widget), abs=1)


def test_a_button_takes_pointer_keys_and_gamepad_until_disabled():
    calls = []
    button = px.PxButton("Start", on_click=lambda: calls.append(1), icon=np.zeros((4, 8, 3), np.uint8))
    canvas = stage(button)
    for _ in range(2):
        click(button, 0.2)
        press(canvas, "enter", "space")
        canvas.input.gamepad_down("a")
        canvas.input.gamepad_up("a")
        button.disabled = True
    assert len(calls) == 4
    assert button.local_size.x == pytest.approx(px.PxButton("Start").local_size.x + 8 + 40)


@pytest.mark.parametrize("kind", [px.PxCheckbox, px.PxSwitch])
def test_a_toggle_shows_its_state_and_reports_only_the_user(kind):
    calls = []
    toggle = kind("Music", on_change=calls.append)
    canvas = stage(toggle, size=(120, 30))
    off = render(canvas)
    click(toggle, 0.9)
    canvas.input.pointer_leave()
    canvas.update(1)
    assert (render(canvas) == render(stage(kind("Music", checked=True), size=(120, 30)))).all()
    assert (render(canvas) != off).any()
    toggle.checked = False
    canvas.update(1)
    assert calls == [True] and (render(canvas) == off).all()


def test_slider_keywords_go_in_any_order():
    for order in itertools.permutations({"value": 57, "min": 20, "max": 100, "step": 5}.items()):
        assert repr(px.PxSlider(**dict(order)).value) == "55"


def test_a_slider_reports_each_change_and_one_commit_even_in_a_scroll_view():
    changes, commits = [], []
    slider = px.PxSlider(value=5, min=0, max=10, step=1, width=218, on_change=changes.append, on_commit=commits.append)
    view = px.PxScrollView(slider, px.PxNode2D(size=(10, 2000)))
    canvas = stage(view)
    drag(canvas, (112, 12), (113, 2), (152, -80), (153, -80), (900, 50))
    assert (changes, commits, view.scroll) == ([7, 10], [10], (0, 0))
    slider.value = 3
    press(canvas, "right", "home", "left", "page_up")
    click(slider, 0.5)
    assert (changes[2:], commits[1:]) == ([4, 0, 2, 5],) * 2


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(-50, 50), st.integers(1, 40), st.sampled_from([1, 3, 7, 0.5, 0.3]))
def test_the_arrows_visit_every_stop_of_a_slider(low, span, step):
    seen = []
    canvas = stage(px.PxSlider(low, min=low, max=low + span, step=step, on_change=seen.append))
    stops = [round(low + n * step, 9) for n in range(200) if n * step < span - 1e-9] + [low + span]
    press(canvas, "tab", *["right"] * len(stops), *["left"] * len(stops))
    assert seen == stops[1:] + stops[-2::-1]


def test_a_bar_is_filled_as_far_as_its_value():
    bar = px.PxProgressBar(30, min=10, max=90, width=200, bar_color="red")
    canvas = stage(bar, size=(200, 10))
    for value, pixels in ((30, 50), (70.0, 150), (-5, 0)):
        bar.value = value
        assert (render(canvas)[5, :, 0] > 200).sum() == pixels


def test_a_dial_fills_clockwise_from_the_top():
    pixels = render(stage(px.PxDial(0.3, size=(100, 100), bar_color="red"), size=(100, 100)))
    assert [pixels[y, x, 0] > 200 for x, y in ((83, 17), (83, 83), (17, 83), (17, 17))] == [True, False, False, False]


@pytest.mark.parametrize(("kind", "most"), [(px.PxProgressBar, 0), (px.PxDial, 0), (px.PxSlider, 2)])
def test_a_new_value_lays_out_no_container(kind, most):
    canvas = stage(px.PxPanel(widget := kind(), px.PxButton("Go")))
    canvas.layout()
    widget.value = 0.5
    canvas.layout()
    assert canvas.stats.nodes_laid_out <= most


@pytest.mark.parametrize("make", [px.PxSlider, px.PxProgressBar, lambda: px.PxDropdown(["A long, long option"])])
@pytest.mark.parametrize("room", [90, 400])
def test_a_widget_takes_the_room_that_it_is_given(make, room):
    stretched, grown = make(), make()
    grown.width = "grow"
    stage(px.PxColumn(stretched, px.PxRow(grown), width=room, align="stretch"))
    assert (stretched.local_size.x, grown.local_size.x) == (room, room)


def test_a_radio_group_has_one_value():
    calls = []
    group = px.PxRadioGroup(value=2, options=[1, 2, 3], on_change=calls.append)
    stage(group)
    for text in "233":
        click(text_node(group, text))
    group.options = [3, 4]
    assert (calls, group.index, group.children, shown_texts(group)) == ([3], 0, (), ["3", "4"])


def test_tabs_follow_their_pages():
    calls, (a, b, c) = [], (px.PxButton(text) for text in "abc")
    tabs = px.PxTabs(index=1, titles=["A", "B", "C"], on_change=calls.append)
    tabs.children = [a, b, c]
    canvas = stage(tabs)
    assert shown_texts(tabs) == ["A", "B", "C", "b"]
    a.destroy()
    assert (shown_texts(tabs), tabs.index, tabs.children) == (["B", "C", "b"], 0, (b, c))
    click(text_node(tabs, "C"))
    c.focus()
    canvas.input.gamepad_down("rightshoulder")
    c.remove()
    assert (calls, shown_texts(tabs), c.visible) == ([1, 0], ["B", "b"], True)
    assert canvas.input.focused.text == "B"


def test_parts_are_not_children():
    a, b, c = (px.PxLabel(text) for text in "abc")
    panel = px.PxPanel(a, tooltip="Tip")
    panel.insert(0, b)
    panel.insert(-1, c)
    assert panel.children == (b, c, a) and at(b).y < at(c).y < at(a).y
    panel.clear()
    assert render(stage(panel, size=(40, 40)))[16, 16].tolist() == list(px.PxTheme.dark().colors["surface"])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: px.PxButton("a", on_click=3), "on_click must be callable"),
        (lambda: px.PxButton("a", color="bleu"), "color.*blue"),
        (lambda: px.PxButton("a", theme="dark"), "theme must be a PxTheme"),
        (lambda: px.PxSlider(min=3, max=2), "min must be at most max"),
        (lambda: px.PxSlider(step=0), "step must be above 0"),
        (lambda: px.PxDial(float("nan")), "value must be finite"),
        (lambda: px.PxDropdown("abc"), "options must be a list"),
        (lambda: px.PxDropdown(["Easy"], value="easy"), "did you mean 'Easy'"),
        (lambda: px.PxRadioGroup(["a"], index=1), "index must be from 0 to 0"),
        (lambda: px.PxDialog(buttons="OK"), "buttons must be a list"),
        (lambda: px.PxTooltip("a", delay=-1), "delay must be at least 0"),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()


def test_a_small_button_keeps_one_word_whole_and_in_the_middle():
    small, wordy = px.PxButton("Buy", size=(36, 28)), px.PxButton("Buy them all", width=80, y=100)
    pixels = render(stage(small, wordy, size=(100, 200)))
    ys, xs = (pixels[:60, :, 0] > 150).nonzero()
    assert ys.max() < 28 and (xs.min() + xs.max()) / 2 == pytest.approx(18, abs=1.5)
    assert len(text_node(wordy, "Buy them all").block.lines) > 1


def test_a_widget_whose_time_is_stopped_still_shows_its_state():
    running, frozen = (stage(px.PxCheckbox("Map"), size=(80, 30)) for _ in range(2))
    frozen.root.time_scale = 0
    for canvas in running, frozen:
        click(canvas.root.children[0])
        canvas.update(1)
    assert (render(running) == render(frozen)).all()


def test_a_group_hands_the_focus_to_its_choice():
    radios, tabs = px.PxRadioGroup(["a", "b", "c"], index=2), px.PxTabs({"x": px.PxRow(), "y": px.PxRow()}, index=1)
    canvas = stage(radios, tabs)
    assert [group.focus() and canvas.input.focused.text for group in (radios, tabs)] == ["c", "y"]
    with pytest.raises(TypeError, match="page 'x' must be one node"):
        px.PxTabs({"x": [px.PxRow(), px.PxRow()]})


def test_new_options_leave_a_dropdown_blank_only_for_a_placeholder():
    plain, hinted = px.PxDropdown(), px.PxDropdown(placeholder="Choose")
    plain.options = hinted.options = ["a", "b"]
    assert (plain.value, hinted.value) == ("a", None)
