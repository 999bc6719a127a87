"""The options of a text node, as keys of a style and as properties of a widget."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.style import DEFAULT_STYLE, OPTION_DOCS

_AS_ON_A_NODE = (
    "direction", "ellipsis", "features", "fonts", "glow_color", "glow_radius", "images", "kerning", "language",
    "letter_spacing", "line_spacing", "markup", "max_lines", "min_font_size", "outline_color", "outline_width",
    "pixel_snap", "system_fallback", "tab_size", "hyphenate", "locale_fonts", "word_break",
)  # fmt: skip
_PREFIXED = (  # on a widget, the bare word means its box, or is likely to be a subclass's own
    "align", "animation_speed", "gradient", "gradient_angle", "rainbow", "shadow_blur", "shadow_color", "shadow_offset",
    "shake", "valign", "wave", "weight", "wrap",
)  # fmt: skip
NODE_NAMES = {name: name for name in _AS_ON_A_NODE} | {f"text_{name}": name for name in _PREFIXED}
"""For each key of a style, the property of `PxTextNode` that it sets."""


def checker(key: str) -> Callable[[str, Any], Any]:
    name = NODE_NAMES[key]
    if name in OPTION_DOCS:
        return lambda _, value: getattr(DEFAULT_STYLE.changed(name, value), name)
    return getattr(PxMsdfTextMaterial, name).clean  # type: ignore[no-any-return]


def default(name: str) -> Any:
    """The value on a new text node."""
    return getattr(DEFAULT_STYLE, name) if name in OPTION_DOCS else getattr(PxMsdfTextMaterial, name).default


def lay_over(node: Any, options: Mapping[str, Any], displaced: dict[str, Any]) -> None:
    """Give a text node options. `displaced` keeps its own values, which come back when an option goes."""
    for name in displaced.keys() - options.keys():
        setattr(node, name, displaced.pop(name))
    for name, value in options.items():
        if name not in displaced:
            displaced[name] = getattr(node, name)
        setattr(node, name, value)
