"""One player, in real windows of every library."""

import json

import numpy as np
import pytest

from tests.hosts.games import GAMES
from tests.hosts.xserver import run
from tests.support import program


def play(name, folder):
    state = json.loads(run(f"print(json.dumps(play({name!r}, {str(folder / name)!r})))"))
    return state, np.load(folder / f"{name}.npy").astype(int)


@pytest.fixture(scope="module")
def in_pyglet(tmp_path_factory):
    return play("Pyglet", tmp_path_factory.mktemp("pictures"))


def test_the_script_does_what_a_player_would_expect(in_pyglet):
    state, picture = in_pyglet
    assert state == {
        "cursor": "text", "typed": "world Hello,", "clipboard": "world", "round trip": "é שלום 🙂", "text": "ok",
        "slider": state["slider"], "scroll": state["scroll"], "clicks": 3, "size": [400, 300],
        "heard": state["heard"],
    }  # fmt: skip
    assert state["heard"][:2] == ["press", "key"] and state["heard"].count("press") == 2  # and the modifiers
    assert 0.7 < state["slider"] < 0.85 and state["scroll"] > 10
    assert picture.shape == (300, 400, 3) and np.abs(picture[40, 250] - (128, 64, 51)).max() <= 1


@pytest.mark.parametrize("name", [name for name in GAMES if name != "Pyglet"])
def test_the_same_script_leaves_the_same_state_and_picture(in_pyglet, name, tmp_path):
    state, picture = play(name, tmp_path)
    assert state == in_pyglet[0]
    assert np.abs(picture - in_pyglet[1]).max() <= 3  # a software window blends in two steps, each rounded


@pytest.mark.parametrize("name", ["Pyglet", "Pygame", "Glfw"])
def test_keys_have_their_place_and_shortcuts_work_in_other_layouts(name):
    program("setxkbmap")
    found = json.loads(
        run(f"print(json.dumps(keys_under({name!r}, dict(us=38, ru=38, de=38, fr=24))))", LC_ALL="C.UTF-8")
    )
    assert found == {
        "us": ["q@q", "y@y", "a@a", "semicolon@semicolon", "2@2", "a"],
        "ru": ["q@q", "y@y", "a@a", "semicolon@semicolon", "2@2", "ф"],
        "de": ["q@q", "z@y", "a@a", "semicolon@semicolon", "2@2", "a"],
        "fr": ["a@q", "y@y", "q@a", "m@semicolon", "2@2", "q"],
    }


@pytest.mark.parametrize("name", ["Pyglet", "Pygame", "PygameGl", "Glfw"])
def test_a_handler_that_exits_ends_the_program(name):
    source = f"""
    game = GAMES[{name!r}](canvas := form())
    canvas.find("ok").on_click = lambda: sys.exit(7)
    game.take_focus()
    with pytest.raises(SystemExit, match="7"):
        game.xdo("mousemove", 280, 220, "click", 1)
    """
    run(source)


@pytest.mark.parametrize("opengl", [False, True])
def test_a_scaled_pygame_window_shows_and_hits_in_the_same_place(opengl):
    source = f"""
    import pygame
    Pygame.flags, Pygame.opengl = pygame.SCALED, {opengl}
    game = Pygame(canvas := form())
    canvas.reference_size = SIZE if {opengl} else None
    game.take_focus()
    game.xdo("windowsize", game.id, 640, 480)
    game.run(0.3)
    game.xdo("mousemove", 560, 440, "click", 1, "mousemove", 470, 440, "click", 1)
    assert (canvas.root.size, canvas.find("ok").data, game.heard) == (SIZE, [1], ["press"]), (canvas.size, game.heard)
    picture, ratio = game.picture().astype(int), 2 if {opengl} else 1
    assert picture.shape[1] == 320 * ratio and np.abs(picture[40 * ratio, 250 * ratio] - (128, 64, 51)).max() <= 1
    """
    run(source)


@pytest.mark.parametrize("accelerated", ["0", "1"])
def test_a_software_window_really_shows_the_canvas(accelerated):
    """Read from the X server: SDL may show the surface through a GL context, which ours must not displace."""
    source = """
    from PIL import ImageGrab
    game = Pygame(canvas := form())
    game.take_focus()
    with px.PxOffscreen(*SIZE) as target:
        for color in ("red", "lime", "blue"):
            canvas.root.children[-1].color = color
            assert tuple(target.render(canvas)[40, 250]) == canvas.root.children[-1].color
            game.run()
            assert ImageGrab.grab().getpixel((250, 40))[:3] == canvas.root.children[-1].color[:3]
            game.pygame.display.set_mode(SIZE)  # a new window
            game.xdo("windowmove", game.pygame.display.get_wm_info()["window"], 0, 0)
    """
    run(source, SDL_FRAMEBUFFER_ACCELERATION=accelerated)


