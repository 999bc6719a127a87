"""Paths and lines, against Skia's rasteriser."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.vectors.table import VECTORS
from tests.canvas.test_spatial import picture as in_3d
from tests.canvas.test_spatial import pose, scene
from tests.support import module, render

SIDE, FINER = 48, 8
SEEDED = settings(max_examples=60, derandomize=True, deadline=None, phases=[Phase.generate])
POINTS = st.lists(st.tuples(*[st.sampled_from([4, 10.25, 17, 24, 24.5, 33.7, 44])] * 2), max_size=7)
JOINS, CAPS = st.sampled_from(["miter", "round", "bevel"]), st.sampled_from(["butt", "round", "square"])
SQUARE = "M8 8h32v32h-32z"


def stage(*nodes):
    canvas = px.PxCanvas2D(SIDE, SIDE)
    canvas.root.children = nodes
    return canvas


def ink(*nodes):
    return render(stage(*nodes))[..., 0] / 255


def by_skia(path, width=None, join="miter", cap="butt", dash=None):
    skia = module("skia")
    paint = skia.Paint(AntiAlias=True, Color=0xFFFFFFFF)
    if width is not None:
        paint.setStyle(paint.kStroke_Style), paint.setStrokeWidth(width)
        paint.setStrokeJoin(getattr(paint, f"k{join.title()}_Join"))
        paint.setStrokeCap(getattr(paint, f"k{cap.title()}_Cap"))
    if dash:
        paint.setPathEffect(skia.DashPathEffect.Make(dash, 0))
    surface = skia.Surface(SIDE * FINER, SIDE * FINER)
    surface.getCanvas().scale(FINER, FINER)
    surface.getCanvas().drawPath(path, paint)
    return surface.toarray()[..., 3].reshape(SIDE, FINER, SIDE, FINER).mean(axis=(1, 3)) / 255


def both_paths(points, step, closed, **properties):
    """Curves that take `step` points each."""
    ours, theirs = px.PxPath(**properties), module("skia").Path()
    if points:
        ours.move_to(points[0]), theirs.moveTo(*points[0])
    for at in range(1, len(points) - step + 1, step):
        (ours.line_to, ours.quad_to, ours.cubic_to)[step - 1](*points[at : at + step])
        (theirs.lineTo, theirs.quadTo, theirs.cubicTo)[step - 1](*points[at : at + step])
    if points and closed:
        ours.close(), theirs.close()
    return ours, theirs


@SEEDED
@given(POINTS, st.integers(1, 3), st.sampled_from(["nonzero", "evenodd"]))
def test_any_shape_is_filled_and_hit_as_skia_fills_it(points, step, rule):
    ours, theirs = both_paths(points, step, False, fill_rule=rule, interactive=True)
    theirs.setFillType(module("skia").PathFillType(rule == "evenodd"))
    canvas, expected = stage(ours), by_skia(theirs)
    apart = abs(render(canvas)[..., 0] / 255 - expected)
    assert apart.mean() < 0.001 and apart.max() < 0.3
    for y, x in np.argwhere(expected % 1 == 0)[::97]:
        assert (canvas.hit_test((x + 0.503, y + 0.507)) is ours) == expected[y, x]


@SEEDED
@given(POINTS, st.integers(1, 2), st.booleans(), JOINS, CAPS, st.sampled_from([None, (5, 4)]))
def test_any_shape_is_stroked_as_skia_strokes_it(points, step, closed, join, cap, dash):
    ours, theirs = both_paths(points, step, closed, stroke="white", stroke_width=3, join=join, cap=cap, dash=dash)
    assert abs(ink(ours) - by_skia(theirs, 3, join, cap, dash)).mean() < 0.004


@SEEDED
@given(POINTS, st.booleans(), JOINS, CAPS, st.sampled_from([None, (5.3, 4.1)]))
def test_a_translucent_line_covers_what_skia_s_does_and_each_pixel_once(points, closed, join, cap, dash):
    points, closed = points * (1 + (len(points) == 1)), closed and len(set(points)) > 1 and not dash
    dash = dash if len(set(points)) > 1 else None
    found = ink(px.PxLine(points, closed=closed, stroke_width=3, join=join, cap=cap, dash=dash, color="#fff8"))
    expected = by_skia(both_paths(points, 1, closed)[1], 3, join, cap, dash)
    assert found.max() <= 0x88 / 255 + 0.002
    assert abs(found * 255 / 0x88 - expected).mean() < 0.006 and (found[expected == 1] > 0.25).all()


def test_a_dense_line_misses_no_segment():
    points = (24 + np.random.default_rng(0).normal(size=(3000, 2)).cumsum(axis=0) * 0.3).tolist()
    points = list(map(tuple, points))
    expected = by_skia(both_paths(points, 1, False)[1], 2, "round", "round")
    found = ink(px.PxLine(points, stroke_width=2))
    assert abs(found - expected).mean() < 0.006 and found[expected == 1].min() > 0.75


@pytest.mark.parametrize("degrees", [0, 7, 45])
@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_hairline_keeps_its_ink_as_it_moves(degrees, scale):
    slope = math.tan(math.radians(degrees))
    for y in np.arange(5) / 5:
        points = np.array([(0, 5 + y), (36, 5 + y + 36 * slope)]) / scale
        columns = ink(px.PxLine(points, stroke_width=0.4 / scale, scale=scale)).sum(axis=0)[4:32]
        assert columns == pytest.approx(0.4 * math.hypot(1, slope), abs=0.01)


def test_a_line_has_widths_colours_gaps_and_progress():
    line = px.PxLine([(4, 24), (44, 24)], widths=[0, 20], colors=["red", "blue"], cap="butt", interactive=True)
    picture = render(canvas := stage(line)).astype(float)
    assert picture[..., :3].sum(axis=(0, 2))[[14, 34]] / 255 == pytest.approx([5.25, 15.25], abs=0.1)
    assert picture[24, 33, :3] == pytest.approx([67, 0, 188], abs=2)
    line.tween(1, progress=0)
    canvas.update(0.5)
    assert render(canvas)[24, :, :3].any(axis=1).nonzero()[0].max() == 23
    assert [canvas.hit_test(at) for at in ((22, 27), (8, 27), (26, 24))] == [line, None, None]
    gapped = [(4, 4), (14, 4), (np.nan, np.nan), (30, 4), (44, 4)]
    for options in ({}, {"progress": 0.99}, {"dash": (100, 1)}):
        assert ink(px.PxLine(gapped, stroke_width=2, **options))[4, [8, 22, 36]].tolist() == [1, 0, 1]


def test_arcs_and_the_short_forms_of_path_data():
    assert ink(px.PxPath("M4 24a20 20 0 1040 0 20,20 0 1,0-40 0")).sum() == pytest.approx(400 * math.pi, rel=0.001)
    assert ink(px.PxPath().move_to((4, 24)).arc_to((44, 24), 20))[:24].sum() == pytest.approx(200 * math.pi, rel=0.001)
    spelled = "M4 24 Q14 4 24 24 Q34 44 44 24 C44 30 40 40 30 40 C20 40 10 44 4 40 L4 24"
    assert (
        abs(ink(px.PxPath("m4,24q10-20 20 0t20 0c0 6-4 16-14 16S1e1 44 4 40z")) - ink(px.PxPath(spelled))).max() < 0.01
    )


@pytest.mark.parametrize(
    ("data", "offset"),
    [("L0 0", 0), ("M0 0 L5", 7), ("M0 0 X1", 5), ("M0 0z 4", 6), ("M0 0A1 1 0 2 0 1 1", 11), ("M1e99 0", 1)],
)
def test_bad_path_data_gives_its_offset_and_changes_nothing(data, offset):
    path = px.PxPath(SQUARE)
    with pytest.raises(ValueError, match=f"at offset {offset},"):
        path.path = data
    assert path.path == SQUARE


@pytest.mark.parametrize(
    "wrong", [{"points": [1, 2, 3]}, {"points": [(0, math.inf)]}, {"points": "ab"}, {"dash": (-1,)}, {"colors": "red"}]
)
def test_a_line_refuses_bad_values_by_name(wrong):
    with pytest.raises((TypeError, ValueError), match=next(iter(wrong))):
        px.PxLine(**wrong)


def test_an_edge_is_exact_at_any_zoom_and_zooming_uploads_one_row():
    canvas = stage(path := px.PxPath("M0 0A1 1 0 0 1 0 2z"))
    with px.PxOffscreen(SIDE, SIDE) as target:
        target.render(canvas)
        path.scale, path.position = 2000, (24.5 - 2000, 24 - 2000)
        assert target.render(canvas, clear="black")[24, 23:26, 0] == pytest.approx([255, 127, 0], abs=8)
    assert canvas.stats.bytes_uploaded <= 64 and canvas.stats.quads == 1


def test_vectors_clip_fade_and_join_the_one_draw_call():
    shapes = [
        px.PxPath(SQUARE, fill="red", stroke="white", stroke_width=8),
        px.PxLine([(0, 2), (48, 2)], stroke_width=4),
    ]
    canvas = stage(px.PxNode2D(size=(24, 48), clip=True, opacity=0.5, children=shapes), px.PxTextNode("a", x=36))
    picture = render(canvas)
    assert picture[[24, 24, 1], [10, 20, 20], :2] == pytest.approx(np.array([[128, 128], [128, 0], [128, 128]]), abs=1)
    assert not picture[24:, 24:, :3].any() and canvas.stats.draw_calls == 1


def test_each_edit_needs_a_draw_and_nothing_else_does():
    line, path = px.PxLine([(4, 4), (20, 40), (44, 4)]), px.PxPath(SQUARE, fill="red")
    rect = px.PxRectNode(size=(9, 9), gradient=px.PxGradient(["red", "blue"]))
    canvas = stage(px.PxGroup(line, path, rect, cache=True, size=(48, 48)))

    def twice():
        for color in ("lime", "gold"):
            rect.gradient = px.PxGradient([color, "blue"])

    edits = [lambda: setattr(line, "points", [(4, 4), (30, 40), (44, 4)]), lambda: setattr(path, "fill", "blue"), twice]
    with px.PxOffscreen(SIDE, SIDE) as target:
        for edit in edits:
            before = target.render(canvas)
            assert not canvas.needs_draw
            edit()
            assert canvas.needs_draw and not np.array_equal(target.render(canvas), before)


def test_what_a_clip_hides_is_culled():
    paths = [px.PxPath(SQUARE, y=50 * at) for at in range(100)]
    render(canvas := stage(px.PxNode2D(size=(48, 48), clip=True, children=paths)))
    assert canvas.stats.quads == 1


def test_the_table_s_room_is_used_again():
    canvas = stage(line := px.PxLine())
    used = []
    for _ in range(8):
        line.points = np.random.default_rng(0).uniform(0, 48, (20, 2))
        canvas.layout()
        used.append(VECTORS.used)
    assert used[-1] == used[3]


def test_points_count_up_where_y_does():
    path = px.PxPath("M-8 0h16v8h-16z", position=(24, 4), interactive=True)
    canvas = stage(px.PxNode2D(size=(48, 48), y_up=True, children=[path]))
    x, y = map(int, path.to_canvas((-4, 4)))
    assert render(canvas)[y, x, 0] == 255 and canvas.hit_test((x, y)) is path
    assert canvas.px_frame.renderer.bounds() == pytest.approx((x - 4, y - 4, x + 12, y + 4))


def test_a_path_is_as_large_as_it_reaches():
    path = px.PxPath("M0 0L30 10")
    assert px.PxRow(path, px.PxLine([(0, 0), (5, 20)])).local_size == (35, 20)
    assert path.line_to((40, 0)).parent.local_size == (45, 20)


@pytest.mark.parametrize("kind", ["rect", "path"])
def test_gradients_have_their_stops(kind):
    def painted(gradient):
        box = px.PxRectNode(size=(48, 48), gradient=gradient)
        return render(stage(box if kind == "rect" else px.PxPath("M0 0h48v48h-48z", fill=gradient)))[..., 0]

    stops, x = [(0.25, "black"), (0.5, "white"), (1, "#ff000000")], (np.arange(48) + 0.5) / 48

    def shade(t):
        return np.interp(t, [0.25, 0.5, 1], [0, 255, 0])

    assert painted(px.PxGradient(stops, angle=0))[9] == pytest.approx(shade(x), abs=1)
    assert painted(px.PxGradient(stops, angle=45)) == pytest.approx(shade((x + x[:, None]) / 2), abs=1)
    rings = px.PxGradient(stops, center=(0.5, 0.25), radius=0.3, spread="repeat")
    assert painted(rings) == pytest.approx(shade(np.hypot(x - 0.5, x[:, None] - 0.25) / 0.3 % 1), abs=1)
    assert pickle.loads(pickle.dumps(rings)) == rings


def test_they_work_in_a_world_and_on_a_3d_canvas():
    world = px.PxWorld(dock="fill", children=[px.PxPath("M-4-4h8v8h-8z"), px.PxCamera2D(zoom=3)])
    assert ink(world).sum() == pytest.approx(24 * 24, abs=1)
    plane = scene(80, 80, eye=pose(x=2, z=4, yaw=25))
    plane.root.add(px.PxRectNode(position=(8, 8), size=(32, 32)))
    expected = in_3d(plane)
    for node in (px.PxPath(SQUARE), px.PxLine([(24, 8), (24, 40)], stroke_width=32, cap="butt")):
        plane.root.children = [node]
        assert abs(in_3d(plane) - expected).max() < 32 < expected.max()
