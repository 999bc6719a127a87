"""The canvas in other people's windows. Each program runs in its own process, as pyglet's choices are for good."""

import importlib.util
import os
import subprocess
import sys
import textwrap

import pytest

from pxengine.gpu import context
from tests.support import ROOT, program, unavailable, xvfb

PRELUDE = """
import numpy as np, pxengine as px
canvas = px.PxCanvas2D(200, 100)
corner = canvas.root.add(px.PxRectNode(dock="bottom-right", size=(20, 10), color="lime"))
corner.add(px.PxTextNode("x", font_size=4, color="lime"))
corner.add(px.PxImageNode(np.full((3, 3, 3), (0, 255, 0), np.uint8)))

def grab(window):
    from pxengine.gpu import context, framebuffer
    return framebuffer.read_pixels(context.current(), *window.get_framebuffer_size())[::-1, :, :3]

def lime(pixels):
    rows, columns = (pixels[..., :3] == (0, 255, 0)).all(axis=2).nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
"""


@pytest.fixture(scope="module")
def display():
    with xvfb() as environment:
        yield environment


@pytest.fixture(scope="module")
def hidpi():
    with xvfb() as environment:
        subprocess.run([program("xrdb"), "-nocpp"], input="Xft.dpi: 192\n", text=True, env=environment, check=True)
        yield environment


def run(environment, source):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(source)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


HOSTS = {
    "pyglet": """
import pyglet
window, batch = pyglet.window.Window(200, 100), pyglet.graphics.Batch()
image = pyglet.image.CheckerImagePattern((255, 0, 0, 128), (0, 0, 255, 255)).create_image(31, 31)
things = [pyglet.sprite.Sprite(image, 5, 40, batch=batch), pyglet.text.Label("host", 50, 50, batch=batch),
          pyglet.shapes.Circle(100, 60, 20, color=(255, 255, 0, 100), batch=batch)]
host = batch.draw
""",
    "arcade": """
import arcade
window, sprites = arcade.Window(200, 100, antialiasing=False), arcade.SpriteList()
sprites.append(arcade.SpriteSolidColor(30, 30, 20, 50, (255, 0, 0, 128)))
label, camera = arcade.Text("host", 50, 50), arcade.Camera2D(viewport=arcade.LBWH(0, 20, 150, 80))
def host():
    sprites.draw(); label.draw(); arcade.draw_circle_filled(100, 60, 20, (255, 255, 0, 100))
""",
}


@pytest.mark.parametrize("name", HOSTS)
def test_the_hosts_own_drawing_is_unchanged(display, name):
    if importlib.util.find_spec(name) is None:
        unavailable(f"the Python package {name} is not installed")
    source = """
canvas.attach(window)
def frame(with_canvas):
    if "camera" in globals():
        window.default_camera.use()
    window.clear()
    if "camera" in globals():
        camera.use()
    host()
    if with_canvas:
        canvas.draw()
        with px.PxOffscreen(8, 8) as other:
            other.render(canvas, clear="red")
    host()
    return grab(window)
before, during, after = frame(False), frame(True), frame(False)
assert before.any() and (before == after).all() and lime(during) == (180, 90, 200, 100), lime(during)
during[90:, 180:] = before[90:, 180:]
assert (before == during).all()
"""
    run(display, HOSTS[name] + source)


def test_an_attached_canvas_follows_resizes_and_converts_points(display):
    source = """
    import pyglet, time
    window = pyglet.window.Window(300, 150, resizable=True)
    canvas.attach(window)
    assert canvas.size == (300, 150) and canvas.from_window((10, 20)) == (10, 130)
    assert canvas.to_window(np.array([[10, 130], [0, 0]])).tolist() == [[10, 20], [0, 150]]
    window.push_handlers(on_resize=lambda *size: True)
    window.set_size(400, 200)
    for _ in range(5):
        window.dispatch_events(); window.flip(); time.sleep(0.02)
    window.clear(); canvas.draw()
    assert canvas.size == (400, 200) and lime(grab(window)) == (380, 190, 400, 200)
    canvas.detach()
    window.set_size(100, 100); window.dispatch_events(); canvas.layout()
    assert canvas.size == (400, 200)
    """
    run(display, source)


@pytest.mark.parametrize(("mode", "sharpness"), [("platform", 1), ("real", 1), ("scaled", 2), ("stretch", 2)])
def test_hidpi_changes_sharpness_never_coordinates(hidpi, mode, sharpness):
    source = f"""
    import pyglet
    pyglet.options.dpi_scaling = {mode!r}
    window = pyglet.window.Window(200, 100)
    window.dispatch_events()
    canvas.attach(window)
    window.clear(); canvas.draw()
    assert canvas.size == (200, 100) and canvas.from_window((window.get_size()[0], 0)) == (200, 100)
    assert lime(grab(window)) == tuple({sharpness} * n for n in (180, 90, 200, 100)), lime(grab(window))
    """
    run(hidpi, source)


def test_an_offscreen_render_does_not_prevent_windows_and_windows_can_follow_each_other(hidpi):
    source = """
    from pxengine.gpu import context
    with px.PxOffscreen(200, 100) as target:
        counts = []
        for _ in range(3):
            app, steps = px.PxApp(canvas), []
            assert lime(app.screenshot()) == (360, 180, 400, 200)
            assert lime(target.render(canvas)) == (180, 90, 200, 100)
            app.run(steps.append, frames=3)
            assert len(steps) == 3
            counts.append(len(context._contexts))
    assert counts[1] == counts[2]
    app = px.PxApp(canvas)
    app.run(lambda dt: app.window.dispatch_event("on_close"))
    """
    run(hidpi, source)


def without_display(**more):
    environment = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "PYGLET_HEADLESS")}
    return {**environment, "PYTHONPATH": str(ROOT), **more}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_a_dead_display_means_offscreen_and_a_window_says_so():
    source = """
    with px.PxOffscreen(200, 100) as target:
        assert lime(target.render(canvas)) == (180, 90, 200, 100)
    try:
        px.PxApp(canvas).run()
    except px.PxError as error:
        print(error)
    """
    assert "PxOffscreen" in run(without_display(DISPLAY="not a display"), source)


@pytest.mark.skipif(sys.platform != "linux", reason="it uses Mesa's and libglvnd's switches")
@pytest.mark.parametrize(
    "fault", [{"MESA_GL_VERSION_OVERRIDE": "2.1"}, {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}]
)
def test_without_opengl_33_the_error_says_how_to_get_it(fault):
    if "MESA_GL_VERSION_OVERRIDE" in fault and "Mesa" not in context.current().gl.glGetString(0x1F02).decode():
        pytest.skip("only Mesa can pretend to be older")
    source = """
    try:
        px.PxOffscreen(8, 8)
    except px.PxError as error:
        print(error)
    """
    message = run(without_display(**fault), source)
    assert "needs OpenGL 3.3" in message and "apt install" in message


def test_frosted_glass_blurs_the_game_in_a_multisampled_window(display):
    source = """
    import pyglet
    window = pyglet.window.Window(200, 100, config=pyglet.gl.Config(sample_buffers=1, samples=4, double_buffer=True))
    canvas.attach(window, controllers=False)
    canvas.root.add(px.PxGroup(position=(50, 10), size=(100, 40), backdrop_blur=6))
    window.clear()
    pyglet.shapes.Rectangle(0, 0, 100, 100, color=(255, 0, 0)).draw()
    canvas.draw()
    red = grab(window)[..., 0]
    assert 110 < red[30, 100] < 135 and red[30, 60] == 255 and red[60, 99:101].tolist() == [255, 0], red[30]
    """
    run(display, source)
