import numpy as np
import pytest

import pxengine as px
from tests.support import nodes_alive, render

PROSE = "The old bridge is out, so take the ford below the mill and keep to the trees."


def rect(width=10, height=10, **properties):
    return px.PxRectNode(size=(width, height), **properties)


def box(node):
    return pytest.approx((*node.local_position, *node.local_size))


def xs(node):
    return pytest.approx([child.local_position.x for child in node.children])


def widths(node):
    return pytest.approx([child.local_size.x for child in node.children])


def test_a_row_fits_its_children_with_padding_gap_and_margins():
    row = px.PxRow(rect(10, 20), rect(30, 5, margin=(1, 2, 3, 4)), gap=4, padding=(5, 6))
    assert row.size == ("fit", "fit")
    assert row.local_size == (58, 32)
    assert box(row.children[1]) == (20, 8, 30, 5)


@pytest.mark.parametrize(
    ("justify", "expected"),
    [
        ("start", [0, 20]),
        ("center", [30, 50]),
        ("end", [60, 80]),
        ("space-between", [0, 80]),
        ("space-around", [15, 65]),
        ("space-evenly", [20, 60]),
    ],
)
def test_justify(justify, expected):
    assert xs(px.PxRow(rect(20), rect(20), width=100, justify=justify)) == expected


def test_align_and_align_self():
    column = px.PxColumn(rect(), rect(align_self="end"), rect(0, align_self="stretch"), width=50, align="center")
    assert xs(column) == [20, 40, 0]
    assert widths(column) == [10, 10, 50]


def test_growing_shares_by_weight_within_limits():
    row = px.PxRow(rect(20), rect("grow"), px.PxRectNode(grow=3), width=100)
    assert widths(row) == [20, 20, 60]
    row.children[2].max_width = 30
    assert widths(row) == [20, 50, 30]
    row.children[2].min_width = 70
    assert widths(row) == [20, 10, 70]


def test_a_growing_child_measures_as_fit():
    short, long = px.PxTextNode("OK", width="grow"), px.PxTextNode("Cancel everything", width="grow")
    row = px.PxRow(short, long)
    assert widths(row) == [px.PxTextBlock("OK").width, px.PxTextBlock("Cancel everything").width]


def test_grow_outside_a_container_fills_the_parent():
    canvas = px.PxCanvas2D(200, 100)
    column = canvas.root.add(px.PxColumn(rect("grow", "grow"), size="grow", margin=10))
    canvas.layout()
    canvas.size = (300, 80)
    assert box(column) == (10, 10, 280, 60)
    assert column.children[0].local_size == (280, 60)


def test_a_container_can_be_closed_to_nothing():
    assert px.PxColumn(rect(), height=0).local_size == (10, 0)


def test_grid():
    grid = px.PxGrid(rect(10, 5), rect(30, 8), rect(20, 6), columns=2, gap=(2, 3), align=("center", "end"))
    assert grid.local_size == (52, 17)
    assert [tuple(child.local_position) for child in grid.children] == [(5, 3), (22, 0), (0, 11)]


def test_wrapping_rows_and_columns():
    row = px.PxRow([rect(20) for _ in range(5)], wrap=True, width=64, gap=2)
    column = px.PxColumn([rect(10, 20) for _ in range(5)], wrap=True, max_height=64, gap=2)
    assert (row.local_size, column.local_size) == ((64, 22), (22, 64))
    assert (row.children[4].local_position, column.children[4].local_position) == ((22, 12), (12, 22))
    row.width = 63
    assert row.local_size == (63, 34)


def test_text_wraps_to_its_container_and_back_without_hysteresis():
    text = px.PxTextNode(PROSE)
    column = px.PxColumn(px.PxRow(rect(30), text), rect())
    for width in ("fit", 200, 90, 200, 900, 120, "fit"):
        column.width = width
        block = px.PxTextBlock(PROSE, max_width=None if width == "fit" else width - 30)
        assert column.local_size.y == pytest.approx(block.height + 10)
        assert [line.text for line in text.block.lines] == [line.text for line in block.lines]


def test_the_widest_text_is_squeezed_first():
    row = px.PxRow(px.PxTextNode("Name:"), px.PxTextNode(PROSE), width=200)
    name = px.PxTextBlock("Name:").width
    assert widths(row) == [name, 200 - name]


def test_images_and_aspect_ratios_keep_their_proportions():
    picture = np.zeros((10, 20, 4), np.uint8)
    nodes = px.PxImageNode(picture, width="grow"), px.PxImageNode(picture, height=30), rect("grow", 0, aspect_ratio=4)
    column = px.PxColumn(*nodes, width=100)
    assert [node.local_size for node in nodes] == [(100, 50), (60, 30), (100, 25)]
    assert column.local_size == (100, 105)


@pytest.mark.parametrize("change", [{"visible": False}, {"dock": "top-left"}, {"anchor": (1, 0)}, {"parent": None}])
def test_hidden_docked_anchored_and_removed_children_take_no_room(change):
    row = px.PxRow(rect(), rect(), gap=5)
    first, second = row.children
    assert row.local_size.x == 25
    for name, value in change.items():
        setattr(first, name, value)
    assert (row.local_size.x, second.local_position.x) == (10, 0)


