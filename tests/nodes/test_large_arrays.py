"""Arrays so large that threads share them must do what many small ones do."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pxengine as px
from tests.support import ROOT, render

COUNT, SMALL, SIDE = 70_000, 10_000, 300


def swarm():
    canvas = px.PxCanvas2D(SIDE, SIDE)
    colors = np.random.default_rng(1).integers(0, 256, (COUNT, 3), np.uint8)
    nodes = px.PxNodeArray.rects(canvas.root, COUNT, size=(1, 1), color=colors)
    for index in (5, COUNT // 2, COUNT - 1):  # these need more than the commonest case
        nodes[index].add(px.PxRectNode(size=(9, 9)))
    nodes[7].interactive = True
    render(canvas)
    return canvas, nodes


def test_they_draw_and_count_as_small_ones_do():
    (whole, all_at_once), (parts, in_parts) = swarm(), swarm()
    rng, places = np.random.default_rng(2), np.zeros((COUNT, 2), np.float32)
    for share in (1.0, 0.97, 0.01, 0.0):
        moves = rng.random(COUNT) < share
        places[moves] = rng.uniform(1, SIDE, (moves.sum(), 2))
        all_at_once.position, all_at_once.rotation = places, places[:, 0].astype(float)
        laid_out = 0
        for first in range(0, COUNT, SMALL):
            some, values = in_parts[first : first + SMALL], places[first : first + SMALL]
            some.position, some.rotation = values, values[:, 0]
            expected = render(parts)
            laid_out += parts.stats.nodes_laid_out
        assert_array_equal(render(whole), expected)
        assert whole.stats.nodes_laid_out == laid_out == moves.sum()
    assert whole.stats.bytes_uploaded == 0


def test_a_bad_last_value_changes_nothing():
    _, nodes = swarm()
    with pytest.raises(ValueError, match="x"):
        nodes.x = np.r_[np.ones(COUNT - 1), np.nan]
    assert not nodes.x.any()


def test_of_a_node_that_comes_twice_the_later_value_holds():
    _, nodes = swarm()
    twice = nodes[np.r_[np.arange(COUNT), np.arange(COUNT)[::-1]]]
    twice.x = np.r_[np.ones(COUNT), np.full(COUNT, 2.0)]
    assert (nodes.x == 2).all()


def test_a_node_of_another_canvas_moves_there():
    (_, nodes), other = swarm(), px.PxCanvas2D(8, 8)
    other.root.add(nodes[COUNT - 2]).color = "white"
    render(other)
    nodes.position = np.full((COUNT, 2), 3.0)
    assert np.argwhere(render(other)[..., 0]).tolist() == [[3, 3]]


@pytest.mark.parametrize("first", ["", "nodes.x = 1"])
def test_they_move_after_the_main_thread_has_ended(first):
    code = f"""
import atexit, pxengine as px
nodes = px.PxNodeArray.rects(px.PxNode2D(), {COUNT})
{first}
atexit.register(lambda: setattr(nodes, "x", 2) or print(nodes.x.sum()))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (f"{2.0 * COUNT}", "")
