"""Random trees against the reference, and random edits against a fresh build."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.kernel.container_reference import CONTAINERS, Reference

ALIGNS = ["start", "center", "end", "stretch", ("stretch", "end")]
EXTENTS = ["fit", "fit", "grow", "grow", 0, 15, 40, 130, 260]
ANY_NODE = {
    "width": EXTENTS,
    "height": EXTENTS,
    "grow": [None, 1, 2.5],
    "margin": [0, 3, (1, 2, 6, 4)],
    "min_size": [(0, 0), (30, 0), (12, 50)],
    "max_size": [None, (90, None), (200, 60)],
    "align_self": [None, *ALIGNS],
    "dock": [None, None, None, "top-left", "center", "fill", "bottom-wide"],
    "visible": [True, True, True, False],
    "position": [(0, 0), (5, -7)],
    "rotation": [0, 30],
    "clip": [False, True],
}
STACK = {"padding": [0, 4, (1, 9, 5, 2)], "align": ALIGNS}
SPACED = STACK | {
    "gap": [0, 5, (2, 11)],
    "justify": ["start", "center", "end", "space-between", "space-around", "space-evenly"],
}
TEXTS = ["", "Hi", "Two words", "Some rather longer text that will wrap", "One\nand another line"]
OPTIONS = {
    px.PxRow: SPACED | {"wrap": [False, True]},
    px.PxColumn: SPACED,
    px.PxGrid: SPACED | {"columns": [1, 2, 3]},
    px.PxStack: STACK,
    px.PxRectNode: {},
    px.PxTextNode: {"text": TEXTS, "font_size": [12, 20]},
}
# What the reference leaves out; test_containers.py has examples of each.
EVERYTHING = {kind: options | {"aspect_ratio": [None, None, 2, 0.75]} for kind, options in OPTIONS.items()}
EVERYTHING[px.PxColumn] |= {"wrap": [False, True]}
EVERYTHING[px.PxTextNode] |= {"max_lines": [None, 1], "min_font_size": [None, 8], "wrap": [True, False]}
EVERYTHING[px.PxImageNode] = {"image": [np.zeros((10, 30, 4), np.uint8), np.zeros((24, 8, 4), np.uint8)]}


def sprout(rng, parent, options):
    kind = rng.choice([*options, px.PxTextNode])
    chosen = {name: rng.choice(values) for name, values in ANY_NODE.items() if rng.random() < 0.3}
    chosen |= {name: rng.choice(values) for name, values in options[kind].items()}
    return parent.add(kind(data=chosen, **chosen))


def some_parent(rng, root):
    nodes = list(root.walk())
    return rng.choice([n for n in nodes if isinstance(n, CONTAINERS)] * 8 + nodes)


def grow_tree(rng, options):
    root = px.PxNode2D(size=(400, 300))
    for _ in range(rng.randint(3, 22)):
        sprout(rng, some_parent(rng, root), options)
    return root


def edit(rng, root, options):
    node, action = rng.choice(list(root.walk())), rng.random()
    if node is root:
        root.size = rng.choice([120, 400, 700]), rng.choice([90, 300])
    elif action < 0.7:
        name, values = rng.choice([*ANY_NODE.items(), *options[type(node)].items(), *options[type(node)].items()])
        node.data[name] = rng.choice(values)
        setattr(node, name, node.data[name])
    elif action < 0.8:
        sprout(rng, some_parent(rng, root), options)
    elif action < 0.85:
        node.destroy()
    else:
        node.remove()
        some_parent(rng, root).insert(rng.randint(0, 3), node)


def rebuilt(node):
    copy = type(node)(**(node.data or {"size": node.size}))
    for child in node.children:
        copy.add(rebuilt(child))
    return copy


def boxes(root):
    return np.array([(*node.local_position, *node.local_size, *node.to_canvas((0, 0))) for node in root.walk()])


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_layout_agrees_with_the_reference(seed):
    rng = random.Random(seed)
    root = grow_tree(rng, OPTIONS)
    for _ in range(2):
        reference = Reference(root)
        expected = [(*reference.corner[node], *reference.size[node]) for node in root.walk()]
        assert boxes(root)[:, :4] == pytest.approx(np.array(expected), abs=1e-4)
        for _ in range(4):
            edit(rng, root, OPTIONS)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_incremental_layout_equals_a_fresh_one(seed):
    rng = random.Random(seed)
    root = grow_tree(rng, EVERYTHING)
    for _ in range(8):
        for _ in range(rng.randint(1, 3)):
            edit(rng, root, EVERYTHING)
        assert boxes(root) == pytest.approx(boxes(rebuilt(root)), abs=1e-5)
