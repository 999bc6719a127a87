"""The pixel-art theme. Its skins are drawn here in greys, and tinted by the palette."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.images.image import PxImage

COLORS = {
    "background": "#1a1428",
    "surface": "#8f7cc4",
    "popup": "#c9a35c",
    "control": "#7d70b8",
    "well": "#6a5c9e",
    "track": "#6a5c9e",
    "border": "#0f0b1a",
    "outline": "#a496dc",
    "text": "#fff4dc",
    "muted": "#b3a6d6",
    "accent": "#e8873a",
    "on_accent": "#ffffff",
    "focus": "#ffe66b",
    "selection": "#e8873a70",
    "danger": "#e8485a",
    "success": "#62c455",
    "warning": "#ffcf4a",
    "thumb": "#fff4dc",
    "hover": "#ffffff30",
    "press": "#00000020",
    "disabled": "#4a4266",
    "disabled_text": "#7c729e",
    "backdrop": "#0f0b1ac8",
}

_ZOOM = 2
_INKS = {".": (0, 0), "k": (22, 255), "d": (58, 255), "m": (78, 255), "s": (140, 255), "f": (215, 255), "w": (255, 255)}


def _image(texels: Array) -> PxImage:
    """From (h, w, 2) grey and alpha."""
    return PxImage(texels[..., [0, 0, 0, 1]].repeat(_ZOOM, 0).repeat(_ZOOM, 1).astype(np.uint8), filter="nearest")


def _skin(rows: str, border: int | None = None, **values: Any) -> dict[str, Any]:
    """A style's values for a picture spelled in `_INKS`, its rows parted by spaces."""
    image = _image(np.array([[_INKS[ink] for ink in row] for row in rows.split()]))
    shape = {"size": image.size} if border is None else {"nine_slice": border * _ZOOM}
    return {"skin": image, "radius": 0, "border_width": 0, "shadow_blur": 0, "shadow_offset": (0, 0), **shape, **values}


def _disc(side: int, bands: str) -> str:
    """Rows for a circle whose rings, from the outside in, are in these inks; the last fills the rest."""
    y, x = np.indices((side, side)) - (side - 1) / 2
    depth = np.floor(side / 2 - np.hypot(x, y)).astype(int).clip(-1, len(bands) - 1)
    return " ".join("".join(f".{bands}"[ring + 1] for ring in row) for row in depth)


