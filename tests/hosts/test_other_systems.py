"""What pyglet sends on Windows and macOS, replayed as its source has it. test_windows.py sends the real messages."""

import sys
from types import SimpleNamespace

import pytest

import pxengine as px
from pxengine.gpu import platform

COMMAND, LCOMMAND = 64, 0xFFED


@pytest.fixture
def on(monkeypatch):
    """`on("win32")` gives a canvas with a field, and its window."""
    window, canvas = platform.open_window(300, 200, visible=False), px.PxCanvas2D()
    window._enable_event_queue = False  # as under pyglet.app.run
    canvas.root.add(px.PxTextField(name="field", position=(10, 10))).focus()
    canvas.attach(window)
    canvas.draw()

    def on(system):
        monkeypatch.setattr(sys, "platform", system)
        return canvas, window

    yield on
    monkeypatch.undo()
    canvas.detach()
    window.close()


def test_the_wheel_turns_where_the_pointer_is(on):
    canvas, window = on("win32")
    turned = []
    canvas.root.add(px.PxRectNode(position=(180, 80), size=(40, 40), interactive=True)).on("wheel", turned.append)
    window.dispatch_event("on_mouse_motion", 200, 100, 0, 0)
    window.dispatch_event("on_mouse_scroll", 300, 150, 0, 1)  # at 150%, in device pixels
    assert [event.position for event in turned] == [pytest.approx((200, 100))]


def test_the_halves_of_a_pair_are_typed_as_one_and_a_lone_half_not_at_all(on):
    canvas, window = on("win32")
    for unit in "a", "\ud83d", "\ude42", "\ud83d", "b", "\ude42":
        window.dispatch_event("on_text", unit)
    assert canvas.find("field").text == "a🙂b"


def test_the_clipboard_is_given_room_for_pairs(on):
    canvas, window = on("win32")
    copied = []
    window.set_clipboard_text = lambda text: copied.append(text.encode("utf-16-le", "surrogatepass")[: 2 * len(text)])
    canvas.input.clipboard = "🙂🙂!"
    assert copied[0].decode("utf-16-le") == "🙂🙂!"


@pytest.mark.parametrize("system", ["win32", "darwin"])
@pytest.mark.parametrize("then", [lambda canvas: canvas.update(0), px.PxCanvas2D.draw])
def test_what_a_handler_raises_in_a_c_callback_is_raised_once_in_the_game_s_loop(on, system, then):
    canvas, window = on(system)
    canvas.find("field").on_change = sys.exit
    assert window.dispatch_event("on_text", "7")
    with pytest.raises(SystemExit, match="7"):
        then(canvas)
    then(canvas)


def test_an_app_flips_only_what_it_has_drawn_while_its_window_is_dragged():
    import pyglet.app

    app, flips, frames = px.PxApp(px.PxCanvas2D(64, 64)), [], []
    app.window.flip = lambda: flips.append(len(frames))
    app.run(lambda dt: (frames.append(dt), pyglet.app.event_loop._redraw_windows(dt)), frames=3)
    assert flips == [1, 2, 3]


def test_macos_keys_with_no_symbol_go_by_their_place(on, monkeypatch):
    canvas, window = on("darwin")
    field, seen = canvas.find("field"), []
    field.text = "text"
    canvas.root.on("key_up", lambda event: seen.append((event.key, event.code)))
    place_of_a = SimpleNamespace(keyCode=lambda: 0, type=lambda: 10)
    monkeypatch.setattr(window, "_nswindow", SimpleNamespace(currentEvent=lambda: place_of_a), raising=False)
    window.dispatch_event("on_key_press", None, COMMAND)  # Command-Ф
    window.dispatch_event("on_key_release", None, COMMAND)
    assert (field.selected_text, seen) == ("text", [("a", "a")])
    place_of_a.keyCode = lambda: 93  # a key that US keyboards lack
    window.dispatch_event("on_key_press", None, 0)
    window.dispatch_event("on_text", "¥")
    assert field.text == "¥"


def test_keys_pressed_under_command_come_up_with_it(on):
    canvas, window = on("darwin")
    released = []
    canvas.root.on("key_up", lambda event: released.append(event.key))
    for symbol, modifiers in (ord("w"), 0), (LCOMMAND, COMMAND), (ord("c"), COMMAND):
        window.dispatch_event("on_key_press", symbol, modifiers)
    window.dispatch_event("on_key_release", LCOMMAND, 0)
    assert released == ["c", "lcommand"]


def test_a_window_at_125_percent_keeps_its_size(on, monkeypatch):
    import pyglet

    canvas, window = on("win32")
    monkeypatch.setattr(pyglet.options, "dpi_scaling", "stretch")
    monkeypatch.setattr(type(window), "scale", 1.25)
    window.get_size, window.get_framebuffer_size = lambda: (800, 449), lambda: (1000, 562)
    canvas.layout()
    assert canvas.size == (800, 450)
