"""Arrays and views of meshes, against rays cast one triangle at a time."""

import gc
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglet.math import Mat4, Vec3

import pxengine as px
from pxengine.gpu import context
from tests.support import ROOT, nodes_alive, render

SIDE = 48
CORNERS = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 2)]) / 2
FACES = [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]
SPIKE = px.PxMesh(CORNERS, FACES, unlit=True)
COLORS = np.array([(40 * i + 40, 255 - 40 * i, 99) for i in range(5)])


def square(**material):
    corners = [(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)]
    return px.PxMesh(corners, [(0, 1, 2), (2, 1, 3)], uvs=[(0, 1), (1, 1), (0, 0), (1, 0)], **material)


def matrix(columns):
    return np.reshape(columns, (4, 4)).T


def turn(degrees, *axis):
    return matrix(Mat4.from_rotation(np.radians(degrees), Vec3(*axis)))[:3, :3]


def stage(eye=(0, 0, 5), perspective=False):
    canvas = px.PxCanvas3D(SIDE, SIDE, pixels_per_unit=SIDE / 4)
    canvas.view = Mat4.look_at(Vec3(*eye), Vec3(0, 0, 0), Vec3(0, 1, 0))
    flat = Mat4.orthogonal_projection(-2, 2, -2, 2, 1, 20)
    canvas.projection = Mat4.perspective_projection(1, 1, 20, fov=50) if perspective else flat
    return canvas


def rays(to_clip, side):
    """An origin and a direction for each pixel, top row first."""
    x, y = np.meshgrid(*[(np.arange(side) + 0.5) / side * 2 - 1] * 2)
    near, far = (np.stack([x, -y, x * 0 + z, x * 0 + 1], -1) @ np.linalg.inv(to_clip).T for z in (-1, 1))
    near, far = near[..., :3] / near[..., 3:], far[..., :3] / far[..., 3:]
    return near, (far - near) / np.linalg.norm(far - near, axis=-1, keepdims=True)


def cast(solids, origins, directions):
    """Which of some placed spikes each ray meets first, or -1; and how far away."""
    found, nearest = np.full(origins.shape[:2], -1), np.full(origins.shape[:2], np.inf)
    for index, points in enumerate(solids):
        for a, b, c in points[FACES]:
            system = np.stack(np.broadcast_arrays(b - a, c - a, -directions), -1)
            u, v, far = np.linalg.solve(system, (origins - a)[..., None])[..., 0].transpose(2, 0, 1)
            met = (u >= 0) & (v >= 0) & (u + v <= 1) & (far > 0) & (far < nearest)
            found[met], nearest[met] = index, far[met]
    return found, nearest


@settings(max_examples=10)
@given(st.integers(0, 999), st.booleans(), st.sampled_from([None, "camera", "upright"]), st.booleans())
def test_silhouettes_depth_order_and_picks_agree_with_rays(seed, perspective, facing, mirrored):
    rng, canvas = np.random.default_rng(seed), stage((3, 2, 4), perspective)
    if mirrored:
        canvas.projection = np.diag([-1, 1, 1, 1]) @ canvas.projection
    places, angles, scales = rng.uniform(-1, 1, (5, 3)), rng.uniform(-400, 400, (5, 3)), rng.uniform(0.6, 1.8, (5, 3))
    arrays = [
        px.PxMeshArray(canvas, SPIKE, len(rows), facing=facing, pickable=True, location=places[rows],
                       orientation=angles[rows], scale=scales[rows], color=COLORS[rows])
        for rows in ([0, 1, 2], [3, 4])
    ]  # fmt: skip
    axes = {None: np.eye(3), "camera": canvas.view[:3, :3].T, "upright": turn(np.degrees(np.arctan2(3, 4)), 0, 1, 0)}
    solids = [
        (CORNERS * scale) @ (axes[facing] @ turn(yaw, 0, 1, 0) @ turn(pitch, 1, 0, 0) @ turn(roll, 0, 0, 1)).T + place
        for place, (yaw, pitch, roll), scale in zip(places, angles, scales, strict=True)
    ]
    origins, directions = rays(canvas.projection @ canvas.view, SIDE)
    found, far = cast(solids, origins, directions)
    wrong = (render(canvas)[..., :3] != np.vstack([COLORS, (0, 0, 0)])[found]).any(axis=2)
    assert (found >= 0).sum() > 100 and wrong.sum() <= 3 and canvas.stats.draw_calls == 2
    for at in zip(*rng.integers(10, SIDE - 10, (2, 12)), strict=True):
        pick = canvas.pick_mesh(origins[at], 3 * directions[at])
        assert (3 * arrays.index(pick.array) + pick.instance if pick else -1) == found[at]
        assert not pick or pick.distance == pytest.approx(far[at], abs=1e-4)


