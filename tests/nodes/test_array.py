import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pxengine as px
from tests.images.reference import noise, solid, stored
from tests.support import render


@given(st.integers(0, 999), st.sampled_from([{}, {"fit": "tile", "size": (9, 9)}, {"nine_slice": 1, "size": (9, 9)},
       {"fit": "contain", "size": (9, 7)}, {"use_frame_pivot": True}, {"blend": "opaque"}, {"width": 6}]))  # fmt: skip
def test_sprites_in_bulk_draw_like_sprites_one_by_one(seed, look):
    frames = {
        "a": (0, 0, 4, 6),
        "b": {"rect": (4, 0, 8, 5), "pivot": (0.25, 1)},
        "c": {"rect": (0, 6, 6, 6), "nine_slice": 2},
    }
    images = [*px.PxSpriteSheet(noise(12, 12), frames), px.PxImage(noise(5, 5), mipmaps=True)]
    images += px.PxSpriteSheet.grid(noise(8, 8), 8, scale=2)
    rng, (first, second) = np.random.default_rng(seed), (px.PxCanvas2D(40, 40), px.PxCanvas2D(40, 40))
    places = rng.integers(0, 32, (12, 2))
    chosen = [images[i] for i in rng.integers(0, 5, 12)]
    array = px.PxNodeArray.images(first.root, 12, chosen, position=places, **look)
    nodes = [second.root.add(px.PxImageNode(i, position=p, **look)) for i, p in zip(chosen, places, strict=True)]
    for _ in range(2):
        array.image = [images[i] for i in rng.integers(0, 5, 12)]
        array.flip_x, array.flip_y = rng.random((2, 12)) < 0.5
        array.pivot = (0, 0)
        array.image = array.image
        for node, image, flip_x, flip_y in zip(nodes, array.image, array.flip_x, array.flip_y, strict=True):
            node.flip_x, node.flip_y, node.pivot, node.image = flip_x, flip_y, (0, 0), image
        assert_array_equal(stored(first), stored(second))
    assert [(node.fit, node.nine_slice) for node in array] == [(node.fit, node.nine_slice) for node in nodes]


def test_changing_to_frames_of_the_same_size_lays_nothing_out():
    canvas, sheet = px.PxCanvas2D(8, 8), px.PxSpriteSheet.grid(noise(8, 4), 4)
    array = px.PxNodeArray.images(canvas.root, 100, sheet[0], flip_x=np.arange(100) % 2)
    canvas.layout()
    array.image = sheet[1]
    canvas.layout()
    assert canvas.stats.nodes_laid_out == 0
    assert (array[7].image, array[7].flip_x, array[8].flip_x) == (sheet[1], True, False)
    array[:3].image = noise(2, 3)
    canvas.layout()
    assert canvas.stats.nodes_laid_out == 3
    assert_array_equal(array.local_size[2:4], [(2, 3), (4, 4)])


def test_sprites_without_an_image_can_be_given_one():
    canvas = px.PxCanvas2D(2, 2)
    array = px.PxNodeArray([canvas.root.add(px.PxImageNode())])
    assert not stored(canvas).any()
    array.image = solid((1, 2, 3, 255))
    assert (stored(canvas) == (1, 2, 3, 255)).all()


def test_bad_images_change_nothing():
    root, image = px.PxNode2D(), px.PxImage(noise(8, 8))
    array = px.PxNodeArray.images(root, 3, image, nine_slice=3)
    with pytest.raises(ValueError, match="one image or 3"):
        array.image = [image] * 2
    with pytest.raises(TypeError, match="an image must be"):
        array.image = [noise(9, 9), image, 5]
    with pytest.raises(ValueError, match="nine_slice"):
        array.image = [noise(9, 9), image, noise(4, 4)]
    assert list(array.image) == [image] * 3
    with pytest.raises(TypeError, match="only image nodes"):
        px.PxNodeArray.rects(root, 2).flip_x = True
    assert len(px.PxNodeArray.images(root, 0, []).image) == 0


