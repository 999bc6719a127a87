"""Bringing a map up to date with its file, in place, so that what the game holds of it stays good.

Each reading is compared with the one before, and only what the edit changed is set on the map.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import fields
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pxengine.nodes.node import PxNode2D
from pxengine.world.tiles.formats.native_read import LAYER_DEFAULTS
from pxengine.world.tiles.layer import PxImageLayer, PxMapLayer
from pxengine.world.tiles.objects import PxMapObject, PxObjectLayer
from pxengine.world.tiles.palette import Palette
from pxengine.world.tiles.tile_layer import PxTileLayer
from pxengine.world.tiles.tilemap import PxTilemap

T = TypeVar("T")

_SETTINGS = {
    PxTilemap: ("name", "size", "background_color", "show_background", "parallax_origin"),
    PxMapLayer: (*LAYER_DEFAULTS,),
    PxObjectLayer: (*LAYER_DEFAULTS,),
    PxTileLayer: (*LAYER_DEFAULTS, "solid", "solid_values"),
    PxImageLayer: (*LAYER_DEFAULTS, "repeat_x", "repeat_y"),
}


class _Layer(NamedTuple):
    """What a reading said of a layer."""

    place: tuple[Hashable, Hashable] | None  # the keys of its group, and of the layer just under it there
    settings: dict[str, Any]
    objects: dict[Hashable, object]


class MapReloader:
    """Remembers the last reading of a map's file. It holds no node."""

    def __init__(self) -> None:
        self._settings: dict[str, Any] = {}
        self._layers: dict[Hashable, _Layer] = {}

    def start(self, tilemap: PxTilemap) -> None:
        """Take the file, as it now is, for what the map was loaded from."""
        fresh = PxTilemap.load(**tilemap.px_origin or {})
        self._settings, self._layers = _settings(fresh), _describe(fresh)
        fresh.destroy()

    def reload(self, tilemap: PxTilemap) -> None:
        """If the file is refused, nothing changes."""
        fresh = PxTilemap.load(**tilemap.px_origin or {})
        settings, layers = self._settings, self._layers
        self._settings, self._layers = _settings(fresh), _describe(fresh)
        try:
            self._update(tilemap, fresh, layers)
            _set_changed(tilemap, settings, self._settings)
        finally:
            fresh.destroy()
        for layer in tilemap.layers:
            if isinstance(layer, PxTileLayer) and not tilemap.destroyed:
                tilemap.changed.emit(layer, (*layer._grid.first, layer._grid.columns, layer._grid.rows))

    def _update(self, tilemap: PxTilemap, fresh: PxTilemap, before: dict[Hashable, _Layer]) -> None:
        live, old_grid = _keyed_layers(tilemap), tilemap._grid
        tilemap._grid, tilemap._palette, tilemap._world_position = fresh._grid, fresh._palette, fresh._world_position
        for layer in (layer for key, layer in live.items() if key not in self._layers and key not in before):
            if isinstance(layer, PxTileLayer):  # the game's own
                _renumber(layer, fresh._palette)
                grid = fresh._grid if layer._grid == old_grid else layer._grid
                layer._hold(grid, fresh._palette, layer._cells, layer._values, layer._surface.loose)
        pairs = []
        for key, new in _keyed_layers(fresh).items():
            if key not in live and key not in before:  # else the game has taken it away
                grids = [new._grid] if isinstance(new, PxTileLayer) else []
                live[key] = tilemap._add_layer(type(new), new.name, {}, *grids)
            if key in live:
                was, now = before.get(key, _Layer(None, {}, {})), self._layers[key]
                _update_layer(live[key], new, was, now)
                if now.place is not None and now.place != was.place:
                    _place(live[key], live.get(now.place[0], tilemap), live.get(now.place[1]))
                pairs.append((live[key], new, was, now))
        for key in reversed(before):
            if key in live and key not in self._layers:
                _remove(live.pop(key), tilemap)
        order = {layer: index for index, (layer, *_) in enumerate(pairs)}
        tilemap._layers = sorted(tilemap.layers, key=lambda layer: order.get(layer, len(order)))
        for layer, new, was, now in pairs:  # last, since factories are the game's code
            if isinstance(layer, PxObjectLayer) and isinstance(new, PxObjectLayer):
                _update_objects(layer, new, was.objects, now.objects)


def _keyed(named: Iterable[tuple[Hashable, T]]) -> dict[Hashable, T]:
    """Things of one name are told apart by their order."""
    seen: Counter[Hashable] = Counter()
    keyed: dict[Hashable, T] = {}
    for name, thing in named:
        seen[name] += 1
        keyed[name, seen[name]] = thing
    return keyed


