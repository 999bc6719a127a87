import gc
import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

import pxengine as px
from pxengine.documents.reload import notifier
from tests.devtools.screens import wait_for
from tests.support import ROOT, render, xvfb

FORM = """
[scene.form]
type = "Column"
gap = 2
[scene.form.go]
type = "Button"
text = "Go"
[scene.form.entry]
type = "TextField"
[scene.form.list]
type = "ScrollView"
size = [80, 30]
children = [{ type = "Rect", size = [50, 200] }]
[scene.form.hp]
type = "Text"
bind.text = "HP {hp}"
"""
EFFECT = "vec4 effect(vec4 color, vec2 uv) {{ return vec4({}, 1.0); }}"


def pixel(canvas):
    return tuple(render(canvas)[2, 2, :3].tolist())


def threads():
    return sum(thread.name == "pxengine-watch" for thread in threading.enumerate())


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("gap = 2", "gap = 9").replace('"TextField"', '"TextField"\nplaceholder = "?"'),
        lambda text: text.replace("[scene.form.go]", "[scene.form.new]\ntype = 'Label'\n[scene.form.go]"),
        lambda text: text.replace('"Column"', '"Panel"'),
        lambda text: text.replace("scene.form.entry", "scene.entry").replace("scene.form.list", "scene.list"),
    ],
)
def test_a_reload_keeps_focus_scroll_typing_handlers_and_the_games_changes(write, canvas, edit):
    state, clicks = {"hp": 3}, []
    scene = canvas.root.add(px.load_scene(write(FORM), state))
    go, entry, mine = scene["go"], scene["entry"], scene["form"].add(px.PxNode2D())
    go.on_click, go.opacity, scene["list"].scroll = lambda: clicks.append(1), 0.5, (0, 40)
    entry.focus()
    canvas.input.text("Zoë")
    write(edit(FORM))
    scene.reload()
    state["hp"] = 4
    canvas.update(0.1)
    canvas.input.text("!")
    assert (scene["go"], scene["entry"], canvas.input.focused, mine.parent) == (go, entry, entry, scene["form"])
    assert (entry.text, scene["list"].scroll, go.opacity, scene["hp"].text) == ("Zoë!", (0, 40), 0.5, "HP 4")
    go.focus()
    canvas.input.key_down("enter"), canvas.input.key_up("enter")
    assert clicks == [1]


def test_typing_in_a_bound_field_stays_until_the_value_changes(write, canvas):
    state, text = {"name": "Ann"}, "scene.a = {{ type = 'TextField', bind.text = 'name', x = {} }}".format
    scene = canvas.root.add(px.load_scene(write(text(1)), state))
    scene["a"].focus()
    canvas.input.key_down("end"), canvas.input.text("a")
    write(text(2))
    scene.reload()
    assert (scene["a"].text, scene["a"].x) == ("Anna", 2)
    state["name"] = "Bo"
    canvas.update(0)
    assert scene["a"].text == "Bo"


def test_tabs_keep_their_titles_and_the_users_page(write):
    def tabs(*names):
        pages = "".join(f"{name}.type = 'Label'\n" for name in names)
        return write(f"[scene.tabs]\ntype = 'Tabs'\ntitles = {[name.upper() for name in names]}\n{pages}")

    scene = px.load_scene(tabs("a", "b", "c"))
    scene["tabs"].index = 1
    for names in ("cnab", "ba", "bxy"):
        tabs(*names)
        scene.reload()
        assert "".join(scene["tabs"].titles) == names.upper()
        assert [page.name for page in scene["tabs"].children if page.visible] == ["b"]


