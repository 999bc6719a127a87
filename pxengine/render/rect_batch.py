"""Rects and sprites without a scene."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.bulk import numbers, points
from pxengine.core.color import WHITE, Color, pack, pack_many, parse_color
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.render import tables as t
from pxengine.render.box_style import BoxStyle, image_style
from pxengine.render.immediate import ImmediateBatch


class PxRectBatch(ImmediateBatch):
    """Draws rects and textured quads in the order given, in one call.

    With a `capacity`, quads past it are left out and counted in `dropped`. `share` takes a `PxMsdfTextBatch`
    (or another of these) whose quads interleave with this one's.
    """

    def __init__(self, capacity: int | None = None, *, share: ImmediateBatch | None = None) -> None:
        super().__init__(share=share)
        self._capacity = None if capacity is None else check.integer("capacity", capacity, 0)
        self._offered = 0
        self._styles: dict[str, BoxStyle] = {}

    @property
    def capacity(self) -> int | None:
        """The most quads between a `begin` and its `end`, or None for no limit."""
        return self._capacity

    @property
    def dropped(self) -> int:
        """How many quads didn't fit since the last `begin`."""
        return 0 if self._capacity is None else max(0, self._offered - self._capacity)

    def begin(self, view_projection: Any = None, *, y_up: bool | None = None, time: float = 0.0) -> PxRectBatch:
        super().begin(view_projection, y_up=y_up, time=time)
        self._offered = 0
        self._styles.clear()
        return self

    def draw(
        self,
        x: float,
        y: float,
        width: float | None = None,
        height: float | None = None,
        color: Color = WHITE,
        *,
        rotation: float = 0.0,
        pivot: tuple[float, float] = (0.0, 0.0),
        image: ImageLike | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **style: Any,
    ) -> None:
        """One quad with its `pivot` at (x, y). An image gives its own size where none is named.

        `style` takes the look of a `PxRectNode` or `PxImageNode`: `radius`, `border_width`, `fill_amount`...
        """
        picture = None if image is None else as_image(image)
        size = complex(
            check.length("width", picture.width if picture and width is None else width),
            check.length("height", picture.height if picture and height is None else height),
        )
        place = complex(check.coordinate("x", x), check.coordinate("y", y))
        turn, word = check.number("rotation", rotation) % 360, pack(parse_color(color))
        self._add(1, place, size, turn, word, pivot, picture, (flip_x, flip_y), style)

    def draw_many(
        self,
        position: Any,
        size: Any = None,
        color: Any = WHITE,
        *,
        rotation: Any = 0.0,
        pivot: tuple[float, float] = (0.0, 0.0),
        image: ImageLike | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **style: Any,
    ) -> None:
        """A quad for each row of `position`, (n, 2). `size`, `color` and `rotation` are one value or n of them."""
        picture = None if image is None else as_image(image)
        count = len(position)
        place = points("position", position, count)
        sizes = points("size", picture.size if picture and size is None else size, count, low=0)
        turn, words = numbers("rotation", rotation, count) % 360, pack_many(color, count)
        self._add(count, place, sizes, turn, words, pivot, picture, (flip_x, flip_y), style)

    def _style(self, picture: PxImage | None, values: dict[str, Any]) -> BoxStyle | None:
        if picture is not None:
            values = values | image_style(picture, values.get("fit"), values.get("nine_slice"))
            values.pop("nine_slice", None)
        if not values:
            return None
        key = repr(values)
        if key not in self._styles:
            self._styles[key] = BoxStyle(**values)
        return self._styles[key]

    def _add(
        self,
        count: int,
        place: Array | complex,
        size: Array | complex,
        turn: Array | float,
        color: Array | int,
        pivot: tuple[float, float],
        picture: PxImage | None,
        flips: tuple[bool, bool],
        values: dict[str, Any],
    ) -> None:
        sheet, style = self._open_sheet(), self._style(picture, values)
        pivot_x, pivot_y = check.point("pivot", pivot)
        flags = check.flag("flip_x", flips[0]) * t.FLIP_X | check.flag("flip_y", flips[1]) * t.FLIP_Y
        room = count if self._capacity is None else max(0, min(count, self._capacity - self._offered))
        self._offered += count
        if not room:
            return
        # Where y points up the quad is mirrored in place: it covers the same box, and its picture stays upright.
        sign, pivot_y = (-1, 1 - pivot_y) if sheet.y_up else (1, pivot_y)
        corner = -(size.real * pivot_x + 1j * (size.imag * pivot_y))
        rows, tables = sheet.add_rows(room), sheet.tables
        sheet.kept += (style, picture)
        features = (style.features if style else t.F_BOXES) | (t.F_IMAGES if picture else 0)
        tables.sources[rows] = (0, 1, features, t.ONE_BOX, 0)
        motion = (place, complex(1, sign), turn * sign, color, 1.0, picture._id if picture else 0)
        box = (corner, size, 0, style._slot if style else 0, 1.0, flags)
        for table, fields in ((tables.motion, motion), (tables.boxes, box)):
            if isinstance(place, np.ndarray):
                for name, field in zip(table.data.dtype.names or (), fields, strict=True):
                    table.data[name][rows] = field[:room] if isinstance(field, np.ndarray) else field
            else:
                table.data[rows.start] = fields
