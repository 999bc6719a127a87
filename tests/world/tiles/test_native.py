import contextlib
import copy
import dataclasses
import json
import random
import shutil

import numpy as np
import pytest

import pxengine as px
from tests.support import DATA, data, render
from tests.world.tiles import made

REAL = sorted(
    path.relative_to(DATA).as_posix() for kind in ("tmx", "tmj", "ldtk") for path in DATA.glob(f"real/**/*.{kind}")
)


def describe(tilemap):
    """Everything that the public interface tells of a map."""

    def tile(found):
        return found and (
            tilemap.tilesets.index(found.tileset),
            found.index,
            found.flip_x,
            found.flip_y,
            found.flip_diagonal,
        )

    def picture(image):
        return image and (image.to_array().tobytes(), image.size, image.filter)

    def layer(each):
        cells = each.used_cells().tolist() if isinstance(each, px.PxTileLayer) else None
        more = cells is not None and ([tile(each.get_tile(*c)) for c in cells], each.value_names, each.tile_size)
        look = each.offset, each.parallax, each.color, each.opacity, each.visible, picture(getattr(each, "image", None))
        return type(each), each.name, each.type, each.parent.name, each.properties, look, cells, more

    def item(each):
        values = {field.name: getattr(each, field.name) for field in dataclasses.fields(each) if field.init}
        return values | {"tile": tile(each.tile), "image": picture(each.image)}

    return (
        (tilemap.name, tilemap.type, tilemap.size, tilemap.properties, tilemap.orientation, tilemap.first_cell),
        (tilemap.background_color, tilemap.show_background, tilemap.parallax_origin, tilemap.world_position),
        [
            (t.name, t.offset, t.properties, [(i.type, i.properties, picture(i.image)) for i in t])
            for t in tilemap.tilesets
        ],
        [layer(each) for each in tilemap.layers],
        [item(each) for each in tilemap.objects],
        tilemap.colliders(),
    )


def assert_round_trip(tilemap, folder):
    files = tilemap.save(folder / "a" / "map.json")
    loaded = px.PxTilemap.load(files[0])
    assert loaded.save(folder / "b" / "map.json")[0].read_text() == files[0].read_text()
    assert describe(loaded) == describe(tilemap)
    pictures = []
    for each in (tilemap, loaded):
        canvas = made.on_canvas(each, *each.size)
        canvas.update(0.7)
        pictures.append(render(canvas, scale=min(1, 400 / max(each.size))))
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("name", REAL or ["real/tiled"])
def test_real_maps_come_back_whole(name, tmp_path):
    path = data(name)
    for level in px.PxTilemap.levels(path) if path.suffix == ".ldtk" else [None]:
        assert_round_trip(px.PxTilemap.load(path, level=level), tmp_path)


def built():
    sheet = px.PxSpriteSheet.grid(made.noise(32, 16), 16, names=["grass", "rock"])
    tileset = px.PxTileset(sheet, offset=(1, 2), name="ground")
    tileset.animate("grass", ["grass", "rock"], 0.5)
    tileset.set_collider("rock", [(0, 0), (16, 16), (0, 16)], one_way=True)
    tileset["rock"].properties["hard"] = [1, {"a": None}]
    tilemap = px.PxTilemap(5, 4, 16, tilesets=[tileset, made.swatches()], infinite=True, background_color="navy")
    layer = tilemap.add_layer("tiles", parent=tilemap.add_group("all", color="#f80", offset=(2, 3)), solid=True)
    layer.fill(-40, 1, 90, 2, "grass")
    layer.set_tile(1, 0, tileset["rock"].flipped(y=True))
    layer.set_value(3, 3, 9)
    tilemap.add_image_layer("sky", made.noise(8, 8), repeat_x=True, parallax=0.5)
    things = tilemap.add_object_layer("things")
    things.add_object(px.PxMapObject("crate", (20, 20), tile=tilemap.tilesets[1][2], rotation=10, properties={"hp": 3}))
    things.add_object(px.PxMapObject("sign", (0, 30), (60, 20), text="Hi", text_style={"font_size": 12}))
    return tilemap


def test_a_map_built_in_code_comes_back_whole(tmp_path):
    assert_round_trip(built(), tmp_path)
    assert px.PxTilemap.load(tmp_path / "a/map.json").tilesets[0]["rock"].index == 1


