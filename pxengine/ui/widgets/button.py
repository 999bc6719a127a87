"""The button."""

from __future__ import annotations

import math
from typing import Any

from pxengine.fonts.font import PxMsdfFont
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.nodes.events import PxEvent
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.flow import plain_text
from pxengine.text.content import Text
from pxengine.text.unicode import segment
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import move
from pxengine.ui.widgets.widget import PxWidget, callback


def line_height(style: PxStyle) -> int:
    """An even number of pixels for a line of text, so that the edges of what is around it stay sharp."""
    font = style.font[0] if isinstance(style.font, tuple) else style.font or PxMsdfFont.default()
    return 2 * math.ceil(style.font_size * font.metrics.line_height / 2 - 1e-6)


class Captioned(PxWidget):
    """A widget with a line of text of its own."""

    def on_build(self) -> None:
        """Makes the text's node."""
        self._label = self.add_part(PxTextNode(valign="center", visible=False))
        self.align = "center"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text."""
        self.paint(self._label, style)
        self._label.min_height = line_height(style)

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self._label.text

    @text.setter
    def text(self, value: Text) -> None:
        self._label.text = value
        self._label.visible = bool(value)
        self._text_changed()

    def _text_changed(self) -> None:
        pass


class Pressable(Captioned):
    """A widget that the pointer, Enter, Space or the gamepad's A sets off."""

    def __init__(self, text: Text = "", **properties: Any) -> None:
        super().__init__(text=text, **properties)

    def on_build(self) -> None:
        """Makes it take input."""
        super().on_build()
        self.interactive, self.focusable, self.cursor = True, True, "hand"

    def on_event(self, event: PxEvent) -> bool | None:
        """Acts on a click, which then bubbles on. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self:
            self._activate()
        return None

    def _activate(self) -> None:
        raise NotImplementedError


class PxButton(Pressable):
    """A button with text, an icon or both. `style` may be `"primary"`, `"danger"` or `"flat"`."""

    default_style = "button"

    on_click = callback("Called with no arguments when the user presses the button; or None.")

    def on_build(self) -> None:
        """Makes the icon's node."""
        self._icon = self.add_part(PxImageNode(visible=False))
        super().on_build()
        self.justify, self._label.align = "center", "center"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text and the icon."""
        super().on_style(style)
        self._icon.height = min(line_height(style), 2 * round(style.font_size * 0.65))
        move(self._icon, self._duration * self._icon.visible, opacity=0.4 if self.disabled else 1.0)

    @property
    def icon(self) -> PxImage | None:
        """A picture before the text, about as high as a line of it; or None."""
        return self._icon.image

    @icon.setter
    def icon(self, value: ImageLike | None) -> None:
        self._icon.image = None if value is None else as_image(value)
        self._icon.visible = value is not None

    def _text_changed(self) -> None:
        """One word spills into the padding of a small button, where it would otherwise break into letters."""
        self._label.wrap = len(segment.line_breaks(plain_text(self._label.text))) > 1

    def _activate(self) -> None:
        if self.on_click is not None:
            self.on_click()
