"""The slider."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.color import Color
from pxengine.nodes.events import PxEvent
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.widgets.ranges import Ranged, bar_color_property, plain_number

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxSliderKeywords

_KEY_STEPS = 20  # from end to end, where there is no `step`


def _checked_step(value: Any) -> float | None:
    if value is not None:
        check.number("step", check.positive("step", value), 1e-12)
    return None if value is None else plain_number("step", value)


class PxSlider(Ranged):
    """A thumb that the user drags along a track, or moves with the arrows, Home, End, Page Up and Page Down."""

    default_style = default_role = "slider"

    bar_color: PxProperty[Color | None] = bar_color_property()
    on_change = PxProperty.callback("Called with the new `value` each time that the user changes it; or None.")
    on_commit = PxProperty.callback(
        "Called with `value` when the user lets go of a changed slider, and after each key; or None."
    )

    __vertical = False
    __grip = 0.0  # from the thumb's start to the pointer
    __held_from: float | None = None  # the value when the pointer went down

    def __init__(self, value: float = 0, *, step: float | None = None, **properties: Unpack[PxSliderKeywords]) -> None:
        self.__step = None if step is None else _checked_step(step)
        super().__init__(value, **properties)

    def on_build(self) -> None:
        """Makes the track and the thumb."""
        self.interactive, self.focusable, self.cursor = True, True, "hand"
        track, thumb = self.__track, self.__thumb = self.add_part(PxSurface()), self.add_part(PxSurface())
        filled = self.__filled = track.add(PxSurface())
        track.dock, filled.dock, filled.fill_mode = "center-wide", "fill", "horizontal"
        self.set_focus_ring(thumb)
        self.follow_locale()

    def on_style(self, style: PxStyle) -> None:
        """Paints the track and the thumb. A vertical slider swaps the sides of each style's size."""
        track, thumb, tint = self.part_style("track"), self.part_style("thumb"), self.bar_color
        if self.__vertical:
            self.set_natural_size(*style.size[::-1])
            self.__track.size, self.__thumb.size = (track.size.y, 0), thumb.size[::-1]
        else:
            self.set_natural_size(*style.size)
            self.__track.size, self.__thumb.size = (0, track.size.y), thumb.size
        self.__filled.fill_origin = "right" if self.layout_mirrored and not self.__vertical else None
        self.paint(self.__track, track)
        self.paint(self.__thumb, thumb)
        self.paint(self.__filled, self.part_style("fill") if tint is None else self.find_style("fill", color=tint))

    @property
    def vertical(self) -> bool:
        """Whether it stands upright, with `max` at the top; False at first."""
        return self.__vertical

    @vertical.setter
    def vertical(self, value: bool) -> None:
        if (value := check.flag("vertical", value)) != self.__vertical:
            self.__vertical = value
            self.__track.dock = "center-tall" if value else "center-wide"
            self.__filled.fill_mode = "vertical" if value else "horizontal"
            self.px_show(self.fraction)
            self.restyle()

    @property
    def step(self) -> float | None:
        """`value` is `min` plus a multiple of this, or `max`; None, at first, allows any. Ints give an int."""
        return self.__step

    @step.setter
    def step(self, value: float | None) -> None:
        self.__step = _checked_step(value)
        self.px_set(self.value)

    def px_set(self, value: float) -> None:
        if self.__step is not None:
            low, high = self.min, self.max
            snapped = round(low + round((value - low) / self.__step) * self.__step, 12)  # 0.1 * 3 is 0.3
            value = high if high - value < abs(value - snapped) else snapped
        super().px_set(value)

    def px_show(self, fraction: float) -> None:
        # One fraction as both anchor and pivot keeps the thumb inside the ends, whatever the sizes.
        self.__thumb.anchor = self.__thumb.pivot = (0.5, 1 - fraction) if self.__vertical else (fraction, 0.5)
        self.__filled.fill_amount = fraction

    def on_event(self, event: PxEvent) -> bool | None:
        """Follows the pointer and the keys. A subclass that overrides this should call it."""
        if event.target is not self:
            return None
        if event.type == "key_down":
            return self.__key(event)
        if event.type == "pointer_down" and event.button == "left" and self.pressed and self.canvas is not None:
            self.canvas.input.captured = self  # or a scroll view around it would take the drag
            along, knob, travel = self.__measure(event)
            self.__held_from, self.__grip = self.value, along - self.fraction * travel
            if not 0 <= self.__grip <= knob:  # a press on the track brings the thumb there
                self.__grip = knob / 2
                self.__follow(event)
        elif self.__held_from is not None:
            if event.type == "pointer_move":
                self.__follow(event)
            elif event.type == "state" and "pressed" not in self.active_states:
                before, self.__held_from = self.__held_from, None
                self.__commit(before)
        return None

    def __measure(self, event: PxEvent) -> tuple[float, float, float]:
        """The pointer's distance from the `min` end, the thumb's length, and how far the thumb can go."""
        length, knob = self.local_size[self.__vertical], self.__thumb.local_size[self.__vertical]
        along = event.local[self.__vertical]
        return length - along if self.__vertical or self.layout_mirrored else along, knob, max(length - knob, 0.0)

    def __follow(self, event: PxEvent) -> None:
        along, _, travel = self.__measure(event)
        if travel > 0 and abs(along) < check.LIMIT:  # it is NaN where a 3D canvas is missed
            self.__edit(self.min + (self.max - self.min) * (along - self.__grip) / travel)

    def __key(self, event: PxEvent) -> bool:
        span, before = self.max - self.min, self.value
        small = self.__step or span / _KEY_STEPS
        large, (less, more) = max(small, span / 5), ("down", "up") if self.__vertical else ("left", "right")
        moves = {less: -small, more: small, "page_down": -large, "page_up": large, "home": -span, "end": span}
        if (key := self.unmirrored(event.key)) not in moves or event.ctrl or event.alt:
            return False
        if key == less and self.__step and 1e-9 < (beyond := (before - self.min) % small) < small - 1e-9:
            moves[less] = -beyond  # `max` may lie between two steps
        self.__edit(round(before + moves[key], 12))
        self.__commit(before)
        return True

    def __edit(self, value: float) -> None:
        before = self.value
        self.px_set(value)
        if self.value != before:
            self.report_change(self.on_change, self.value)

    def __commit(self, before: float) -> None:
        if not self.destroyed and self.value != before and self.on_commit is not None:
            self.on_commit(self.value)
