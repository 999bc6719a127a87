import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.kernel import hit, views
from tests.support import drawn_rows, render

SIDE = 96


def set_view(row, world_to_node):
    views.edit_view(row).transform = tuple(np.asarray(world_to_node, complex).view(float).tolist())


def random_tree(rng, in_world=False):
    canvas = px.PxCanvas2D(SIDE, SIDE)
    top = canvas.root.add(px.PxWorld(y_up=True)) if in_world else canvas.root
    nodes = [None]
    for i in range(1, 25):
        parent = nodes[rng.integers(len(nodes))] or (canvas.overlay if rng.random() < 0.15 else top)
        live = rng.random() < 0.8
        node = px.PxRectNode(
            anchor=rng.random(2),
            pivot=rng.random(2),
            position=rng.uniform(-8, 8, 2),
            size=rng.uniform(15, 60, 2),
            rotation=rng.choice([0, 90, rng.uniform(-180, 180)]),
            scale=rng.uniform(0.7, 1.4, 2) * rng.choice([1, 1, 1, -1], 2),
            radius=rng.uniform(0, 20, 4) * (rng.random() < 0.4),
            clip=rng.random() < 0.4,
            visible=rng.random() < 0.93,
            z_index=int(rng.choice([0, 0, 1, -1])),
            interactive=live,
            color=(i * 10, (i * 97) % 256, (i * i * 31) % 256, 255 * live),  # a blend of two is no third
        )
        nodes.append(parent.add(node))
    return canvas, nodes


def compare_with_picture(canvas, nodes, rng):
    picture = render(canvas, scale=3)[..., :3]
    by_color = {node.color[:3]: node for node in nodes[1:] if node.interactive} | {(0, 0, 0): None}
    compared = 0
    for x, y in rng.integers(1, SIDE * 3 - 1, (250, 2)).tolist():
        patch = picture[y - 1 : y + 2, x - 1 : x + 2].reshape(-1, 3)
        if (patch == patch[0]).all():  # not on an edge
            assert canvas.hit_test(((x + 0.5) / 3, (y + 0.5) / 3)) is by_color[tuple(patch[0].tolist())]
            compared += 1
    assert compared > 150


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_hit_test_agrees_with_a_picture_of_ids_before_and_after_edits(seed):
    rng = np.random.default_rng(seed)
    canvas, nodes = random_tree(rng)
    compare_with_picture(canvas, nodes, rng)
    a, b, c, d = (nodes[i] for i in rng.integers(1, len(nodes), 4))
    a.rotation, b.clip, c.width, d.radius = a.rotation + 40, not b.clip, 70, 12
    compare_with_picture(canvas, nodes, rng)


@settings(max_examples=6)
@given(st.integers(0, 2**32))
def test_it_agrees_through_a_moving_camera_in_a_world_that_counts_y_up(seed):
    rng = np.random.default_rng(seed)
    canvas, nodes = random_tree(rng, in_world=True)
    camera = canvas.root.children[0].add(px.PxCamera2D(position=(48, 48)))
    compare_with_picture(canvas, nodes, rng)
    camera.position, camera.zoom, camera.rotation = (40, 55), 1.3, 25
    compare_with_picture(canvas, nodes, rng)


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_sifting_many_boxes_loses_none(seed):
    rng = np.random.default_rng(seed)
    canvas, nodes = random_tree(rng, in_world=seed % 2)
    set_view(nodes[1].px_row, np.array([1.5, -1j, 20j]))
    for parent in nodes[1:4]:
        pairs = {name: rng.uniform(-2, 2, (150, 2)) for name in ("pivot", "scale", "anchor")}
        px.PxNodeArray.rects(parent, 150, size=rng.uniform(2, 20, (150, 2)), rotation=rng.random(150) * 360, **pairs)
    canvas.layout()
    rows = drawn_rows(canvas)
    for point in rng.uniform(0, SIDE, (15, 2)).tolist():
        assert hit.topmost(rows, *point) == next((row for row in rows[::-1] if hit.holds(row, *point)), 0)


def test_boxes_are_half_open_and_only_interactive_ones_block():
    canvas = px.PxCanvas2D(100, 100)
    left, right = (canvas.root.add(px.PxNode2D(x=x, size=(10, 10), interactive=True)) for x in (10, 20))
    canvas.root.add(px.PxRectNode(dock="fill"))
    found = [canvas.hit_test(point) for point in ((9.99, 0), (10, 0), (19.99, 9.99), (20, 5), (30, 5), (15, 10))]
    assert found == [None, left, left, right, None, None]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", 50),
        ("visible", False),
        ("interactive", False),
        ("scale", 0),
        ("parent", None),
        ("radius", 10),
        ("width", 1),
    ],
)
def test_an_edit_shows_in_the_next_hit_test(name, value):
    canvas = px.PxCanvas2D(100, 100)
    node = canvas.root.add(px.PxRectNode(size=(20, 20), interactive=True))
    assert canvas.hit_test((2, 2)) is node
    setattr(node, name, value)
    canvas.layout()
    assert canvas.hit_test((2, 2)) is None


def test_a_view_moves_targets_without_layout():
    canvas = px.PxCanvas2D(100, 100)
    world = canvas.root.add(px.PxNode2D(dock="fill"))
    node = world.add(px.PxRectNode(size=(10, 10), interactive=True))
    set_view(world.px_row, np.array([1, 1j, 0]))
    assert canvas.hit_test((5, 5)) is node
    set_view(world.px_row, np.array([2, 2j, 50]))
    assert (canvas.hit_test((5, 5)), canvas.hit_test((68, 18))) == (None, node)


def test_nodes_made_in_bulk_are_hit():
    canvas = px.PxCanvas2D(100, 100)
    xy = np.column_stack(np.divmod(np.arange(100), 10)) * 10
    cells = px.PxNodeArray.rects(canvas.root, 100, position=xy, size=(10, 10), interactive=True, cursor="hand")
    for i in range(100):
        assert canvas.hit_test(xy[i] + 5) is cells[i]
        canvas.layout()
    assert cells[7].cursor == "hand"


def test_the_overlay_is_above_root_at_its_scale_and_is_not_its_child():
    canvas = px.PxCanvas2D(200, 200, reference_size=(100, 100))
    under = canvas.root.add(px.PxRectNode(dock="fill", color="red", z_index=99, interactive=True))
    over = canvas.overlay.add(px.PxRectNode(dock="right", size=(10, 10), color="lime", interactive=True, name="tip"))
    canvas.size = (100, 100)
    assert canvas.root.children == (under,)
    assert canvas.hit_test((95, 50)) is over is canvas.find("tip")
    assert over.canvas is canvas
    assert render(canvas)[50, [85, 95], :3].tolist() == [[255, 0, 0], [0, 255, 0]]
    render(canvas)
    assert (canvas.stats.draw_calls, canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (1, 0, 0)
