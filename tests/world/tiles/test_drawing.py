import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.core.pieces import PIECE
from pxengine.world.tiles.cells import CHUNK
from tests.support import render
from tests.world.tiles.made import noise, on_canvas, swatches

RED, GREEN, BLUE, WHITE, BLACK = ([255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0])
CHUNK_BYTES = CHUNK * CHUNK * PIECE.itemsize


@pytest.fixture(scope="module")
def target():
    with px.PxOffscreen(64, 64) as target:
        yield target


def full_map(side, layers=1):
    tilemap = px.PxTilemap(side, side, 16, tilesets=swatches())
    for _ in range(layers):
        tilemap.add_layer().set_tiles(0, 0, np.random.default_rng(0).integers(0, 4, (side, side)))
    return tilemap


def test_a_large_map_costs_what_a_small_one_does(target):
    most = {}
    for side in (100, 1000):
        canvas = on_canvas(tilemap := full_map(side, 3), 640, 360)
        for step in range(12):
            tilemap.position = -200 - 43.3 * step, -200 - 27.1 * step
            target.draw(canvas)
            assert canvas.stats.draw_calls == 1
            most[side] = max(most.get(side, 0), canvas.stats.quads)
    assert most[1000] == most[100] < 3 * 2 * (640 // 16) * (360 // 16)


def test_rest_and_short_pans_upload_no_tiles(target):
    world = px.PxWorld()
    world.add(full_map(200))
    camera = world.add(px.PxCamera2D(position=(900, 900)))
    canvas = on_canvas(world)
    for _ in range(2):
        target.draw(canvas)
    assert (canvas.stats.bytes_uploaded, canvas.stats.nodes_laid_out) == (0, 0)
    camera.x += 40
    target.draw(canvas)
    assert 0 < canvas.stats.bytes_uploaded < 200


def test_set_tile_uploads_at_most_a_chunk(target):
    tilemap = full_map(1000)
    tilemap.layers[0].fill(0, 0, 80, 20, None)
    canvas = on_canvas(tilemap, 1280, 720)
    target.draw(canvas)
    tilemap.set_tile(5, 30, tilemap.get_tile(5, 30).flipped(x=True))
    target.draw(canvas)
    assert canvas.stats.bytes_uploaded == PIECE.itemsize
    for x in range(20):
        tilemap.set_tile(x, 3, 1)
        target.draw(canvas)
        assert 0 < canvas.stats.bytes_uploaded <= CHUNK_BYTES
    tilemap.set_tile(900, 900, None)
    target.draw(canvas)
    assert canvas.stats.bytes_uploaded == 0


EDITS = st.tuples(st.integers(0, 59), st.integers(0, 59), st.integers(1, 40), st.integers(1, 40), st.integers(-1, 3))


@given(st.lists(st.tuples(EDITS, st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=5))
def test_any_edits_and_pans_show_the_right_cells(target, steps):
    tilemap = px.PxTilemap(100, 100, 1, tilesets=swatches(1))
    layer, canvas, cells = tilemap.add_layer(), on_canvas(tilemap, 64, 64), np.full((100, 100), -1)
    for (x, y, width, height, tile), left, top in steps:
        tilemap.position = -left, -top
        target.draw(canvas)
        layer.fill(x, y, width, height, None if tile < 0 else tile)
        cells[y : y + height, x : x + width] = tile
        expected = np.array([RED, GREEN, BLUE, WHITE, BLACK])[cells[top : top + 64, left : left + 64]]
        assert (target.render(canvas, clear="black")[..., :3] == expected).all()


@pytest.mark.parametrize("first", [0, 16_000_000])
@pytest.mark.parametrize(("zoom", "rotation"), [(0.37, 0), (1.013, 0), (2.71, 0), (0.83, 31)])
def test_no_seams_or_overlaps_at_any_zoom_or_distance(zoom, rotation, first):
    tilemap = px.PxTilemap(8, 8, 16, tilesets=swatches(), infinite=True, opacity=0.5)
    tilemap.add_layer().fill(first, first, 120, 120, 1)  # its neighbours in the image are red and blue
    world = px.PxWorld(children=[tilemap])
    middle = (first + 60) * 16
    world.add(px.PxCamera2D(position=(middle + 0.31, middle + 0.77), zoom=zoom, rotation=rotation))
    colors = np.unique(render(on_canvas(world)).reshape(-1, 4), axis=0)
    assert len(colors) == 1
    assert colors[0].tolist() == pytest.approx([0, 128, 0, 255], abs=1)


def test_far_cells_are_pixel_exact():
    pixels, far = noise(16, 16), 16_000_001
    tilemap = px.PxTilemap(8, 8, 16, tilesets=px.PxTileset(pixels, 16), infinite=True, position=(3 - 16 * far, 0))
    tilemap.add_layer().set_tile(far, 0, 0)
    assert (render(on_canvas(tilemap, 32, 16))[:, 3:19] == pixels).all()


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_a_window_shows_what_the_whole_map_does(orientation):
    tileset = px.PxTileset([noise(8, 8), noise(70, 110, 1, holes=True), noise(20, 9, 2)], offset=(-30, 25))
    tilemap = px.PxTilemap(70, 70, 8, tilesets=tileset, orientation=orientation)
    tilemap.add_layer().set_tiles(0, 0, np.random.default_rng(1).choice(3, (70, 70), p=(0.7, 0.01, 0.29)))
    whole = render(on_canvas(tilemap, 560, 560))
    canvas = on_canvas(tilemap, 50, 40)
    for x, y in ((230, 240), (261, 209), (0, 0), (500, 255)):
        tilemap.position = -x, -y
        assert (render(canvas) == whole[y : y + 40, x : x + 50]).all()


def test_animation_follows_the_nodes_time(target):
    tileset = swatches()
    tileset.animate(3, [0, 1, 2], [0.1, 0.2, 0.1])
    tilemap = px.PxTilemap(4, 4, 16, tilesets=tileset)
    tilemap.add_layer().set_tiles(0, 0, [[3, 0]])
    tilemap.add_object_layer().add_object(px.PxMapObject(position=(0, 32), tile=tileset[3]))
    canvas = on_canvas(tilemap, 64, 64)

    def after(seconds):
        canvas.update(seconds)
        pixels = target.render(canvas)[..., :3]
        assert (pixels[8, 8] == pixels[40, 8]).all()
        assert pixels[8, 24].tolist() == RED
        return pixels[8, 8].tolist()

    assert [after(dt) for dt in (0, 0.1, 0.15)] == [RED, GREEN, GREEN]
    assert canvas.stats.bytes_uploaded == 0
    assert [after(dt) for dt in (0.1, 0.1)] == [BLUE, RED]
    tilemap.time_scale = 0
    assert after(0.1) == RED
    tilemap.time_scale = 3
    assert after(0.1) == BLUE
    tileset.animate(3, [])
    assert target.render(canvas)[8, 8, :3].tolist() == WHITE


def test_tint_and_opacity_multiply_down_groups():
    tilemap = px.PxTilemap(1, 1, 16, tilesets=swatches())
    group = tilemap.add_group(opacity=0.5)
    tilemap.add_layer(parent=group, color="#ffff00").set_tile(0, 0, 3)
    group.color = "#80ffff"
    assert render(on_canvas(tilemap, 16, 16))[8, 8].tolist() == pytest.approx([64, 128, 0, 255], abs=1)


def test_a_map_stays_upright_in_a_y_up_world():
    tilemap = px.PxTilemap(2, 3, 16, tilesets=px.PxTileset(noise(32, 16), 16))
    tilemap.add_layer(solid=True).set_tiles(0, 0, [[0], [], [None, 1]])
    tilemap.add_object_layer().add_object(px.PxMapObject(position=(3, 14), tile=tilemap.tilesets[0][1]))
    expected = render(on_canvas(tilemap, 32, 48))
    world = px.PxWorld(y_up=True, children=[tilemap, px.PxCamera2D(position=(16, 24))])
    assert (render(on_canvas(world, 32, 48)) == expected).all()
    assert tilemap.cell_to_world((0, 0)) == (8, 40)
    assert tilemap.world_to_cell((20, 2)) == (1, 2)
    assert sorted(shape.rect for shape in tilemap.colliders()) == [(0, 32, 16, 16), (16, 0, 16, 16)]


def test_parallax_needs_a_camera_and_multiplies_down_groups():
    tilemap = px.PxTilemap(40, 40, 16, tilesets=swatches(), parallax_origin=(100, 100))
    group = tilemap.add_group(parallax=(0.5, 1))
    layer = tilemap.add_layer(parent=group, parallax=0.5, offset=(4, 0))
    layer.set_tile(6, 6, 3)

    def corner(canvas):
        return np.argwhere(render(canvas)[..., 0])[0][::-1].tolist()

    assert corner(on_canvas(tilemap)) == [100, 96]
    world = px.PxWorld(children=[tilemap, camera := px.PxCamera2D(position=(100, 100))])
    canvas = on_canvas(world)
    assert corner(canvas) == [160, 96]
    camera.position = 180, 140
    assert corner(canvas) == [160 - 20, 96 - 20]
    assert layer.offset == (4, 0)
    assert layer.cell_to_world((0, 0)) == (12, 8)


def test_an_image_layer_repeats_over_the_view():
    pixels = noise(10, 7)
    tilemap = px.PxTilemap(1, 1, 16, position=(-1003, -9))
    image = px.PxImage(pixels, filter="nearest")
    layer = tilemap.add_image_layer("sky", image, repeat_x=True, repeat_y=True)
    canvas = on_canvas(tilemap, 40, 20)
    assert (render(canvas) == np.tile(pixels, (5, 5, 1))[9:29, 3:43]).all()
    layer.image = None
    assert not render(canvas)[..., :3].any()


def test_a_layer_takes_children_and_keeps_its_tiles():
    tilemap = px.PxTilemap(1, 1, 16, tilesets=swatches())
    layer = tilemap.add_layer()
    layer.set_tile(0, 0, 0)
    sprite = layer.add(px.PxRectNode(size=(8, 8), color="blue"))
    canvas = on_canvas(tilemap, 16, 16)
    assert layer.children == (sprite,)
    assert render(canvas)[4, 4, :3].tolist() == BLUE
    layer.clear()
    assert render(canvas)[4, 4, :3].tolist() == RED
    tilemap.scale = 0
    assert not render(canvas)[..., :3].any()
    tilemap.destroy()
    assert not render(canvas)[..., :3].any()


@pytest.mark.parametrize("kind", ["tiles", "image", "objects"])
def test_a_layers_blend_mode_reaches_what_it_draws(kind):
    tiles = swatches()
    tilemap = px.PxTilemap(1, 1, tilesets=tiles)
    tilemap.add_layer().set_tile(0, 0, 0)
    if kind == "tiles":
        (layer := tilemap.add_layer(blend="additive")).set_tile(0, 0, 1)
    elif kind == "image":
        layer = tilemap.add_image_layer("glow", tiles[1].image, blend="additive")
    else:
        (layer := tilemap.add_object_layer(blend="additive")).add_object(px.PxMapObject(tile=tiles[1]))
    canvas = on_canvas(tilemap, 16, 16)
    assert render(canvas)[8, 8, :3].tolist() == [255, 255, 0]
    layer.blend = "multiply"
    assert render(canvas)[8, 8, :3].tolist() == [0, 0, 0]


def test_tiles_stay_under_children_that_sort_by_y():
    tilemap = px.PxTilemap(2, 1, tilesets=swatches())
    tilemap.add_layer(y_sort=True, children=[px.PxRectNode(y=-5, size=(16, 20), color="blue")]).fill(0, 0, 2, 1, 0)
    assert render(on_canvas(tilemap, 32, 16))[8, 8::16, :3].tolist() == [[0, 0, 255], [255, 0, 0]]


def test_a_layer_takes_the_tint_of_the_group_that_it_moves_to():
    tilemap = px.PxTilemap(1, 1, tilesets=swatches())
    (layer := tilemap.add_layer()).set_tile(0, 0, 3)
    layer.parent = tilemap.add_group(color="red")
    assert render(on_canvas(tilemap, 16, 16))[8, 8, :3].tolist() == [255, 0, 0]
