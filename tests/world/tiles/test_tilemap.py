import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import pxengine as px
from tests.world.tiles.made import noise, swatches


def small(columns=8, rows=8, **options):
    tilemap = px.PxTilemap(columns, rows, 16, tilesets=swatches(), **options)
    return tilemap, tilemap.add_layer("ground"), tilemap.tilesets[0]


def test_tiles_read_back_and_signal():
    tilemap, layer, tileset = small()
    sheet = px.PxSpriteSheet.grid(noise(32, 16), 16, names=["grass", "rock"])
    other = tilemap.add_tileset(px.PxTileset(sheet))
    heard = []
    tilemap.changed.connect(lambda *arguments: heard.append(arguments))
    tilemap.set_tile(1, 2, "rock")
    tilemap.set_tile(1, 2, other[1])
    layer.set_tile(0, 0, tileset[2].flipped(x=True, diagonal=True))
    layer.set_tiles(4, 4, ["#.g", "#"], {"#": 0, "g": "grass"})
    assert tilemap.get_tile(1, 2, "ground") == other["rock"]
    assert layer.get_tile(0, 0) == px.PxTile(tileset, 2, flip_x=True, flip_diagonal=True)
    assert layer.get_tile(-1, 99) is None
    assert layer.used_cells().tolist() == [[0, 0], [1, 2], [4, 4], [6, 4], [4, 5]]
    assert heard == [(layer, (1, 2, 1, 1)), (layer, (0, 0, 1, 1)), (layer, (4, 4, 3, 2))]
    assert tilemap.local_size == (128, 128)


@pytest.mark.parametrize(
    ("act", "error", "words"),
    [
        (lambda m, g: g.set_tile(8, 0, 1), ValueError, r"cell \(8, 0\) is outside"),
        (lambda m, g: g.set_tile(0, 0, 4), ValueError, "from 0 to 3"),
        (lambda m, g: g.set_tile(0.5, 0, 1), TypeError, "x must be a whole"),
        (lambda m, g: g.set_tile(0, 0, "lava"), ValueError, "lava"),
        (lambda m, g: g.fill(4, 4, 5, 1, 1), ValueError, "5x1 cells"),
        (lambda m, g: g.set_tiles(0, 0, np.array([[0, -2]])), ValueError, "-2"),
        (lambda m, g: g.set_tiles(0, 0, ["#?"], {"#": 1}), ValueError, "row 0 holds '\\?'"),
        (lambda m, g: g.set_tiles(0, 0, ["##"]), TypeError, "legend"),
        (lambda m, g: m.layer("grond"), KeyError, "did you mean 'ground'"),
        (lambda m, g: m.add_layer(opacty=1), TypeError, "opacity"),
        (lambda m, g: m.register("coin", 3), TypeError, "callable"),
        (lambda m, g: m.colliders((0, 0)), TypeError, "area"),
        (lambda m, g: m.tilesets[0].animate(0, [1, 2], [0.1]), ValueError, "durations"),
        (lambda m, g: m.tilesets[0].set_collider(0, [(0, 0), (1, 1)]), ValueError, "points"),
        (lambda m, g: px.PxTilemap(40_000, 40_000), ValueError, "limit"),
        (lambda m, g: px.PxTileset(noise(4, 4)), TypeError, "tile_size"),
    ],
)
def test_bad_arguments_change_nothing(act, error, words):
    tilemap, layer, _ = small()
    with pytest.raises(error, match=words):
        act(tilemap, layer)
    assert tilemap.layers == (layer,)
    assert not len(layer.used_cells())


GRIDS = [{"orientation": "orthogonal"}, {"orientation": "isometric"}] + [
    {"orientation": orientation, "stagger_axis": axis, "stagger_index": index}
    for orientation in ("staggered", "hexagonal")
    for axis in "xy"
    for index in ("odd", "even")
]


def inside(shape, points):
    corners = np.array([complex(*point) for point in shape.points])
    edges = np.roll(corners, -1) - corners
    return (((points[:, None] - corners) * edges.conj()).imag > 0).all(axis=1)


def coverage(shapes, points):
    return sum((inside(shape, points) for shape in shapes), np.zeros(len(points), int))


@pytest.mark.parametrize("options", GRIDS)
def test_cells_points_and_colliders_agree_on_every_grid(options):
    tilemap = px.PxTilemap(6, 5, (28, 16), tilesets=swatches(), position=(7, -3), scale=2, rotation=20, **options)
    cells = np.argwhere(np.ones((6, 5)))
    assert (tilemap.world_to_cell(tilemap.cell_to_world(cells - 3)) == cells - 3).all()
    layer = tilemap.add_layer(solid=True)
    layer.set_tiles(0, 0, np.random.default_rng(0).integers(-1, 1, (5, 6)))
    points = np.random.default_rng(1).uniform(-100, 400, (3000, 2))
    solid = [layer.get_tile(x, y) is not None for x, y in tilemap.world_to_cell(points)]
    assert 20 < sum(solid) < 2000
    assert coverage(tilemap.colliders(), points @ (1, 1j)).tolist() == solid


