"""The slider."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.nodes import interaction, store
from pxengine.nodes.events import PxEvent
from pxengine.nodes.geometry import read_pair
from pxengine.ui.scrolling import settling
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.widgets.ranges import Ranged, plain_number
from pxengine.ui.widgets.widget import callback

_KEY_STEPS = 20  # from end to end, where there is no `step`


class PxSlider(Ranged):
    """A thumb that the user drags along a track, or moves with Left, Right, Home, End, Page Up and Page Down."""

    default_style = "slider"
    _SHARED = ()
    _step: float | None = None

    on_change = callback("Called with the new `value` each time that the user changes it; or None.")
    on_commit = callback("Called with `value` when the user lets go of a changed slider, and after each key; or None.")

    def __init__(self, value: float = 0, *, step: float | None = None, **properties: Any) -> None:
        self._step = self._checked_step(step)
        super().__init__(value, **properties)

    def on_build(self) -> None:
        """Makes the track and the thumb."""
        super().on_build()
        self.interactive, self.focusable, self.cursor = True, True, "hand"
        self._track = self.add_part(PxSurface(dock="center-wide"))
        self._filled = self._track.add(PxSurface(dock="fill", fill_mode="horizontal"))
        self._thumb = self._ringed = self.add_part(PxSurface(dock="left"))
        self._travel = self._left = self._knob = self._grip = 0.0
        self._held_from: float | None = None  # the value when the pointer went down
        settling.watch(self, self)

    def on_style(self, style: PxStyle) -> None:
        """Paints the track and the thumb."""
        super().on_style(style)
        track, thumb = self.part_style("track"), self.part_style("thumb")
        self._track.height, self._thumb.size = track.size.y, thumb.size
        self.paint(self._track, track)
        self.paint(self._thumb, thumb)
        if thumb.size.x != self._knob:
            self._knob = thumb.size.x
            settling.request(self)

    @staticmethod
    def _checked_step(value: Any) -> float | None:
        if value is not None:
            check.number("step", check.positive("step", value), 1e-12)
        return None if value is None else plain_number("step", value)

    @property
    def step(self) -> float | None:
        """`value` is `min` plus a multiple of this, or `max`; None, at first, allows any. Ints give an int."""
        return self._step

    @step.setter
    def step(self, value: float | None) -> None:
        self._step = self._checked_step(value)
        self._set(self._value)

    def _set(self, value: float) -> None:
        low, high = self._low, self._high
        if self._step is not None:
            snapped = round(low + round((value - low) / self._step) * self._step, 12)  # 0.1 * 3 is 0.3
            value = high if high - value < abs(value - snapped) else snapped
        self._value = low if value < low else high if value > high else value
        self._left = left = self.fraction * self._travel
        for leaf in (self._thumb._shape, self._ring):  # cheaper to move than their parent
            if leaf is not None:
                leaf.x = left
        self._filled.fill_amount = (left + self._knob / 2) / (self._travel + self._knob or 1.0)

    def _show_ring(self) -> None:
        super()._show_ring()
        self._set(self._value)  # the ring, or the thumb's shape, may be new

    def _settle(self) -> None:
        self._travel = max(read_pair(store.local_size, self._row).x - self._knob, 0.0)
        self._set(self._value)

    def on_event(self, event: PxEvent) -> bool | None:
        """Follows the pointer and the keys. A subclass that overrides this should call it."""
        if event.target is not self:
            return None
        if event.type == "key_down":
            return self._key(event)
        if event.type == "pointer_down" and event.button == "left" and self.pressed and self.canvas is not None:
            self.canvas.input.captured = self  # or a scroll view around it would take the drag
            self._held_from, self._grip = self._value, event.local.x - self._left
            if not 0 <= self._grip <= self._knob:  # a press on the track brings the thumb there
                self._grip = self._knob / 2
                self._follow(event)
        elif self._held_from is not None:
            if event.type == "pointer_move":
                self._follow(event)
            elif event.type == "state" and not interaction.bits.flat[self._row] & interaction.PRESSED:
                before, self._held_from = self._held_from, None
                self._commit(before)
        return None

    def _follow(self, event: PxEvent) -> None:
        along = event.local.x - self._grip
        if self._travel > 0 and abs(along) < check.LIMIT:  # it is NaN where a 3D canvas is missed
            self._edit(self._low + (self._high - self._low) * along / self._travel)

    def _key(self, event: PxEvent) -> bool:
        span, before = self._high - self._low, self._value
        small = self._step or span / _KEY_STEPS
        large = max(small, span / 5)
        moves = {"left": -small, "right": small, "page_down": -large, "page_up": large, "home": -span, "end": span}
        if event.key not in moves or event.ctrl or event.alt:
            return False
        if event.key == "left" and self._step and 1e-9 < (beyond := (before - self._low) % small) < small - 1e-9:
            moves["left"] = -beyond  # `max` may lie between two steps
        self._edit(round(before + moves[event.key], 12))
        self._commit(before)
        return True

    def _edit(self, value: float) -> None:
        before = self._value
        self._set(value)
        if self._value != before and self.on_change is not None:
            self.on_change(self._value)

    def _commit(self, before: float) -> None:
        if not self.destroyed and self._value != before and self.on_commit is not None:
            self.on_commit(self._value)
