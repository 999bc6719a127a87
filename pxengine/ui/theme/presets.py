"""The dark and light themes. They share their styles, and differ in their palettes."""

from __future__ import annotations

from typing import Any

TRANSITION = 0.12

DARK_COLORS = {
    "background": "#0e111a",
    "surface": "#1a1f2e",
    "popup": "#252c41",
    "control": "#2d3650",
    "well": "#10131e",
    "track": "#323b56",
    "border": "#ffffff17",
    "outline": "#566184",
    "text": "#e9edf7",
    "muted": "#98a2bd",
    "accent": "#436aea",
    "on_accent": "#ffffff",
    "focus": "#9db8ff",
    "selection": "#436aea80",
    "danger": "#d23f52",
    "success": "#35b57f",
    "warning": "#f0b441",
    "thumb": "#ffffff",
    "hover": "#ffffff1a",
    "press": "#00000038",
    "disabled": "#242a3c",
    "disabled_text": "#636c87",
    "shadow": "#00000070",
    "backdrop": "#05070cb8",
}

LIGHT_COLORS = {
    "background": "#e9edf5",
    "surface": "#ffffff",
    "popup": "#ffffff",
    "control": "#edf0f7",
    "well": "#f6f8fc",
    "track": "#d5dbe9",
    "border": "#1b254526",
    "outline": "#8d97b3",
    "text": "#1b2236",
    "muted": "#5d6885",
    "accent": "#3a62e6",
    "focus": "#2448c0",
    "selection": "#3a62e645",
    "danger": "#d1344a",
    "success": "#1d9e69",
    "warning": "#e09a12",
    "hover": "#1b254514",
    "press": "#1b25452e",
    "disabled": "#e9ecf3",
    "disabled_text": "#9aa3b9",
    "shadow": "#1b25452b",
    "backdrop": "#1b223673",
}

LIGHT_STYLES = {"progress_fill": {"highlight": "#ffffff4d"}}  # dark text must be legible on any fill

_EDGE = {"border_width": 1, "border_color": "$border"}
_REACTS = {"hovered": {"highlight": "$hover"}, "pressed": {"highlight": "$press"}}
_GREYS = {"disabled": {"color": "$disabled"}}
_FLOATS = {"color": "$popup", "shadow_blur": 28, "shadow_offset": (0, 10)}
_LIT = {"checked": {"color": "$accent", "text_color": "$on_accent"}}
_ROUND = 999
_SERIES = ("$accent", "$success", "$warning", "$danger", "#a779e9", "$muted")


def _like(parent: str, **values: Any) -> dict[str, Any]:
    return {"extends": parent, **values}


def _new(**values: Any) -> dict[str, Any]:
    return _like("default", **values)


