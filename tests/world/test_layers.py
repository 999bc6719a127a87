import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.kernel.hierarchy import node_at
from pxengine.nodes.visibility import visible_rect
from tests.support import drawn_rows, render

CORNERS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)


def scene(y_up=None, **camera):
    canvas = px.PxCanvas2D(200, 100)
    world = canvas.root.add(px.PxWorld(y_up=y_up))
    return canvas, world, world.add(px.PxCamera2D(**camera))


def drawn(canvas, among):
    return [node for node in map(node_at, drawn_rows(canvas)) if node in among]


def order_version(canvas):
    drawn_rows(canvas)
    return canvas.px_frame.stage.tree.order_version


def test_layers_draw_by_order_and_are_found_by_name():
    canvas, world, _ = scene()
    front, back = world.add(px.PxLayer("front", order=1)), world.add(px.PxLayer("back"))
    a, b, c = front.add(px.PxNode2D(z_index=-9)), back.add(px.PxNode2D(z_index=9)), back.add(px.PxNode2D())
    assert drawn(canvas, {a, b, c}) == [c, b, a]
    assert world.layer("back") is back
    with pytest.raises(KeyError, match=r"no layer 'frnt'.*front"):
        world.layer("frnt")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-1, 1), st.integers(-3, 3)), max_size=8), st.booleans())
def test_y_sort_matches_sorted(places, y_up):
    canvas, world, _ = scene(y_up)
    layer = world.add(px.PxLayer(y_sort=True))
    nodes = [layer.add(px.PxNode2D(y=y, z_index=z, children=[px.PxNode2D(y=-50)])) for y, z, _ in places]
    for _ in range(2):
        ordered = sorted(nodes, key=lambda node: (node.z_index, -node.y if y_up else node.y))
        expected = [each for node in ordered for each in node.walk()]
        assert drawn(canvas, set(expected)) == expected
        for node, (_, _, y) in zip(nodes, places, strict=True):
            node.y = y


def test_y_sort_keeps_the_draw_list_unless_the_order_changes():
    canvas, world, camera = scene()
    crowd = px.PxNodeArray.rects(world.add(px.PxLayer(y_sort=True)), 3, size=(5, 5), y=[0, 10, 20])
    before = order_version(canvas)
    camera.x = 5
    assert order_version(canvas) == before
    crowd.y = [1, 11, 21]
    assert order_version(canvas) == before
    crowd.y = [15, 11, 21]
    assert drawn(canvas, set(crowd)) == [crowd[1], crowd[0], crowd[2]]


def test_parallax():
    _, world, camera = scene(position=(100, 40), zoom=2)
    layer = world.add(px.PxLayer(parallax=(0.25, 0), position=(5, 0)))
    assert layer.to_canvas((0, 0)) == (100 + 2 * (5 - 25), 50)
    layer.parallax_origin = camera.position
    assert layer.to_canvas((0, 0)) == world.to_canvas((5, 0))
    layer.parallax = 0.1
    assert layer.parallax == (0.1, 0.1)


def motif(parent, x=0, y=0):
    parent.add(px.PxRectNode(position=(x - 4, y + 2), size=(14, 9), color="teal", radius=3))
    parent.add(px.PxTextNode("ab", position=(x + 12, y + 8), font_size=12, outline_width=1, outline_color="red"))


@pytest.mark.parametrize("repeat", [(40, 0), (0, 30), (40, 30)])
@pytest.mark.parametrize("y_up", [False, True])
def test_a_repeated_layer_looks_like_copies_made_by_hand(repeat, y_up):
    canvas, world, camera = scene(y_up, rotation=15, zoom=0.9)
    canvas.root.insert(0, px.PxTextNode("before", shadow_color="blue"))
    motif(world.add(px.PxLayer(repeat=repeat)))
    expected, by_hand, _ = scene(y_up, rotation=15, zoom=0.9, position=(7.3, 4.1))
    expected.root.insert(0, px.PxTextNode("before", shadow_color="blue"))
    for y in range(-4, 5) if repeat[1] else [0]:
        for x in range(-5, 5) if repeat[0] else [0]:
            motif(by_hand, x * 40, y * 30)
    wanted = render(expected).astype(int)
    render(canvas)
    before = order_version(canvas)
    for turns in (0, -3, 25000):
        camera.position = 7.3 + turns * repeat[0], 4.1 + turns * repeat[1]
        assert np.abs(render(canvas) - wanted).max() <= 2
        assert canvas.stats.draw_calls == 1
        assert canvas.stats.nodes_laid_out == 0 and order_version(canvas) == before


