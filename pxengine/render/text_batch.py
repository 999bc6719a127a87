"""Text without a scene."""

from __future__ import annotations

import reprlib
from typing import Any

from pxengine.core import check
from pxengine.core.color import WHITE, Color, pack, parse_color
from pxengine.render import tables as t
from pxengine.render.immediate import ImmediateBatch
from pxengine.text.block import PxTextBlock
from pxengine.text.line import PxMsdfTextLayout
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
        sheet = self._open_sheet()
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
        sign, factor = -1 if sheet.y_up else 1, check.coordinate("scale", scale)
        motion = (
            complex(check.coordinate("x", x), check.coordinate("y", y)),
            complex(factor, factor * sign),
            check.number("rotation", rotation) % 360 * sign,
            pack(fill),
            check.fraction("opacity", opacity),
            0,
        )
        laid = text.px_typeset()
        unit = float(laid.font_size[0])
        width, height = (
            side if side < check.LIMIT else ems * unit for side, ems in zip(text.px_box, laid.size[0], strict=True)
        )
        kind, records = (t.PIECES, laid.pieces[0]) if laid.pieces else (t.GLYPHS, laid.glyphs)
        if material is not None and material.px_is_plain() and kind == t.GLYPHS:
            material = None
        features = t.F_GLYPHS | (t.F_EFFECTS if material else 0)
        if kind == t.PIECES:
            features |= t.piece_features(records) | t.F_EFFECTS
        row, tables = sheet.add_rows(1).start, sheet.tables
        sheet.kept += (text.px_text_style(), text.px_text, material)
        tables.sources[row] = (sheet.add_records(kind, records), len(records), features, kind, 0)
        tables.motion.data[row] = motion
        flags = t.text_flags(text.px_text_style().align_point) | t.OWN_COLOR
        tables.boxes.data[row] = (0, complex(width, height), 0, material.px_slot if material else 0, unit, flags)
