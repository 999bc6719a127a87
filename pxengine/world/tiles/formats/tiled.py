"""Tiled's maps, TMX and TMJ.

`pytiled-parser` won't do: it opens files by path only, inflates cells into lists with no limit, and gives errors that
name no place in the file.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core.reader import Field
from pxengine.core.vector import Vec2
from pxengine.world.tiles.cells import CHUNK, MAX_CELLS, Cells, chunk_span
from pxengine.world.tiles.formats.reading import MAX_DEPTH, Reading, color
from pxengine.world.tiles.formats.tiled_cells import Gids, decode
from pxengine.world.tiles.formats.tiled_parts import Parts
from pxengine.world.tiles.formats.tiled_properties import properties
from pxengine.world.tiles.grid import MAX_TILE_SIDE, ORIENTATIONS, REACH, RENDER_ORDERS, Grid
from pxengine.world.tiles.layer import PxMapLayer
from pxengine.world.tiles.palette import NUMBER

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

_KINDS = ("tilelayer", "objectgroup", "imagelayer", "group")
_BLENDS = {"add": "additive", "multiply": "multiply"}
_BLOCK = 16  # Tiled rounds an infinite map's bounds out to this many cells


def read(tilemap: PxTilemap, document: Field, reading: Reading) -> None:
    _Map(tilemap, document, reading).build()


def _grid(document: Field) -> Grid:
    infinite = document["infinite"].flag()
    columns, rows = (document[side].whole(0 if infinite else 1, 2**53) for side in ("width", "height"))
    if max(columns, rows) > REACH or (columns * rows > MAX_CELLS and not infinite):
        raise document.error(f"the map claims {columns:,} x {rows:,} cells; the limit is {MAX_CELLS:,} in all")
    orientation = document["orientation"].choice(ORIENTATIONS)
    across, down = (document.get(f"skew{axis}", 0).whole(-MAX_TILE_SIDE, MAX_TILE_SIDE) for axis in "xy")
    return Grid(
        columns,
        rows,
        (document["tilewidth"].whole(1, MAX_TILE_SIDE), document["tileheight"].whole(1, MAX_TILE_SIDE)),
        orientation,
        document.get("renderorder", "right-down").choice(RENDER_ORDERS),
        document.get("staggeraxis", "y").choice(("y", "x")),
        document.get("staggerindex", "odd").choice(("odd", "even")),
        document.get("hexsidelength", 0).whole(0, MAX_TILE_SIDE),
        infinite=infinite,
        skew=(across, down) if orientation == "oblique" else (0, 0),
    )


def _blocks(layer: Field) -> Iterator[tuple[Field, int, int, int, int]]:
    """The rectangles of cells in a tile layer."""
    blank = isinstance(layer["data"].value, str) and not layer["data"].value.strip() and layer["chunks"]
    for block in layer["chunks"].items() if blank or not layer["data"] else [layer]:
        x, y = (block.get(axis, 0).whole(-REACH) for axis in "xy")
        width, height = (block[side].whole(0, 2**53) for side in ("width", "height"))
        yield block, x, y, width, height


class _Map:
    def __init__(self, tilemap: PxTilemap, document: Field, reading: Reading) -> None:
        self._map, self._document, self._reading = tilemap, document, reading
        with document.blame():
            self._grid = _grid(document)
        tilemap._set_up(self._grid)
        self._parts = Parts(reading, tilemap._palette)
        self._cells: dict[int, Cells] = {}  # by the id of a layer's dict
        self._shift = Vec2(0.0, 0.0)  # from Tiled's pixels to the map's

    def build(self) -> None:
        tilemap, document, parts = self._map, self._document, self._parts
        tile_layers = [layer for layer in self._survey(document, 0) if self._has_cells(layer)]
        for layer in tile_layers:  # before any is decoded
            for block, x, y, width, height in _blocks(layer):
                self._reading.spend("cells", width * height, block)
                if max(x + width, y + height) > REACH:
                    raise block.error(f"cells may lie no further than {REACH:,} from (0, 0)")
        ranges = [(entry["firstgid"].whole(1, NUMBER), parts.tileset(entry)) for entry in document["tilesets"].items()]
        parts.gids = Gids(self._reading, tilemap._palette, ranges)
        self._cells = {id(layer.value): self._read_cells(layer) for layer in tile_layers}
        if self._grid.infinite:
            self._fit_to_cells()
        tilemap._properties, tilemap._type = properties(document), document.get("class", "").text()
        tilemap.background_color = color(document["backgroundcolor"])
        tilemap.parallax_origin = self._shift + Vec2(
            *(document.get(f"parallaxorigin{axis}", 0).number() for axis in "xy")
        )
        for layer in document["layers"].items():
            self._add(layer, None)

    def _survey(self, group: Field, depth: int) -> Iterator[Field]:
        """The tile layers under a group."""
        if depth > MAX_DEPTH:
            raise group.error(f"groups are nested more than {MAX_DEPTH} deep")
        for layer in group["layers"].items():
            self._reading.spend("layers", 1, layer)
            kind = layer["type"].choice(_KINDS)
            if kind == "group":
                yield from self._survey(layer, depth + 1)
            elif kind == "tilelayer":
                yield layer

    def _has_cells(self, layer: Field) -> bool:
        if not self._grid.infinite and not (layer["data"] or layer["chunks"]):
            raise layer["data"].error("this is missing")
        data = layer["data"].value
        return bool(layer["chunks"] or not self._grid.infinite or (data.strip() if isinstance(data, str) else data))

    def _read_cells(self, layer: Field) -> Cells:
        cells = Cells()
        for block, x, y, width, height in _blocks(layer):
            if not width * height:
                continue
            left, top, right, bottom = chunk_span((x, y, x + width, y + height))
            new = (right - left) * (bottom - top) - len(cells.keys_in((x, y, x + width, y + height)))
            self._reading.spend("cells of storage", new * CHUNK * CHUNK, block)
            codes = self._parts.gids.renumber(decode(layer, block["data"], width * height), block)
            cells.write(x, y, codes.reshape(height, width))
        return cells

    def _fit_to_cells(self) -> None:
        per = CHUNK // _BLOCK
        used = [
            (x * per + across, y * per + down)
            for cells in self._cells.values()
            for (x, y), chunk in cells.chunks.items()
            for down, across in np.argwhere(chunk.reshape(per, _BLOCK, per, _BLOCK).any(axis=(1, 3))).tolist()
        ]
        before = self._grid
        if used:
            (left, right), (top, bottom) = (
                (int(min(a)) * _BLOCK, (int(max(a)) + 1) * _BLOCK) for a in zip(*used, strict=True)
            )
            self._grid = replace(before, columns=right - left, rows=bottom - top, first=(left, top))
        else:
            self._grid = replace(before, columns=max(before.columns, 1), rows=max(before.rows, 1))
        shift = self._grid.zero - before.zero
        self._shift = Vec2(shift.real, shift.imag)
        self._map._grid, self._map.size = self._grid, self._grid.pixel_size

    def _add(self, entry: Field, group: PxMapLayer | None) -> None:
        tilemap, kind, name = self._map, entry["type"].choice(_KINDS), entry.get("name", "").text()
        offset = Vec2(entry.get("offsetx", 0).number(), entry.get("offsety", 0).number())
        options: dict[str, Any] = {
            "parent": group,
            "position": offset,
            "visible": entry.get("visible", True).flag(),
            "opacity": min(entry.get("opacity", 1).number(0), 1),
            "color": color(entry["tintcolor"]) or "#fff",
            "parallax": [entry.get(f"parallax{axis}", 1).number(-1e6, 1e6) for axis in "xy"],
        }
        if (mode := entry.get("mode", "normal").text()) in _BLENDS and kind != "group":
            options["blend"] = _BLENDS[mode]
        elif mode != "normal":
            self._reading.warn(entry, f"the blend mode {mode[:40]!r} is not supported here; it is drawn as normal")
        layer: PxMapLayer
        found = properties(entry)
        if kind == "tilelayer":
            layer = tiles = tilemap.add_layer(name, solid=found.get("solid") is True, **options)
            tiles._cells.chunks = self._cells.get(id(entry.value), Cells()).chunks
        elif kind == "objectgroup":
            layer = objects = tilemap.add_object_layer(name, **options)
            items = [self._parts.object(item, self._grid) for item in entry["objects"].items()]
            if entry.get("draworder", "topdown").choice(("topdown", "index")) == "topdown":
                items.sort(key=lambda item: item.position.y)
            with entry.blame():
                for item in items:
                    objects.add_object(item)
        elif kind == "imagelayer":
            image = (
                self._reading.image(entry["image"], color(entry["transparentcolor"]))
                if entry.get("image", "").text()
                else None
            )
            options["position"] = offset + self._shift + Vec2(entry.get("x", 0).number(), entry.get("y", 0).number())
            layer = tilemap.add_image_layer(
                name, image, repeat_x=entry["repeatx"].flag(), repeat_y=entry["repeaty"].flag(), **options
            )
        else:
            layer = tilemap.add_group(name, **options)
            for child in entry["layers"].items():
                self._add(child, layer)
        layer._properties, layer._type = found, entry.get("class", "").text()
