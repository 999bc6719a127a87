"""`PxTileLayer`."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Array
from pxengine.kernel import flags, queries, roles
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.world.tiles.cells import MAX_CELLS, Cells
from pxengine.world.tiles.colliders import PxCollider
from pxengine.world.tiles.grid import REACH, Grid, Span
from pxengine.world.tiles.layer import PxMapLayer
from pxengine.world.tiles.palette import Palette
from pxengine.world.tiles.solids import Solids
from pxengine.world.tiles.surface import Surface
from pxengine.world.tiles.tileset import PxTile

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

TileLike: TypeAlias = PxTile | int | str | None


def cell_centres(grid: Grid, to_world: Array, cell: Any) -> Any:
    def centres(cells: Array) -> Array:
        x, y = cells.real.astype(np.int64), cells.imag.astype(np.int64)
        if (x != cells.real).any() or (y != cells.imag).any():
            raise ValueError(f"a cell must be two whole numbers, not {reprlib.repr(cell)}")
        return affine.apply(to_world, grid.corners(x, y, exact=True) + grid.centre)

    return affine.map_points(cell, centres)


def cells_under(grid: Grid, to_world: Array, point: Any) -> Any:
    def cells(points: Array) -> Array:
        local = affine.apply(affine.invert(to_world), points)
        if not np.isfinite(local).all():
            raise ValueError("no cell is there: the point is not finite, or the map is scaled to nothing")
        x, y = grid.cells_at(local.reshape(-1))
        return (x + 1j * y).reshape(local.shape)

    found = affine.map_points(point, cells)
    return found.astype(np.int64) if isinstance(found, np.ndarray) else (int(found[0]), int(found[1]))


class PxTileLayer(PxMapLayer):
    """A grid of tiles. Make one with `PxTilemap.add_layer`.

    Wherever a tile is asked for, give a `PxTile`, an index in the map's first tileset, a frame's name, or None.
    """

    def __init__(self, tilemap: PxTilemap, grid: Grid, **properties: Any) -> None:
        self._grid, self._palette = grid, tilemap._palette
        self._cells, self._values = Cells(), Cells()
        self._value_names: dict[int, str] = {}
        self._solids = Solids(grid, self._palette, self._cells, self._values)
        self._seen: object = None
        own = self.add(PxNode2D())
        self._surface = Surface(own, grid, self._palette, self._cells)
        super().__init__(tilemap, own, **properties)
        roles.set_role(self.px_row, flags.PREPARES, True)

    def _hold(self, grid: Grid, palette: Palette, cells: Cells, values: Cells, loose: Array) -> None:
        """Take other contents, as a reload does."""
        own, old = self._surface.clear(), self._solids
        self._grid, self._palette, self._cells, self._values, self._seen = grid, palette, cells, values, None
        self._solids, self._surface = Solids(grid, palette, cells, values), Surface(own, grid, palette, cells)
        self._solids.all_tiles, self._solids.values, self._surface.loose = old.all_tiles, old.values, loose
        self._apply_tint()
        self._blend_changed()

    @property
    def tile_size(self) -> tuple[int, int]:
        """The size of a cell. In an LDtk level it may differ from layer to layer."""
        return self._grid.tile_size

    def get_tile(self, x: int, y: int) -> PxTile | None:
        """The tile in a cell, the topmost if several are stacked; None if it is empty or outside the map."""
        return self._palette.tile(self._cells.get(check.integer("x", x), check.integer("y", y)))

    def set_tile(self, x: int, y: int, tile: TileLike) -> None:
        """Replace what is in a cell."""
        span = self._span(x, y, 1, 1)
        x, y, code = span[0], span[1], self._palette.code(tile)
        if self._drop_loose(span) or code != self._cells.get(x, y):
            self._cells.set(x, y, code)
            self._changed(span)

    def fill(self, x: int, y: int, width: int, height: int, tile: TileLike) -> None:
        """Put one tile in every cell of a rectangle."""
        span = self._span(x, y, width, height)
        self._put(span, np.broadcast_to(np.uint32(self._palette.code(tile)), (span[3] - span[1], span[2] - span[0])))

    def set_tiles(self, x: int, y: int, rows: Any, legend: Mapping[str, TileLike] | None = None) -> None:
        """Replace a rectangle of cells whose top left is (x, y).

        `rows` is a 2D array or lists of tiles, where -1 is also empty. With a `legend` that maps characters to tiles
        it is a list of strings; there, a space or a dot is empty, and so is the rest of a short row.
        """
        if isinstance(rows, np.ndarray) and rows.dtype.kind in "iu" and rows.ndim == 2:
            for index in {int(rows.min()), int(rows.max())} - {-1} if rows.size else ():
                self._palette.code(index)
            codes = rows.astype(np.uint32) + np.uint32(1)
        else:
            codes = self._read_rows(rows, legend)
        self._put(self._span(x, y, codes.shape[1], codes.shape[0]), codes)

    def _read_rows(self, rows: Any, legend: Mapping[str, TileLike] | None) -> Array:
        listed: list[Any] = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [None]
        if not all(isinstance(row, (Sequence, np.ndarray)) and isinstance(row, str) == bool(legend) for row in listed):
            raise TypeError(f"rows must be lists of tiles, or strings with a legend, not {reprlib.repr(rows)}")
        known: dict[Any, int] = {-1: 0} if legend is None else {" ": 0, ".": 0}
        known.update((key, self._palette.code(tile)) for key, tile in (legend or {}).items())
        codes = np.zeros((len(listed), max(map(len, listed), default=0)), np.uint32)
        for y, row in enumerate(listed):
            for item in set(row) - known.keys():
                if legend:
                    raise ValueError(f"row {y} holds {item!r}, which is not in the legend")
                known[item] = self._palette.code(item)
            codes[y, : len(row)] = [known[item] for item in row]
        return codes

    def used_cells(self) -> Array:
        """The (x, y) of every cell that holds a tile, as an (n, 2) array, row by row."""
        x, y, _ = self._cells.filled(list(self._cells.chunks))
        return np.column_stack([x, y])[np.lexsort((x, y))]

    def get_value(self, x: int, y: int) -> int:
        """The cell's IntGrid value, which is not drawn; 0 if it has none."""
        return self._values.get(check.integer("x", x), check.integer("y", y))

    def set_value(self, x: int, y: int, value: int) -> None:
        """Set the cell's IntGrid value. Its tile stays as it is."""
        span, value = self._span(x, y, 1, 1), check.integer("value", value, 0)
        if value != self._values.get(*span[:2]):
            self._values.set(*span[:2], value)
            self._changed(span)

    @property
    def value_names(self) -> dict[int, str]:
        """What LDtk calls each IntGrid value."""
        return self._value_names

    @property
    def solid(self) -> bool:
        """Whether tiles that were given no collider fill their cell with one; False at first."""
        return self._solids.all_tiles

    @solid.setter
    def solid(self, value: bool) -> None:
        self._solids.all_tiles = check.flag("solid", value)

    @property
    def solid_values(self) -> frozenset[int] | None:
        """The IntGrid values that are solid, set by number or name. None, as at first, means all but 0."""
        return self._solids.values

    @solid_values.setter
    def solid_values(self, value: Iterable[int | str] | None) -> None:
        if isinstance(value, str) or not (value is None or isinstance(value, Iterable)):
            raise TypeError(f"solid_values must be a list of values or names, or None, not {reprlib.repr(value)}")
        numbers = {name: number for number, name in self._value_names.items()}
        named = (numbers[check.choice("solid_values", v, numbers)] if isinstance(v, str) else v for v in value or ())
        self._solids.values = None if value is None else frozenset(check.integer("solid_values", v, 1) for v in named)

    def cell_to_world(self, cell: Any) -> Any:
        """As for `PxTilemap`, with this layer's grid and offset."""
        return cell_centres(self._grid, self._to_world(), cell)

    def world_to_cell(self, point: Any) -> Any:
        """As for `PxTilemap`, with this layer's grid and offset."""
        return cells_under(self._grid, self._to_world(), point)

    def colliders(self, area: Sequence[float] | None = None) -> list[PxCollider]:
        """This layer's share of `PxTilemap.colliders`."""
        return self._solids.within(area, self._to_world())

    def _to_world(self, outer: Array | None = None) -> Array:
        result = self._map._to_world() if outer is None else outer
        for layer in reversed(self._lineage()):
            if layer.rotation or layer.scale != (1, 1):
                layout.run(layer)
                local = queries.transform(layer.px_row, "local") - (0, 0, complex(*layer._shift))
                result = affine.compose(result, local)
            elif any(offset := layer.offset):
                result = affine.compose(result, np.array([1, 1j, complex(*offset)]))
        return result

    def _span(self, x: int, y: int, width: int, height: int) -> Span:
        x, y = check.integer("x", x), check.integer("y", y)
        width, height = check.integer("width", width, 0), check.integer("height", height, 0)
        left, top, right, bottom = self._grid.span
        if not (left <= x <= right - width and top <= y <= bottom - height):
            what = f"cell ({x}, {y}) is" if width == height == 1 else f"{width}x{height} cells from ({x}, {y}) reach"
            raise ValueError(f"{what} outside the map, which has cells ({left}, {top}) to ({right - 1}, {bottom - 1})")
        if width * height > MAX_CELLS:
            raise ValueError(f"{width}x{height} cells are over the limit of {MAX_CELLS:,}")
        return x, y, x + width, y + height

    def _put(self, span: Span, codes: Array) -> None:
        if codes.size:
            self._drop_loose(span)
            self._cells.write(span[0], span[1], codes)
            self._changed(span)

    def _drop_loose(self, span: Span) -> bool:
        loose = self._surface.loose
        if not len(loose):
            return False
        x, y = loose["x"], loose["y"]
        gone = (x >= span[0]) & (y >= span[1]) & (x < span[2]) & (y < span[3]) & (loose["code"] != 0)
        loose["code"][gone], loose["x"][gone] = 0, 2 * REACH - 1  # the rest keep their places, and so their records
        return bool(gone.any())

    def _changed(self, span: Span) -> None:
        left, top, right, bottom = span
        self._surface.edited = True
        self._solids.forget(span)
        self._map.changed.emit(self, (left, top, right - left, bottom - top))

    def _apply_tint(self) -> None:
        self._surface.tint(self._tint)

    def _blend_changed(self) -> None:
        self._surface.blend(self.blend)

    def px_before_draw(self, canvas: Any) -> None:
        if not self.visible:
            return
        tree, surface = layout.run(self), self._surface
        seen = tree, tree.version, canvas.size
        rate, offset = queries.clock(self.px_row)
        time = rate * canvas.time + offset
        if seen != self._seen or surface.stale:
            self._seen = seen
            if view := self._map._view_in(self, tree, canvas.size):
                left, top, right, bottom = (min(max(side, -1e14), 1e14) for side in view)
                surface.show((left, top, right, bottom), time)
        surface.animate(time)
