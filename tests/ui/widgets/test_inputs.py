"""The number field, the key button, the zoom view, and what HUDs need of the pointer."""

import pytest

import pxengine as px
from tests.ui.widgets.driving import at, box, stage


@pytest.mark.parametrize(
    ("options", "typed", "value"),
    [
        ({}, "37", 37),
        ({"step": 10}, "2.6", 3),
        ({"step": 0.25}, " 1,5", 1.5),
        ({"decimals": 1}, "-0.26", -0.3),
        ({"max": 9}, "1e300", 9),
        ({}, "nan", 5),
        ({}, "five", 5),
    ],
)
@pytest.mark.parametrize("key", ["enter", "tab"])
def test_a_typed_number_is_checked(options, typed, value, key):
    log = []
    ui = px.PxTester(stage(px.PxRow(field := px.PxNumberField(5, on_change=log.append, **options), px.PxButton())))
    ui.press("tab"), ui.type(typed), ui.press(key)
    assert (field.value, type(field.value), log) == (value, type(value), [value] * (value != 5))
    assert float(ui.get(role="textbox").text) == value


def test_a_number_is_stepped_by_every_device():
    ui = px.PxTester(canvas := stage(field := px.PxNumberField(0, step=0.1, max=2)))
    ui.click("More"), ui.click(field), ui.press("up"), ui.gamepad("right", "right", "left")
    ui.press("ctrl+a"), ui.type("1"), ui.press("escape")
    assert field.value == 0.3
    canvas.input.pointer_down(at(ui.get("More")))
    ui.wait(2)
    assert field.value == 2


@pytest.mark.parametrize(
    ("act", "key"),
    [
        (lambda ui: ui.press("tab"), "tab"),
        (lambda ui: ui.press("space"), "space"),
        (lambda ui: ui.press("f1", "up"), "up"),
        (lambda ui: ui.gamepad("down", "b"), "gamepad_b"),
        (
            lambda ui: [call((600, 400), "right") for call in (ui._input.pointer_down, ui._input.pointer_up)],
            "mouse_right",
        ),
        (lambda ui: ui.press("escape"), "w"),
        (lambda ui: ui.click("Jump"), "w"),
        (lambda ui: ui.wait(5.1), "w"),
    ],
)
def test_a_key_button_takes_the_next_key_from_everything_else(act, key):
    log, other = [], px.PxButton("Other", on_click=lambda: log.append("other"))
    button = px.PxKeyButton("w", on_change=log.append, accepts=lambda key: key != "f1")
    ui = px.PxTester(canvas := stage(window := px.PxWindow("Keys", px.PxLabel("Jump"), button, other)))
    ui.click("Jump")
    assert button.listening and ui.get("Jump").describe().value == "Press a key"
    act(ui)
    assert (button.key, button.listening, button.focused, window.visible) == (key, False, True, True)
    assert canvas.input.captured is None
    ui.click("Other")
    assert log == [key] * (key != "w") + ["other"]


@pytest.fixture
def skills():
    buttons = [px.PxButton(f"Skill {number}", position=(300 * number, 200 * number)) for number in range(4)]
    view = px.PxZoomView(*buttons, position=(20, 20), size=(400, 300))
    return view, buttons, px.PxTester(stage(view))


def test_a_view_zooms_about_the_pointer_and_pans_with_it(skills):
    view, (_, second, *_), ui = skills
    point, source = at(second), view.canvas.input
    source.wheel(point, 0, 2)
    assert view.zoom == pytest.approx(1.44) and at(second) == pytest.approx(point)
    for button in ("left", "middle"):
        source.pointer_down(point, button), source.pointer_move(point := point - (30, 10))
        source.pointer_up(point, button)
        assert at(second) == pytest.approx(point)
    ui.scroll(view, 99)
    assert view.zoom == 4
    ui.drag(view, (90_000, 0))
    assert view.pan.x == pytest.approx(-394 / 4 / 2)


def test_a_view_follows_two_fingers(skills):
    view, (_, second, *_), _ = skills
    point, source = at(second), view.canvas.input
    for finger, way in ((1, -1), (2, 1)):
        source.pointer_down(point - (0, 30 * way), pointer=finger)
    for finger, way in ((1, -1), (2, 1)):
        source.pointer_move(point - (0, 60 * way), pointer=finger)
    assert view.zoom == pytest.approx(2) and at(second) == pytest.approx(point)


def test_a_gamepad_pans_zooms_and_reaches_every_child(skills):
    view, buttons, ui = skills

    def in_sight(node):
        (x0, y0, x1, y1), (left, top, right, bottom) = box(view), box(node)
        return x0 <= left and y0 <= top and right <= x1 and bottom <= y1

    ui.gamepad("down", "right", "rightshoulder")
    assert view.focused and view.zoom == 1.2 and view.pan.x > 60
    ui.gamepad("a", "down", "down")
    assert buttons[3].focused and in_sight(buttons[3]) and not in_sight(buttons[0])
    view.zoom_to_fit()
    assert all(map(in_sight, buttons))


def test_a_click_on_a_hud_button_leaves_space_to_the_game():
    log = []
    ui = px.PxTester(canvas := stage(px.PxButton("Map", focusable="keys", on_click=lambda: log.append(1))))
    ui.click("Map")
    assert not canvas.input.key_down("space") and log == [1]
    ui.press("tab", "enter")
    assert log == [1, 1]


def test_right_clicks_and_middle_drags_are_events_of_their_own():
    log, node = [], px.PxRectNode(size=(99, 99), interactive=True)
    for name in ("click", "right_click", "drag_start", "middle_drag"):
        node.on(name, lambda event: log.append((event.type, event.delta)))
    ui = px.PxTester(stage(node))
    ui.click(node, button="right"), ui.drag(node, (200, 0), button="right"), ui.drag(node, (20, 0), button="middle")
    assert log == [("right_click", (0, 0)), ("middle_drag", (10, 0)), ("middle_drag", (10, 0))]
