"""The panel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.nodes.containers import Children
from pxengine.ui.property import PxProperty
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxPanelKeywords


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

    if TYPE_CHECKING:

        def __init__(self, *nodes: Children, **properties: Unpack[PxPanelKeywords]) -> None: ...

    def on_build(self) -> None:
        """Makes it an `interactive` column."""
        self.interactive = True
        self.set_vertical(True)
