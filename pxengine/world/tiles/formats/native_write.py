"""Writing pxengine's own map format. docs/map-formats.md describes it."""

from __future__ import annotations

import json
import reprlib
from dataclasses import MISSING, asdict, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import plain
from pxengine.core.saving import Saving
from pxengine.images.bitmap import Bitmap
from pxengine.images.image import PxImage
from pxengine.images.pixels import encode_png
from pxengine.nodes.node import PxNode2D
from pxengine.world.tiles.cells import CHUNK, Cells
from pxengine.world.tiles.formats.native_read import FORMAT, LAYER_DEFAULTS, OWN_VALUES, VERSION
from pxengine.world.tiles.layer import PxImageLayer, PxMapLayer
from pxengine.world.tiles.objects import PxMapObject, PxObjectLayer
from pxengine.world.tiles.tile_layer import PxTileLayer
from pxengine.world.tiles.tileset import PxTileset

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap


def encode(tilemap: PxTilemap, saving: Saving, prefix: str = "") -> bytes:
    """The map's JSON. Its images are saved beside it, with `prefix` before the `page` in their names."""
    writer = _Writer(tilemap)
    layers = [writer.layer(layer) for layer in _top_layers(tilemap)]
    tilesets = [writer.tileset(tileset) for tileset in tilemap.tilesets]
    pages = [saving.beside(f"{prefix}page{n}.png", encode_png(bitmap.pixels)) for bitmap, n in writer.pages.items()]
    grid = {key: value for key, value in asdict(tilemap._grid).items() if key != "skew" or any(value)}
    document = {"format": FORMAT, "version": VERSION, "grid": grid, "size": tilemap.size} | _present(
        name=tilemap.name,
        type=tilemap.type,
        properties=_own(tilemap.properties),
        background_color=tilemap.background_color,
        show_background=tilemap.show_background,
        parallax_origin=tilemap.parallax_origin,
        world_position=tilemap.world_position,
        pages=pages,
        premultiplied=[index for bitmap, index in writer.pages.items() if bitmap.premultiplied],
        tilesets=tilesets,
        layers=layers,
    )
    try:
        body = ",\n".join(f"{_json(key)}: {_json(value)}" for key, value in document.items())
    except (TypeError, ValueError) as error:
        raise type(error)(f"a map's properties and text styles must be JSON values to be saved: {error}") from None
    return f"{{\n{body}\n}}\n".encode()


def _own(values: Any) -> Any:
    """Properties, or a text's style."""
    try:
        return plain.encode(values)
    except TypeError as error:
        raise TypeError(f"a map's properties and text styles must be JSON values to be saved, not {error}") from None


