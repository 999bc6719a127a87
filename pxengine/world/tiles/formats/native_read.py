"""Reading pxengine's own map format. docs/map-formats.md describes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import plain
from pxengine.core.arrays import Array
from pxengine.core.reader import Field
from pxengine.core.vector import Vec2
from pxengine.images.bitmap import Cut
from pxengine.images.formats.data import MAX_SCALE, MIN_SCALE, borders_fit
from pxengine.images.image import FILTERS, PxImage
from pxengine.images.pixels import size_problem
from pxengine.world.tiles.cells import CHUNK, MAX_CELLS, Cells
from pxengine.world.tiles.formats.reading import MAX_DEPTH, Reading, integers
from pxengine.world.tiles.grid import MAX_TILE_SIDE, ORIENTATIONS, REACH, RENDER_ORDERS, Grid
from pxengine.world.tiles.layer import PxMapLayer
from pxengine.world.tiles.objects import PxMapObject
from pxengine.world.tiles.palette import NUMBER
from pxengine.world.tiles.surface import LOOSE
from pxengine.world.tiles.tile_layer import PxTileLayer
from pxengine.world.tiles.tileset import MAX_POINTS, MAX_TILES, PxTileset, Shape

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

FORMAT, VERSION = "pxengine-map", 1
LAYER_DEFAULTS = {
    "name": None, "offset": (0, 0), "visible": True, "opacity": 1, "color": (255, 255, 255, 255), "parallax": (1, 1),
    "z_index": 0, "size": (0, 0), "pivot": (0, 0), "scale": (1, 1), "rotation": 0, "clip": False, "time_scale": 1,
    "y_sort": False, "blend": "alpha",
}  # fmt: skip
OWN_VALUES = ("properties", "text_style")  # of an object
_LAYER_KEYS = {
    "tiles": "tile_size solid solid_values value_names cells values stacked",
    "objects": "objects",
    "image": "image repeat_x repeat_y",
    "group": "",
}
_OBJECT_KEYS = (
    "type position size name id pivot rotation shape points properties tags visible color tile image fit nine_slice "
    "text text_style"
)


def read(tilemap: PxTilemap, document: Field, reading: Reading) -> None:
    if (version := document["version"].whole(1, 2**31)) > VERSION:
        raise document["version"].error(
            f"this map is of version {version}; this pxengine reads up to {VERSION}: update it"
        )
    document.only(
        "format version grid size name type properties background_color show_background parallax_origin "
        "world_position pages premultiplied tilesets layers",
    )
    with document["grid"].blame():
        grid = _grid(document["grid"])
    tilemap._set_up(grid)
    for key in ("size", "name", "background_color", "show_background", "parallax_origin"):
        if document[key]:
            with document[key].blame():
                setattr(tilemap, key, document[key].value)
    tilemap._type, tilemap._properties = document.get("type", "").text(), _own(document["properties"])
    tilemap._world_position = Vec2(*document["world_position"].numbers(2) or (0.0, 0.0))
    pages = [reading.image(page) for page in document["pages"].items()]
    for entry in document["premultiplied"].items():
        pages[entry.whole(0, len(pages) - 1)].px_bitmap.premultiplied = True
    reader = _Reader(tilemap, reading, pages)
    for entry in document["tilesets"].items():
        reader.tileset(entry)
    for entry in document["layers"].items():
        reader.layer(entry, None, 0)


def _own(field: Field) -> dict[Any, Any]:
    with field.blame():
        return dict(plain.decode(field.table()))


def _grid(entry: Field) -> Grid:
    entry.only(Grid.__dataclass_fields__)
    grid = Grid(
        entry["columns"].whole(1, 2 * REACH),
        entry["rows"].whole(1, 2 * REACH),
        entry["tile_size"].required().wholes(2, 1, MAX_TILE_SIDE),
        entry.get("orientation", "orthogonal").choice(ORIENTATIONS),
        entry.get("render_order", "right-down").choice(RENDER_ORDERS),
        entry.get("stagger_axis", "y").choice(("y", "x")),
        entry.get("stagger_index", "odd").choice(("odd", "even")),
        entry.get("hex_side", 0).whole(0, MAX_TILE_SIDE),
        entry["first"].wholes(2, -REACH, REACH) or (0, 0),
        entry["infinite"].flag(),
        entry["skew"].wholes(2, -MAX_TILE_SIDE, MAX_TILE_SIDE) or (0, 0),
    )
    if grid.columns * grid.rows > MAX_CELLS and not grid.infinite:
        raise entry.error(f"the map claims {grid.columns:,} x {grid.rows:,} cells; the limit is {MAX_CELLS:,} in all")
    return grid


class _Reader:
    def __init__(self, tilemap: PxTilemap, reading: Reading, pages: list[PxImage]) -> None:
        self._map, self._reading, self._pages = tilemap, reading, pages

    def _filter(self, entry: Field) -> str:
        return self._reading.chosen_filter or entry.get("filter", "nearest").choice(FILTERS)

    def image(self, entry: Field) -> PxImage | None:
        if not entry:
            return None
        entry.only("page rect filter size offset rotated scale mipmaps pivot nine_slice")
        bitmap = self._pages[entry["page"].whole(0, len(self._pages) - 1)].px_bitmap
        x, y, width, height = box = entry["rect"].required().wholes(4)
        cut = Cut(
            box,
            entry["size"].wholes(2, 1) or (width, height),
            entry["offset"].wholes(2) or (0, 0),
            entry["rotated"].flag(),
            entry.get("scale", 1.0).number(MIN_SCALE, MAX_SCALE),
            entry["pivot"].numbers(2),
            entry["nine_slice"].numbers(4),
        )
        if x + width > bitmap.size[0] or y + height > bitmap.size[1] or not min(cut.size):
            raise entry["rect"].error(
                f"{box} must cover a pixel or more, inside its {bitmap.size[0]}x{bitmap.size[1]} page"
            )
        left, top, across, down = cut.trim
        if problem := size_problem(*cut.size):
            raise entry["size"].error(problem)
        if left + across > cut.size[0] or top + down > cut.size[1]:
            raise entry.error(f"{across}x{down} pixels at {cut.offset} lie outside the picture's size of {cut.size}")
        if cut.nine_slice is not None and not borders_fit(cut.nine_slice, cut.size):
            raise entry["nine_slice"].error(f"the borders {cut.nine_slice} don't fit in the size of {cut.size}")
        return PxImage.px_frame(bitmap, cut, self._filter(entry), entry["mipmaps"].flag())

    def tileset(self, entry: Field) -> None:
        entry.only("count filter image tile_size margin spacing name offset fit properties tiles")
        count = entry["count"].whole(0, MAX_TILES)
        self._reading.spend("tilesets", 1, entry)
        self._reading.spend("tiles", count, entry)
        tiles = {tile["index"].whole(0, count - 1): tile for tile in entry["tiles"].items()}
        source = self.image(entry["image"]) or [
            self.image(tiles[i]["image"]) if i in tiles else None for i in range(count)
        ]
        options = {key: entry[key].value for key in ("tile_size", "margin", "spacing", "offset", "name") if entry[key]}
        with entry.blame():
            tileset = self._map.add_tileset(PxTileset(source, filter=self._filter(entry), **options))
        if len(tileset) != count:
            raise entry["count"].error(f"the image holds {len(tileset):,} tiles, not {count:,}")
        tileset.properties = _own(entry["properties"])
        tileset._fit = entry["fit"].choice(("stretch", "contain")) if entry["fit"] else None
        for index, tile in tiles.items():
            tile.only("index name image type properties frames durations colliders")
            tileset._properties[index], tileset._types[index] = _own(tile["properties"]), tile.get("type", "").text()
            if tile["name"]:
                tileset._names[tile["name"].text()] = index
            if tile["frames"]:
                with tile.blame():
                    tileset.animate(index, integers(tile["frames"], None).tolist(), tile["durations"].value)
            if tile["colliders"]:
                tileset._shapes[index] = [_shape(shape) for shape in tile["colliders"].items()]

    def layer(self, entry: Field, group: PxMapLayer | None, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise entry.error(f"groups are nested more than {MAX_DEPTH} deep")
        self._reading.spend("layers", 1, entry)
        tilemap, kind = self._map, entry["kind"].choice(_LAYER_KEYS)
        entry.only(f"kind type properties layers {' '.join(LAYER_DEFAULTS)} {_LAYER_KEYS[kind]}")
        keys = (*LAYER_DEFAULTS, "solid", "repeat_x", "repeat_y")
        options: dict[str, Any] = {key: entry[key].value for key in keys if entry[key]} | {"parent": group}
        name, options["z_index"] = options.pop("name", None), entry.get("z_index", 0).whole(-(2**31), 2**31 - 1)
        if entry["tile_size"]:
            options["tile_size"] = entry["tile_size"].wholes(2, 1, MAX_TILE_SIDE)
        if entry["solid_values"]:
            options["solid_values"] = integers(entry["solid_values"], None).tolist()
        layer: PxMapLayer
        with entry.blame():
            if kind == "tiles":
                layer = tiles = tilemap.add_layer(name, **options)
                self._tiles(tiles, entry)
            elif kind == "objects":
                layer = objects = tilemap.add_object_layer(name, **options)
                for item in entry["objects"].items():
                    with item.blame():
                        objects.add_object(self._object(item))
            elif kind == "image":
                layer = tilemap.add_image_layer(name, self.image(entry["image"]), **options)
            else:
                layer = tilemap.add_group(name, **options)
        layer._type, layer._properties = entry.get("type", "").text(), _own(entry["properties"])
        for child in entry["layers"].items():
            self.layer(child, layer, depth + 1)

    def _codes(self, field: Field, codes: Array) -> Array:
        numbers = codes & NUMBER
        if (wrong := (numbers >= self._map._palette.count) | ((numbers == 0) & (codes != 0))).any():
            raise field.error(f"tile {numbers[wrong][0]} is in no tileset")
        return codes

    def _tiles(self, layer: PxTileLayer, entry: Field) -> None:
        self._runs(layer._cells, entry["cells"], coded=True)
        self._runs(layer._values, entry["values"], coded=False)
        names = entry["value_names"]
        layer._value_names = {name.holding(key).whole(0, 2**31): name.text() for key, name in names.pairs()}
        stacked = []
        for item in entry["stacked"].items():
            x, y, code, across, down, alpha = item.several(6)
            nudge = complex(across.number(), down.number())
            stacked.append(
                (x.whole(-REACH, REACH), y.whole(-REACH, REACH), code.whole(1, 2**32 - 1), nudge, alpha.whole(0, 255))
            )
        layer._surface.loose = np.array(stacked, LOOSE)
        self._codes(entry["stacked"], layer._surface.loose["code"])

    def _runs(self, cells: Cells, field: Field, *, coded: bool) -> None:
        chunks = field.items()
        self._reading.spend("cells of storage", len(chunks) * CHUNK * CHUNK, field)
        for chunk in chunks:
            x, y = (chunk[axis].whole(-REACH, REACH - CHUNK) for axis in "xy")
            runs = integers(chunk["runs"], None)
            if x % CHUNK or y % CHUNK:
                raise chunk.error(f"x and y must be multiples of {CHUNK}")
            if len(runs) % 2 or runs[::2].sum() != CHUNK * CHUNK:
                raise chunk["runs"].error(f"must be pairs of a length and a value, {CHUNK * CHUNK:,} cells in all")
            values = self._codes(chunk["runs"], runs[1::2]) if coded else runs[1::2]
            cells.chunks[x // CHUNK, y // CHUNK] = values.repeat(runs[::2]).reshape(CHUNK, CHUNK)

    def _object(self, entry: Field) -> PxMapObject:
        self._reading.spend("objects", 1, entry)
        entry.only(_OBJECT_KEYS)
        code = self._codes(entry["tile"], np.array([entry.get("tile", 0).whole(0, 2**32 - 1)]))[0]
        values = entry.value | {"tile": self._map._palette.tile(int(code)), "image": self.image(entry["image"])}
        return PxMapObject(**values | {key: _own(entry[key]) for key in OWN_VALUES})


def _shape(entry: Field) -> Shape:
    points = tuple(
        complex(*(side.number(-1e10, 1e10) for side in point.several(2))) for point in entry["points"].items()
    )
    if not 0 < len(points) <= MAX_POINTS:
        raise entry["points"].error(f"there must be from 1 to {MAX_POINTS} points")
    return Shape(entry["kind"].choice(("box", "polygon", "line")), points, entry["one_way"].flag())
