"""`PxLabel`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core.color import Color, Rgba
from pxengine.kernel import widgets
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.text.style import NO_NAMES, Fonts
from pxengine.ui.theme import text_options
from pxengine.ui.theme.themed import Override, Themed, input_states

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxLabelKeywords

_OPTIONS = frozenset(text_options.NODE_NAMES.values())


class PxLabel(Themed, PxTextNode):
    """Text in the theme's font, size and colour. `style` may be `"title"`, `"heading"` or `"caption"`."""

    default_style = "label"

    color = Override[Rgba, Color | None]("text_color")
    font = Override[Any, Fonts]()
    font_size = Override[float, float | None]()

    px_own_options: frozenset[str] = frozenset()  # text options that were set on the label, and so beat its style's

    def __init__(self, text: Text = "", **properties: Unpack[PxLabelKeywords]) -> None:
        if properties:
            self.px_own_options = _OPTIONS.intersection(properties)
            self.font = properties.pop("font", None)
        super().__init__(text, **properties)  # type: ignore[arg-type, misc]
        self.px_outfit.built, self.px_outfit.options = True, NO_NAMES
        self.px_refresh()

    def on_event(self, event: Any) -> bool | None:
        """Override this to see events."""
        return None

    def px_handle(self, event: Any) -> bool:
        if event.type == "state":
            self.px_outfit.states = input_states(self)
            self.px_refresh()
        return super().px_handle(event)

    px_refresh = px_theme_changed = widgets.refresh_label

    def px_take_options(self, options: Mapping[str, Any]) -> None:
        for name in {*options, *self.px_outfit.options} - self.px_own_options:
            getattr(PxTextNode, name).__set__(self, options.get(name, text_options.default(name)))
        self.px_outfit.options = options


def _own_option(name: str) -> property:
    inherited = getattr(PxTextNode, name)

    def write(label: PxLabel, value: Any) -> None:
        inherited.__set__(label, value)
        if name not in label.px_own_options:
            label.px_own_options |= {name}

    option = property(lambda label: inherited.__get__(label, PxLabel), write)
    option.__doc__ = inherited.__doc__
    return option


for _name in _OPTIONS:
    setattr(PxLabel, _name, _own_option(_name))
