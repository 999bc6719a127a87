import os

import numpy as np
import pytest
from PIL import Image

import pxengine as px
from tests.images import ase
from tests.support import render
from tests.world.tiles import made
from tests.world.tiles.test_native import describe

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]


def pixel(canvas):
    return render(canvas)[0, 0].tolist()


def put(path, data):
    """Replace a file in one step, so that the watcher never sees half of it."""
    path.with_suffix(".tmp").write_bytes(data)
    os.replace(path.with_suffix(".tmp"), path)
    return path


@pytest.fixture
def save_map(tmp_path):
    def save(*layers, **attributes):
        text = made.tmx(tmp_path, made.tileset(tmp_path) + "".join(layers), "draft.tmx", **attributes).read_bytes()
        return put(tmp_path / "map.tmx", text)

    return save


def tiles(name, gids, attributes=""):
    return made.layer(gids, attributes).replace('name="L"', f'name="{name}"')


def things(*objects, name="things"):
    listed = "".join(f'<object id="{id}" type="{kind}" x="{x}" y="16" gid="2"/>' for id, kind, x in objects)
    return f'<objectgroup name="{name}">{listed}</objectgroup>'


def test_a_map_becomes_what_loading_it_again_would_give(save_map, canvas, until):
    square = [[1, 2], [3, 4]]
    path = save_map(tiles("a", square), tiles("b", square), things((1, "x", 0), (2, "x", 9)), tiles("gone", square))
    level = canvas.root.add(px.PxTilemap.load(path))
    px.watch(canvas.root)
    render(canvas)
    wide = [[4, 0, 1], [0, 0, 2]]
    group = '<group name="g" opacity="0.5">' + tiles("new", wide) + tiles("a", wide[::-1], 'offsetx="3"') + "</group>"
    save_map(things((3, "x", 30), (1, "y", 4), (2, "x", 9)), tiles("b", wide), group, width=3)
    until(lambda: level.columns == 3)
    again = px.PxTilemap.load(path)
    assert describe(level) == describe(again)
    assert np.array_equal(render(canvas), render(made.on_canvas(again, 200, 120)))


def test_a_map_keeps_what_the_game_holds_and_has_added(save_map, canvas, until):
    path = save_map(tiles("ground", [[1, 1]] * 2), things((1, "hero", 0), (2, "bat", 0)), things(name="old"))
    factories = dict.fromkeys(("hero", "bat"), lambda item: px.PxRectNode())
    level = canvas.root.add(px.PxTilemap.load(path, factories=factories, x=5))
    ground, (hero, bat), pet = level.layer("ground"), (item.node for item in level.objects), px.PxNode2D()
    ground.opacity, ground.solid, pet.parent, changes = 0.5, True, level.layer("old"), []
    (fog := level.add_layer("fog")).set_tile(1, 1, made.swatches()[2].flipped(x=True))
    level.changed.connect(lambda layer, cells: changes.append((layer, cells)))
    px.watch(canvas.root)
    save_map(tiles("ground", [[3, 0]] * 2), things((1, "hero", 0), (2, "bat", 7)))
    until(lambda: ground.get_tile(0, 0).index == 2)
    assert (level.x, ground.opacity, pet.parent, changes[0]) == (5, 0.5, level, (ground, (0, 0, 2, 2)))
    assert [shape.rect for shape in level.colliders()] == [(5, 0, 16, 32)]
    assert level.objects[0].node is hero and bat.destroyed and level.objects[1].node.x == 7
    assert [layer.name for layer in level.layers] == ["ground", "things", "fog"]
    saved = px.PxTilemap.load(level.save(path.with_name("saved.json"))[0])
    for tile in (fog.get_tile(1, 1), saved.get_tile(1, 1, "fog")):
        assert tile.flip_x and tile.image.to_array()[0, 0].tolist() == BLUE


