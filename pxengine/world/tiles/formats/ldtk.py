"""LDtk's projects. Their worlds hold levels, of which one is read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pxengine.core.errors import suggest
from pxengine.core.vector import Vec2
from pxengine.images.formats.fields import Field
from pxengine.world.tiles.formats.ldtk_level import Level
from pxengine.world.tiles.formats.reading import Reading, number, text

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap


def levels(project: Field, world: str | None) -> list[tuple[Field, Vec2]]:
    """Each level of one world or all, and where it lies."""
    worlds = project["worlds"].items() or [project]
    if world is not None:
        names = [text(each["identifier"], "World") for each in worlds]
        worlds = [each for each, name in zip(worlds, names, strict=True) if world in (name, text(each["iid"]))]
        if not worlds:
            raise project.error(
                f"there is no world {world!r}{suggest(world, names)}; the worlds are {', '.join(names[:20])}"
            )
    found = []
    for each in worlds:
        layout, along = text(each["worldLayout"]), Vec2(0.0, 0.0)
        for level in each["levels"].items():
            if layout.startswith("Linear"):  # these store no positions
                found.append((level, along))
                along += (number(level["pxWid"]), 0) if layout == "LinearHorizontal" else (0, number(level["pxHei"]))
            else:
                found.append((level, Vec2(number(level["worldX"]), number(level["worldY"]))))
    return found


def read(tilemap: PxTilemap, project: Field, reading: Reading, level: str | int | None, world: str | None) -> None:
    known = levels(project, world)
    names = [entry["identifier"].text() for entry, _ in known]
    if isinstance(level, str):
        chosen = [pair for pair, name in zip(known, names, strict=True) if level in (name, text(pair[0]["iid"]))]
    else:
        chosen = known[level or 0 :][:1]
    if not chosen:
        hint = suggest(level, names) or f"; the levels are {', '.join(names[:20])}"
        raise project.error(f"there is no level {level!r}{hint}" if names else "the project has no levels")
    if len(chosen) > 1:
        raise project.error(f"{len(chosen)} levels are called {level!r}; give world=, or the level's iid")
    entry, place = chosen[0]
    Level(tilemap, project, reading).build(_with_layers(entry, reading))
    tilemap._world_position = place


def _with_layers(level: Field, reading: Reading) -> Field:
    if level["layerInstances"] or not level["externalRelPath"]:
        level["layerInstances"].of(list, "a list")
        return level
    with reading.follow(level["externalRelPath"]) as document:
        return _with_layers(document, reading)