def test_picking_is_opt_in_and_looks_only_ahead():
    canvas = stage()
    assert canvas.pick_mesh((0, 0, 5), (0, 0, -1)) is None
    array = px.PxMeshArray(canvas, square())
    assert canvas.pick_mesh((0, 0, 5), (0, 0, -1)) is None
    array.pickable = True
    assert canvas.pick_mesh((0, 0, 5), (0, 0, -1)) == (array, 0, (0, 0, 0), 5)
    assert canvas.pick_mesh((0, 0, 0.5), (0, 0, 1)) is None


def test_meshes_hide_the_plane_only_where_they_are_nearer_and_leave_no_depth_behind():
    canvas = stage()
    canvas.root.add(px.PxRectNode(dock="fill", color="blue"))
    array = px.PxMeshArray(canvas, square(unlit=True), 2, location=[(-1, 0, 1), (1, 0, -1)], color="red")
    with px.PxOffscreen(SIDE, SIDE) as target:
        assert target.render(canvas)[24, [12, 36], 0].tolist() == [255, 0]
        array.destroy()
        assert (target.render(canvas) == (0, 0, 255, 255)).all()


def middle(mesh, light=None, **columns):
    canvas = stage()
    canvas.mesh_light = light or px.PxMeshLight((0, 0, 1), "white", "black")
    px.PxMeshArray(canvas, mesh, **columns)
    return render(canvas, "transparent")[24, 24].tolist()


def test_materials_and_light():
    def pixel(*rgba):
        return np.array([[rgba]], np.uint8)

    near, matt, back = lambda *rgb: pytest.approx([*rgb, 255], abs=3), square(roughness=1), (180, 0, 0)
    half = round(255 * 0.5 ** (1 / 2.2))
    assert middle(matt, orientation=(60, 0, 0)) == near(half, half, half)
    assert middle(square(roughness=1, normals=[(0, 3**0.5, 1)] * 4)) == near(half, half, half)
    assert middle(matt, px.PxMeshLight((0, 0, -1), ambient="#804020")) == near(128, 64, 32)
    assert middle(square(emission="#204080"), px.PxMeshLight(color="black", ambient="black")) == near(32, 64, 128)
    assert middle(matt, orientation=back)[3] == 0
    assert middle(square(double_sided=True, normals=[(0, 0, 1)] * 4), orientation=back) == near(255, 255, 255)
    assert [middle(square(image=pixel(9, 9, 9, alpha), alpha_cutoff=0.5))[3] for alpha in (120, 135)] == [0, 255]
    for way, normal in (((1, 0, 0), (218, 128, 218)), ((0, 1, 0), (128, 218, 218))):
        bumpy, lit = square(normal_map=pixel(*normal), roughness=1), round(255 * 0.5 ** (0.5 / 2.2))
        assert middle(bumpy, px.PxMeshLight(way, "white", "black")) == near(lit, lit, lit)
    metal = square(metallic=1, roughness=0.2, color="red")
    assert middle(metal) == near(255, 0, 0) and middle(metal, orientation=(50, 0, 0))[0] < 30


