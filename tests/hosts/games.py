"""The same small game in each kind of window, and a player at the X server. Tests run this in a process of its own."""

import subprocess
import sys
import time

import numpy as np

import pxengine as px

TITLE = "the game"
SIZE = (320, 240)


class Game:
    """`frame` runs one frame; `heard` lists the presses that the UI left to the game."""

    def __init__(self, canvas):
        self.canvas, self.heard = canvas, []

    def run(self, seconds=0.1):
        """For that long, and four frames at least."""
        frames, start = 0, time.monotonic()
        while frames < 4 or time.monotonic() < start + seconds:
            self.frame(1 / 60)
            frames += 1
            time.sleep(0.005)

    def xdo(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)
        self.run()

    def take_focus(self):
        self.run()
        self.xdo("windowmove", self.id, 0, 0, "windowfocus", self.id, "mousemove", 1, 1)
        self.run(0.4)  # SDL waits before it believes a focus event, and drops a click that comes with one

    def picture(self):
        from pxengine.gpu import context, framebuffer

        self.paint()
        gpu = context.current()
        return framebuffer.read_pixels(gpu, *self.pixel_size())[::-1, :, :3]


class Pyglet(Game):
    def open(self):
        import pyglet

        return pyglet.window.Window(*SIZE, TITLE, resizable=True)

    def __init__(self, canvas):
        super().__init__(canvas)
        self.window = self.open()
        self.id, self.pixel_size = getattr(self.window, "_window", None), self.window.get_framebuffer_size
        self.window.push_handlers(on_mouse_press=lambda *_: self.heard.append("press"))
        self.window.push_handlers(on_key_press=lambda *_: self.heard.append("key"))
        canvas.attach(self.window)

    def paint(self):
        from pyglet import gl

        gl.glClearColor(0, 0, 0.4, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self.canvas.draw()

    def frame(self, dt):
        self.window.dispatch_events()
        self.canvas.update(dt)
        self.paint()
        self.window.flip()


class Arcade(Pyglet):
    def open(self):
        import arcade

        return arcade.Window(*SIZE, TITLE, resizable=True, antialiasing=False)


class Pygame(Game):
    opengl, flags = False, 0

    def __init__(self, canvas):
        import pygame

        super().__init__(canvas)
        self.pygame = pygame
        pygame.display.init()
        pygame.display.set_caption(TITLE)
        self.open()
        canvas.attach(self.window)

    def open(self):
        pygame = self.pygame
        kind = pygame.OPENGL | pygame.DOUBLEBUF if self.opengl else 0
        self.window = pygame.display.set_mode(SIZE, pygame.RESIZABLE | kind | self.flags)
        self.id, self.pixel_size = pygame.display.get_wm_info()["window"], pygame.display.get_window_size
        self.flip, self.screen = pygame.display.flip, pygame.display.get_surface

    def paint(self):
        if self.opengl:
            from pxengine.gpu import context, framebuffer

            framebuffer.clear(context.current(), (0, 0, 0.4, 1))
        else:
            self.screen().fill((0, 0, 102))
        self.canvas.draw()

    def frame(self, dt):
        names = {self.pygame.MOUSEBUTTONDOWN: "press", self.pygame.KEYDOWN: "key"}
        for event in self.pygame.event.get():
            if not self.canvas.process_event(event) and event.type in names:
                self.heard.append(names[event.type])
        self.canvas.update(dt)
        self.paint()
        self.flip()

    def picture(self):
        if self.opengl:
            return super().picture()
        self.paint()
        return self.pygame.surfarray.array3d(self.screen()).swapaxes(0, 1)


class PygameGl(Pygame):
    opengl = True


class PygameWindow(Pygame):
    def open(self):
        self.window = window = self.pygame.Window(TITLE, SIZE, resizable=True, opengl=self.opengl, allow_high_dpi=True)
        self.flip, self.screen, self.pixel_size = window.flip, window.get_surface, lambda: window.size
        if not self.opengl:
            window.get_surface()
        self.id = window.handle


class PygameWindowGl(PygameWindow):
    opengl = True


class Glfw(Game):
    def __init__(self, canvas):
        import glfw
        import moderngl

        super().__init__(canvas)
        self.glfw = glfw
        assert glfw.init()
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        self.window = window = glfw.create_window(*SIZE, TITLE, None, None)
        glfw.make_context_current(window)
        self.gl, self.pixel_size = moderngl.create_context(), lambda: glfw.get_framebuffer_size(window)
        self.id = glfw.get_x11_window(window) if sys.platform == "linux" else None
        glfw.set_mouse_button_callback(window, lambda _, button, action, mods: action and self.heard.append("press"))
        glfw.set_key_callback(window, lambda _, key, scancode, action, mods: action and self.heard.append("key"))
        canvas.attach(window)

    def paint(self):
        from pxengine.gpu import context, framebuffer

        framebuffer.clear(context.current(), (0, 0, 0.4, 1))
        self.canvas.draw()
        assert self.gl.error == "GL_NO_ERROR"

    def frame(self, dt):
        self.glfw.poll_events()
        self.canvas.update(dt)
        self.paint()
        self.glfw.swap_buffers(self.window)


GAMES = {kind.__name__: kind for kind in (Pyglet, Arcade, Pygame, PygameGl, PygameWindow, PygameWindowGl, Glfw)}


def form():
    canvas = px.PxCanvas2D(*SIZE)
    clicks, rows = [], [px.PxLabel(f"Row {n}") for n in range(40)]
    canvas.root.children = (
        px.PxTextField(name="field", position=(10, 10), size=(200, 36)),
        px.PxSlider(name="slider", position=(10, 60), size=(200, 24)),
        px.PxScrollView(*rows, name="list", position=(10, 100), size=(120, 100)),
        px.PxButton(
            "OK", name="ok", dock="bottom-right", size=(80, 40), data=clicks, on_click=lambda: clicks.append(1)
        ),
        px.PxRectNode(position=(220, 10), size=(60, 60), radius=20, color="#ff800080"),
    )
    return canvas


def play(name, picture_file):
    """Click, drag, scroll, type, cut, paste and resize. Returns the state that this leaves."""
    game = GAMES[name](canvas := form())
    game.take_focus()
    xdo, found = game.xdo, {}
    xdo("mousemove", 280, 220, "click", 1, "mousemove", 180, 160, "click", 1, "key", "w")
    xdo("mousemove", 20, 72, "mousedown", 1, "mousemove", 100, 90, "mousemove", 160, 130, "mouseup", 1)
    xdo("mousemove", 40, 150, "click", 5, "click", 5, "click", 4)
    xdo("mousemove", 100, 28, "click", 1)
    found["cursor"] = canvas.input.cursor
    xdo("type", "Hello, world")
    xdo("key", "ctrl+shift+Left", "ctrl+x", "Home", "ctrl+v", "space", "End", "BackSpace")
    found["typed"], found["clipboard"] = canvas.find("field").text, canvas.input.clipboard
    canvas.input.clipboard = "é שלום 🙂"
    found["round trip"] = canvas.input.clipboard
    xdo("keydown", "BackSpace")
    deadline = time.monotonic() + 20
    while canvas.find("field").text and time.monotonic() < deadline:
        game.run()
    xdo("keyup", "BackSpace", "type", "ok")
    xdo("windowsize", game.id, 400, 300)
    game.run(0.3)
    xdo("mousemove", 280, 220, "click", 1, "mousemove", 360, 280, "click", 1)
    xdo("key", "shift+Tab", "Tab", "Return", "mousemove", 250, 150)
    canvas.update(5)
    np.save(picture_file, game.picture())
    state = {"text": canvas.find("field").text, "slider": round(canvas.find("slider").value, 2), "size": canvas.size}
    state |= {"scroll": round(canvas.find("list").scroll.y), "clicks": len(canvas.find("ok").data)}
    return found | state | {"heard": game.heard}


def keys_under(name, layouts):
    """For each layout: the names and codes of five keys, and what its Ctrl-A selects."""
    game, found, seen = GAMES[name](canvas := form()), {}, []
    canvas.root.on("key_down", lambda event: seen.append(f"{event.key}@{event.code}"))
    game.take_focus()
    game.xdo("key", "shift")
    for layout, key_of_a in layouts.items():
        subprocess.run(["setxkbmap", layout], check=True)
        game.xdo("key", "shift")
        canvas.input.focused = None
        seen.clear()
        game.xdo("key", 24, 29, 38, 47, 11)  # X's numbers for the keys marked Q, Y, A, ; and 2 in the US
        field = canvas.find("field")
        found[layout], field.text = list(seen), "some text"
        field.focus()
        game.xdo("keydown", 37, "key", key_of_a, "keyup", 37, "key", 38)
        found[layout].append(field.text)
    return found
