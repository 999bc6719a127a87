"""Widgets that are on or off."""

from __future__ import annotations

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.nodes.node import PxNode2D
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import TICK, Mark, PxSurface, move
from pxengine.ui.widgets.button import Pressable
from pxengine.ui.widgets.widget import callback


class Checkable(Pressable):
    """A pressable widget that has the `checked` state."""

    checked = Field(False, check.flag, "Whether it is on. Setting it calls no callback.")

    def _states(self) -> tuple[str, ...]:
        return ("checked",) * self.checked + super()._states()


class Toggle(Checkable):
    """A box with a mark in it, then text."""

    on_change = callback("Called with the new `checked` when the user changes it; or None.")

    def on_build(self) -> None:
        """Makes the box and its mark."""
        self._box = self._ringed = self.add_part(PxSurface())
        self._mark = self._box.add(self._make_mark())
        super().on_build()

    def _make_mark(self) -> PxSurface:
        return PxSurface(dock="center")

    def on_style(self, style: PxStyle) -> None:
        """Paints the text, the box and the mark."""
        super().on_style(style)
        box, mark = self.part_style("box"), self.part_style("mark")
        self._box.size, self._mark.size = box.size, mark.size
        self.paint(self._box, box)
        self.paint(self._mark, mark)
        self._place_mark(self._mark, box, mark)

    def _place_mark(self, node: PxNode2D, box: PxStyle, mark: PxStyle) -> None:
        move(node, self._duration, scale=(float(self.checked),) * 2)

    def _activate(self) -> None:
        self.checked = not self.checked
        if self.on_change is not None:
            self.on_change(self.checked)


class PxCheckbox(Toggle):
    """A box that the user ticks, with text beside it."""

    default_style = "checkbox"

    def _make_mark(self) -> PxSurface:
        return Mark(TICK, dock="center")


class PxSwitch(Toggle):
    """A switch that slides on and off, with text beside it."""

    default_style = "switch"

    def _place_mark(self, node: PxNode2D, box: PxStyle, mark: PxStyle) -> None:
        reach = (box.size.x - mark.size.x - (box.size.y - mark.size.y)) / 2
        move(node, self._duration, x=reach if self.checked else -reach)
