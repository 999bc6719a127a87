"""Menus and toasts."""

import gc
import weakref

import pytest

import pxengine as px
from tests.ui.widgets.driving import box, shown_texts, stage


def menu_for(log, **properties):
    def note(word):
        return lambda: log.append(word)

    more = {"Cut": None, "Give": {"Ann": px.PxMenuItem(note("ann"), shortcut="ctrl+g")}, "Sell": note("sell")}
    return px.PxMenu({"Use": note("use"), "-": None, "Drop": None, "More": more}, **properties)


def on_canvas(node, canvas):
    left, top, right, bottom = box(node)
    return min(left, top, canvas.size.x - right, canvas.size.y - bottom) >= 0


@pytest.mark.parametrize("at", [(0, 0), (630, 10), (630, 470), (-50, 900)])
def test_the_pointer_goes_through_submenus_that_stay_on_the_canvas(at):
    ui, log = px.PxTester(canvas := stage()), []
    menu_for(log, on_select=log.append).open(canvas, at=at)
    ui.hover("More"), ui.hover("Give")
    assert all(on_canvas(menu, canvas) for menu in ui.get_all(role="menu")) and ui.get("Drop").disabled
    ui.hover("Use")
    assert ui.get_all("Sell") == []
    ui.click("More"), ui.click("Give"), ui.click("Ann")
    assert (log, canvas.overlay.children, canvas.input.modal) == (["ann", "Ann"], (), None)


@pytest.mark.parametrize(("device", "ask", "yes", "no"), [("press", "menu", "enter", "escape"), ("gamepad", *"xab")])
def test_a_context_menu_is_worked_without_a_pointer(device, ask, yes, no):
    log = []
    menu = menu_for(log, context_menu=True, on_close=lambda: log.append("closed"))
    ui = px.PxTester(stage(px.PxRow(slot := px.PxButton("Sword", children=[menu]))))
    act = getattr(ui, device)
    act("tab" if device == "press" else "down", ask, "down", "right", yes, no, "down", yes)
    assert log == ["sell"] and slot.focused
    act(ask, no)
    ui.press("ctrl+g", "g")
    assert log == ["sell", "closed", "ann"] and menu.parent is slot
    menu.destroy()
    ui.press("ctrl+g", "menu")
    assert len(log) == 3


def test_a_long_menu_scrolls_and_a_press_outside_closes_it():
    ui, log = px.PxTester(canvas := stage(size=(400, 200))), []
    menu = px.PxMenu([f"Item {number}" for number in range(40)], on_select=log.append)
    menu.open(canvas, at=(10, 100))
    ui.press("up")
    assert on_canvas(menu, canvas) and on_canvas(ui.get("Item 39"), canvas)
    ui.click("Item 20")
    menu.open(canvas, at=(10, 100))
    canvas.input.pointer_down((390, 5))
    assert (log, menu.is_open) == (["Item 20"], False)


def test_a_menu_opens_over_a_dialog_and_leaves_nothing_behind():
    ui, log = px.PxTester(canvas := stage()), []
    (dialog := px.PxDialog("Bag")).open(canvas)
    nodes, gone = len(list(canvas.overlay.walk())), []
    for way in (lambda: ui.click("Use"), lambda: ui.press("escape"), lambda: gone[-1]().destroy()):
        (menu := menu_for(log)).open(canvas, at=ui.get("OK"))
        gone.append(weakref.ref(menu))
        del menu
        ui.hover("More")
        way()
        ui.wait()
    canvas.input.px_mouse.last_press = None
    gc.collect()
    assert (log, dialog.is_open, len(list(canvas.overlay.walk()))) == (["use"], True, nodes)
    assert [ref() for ref in gone] == [None] * 3


@pytest.mark.parametrize("items", ["Use", {"Use": 3}, {1: print}, [print], {"More": {"Use": "x"}}])
def test_bad_items_are_refused(items):
    with pytest.raises(TypeError):
        px.PxMenu(items)


@pytest.mark.parametrize("dock", ["bottom", "top-right"])
def test_toasts_stack_take_nothing_and_go(dock):
    ui = px.PxTester(canvas := stage(button := px.PxButton("Go")))
    button.focus()
    toasts = [canvas.toast(f"Note {number} " * (1 + 9 * (number == 5)), dock=dock, duration=1) for number in range(7)]
    ui.wait(0.5)
    assert [toast.is_open for toast in toasts] == [False] * 2 + [True] * 5 and button.focused
    spans = sorted(box(toast)[1::2] for toast in toasts[2:])
    assert all(on_canvas(toast, canvas) for toast in toasts[2:])
    assert all(upper[1] < lower[0] for upper, lower in zip(spans, spans[1:], strict=False))  # noqa: RUF007
    assert not canvas.input.pointer_down(toasts[-1].to_canvas((9, 9)))
    canvas.input.pointer_up((0, 0))
    canvas.toast("Stay", duration=None)
    ui.wait(0.6)
    assert shown_texts(canvas.overlay) == ["Stay"]
    ui.click("Stay")
    assert canvas.overlay.children == ()


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("ctrl+,", "comma"),
        ("ctrl+-", "minus"),
        ("ctrl++", "plus"),
        ("Ctrl + Page Up", "page_up"),
        ("ctrl+pagedown", "page_down"),
        ("ctrl+return", "enter"),
    ],
)
def test_a_shortcut_may_be_spelled_as_a_player_would(spelling, key):
    canvas, calls = px.PxCanvas2D(), []
    canvas.root.add(px.PxMenu({"Go": px.PxMenuItem(lambda: calls.append(1), shortcut=spelling)}))
    canvas.input.key_down(key, ctrl=True)
    canvas.input.key_up(key, ctrl=True)
    assert len(calls) == 1
    px.PxTester(canvas).press(spelling)
    assert len(calls) == 2


@pytest.mark.parametrize("spelling", ["", "ctrl+", "+s", "cmd+s"])
def test_a_shortcut_that_names_no_key_is_refused(spelling):
    with pytest.raises(ValueError, match=r"shortcut|key"):
        px.PxMenuItem(shortcut=spelling)
