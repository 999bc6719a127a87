"""Files that release 0.1.0 wrote, in `released/`, keep opening. It has no writer of themes: that one it read."""

from pathlib import Path

import pytest

import pxengine as px
from tests.support import render

FOLDER = Path(__file__).with_name("released")
RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 128]


def test_atlas():
    font = px.PxMsdfFont.load(FOLDER / "atlas.json")
    assert (font.name, font.metrics.line_height, font.metrics.cap_height) == ("Px Pixel Regular", 1.5, 0.875)
    assert font.has("AV ") and not font.has("B")
    pictures = []
    for each in (font, px.PxMsdfFont.pixel()):
        canvas = px.PxCanvas2D(80, 48)
        canvas.root.add(px.PxTextNode("A V", font=each, font_size=32))
        pictures.append(render(canvas)[..., 0] > 127)
    assert pictures[0].sum() > 400 and (pictures[0] != pictures[1]).sum() < 20


def test_sheet():
    sheet = px.PxSpriteSheet.load(FOLDER / "sheet.json")
    assert (sheet.names, sheet.durations) == (("red", "blue"), (0.25, 0.1))
    assert (sheet["red"].pivot, sheet["blue"].nine_slice, sheet["red"].filter) == ((0.5, 1), (2, 2, 2, 2), "nearest")
    assert [frame.to_array()[7, 7].tolist() for frame in sheet] == [RED, BLUE]
    clip = sheet.clips["blink"]
    assert [frame.name for frame in clip.frames] == ["red", "blue", "red"]
    assert (clip.durations, clip.repeat, dict(clip.events)) == ((0.5, 0.25, 0.125), 2, {1: ("step",)})


@pytest.mark.parametrize("in_scene", [False, True])
def test_map(in_scene):
    cave = px.load_scene(FOLDER / "scene.toml")["cave"] if in_scene else px.PxTilemap.load(FOLDER / "map.json")
    assert (cave.name, cave.size, cave.properties) == ("cave", (24, 16), {"music": ["drip", 1.5, None]})
    assert [(layer.name, layer.opacity) for layer in cave.layers] == [("rock", 1), ("near", 0.5), ("things", 1)]
    tile = cave.get_tile(2, 1)
    assert (tile.index, tile.flip_x, tile.properties, cave.get_tile(1, 0)) == (1, True, {"cost": 3}, None)
    assert tile.image.to_array()[0, 0].tolist() == BLUE and cave.layer("rock").parallax == (0.5, 1)
    (ledge,), (door,) = cave.colliders(), cave.objects
    assert (ledge.rect[2:], ledge.one_way) == ((8, 4), True)
    assert (door.type, door.name, door.position, door.properties) == ("door", "exit", (4, 6), {"locked": True})


def test_theme():
    theme = px.PxTheme.load(FOLDER / "theme.toml")
    assert (theme.name, theme.transition, theme.colors["text"]) == ("ember", 0.25, px.PxTheme.light().colors["text"])
    assert (theme.style("buy").color, theme.style("buy", "hovered").radius) == ((0xD9, 0x77, 0x2B, 255), 7)
    assert theme.style("panel").skin.size == (16, 8)


def test_scene():
    scene = px.load_scene(FOLDER / "scene.toml")
    menu, title, slider = scene["menu"], scene["title"], scene["volume"]
    assert [child.name for child in menu.children] == ["title", "icon", "loose", "buy", "mode", "volume", "cave"]
    assert (type(menu), menu.padding, menu.data) == (px.PxColumn, (1, 2, 1, 2), {"slot": [1, 2.5, "x"]})
    assert (title.text, title.color, title.font.name) == ("AV $5", (255, 215, 0, 255), "Px Pixel Regular")
    assert (scene["icon"].image.name, scene["loose"].image.to_array()[0, 7].tolist()) == ("red", BLUE)
    assert (menu.theme.name, scene["buy"].style, scene["buy"].text) == ("ember", "buy", "VA")
    assert (scene["mode"].options, scene["mode"].value) == (("easy", "hard"), "hard")
    assert (slider.min, slider.value, slider.max) == (10, 15, 20)
