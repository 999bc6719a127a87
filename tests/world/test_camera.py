import gc
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.gpu.layouts import ViewRecord
from pxengine.world.follow import trail
from tests.support import nodes_alive, render


def scene(size=(200, 100), y_up=None, **camera):
    canvas = px.PxCanvas2D(*size)
    world = canvas.root.add(px.PxWorld(y_up=y_up))
    return canvas, world, world.add(px.PxCamera2D(**camera))


def ink(canvas):
    """(left, top, right, bottom) around what is drawn."""
    y, x = (render(canvas)[..., :3].max(axis=2) > 127).nonzero()
    return (x.min(), y.min(), x.max() + 1, y.max() + 1) if len(x) else None


def test_the_world_goes_through_the_camera_and_the_hud_does_not():
    canvas, world, camera = scene(position=(1000, 500), zoom=2)
    world.add(px.PxRectNode(position=(1000, 500), size=(10, 5)))
    assert ink(canvas) == (100, 50, 120, 60)
    canvas.root.add(px.PxRectNode(position=(3, 4), size=(5, 5)))
    camera.x += 10
    assert ink(canvas) == (3, 4, 100, 60)
    assert camera.world_to_screen((1000, 500)) == (80, 50) == world.to_canvas((1000, 500))
    assert camera.screen_to_world(np.array([[80, 50], [0, 0]])).tolist() == [[1000, 500], [960, 475]]
    assert camera.visible_bounds == (960, 475, 1060, 525)


@pytest.mark.parametrize("y_up", [False, True])
def test_a_camera_turned_clockwise_sees_the_world_turn_the_other_way(y_up):
    canvas, world, camera = scene(y_up=y_up, rotation=90)
    world.add(px.PxRectNode(position=(30, 0), size=(4, 4), pivot=(0.5, 0.5)))
    assert ink(canvas) == (98, 18, 102, 22)
    assert camera.visible_bounds == (-50, -100, 50, 100)


def test_moving_the_camera_lays_out_nothing_and_uploads_one_view():
    canvas, world, camera = scene()
    px.PxNodeArray.rects(world.add(px.PxLayer("things")), 500, size=(2, 2))
    world.add(px.PxTextNode("Hello", outline_width=1))  # from fields, which serve every size
    render(canvas)
    for name, value in [("position", (5, 6)), ("zoom", 3), ("rotation", 20), ("half_height", 4)]:
        setattr(camera, name, value)
        render(canvas)
        assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, np.dtype(ViewRecord).itemsize)
    render(canvas)
    assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded, canvas.stats.draw_calls) == (0, 0, 1)


@pytest.mark.parametrize("far", [1e6, 1e9])
def test_the_picture_far_from_zero_is_the_picture_near_it(far):
    def picture(base):
        canvas, world, _ = scene(position=(base + 3.137, base + 1.291), zoom=7.3, rotation=11)
        world.add(px.PxRectNode(position=(base + 0.313, base - 2.77), size=(6, 3), radius=1, rotation=5))
        group = world.add(px.PxNode2D(position=(base - 7.519, base + 1.01), size=(12, 4), clip=True))
        group.add(px.PxTextNode("Far away", font_size=5))
        return render(canvas).astype(int)

    near = picture(0)
    assert (near[..., 0] > 200).sum() > 1000
    assert np.abs(picture(far) - near).max() <= 2


def test_the_enabled_camera_with_the_highest_priority_is_used():
    _, world, first = scene(position=(1, 1))
    second = world.add(px.PxCamera2D(position=(50, 0), priority=-1))
    assert world.camera is first
    assert second.world_to_screen((50, 0)) == (100, 50)
    first.enabled = False
    assert world.camera is second and world.to_canvas((50, 0)) == (100, 50)
    second.destroy()
    assert world.camera is None and world.to_canvas((50, 0)) == (50, 0)
    first.enabled = True
    first.remove()
    assert world.camera is None
    with pytest.raises(px.PxError, match="in no world"):
        first.screen_to_world((0, 0))


def test_a_camera_may_ride_on_a_node():
    _, world, camera = scene(position=(0, -10))
    hero = world.add(px.PxNode2D(position=(300, 300)))
    camera.parent = hero
    hero.x = 400
    assert camera.center == (400, 290) and world.to_canvas((400, 290)) == (100, 50)


