"""The inspector's theme, and the small widgets that its pages share."""

from __future__ import annotations

from functools import cache
from typing import Any

from pxengine.ui.label import PxLabel
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.theme import PxTheme
from pxengine.ui.widgets.button import PxButton

TEXT, MUTED, FAINT, WELL, LINE = "#e4e9f5", "#8f9ab8", "#5c6785", "#0c0f17", "#ffffff14"
KIND, WORDS, ERROR = "#82b4ff", "#a5d6a7", "#ff8f9c"
OVERFLOW = "#ff4d4d"
BOX, HOVER, ANCHOR, PIVOT, MARGIN, FLASH = "#4da3ff", "#b9dcff", "#5ee6a0", "#ff5fa8", "#ffb454", "#ffd93d"
CHOSEN, POINTED = "#2f6fed59", "#ffffff0f"
STAGE_COLORS = ("#b18cff", "#ffb454", "#5ee6a0", "#4da3ff")


@cache
def theme() -> PxTheme:
    return PxTheme(
        PxTheme.dark(),
        font_size=13,
        transition=0.08,
        colors={"surface": "#151925", "well": WELL, "text": TEXT, "muted": MUTED, "accent": "#2f6fed"},
        styles={
            "tool": {
                "extends": "button_flat",
                "radius": 6,
                "padding": (9, 4),
                "text_color": "$muted",
                "checked": {"color": "$accent", "text_color": "$on_accent"},
            },
            "tool_tab": {"extends": "tool", "checked": {"color": "$control", "text_color": "$text"}},
            "field": {"radius": 5, "padding": (7, 3), "size": (40, 0), "placeholder_color": "#6f7a99"},
            "field_wrong": {"extends": "field", "border_color": ERROR, "focused": {"border_color": ERROR}},
            "checkbox_box": {"size": 16, "radius": 4},
            "checkbox_mark": {"size": 10},
            "label_heading": {"font_scale": 1.0},
            "label_section": {"extends": "label", "font_scale": 0.85, "font_weight": 650, "text_color": "$muted"},
            "label_figure": {"extends": "label", "font_scale": 1.3, "font_weight": 650},
            "focus_ring": {"border_width": 0},
            "scrollbar": {"size": 6, "color": "transparent"},
        },
    )


class Tool(PxButton):
    """A flat button that may be lit. It leaves the keys with the game."""

    default_style = "tool"

    checked = PxProperty(False, changed=lambda tool: tool.set_state("checked", tool.checked))

    def __init__(self, text: str, action: Any, **properties: Any) -> None:
        super().__init__(text, focusable=False, on_click=action, **properties)


def line(text: str = "", **properties: Any) -> PxLabel:
    """A label that takes the room left in its row, and is cut to fit."""
    return PxLabel(text, **{"wrap": False, "ellipsis": True, "width": "grow", "min_width": 1, **properties})


def bytes_text(count: float) -> str:
    return f"{count:,.0f} B" if count < 1e3 else f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:.1f} MB"


def size_text(width: float, height: float) -> str:
    return f"{round(width, 1):g} × {round(height, 1):g}"
