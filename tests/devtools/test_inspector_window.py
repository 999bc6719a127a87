"""The inspector in real windows, driven by xdotool. Run as a program, this is the game."""

import importlib.util
import json
import subprocess
import sys

import pytest

import pxengine as px


def play(host):
    import pyglet

    canvas, log, found = px.PxCanvas2D(700, 500), [], {}
    box = canvas.root.add(px.PxRectNode(position=(20, 20), size=(60, 40), color="red", name="box"))
    inspector = px.PxInspector(canvas)
    if host == "app":
        app = px.PxApp(canvas, max_fps=60)
        window = app.window
    else:
        if host == "arcade":
            import arcade

            window = arcade.Window(700, 500, antialiasing=False)
        else:
            window = pyglet.window.Window(700, 500)
        canvas.attach(window)
        window.push_handlers(on_draw=canvas.draw)
    window.push_handlers(on_mouse_press=lambda *_: log.append("press"), on_text=log.append)

    def xdo(*words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=20)

    def click(x, y):
        xdo("mousemove", "--window", window._window, int(x), int(y), "click", 1)

    def user():
        xdo("windowfocus", "--sync", window._window, "key", "F12")
        yield lambda: inspector.is_open and inspector._probe.timings.frames
        panel = inspector._probe.panel
        click(*panel.tools["Pick"].to_canvas((9, 9)))
        yield lambda: panel.picking
        click(40, 40)
        yield lambda: panel.properties.rows.count
        click(*panel.properties.rows.row(0).field.to_canvas((90, 9)))
        yield lambda: panel.properties.rows.row(0).field.selected_text == "box"
        xdo("type", "crate")
        xdo("key", "Return")
        yield lambda: box.name == "crate"
        window.switch_to()
        canvas.draw()
        pixel = pyglet.image.get_buffer_manager().get_color_buffer().get_region(600, 350, 1, 1)
        found["panel"] = list(pixel.get_image_data().get_bytes("RGB", 3))
        click(100, 300)
        xdo("type", "w")
        yield lambda: "w" in log
        xdo("key", "F12")
        yield lambda: not inspector.is_open

    steps, ready = user(), lambda: True

    def step(dt):
        nonlocal ready
        if ready is not None and ready() and (ready := next(steps, None)) is None:
            pyglet.app.exit()

    pyglet.clock.schedule_interval(step, 0.05)
    pyglet.clock.schedule_once(lambda dt: sys.exit(f"still waiting at line {steps.gi_frame.f_lineno}"), 40)
    app.run() if host == "app" else pyglet.app.run()
    print(json.dumps({"log": log, **found}))


@pytest.mark.parametrize("host", ["app", "pyglet", "arcade"])
def test_open_pick_edit_and_close(host):
    from tests.support import program, unavailable, xvfb

    program("xdotool")
    if host == "arcade" and importlib.util.find_spec("arcade") is None:
        unavailable("the Python package arcade is not installed")
    with xvfb() as environment:
        run = subprocess.run(
            [sys.executable, __file__, host], env=environment, capture_output=True, text=True, timeout=90
        )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == {"log": ["press", "w"], "panel": [0x15, 0x19, 0x25]}


if __name__ == "__main__":
    play(sys.argv[1])
