"""The canvas."""

from __future__ import annotations

import io
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Protocol, Unpack

from pxengine.canvas.frame import Frame
from pxengine.canvas.root import Root
from pxengine.core import affine, check
from pxengine.core.color import parse_color, premultiplied
from pxengine.core.errors import PxError
from pxengine.core.vector import Pair, Vec2
from pxengine.gpu import context as gpu
from pxengine.gpu.framebuffer import Framebuffer, clear
from pxengine.hosts import sdl
from pxengine.hosts.attachment import Attachment, host_for
from pxengine.hosts.drawable import BACKGROUND
from pxengine.hosts.host import Drawing
from pxengine.input.router import PxInput
from pxengine.kernel.hierarchy import spread_theme
from pxengine.kernel.locales import set_locale
from pxengine.nodes.node import PxNode2D
from pxengine.render.groups import Box
from pxengine.render.renderer import PxStats, Splitting, pixel_projection
from pxengine.text.content import Text
from pxengine.text.translation import Locale
from pxengine.ui.theme.theme import PxTheme

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxToastKeywords
    from pxengine.ui.widgets.toast import PxToast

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
        self.px_frame = Frame(self, self._root)
        self._stage, self._input = self.px_frame.stage, self.px_frame.input
        self._attachment: Attachment | None = None
        self.px_probe: Probe | None = None
        self._reference_size: Vec2 | None = None
        self._pixel_ratio, self._about_to_paint = 1.0, False
        self.reference_fit = reference_fit
        self.reference_size = reference_size

    @property
    def root(self) -> PxNode2D:
        """The node that fills the canvas; add yours to it."""
        return self._root

    @property
    def overlay(self) -> PxNode2D:
        """A second root, drawn above all of `root` at its size and scale: for popups, tooltips and drag ghosts."""
        if len(self._stage.roots) == 1:
            self._stage.add_root(overlay := Root(self))
            spread_theme(overlay, self._root.theme)
            self._fit_root()
        return self._stage.roots[1]

    @property
    def theme(self) -> PxTheme:
        """The theme of every widget, in the overlay too, that has none nearer; `PxTheme.dark()` at first."""
        return self._root.theme or PxTheme.dark()

    @theme.setter
    def theme(self, value: PxTheme | None) -> None:
        self._root.theme = value

    @property
    def locale(self) -> str | None:
        """The language that `tr` texts show in, such as `"pt-BR"`; None, at first, for the source's.

        It is also the `language` of text that has none. `"pseudo"` accents and lengthens the source.
        """
        locale: Locale | None = self._stage.tree.locale
        return None if locale is None else locale.tag

    @locale.setter
    def locale(self, value: str | None) -> None:
        locale = None if value is None else Locale(value)
        if (locale and locale.tag) != self.locale:
            set_locale(self._stage.tree, locale)

    @property
    def input(self) -> PxInput:
        """Takes pointer, key and gamepad events, and keeps the focus, the hover and the modals."""
        return self._input

    @property
    def stats(self) -> PxStats:
        """What the last layout and the last draw cost."""
        return self.px_frame.renderer.stats

    @property
    def time(self) -> float:
        """Seconds that `update` has been given so far."""
        return self.px_frame.time

    @property
    def size(self) -> Vec2:
        """Width and height in logical pixels. An attached canvas follows its window."""
        return self._size

    @size.setter
    def size(self, value: Pair) -> None:
        self._resize(*check.pair("size", value, 0, check.LIMIT))

    @property
    def reference_size(self) -> Vec2 | None:
        """The size that the tree was designed for, or None. The root is scaled from it, and still fills the canvas."""
        return self._reference_size

    @reference_size.setter
    def reference_size(self, value: Pair | None) -> None:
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
        for root in self._stage.roots:
            root.size, root.scale = size / scale, scale

    def find(self, name: str) -> PxNode2D | None:
        """The first node in tree order with that name, or None."""
        found = (root.find(name) for root in self._stage.roots)
        return next((node for node in found if node is not None), None)

    def hit_test(self, point: Any) -> PxNode2D | None:
        """The topmost `interactive` node at a canvas point, or None."""
        return self._stage.hit(check.point("point", point))

    def toast(self, text: Text, **properties: Unpack[PxToastKeywords]) -> PxToast:
        """Show a short notice that goes by itself. The keywords are those of `PxToast`, which is returned."""
        from pxengine.ui.widgets.toast import PxToast  # a canvas may never need widgets

        toast = PxToast(text, **properties)
        toast.open(self)
        return toast

    def layout(self) -> None:
        """Lay out what changed. `draw` and every property that depends on layout do this for you."""
        if self._attachment is not None:
            self._attachment.refresh()
        self.px_frame.lay_out()

    def post(self, function: Callable[[], object]) -> None:
        """Have `function()` called in the next `update`. This alone may be called from any thread."""
        self.px_frame.posted.append(check.function("function", function))

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass for animations, tweens and nodes' `on_update`."""
        dt = check.length("dt", dt)
        if self.px_probe is None:
            self.px_advance(dt)
        else:
            self.px_probe.update(dt)

    def px_advance(self, dt: float) -> None:
        self.px_frame.update(dt)
        self._update_host(dt)

    def _update_host(self, dt: float) -> None:
        if self._attachment is not None:
            self._attachment.update(dt)

    def draw(self) -> None:
        """Lay out and draw, filling the current viewport (or the attached window). GL state is left as it was."""
        if self._attachment is None:
            sdl.warn_if_software()
            self._draw()
        else:
            self._attachment.draw(self._drawing(self._damage, self._draw if self.px_probe else self.px_paint))

    def _drawing(self, damage: Any, repaint: Any, whole_window: bool = True) -> Drawing:
        draws = self.px_draws if self.px_probe is None else None
        return Drawing(self._draw, damage, repaint, self.px_drawn_bounds, self._is_frosted, draws, whole_window)

    def _damage(self, afresh: bool) -> list[Box] | None:
        differs = self.needs_draw
        if self.px_probe is not None or min(self._size) <= 0:
            return None
        if not (differs or afresh or self.px_frame.renderer.drafted):
            return []
        found = self.px_frame.renderer.damage(pixel_projection(*self._size), self.time, afresh)
        return found if found != [] else [(0, 0, 0, 0)]  # a change out of sight, which must still be uploaded

    def prepare_shaders(self) -> None:
        """Compile all the engine's shaders now, as behind a loading screen, so that no later frame waits for one.

        They serve every canvas in the same window. Your own effects and deformers compile when they are first drawn.
        Those of meshes are left out until the program has made a mesh.
        """
        from pxengine.canvas.shaders import prepare_shaders  # it loads the field generator

        if self._attachment is None:
            prepare_shaders()
        else:
            blank = Drawing(prepare_shaders, lambda _: None, prepare_shaders, lambda: None, lambda: False, None, True)
            self._attachment.draw(blank)  # for the window's context

    @property
    def split_draws(self) -> Splitting:
        """Whether large nodes get draw calls of their own, with leaner shaders; False at first.

        A software renderer runs every branch of a shader, and this makes it two to six times as fast under a backdrop.
        `"auto"` splits only on such a renderer.
        """
        return self.px_frame.renderer.splitting

    @split_draws.setter
    def split_draws(self, value: Splitting) -> None:
        if isinstance(value, str):
            check.choice("split_draws", value, ("auto",))
        else:
            value = check.flag("split_draws", value)
        self.px_frame.renderer.splitting = value

    def _draw(self) -> None:
        if self.px_probe is None:
            self.px_prepare(True)
            self.px_paint()
        else:
            self.px_probe.draw()

    @property
    def needs_draw(self) -> bool:
        """Whether `draw` might give another picture than it last did. It lays out, but needs no GL context.

        It is always True while a `PxCustomDrawNode` shows or an inspector is open.
        """
        if self.px_probe is not None:
            return True
        self.px_prepare()
        return self.px_would_differ()

    @property
    def px_draws(self) -> int:
        """A host that keeps its picture can tell by this that the last draw went somewhere else."""
        return self.px_frame.renderer.draws

    def px_would_differ(self) -> bool:
        """`needs_draw`, after `px_prepare`."""
        size = self._size
        return min(size) > 0 and self.px_frame.renderer.would_differ(pixel_projection(*size), self.time, False)

    def px_limit(self) -> Box:
        """Nothing outside this box of the canvas can be seen."""
        return 0.0, 0.0, *self._size

    def px_drawn_bounds(self) -> Box | None:
        """Left, top, right and bottom around what the last draw covered, but for anti-aliasing; None if nothing."""
        return self.px_limit() if self.px_probe is not None else self.px_frame.renderer.bounds()

    def _is_frosted(self) -> bool:
        return any(push.group.options.backdrop_blur for push in self.px_frame.renderer.draw_list.pushes)

    def px_pixel_ratio(self) -> float:
        """During `px_prepare`: device pixels in one of the canvas's, as in the last draw if there is no telling."""
        if self._about_to_paint:
            context = gpu.current()
            self._pixel_ratio = context.get4(context.gl.GL_VIEWPORT)[2] / (self._size.x or 1)
        elif self._attachment is not None:
            self._pixel_ratio = self._attachment.host.get_framebuffer_size()[0] / (self._size.x or 1)
        return self._pixel_ratio

    def px_prepare(self, about_to_paint: bool = False) -> None:
        """All of a draw that needs no GL."""
        self._about_to_paint = about_to_paint
        if self._attachment is not None:
            self._attachment.refresh()
        self.px_frame.prepare()
        self._update_host(0.0)

    def px_place_billboards(self) -> None:
        """Only a `PxCanvas3D` shows any."""

    def px_paint(self, uploading: Any = nullcontext) -> None:
        if min(self._size) <= 0:
            self.stats.draw_calls = self.stats.quads = self.stats.bytes_uploaded = 0
            return
        self.px_frame.renderer.draw(pixel_projection(*self._size), self.time, uploading=uploading)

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

    def attach(self, window: Any, *, controllers: Any = True) -> None:
        """Follow a window's size and DPI, and take its input before the game does. You still call `update` and `draw`.

        `window` is a pyglet, arcade, pygame or GLFW window, pygame's display surface, or a `PxHost`. `controllers` is
        True to open all that are plugged in, False for none, or the game's own list of them or `ControllerManager`.
        """
        host = host_for(window, controllers)
        self.detach()
        self._attachment = Attachment(host, self._input, self._resize, self._pointer_from_window)
        host.on_attach()

    def detach(self) -> None:
        """Stop following the window."""
        attachment, self._attachment = self._attachment, None
        if attachment is not None:
            attachment.close()

    def process_event(self, event: Any) -> bool:
        """Take one of pygame's events. Returns whether the UI used it, and so whether the game should ignore it."""
        return self._attached().host.process_event(event)

    def _pointer_from_window(self, point: tuple[float, float]) -> Any:
        """Where a mouse event lands on the canvas, or None if it misses."""
        result = self._attached().from_window(complex(*point))
        return result.real, result.imag

    def _attached(self) -> Attachment:
        if self._attachment is None:
            raise PxError("the canvas has no window; call canvas.attach(window) first")
        return self._attachment

    def from_window(self, point: Any) -> Any:
        """A point as the window's mouse events give it (or an (n, 2) array of them), on the canvas."""
        return affine.map_points(point, self._attached().from_window)

    def to_window(self, point: Any) -> Any:
        """The inverse of `from_window`."""
        return affine.map_points(point, self._attached().to_window)
