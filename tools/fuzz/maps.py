"""Fuzz the readers of maps. A map that loads must also make its quads and colliders, save and load again."""

from __future__ import annotations

import importlib
import json
import tempfile
from pathlib import Path
from typing import Any

import edits
import harness
from PIL import Image

with harness.instrumented():
    import pxengine.world.tiles.formats.native_write

import pxengine as px

made: Any = importlib.import_module("tests.world.tiles.made")  # the tests' map makers, which have no types

CELLS = [1, 2, 0, 0x80000002]
TEMPLATE = '<template><tileset firstgid="1" source="set.tsx"/><object gid="1" width="8" height="8"/></template>'
TILESET = '<tileset tilewidth="16" tileheight="16"><image source="atlas.png"/></tileset>'
TMX = """<map orientation="orthogonal" renderorder="right-down" width="2" height="2" tilewidth="16" tileheight="16"
 infinite="0" backgroundcolor="#102030" parallaxoriginx="1">
<properties><property name="a" type="int" value="1"/><property name="b" type="float" value="1.5"/>
<property name="c" type="class"><properties><property name="d" type="color" value="#ff000000"/></properties></property>
</properties>
<tileset firstgid="1" tilewidth="16" tileheight="16" margin="0" spacing="0" objectalignment="top">
<tileoffset x="1" y="2"/><grid orientation="isometric" width="16" height="8"/>
<image source="atlas.png" trans="ff00ff"/>
<tile id="0"><animation><frame tileid="1" duration="100"/></animation>
<objectgroup><object x="1" y="1" width="8" height="8" rotation="0"><ellipse/></object></objectgroup></tile>
<tile id="1"><objectgroup><object x="0" y="0"><polygon points="0,0 16,0 8,4 0,16"/></object></objectgroup></tile>
</tileset>
<tileset firstgid="3" tilerendersize="grid" fillmode="preserve-aspect-fit">
<tile id="0" x="0" y="0" width="8" height="4"><image source="atlas.png"/></tile></tileset>
<group name="g" offsetx="1" opacity="0.5" parallaxx="0.5" tintcolor="#ffffff">
<layer width="2" height="2"><data encoding="csv">1,2,0,3</data></layer>
<imagelayer repeatx="1" repeaty="0" offsety="2"><image source="atlas.png"/></imagelayer></group>
<objectgroup><object id="1" gid="1" x="3" y="4" width="5" height="6" rotation="7"/><object template="it.tx" x="1"/>
<object gid="3" width="4" height="4"/><object width="40" height="20"><text pixelsize="9" wrap="1">Hi</text></object>
</objectgroup></map>"""
CHUNKED = [
    f"""<map orientation="{orientation}" staggeraxis="x" staggerindex="even" hexsidelength="8" width="2" height="2"
 skewx="3" skewy="-2" tilewidth="16" tileheight="16" infinite="1"><tileset firstgid="1" source="set.tsx"/>
<layer><properties><property name="solid" type="bool" value="true"/></properties>
<data encoding="base64" compression="{method}"><chunk x="-2" y="0" width="2" height="2">{made.encode(CELLS, method)}
</chunk></data></layer><objectgroup><object x="1" y="2" width="3" height="4"/></objectgroup></map>"""
    for orientation, method in (("isometric", "zlib"), ("staggered", "gzip"), ("hexagonal", "zstd"), ("oblique", ""))
]
TMJ = {
    "type": "map", "orientation": "isometric", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 8,
    "properties": [{"name": "a", "type": "list", "value": [{"type": "float", "value": 1}]}, {"name": "b", "value": ""}],
    "tilesets": [
        {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "atlas.png", "tiles": [
            {"id": 0, "animation": [{"tileid": 1, "duration": 9}]},
            {"id": 1, "objectgroup": {"objects": [{"polyline": [{"x": 0, "y": 0}, {"x": 4, "y": 4}]}]}},
        ]},
        {"firstgid": 3, "source": "set.tsx"},
    ],
    "layers": [
        {"type": "tilelayer", "name": "a", "width": 2, "height": 2, "x": 0, "y": 0, "data": CELLS, "visible": True},
        {"type": "group", "layers": [{"type": "imagelayer", "image": "atlas.png", "repeatx": True, "x": 1}]},
        {"type": "objectgroup", "draworder": "index", "objects": [
            {"gid": 1, "x": 1, "y": 1, "name": "n", "opacity": 1}, {"capsule": True, "width": 4, "height": 9},
            {"text": {"text": "Hi", "halign": "center", "color": "#000000"}, "width": 9, "height": 9},
        ]},
    ],
}  # fmt: skip
ENTITY = {
    "__identifier": "Hero", "defUid": 3, "px": [3, 3], "__pivot": [0, 1], "width": 9, "height": 9, "__tags": ["a"],
    "__tile": {"tilesetUid": 7, "x": 16, "y": 0, "w": 16, "h": 16},
    "fieldInstances": [{"__identifier": "hp", "__value": 3}],
}  # fmt: skip
BACKGROUND = {"cropRect": [0, 0, 32, 16], "scale": [1, 1], "topLeftPx": [0, 0]}


