"""Input through windows: pyglet's own dispatch, and real X events from xdotool. Run as a program, it is the game."""

import gc
import importlib.util
import json
import subprocess
import sys
import time

import pytest
from pyglet.event import EventDispatcher

import pxengine as px

LEFT, TAB, ESCAPE, T, SHIFT, CTRL, COMMAND = 0xFF51, 0xFF09, 0xFF1B, ord("t"), 1, 2, 64


def build(log):
    canvas = px.PxCanvas2D(300, 200)
    common = {"size": (60, 40), "interactive": True, "focusable": True}
    corner = canvas.root.add(px.PxRectNode(name="corner", dock="bottom-right", color="red", cursor="hand", **common))
    field = canvas.root.add(px.PxRectNode(name="field", position=(20, 20), **common))
    dialog = canvas.root.add(px.PxRectNode(name="dialog", dock="center", visible=False, **common))
    for name in ("click", "double_click", "cancel", "drop", "wheel"):
        for node in (corner, field, dialog):
            node.on(name, lambda e: log.append(f"{e.target.name}:{e.type}{e.dy or ''}"))
    field.drag_payload = "ink"
    field.on("text", lambda e: log.append(e.text) or True)

    @field.on("key_down")
    def edit(e):
        if e.key in ("left", "backspace", "home"):
            log.append("ctrl+" * e.ctrl + "shift+" * e.shift + e.key + " again" * e.repeat)
            return True

    return canvas


@pytest.fixture
def game():
    from pxengine.gpu import platform

    window, log = platform.open_window(300, 200, visible=False), []
    window._enable_event_queue = False  # as under pyglet.app.run
    canvas = build(log)
    canvas.attach(window)
    window.push_handlers(
        on_mouse_press=lambda *_: log.append("game:press"),
        on_key_press=lambda *_: log.append("game:key"),
        on_close=lambda: log.append("game:close") or True,
    )
    yield canvas, window.dispatch_event, log
    canvas.detach()
    window.close()


def test_the_ui_comes_before_later_handlers_until_it_is_detached(game):
    canvas, send, log = game
    for x, y in ((290, 10), (150, 100)):
        send("on_mouse_press", x, y, 1, 0)
        send("on_mouse_release", x, y, 1, 0)
    canvas.detach()
    send("on_mouse_press", 290, 10, 1, 0)
    assert log == ["corner:click", "game:press", "game:press"]


def test_the_last_canvas_attached_is_first_and_a_dropped_one_lets_go(game):
    canvas, send, log = game
    top = px.PxCanvas2D()
    top.root.interactive = True
    top.attach(canvas._attachment.host.window)
    assert send("on_mouse_scroll", 290, 10, 0, 1) and log == []
    del top
    gc.collect()
    assert send("on_mouse_scroll", 290, 10, 0, 1) and log == ["corner:wheel1.0"]


def test_a_held_editing_key_repeats_without_doubling_its_press(game):
    canvas, send, log = game
    canvas.find("field").focus()
    send("on_key_press", LEFT, CTRL | SHIFT)
    for _ in range(3):
        send("on_text_motion_select", 2)
    send("on_key_release", LEFT, 0)
    send("on_text", "\r")
    assert log == ["ctrl+shift+left", "ctrl+shift+left again", "ctrl+shift+left again"]


def test_a_hotkey_that_focuses_a_field_is_not_typed_into_it(game):
    canvas, send, log = game
    canvas.root.on("key_down", lambda e: canvas.input.focused is None and canvas.find("field").focus())
    for _ in range(2):
        send("on_key_press", T, 0)
        send("on_text", "t")
        send("on_key_release", T, 0)
    assert log == ["game:key", "t"]


def test_macos_chords_are_spelled_as_elsewhere(game, monkeypatch):
    canvas, send, log = game
    canvas.find("field").focus()
    canvas.find("field").on("key_down", lambda e: e.key == "c" and e.ctrl and (log.append("copy") or True))
    monkeypatch.setattr(sys, "platform", "darwin")
    for symbol, modifiers in ((ord("c"), COMMAND), (LEFT, 4), (LEFT, COMMAND)):
        send("on_key_press", symbol, modifiers)
        send("on_key_release", symbol, modifiers)
    monkeypatch.undo()
    assert log == ["copy", "ctrl+left", "home"]


def test_losing_the_window_s_focus_ends_a_press(game):
    canvas, send, log = game
    send("on_mouse_press", 290, 10, 1, 0)
    send("on_deactivate")
    assert not canvas.find("corner").pressed
    send("on_mouse_release", 290, 10, 1, 0)
    assert log == []


def play_by_pad():
    """pyglet's own Controller over a made-up device. Its input package needs a display."""
    from pyglet.input.base import AbsoluteAxis, Button, Controller, Device
    from pyglet.input.controller import Relation

    class Pad(Device):
        controls = (Button("a"), Button("b"), Button("down"), AbsoluteAxis("y", -100, 100))

        def get_controls(self):
            return list(self.controls)

    class Manager(EventDispatcher):
        event_types = ("on_connect", "on_disconnect")

        def get_controllers(self):
            return []

    mapping = {name: Relation("button", i) for i, name in enumerate(("a", "b", "dpdown"))}
    controller = Controller(Pad(None, "pad"), {**mapping, "lefty": Relation("axis", 0), "name": "pad", "guid": "0"})
    log, manager, (a, b, down, y) = [], Manager(), Pad.controls
    canvas = build(log)
    window = px.PxApp(canvas, controllers=manager).window
    manager.dispatch_event("on_connect", controller)
    controller.push_handlers(on_button_press=lambda _, button: log.append(f"game:{button}"))

    def tap(control, value=1):
        control.value, control.value = value, 0

    tap(a), tap(down), tap(a), tap(y, -100), tap(a)
    canvas.input.open_modal(canvas.find("dialog"))
    tap(b), tap(b)
    assert log == ["game:a", "corner:click", "field:click", "dialog:cancel", "field:cancel", "game:b"]
    y.value = 100
    manager.dispatch_event("on_disconnect", controller)
    canvas.find("field").focus()
    canvas.update(1)
    assert canvas.find("field").focused
    with pytest.raises(TypeError, match="controllers"):
        canvas.attach(window, controllers=["pad"])
    print("played")


