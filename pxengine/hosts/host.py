"""What a canvas needs of a window."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol

from pxengine.core.errors import PxError
from pxengine.gpu import context as gpu
from pxengine.gpu import system
from pxengine.gpu.state import Retargeted
from pxengine.input.router import PxInput

Box = tuple[float, float, float, float]


class Drawing(NamedTuple):
    """One call of `canvas.draw`. A host either calls `paint`, or keeps a picture and mends it with the rest."""

    paint: Callable[[], object]  # lays the canvas out, and draws it into the current viewport
    damage: Callable[[bool], list[Box] | None]  # lays it out; see `Renderer.damage`
    repaint: Callable[[], object]  # after `damage`: draws it
    bounds: Callable[[], Box | None]  # after `damage`: left, top, right and bottom around all that shows, or None
    frosted: Callable[[], bool]  # after `damage`: whether it blurs what is behind it
    draws: int | None  # how often it has been drawn, anywhere; None if this picture is not worth keeping
    whole_window: bool  # False keeps the game's viewport


class Link(Protocol):
    """The canvas's side."""

    input: PxInput
    error: BaseException | None

    def send_pointer(self, call: Callable[..., bool], position: Any, *args: Any, **keywords: Any) -> bool: ...
    def refresh(self) -> None: ...
    def sync(self) -> None: ...


class PxHost:
    """Ties a canvas to a kind of window. Subclass it for your own, and give one to `canvas.attach`.

    Only `get_size` is required. Positions and sizes are in window units: those of the window's pointer events.
    """

    y_up = False
    """Whether window units count from the bottom."""
    px_link: Link | None = None

    def get_size(self) -> tuple[float, float]:
        """The window's width and height."""
        raise NotImplementedError(f"{type(self).__name__} must define get_size")

    def get_scale(self) -> float:
        """How many window units make a logical pixel of the canvas; 1 unless you override it."""
        return 1.0

    def get_framebuffer_size(self) -> tuple[int, int]:
        """The width and height in device pixels; `get_size` unless you override it."""
        width, height = self.get_size()
        return round(width), round(height)

    def gl_context(self) -> Hashable:
        """A value that stands for the window's OpenGL context if that is current, else None.

        Unless you override it, this is whichever context GLX, EGL, WGL or CGL has current.
        """
        return system.current_handle()

    def gl_function(self, name: str) -> int | None:
        """The address of an OpenGL function. Override it, with `gl_context`, for an OpenGL that is not the system's."""
        return system.address(name)

    def set_cursor(self, name: str | None) -> None:
        """Give the pointer a shape, by the names of `node.cursor`. None puts back the game's own."""

    def get_clipboard(self) -> str | None:
        """The clipboard's text, or None if there is no clipboard."""
        return None

    def set_clipboard(self, text: str) -> None:
        """Put text on the clipboard."""

    def set_caret(self, box: Box | None) -> None:
        """Text is being edited at (x, y, width, height), so show the input method's candidates there; None if not."""

    def end_composition(self) -> None:
        """A field has taken what was being composed, as at a click, so have the input method start afresh."""

    def on_attach(self) -> None:
        """Called by `canvas.attach`: start listening to the window."""

    def on_detach(self) -> None:
        """Called by `canvas.detach`."""

    def on_update(self, dt: float) -> None:
        """Called in each `canvas.update`, and with 0 in each draw: poll what sends no events."""

    def process_event(self, event: Any) -> bool:
        """Gets what the game gives `canvas.process_event`, and returns whether the UI used it."""
        raise PxError("this window's events reach the canvas by themselves; process_event is for pygame's")

    @property
    def input(self) -> PxInput:
        """The input of the attached canvas."""
        return self._link().input

    def send_pointer(self, call: Callable[..., bool], position: Any, *args: Any, **keywords: Any) -> bool:
        """Call a pointer method of `input`, such as `input.pointer_down`, with a position in window units."""
        return self._link().send_pointer(call, position, *args, **keywords)

    def _link(self) -> Link:
        if self.px_link is None:
            raise PxError("the host has no canvas; call canvas.attach(host) first")
        return self.px_link

    def px_deferring(self, handler: Callable[..., Any], *args: Any) -> Any:
        """Run a handler inside a C callback, which would drop what it raises. The next update or draw raises that."""
        link = self._link()
        try:
            return handler(*args)
        except BaseException as error:
            link.error = link.error or error
            return True

    def px_present(self, drawing: Drawing) -> None:
        """Draw a frame in the window."""
        if (handle := self.gl_context()) is None:
            raise PxError(
                "the window's OpenGL context is not current. Make it current before `draw`; "
                "if the window has been closed, open another and attach the canvas to that"
            )
        with gpu.lent(handle, self.gl_function):
            self._paint(drawing, gpu.current())

    def _paint(self, drawing: Drawing, context: gpu.Context) -> None:
        """While drawing to the window itself, use all of it, whatever viewport the game's camera has set."""
        gl, full = context.gl, [0, 0, *self.get_framebuffer_size()]
        viewport = context.get4(gl.GL_VIEWPORT)
        if not drawing.whole_window or viewport == full or context.get(gl.GL_DRAW_FRAMEBUFFER_BINDING):
            drawing.paint()
            return
        with Retargeted(context):
            gl.glViewport(*full)
            drawing.paint()
