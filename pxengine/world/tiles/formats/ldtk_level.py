"""One of LDtk's levels, as a map: its background, layers and entities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.reader import FAR, Field
from pxengine.core.vector import Vec2
from pxengine.images.bitmap import Cut
from pxengine.images.image import PxImage
from pxengine.images.pixels import size_problem
from pxengine.world.tiles.cells import CHUNK, MAX_CELLS
from pxengine.world.tiles.formats.reading import Reading, color, integers
from pxengine.world.tiles.grid import MAX_TILE_SIDE, REACH, Grid
from pxengine.world.tiles.layer import PxMapLayer
from pxengine.world.tiles.objects import PxMapObject
from pxengine.world.tiles.palette import FLIP_X, FLIP_Y
from pxengine.world.tiles.surface import LOOSE
from pxengine.world.tiles.tile_layer import PxTileLayer
from pxengine.world.tiles.tileset import PxTileset

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

_KINDS = ("intgrid", "entities", "tiles", "autolayer")
_FITS = {
    "stretch": "stretch", "fitinside": "contain", "cover": "cover", "repeat": "tile", "nineslice": "nine-slice",
    "fullsizecropped": "crop", "fullsizeuncropped": "natural",
}  # fmt: skip


def _fields(owner: Field) -> dict[str, Any]:
    return {field["__identifier"].text(): field["__value"].value for field in owner["fieldInstances"].items()}


def _pair(field: Field) -> Vec2:
    return Vec2(*field.required().numbers(2))


def _tile_table(field: Field) -> Array:
    """A row for each tile: x, y, source x, source y, flips, alpha."""
    try:
        rows = [(*tile["px"], *tile["src"], tile.get("f", 0), tile.get("a", 1)) for tile in field.value or ()]
        table = np.array(rows, float).reshape(len(rows), 6)
        if (abs(table) <= FAR).all():
            return table
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError):
        pass  # the slow way names the place
    slow = [
        (*_pair(t["px"]), *_pair(t["src"]), t.get("f", 0).whole(0, 3), t.get("a", 1).number(0, 1))
        for t in field.items()
    ]
    return np.array(slow, float).reshape(-1, 6)


class Level:
    def __init__(self, tilemap: PxTilemap, project: Field, reading: Reading) -> None:
        self._map, self._project, self._reading = tilemap, project, reading
        self._definitions = {
            kind: {entry["uid"].whole(0, 2**53): entry for entry in project["defs"][kind].items()}
            for kind in ("layers", "entities", "tilesets")
        }
        self._tilesets: dict[int, tuple[PxTileset, int]] = {}  # with the number of columns

    def _definition(self, kind: str, uid: Field) -> Field:
        if uid.whole(0, 2**53) not in self._definitions[kind]:
            raise uid.error(f"defs.{kind} has nothing with the uid {uid.value}")
        return self._definitions[kind][uid.whole(0, 2**53)]

    def build(self, level: Field) -> None:
        tilemap, layers = self._map, level["layerInstances"].items()
        self._reading.spend("layers", len(layers), level)
        width, height = level["pxWid"].whole(1, REACH), level["pxHei"].whole(1, REACH)
        sides = [layer["__gridSize"].whole(1, MAX_TILE_SIDE) for layer in layers]
        side = self._project.get("defaultGridSize", 16).whole(1, MAX_TILE_SIDE)
        side = side if side in sides or not sides else sides[-1]
        columns, rows = -(-width // side), -(-height // side)
        if columns * rows > MAX_CELLS:
            raise level.error(f"the level claims {columns:,} x {rows:,} cells; the limit is {MAX_CELLS:,} in all")
        tilemap._set_up(Grid(columns, rows, (side, side)))
        tilemap.size, tilemap.name = (width, height), level["identifier"].text()
        tilemap._properties, tilemap.parallax_origin = _fields(level), (width / 2, height / 2)
        tilemap.background_color, tilemap.show_background = color(level["__bgColor"]), True
        if level.get("bgRelPath", "").text() and level["__bgPos"]:
            self._add_background(level)
        for layer in reversed(layers):
            self._add_layer(layer)

    def _add_background(self, level: Field) -> None:
        # A level in a file of its own still names its picture from the project's folder.
        named = self._project.holding(level["bgRelPath"].value, level["identifier"].text(), "bgRelPath")
        image, placing = self._reading.image(named), level["__bgPos"]
        if level.get("bgPos", "").text() == "Repeat":
            self._add_pattern(level, image)
            return
        x, y, width, height = (side.number(0) for side in placing["cropRect"].several(4))
        with placing.blame():
            part = image.region(int(x), int(y), min(width, image.width - int(x)), min(height, image.height - int(y)))
            scale = _pair(placing["scale"])
            self._map.add_image_layer(
                "Background",
                part,
                position=_pair(placing["topLeftPx"]),
                scale=(scale.x * width / part.width, scale.y * height / part.height),
            )

    def _add_pattern(self, level: Field, image: PxImage) -> None:
        """A repeated background, which stops at the level's edges."""
        size = self._map.size
        pivot = level.get("bgPivotX", 0).number(0, 1), level.get("bgPivotY", 0).number(0, 1)
        frame = self._map.add_group("Background", size=size, clip=True)
        start = (pivot[0] * (size.x - image.width), pivot[1] * (size.y - image.height))
        self._map.add_image_layer("Pattern", image, parent=frame, position=start, repeat_x=True, repeat_y=True)

    def _add_layer(self, entry: Field) -> None:
        definition, kind = self._definition("layers", entry["layerDefUid"]), entry["__type"].choice(_KINDS)
        lag = [definition.get(f"parallaxFactor{axis}", 0).number(-1e3, 1e3) for axis in "XY"]
        if any(lag) and definition["parallaxScaling"].flag():
            self._reading.warn(definition, "parallaxScaling is not supported; the layer scrolls but keeps its size")
        name = entry["__identifier"].text()
        options: dict[str, Any] = {
            "position": (entry.get("__pxTotalOffsetX", 0).number(), entry.get("__pxTotalOffsetY", 0).number()),
            "opacity": entry.get("__opacity", 1).number(0, 1),
            "visible": entry.get("visible", True).flag(),
            "parallax": (1 - lag[0], 1 - lag[1]),
        }
        layer: PxMapLayer
        if kind == "entities":
            layer = objects = self._map.add_object_layer(name, **options)
            for item in entry["entityInstances"].items():
                with item.blame():
                    objects.add_object(self._entity(item))
        else:
            layer = tiles = self._map.add_layer(name, tile_size=entry["__gridSize"].whole(1), **options)
            if kind == "intgrid":
                self._read_values(tiles, entry, definition)
            if entry["__tilesetDefUid"]:
                self._read_tiles(tiles, entry, definition, entry["gridTiles" if kind == "tiles" else "autoLayerTiles"])
        layer._type = entry["__type"].text()

    def _read_values(self, layer: PxTileLayer, entry: Field, definition: Field) -> None:
        columns, rows = entry["__cWid"].whole(0, REACH), entry["__cHei"].whole(0, REACH)
        self._reading.spend("cells", columns * rows, entry)
        self._reading.spend("cells of storage", (columns + CHUNK) * (rows + CHUNK), entry)
        values = integers(entry["intGridCsv"], columns * rows, 2**31 - 1).reshape(rows, columns)
        layer._values.write(0, 0, values)
        kinds = {kind["value"].whole(0, 2**31 - 1): kind for kind in definition["intGridValues"].items()}
        layer._value_names = {
            value: kind.get("identifier", "").text()
            for value, kind in kinds.items()
            if kind.get("identifier", "").text()
        }
        if entry["__tilesetDefUid"] or not kinds:
            return
        # With no tileset, LDtk shows each value as its colour.
        used = [value for value in np.unique(values).tolist() if value in kinds]
        if used:
            swatches = np.array([[color(kinds[value]["color"]) or (0, 0, 0, 255) for value in used]], np.uint8)
            with definition.blame():
                tileset = PxTileset(swatches, 1, name=layer.name or "")
                tileset._fit = "stretch"
                first = self._map._palette.add(tileset)
            layer._cells.write(0, 0, np.where(np.isin(values, used), first + np.searchsorted(used, values), 0))

    def _picture(self, definition: Field) -> PxImage | None:
        if definition.get("relPath", "").text():
            return self._reading.image(definition["relPath"])
        what = (
            f"LDtk's built-in atlas {definition['embedAtlas'].text()[:40]}"
            if definition["embedAtlas"]
            else "a tileset with no image"
        )
        self._reading.warn(definition, f"{what} is not among the project's files; its tiles are left out")
        return None

    def _tileset(self, definition: Field, image: PxImage) -> tuple[PxTileset, int]:
        uid = definition["uid"].whole(0, 2**53)
        if uid in self._tilesets:
            return self._tilesets[uid]
        side = definition["tileGridSize"].whole(1, MAX_TILE_SIDE)
        margin, spacing = (
            definition.get("padding", 0).whole(0, MAX_TILE_SIDE),
            definition.get("spacing", 0).whole(0, MAX_TILE_SIDE),
        )
        columns, rows = (max(-(-(length - 2 * margin) // (side + spacing)), 1) for length in image.px_cut.size)
        # LDtk keeps the partial tiles at the edges: a frame larger than its stored pixels makes them whole.
        size = margin + columns * (side + spacing) - spacing, margin + rows * (side + spacing) - spacing
        if problem := size_problem(*size):
            raise definition.error(f"with its padding and in whole tiles, {problem}")
        bitmap = image.px_bitmap
        cut = Cut((0, 0, min(size[0], bitmap.size[0]), min(size[1], bitmap.size[1])), size)
        with definition.blame():
            tileset = PxTileset(
                PxImage.px_frame(bitmap, cut, image.filter, False),
                side,
                margin=margin,
                spacing=spacing,
                filter=image.filter,
                name=definition.get("identifier", "").text(),
            )
            self._map.add_tileset(tileset)
        for item in definition["customData"].items():
            if (index := item["tileId"].whole()) < len(tileset):
                tileset[index].properties["data"] = item.get("data", "").text()
        for tag in definition["enumTags"].items():
            for index in (tile.whole() for tile in tag["tileIds"].items()):
                if index < len(tileset):
                    tileset[index].properties.setdefault("tags", []).append(tag["enumValueId"].text())
        self._tilesets[uid] = tileset, columns
        return tileset, columns

    def _read_tiles(self, layer: PxTileLayer, entry: Field, definition: Field, tiles: Field) -> None:
        table, source = _tile_table(tiles), self._definition("tilesets", entry["__tilesetDefUid"])
        if not len(table) or (image := self._picture(source)) is None:
            return
        tileset, columns = self._tileset(source, image)
        (side, margin, spacing), cell = tileset._cutting, layer.tile_size[0]
        column, row = ((table[:, 2:4] - margin) // (side + spacing)).astype(np.int64).T
        index = row * columns + column
        known = (column >= 0) & (column < columns) & (index >= 0) & (index < len(tileset))
        if not known.all():
            self._reading.warn(tiles, "some tiles lie outside their tileset's image; they are left out")
            table, index = table[known], index[known]
        loose, flips = np.zeros(len(table), LOOSE), table[:, 4].astype(np.int64)
        x, y = loose["x"], loose["y"] = np.clip((table[:, :2] + cell / 2) // cell, -REACH, REACH - 1).astype(np.int64).T
        loose["code"] = index + self._map._palette.add(tileset) | (flips & 1) * FLIP_X | (flips >> 1 & 1) * FLIP_Y
        # Ours stand on the bottom left of their cell; LDtk's have a pivot.
        pivot = complex(definition.get("tilePivotX", 0).number(0, 1), definition.get("tilePivotY", 0).number(0, 1) - 1)
        loose["nudge"] = table[:, 0] - x * cell + 1j * (table[:, 1] - y * cell) + pivot * (cell - side)
        loose["alpha"] = np.rint(np.clip(table[:, 5], 0, 1) * 255)
        inside = (x >= 0) & (y >= 0) & (x < layer._grid.columns) & (y < layer._grid.rows)
        self._reading.spend("cells of storage", len(np.unique((x >> 5) + 1j * (y >> 5))) * CHUNK * CHUNK, tiles)
        for across, down, code in zip(
            x[inside].tolist(), y[inside].tolist(), loose["code"][inside].tolist(), strict=True
        ):
            layer._cells.set(across, down, code)
        if loose["nudge"].any() or side > cell:  # then tiles overlap, and only the file knows their order
            layer._surface.loose = loose
            return
        _, which, counts = np.unique(layer._grid.order(x, y), return_inverse=True, return_counts=True)
        layer._surface.loose = loose[(counts[which] > 1) | (loose["alpha"] < 255) | ~inside]

    def _entity(self, entry: Field) -> PxMapObject:
        self._reading.spend("objects", 1, entry)
        definition, tile = self._definition("entities", entry["defUid"]), entry["__tile"]
        item = PxMapObject(
            entry["__identifier"].text(),
            _pair(entry["px"]),
            Vec2(entry["width"].number(0), entry["height"].number(0)),
            id=entry.get("iid", "").text() or None,
            pivot=_pair(entry["__pivot"]),
            properties=_fields(entry),
            tags=tuple(tag.text() for tag in entry["__tags"].items()),
            shape="ellipse" if definition.get("renderMode", "").text() == "Ellipse" else "rectangle",
        )
        if tile and (image := self._picture(self._definition("tilesets", tile["tilesetUid"]))):
            old = tile["srcRect"]  # before LDtk 1.0
            x, y, width, height = (side.whole() for side in old.several(4)) if old else tile.box()
            with tile.blame():
                item.image = image.region(x, y, min(width, image.width - x), min(height, image.height - y))
            item.fit = _FITS[definition["tileRenderMode"].choice(_FITS)] if definition["tileRenderMode"] else "stretch"
            item.color = (255, 255, 255, round(255 * definition.get("tileOpacity", 1).number(0, 1)))
            if item.fit == "nine-slice":
                top, right, bottom, left = (side.number(0) for side in definition["nineSliceBorders"].several(4))
                item.nine_slice = left, top, right, bottom
        return item