STYLES: dict[str, dict[str, Any]] = {
    "default": {
        "font_size": 15,
        "text_color": "$text",
        "placeholder_color": "$muted",
        "caret_color": "$text",
        "selection_color": "$selection",
        "shadow_color": "$shadow",
        "disabled": {"text_color": "$disabled_text", "placeholder_color": "$disabled_text"},
    },
    "focus_ring": _new(border_width=2, border_color="$focus", gap=2),
    "label": _new(),
    "label_title": _like("label", font_scale=1.8, font_weight=650),
    "label_heading": _like("label", font_scale=1.2, font_weight=650),
    "label_caption": _like("label", font_scale=0.87, text_color="$muted"),
    "panel": _new(color="$surface", radius=12, padding=16, gap=12, shadow_blur=12, shadow_offset=(0, 3), **_EDGE),
    "panel_inset": _new(color="$well", radius=8, padding=12, gap=8, **_EDGE),
    "panel_background": _new(color="$background", padding=24, gap=16),
    "button": _new(color="$control", radius=8, padding=(16, 8), gap=8, **_EDGE, **_REACTS, **_GREYS),
    "button_primary": _like("button", color="$accent", text_color="$on_accent"),
    "button_danger": _like("button", color="$danger", text_color="$on_accent"),
    "button_flat": _new(radius=8, padding=(12, 8), gap=8, **_REACTS),
    "toggle_button": _like("button", **_LIT),
    "toggle_button_flat": _like("button_flat", **_LIT),
    "key_button": _like("button", **_LIT),
    "field": _new(
        color="$well",
        radius=8,
        padding=(12, 8),
        size=(200, 0),
        **_EDGE,
        hovered={"border_color": "$outline"},
        focused={"border_color": "$accent"},
        disabled={"color": "$disabled", "border_color": "$border"},
    ),
    "checkbox": _new(gap=10, padding=(0, 2), radius=5),
    "checkbox_box": _new(
        color="$well",
        size=20,
        radius=5,
        border_width=1.5,
        border_color="$outline",
        checked={"color": "$accent", "border_color": "$accent"},
        disabled={"color": "$disabled", "border_color": "$border"},
        **_REACTS,
    ),
    "checkbox_mark": _new(color="$on_accent", size=12, disabled={"color": "$disabled_text"}),
    "radio_group": _new(gap=8),
    "radio": _like("checkbox"),
    "radio_box": _like("checkbox_box", radius=_ROUND),
    "radio_mark": _like("checkbox_mark", radius=_ROUND, size=8),
    "switch": _like("checkbox"),
    "switch_box": _new(color="$track", size=(40, 22), radius=_ROUND, checked={"color": "$accent"}, **_REACTS, **_GREYS),
    "switch_mark": _new(
        color="$thumb",
        size=16,
        radius=_ROUND,
        shadow_blur=3,
        shadow_offset=(0, 1),
        disabled={"color": "$disabled_text"},
    ),
    "slider": _new(size=(180, 24)),
    "slider_track": _new(color="$track", size=(0, 6), radius=_ROUND, **_GREYS),
    "slider_fill": _new(color="$accent", radius=_ROUND, disabled={"color": "$disabled_text"}),
    "slider_thumb": _like(
        "switch_mark",
        size=18,
        border_width=2,
        border_color="$accent",
        hovered={"border_width": 3},
        pressed={"border_width": 5},
        disabled={"border_width": 0},
    ),
    "stick": _new(color="#80808030", size=128, radius=_ROUND, border_width=2, border_color="$outline"),
    "stick_thumb": _like("switch_mark", size=56, shadow_blur=10, shadow_offset=(0, 3), pressed={"color": "$accent"}),
    "progress": _new(color="$track", size=(180, 10), radius=_ROUND, font_scale=0.8),
    "progress_fill": _like("slider_fill"),
    "dial": _new(size=64, radius=_ROUND, border_width=7, border_color="$track"),
    "dial_fill": _new(
        radius=_ROUND, border_width=7, border_color="$accent", disabled={"border_color": "$disabled_text"}
    ),
    "dropdown": _like("button", padding=(12, 8), gap=12),
    "dropdown_mark": _new(color="$muted", size=12, disabled={"color": "$disabled_text"}),
    "dropdown_list": _new(radius=10, padding=4, gap=4, size=(0, 264), **_EDGE, **_FLOATS),
    "dropdown_item": _new(
        radius=6,
        padding=(8, 6),
        checked={"color": "$hover"},
        focused={"color": "$accent", "text_color": "$on_accent"},
    ),
    "tabs": _new(gap=12),
    "tabs_bar": _new(color="$well", radius=10, padding=3, gap=2, **_EDGE),
    "tabs_tab": _new(
        radius=7,
        padding=(14, 6),
        text_color="$muted",
        checked={"color": "$accent", "text_color": "$on_accent"},
        **_REACTS,
        disabled={"color": "transparent"},
    ),
    "tooltip": _new(radius=7, padding=(10, 6), gap=6, font_scale=0.9, size=(280, 0), **_EDGE, **_FLOATS),
    "dialog": _new(radius=14, padding=24, gap=16, size=(380, 0), **_EDGE, **_FLOATS | {"color": "$surface"}),
    "dialog_title": _like("label_heading"),
    "dialog_backdrop": _new(color="$backdrop"),
    "window": _new(radius=10, padding=14, gap=10, size=(200, 0), **_EDGE, **_FLOATS),
    "window_bar": _new(
        color="$control", radius=(10, 10, 0, 0), padding=(14, 6, 6, 6), gap=12, font_weight=650, **_EDGE
    ),
    "window_close": _like("button_flat", padding=7, radius=6),
    "window_close_mark": _like("dropdown_mark"),
    "window_grip": _like("dropdown_mark", size=9, gap=4, color="$outline"),
    "number_field": _new(gap=4),
    "number_field_entry": _like("field", padding=(6, 8), size=(72, 0)),
    "number_field_button": _like("button", padding=(12, 8)),
    "table": _new(color="$well", radius=8, padding=4, gap=2, size=(360, 200), **_EDGE),
    "table_head": _new(color="$control", radius=5),
    "table_heading": _new(
        radius=5,
        padding=(12, 6),
        gap=6,
        font_weight=650,
        font_scale=0.9,
        text_color="$muted",
        checked={"text_color": "$text"},
        focused=_LIT["checked"],
        **_REACTS,
    ),
    "table_heading_mark": _like("dropdown_mark", size=10, focused={"color": "$on_accent"}),
    "table_row": _new(
        radius=5, padding=(0, 5), states={"odd": {"color": "#80808014"}}, hovered={"highlight": "$hover"}, **_LIT
    ),
    "tree": _like("table", size=(240, 200)),
    "tree_row": _like("table_row", padding=(8, 5), gap=8, size=(18, 0)),
    "tree_row_mark": _like("dropdown_mark", size=10, checked={"color": "$on_accent"}),
    "menu": _like("dropdown_list", size=(140, 0)),
    "menu_item": _new(radius=6, padding=(10, 6), gap=8, focused=_LIT["checked"]),
    "menu_item_mark": _like("dropdown_mark", size=11, focused={"color": "$on_accent"}),
    "menu_item_tick": _like("menu_item_mark"),
    "menu_item_shortcut": _like("label_caption", focused={"text_color": "$on_accent"}),
    "menu_separator": _new(color="$border", size=(0, 1), gap=4),
    "toast": _new(radius=10, padding=(18, 10), gap=8, size=(420, 28), **_EDGE, **_FLOATS),
    "toast_success": _like("toast", border_width=2, border_color="$success"),
    "toast_warning": _like("toast", border_width=2, border_color="$warning"),
    "toast_danger": _like("toast", border_width=2, border_color="$danger"),
    "zoom_view": _new(color="$well", radius=8, padding=3, size=(320, 200), **_EDGE),
    "plot": _like("label_caption", color="$well", radius=8, padding=(10, 6), gap=6, size=(300, 140), **_EDGE),
    "plot_grid": _new(color="#80808038", size=(0, 1)),
    "plot_series": _new(border_width=2),
    **{f"plot_series_{n}": _new(color=color) for n, color in enumerate(_SERIES, 1)},
    "scrollbar": _new(color="#8080801c", radius=_ROUND, size=8),
    "scrollbar_thumb": _new(color="$outline", radius=_ROUND, hovered={"color": "$muted"}, pressed={"color": "$muted"}),
}
