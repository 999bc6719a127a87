"""The look of a box beyond its colour. Plain boxes have none and cost nothing for it."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check, color
from pxengine.core.color import WHITE, Rgba, pack
from pxengine.core.field import Field
from pxengine.core.vector import Vec2
from pxengine.gpu.record import Record, SlotTable
from pxengine.images.image import PxImage
from pxengine.images.store import FRAMES
from pxengine.render.tables import F_BOXES, F_DECOR, F_FILLS, F_SHADOWS

STYLE = np.dtype(
    [
        ("radius", "f4", 4),
        ("colors", "u4", 3),  # border, gradient, shadow
        ("flags", "u4"),  # bit 0: gradient; bits 1-2: fill mode; bits 3-5: fit
        ("border_width", "f4"),
        ("gradient_angle", "f4"),
        ("shadow_offset", "f4", 2),
        ("shadow", "f4", 2),  # blur, spread
        ("fill", "f4", 2),  # from and to: fractions of the box, or turns clockwise from the top
        ("slices", "f4", 4),
        ("uv", "f4", 4),  # repeat, scroll
        ("image", "f4", 4),  # alpha cut-off, scale of slices and tiles
    ]
)
STYLES = SlotTable(STYLE)

FILL_MODES = ("horizontal", "vertical", "radial")
FITS = ("stretch", "contain", "cover", "tile", "nine-slice")
_ORIGINS = {  # the first is the default
    "horizontal": {"left": 0.0, "center": 0.5, "right": 1.0},
    "vertical": {"bottom": 1.0, "center": 0.5, "top": 0.0},
    "radial": {"top": 0.0, "right": 0.25, "bottom": 0.5, "left": 0.75},
}
Four = tuple[float, float, float, float]


def _four_lengths(name: str, value: Any) -> Four:
    a, b, c, d = (check.length(name, item) for item in check.four(name, value))
    return a, b, c, d


def _radius(name: str, value: Any) -> float | Four:
    four = _four_lengths(name, value)
    return four if np.ndim(value) else four[0]


def _one_of(*options: str) -> Any:
    return check.optional(lambda name, value: check.choice(name, value, options))


class BoxStyle(Record):
    """Everything optional about a rect or an image. `owner` is the one node that may edit it in place."""

    __slots__ = ("features", "owner")
    px_table = STYLES

    radius: Field[float | Four] = Field(
        0.0, _radius, "Corner radius: one number, or four clockwise from the top left. At most half the shorter side."
    )
    border_width = Field(0.0, check.length, "The width of the border, which lies inside the box.")
    border_color = Field(WHITE, color.checked, "The border's colour.")
    gradient: Field[Rgba | None] = Field(
        None, check.optional(color.checked), "The colour that `color` fades to across the box, or None."
    )
    gradient_angle = Field(90.0, check.coordinate, "Degrees clockwise: 0 runs left to right, 90 top to bottom.")
    shadow_color = Field((0, 0, 0, 160), color.checked, "The shadow's colour; translucent black by default.")
    shadow_offset = Field(Vec2(0.0, 0.0), check.point, "Where the shadow falls. An offset, blur or spread turns it on.")
    shadow_blur = Field(0.0, check.length, "The shadow's blur radius, as in CSS.")
    shadow_spread = Field(0.0, check.coordinate, "How much larger than the box the shadow is on each side.")
    fill_mode: Field[str | None] = Field(
        None, _one_of(*FILL_MODES), "Show only part of the box: `horizontal`, `vertical`, `radial` or None."
    )
    fill_amount = Field(1.0, check.fraction, "How much shows under `fill_mode`, from 0 to 1.")
    fill_origin: Field[str | None] = Field(
        None,
        _one_of("left", "right", "top", "bottom", "center"),
        "The side that the fill grows from; by default `left`, `bottom`, or `top` for a radial one.",
    )
    fill_clockwise = Field(True, check.flag, "Which way a radial fill turns.")
    fit: Field[str | None] = Field(None, _one_of(*FITS), "How an image meets its box.")
    slices = Field((0.0, 0.0, 0.0, 0.0), _four_lengths, "Nine-slice borders in texels: left, top, right, bottom.")
    texel_size = Field(1.0, check.positive, "Pixels in a texel of a tiled or nine-sliced image.")
    uv_repeat = Field(Vec2(1.0, 1.0), check.point, "How many times the image repeats across and down.")
    uv_scroll = Field(Vec2(0.0, 0.0), check.point, "How far the image is scrolled, in whole images; it wraps around.")
    alpha_cutoff = Field(0.0, check.fraction, "Above 0, pixels with less alpha vanish and the rest turn opaque.")

    def __init__(self, **values: Any) -> None:
        self.owner = -1
        self.features = F_BOXES
        super().__init__(**values)

    @property
    def corners(self) -> Four:
        radius = self.radius
        return radius if isinstance(radius, tuple) else (radius, radius, radius, radius)

    def _fill_span(self) -> tuple[float, float]:
        if (mode := self.fill_mode) is None:
            return 0.0, 1.0
        origins, amount = _ORIGINS[mode], self.fill_amount
        if (origin := origins.get(self.fill_origin or "")) is None:
            origin = next(iter(origins.values()))
        if mode == "radial":
            return (origin, origin + amount) if self.fill_clockwise else (origin - amount, origin)
        return origin * (1 - amount), origin * (1 - amount) + amount

    def refill(self, amount: float) -> None:
        """Set a checked `fill_amount`, and write only what that changes."""
        if amount != self.fill_amount:
            self.px_values["fill_amount"] = amount
            STYLES.data["fill"][self.px_slot] = self._fill_span()
            STYLES.marks.flags[self.px_slot] = 1

    def px_pack(self) -> tuple[Any, ...]:
        shadow = self.shadow_color[3] and (self.shadow_blur or self.shadow_spread or any(self.shadow_offset))
        self.features = F_BOXES | F_DECOR | (F_SHADOWS if shadow else 0) | (F_FILLS if self.fill_mode else 0)
        mode = FILL_MODES.index(self.fill_mode) + 1 if self.fill_mode else 0
        scroll = self.uv_scroll
        return (
            self.corners,
            (pack(self.border_color), pack(self.gradient or WHITE), pack(self.shadow_color) if shadow else 0),
            (self.gradient is not None) | mode << 1 | FITS.index(self.fit or "stretch") << 3,
            self.border_width,
            self.gradient_angle,
            self.shadow_offset,
            (self.shadow_blur, self.shadow_spread),
            self._fill_span(),
            self.slices,
            (*self.uv_repeat, scroll.x % 1, scroll.y % 1),
            (self.alpha_cutoff, self.texel_size, 0, 0),
        )


def image_style(image: PxImage, fit: str | None, nine_slice: Any) -> dict[str, Any]:
    """The style fields that follow from an image. With borders, its own or given, `fit` defaults to nine-slice."""
    borders = image.nine_slice if nine_slice is None else _four_lengths("nine_slice", nine_slice)
    fit = fit or ("nine-slice" if borders else None)
    if fit is None:
        return {}
    frame = image.px_id
    texel = image.width / float(FRAMES.table.data["size"][frame, 0])
    left, top, right, bottom = borders or (0.0, 0.0, 0.0, 0.0)
    if left + right > image.width or top + bottom > image.height:
        raise ValueError(f"nine_slice {borders} is larger than the image, which is {image.width:g}x{image.height:g}")
    return {"fit": fit, "texel_size": texel, "slices": (left / texel, top / texel, right / texel, bottom / texel)}
