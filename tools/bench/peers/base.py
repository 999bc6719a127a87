"""What every peer has in common."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from PIL import Image, ImageFont

from bench.scenes import Frame, H, Scene, W


class Peer:
    """A library under test. Each scene's method builds that scene, and returns the function that draws one frame."""

    renderer: str

    def __init__(self, font: str) -> None:
        self.font, self.face = font, ImageFont.truetype(font, 1000)
        self.family = self.face.getname()[0]

    def frame(self, scene: Scene, k: int) -> Frame:
        """Untimed: a frame's input, with its `rows` as this library takes them."""
        frame = scene.frame(k)
        if scene.kind == "rects":
            frame.rows = self.rows(frame)
        elif scene.kind == "chart":
            frame.rows = self.points(frame)
        elif scene.kind == "icons":
            frame.rows = frame.motion.tolist()
        return frame

    def rows(self, f: Frame) -> list[Any]:
        """Untimed: the rects' motion, as the plain values that this library takes."""
        return []

    def points(self, f: Frame) -> list[Any]:
        """Untimed: the chart's points, if this library takes a list of its own kind of point."""
        return []

    def begin(self) -> None:
        """Clear the picture."""

    def submit(self) -> None:
        """Send the frame to be drawn."""

    def finish(self) -> None:
        """Wait for the GPU."""

    def image(self) -> Image.Image:
        """The last frame."""
        raise NotImplementedError

    def mute(self) -> list[int] | None:
        """Make draw calls do nothing but add to the list returned. None if they can't be told from the rest."""
        return None


class GLPeer(Peer):
    """A hidden pyglet window; on Linux, an EGL context. PYGLET_HEADLESS_DEVICE picks the EGL device."""

    def __init__(self, font: str) -> None:
        super().__init__(font)
        import pyglet

        pyglet.options.headless, pyglet.options.debug_gl = sys.platform == "linux", False
        self.pg: Any = pyglet
        self.window = self.open()
        self.gl = self.pg.gl
        self.renderer = self.gl.gl_info.get_renderer()

    def open(self) -> Any:
        bits = dict.fromkeys(("red_size", "green_size", "blue_size", "alpha_size", "stencil_size"), 8)
        config = self.pg.gl.Config(major_version=3, minor_version=3, **bits)
        return self.pg.window.Window(W, H, config=config, vsync=False, visible=False)

    def begin(self) -> None:
        self.window.clear()

    def finish(self) -> None:
        self.gl.glFinish()

    def image(self) -> Image.Image:
        gl, data = self.gl, ctypes.create_string_buffer(W * H * 4)
        gl.glReadPixels(0, 0, W, H, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
        return Image.frombytes("RGBA", (W, H), data.raw, "raw", "RGBA", 0, -1)

    def mute(self) -> list[int] | None:
        calls: list[int] = []
        for name, module in list(sys.modules.items()):
            if name.startswith(("pyglet", "arcade")):  # each module has its own copy of the names
                for function in list(vars(module)):
                    if function.startswith(("glDrawArrays", "glDrawElements", "glDrawRange", "glMultiDraw")):
                        setattr(module, function, lambda *_: calls.append(1))
                    elif function == "glClear":
                        setattr(module, function, lambda *_: None)
        return calls
