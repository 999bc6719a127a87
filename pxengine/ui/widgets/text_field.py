"""The text field."""

from __future__ import annotations

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.ui.editing.editable import Editable
from pxengine.ui.theme.style import PxStyle


class PxTextField(Editable):
    """One line of text to edit, which scrolls sideways. Line breaks and tabs in it become spaces."""

    _MULTILINE = False

    password = Field(False, check.flag, "Whether the text shows as dots, and can't be copied.")

    def on_style(self, style: PxStyle) -> None:
        """Paints the text, the caret and the selection."""
        self._editor.view.masked = self.password
        super().on_style(style)
