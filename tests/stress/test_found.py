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
