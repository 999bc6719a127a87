import copy
import json
import shutil
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from pxengine import PxAssetError, PxSpriteSheet
from tests.images.reference import SHEETS, composed_frames, noise, premultiply, sampled, sheet_path
from tests.support import data

PIXELS = noise(16, 8)


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def document(**meta):
    frames = [{"filename": f"f{i}", "frame": rect(4 * i, 0, 4, 8), "duration": 100 * (i + 1)} for i in range(4)]
    return {"frames": frames, "meta": {"image": "art.png", **meta}}


def with_frame(**entry):
    return {"frames": {"a": {"frame": rect(0, 0, 4, 8), **entry}}, "meta": {"image": "art.png"}}


def tagged(**tag):
    return document(frameTags=[{"name": "t", "from": 1, "to": 3, **tag}])


def rich():
    keys = [
        {"frame": 1, "bounds": rect(1, 2, 3, 4), "pivot": {"x": 3, "y": 1}, "center": rect(1, 1, 1, 1)},
        {"frame": 2, "bounds": rect(-1, 0, 3, 2)},
        {"frame": 3, "bounds": rect(0, 0, 0, 0)},
    ]
    result = tagged(direction="pingpong")
    result["meta"] |= {"slices": [{"name": "hit", "keys": keys}], "layers": [{"cels": [{"frame": 2, "data": "step"}]}]}
    return result


