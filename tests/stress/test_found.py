"""The smallest form of each fault that the stateful test has found."""

import pytest

import pxengine as px
from tests.support import render


@pytest.mark.parametrize("kind", [px.PxScrollView, px.PxWindow, px.PxDialog, px.PxTabs, px.PxTooltip, px.PxPanel])
def test_nodes_made_in_bulk_go_where_added_ones_do(kind):
    parent = kind()
    first, array = parent.add(px.PxRectNode()), px.PxNodeArray.rects(parent, 2)
    if kind is px.PxTabs:
        assert array.visible.tolist() == [False, False] and len(parent.titles) == 3
    assert array[0].parent is array[1].parent is first.parent


def test_nodes_made_in_bulk_keep_every_keyword_or_refuse_it():
    parent = px.PxNode2D()
    node = px.PxNodeArray.rects(parent, 2, size=(4, 10), y_up=True, y_sort=True)[1]
    assert node.y_up and node.y_sort and node.to_canvas((0, 0)) == (0, 10)
    for name, value in (("theme", px.PxTheme.light()), ("drag_payload", 1)):
        with pytest.raises(TypeError, match=name):
            px.PxNodeArray.rects(parent, 2, **{name: value})


def test_a_widget_clips_to_its_corners_whenever_clip_is_set():
    canvas = px.PxCanvas2D(40, 40)
    panel = canvas.root.add(px.PxPanel(px.PxRectNode(dock="fill", color="red"), dock="fill", radius=16))
    panel.clip = True
    assert render(canvas)[[1, 20], 1, 0].tolist() == [0, 255]


def world_with(*children):
    return px.PxCanvas2D(100, 100).root.add(px.PxWorld(children=children))


def test_a_layer_whose_parallax_is_undone_is_as_if_it_never_had_any():
    plain, restored = px.PxLayer(x=0.3), px.PxLayer(x=0.3, parallax=0.5)
    restored.parallax = 1
    world_with(px.PxCamera2D(pixel_perfect=True), plain, restored)
    assert restored.to_canvas((0, 0)) == plain.to_canvas((0, 0))


@pytest.mark.parametrize("options", [{"parallax": 0}, {"parallax": 0.5}, {"repeat": (50, 0)}])
def test_a_camera_inside_a_layer_is_on_time_and_does_not_drift(options):
    camera, other = px.PxCamera2D(x=7), px.PxRectNode()
    world = world_with(layer := px.PxLayer(x=100, children=[camera], **options), other)
    for x in (100, 130, 130, 130):
        layer.x, other.x = x, other.x + 1
        assert world.from_canvas((50, 50)) == (x + 7, 0)


def test_a_pixel_perfect_world_inside_another_is_on_time():
    inner = px.PxWorld(size=(40, 40), children=[px.PxCamera2D(pixel_perfect=True)])
    world_with(camera := px.PxCamera2D(), inner)
    for camera.zoom in (1.5, 2.5, 3.5):
        assert inner.to_canvas((1, 0)).x - inner.to_canvas((0, 0)).x == pytest.approx(int(camera.zoom))


def test_a_repeat_that_makes_no_copies_changes_nothing():
    canvas = px.PxCanvas2D(40, 40)
    rects = [px.PxRectNode(x=10 * i, size=(4, 4)) for i in range(3)]
    layer = canvas.root.add(px.PxLayer(parallax=0.5, children=rects))
    before = render(canvas)
    layer.repeat = (7, 9)  # there is no world for it to fill
    assert (render(canvas) == before).all()


def test_a_dialog_widens_again_when_its_canvas_grows():
    def opened(*size):
        canvas = px.PxCanvas2D(*size)
        dialog = canvas.root.add(px.PxDialog("Quit?"))
        dialog.open()
        render(canvas)
        return canvas, dialog

    canvas, dialog = opened(120, 60)
    canvas.size = 260, 200
    render(canvas)
    assert dialog.local_size == opened(260, 200)[1].local_size