def _json(value: Any) -> str:
    """Compact, with a line for each layer, tileset, chunk and object."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(map(_json, value)) + "\n]"
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return "{" + ",".join(f"{json.dumps(key)}:{_json(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{reprlib.repr(value)} is not one")


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _child_layers(node: PxNode2D) -> list[PxMapLayer]:
    return [child for child in node.children if isinstance(child, PxMapLayer)]


def _top_layers(tilemap: PxTilemap) -> list[PxMapLayer]:
    """With any that were moved out of the map, which is where they load."""
    top = [layer for layer in _child_layers(tilemap) if layer._map is tilemap]
    return top + [layer for layer in tilemap.layers if layer not in top and not isinstance(layer.parent, PxMapLayer)]


def _runs(cells: Cells) -> list[dict[str, Any]]:
    result = []
    for (x, y), chunk in sorted(cells.chunks.items(), key=lambda item: item[0][::-1]):
        if chunk.any():
            flat = chunk.reshape(-1)
            edges = np.concatenate([[0], (flat[1:] != flat[:-1]).nonzero()[0] + 1, [len(flat)]])
            runs = np.column_stack([np.diff(edges), flat[edges[:-1]]]).reshape(-1).tolist()
            result.append({"x": x * CHUNK, "y": y * CHUNK, "runs": runs})
    return result


class _Writer:
    def __init__(self, tilemap: PxTilemap) -> None:
        self._map = tilemap
        self.pages: dict[Bitmap, int] = {}

    def image(self, image: PxImage | None) -> dict[str, Any] | None:
        if image is None:
            return None
        cut, page = image.px_cut, self.pages.setdefault(image.px_bitmap, len(self.pages))
        return {"page": page, "rect": cut.box, "filter": image.filter} | _present(
            size=cut.size != cut.box[2:] and cut.size,
            offset=any(cut.offset) and cut.offset,
            rotated=cut.rotated,
            scale=cut.scale != 1 and cut.scale,
            mipmaps=image.mipmaps,
            pivot=cut.pivot,
            nine_slice=cut.nine_slice,
        )

    def tileset(self, tileset: PxTileset) -> dict[str, Any]:
        names = {index: name for name, index in tileset._names.items()}
        own = {} if tileset._atlas else tileset._images
        tiles = []
        for index in sorted(
            {*names, *own, *tileset._properties, *tileset._types, *tileset._animations, *tileset._shapes}
        ):
            frames, durations = tileset._animations.get(index, (None, None))
            entry = _present(
                name=names.get(index),
                image=self.image(own.get(index)),
                type=tileset._types.get(index),
                properties=_own(tileset._properties.get(index)),
                frames=frames,
                durations=durations,
            )
            if index in tileset._shapes:
                entry["colliders"] = [
                    {"kind": kind, "points": [(point.real, point.imag) for point in points], "one_way": one_way}
                    for kind, points, one_way in tileset._shapes[index]
                ]
            tiles += [{"index": index} | entry] if entry else []
        result = {"count": len(tileset), "filter": tileset._filter}
        if tileset._atlas:
            result |= {"image": self.image(tileset._atlas)}
            result |= {
                key: np.broadcast_to(value, 2).tolist()
                for key, value in zip(("tile_size", "margin", "spacing"), tileset._cutting, strict=True)
            }
        return result | _present(
            name=tileset.name,
            offset=any(tileset.offset) and tileset.offset,
            fit=tileset._fit,
            properties=_own(tileset.properties),
            tiles=tiles,
        )

    def layer(self, layer: PxMapLayer) -> dict[str, Any]:
        entry: dict[str, Any] = {"kind": "group"}
        entry |= {key: value for key, default in LAYER_DEFAULTS.items() if (value := getattr(layer, key)) != default}
        entry |= _present(type=layer.type, properties=_own(layer.properties))
        if isinstance(layer, PxTileLayer):
            loose = layer._surface.loose
            loose = loose[loose["code"] != 0].tolist()
            entry |= {"kind": "tiles", "tile_size": layer.tile_size} | _present(
                solid=layer.solid,
                value_names={str(value): name for value, name in layer.value_names.items()},
                cells=_runs(layer._cells),
                values=_runs(layer._values),
                stacked=[(x, y, code, nudge.real, nudge.imag, alpha) for x, y, code, nudge, alpha in loose],
            )
            if layer.solid_values is not None:
                entry["solid_values"] = sorted(layer.solid_values)
        elif isinstance(layer, PxObjectLayer):
            entry |= {"kind": "objects", "objects": [self.object(item) for item in layer.objects]}
        elif isinstance(layer, PxImageLayer):
            entry |= {"kind": "image"} | _present(
                image=self.image(layer.image), repeat_x=layer.repeat_x, repeat_y=layer.repeat_y
            )
        return entry | _present(layers=[self.layer(child) for child in _child_layers(layer) if child._map is self._map])

    def object(self, item: PxMapObject) -> dict[str, Any]:
        item, entry = replace(item), {}  # which checks any fields that were edited
        for field in fields(item):
            value = getattr(item, field.name)
            if field.init and value != ({} if field.default is MISSING else field.default):
                entry[field.name] = _own(value) if field.name in OWN_VALUES else value
        return entry | _present(tile=self._map._palette.code(item.tile), image=self.image(item.image))
