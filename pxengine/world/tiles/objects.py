"""Objects placed on a map, and the layer that turns them into nodes."""

from __future__ import annotations

import cmath
import math
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pxengine.core import check
from pxengine.core.color import WHITE, Color, Rgba, parse_color
from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.kernel import flags, hierarchy, roles
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.world.tiles.layer import PxMapLayer, mix
from pxengine.world.tiles.tileset import Edits, PxTile

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

SHAPES = ("rectangle", "ellipse", "capsule", "point", "polygon", "polyline")
FITS = ("stretch", "contain", "cover", "tile", "nine-slice", "crop", "natural")
Factory: TypeAlias = "Callable[[PxMapObject], PxNode2D | None]"


@dataclass(eq=False)
class PxMapObject:
    """Something placed on an object layer: one of Tiled's objects or LDtk's entities. Lengths are the layer's pixels.

    It shows if it has a `tile`, an `image` or `text`. Its node is made once, when it is added: to move what shows,
    move the node.
    """

    type: str = ""
    """Its class or identifier, which chooses a factory."""
    position: Vec2 = Vec2(0.0, 0.0)  # noqa: RUF009
    """Where its `pivot` lies."""
    size: Vec2 = Vec2(0.0, 0.0)  # noqa: RUF009
    """The size of its box; by default its picture's."""
    _: KW_ONLY
    name: str = ""
    """What it is called, and its node too."""
    id: int | str | None = None
    """Tiled's id or LDtk's iid."""
    pivot: Vec2 = Vec2(0.0, 0.0)  # noqa: RUF009
    """The point of its box, in fractions, that `position` places."""
    rotation: float = 0.0
    """Degrees clockwise, about `pivot`."""
    shape: str = "rectangle"
    """`"rectangle"`, `"ellipse"`, `"capsule"`, `"point"`, `"polygon"` or `"polyline"`."""
    points: tuple[Vec2, ...] = ()
    """The corners of a polygon or polyline, counted from `position`."""
    properties: dict[str, Any] = field(default_factory=dict)
    """Custom properties, or an entity's fields."""
    tags: tuple[str, ...] = ()
    """An LDtk entity's tags."""
    visible: bool = True
    """Whether its node starts out visible."""
    color: Rgba = WHITE
    """The tint of its picture, or the colour of its text."""
    tile: PxTile | None = None
    """The tile that it shows."""
    image: PxImage | None = None
    """The picture that it shows, if it has no `tile`."""
    fit: str = "stretch"
    """As on a `PxImageNode`; or, at the picture's own size, `"natural"` or `"crop"` (cut to the box)."""
    nine_slice: tuple[float, float, float, float] | None = None
    """Left, top, right and bottom borders, for `fit="nine-slice"`."""
    text: str | None = None
    """What it says, if it has no picture."""
    text_style: dict[str, Any] = field(default_factory=dict)
    """Keywords for the `PxTextNode` that shows `text`."""
    node: PxNode2D | None = field(default=None, init=False, repr=False)
    """The node that stands for it, or None."""

    if TYPE_CHECKING:  # it takes more spellings than it keeps

        def __init__(
            self, type: str = ..., position: Pair = ..., size: Pair = ..., *, name: str = ...,
            id: int | str | None = ..., pivot: Pair = ..., rotation: float = ..., shape: str = ...,
            points: Iterable[Pair] = ..., properties: dict[str, Any] = ..., tags: Iterable[str] = ...,
            visible: bool = ..., color: Color = ..., tile: PxTile | None = ..., image: ImageLike | None = ...,
            fit: str = ..., nine_slice: SidesLike | None = ..., text: str | None = ...,
            text_style: dict[str, Any] = ...,
        ) -> None: ...  # fmt: skip

    def __post_init__(self) -> None:
        self.type, self.name = check.string("type", self.type), check.string("name", self.name)
        self.position, self.pivot = check.point("position", self.position), check.point("pivot", self.pivot)
        self.size = Vec2(*check.pair("size", self.size, 0, check.LIMIT))
        self.rotation, self.visible = check.coordinate("rotation", self.rotation), check.flag("visible", self.visible)
        self.shape, self.fit = check.choice("shape", self.shape, SHAPES), check.choice("fit", self.fit, FITS)
        self.points, self.tags = tuple(check.point("points", p) for p in self.points), tuple(self.tags)
        self.color, self.image = parse_color(self.color), None if self.image is None else as_image(self.image)
        if not isinstance(self.tile, PxTile | None):
            raise TypeError(f"tile must be a PxTile or None, not {reprlib.repr(self.tile)}")
        if self.tile is not None and (self.tile.flip_diagonal or self.tile.turn_120):
            raise ValueError("an object's tile can't have flip_diagonal or turn_120; give the object a rotation")
        self.nine_slice = None if self.nine_slice is None else check.four("nine_slice", self.nine_slice, 0)
        self.text = None if self.text is None else check.string("text", self.text)
        picture = self.tile.image if self.tile else self.image
        if picture is not None and self.size == (0, 0):
            self.size = check.point("size", picture.size)

    def point_at(self, fractions: Any) -> Vec2:
        """A point of the object's box in the layer's pixels: (0.5, 0.5) is its centre, (0.5, 1) its feet."""
        x, y = check.point("fractions", fractions) - self.pivot
        point = complex(x * self.size[0], y * self.size[1]) * cmath.rect(1, math.radians(self.rotation))
        return Vec2(point.real, point.imag) + self.position


