"""The canvas."""

from __future__ import annotations

import io
from typing import Any, Protocol

from pxengine.core import affine, check
from pxengine.core.color import parse_color, premultiplied
from pxengine.core.errors import PxError
from pxengine.core.vector import Vec2
from pxengine.gpu import context as gpu
from pxengine.gpu.framebuffer import Framebuffer, clear
from pxengine.hosts.attachment import Attachment, whole_window
from pxengine.hosts.controllers import ControllerInput, sources
from pxengine.hosts.drawable import BACKGROUND
from pxengine.hosts.window_input import WindowInput
from pxengine.input.router import PxInput
from pxengine.input.stage import Stage
from pxengine.nodes import clock, layout, store, views
from pxengine.nodes.node import PxNode2D, Root
from pxengine.nodes.store import TABLES
from pxengine.render.draw import PxStats, draw_stream, pixel_projection
from pxengine.render.stream import QuadStream
from pxengine.ui.theme.theme import PxTheme

_FITS = {"contain": min, "cover": max, "width": lambda x, y: x, "height": lambda x, y: y}
_LARGEST_PICTURE = 2048  # pixels a side, in a notebook


class Probe(Protocol):
    """What runs the canvas's frames while an inspector is open."""

    def update(self, dt: float) -> None: ...
    def draw(self) -> None: ...