def test_an_open_dialog_is_found_by_name_and_reloads_where_it_is(write, canvas):
    text = "scene.ask = {{ type = 'Dialog', title = '{}', entry.type = 'TextField' }}".format
    scene, answers = canvas.root.add(px.load_scene(write(text("Name?")))), []
    scene.connect("ask", on_close=answers.append)
    scene["ask"].open()
    scene["ask/entry"].focus()
    canvas.input.text("Zoë")
    write(text("Who?"))
    scene.reload()
    assert (scene["ask"].is_open, scene["ask"].title, scene["entry"].text) == (True, "Who?", "Zoë")
    canvas.input.focused = None
    canvas.input.key_down("escape")
    assert answers == [None] and scene["ask"].parent is scene


def test_a_link_to_a_node_that_the_game_removed_does_not_stop_a_reload(write):
    text = "[scene]\nhero.type = 'Rect'\neye = {{ type = 'Camera', follow = 'hero', zoom = {} }}".format
    scene = px.load_scene(write(text(1)))
    (hero := scene["hero"]).remove()
    write(text(2))
    scene.reload()
    assert (scene["eye"].zoom, scene["eye"].follow, hero.parent) == (2, hero, None)


def test_a_removed_line_brings_back_the_default_and_a_removed_node_is_destroyed(write):
    scene = px.load_scene(write("[scene]\na = { type = 'Rect', dock = 'center', x = 4 }\nb.type = 'Rect'"))
    a, b = scene.children
    write("[scene]\na = { type = 'Rect' }")
    scene.reload()
    assert (scene.children, a.dock, a.pivot, a.x, b.destroyed) == ((a,), None, (0, 0), 0, True)


def test_nodes_may_swap_places_with_their_parents_or_be_destroyed_by_the_game(write):
    scene = px.load_scene(write("[scene]\na = { type = 'Rect', b.type = 'Rect' }\nc.type = 'Rect'"))
    a, b = scene["a"], scene["b"]
    scene["c"].destroy()
    write("[scene]\nb = { type = 'Rect', a.type = 'Rect' }\nc.type = 'Rect'")
    scene.reload()
    assert scene.children == (b, scene["c"]) and b.children == (a,)


def test_connected_handlers_reach_a_node_that_is_replaced_and_are_not_doubled(write, canvas):
    scene, seen = canvas.root.add(px.load_scene(write("scene.go.type = 'Button'"))), []
    scene.connect("go", click=seen.append)
    for text in (
        "scene.go.type = 'Button'",
        "[scene]",
        "scene.go = { type = 'Rect', size = [9, 9], interactive = true }",
    ):
        write(text)
        scene.reload()
        canvas.input.pointer_down((4, 4)), canvas.input.pointer_up((4, 4))
    assert [type(event.target) for event in seen] == [px.PxButton, px.PxRectNode]


@pytest.mark.parametrize("last", ["color = 'gren'", "bind.x = 'hpp'", "effect.source = 'vec3 effect(vec4 c) { x }'"])
def test_a_broken_reload_changes_nothing(write, canvas, last):
    scene = canvas.root.add(px.load_scene(write(FORM), {"hp": 1}))
    before = render(canvas)
    write(FORM.replace("gap = 2", "gap = 20") + f"[scene.last]\ntype = 'Rect'\n{last}")
    with pytest.raises(px.PxAssetError, match="line 20"):
        scene.reload()
    assert np.array_equal(render(canvas), before)


def test_saves_are_noticed_by_their_events_and_a_broken_one_is_shown(write, canvas, until, tmp_path, monkeypatch):
    monkeypatch.setattr(notifier, "LOOK_ANYWAY", 600)
    rect = "scene.a = {{ type = 'Rect', dock = 'fill', color = '{}' }}".format
    scene = canvas.root.add(px.load_scene(path := write(rect("red")), watch=True))
    until(lambda: (tmp_path / "knock").touch() or scene.watch._notifier.stirred.wait(0.2))  # it is listening
    write(rect("lime"))
    assert scene.watch._notifier.stirred.wait(20) and pixel(canvas) == (255, 0, 0)  # only an update applies it
    until(lambda: pixel(canvas) == (0, 255, 0))
    write("scene.a = {")
    until(lambda: scene.watch.error)
    assert "hud.toml: line 2" in canvas.find("reload_error").children[1].text
    assert pixel(canvas) == (0, 255, 0) and render(canvas)[16, 100, 0] > 60
    os.replace(write(rect("blue"), "draft"), path)
    until(lambda: pixel(canvas) == (0, 0, 255))
    assert scene.watch.error is None and canvas.find("reload_error") is None
    path.unlink()
    until(lambda: "no such file" in str(scene.watch.error))
    write(rect("white"))
    until(lambda: pixel(canvas) == (255, 255, 255))


