"""A window that shows one canvas."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.color import Color, parse_color, premultiplied
from pxengine.core.errors import PxError
from pxengine.gpu import context as gpu
from pxengine.gpu import framebuffer, platform
from pxengine.hosts.drawable import BACKGROUND, Drawable, check_canvas
from pxengine.hosts.pyglet_controllers import sources

# Seconds between the updates of a still window, which has no vsync to wait for: at first, and after a second.
_NAP, _SLEEP = 1 / 60, 1 / 20


class PxApp:
    """Opens a window of the canvas's size, and updates and draws the canvas until it is closed.

    `max_fps` caps the frame rate where `vsync` is off or not honoured; None leaves it free. `controllers` is as in
    `PxCanvas2D.attach`. Escape closes the window unless the UI uses it, or `quit_on_escape` is False. With
    `redraw="on-change"`, a frame that would look like the last is updated but not drawn, and the program sleeps.
    `screen_reader` gives the window a `PxScreenReader`.
    """

    def __init__(
        self,
        canvas: Drawable,
        title: str = "pxengine",
        *,
        background: Color = BACKGROUND,
        resizable: bool = True,
        fullscreen: bool = False,
        vsync: bool = True,
        max_fps: float | None = None,
        controllers: Any = True,
        quit_on_escape: bool = True,
        redraw: str = "always",
        screen_reader: bool = False,
    ) -> None:
        check_canvas(canvas)
        self._canvas, self._background = canvas, parse_color(background, "background")
        self._options = {
            "caption": check.string("title", title),
            "resizable": check.flag("resizable", resizable),
            "vsync": check.flag("vsync", vsync),
        }
        self._quit_on_escape = check.flag("quit_on_escape", quit_on_escape)
        self._fullscreen = check.flag("fullscreen", fullscreen)
        self._interval = None if max_fps is None else 1 / check.positive("max_fps", max_fps)
        if not isinstance(controllers, bool):
            sources(controllers)  # refuses a bad one now
        self._controllers = controllers
        self._lazy = check.choice("redraw", redraw, ("always", "on-change")) == "on-change"
        self._shown: int | None = None  # which of the canvas's draws the window shows, if that is known
        self._shown_at = 0.0
        self._speaks = check.flag("screen_reader", screen_reader)
        self._reader: Any = None
        self._window: Any = None
        self._running = False

    @property
    def canvas(self) -> Any:
        """The canvas that is shown."""
        return self._canvas

    @property
    def window(self) -> Any:
        """The pyglet window, opened on first use. Push your own event handlers on it."""
        if threading.current_thread() is not threading.main_thread():  # pyglet's loop would take others' contexts
            raise PxError("a PxApp must be used on the main thread")
        platform.refuse_if_forked()
        if self._window is None:
            _prefer_logical_pixels()
            width, height = (max(1, round(side)) for side in self._canvas.size)
            self._window = self._open_window(width, height)
            if self._fullscreen:
                self._window.set_fullscreen(True)
            # While Windows drags the window, pyglet calls this too, and would show a buffer that we have not drawn.
            self._window.draw = lambda dt: None
            self._window.push_handlers(on_close=self._closing)
            self._window.push_handlers(on_expose=self._damaged, on_resize=self._damaged, on_scale=self._damaged)
            self._damaged()
            self._canvas.attach(self._window, controllers=self._controllers)
            if not self._quit_on_escape:  # pyglet's own handler is what closes it
                self._window.on_key_press = lambda symbol, modifiers: None
        return self._window

    def _open_window(self, width: int, height: int) -> Any:
        if not self._speaks:
            return platform.open_window(width, height, **self._options)
        from pxengine.hosts.screen_reader import PxScreenReader  # it loads the widgets

        window = platform.open_window(width, height, visible=False, **self._options)
        handle = window._nswindow.ptr.value if hasattr(window, "_nswindow") else getattr(window, "_hwnd", None)
        try:
            self._reader = reader = PxScreenReader(self._canvas, window.caption, handle=handle)
        except BaseException:
            window.close()
            raise
        window.push_handlers(
            on_activate=lambda: reader.set_window_focus(True), on_deactivate=lambda: reader.set_window_focus(False)
        )
        window.set_visible(True)
        return window

    def run(self, update: Callable[[float], object] | None = None, *, frames: int | None = None) -> None:
        """Show the window until it is closed, `stop` is called or `frames` have passed; then close it.

        `update(dt)` is called before each frame.
        """
        check.optional(check.function)("update", update)
        left = None if frames is None else check.integer("frames", frames, 1)
        if left is None and not platform.has_display():
            raise PxError("there is no display to open a window on; draw with PxOffscreen, or pass frames=")
        window = self.window
        import pyglet.app
        import pyglet.clock

        errors: list[BaseException] = []

        def frame(dt: float) -> None:
            try:
                step(dt)
            except BaseException as error:  # while the window is dragged or resized, this runs in a C callback
                errors.append(error)
                self.stop()

        def step(dt: float) -> None:
            nonlocal left
            if self._running and update is not None:
                update(dt)
            if self._running:
                self._canvas.update(dt)
            if self._running:
                self._present(window)
                left = None if left is None else left - 1
            if left == 0 or window.context is None:
                self.stop()

        if self._interval is None:
            pyglet.clock.schedule(frame)
        else:
            pyglet.clock.schedule_interval(frame, self._interval)
        self._running = True
        queueing = type(window)._enable_event_queue
        try:
            pyglet.app.run(None)
        finally:
            # The loop turns it off, and the next headless window would fail.
            type(window)._enable_event_queue = queueing
            pyglet.clock.unschedule(frame)
            self._running, self._window = False, None
            self._canvas.detach()
            if self._reader is not None:
                self._reader.close()
            window.close()
        if errors:
            raise errors[0]

    def stop(self) -> None:
        """Make `run` return after this frame."""
        if self._running:
            import pyglet.app

            self._running = False
            pyglet.app.exit()

    def screenshot(self) -> Array:
        """Draw the canvas now and return the window's pixels: (height, width, 4) uint8, top row first."""
        self._draw()
        pixels = framebuffer.read_pixels(gpu.current(), *self.window.get_framebuffer_size())[::-1].copy()
        pixels[..., 3] = 255
        return pixels

    def _present(self, window: Any) -> None:
        if self._lazy and self._shown == self._canvas.px_draws and not self._canvas.needs_draw:
            if self._interval is None:
                time.sleep(_NAP if time.monotonic() < self._shown_at + 1 else _SLEEP)
            return
        self._draw()
        window.flip()
        if self._lazy:
            self._shown, self._shown_at = self._canvas.px_draws, time.monotonic()

    def _damaged(self, *_: object) -> None:
        self._shown = None

    def _draw(self) -> None:
        window = self.window
        if window.context is not None:
            window.switch_to()
            framebuffer.clear(gpu.current(), premultiplied(self._background))
            if getattr(self._canvas, "px_meshes", None):
                framebuffer.clear_depth(gpu.current())
            self._canvas.draw()

    def _closing(self) -> bool:
        self.stop()
        return True


def _prefer_logical_pixels() -> None:
    """Have the next window sized in logical pixels on a HiDPI screen, unless the program chose otherwise."""
    platform.load_gl()
    import pyglet.app

    if pyglet.options["dpi_scaling"] == "platform" and not pyglet.app.windows:
        pyglet.options["dpi_scaling"] = "stretch"