class PxCanvas2D:
    """A tree of nodes, `width` by `height` logical pixels, and the means to update and draw it.

    With a `reference_size` the tree is designed at that size and scaled to the real one.
    """

    _SPATIAL_ROOTS = 0  # how many of its roots, from the first, can show billboards

    def __init__(
        self,
        width: float = 1280,
        height: float = 720,
        *,
        reference_size: tuple[float, float] | None = None,
        reference_fit: str = "contain",
    ) -> None:
        self._size = Vec2(check.length("width", width), check.length("height", height))
        self._root = Root(self)
        self._stats = PxStats()
        self._time = 0.0
        self._tidied = -1  # the order that stray billboards were last hidden in
        self._order = Stage(self._root)
        self._input = PxInput(self._order)
        self._stream = QuadStream(TABLES)
        self._attachment: Attachment | None = None
        self._wiring: tuple[WindowInput, ControllerInput] | None = None
        self._probe: Probe | None = None
        self._reference_size: Vec2 | None = None
        self.reference_fit = reference_fit
        self.reference_size = reference_size

    @property
    def root(self) -> PxNode2D:
        """The node that fills the canvas; add yours to it."""
        return self._root

    @property
    def overlay(self) -> PxNode2D:
        """A second root, drawn above all of `root` at its size and scale: for popups, tooltips and drag ghosts."""
        if len(self._order.roots) == 1:
            self._order.add_root(overlay := Root(self))
            overlay._spread_theme(self._root.theme)
            self._fit_root()
        return self._order.roots[1]

    @property
    def theme(self) -> PxTheme:
        """The theme of every widget, in the overlay too, that has none nearer; `PxTheme.dark()` at first."""
        return self._root.theme or PxTheme.dark()

    @theme.setter
    def theme(self, value: PxTheme | None) -> None:
        self._root.theme = value

    @property
    def input(self) -> PxInput:
        """Takes pointer, key and gamepad events, and keeps the focus, the hover and the modals."""
        return self._input

    @property
    def stats(self) -> PxStats:
        """What the last layout and the last draw cost."""
        return self._stats

    @property
    def time(self) -> float:
        """Seconds that `update` has been given so far."""
        return self._time

    @property
    def size(self) -> Vec2:
        """Width and height in logical pixels. An attached canvas follows its window."""
        return self._size

    @size.setter
    def size(self, value: Any) -> None:
        self._resize(*check.pair("size", value, 0, check.LIMIT))

    @property
    def reference_size(self) -> Vec2 | None:
        """The size that the tree was designed for, or None. The root is scaled from it, and still fills the canvas."""
        return self._reference_size

    @reference_size.setter
    def reference_size(self, value: Any) -> None:
        sides = (
            None
            if value is None
            else (check.positive("reference_size", s) for s in check.point("reference_size", value))
        )
        self._reference_size = None if sides is None else Vec2(*sides)
        self._fit_root()

    @property
    def reference_fit(self) -> str:
        """What decides the scale: `contain` (all of the reference shows), `cover`, `width` or `height`."""
        return self._reference_fit

    @reference_fit.setter
    def reference_fit(self, value: str) -> None:
        self._reference_fit = check.choice("reference_fit", value, _FITS)
        self._fit_root()

    def _resize(self, width: float, height: float) -> None:
        if (width, height) != self._size:
            self._size = Vec2(width, height)
            self._fit_root()

    def _fit_root(self) -> None:
        size, reference = self._size, self._reference_size
        scale = 1.0
        if reference is not None and min(size) > 0:
            scale = _FITS[self._reference_fit](size.x / reference.x, size.y / reference.y)  # type: ignore[operator]
        for root in self._order.roots:
            root.size, root.scale = size / scale, scale

    def find(self, name: str) -> PxNode2D | None:
        """The first node in tree order with that name, or None."""
        found = (root.find(name) for root in self._order.roots)
        return next((node for node in found if node is not None), None)

    def hit_test(self, point: Any) -> PxNode2D | None:
        """The topmost `interactive` node at a canvas point, or None."""
        return self._order.hit(check.point("point", point))

    def layout(self) -> None:
        """Lay out what changed. `draw` and every property that depends on layout do this for you."""
        if self._attachment is not None:
            self._attachment.refresh()
        layout.run()
        self._stats.nodes_laid_out = self._order.take_laid_out()

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass for animations, tweens and nodes' `on_update`."""
        dt = check.length("dt", dt)
        if self._probe is None:
            self._advance(dt)
        else:
            self._probe.update(dt)

    def _advance(self, dt: float) -> None:
        self._time += dt
        for root in tuple(self._order.roots):
            clock.advance(root._row, dt)
        self._refresh_input(dt)

    def _refresh_input(self, dt: float) -> None:
        self._input.px_update(dt)
        if self._wiring is not None:
            self._wiring[0].sync_cursor()

    def draw(self) -> None:
        """Lay out and draw, filling the current viewport (or the attached window). GL state is left as it was."""
        if self._probe is None:
            self._paint(self._prepare())
        else:
            self._probe.draw()

    def _paint(self, stream: QuadStream, uploading: Any = None) -> None:
        if min(self._size) <= 0:
            self._stats.draw_calls = self._stats.quads = self._stats.bytes_uploaded = 0
            return
        with whole_window(self._attachment.window if self._attachment else None):
            draw_stream(stream, pixel_projection(*self._size), self._time, self._stats, uploading=uploading)

    def _repr_png_(self) -> bytes | None:
        """The picture that Jupyter shows for the canvas, on the background that `PxApp` gives it."""
        from PIL import Image

        if min(self._size) <= 0:
            return None
        context, shrink = gpu.current(), min(_LARGEST_PICTURE / max(self._size), 1.0)
        target = Framebuffer(context, *(max(round(side * shrink), 1) for side in self._size))
        with target.bound():
            clear(context, premultiplied(parse_color(BACKGROUND)))
            self.draw()
        file = io.BytesIO()
        Image.fromarray(target.read()[::-1, :, :3]).save(file, "PNG")
        return file.getvalue()

    def _prepare(self) -> QuadStream:
        """All of a draw that needs no GL."""
        if self._attachment is not None:
            self._attachment.refresh()
        self._refresh_input(0.0)
        for root in self._order.roots:  # one of them may make the overlay
            for marks in (clock.preparing, clock.preparing_last):
                for node in clock.marked_nodes(marks, root._row):
                    if not node.destroyed:
                        node._before_draw(self)
        self.layout()
        if self._tidied != store.state.order_version:
            self._tidied = store.state.order_version
            for root in self._order.roots[self._SPATIAL_ROOTS :]:
                views.hide_boards(root._row)
        self._order.build(self._stream)
        return self._stream

    def attach(self, window: Any, *, controllers: Any = True) -> None:
        """Follow the size and DPI of a pyglet or arcade window, and take its input before the game's handlers do.

        You still call `update` and `draw`. `controllers` is True to open all that are plugged in, False for none, or
        the game's own `ControllerManager` or list of controllers.
        """
        manager, pads = sources(controllers)
        attachment = Attachment(window, self._resize)
        self.detach()
        self._attachment = attachment
        self._wiring = (
            WindowInput(window, self._input, self._pointer_from_window),
            ControllerInput(self._input, manager, pads),
        )

    def detach(self) -> None:
        """Stop following the window."""
        if self._attachment is not None:
            self._attachment.close()
            self._attachment = None
        wiring, self._wiring = self._wiring, None
        if wiring is not None:
            for part in wiring:
                part.close()
            self._input.release_all()

    def _pointer_from_window(self, point: tuple[float, float]) -> Any:
        """Where a mouse event lands on the canvas, or None if it misses."""
        result = self._attached().from_window(complex(*point))
        return result.real, result.imag

    def _attached(self) -> Attachment:
        if self._attachment is None:
            raise PxError("the canvas has no window; call canvas.attach(window) first")
        return self._attachment

    def from_window(self, point: Any) -> Any:
        """A point as the window's mouse events give it, y up (or an (n, 2) array of them), on the canvas."""
        return affine.map_points(point, self._attached().from_window)

    def to_window(self, point: Any) -> Any:
        """The inverse of `from_window`."""
        return affine.map_points(point, self._attached().to_window)
