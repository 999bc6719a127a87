"""Drawing without a window."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.color import Color, parse_color, premultiplied
from pxengine.core.errors import PxError
from pxengine.core.vector import Vec2
from pxengine.gpu import context as gpu
from pxengine.gpu import framebuffer
from pxengine.hosts import sdl
from pxengine.hosts.drawable import Drawable, check_canvas
from pxengine.images.bitmap import Cut
from pxengine.images.drawn import DrawnBitmap
from pxengine.images.image import PxImage
from pxengine.render.patience import Patience, at_least


def _side(name: str, value: float) -> int:
    """A whole float will do, since that is how a canvas gives its size."""
    return check.integer(name, int(value) if isinstance(value, float) and value.is_integer() else value, 1)


class PxOffscreen:
    """A picture of `width` by `height` device pixels to draw into. It needs no display.

    It uses the current OpenGL context, or makes a hidden one. A canvas is stretched to fill it, so a target twice
    the canvas's size is a HiDPI picture.
    """

    def __init__(self, width: float, height: float) -> None:
        size = _side("width", width), _side("height", height)
        self._context = gpu.hidden() if sdl.draws_for_itself() else gpu.current()
        with self._context.activated():
            self._framebuffer: framebuffer.Framebuffer | None = framebuffer.Framebuffer(self._context, *size)
        self._size = Vec2(*size)
        self._shown: tuple[DrawnBitmap, PxImage] | None = None

    @property
    def size(self) -> Vec2:
        """Width and height in device pixels."""
        return self._size

    @property
    def renderer(self) -> str:
        """The name of the GPU or software renderer."""
        return self._context.renderer

    @property
    def image(self) -> PxImage:
        """The picture, for a node or a batch to show. It follows each draw, and keeps the last one after `close`.

        Its pixels stay on the GPU, unless it is shown in another OpenGL context.
        """
        if self._shown is None:
            with self._open() as target:
                bitmap = DrawnBitmap(target)
            self._shown = bitmap, PxImage.px_frame(bitmap, Cut((0, 0, *bitmap.size), bitmap.size), "linear", False)
        return self._shown[1]

    @contextmanager
    def bound(self, clear: Color | None = None) -> Iterator[None]:
        """`with target.bound():` sends any drawing here, such as a batch's or your own GL."""
        color = None if clear is None else parse_color(clear, "clear")
        with self._open() as target, target.bound(), at_least(Patience.OFFSCREEN):
            if color is not None:
                framebuffer.clear(self._context, premultiplied(color))
            try:
                yield
            finally:
                if self._shown is not None:
                    self._shown[0].capture()

    def draw(self, canvas: Drawable, clear: Color | None = "transparent") -> None:
        """Clear to a colour (None keeps what is there) and draw a canvas."""
        check_canvas(canvas)
        with self.bound(clear):
            canvas.draw()

    def finish(self) -> None:
        """Wait until the GPU has drawn everything."""
        with self._open():
            self._context.finish()

    def read(self) -> Array:
        """The picture: (height, width, 4) uint8, top row first, straight alpha."""
        with self._open() as target:
            return framebuffer.straight_pixels(target.read())

    def render(self, canvas: Drawable, clear: Color | None = "transparent") -> Array:
        """`draw`, then `read`. The picture is the finished one, even of text that is in the middle of a zoom."""
        with at_least(Patience.STILL):
            self.draw(canvas, clear)
        return self.read()

    def close(self) -> None:
        """Free the target. The end of a `with` block does this."""
        if self._shown is not None:
            self._shown[0].detach()
        self._framebuffer = None
        if self._context.within_reach:  # or the next draw in that context frees it
            with self._context.activated():
                self._context.collect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _open(self) -> Iterator[framebuffer.Framebuffer]:
        if self._framebuffer is None:
            raise PxError("this PxOffscreen has been closed")
        with self._context.activated():
            self._context.collect()
            yield self._framebuffer
