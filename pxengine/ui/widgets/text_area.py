"""The text area."""

from __future__ import annotations

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.ui.editing.editable import Editable


class PxTextArea(Editable):
    """Lines of text to edit, which wrap and scroll."""

    _MULTILINE = True

    rows = Field(
        4, lambda name, value: check.integer(name, value, 1), "How many lines tall it is, unless given a height."
    )

    def _rows(self) -> int:
        return self.rows