def _picture(item: PxMapObject, image: PxImage) -> PxImageNode:
    size, pivot, fit, tile = item.size, item.pivot, item.fit, item.tile
    place = item.position
    if tile is not None and any(offset := tile.tileset.offset) and min(size) > 0:
        place = item.point_at(pivot + (offset.x / image.width, offset.y / image.height))  # noqa: RUF005
    if fit == "crop" and min(size) >= 1:
        width, height = min(size.x, image.width), min(size.y, image.height)
        x, y = (
            min(max(p, 0), 1) * spare
            for p, spare in zip(pivot, (image.width - width, image.height - height), strict=True)
        )
        image = image.region(int(x), int(y), width, height)
    if fit == "contain":
        size = Vec2(*image.size) * min(size.x / image.width, size.y / image.height)
    elif fit in ("crop", "natural"):
        size = Vec2(*image.size)
    node = PxImageNode(image, position=place, size=size, pivot=pivot, rotation=item.rotation)
    if fit in ("cover", "tile", "nine-slice"):
        node.nine_slice, node.fit = item.nine_slice, fit
    if tile is not None:
        node.flip_x, node.flip_y = tile.flip_x, tile.flip_y
    return node


def _default_node(item: PxMapObject) -> PxNode2D | None:
    if image := item.tile.image if item.tile else item.image:
        return _picture(item, image)
    if item.text is None:
        return None
    return PxTextNode(
        item.text, position=item.position, size=item.size, pivot=item.pivot, rotation=item.rotation, **item.text_style
    )


class PxObjectLayer(PxMapLayer):
    """A layer of `PxMapObject`s, whose nodes are its children. Make one with `PxTilemap.add_object_layer`."""

    def __init__(self, tilemap: PxTilemap, **properties: Any) -> None:
        self._objects: dict[PxMapObject, None] = {}
        self._plain: dict[PxMapObject, PxNode2D] = {}  # nodes that no factory made
        self._moving: dict[int, list[PxMapObject]] = {}  # those of them with an animated tile, by its code
        self._steady, self._edits = (0.0, 0.0), -1
        super().__init__(tilemap, **properties)

    @property
    def objects(self) -> tuple[PxMapObject, ...]:
        """The layer's objects, in the order in which they draw."""
        return tuple(self._objects)

    def add_object(self, item: PxMapObject) -> PxMapObject:
        """Add an object and return it. It gets a node from its type's factory, or else from its picture or text."""
        if not isinstance(item, PxMapObject):
            raise TypeError(f"an object must be a PxMapObject, not {reprlib.repr(item)}")
        if item in self._objects:
            raise ValueError(f"the {item.type!r} object at {item.position} is already on this layer; add a copy")
        if item.tile is not None:
            self._map._palette.code(item.tile)
            roles.set_role(self.px_row, flags.PREPARES, True)
            self._edits = -1
        if factory := self._map._factories.get(item.type):
            self._spawn(item, factory)
        elif node := _default_node(item):
            item.node = self._plain[item] = self.add(node)
            node.name, node.visible, node.data = item.name or None, item.visible, item
            self._paint(item)
        self._objects[item] = None
        return item

    def remove_object(self, item: PxMapObject) -> None:
        """Take an object off the layer, and destroy its node."""
        if item not in self._objects:
            raise ValueError(f"{reprlib.repr(item)} is not on this layer")
        del self._objects[item]
        self._set_node(item, None)

    def _spawn(self, item: PxMapObject, factory: Factory) -> None:
        node = factory(item)
        if not isinstance(node, PxNode2D | None):
            raise TypeError(f"the factory for {item.type!r} must return a node or None, not {reprlib.repr(node)}")
        if node is not None and node is not item.node:
            if node.parent is None:
                if node.position == (0, 0):
                    node.position, node.rotation = item.point_at(node.pivot), node.rotation or item.rotation
                hierarchy.add_before(self, node, item.node)
            node.name, node.visible = node.name or item.name or None, node.visible and item.visible
        self._set_node(item, node)

    def _set_node(self, item: PxMapObject, node: PxNode2D | None) -> None:
        if item.node is not None and item.node is not node:
            item.node.destroy()
            self._plain.pop(item, None)
            self._edits = -1
        item.node = node

    def _paint(self, item: PxMapObject) -> None:
        node = self._plain[item]
        if isinstance(node, (PxImageNode, PxTextNode)) and not node.destroyed:
            node.color = mix(item.color, self._tint) if isinstance(node, PxImageNode) else item.color
            node.blend = self.blend

    def _blend_changed(self) -> None:
        self._apply_tint()

    def _apply_tint(self) -> None:
        for item in self._plain:
            self._paint(item)

    def px_before_draw(self, canvas: Any) -> None:
        palette = self._map._palette
        if self._edits != Edits.count:
            self._edits, self._moving, self._steady = Edits.count, {}, (0.0, 0.0)
            palette.refresh()
            for item in self._plain:
                if item.tile is not None and item.tile.index in item.tile.tileset._animations:
                    self._moving.setdefault(palette.code(item.tile), []).append(item)
        if not self._moving or self._steady[0] <= (time := self.px_time()) < self._steady[1]:
            return
        codes, since, until = palette.advance(np.array(list(self._moving), np.uint32), time)
        self._steady = since, until
        for code, items in zip(codes.tolist(), self._moving.values(), strict=True):
            tile = palette.tile(code)
            image = tile.image if tile else None
            for item in items:
                if isinstance(node := item.node, PxImageNode) and not node.destroyed and node.image is not image:
                    node.image = image
