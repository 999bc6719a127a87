"""The on-screen stick."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.nodes.events import PxEvent
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxStickKeywords

_REST = Vec2(0.0, 0.0)


class PxStick(PxWidget):
    """A thumb that a finger or the mouse pushes from the middle of a disc, and that springs back. It takes no focus."""

    default_style, default_role = "stick", "slider"

    dead_zone = PxProperty(
        0.1,
        lambda name, value: check.number(name, value, 0, 0.9),
        "The part of the thumb's travel over which `value` stays (0, 0); 0.1 at first.",
        restyle=False,
    )
    on_change = PxProperty.callback("Called with the new `value` each time that it changes; or None.")

    __value = _REST
    __pointer: int | None = None  # the one that holds it

    def __init__(self, **properties: Unpack[PxStickKeywords]) -> None:
        super().__init__(**properties)  # type: ignore[misc]

    def on_build(self) -> None:
        """Makes the disc and the thumb, which stay round in any box."""
        self.interactive, self.cursor = True, "hand"
        self.__disc = self.add_part(PxSurface(dock="fill", aspect_ratio=1, layout_direction="ltr"))
        self.__thumb = self.__disc.add(PxSurface(dock="center"))
        self.set_background(self.__disc)

    def on_style(self, style: PxStyle) -> None:
        """Paints the thumb."""
        self.set_natural_size(*style.size)
        self.__thumb.size = self.part_style("thumb").size
        self.paint(self.__thumb, self.part_style("thumb"))

    @property
    def value(self) -> Vec2:
        """Which way it is pushed, and how far: at most 1 long, with y down as on the canvas."""
        return self.__value

    def described_value(self) -> Vec2:
        """Its `value`."""
        return self.__value

    def on_event(self, event: PxEvent) -> bool | None:
        """Follows the first pointer that presses it. A subclass that overrides this should call it."""
        if event.target is not self or (self.__pointer not in (None, event.pointer) and event.type != "state"):
            return None
        if event.type == "pointer_down" and event.button == "left" and self.pressed and self.canvas is not None:
            self.canvas.input.captured = self  # or a scroll view around it would take the drag
            self.__pointer = event.pointer
        if self.__pointer is None:
            return None
        if "pressed" not in self.active_states or (event.type, event.button) == ("pointer_up", "left"):
            self.__pointer = None
            self.__push(_REST)
        elif event.type in ("pointer_down", "pointer_move"):
            travel = max((self.__disc.local_size.x - self.__thumb.local_size.x) / 2, 1.0)
            self.__push((event.local - self.local_size / 2) / travel)
        return None

    def __push(self, toward: Vec2) -> None:
        """`toward` is in lengths of the thumb's travel."""
        length = math.hypot(*toward)
        if not length < check.LIMIT:  # it is NaN where a 3D canvas is missed
            return
        # One fraction as both anchor and pivot keeps the thumb inside the disc, whatever the sizes.
        self.__thumb.anchor = self.__thumb.pivot = (toward / max(length, 1.0) + Vec2(1.0, 1.0)) / 2
        strength = (min(length, 1.0) - self.dead_zone) / (1 - self.dead_zone)
        before, self.__value = self.__value, toward * (strength / length) if strength > 0 else _REST
        if self.__value != before and self.on_change is not None:
            self.on_change(self.__value)
