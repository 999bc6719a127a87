"""What all of a map's layers share, and the layer that shows one picture."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check, pieces
from pxengine.core.color import WHITE, Color, Rgba, parse_color
from pxengine.core.errors import warn_once
from pxengine.core.vector import Pair, Vec2
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.kernel import appearance, flags, hierarchy, roles
from pxengine.kernel.hierarchy import NodeT
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.visibility import visible_rect
from pxengine.world.tiles.surface import add_part, show_pieces

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

MAX_REPEATS = 1 << 16


class Described(PxNode2D):
    """What editors let one say about a map or a layer."""

    def px_prepare(self) -> None:
        super().px_prepare()
        self._properties: dict[str, Any] = {}
        self._type = ""

    @property
    def properties(self) -> dict[str, Any]:
        """Custom properties, or an LDtk level's fields. You may edit them."""
        return self._properties

    @properties.setter
    def properties(self, value: Mapping[str, Any]) -> None:
        if not isinstance(value, Mapping):
            raise TypeError(f"properties must be a dict, not {reprlib.repr(value)}")
        self._properties = dict(value)

    @property
    def type(self) -> str:
        """The class that Tiled gave it, or a layer's kind in LDtk; else an empty string."""
        return self._type

    @type.setter
    def type(self, value: str) -> None:
        self._type = check.string("type", value)


class PxMapLayer(Described):
    """A layer of a `PxTilemap`. Of this class itself, it is a group of layers.

    It is a node, so it has `name`, `visible`, `opacity` and `z_index`, and takes children of your own.
    """

    def __init__(self, tilemap: PxTilemap, own: PxNode2D | None = None, /, **properties: Any) -> None:
        self._map, self._own = tilemap, own  # `own` is a child that the layer draws with
        self._color, self._tint = WHITE, WHITE
        self._parallax = Vec2(1.0, 1.0)
        self._shift = Vec2(0.0, 0.0)  # what parallax has added to `position`
        super().__init__(**properties)

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The layer's children, in tree order. Setting it replaces them."""
        return tuple(child for child in super().children if child is not self._own)

    @children.setter
    def children(self, value: Iterable[PxNode2D]) -> None:
        PxNode2D.children.fset(self, value)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put `child` at `index` among the other children, over the layer's own tiles or picture, and return it."""
        hierarchy.check_child(self, child)
        following = [node for node in self.children if node is not child][check.integer("index", index) :]
        hierarchy.add_before(self, child, following[0] if following else None)
        return child

    @property
    def blend(self) -> str:
        """How the layer's own tiles or pictures meet what is under them, as for any node."""
        return super().blend

    @blend.setter
    def blend(self, value: str) -> None:
        before = self.blend
        PxNode2D.blend.fset(self, value)
        if self.blend != before:
            self._blend_changed()

    @property
    def y_sort(self) -> bool:
        """Whether the layer's children draw by the y of their pivots. Its own tiles or picture stay under them all."""
        return super().y_sort

    @y_sort.setter
    def y_sort(self, value: bool) -> None:
        PxNode2D.y_sort.fset(self, value)
        if self._own is not None:
            self._own.z_index = -(2**31) if value else 0

    @property
    def offset(self) -> Vec2:
        """Where the layer lies in the map or its group: `position`, without what parallax adds to it."""
        x, y = self.position - self._shift
        return Vec2(round(x, 6), round(y, 6)) if any(self._shift) else self.position

    @offset.setter
    def offset(self, value: Pair) -> None:
        self.position = check.point("offset", value) + self._shift

    @property
    def parallax(self) -> Vec2:
        """How fast the layer scrolls under a camera: 1 with the map, 0 not at all. It multiplies down groups."""
        return self._parallax

    @parallax.setter
    def parallax(self, value: float | Pair) -> None:
        self._parallax = Vec2(*check.pair("parallax", value if np.ndim(value) else (value, value), -1e6, 1e6))  # type: ignore[arg-type]
        self._map._parallax_changed()

    @property
    def color(self) -> Rgba:
        """A tint for the layer's tiles and pictures; white at first. It multiplies down groups."""
        return self._color

    @color.setter
    def color(self, value: Color) -> None:
        self._color = parse_color(value)
        self._retint()

    def _lineage(self) -> list[PxMapLayer]:
        """This layer and the groups that hold it."""
        layers = [self]
        while isinstance(parent := layers[-1].parent, PxMapLayer):
            layers.append(parent)
        return layers

    def px_reparented(self) -> None:
        super().px_reparented()
        self._retint()

    def _retint(self) -> None:
        outer = self.parent._tint if isinstance(self.parent, PxMapLayer) else WHITE
        self._tint = mix(outer, self._color)
        self._apply_tint()
        for child in self.children:
            if isinstance(child, PxMapLayer):
                child._retint()

    def _apply_tint(self) -> None:
        """Give `_tint` to what the layer draws."""

    def _blend_changed(self) -> None:
        """Give `blend` to what the layer draws."""

    def _slide(self, travel: Vec2) -> None:
        """Follow a view whose centre is `travel` from the map's parallax origin."""
        groups = self._lineage()[1:]
        x, y = (math.prod(group._parallax[axis] for group in groups) * (1 - self._parallax[axis]) for axis in (0, 1))
        shift = Vec2(*(min(max(side, -1e12), 1e12) for side in (travel.x * x, travel.y * y)))
        if shift != self._shift:
            self.position, self._shift = self.offset + shift, shift


