"""What scenes, sheets and maps all promise of a save."""

import itertools
import os
import shutil

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.images.test_formats import everything
from tests.world.tiles import made
from tests.world.tiles.test_native import describe


def art(shade):
    return np.full((8, 8, 3), shade, np.uint8)


def tilemap(shade):
    level = px.PxTilemap(1, 1, 8, tilesets=px.PxTileset(art(shade), 8))
    level.add_layer().set_tile(0, 0, 0)
    return level


def shade_of(level):
    return level.get_tile(0, 0).image.to_array()[0, 0, 0]


KINDS = {  # how to save one of some shade, and how to tell the shade of a file
    "sheet": (
        lambda shade, path: px.PxSpriteSheet.grid(art(shade), 8).save(path),
        lambda path: px.PxSpriteSheet.load(path)[0].to_array()[0, 0, 0],
    ),
    "map": (lambda shade, path: tilemap(shade).save(path), lambda path: shade_of(px.PxTilemap.load(path))),
    "scene": (
        lambda shade, path: px.save_scene(tilemap(shade), path),
        lambda path: shade_of(px.load_scene(path).children[0]),
    ),
}
each_kind = pytest.mark.parametrize(("save", "load"), KINDS.values(), ids=KINDS)
QUICK = settings(phases=[Phase.generate], max_examples=30)


@each_kind
def test_one_save_never_changes_what_another_loads(save, load, tmp_path):
    save(1, tmp_path / "save.1")
    save(2, tmp_path / "save.2")
    (tmp_path / "save.2").rename(tmp_path / "backup")
    save(3, tmp_path / "save.2")
    shutil.copy(tmp_path / "save.2", tmp_path / "copy")
    save(4, tmp_path / "save.2")
    assert [load(tmp_path / name) for name in ("save.1", "backup", "copy", "save.2")] == [1, 2, 3, 4]
    before = sorted(os.listdir(tmp_path))
    save(4, tmp_path / "save.2")
    save(1, tmp_path / "save.2")
    assert sorted(os.listdir(tmp_path)) == before


def test_side_files_have_their_documented_names_while_those_are_free(tmp_path):
    for name, (save, _) in KINDS.items():
        save(1, tmp_path / f"{name}.txt")
    sides = {name for name in os.listdir(tmp_path) if not name.endswith(".txt")}
    assert sides == {"sheet.page0.png", "map.page0.png", "scene.map1.json", "scene.map1.page0.png"}


@each_kind
def test_a_kill_at_any_step_leaves_the_old_file_or_the_new(save, load, tmp_path, monkeypatch):
    """A copy of the folder before and after each step is what a kill there would leave."""
    save(1, tmp_path / "live" / "it")
    count = itertools.count()

    def watched(real):
        def step(*arguments):
            shutil.copytree(tmp_path / "live", tmp_path / f"{next(count):02}")
            real(*arguments)
            shutil.copytree(tmp_path / "live", tmp_path / f"{next(count):02}")

        return step

    for name in ("fsync", "replace"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    save(2, tmp_path / "live" / "it")
    shades = [load(folder / "it") for folder in sorted(tmp_path.glob("??"))]
    assert len(shades) >= 8 and shades == [1] * (len(shades) - 1) + [2]


@each_kind
@pytest.mark.skipif(os.name == "nt", reason="making links takes a privilege there")
def test_a_link_is_kept_and_loads_from_another_folder(save, load, tmp_path):
    save(1, link := tmp_path / "it.json")
    link.unlink()
    link.symlink_to(tmp_path / "elsewhere" / "it.json")
    save(2, link)
    assert link.is_symlink() and load(link) == load(tmp_path / "elsewhere" / "it.json") == 2


@each_kind
def test_a_read_only_file_is_refused(save, load, tmp_path):
    save(1, path := tmp_path / "it")
    path.chmod(0o444)
    before = os.listdir(tmp_path)
    with pytest.raises(PermissionError, match="read-only"):
        save(2, path)
    assert load(path) == 1 and os.listdir(tmp_path) == before


def deep_groups(path):
    level, group = tilemap(2), None
    for _ in range(40):
        group = level.add_group(parent=group)
    level.save(path)


def long_clip(path):
    sheet = px.PxSpriteSheet.grid(art(2), 8)
    sheet.add_clip("long", [0] * 11)
    sheet.save(path)


@pytest.mark.parametrize(
    ("kind", "too_much", "refusal", "cause"),
    [
        ("map", deep_groups, ValueError, "32 deep"),
        ("sheet", long_clip, ValueError, "limit of 10 frames"),
        ("scene", lambda path: px.save_scene(px.PxRow(*map(tilemap, range(101))), path), px.PxError, "100 maps"),
    ],
)
def test_what_would_not_load_is_not_saved(kind, too_much, refusal, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("pxengine.images.formats.builder.MAX_CLIP_FRAMES", 10)
    save, load = KINDS[kind]
    save(1, tmp_path / "it")
    before = os.listdir(tmp_path)
    with pytest.raises(refusal, match=f"it was not saved.*{cause}"):
        too_much(tmp_path / "it")
    assert load(tmp_path / "it") == 1 and os.listdir(tmp_path) == before


WORDS = st.text(max_size=5) | st.sampled_from(["$tuple", "$dict", "$none", "$a", "$$", "type", "1"])
SCALARS = WORDS | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
SCALARS |= st.sampled_from([2.0, -0.0])
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(WORDS | SCALARS | st.tuples(SCALARS), inner, max_size=3)
    ),
    max_leaves=8,
)
TABLES = st.dictionaries(WORDS | st.integers(), VALUES, max_size=3)


