import pytest

import pxengine as px


def grid(ui):
    return {f"{c}{r}": ui.box(f"{c}{r}", c * 50, r * 50) for r in range(3) for c in range(3)}


def walk(ui, *keys, **held):
    return [ui.tap(key, **held) and ui.input.focused.name for key in keys]


def test_tab_goes_in_tree_order_past_what_cannot_take_it(ui):
    ui.box("popup", parent=ui.canvas.overlay)
    a = ui.box("a", z_index=5)
    ui.box("b", parent=a)
    for name, value in (("visible", False), ("disabled", True)):
        ui.box("skipped", parent=ui.box("off", **{name: value}))
    ui.box("plain", focusable=False)
    ui.box("c")
    assert walk(ui, *["tab"] * 5) == ["a", "b", "c", "popup", "a"]
    assert walk(ui, "tab", "Tab", shift=True) == ["popup", "c"]
    assert not ui.tap("tab", alt=True)


def test_keys_go_to_the_game_until_something_has_the_focus(ui):
    assert not ui.tap("tab")
    a = ui.box("a")
    assert not any([*map(ui.tap, ("left", "space", "enter", "escape", "w")), ui.input.text("w"), ui.input.stick(1, 0)])
    ui.root.on("key_down", lambda e: e.key == "i")
    assert ui.tap("i")
    ui.input.key_down("space")
    a.focus()
    assert not ui.input.key_up("space")  # the game saw it go down
    assert not any([ui.tap("w"), ui.tap("escape"), ui.input.text("w")])


def test_arrows_move_spatially_and_stop_at_edges(ui):
    grid(ui)["00"].focus()
    assert walk(ui, "right", "down", "down", "down", "left", "up", "left") == ["10", "11", "12", "12", "02", "01", "01"]


def test_a_box_in_line_beats_a_nearer_one_aside(ui):
    a, _, far = ui.box("a"), ui.box("near", 45, 45), ui.box("far", 300, 10)
    a.focus()
    assert walk(ui, "right") == ["far"]
    far.visible = False
    a.focus()
    assert walk(ui, "right") == ["near"]


def test_a_clipped_list_is_walked_to_its_end_and_entered_where_it_shows(ui):
    view = ui.box("view", size=(40, 100), clip=True, focusable=False)
    rows = [ui.box(str(i), 0, i * 50, view) for i in range(4)]
    below = ui.box("below", 0, 100)
    rows[1].focus()
    assert walk(ui, "down", "down") == ["2", "3"]
    below.y = 300
    below.focus()
    assert walk(ui, "up") == ["1"]


@pytest.mark.parametrize("key", ["enter", "space"])
def test_activation_clicks_once_and_shows_a_press(ui, key):
    a = ui.box("a", 10, 10)
    a.focus()
    assert ui.input.key_down(key) and ui.input.key_down(key, repeat=True)
    assert (a.pressed, ui.last("click").local, ui.last("click").source) == (True, (20, 20), "keyboard")
    ui.input.key_up(key)
    assert (a.pressed, ui.heard("click")) == (False, ["a:click"])


def test_a_consumed_key_does_not_navigate(ui):
    class Field(px.PxNode2D):
        def on_event(self, event):
            return event.type == "text" or (event.type == "key_down" and event.key in ("right", "space"))

    field = ui.root.add(Field(size=(40, 40), focusable=True))
    field.on("click", pytest.fail)
    ui.box("b", 100)
    field.focus()
    assert ui.tap("right") and ui.tap("space") and ui.input.text("é") and ui.input.dpad(1, 0)
    assert field.focused


def test_focus_bubbles_and_the_ring_follows_the_device(ui):
    panel = ui.box("panel", size=(200, 200), focusable=False)
    ui.box("a", parent=panel), ui.box("b", 100, parent=panel)
    ui.tap("tab")
    assert (ui.input.focus_visible, ui.heard("focus")) == (True, ["a:focus", "panel:focus"])
    ui.click((105, 5))
    assert (ui.input.focus_visible, ui.heard("blur", "focus")[::2]) == (False, ["a:blur", "b:focus"])
    ui.click((150, 150))
    assert ui.input.focused is None


