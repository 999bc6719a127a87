import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from pxengine import PxImage, PxSpriteSheet
from pxengine.images.clip import PxClip
from tests.images.reference import noise, premultiply, sampled

PIXELS = noise(23, 14)


@pytest.fixture
def sheet():
    return PxSpriteSheet.grid(PIXELS, 7, names=["idle_0", "idle_1", "run_0", "run_1"])


def test_a_grid_has_margin_and_spacing_and_no_partial_cells():
    sheet = PxSpriteSheet.grid(PIXELS, (5, 4), margin=1, spacing=(2, 1))
    corners = [(x, y) for y in (1, 6) for x in (1, 8, 15)]
    assert sheet.names == ("0", "1", "2", "3", "4", "5")
    for frame, (x, y) in zip(sheet, corners, strict=True):
        assert_array_equal(sampled(frame), premultiply(PIXELS[y : y + 4, x : x + 5]))


def test_a_grid_by_columns_and_rows():
    sheet = PxSpriteSheet.grid(PIXELS, columns=4, rows=1, spacing=1, count=3, scale=2, filter="nearest")
    assert [(frame.size, frame.filter) for frame in sheet] == [((2.5, 7), "nearest")] * 3
    assert_array_equal(sheet[-1].to_array(), PIXELS[:, 12:17])
    assert_array_equal(sheet[0].region(0.5, 1, 2, 3).to_array(), PIXELS[2:8, 1:5])


def test_a_sheet_over_an_image_shares_its_pixels_and_filter():
    image = PxImage(PIXELS, filter="nearest").region(3, 0, 20, 14)
    sheet = PxSpriteSheet.grid(image, columns=2)
    image.update(noise(20, 14, seed=1))
    assert sheet[1].filter == "nearest"
    assert_array_equal(sheet[1].to_array(), noise(20, 14, seed=1)[:, 10:])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({}, TypeError, "give cell_size"),
        ({"cell_size": 0}, ValueError, "cell_size"),
        ({"cell_size": 2.5}, TypeError, "whole number"),
        ({"cell_size": 15}, ValueError, "0 whole rows of 15"),
        ({"cell_size": 7, "columns": 4}, ValueError, "3 whole columns of 7, not 4"),
        ({"columns": 2}, ValueError, "don't divide into 2 equal columns"),
        ({"cell_size": 7, "count": 7}, ValueError, "count"),
        ({"cell_size": 7, "names": ["a", "a"]}, ValueError, "distinct"),
        ({"cell_size": 7, "names": list("abcdefg")}, ValueError, "6 cells"),
        ({"cell_size": 7, "filter": "near"}, ValueError, "nearest"),
    ],
)
def test_bad_grids(arguments, error, words):
    with pytest.raises(error, match=words):
        PxSpriteSheet.grid(PIXELS, **arguments)


def test_named_rectangles():
    panel = {"rect": (4, 2, 12, 10), "pivot": (0.5, 1), "nine_slice": (4, 2), "duration": 0.3}
    sheet = PxSpriteSheet(PIXELS, {"icon": (1, 2, 3, 4), "panel": panel}, scale=2)
    assert_array_equal(sheet["icon"].to_array(), PIXELS[2:6, 1:4])
    assert (sheet["panel"].size, sheet["panel"].pivot, sheet["panel"].nine_slice) == ((6, 5), (0.5, 1), (2, 1, 2, 1))
    assert sheet.durations == (0.1, 0.3)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ((20, 0, 4, 4), "inside the 23x14 image"),
        ((0, 0, 4), "4 whole numbers"),
        ({"rect": (0, 0, 4, 4), "nine_slice": 3}, "doesn't fit"),
        ({"rect": (0, 0, 4, 4), "pivto": (0, 0)}, "did you mean 'pivot'"),
    ],
)
def test_bad_rectangles(value, words):
    with pytest.raises(ValueError, match=f"'a'.*{words}"):
        PxSpriteSheet(PIXELS, {"a": value})


def test_looking_up_frames(sheet):
    assert sheet["run_0"] is sheet[2] is sheet[np.int64(-2)]
    assert (len(sheet), "run_0" in sheet, "run" in sheet, sheet[2].name) == (4, True, False, "run_0")
    with pytest.raises(KeyError, match="no frame 'Idle0'; did you mean 'idle_0'"):
        sheet["Idle0"]
    with pytest.raises(IndexError, match="0 to 3, not 4"):
        sheet[4]
    with pytest.raises(TypeError, match="a name or an index"):
        sheet[1.0]


def test_adding_clips(sheet):
    clip = sheet.add_clip("run", ["run_0", 3], fps=8, events={1: "step"})
    assert sheet.clips == {"run": clip}
    assert (clip.frames, clip.durations, clip.events) == ((sheet[2], sheet[3]), (0.125, 0.125), {1: ("step",)})
    assert sheet.add_clip("all").frames == tuple(sheet)
    with pytest.raises(KeyError, match="no clip 'runn'; did you mean 'run'"):
        sheet.clips["runn"]
    with pytest.raises(ValueError, match="fps"):
        sheet.add_clip("run", fps=0)
    assert sheet.clips["run"] is clip


@pytest.mark.parametrize(
    ("arguments", "loop", "repeat"),
    [({}, True, None), ({"loop": False}, False, 1), ({"repeat": 3}, False, 3), ({"loop": True}, True, None)],
)
def test_how_often_a_clip_plays(sheet, arguments, loop, repeat):
    clip = PxClip(sheet, 0.25, **arguments)
    assert (clip.loop, clip.repeat, clip.duration) == (loop, repeat, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"frames": []}, "at least one"),
        ({"durations": [1, 2]}, "each of the 4 frames"),
        ({"durations": 0}, "durations"),
        ({"durations": 1, "fps": 2}, "not both"),
        ({"loop": True, "repeat": 2}, "forever"),
        ({"repeat": 0}, "repeat"),
        ({"events": {4: "late"}}, "from 0 to 3"),
    ],
)
def test_bad_clips(sheet, arguments, words):
    with pytest.raises(ValueError, match=words):
        PxClip(**{"frames": sheet, **arguments})


def test_accents_match_however_they_are_stored(tmp_path):
    typed, from_macos = "caf\u00e9", "cafe\u0301"
    Image.fromarray(PIXELS).save(tmp_path / f"{typed}.png")
    box = {"x": 0, "y": 0, "w": 4, "h": 4}
    meta = {
        "image": f"{from_macos}.png",
        "frameTags": [{"name": from_macos, "from": 0, "to": 0}],
        "slices": [{"name": from_macos, "keys": [{"frame": 0, "bounds": box}]}],
    }
    (tmp_path / "a.json").write_text(json.dumps({"frames": {from_macos: {"frame": box}}, "meta": meta}))
    sheet = PxSpriteSheet.load(tmp_path / "a.json")
    assert sheet.names == (from_macos,) and sheet[typed] is sheet[0] and "cafe" not in sheet
    assert typed in sheet.clips and sheet.clips[typed].frames == (sheet[0],)
    assert sheet.slice_rect(typed) == (0, 0, 4, 4)