@pytest.fixture
def load(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "art.png")

    def load(content, name="sheet.json", encoding="utf-8", **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return PxSpriteSheet.load(tmp_path / name, **options)

    return load


def everything(sheet):
    def picture(i):
        return i and (i.name, i.size, i.pivot, i.nine_slice, i.filter, i.mipmaps, i.to_array().tobytes())

    clips = [(c.name, [f.name for f in c.frames], c.durations, c.repeat, dict(c.events)) for c in sheet.clips.values()]
    slices = [
        (sheet.slice_rect(name, frame), picture(sheet.slice_image(name, frame)))
        for name in sheet.slices
        for frame in sheet.names
    ]
    return list(map(picture, sheet)), sheet.durations, clips, slices


def test_no_real_sheet_is_left_out():
    found = [*data("real/aseprite").rglob("*.json"), *data("real/texturepacker").rglob("*.json")]
    assert set(found) == set(map(sheet_path, SHEETS))


@pytest.mark.parametrize("mipmaps", [False, True])
@pytest.mark.parametrize("name", SHEETS)
def test_every_real_frame_is_as_pillow_composes_it(name, mipmaps):
    sheet = PxSpriteSheet.load(sheet_path(name), mipmaps=mipmaps)
    for index, (frame_name, pixels, scale) in enumerate(composed_frames(sheet_path(name))):
        frame = sheet[index]
        assert sheet[frame.name] is frame
        assert frame.name.partition("#")[0] == frame_name
        assert (frame.size, sheet.export_scale) == (pixels.shape[1::-1], scale)
        assert frame.px_origin == (sheet_path(name).absolute(), frame.name)
        assert_array_equal(frame.to_array(), pixels)
        assert_array_equal(sampled(frame), premultiply(pixels))


@pytest.mark.parametrize("name", SHEETS)
def test_real_sheets_survive_saving(name, tmp_path):
    sheet = PxSpriteSheet.load(sheet_path(name), filter="nearest")
    files = sheet.save(tmp_path / "out" / "sheet.json")
    assert set(files) == set((tmp_path / "out").iterdir())
    assert everything(PxSpriteSheet.load(files[0])) == everything(sheet)


def test_rotated_frames_turn_the_same_way_as_their_unrotated_twins():
    turned = PxSpriteSheet.load(sheet_path("texturepacker/pixi-building/building1@2x.json"))
    plain = PxSpriteSheet.load(sheet_path("texturepacker/pixi-multipack/multi-pack-0.json"))
    assert turned["star1.png"].px_cut.rotated
    a, b = (premultiply(sheet["star1.png"].to_array()).astype(int) for sheet in (turned, plain))
    assert abs(a - b).mean() < abs(np.rot90(a, 2) - b).mean() / 5
    assert turned["star1.png"].pivot == (0.5, 0.5)
    assert [frame.name for frame in turned.clips["star"].frames] == [f"star{i}.png" for i in (1, 2, 3, 4)]


@pytest.mark.parametrize(("name", "count"), [(SHEETS[8], 146), (SHEETS[10], 146), (SHEETS[12], 5), (SHEETS[14], 5)])
def test_any_file_of_a_multipack_loads_all_of_it(name, count):
    assert len(PxSpriteSheet.load(sheet_path(name))) == count


def test_a_multipack_loads_from_a_zip(tmp_path):
    shutil.make_archive(tmp_path / "ui", "zip", sheet_path(SHEETS[8]).parent)
    with zipfile.ZipFile(tmp_path / "ui.zip") as archive:
        sheet = PxSpriteSheet.load(zipfile.Path(archive, "UI_Assets-0.json"))
    assert everything(sheet) == everything(PxSpriteSheet.load(sheet_path(SHEETS[8])))


def test_numbered_files_that_are_not_one_multipack_stay_apart(load):
    other = with_frame()
    other["meta"]["smartupdate"] = "b"
    load(other, "level-1.json")
    load(document(smartupdate="a"), "level-2.json")
    assert len(load(document(smartupdate="a"), "level-0.json")) == 4


def test_phasers_multiatlas(load):
    textures = [{"image": "art.png", "scale": 2, "frames": [frame]} for frame in document()["frames"]]
    assert [frame.size for frame in load({"textures": textures}, scale="file")] == [(2, 4)] * 4


def test_real_aseprite_tags_and_slices():
    sheet = PxSpriteSheet.load(sheet_path(SHEETS[4]))
    assert everything(sheet) == everything(PxSpriteSheet.load(sheet_path(SHEETS[3])))
    assert sheet.clips["start"].durations == (0.1, 0.2, 0.3)
    assert sheet.clips["reverse"].frames == (sheet[5], sheet[4])
    assert (sheet["9 Slice"].nine_slice, sheet.slices["Top Right Pivot"].pivot) == ((2, 2, 2, 2), (3, 1))
    assert_array_equal(sheet.slices["9 Slice"].to_array(), sheet[0].to_array()[1:7, 1:7])
    assert PxSpriteSheet.load(sheet_path(SHEETS[5])).clips["Tag2"].repeat == 2


@pytest.mark.parametrize(
    ("tag", "order", "repeat"),
    [
        ({}, [1, 2, 3], None),
        ({"direction": "reverse", "repeat": "3"}, [3, 2, 1], 3),
        ({"direction": "forward", "repeat": "0"}, [1, 2, 3], None),
        ({"direction": "pingpong"}, [1, 2, 3, 2], None),
        ({"direction": "pingpong_reverse"}, [3, 2, 1, 2], None),
        ({"direction": "pingpong", "to": 2}, [1, 2], None),
        ({"direction": "pingpong", "to": 1}, [1], None),
        ({"direction": "pingpong", "repeat": "1"}, [1, 2, 3], 1),
        ({"direction": "pingpong", "repeat": "2"}, [1, 2, 3, 2, 1], 1),
        ({"direction": "pingpong_reverse", "repeat": 3}, [3, 2, 1, 2, 3, 2, 1], 1),
    ],
)
def test_tags_are_spelled_out(load, tag, order, repeat):
    clip = load(tagged(**tag)).clips["t"]
    assert [frame.name for frame in clip.frames] == [f"f{i}" for i in order]
    assert (clip.durations, clip.repeat) == (tuple((i + 1) / 10 for i in order), repeat)


def test_slices_follow_their_keys_and_cels_give_events(load):
    sheet = load(rich())
    assert [sheet.slice_rect("hit", i) for i in range(4)] == [None, (1, 2, 3, 4), (-1, 0, 3, 2), None]
    assert (sheet["hit"].pivot, sheet["hit"].nine_slice) == ((1, 0.25), (1, 1, 1, 2))
    assert_array_equal(sheet["hit"].to_array(), PIXELS[2:6, 5:8])
    assert_array_equal(sheet.slice_image("hit", 2).to_array(), np.pad(PIXELS[:2, 8:10], ((0, 0), (1, 0), (0, 0))))
    assert sheet.clips["t"].events == {1: ("step",), 3: ("step",)}


def test_saving_keeps_everything_and_spares_the_artists_image(load, tmp_path):
    sheet, before = load(rich(), mipmaps=True, scale=3), (tmp_path / "art.png").read_bytes()
    sheet.add_clip("é\ud800", [3, 0], [0.5, 1 / 3], repeat=4, events={1: ["a", "b"]})
    sheet[0].update(noise(4, 8, seed=1))
    sheet.save(tmp_path / "art.json")
    assert everything(PxSpriteSheet.load(tmp_path / "art.json")) == everything(sheet)
    assert (tmp_path / "art.png").read_bytes() == before


def test_every_region_of_a_turned_and_trimmed_frame(load):
    turned = {"frame": rect(2, 1, 3, 2), "rotated": True, "spriteSourceSize": rect(1, 2, 3, 2)}
    frame = load(with_frame(**turned, sourceSize={"w": 5, "h": 5}))["a"]
    whole = np.pad(np.rot90(PIXELS[1:4, 2:4]), ((2, 1), (1, 1), (0, 0)))
    stretches = [(start, stop) for stop in range(6) for start in range(stop)]
    for left, right in stretches:
        for top, bottom in stretches:
            region = frame.region(left, top, right - left, bottom - top)
            assert_array_equal(region.to_array(), whole[top:bottom, left:right])
            assert_array_equal(sampled(region), premultiply(whole[top:bottom, left:right]))
    with pytest.raises(ValueError, match="trimmed"):
        frame.update(whole)
    frame.region(1, 2, 3, 2).update(noise(3, 2))
    assert_array_equal(frame.to_array()[2:4, 1:4], noise(3, 2))


def test_borders_padding_and_empty_frames(load):
    assert load(with_frame(scale9Borders=rect(1, 2, 1, 3)))["a"].nine_slice == (1, 2, 2, 3)
    assert load(with_frame(borders={"left": 1, "top": 2, "right": 0, "bottom": 3}))["a"].nine_slice == (1, 2, 0, 3)
    assert_array_equal(load(with_frame(spriteSourceSize=rect(0, 0, 2, 6)))["a"].to_array(), PIXELS[1:7, 1:3])
    empty = load(with_frame(frame=rect(0, 0, 0, 0), sourceSize={"w": 3, "h": 2}))["a"]
    assert_array_equal(sampled(empty), np.zeros((2, 3, 4)))


def test_sorted_keys_do_not_shift_aseprites_tags(load):
    frames = {f"hero {i}.aseprite": {"frame": rect(i, 0, 1, 1)} for i in range(12)}
    sheet = load(json.dumps(tagged() | {"frames": frames}, sort_keys=True))
    assert [frame.name for frame in sheet.clips["t"].frames] == [f"hero {i}.aseprite" for i in (1, 2, 3)]


def test_a_repeated_key_loses_no_frame(load):
    entry = json.dumps({"frame": rect(0, 0, 1, 1)})
    text = f'{{"frames": {{"a": {entry}, "a#2": {entry}, "a": {entry}}}}}'
    assert load(text, "art.json").names == ("a", "a#2", "a#3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(load, encoding):
    text = json.dumps(document(image="C:\\Users\\me\\ART.PNG"), indent=1).replace("\n", "\r\n")
    assert everything(load(text, encoding=encoding)) == everything(load(document()))


def test_another_image_can_stand_in(load, caplog):
    sheet = load(document(image="gone.png", size={"w": 16, "h": 8}), image=noise(20, 8))
    assert_array_equal(sheet[1].to_array(), noise(20, 8)[:, 4:8])
    assert "describes an image of 16x8, but the image is 20x8" in caplog.text


NATIVE = {"format": "pxengine-sheet", "version": 1, "images": ["art.png"]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("{", "line 1, column 2: not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ([], "not a sprite sheet"),
        ({"frames": []}, "no frames"),
        (document(image="gone.png"), "meta.image: the image 'gone.png' was not found"),
        (document(image="sheet.json"), "meta.image: .*not an image"),
        (document(scale="0"), "meta.scale: must be from"),
        (document(related_multi_packs=["b.json"]), "'b.json', another part of this multipack, was not found"),
        (with_frame(frame=rect(14, 0, 4, 8)), r"frames.a: .*4x8 at \(14, 0\), lies outside its 16x8 image"),
        (with_frame(frame=rect(0, 0, 12, 2), rotated=True), "outside its 16x8 image"),
        (with_frame(frame={"x": 0}), r"frames.a.frame.y: this is missing"),
        (with_frame(sourceSize={"w": 1, "h": 1}), "outside its size of 1x1"),
        (with_frame(sourceSize={"w": 90_000, "h": 90_000}), "over the limit"),
        (with_frame(scale9Borders=rect(3, 0, 3, 1)), "borders"),
        (with_frame() | {"animations": {"run": ["A"]}}, "no frame 'A'; did you mean 'a'"),
        (tagged(to=4), r"frameTags\[0\]: the tag 't' covers frames 1 to 4"),
        (tagged(direction="sideways"), "direction: must be one of forward"),
        (tagged(direction="pingpong", repeat="999999"), "over the limit"),
        (NATIVE | {"version": 2}, "version 2; this pxengine reads up to 1"),
        (NATIVE | {"frames": [{"name": "a", "rect": [0, 0, 1, 1], "pivto": 1}]}, "did you mean 'pivot'"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(load, content, words):
    with pytest.raises(PxAssetError, match=f"sheet.json: .*{words}"):
        load(content)


def test_an_image_is_not_a_sheet(load, tmp_path):
    with pytest.raises(PxAssetError, match=r"this is an image.*grid"):
        PxSpriteSheet.load(tmp_path / "art.png")


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


@pytest.mark.parametrize("kind", ["aseprite", "texturepacker", "native"])
def test_a_wrong_value_anywhere_loads_or_is_an_asset_error(load, tmp_path, kind):
    good = rich()
    if kind == "texturepacker":
        good = with_frame(spriteSourceSize=rect(1, 1, 4, 8), sourceSize={"w": 6, "h": 9}, pivot={"x": 0, "y": 1})
        good["animations"] = {"run": ["a"]}
        good["meta"] |= {"scale": "1", "size": {"w": 16, "h": 8}, "related_multi_packs": ["sheet.json"]}
    elif kind == "native":
        good = json.loads(load(good).save(tmp_path / "own.json")[0].read_text())
    refused = 0
    for *parents, last in places(good):
        for wrong in (None, -1, 0, 1.5, 10**400, float("nan"), "x\0", [], [1], {}):
            at = spoiled = copy.deepcopy(good)
            for key in parents:
                at = at[key]
            at[last] = wrong
            try:
                sheet = load(spoiled)
            except PxAssetError:
                refused += 1
            else:
                for frame in (*sheet, *sheet.slices.values()):
                    assert_array_equal(sampled(frame), premultiply(frame.to_array()))
    assert refused > 100


def test_huge_lists_are_refused_before_their_entries_are_read(load):
    with pytest.raises(PxAssetError, match="more frames than the limit"):
        load({"frames": [0] * 70_000})
    with pytest.raises(PxAssetError, match="textures: there are 2,097,153 entries"):
        load('{"textures": [' + "0," * 2**21 + "0]}")


@pytest.mark.parametrize(
    ("names", "warned"),
    [("a 0,a 1,a 2,a 3", False), ("a 1,a 2,a 3,a 4", False), ("a 0,a 2,a 3,a 4", True), ("a 0,a 1,b 0,b 1", True)],
)
def test_tags_over_frames_that_are_not_one_timeline_are_warned_of(names, warned, load, caplog):
    content = tagged()
    for frame, name in zip(content["frames"], names.split(","), strict=True):
        frame["filename"] = f"{name}.ase"
    assert len(load(content).clips["t"].frames) == 3 and ("clips may show the wrong ones" in caplog.text) == warned


def test_polygon_packing_is_warned_of(load, caplog):
    sheet = load(with_frame(vertices=[[0, 0], [4, 0], [0, 8]], triangles=[[0, 1, 2]]))
    assert sheet["a"].size == (4, 8) and "packed as polygons" in caplog.text


def test_a_trimmed_frame_may_give_only_its_offset(load):
    image = load(with_frame(spriteSourceSize={"x": 2, "y": 1}, sourceSize={"w": 8, "h": 9}))["a"]
    assert_array_equal(image.to_array(), np.pad(PIXELS[:8, :4], ((1, 0), (2, 2), (0, 0))))
