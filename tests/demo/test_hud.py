"""The RPG HUD, played by each kind of input."""

import importlib
import os
import runpy
import subprocess
import sys

import pytest

import pxengine as px
from tests.support import ROOT, render


@pytest.fixture
def hud(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "demo")
    return importlib.import_module("hud")


class Player:
    def __init__(self, hud, scene=False):
        self.canvas = hud.stage(scene)
        self.game, self.input, self.find = hud.Game(self.canvas), self.canvas.input, self.canvas.find
        self.find("auto").checked = False

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.game.update(0.1)
            self.canvas.update(0.1)

    def middle(self, name):
        return self.find(name).to_canvas(self.find(name).local_size / 2)

    def keys(self, names):
        for name in names.split():
            assert self.input.key_down(name), name
            self.input.key_up(name)

    def pad(self, names):
        for name in names.split():
            if step := {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}.get(name):
                self.input.dpad(*step)
                self.input.dpad(0, 0)
            else:
                self.input.gamepad_down(name)
                self.input.gamepad_up(name)

    def item(self, index):
        return (self.find(f"item{index}").data or [None])[0]


def test_the_mouse_casts_and_moves_items(hud):
    player = Player(hud)
    player.input.pointer_down(player.middle("skill1"))
    player.input.pointer_up(player.middle("skill1"))
    player.wait(1)
    assert player.game.boss.value < 4700 and player.game.cooldowns[1].fill.fill_amount == pytest.approx(0.75)
    for start, stop in ("item0", "item9"), ("item1", "golem"), ("item15", "item2"):
        player.input.pointer_down(player.middle(start))
        player.input.pointer_move(player.middle(stop))
        player.input.pointer_up(player.middle(stop))
    assert [player.item(index) for index in (0, 9, 1, 2)] == [None, "sword", "shield", "potion"]
    assert player.find("item1").find("icon").opacity == 1


def test_the_sword_turns_in_whichever_slot_it_is(hud):
    player = Player(hud)
    player.game.bag.show_model("sword", hud.sword())
    player.game.bag.swap(player.find("item0"), player.find("item2"))
    player.wait(1)
    (view,) = player.find("item2").find("icon").children
    assert view.yaw == pytest.approx(110) and not player.find("item0").find("icon").children


def test_typing_in_the_chat_casts_nothing(hud):
    player = Player(hud)
    player.keys("t 1 i")
    player.input.text("[b]1i")
    player.keys("enter")
    assert player.find("chat").messages[-1][-1].text == "[b]1i"
    assert player.game.boss.value == 4700 and player.find("bag").visible
    player.keys("1 i")
    assert player.game.boss.value < 4700 and not player.find("bag").visible


def test_pausing_freezes_the_game_but_not_the_menu(hud):
    player = Player(hud)
    player.keys("2 escape")
    state = lambda: ([gauge.value for gauge in player.game.gauges], player.find("golem").x)  # noqa: E731
    before = state()
    assert player.find("card").scale.x < 1
    player.wait(3)
    assert state() == before and player.game.cooldowns[1].left == 4 and player.find("card").scale.x == 1
    player.keys("escape")
    player.wait(1)
    assert not player.find("pause").visible and player.game.cooldowns[1].left == pytest.approx(3)


def test_a_gamepad_does_it_all(hud):
    player = Player(hud)
    player.pad("right right a")
    assert player.game.cooldowns[1].left == 4
    player.pad("y y a down down a")
    assert (player.item(0), player.item(8)) == (None, "sword")
    player.pad("start down a down a down left down a start")
    assert (player.find("difficulty").value, player.find("numbers").checked) == ("Heroic", False)
    assert player.find("hud").opacity == pytest.approx(0.95) and player.find("play").time_scale == 1
    player.pad("b")
    assert player.input.focused is None and not player.find("pause").visible


def test_the_scene_file_draws_the_same_pixels(hud):
    players = Player(hud), Player(hud, scene=True)
    for keys in ("2 4", "escape down"):
        for player in players:
            player.keys(keys)
            player.wait(0.6)
        python, scene = (render(player.canvas) for player in players)
        assert (python == scene).all()


def test_changing_numbers_lay_out_only_themselves(hud):
    player = Player(hud)
    meters = player.game.gauges + player.game.cooldowns
    with px.PxOffscreen(64, 36) as target:
        for frame in range(3):
            for meter in meters:
                meter.label.text, meter.fill.fill_amount = str(10**frame), frame / 3
            target.draw(player.canvas)
    assert len(meters) == 10 and player.canvas.stats.nodes_laid_out <= 10 and player.canvas.stats.draw_calls == 1


@pytest.mark.skipif(sys.platform != "linux", reason="hides the fonts through fontconfig")
def test_without_installed_fonts_the_chat_shows_no_boxes(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    code = "import hud; canvas, _ = hud.build(); canvas.layout(); print(len(canvas.find('chat').messages))"
    environment = {**os.environ, "FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "demo", env=environment, capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_the_minimal_hud_takes_a_hit(monkeypatch):
    monkeypatch.setattr(px.PxApp, "run", lambda app: None)
    demo = runpy.run_path(str(ROOT / "demo" / "minimal.py"))
    full = render(demo["canvas"])[..., 0].sum()
    demo["canvas"].input.pointer_down((320, 180))
    demo["canvas"].input.pointer_up((320, 180))
    demo["canvas"].update(1)
    assert demo["health"].fill_amount == 0.7 and render(demo["canvas"])[..., 0].sum() != full
