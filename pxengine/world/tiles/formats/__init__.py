"""Map files. What a file is comes from its content, never from its name."""

from __future__ import annotations

from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

from pxengine.core.errors import PxAssetError
from pxengine.core.reader import Field
from pxengine.world.tiles.formats import ldtk, native_read, tiled
from pxengine.world.tiles.formats.reading import Reading, read_document

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap

_NOT_MAPS = {
    "tileset": "this is a Tiled tileset; load a map that uses it",
    "template": "this is a Tiled template; load a map that uses it",
    "world": "Tiled's worlds are not supported; load each of its maps",
}


def _is_ldtk(document: Field) -> bool:
    return bool(document["defs"] and (document["levels"] or document["worlds"]))


def read_map(
    tilemap: PxTilemap, file: Traversable, level: str | int | None, world: str | None, filter: str | None
) -> None:
    """Set up a blank `tilemap` from a file."""
    document, reading = read_document(file), Reading(file, filter)
    if _is_ldtk(document):
        ldtk.read(tilemap, document, reading, level, world)
    elif document["layerInstances"]:
        raise PxAssetError(file, "this is one level of an LDtk project; load the .ldtk file, with level=")
    elif level is not None or world is not None:
        raise PxAssetError(file, "level and world are for LDtk projects, and this is not one")
    elif document["format"].value == native_read.FORMAT:
        native_read.read(tilemap, document, reading)
    elif (kind := str(document["type"].value)) in _NOT_MAPS:
        raise PxAssetError(file, _NOT_MAPS[kind])
    elif kind == "map" or document["orientation"]:
        tiled.read(tilemap, document, reading)
    else:
        raise PxAssetError(file, "this is not a map from Tiled, LDtk or pxengine")


def level_names(file: Traversable, world: str | None) -> list[str]:
    document = read_document(file)
    if not _is_ldtk(document):
        raise PxAssetError(file, "this is not an LDtk project, so it has no levels")
    return [level["identifier"].text() for level, _ in ldtk.levels(document, world)]
