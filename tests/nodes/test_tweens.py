import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.core.easing import EASINGS
from pxengine.kernel.queries import census
from pxengine.nodes import tween_values, tweens
from tests.support import render


@pytest.fixture
def canvas():
    return px.PxCanvas2D(100, 100)


@pytest.fixture
def node(canvas):
    return canvas.root.add(px.PxRectNode(size=(10, 10), color="black"))


@pytest.mark.parametrize("name", EASINGS)
def test_easings_run_from_zero_to_one_without_a_jump(name):
    values = EASINGS[name](np.linspace(0, 1, 20001))
    assert values[[0, -1]] == pytest.approx([0, 1], abs=1e-12)
    assert np.abs(np.diff(values)).max() < 0.011


def test_easings_have_their_usual_values():
    usual = {"in_quad": 0.25, "out_cubic": 0.875, "in_out_sine": 0.5, "out_bounce": 0.765625, "out_back": 1.0876975}
    assert {name: float(EASINGS[name](np.array(0.5))) for name in usual} == pytest.approx(usual)


def test_numbers_pairs_and_colours(canvas, node):
    goal = {"position": (8, 16), "rotation": 90, "scale": 3, "opacity": 0.2, "size": (30, 50), "radius": 4}
    tween = node.tween(1, color="#c86400", border_color="red", z_index=10, shadow_offset=(2, 4), **goal)
    canvas.update(0.5)
    assert (node.position, node.rotation, node.scale, node.size) == ((4, 8), 45, (2, 2), (20, 30))
    assert (node.opacity, node.radius, node.z_index, node.color) == (0.6, 2, 5, (100, 50, 0, 255))
    assert tween.active
    canvas.update(0.5)
    assert (node.opacity, node.color, node.border_color) == (0.2, (200, 100, 0, 255), (255, 0, 0, 255))
    assert not tween.active


def test_the_picture_is_what_setters_would_give():
    def build():
        canvas = px.PxCanvas2D(64, 64)
        panel = canvas.root.add(px.PxRectNode(size=(30, 20), color="black"))
        label = panel.add(px.PxTextNode("Hi", outline_width=1, color="black"))
        render(canvas)
        return canvas, panel, label

    (tweened, panel, label), (direct, panel2, label2) = build(), build()
    panel.tween(1, position=(20, 20), rotation=40, scale=2, opacity=0.5, color=(200, 0, 0))
    label.tween(1, color=(0, 200, 0), font_size=24, opacity=0.5)
    tweened.update(0.5)
    panel2.position, panel2.rotation, panel2.scale, panel2.opacity, panel2.color = (10, 10), 20, 1.5, 0.75, (100, 0, 0)
    label2.color, label2.font_size, label2.opacity = (0, 100, 0), 20, 0.75
    assert np.array_equal(render(tweened), render(direct))


def test_fading_from_transparent_keeps_the_hue(canvas, node):
    node.color = "transparent"
    node.tween(1, color="red")
    canvas.update(0.5)
    assert node.color == (255, 0, 0, 128)


def test_overshoot_stays_in_range(canvas, node):
    node.radius = 5
    node.tween(1, ease="out_back", opacity=0, radius=0, color="white", x=100)
    canvas.update(0.6)
    assert (node.opacity, node.radius, node.color) == (0, 0, (255, 255, 255, 255))
    assert node.x > 105


def test_a_subclass_s_properties_overrides_and_a_custom_easing(canvas):
    class Bar(px.PxRectNode):
        def __init__(self):
            super().__init__()
            self.health, self.seen = 0, []

        x = property(lambda self: 0.0, lambda self, value: self.seen.append(value))

    bar = canvas.root.add(Bar())
    bar.tween(1, ease=lambda t: 0.25 if t < 0.9 else 1, health=100, x=8, y=4)
    canvas.update(0.5)
    assert (bar.health, bar.seen, bar.position) == (25, [2], (0, 1))


def test_a_new_tween_takes_over_only_its_properties(canvas, node):
    ended = []
    old = node.tween(1, position=(100, 100), on_end=lambda: ended.append("old"))
    canvas.update(0.5)
    second = node.tween(1, x=0, on_end=lambda: ended.append("second"))
    canvas.update(0.5)
    assert (node.position, old.active) == ((25, 100), False)
    node.tween(1, position=(75, 0))
    canvas.update(0.5)
    assert (node.position, second.active, ended) == ((50, 50), False, ["old"])


@given(st.lists(st.floats(0, 1), max_size=8))
def test_a_sequence_does_not_depend_on_the_frame_rate(cuts):
    canvas, ended = px.PxCanvas2D(), []
    a, b = canvas.root.add(px.PxNode2D()), canvas.root.add(px.PxNode2D())
    first = a.tween(0.2, x=10, delay=0.1, on_end=lambda: ended.append(1))
    first.then(duration=0.1).then(duration=0.2, x=30, on_end=lambda: ended.append(2)).then(0.8, node=b, y=8)
    for dt in np.diff([0, *sorted(cuts), 1]):
        canvas.update(dt)
    assert (a.x, b.y, ended) == (30, pytest.approx(4), [1, 2])


