"""The node: the base of everything on a canvas."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check
from pxengine.nodes import clock, store, tweens
from pxengine.nodes.theming import Theming
from pxengine.nodes.tween_values import PARTS

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D
    from pxengine.ui.theme.theme import PxTheme


class PxNode2D(Theming):
    """A box in its parent that draws nothing itself. Every property is also a constructor keyword.

    Subclass it freely: your own properties become keywords too, and `on_update` is called if you define it.
    Names that start with an underscore may be the engine's.
    """

    __slots__ = ()

    def _prepare(self) -> None:
        if type(self).on_update is not PxNode2D.on_update:
            clock.updating.flags[self._row] = 1

    def on_update(self, dt: float) -> None:
        """Override this to act on every `canvas.update`; `dt` is scaled by `time_scale`."""

    def _tick(self, dt: float, rate: float) -> None:
        self.on_update(dt * rate)

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        """Called on nodes in `clock.preparing` before each draw; call `layout.run()` to see boxes."""

    @property
    def canvas(self) -> PxCanvas2D | None:
        """The canvas that the node is on, or None."""
        top = self._top()
        return top._canvas if isinstance(top, Root) else None

    @property
    def time_scale(self) -> float:
        """How fast time runs for the node and its subtree; 0 freezes animations and tweens. It multiplies down."""
        return store.time_scale.flat[store.extra.flat[self._row]]  # type: ignore[no-any-return]

    @time_scale.setter
    def time_scale(self, value: float) -> None:
        value, old = check.number("time_scale", value, 0, 1e6), self.time_scale
        if value == old:
            return
        canvas = self.canvas
        outer_time = self.parent._time() if self.parent else canvas.time if canvas else 0.0
        slot = store.extra_slot(self._row)
        store.time_scale.flat[slot] = value
        store.time_offset.flat[slot] += (old - value) * outer_time  # the node's time doesn't jump
        store.wants_space.flags[self._row] = store.moved.flags[self._row] = 1

    def tween(
        self,
        duration: float = 0.25,
        *,
        ease: tweens.Ease = "linear",
        delay: float = 0.0,
        on_end: Callable[[], object] | None = None,
        loop: bool | int = False,
        yoyo: bool = False,
        **properties: Any,
    ) -> tweens.PxTween:
        """Move numeric, pair or colour properties to new values over `duration` seconds of `canvas.update`.

        `ease` is a name, such as `"out_cubic"`, or a function from 0..1 to 0..1. `loop` is True or a number of rounds;
        with `yoyo` each goes there and back. It replaces any tween of the same properties.
        """
        tween = tweens.PxTween(self, duration, ease, delay, on_end, loop, yoyo, properties)
        tween._run()
        return tween

    def cancel_tweens(self, *names: str) -> None:
        """Stop tweening the named properties, or all of them, where they are."""
        if names:
            tweens.take_over(self, {part for name in names for part in (name, *PARTS.get(name, ()))})
        elif self._hooks is not None:
            for tween in list(self._hooks.tweens):
                tween.cancel()

    def _time(self) -> float:
        """The node's own time, as shaders see it."""
        canvas = self.canvas
        if canvas is None:
            return 0.0
        own = clock.clocks(np.array([self._row]))[0]
        return float(own.real * canvas.time + own.imag)


class Root(PxNode2D):
    """The node that fills a canvas."""

    __slots__ = ("_canvas",)

    def __init__(self, canvas: PxCanvas2D, **properties: Any) -> None:
        self._canvas = canvas
        super().__init__(**properties)

    def _outer_theme(self) -> PxTheme | None:
        return None if self is self._canvas.root else self._canvas.root.theme

    def _theme_changed(self) -> None:
        if self is self._canvas.root:
            for overlay in self._canvas._order.roots[1:]:
                if overlay.theme is None:
                    overlay._spread_theme(self.theme)

    def _check_adoptable(self) -> None:
        raise ValueError("the root of a canvas can't be a child")

    def destroy(self) -> None:
        """Destroy every child; the root itself lasts as long as its canvas."""
        for child in self.children:
            child.destroy()
