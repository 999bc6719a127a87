"""A canvas's tie to a pyglet or arcade window: its size, its DPI and its coordinates."""

from __future__ import annotations

import reprlib
import sys
from collections.abc import Callable
from typing import Any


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
