import ctypes
import math

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import context as gpu
from pxengine.gpu import platform

WIDTH, HEIGHT = 240, 160


def perspective(aspect=WIDTH / HEIGHT, near=0.1, far=100):
    """A right angle from top to bottom."""
    depth = (far + near) / (near - far), 2 * far * near / (near - far)
    return np.array([[1 / aspect, 0, 0, 0], [0, 1, 0, 0], [0, 0, *depth], [0, 0, -1, 0]])


def pose(x=0, y=0, z=0, yaw=0, pitch=0):
    c, s, cp, sp = (f(math.radians(angle)) for angle in (yaw, pitch) for f in (math.cos, math.sin))
    turn = np.array([[c, 0, s, x], [0, 1, 0, y], [-s, 0, c, z], [0, 0, 0, 1]])
    return turn @ np.array([[1, 0, 0, 0], [0, cp, -sp, 0], [0, sp, cp, 0], [0, 0, 0, 1]])


def scene(width=0, height=0, eye=None, **options):
    """Seen from 4 units away, where a unit covers 20 pixels."""
    canvas = px.PxCanvas3D(width, height, **{"pixels_per_unit": 20, **options})
    canvas.view, canvas.projection = np.linalg.inv(pose(z=4) if eye is None else eye), perspective()
    return canvas


def picture(canvas, scale=1):
    with px.PxOffscreen(WIDTH * scale, HEIGHT * scale) as target:
        return target.render(canvas, clear="black")[..., :3].astype(int)


def ink(canvas):
    y, x = (picture(canvas).max(axis=2) > 127).nonzero()
    return (x.min(), y.min(), x.max() + 1, y.max() + 1) if len(x) else None


def on_screen(canvas, point):
    x, y, _, w = canvas.projection @ canvas.view @ (*point, 1)
    return (x / w + 1) * WIDTH / 2, (1 - y / w) * HEIGHT / 2


def plate(canvas, location, color="white", **options):
    board = canvas.root.add(px.PxBillboard(location, **{"size": (40, 20), **options}))
    board.add(px.PxRectNode(dock="fill", color=color, interactive=True))
    return board


def panel(parent):
    box = parent.add(px.PxRectNode(dock="fill", color="navy", radius=12, clip=True))
    box.add(px.PxRectNode(dock="top-wide", height=20, color="orange"))
    box.add(px.PxTextNode("Hamburg", dock="center", font_size=30))


def test_a_plane_or_a_billboard_seen_head_on_is_the_flat_canvas():
    flat, plane, floating = px.PxCanvas2D(WIDTH, HEIGHT), scene(WIDTH, HEIGHT), scene()
    for parent in (flat.root, plane.root, floating.root.add(px.PxBillboard(size=(WIDTH, HEIGHT)))):
        panel(parent)
    assert np.abs(picture(plane) - picture(flat)).max() <= 2
    difference = np.abs(picture(floating) - picture(flat))  # a billboard's text is always drawn from fields
    assert difference.max() <= 40 and difference.mean() < 0.1


def test_pyglets_matrices_and_arrays_agree():
    from pyglet.math import Mat4, Vec3

    canvas = scene(40, 20)
    canvas.root.add(px.PxRectNode(dock="fill"))
    with px.PxOffscreen(WIDTH, HEIGHT) as target, target.bound():
        canvas.draw(
            Mat4.from_translation(Vec3(1, 1, 0)),
            Mat4.look_at(Vec3(0, 0, 4), Vec3(0, 0, 0), Vec3(0, 1, 0)),
            Mat4.perspective_projection(WIDTH / HEIGHT, 0.1, 100, fov=90),
        )
    assert canvas.projection == pytest.approx(perspective())
    assert ink(canvas) == (120, 50, 160, 70)


