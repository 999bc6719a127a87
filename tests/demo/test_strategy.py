"""demo/strategy.py, played by what it shows."""

import importlib
import subprocess
import sys

import numpy as np
import pytest

import pxengine as px
from pxengine.cli import main
from tests.support import ROOT, program, render, system_font, xvfb


@pytest.fixture
def game(monkeypatch, caplog):
    monkeypatch.syspath_prepend(ROOT / "demo")
    strategy = importlib.import_module("strategy")
    monkeypatch.setattr(strategy, "land", lambda towns: np.zeros((1, 1), np.uint8))  # the map takes a second to paint
    realm = strategy.Realm()
    yield realm, px.PxTester(strategy.Screen(realm).canvas)
    assert caplog.get_records("call") == []


def test_the_ledger_sorts_selects_and_follows_the_turns(game):
    realm, ui = game
    ui.click("People"), ui.click("Ravenhold on the map")
    assert ui.get_all(role="row")[1].describe()[1::2] == ("Eastwatch", {"odd"})
    assert ui.get(role="table").selected.name == "Ravenhold"
    ui.click("Mistmoor", role="row"), ui.click("Tax %"), ui.press("ctrl+a"), ui.type("30\n"), ui.click("End turn")
    assert (realm.chosen.name, realm.settings.tax, realm.gold) == ("Mistmoor", 30, 2450 + 1559)
    assert ui.get("30%") and ui.get(role="status").text == "Autumn, 1142. Taxes bring 1,559 gold."


def test_the_stores_have_menus_and_the_quests_open(game):
    realm, ui = game
    ui.click("Salt fish", button="right"), ui.click("Give to"), ui.click("Mistmoor")
    ui.click("Star iron", button="right")
    assert ui.get("Use").disabled
    ui.press("shift+s"), ui.click("Rumours")
    assert (realm.towns[5].loyalty, realm.gold, ui.get_all("Star iron")) == (0.42, 3350, [])
    assert ui.get("The drowned bell", role="treeitem")


def test_a_rebound_key_opens_the_skills(game):
    realm, ui = game
    ui.press("escape"), ui.click("Council"), ui.press("l"), ui.click("Done")
    assert (realm.settings.keys["Council"], realm.settings.keys["Ledger"]) == ("l", None)
    ui.press("l"), ui.scroll("Skills", 4), ui.click("Empire"), ui.click("Levies")
    assert (realm.skills["Levies"].known, realm.skills["Empire"].known, realm.renown) == (True, False, 10)
    assert ui.get("Skills").zoom > 1.8 and "ready" in ui.get("Knighthood").active_states


def test_the_route_and_the_chart_follow_the_game_in_one_draw_call(game):
    realm, ui = game
    ui.click("Ravenhold on the map"), ui.click("End turn"), ui.press("c")
    canvas = ui.get("Treasury").canvas
    assert canvas.root.find("route").points[-1] == pytest.approx(realm.chosen.place)
    assert ui.get("Treasury").describe().value == (realm.gold, realm.grain)
    render(canvas, scale=0.1)
    assert canvas.stats.draw_calls == 1


def test_every_text_has_a_translation_in_each_language(game, tmp_path):
    sources = [str(ROOT / "demo" / name) for name in ("strategy.py", "strategy_game.py")]
    assert main(["strings", *sources, "-o", str(tmp_path / "game.pot")]) == 0
    for language in ("de", "ar", "ja"):
        subprocess.run(
            [program("msgcmp"), ROOT / f"demo/strategy_locale/{language}.po", tmp_path / "game.pot"], check=True
        )


def test_the_language_changes_in_play_and_arabic_works_by_keys_and_gamepad(game):
    system_font("NotoSansArabic-Regular.ttf")
    realm, ui = game
    ui.click("Mistmoor", role="row"), ui.press("escape", "escape")
    ui.click("Language"), ui.click("العربية")
    assert ui.get("الإعدادات", role="dialog") and ui.get("اللغة").focused
    ui.press("down", "left", "left"), ui.gamepad("down", "right", "left", "left")
    assert (realm.settings.music, realm.settings.effects) == (80, 50)
    ui.press("down", "down", "left")
    assert isinstance(ui.get("الإعدادات", role="dialog").canvas.input.focused, px.PxKeyButton)
    ui.gamepad("b"), ui.press("e")
    assert ui.get(role="status").text.startswith("الخريف، 1142.") and realm.chosen.name == "Mistmoor"
    ui.get(role="tree").focus(), ui.press("right", "right")
    assert ui.get(role="tree").selected == ("The crown", "The broken circlet") and not ui.get_all("ابحث عن الحداد")
    ui.get("بذور").focus(), ui.gamepad("left", "a", "down", "left", "down", "a")
    assert (realm.items[1].count, realm.towns[1].loyalty) == (2, pytest.approx(0.775))


def test_in_a_real_window_escape_opens_the_settings_and_doesn_t_quit():
    code = """
import subprocess, sys, pxengine as px
from strategy import Realm, Screen
screen = Screen(realm := Realm())
app, ui = px.PxApp(screen.canvas, quit_on_escape=False), px.PxTester(screen.canvas)

def send(*words):
    subprocess.run([sys.argv[1], *map(str, words)], check=True)

def to(name):
    node = ui.get(name)
    return "mousemove", "--window", app.window._window, *map(int, node.to_canvas(node.local_size / 2))

def script():
    yield from range(3)
    send("windowfocus", app.window._window, *to("Oak timber"), "click", 3, "key", "s")
    while realm.gold == 2450:
        yield
    pan = ui.get("Map").pan
    send(*to("Thornvale on the map"), "mousedown", 2, "mousemove_relative", 30, 0, "mouseup", 2, "click", 1)
    while realm.chosen is None:
        yield
    assert ui.get("Map").pan == pan - (30, 0)
    send("key", "Escape")
    while not screen.options.is_open:
        yield
    screen.options.close()
    screen.canvas.root.off("key_down")
    screen.canvas.root.on("key_up", lambda event: print(event.key) or app.stop() if event.key == "z" else None)
    send("key", "Escape", "z")

steps = script()
app.run(lambda dt: next(steps, None))
"""
    with xvfb(1400, 800) as environment:
        command = [sys.executable, "-c", code, program("xdotool")]
        done = subprocess.run(command, cwd=ROOT / "demo", env=environment, capture_output=True, text=True, timeout=240)
    assert (done.returncode, done.stdout) == (0, "z\n"), done.stderr