@given(
    arrays(np.int8, (7, 9), elements=st.integers(-1, 2)), st.integers(-40, 40), st.integers(-40, 40), st.integers(1, 6)
)
def test_merged_colliders_cover_exactly_the_solid_cells(pattern, left, top, grow):
    tilemap, layer, tileset = small(infinite=True)
    tileset.set_collider([0, 1])
    cells = pattern.repeat(grow, 0).repeat(grow, 1)
    layer.set_tiles(left, top, cells)
    tilemap.colliders()
    layer.set_tile(left, top, 0)
    cells[0, 0] = 0
    painted = np.zeros(cells.shape, int)
    for shape in tilemap.colliders():
        x, y, width, height = (side / 16 for side in shape.rect)
        assert shape.kind == "box"
        assert all(side.is_integer() for side in (x, y, width, height))
        assert left <= x <= left + cells.shape[1] - width
        assert top <= y <= top + cells.shape[0] - height
        painted[int(y) - top :, int(x) - left :][: int(height), : int(width)] += 1
    assert (painted == np.isin(cells, (0, 1))).all()


def test_colliders_are_few_and_lazy():
    tilemap, layer, _ = small(1000, 1000)
    layer.solid = True
    layer.fill(0, 0, 1000, 1000, 0)
    assert not layer._solids.merged
    [shape] = tilemap.colliders((600, 600, 20, 20))
    assert shape.rect == (512, 512, 512, 512)
    assert len(layer._solids.merged) == 1
    layer.set_tile(0, 0, None)
    assert tilemap.colliders((600, 600, 20, 20))[0] is shape
    tilemap.x = 100
    assert tilemap.colliders((700, 600, 20, 20))[0].rect == (612, 512, 512, 512)


def test_one_way_boxes_join_sideways_only_and_polygons_flip():
    tilemap, layer, tileset = small()
    tileset.set_collider(0, one_way=True)
    tileset.set_collider(1, [(0, 16), (16, 0), (16, 16)])
    tileset.set_collider(2, None)
    layer.solid = True
    layer.set_tiles(0, 0, [[0, 0, 2, tileset[1].flipped(x=True)], [0, 0]])
    slope, *ledges = tilemap.colliders()
    assert (slope.kind, set(slope.points)) == ("polygon", {(48, 0), (48, 16), (64, 16)})
    assert [(ledge.rect, ledge.one_way) for ledge in ledges] == [((0, 0, 32, 16), True), ((0, 16, 32, 16), True)]


@given(st.lists(st.floats(1, 8), min_size=5, max_size=12), st.booleans())
def test_a_concave_collider_becomes_convex_parts_of_the_same_area(radii, backwards):
    tilemap, layer, tileset = small()
    star = 8 + 8j + np.array(radii) * np.exp(2j * np.pi * np.arange(len(radii)) / len(radii))
    tileset.set_collider(0, [(p.real, p.imag) for p in (star[::-1] if backwards else star)])
    layer.set_tile(0, 0, 0)
    points = np.random.default_rng(0).uniform(0, 16, (400, 2)) @ (1, 1j)
    winding = np.angle((np.roll(star, -1) - points[:, None]) / (star - points[:, None])).sum(axis=1) / (2 * np.pi)
    assert (coverage(tilemap.colliders(), points) == winding.round()).all()


def test_factories_spawn_and_place_nodes():
    tilemap, _, tileset = small()
    layer = tilemap.add_object_layer()
    coin = layer.add_object(px.PxMapObject("coin", (32, 48), tile=tileset[0], pivot=(0, 1), name="first"))
    sign = layer.add_object(px.PxMapObject("sign", (0, 0), (60, 20), text="[b]hi"))
    picture = coin.node
    assert (picture.local_position, sign.node.text) == ((32, 32), "[b]hi")
    tilemap.register("coin", lambda item: px.PxRectNode(size=(4, 4), pivot=(0.5, 0.5)))
    assert picture.destroyed
    assert layer.children == (coin.node, sign.node)
    assert tilemap.find("first").position == (40, 40)
    later = layer.add_object(px.PxMapObject("coin", (10, 10), (8, 0), rotation=90))
    assert later.node.position == pytest.approx((10, 14))
    tilemap.register("sign", lambda item: None)
    layer.remove_object(coin)
    assert (tilemap.objects, layer.children) == ((sign, later), (later.node,))
    with pytest.raises(TypeError, match="must return a node"):
        tilemap.register("coin", lambda item: 5)


def test_a_removed_layer_is_no_part_of_the_map_but_a_moved_one_is():
    tilemap = px.PxTilemap(1, 1, tilesets=swatches())
    group = tilemap.add_group()
    (door := tilemap.add_layer(parent=group, solid=True)).set_tile(0, 0, 0)
    group.remove()
    assert (tilemap.layers, tilemap.colliders()) == ((), [])
    door.parent = front = px.PxLayer("front")
    assert tilemap.layers == front.children and len(tilemap.colliders()) == 1


def test_objects_that_would_show_wrongly_are_refused():
    tiles = swatches()
    layer = px.PxTilemap(1, 1).add_object_layer()
    item = layer.add_object(px.PxMapObject("crate", tile=tiles[0]))
    with pytest.raises(ValueError, match="already on this layer"):
        layer.add_object(item)
    with pytest.raises(ValueError, match="give the object a rotation"):
        px.PxMapObject(tile=tiles[0].flipped(diagonal=True))
    item.position = 30, 30
    assert item.point_at((0.5, 1)) == (38, 46) and len(layer.children) == 1


def test_inserting_into_a_layer_counts_only_its_children():
    layer = px.PxTilemap(2, 2).add_layer()
    a, b = layer.add(px.PxRectNode()), layer.insert(1, px.PxRectNode())
    c = layer.insert(0, px.PxRectNode())
    assert layer.children == (c, a, b) == tuple(layer.walk())[-3:]
