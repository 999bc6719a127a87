"""Dropdowns, tooltips, dialogs and windows."""

import numpy as np
import pytest
from pyglet.math import Mat4, Vec3

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import at, box, click, drag, press, shown_texts, stage, text_node


def in_sight(node):
    left, top, right, bottom = box(node)
    return min(left, top, node.canvas.size.x - right, node.canvas.size.y - bottom) >= -1e-6


@pytest.mark.parametrize("dock", ["top-left", "center", "bottom-right"])
def test_a_long_dropdown_scrolls_within_the_canvas(dock):
    calls = []
    dropdown = px.PxDropdown(range(10_000), value=5000, dock=dock, on_change=calls.append)
    canvas = stage(dropdown, size=(300, 240))
    click(dropdown)
    menu = canvas.input.modal
    assert in_sight(menu) and "5000" in shown_texts(menu) and len(list(menu.walk())) < 100
    assert box(menu)[1] >= box(dropdown)[3] or box(menu)[3] <= box(dropdown)[1]
    click(text_node(menu, "5001"))
    press(canvas, "enter", "end", "up", "enter", "space", "home", "escape", "enter")
    canvas.input.text("7")
    press(canvas, "enter")
    assert calls == [5001, 9998, 7]
    assert dropdown.focused and shown_texts(dropdown) == ["7"] and canvas.overlay.children == ()


@pytest.mark.parametrize("cause", ["outside", "hidden", "disabled", "destroyed", "options", "close_modal"])
def test_an_open_dropdown_closes(cause):
    dropdown = px.PxDropdown(["a", "b"], placeholder="Pick")
    canvas = stage(panel := px.PxPanel(dropdown))
    dropdown.open()
    assert dropdown.is_open and shown_texts(dropdown) == ["Pick"]
    {
        "outside": lambda: drag(canvas, (600, 400)),
        "hidden": lambda: setattr(panel, "visible", False),
        "disabled": lambda: setattr(panel, "disabled", True),
        "destroyed": panel.destroy,
        "options": lambda: setattr(dropdown, "options", []),
        "close_modal": canvas.input.close_modal,
    }[cause]()
    canvas.update(0)
    assert (dropdown.is_open, dropdown.value, canvas.input.modal, canvas.overlay.children) == (False, None, None, ())


def test_popups_wear_the_theme_of_their_opener():
    dropdown, dialog = px.PxDropdown(["a"]), px.PxDialog("Hi")
    canvas = stage(panel := px.PxPanel(dropdown, dialog, theme=px.PxTheme.pixel()), theme=px.PxTheme.light())
    assert canvas.overlay.add(px.PxLabel()).active_theme.name == "light"
    for opener in (dropdown, dialog):
        for theme in (px.PxTheme.pixel(), px.PxTheme.dark()):
            panel.theme = theme
            opener.open()
            canvas.update(0)
            assert canvas.input.modal.active_theme is theme
        opener.close()


@pytest.mark.parametrize("dock", ["top-left", "bottom-right"])
def test_a_tooltip_waits_and_stays_in_sight(dock):
    slot = px.PxRectNode(size=(20, 20), dock=dock)
    tip = slot.add(px.PxTooltip("A long explanation of this slot " * 3, delay=0.3))
    canvas = stage(slot, size=(200, 200))
    canvas.root.time_scale = 0
    canvas.input.pointer_move(at(slot))
    canvas.update(0.29)
    assert not tip.is_open
    canvas.update(0.02)
    assert tip.is_open and in_sight(text_node(canvas.overlay, tip.text).parent)
    assert canvas.hit_test(at(slot)) is slot
    click(slot)
    canvas.update(1)
    assert not tip.is_open and canvas.overlay.children == ()


def test_tooltips_follow_the_focus_and_explain_disabled_widgets():
    a, b, c = (px.PxButton(text, tooltip=f"About {text}", disabled=text == "c") for text in "abc")
    canvas, seen = stage(px.PxPanel(a, b, c, tooltip="Panel")), []
    for act in (
        lambda: press(canvas, "tab"),
        lambda: canvas.input.dpad(0, -1) and canvas.input.dpad(0, 0),
        b.remove,
        lambda: canvas.input.pointer_move(at(c)),
        c.destroy,
    ):
        act()
        canvas.update(0.6)
        seen.append(shown_texts(canvas.overlay))
    assert seen == [["About a"], ["About b"], [], ["About c"], []]


def test_a_dialog_traps_input_and_gives_it_back():
    log, extra = [], px.PxCheckbox("Remember")
    dialog = px.PxDialog("Quit?", "Really?", buttons=["Yes", "No"], on_close=log.append)
    opener = px.PxButton("Quit", on_click=dialog.open)
    canvas = stage(dialog, opener)
    dialog.add(extra)
    assert shown_texts(canvas.root) == ["Quit"]
    click(opener)
    assert shown_texts(dialog) == ["Quit?", "Really?", "Remember", "Yes", "No"] and dialog.children == (extra,)
    click(opener)
    click(text_node(dialog, "No"))
    press(canvas, "enter", "down", "enter", "enter", "escape", "enter")
    assert canvas.input.gamepad_down("b")
    assert log == ["No", "Yes", None, None]
    assert opener.focused and canvas.root.children == (dialog, opener) and canvas.overlay.children == ()