def test_properties_read_back_and_match_the_nodes():
    root, rng = px.PxNode2D(), np.random.default_rng(0)
    array = px.PxNodeArray.rects(root, 5)
    for name, shape in {"position": (5, 2), "size": (5, 2), "scale": (5, 2), "rotation": 5, "opacity": 5}.items():
        setattr(array, name, values := rng.random(shape))
        assert_array_equal(getattr(array, name), values)
        assert_array_equal([getattr(node, name) for node in array], values)
    before = array.x
    array.x += 1
    assert_array_equal(array.x, before + 1)
    with pytest.raises(ValueError, match="read-only"):
        array.x[0] = 1
    array[1].destroy()
    with pytest.raises(px.PxError, match="destroyed"):
        array.x = 0


def test_a_property_that_an_array_lacks_is_refused():
    with pytest.raises(AttributeError, match="colour"):
        px.PxNodeArray.rects(px.PxNode2D(), 3).colour = "red"


def test_an_array_overrules_the_theme_as_a_setter_does():
    canvas = px.PxCanvas2D()
    canvas.root.children = button, label, rect = px.PxButton("Go"), px.PxLabel("Hi"), px.PxRectNode()
    array = px.PxNodeArray(canvas.root.children)
    assert tuple(array.color[0]) == button.color
    array.color = ["red", "lime", "blue"]
    array[1:2].font_size = 40
    canvas.theme = px.PxTheme.light()
    wanted = [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)]
    assert [button.color, label.color, rect.color] == wanted == [tuple(color) for color in array.color]
    assert label.font_size == 40
    array.color = "black"
    assert button.color == label.color == (0, 0, 0, 255)


def test_sizes_from_an_array_replace_words():
    row = px.PxRow(px.PxRectNode(size=(9, 9)))
    assert row.local_size == (9, 9)
    px.PxNodeArray([row]).size = (0, 0)
    assert row.size == row.local_size == (0, 0)


def test_the_nodes_that_are_left_can_be_indexed_and_destroyed():
    parent = px.PxNode2D()
    bullets = px.PxNodeArray.rects(parent, 5, x=np.arange(5))
    dead = bullets.x < 2
    bullets[dead].destroy()
    bullets[2].destroy()
    stranger = px.PxNodeArray.rects(px.PxNode2D(), 3)  # it may take their rows
    assert bullets[3:].x.tolist() == [3, 4] and bullets[-1].x == 4
    for index in (0, slice(2, 4), ~dead):
        with pytest.raises(px.PxError, match="destroyed"):
            bullets[index]
    bullets.destroy()
    assert (parent.children, len(bullets), len(stranger.x)) == ((), 0, 3)


SPELLINGS = {
    "float32": lambda table: table.astype(np.float32),
    "float64": lambda table: table,
    "by column": np.asfortranarray,
    "backwards": lambda table: table[::-1].astype(np.float32)[::-1],
    "big-endian": lambda table: table.astype(">f4"),
    "unaligned": lambda table: np.frombuffer(b"." + table.tobytes(), offset=1).reshape(table.shape),
    "whole": lambda table: table.astype(np.int16),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_motion_is_read_from_any_kind_of_array(spelling):
    nodes, numbers = px.PxNodeArray.rects(px.PxNode2D(), 5), np.arange(20.0).reshape(5, 4) - 3
    table = SPELLINGS[spelling](numbers)
    nodes.position, nodes.rotation, nodes.scale = table[:, :2], table[:, 2], table[:, 3]
    assert [(*node.position, node.rotation, *node.scale) for node in nodes] == [(*row, row[3]) for row in numbers]
    nodes.scale, nodes.x, nodes.y = table[:, 1:3], table[:, 3], table[:, 0]
    assert [(node.y, *node.scale, node.x) for node in nodes] == [tuple(row) for row in numbers]


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e16])
def test_one_bad_number_names_its_row_and_moves_nothing(kind, bad):
    nodes, table = px.PxNodeArray.rects(px.PxNode2D(), 5), np.full((5, 2), 2, kind)
    table[4, 1] = bad
    for name, value in [("position", table), ("scale", table), ("scale", table[:, 1]), ("rotation", table[:, 1])]:
        with pytest.raises(ValueError, match=rf"{name} must be finite.*row 4"):
            setattr(nodes, name, value)
    assert not nodes.position.any() and not nodes.rotation.any() and (nodes.scale == 1).all()