def run_on_x(*arguments, dpi=96):
    from tests.support import xvfb

    with xvfb(dpi=dpi) as environment:
        command = [sys.executable, __file__, str(dpi), *arguments]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_controllers_drive_it_without_a_pointer():
    assert run_on_x() == "played\n"


def play(host, mode):
    """Run a real event loop, and act as the user from a generator, a few frames a step."""
    import pyglet

    log, found = [], {}
    if host == "arcade":
        import arcade
    if mode != "default":
        pyglet.options["dpi_scaling"] = mode
    canvas = build(log)
    if host == "arcade":
        window = arcade.Window(300, 200, resizable=True, antialiasing=False)
        canvas.attach(window)

        class Level(arcade.View):
            def on_mouse_press(self, *_):
                log.append("game:press")
                return True

            def on_draw(self):
                canvas.draw()

        window.show_view(Level())
        canvas.find("corner").on("pointer_down", lambda e: window.show_view(Level()))
    else:
        app = px.PxApp(canvas, max_fps=200)
        window = app.window
        window.push_handlers(on_mouse_press=lambda *_: log.append("game:press"))

    def xdo(*words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=20)

    def to(x, y):
        """The device pixel that holds a canvas point."""
        ratio = found["ratio"] = window.get_framebuffer_size()[0] / canvas.size.x
        return "mousemove", "--window", window._window, int(x * ratio), int(y * ratio)

    def user():
        yield xdo("windowfocus", window._window)
        yield xdo(*to(250, 170), "click", 1, "click", 1, "click", 5, *to(150, 100), "click", 1)
        yield xdo(*to(30, 30), "mousedown", 1, *to(100, 100), *to(250, 170), "mouseup", 1)
        found["cursor"] = type(window._mouse_cursor).__name__
        yield xdo("type", "Hi")
        yield xdo("key", "ctrl+shift+Left", "Tab", "space", "shift+Tab", "Down", "Return")
        canvas.input.open_modal(canvas.find("dialog"))
        yield xdo("key", "Escape")
        ratio = found["ratio"]
        yield xdo("windowsize", window._window, int(400 * ratio), int(300 * ratio))
        yield xdo(*to(250, 170), "click", 1, *to(339, 280), "click", 1, *to(340, 299), "click", 1)
        canvas.input.clipboard = "é שלום 🙂"
        found.update(size=canvas.size, clipboard=window.get_clipboard_text(), log=list(log))
        canvas.find("field").focus()
        yield xdo("keydown", "BackSpace", "sleep", 0.9, "keyup", "BackSpace")
        found["held"] = log[len(found["log"]) :]
        print(json.dumps(found), flush=True)
        yield xdo("key", "Escape")
        yield
        sys.exit("Escape did not close the window")

    steps, due = user(), [time.monotonic() + 0.1, 3]

    def step(dt):
        due[1] -= 1
        if due[1] < 0 and time.monotonic() > due[0]:
            next(steps)
            due[:] = time.monotonic() + 0.08, 3

    if host == "arcade":  # its windows don't close on Escape
        window.on_key_press = lambda symbol, _: symbol == ESCAPE and arcade.exit()
        pyglet.clock.schedule_interval(step, 0.01)
        arcade.run()
    else:
        app.run(step)


@pytest.mark.parametrize(
    ("host", "mode", "ratio"),
    [("app", "default", 2), ("app", "scaled", 2), ("arcade", "default", 1)],
)
def test_real_events_from_x(host, mode, ratio):
    from tests.support import program, unavailable

    program("xdotool")
    if host == "arcade" and not importlib.util.find_spec("arcade"):  # importing it would change pyglet's options here
        unavailable("the Python package arcade is not installed")
    output = run_on_x(host, mode, dpi=96 * ratio)
    assert output, "Escape in the modal closed the window"
    found = json.loads(output)
    assert found["log"] == [
        *("corner:click", "corner:click", "corner:double_click", "corner:wheel-1.0", "game:press", "corner:drop"),
        *("H", "i", "ctrl+shift+left", "corner:click", "corner:click", "dialog:cancel"),
        *("game:press", "game:press", "corner:click"),
    ]
    assert (found["ratio"], found["size"], found["clipboard"]) == (ratio, [400, 300], "é שלום 🙂")
    assert found["cursor"] == "XlibMouseCursor"
    assert (found["held"][0], set(found["held"][1:])) == ("backspace", {"backspace again"})


def set_dpi(dpi):
    """Set Xft.dpi, which is where pyglet reads the scale, as `xrdb` would."""
    import ctypes as c

    x11, text = c.CDLL("libX11.so.6"), f"Xft.dpi:\t{dpi}\n".encode()
    x11.XOpenDisplay.restype, x11.XDefaultRootWindow.restype = c.c_void_p, c.c_ulong
    display = c.c_void_p(x11.XOpenDisplay(None))
    root, resource_manager, string = map(c.c_ulong, (x11.XDefaultRootWindow(display), 23, 31))
    x11.XChangeProperty(display, root, resource_manager, string, 8, 0, text, len(text))
    x11.XCloseDisplay(display)


if __name__ == "__main__":
    set_dpi(sys.argv[1])
    play(*sys.argv[2:]) if sys.argv[2:] else play_by_pad()
