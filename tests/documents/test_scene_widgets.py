"""Two-way and list bindings, and the larger widgets, in scene files."""

from functools import partial
from pathlib import PurePosixPath
from types import SimpleNamespace

import numpy as np
import pytest

import pxengine as px
from tests.ui.widgets.driving import shown_texts, stage

QUESTS = """
version = 1
[scene.list]
type = "Column"
head = { type = "Slider", bind_value = "options.volume" }
[scene.list.bind_children]
items = "quests"
key = "id"
[scene.list.bind_children.row]
type = "Checkbox"
bind.text = "{item.title} for {hero}"
bind_value = "item.done"
"""
WIDGETS = """
version = 1
[scene.all]
type = "Column"
toggle = { type = "ToggleButton", text = "Grid", checked = true }
number = { type = "NumberField", value = 2.5, min = 0, max = 9, step = 0.5 }
key = { type = "KeyButton", key = "page_up" }
toast = { type = "Toast", text = "Saved", duration = 1 }
tree = { type = "Tree", items = { type = { a = ["b"] }, c = {} }, selected = ["type", "a"], size = [200, 120] }
map = { type = "ZoomView", zoom = 2, pan = [5, 6], size = [90, 40], sign = { type = "Label", text = "Here" } }
[scene.all.table]
type = "Table"
columns = ["Town", { title = "Trade", format = ",", align = "right", width = 90 }]
rows = [["Ash", 1200], ["Elm", 3400]]
sorted_by = "Trade"
descending = true
index = 0
size = [300, 120]
[scene.all.menu]
type = "Menu"
context_menu = true
items = ["Use", "-", { text = "More", items = [{ text = "Sell", shortcut = "s" }] }]
"""


def quest(number, title):
    return {"id": number, "title": title, "done": False}


def loaded(folder, text, values, again):
    (path := folder / "a.toml").write_text(text)
    scene = px.load_scene(path, values)
    if again == "saved":
        assert px.save_scene(scene, path) == []
        return px.load_scene(path, values)
    if again == "reloaded":
        scene.reload()
    return scene


@pytest.mark.parametrize("again", [None, "saved", "reloaded"])
def test_rows_and_values_are_bound(tmp_path, again):
    game = SimpleNamespace(options={"volume": 0.5}, hero="Ann", quests=[quest(1, "Bell"), quest(2, "Salt")])
    scene = loaded(tmp_path, QUESTS, game, again)
    ui = px.PxTester(stage(scene))
    row = ui.get("Salt for Ann")
    ui.click(row)
    scene["head"].focus()
    ui.press("end")
    assert ([each["done"] for each in game.quests], game.options) == ([False, True], {"volume": 1})
    game.quests = [quest(2, "Silver"), quest(3, "Ferry")]
    assert ui.get("Silver for Ann") is row and not row.checked and row.data is game.quests[0]
    assert shown_texts(scene) == ["Silver for Ann", "Ferry for Ann"]
    with pytest.raises(px.PxAssetError, match=r"bind_children.*no 'quests'"):
        scene.bind({"options": game.options})
    assert not row.destroyed
    scene.bind(None)
    assert shown_texts(scene) == []


def test_a_preview_can_t_multiply_its_rows_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("pxengine.documents.bindings.MAX_NODES", 50)
    row = '{ type = "Row", bind_children = { items = "n", row = %s } }'
    (path := tmp_path / "a.toml").write_text(
        f"version = 1\npreview.n = {list(range(9))}\nscene.a = " + row % row % '{ type = "Rect" }'
    )
    with pytest.raises(px.PxAssetError, match="at most 50 nodes"):
        px.load_scene(path)


SAID = "[b]$Ann[/b]"