def test_repeats_follow_the_zoom_and_can_be_turned_off():
    canvas, world, camera = scene()
    layer = world.add(px.PxLayer(repeat=(20, 0)))
    layer.add(px.PxRectNode(size=(20, 40)))
    render(canvas)
    camera.zoom = 0.25
    assert (render(canvas)[55, :, 0] == 255).all()
    layer.repeat = None
    assert (render(canvas)[55, :, 0] == 255).sum() == 5


@pytest.mark.parametrize("y_up", [False, True])
def test_a_screen_fixed_layer_lies_between_world_layers(y_up):
    canvas, world, camera = scene(y_up, position=(900, 900), zoom=3)
    world.add(px.PxLayer()).add(px.PxRectNode(size=(5000, 5000), color="red"))
    fixed = world.add(px.PxLayer(screen_fixed=True))
    fixed.add(px.PxRectNode(dock="top-wide", height=60, color="lime"))
    world.add(px.PxLayer()).add(px.PxRectNode(position=(900, 900), size=(2, 2), pivot=(0.5, 0.5), color="blue"))
    camera.rotation = 40
    assert render(canvas)[[80, 10, 50], 100, :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert fixed.to_canvas((3, 4)) == (3, 4)


def exhibits(parent, y_up):
    """The same picture in a world of either kind; y runs from -50 to 50."""
    sign, top = (-1, 1) if y_up else (1, 0)
    image = px.PxImage(CORNERS, filter="nearest")
    parent.add(px.PxImageNode(image, position=(-90, -40 * sign), size=(20, 30), pivot=(0, top), rotation=10))
    parent.add(px.PxTextNode("Up\nright", position=(-50, -40 * sign), pivot=(0, top), shadow_color="red"))
    group = parent.add(px.PxNode2D(position=(20, -30 * sign), size=(40, 30), pivot=(0, top), rotation=-20, clip=True))
    group.add(px.PxRectNode(size=(90, 20), anchor=(0, top), pivot=(0, top), y=15 * sign, radius=(9, 0, 0, 0)))
    plate = parent.add(px.PxRectNode(position=(0, 30 * sign), size=(60, 30), pivot=(0.5, 0.5), color="navy"))
    plate.y_up, plate.clip, plate.radius, plate.rotation = False, True, (14, 0, 0, 0), 5
    plate.add(px.PxRectNode(dock="top-wide", height=8, color="orange"))
    plate.add(px.PxTextNode("Ann", dock="bottom-right", rotation=8))


def test_y_up_mirrors_positions_and_nothing_else():
    pictures = []
    for y_up in (False, True):
        canvas, world, _ = scene(y_up)
        exhibits(world, y_up)
        pictures.append(render(canvas).astype(int))
    assert np.abs(pictures[0] - pictures[1]).max() <= 1


def test_a_subtree_turns_over_when_it_is_moved_or_the_world_changes():
    canvas, world, _ = scene(True)
    exhibits(world, True)
    wanted = render(canvas)
    canvas, world, _ = scene(False)
    group = canvas.root.add(px.PxNode2D())
    exhibits(group, True)
    render(canvas)
    group.parent = world
    assert (render(canvas) != wanted).any()
    world.y_up = True
    assert (render(canvas) == wanted).all()
    group.parent = canvas.root
    render(canvas)
    group.parent = world
    assert (render(canvas) == wanted).all()


def test_visible_rect_is_in_the_pictures_pixels():
    canvas, world, _ = scene(True, zoom=2)
    node = world.add(px.PxNode2D(size=(30, 20)))
    canvas.layout()
    assert visible_rect(node.px_row, canvas.size) == (-50, -5, 50, 45)


@pytest.mark.parametrize("y_up", [False, True])
def test_a_tilemap_repeats_upright_and_agrees_with_its_cells(y_up):
    canvas, world, camera = scene(y_up, position=(16, 16))
    tiles = px.PxTileset([CORNERS[:1, :1].repeat(16, 0).repeat(16, 1), CORNERS[1:, :1].repeat(16, 0).repeat(16, 1)])
    level = world.add(px.PxLayer(repeat=(32, 0))).add(px.PxTilemap(2, 2, 16, tilesets=tiles))
    level.add_layer().set_tiles(0, 0, [[0, 0], [1, 1]])
    assert camera.world_to_screen(level.cell_to_world((0, 0))) == (92, 42)
    camera.x = 5000
    pixels = render(canvas)[..., :3]
    assert (pixels[34:50] == (255, 0, 0)).all() and (pixels[50:66] == (0, 0, 255)).all()


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("flip", [False, True])
def test_pick_names_the_texel_that_is_drawn(y_up, flip):
    canvas, world, _ = scene(y_up, position=(500, 3), zoom=1.5, rotation=25)
    layer = world.add(px.PxLayer(parallax=0.5, repeat=(60, 0)))
    image = px.PxImage(CORNERS, filter="nearest")
    sprite = layer.add(px.PxImageNode(image, size=(40, 30), rotation=30, flip_x=flip, pickable=True))
    pixels, found = render(canvas), 0
    for x, y in np.random.default_rng(1).integers(0, (200, 100), (150, 2)).tolist():
        pick = world.pick((x + 0.5, y + 0.5))
        found += pick is not None and pick.node is sprite
        expected = CORNERS[int(pick.uv.y * 2), int(pick.uv.x * 2)].tolist() if pick else [0, 0, 0]
        assert pixels[y, x, :3].tolist() == expected
    assert found > 20


def test_pick_takes_the_topmost_that_is_pickable_shown_and_unclipped():
    _, world, _ = scene()
    low = px.PxNodeArray.rects(world, 2, size=(10, 10), pickable=True)
    world.add(px.PxRectNode(size=(10, 10)))
    world.add(px.PxRectNode(size=(10, 10), pickable=True, visible=False))
    cut = world.add(px.PxNode2D(size=(3, 10), clip=True)).add(px.PxRectNode(size=(10, 10), pickable=True))
    assert world.pick((105, 52)) == (low[1], (0.5, pytest.approx(0.2)))
    assert world.pick((101, 52)).node is cut
    assert world.pick((0, 0)) is None


def test_a_level_line_is_picked_on_either_side():
    _, world, _ = scene()
    line = world.add(px.PxLine([(0, 0), (10, 0)], stroke_width=8, pickable=True))
    assert [world.pick((105, y)) for y in (48, 50, 52)] == [(line, (0.5, 0)), (line, (0.5, 0)), (line, (0.5, 1))]


def test_plates_track_their_targets():
    canvas, world, camera = scene(True, zoom=2)
    units = px.PxNodeArray.rects(world, 3, size=(2, 2), x=[0, 10, 20])
    hud = canvas.root.add(px.PxNode2D(position=(7, 7), scale=2))
    plates = [hud.add(px.PxRectNode(size=(4, 2), pivot=(0.5, 1))) for _ in range(3)]
    world.track(plates, units, offset=(0, 5))

    def feet():
        render(canvas)
        return [plate.to_canvas((2, 2)) for plate in plates]

    assert feet() == [(100, 40), (120, 40), (140, 40)]
    render(canvas)
    assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)
    world.untrack(plates[0])
    units[1].destroy()
    camera.x = 5
    assert feet() == [(100, 40), (120, 40), (130, 40)]
    with pytest.raises(ValueError, match="targets must be one node or 3"):
        world.track(plates, plates[:2])
    with pytest.raises(TypeError, match="followers"):
        world.track("plate", plates)


