"""The panel."""

from __future__ import annotations

from pxengine.core import check
from pxengine.ui.property import PxProperty
from pxengine.ui.widget import PxWidget


def vertical_property() -> PxProperty[bool]:
    """For a widget that `on_build` makes a column."""
    doc = "True, at first, lays the content out as a column, and False as a row."
    return PxProperty(True, check.flag, doc, changed=lambda self: self.set_vertical(self.vertical), restyle=False)


class PxPanel(PxWidget):
    """A card: a column with the theme's background and padding, which keeps the pointer from what is behind it.

    `style` may be `"inset"`, or `"background"` for a whole screen.
    """

    default_style = "panel"

    vertical = vertical_property()

    def on_build(self) -> None:
        """Makes it an `interactive` column."""
        self.interactive = True
        self.set_vertical(True)
