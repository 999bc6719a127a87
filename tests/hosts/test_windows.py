"""Windows' own messages, sent to a real window. `tools/dev.py wine` runs these on Linux."""

import ctypes
import subprocess
import sys

import pytest

import pxengine as px
from tests.hosts.games import GAMES
from tests.hosts.xserver import PRELUDE
from tests.support import ROOT, needs, needs_xinput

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


@pytest.mark.parametrize("name", GAMES)
def test_each_library_s_window_shows_the_canvas_and_has_the_clipboard(name):
    needs("arcade", "pygame", "glfw", "moderngl")
    if name == "Arcade":
        needs_xinput()
    source = f"""
game = GAMES[{name!r}](canvas := form())
game.run()
with px.PxOffscreen(*SIZE) as target:
    assert np.abs(game.picture().astype(int) - target.render(form(), (0, 0, 102))[..., :3]).max() <= 3
canvas.input.clipboard = "\\xe9 \\U0001f642"
assert canvas.input.px_host.get_clipboard() == "\\xe9 \\U0001f642"
"""
    done = subprocess.run([sys.executable, "-c", PRELUDE + source], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
