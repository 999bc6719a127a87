"""Windows' own messages, sent to a real window. `tools/dev.py wine` runs these on Linux."""

import ctypes
import sys

import pytest

import pxengine as px

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine")

KEY_DOWN, KEY_UP, CHAR, MOVE, PRESS, RELEASE = 0x100, 0x101, 0x102, 0x200, 0x201, 0x202


@pytest.fixture
def app():
    canvas = px.PxCanvas2D(300, 200)
    canvas.root.add(px.PxTextField(name="field", position=(10, 10))).focus()
    canvas.root.add(px.PxButton("Quit", position=(100, 100), size=(80, 40), on_click=lambda: sys.exit(7)))
    return px.PxApp(canvas, controllers=False)


def play(app, window, *messages):
    post, left = ctypes.WinDLL("user32").PostMessageW, list(messages)
    post.argtypes = [ctypes.c_size_t] * 4
    app.run(lambda dt: left and post(window, *left.pop(0)), frames=len(messages) + 3)


def test_a_quit_button_quits(app):
    at = 120 << 16 | 140
    with pytest.raises(SystemExit, match="7"):
        play(app, app.window._view_hwnd, (MOVE, 0, at), (PRESS, 1, at), (RELEASE, 0, at))


def test_an_emoji_is_typed_copied_and_pasted_whole(app):
    field = app.canvas.find("field")

    def copy_and_paste(text):
        app.canvas.input.clipboard = text * 3
        field.insert_text(app.canvas.input.clipboard)

    field.on_change = copy_and_paste
    play(app, app.window._hwnd, (CHAR, 0xD83D, 0), (CHAR, 0xDE42, 0))
    assert field.text == "🙂" * 4


def test_a_key_has_its_name_and_its_place(app):
    seen, place_of_y = [], 21 << 16
    app.canvas.root.on("key_up", lambda event: seen.append((event.key, event.code)))
    play(app, app.window._hwnd, (KEY_DOWN, ord("Z"), place_of_y), (KEY_UP, ord("Z"), place_of_y | 3 << 30))
    assert seen == [("z", "y")]
