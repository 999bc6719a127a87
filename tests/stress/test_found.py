"""The smallest form of each fault that the stateful test has found."""

import pytest

import pxengine as px


@pytest.mark.parametrize("kind", [px.PxScrollView, px.PxWindow, px.PxDialog, px.PxTabs, px.PxTooltip, px.PxPanel])
def test_nodes_made_in_bulk_go_where_added_ones_do(kind):
    parent = kind()
    first, array = parent.add(px.PxRectNode()), px.PxNodeArray.rects(parent, 2)
    if kind is px.PxTabs:
        assert array.visible.tolist() == [False, False] and len(parent.titles) == 3
    assert array[0].parent is array[1].parent is first.parent
