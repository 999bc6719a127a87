"""Aseprite's own files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

import pxengine as px
from tests.images import ase

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
BLENDS = {  # by Aseprite's numbers
    1: ImageChops.multiply, 2: ImageChops.screen, 3: ImageChops.overlay, 4: ImageChops.darker, 5: ImageChops.lighter,
    8: ImageChops.hard_light, 10: ImageChops.difference, 16: ImageChops.add, 17: ImageChops.subtract,
}  # fmt: skip


def shown(pixels):
    return np.asarray(Image.fromarray(np.asarray(pixels, np.uint8)).convert("RGBa")).astype(int)


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "hero.ase").write_bytes(content)
        return px.PxSpriteSheet.load(tmp_path / "hero.ase")

    return load


def blended(load, under, over, mode):
    chunks = [ase.layer(), ase.layer(blend=mode), ase.cel(0, under), ase.cel(1, over)]
    return load(ase.sprite(np.shape(under)[1::-1], chunks))[0].to_array()


def test_translucent_layers_stack_as_in_pillow(load):
    under, over = np.random.default_rng(0).integers(0, 256, (2, 16, 16, 4), np.uint8)
    expected = Image.alpha_composite(Image.fromarray(under), Image.fromarray(over))
    assert abs(shown(blended(load, under, over, 0)) - shown(expected)).max() <= 1


@pytest.mark.parametrize("mode", BLENDS)
def test_blend_modes_match_pillows(mode, load):
    layers = [Image.fromarray(each) for each in np.random.default_rng(0).integers(0, 256, (2, 16, 16, 3), np.uint8)]
    ours = blended(load, *(np.asarray(each.convert("RGBA")) for each in layers), mode)
    assert abs(shown(ours) - shown(BLENDS[mode](*layers).convert("RGBA"))).max() <= 2


@pytest.mark.parametrize(
    ("mode", "expected"),
    {  # worked out from the W3C's formulas
        6: (128, 170, 191), 7: (0, 0, 0), 9: (64, 90, 116), 11: (143, 122, 143), 12: (134, 83, 32),
        13: (51, 102, 153), 14: (134, 83, 32), 15: (70, 121, 172), 18: (85, 255, 255),
    }.items(),
)  # fmt: skip
def test_the_other_blend_modes(mode, expected, load):
    ours = blended(load, [[(51, 102, 153, 255)]], [[(153, 102, 51, 255)]], mode)
    assert abs(ours[0, 0, :3].astype(int) - expected).max() <= 1


def test_grey_and_indexed_pixels(load):
    assert load(ase.sprite((1, 1), [ase.layer(), ase.cel(0, [[(9, 99)]])], bits=16))[0].to_array().tolist() == [
        [[9, 9, 9, 99]]
    ]
    for flags, first in ((1, CLEAR), (9, RED)):  # index 0 is clear, except on the background
        chunks = [ase.palette(RED, BLUE), ase.layer(flags), ase.cel(0, [[[0], [1]]])]
        assert load(ase.sprite((2, 1), chunks, bits=8))[0].to_array().tolist() == [[first, BLUE]]


def test_as_an_image_it_is_its_first_frame(load, tmp_path):
    load(ase.sprite((2, 1), [ase.layer(), ase.cel(0, [[RED]], x=1)], [ase.cel(0, [[BLUE]])]))
    assert px.PxImage(tmp_path / "hero.ase").to_array().tolist() == [[CLEAR, RED]]


def test_tags_repeat_and_cels_name_events(load):
    sheet = load(ase.with_everything())
    clip = sheet.clips["t"]
    assert [frame.name for frame in clip.frames] == ["hero 0.ase", "hero 1.ase"] * 2
    assert (clip.durations, clip.repeat, clip.events[1]) == ((0.05, 0.1) * 2, 1, ("step",))
    assert (sheet["s"].nine_slice, sheet["s"].pivot) == ((1, 1, 1, 1), (1 / 3, 2 / 3))


def test_hidden_and_reference_layers_are_left_out_and_z_index_reorders(load):
    layers = [ase.layer(), ase.layer(), ase.layer(flags=65), ase.layer(flags=0, kind=1), ase.layer(depth=1)]
    others = [ase.cel(1, [[GREEN]]), ase.cel(2, [[BLUE]]), ase.cel(4, [[BLUE]])]
    frames = [*layers, ase.cel(0, [[RED]]), *others], [ase.cel(0, [[RED]], z=1), *others]
    assert [frame.to_array()[0, 0].tolist() for frame in load(ase.sprite((1, 1), *frames))] == [GREEN, RED]


@pytest.mark.parametrize(("flags", "alpha"), [(1, 255), (3, 51)])
def test_a_group_fades_as_one_picture_only_where_the_file_says_so(flags, alpha, load):
    layers = [ase.layer(kind=1, opacity=51), ase.layer(depth=1), ase.layer(depth=1)]
    sheet = load(ase.sprite((1, 1), [*layers, ase.cel(1, [[RED]]), ase.cel(2, [[GREEN]])], flags=flags))
    assert sheet[0].to_array().tolist() == [[[0, 255, 0, alpha]]]


def test_tiles_flip(load):
    tiles = np.array([[[CLEAR] * 2] * 2, [[RED, GREEN], [BLUE, RED]]], np.uint8)
    codes = [[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 5 << 29, 9]]
    pixels = load(ase.sprite((12, 2), [ase.tileset(tiles), ase.layer(kind=2), ase.tilemap(0, codes)]))[0].to_array()
    tile, swapped = tiles[1], tiles[1].swapaxes(0, 1)
    assert np.array_equal(pixels, np.hstack([tile, tile[:, ::-1], tile[::-1], swapped, swapped[:, ::-1], tiles[0]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ase.with_everything()[:-9], "frame 2: the file is cut short"),
        (ase.sprite((16384, 16384), [], []), "2 frames side by side.*limit"),
        (ase.sprite((1, 1), [ase.layer(), ase.link(0, 3)]), "linked to frame 4"),
        (ase.sprite((1, 1), [ase.layer(blend=99)]), "blend mode that is not known"),
        (ase.sprite((1, 1), [ase.layer(kind=2), ase.tilemap(0, [[1]])]), "tiles are not in this file"),
    ],
    ids=range(5),
)
def test_bad_files_name_the_cause(content, message, load):
    with pytest.raises(px.PxAssetError, match=rf"hero\.ase.*{message}"):
        load(content)


@pytest.mark.filterwarnings("error")
@given(bits=st.sampled_from([8, 16, 32]), edits=st.dictionaries(st.integers(128, 500), st.integers(0, 255), max_size=3))
def test_any_damage_loads_or_is_refused(bits, edits, load):
    content = bytearray(ase.with_everything(bits))
    for at, value in edits.items():
        content[at] = value
    try:
        assert load(bytes(content))[1].size == (4, 4)
    except px.PxAssetError as error:
        assert edits and "hero.ase" in str(error)
