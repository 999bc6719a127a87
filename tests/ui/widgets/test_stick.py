"""The on-screen stick."""

import numpy as np
import pytest

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import stage


@pytest.fixture
def stick():
    """Its middle is at (100, 100), and its thumb can travel 40 pixels."""
    theme = px.PxTheme(styles={"stick_thumb": {"size": 40, "color": "red", "pressed": {"color": "red"}}}, transition=0)
    stick = px.PxStick(position=(40, 40), size=(120, 120), dead_zone=0.2, data=[])
    stick.on_change = stick.data.append
    canvas = stage(stick, theme=theme, size=(200, 200))
    yield stick
    del canvas


def thumb(stick):
    ys, xs = (render(stick.canvas)[..., :3] == (255, 0, 0)).all(axis=2).nonzero()
    return np.mean(xs) + 0.5, np.mean(ys) + 0.5


@pytest.mark.parametrize(
    ("to", "value", "shown"),
    [((106, 100), (0, 0), (106, 100)), ((100, 76), (0, -0.5), (100, 76)), ((400, 500), (0.6, 0.8), (124, 132))],
)
def test_it_follows_the_pointer_as_far_as_its_rim_and_springs_back(stick, to, value, shown):
    user = stick.canvas.input
    user.pointer_down((100, 100)), user.pointer_move(to)
    assert stick.value == pytest.approx(value) and thumb(stick) == pytest.approx(shown, abs=0.3)
    user.pointer_up(to)
    assert stick.value == (0, 0) and thumb(stick) == pytest.approx((100, 100), abs=0.3) and user.focused is None
    assert stick.data == ([pytest.approx(value), (0, 0)] if any(value) else [])


def test_only_the_first_finger_steers(stick):
    user = stick.canvas.input
    user.pointer_down((140, 100), pointer=1), user.pointer_down((60, 100), pointer=2)
    user.pointer_move((100, 60), pointer=2), user.pointer_up((100, 60), pointer=2)
    user.pointer_down((60, 100), pointer=2)
    assert stick.value == pytest.approx((1, 0))
    user.pointer_up((140, 100), pointer=1)
    assert stick.value == (0, 0)


@pytest.mark.parametrize("name", ["disabled", "visible"])
def test_it_is_let_go_when_it_is_taken_away(stick, name):
    stick.canvas.input.pointer_down((140, 100), pointer=1)
    setattr(stick, name, not getattr(stick, name))
    stick.canvas.update(0)
    assert stick.data == [pytest.approx((1, 0)), (0, 0)]
