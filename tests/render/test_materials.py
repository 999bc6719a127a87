import re

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import platform
from pxengine.gpu.program import ShaderError
from tests.support import render

INVERT = "vec4 effect(vec4 color, vec2 uv) { return vec4(1.0 - color.rgb, color.a); }"


@pytest.fixture
def canvas():
    return px.PxCanvas2D(40, 40)


def square(parent, x=0, **properties):
    return parent.add(px.PxRectNode(position=(x, 0), size=(10, 10), **properties))


@pytest.mark.parametrize(
    ("blend", "expected"),
    [
        ("alpha", lambda s, a, d: s * a + d * (1 - a)),
        ("additive", lambda s, a, d: s * a + d),
        ("multiply", lambda s, a, d: d * (s * a + 1 - a)),
        ("opaque", lambda s, a, d: s),
    ],
)
def test_blend_modes_follow_their_formulas(canvas, blend, expected):
    square(canvas.root, color=(200, 100, 40, 128), blend=blend)
    pixels = render(canvas, clear=(60, 120, 180))
    source, below = np.array([200, 100, 40]) / 255, np.array([60, 120, 180]) / 255
    assert pixels[5, 5, :3] == pytest.approx(expected(source, 128 / 255, below) * 255, abs=1.5)
    assert pixels[5, 10].tolist() == [60, 120, 180, 255] and pixels[5, 5, 3] == 255


def test_only_multiply_breaks_a_run(canvas):
    nodes = [square(canvas.root, blend=mode) for mode in ("alpha", "additive", "opaque", "alpha")]
    render(canvas)
    assert canvas.stats.draw_calls == 1
    nodes[1].blend = "multiply"
    render(canvas)
    assert canvas.stats.draw_calls == 3


def test_an_effect_covers_its_subtree_down_to_the_next_one(canvas):
    group = canvas.root.add(px.PxNode2D(effect=px.PxEffect(INVERT)))
    square(group, 0, color="red")
    square(group.add(px.PxNode2D()), 10, color="blue")
    square(group, 20, color="red", effect=px.PxEffect.tint("lime"))
    square(canvas.root, 30, color="red")
    row = render(canvas)[5, 5::10, :3].tolist()
    assert row == [[0, 255, 255], [255, 255, 0], [0, 255, 0], [255, 0, 0]]
    assert canvas.stats.draw_calls == 3
    group.effect = None
    assert render(canvas)[5, 5, :3].tolist() == [255, 0, 0]


def test_parameters_time_and_uv_reach_the_effect_without_uploads(canvas):
    effect = px.PxEffect("vec4 effect(vec4 c, vec2 uv) { return vec4(uv.x, time, level, 1.0); }", level=0.2)
    square(canvas.root, effect=effect)
    with px.PxOffscreen(40, 40) as target:
        target.draw(canvas)
        effect["level"] = 0.6
        canvas.update(0.4)
        pixels = target.render(canvas, clear="black")
    assert canvas.stats.bytes_uploaded == 0
    assert pixels[5, 2, :3] == pytest.approx([0.25 * 255, 102, 153], abs=1)
    assert not pixels[:, 10:, :3].any() and not pixels[10:, :, :3].any()


def test_an_effect_keeps_the_shape_of_text_and_its_fade(canvas):
    label = canvas.root.add(px.PxTextNode("g", font_size=30, color="lime", opacity=0.5))
    plain = render(canvas)
    label.color, label.effect = "red", px.PxEffect("vec4 effect(vec4 c, vec2 uv) { return vec4(0, 1, 0, 1); }")
    assert np.abs(render(canvas).astype(int) - plain).max() <= 1 < plain[..., 1].max()


def test_an_effect_can_sample_the_image_elsewhere_and_reuse_engine_names(canvas):
    source = """float median(float x) { return 1.0 - x; }
    vec4 effect(vec4 c, vec2 uv) { return image_at(vec2(median(uv.x), uv.y)); }"""
    image = px.PxImage(np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8), filter="nearest")
    canvas.root.add(px.PxImageNode(image, size=(20, 10), effect=px.PxEffect(source)))
    assert render(canvas)[5, 5:20:10, :3].tolist() == [[0, 0, 255], [255, 0, 0]]