def mixed_scene():
    """Leaves, parents, items of a row, and nodes that are anchored, limited, mirrored or on no canvas."""
    canvas = px.PxCanvas2D(64, 48)
    looks = [{}, {}, {"margin": 3}, {"anchor_max": (0.3, 0.2)}, {"max_width": 9}, {"aspect_ratio": 2}, {"width": "50%"}]
    nodes = [canvas.root.add(px.PxRectNode(x=8 * n, **{"height": 5, **look})) for n, look in enumerate(looks)]
    nodes[1].add(px.PxRectNode(dock="fill", margin=1, color="blue"))
    row = canvas.root.add(px.PxRow(y=20))
    mirrored = canvas.root.add(px.PxNode2D(size=(60, 10), y=34, layout_direction="rtl"))
    nodes += [parent.add(px.PxRectNode(size=(4, 4))) for parent in (row, row, mirrored, px.PxNode2D())]
    nodes.append(canvas.root.add(px.PxImageNode(np.full((2, 4, 4), 255, np.uint8), position=(30, 30))))
    return canvas, [*nodes, canvas.root.add(px.PxTextNode("a b", y=28))]


@given(st.lists(st.sampled_from(["size", "pivot", "opacity", "color", "draw"]), max_size=8), st.integers(0, 99))
def test_an_array_does_what_setters_do(steps, seed):
    (canvas, nodes), (other, singles), random = mixed_scene(), mixed_scene(), np.random.default_rng(seed)
    array, count = px.PxNodeArray(nodes), len(nodes)
    for step in ("draw", *steps, "draw"):
        if step == "draw":
            assert np.array_equal(render(canvas), render(other))
            assert [node.local_size for node in nodes] == [node.local_size for node in singles]
            continue
        shape, unit = {"size": (2, 6), "pivot": (2, 0.5), "opacity": (1, 0.5), "color": (4, 120)}[step]
        values = random.integers(0, 3, (count, shape)).squeeze() * unit
        setattr(array, step, values)
        for node, value in zip(singles, values.tolist(), strict=True):
            setattr(node, step, value)


@given(st.integers(0, 999), st.sampled_from([{}, {"max_size": (6, 6)}, {"anchor": (0.5, 0.5)}, {"margin": 2},
       {"radius": 2, "rotation": 20}, {"aspect_ratio": 2}, {"color": "#0000"}]))  # fmt: skip
def test_sizes_and_pivots_from_an_array_draw_and_hit_like_those_set_one_by_one(seed, look):
    rng, canvases = np.random.default_rng(seed), (px.PxCanvas2D(40, 40), px.PxCanvas2D(40, 40))
    places = rng.integers(0, 32, (6, 2))
    array, singly = (px.PxNodeArray.rects(each.root, 6, position=places, interactive=True, **look) for each in canvases)
    for name in ("size", "pivot", "size", "size"):
        values = rng.integers(0, 12, (6, 2)) if name == "size" else rng.random((6, 2))
        setattr(array, name, values)
        for node, value in zip(singly, values, strict=True):
            setattr(node, name, value)
        assert canvases[0].needs_draw or not canvases[1].needs_draw
        assert_array_equal(*map(render, canvases))
        assert_array_equal(array.local_size, singly.local_size)
        hits = [canvas.hit_test(tuple(places[0] + 2)) for canvas in canvases]
        assert (hits[0] and hits[0].position) == (hits[1] and hits[1].position)


@pytest.mark.parametrize(("name", "value"), [("size", (100, 10)), ("pivot", (-6, 0)), ("x", 0), ("scale", 9)])
def test_nodes_that_were_culled_come_into_sight(name, value):
    canvas = px.PxCanvas2D(100, 100)
    clip = canvas.root.add(px.PxNode2D(size=(100, 100), clip=True))
    bars = px.PxNodeArray.rects(clip, 100, position=(-50, 0), size=(10, 10))
    assert not render(canvas)[..., :3].any()
    setattr(bars, name, value)
    assert canvas.needs_draw and render(canvas)[..., :3].any()


def test_moving_nodes_of_two_canvases_piles_nothing_up_on_one_that_is_never_drawn():
    hidden, shown = px.PxCanvas2D(8, 8), px.PxCanvas2D(8, 8)
    both = px.PxNodeArray([hidden.root.add(px.PxRectNode()), *px.PxNodeArray.rects(shown.root, 1000)])
    hidden.layout()
    tracemalloc.start()
    for x in range(200):
        both.x = x
        shown.layout()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 100_000 and shown.stats.nodes_laid_out == 1000