def styles(font: Any) -> dict[str, dict[str, Any]]:
    raised = ".kkkkk. kwwwwwk kwfffsk kwfffsk kwfffsk ksssssk .kkkkk."
    pushed = ".kkkkk. ksssssk ksffffk ksffffk ksffffk ksffffk .kkkkk."
    sunken = ".kkkkk. kddddds kdmmmms kdmmmms kdmmmms kdmmmms .sssss."
    frame = "..kkkkk.. .kwwwwwk. kwfkkkfsk kwkmmmksk kwkmmmksk kwkmmmksk kwfkkkfsk .ksssssk. ..kkkkk.."
    slot = ".kkk. kdddk kmmmk kmmmk .kkk."
    card = ".www. wkkkw wkkkw wkkkw .www."
    bar = "..... .www. .fff. .sss. ....."
    plain = {"radius": 0}
    button = _skin(raised, 3, color="$control", padding=(14, 5, 14, 7), pressed=_skin(pushed, 3))
    edged = {"border_width": 0}
    return {
        "default": {"font": font, "font_size": 16, "pixel_snap": True},
        "focus_ring": _skin(".www. ww.ww w...w ww.ww .www.", 2, color="$focus", gap=4),
        "label_title": {"font_scale": 2},
        "label_heading": {"font_scale": 1, "text_color": "$warning"},
        "label_caption": {"font_scale": 1},
        "panel": _skin(frame, 4, color="$surface", padding=18),
        "panel_inset": _skin(sunken, 3, color="$well"),
        "button": button,
        "button_flat": plain | {"padding": (12, 5, 12, 7)},
        "field": _skin(
            sunken,
            3,
            color="$well",
            padding=(12, 5, 12, 7),
            hovered={"highlight": "$hover"},
            focused={"color": "$outline"},
        ),
        "checkbox": {"padding": 0},
        "checkbox_box": _skin(sunken, 3, size=22, color="$outline", checked=_skin(raised, 3)),
        "checkbox_mark": _skin("....... ......w .....ww w...ww. ww.ww.. .www... ..w....", color="$on_accent"),
        "radio_box": _skin(_disc(11, "ksm"), color="$outline", checked=_skin(_disc(11, "kwf"), nine_slice=None)),
        "radio_mark": _skin(".www. wwwww wwwww wwwww .www.", color="$on_accent"),
        "switch_box": _skin(sunken, 3, size=(42, 22), color="$outline", checked=_skin(pushed, 3)),
        "switch_mark": _skin(raised, 3, size=22, color="$thumb"),
        "slider_track": _skin(slot, 2, color="$track", size=(0, 10)),
        "slider_fill": _skin(bar, 2, color="$accent"),
        "slider_thumb": _skin(raised, 3, size=(14, 22), color="$thumb", hovered=edged, pressed=_skin(pushed, 3)),
        "stick": _skin(_disc(64, "kwsm"), color="$track"),
        "stick_thumb": _skin(_disc(28, "kwwf"), color="$thumb"),
        "progress": _skin(slot, 2, color="$track", size=(180, 14), font_scale=1),
        "dial": _skin(_disc(34, "kmmmk."), color="$track"),
        "dial_fill": _skin(_disc(34, ".wfs."), color="$accent", disabled={"color": "$disabled_text"}),
        "dropdown": {"padding": (12, 5, 12, 7)},
        "dropdown_mark": _skin("...... wwwwww .wwww. ..ww.. ......", color="$text"),
        "dropdown_list": _skin(frame, 4, color="$surface", padding=8, gap=2),
        "dropdown_item": plain | {"padding": (6, 2, 6, 4)},
        "tabs_bar": _skin(sunken, 3, color="$well", padding=4),
        "tabs_tab": plain | {"padding": (12, 2, 12, 4), "checked": _skin(raised, 3)},
        "tooltip": _skin(card, 2, color="$popup", padding=(10, 3, 10, 5), font_scale=1),
        "dialog": _skin(frame, 4, color="$surface", size=(440, 0)),
        "window": _skin(frame, 4, color="$surface", padding=(18, 12, 18, 18)),
        "window_bar": _skin(raised, 3, color="$control", padding=(14, 5, 8, 7)),
        "window_close": plain | {"padding": 6},
        "window_close_mark": _skin("ww..ww wwwwww .wwww. .wwww. wwwwww ww..ww", color="$text"),
        "window_grip": _skin("....w ..... ..w.w ..... w.w.w", color="$muted", gap=8),
        "toggle_button": {"checked": _skin(pushed, 3)},
        "key_button": {"checked": _skin(pushed, 3)},
        "number_field_entry": {"padding": (6, 5, 6, 7)},
        "number_field_button": {"padding": (12, 5, 12, 7)},
        "table": _skin(sunken, 3, color="$well", padding=6),
        "table_head": plain | {"color": "#00000050"},
        "table_heading": plain | {"padding": (10, 3, 10, 5), "font_scale": 1, "checked": {"text_color": "$warning"}},
        "table_heading_mark": {"size": (12, 10)},
        "table_row": plain | {"padding": (0, 2, 0, 4)},
        "tree_row": {"padding": (8, 2, 8, 4)},
        "tree_row_mark": _skin("...... wwwwww .wwww. ..ww.. ...... ......", color="$text"),
        "menu_item": plain | {"padding": (8, 2, 8, 4)},
        "menu_item_mark": _skin("...... wwwwww .wwww. ..ww.. ...... ......", color="$text"),
        "menu_item_tick": _skin("....... ......w .....ww w...ww. ww.ww.. .www... ..w....", color="$text"),
        "menu_separator": {"color": "$outline", "size": (0, 2)},
        "toast": _skin(card, 2, color="$popup", padding=(16, 8, 16, 10)),
        **{f"toast_{kind}": {"color": f"${kind}", "border_width": 0} for kind in ("success", "warning", "danger")},
        "zoom_view": _skin(sunken, 3, color="$well", padding=4),
        "plot": _skin(sunken, 3, color="$well", padding=(10, 6)),
        "scrollbar": plain | {"color": "#00000050"},
        "scrollbar_thumb": _skin("wwwf wffs wffs fsss", 1, color="$outline"),
    }
