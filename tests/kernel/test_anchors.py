import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.kernel.geometry import DOCKS
from tests.nodes import reference
from tests.support import drawn_rows, render


def pair(rng, low, high):
    return rng.uniform(low, high), rng.uniform(low, high)


EDITS = {
    "position": lambda rng: pair(rng, -40, 40),
    "size": lambda rng: rng.choice([(0, 0), (30, 0), (0, 30), pair(rng, -20, 90), pair(rng, 10, 90)]),
    "anchor": lambda rng: pair(rng, 0, 1),
    "anchor_min": lambda rng: pair(rng, -0.2, 0.6),
    "anchor_max": lambda rng: pair(rng, 0.4, 1.2),
    "pivot": lambda rng: pair(rng, -0.5, 1.5),
    "scale": lambda rng: rng.choice([1, -1, pair(rng, -1.5, 1.5)]),
    "rotation": lambda rng: rng.choice([0, 90, rng.uniform(-720, 720)]),
    "dock": lambda rng: rng.choice([*DOCKS, "fill", "fill"]),
    "margin": lambda rng: rng.choice([0, 5, (1, 2, 3, 4)]),
    "aspect_ratio": lambda rng: rng.choice([None, None, 0.5, 2]),
    "min_size": lambda rng: rng.choice([(0, 0), (20, 10)]),
    "max_size": lambda rng: rng.choice([None, (60, 70)]),
    "z_index": lambda rng: rng.randint(-1, 1),
    "visible": lambda rng: rng.random() < 0.8,
    "opacity": lambda rng: rng.random(),
    "clip": lambda rng: rng.random() < 0.3,
    "color": lambda rng: tuple(rng.randrange(256) for _ in range(4)),
    "radius": lambda rng: rng.choice([0, 0, 6]),
}


def edit(rng, canvas, nodes):
    node, other = rng.choice(nodes or [None]), rng.choice([canvas.root, *nodes, *nodes[-2:] * 4])
    action = rng.random()
    if node is None or action < 0.25:
        nodes.append(
            other.insert(rng.randint(-2, 2), px.PxRectNode(**{k: EDITS[k](rng) for k in rng.sample([*EDITS], 5)}))
        )
    elif action < 0.35 and other not in list(node.walk()):
        other.add(node)
    elif action < 0.38:
        node.remove()
    elif action < 0.41:
        node.destroy()
        nodes[:] = [n for n in nodes if not n.destroyed]
    elif action < 0.46:
        canvas.size = rng.randint(50, 160), rng.randint(50, 120)
    else:
        name = rng.choice([*EDITS])
        setattr(node, name, EDITS[name](rng))


@given(st.integers(0, 2**32))
def test_random_trees_under_random_edits_match_the_formula(seed):
    rng, canvas, nodes = random.Random(seed), px.PxCanvas2D(160, 120), []
    for _ in range(8):
        for _ in range(rng.choice([1, 2, 40])):
            edit(rng, canvas, nodes)
        for top in (canvas.root, *(node for node in nodes if node.parent is None)):
            for node, (size, position, matrix) in reference.solve(top).items():
                assert node.local_size == pytest.approx(size, abs=1e-7)
                assert node.local_position == pytest.approx(position, abs=1e-7)
                assert node.to_canvas((3, 5)) == pytest.approx((matrix @ (3, 5, 1))[:2], abs=1e-6)
        assert drawn_rows(canvas).tolist() == [node.px_row for node in reference.draw_order(canvas.root)]


def rebuild(source, parent):
    for node in source.children:
        names = [name for name in EDITS if name not in ("anchor", "dock")]
        rebuild(node, parent.add(px.PxRectNode(**{name: getattr(node, name) for name in names})))


@pytest.mark.parametrize("seed", range(12))
def test_an_edited_scene_draws_as_a_fresh_one_does(seed):
    rng, canvas, nodes = random.Random(seed), px.PxCanvas2D(160, 120), []
    with px.PxOffscreen(160, 120) as target:
        for _ in range(30):
            for _ in range(rng.choice([1, 2, 12])):
                edit(rng, canvas, nodes)
            target.draw(canvas)
        fresh = px.PxCanvas2D(*canvas.size)
        rebuild(canvas.root, fresh.root)
        assert np.abs(target.render(canvas, "black").astype(int) - target.render(fresh, "black")).max() <= 1