def test_runs_keep_a_plain_map_small(tmp_path):
    tilemap = px.PxTilemap(1000, 1000, tilesets=made.swatches())
    tilemap.add_layer().fill(0, 0, 1000, 1000, 1)
    assert tilemap.save(tmp_path / "map.json")[0].stat().st_size < 60_000


def test_a_failed_save_keeps_the_old_file(tmp_path):
    tilemap = built()
    before = tilemap.save(tmp_path / "map.json")[0].read_text()
    tilemap.properties["bad"] = np
    with pytest.raises(TypeError, match="JSON values"):
        tilemap.save(tmp_path / "map.json")
    assert (tmp_path / "map.json").read_text() == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "version 2; this pxengine reads up to 1"),
        ('"runs":[', '"runs":[1000000000,1,', "1,024 cells in all"),
        ('"size": [', '"size": ["n/a", 1], "name": [', "json: size: .*not 'n/a'"),
        ('"solid"', '"sold"', "did you mean 'solid'"),
        ('"tile":5', '"tile":77', "tile 77 is in no tileset"),
    ],
)
def test_bad_files_are_refused(old, new, words, tmp_path):
    path = built().save(tmp_path / "map.json")[0]
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(px.PxAssetError, match=words):
        px.PxTilemap.load(path)


JUNK = (None, -1, 0, 2**70, 1e300, float("nan"), 0.5, True, "", "x", "\0", [], [None], [[1]], {}, {"a": 1})


def places(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 6)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("kind", ["native", "tiled", "ldtk"])
def test_damaged_files_draw_or_raise_asset_errors(kind, tmp_path, rounds=40):
    if kind == "native":
        original = json.loads(built().save(tmp_path / "map.json")[0].read_text())
    elif kind == "tiled":
        shutil.copytree(
            data("real/tiled/excalibur-complex"), tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        tmp_path.chmod(0o700)
        original = json.loads((tmp_path / "orthogonal-complex.tmj").read_text())
    else:
        hero = {"__identifier": "Hero", "defUid": 3, "px": [3, 3], "__pivot": [0, 1], "width": 9, "height": 9}
        hero["__tile"] = {"tilesetUid": 7, "x": 16, "y": 0, "w": 16, "h": 16}
        original = made.ldtk(tmp_path, [{"px": [0, 0], "src": [0, 0], "f": 1, "a": 1}], [hero])
    chance, loaded = random.Random(0), 0
    for _ in range(rounds):
        document = copy.deepcopy(original)
        holder, key = chance.choice(list(places(document)))
        holder[key] = chance.choice(JUNK)
        with contextlib.suppress(px.PxAssetError):
            tilemap = px.PxTilemap.load(made.write_json(tmp_path / "damaged.json", document))
            made.on_canvas(tilemap).px_prepare()
            tilemap.colliders()
            loaded += 1
    assert 0 < loaded < rounds


def test_sorting_blending_and_premultiplied_pixels_are_saved(tmp_path):
    glass = px.PxImage(np.full((16, 16, 4), 128, np.uint8), premultiplied=True)
    tilemap = px.PxTilemap(2, 1, tilesets=px.PxTileset([glass]), type="cave", properties={"depth": np.int64(3)})
    tilemap.add_layer(y_sort=True, blend="additive").set_tile(0, 0, 0)
    assert_round_trip(tilemap, tmp_path)
    loaded = px.PxTilemap.load(tmp_path / "a/map.json", position=(4, 5), name="mine")
    assert (loaded.layers[0].y_sort, loaded.layers[0].blend) == (True, "additive")
    assert (loaded.position, loaded.name, loaded.type) == ((4, 5), "mine", "cave")


def test_a_map_too_large_to_load_again_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("pxengine.world.tiles.formats.reading.MAX_BYTES", 500)
    with pytest.raises(ValueError, match=r"was not saved.*limit of 500 bytes"):
        built().save(tmp_path / "map.json")
    assert not list(tmp_path.iterdir())


def test_whole_numbers_may_have_a_point(tmp_path):
    tilemap = built()
    tilemap.layer("tiles").z_index, tilemap.layer("tiles").solid_values = 2, [9]
    path = tilemap.save(tmp_path / "map.json")[0]
    made.write_json(path, json.loads(path.read_text(), parse_int=float))
    assert describe(px.PxTilemap.load(path)) == describe(tilemap)
