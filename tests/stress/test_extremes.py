"""Values at the edges, and things used after their end."""

import contextlib
import inspect
import math

import numpy as np
import pytest

import pxengine as px
from pxengine.nodes.subclasses import settable
from tests.support import render

PICTURE = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
MAY_HOLD_ANYTHING = {"data", "drag_payload", "options"}
UNBOUNDED = {"max_size", "max_width", "max_height"}


def tilemap():
    level = px.PxTilemap(4, 4, 4, tilesets=px.PxTileset(PICTURE, 4))
    level.add_layer("ground").fill(0, 0, 4, 4, 1)
    return level


def node_makers():
    """Every public node class that needs no arguments, and a tilemap."""
    for name in px.__all__:
        kind = getattr(px, name)
        if isinstance(kind, type) and issubclass(kind, px.PxNode2D):
            with contextlib.suppress(TypeError):
                inspect.signature(kind.__init__).bind(None)
                yield pytest.param(kind, id=name)
    yield pytest.param(tilemap, id="PxTilemap")


MAKERS = list(node_makers())


@pytest.mark.parametrize("make", MAKERS)
def test_no_property_takes_nan_or_infinity(make):
    node = make()
    allowed = {px.PxTree: {"items"}, px.PxPlot: {"values"}}.get(make, set())
    for name in sorted(settable(node) - MAY_HOLD_ANYTHING - allowed):
        before = repr(getattr(node, name))
        for number in (math.nan, -math.inf, math.nan if name in UNBOUNDED else math.inf):
            for value in (number, (1, number), np.float32(number)):
                with pytest.raises((ValueError, TypeError)):
                    setattr(node, name, value)
                assert repr(getattr(node, name)) == before, name


def test_no_call_takes_nan_or_infinity():
    canvas = px.PxCanvas2D(8, 8)
    array = px.PxNodeArray.rects(canvas.root, 3)
    for bad in (math.nan, math.inf):
        calls = [(canvas.update, bad), (canvas.hit_test, (bad, 0)), (px.PxCanvas2D, bad), (setattr, array, "x", bad)]
        calls += [
            (setattr, array, name, np.array([[1, 1], [1, bad], [1, 1]])) for name in ("position", "scale", "size")
        ]
        for call, *arguments in calls:
            with pytest.raises(ValueError):
                call(*arguments)
    assert canvas.time == 0 and not array.position.any() and (array.scale == 1).all()


@pytest.mark.parametrize("make", MAKERS)
def test_a_destroyed_node_raises_only_pxerror(make):
    node, live = make(), make()
    values = {name: getattr(live, name) for name in settable(live) - {"children"}}
    node.destroy()
    for name in (name for name in dir(node) if not name.startswith(("_", "px_"))):
        with contextlib.suppress(px.PxError):
            getattr(node, name)
        with contextlib.suppress(px.PxError):
            if name in values:
                setattr(node, name, values[name])
    with pytest.raises(px.PxError, match="destroyed"):
        node.x = 1


def busy(offset=0.0):
    """A canvas with some of everything, placed `offset` from the origin of a group that is as far the other way."""
    canvas = px.PxCanvas2D(96, 64)
    group = canvas.root.add(px.PxNode2D(position=(-offset, offset)))
    button = px.PxButton("Go", font_size=9, padding=3)
    for x, y, node in (
        (2.25, 2, px.PxRectNode(size=(20, 9), radius=3, rotation=10)),
        (30, 1.5, px.PxTextNode("Far", outline_width=1, outline_color="red")),
        (70, 3, px.PxImageNode(PICTURE, scale=2)),
        (2, 24, px.PxScrollView(button, px.PxRectNode(size=(9, 50)), size=(40, 36), radius=8)),
        (50.25, 30, px.PxRectNode(size=(9, 9), clip=True, rotation=20, children=[px.PxRectNode(size=(30, 4))])),
        (72, 40, tilemap()),
    ):
        group.add(node).position = (offset + x, y - offset)
    return canvas, group, button


@pytest.mark.parametrize("offset", [1e6, -1e6 + 0.5])
def test_a_million_pixels_out_looks_and_feels_the_same(offset):
    (near, _, _), (far, _, button) = busy(), busy(offset)
    assert np.abs(render(far).astype(int) - render(near)).max() <= 2
    assert far.hit_test((10, 32)) is button


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [0, (0, 1), (1, 0), 1e-30])
def test_zero_scale_hides_all_and_can_be_undone(scale):
    canvas, group, button = busy()
    before = render(canvas)
    for nodes in ([group], group.children):
        px.PxNodeArray(nodes).scale = np.broadcast_to(scale, (len(nodes), 2))
        canvas.input.pointer_move((10, 32))
        canvas.update(0.1)
        assert not render(canvas)[..., :3].any() and canvas.hit_test((10, 32)) is None
        canvas.input.pointer_leave()
        for node in nodes:
            node.scale = 2 if isinstance(node, px.PxImageNode) else 1
        assert np.array_equal(render(canvas), before) and canvas.hit_test((10, 32)) is button


def test_a_canvas_shrunk_to_nothing_comes_back():
    canvas, _, _ = busy()
    canvas.reference_size = canvas.size
    canvas.root.add(px.PxWorld(children=[px.PxCamera2D(reference_size=(9, 9)), px.PxLayer(repeat=(4, 4))]))
    before = render(canvas)
    with px.PxOffscreen(4, 4) as target:
        for size in ((0, 0), (96, 0), (0, 64)):
            canvas.size = size
            canvas.update(0.1)
            assert not target.render(canvas).any() and canvas.stats.draw_calls == 0
    canvas.size = (96, 64)
    assert np.array_equal(render(canvas), before)


def test_text_of_2000_pixels_is_small_text_enlarged_and_as_sharp():
    def letter(size):
        canvas = px.PxCanvas2D(0.7 * size, 0.85 * size)
        canvas.root.add(px.PxTextNode("R", font_size=size, y=-0.2 * size))
        return render(canvas)[..., 0]

    small, large = letter(200), letter(2000)
    assert np.abs(large.reshape(170, 10, 140, 10).mean(axis=(1, 3)) - small).mean() < 0.5
    across = large[1400]  # two legs, so four edges
    assert (across == 255).sum() > 300 and ((across > 0) & (across < 255)).sum() <= 8
