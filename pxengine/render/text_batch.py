"""Text without a scene."""

from __future__ import annotations

import reprlib
from typing import Any

from pxengine.core import check
from pxengine.core.color import WHITE, Color, pack, parse_color
from pxengine.gpu import layouts
from pxengine.render.immediate import ImmediateBatch
from pxengine.render.rects import Rects, piece_features
from pxengine.render.text_block import PxTextBlock
from pxengine.render.text_line import PxMsdfTextLayout
from pxengine.text.material import PxMsdfTextMaterial


class PxMsdfTextBatch(ImmediateBatch):
    """Draws text in the order given, in one call whatever the fonts.

    `share` takes a `PxRectBatch` (or another of these) whose quads interleave with this one's.
    """

    def draw(
        self,
        text: str | PxTextBlock | PxMsdfTextLayout,
        x: float = 0.0,
        y: float = 0.0,
        *,
        color: Color | None = None,
        material: PxMsdfTextMaterial | None = None,
        rotation: float = 0.0,
        scale: float = 1.0,
        opacity: float = 1.0,
        **options: Any,
    ) -> None:
        """Text with the top left of its box at (x, y).

        A string is laid out on every call, with `options` as for `PxTextBlock`; keep a block to do that once.
        `material` replaces the block's own, and `color` the material's.
        """
        gathering = self._open()
        if not isinstance(text, (PxTextBlock, PxMsdfTextLayout)):
            text = PxTextBlock(text, material=material, **options)
            material = text.px_material  # with any effects among the options
        elif options:
            raise TypeError(
                f"{', '.join(options)} can only be given with a string; set it on the {type(text).__name__}"
            )
        material = text.px_material if material is None else material
        if material is not None and not isinstance(material, PxMsdfTextMaterial):
            raise TypeError(f"material must be a PxMsdfTextMaterial, not {reprlib.repr(material)}")
        fill = parse_color(color) if color is not None else material.color if material else WHITE
        sign, factor = -1 if gathering.y_up else 1, check.coordinate("scale", scale)
        place = complex(check.coordinate("x", x), check.coordinate("y", y))
        turn, fade = check.number("rotation", rotation) % 360 * sign, check.fraction("opacity", opacity)
        laid = text.px_typeset()
        unit = float(laid.font_size[0])
        width, height = (
            side if side < check.LIMIT else ems * unit for side, ems in zip(text.px_box, laid.size[0], strict=True)
        )
        records = laid.pieces[0] if laid.pieces else laid.glyphs
        kind, features = layouts.GLYPH_QUADS, layouts.F_GLYPHS
        if laid.pieces:
            kind, features = layouts.PIECE_QUADS, features | piece_features(records) | layouts.F_EFFECTS
        elif material is not None and material.px_is_plain():
            material = None
        if material is not None:
            features |= layouts.F_EFFECTS | layouts.PAINTED

        style, renderer = text.px_text_style(), gathering.renderer
        align_x, align_y = (round(share * 2) for share in style.align_point)
        flags = (
            layouts.IS_TEXT | layouts.OWN_COLOR | align_x << layouts.ALIGN_X_SHIFT | align_y << layouts.ALIGN_Y_SHIFT
        )
        scales, size, paint = (
            complex(factor, factor * sign),
            complex(width, height),
            material.px_slot if material else 0,
        )
        box = Rects(place, scales, turn, pack(fill), fade, 0, 0, size, paint, unit, flags)
        gathering.kept += (style, text.px_text, material)
        slots = gathering.claim(1)
        renderer.rects.add(slots, box, (renderer.glyphs.add(slots.start, kind, records), len(records), kind, features))
