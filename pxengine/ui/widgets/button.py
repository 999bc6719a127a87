"""The button."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core.patterns import regex
from pxengine.images.icon import Icon, IconLike, as_icon
from pxengine.nodes.events import PxEvent
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.svg import PxSvgNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import words_in
from pxengine.ui.widgets.toggles import checked_property
from pxengine.vectors.svg import PxSvg

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxButtonKeywords, PxToggleButtonKeywords

# Spaces, dashes, and the scripts that break between letters.
_BREAK = regex("[\\s/\u00ad\u0e00-\u109f\u1780-\u17ff\u200b-\u2014\u2e80-\uffef\U00020000-\U0003ffff-].", re.S)
_ASCII_BREAK = regex(r"[\s/-].", re.S)  # the other takes milliseconds to compile


class PxButton(PxWidget, PxTextOptions):
    """A button with text, an icon or both. `style` may be `"primary"`, `"danger"` or `"flat"`."""

    default_style = default_role = "button"

    on_click = PxProperty.callback("Called with no arguments when the user presses the button; or None.")

    __icon: PxImageNode | PxSvgNode | None = None
    __wordy = __follows = False

    def __init__(self, text: Text = "", **properties: Unpack[PxButtonKeywords]) -> None:
        super().__init__(text=text, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """Makes the text's node."""
        self.__label = self.add_part(PxTextNode(align="center", valign="center", wrap=False))
        self.interactive, self.focusable, self.cursor = True, True, "hand"
        self.align = self.justify = "center"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text and the icon."""
        label, options = self.__label, style.text_options
        self.paint(label, style)
        label.min_height = style.line_height
        if self.__follows:
            self.__wordy = self.__is_wordy()
        if "wrap" not in options:  # one word spills into the padding, where it would otherwise break into letters
            fitted = options.get("min_font_size") or options.get("ellipsis")
            if (wrap := self.__wordy and (not fitted or "max_lines" in options)) != label.wrap:
                label.wrap = wrap
        if isinstance(self.__icon, PxSvgNode):
            self.animate_part(self.__icon, color=style.text_color)
        if self.__icon is not None:
            self.__icon.height = min(style.line_height, 2 * round(style.font_size * 0.65))
            self.animate_part(self.__icon, opacity=0.4 if self.disabled else 1.0)

    def on_event(self, event: PxEvent) -> bool | None:
        """Acts on a click, which then bubbles on. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self and self.on_click is not None:
            self.on_click()
        return None

    def described_text(self) -> Any:
        """Its `text`."""
        return self.text

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self.__label.text

    @text.setter
    def text(self, value: Text) -> None:
        label = self.__label
        label.text, label.visible = value, bool(value)
        if type(value) is not str:
            self.follow_locale()
            self.__follows = True
        if self.__is_wordy() != self.__wordy:
            self.__wordy = not self.__wordy
            self.restyle()

    def __is_wordy(self) -> bool:
        words = words_in(self.__label.text)
        return (_ASCII_BREAK if words.isascii() else _BREAK).search(words) is not None

    @property
    def icon(self) -> Icon | None:
        """A picture before the text, about as high as a line of it; or None. An SVG's `currentColor` is the text's."""
        if isinstance(self.__icon, PxSvgNode):
            return self.__icon.svg
        return None if self.__icon is None else self.__icon.image

    @icon.setter
    def icon(self, value: IconLike | None) -> None:
        icon, node = None if value is None else as_icon(value), self.__icon
        if isinstance(node, PxSvgNode) and (icon is None or isinstance(icon, PxSvg)):
            node.svg, node.visible = icon, icon is not None
        elif isinstance(node, PxImageNode) and not isinstance(icon, PxSvg):
            node.image, node.visible = icon, icon is not None
        elif icon is not None:
            made = PxSvgNode(icon, color=self.active_style.text_color) if isinstance(icon, PxSvg) else PxImageNode(icon)
            made.opacity = 0.4 if self.disabled else 1.0
            if node is not None:
                node.destroy()
            self.__icon = self.insert_part(0, made)
            self.restyle()


class PxToggleButton(PxButton):
    """A button that stays down until it is pressed again. `style` may be `"flat"`."""

    default_style, value_property = "toggle_button", "checked"

    checked = checked_property()
    on_change = PxProperty.callback("Called with the new `checked` when the user changes it; or None.")

    if TYPE_CHECKING:

        def __init__(self, text: Text = "", **properties: Unpack[PxToggleButtonKeywords]) -> None: ...

    def on_event(self, event: PxEvent) -> bool | None:
        """Acts on a click, which then bubbles on. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self:
            self.checked = not self.checked
            self.report_change(self.on_change, self.checked)
        return super().on_event(event)

    def described_value(self) -> bool:
        """Whether it is `checked`."""
        return self.checked