def test_docked_containers_and_floating_children():
    canvas = px.PxCanvas2D(200, 100)
    badge = rect(4, 4, dock="top-right")
    row = canvas.root.add(px.PxRow(rect(30), badge, dock="bottom-right", margin=8, padding=5))
    assert (box(row), box(badge)) == ((152, 72, 40, 20), (36, 0, 4, 4))
    row.children[0].width = 50
    assert badge.to_canvas((0, 0)) == (188, 72)


def test_position_is_an_offset_and_a_pivot_moves_nothing():
    row = px.PxRow(rect(), rect(position=(3, 4), pivot=(0.5, 0.5)), rect())
    assert xs(row) == [0, 13, 20]
    assert row.local_size == (30, 10)


def test_nodes_made_in_bulk_are_seated():
    grid = px.PxGrid(columns=100, gap=1)
    cells = px.PxNodeArray.rects(grid, 10_000, size=(3, 3))
    assert grid.local_size == (399, 399)
    cells.visible = np.arange(10_000) < 150
    assert grid.local_size == (399, 7)


def test_deep_nesting_does_not_recurse():
    node = leaf = rect()
    for _ in range(1100):
        node = px.PxStack(node, padding=1)
    assert node.local_size == (2210, 2210)
    assert leaf.to_canvas((0, 0)) == (1100, 1100)


def test_an_edit_lays_out_only_what_it_can_affect():
    canvas = px.PxCanvas2D(800, 600)
    rows = [px.PxRow(px.PxTextNode("HP"), px.PxTextNode("1"), rect(), width=200, height=24) for _ in range(50)]
    canvas.root.add(px.PxColumn(rows))

    def laid_out():
        canvas.layout()
        return canvas.stats.nodes_laid_out

    assert laid_out() > 200
    assert laid_out() == 0
    rows[7].children[1].text = "1200"
    assert laid_out() == 2  # the label, and the rect that it pushes
    rows[7].children[1].width = 60
    laid_out()
    rows[7].children[1].text = "7"
    assert laid_out() == 1
    rows[7].children[2].x = 5
    assert laid_out() == 1
    rows[7].gap, rows[7].width = 0, 200
    assert laid_out() == 0
    canvas.root.add(rect())
    assert laid_out() == 1


def test_a_container_that_only_grows_moves_none_of_its_other_rows():
    canvas = px.PxCanvas2D(800, 600)
    rows = [px.PxRow(rect(), rect()) for _ in range(50)]
    column = canvas.root.add(px.PxColumn(rows))
    canvas.layout()
    rows[7].children[0].width = 99
    canvas.layout()
    assert (column.local_size.x, canvas.stats.nodes_laid_out) == (109, 4)


def test_pixels_agree_with_boxes_and_a_bare_container_has_no_quad():
    canvas = px.PxCanvas2D(60, 40)
    row = canvas.root.add(px.PxRow(rect(color="red"), rect("grow", color="blue"), width=50, padding=5, gap=4))
    expected = np.zeros((40, 60, 3), np.uint8)
    expected[5:15, 5:15], expected[5:15, 19:45] = (255, 0, 0), (0, 0, 255)
    assert (render(canvas)[..., :3] == expected).all()
    assert canvas.stats.quads == 2
    px.PxNodeArray([row]).color = "lime"
    assert tuple(render(canvas)[2, 2]) == (0, 255, 0, 255)
    row.color, row.border_width = (0, 0, 0, 0), 1
    assert tuple(render(canvas)[0, 9]) == (255, 255, 255, 255)
    row.border_width = 0
    render(canvas)
    assert canvas.stats.quads == 2


def test_a_containers_first_colour_shows_in_a_frame_that_also_changes_the_draw_order():
    canvas = px.PxCanvas2D(60, 40)
    row, other = canvas.root.add(px.PxRow(size=(9, 9))), canvas.root.add(px.PxNode2D())
    render(canvas)
    row.color, other.visible = "lime", False
    assert tuple(render(canvas)[2, 2]) == (0, 255, 0, 255)


@pytest.mark.parametrize(
    "bad",
    [
        {"width": "auto"},
        {"size": ("fit", None)},
        {"gap": -1},
        {"padding": (1, 2, 3)},
        {"align": "middle"},
        {"align_self": 3},
        {"justify": "between"},
        {"grow": 0},
        {"min_width": -1},
        {"wrap": "yes"},
    ],
)
def test_bad_values_are_named_and_change_nothing(bad):
    home = px.PxRow(rect())
    with pytest.raises((TypeError, ValueError), match=next(iter(bad))):
        px.PxRow(home.children[0], **bad)
    assert len(home.children) == 1


def test_dropped_containers_free_their_slots():
    before = nodes_alive()
    column = px.PxColumn([px.PxRow(rect()) for _ in range(20)])
    assert nodes_alive() == before + 41
    del column
    assert nodes_alive() == before