def test_a_held_direction_repeats_with_updates(ui):
    for i in range(9):
        ui.box(str(i), i * 44)
    assert ui.input.dpad(0, -1)
    ui.input.dpad(0, 0)
    path = [ui.input.stick(0.3, 0), ui.input.stick(0.7, 0), ui.input.stick(0.55, 0.1), ui.input.stick(0.65, 0.7)]
    assert (path, ui.input.focused.name) == ([False, True, True, True], "1")
    assert [ui.canvas.update(dt) or ui.input.focused.name for dt in (0.3, 0.1, 0.05, 0.05, 5)] == list("12234")
    assert not ui.input.stick(0, 0)
    ui.canvas.update(1)
    assert ui.input.gamepad_down("a") and ui.input.gamepad_up("a")
    assert ui.heard("click") == ["4:click"]
    assert not (ui.input.gamepad_down("b") or ui.input.gamepad_down("start"))


def dialog(ui, name, x):
    panel = ui.box(name, x, 200, size=(100, 100), focusable=False, visible=False)
    ui.box(name + "1", parent=panel), ui.box(name + "2", 50, parent=panel)
    return panel


def test_modals_trap_stack_and_give_the_focus_back(ui):
    a, first, second = ui.box("a"), dialog(ui, "p", 0), dialog(ui, "q", 200)
    ui.root.on("key_down", pytest.fail)
    ui.input.pointer_down((5, 5))
    ui.input.open_modal(first)
    assert (a.pressed, a.focus(), ui.input.focused.name) == (False, False, "p1")
    ui.input.pointer_up((5, 5))
    assert ui.click((5, 5)) == (True, True) and ui.input.wheel((5, 5), dy=1)
    assert (ui.heard("click", "wheel"), a.hovered) == ([], False)
    assert walk(ui, "up", "tab", "tab", "tab") == ["p1", "p2", "p1", "p2"]
    ui.input.open_modal(second)
    assert ui.input.gamepad_down("b")
    assert (ui.heard("cancel"), second.visible) == (["q1:cancel", "q:cancel"], False)
    assert (ui.input.modal, ui.input.focused.name) == (first, "p2")
    keep = first.on("cancel", lambda e: True)
    assert ui.tap("escape") and ui.input.modal is first
    first.off("cancel", keep)
    assert ui.input.key_down("escape")
    assert (ui.input.modal, ui.input.focused) == (None, a)


def test_a_modal_that_goes_closes_itself_in_any_order(ui):
    a, first, second = ui.box("a"), dialog(ui, "p", 0), dialog(ui, "q", 200)
    a.focus()
    ui.input.open_modal(first)
    ui.input.open_modal(second)
    first.destroy()
    assert ui.input.focused.name == "q1"
    second.remove()
    assert (a.focused, ui.input.modal) == (True, None)


def test_a_light_modal_goes_in_the_overlay_and_closes_on_a_press_outside(ui):
    ui.box("a")
    menu = px.PxRectNode(position=(100, 100), size=(50, 50))
    ui.input.open_modal(menu, light=True)
    ui.click((110, 110))
    assert (ui.input.modal, menu.parent) == (menu, ui.canvas.overlay)
    assert ui.click((5, 5)) == (True, True)
    assert (ui.input.modal, ui.heard("click")) == (None, [])


def test_switched_off_input_uses_nothing_and_the_clipboard_needs_no_window(ui):
    ui.box("a").focus()
    ui.input.enabled = False
    assert not any([*ui.click((5, 5)), ui.tap("enter"), ui.input.dpad(1, 0), ui.input.gamepad_down("a")])
    assert ui.heard("click", "key_down", "key_up") == []
    ui.input.clipboard = "שלום"
    assert ui.input.clipboard == "שלום"
