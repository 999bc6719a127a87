import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pxengine as px
from tests.images.reference import noise, stored

PIXELS = noise(8, 6)


def scene(family, **properties):
    canvas = px.PxCanvas2D(48, 48)
    node = canvas.root.add(px.PxImageNode(PIXELS, **{"position": (20, 20), "anchor": (0.1, 0), **properties}))
    if family:
        node.clip = True
        node.add(px.PxRectNode(position=(4, 4), size=(9, 9), color="red"))
    return canvas, node


def assert_looks_like(canvas, family, **properties):
    assert_allclose(stored(canvas), stored(scene(family, **properties)[0]), atol=1)


@pytest.mark.parametrize("family", [False, True])
@pytest.mark.parametrize(
    ("name", "before", "after", "shown"),
    [
        ("position", (4, 8), (20, 0), (8, 6)),
        ("rotation", 350, 30, 0),
        ("rotation", 10, 1050, 0),
        ("scale", (1, 1), (3, 5), (1.5, 2)),
        ("scale", (1, 1), (-1, 5), (-1, 2)),
    ],
)
def test_it_draws_between_steps_and_reads_as_set(family, name, before, after, shown):
    canvas, node = scene(family, **{name: before})
    stepper = canvas.root.add(px.PxFixedStepNode(lambda dt: setattr(node, name, after), rate=10))
    stepper.track(node)
    canvas.update(0.125)
    for _ in range(2):
        assert_looks_like(canvas, family, **{name: shown})
    assert getattr(node, name) == after
    assert node.to_canvas((1, 2)) == scene(family, **{name: after})[1].to_canvas((1, 2))
    canvas.update(0.1)
    assert_looks_like(canvas, family, **{name: after})
    canvas.update(0.1)
    stored(canvas), stored(canvas)
    assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)


@pytest.mark.parametrize("family", [False, True])
@pytest.mark.parametrize("how", ["teleport", "untrack", "destroy", "remove"])
def test_ways_to_stop_gliding(family, how):
    canvas, node = scene(family, x=0)
    stepper = canvas.root.add(px.PxFixedStepNode(alpha=0.5))
    stepper.track(node)
    stepper.snapshot()
    node.x = 20
    assert_looks_like(canvas, family, x=10)
    getattr(stepper, how)(*[node] * (how in ("teleport", "untrack")))
    if how == "remove":
        canvas.update(0)
    assert_looks_like(canvas, family, x=20)


def test_arrays_glide_and_parts_of_them_teleport():
    canvas = px.PxCanvas2D(12, 3)
    dots = px.PxNodeArray.rects(canvas.root, 3, size=(1, 1), y=[0, 1, 2])
    stepper = canvas.root.add(px.PxFixedStepNode(alpha=0.5))
    stepper.track(dots)
    stepper.snapshot()
    stepper.teleport(dots[2:])
    dots.x = [4, 8, 10]
    assert_array_equal(stored(canvas)[..., 3].argmax(axis=1), [2, 4, 10])
    assert_array_equal(dots.x, [4, 8, 10])
    dots[0].destroy()
    canvas.root.add(px.PxRectNode(size=(1, 1), x=7))
    assert_array_equal(stored(canvas)[..., 3].argmax(axis=1), [7, 4, 10])


def test_steps_are_steady_scaled_and_limited():
    canvas, steps = px.PxCanvas2D(), []
    stepper = canvas.root.add(px.PxFixedStepNode(steps.append, rate=30))
    for _ in range(144):
        canvas.update(1 / 144)
    assert steps == [1 / 30] * 30
    stepper.time_scale = 0.5
    canvas.update(0.1)
    assert (len(steps), stepper.alpha) == (31, pytest.approx(0.5))
    canvas.update(1000)
    assert len(steps) == 39


def test_a_camera_follows_what_is_drawn():
    canvas = px.PxCanvas2D(20, 20)
    world = canvas.root.add(px.PxWorld(dock="fill"))
    hero = world.add(px.PxRectNode(size=(2, 2), pivot=(0.5, 0.5), color="red"))
    world.add(px.PxRectNode(size=(1, 1), position=(0, 4), color="lime"))
    world.add(px.PxCamera2D(follow=hero))
    canvas.root.add(px.PxFixedStepNode(lambda dt: setattr(hero, "x", 8), rate=1)).track(hero)
    for dt, landmark in ((0.5, 10), (0.75, 8), (0.5, 4), (1, 2)):
        canvas.update(dt)
        drawn = stored(canvas)
        assert (np.flatnonzero(drawn[10, :, 0]).tolist(), drawn[14, :, 1].argmax()) == ([9, 10], landmark)


def test_particles_left_behind_hold_still():
    canvas = px.PxCanvas2D(20, 8)
    emitter = canvas.root.add(px.PxParticleNode(position=(4, 4), speed=0, space="world"))
    emitter.burst(1)
    expected, stepper = stored(canvas), canvas.root.add(px.PxFixedStepNode(alpha=0.5))
    stepper.track(emitter)
    stepper.snapshot()
    emitter.x = 16
    assert expected.any()
    assert_array_equal(stored(canvas), expected)