def test_a_dialog_can_reopen_at_once_and_hold_a_dropdown():
    dropdown = px.PxDropdown(["a", "b"])
    dialog = px.PxDialog("Pick", "words " * 30, children=[dropdown], on_close=lambda _: dialog.open(canvas))
    with pytest.raises(px.PxError, match=r"open\(canvas"):
        dialog.open()
    dialog.open(canvas := stage(size=(260, 480)))
    press(canvas, "enter", "escape")
    assert dropdown.focused and in_sight(dialog)
    press(canvas, "escape")
    assert dialog.is_open and canvas.input.modal is dialog and dropdown.focused
    dialog.destroy()
    canvas.update(0)
    assert canvas.input.modal is None and canvas.overlay.children == ()


@pytest.mark.parametrize("y_up", [False, True])
def test_windows_are_dragged_raised_and_kept_in_reach(y_up):
    a, b = (px.PxWindow(title, px.PxButton("Use"), position=(100, 100)) for title in "AB")
    canvas = stage(px.PxNode2D(dock="fill", y_up=y_up, children=[a, b]))
    grip, before = at(text_node(b, "B")), at(b)
    drag(canvas, grip, grip + (10, 10), grip + (60, 50))  # noqa: RUF005
    assert at(b) - before == pytest.approx((60, 50))
    shared = at(a, 0.97, 0.97)
    assert canvas.hit_test(shared) not in a.walk()
    click(a, 0.02, 0.9)
    assert canvas.hit_test(shared) is a
    drag(canvas, at(text_node(a, "A")), (5000, 5000))
    assert box(a)[2:] == pytest.approx((640, 480))
    canvas.size = (300, 200)
    render(canvas)
    assert in_sight(a) and in_sight(b)
    canvas.size = (300, 60)
    render(canvas)
    assert in_sight(text_node(a, "A"))


def test_widgets_work_on_a_plane_in_3d():
    calls = []
    view, projection = Mat4.look_at(Vec3(1, 0.5, 4), Vec3(), Vec3(0, 1, 0)), Mat4.perspective_projection(1, 0.1, 50)
    canvas = px.PxCanvas3D(400, 400, pixels_per_unit=150)
    canvas.view, canvas.projection = view, projection
    dropdown, slider = px.PxDropdown(["a", "b", "c"], on_change=calls.append), px.PxSlider(on_commit=calls.append)
    canvas.root.add(px.PxPanel(slider, dropdown, dock="center"))
    closed = render(canvas)
    click(slider, 0.99)
    click(dropdown)
    assert (render(canvas) != closed).any(axis=2).sum() > 1000
    assert np.allclose(box(canvas.input.modal)[0], box(dropdown)[0])
    click(text_node(canvas.overlay, "c"))
    assert calls == [1, "c"]


def test_a_window_opened_by_keys_borrows_the_focus():
    closed = []
    window = px.PxWindow("Bag", use := px.PxButton("Use"), visible=False, y=100, on_close=lambda: closed.append(1))
    canvas = stage(opener := px.PxButton("Bag", on_click=window.open), window)
    press(canvas, "tab", "enter")
    assert window.is_open and use.focused
    press(canvas, "escape")
    assert not window.is_open and opener.focused and closed == [1]
    click(opener)
    assert window.is_open and opener.focused
    window.close()
    assert not window.visible and closed == [1]


def test_clearing_the_overlay_closes_what_was_open():
    dropdown, dialog = px.PxDropdown(["a", "b"], tooltip="Pick"), px.PxDialog("Quit?")
    canvas = stage(dropdown, dialog)
    for empty in (canvas.overlay.clear, canvas.overlay.destroy):
        for widget in (dropdown, dialog):
            widget.open()
            assert widget.is_open
            empty()
            assert not widget.is_open and canvas.input.modal is None
        canvas.input.pointer_move((5, 5))
        canvas.update(1)
        assert shown_texts(canvas.overlay) == ["Pick"]
        empty()
        canvas.input.pointer_leave()
    assert dialog.parent is canvas.root


def test_a_widget_moved_to_another_canvas_answers_to_that_one():
    dropdown, field = px.PxDropdown(["a", "b"]), px.PxTextField()
    panel = px.PxPanel(dropdown, field)
    first, second = stage(panel), stage()
    click(field)
    second.root.add(panel)
    click(field)
    first.update(0.1)
    assert field.focused and field.hovered and first.input.focused is None
    dropdown.open()
    first.root.add(panel)
    click(dropdown)
    assert first.input.modal is not None and second.input.modal is None