@pytest.mark.parametrize(
    ("dock", "box"),
    [
        ("top-left", (10, 10, 40, 20)),
        ("top", (80, 10, 40, 20)),
        ("top-right", (150, 10, 40, 20)),
        ("left", (10, 40, 40, 20)),
        ("center", (80, 40, 40, 20)),
        ("right", (150, 40, 40, 20)),
        ("bottom-left", (10, 70, 40, 20)),
        ("bottom", (80, 70, 40, 20)),
        ("bottom-right", (150, 70, 40, 20)),
        ("top-wide", (10, 10, 180, 20)),
        ("center-wide", (10, 40, 180, 20)),
        ("bottom-wide", (10, 70, 180, 20)),
        ("left-tall", (10, 10, 40, 80)),
        ("center-tall", (80, 10, 40, 80)),
        ("right-tall", (150, 10, 40, 80)),
        ("fill", (10, 10, 180, 80)),
    ],
)
def test_each_dock_lands_where_its_name_says(dock, box):
    size = 0 if "wide" in dock or dock == "fill" else 40, 0 if "tall" in dock or dock == "fill" else 20
    node = px.PxCanvas2D(200, 100).root.add(px.PxNode2D(dock=dock, margin=10, size=size))
    assert (*node.local_position, *node.local_size) == box and node.dock == dock


def test_aspect_ratio_follows_a_stretch_or_fits():
    root = px.PxCanvas2D(200, 100).root
    assert root.add(px.PxNode2D(dock="top-wide", aspect_ratio=4)).local_size == (200, 50)
    assert root.add(px.PxNode2D(dock="left-tall", aspect_ratio=0.5)).local_size == (50, 100)
    fitted = root.add(px.PxNode2D(dock="fill", aspect_ratio=1))
    assert (fitted.local_position, fitted.local_size) == ((50, 0), (100, 100))


def test_in_100000_nodes_idle_costs_nothing_and_a_leaf_costs_one():
    canvas = px.PxCanvas2D(64, 64)
    groups = [canvas.root.add(px.PxNode2D(x=100 + i)) for i in range(100)]
    leaves = [px.PxNodeArray.rects(group, 999, size=(1, 1)) for group in groups]
    with px.PxOffscreen(64, 64) as target:
        target.draw(canvas)
        assert (canvas.stats.nodes_laid_out, canvas.stats.quads) == (100_001, 99_900)
        target.draw(canvas)
        assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)
        leaves[50][500].x = 5
        target.draw(canvas)
        assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (1, 32)
        leaves[50][500].x, leaves[3].size, groups[2].rotation = 5, (1, 1), 0
        target.draw(canvas)
        assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)
        groups[7].rotation = 30
        target.draw(canvas)
        assert canvas.stats.nodes_laid_out == 1 and canvas.stats.bytes_uploaded < 200


def test_a_chain_10000_deep_stretches_turns_draws_and_goes():
    canvas = px.PxCanvas2D(20_100, 30)
    first = tip = canvas.root.add(px.PxNode2D(dock="fill"))
    for _ in range(10_000):
        tip = tip.add(px.PxNode2D(dock="fill", margin=(1, 0)))
    assert (tip.local_size, tip.to_canvas((0, 0))) == ((100, 30), (10_000, 0))
    canvas.size = (20_010, 30)
    assert tip.local_size == (10, 30)
    first.rotation = 180
    assert tip.to_canvas((0, 0)) == pytest.approx((10_010, 30))
    tip.add(px.PxRectNode(dock="fill"))
    canvas.root.x = -10_000
    with px.PxOffscreen(2001, 3) as target:
        assert target.render(canvas)[1, :, 3].nonzero()[0].tolist() == [0]
    first.destroy()
    assert tip.destroyed and canvas.root.children == ()


def test_each_canvas_counts_only_its_own_nodes():
    a, b = px.PxCanvas2D(9, 9), px.PxCanvas2D(9, 9)
    node = b.root.add(px.PxNode2D())
    a.layout(), b.layout()
    node.x = 1
    a.layout(), b.layout()
    assert (a.stats.nodes_laid_out, b.stats.nodes_laid_out) == (0, 1)


def test_a_reference_size_scales_the_tree_and_still_fills_the_canvas():
    canvas = px.PxCanvas2D(400, 100, reference_size=(100, 50))
    node = canvas.root.add(px.PxNode2D(dock="bottom-right", size=(10, 10)))
    assert (canvas.root.local_size, node.to_canvas((0, 0))) == ((200, 50), (380, 80))
    canvas.reference_fit = "width"
    assert node.to_canvas((0, 0)) == (360, 60)


def test_points_map_both_ways_singly_and_in_arrays():
    node = px.PxNode2D(position=(10, 20), rotation=90, scale=(2, -3))
    assert node.to_canvas((1, 1)) == (13, 22)
    points = np.array([[0.5, 2], [7, -1]])
    assert node.from_canvas(node.to_canvas(points)) == pytest.approx(points)
    node.scale = 0
    assert np.isnan(node.from_canvas((1, 1))).all()


def test_a_node_a_million_pixels_out_keeps_its_fraction():
    canvas = px.PxCanvas2D(8, 2)
    canvas.root.add(px.PxNode2D(x=-1e7)).add(px.PxRectNode(x=1e7 + 2.3, size=(2, 2)))
    assert render(canvas)[0, 2:5, 0] == pytest.approx([0.7 * 255, 255, 0.3 * 255], abs=1.5)