def test_only_what_changed_is_uploaded_with_a_call_for_each_material():
    canvas = stage()
    array = px.PxMeshArray(canvas, px.PxMesh.join([SPIKE, square(), SPIKE]), 1000, scale=0.01)
    with px.PxOffscreen(8, 8) as target:
        target.draw(canvas)
        for name, value, sent in (("location", (1, 0, 0), 12000), ("color", "red", 4000), ("facing", "camera", 0)):
            assert not canvas.needs_draw
            setattr(array, name, value)
            assert canvas.needs_draw
            target.draw(canvas)
            assert (canvas.stats.bytes_uploaded, canvas.stats.draw_calls) == (sent, 2)
        for change in (lambda: setattr(canvas, "mesh_light", px.PxMeshLight(color="red")), array.destroy):
            change()
            assert canvas.needs_draw
            target.draw(canvas)
            assert not canvas.needs_draw


def test_an_array_glides_between_steps_the_shorter_way_round():
    canvas, still = stage(), stage()
    array = px.PxMeshArray(canvas, SPIKE, orientation=(350, 0, 0))

    def step(dt):
        array.location += (1, 0, 0)
        array.orientation, array.scale = (30, 0, 0), 3

    stepper = canvas.root.add(px.PxFixedStepNode(step, rate=1))
    stepper.track(array)
    expected = px.PxMeshArray(still, SPIKE)
    for dt, share in ((1.25, 0.25), (0.5, 0.75), (0, 1)):
        canvas.update(dt) if dt else stepper.teleport(array)
        expected.location, expected.orientation, expected.scale = (share, 0, 0), (40 * share - 10, 0, 0), 1 + 2 * share
        assert canvas.needs_draw and (render(canvas) != render(still)).any(axis=2).sum() <= 1
    assert array.location.tolist() == [[1, 0, 0]]


def test_bad_input_is_named_and_changes_nothing():
    canvas = stage()
    array = px.PxMeshArray(canvas, SPIKE, 2)
    bad = {"location": [(0, 0, 0), (0, np.nan, 0)], "orientation": np.zeros((3, 3)), "scale": -1, "color": "rde"}
    for name, value in (bad | {"up": (0, 0, 0), "facing": "up", "mesh": "a.glb"}).items():
        before = repr(getattr(array, name))
        with pytest.raises((TypeError, ValueError), match=name):
            setattr(array, name, value)
        assert repr(getattr(array, name)) == before
    for words, call in {
        "did you mean 'location'": lambda: px.PxMeshArray(canvas, SPIKE, locaton=0),
        "PxCanvas3D": lambda: px.PxMeshArray(px.PxCanvas2D(), SPIKE),
        "from 0 to 3, not 4": lambda: px.PxMesh(CORNERS, [(0, 1, 4)]),
        "needs uvs": lambda: px.PxMesh(CORNERS, FACES, image=np.zeros((2, 2))),
        "normals must have shape": lambda: px.PxMesh(CORNERS, FACES, normals=CORNERS[:3]),
    }.items():
        with pytest.raises((TypeError, ValueError), match=words):
            call()
    assert list(canvas.px_meshes.arrays) == [array]


@pytest.mark.parametrize(("size", "scale"), [((32, 32), 1), ((24, 16), 2)])
def test_a_view_covers_what_rays_do_with_smooth_edges(size, scale):
    canvas = px.PxCanvas2D(*size)
    canvas.root.add(px.PxMeshView(SPIKE, size=size, yaw=30, pitch=20, roll=10))
    centred = CORNERS - (0, 0, 0.25)
    placed = (
        centred / np.linalg.norm(centred, axis=1).max() @ (turn(10, 0, 0, 1) @ turn(20, 1, 0, 0) @ turn(30, 0, 1, 0)).T
    )
    fov = 2 * np.degrees(np.arctan(32 / 31 / 15**0.5))
    found, _ = cast([placed - (0, 0, 4)], *rays(matrix(Mat4.perspective_projection(1, 1, 9, fov=fov)), 32 * 6))
    expected, margin = (found >= 0).reshape(32, 6, 32, 6).mean(axis=(1, 3)), (size[0] * scale - 32) // 2
    alpha = render(canvas, "transparent", scale)[:, margin : margin + 32, 3] / 255
    assert np.abs(alpha - expected).max() < 0.15 and len(np.unique(alpha)) > 12