@pytest.mark.parametrize("yaw", [60, 75, 82])
def test_text_at_a_grazing_angle_matches_a_picture_with_64_samples_a_pixel(yaw):
    canvas = scene(400, 240, pixels_per_unit=80, model=pose(yaw=yaw))
    canvas.root.add(px.PxTextNode("Hamburg 0123\nquick brown", dock="center", font_size=60))
    reference = picture(canvas, 8)[..., 0].reshape(HEIGHT, 8, WIDTH, 8).mean(axis=(1, 3))
    drawn = picture(canvas)[..., 0]
    assert np.abs(drawn - reference)[reference > 0].mean() < 8
    assert drawn.sum() == pytest.approx(reference.sum(), rel=0.04)


@pytest.fixture
def window():
    gpu.current()
    previous = gpu.current().native
    opened = platform.open_window(WIDTH, HEIGHT, visible=False)
    yield opened
    opened.close()
    previous.set_current()


def test_the_depth_test_hides_the_far_part_and_layers_do_not_fight():
    canvas = scene(120, 60, model=pose(yaw=50))
    for color in ("red", "blue", "lime"):
        canvas.root.add(px.PxRectNode(dock="fill", color=color, rotation=180 * (color == "blue")))
    _, _, z, w = canvas.projection @ canvas.view @ (0, 0, 0, 1)
    gl, depth = platform.load_gl(), ctypes.c_uint()
    with px.PxOffscreen(WIDTH, HEIGHT) as target:
        with target.bound():
            gl.glGenRenderbuffers(1, depth)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, depth)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH_COMPONENT24, WIDTH, HEIGHT)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_RENDERBUFFER, depth)
            gl.glClearBufferfv(gl.GL_DEPTH, 0, ctypes.c_float((z / w + 1) / 2))
        tested = target.render(canvas, clear="black")[HEIGHT // 2, 40:138, :3].tolist()
        canvas.depth_test = False
        untested = target.render(canvas, clear="black")[HEIGHT // 2, 40:138, :3].tolist()
        gl.glDeleteRenderbuffers(1, depth)
    assert untested == [[0, 255, 0]] * 98
    assert tested == [[0, 255, 0]] * 80 + [[0, 0, 0]] * 18
    assert not gl.glIsEnabled(gl.GL_DEPTH_TEST)


def test_the_mouse_reaches_a_button_on_a_plane_in_part_of_a_window(window):
    canvas = scene(120, 60, model=pose(x=1, yaw=-40, pitch=10))
    button = canvas.root.add(px.PxRectNode(position=(70, 10), size=(30, 20), interactive=True))
    clicks = []
    button.on("click", clicks.append)
    canvas.attach(window, controllers=False)
    gpu.current().gl.glViewport(WIDTH // 2, 0, WIDTH // 2, HEIGHT)
    canvas.draw()
    x, y = on_screen(canvas, (canvas.model @ (25 / 20, 10 / 20, 0, 1))[:3])
    mouse = WIDTH / 2 + x / 2, HEIGHT - y
    assert canvas.size == (120, 60)
    assert canvas.from_window(mouse) == pytest.approx((85, 20))
    assert canvas.to_window((85, 20)) == pytest.approx(mouse)
    window.dispatch_events()
    window._allow_dispatch_event = True
    for event in ("on_mouse_press", "on_mouse_release"):
        window.dispatch_event(event, *mouse, 1, 0)
    assert len(clicks) == 1

    canvas.projection = np.diag([0.2, 0.2, -0.1, 1])
    board = plate(canvas, (-3, 3, 1), facing="upright")
    points = np.array([(85, 20), board.to_canvas((5, 5))])
    assert canvas.from_window(canvas.to_window(points)) == pytest.approx(points, abs=1e-6)
    canvas.detach()


def test_a_billboard_shrinks_with_distance_unless_its_size_is_constant():
    canvas = scene()
    board = plate(canvas, (0, 0, -4), pivot=(0.5, 1))
    assert ink(canvas) == (110, 70, 130, 80)
    board.pixels_per_unit = 5
    assert ink(canvas) == (80, 40, 160, 80)
    board.constant_size, board.y = True, -5
    assert ink(canvas) == (100, 55, 140, 75)
    canvas.projection = np.diag([0.1, 0.15, -0.1, 1])
    assert ink(canvas) == (100, 55, 140, 75)


@pytest.mark.parametrize("constant", [False, True])
def test_a_billboard_behind_the_camera_is_hidden(constant):
    canvas = scene()
    plate(canvas, (0, 0, 8), constant_size=constant)
    assert ink(canvas) is None
    assert canvas.hit_test(canvas.from_ray((0, 0, 20), (0, 0, -1))) is None


@pytest.mark.parametrize(
    ("options", "right", "up"),
    [
        ({}, pose(yaw=30, pitch=-50)[:3, 0], pose(yaw=30, pitch=-50)[:3, 1]),
        ({"facing": "upright"}, pose(yaw=30)[:3, 0], (0, 1, 0)),
        ({"facing": "direction", "direction": (0, 0, 5)}, (1, 0, 0), (0, 1, 0)),
        ({"facing": "direction", "direction": (0, 1, 0)}, (1, 0, 0), (0, 0, -1)),
    ],
)
def test_facings(options, right, up):
    canvas = scene(eye=pose(yaw=30, pitch=-50) @ pose(z=4))
    board = canvas.root.add(px.PxBillboard((0.5, 0, 0), size=(80, 60), **options))
    board.add(px.PxRectNode(anchor=(1, 0), pivot=(0.5, 0.5), size=(4, 4)))
    weights = picture(canvas)[..., 0]
    middle = [(weights * axis).sum() / weights.sum() + 0.5 for axis in np.indices(weights.shape)[::-1]]
    assert middle == pytest.approx(on_screen(canvas, (0.5, 0, 0) + 2 * np.array(right) + 1.5 * np.array(up)), abs=0.3)


def test_billboards_and_the_plane_draw_from_back_to_front():
    canvas = scene(10, 10)
    plate(canvas, (0, 0, 1), "red", size=(2, 2))
    plate(canvas, (0, 0, -1), "blue", size=(60, 60))
    canvas.root.add(px.PxRectNode(dock="fill", color="lime"))
    assert picture(canvas)[80, [120, 123, 130]].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    canvas.view = np.linalg.inv(pose(z=-4, yaw=180))
    assert picture(canvas)[80, [120, 123, 130]].tolist() == [[0, 0, 255]] * 3


@pytest.mark.parametrize("colors", [("red", "blue"), ("blue", "red")], ids=["red made first", "blue made first"])
def test_billboards_at_one_depth_draw_and_take_rays_as_siblings_do(colors):
    canvas = scene(10, 10)
    boards = {color: plate(canvas, (0, 0, 1), color) for color in colors}

    def on_top():
        hit = canvas.hit_test(canvas.from_ray((0, 0, 4), (0, 0, -1)))
        return picture(canvas)[80, 120].tolist(), hit.parent

    for color, rgb in [("red", [255, 0, 0]), ("blue", [0, 0, 255])]:
        canvas.root.add(boards[color])  # to the end
        assert on_top() == (rgb, boards[color])
    boards["red"].z_index = 1
    assert on_top() == ([255, 0, 0], boards["red"])


def test_a_billboard_in_front_of_the_far_end_of_a_wall_covers_it():
    canvas = scene(200, 60, model=pose(yaw=60))
    plate(canvas, (pose(yaw=60) @ (3, 0, 0.3, 1))[:3], "red")
    canvas.root.add(px.PxRectNode(dock="fill", color="lime"))
    x, y = on_screen(canvas, canvas.root.children[0].location)
    assert picture(canvas)[int(y), int(x)].tolist() == [255, 0, 0]


def test_rays_reach_the_nearest_interactive_surface_and_a_drag_keeps_to_it():
    canvas = scene(200, 200)
    wall = canvas.root.add(px.PxRectNode(dock="fill", interactive=True))
    near, far = plate(canvas, (0, 0, 2), size=(10, 10)), plate(canvas, (0, 0, 1))
    canvas.root.add(px.PxBillboard((0, 0, 3), size=(99, 99))).add(px.PxRectNode(dock="fill"))

    def aim(x):
        return canvas.from_ray((x, 0.1, 4), (0, 0, -1))

    assert [canvas.hit_test(aim(x)) for x in (0, 0.5, 3)] == [near.children[0], far.children[0], wall]
    assert far.from_canvas(aim(0.5)) == pytest.approx((30, 8))
    assert aim(3) == pytest.approx((160, 98))
    assert canvas.from_ray((0, 0, 4), (0, 0, 1)) is None and canvas.from_ray((0, 0, 4), (1, 0, 0)) is None
    canvas.input.pointer_down(aim(0.5))
    assert far.from_canvas(aim(3)) == pytest.approx((80, 8))


def test_a_ray_respects_clips_on_a_billboard():
    canvas = scene()
    window = canvas.root.add(px.PxBillboard((1, 0, 0), size=(40, 20))).add(px.PxNode2D(size=(20, 20), clip=True))
    button = window.add(px.PxRectNode(size=(40, 20), interactive=True))
    assert [canvas.hit_test(canvas.from_ray((x, 0, 4), (0, 0, -1))) for x in (0.5, 1.5)] == [button, None]


def test_a_thousand_name_plates_are_one_call_and_move_without_layout():
    canvas = scene()
    plates = px.PxBillboardArray(plate(canvas, (0, 0, 0), "navy", size=(12, 4)) for _ in range(1000))
    for i, board in enumerate(plates):
        board.add(px.PxTextNode(f"n{i}", dock="center", font_size=3))
    places = np.random.default_rng(0).uniform(-3, 3, (1000, 3))
    picture(canvas)
    plates.location = places
    plates[:10].location += (0, 1, 0)
    assert picture(canvas).any()
    assert (canvas.stats.draw_calls, canvas.stats.nodes_laid_out) == (1, 0)
    assert plates[3].location == tuple(places[3] + (0, 1, 0))
    picture(canvas)
    assert canvas.stats.bytes_uploaded == 0


def test_a_billboard_on_a_flat_canvas_shows_nothing():
    canvas = px.PxCanvas2D(WIDTH, HEIGHT)
    plate(canvas, (0, 0, 0))
    assert ink(canvas) is None


@pytest.mark.parametrize("home", ["2D root", "3D overlay"])
def test_a_billboard_shows_only_while_it_is_under_a_3d_root(home):
    canvas = scene()
    group = canvas.root.add(px.PxNode2D())
    group.add(plate(canvas, (0, 0, 0)))
    shown = ink(canvas)
    other = px.PxCanvas2D(WIDTH, HEIGHT) if home == "2D root" else canvas
    (other.root if home == "2D root" else other.overlay).add(group)
    assert shown is not None and ink(other) is None
    canvas.root.add(group)
    assert ink(canvas) == shown


def test_a_billboards_pivot_is_its_middle_unless_it_is_docked():
    given = [{}, {"dock": None}, {"dock": "bottom-right"}, {"dock": "bottom-right", "pivot": (0, 1)}]
    assert [px.PxBillboard(**each).pivot for each in given] == [(0.5, 0.5), (0.5, 0.5), (1, 1), (0, 1)]


def test_bad_arguments_change_nothing():
    canvas = scene()
    board = plate(canvas, (1, 2, 3))
    with pytest.raises(ValueError, match=r"view.*transposed"):
        canvas.draw(pose(x=5), pose(z=4).T)
    with pytest.raises(ValueError, match="projection must have an inverse"):
        canvas.projection = np.zeros((4, 4))
    with pytest.raises(ValueError, match="model must be 16 numbers"):
        canvas.model = np.eye(3)
    with pytest.raises(ValueError, match="location"):
        px.PxBillboardArray([board]).location = [[0, math.nan, 0]]
    with pytest.raises(ValueError, match="direction must not be zero"):
        board.direction = (0, 0, 0)
    with pytest.raises(TypeError, match="only billboards"):
        px.PxBillboardArray([canvas.root])
    assert (canvas.model == np.eye(4)).all() and board.location == (1, 2, 3)