def test_half_height_and_pixels_per_unit():
    canvas, _, camera = scene(pixels_per_unit=10)
    assert camera.visible_bounds == pytest.approx((-10, -5, 10, 5))
    camera.half_height = 2
    canvas.size = (600, 600)
    assert camera.visible_bounds == pytest.approx((-2, -2, 2, 2))


def test_bounds_hold_the_view_and_centre_a_small_level():
    _, _, camera = scene(position=(-500, 990), bounds=(0, 0, 1000, 1000))
    assert camera.visible_bounds == (0, 900, 200, 1000)
    assert (camera.position, camera.center) == ((-500, 990), (100, 950))
    camera.rotation = 30
    assert (camera.visible_bounds[0], camera.visible_bounds[3]) == pytest.approx((0, 1000))
    camera.rotation, camera.bounds = 0, (0, -math.inf, 50, math.inf)
    assert camera.center == (25, 990)


@pytest.mark.parametrize(
    ("size", "scale"), [((320, 180), 1), ((1280, 720), 4), ((1279, 720), 3), ((319, 180), 1 / 2), ((100, 100), 1 / 4)]
)
def test_pixel_perfect_snaps_the_zoom_and_the_view(size, scale):
    _, world, camera = scene(size, position=(10.37, 3.21), pixel_perfect=True, reference_size=(320, 180))
    zero = world.to_canvas((0, 0))
    assert zero.x % 1 == zero.y % 1 == 0
    assert world.to_canvas((12, 0)).x - zero.x == pytest.approx(12 * scale)
    assert camera.position == (10.37, 3.21)


def test_pixel_perfect_art_has_equal_pixels_on_a_scaled_canvas():
    canvas = px.PxCanvas2D(130, 65, reference_size=(100, 50))
    world = canvas.root.add(px.PxWorld())
    world.add(px.PxCamera2D(position=(4.3, 0.77), zoom=2.5, pixel_perfect=True))
    stripes = np.tile(np.array([255, 0], np.uint8), (2, 4))
    world.add(px.PxImageNode(px.PxImage(stripes, filter="nearest")))
    line = render(canvas, clear="#808080")[32, :, 0]
    assert line[line != 128].tolist() == ([255] * 3 + [0] * 3) * 4


def test_worlds_side_by_side_are_clipped_to_their_boxes():
    canvas = px.PxCanvas2D(200, 100)
    for dock, color, y_up in (("left-tall", "red", False), ("right-tall", "blue", True)):
        world = canvas.root.add(px.PxWorld(dock=dock, width=90, clip=True, y_up=y_up))
        camera = world.add(px.PxCamera2D(zoom=3))
        world.add(px.PxRectNode(size=(5000, 5000), pivot=(0.5, 0.5), color=color))
    render(canvas)
    camera.position, camera.rotation = (300, 40), 30
    pixels = render(canvas)
    assert pixels[:, :90, 0].min() >= 253 and pixels[:, 110:, 2].min() >= 253  # drivers round across so large a quad
    assert pixels[:, 90:110, :3].max() <= 2


def test_a_clip_in_the_world_moves_with_the_camera_inside_a_clip_around_it():
    canvas = px.PxCanvas2D(200, 100)
    world = canvas.root.add(px.PxNode2D(size=(120, 100), clip=True)).add(px.PxWorld())
    camera = world.add(px.PxCamera2D(zoom=2))
    world.add(px.PxNode2D(size=(20, 10), clip=True)).add(px.PxRectNode(position=(-500, -500), size=(1000, 1000)))
    assert ink(canvas) == (60, 50, 100, 70)
    camera.x = -20
    assert ink(canvas) == (100, 50, 120, 70)


def test_input_follows_the_camera():
    canvas, world, camera = scene(y_up=True, zoom=2)
    chest = world.add(px.PxRectNode(size=(10, 10), interactive=True))
    assert canvas.hit_test((105, 45)) is chest and canvas.hit_test((105, 55)) is None
    camera.y = 10
    assert canvas.hit_test((105, 55)) is chest and canvas.hit_test((105, 45)) is None


