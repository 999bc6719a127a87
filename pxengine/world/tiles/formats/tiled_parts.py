"""Tiled's tilesets, templates and objects."""

from __future__ import annotations

import cmath
import math
from dataclasses import replace
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.reader import Field
from pxengine.core.vector import Vec2
from pxengine.images.image import PxImage
from pxengine.world.tiles.formats.reading import Reading, color, identity
from pxengine.world.tiles.formats.tiled_cells import Gids
from pxengine.world.tiles.formats.tiled_properties import class_of, properties
from pxengine.world.tiles.grid import MAX_TILE_SIDE, Grid
from pxengine.world.tiles.objects import PxMapObject
from pxengine.world.tiles.palette import NUMBER, Palette
from pxengine.world.tiles.tileset import MAX_POINTS, MAX_TILES, PxTile, PxTileset, Shape

_ALIGNMENTS = ("topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright")
_SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point")
_ROUND = np.exp(2j * np.pi * np.arange(16) / 16)
_Resolved = tuple[dict[str, Any], dict[str, Any], PxTile | None]


def _shape_of(entry: Field) -> str:
    lines = (name for name in ("polygon", "polyline") if entry[name])
    return next(lines, None) or next((n for n in ("ellipse", "capsule", "point") if entry[n].flag()), "rectangle")


def _outline(shape: str, size: complex) -> Array:
    if shape == "rectangle":
        return np.array([0, size.real, size, size.imag * 1j])
    if shape == "ellipse":
        points: Array = (size + _ROUND.real * size.real + 1j * _ROUND.imag * size.imag) / 2
        return points
    radius, turns = min(size.real, size.imag) / 2, _ROUND * cmath.rect(1, math.pi / 16)
    half = size / 2 - radius * (1 + 1j)
    points = size / 2 + turns * radius + np.sign(turns.real) * half.real + 1j * np.sign(turns.imag) * half.imag
    return points