def test_a_compile_error_quotes_the_users_line(canvas, tmp_path):
    path = tmp_path / "glow.glsl"
    path.write_bytes("\ufeff// é\r\nvec4 effect(vec4 color, vec2 uv) {\r\n  return colour * k;\r\n}\r\n".encode())
    node = square(canvas.root, effect=px.PxEffect.load(path, k=1))
    with pytest.raises(px.PxError, match=r"(?s)glow\.glsl, line 3: .*colour.*3 \|   return colour \* k;"):
        render(canvas)
    node.effect.source = INVERT
    assert render(canvas, clear="red")[5, 5, :3].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "log",
    [
        "0:1(9): warning: `k' used uninitialized\n0:2(3): error: no warning_color",  # Mesa
        "0(1) : warning C7050: k might be used uninitialized\n0(2) : error C1503: no warning_color",  # NVIDIA
        "WARNING: 0:1: 'k' : unused\nERROR: 0:2: no warning_color",  # Apple, AMD and Intel
    ],
)
def test_a_warning_is_not_quoted_as_the_error(log):
    effect = px.PxEffect("vec4 effect(vec4 color, vec2 uv) { float k;\n  return k * warning_color; }")
    assert re.search(r"line 2: .*no warning_color\n +2 \|", str(effect._snippet.explain(ShaderError("shader", log))))


def test_bad_effect_arguments_are_named():
    with pytest.raises(ValueError, match="must define"):
        px.PxEffect("void main() {}")
    with pytest.raises(ValueError, match="'time'"):
        px.PxEffect(INVERT, time=1)
    with pytest.raises(KeyError, match="did you mean 'amount'"):
        px.PxEffect.tint()["amout"] = 1
    with pytest.raises(ValueError, match="amount is a float"):
        px.PxEffect.tint()["amount"] = (1, 2)


def test_the_wave_deformer_follows_a_sine_and_moves_without_uploads():
    canvas = px.PxCanvas2D(128, 60)
    canvas.root.add(px.PxRectNode(position=(0, 25), size=(128, 10), deformer=px.PxDeformer(amount=12, segments=32)))
    with px.PxOffscreen(128, 60) as target:
        for time in (0, 0.25):
            ink = target.render(canvas, clear="black")[..., 0] / 255
            middle = (ink * (np.arange(60)[:, None] + 0.5)).sum(axis=0) / ink.sum(axis=0)
            assert middle == pytest.approx(30 + 12 * np.sin(2 * np.pi * ((np.arange(128) + 0.5) / 128 - time)), abs=0.3)
            canvas.update(0.25)
    assert (canvas.stats.quads, canvas.stats.bytes_uploaded) == (32 * 32, 0)


def test_curl_lifts_the_far_edge_and_registered_deformers_work():
    canvas = px.PxCanvas2D(120, 60)
    bar = canvas.root.add(px.PxRectNode(position=(0, 40), size=(100, 4), deformer=px.PxDeformer("curl", amount=20)))
    rows, columns = (render(canvas)[..., 0] > 127).nonzero()
    assert rows[columns == 0].mean() == pytest.approx(41.5) and rows.min() == pytest.approx(21, abs=2)
    px.PxDeformer.register("slide", "vec2 deform(vec2 p, vec2 s, float a, float t) { return p + vec2(a, 0.0); }")
    bar.deformer = px.PxDeformer("slide", amount=7)
    assert render(canvas)[41, :, 0].nonzero()[0].tolist() == list(range(7, 107))
    with pytest.raises(ValueError, match="did you mean 'wave'"):
        px.PxDeformer("wavy")


def test_nodes_made_in_bulk_share_a_treatment_until_one_differs(canvas):
    rects = px.PxNodeArray.rects(canvas.root, 3, size=(10, 10), x=[0, 10, 20], color="red", effect=px.PxEffect(INVERT))
    rects[1].effect = None
    assert render(canvas)[5, 5:30:10, 0].tolist() == [0, 255, 0]


def test_custom_drawing_happens_in_order_and_cannot_disturb_what_follows(canvas):
    batch, seen = px.PxRectBatch(), []

    def draw(info):
        seen.append((info.size, info.opacity))
        with batch.begin(info.matrix):
            batch.draw(0, 0, *info.size, "lime")
        gl = platform.load_gl()
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(0, 0, 1, 1)
        gl.glViewport(0, 0, 2, 2)
        gl.glColorMask(False, False, False, False)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glBlendEquation(gl.GL_MIN)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)

    square(canvas.root, 0, color="red")
    canvas.root.add(px.PxNode2D(opacity=0.5)).add(px.PxCustomDrawNode(draw, x=5, size=(10, 10)))
    square(canvas.root, 10, color="blue")
    assert render(canvas)[5, 2:20:5, :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 255]]
    assert seen == [((10, 10), 0.5)] and canvas.stats.draw_calls == 2


def test_a_callback_that_raises_leaves_drawing_usable(canvas):
    node = canvas.root.add(px.PxCustomDrawNode(lambda info: 1 / 0))
    square(canvas.root, color="red")
    with pytest.raises(ZeroDivisionError):
        render(canvas)
    node.visible = False
    assert render(canvas)[5, 5].tolist() == [255, 0, 0, 255]
