"""A canvas's tie to a pyglet or arcade window: its size, its DPI and its coordinates."""

from __future__ import annotations

import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pxengine.gpu.context import current
from pxengine.gpu.state import Retargeted


class Attachment:
    """Calls `resize` with the window's size in logical pixels whenever that may have changed."""

    def __init__(self, window: Any, resize: Callable[[float, float], None]) -> None:
        if not all(hasattr(window, name) for name in ("get_size", "get_framebuffer_size", "push_handlers")):
            raise TypeError(f"window must be a pyglet or arcade window, not {reprlib.repr(window)}")
        self.window, self._resize = window, resize
        window.push_handlers(on_resize=self._changed, on_scale=self._changed)
        self.refresh()

    def close(self) -> None:
        self.window.remove_handler("on_resize", self._changed)
        self.window.remove_handler("on_scale", self._changed)

    def _changed(self, *_: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Read the size again: a handler above ours may have swallowed the event."""
        if self.window.context is not None:
            width, height = self.window.get_size()
            units = self.units_per_pixel()
            self._resize(width / units, height / units)

    def units_per_pixel(self) -> float:
        """Units of `get_size()` and of mouse events in a logical pixel: above 1 where pyglet enlarged the window."""
        import pyglet

        mode = pyglet.options["dpi_scaling"]
        enlarged = mode == "scaled" or (sys.platform == "darwin" and mode != "stretch")
        return float(self.window.scale) if enlarged else 1.0

    def from_window(self, points: Any) -> Any:
        """Complex points of the window, y up, on the canvas."""
        return (points.conjugate() + 1j * self.window.get_size()[1]) / self.units_per_pixel()

    def to_window(self, points: Any) -> Any:
        return points.conjugate() * self.units_per_pixel() + 1j * self.window.get_size()[1]


@contextmanager
def whole_window(window: Any) -> Iterator[None]:
    """While drawing to `window` itself, use all of it, whatever viewport the host's camera has set."""
    if window is None or window.context is None or window.context is not (context := current()).native:
        yield
        return
    gl, full = context.gl, [0, 0, *window.get_framebuffer_size()]
    if context.get(gl.GL_DRAW_FRAMEBUFFER_BINDING) or context.get4(gl.GL_VIEWPORT) == full:
        yield
        return
    with Retargeted(context):
        gl.glViewport(*full)
        yield