def _keyed_layers(tilemap: PxTilemap) -> dict[Hashable, PxMapLayer]:
    return _keyed(((type(layer).__name__, layer.name), layer) for layer in tilemap.layers)


def _keyed_objects(layer: PxMapLayer) -> dict[Hashable, PxMapObject]:
    items = layer.objects if isinstance(layer, PxObjectLayer) else ()
    return _keyed((item.id or (item.type, item.name), item) for item in items)


def _settings(node: Any) -> dict[str, Any]:
    return {name: getattr(node, name) for name in _SETTINGS[type(node)]} | {
        "type": node.type,
        "properties": dict(node.properties),
    }


def _describe(tilemap: PxTilemap) -> dict[Hashable, _Layer]:
    layers, described = _keyed_layers(tilemap), {}
    key_of: dict[object, Hashable] = {layer: key for key, layer in layers.items()}
    topmost: dict[Hashable, Hashable] = {}  # so far, by group
    for key, layer in layers.items():
        group = key_of.get(layer.parent)
        objects = {name: _describe_object(item) for name, item in _keyed_objects(layer).items()}
        described[key], topmost[group] = _Layer((group, topmost.get(group)), _settings(layer), objects), key
    return described


def _describe_object(item: PxMapObject) -> object:
    plain = [getattr(item, field.name) for field in fields(item) if field.name not in ("tile", "image", "node")]
    image, tile = item.tile.image if item.tile else item.image, item.tile
    return repr(plain), tile and (tile.index, tile.flip_x, tile.flip_y), image and hash(image.to_array().tobytes())


def _set_changed(node: PxNode2D, before: dict[str, Any], after: dict[str, Any]) -> None:
    for name, value in after.items():
        if name not in before or before[name] != value:
            setattr(node, name, value)


def _renumber(layer: PxTileLayer, palette: Palette) -> None:
    for codes in (*layer._cells.chunks.values(), layer._surface.loose["code"]):
        used, which = np.unique(codes, return_inverse=True)
        renumbered = [palette.code(layer._palette.tile(code)) for code in used.tolist()]
        codes[...] = np.array(renumbered, np.uint32)[which].reshape(codes.shape)


def _update_layer(layer: PxMapLayer, new: PxMapLayer, was: _Layer, now: _Layer) -> None:
    if isinstance(layer, PxTileLayer) and isinstance(new, PxTileLayer):
        layer._hold(new._grid, new._palette, new._cells, new._values, new._surface.loose)
        layer._value_names = new._value_names
    elif isinstance(layer, PxImageLayer) and isinstance(new, PxImageLayer):
        layer.image = new.image
    _set_changed(layer, was.settings, now.settings)


def _place(layer: PxMapLayer, parent: PxNode2D, under: PxMapLayer | None) -> None:
    """Put a layer just over `under`, or else under the other layers."""
    others = [child for child in parent.children if child is not layer]
    lowest = next((n for n, child in enumerate(others) if isinstance(child, PxMapLayer)), len(others))
    parent.insert(others.index(under) + 1 if under in others else lowest, layer)


def _remove(layer: PxMapLayer, tilemap: PxTilemap) -> None:
    """What the game has put in the layer moves to the map."""
    objects = {item.node for item in _keyed_objects(layer).values()}
    for child in layer.children:
        if child not in objects:
            tilemap.add(child)
    layer.destroy()


def _update_objects(
    layer: PxObjectLayer, new: PxObjectLayer, before: dict[Hashable, object], after: dict[Hashable, object]
) -> None:
    live, fresh = _keyed_objects(layer), _keyed_objects(new)
    for key in before.keys() & live.keys():
        if before[key] == after.get(key):
            live[key].tile, live[key].image = fresh[key].tile, fresh[key].image  # the same pictures, in new tilesets
        else:
            layer.remove_object(live.pop(key))
    layer._edits = -1
    for key, item in fresh.items():
        if before.get(key) != after[key]:
            new.remove_object(item)
            live[key] = layer.add_object(item)
    if list(before.items()) != list(after.items()):
        ordered = [live[key] for key in fresh if key in live]
        layer._objects = dict.fromkeys(ordered) | layer._objects
        nodes = [item.node for item in ordered if item.node and not item.node.destroyed and item.node.parent is layer]
        for index, node in enumerate(nodes):
            layer.insert(index, node)
