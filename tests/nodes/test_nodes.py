import copy
import math
import weakref

import numpy as np
import pytest

import pxengine as px
from pxengine.kernel.queries import census
from tests.support import nodes_alive


def test_add_insert_remove_and_reparent():
    parent, other = px.PxNode2D(), px.PxNode2D()
    a, b, c = (px.PxNode2D(name=name) for name in "abc")
    assert parent.add(a) is a and parent.add(c) is c and parent.insert(1, b) is b
    assert parent.children == (a, b, c) and b.parent is parent
    parent.insert(0, c)
    parent.add(a)
    assert parent.children == (c, b, a)
    b.parent = other
    a.remove()
    assert (parent.children, other.children, a.parent) == ((c,), (b,), None)
    parent.children = [a, b]
    assert (parent.children, other.children, c.parent) == ((a, b), (), None)


def test_cycles_and_roots_are_refused_and_change_nothing():
    canvas = px.PxCanvas2D(9, 9)
    top = canvas.root.add(px.PxNode2D())
    bottom = top.add(px.PxNode2D()).add(px.PxNode2D())
    for parent, child in ((bottom, top), (top, top), (bottom, bottom)):
        with pytest.raises(ValueError, match="cycle"):
            parent.add(child)
    with pytest.raises(ValueError, match="root"):
        px.PxNode2D().add(canvas.root)
    with pytest.raises(TypeError, match="must be a node"):
        top.add("label")
    assert top.parent is canvas.root and bottom.canvas is canvas


def test_find_gives_the_first_in_tree_order_within_the_subtree():
    canvas = px.PxCanvas2D(9, 9)
    later = canvas.root.add(px.PxNode2D(name="x"))
    group = canvas.root.insert(0, px.PxNode2D())
    earlier = group.add(px.PxNode2D(name="x"))
    outside = px.PxNode2D(name="y")
    assert canvas.find("x") is earlier and canvas.find("y") is None and outside.find("y") is outside
    earlier.name = "z"
    assert canvas.find("x") is later and group.find("x") is None


@pytest.mark.parametrize("how", ["remove", "destroy"])
def test_a_dropped_subtree_gives_its_rows_back(how):
    canvas = px.PxCanvas2D(9, 9)
    canvas.root.add(px.PxNode2D())
    before, sizes = nodes_alive(), set()
    for _ in range(12):
        group = canvas.root.add(px.PxRectNode(margin=3, clip=True, name="group"))
        px.PxNodeArray.rects(group, 5000)
        text = weakref.ref(group.add(px.PxTextNode("words " * 500, outline_width=1)))
        canvas.px_prepare()
        getattr(group, how)()
        del group
        assert nodes_alive() == before and text() is None
        sizes.add((census()["rows"], len(canvas.px_frame.renderer.tables.glyphs.table.data)))
    assert len(sizes) <= 3 and canvas.find("group") is None


def test_a_removed_node_keeps_its_subtree_and_a_new_one_starts_clean():
    canvas = px.PxCanvas2D(100, 100)
    child = canvas.root.add(px.PxRectNode(size=(40, 40), color="red", radius=3, z_index=2)).add(
        px.PxNode2D(dock="fill")
    )
    child.parent.remove()
    nodes_alive()
    assert canvas.root.add(child.parent).children[0].local_size == (40, 40)
    child.parent.destroy()
    nodes_alive()
    fresh = px.PxRectNode()
    assert (fresh.size, fresh.color, fresh.radius, fresh.z_index) == ((0, 0), (255, 255, 255, 255), 0, 0)


def test_a_destroyed_node_says_so():
    label = px.PxNode2D().add(px.PxTextNode("x"))
    label.parent.destroy()
    label.destroy()
    for name, value in {
        "x": 1.0,
        "position": (1.0, 1.0),
        "text": "y",
        "color": "red",
        "name": "n",
        "clip": True,
    }.items():
        with pytest.raises(px.PxError, match="destroyed"):
            setattr(label, name, value)
        with pytest.raises(px.PxError, match="destroyed"):
            getattr(label, name)
    with pytest.raises(px.PxError, match="destroyed"):
        px.PxNode2D().add(label)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("position", (1.0, math.nan)),
        ("position", (1, 2, 3)),
        ("position", "ab"),
        ("x", math.inf),
        ("rotation", None),
        ("scale", (1, "2")),
        ("size", 5),
        ("opacity", 255),
        ("z_index", 1.5),
        ("visible", "no"),
        ("dock", "topright"),
        ("margin", (1, 2, 3)),
        ("aspect_ratio", 0),
        ("color", (1.0, 0.5, 0.0)),
        ("radius", -1),
        ("border_color", "blurple"),
        ("time_scale", -1),
    ],
)
def test_a_bad_value_names_its_property_and_changes_nothing(name, value):
    node = px.PxRectNode(position=(3, 4))
    before = getattr(node, name)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(node, name, value)
    assert getattr(node, name) == before


def test_mistakes_fail_loudly():
    with pytest.raises(TypeError, match="did you mean 'color'"):
        px.PxRectNode(colour="red")
    node = px.PxNode2D()
    with pytest.raises(AttributeError):
        node.position.x = 1
    with pytest.raises(AttributeError):
        node.postion = (1, 1)
    with pytest.raises(TypeError, match="copied"):
        copy.copy(node)


def test_values_read_back_as_written_whatever_their_type():
    node = px.PxRectNode(
        pivot=(0, 1), dock="center", position=np.array([0.1, 1e9 + 0.1]), scale=np.float32(2), radius=0.1
    )
    assert (node.position, node.scale, node.radius, node.pivot) == ((0.1, 1e9 + 0.1), (2, 2), 0.1, (0, 1))
    node.position += (1, 0)
    assert node.x == 1.1


def test_a_subclass_gains_keywords_and_updates_on_scaled_time():
    class Spinner(px.PxRectNode):
        def __init__(self, **properties):
            self._speed, self.size = 0, (5, 5)
            super().__init__(**properties)

        speed = property(lambda self: self._speed, lambda self, value: setattr(self, "_speed", value))

        def on_update(self, dt):
            self.rotation += self.speed * dt

    canvas = px.PxCanvas2D(9, 9)
    spinner = canvas.root.add(px.PxNode2D(time_scale=0.5)).add(Spinner(speed=100, time_scale=3))
    loose = Spinner(speed=100)
    canvas.update(1)
    assert (spinner.rotation, loose.rotation, spinner.size) == (150, 0, (5, 5))
    spinner.parent.time_scale = 0
    canvas.update(1)
    assert spinner.rotation == 150 and spinner.px_time() == pytest.approx(1.5)
