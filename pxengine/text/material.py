"""How text is painted: colour, outline, shadow, glow and per-glyph animation."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import check, color
from pxengine.core.arrays import Array, grown
from pxengine.core.color import WHITE, Color, Rgba, pack
from pxengine.core.field import Field
from pxengine.core.vector import Pair, Vec2
from pxengine.gpu.record import Record, SlotTable

if TYPE_CHECKING:
    from pxengine.text.keywords import PxMsdfTextMaterialKeywords

MATERIAL = np.dtype(
    [
        ("colors", "u4", 4),  # fill, outline, shadow, glow
        ("widths", "f4", 4),  # outline, weight, shadow blur, glow radius
        ("shadow_offset", "f4", 2),
        ("gradient", "u4"),
        ("gradient_angle", "f4"),
        ("motion", "f4", 4),  # wave, shake, rainbow, speed
        ("reveal", "f4", 3),  # graphemes shown (negative: all), more each second, counted from this time
        ("switches", "u4"),  # 1: gradient, 2: pixel snap
    ]
)

# A label is drawn once for each of its passes, in this order, so no outline covers a neighbour's fill.
SHADOW, GLOW, OUTLINE, FILL = 1, 2, 4, 8


class MaterialTable(SlotTable):
    """Every material's row, and which passes it needs. `version` moves when any material's passes do.

    One that draws more than its glyphs' own shapes is `reshaped`, which takes their fields. That moves `version` too.
    `widenings` moves when an outline, glow or blur grows, which may then be more than its font can draw.
    """

    def __init__(self) -> None:
        super().__init__(MATERIAL)
        self.passes: Array = np.full(1, FILL, np.uint8)
        self.reshaped: Array = np.zeros(1, np.uint8)
        self.version = self.widenings = 0

    def set_passes(self, slot: int, passes: int, reshaped: bool) -> None:
        if slot >= len(self.passes):
            self.passes, self.reshaped = grown(self.passes, len(self.data), FILL), grown(self.reshaped, len(self.data))
        if self.passes[slot] != passes or self.reshaped[slot] != reshaped:
            self.passes[slot], self.reshaped[slot] = passes, reshaped
            self.version += 1


MATERIALS = MaterialTable()


class PxMsdfTextMaterial(Record):
    """The paint of a text. Many labels and blocks may share one, and all follow when it changes.

    Lengths are in pixels. Every property is also a constructor keyword.
    """

    __slots__ = ("_reach", "px_typing")
    px_table = MATERIALS

    outline_width = Field[float](0.0, check.length, "How far the outline reaches outside each glyph.")
    outline_color = Field[Rgba, Color]((0, 0, 0, 255), color.checked, "The outline's colour; black by default.")
    shadow_color = Field[Rgba, Color](
        (0, 0, 0, 160), color.checked, "The shadow's colour; translucent black by default."
    )
    shadow_offset = Field[Vec2, Pair](
        Vec2(0.0, 0.0), check.point, "Where the shadow falls. An offset or a blur turns it on."
    )
    shadow_blur = Field[float](0.0, check.length, "The width of the shadow's soft edge.")
    glow_radius = Field[float](0.0, check.length, "How far a glow reaches outside the glyph and its outline.")
    glow_color = Field[Rgba, Color](WHITE, color.checked, "The glow's colour.")
    weight = Field[float](0.0, check.coordinate, "Added to each side of every stroke; negative thins it.")
    gradient: Field[Rgba | None, Color | None] = Field(
        None, check.optional(color.checked), "The colour that `color` fades to across the label's box, or None."
    )
    gradient_angle = Field[float](90.0, check.coordinate, "Degrees clockwise: 0 runs left to right, 90 top to bottom.")
    pixel_snap = Field[bool](
        False, check.flag, "Whether upright glyphs sit on whole screen pixels: crisper, but they step."
    )
    wave = Field[float](0.0, check.length, "How far glyphs bob up and down.")
    shake = Field[float](0.0, check.length, "How far glyphs tremble.")
    rainbow = Field[float](0.0, check.fraction, "How much of the colour is replaced by moving hues, from 0 to 1.")
    animation_speed = Field[float](1.0, check.coordinate, "The pace of wave, shake and rainbow; 1 is normal.")
    reveal: Field[float | None] = Field(
        None, check.optional(check.length), "How many graphemes show, or None for all. A fraction fades the next in."
    )
    color = Field[Rgba, Color](WHITE, color.checked, "The fill colour.")

    def __init__(self, color: Color = WHITE, **properties: Unpack[PxMsdfTextMaterialKeywords]) -> None:
        self.px_typing = (0.0, 0.0)  # graphemes a second, since when
        self._reach = 0.0, 0.0, 0.0  # outline and weight, blur, and glow, as last written
        super().__init__(color=color, **properties)

    def copy(self, **changes: Any) -> PxMsdfTextMaterial:
        """A new material like this one, with `changes`."""
        return type(self)(**{**self.px_values, **changes})

    def px_is_plain(self) -> bool:
        """Whether it is only a colour, which the simpler shader can draw."""
        return self.px_values.keys() <= {"color"}

    def px_pack(self) -> tuple[Any, ...]:
        v = _DEFAULTS | self.px_values  # far cheaper than reading each property
        outline, weight, blur, glow = widths = v["outline_width"], v["weight"], v["shadow_blur"], v["glow_radius"]
        shadow = v["shadow_color"][3] and (blur or any(v["shadow_offset"]))
        passes = FILL | (SHADOW if shadow else 0) | (GLOW if glow else 0) | (OUTLINE if outline else 0)
        MATERIALS.set_passes(self.px_slot, passes, bool(outline or weight or glow or (shadow and blur)))
        before, self._reach = self._reach, (outline + weight, blur, glow)
        if outline + weight > before[0] or blur > before[1] or glow > before[2]:
            MATERIALS.widenings += 1
        return (
            (pack(v["color"]), pack(v["outline_color"]), pack(v["shadow_color"]), pack(v["glow_color"])),
            widths,
            v["shadow_offset"],
            pack(v["gradient"] or WHITE),
            v["gradient_angle"],
            (v["wave"], v["shake"], v["rainbow"], v["animation_speed"]),
            (-1.0 if v["reveal"] is None else v["reveal"], *self.px_typing),
            (v["gradient"] is not None) | v["pixel_snap"] << 1,
        )


_DEFAULTS: dict[str, Any] = {name: field.default for name, field in PxMsdfTextMaterial.px_fields.items()}