def mix(a: Rgba, b: Rgba) -> Rgba:
    red, green, blue, alpha = ((x * y + 127) // 255 for x, y in zip(a, b, strict=True))
    return red, green, blue, alpha


class PxImageLayer(PxMapLayer):
    """A layer that shows one picture, which may repeat without end. Make one with `PxTilemap.add_image_layer`."""

    def __init__(self, tilemap: PxTilemap, **properties: Any) -> None:
        self._image: PxImage | None = None
        self._repeat = [False, False]
        self._shown: object = None
        self._part = add_part(self, 0, WHITE)
        super().__init__(tilemap, self._part, **properties)
        roles.set_role(self.px_row, flags.PREPARES, True)

    @property
    def image(self) -> PxImage | None:
        """The picture, with its top left at the layer's; None shows nothing."""
        return self._image

    @image.setter
    def image(self, value: ImageLike | None) -> None:
        self._image = None if value is None else as_image(value)

    @property
    def repeat_x(self) -> bool:
        """Whether the picture repeats across the view."""
        return self._repeat[0]

    @repeat_x.setter
    def repeat_x(self, value: bool) -> None:
        self._repeat[0] = check.flag("repeat_x", value)

    @property
    def repeat_y(self) -> bool:
        """Whether the picture repeats down the view."""
        return self._repeat[1]

    @repeat_y.setter
    def repeat_y(self, value: bool) -> None:
        self._repeat[1] = check.flag("repeat_y", value)

    def _apply_tint(self) -> None:
        appearance.set_color(self._part, self._tint)

    def _blend_changed(self) -> None:
        self._part.blend = self.blend

    def px_before_draw(self, canvas: Any) -> None:
        image, copies = self._image, [range(1), range(1)]
        if image is not None and any(self._repeat):
            layout.run(self)
            view = visible_rect(self.px_row, canvas.size) or (0, 0, 0, 0)
            for axis, side in enumerate(image.size):
                if self._repeat[axis]:
                    low, high = (min(max(view[i], -1e14), 1e14) / side for i in (axis, axis + 2))
                    copies[axis] = range(math.floor(low), math.ceil(high))
        if self._shown == (image, copies):
            return
        self._shown = image, copies
        across, down = copies
        if len(across) * len(down) > MAX_REPEATS:
            warn_once("repeats", f"an image layer repeats over {MAX_REPEATS:,} times in view; some are left out")
            across = across[:MAX_REPEATS]
            down = down[: MAX_REPEATS // len(across)]
        records = np.zeros(len(across) * len(down) if image else 0, pieces.PIECE)
        if image is not None and len(records):
            width, height = image.size
            y, x = np.divmod(np.arange(len(records)), len(across))
            records["axes"], records["origin"] = (width, 0, 0, height), np.column_stack([x * width, y * height])
            records["picture"], records["color"], records["flags"] = image.px_id, 0xFFFFFFFF, pieces.FRAME | pieces.HARD
            self._part.position = across.start * width, down.start * height
        show_pieces(self._part, records, few_change=False)
