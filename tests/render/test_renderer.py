import gc

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import context
from tests.support import render


def test_1000_interleaved_panels_and_labels_in_two_fonts_are_one_call_in_order():
    canvas, fonts = px.PxCanvas2D(1000, 30), (None, px.PxMsdfFont.pixel())
    for i in range(1000):  # each panel hides all that came before it, but for one column
        canvas.root.add(px.PxRectNode(x=i, size=(40, 30), color=(i % 256, i // 256, 0)))
        canvas.root.add(px.PxTextNode("H", x=i - 2.5, font=fonts[i % 2], font_size=24, color="blue"))
    pixels = render(canvas)
    assert (canvas.stats.draw_calls, canvas.stats.quads) == (1, 2000)
    assert pixels[0, :, :2].tolist() == [[i % 256, i // 256] for i in range(1000)]
    painted = px.PxCanvas2D(1000, 30)
    with px.PxOffscreen(1000, 30) as target:  # the painter's way: a call for each
        target.draw(painted, "black")
        for node in canvas.root.children[-60:]:
            painted.root.children = [node]
            target.draw(painted, clear=None)
        assert np.array_equal(target.read()[:, 975:], pixels[:, 975:]) and pixels[:, 975:, 2].any()


def test_stats_match_the_real_gl_calls(monkeypatch):
    gl, calls = context.current().gl, []
    sizes = {gl.GL_RGBA_INTEGER: 16, gl.GL_RG_INTEGER: 8, gl.GL_RGBA: 4}
    costs = {  # draw calls, quads, bytes
        "glDrawElements": lambda *a: (a[1] > 3, a[1] // 6, 0),  # one with no area only warms a program
        "glTexSubImage2D": lambda *a: (0, 0, a[4] * a[5] * sizes[a[6]]),
        "glTexSubImage3D": lambda *a: (0, 0, a[5] * a[6] * a[7] * sizes[a[8]]),
        "glBufferData": lambda *a: (0, 0, a[1]),
    }

    def spy(name, real):
        return lambda *a: (calls.append(costs[name](*a)), real(*a))[1]

    canvas = px.PxCanvas2D(64, 64)
    rects = px.PxNodeArray.rects(canvas.root, 3000, size=(2, 2))
    label = canvas.root.add(px.PxTextNode("0123456789"))
    render(canvas)
    for name in dir(gl):
        if name.startswith(("glDraw", "glMultiDraw", "glTexSubImage", "glBuffer")):
            monkeypatch.setattr(gl, name, spy(name, getattr(gl, name)))
    edits = [
        lambda: None,
        lambda: setattr(rects, "x", np.arange(3000)),
        lambda: setattr(label, "text", "42"),
        lambda: setattr(rects[7], "blend", "multiply"),
        lambda: canvas.root.add(px.PxImageNode(np.zeros((4, 4), np.uint8))),
        lambda: px.PxNodeArray.rects(canvas.root, 200_000),
    ]
    for edit in edits:
        edit()
        calls.clear()
        render(canvas)
        stats = canvas.stats
        assert (stats.draw_calls, stats.quads, stats.bytes_uploaded) == tuple(np.sum(calls, axis=0))


def test_z_index_reorders_siblings_with_their_subtrees():
    canvas = px.PxCanvas2D(4, 4)
    group = canvas.root.add(px.PxNode2D())
    group.add(px.PxRectNode(size=(4, 4), color="red", z_index=99))
    canvas.root.add(px.PxRectNode(size=(4, 4), color="blue"))
    assert render(canvas)[1, 1, 2] == 255
    group.z_index = 1
    assert render(canvas)[1, 1, 0] == 255


def test_gl_objects_go_with_their_owners():
    def cycle():
        canvas = px.PxCanvas2D(8, 8)
        canvas.root.add(px.PxTextNode("x"))
        render(canvas)
        del canvas
        gc.collect()
        return context.current().object_counts()

    cycle()  # frees what earlier tests left
    assert cycle() == cycle() == cycle()


def test_the_text_batch_draws_what_a_node_does():
    options = {"font_size": 20, "align": "center", "outline_width": 1, "outline_color": "blue", "color": "gold"}
    canvas, batch = px.PxCanvas2D(120, 90), px.PxMsdfTextBatch()
    canvas.root.add(px.PxTextNode("Some wrapped words", position=(12, 5), width=100, rotation=5, **options))
    block = px.PxTextBlock("Some wrapped words", max_width=100, **options)
    for things in ([block], block.lines):
        with px.PxOffscreen(120, 90) as target:
            with target.bound("black"), batch.begin():
                for thing in things:
                    batch.draw(thing, 12, 5, rotation=5)
            assert np.abs(target.read().astype(int) - render(canvas)).max() <= 3 and batch.stats.draw_calls == 1


def test_text_stays_upright_under_a_y_up_projection():
    from pyglet.math import Mat4

    batch = px.PxMsdfTextBatch()
    with px.PxOffscreen(60, 40) as target:
        pictures = []
        for matrix, y in ((None, 5), (Mat4.orthogonal_projection(0, 60, 0, 40, -1, 1), 35)):
            with target.bound("black"):
                batch.begin(matrix)
                batch.draw("Fg", 4, y, font_size=24)
                batch.end()
            pictures.append(target.read().astype(int))
    assert np.abs(pictures[0] - pictures[1]).max() <= 2 < pictures[0][..., 0].max()


def test_two_batches_can_share_one_ordered_stream():
    rects = px.PxRectBatch()
    texts = px.PxMsdfTextBatch(share=rects)
    with px.PxOffscreen(60, 40) as target:
        with target.bound("black"), rects.begin(), texts.begin():
            rects.draw(0, 0, 60, 40, "red")
            texts.draw("MMM", font_size=30, color="lime")
            rects.draw(30, 0, 30, 40, "blue")
        green = target.read()[..., 1]
    assert green[:, :30].any() and not green[:, 30:].any() and rects.stats.draw_calls == 1


def test_misusing_a_batch_is_explained():
    batch = px.PxMsdfTextBatch()
    with pytest.raises(px.PxError, match="begin"):
        batch.draw("x")
    with pytest.raises(ValueError, match="view_projection"):
        batch.begin([1, 2, 3])
    batch.begin()
    with pytest.raises(px.PxError, match="twice"):
        batch.begin()