def furnish(folder: Path) -> None:
    """The files that the maps name."""
    for name in ("atlas.png", "map.page0.png", "map.page1.png"):
        Image.new("RGBA", (32, 16), "teal").save(folder / name)
    (folder / "set.tsx").write_text(TILESET)
    (folder / "it.tx").write_text(TEMPLATE)


def ldtk_projects(folder: Path) -> list[str]:
    projects = []
    for mode, placing in (("NineSlice", "Cover"), ("FullSizeCropped", "Repeat"), ("Repeat", "Contain")):
        tiles = [{"px": [0, 0], "src": [x, 0], "f": 1, "a": 1} for x in (0, 16)]
        project = made.ldtk(folder, tiles, [ENTITY], bgRelPath="atlas.png", bgPos=placing, __bgPos=BACKGROUND)
        project["defs"]["entities"][0] |= {"tileRenderMode": mode, "nineSliceBorders": [1, 1, 1, 1]}
        project["defs"]["tilesets"][0] |= {"padding": 0, "spacing": 0, "customData": [{"tileId": 0, "data": "d"}]}
        project["defs"]["layers"][0] |= {"parallaxFactorX": 0.5, "tilePivotX": 0}
        projects.append(json.dumps(project))
    return projects


def documents() -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        furnish(folder)
        found = {"tmx": [TMX, *CHUNKED], "tmj": [json.dumps(TMJ)], "ldtk": ldtk_projects(folder), "native": []}
        for text in (TMX, CHUNKED[2], CHUNKED[3], found["ldtk"][0]):
            (folder / "seed").write_text(text)
            found["native"].append(px.PxTilemap.load(folder / "seed").save(folder / "map.json")[0].read_text())
    return found


def read(data: bytes, folder: Path) -> None:
    if not (folder / "it.tx").exists():
        furnish(folder)
    (folder / "map").write_bytes(data)
    tilemap, canvas = px.PxTilemap.load(folder / "map"), px.PxCanvas2D(64, 64)
    world = canvas.root.add(px.PxWorld(children=[tilemap, px.PxCamera2D(position=(20, 20))]))
    canvas.update(0.15)
    canvas.px_prepare()
    tilemap.colliders()
    try:
        px.PxTilemap.load(tilemap.save(folder / "saved.json")[0]).destroy()
    except px.PxAssetError as error:
        raise AssertionError("a saved map must load") from error
    except ValueError as error:
        assert "must be JSON values" in str(error)  # a property of NaN or infinity loads, but can't be saved
    world.destroy()


if __name__ == "__main__":
    harness.run({name: edits.target(read, [text.encode() for text in each]) for name, each in documents().items()})
