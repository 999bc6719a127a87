import json
from collections import defaultdict

import numpy as np
import pytest
from PIL import Image

import pxengine as px
from tests.images import ase
from tests.support import data
from tests.world.tiles import made
from tests.world.tiles.rasterizer import GREY, draw, over, share_off

SAMPLES = (
    "AutoLayers_5_Advanced", "Entities", "SeparateLevelFiles", "Test_file_for_API_showing_all_features",
    "Typical_2D_platformer_example", "Typical_TopDown_example",
)  # fmt: skip


@pytest.mark.parametrize("level", ["Level_0", "Level_1", "Level_2", "Level_3"])
def test_levels_match_ldtks_own_exports(level):
    folder = data("real/ldtk/level-backgrounds")
    tilemap, exports = px.PxTilemap.load(folder / "levelBgs.ldtk", level=level), folder / "levelBgs/png"
    walls = tilemap.layer("Collisions")
    walls.visible = False
    assert share_off(draw(tilemap), over(exports / f"{level}_bg.png")) == 0
    tilemap.show_background = False
    for layer in tilemap.layers:
        layer.visible = layer is walls
    assert share_off(draw(tilemap), over(exports / f"{level}__Collisions.png")) == 0
    solid = np.asarray(Image.open(exports / f"{level}__Collisions-int.png").convert("RGBA"))[..., 3] > 0
    assert [[walls.get_value(x, y) > 0 for x in range(tilemap.columns)] for y in range(tilemap.rows)] == solid.tolist()
    assert sum(shape.rect[2] * shape.rect[3] for shape in tilemap.colliders()) == solid.sum() * 256


