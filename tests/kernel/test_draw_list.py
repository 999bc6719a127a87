"""The draw order and the draw list are patched in place; both must equal what a plain walk of the tree gives."""

import gc
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.gpu.layouts import KIND_SHIFT, MAX_RECORDS, ONE_BOX
from tests.nodes import reference
from tests.support import drawn_rows, render

EDITS = (
    "rect",
    "label",
    "bulk",
    "move",
    "remove",
    "destroy",
    "forget",
    "text",
    "outline",
    "hide",
    "z",
    "round",
    "clip",
)
step = st.tuples(st.sampled_from(EDITS), st.integers(0, 999), st.integers(0, 999), st.booleans())


def descend(node):
    """Tree order by the links alone."""
    return [node, *(below for child in node.children for below in descend(child))]


def edit(nodes, name, node, other, number):
    loose = node is not nodes[0]
    if name in ("rect", "label"):
        nodes.append(node.insert(number % 3, px.PxRectNode() if name == "rect" else px.PxTextNode("x" * (number % 9))))
    elif name == "bulk":
        nodes += px.PxNodeArray.rects(node, number % 4)
    elif name == "move" and loose and other not in descend(node):
        other.insert(number % 3, node)
    elif name in ("remove", "destroy") and loose:
        getattr(node, name)()
    elif name == "forget" and loose:
        node.remove()
        nodes[:] = [kept for kept in nodes if kept not in descend(node)]
    elif name == "text" and isinstance(node, px.PxTextNode):
        node.text = "y" * (number % 40)
    elif name == "outline" and isinstance(node, px.PxTextNode):
        node.outline_width = number % 2
    elif name == "round" and isinstance(node, px.PxRectNode):
        node.radius = number % 2
    elif name == "hide" and loose:
        node.visible = not node.visible
    elif name == "z":
        node.z_index = number % 3
    elif name == "clip":
        node.clip = not node.clip
    nodes[:] = [kept for kept in nodes if not kept.destroyed]


def quads_of(node):
    """How many glyphs or boxes a node draws, counting each pass."""
    if isinstance(node, px.PxTextNode):
        return len(node.text) * (2 if node.outline_width else 1)
    return int(isinstance(node, px.PxRectNode))


def listed_quads(canvas):
    """The draw list as a count for each node in turn, leaving out blank spare glyphs."""
    renderer = canvas.px_frame.renderer
    entries = renderer.draw_list.entries.table.data[: renderer.draw_list.count]
    glyphs = renderer.tables.glyphs.table.data["glyph"].take(entries["word"] % MAX_RECORDS, mode="clip")
    inked = ((entries["word"] >> KIND_SHIFT == ONE_BOX) | (glyphs != 0)).nonzero()[0]
    rows = (renderer.draw_list.row_of_entry(canvas.px_frame.stage.tree, int(entry)) for entry in inked)
    assert sum(run.count for run in renderer.draw_list.runs) == len(entries)
    return [(row, len(list(same))) for row, same in groupby(rows)]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.lists(step, min_size=10, max_size=40))
def test_patches_equal_a_plain_walk(steps):
    canvas = px.PxCanvas2D(64, 64)
    nodes = [canvas.root]
    for name, a, b, look in [*steps, ("z", 0, 0, True)]:
        edit(nodes, name, nodes[a % len(nodes)], nodes[b % len(nodes)], a + b)
        if name == "forget":
            gc.collect(0)
        if look:
            canvas.px_prepare()
            expected = list(reference.draw_order(canvas.root))
            assert all(list(node.walk()) == descend(node) for node in nodes)
            assert drawn_rows(canvas).tolist() == [node.px_row for node in expected]
            assert listed_quads(canvas) == [(node.px_row, quads_of(node)) for node in expected if quads_of(node)]


@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 3)), min_size=10, max_size=40))
def test_siblings_sort_by_z_then_y_and_keep_their_order_where_equal(keys):
    canvas = px.PxCanvas2D(64, 64)
    canvas.root.y_sort = True
    nodes = [canvas.root.add(px.PxRectNode(z_index=z, y=y)) for z, y in keys]
    assert drawn_rows(canvas)[1:].tolist() == [n.px_row for n in sorted(nodes, key=lambda n: (n.z_index, n.y))]


@pytest.mark.parametrize("before_the_rest", [False, True])
def test_swapping_labels_among_many_nodes_uploads_only_them(before_the_rest):
    canvas = px.PxCanvas2D(64, 64)
    group, rest = px.PxNode2D(), px.PxNode2D()
    canvas.root.children = (group, rest) if before_the_rest else (rest, group)
    px.PxNodeArray.rects(rest, 5000, size=(1, 1))
    uploads = []
    for frame in range(5):
        for label in group.children:
            label.destroy()
        group.children = [px.PxTextNode("12" if frame % 2 else "21") for _ in range(10)]
        render(canvas)
        uploads.append(canvas.stats.bytes_uploaded)
    assert uploads[0] > 5000 * 64 and min(uploads[2:]) < 2500
    assert canvas.stats.nodes_laid_out <= 11