@pytest.fixture(params=["scene", "python"])
def watched(request, write, canvas):
    """Watches a node that a file describes, or the same one made in Python."""

    def watched(table, make):
        if request.param == "scene":
            scene = canvas.root.add(px.load_scene(write(f"scene.a = {{ {table} }}"), watch=True))
            return scene["a"], scene.watch
        node = canvas.root.add(make())
        return node, px.watch(node)

    return watched


def test_images_reload(watched, paint, canvas, until):
    path = paint("a.png", (9, 0, 0))
    node, watch = watched("type = 'Image', image = 'a.png'", lambda: px.PxImageNode(path))
    paint("a.png", (0, 99, 0))
    until(lambda: pixel(canvas) == (0, 99, 0))
    path.write_bytes(b"half")
    until(lambda: watch.error)
    paint("a.png", (0, 0, 50), (20, 6))
    until(lambda: node.local_size == (20, 6))
    assert pixel(canvas) == (0, 0, 50) and watch.error is None


def test_a_sheets_picture_reloads(watched, paint, canvas, until, tmp_path):
    _, page = sorted(px.PxSpriteSheet.grid(paint("a.png", 9), 8).save(tmp_path / "s.json"))
    watched("type = 'Image', image = 's.json#0'", lambda: px.PxImageNode(px.PxSpriteSheet.load(tmp_path / "s.json")[0]))
    paint(page.name, (1, 2, 3))
    until(lambda: pixel(canvas) == (1, 2, 3))


def test_shaders_reload(watched, canvas, until, tmp_path):
    (path := tmp_path / "a.glsl").write_text(EFFECT.format("1.0, 0.0, 0.0"))
    _, watch = watched(
        "type = 'Rect', dock = 'fill', effect = 'a.glsl'",
        lambda: px.PxRectNode(dock="fill", effect=px.PxEffect.load(path)),
    )
    path.write_text("\n" + EFFECT.format("nonsense"))
    until(lambda: watch.error)
    assert "a.glsl, line 2" in str(watch.error) and pixel(canvas) == (255, 0, 0)
    path.write_text(EFFECT.format("0.0, 0.0, 1.0"))
    until(lambda: pixel(canvas) == (0, 0, 255))


def test_fonts_reload(watched, until, tmp_path):
    path = shutil.copy(ROOT / "fonts" / "pixel.ttf", tmp_path / "a.ttf")
    node, _ = watched(
        "type = 'Text', text = 'Hi', font = ['a.ttf', 'pixel']",
        lambda: px.PxTextNode("Hi", font=[px.PxMsdfFont.load(path), px.PxMsdfFont.pixel()]),
    )
    before = node.local_size
    shutil.copy(px.PxMsdfFont.default().px_origin.source, path)
    until(lambda: node.font[0].name.startswith("Inter"))
    assert node.local_size != before and node.font[1] is px.PxMsdfFont.pixel()


def test_themes_and_the_files_that_they_extend_reload(watched, write, until):
    write("styles.button.color = '#010203'", "base.toml")
    path = write("extends = 'base.toml'", "theme.toml")
    node, _ = watched("type = 'Button', theme = 'theme.toml'", lambda: px.PxButton(theme=px.PxTheme.load(path)))
    write("styles.button.color = '#040506'", "base.toml")
    until(lambda: node.color == (4, 5, 6, 255))