def test_a_map_follows_its_tilesets_picture_and_outlives_a_broken_save(save_map, canvas, until, tmp_path):
    level = canvas.root.add(px.PxTilemap.load(path := save_map(tiles("a", [[1, 1]] * 2))))
    watch, good = px.watch(canvas.root), path.read_bytes()
    put(path, good[:-20])
    until(lambda: watch.error)
    assert "map.tmx" in str(watch.error) and level.get_tile(0, 0).index == 0
    put(path, good)
    until(lambda: not watch.error)
    Image.new("RGBA", (36, 36), "blue").save(tmp_path / "set1.png")
    until(lambda: pixel(canvas) == BLUE)


def sprite(path, colors, side=2, tags=(("run", 0, 1),)):
    """Its frames last 50 ms, 100 ms and so on."""
    frames = [[ase.cel(0, np.full((side, side, 4), color))] for color in colors]
    frames[0] = [ase.layer(), *(ase.tag(*tag) for tag in tags), *frames[0]]
    return put(path, ase.sprite((side, side), *frames))


@pytest.mark.parametrize("side", [2, 4])
def test_a_paused_clip_goes_on_with_the_sheets_new_frames(side, canvas, until, tmp_path):
    sheet = px.PxSpriteSheet.load(path := sprite(tmp_path / "hero.ase", [RED, RED]))
    node, run, mine = canvas.root.add(px.PxImageNode()), sheet.clips["run"], sheet.add_clip("mine", [1], 3)
    animator = px.PxSpriteAnimator(node, sheet, play="run")
    canvas.update(0.07)
    animator.pause()
    px.watch(canvas.root)
    sprite(path, [GREEN, BLUE], side, [("run", 0, 1), ("jump", 0, 0)])
    until(lambda: "jump" in animator.clips)
    assert (animator.clip, animator.playing, animator.time, pixel(canvas)) == (run, False, 0.07, BLUE)
    assert node.image is sheet[1] is mine.frames[0] and (sheet[1].size, mine.durations) == ((side, side), (3,))
    animator.resume()
    canvas.update(0.1)
    assert pixel(canvas) == GREEN


def test_frames_may_come_and_go_while_an_array_plays_a_sheet_that_nothing_else_holds(canvas, until, tmp_path):
    path = sprite(tmp_path / "hero.ase", [RED] * 3, tags=[("run", 2, 2)])
    sprites = px.PxNodeArray.images(canvas.root, 2, np.zeros((2, 2)))
    px.PxSpriteAnimator(sprites, px.PxSpriteSheet.load(path), play="run")
    watch = px.watch(canvas.root)
    sprite(path, [RED, GREEN], tags=[("run", 1, 1)])
    until(lambda: pixel(canvas) == GREEN)
    assert watch.error is None


def test_a_clip_of_the_games_own_follows_its_frames_and_says_if_one_is_gone(canvas, until, tmp_path):
    path = sprite(tmp_path / "hero.ase", [RED] * 3)
    px.PxSpriteAnimator(canvas.root.add(px.PxImageNode()), play=px.PxClip([px.PxSpriteSheet.load(path)[2]]))
    watch = px.watch(canvas.root)
    sprite(path, [RED, RED, BLUE], 4)
    until(lambda: pixel(canvas) == BLUE)
    sprite(path, [RED] * 2)
    until(lambda: "no frame 'hero 2.ase'" in str(watch.error))


@pytest.mark.parametrize("width", [8, 12])
def test_a_grid_follows_its_image(width, canvas, until, tmp_path):
    Image.new("RGBA", (8, 4), "red").save(tmp_path / "a.png")
    sheet = px.PxSpriteSheet.grid(tmp_path / "a.png", 4)
    px.PxSpriteAnimator(canvas.root.add(px.PxImageNode()), play=sheet.add_clip("all"))
    px.watch(canvas.root)
    Image.new("RGBA", (width, 4), "blue").save(tmp_path / "a.png")
    until(lambda: pixel(canvas) == BLUE)
