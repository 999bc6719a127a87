"""A canvas's tie to a window: its size, its coordinates, its cursor and its caret."""

from __future__ import annotations

import reprlib
import sys
from collections.abc import Callable
from typing import Any

from pxengine.core.errors import PxError
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.hosts.host import Box, Drawing, PxHost
from pxengine.input.router import PxInput

_NOWHERE = (-1e9, -1e9)


def host_for(window: Any, controllers: Any) -> PxHost:
    """The host for an argument of `attach`. A library is imported only if the window is one of its own."""
    if isinstance(window, PxHost):
        return window
    if all(hasattr(window, name) for name in ("get_size", "get_framebuffer_size", "push_handlers")):
        from pxengine.hosts.pyglet_host import PygletHost

        return PygletHost(window, controllers)
    pygame = sys.modules.get("pygame")
    if pygame and isinstance(window, (pygame.Surface, getattr(pygame, "Window", ()))):
        from pxengine.hosts.pygame_host import PygameHost

        return PygameHost(window, controllers)
    if type(window).__name__ == "LP__GLFWwindow" and window:
        from pxengine.hosts.glfw_host import GlfwHost

        return GlfwHost(window, controllers)
    raise TypeError(
        "window must be a pyglet or arcade window, a pygame surface or window, a GLFW window or a PxHost, "
        f"not {reprlib.repr(window)}"
    )


class Attachment:
    """`resize` hears the window's size in logical pixels. `locate` finds a window's point on the canvas, or None."""

    def __init__(
        self,
        host: PxHost,
        target: PxInput,
        resize: Callable[[float, float], None],
        locate: Callable[[tuple[float, float]], Any],
    ) -> None:
        if host.px_link is not None:
            raise PxError("this host has a canvas already; give each canvas a host of its own")
        self.host, self.input, self._resize, self._locate = host, target, resize, locate
        self.error: BaseException | None = None  # from a handler, yet to be raised
        self._cursor: str | None = None
        self._caret: Box | None = None
        self.refresh()
        host.px_link, target.px_host = self, host

    def close(self) -> None:
        self._show(None, None)
        self.host.on_detach()
        self.host.px_link = self.input.px_host = None
        self.input.release_all()

    def refresh(self) -> None:
        """Read the size again: the game may have swallowed the event."""
        (width, height), scale = self.host.get_size(), self.host.get_scale()
        self._resize(float(round(width / scale)), float(round(height / scale)))  # at 125%, 450 comes back as 449.6

    def update(self, dt: float) -> None:
        """The window's part of each update and draw."""
        error, self.error = self.error, None
        if error is not None:
            raise error
        self.host.on_update(dt)
        self.sync()

    def sync(self) -> None:
        """Tell the host of a new cursor or caret."""
        if self.host.px_link is self:  # a handler may have detached the canvas
            self._show(self.input.cursor, self._caret_in_window())

    def _show(self, cursor: str | None, caret: Box | None) -> None:
        if cursor != self._cursor:
            self._cursor = cursor
            self.host.set_cursor(cursor)
        if caret != self._caret:
            self._caret = caret
            self.host.set_caret(caret)

    def _caret_in_window(self) -> Box | None:
        node = None if type(self.host).set_caret is PxHost.set_caret else self.input.focused
        ends = getattr(node, "px_caret_ends", lambda: None)()
        if ends is None or node is None or node.canvas is None:
            return None
        (left, right), (top, bottom) = map(sorted, zip(*map(node.canvas.to_window, ends), strict=True))
        return (left, top, max(right - left, 1.0), bottom - top) if left <= right else None  # NaN behind a camera

    def draw(self, drawing: Drawing) -> None:
        if Framebuffer.in_use:
            drawing.paint()
        else:
            self.refresh()
            self.host.px_present(drawing)

    def send_pointer(self, call: Callable[..., bool], position: Any, *args: Any, **keywords: Any) -> bool:
        point = self._locate(position)
        if point is None:  # it missed a canvas in 3D, yet a press or release there still counts
            if call == self.input.pointer_move:
                if not keywords.get("pointer"):
                    self.input.pointer_leave()
                self.sync()
                return self.input.captured is not None
            pointer = self.input.px_pointers.active
            point = pointer.position if pointer.drag and pointer.drag.payload is None else _NOWHERE
        used = call(point, *args, **keywords)
        self.sync()
        return used

    def upwards(self, point: complex) -> complex:
        """A point of the window with y up, whichever way it counts; and the inverse."""
        return point if self.host.y_up else complex(self._flipped(point))

    def from_window(self, points: Any) -> Any:
        """Complex points of the window, on the canvas."""
        return (self._flipped(points) if self.host.y_up else points) / self.host.get_scale()

    def to_window(self, points: Any) -> Any:
        points = points * self.host.get_scale()
        return self._flipped(points) if self.host.y_up else points

    def _flipped(self, points: Any) -> Any:
        return points.conjugate() + 1j * self.host.get_size()[1]