def test_a_map_is_replaced_only_when_its_files_change(write, tmp_path):
    px.PxTilemap(2, 2).save(tmp_path / "m.json")
    scene = px.load_scene(write("scene.m = { type = 'Tilemap', map = 'm.json' }"))
    first = scene["m"]
    write("scene.m = { type = 'Tilemap', map = 'm.json', x = 5 }")
    scene.reload()
    assert (scene["m"], first.x) == (first, 5)
    px.PxTilemap(30, 2).save(tmp_path / "m.json")
    scene.reload()
    assert scene["m"].columns == 30


def test_watch_finds_scenes_that_are_added_later(write, canvas, until):
    watch = px.watch(canvas.root)
    scene = canvas.root.add(px.load_scene(write("scene.a.type = 'Node'")))
    write("scene.b.type = 'Node'")
    until(lambda: "b" in scene)
    watch.stop()


@pytest.mark.parametrize("ending", ["destroy", "stop", "collect"])
def test_the_thread_ends_with_the_scene(write, ending):
    gc.collect()
    before, canvas = threads(), px.PxCanvas2D()
    scene = canvas.root.add(px.load_scene(write("[scene]"), watch=True))
    watch = scene.watch
    write("broken")
    watch._notifier.stirred.set()
    canvas.update(0)
    assert threads() == before + 1 and watch.active and canvas.find("reload_error")
    if ending == "collect":
        del scene, canvas
        gc.collect()
    else:
        scene.destroy() if ending == "destroy" else watch.stop()
        assert canvas.find("reload_error") is None
    assert threads() == before and not watch.active


def test_a_destroyed_node_ends_its_watches_though_the_game_holds_it(canvas):
    gc.collect()
    before, node = threads(), canvas.root.add(px.PxNode2D())
    watches = [px.watch(node) for _ in range(3)]
    watches[0].stop()
    assert [watch.active for watch in watches] == [False, True, True] and threads() == before + 2
    node.destroy()
    assert not any(watch.active for watch in watches) and threads() == before


def test_only_its_own_canvas_reloads_a_scene_and_shows_its_error(write):
    first, second = px.PxCanvas2D(), px.PxCanvas2D()
    scene = first.root.add(px.load_scene(write("[scene]"), watch=True))
    write("broken")
    scene.watch._notifier.stirred.set()
    second.update(0)
    assert scene.watch.error is None
    first.update(0)
    assert first.find("reload_error") and not second.find("reload_error")
    second.root.add(scene)
    first.update(0)
    assert second.find("reload_error") and not first.find("reload_error")
    scene.remove()
    second.update(0)
    assert scene.watch.error and not second.find("reload_error")
    scene.watch.stop()


def test_editing_the_huds_file_changes_the_running_game(tmp_path):
    for file in (*(ROOT / "demo").glob("hud*.*"), ROOT / "demo" / "models.py"):
        shutil.copy(file, tmp_path)
    original = (path := tmp_path / "hud.toml").read_text(encoding="utf-8")

    def paint_the_lowest_bar(color):
        old = 'light = "#c79bff"\ndark = "#6a35d0"'
        assert original.count(old) == 1
        path.write_text(original.replace(old, f'light = "{color}"\ndark = "{color}"'), encoding="utf-8")

    with xvfb() as environment:
        command = [sys.executable, str(tmp_path / "hud.py"), "--scene"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as game:
            try:
                wait_for(game, environment, (242, 198, 109), least=20)  # the HUD's gold
                paint_the_lowest_bar("lime")
                wait_for(game, environment, (0, 255, 0), least=200)
                path.write_text(original + "\n[scene.oops", encoding="utf-8")
                wait_for(game, environment, (0, 255, 0), border := (229, 72, 77), least=200)
                paint_the_lowest_bar("cyan")
                assert (wait_for(game, environment, (0, 255, 255), least=200) == border).all(axis=2).sum() < 200
            finally:
                game.kill()
