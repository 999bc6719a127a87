"""LDtk's projects. Their worlds hold levels, of which one is read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pxengine.core.errors import suggest
from pxengine.core.reader import Field
from pxengine.core.vector import Vec2
from pxengine.world.tiles.formats.ldtk_level import Level
from pxengine.world.tiles.formats.reading import Reading

if TYPE_CHECKING:
    from pxengine.world.tiles.tilemap import PxTilemap


def levels(project: Field, world: str | None) -> list[tuple[Field, Vec2]]:
    """Each level of one world or all, and where it lies."""
    worlds = project["worlds"].items() or [project]
    if world is not None:
        names = [each.get("identifier", "World").text() for each in worlds]
        worlds = [each for each, name in zip(worlds, names, strict=True) if world in (name, each.get("iid", "").text())]
        if not worlds:
            raise project.error(
                f"there is no world {world!r}{suggest(world, names)}; the worlds are {', '.join(names[:20])}"
            )
    found = []
    for each in worlds:
        layout, along = each.get("worldLayout", "").text(), Vec2(0.0, 0.0)
        for level in each["levels"].items():
            if layout.startswith("Linear"):  # these store no positions
                found.append((level, along))
                along += (
                    (level.get("pxWid", 0).number(), 0)
                    if layout == "LinearHorizontal"
                    else (0, level.get("pxHei", 0).number())
                )
            else:
                found.append((level, Vec2(level.get("worldX", 0).number(), level.get("worldY", 0).number())))
    return found


def read(tilemap: PxTilemap, project: Field, reading: Reading, level: str | int | None, world: str | None) -> None:
    known = levels(project, world)
    names = [entry["identifier"].text() for entry, _ in known]
    if isinstance(level, str):
        chosen = [
            pair for pair, name in zip(known, names, strict=True) if level in (name, pair[0].get("iid", "").text())
        ]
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
        level["layerInstances"].sequence()
        return level
    with reading.follow(level["externalRelPath"]) as document:
        return _with_layers(document, reading)
