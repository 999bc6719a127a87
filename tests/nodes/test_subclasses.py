"""Nodes as games subclass and construct them."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

import pxengine as px
from tests.support import render


def test_a_node_with_a_length_of_zero_still_takes_input():
    class Bag(px.PxRectNode):
        def __len__(self):
            return 0

    canvas, heard = px.PxCanvas2D(), []
    bag = canvas.root.add(Bag(size=(50, 50), interactive=True, focusable=True))
    for name in ("key_down", "pointer_move"):
        bag.on(name, lambda event: heard.append(event.type))
    canvas.input.pointer_down((5, 5))
    canvas.input.pointer_move((300, 300))
    canvas.input.key_down("a")
    assert heard == ["pointer_move", "key_down"]


@pytest.mark.parametrize("kind", [px.PxGroup, px.PxLine, px.PxMeshView, px.PxPath, px.PxSvgNode])
def test_plain_private_names_are_left_to_subclasses(kind):
    assert [name for name in dir(kind()) if re.fullmatch(r"_(?!_)(?!\w+__)\w+", name)] == []


def test_a_dataclass_must_keep_the_identity_of_a_node():
    class Slot(px.PxRectNode):
        item: str = "sword"

    with pytest.raises(TypeError, match="eq=False"):
        dataclass(type("Equal", (Slot,), {}))()
    assert dataclass(eq=False)(Slot)("axe").item == "axe"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("container", [px.PxRow, px.PxColumn, px.PxGrid, px.PxStack, px.PxPanel, px.PxButton])
@pytest.mark.parametrize("drawing", [px.PxImageNode, px.PxCustomDrawNode])
def test_an_image_or_a_custom_draw_node_may_be_a_container_too(drawing, container, order):
    def boxes(kind):
        node = px.PxCanvas2D(120, 80).root.add(kind(padding=8))
        children = [node.add(px.PxRectNode(size=(side, side))) for side in (20, 14)]
        return [node.local_size, *(child.to_canvas((0, 0)) for child in children)]

    assert boxes(type("Both", (drawing, container)[::order], {})) == boxes(container)


@pytest.mark.parametrize("bases", [(px.PxImageNode, px.PxRow), (px.PxRow, px.PxImageNode)])
def test_a_row_that_is_an_image_shows_it_behind_its_children(bases):
    canvas, green = px.PxCanvas2D(60, 60), np.full((4, 4, 4), (0, 200, 0, 255), np.uint8)
    row = canvas.root.add(type("Framed", bases, {})(padding=8, image=green, color="white"))
    row.add(px.PxRectNode(size=(20, 20), color="red"))
    picture = render(canvas)
    assert [picture[at, at].tolist() for at in (4, 18, 32)] == [[0, 200, 0, 255], [255, 0, 0, 255], [0, 200, 0, 255]]


def test_callbacks_can_be_methods():
    class Physics(px.PxFixedStepNode):
        def on_step(self, dt):
            self.x += 1

    class Numbers(px.PxVirtualList):
        def bind_row(self, row, index):
            row.text = str(index)

    canvas = px.PxCanvas2D()
    physics, numbers = Physics(rate=10, parent=canvas.root), Numbers(5, parent=canvas.root)
    canvas.update(0.35)
    assert (physics.x, numbers.row(2).text) == (3, "2")


@pytest.mark.parametrize(
    ("kind", "bad"),
    [
        (px.PxRectNode, {"color": "nope"}),
        (px.PxSlider, {"opacity": 7}),
        (px.PxVirtualList, {"count": -1}),
        (px.PxChatLog, {"messages": 5}),
    ],
)
def test_a_refused_keyword_changes_no_tree(kind, bad):
    home = px.PxNode2D(children=[child := px.PxNode2D()])
    with pytest.raises((TypeError, ValueError), match=next(iter(bad))):
        kind(parent=home, children=[child], **bad)
    assert home.children == (child,)


def test_a_handler_may_destroy_a_node_that_is_being_destroyed():
    node = px.PxNode2D(disabled=True).add(px.PxNode2D())
    node.on("state", lambda _: node.destroy())
    node.destroy()
    assert node.destroyed and px.PxRectNode(size=(3, 4)).local_size == (3, 4)


def test_numpy_values_and_generators_do_as_plain_ones_do():
    assert px.PxNode2D(max_size=np.array([np.inf, 9])).max_size == (np.inf, 9)
    assert repr(px.PxSlider(np.int64(3), max=np.int32(10), step=np.int64(1)).value) == "3"
    assert [label.text for label in px.PxColumn(px.PxLabel(text) for text in "ab").children] == ["a", "b"]
