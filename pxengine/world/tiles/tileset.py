"""`PxTileset` and `PxTile`."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.core.vector import Vec2
from pxengine.images.bitmap import Box
from pxengine.images.cutting import grid_boxes
from pxengine.images.image import FILTERS, ImageLike, PxImage
from pxengine.images.sheet import PxSpriteSheet

MAX_TILES = 1 << 20  # ids in all of a map's tilesets
MAX_POINTS = 256  # in one collider
MAX_SECONDS = 1e6


class Shape(NamedTuple):
    """Part of a tile's collider, in the pixels of its picture."""

    kind: str  # box, polygon or line
    points: tuple[complex, ...]
    one_way: bool


class Edits:
    """Counts edits to all tilesets, so that a map finds out in one comparison."""

    count = 0


@dataclass(frozen=True, slots=True)
class PxTile:
    """A tile of a tileset, and how it is flipped. Get one with `tileset[index]` or `tileset["name"]`."""

    tileset: PxTileset
    """The tileset that it is from."""
    index: int
    """Its number in the tileset, from 0."""
    flip_x: bool = False
    """Whether it is mirrored left to right."""
    flip_y: bool = False
    """Whether it is mirrored top to bottom."""
    flip_diagonal: bool = False
    """As in Tiled: swaps x and y before the other flips, or on a hexagonal map turns it by 60 degrees."""
    turn_120: bool = False
    """Turns it by 120 degrees, on a hexagonal map."""

    def flipped(self, x: bool = False, y: bool = False, diagonal: bool = False) -> PxTile:
        """This tile with the named flips toggled."""
        return replace(
            self,
            flip_x=self.flip_x ^ check.flag("x", x),
            flip_y=self.flip_y ^ check.flag("y", y),
            flip_diagonal=self.flip_diagonal ^ check.flag("diagonal", diagonal),
        )

    @property
    def image(self) -> PxImage | None:
        """Its picture, not flipped; None for a gap in the tileset."""
        return self.tileset._image(self.index)

    @property
    def properties(self) -> dict[str, Any]:
        """Custom properties, shared by every use of the tile. You may edit them."""
        return self.tileset._properties.setdefault(self.index, {})

    @property
    def type(self) -> str:
        """The class that the editor gave it, or an empty string."""
        return self.tileset._types.get(self.index, "")