def paint(project, level, folder):
    """A plain reference: every tile or IntGrid cell pasted in the file's order."""
    if level["layerInstances"] is None:
        level = json.loads((folder / level["externalRelPath"]).read_text())
    picture = Image.new("RGBA", (level["pxWid"], level["pxHei"]), GREY)
    for layer in reversed(level["layerInstances"]):
        side, parts = layer["__gridSize"], []
        if layer["__tilesetRelPath"]:
            atlas = np.asarray(Image.open(folder / layer["__tilesetRelPath"]).convert("RGBA"))
            for tile in layer["gridTiles"] + layer["autoLayerTiles"]:
                part = atlas[tile["src"][1] :, tile["src"][0] :][:side, :side]
                parts.append(
                    (tile["px"], part[:: -1 if tile["f"] & 2 else 1, :: -1 if tile["f"] & 1 else 1], tile["a"])
                )
        else:
            [definition] = (each for each in project["defs"]["layers"] if each["uid"] == layer["layerDefUid"])
            colors = {kind["value"]: kind["color"] for kind in definition["intGridValues"]}
            for at in np.flatnonzero(layer["intGridCsv"]).tolist():
                part = np.asarray(Image.new("RGBA", (side, side), colors[layer["intGridCsv"][at]]))
                parts.append(((at % layer["__cWid"] * side, at // layer["__cWid"] * side), part, 1))
        for (x, y), part, alpha in parts if layer["visible"] else ():
            faded = (part * (1, 1, 1, alpha * layer["__opacity"])).round().astype(np.uint8)
            picture.alpha_composite(
                Image.fromarray(faded), (x + layer["__pxTotalOffsetX"], y + layer["__pxTotalOffsetY"])
            )
    return np.asarray(picture)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_level_matches_a_plain_reference(name):
    path = data(f"real/ldtk/samples/{name}.ldtk")
    project = json.loads(path.read_text())
    assert px.PxTilemap.levels(path) == [level["identifier"] for level in project["levels"]]
    for level in project["levels"]:
        tilemap = px.PxTilemap.load(path, level=level["identifier"])
        tilemap.show_background = False
        for layer in tilemap.layers:
            layer.visible = layer.visible and isinstance(layer, px.PxTileLayer)
        assert share_off(draw(tilemap), paint(project, level, path.parent), 3) == 0


def test_entities_and_their_fields(caplog):
    tilemap = px.PxTilemap.load(data("real/ldtk/samples/Test_file_for_API_showing_all_features.ldtk"))
    by_type = defaultdict(list)
    for item in tilemap.objects:
        by_type[item.type].append(item)
    item = by_type["EntityFieldsTest"][0]
    assert (item.position, item.size, item.point_at((0, 0))) == ((152, 312), (32, 32), (136, 296))
    assert (item.properties["Float"], item.properties["String_singleLine"]) == (1.5, "foo")
    assert tilemap.layer("IntGrid_8px_grid").tile_size == (8, 8)
    assert "built-in atlas LdtkIcons" in caplog.text


@pytest.mark.parametrize("box", [{"x": 16, "y": 0, "w": 16, "h": 16}, {"srcRect": [16, 0, 16, 16]}], ids=["1.0", "0.9"])
def test_entity_tiles_show_and_stacks_can_be_edited(box, tmp_path):
    tiles = [{"px": [0, 0], "src": [0, 0]}, {"px": [0, 0], "src": [16, 0], "a": 0.5, "f": 1}]
    hero = {"__identifier": "Hero", "defUid": 3, "px": [32, 32], "__pivot": [0.5, 1], "width": 16, "height": 30}
    hero["__tile"] = {"tilesetUid": 7, **box}
    tilemap = px.PxTilemap.load(made.write_json(tmp_path / "p.ldtk", made.ldtk(tmp_path, tiles, [hero])))
    atlas, pixels, walls = made.noise(32, 16), draw(tilemap), tilemap.layer("Walls")
    assert (pixels[16:, 24:40] == atlas[:, 16:]).all()
    assert share_off(pixels[:16, :16], atlas[:, :16] // 2 + atlas[:, :15:-1] // 2) == 0
    assert walls.get_tile(0, 0) == tilemap.tilesets[0][1].flipped(x=True)
    walls.set_tile(0, 0, 1)
    assert (draw(tilemap)[:16, :16] == atlas[:, 16:]).all()
    assert [(shape.rect, shape.value) for shape in tilemap.colliders()] == [((0, 0, 32, 16), 1), ((16, 16, 32, 16), 2)]
    walls.solid_values = ["rock"]
    walls.set_value(2, 0, 1)
    assert [shape.rect for shape in tilemap.colliders()] == [(0, 0, 48, 16)]


def test_a_repeated_background_stops_at_the_level(tmp_path):
    project = made.ldtk(tmp_path, bgRelPath="atlas.png", bgPos="Repeat", __bgPos={})
    pixels = draw(px.PxTilemap.load(made.write_json(tmp_path / "p.ldtk", project)), (0, 0, 8, 8))
    assert (pixels[:32, :48] == np.tile(made.noise(32, 16), (2, 2, 1))[:, :48]).all()
    assert (pixels[32:] == GREY).all()


def test_worlds_and_choosing_levels(tmp_path):
    project = made.ldtk(tmp_path)
    [one] = project["levels"]
    project |= {"levels": []}
    project["worlds"] = [
        {
            "identifier": "Day",
            "worldLayout": "LinearHorizontal",
            "levels": [one, one | {"identifier": "Two", "iid": "b"}],
        },
        {"identifier": "Night", "worldLayout": "Free", "levels": [one | {"iid": "c", "worldX": 5, "worldY": 7}]},
    ]
    path = made.write_json(tmp_path / "p.ldtk", project)
    assert px.PxTilemap.levels(path, world="Day") == ["One", "Two"]
    choices = ({}, {"level": "Two"}, {"level": "One", "world": "Night"}, {"level": "c"}, {"level": 1})
    assert [px.PxTilemap.load(path, **c).world_position for c in choices] == [(0, 0), (48, 0), (5, 7), (5, 7), (48, 0)]
    for choice, words in (
        ({"level": "One"}, "give world="),
        ({"level": "Tow"}, "'Two'"),
        ({"world": "Dusk"}, "Day, Night"),
    ):
        with pytest.raises(px.PxAssetError, match=words):
            px.PxTilemap.load(path, **choice)


@pytest.mark.parametrize(
    ("level", "words"),
    [
        ({"pxWid": 640_000, "pxHei": 400_000}, "claims 40,000 x 25,000 cells"),
        ({"layerInstances": None, "externalRelPath": "a.ldtkl"}, "cycle: p.ldtk -> a.ldtkl -> a.ldtkl"),
        ({"layerInstances": None, "externalRelPath": "gone.ldtkl"}, "can't find the file 'gone.ldtkl'"),
        ({"tiles": [{"px": [0], "src": [0, 0]}]}, r"autoLayerTiles\[0\].px: must be 2 numbers"),
    ],
)
def test_bad_projects_are_refused(level, words, tmp_path):
    made.write_json(tmp_path / "a.ldtkl", {"externalRelPath": "a.ldtkl"})
    with pytest.raises(px.PxAssetError, match=words):
        px.PxTilemap.load(made.write_json(tmp_path / "p.ldtk", made.ldtk(tmp_path, **level)))


def test_padding_that_makes_a_tileset_too_large_is_refused(tmp_path):
    project = made.ldtk(tmp_path, [{"px": [0, 0], "src": [0, 0]}])
    project["defs"]["tilesets"][0]["padding"] = 16384
    with pytest.raises(px.PxAssetError, match=r"defs.tilesets\[0\]: with its padding"):
        px.PxTilemap.load(made.write_json(tmp_path / "a.ldtk", project))


def test_a_separate_level_names_files_from_the_projects_folder_and_they_may_be_aseprites(tmp_path):
    placing = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 32, 16]}
    project = made.ldtk(tmp_path, [{"px": [0, 0], "src": [16, 0]}], bgRelPath="atlas.png", __bgPos=placing)
    art = made.noise(32, 16, seed=5)
    (tmp_path / "tiles.aseprite").write_bytes(ase.sprite((32, 16), [ase.layer(), ase.cel(0, art)], []))
    project["defs"]["tilesets"][0]["relPath"] = "tiles.aseprite"
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "atlas.png").write_text("not the one")
    made.write_json(tmp_path / "game" / "One.ldtkl", project["levels"][0])
    project["levels"][0] |= {"layerInstances": None, "externalRelPath": "game/One.ldtkl"}
    tilemap = px.PxTilemap.load(made.write_json(tmp_path / "game.ldtk", project))
    assert (tilemap.layer("Background").image.to_array() == made.noise(32, 16)).all()
    assert (tilemap.get_tile(0, 0).image.to_array() == art[:, 16:]).all()
