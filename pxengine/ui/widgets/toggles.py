"""Widgets that are on or off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.mark import TICK, Mark

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxCheckboxKeywords, PxSwitchKeywords


def checked_property() -> PxProperty[bool]:
    doc = "Whether it is on. Setting it calls no callback."
    return PxProperty(
        False, check.flag, doc, changed=lambda self: self.set_state("checked", self.checked), restyle=False
    )


class Toggle(PxWidget, PxTextOptions):
    """A box with a mark in it, then text."""

    value_property = "checked"

    checked = checked_property()
    on_change = PxProperty.callback("Called with the new `checked` when the user changes it; or None.")

    __mark: PxSurface | None = None  # made when it first shows

    def __init__(self, text: Text = "", **properties: Any) -> None:
        super().__init__(text=text, **properties)  # type: ignore[call-arg]

    def on_build(self) -> None:
        """Makes the box and the text's node."""
        self.__box = self.add_part(PxSurface())
        self.__label = self.add_part(PxTextNode(valign="center"))
        self.set_focus_ring(self.__box)
        self.interactive, self.focusable, self.cursor, self.align = True, True, "hand", "center"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text, the box and the mark."""
        box = self.part_style("box")
        self.paint(self.__label, style)
        self.paint(self.__box, box)
        self.__label.min_height, self.__box.size = style.line_height, box.size
        self.px_paint_mark(self.__box, box)

    def px_paint_mark(self, box: PxSurface, box_style: PxStyle) -> None:
        if self.__mark is None:
            if not self.checked:
                return
            self.__mark = box.add(self.px_make_mark())
            self.__mark.dock, self.__mark.scale = "center", 0
        style = self.part_style("mark")
        self.__mark.size = style.size
        self.paint(self.__mark, style)
        self.animate_part(self.__mark, scale=(float(self.checked),) * 2)

    def px_make_mark(self) -> PxSurface:
        return PxSurface()

    def px_press(self) -> None:
        self.checked = not self.checked
        self.report_change(self.on_change, self.checked)

    def on_event(self, event: PxEvent) -> bool | None:
        """Acts on a click, which then bubbles on. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self:
            self.px_press()
        return None

    def described_text(self) -> Any:
        """Its `text`."""
        return self.text

    def described_value(self) -> bool:
        """Whether it is `checked`."""
        return self.checked

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self.__label.text

    @text.setter
    def text(self, value: Text) -> None:
        self.__label.text, self.__label.visible = value, bool(value)


class PxCheckbox(Toggle):
    """A box that the user ticks, with text beside it."""

    default_style = default_role = "checkbox"

    if TYPE_CHECKING:

        def __init__(self, text: Text = "", **properties: Unpack[PxCheckboxKeywords]) -> None: ...

    def px_make_mark(self) -> PxSurface:
        return Mark(TICK)


class PxSwitch(Toggle):
    """A switch that slides on and off, with text beside it."""

    default_style = default_role = "switch"
    __knob: PxSurface | None = None

    if TYPE_CHECKING:

        def __init__(self, text: Text = "", **properties: Unpack[PxSwitchKeywords]) -> None: ...

    def px_paint_mark(self, box: PxSurface, box_style: PxStyle) -> None:
        if self.__knob is None:
            self.__knob = box.add(PxSurface(dock="center"))
        style, room = self.part_style("mark"), box_style.size
        reach = (room.x - style.size.x - (room.y - style.size.y)) / 2
        self.__knob.size = style.size
        self.paint(self.__knob, style)
        self.animate_part(self.__knob, x=reach if self.checked else -reach)