class Parts:
    """Reads the parts of one map."""

    def __init__(self, reading: Reading, palette: Palette) -> None:
        self._reading, self._palette = reading, palette
        self._by_file: dict[str, PxTileset] = {}
        self._pivots: dict[PxTileset, Vec2] = {}
        self._templates: dict[tuple[str, str, bool], _Resolved] = {}
        self.gids = Gids(reading, palette, [])  # of the map's own tilesets

    def tileset(self, entry: Field) -> PxTileset:
        if not entry["source"]:
            return self._read_tileset(entry)
        with self._reading.follow(entry["source"]) as document:
            key = identity(document.file)
            if document.get("type", "tileset").text() != "tileset":
                raise entry["source"].error(f"{document.file.name!r} is not a tileset")
            if key not in self._by_file:
                self._by_file[key] = self.tileset(document)
            return self._by_file[key]

    def _read_tileset(self, entry: Field) -> PxTileset:
        reading = self._reading
        reading.spend("tilesets", 1, entry)
        if isinstance(entry["tiles"].value, dict):  # JSON from before Tiled 1.2
            raise entry["tiles"].error("this is in the format of Tiled 1.1 or older; save it again with a newer Tiled")
        tiles = {tile["id"].whole(0, MAX_TILES - 1): tile for tile in entry["tiles"].items()}
        offset = entry["tileoffset"].get("x", 0).number(), entry["tileoffset"].get("y", 0).number()
        options: dict[str, Any] = {"offset": offset, "filter": reading.filter, "name": entry.get("name", "").text()}
        source: Any
        if entry.get("image", "").text():
            source = reading.image(entry["image"], color(entry["transparentcolor"]))
            options["tile_size"] = [entry[side].whole(1, MAX_TILE_SIDE) for side in ("tilewidth", "tileheight")]
            options |= {"margin": entry.get("margin", 0).whole(), "spacing": entry.get("spacing", 0).whole()}
        else:
            source = [None] * (max(tiles, default=-1) + 1)
            for index, tile in tiles.items():
                source[index] = self._own_image(tile)
        with entry.blame():
            tileset = PxTileset(source, **options)
            reading.spend("tiles", len(tileset), entry)
            self._palette.add(tileset)
        if "tile_size" in options:
            self._check_columns(entry, source.width, options)
        tileset.properties = properties(entry)
        if entry.get("tilerendersize", "tile").choice(("tile", "grid")) == "grid":
            tileset._fit = (
                "stretch"
                if entry.get("fillmode", "stretch").choice(("stretch", "preserve-aspect-fit")) == "stretch"
                else "contain"
            )
        if (
            alignment := entry.get("objectalignment", "unspecified").choice(("unspecified", *_ALIGNMENTS))
        ) in _ALIGNMENTS:
            down, across = divmod(_ALIGNMENTS.index(alignment), 3)
            self._pivots[tileset] = Vec2(across / 2, down / 2)
        diamond = None  # the one cell on which Tiled's collision editor lays out shapes
        if entry["grid"].get("orientation", "orthogonal").choice(("orthogonal", "isometric")) == "isometric":
            width, height = (entry["grid"][side].whole(1, MAX_TILE_SIDE) for side in ("width", "height"))
            diamond = Grid(1, 1, (width, height), "isometric")
        for index, tile in tiles.items():
            if index < len(tileset):
                self._read_tile(tileset, index, tile, diamond)
        return tileset

    def _check_columns(self, entry: Field, width: int, cutting: dict[str, Any]) -> None:
        """Tiles are numbered along the rows, so widening the image renumbers them."""
        found = (width - cutting["margin"] + cutting["spacing"]) // (cutting["tile_size"][0] + cutting["spacing"])
        if (stated := entry.get("columns", 0).whole()) not in (0, found):
            change = f"{entry['image'].text()[:300]!r} had {stated} columns of tiles and now has {found}"
            self._reading.warn(entry, f"{change}, so tiles may be wrong; open the map in Tiled to adjust them")

    def _own_image(self, tile: Field) -> PxImage | None:
        if not tile.get("image", "").text():
            return None
        image = self._reading.image(tile["image"], color(tile["transparentcolor"]))
        whole = {"x": 0, "y": 0, "width": image.width, "height": image.height}
        if not (tile["width"] or tile["height"]):
            return image
        with tile.blame():
            return image.region(*(tile.get(key, default).whole() for key, default in whole.items()))

    def _read_tile(self, tileset: PxTileset, index: int, tile: Field, diamond: Grid | None) -> None:
        if found := properties(tile):
            tileset._properties[index] = found
        if kind := class_of(tile):
            tileset._types[index] = kind
        listed = tile["animation"].items()
        frames = [frame for frame in listed if frame["tileid"].whole() < len(tileset)]
        if len(frames) < len(listed):  # as when the image has been cropped since
            self._reading.warn(tile, f"tile {index} has animation frames past the tileset's end; they are left out")
        if frames:
            order = [frame["tileid"].whole() for frame in frames]
            lengths = [frame["duration"].whole(0, 10**9) for frame in frames]
            # Tiled stops for good at a frame of no length.
            tileset.animate(index, order, [(length or 10**9) / 1000 for length in lengths])
        shapes = []
        for entry in tile["objectgroup"]["objects"].items():
            item = self.object(entry, diamond, with_tile=False)
            points = np.array([complex(*p) for p in item.points] or _outline(item.shape, complex(*item.size)))
            if len(points) > MAX_POINTS:
                raise entry.error(f"a tile's collider may have {MAX_POINTS} points, not {len(points):,}")
            if item.shape == "point" or not (len(set(item.points)) > 1 or min(item.size) > 0):
                continue
            points = points * cmath.rect(1, math.radians(item.rotation)) + complex(*item.position)
            if diamond and (image := tileset[index].image):
                points += 1j * (image.height - diamond.cell.imag)
            marks = {
                name.lower().replace("-", "").replace("_", "")
                for name, on in (found | item.properties | {item.type: True}).items()
                if on is True
            }
            kind = "line" if item.shape == "polyline" else "polygon"
            shapes.append(Shape(kind, tuple(points.tolist()), "oneway" in marks))
        if shapes:
            tileset._shapes[index] = shapes

    def _resolve(self, entry: Field, with_tile: bool, gids: Gids) -> _Resolved:
        """An object's attributes, properties and tile, on top of those of its template."""
        values: dict[str, Any] = {}
        found: dict[str, Any] = {}
        tile = None
        if entry["template"]:
            key = str(entry.file), entry["template"].text(), with_tile
            if key not in self._templates:
                with self._reading.follow(entry["template"]) as document:
                    if not document["object"]:
                        raise entry["template"].error(f"{document.file.name!r} is not a template")
                    source = document["tileset"]
                    own = []
                    if source and with_tile:
                        own.append((source.get("firstgid", 1).whole(1, NUMBER), self.tileset(source)))
                    numbering = Gids(self._reading, self._palette, own)
                    self._templates[key] = self._resolve(document["object"], with_tile, numbering)
            values, found, tile = self._templates[key]
        if with_tile and entry["gid"]:
            tile = gids.tile(entry["gid"])
        if _shape_of(entry) != "rectangle":  # its own shape replaces its template's
            values = {key: value for key, value in values.items() if key not in _SHAPES}
        if entry.get("type", "").text():  # and its own class, though Tiled 1.9 wrote the template's by another key
            values = values | {"class": ""}
        return values | entry.required().table(), found | properties(entry), tile

    def object(self, entry: Field, grid: Grid | None, *, with_tile: bool = True) -> PxMapObject:
        """An object in the pixels of a map with this grid."""
        self._reading.spend("objects", 1, entry)
        values, found, tile = self._resolve(entry, with_tile, self.gids)
        entry = entry.holding(values)
        shape, kind = _shape_of(entry), class_of(entry)
        lined = shape in ("polygon", "polyline")
        points = [complex(p["x"].number(), p["y"].number()) for p in entry[shape].items()] if lined else []
        self._reading.spend("points", len(points), entry)
        place = complex(entry.get("x", 0).number(), entry.get("y", 0).number())
        size = complex(entry.get("width", 0).number(0), entry.get("height", 0).number(0))
        pivot, isometric = Vec2(0.0, 0.0), grid is not None and grid.orientation == "isometric"
        if tile is not None:
            pivot = self._pivots.get(tile.tileset, Vec2(0.5 * isometric, 1.0))
            tile = replace(tile, flip_diagonal=False, turn_120=False)
            kind, found = kind or tile.type, tile.tileset._properties.get(tile.index, {}) | found
        self._reading.spend("properties", len(found), entry)
        if grid is not None and (isometric or any(grid.skew)):
            if tile is None and not entry["text"] and shape != "point":
                points = [_project(point, grid) for point in points or _outline(shape, size).tolist()]
                shape = shape if lined else "polygon"
            place = _project(place, grid) + isometric * grid.cell.real / 2
        place += grid.zero if grid else 0
        item = PxMapObject(
            kind,
            Vec2(place.real, place.imag),
            Vec2(size.real, size.imag),
            name=entry.get("name", "").text(),
            id=entry.get("id", 0).whole(0, 2**31) or None,
            pivot=pivot,
            rotation=entry.get("rotation", 0).number(),
            shape=shape,
            points=tuple(Vec2(point.real, point.imag) for point in points),
            properties=found,
            visible=entry.get("visible", True).flag(),
            tile=tile,
            color=(255, 255, 255, round(255 * entry.get("opacity", 1).number(0, 1))),
        )
        if tile is not None and tile.tileset._fit == "contain":
            item.fit = "contain"
        if entry["text"]:
            self._read_text(item, entry["text"])
        return item

    def _read_text(self, item: PxMapObject, entry: Field) -> None:
        item.text, item.color = entry.get("text", "").text(), color(entry["color"]) or (0, 0, 0, 255)
        size = entry.get("pixelsize", 16).number(1, 4096)
        item.text_style = {
            "font_size": size,
            "min_font_size": 0.75 * size,  # the box was drawn around another font
            "align": entry.get("halign", "left").choice(("left", "center", "right", "justify")),
            "valign": entry.get("valign", "top").choice(("top", "center", "bottom")),
            "wrap": entry["wrap"].flag(),
            "kerning": entry.get("kerning", True).flag(),
        }
        if entry.get("fontfamily", "sans-serif").text() != "sans-serif":
            self._reading.warn(entry, f"the font {entry['fontfamily'].text()[:80]!r} is replaced by the default font")
        for style in ("bold", "italic", "underline", "strikeout"):
            if entry[style].flag():
                self._reading.warn(entry, f"{style} text is not supported; it is drawn plain")


def _project(point: complex, grid: Grid) -> complex:
    """On an isometric map, Tiled measures objects along the grid's axes, a tile's height to a cell."""
    if grid.orientation == "oblique":
        return grid.sheared(point)
    return complex((point.real - point.imag) * grid.cell.real / grid.cell.imag, point.real + point.imag) / 2
