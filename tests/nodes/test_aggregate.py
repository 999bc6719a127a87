import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pxengine as px
from tests.images.reference import noise, solid, stored


@given(st.integers(0, 999), st.booleans(), st.booleans())
def test_instances_draw_like_nodes(seed, pictured, y_up):
    rng, images = (
        np.random.default_rng(seed),
        [*px.PxSpriteSheet.grid(noise(12, 4), (6, 4)), px.PxImage(noise(3, 3), mipmaps=True)],
    )
    first, second = px.PxCanvas2D(48, 48), px.PxCanvas2D(48, 48)
    parents = [canvas.root.add(px.PxWorld(dock="fill", y_up=y_up)) for canvas in (first, second)]
    aggregate = parents[0].add(px.PxAggregateNode(position=(3, 2), size=(5, 7), rotation=10, opacity=0.9))
    group = parents[1].add(px.PxNode2D(position=(3, 2), size=(5, 7), rotation=10, opacity=0.9))
    for count in (9, 30, 0, 2):
        look = {
            "position": rng.uniform(-20, 30, (count, 2)),
            "rotation": rng.uniform(-400, 400, count),
            "pivot": (0.5, 1),
        }
        look |= {"color": rng.integers(0, 256, (count, 4)), "opacity": rng.random(count)}
        look["scale"] = rng.choice([-1.0, 1.0, 2.0], (count, 2))
        frame = rng.integers(0, 3, count)
        group.clear()
        if pictured:
            px.PxNodeArray.images(group, count, [images[i] for i in frame], **look)
            look |= {"image": images, "frame": frame}
        else:
            look["size"] = (5, 3)
            px.PxNodeArray.rects(group, count, **look)
        aggregate.callback = lambda node, _, look=look: node.emit(**look)
        assert_allclose(stored(first), stored(second), atol=3)
        assert aggregate.count == count


def test_a_subclass_is_told_what_is_visible_and_draws_in_its_place():
    class Stripes(px.PxAggregateNode):
        def on_emit(self, visible):
            self.data = visible
            self.emit([(visible[0], 0)], (2, 1), "red")
            self.emit([(visible[0] + 1, 0)], image=blue)

    canvas, blue = px.PxCanvas2D(4, 1), px.PxImage(solid((0, 0, 255), 3, 1))
    stripes = canvas.root.add(Stripes(x=-100))
    canvas.root.add(px.PxRectNode(x=3, size=(1, 1), color="lime"))
    assert_array_equal(stored(canvas)[0, :, :3] // 255, [(1, 0, 0), (0, 0, 1), (0, 0, 1), (0, 1, 0)])
    assert (stripes.data, canvas.stats.draw_calls) == ((100, 0, 104, 1), 1)
    stored(canvas)
    assert (canvas.stats.bytes_uploaded, canvas.stats.nodes_laid_out) == (0, 0)


def test_a_cached_or_hidden_node_is_not_asked():
    canvas, calls = px.PxCanvas2D(4, 4), []
    node = canvas.root.add(px.PxAggregateNode(lambda _, visible: calls.append(visible), cached=True))
    for change, total in ((lambda: None, 1), (node.refresh, 2), (lambda: setattr(node, "scale", 2), 3)):
        change()
        stored(canvas), stored(canvas)
        assert len(calls) == total
    node.cached, canvas.root.visible = False, False
    stored(canvas)
    assert calls[2:] == [(0, 0, 2, 2)]


def test_mistakes_are_named():
    canvas = px.PxCanvas2D(4, 4)
    node = canvas.root.add(px.PxAggregateNode(lambda node, _: node.emit([(0, 0)], image=[noise(1, 1)], frame=[1])))
    with pytest.raises(ValueError, match="frame must be from 0 to 0"):
        stored(canvas)
    with pytest.raises(px.PxError, match="only from"):
        node.emit([(0, 0)], 1)
    node.callback = lambda node, _: node.emit([(0, 0)])
    with pytest.raises(TypeError, match="give a size, or an image"):
        stored(canvas)


@pytest.mark.parametrize(("position", "count"), [((1, 1), 1), ([(1, 1)], 1), ([(1, 1), (2, 2)], 2), ([], 0)])
def test_one_point_is_one_instance(position, count):
    canvas = px.PxCanvas2D(4, 4)
    node = canvas.root.add(px.PxAggregateNode(lambda node, _: node.emit(position, 1)))
    assert (stored(canvas)[..., 3] > 0).sum() == node.count == count