@QUICK
@given(value=VALUES, options=st.lists(VALUES.filter(lambda v: v is not None), min_size=1, max_size=3))
def test_a_scene_keeps_its_values_and_their_types(value, options, tmp_path):
    node = px.PxDropdown(options, value=options[-1], data=value, drag_payload=[value])
    assert px.save_scene(node, tmp_path / "a.toml") == []
    (copy,) = px.load_scene(tmp_path / "a.toml").children
    for name in ("data", "drag_payload", "options", "value", "index"):
        assert repr(getattr(copy, name)) == repr(getattr(node, name))


@QUICK
@given(
    orientation=st.sampled_from(["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]),
    cell=st.tuples(st.integers(4, 17), st.integers(4, 17)),
    tiles=st.dictionaries(st.tuples(st.integers(0, 39), st.integers(0, 2)), st.integers(0, 1), max_size=5),
    tables=st.lists(TABLES, min_size=5, max_size=5),
    name=WORDS,
    opacity=st.floats(0, 1),
)
def test_a_map_keeps_its_values_and_their_types(orientation, cell, tiles, tables, name, opacity, tmp_path):
    def owners(level):
        return level, level.tilesets[0], level.tilesets[0][1], level.layers[0], level.objects[0]

    level = px.PxTilemap(40, 3, cell, orientation=orientation)
    if orientation == "oblique":
        level = px.PxTilemap.load(made.tmx(tmp_path, "", orientation="oblique", width=40, height=3, skewx=3, skewy=-2))
    level.add_tileset(tileset := px.PxTileset(made.noise(16, 8), 8, name=name))
    layer = level.add_layer(name, opacity=opacity, solid=True)
    for (x, y), tile in tiles.items():
        layer.set_tile(x, y, tile)
    level.add_object_layer().add_object(px.PxMapObject(name, (opacity, 2), tags=(name,), tile=tileset[0]))
    for owner, table in zip(owners(level), tables, strict=True):
        owner.properties.update(table)
    copy = px.PxTilemap.load(level.save(tmp_path / "a.json")[0])
    assert describe(copy) == describe(level)
    assert repr([owner.properties for owner in owners(copy)]) == repr(tables)


SECONDS = st.floats(0.0001, 86400)
FRAMES = st.fixed_dictionaries(
    {"rect": st.tuples(*[st.integers(0, 4)] * 2, *[st.integers(2, 4)] * 2)},
    optional={"pivot": st.tuples(*[st.floats(-1e6, 1e6)] * 2), "nine_slice": st.floats(0, 1), "duration": SECONDS},
)


@QUICK
@given(
    frames=st.dictionaries(WORDS, FRAMES, min_size=1, max_size=4),
    scale=st.floats(0.001, 1000),
    clips=st.dictionaries(WORDS, st.tuples(SECONDS, st.none() | st.integers(1, 2**31 - 1), WORDS), max_size=2),
    premultiplied=st.booleans(),
)
def test_a_sheet_keeps_its_values(frames, scale, clips, premultiplied, tmp_path):
    sheet = px.PxSpriteSheet(px.PxImage(made.noise(8, 8), premultiplied=premultiplied), frames, scale=scale)
    for name, (seconds, repeat, event) in clips.items():
        sheet.add_clip(name, None, seconds, repeat=repeat, events={0: event})
    copy = px.PxSpriteSheet.load(sheet.save(tmp_path / "a.json")[0])
    assert everything(copy) == everything(sheet) and copy[0].premultiplied == premultiplied
