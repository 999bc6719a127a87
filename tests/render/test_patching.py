"""The tree's order and the stream are patched in place; both must equal what a fresh pass gives."""

import gc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST
from pxengine.render import stream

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


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.lists(step, min_size=10, max_size=40))
def test_patches_equal_a_fresh_pass(steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stream, "PATCH_FROM", 1)
        canvas = px.PxCanvas2D(64, 64)
        nodes = [canvas.root]
        for name, a, b, look in [*steps, ("z", 0, 0, True)]:
            edit(nodes, name, nodes[a % len(nodes)], nodes[b % len(nodes)], a + b)
            if name == "forget":
                gc.collect(0)
            if not look:
                continue
            patched, fresh = canvas._prepare(), stream.QuadStream(TABLES)
            for node in nodes:
                assert FOREST.subtree(node._row).tolist() == [below._row for below in descend(node)]
            fresh.build(canvas._order.rows())
            total = sum(run.count for run in fresh.runs)
            assert patched.runs == fresh.runs
            assert np.array_equal(patched.entries.data[:total], fresh.entries.data[:total])


@pytest.mark.parametrize("before_the_rest", [False, True])
def test_swapping_labels_among_many_nodes_lists_only_them(before_the_rest, monkeypatch):
    canvas = px.PxCanvas2D(64, 64)
    group, rest = px.PxNode2D(), px.PxNode2D()
    canvas.root.children = (group, rest) if before_the_rest else (rest, group)
    px.PxNodeArray.rects(rest, 5000, size=(1, 1))
    listed, real = [], stream.QuadStream._list
    monkeypatch.setattr(stream.QuadStream, "_list", lambda *args: (listed.append(len(args[1])), real(*args))[1])
    for frame in range(4):
        for label in group.children:
            label.destroy()
        group.children = [px.PxTextNode(str(7**frame)) for _ in range(10)]
        canvas._prepare()
    assert listed[0] > 5000 and listed[2:] == [10, 10]