def test_an_effect_recolours_every_copy_of_its_layer_and_no_other():
    canvas, world, _ = scene()
    swap = px.PxEffect("vec4 effect(vec4 color, vec2 uv) { return color.bgra; }")
    world.add(px.PxLayer()).add(px.PxRectNode(y=-20, size=(10, 10), color="red"))
    world.add(px.PxLayer(effect=swap, repeat=(10, 0))).add(px.PxRectNode(size=(10, 10), color="red"))
    pixels = render(canvas)[..., :3]
    assert pixels[35, 105].tolist() == [255, 0, 0] and (pixels[55] == (0, 0, 255)).all()


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize(
    "look",
    [
        {"fit": "contain"},
        {"fit": "cover", "uv_scroll": (0.25, 0)},
        {"fit": "tile", "uv_scroll": (0.25, 0.5), "uv_repeat": (0.5, 0.25)},
        {"uv_repeat": (2, 3)},
        {"nine_slice": (1, 2, 3, 1)},
        {"nine_slice": (3, 1, 3, 1), "size": (3, 4), "scale": 12},
    ],
    ids=str,
)
def test_pick_names_the_texel_that_is_drawn_in_every_fit(look, flip):
    canvas, world, _ = scene(position=(24.1, 12.1), zoom=4)
    art = np.random.default_rng(0).integers(1, 256, (4, 8, 3), np.uint8)
    options = {"size": (37, 22), "flip_x": flip, "flip_y": flip, "filter": "nearest", "pickable": True}
    world.add(px.PxImageNode(art, **options | look))
    pixels, agreed = render(canvas), []
    for x, y in np.random.default_rng(1).integers((6, 4), (146, 88), (100, 2)).tolist():
        pick = world.pick((x + 0.5, y + 0.5))
        expected = art[int(pick.uv.y * 4), int(pick.uv.x * 8)].tolist() if pick else [0, 0, 0]
        agreed.append(pixels[y, x, :3].tolist() == expected)
    assert sum(agreed) >= 96  # a few lie on an edge
