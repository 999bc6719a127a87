import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pxengine as px
from pxengine import PxImage, PxSpriteSheet
from pxengine.core.packing import ShelfPacker
from pxengine.images.store import FRAMES, PAGE_SIDE, FrameStore
from tests.images.reference import noise, premultiply, sampled
from tests.support import render


def test_200_icons_share_the_pages():
    icons = [PxImage(noise(16 + i % 50, 16 + i % 37, i)) for i in range(200)]
    rows = [icon.px_id for icon in icons]
    assert len(set(rows) - {0}) == 200
    assert not FRAMES.texture_of[rows].any()
    for icon in icons:
        assert icon._pages is FRAMES.pages
        assert_array_equal(sampled(icon), premultiply(icon.to_array()))


def test_nothing_is_placed_until_it_is_drawn():
    version = FRAMES.pages.version
    image = PxImage(noise(4, 4))
    assert (image.region(0, 0, 2, 2).size, FRAMES.pages.version) == ((2, 2), version)
    assert image.px_id > 0
    assert FRAMES.pages.version > version


def test_a_large_image_has_private_pages_for_as_long_as_it_lives():
    image = PxImage(noise(PAGE_SIDE + 1, 2))
    region = image.region(PAGE_SIDE - 2, 0, 3, 2)
    rows = [image.px_id, region.px_id]
    key = int(FRAMES.texture_of[rows[0]])
    assert FRAMES.textures[key] is image._pages is region._pages is not FRAMES.pages
    del image
    assert_array_equal(sampled(region), premultiply(noise(PAGE_SIDE + 1, 2)[:, -3:]))
    del region
    assert key not in FRAMES.textures


def test_a_mipmapped_frame_has_no_neighbours():
    sheet = np.full((32, 64, 4), 255, np.uint8)
    sheet[:, 32:, :2] = 0
    canvas = px.PxCanvas2D(2, 1)
    for x, frame in enumerate(PxSpriteSheet.grid(sheet, 32, mipmaps=True)):
        canvas.root.add(px.PxImageNode(frame, x=x, size=(1, 1)))
    assert render(canvas)[0].tolist() == [[255, 255, 255, 255], [0, 0, 255, 255]]


def test_a_dropped_id_stays_valid_until_something_is_added():
    store = FrameStore(64)
    placement = store.place(noise(100, 2))
    row = store.add(placement, np.ones((), store.table.data.dtype).item(), placement.key)
    del placement
    assert store.texture_of[row] == 1
    placement = store.place(noise(100, 2))
    assert (store.texture_of[row], placement.key) == (0, 1)


def test_churn_keeps_memory_flat_and_pixels_whole():
    store, chance = FrameStore(256), random.Random(1)
    record = np.zeros((), store.table.data.dtype).item()
    live, most_pages = [None] * 60, 0
    for step in range(6000):
        longest = (12, 60, 30)[step // 500 % 3]  # shelves cut for one size must come back for another
        pixels = np.full((chance.randint(1, longest), chance.randint(1, longest), 4), (step % 256, 0, 0, 255), np.uint8)
        placement = store.place(pixels, mipmaps=step % 50 == 0)
        store.add(placement, record, placement.key)
        live[chance.randrange(60)] = placement, pixels
        most_pages = max(most_pages, len(store.pages.layers))
    assert most_pages <= 3
    assert store.table.used <= 63
    for at, pixels in live:
        assert_array_equal(at.pages.layers[at.layer][at.y :, at.x :][: len(pixels), : pixels.shape[1]], pixels)
    del live, at, placement
    store.collect()
    assert (len(store.pages.layers), len(store.textures)) == (1, 0)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40), st.booleans()), max_size=80), st.randoms())
def test_rooms_never_overlap_and_all_come_back(steps, chance):
    room, used, held = ShelfPacker(64, 64, step=4), np.zeros((64, 64), int), []

    def free_one():
        x, y, width, height = held.pop(chance.randrange(len(held)))
        used[y : y + height, x : x + width] -= 1
        room.give_back(x, y, width)

    for width, height, free in steps:
        if free and held:
            free_one()
        if corner := room.place(width, height):
            held.append((*corner, width, height))
            used[corner[1] :, corner[0] :][:height, :width] += 1
        assert used.max() <= 1
        assert used.sum() == sum(w * h for _, _, w, h in held)
    while held:
        free_one()
    assert room.empty
    assert room.place(64, 64) == (0, 0)
