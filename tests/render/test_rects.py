import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from tests.support import render


def draw(*nodes, size=(48, 48), **options):
    canvas = px.PxCanvas2D(*size)
    canvas.root.children = nodes
    return render(canvas, **options)


def ink(*nodes, **options):
    return draw(*nodes, **options)[..., 0] / 255


def coverage(*nodes, size=48, samples=12):
    """The share of each pixel that lies in all of the nodes' rounded boxes, by brute force."""
    steps = (np.arange(size * samples) + 0.5) / samples
    inside = True
    for node in nodes:
        half = np.array(node.local_size) / 2
        origin, right, down = node.from_canvas(np.array([(0.0, 0), (1, 0), (0, 1)])) - half
        x, y = (o + (r - o) * steps + (d - o) * steps[:, None] for o, r, d in zip(origin, right, down, strict=True))
        a, b, c, d = np.minimum(np.broadcast_to(node.radius, 4), half.min())
        radius = np.where(x < 0, np.where(y < 0, a, d), np.where(y < 0, b, c))
        across, along = (np.maximum(np.abs(p) - side + radius, 0) for p, side in zip((x, y), half, strict=True))
        inside &= across**2 + along**2 <= radius**2
    return inside.reshape(size, samples, size, samples).mean(axis=(1, 3))


@pytest.mark.parametrize("extra", [{}, {"border_width": 2, "border_color": (12, 200, 77)}, {"rotation": 180}])
@pytest.mark.parametrize("scale", [1, 2])
def test_a_rect_on_whole_pixels_is_exact(extra, scale):
    node = px.PxRectNode(position=(15, 12), pivot=(0.5, 0.5), size=(20, 10), color=(12, 200, 77), **extra)
    expected = np.zeros((48 * scale, 48 * scale, 4), np.uint8)
    expected[7 * scale : 17 * scale, 5 * scale : 25 * scale] = (12, 200, 77, 255)
    assert np.array_equal(draw(node, clear="transparent", scale=scale), expected)


@pytest.mark.parametrize("width", [0.3, 1, 2.5])
def test_a_thin_bar_moves_by_tenths_and_keeps_its_ink(width):
    for x in 10 + np.arange(11) / 10:
        row = ink(px.PxRectNode(position=(x, 0), size=(width, 48)))[20]
        exact = np.clip(np.minimum(np.arange(48) + 1, x + width) - np.maximum(np.arange(48), x), 0, 1)
        assert row == pytest.approx(exact, abs=0.008)


@given(
    st.floats(0, 360),
    st.floats(0.6, 1.6),
    st.sampled_from([1, -1]),
    st.lists(st.floats(3, 12) | st.just(0), min_size=4, max_size=4),
)
def test_turned_scaled_and_rounded_rects_match_brute_force(rotation, scale, mirror, radius):
    node = px.PxRectNode(dock="center", size=(22, 16), rotation=rotation, scale=(scale, mirror), radius=radius)
    drawn, exact = ink(node), coverage(node)
    assert np.abs(drawn - exact).max() < 0.2 and drawn.sum() == pytest.approx(exact.sum(), rel=0.005)


@given(st.lists(st.sampled_from([0, 90, 17, -40]), min_size=3, max_size=3), st.sampled_from([0, 8]))
def test_nested_clips_hold_under_rotation(turns, radius):
    sizes = ((34, 26), (22, 40), (44, 18))
    clips = [
        px.PxRectNode(dock="center", x=1.5, size=s, rotation=r, clip=True, color="#0000")
        for s, r in zip(sizes, turns, strict=True)
    ]
    clips[1].radius = radius
    clips[0].add(clips[1]).add(px.PxNode2D(dock="fill")).add(clips[2]).add(px.PxRectNode(dock="center", size=(99, 99)))
    drawn, exact = ink(clips[0]), coverage(*clips)
    assert np.abs(drawn - exact).max() < 0.35 and drawn.sum() == pytest.approx(exact.sum(), rel=0.01)


def test_a_clip_cuts_children_and_own_text_but_not_its_own_shadow():
    panel = px.PxRectNode(position=(10, 10), size=(10, 10), clip=True, shadow_offset=(20, 0), shadow_color="red")
    panel.add(px.PxRectNode(position=(5, 5), size=(40, 40), color="blue"))
    pixels = draw(panel)
    assert pixels[..., 2].sum() == 100 * 255 and pixels[15, 35].tolist() == [255, 0, 0, 255]
    text = ink(px.PxTextNode("MMMM", font_size=30, size=(20, 20), wrap=False, clip=True))
    assert text[:20, :20].any() and not text[20:].any() and not text[:, 20:].any()


def test_opacity_and_visibility_are_inherited():
    group = px.PxRectNode(size=(5, 5), opacity=0.5)
    child = group.add(px.PxNode2D(opacity=0.5)).add(px.PxRectNode(x=10, size=(5, 5), opacity=0.8))
    assert ink(group)[2, [2, 12]] == pytest.approx([0.5, 0.2], abs=0.004)
    child.parent.visible = False
    assert ink(group)[2, [2, 12]] == pytest.approx([0.5, 0], abs=0.004)


def test_a_border_lies_inside_and_hides_the_fill_even_when_faded():
    pixels = draw(px.PxRectNode(size=(20, 20), color="red", border_width=3, border_color="blue", opacity=0.5))
    assert pixels[10, [2, 3, 20], :3] == pytest.approx(np.array([[0, 0, 128], [128, 0, 0], [0, 0, 0]]), abs=1)


def test_a_gradient_runs_evenly_along_its_angle():
    ramp = (np.arange(40) + 0.5) / 40
    assert ink(px.PxRectNode(size=(40, 40), color="black", gradient="white"))[:40, 7] == pytest.approx(ramp, abs=0.005)
    node = px.PxRectNode(size=(40, 40), color="#fff0", gradient="white", gradient_angle=0)
    assert ink(node)[7, :40] == pytest.approx(ramp, abs=0.005)


def test_a_shadow_is_the_box_blurred_by_a_gaussian():
    node = px.PxRectNode(position=(30, 20), size=(40, 60), color="black", shadow_color="white", shadow_blur=12)
    node.shadow_offset = (4, 0)
    row = ink(node, size=(100, 100))[50]
    blurred = [(math.erf((x + 0.5 - 34) / 6 / 2**0.5) - math.erf((x + 0.5 - 74) / 6 / 2**0.5)) / 2 for x in range(100)]
    assert row == pytest.approx(np.where((np.arange(100) < 30) | (np.arange(100) >= 70), blurred, 0), abs=0.01)


@pytest.mark.parametrize(
    "properties", [{"scale": 0}, {"scale": (1, 0)}, {"size": (-5, 5)}, {"opacity": 0}, {"x": 1e15}]
)
def test_degenerate_rects_draw_nothing(properties):
    assert not ink(px.PxRectNode(**{"position": (9.5, 9.5), "size": (9, 9), **properties})).any()


def test_a_translucent_picture_reads_back_with_straight_alpha():
    pixels = draw(px.PxRectNode(size=(9, 9), color=(200, 100, 50, 128)), clear="transparent")
    assert pixels[4, 4] == pytest.approx([200, 100, 50, 128], abs=1)