def test_a_view_lays_out_clips_and_fades():
    canvas, view = px.PxCanvas2D(64, 64), px.PxMeshView(square(unlit=True), zoom=9, opacity=0.5)
    canvas.root.add(px.PxRow(view, size=(10, 20), clip=True))
    for size, laid in (((0, 0), (96, 96)), ((50, 30), (50, 30)), ((31, 0), (31, 31))):
        view.size = size
        pixels = render(canvas)[..., 0]
        assert view.local_size == pytest.approx(laid) and pixels[5, 5] in (127, 128)
        assert np.ptp(pixels[:20, :10]) <= 1 and np.count_nonzero(pixels) == 200


@pytest.mark.parametrize("cache", [False, True])
def test_a_view_is_drawn_again_only_when_it_changes(cache):
    canvas, view = px.PxCanvas2D(40, 40), px.PxMeshView(SPIKE, size=(32, 32))
    canvas.root.add(px.PxGroup(view, cache=cache))
    with px.PxOffscreen(80, 80) as target:
        pictures = [target.render(canvas)]
        calls = canvas.stats.draw_calls
        for name, value in (("yaw", 40), ("mesh", square()), ("light", px.PxMeshLight(color="red")), ("mesh", None)):
            target.draw(canvas)
            assert not canvas.needs_draw and canvas.stats.draw_calls == 1
            setattr(view, name, value)
            assert canvas.needs_draw
            pictures.append(target.render(canvas))
            assert (pictures[-1] != pictures[-2]).any() and canvas.stats.draw_calls == calls - (value is None)


def test_a_view_is_tweened_and_dragged_round():
    canvas = px.PxCanvas2D(200, 200)
    view = canvas.root.add(px.PxMeshView(SPIKE, draggable=True))
    view.tween(2, yaw=100)
    canvas.update(1)
    px.PxTester(canvas).drag(view, (40, 200))
    canvas.update(1)
    assert (view.yaw, view.pitch) == (80, 90)


def test_gl_objects_go_with_their_meshes():
    counts = []
    for _ in range(2):
        canvas, mesh = stage(), square(image=np.zeros((2, 2)))
        px.PxMeshArray(canvas, mesh)
        canvas.root.add(px.PxMeshView(mesh))
        render(canvas)
        canvas.root.destroy()
        del canvas, mesh
        nodes_alive(), gc.collect()
        counts.append(context.current().object_counts())
    assert counts[0] == counts[1]


def test_nothing_is_imported_without_meshes_and_nothing_compiled_after_preparing():
    code = """
import sys, pxengine as px
from pxengine.gpu import context
from pxengine.render.renderer import Renderer
Renderer.prepare_programs = lambda *_: None  # those have a test of their own, and take long
canvas, target = px.PxCanvas3D(), px.PxOffscreen(8, 8)
canvas.update(0), canvas.prepare_shaders(), target.draw(canvas), canvas.needs_draw
assert not [name for name in sys.modules if "mesh" in name and "pxengine" in name or name.endswith("gpu.solid")]
meshes = [px.PxMesh([(0, 0, 0)], [(0, 0, 0)], alpha_cutoff=cutoff) for cutoff in (0, 1)]
canvas.prepare_shaders()
before = context.current().object_counts()["Program"]
px.PxMeshArray(canvas, px.PxMesh.join(meshes)), target.draw(canvas)
assert canvas.stats.draw_calls == 2 and context.current().object_counts()["Program"] == before
"""
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