def test_a_dropped_world_is_freed():
    gc.collect()
    before = nodes_alive()
    canvas, world, camera = scene()
    camera.follow = world.add(px.PxLayer(repeat=(50, 0)))
    world.track(canvas.root.add(px.PxNode2D()), camera.follow)
    canvas.update(0.1)
    canvas.px_prepare()
    assert nodes_alive() == before + 5
    del canvas, world, camera
    gc.collect()
    assert nodes_alive() == before


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("zoom", 0, ValueError),
        ("zoom", "2", TypeError),
        ("bounds", (0, 0, -1, 5), ValueError),
        ("bounds", (0, 0, math.nan, 5), ValueError),
        ("bounds", (1, 2), ValueError),
        ("bounds", 5, TypeError),
        ("reference_size", (0, 10), ValueError),
        ("damping", -1, ValueError),
        ("dead_zone", (-1, 1), ValueError),
        ("follow", "hero", TypeError),
        ("priority", 1.5, TypeError),
    ],
)
def test_bad_values_change_nothing(name, value, error):
    camera = px.PxCamera2D()
    before = getattr(camera, name)
    with pytest.raises(error, match=name):
        setattr(camera, name, value)
    assert getattr(camera, name) == before


def path(fps, place, late=False, **options):
    """Where the camera is at every sixth of a second."""
    canvas, world, camera = scene(**options)
    camera.follow = hero = world.add(px.PxLayer()).add(px.PxNode2D(position=place(0)))
    samples = []
    for frame in range(1, 2 * fps + 1):
        if late:
            canvas.update(1 / fps)
        hero.position = place(frame / fps)
        if late:
            canvas.px_prepare()
        else:
            canvas.update(1 / fps)
        if frame % (fps // 6) == 0:
            samples.append(camera.position)
    return np.array(samples)


def there_and_back(t):
    return 300 - 300 * abs(t - 1), 100 + 80 * min(t, 0.5)


@pytest.mark.parametrize("place", [lambda t: (400, -200), there_and_back])
@pytest.mark.parametrize("dead_zone", [(0, 0), (60, 20)])
def test_follow_takes_the_same_path_at_30_and_144_fps(place, dead_zone):
    options = {"damping": 0.3, "dead_zone": dead_zone, "offset": (5, 5)}
    slow = path(30, place, **options)
    assert np.ptp(slow[:, 0]) > 100
    assert np.abs(slow - path(144, place, **options)).max() < 1e-9
    assert np.abs(slow - path(30, place, late=True, **options)).max() < 1e-9


def test_follow_on_a_curve_differs_only_by_the_chords():
    def circle(t):
        return 200 * math.cos(2 * t), 200 * math.sin(2 * t)

    assert np.abs(path(30, circle, damping=0.3) - path(144, circle, damping=0.3)).max() < 0.1


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(-50, 50), st.floats(-100, 100), st.floats(0.05, 1), st.floats(0, 20))
def test_trail_agrees_with_many_small_steps(gap, travel, damping, slack):
    expected, steps = gap, 5000
    for _ in range(steps):
        expected += travel / steps - (expected - min(max(expected, -slack), slack)) / damping * 0.5 / steps
    assert trail(gap, travel, 0.5, damping, slack) == pytest.approx(expected, abs=0.05)


def test_follow_rests_in_the_dead_zone_snaps_and_outlives_its_target():
    canvas, world, camera = scene(dead_zone=(40, 40), offset=(0, -5))
    camera.follow = hero = world.add(px.PxRectNode(position=(15.1, 0.3), size=(2, 2)))
    canvas.update(0.1)
    assert camera.position == (0, 0)
    hero.x = 50
    canvas.update(0.1)
    assert camera.position == pytest.approx((30, 0))
    camera.snap()
    assert camera.position == (50, -4.7)
    hero.destroy()
    canvas.update(0.1)
    assert camera.follow is None and camera.position == (50, -4.7)


def test_a_camera_that_has_arrived_uploads_nothing():
    canvas, world, camera = scene(damping=0.1)
    camera.follow = world.add(px.PxRectNode(position=(15.1, 0.3), size=(2, 2)))
    for _ in range(6):
        canvas.update(1)
        render(canvas)
    assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)


def test_a_camera_can_be_tweened():
    canvas, world, camera = scene()
    camera.tween(1, x=100, zoom=3)
    canvas.update(0.5)
    assert world.to_canvas((60, 0)) == (120, 50)
