import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pxengine as px
from tests.images.reference import solid, stored


def run(steps, **properties):
    canvas = px.PxCanvas2D(40, 40)
    node = canvas.root.add(px.PxParticleNode(**properties))
    for dt in steps:
        canvas.update(dt)
    return node


def test_rate_lifetime_and_the_limit():
    assert run([1 / 60] * 30, rate=100).count == 50
    assert run([1 / 60] * 200, rate=100, lifetime=0.5).count == 50
    assert run([1e6], rate=100, lifetime=0.5).count == 50
    assert run([0.1] * 5, rate=1000, max_particles=70).count == 70
    assert run([1], rate=100, emitting=False).count == 0
    assert run([1], rate=100, lifetime=9, time_scale=0.25).count == 25


@given(st.integers(0, 99), st.integers(1, 30))
def test_a_seed_gives_the_same_particles_at_any_frame_rate(seed, steps):
    look = {"rate": 40, "lifetime": (1, 2), "speed": (10, 90), "gravity": (5, 90), "drag": 1.5, "size": (9, 9)}
    once = run([0.9], seed=seed, **look).positions
    assert_allclose(run([0.9 / steps] * steps, seed=seed, **look).positions, once, atol=1e-6)
    assert abs(run([0.9], seed=seed + 1, **look).positions - once).max() > 1


@pytest.mark.parametrize("drag", [0, 2])
def test_flight_matches_tiny_steps(drag):
    node = px.PxParticleNode(speed=50, direction=-45, spread=0, gravity=(0, 80), drag=drag, lifetime=9)
    node.burst(1, at=(3, 4))
    node.advance(1)
    place, velocity = 3 + 4j, 50 * np.exp(-0.25j * np.pi)
    for _ in range(20_000):
        velocity += (80j - drag * velocity) / 20_000
        place += velocity / 20_000
    assert_allclose(node.positions, [(place.real, place.imag)], atol=0.01)


def test_spread_and_speed_fill_their_ranges():
    node = px.PxParticleNode(speed=(10, 20), direction=90, spread=60, lifetime=2, seed=1)
    node.burst(3000)
    node.advance(1)
    places = node.positions @ (1, 1j)
    assert_allclose(np.percentile(np.angle(places, deg=True), [0, 50, 100]), [60, 90, 120], atol=1.5)
    assert_allclose(np.percentile(abs(places), [0, 50, 100]), [10, 15, 20], atol=0.3)


def test_size_colour_and_opacity_follow_life_then_the_node_is_idle():
    ramps = {"size_over_life": [1, 3], "color_over_life": ["red", "blue"], "opacity_over_life": [1, 0.6]}
    node = run([], speed=0, position=(20, 20), particle_size=5, **ramps)
    node.burst(1)
    node.canvas.update(0.5)
    drawn = stored(node.canvas)
    assert_allclose(drawn[15:25, 15:25].reshape(-1, 4), [(102, 0, 102, 204)] * 100, atol=1.5)
    assert np.count_nonzero(drawn[..., 3]) == 100
    node.canvas.update(0.5)
    assert not stored(node.canvas).any()
    node.canvas.update(0.5)
    stored(node.canvas)
    assert (node.canvas.stats.bytes_uploaded, node.canvas.stats.nodes_laid_out) == (0, 0)


@pytest.mark.parametrize("turning", [{"spin": 120}, {"angle": 90}, {"face_motion": True, "direction": 90, "spread": 0}])
def test_a_clip_plays_over_life_and_particles_turn(turning):
    arrow = np.concatenate([solid((255, 0, 0), 4, 2), solid((0, 255, 0), 4, 2)], axis=1)
    node = run([], speed=1e-6, position=(20, 20), image=px.PxClip([solid((9, 9, 9)), arrow]), **turning)
    node.burst(1)
    node.canvas.update(0.75)
    assert_allclose(stored(node.canvas)[16:24, 19:21, :3], np.rot90(arrow, -1), atol=1)


@pytest.mark.parametrize(("space", "middle"), [("local", (30, 10)), ("world", (10, 10)), ("parent", (10, 30))])
def test_spaces(space, middle):
    canvas = px.PxCanvas2D(40, 40)
    parent = canvas.root.add(px.PxNode2D())
    node = parent.add(px.PxParticleNode(position=(10, 10), speed=0, space=parent if space == "parent" else space))
    node.burst(1)
    stored(canvas)
    parent.y, node.position, node.rotation = 20, (30, -10), 90
    y, x = (stored(canvas)[..., 3] > 127).nonzero()
    assert (x.mean() + 0.5, y.mean() + 0.5, len(x)) == (*middle, 16)


@pytest.mark.parametrize("space", ["local", "world"])
def test_up_is_up_and_pictures_stand_in_a_y_up_world(space):
    canvas, flag = px.PxCanvas2D(40, 40), np.concatenate([solid((255, 0, 0), 2, 1), solid((0, 255, 0), 2, 1)])
    world = canvas.root.add(px.PxWorld(dock="fill", y_up=True))
    node = world.add(px.PxParticleNode(position=(7, 5), size=(0, 6), speed=10, spread=0, image=flag, space=space))
    node.burst(1, at=(0, 0))
    canvas.update(0.5)
    x, y = map(round, node.to_canvas((0, 0)))
    assert_allclose(stored(canvas)[y - 6 : y - 4, x - 1 : x + 1, :3], flag, atol=1)


def test_paused_particles_follow_a_change_of_y_up_or_height():
    canvas = px.PxCanvas2D(40, 40)
    node = canvas.root.add(px.PxParticleNode(size=(40, 30), speed=0))
    node.burst(1, at=(20, 6))

    def middle():
        return stored(canvas)[:, 20, 0].nonzero()[0].mean() + 0.5

    assert middle() == 6
    node.y_up = True
    assert middle() == 24
    node.height = 20
    assert middle() == 14


def test_a_moving_emitter_leaves_an_even_trail():
    node = run([0], rate=100, speed=0, space="world")
    node.x = 50
    node.canvas.update(0.1)
    assert_allclose(node.positions[:, 0], np.arange(5, 55, 5))


@pytest.mark.parametrize(
    "bad",
    [{"rate": -1}, {"lifetime": 0}, {"speed": (5, 1)}, {"opacity_over_life": [2]}, {"color_over_life": ["nope"]},
     {"size_over_life": []}, {"space": "screen"}, {"image": []}, {"seed": -1}, {"gravity": (0, np.nan)}],
)  # fmt: skip
def test_bad_settings_name_themselves(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        px.PxParticleNode(**bad)