class PxTileset:
    """Tiles numbered from 0: an image cut into cells of `tile_size`, a `PxSpriteSheet`, or a list of images.

    A sheet's tiles also go by their frames' names. Tiles stand on the bottom left of their cell, moved by `offset`,
    so they may be larger than it. `filter` is `"nearest"` or `"linear"`.
    """

    def __init__(
        self,
        source: ImageLike | PxSpriteSheet | Sequence[ImageLike | None],
        tile_size: int | Sequence[int] | None = None,
        *,
        margin: int | Sequence[int] = 0,
        spacing: int | Sequence[int] = 0,
        offset: Sequence[float] = (0, 0),
        filter: str = "nearest",
        name: str = "",
    ) -> None:
        self._filter = check.choice("filter", filter, FILTERS)
        self._offset = Vec2(*check.pair("offset", offset, -1e6, 1e6))
        self.name = check.string("name", name)
        """What the tileset is called."""
        self.properties: dict[str, Any] = {}
        """Custom properties."""
        self._atlas: PxImage | None = None  # with `_boxes`: tiles are cut from it when first used
        self._boxes: list[Box] = []
        self._cutting: tuple[Any, Any, Any] = (tile_size, margin, spacing)
        self._images: dict[int, PxImage] = {}
        self._names: dict[str, int] = {}
        self._properties: dict[int, dict[str, Any]] = {}
        self._types: dict[int, str] = {}
        self._animations: dict[int, tuple[list[int], list[float]]] = {}
        self._shapes: dict[int, list[Shape]] = {}
        self._fit: str | None = None  # "stretch" or "contain" to draw tiles at the size of a cell
        if isinstance(source, (PxSpriteSheet, list, tuple)):
            if tile_size is not None:
                raise TypeError("tile_size is for cutting one image; a sheet or a list is already cut")
            self._count = check.integer("the number of tiles", len(source), 0, MAX_TILES)
            self._images = {i: self._filtered(image) for i, image in enumerate(source) if image is not None}
            if isinstance(source, PxSpriteSheet):
                self._names = {name: index for index, name in enumerate(source.names)}
        elif tile_size is None:
            raise TypeError("give tile_size, to say how the image is cut into tiles")
        else:
            self._atlas = self._filtered(source)
            self._boxes = grid_boxes(self._atlas.px_cut.size, tile_size, None, None, margin, spacing)
            self._count = len(self._boxes)

    def _filtered(self, source: Any) -> PxImage:
        return (source if isinstance(source, PxImage) else PxImage(source)).with_filter(self._filter)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, tile: int | str) -> PxTile:
        """The tile with this index or name."""
        return PxTile(self, self._index(tile))

    def __repr__(self) -> str:
        return f"<PxTileset{f' {self.name!r}' if self.name else ''}: {self._count} tiles>"

    @property
    def offset(self) -> Vec2:
        """How far every tile is drawn from its cell."""
        return self._offset

    def animate(self, tile: int | str, frames: Iterable[int | str], durations: float | Iterable[float] = 0.1) -> None:
        """Make `tile` show `frames` in a loop, each for its duration in seconds. No frames stop it."""
        if isinstance(frames, str):
            raise TypeError(f"frames must be a list of indices or names, not the one string {frames!r}")
        index, order = self._index(tile), [self._index(frame) for frame in frames]
        listed = list(durations) if isinstance(durations, Iterable) else [durations] * len(order)
        seconds = [check.number("durations", duration, 0.001, MAX_SECONDS) for duration in listed]
        if len(seconds) != len(order):
            raise ValueError(f"durations must be one number or {len(order)}, not {len(seconds)}")
        self._animations.pop(index, None)
        if order:
            self._animations[index] = order, seconds
        Edits.count += 1

    def set_collider(
        self, tiles: int | str | Iterable[int | str], shape: Any = "box", *, one_way: bool = False
    ) -> None:
        """Give one tile, or several, a collider in place of any that it had.

        `shape` is `"box"` (the whole tile), `(x, y, width, height)`, a polygon's points, or None for no collider. It
        is in pixels from the tile's top left. `one_way` marks a platform that only stops things from above.
        """
        several = isinstance(tiles, Iterable) and not isinstance(tiles, str)
        indices = [self._index(tile) for tile in (tiles if several else [tiles])]  # type: ignore[union-attr, arg-type]
        one_way = check.flag("one_way", one_way)
        self._shapes.update({i: [] if shape is None else [self._shape(i, shape, one_way)] for i in indices})
        Edits.count += 1

    def _shape(self, index: int, shape: Any, one_way: bool) -> Shape:
        if isinstance(shape, str):
            check.choice("shape", shape, ("box",))
            image = self._image(index)
            shape = (0, 0, *(image.size if image else (1, 1)))
        if not isinstance(shape, Iterable) or isinstance(shape, Mapping):
            raise TypeError(f"shape must be 'box', (x, y, width, height), points or None, not {reprlib.repr(shape)}")
        items = list(shape)
        if len(items) == 4 and not isinstance(items[0], Iterable):
            corner = complex(*check.point("shape", items[:2]))
            width, height = (check.positive("the size of shape", side, 1e6) for side in items[2:])
            return box_shape(corner, complex(width, height), one_way)
        if not 3 <= len(items) <= MAX_POINTS:
            raise ValueError(f"a polygon must have from 3 to {MAX_POINTS} points, not {len(items)}")
        return Shape("polygon", tuple(complex(*check.point("shape", point)) for point in items), one_way)

    def _index(self, tile: int | str) -> int:
        if not isinstance(tile, str):
            return check.integer("tile", tile, 0, self._count - 1)
        if tile not in self._names:
            raise ValueError(f"the tileset has no tile {tile!r}{suggest(tile, self._names)}")
        return self._names[tile]

    def __iter__(self) -> Iterator[PxTile]:
        return (PxTile(self, index) for index in range(self._count))

    def _image(self, index: int) -> PxImage | None:
        if self._atlas is not None and index not in self._images:
            atlas, cut = self._atlas, self._atlas.px_cut.part(self._boxes[index])
            self._images[index] = PxImage.px_frame(atlas.px_bitmap, cut, atlas.filter, atlas.mipmaps)
        return self._images.get(index)

    def _largest(self) -> complex:
        """A size that no tile exceeds."""
        images = [self._image(0)] if self._atlas is not None else self._images.values()
        sizes = [image.size for image in images if image] or [(0, 0)]
        return complex(max(size[0] for size in sizes), max(size[1] for size in sizes))


def box_shape(corner: complex, size: complex, one_way: bool) -> Shape:
    return Shape("box", (corner, corner + size.real, corner + size, corner + size.imag * 1j), one_way)
