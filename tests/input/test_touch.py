"""Several touches at once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px


def test_each_finger_holds_its_own_node_and_hovers_only_while_it_is_down(ui):
    left, right = ui.box("left"), ui.box("right", 100)
    ui.input.pointer_down((10, 10), pointer=1), ui.input.pointer_down((110, 10), pointer=2)
    assert left.pressed and right.pressed
    ui.input.pointer_up((110, 10), pointer=2)
    assert left.pressed and not (right.pressed or right.hovered) and ui.last("click").pointer == 2
    ui.input.pointer_up((10, 10), pointer=1)
    assert ui.heard("click") == ["right:click", "left:click"]
    assert not ui.input.pointer_move((10, 10), pointer=1) and not left.hovered


def test_a_node_stays_pressed_until_its_last_finger_lifts(ui):
    box = ui.box("box")
    ui.input.pointer_down((5, 5), pointer=1), ui.input.pointer_down((35, 35), pointer=2)
    ui.input.pointer_up((5, 5), pointer=1)
    assert box.pressed


def test_a_finger_may_wobble_further_than_a_mouse(ui):
    ui.box("box", drag_payload="thing")
    for number, start in (1, 10), (2, 20):
        ui.input.pointer_down((start, 10), pointer=number)
        ui.input.pointer_move((start + 7, 10), pointer=number)
        ui.input.pointer_up((start + 7, 10), pointer=number)
    assert ui.heard("click", "double_click", "drag_start") == ["box:click", "box:click", "box:double_click"]


def test_two_thumbs_move_two_sliders(ui):
    sliders = [ui.root.add(px.PxSlider(position=(0, y), size=(200, 24))) for y in (0, 100)]
    ui.input.pointer_down((9, 12), pointer=1), ui.input.pointer_down((9, 112), pointer=2)
    ui.input.pointer_move((100, 60), pointer=1), ui.input.pointer_move((300, 12), pointer=2)
    assert [slider.value for slider in sliders] == [pytest.approx(0.5), 1]


@pytest.mark.parametrize("make_row", [lambda: px.PxButton("Row"), lambda: px.PxLabel("Row"), px.PxTextField])
def test_a_swipe_scrolls_and_glides_whatever_it_starts_on(ui, make_row):
    view = ui.root.add(px.PxScrollView(*(make_row() for _ in range(60)), size=(200, 300)))
    view.on("click", lambda event: pytest.fail("a swipe clicked"))
    start = view.children[6].to_canvas((20, 10))
    ui.input.pointer_down(start, pointer=1)
    for step in range(1, 6):
        ui.input.pointer_move((start.x, start.y - 20 * step), pointer=1)
        ui.canvas.update(1 / 60)
    ui.input.pointer_up((start.x, start.y - 100), pointer=1)
    assert view.scroll.y == pytest.approx(100)
    ui.canvas.update(0.2)
    assert view.scroll.y > 150


def test_a_second_finger_does_not_double_a_scroll(ui):
    view = ui.root.add(px.PxScrollView(px.PxNode2D(size=(10, 900)), size=(200, 300)))
    for call, y in (ui.input.pointer_down, 200), (ui.input.pointer_move, 150), (ui.input.pointer_move, 100):
        call((50, y), pointer=1), call((90, y), pointer=2)
    assert view.scroll.y == pytest.approx(100)


def test_a_pinch_ends_both_presses_and_reports_the_spread(ui):
    table = ui.box("table", size=(400, 400))
    cards, scales = [ui.box("card", x, 180, table) for x in (130, 230)], []
    table.on("pinch", lambda event: scales.append(event.scale) or True)
    ui.input.pointer_down((150, 200), pointer=1), ui.input.pointer_down((250, 200), pointer=2)
    ui.input.pointer_move((100, 200), pointer=1), ui.input.pointer_move((300, 200), pointer=2)
    assert scales == [1.5, pytest.approx(4 / 3)] and not any(card.pressed for card in cards)
    assert (ui.last("pinch").position, ui.last("pinch").delta) == ((200, 200), (25, 0))
    assert ui.input.pointer_up((150, 200), pointer=1) and ui.input.pointer_up((250, 200), pointer=2)
    assert ui.heard("click") == []


STEPS = st.tuples(
    st.sampled_from(["pointer_down", "pointer_move", "pointer_up"]), st.integers(0, 3), *[st.integers(0, 199)] * 2
)


@given(st.lists(STEPS, max_size=30))
def test_nothing_stays_held_once_every_finger_is_up(steps):
    canvas = px.PxCanvas2D(200, 200)
    stick, button = px.PxStick(size=(100, 100)), px.PxButton("Fire", size=(100, 300), drag_payload="shell")
    view = px.PxScrollView(button, position=(100, 0), size=(100, 200))
    canvas.root.children = stick, view
    view.on("pinch", lambda event: True)
    for name, number, *point in [*steps, *(("pointer_up", number, 0, 0) for number in range(4))]:
        getattr(canvas.input, name)(point, pointer=number)
    canvas.input.pointer_leave()
    assert not any(node.pressed or node.hovered for node in (stick, button, view))
    assert stick.value == (0, 0) and canvas.input.captured is None


def test_a_bad_pointer_is_refused(ui):
    with pytest.raises(ValueError, match="pointer"):
        ui.input.pointer_down((0, 0), pointer=-1)