def words_shown(node):
    canvas = px.PxCanvas2D()
    canvas.root.add(node)
    if isinstance(node, (px.PxMenu, px.PxDialog)):
        node.open(canvas)
    canvas.layout()
    every = [*canvas.root.walk(), *canvas.overlay.walk()]
    return [each.block.plain_text for each in every if isinstance(each, px.PxTextNode)]


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (px.PxLabel, "text", SAID),
        (px.PxWindow, "title", SAID),
        (px.PxDropdown, "options", [SAID, 2]),
        (px.PxDropdown, "options", {SAID: 1}.keys()),
        (px.PxDropdown, "placeholder", SAID),
        (partial(px.PxDropdown, ["value"]), "labels", {"value": SAID}),
        (px.PxRadioGroup, "options", {SAID: object()}),
        (lambda **given: px.PxTabs(px.PxNode2D(), **given), "titles", np.array([SAID])),
        (px.PxDialog, "buttons", (SAID,)),
        (px.PxKeyButton, "placeholder", SAID),
        (px.PxMenu, "items", [SAID]),
        (px.PxMenu, "items", {SAID: {SAID: None}}),
        (px.PxTable, "columns", [SAID]),
        (px.PxTable, "columns", [px.PxTableColumn(SAID, width=200)]),
    ],
)
def test_a_player_s_bound_words_show_and_are_saved_as_words(tmp_path, make, name, value):
    node = make(name="a", markup=True).bind(**{name: lambda: value})
    assert px.save_scene(node, tmp_path / "a.toml") == [f"scene.a, its binding of {name}"]
    px.save_scene(px.load_scene(tmp_path / "a.toml"), tmp_path / "b.toml")
    assert SAID in words_shown(node)
    assert SAID in words_shown(px.load_scene(tmp_path / "b.toml")["a"])


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (px.PxLabel, "text", SAID),
        (px.PxButton, "text", SAID),
        (px.PxWindow, "title", SAID),
        (px.PxDropdown, "options", [SAID]),
        (px.PxRadioGroup, "options", [SAID]),
        (partial(px.PxDropdown, ["value"]), "labels", {"value": SAID}),
        (px.PxDropdown, "placeholder", SAID),
        (px.PxDialog, "buttons", [SAID]),
        (px.PxTable, "columns", [SAID]),
    ],
)
def test_words_that_were_given_and_then_bound_are_saved_as_words(tmp_path, make, name, value):
    px.save_scene(make(name="a", markup=True, **{name: value}).bind(**{name: lambda: value}), tmp_path / "a.toml")
    assert SAID in words_shown(px.load_scene(tmp_path / "a.toml")["a"])


def test_an_option_that_is_no_string_is_never_markup():
    assert SAID in words_shown(px.PxDropdown([PurePosixPath(SAID)], markup=True))


@pytest.mark.parametrize("again", [None, "saved", "reloaded"])
def test_the_larger_widgets_come_from_a_file(tmp_path, again):
    scene, chosen = loaded(tmp_path, WIDGETS, None, again), []
    ui = px.PxTester(stage(scene))
    scene.connect("menu", on_select=chosen.append)
    assert [seen.name for seen in ui.describe() if seen.role in ("row", "treeitem")] == ["type", "a", "c", "Elm", "Ash"]
    assert (scene["toggle"].checked, scene["number"].value, scene["key"].text) == (True, 2.5, "Page Up")
    assert (scene["map"].zoom, scene["map"].pan, scene["table"].selected[0]) == (2, (5, 6), "Ash")
    ui.click("3,400", button="right")
    assert scene["menu"].is_open
    ui.click("More"), ui.click("Sell"), ui.press("s")
    scene["toast"].open()
    assert chosen == ["Sell", "Sell"] and ui.get("Saved") is scene["toast"]


def test_a_plot_s_text_options_are_saved(tmp_path):
    px.save_scene(px.PxPlot([1, 2], name="a", outline_width=2), tmp_path / "a.toml", strict=True)
    assert px.load_scene(tmp_path / "a.toml")["a"].outline_width == 2


def test_a_button_that_was_just_clicked_loses_nothing(tmp_path):
    canvas = px.PxCanvas2D()
    canvas.root.add(px.PxButton("Save", style="flat"))
    canvas.update(0.1)
    px.PxTester(canvas).click("Save")
    assert px.save_scene(canvas.root, tmp_path / "saved.toml", strict=True) == []
