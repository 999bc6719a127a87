"""The number field."""

from __future__ import annotations

import decimal
import math
from functools import partial
from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.text.translation import tr
from pxengine.ui.editing.fields import PxTextField
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widgets.button import PxButton
from pxengine.ui.widgets.ranges import Ranged, plain_number

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxNumberFieldKeywords

_FAR = 10**12
_DELAY, _INTERVAL = 0.4, 0.06  # seconds before a held button repeats, and between repeats


class PxNumberField(Ranged, PxTextOptions):
    """A number to type, or to step with its buttons, Up and Down, or a gamepad's left and right.

    What is typed counts on Enter, or when the focus leaves; anything but a number is put back.
    """

    default_style, default_role = "number_field", "spinbutton"

    step: PxProperty[float] = PxProperty(
        1,
        lambda name, value: check.positive(name, value) and plain_number(name, value),
        "What a button adds or takes away; 1 at first.",
        changed=lambda self: self.px_show(0),
        restyle=False,
    )
    decimals: PxProperty[int | None] = PxProperty(
        None,
        check.optional(partial(check.integer, low=0, high=12)),
        "How many the user may enter; with 0 they give an int. None, at first, is as many as `step` or `value` has.",
        changed=lambda self: self.px_show(0),
        restyle=False,
    )
    on_change = PxProperty.callback("Called with the new `value` when the user changes it; or None.")

    def __init__(
        self, value: float = 0, *, min: float = -_FAR, max: float = _FAR, **properties: Unpack[PxNumberFieldKeywords]
    ) -> None:
        super().__init__(value, min=min, max=max, **properties)

    def on_build(self) -> None:
        """Makes the field between its two buttons."""
        less, more = (
            PxButton(sign, data=way, accessible_name=name, focusable=False)
            for sign, way, name in (("–", -1, tr("Less")), ("+", 1, tr("More")))
        )
        self.__buttons = self.add_part(less), self.add_part(more)
        self.__field = self.insert_part(1, PxTextField(width="grow", text_align="center", max_length=32))
        self.__held: tuple[int, float] | None = None  # a way, and the time until its next step
        self.align = "stretch"
        self.set_updating(False)

    def on_style(self, style: PxStyle) -> None:
        """Styles the field and the buttons."""
        self.paint_widget(self.__field, "entry")
        self.__field.text_align = self.own_value("text_align") or "center"
        for button in self.__buttons:
            self.paint_widget(button, "button")

    def focus_target(self) -> PxNode2D:
        """The field."""
        return self.__field

    def on_event(self, event: PxEvent) -> bool | None:
        """Steps, and reads what was typed. A subclass that overrides this should call it."""
        kind, key = event.type, self.unmirrored(event.key)
        if kind == "pointer_down" and event.button == "left" and event.target in self.__buttons:
            self.__held = event.target.data, _DELAY
            self.set_updating(True)
            self.__enter(event.target.data)
        elif kind == "blur":
            self.__enter(0)
        elif kind == "key_down" and key == "escape":
            self.px_show(0)
        elif kind == "key_down":
            less, more = ("left", "right") if event.source == "gamepad" else ("down", "up")
            steps = {less: -1, more: 1, "page_down": -10, "page_up": 10, "enter": 0}
            if key in steps:
                self.__enter(steps[key])
            return key in steps
        return None

    def on_update(self, dt: float) -> None:
        """Repeats a button that is held."""
        if self.__held is None or not any(button.pressed for button in self.__buttons):
            self.__held = None
            self.set_updating(False)
        elif (left := self.__held[1] - dt) > 0:
            self.__held = self.__held[0], left
        else:
            self.__held = self.__held[0], _INTERVAL
            self.__enter(self.__held[0])

    def px_show(self, fraction: float) -> None:
        self.__field.text = f"{self.value + 0:.{self.__places()}f}"

    def __places(self) -> int:
        if self.decimals is not None:
            return self.decimals
        exponents = (
            decimal.Decimal(f"{each:.12g}").normalize().as_tuple().exponent for each in (self.step, self.value)
        )
        return min(max(0, *(-int(exponent) for exponent in exponents)), 12)

    def __enter(self, steps: int) -> None:
        before, places = self.value, self.__places()
        try:
            typed = float(self.__field.text.replace(",", ".").replace("−", "-").replace(" ", ""))
        except ValueError:
            typed = before
        untouched = not math.isfinite(typed) or typed == round(before, places)
        if not untouched or steps:
            wanted = (before if untouched else typed) + steps * self.step
            self.px_set(round(wanted, places or None))
        self.px_show(0)
        if self.value != before:
            self.report_change(self.on_change, self.value)