def test_the_start_is_read_after_the_delay(canvas, node):
    node.tween(1, x=100, delay=1)
    canvas.update(0.5)
    node.x = 50
    canvas.update(1)
    assert node.x == 75


@pytest.mark.parametrize(
    ("options", "path"),
    [
        ({"yoyo": True}, [6, 4, 0, 0, 0, 0]),
        ({"loop": 2}, [6, 4, 8, 8, 8, 8]),
        ({"loop": True, "yoyo": True}, [6, 4, 2, 8, 2, 4]),
    ],
)
def test_loops(canvas, node, options, path):
    node.tween(1, x=8, **options)
    assert [canvas.update(0.75) or node.x for _ in path] == path


def test_cancel_and_finish_act_on_the_whole_sequence(canvas, node):
    ended = []
    last = node.tween(1, x=10, on_end=lambda: ended.append(1)).then(y=10, on_end=lambda: ended.append(2))
    canvas.update(0.5)
    last.cancel()
    canvas.update(5)
    assert (node.position, ended, last.then(y=3).active) == ((5, 0), [], False)
    node.tween(1, x=10, on_end=lambda: ended.append(1)).then(y=10, on_end=lambda: ended.append(2)).finish()
    assert (node.position, ended) == ((10, 10), [1, 2])
    node.tween(1, position=(0, 0), rotation=10)
    node.cancel_tweens("position")
    canvas.update(0.5)
    node.cancel_tweens()
    canvas.update(0.5)
    assert (node.position, node.rotation) == ((10, 10), 5)


def test_time_scale_is_inherited_and_a_removed_node_waits(canvas, node):
    child, menu = node.add(px.PxNode2D()), canvas.overlay.add(px.PxNode2D())
    for each in (child, menu):
        each.tween(1, x=100)
    node.time_scale = 0
    canvas.update(0.25)
    assert (child.x, menu.x) == (0, 25)
    node.time_scale, child.time_scale = 4, 0.5
    menu.remove()
    canvas.update(0.25)
    assert (child.x, menu.x) == (50, 25)


def test_callbacks_may_destroy_restart_and_raise(canvas):
    a, b, c, d = (canvas.root.add(px.PxNode2D()) for _ in range(4))
    a.tween(1, x=1, on_end=b.destroy)
    doomed = b.tween(1, x=1, on_end=pytest.fail)
    c.tween(1, x=1, on_end=lambda: 1 / 0).then(duration=1, x=3)
    d.tween(1, x=1, on_end=lambda: d.tween(1, x=11))
    with pytest.raises(ZeroDivisionError):
        canvas.update(1)
    canvas.update(0.5)
    assert (c.x, d.x, doomed.active) == (2, 6, False)


def test_a_tween_does_not_keep_its_tree_alive():
    def build():
        canvas = px.PxCanvas2D()
        node = canvas.root.add(px.PxNode2D())
        node.tween(1, y=1, loop=True, on_end=node.remove)
        canvas.update(0.1)
        return weakref.ref(node), node.tween(1, x=1)

    gc.collect()
    px.PxCanvas2D().layout()
    before = census()["nodes"]
    ref, tween = build()
    gc.collect()
    px.PxCanvas2D().layout()
    assert (ref(), tween.active, census()["nodes"]) == (None, False, before)


def test_column_properties_take_no_python_call_a_node(canvas, monkeypatch):
    nodes = px.PxNodeArray.rects(canvas.root, 500)
    for i, node in enumerate(nodes):
        node.tween(1, ease="in_quad", position=(i, 0), scale=2, rotation=1, opacity=0, color="red")
    canvas.update(0.25)
    for owner, name in ((tweens.PxTween, "_step"), (tweens.PxTween, "_living"), (tween_values.Blend, "__init__")):
        monkeypatch.delattr(owner, name)
    canvas.update(0.25)
    assert np.array_equal(nodes.x, np.arange(500) / 4)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"opacty": 0}, TypeError, "opacity"),
        ({"opacity": 2}, ValueError, "opacity"),
        ({"radius": -1}, ValueError, "radius"),
        ({"color": "reed"}, ValueError, "red"),
        ({"position": 3}, TypeError, "position"),
        ({"scale": (1, 2, 3)}, ValueError, "scale"),
        ({"rotation": float("nan")}, ValueError, "rotation"),
        ({"visible": False}, TypeError, "visible"),
        ({"name": "a"}, TypeError, "name"),
        ({"ease": "out_cubik"}, ValueError, "out_cubic"),
        ({"duration": -1}, ValueError, "duration"),
        ({"duration": 0, "loop": True}, ValueError, "duration"),
        ({"on_end": 3}, TypeError, "on_end"),
    ],
)
def test_bad_arguments_change_nothing(canvas, node, keywords, error, words):
    node.tween(1, x=10)
    with pytest.raises(error, match=words):
        node.tween(x=-5, **keywords)
    canvas.update(1)
    assert (node.x, node.radius) == (10, 0)
