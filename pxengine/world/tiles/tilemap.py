"""`PxTilemap`."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.color import Color, Rgba, parse_color
from pxengine.core.errors import suggest
from pxengine.core.files import Source, pinned
from pxengine.core.saving import Saving
from pxengine.core.signal import Signal
from pxengine.core.vector import Pair, Vec2
from pxengine.images.image import FILTERS, ImageLike
from pxengine.kernel import flags, queries, roles
from pxengine.kernel.schema import Tree
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.visibility import visible_rect
from pxengine.world.tiles.cells import MAX_CELLS
from pxengine.world.tiles.colliders import PxCollider
from pxengine.world.tiles.grid import MAX_TILE_SIDE, ORIENTATIONS, REACH, RENDER_ORDERS, Grid, Rect
from pxengine.world.tiles.layer import Described, PxImageLayer, PxMapLayer
from pxengine.world.tiles.objects import Factory, PxMapObject, PxObjectLayer
from pxengine.world.tiles.palette import Palette
from pxengine.world.tiles.tile_layer import PxTileLayer, TileLike, cell_centres, cells_under
from pxengine.world.tiles.tileset import PxTile, PxTileset

if TYPE_CHECKING:
    from pxengine.world.keywords import (
        PxImageLayerKeywords,
        PxMapLayerKeywords,
        PxObjectLayerKeywords,
        PxTileLayerKeywords,
        PxTilemapKeywords,
    )

LayerT = TypeVar("LayerT", bound=PxMapLayer)


def _tile_size(value: Any) -> tuple[int, int]:
    sides = tuple(value) if isinstance(value, Iterable) else (value, value)
    if len(sides) != 2:
        raise ValueError(f"tile_size must be one whole number or two, not {reprlib.repr(value)}")
    width, height = (check.integer("tile_size", side, 1, MAX_TILE_SIDE) for side in sides)
    return width, height


class PxTilemap(Described):
    """Layers of tiles, pictures and objects: a node as large as its `columns` by `rows` cells of `tile_size`.

    `orientation` is `orthogonal`, `isometric`, `staggered` or `hexagonal`; the options after it mean what they do in
    Tiled. An `infinite` map also takes tiles outside its box. Only what is in view is drawn.
    """

    px_origin: dict[str, Any] | None = None  # for live reload: the arguments with which `load` reads it again

    def __init__(
        self,
        columns: int,
        rows: int,
        tile_size: int | Sequence[int] = 16,
        *,
        tilesets: PxTileset | Iterable[PxTileset] = (),
        orientation: str = "orthogonal",
        render_order: str = "right-down",
        stagger_axis: str = "y",
        stagger_index: str = "odd",
        hex_side: int | None = None,
        infinite: bool = False,
        **properties: Unpack[PxTilemapKeywords],
    ) -> None:
        size = _tile_size(tile_size)
        along = size[check.choice("stagger_axis", stagger_axis, ("x", "y")) == "y"]
        grid = Grid(
            check.integer("columns", columns, 1, REACH),
            check.integer("rows", rows, 1, REACH),
            size,
            check.choice("orientation", orientation, ORIENTATIONS),
            check.choice("render_order", render_order, RENDER_ORDERS),
            stagger_axis,
            check.choice("stagger_index", stagger_index, ("odd", "even")),
            along // 2 if hex_side is None else check.integer("hex_side", hex_side, 0, MAX_TILE_SIDE),
            infinite=check.flag("infinite", infinite),
        )
        if not grid.infinite and grid.columns * grid.rows > MAX_CELLS:
            raise ValueError(f"{columns}x{rows} cells are over the limit of {MAX_CELLS:,}; use infinite=True")
        self._set_up(grid)
        for tileset in [tilesets] if isinstance(tilesets, PxTileset | str | os.PathLike) else tilesets:
            self.add_tileset(tileset)
        super().__init__(**properties)  # type: ignore[misc]

    def _set_up(self, grid: Grid) -> None:
        self._grid, self._palette = grid, Palette()
        self._layers: list[PxMapLayer] = []
        self._sliding: list[PxMapLayer] = []
        self._factories: dict[str, Factory] = {}
        self._changed = Signal()
        self._parallax_origin = Vec2(0.0, 0.0)
        self._background: Rgba | None = None
        self.px_backdrop: PxRectNode | None = None
        self._world_position = Vec2(0.0, 0.0)
        self._last_view: tuple[object, Rect | None] = None, None
        self.size = grid.pixel_size
        self.y_up = False  # in a y-up world too, its inside counts down
        self.layout_direction = "ltr"
        roles.set_role(self.px_row, flags.PREPARES, True)

    @classmethod
    def load(
        cls,
        source: Source,
        *,
        level: str | int | None = None,
        world: str | None = None,
        factories: Mapping[str, Factory] | None = None,
        filter: str | None = None,
        **properties: Unpack[PxTilemapKeywords],
    ) -> Self:
        """Read a map from Tiled (.tmx, .tmj), LDtk (.ldtk) or `save`.

        For LDtk, `level` is a level's name, iid or index, by default the first; `world` says where to look for it.
        `factories` maps object types to functions, as `register` does. `filter` replaces the default, `"nearest"`.
        Other keywords set the map's properties, such as `position` or `parent`. A subclass's `__init__` isn't run.
        """
        from pxengine.world.tiles.formats import read_map

        if not isinstance(factories, Mapping | None):
            raise TypeError(f"factories must map types to functions, not {reprlib.repr(factories)}")
        for kind, factory in (factories or {}).items():
            _check_factory(kind, factory)
        if not isinstance(level, str | None):
            level = check.integer("level", level, 0)
        world = None if world is None else check.string("world", world)
        filter = None if filter is None else check.choice("filter", filter, FILTERS)
        tilemap = cls.__new__(cls)
        read_map(tilemap, file := pinned(source), level, world, filter)
        tilemap.px_origin = {"source": file, "level": level, "world": world, "filter": filter}
        Described.__init__(tilemap, **properties)  # type: ignore[misc]
        for kind, factory in (factories or {}).items():
            tilemap.register(kind, factory)
        return tilemap

    @staticmethod
    def levels(source: Source, *, world: str | None = None) -> list[str]:
        """The names of the levels in an LDtk project, or in one of its worlds."""
        from pxengine.world.tiles.formats import level_names

        return level_names(pinned(source), None if world is None else check.string("world", world))

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write pxengine's own JSON, with the images beside it as `STEM.page0.png` and so on. Return the files."""
        from pxengine.world.tiles.formats.native_write import encode

        with Saving(file := Path(path).expanduser()) as saving:
            saving.finish(encode(self, saving), lambda draft: PxTilemap.load(draft).destroy())
        return [file, *saving.sides]

    @property
    def columns(self) -> int:
        """The width in cells."""
        return self._grid.columns

    @property
    def rows(self) -> int:
        """The height in cells."""
        return self._grid.rows

    @property
    def px_map_size(self) -> tuple[float, float]:
        """The box around the cells, in pixels; the node starts at this size."""
        return self._grid.pixel_size

    @property
    def first_cell(self) -> tuple[int, int]:
        """The top left cell of the map's box: (0, 0), unless the map was loaded from an infinite one."""
        return self._grid.first

    @property
    def tile_size(self) -> tuple[int, int]:
        """The size of a cell."""
        return self._grid.tile_size

    @property
    def orientation(self) -> str:
        """`orthogonal`, `isometric`, `staggered`, `hexagonal` or `oblique`."""
        return self._grid.orientation

    @property
    def world_position(self) -> Vec2:
        """Where an LDtk level lies in its world; else (0, 0). Set `position` to it to lay levels side by side."""
        return self._world_position

    @property
    def changed(self) -> Signal:
        """A signal of each edit to a layer's cells: `connect` any number of functions of `(layer, (x, y, w, h))`."""
        return self._changed

    @property
    def parallax_origin(self) -> Vec2:
        """The point of the map on which a camera must centre for layers with parallax to lie at their offsets."""
        return self._parallax_origin

    @parallax_origin.setter
    def parallax_origin(self, value: Pair) -> None:
        self._parallax_origin = check.point("parallax_origin", value)

    @property
    def background_color(self) -> Rgba | None:
        """The colour that the editor shows behind the map, or None. `show_background` says whether it is drawn."""
        return self._background

    @background_color.setter
    def background_color(self, value: Color | None) -> None:
        self._background = None if value is None else parse_color(value, "background_color")
        if self.px_backdrop is not None and not self.px_backdrop.destroyed:
            self.px_backdrop.color = self._background or "transparent"

    @property
    def show_background(self) -> bool:
        """Whether the map's box is filled with `background_color`. It is True at first only for LDtk's levels."""
        return self.px_backdrop is not None and self.px_backdrop.parent is self

    @show_background.setter
    def show_background(self, value: bool) -> None:
        if check.flag("show_background", value) and not self.show_background:
            self.px_backdrop = self.insert(0, PxRectNode(dock="fill", color=self._background or "transparent"))
        elif not value and self.px_backdrop is not None:
            self.px_backdrop.destroy()
            self.px_backdrop = None

    @property
    def tilesets(self) -> tuple[PxTileset, ...]:
        """The map's tilesets. Setting a tile adds its tileset."""
        return tuple(self._palette.tilesets)

    def add_tileset(self, tileset: PxTileset) -> PxTileset:
        """Add a tileset and return it. Plain numbers stand for tiles of the first."""
        self._palette.add(tileset)
        return tileset

    @property
    def layers(self) -> tuple[PxMapLayer, ...]:
        """Every layer, those inside groups too, in the order in which they were added: the lowest first.

        One that you have moved to another parent still counts; one that you have removed doesn't.
        """
        return tuple(layer for layer in self._layers if not layer.destroyed and layer._lineage()[-1].parent is not None)

    def layer(self, name: str) -> Any:
        """The first layer with that name."""
        for layer in self.layers:
            if layer.name == name:
                return layer
        names = [layer.name for layer in self.layers if layer.name]
        raise KeyError(f"the map has no layer {name!r}{suggest(name, names) or f'; it has {reprlib.repr(names)}'}")

    def add_layer(
        self,
        name: str | None = None,
        *,
        tile_size: int | Sequence[int] | None = None,
        **properties: Unpack[PxTileLayerKeywords],
    ) -> PxTileLayer:
        """Add an empty tile layer on top, or in the group given as `parent`. It may have a `tile_size` of its own."""
        grid = self._grid
        if tile_size is not None and (size := _tile_size(tile_size)) != grid.tile_size:
            if grid.orientation != "orthogonal":
                raise ValueError("only an orthogonal map's layers can have a tile_size of their own")
            columns, rows = (int(-(-length // side)) for length, side in zip(grid.pixel_size, size, strict=True))
            grid = replace(grid, columns=min(columns, REACH), rows=min(rows, REACH), tile_size=size, first=(0, 0))
        return self._add_layer(PxTileLayer, name, properties, grid)

    def add_object_layer(self, name: str | None = None, **properties: Unpack[PxObjectLayerKeywords]) -> PxObjectLayer:
        """Add an empty object layer."""
        return self._add_layer(PxObjectLayer, name, properties)

    def add_image_layer(
        self, name: str | None, image: ImageLike | None, **properties: Unpack[PxImageLayerKeywords]
    ) -> PxImageLayer:
        """Add a layer that shows `image`."""
        return self._add_layer(PxImageLayer, name, {**properties, "image": image})

    def add_group(self, name: str | None = None, **properties: Unpack[PxMapLayerKeywords]) -> PxMapLayer:
        """Add a group. Give it to other layers as their `parent`."""
        return self._add_layer(PxMapLayer, name, properties)

    def _add_layer(
        self, kind: Callable[..., LayerT], name: str | None, given: Mapping[str, Any], *arguments: Any
    ) -> LayerT:
        properties = dict(given)
        parent = properties.pop("parent", None) or self
        layer = kind(self, *arguments, name=name, **properties)
        layer.parent = parent
        self._layers.append(layer)
        if layer.parallax != (1, 1):
            self._sliding.append(layer)
        return layer

    def _tile_layer(self, layer: PxTileLayer | str | None) -> PxTileLayer:
        if layer is None:
            layer = next((each for each in self.layers if isinstance(each, PxTileLayer)), None)
            if layer is None:
                raise ValueError("the map has no tile layer; call add_layer first")
        found = self.layer(layer) if isinstance(layer, str) else layer
        if not isinstance(found, PxTileLayer):
            raise TypeError(f"layer must be a tile layer or its name, not {reprlib.repr(found)}")
        return found

    def get_tile(self, x: int, y: int, layer: PxTileLayer | str | None = None) -> PxTile | None:
        """The tile in a cell of `layer`, by default the first tile layer; None if there is none."""
        return self._tile_layer(layer).get_tile(x, y)

    def set_tile(self, x: int, y: int, tile: TileLike, layer: PxTileLayer | str | None = None) -> None:
        """Replace what is in a cell of `layer`, by default the first tile layer."""
        self._tile_layer(layer).set_tile(x, y, tile)

    def cell_to_world(self, cell: Any) -> Any:
        """The centre of a cell (or of an (n, 2) array of them) in the coordinates of the map's parent."""
        return cell_centres(self._grid, self._to_world(), cell)

    def world_to_cell(self, point: Any) -> Any:
        """The (x, y) of the cell under a point of the map's parent (or an array of them). It may be outside the map."""
        return cells_under(self._grid, self._to_world(), point)

    def colliders(self, area: Sequence[float] | None = None) -> list[PxCollider]:
        """The solid shapes of all tile layers, hidden ones too, in the coordinates of the map's parent.

        With `area`, (x, y, width, height), only those whose box touches it. They are merged a chunk at a time when
        first asked for, and kept until that chunk is edited.
        """
        outer = self._to_world()
        layers = (layer for layer in self.layers if isinstance(layer, PxTileLayer))
        return [shape for layer in layers for shape in layer._solids.within(area, layer._to_world(outer))]

    @property
    def objects(self) -> tuple[PxMapObject, ...]:
        """The objects of all object layers."""
        return tuple(item for layer in self.layers if isinstance(layer, PxObjectLayer) for item in layer._objects)

    def register(self, type: str, factory: Factory) -> None:
        """Have `factory(object)` make the node for each object of that type, now and as more are added.

        The node replaces the object's picture; None leaves it without one. A node that has no parent joins the
        object's layer, and if it is at (0, 0) its pivot is put on the same point of the object's box.
        """
        _check_factory(type, factory)
        self._factories[type] = factory
        for layer in self.layers:
            if isinstance(layer, PxObjectLayer):
                for item in layer.objects:
                    if item.type == type:
                        layer._spawn(item, factory)

    def px_release(self) -> None:
        self._changed.clear()
        self._factories.clear()

    def _parallax_changed(self) -> None:
        self._sliding = [layer for layer in self._layers if layer.parallax != (1, 1) or any(layer._shift)]

    def _to_world(self) -> Array:
        """From the map's pixels to its parent's."""
        layout.run(self)
        result: Array = queries.transform(self.px_row, "local")
        return result

    def _view_in(self, node: PxNode2D, tree: Tree, canvas_size: Vec2) -> Rect | None:
        """What shows of a layer. Most layers lie alike, and share the answer."""
        row = node.px_row
        key = tree, tree.version, queries.world_transform(row), queries.view_around(row), canvas_size
        if key != self._last_view[0]:
            self._last_view = key, visible_rect(row, canvas_size)
        return self._last_view[1]

    def px_before_draw(self, canvas: Any) -> None:
        if not self._sliding:
            return
        tree, travel = layout.run(self), Vec2(0.0, 0.0)
        around = queries.view_around(self.px_row)
        if around and around.viewport and (view := self._view_in(self, tree, canvas.size)):
            travel = Vec2(view[0] + view[2], view[1] + view[3]) / 2 - self._parallax_origin
        for layer in self._sliding:
            if not layer.destroyed:
                layer._slide(travel)


def _check_factory(kind: Any, factory: Any) -> None:
    check.string("type", kind)
    check.function(f"the factory for {kind!r}", factory)
