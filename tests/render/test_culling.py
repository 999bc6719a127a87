"""Drawing only what shows, and only when it has changed."""

import numpy as np
import pytest

import pxengine as px
from pxengine.render import renderer
from tests.support import render

LINE = "the quick brown fox jumps over the lazy dog\n"


def text_area(lines):
    return px.PxTextArea(LINE * lines, dock="fill")


def scroll_view(lines):
    return px.PxScrollView([px.PxTextNode(f"{i} {LINE[:-1]}") for i in range(lines)], dock="fill", scroll=(0, 333))


def clipped_label(lines):
    label = px.PxTextNode(LINE * lines, y=-700, outline_width=1, shadow_offset=(0, 30), shadow_color="red")
    return px.PxRectNode(position=(40, 20), size=(200, 120), rotation=12, radius=20, clip=True, children=[label])


def unclipped_markup(lines):
    return px.PxTextNode(f"[wave]{LINE * lines}[/wave]", markup=True, y=-500)


@pytest.mark.parametrize("make", [text_area, scroll_view, clipped_label, unclipped_markup])
def test_what_is_hidden_costs_no_quads_and_changes_no_pixel(make, monkeypatch):
    def draw(lines):
        canvas = px.PxCanvas2D(320, 180)
        canvas.root.add(make(lines))
        return render(canvas), canvas.stats.quads

    (picture, few), (_, many) = draw(100), draw(1000)
    assert many <= 1.1 * few < 2500
    monkeypatch.setattr(renderer, "cull", lambda *_: None)
    assert np.array_equal(picture, draw(100)[0])


def test_scrolling_shows_what_was_left_out_and_uploads_no_glyph(monkeypatch):
    def pictures():
        canvas = px.PxCanvas2D(320, 180)
        view = canvas.root.add(scroll_view(200))
        render(canvas)
        for y in (0, 7, 1500, 9999):
            view.scroll = (0, y)
            yield render(canvas)
            assert canvas.stats.draw_calls == 1 and canvas.stats.bytes_uploaded < 2000

    culled = list(pictures())
    monkeypatch.setattr(renderer, "cull", lambda *_: None)
    assert np.array_equal(culled, list(pictures()))


def test_a_still_menu_needs_one_draw():
    canvas = px.PxCanvas2D(320, 240)
    button = px.PxButton("Start")
    canvas.root.add(px.PxPanel(button, px.PxSlider(), px.PxTextField(), px.PxParticleNode(rate=0)))
    canvas.root.add(px.PxNode2D(y=170, size=(200, 60), children=[scroll_view(30)]))
    assert canvas.needs_draw and canvas.needs_draw
    canvas.update(5)
    render(canvas)
    canvas.update(1)
    canvas.input.pointer_move((310, 230))
    assert not canvas.needs_draw
    canvas.input.pointer_move(button.to_canvas((5, 5)))
    frames = []
    for _ in range(30):
        canvas.update(0.05)
        frames.append(canvas.needs_draw)
        render(canvas)
    assert frames[0] and not any(frames[10:])


def shader(body):
    return px.PxEffect(f"vec4 effect(vec4 color, vec2 uv) {{ return {body}; }}", level=0.5)


@pytest.mark.parametrize(
    ("values", "moves"),
    [
        ({"wave": 2}, True),
        ({"wave": 2, "time_scale": 0}, False),
        ({"wave": 2, "visible": False}, False),
        ({"text": "[shake]Hi[/shake]", "markup": True}, True),
        ({"outline_width": 1}, False),
        ({"effect": shader("color * fract(time)")}, True),
        ({"effect": shader("color * level")}, False),
        ({"deformer": px.PxDeformer("wave", speed=1)}, True),
    ],
)
def test_time_alone_calls_for_a_draw_where_a_shader_animates(values, moves):
    canvas = px.PxCanvas2D(64, 32)
    canvas.root.add(px.PxTextNode(**{"text": "Hi"} | values))
    render(canvas)
    assert not canvas.needs_draw
    canvas.update(0.3)
    assert canvas.needs_draw == moves


def test_a_typewriter_needs_draws_until_it_is_done():
    canvas = px.PxCanvas2D(64, 32)
    canvas.root.add(px.PxTextNode("Hello", reveal_speed=10))
    before = render(canvas)
    for _ in range(12):
        canvas.update(0.07)
        needed, picture = canvas.needs_draw, render(canvas)
        assert needed or np.array_equal(before, picture)
        before = picture
    assert not needed


def test_edits_to_shared_things_call_for_a_draw():
    canvas = px.PxCanvas2D(64, 32)
    material, effect, image = px.PxMsdfTextMaterial(), shader("color * level"), px.PxImage(np.zeros((4, 4), np.uint8))
    canvas.root.children = [px.PxTextNode("Hi", material=material), px.PxImageNode(image, effect=effect)]
    edits = [
        lambda: setattr(material, "color", "red"),
        lambda: effect.__setitem__("level", 1),
        lambda: image.update(np.full((4, 4), 200, np.uint8)),
        lambda: setattr(canvas, "size", (60, 30)),
        lambda: canvas.root.children[0].destroy(),
        lambda: canvas.root.children[0].destroy(),
    ]
    render(canvas)
    for edit in edits:
        assert not canvas.needs_draw
        edit()
        assert canvas.needs_draw
        render(canvas)
    assert not canvas.needs_draw


def test_an_app_that_redraws_on_change_skips_still_frames(monkeypatch):
    canvas, drawn, frames = px.PxCanvas2D(32, 32), [], []
    box = canvas.root.add(px.PxRectNode(size=(8, 8)))
    app, draw = px.PxApp(canvas, redraw="on-change"), canvas.draw
    monkeypatch.setattr(canvas, "draw", lambda: (drawn.append(len(frames)), draw()))

    def update(dt):
        frames.append(dt)
        if len(frames) in (5, 8):
            box.x += 1
        if len(frames) == 8:
            app.screenshot()  # which the window doesn't show
        if len(frames) == 11:
            app.window.dispatch_event("on_expose")

    app.run(update, frames=13)
    assert [frame for frame in drawn if frame > 2] == [5, 8, 8, 11] and drawn[0] == 1
    with pytest.raises(ValueError, match="redraw"):
        px.PxApp(canvas, redraw="never")
