"""Windows that come and go, and threads. Each program has its own process, so that a crash is only a failure."""

import subprocess
import sys
import textwrap

import pytest

from tests.support import xvfb

PRELUDE = """
import threading, numpy as np, pyglet, pxengine as px
from pxengine.gpu import context, framebuffer

def scene(word):
    canvas = px.PxCanvas2D(64, 32)
    canvas.root.add(px.PxTextNode(word, name="label"))
    canvas.root.add(px.PxImageNode(np.full((4, 4, 3), 200, np.uint8), dock="bottom-right", name="icon"))
    return canvas

def shown(window, canvas):
    window.switch_to(); window.clear(); canvas.draw()
    return framebuffer.read_pixels(context.current(), 64, 32)[::-1, :, :3].astype(int)

def expected(word):
    with px.PxOffscreen(64, 32) as target:
        return target.render(scene(word), clear="black")[..., :3]

def shows(window, canvas, word):
    pixels = shown(window, canvas)
    return pixels.any() and np.abs(pixels - expected(word)).max() <= 2

def outcome(call):
    try:
        call()
    except px.PxError as error:
        return str(error)
    return "done"

def on_a_thread(call):
    results = []
    thread = threading.Thread(target=lambda: results.append(outcome(call)))
    thread.start(); thread.join()
    return results[0]
"""


@pytest.fixture(scope="module")
def run():
    def run(source):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(source)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")

    with xvfb() as environment:
        yield run


def test_canvases_in_several_windows_that_close_and_open(run):
    run("""
    one, two = scene("one"), scene("two")
    left, right = pyglet.window.Window(64, 32), pyglet.window.Window(64, 32)
    one.attach(left); two.attach(right)
    assert shows(left, one, "one") and shows(right, two, "two") and shows(right, one, "one")
    for word in ("a", "bb", "Жук", "dddd", "e", "ff"):  # more edits than a table remembers, unseen by `right`
        one.find("label").text = word
        assert shows(left, one, word)
    assert shows(right, one, "ff")

    left.switch_to()
    target = px.PxOffscreen(64, 32)
    target.draw(one); two.find("icon").image = target.image
    left.close()
    assert "closed" in outcome(target.read) and "closed" in outcome(lambda: target.draw(one))
    target.close()
    one.update(0.1); one.draw(); two.draw()
    assert shows(right, one, "ff")
    right.close()
    counts = []
    for word in ("x", "y", "z"):
        window = pyglet.window.Window(64, 32)
        one.attach(window)
        one.find("label").text = word
        assert shows(window, one, word)
        counts.append(len(context._contexts))
        window.close()
    assert len(set(counts)) == 1
    one.detach(); two.detach()
    """)


def test_minimised_and_zero_sized_windows(run):
    run("""
    canvas = scene("here")
    app, frames = px.PxApp(canvas), []
    window = app.window

    def update(dt):
        frames.append(canvas.stats.draw_calls)
        if len(frames) == 2:
            window.minimize(); window.set_visible(False)
        if len(frames) == 4:  # as a minimised window reports itself on Windows; X11 has no such size
            window.get_size = window.get_framebuffer_size = lambda: (0, 0)
        if len(frames) == 6:
            assert canvas.size == (0, 0) and app.screenshot().size == 0
            window.dispatch_event("on_mouse_motion", 1, 1, 0, 0)
            del window.get_size, window.get_framebuffer_size
            window.set_visible(True)
        if len(frames) == 8:
            window.switch_to(); pyglet.gl.glClearColor(0, 0, 0, 1)
            assert shows(window, canvas, "here")

    app.run(update, frames=8)
    assert frames == [0, 1, 1, 1, 0, 0, 1, 1], frames
    px.PxApp(px.PxCanvas2D(0, 0)).run(frames=2)
    """)


def test_another_thread_may_edit_in_turn_but_not_draw(run):
    run("""
    canvas, target = scene("a"), px.PxOffscreen(64, 32)
    window = pyglet.window.Window(64, 32)
    assert shows(window, canvas, "a")
    for call in (canvas.draw, target.read, lambda: px.PxOffscreen(4, 4), lambda: px.PxApp(canvas).run(frames=1)):
        assert "thread" in on_a_thread(call)
    assert on_a_thread(lambda: (setattr(canvas.find("label"), "text", "b"), canvas.layout())) == "done"
    assert shows(window, canvas, "b")
    window.close()
    assert "thread" in on_a_thread(canvas.draw)  # with no context current, it must not take the hidden one
    assert target.render(canvas).any() and on_a_thread(target.close) == "done" and expected("b").any()
    """)


def test_a_thread_does_not_inherit_the_context_of_one_that_has_ended(run):
    run("""
    assert on_a_thread(lambda: expected("a")) == "done"
    assert all("thread" in on_a_thread(lambda: expected("a")) for _ in range(5))
    assert shows(pyglet.window.Window(64, 32), scene("b"), "b")
    """)
