"""Rects and sprites without a scene."""

from __future__ import annotations

import reprlib
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.bulk import numbers, points
from pxengine.core.color import WHITE, Color, pack, pack_many, parse_color
from pxengine.core.errors import suggest
from pxengine.gpu import layouts
from pxengine.images import many
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.images.store import FRAMES
from pxengine.kernel.box_records import style_features
from pxengine.kernel.box_styles import FIELDS, make_style
from pxengine.kernel.pictures import image_style
from pxengine.kernel.schema import BoxStyle
from pxengine.render.immediate import ImmediateBatch
from pxengine.render.rects import Rects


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
        opacity: float = 1.0,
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
        flips = check.flag("flip_x", flip_x) * layouts.FLIP_X | check.flag("flip_y", flip_y) * layouts.FLIP_Y
        look = self._style(picture, style)
        features = (style_features(look) if look else layouts.F_BOXES) | (layouts.F_IMAGES if picture else 0)
        frame, fade = picture.px_id if picture else 0, check.fraction("opacity", opacity)
        rects = Rects(place, 1, turn, word, fade, frame, 0, size, self._open().renderer.rects.add_style(look), 1, flips)
        self._add(1, rects, features, pivot, picture)

    def draw_many(
        self,
        position: Any,
        size: Any = None,
        color: Any = WHITE,
        *,
        rotation: Any = 0.0,
        opacity: Any = 1.0,
        pivot: tuple[float, float] = (0.0, 0.0),
        image: Any = None,
        frame: Any = None,
        flip_x: Any = False,
        flip_y: Any = False,
        **style: Any,
    ) -> None:
        """A quad for each row of `position`, (n, 2). All else but `pivot` and `style` is one value or n.

        With `frame`, `image` is a sheet or a list, and `frame` holds an index into it for each quad.
        """
        if not hasattr(position, "__len__") or np.shape(position[:1]) == (1,):
            raise ValueError(f"position must have shape (n, 2), not {reprlib.repr(position)}")
        count = len(position)
        place, turn = points("position", position, count), numbers("rotation", rotation, count) % 360
        flips = (numbers("flip_x", flip_x, count) != 0) * layouts.FLIP_X | (
            numbers("flip_y", flip_y, count) != 0
        ) * layouts.FLIP_Y
        if image is None and frame is not None:
            raise TypeError("frame needs an image to index: a sheet, a clip or a list")
        pictures, index = ([], np.zeros(count, np.intp)) if image is None else many.pick(image, count, frame)
        ids = many.frame_ids(pictures)[index] if pictures else 0
        sizes = FRAMES.facts["size"][ids] if image is not None and size is None else points("size", size, count, low=0)
        looks = [self._style(picture, style) for picture in pictures] or [self._style(None, style)]
        slots = np.array([self._open().renderer.rects.add_style(look) for look in looks])[index]
        features = layouts.F_BOXES | (layouts.F_IMAGES if pictures else 0)
        for look in filter(None, looks):
            features |= style_features(look)
        fades = numbers("opacity", opacity, count, 0, 1)
        rects = Rects(place, 1, turn, pack_many(color, count), fades, ids, 0, sizes, slots, 1, flips)
        self._add(count, rects, features, pivot, pictures)

    def _style(self, picture: PxImage | None, values: dict[str, Any]) -> BoxStyle | None:
        if picture is not None:
            values = values | image_style(picture, values.get("fit"), values.get("nine_slice"))
            values.pop("nine_slice", None)
        if not values:
            return None
        key = repr(values)
        if key not in self._styles:
            for name in values.keys() - FIELDS.keys():
                hint = " without an image" if name == "nine_slice" else suggest(name, FIELDS)
                raise TypeError(f"PxRectBatch has no option {name!r}{hint}")
            self._styles[key] = make_style(values)
        return self._styles[key]

    def _add(self, count: int, rects: Rects, features: int, pivot: tuple[float, float], keep: object) -> None:
        gathering = self._open()
        pivot_x, pivot_y = check.point("pivot", pivot)
        room = count if self._capacity is None else max(0, min(count, self._capacity - self._offered))
        self._offered += count
        if not room:
            return
        # Where y points up the quad is mirrored in place: it covers the same box, and its picture stays upright.
        sign, pivot_y = (-1, 1 - pivot_y) if gathering.y_up else (1, pivot_y)
        corner = -(rects.size.real * pivot_x + 1j * (rects.size.imag * pivot_y))
        rects = rects._replace(scale=complex(1, sign), turn=rects.turn * sign, corner=corner)
        gathering.kept.append(keep)
        gathering.renderer.rects.add(gathering.claim(room), rects, (0, 1, layouts.ONE_BOX, features))
