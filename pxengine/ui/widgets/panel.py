"""Themed surfaces and text."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.ui.containers import tables as c
from pxengine.ui.theme.themed import Override, Themed
from pxengine.ui.widgets.widget import PxWidget


class Stacked(PxWidget):
    """A widget that is a column unless told otherwise."""

    _KIND = c.COLUMN

    @property
    def vertical(self) -> bool:
        """True, at first, lays the content out as a column, and False as a row."""
        return bool(self._option(c.kind) == c.COLUMN)

    @vertical.setter
    def vertical(self, value: bool) -> None:
        self._configure(c.kind, c.COLUMN if check.flag("vertical", value) else c.ROW)


class PxPanel(Stacked):
    """A card: a column with the theme's background and padding, which keeps the pointer from what is behind it.

    `style` may be `"inset"`, or `"background"` for a whole screen.
    """

    default_style = "panel"

    def on_build(self) -> None:
        """Makes it `interactive`."""
        self.interactive = True


class PxLabel(Themed, PxTextNode):
    """Text in the theme's font, size and colour. `style` may be `"title"`, `"heading"` or `"caption"`."""

    default_style = "label"

    color = Override("text_color")
    font = Override("font")
    font_size = Override("font_size")

    def __init__(self, text: Text = "", **properties: Any) -> None:
        self.font = properties.pop("font", None)
        super().__init__(text, **properties)
        self._built = True
        self._refresh()

    def _refresh(self, *, animate: bool = True) -> None:
        if self._built:
            style = self._look()
            for name, value in (("font", style.font), ("font_size", style.font_size), ("color", style.text_color)):
                getattr(PxTextNode, name).__set__(self, value)
