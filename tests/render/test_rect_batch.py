import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pxengine as px
from tests.images.reference import noise, premultiply, solid, stored


def drawn(width, height, fill, batch=None, projection=None):
    batch = batch or px.PxRectBatch()
    with px.PxOffscreen(width, height) as target:
        with target.bound(), batch.begin(projection):
            fill(batch)
        return target.image.to_array()


def test_quads_draw_in_the_order_given_in_one_call():
    def fill(batch):
        batch.draw(0, 0, 4, 1, "red")
        batch.draw(1, 0, image=solid((0, 255, 0), 3, 1))
        batch.draw_many([(2, 0), (3, 0)], (2, 1), ["blue", "white"])

    batch = px.PxRectBatch()
    assert_array_equal(drawn(4, 1, fill, batch)[0, :, :3] // 255, [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)])
    assert (batch.stats.draw_calls, batch.stats.quads) == (1, 4)
    assert not drawn(4, 1, lambda _: None, batch).any()


@given(st.integers(0, 999), st.sampled_from([{}, {"radius": 2}, {"fit": "tile"}]), st.booleans())
def test_arrays_single_quads_and_nodes_agree(seed, style, sized):
    rng = np.random.default_rng(seed)
    images = [*px.PxSpriteSheet(noise(12, 6), {"a": (0, 0, 4, 6), "b": {"rect": (4, 0, 8, 6), "nine_slice": 2}})]
    images.append(px.PxImage(noise(5, 5), mipmaps=True))
    frame, places, sizes = rng.integers(0, 3, 8), rng.uniform(0, 32, (8, 2)), rng.uniform(4, 12, (8, 2))
    each = {"color": rng.integers(2, 256, (8, 4)), "rotation": rng.uniform(0, 360, 8), "flip_x": rng.random(8) < 0.5}
    common, canvas = {"pivot": (0.5, 0.25), **style}, px.PxCanvas2D(32, 32)

    def singly(batch):
        for i in range(8):
            own = {name: values[i] for name, values in each.items()} | common | {"image": images[frame[i]]}
            batch.draw(*places[i], *(sizes[i] if sized else ()), **own)
            canvas.root.add(px.PxImageNode(position=places[i], size=sizes[i] * sized, **own))

    expected = drawn(32, 32, singly)
    assert_allclose(stored(canvas), expected, atol=2)
    for chosen in ({"image": images, "frame": frame}, {"image": [images[i] for i in frame]}):
        arguments = {"size": sizes if sized else None, **each, **common, **chosen}
        assert_array_equal(drawn(32, 32, lambda batch, a=arguments: batch.draw_many(places, **a)), expected)


def test_a_full_batch_counts_what_it_drops():
    def fill(batch):
        batch.draw(0, 0, 1, 1)
        batch.draw_many([(x, 0) for x in range(1, 6)], image=[solid((9, 9, 9), 1, 1)] * 5, flip_x=[1, 0, 1, 0, 1])
        batch.draw(6, 0, 1, 1)

    batch = px.PxRectBatch(capacity=3)
    for _ in range(2):
        assert_array_equal(drawn(7, 1, fill, batch)[0, :, 3] // 255, [1, 1, 1, 0, 0, 0, 0])
        assert (batch.dropped, batch.stats.quads) == (4, 3)


def test_a_y_up_projection_keeps_pictures_upright_and_turns_clockwise():
    pixels = noise(4, 2)
    up = np.array([[2 / 8, 0, 0, -1], [0, 2 / 8, 0, -1], [0, 0, 1, 0], [0, 0, 0, 1]])
    plain = drawn(8, 8, lambda batch: batch.draw(1, 1, image=pixels), projection=up)
    assert_array_equal(plain[5:7, 1:5], premultiply(pixels))
    turned = drawn(8, 8, lambda batch: batch.draw_many([(4, 4)], image=pixels, rotation=90), projection=up)
    assert_allclose(turned[4:8, 4:6], np.rot90(premultiply(pixels), -1), atol=1)


def test_mistakes_draw_nothing_and_say_why():
    def fill(batch):
        for error, cause, arguments in [
            (ValueError, "size", {"size": (-1, 1)}),
            (ValueError, "one image or 1", {"image": [noise(1, 1)] * 2}),
            (TypeError, "whole numbers", {"image": [noise(1, 1)], "frame": [0.5]}),
            (TypeError, "radius", {"size": (1, 1), "raduis": 1}),
        ]:
            with pytest.raises(error, match=cause):
                batch.draw_many([(0, 0)], **arguments)
        batch.draw_many(np.empty((0, 2)), image=[])

    assert not drawn(2, 2, fill).any()
    with pytest.raises(px.PxError, match="begin"):
        px.PxRectBatch().draw(0, 0, 1, 1)


def test_opacity_fades_one_quad_or_each_of_many():
    def fill(batch):
        batch.draw(0, 0, 1, 1, opacity=0.2)
        batch.draw_many([(1, 0), (2, 0)], (1, 1), opacity=[0.4, 1])

    assert_allclose(drawn(3, 1, fill)[0, :, 3], [51, 102, 255], atol=1)


def test_mistakes_are_named_in_the_callers_terms():
    with pytest.raises(TypeError, match="PxRectBatch has no option 'raduis'; did you mean 'radius'"):
        drawn(1, 1, lambda batch: batch.draw(0, 0, 1, 1, raduis=2))
    with pytest.raises(ValueError, match=r"position must have shape \(n, 2\)"):
        drawn(1, 1, lambda batch: batch.draw_many((1, 2), (4, 4)))