@pytest.mark.parametrize(
    ("name", "close"),
    [
        ("Pygame", "game.pygame.display.quit()"),
        ("PygameGl", "game.pygame.display.quit()"),
        ("PygameWindowGl", "game.window.destroy()"),
        ("Glfw", "game.glfw.destroy_window(game.window)"),
        ("Glfw", "game.glfw.terminate()"),
    ],
)
def test_a_closed_window_says_what_to_do_and_a_new_one_draws(name, close):
    source = f"""
    canvas, pictures = form(), []
    for _ in range(3):  # a new context often has the address of the last
        game = GAMES[{name!r}](canvas)
        pictures.append(game.picture())
        {close}
        canvas.update(0)
        with pytest.raises(px.PxError, match="open another"):
            canvas.draw()
    assert pictures[0][40, 250, 0] > 100 and all(np.array_equal(pictures[0], each) for each in pictures)
    """
    run(source)


def test_with_no_attach_the_current_context_is_used_and_kept():
    source = """
    import glfw
    canvas = form()
    games = [Glfw(canvas), Glfw(canvas)]
    canvas.detach()
    for game in games * 2:
        glfw.make_context_current(game.window)
        assert game.picture()[40, 250, 0] > 100
    target = px.PxOffscreen(*SIZE)
    assert target.render(canvas).any() and "pyglet.gl" not in sys.modules
    glfw.make_context_current(games[0].window)
    with pytest.raises(px.PxError, match="not current"):
        target.read()
    game = games[1]
    glfw.make_context_current(game.window)
    game.take_focus()
    game.xdo("mousemove", 280, 220, "click", 1)
    assert game.heard == ["press"] and not canvas.find("ok").data
    """
    run(source)


OLD_WINDOWS = {
    "pygame": "import pygame; window = pygame.display.set_mode(SIZE, pygame.OPENGL)",
    "software": "import pygame; window = pygame.display.set_mode(SIZE)",
    "glfw": "import glfw; glfw.init(); glfw.make_context_current(window := glfw.create_window(9, 9, '', None, None))",
    "pyglet": "window = px.PxApp(canvas).window",
}


@pytest.mark.parametrize("name", OLD_WINDOWS)
def test_without_opengl_33_each_host_says_how_to_get_it(name):
    source = f"""
    canvas = form()
    with pytest.raises(px.PxError, match="needs OpenGL 3.3.*apt install") as raised:
        {OLD_WINDOWS[name]}
        canvas.attach(window)
        canvas.draw()
    assert ("gl_set_attribute" in str(raised.value)) == {name in ("pygame", "glfw")}
    """
    run(source, MESA_GL_VERSION_OVERRIDE="2.1")


@pytest.mark.parametrize("name", ["Pyglet", "Pygame", "PygameGl", "Glfw"])
def test_a_lost_context_says_what_to_do_and_doing_that_works(name):
    """No test can reset a driver, so only its report is made up."""
    source = f"""
    from pxengine.gpu import context
    game = GAMES[{name!r}](canvas := form())
    before = game.picture()
    canvas.find("slider").value = 0.5
    (context.hidden() if {name == "Pygame"} else context.current()).gl.glGetGraphicsResetStatus = lambda: 0x8253
    with pytest.raises(px.PxError, match="lost.*open a new window"):
        canvas.draw()
    canvas.find("slider").value = 0
    assert np.array_equal(GAMES[{name!r}](canvas).picture(), before)
    """
    run(source)


def test_controllers_work_in_pygame():
    """SDL's own virtual joystick, plugged in after `attach`."""
    source = """
    import ctypes
    from pxengine.hosts.sdl import library
    game, sdl = Pygame(canvas := form()), library()
    game.take_focus()
    index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
    game.run()
    def tap(set, number, value=1):
        for level in (value, 0):
            set(pad, number, level); game.run(0)
    tap(sdl.SDL_JoystickSetVirtualButton, 12)
    assert canvas.input.focused.name == "field"
    tap(sdl.SDL_JoystickSetVirtualAxis, 1, 32000)
    assert canvas.input.focused.name == "slider"
    canvas.find("ok").focus()
    tap(sdl.SDL_JoystickSetVirtualButton, 0)
    assert canvas.find("ok").data == [1]
    sdl.SDL_JoystickSetVirtualButton(pad, 0, 1); game.run(0)
    assert canvas.find("ok").pressed
    sdl.SDL_JoystickDetachVirtual(index); game.run(0)
    assert not canvas.find("ok").pressed
    """
    run(source)


def test_glfw_s_gamepads_are_polled():
    source = """
    import glfw, types
    game, state = Glfw(canvas := form()), [None]
    glfw.joystick_is_gamepad, glfw.get_gamepad_state = lambda pad: pad == 3, lambda pad: state[0]
    def hold(button=None, down=0.0):
        state[0] = types.SimpleNamespace(buttons=[int(n == button) for n in range(15)], axes=[0.0, down])
        game.frame(0.01)
    hold(glfw.GAMEPAD_BUTTON_DPAD_DOWN), hold(), hold(down=1.0), hold()
    assert canvas.input.focused.name == "slider"
    canvas.find("ok").focus()
    hold(glfw.GAMEPAD_BUTTON_A), hold(glfw.GAMEPAD_BUTTON_A), hold()
    assert canvas.find("ok").data == [1]
    """
    run(source)
