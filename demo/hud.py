#!/usr/bin/env python3
"""An RPG's HUD. `hud_tree.py` builds its nodes, and the game here finds them by name.

1 to 6 cast, I opens the bag, T talks and Escape pauses. Tab enters the HUD; the arrows and Enter work it.
On a gamepad: the D-pad and A, X to attack, Y for the bag, Start to pause and B to go back.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hud_art import backdrop, picture
from hud_tree import BAG_SLOTS, BOLD, GOLD, INK, tree
from models import sword

import pxengine as px

SKILLS = [  # icon, name, damage (or healing, below zero), mana, seconds to cool down, colour
    ("sword", "Slash", 90, 0, 1.2, "#ffffff"),
    ("fire", "Fireball", 260, 30, 4, "#ffb347"),
    ("frost", "Frost Lance", 190, 20, 6, "#9fe4ff"),
    ("bolt", "Thunder", 340, 40, 9, "#ffe96b"),
    ("nova", "Void Nova", 620, 70, 15, "#d9a6ff"),
    ("heal", "Mend", -320, 35, 8, "#8cf59a"),
]
ITEMS = [  # icon, name, count, what it does
    ("sword", "Dawnbreaker", 1, "+42 attack. Still warm from the forge."),
    ("shield", "Warden's Aegis", 1, "+30 armour. Blocks one blow in five."),
    ("potion", "Healing Draught", 12, "Restores 250 health."),
    ("ether", "Moonwater", 5, "Restores 80 mana."),
    ("ring", "Ring of Embers", 1, "Your fire burns a tenth hotter."),
    ("scroll", "Scroll of Return", 3, "Takes you back to the last inn."),
    ("gem", "Dusk Amethyst", 27, "Any jeweller will pay well for it."),
    ("key", "Forge Key", 1, "It opens something below the mountain."),
]
CHATTER = [
    ("Bram", "Stay out of the fire this time!"),
    ("Ольга", "Иду с юга, держитесь!"),
    ("Yuki", "回復は任せて！"),
    ("Layla", "أنا قادمة، انتظروني"),
    ("Νίκος", "Προσοχή στα χέρια του!"),
    ("Arjun", "मैं तैयार हूँ"),
    ("Mira", "nice hit 🔥🐉"),
]
BLOWS = {"Story": 25, "Normal": 70, "Heroic": 150}


def tooltip(title: str, text: str) -> list[px.PxSpan | str]:
    return [px.PxSpan(title, bold=True, color=GOLD), f"\n{text}"]


@dataclass
class Gauge:
    """A number, and the bar that shows it. A pale trail lingers over what was just lost."""

    node: Any
    most: float
    value: float

    def __post_init__(self) -> None:
        self.fill, self.trail, self.label = map(self.node.find, ("fill", "trail", "value"))
        self.trail.fill_amount = 0
        self.change(0)

    def change(self, amount: float) -> None:
        self.value = min(max(self.value + amount, 0), self.most)
        self.fill.fill_amount = share = self.value / self.most
        self.label.text = f"{self.value:,.0f} / {self.most:,.0f}"
        if amount < 0:
            self.trail.fill_amount = max(self.trail.fill_amount, min(share - amount / self.most, 1))
            self.trail.tween(0.5, delay=0.25, fill_amount=share, ease="out_quad")


@dataclass
class Cooldown:
    """A skill's wait, and the sweep and timer that show it."""

    node: Any
    seconds: float
    left: float = 0

    def __post_init__(self) -> None:
        self.fill, self.label = self.node.find("sweep"), self.node.find("timer")
        self.run(0)

    def run(self, dt: float) -> None:
        self.left = max(self.left - dt, 0)
        self.fill.fill_amount = self.left / self.seconds
        self.label.text = f"{self.left:.1f}" if self.left else ""


class Bag:
    """Items move by drag and drop; or, for keys and gamepads, by choosing one slot and then another."""

    def __init__(self, panel: Any) -> None:
        self.models: dict[str, px.PxMeshView] = {}  # by icon: what is shown in its place
        self.slots, self.chosen = [panel.find(f"item{index}") for index in range(BAG_SLOTS)], None
        for slot, item in zip(self.slots, ITEMS + [None] * BAG_SLOTS, strict=False):
            self.put(slot, item)
            slot.on_click = partial(self.choose, slot)
            slot.on("drag_start", self.lift)
            slot.on("drag_end", lambda event: self.put(event.node, event.node.data))
            slot.on("drop", lambda event: self.swap(event.payload, event.node))

    def put(self, slot: Any, item: Any) -> None:
        icon, name, count, text = item or (None, "", 0, "")
        slot.data, slot.drag_payload, slot.tooltip = item, item and slot, item and tooltip(name, text)
        slot.find("icon").image, slot.find("icon").opacity = icon and picture(icon), bool(item)
        if model := self.models.get(icon or ""):
            slot.find("icon").image = None
            slot.find("icon").add(model)
        slot.find("count").text = str(count) if count > 1 else ""

    def show_model(self, icon: str, mesh: px.PxMesh) -> None:
        """Have an item turn in its slot."""
        self.models[icon] = view = px.PxMeshView(mesh, dock="fill", margin=-5, roll=-45, pitch=10, zoom=1.25, yaw=20)
        view.tween(4, yaw=380, loop=True)
        for slot in self.slots:
            self.put(slot, slot.data)

    def lift(self, event: Any) -> None:
        if event.payload is not None:
            event.ghost = px.PxImageNode(picture(event.node.data[0]), size=(56, 56), pivot=(0.5, 0.5))
            event.node.find("icon").opacity = 0.25

    def swap(self, one: Any, other: Any) -> bool:
        first, second = one.data, other.data
        self.put(one, second)
        self.put(other, first)
        return True

    def choose(self, slot: Any) -> None:
        if self.chosen is not None:
            self.swap(self.chosen, slot)
            self.chosen.style, self.chosen = "slot", None
        elif slot.data is not None:
            slot.style, self.chosen = "chosen", slot


class Game:
    """Brings the tree to life. Each of `gauges` and `cooldowns` has a `fill` and a `label`: what changes in a frame."""

    def __init__(self, canvas: px.PxCanvas2D, on_quit: Callable[[], None] | None = None) -> None:
        self.canvas, self.dice = canvas, random.Random(4)
        find = self.find
        self.play, self.golem, self.pause = find("play"), find("golem"), find("pause")
        find("backdrop").image, find("portrait").image = backdrop(), picture("hero", 168)
        self.golem.image = picture("golem", 384)
        self.golem.tween(1.6, scale=(1.02, 0.98), loop=True, yoyo=True, ease="in_out_sine")

        self.health, self.mana = Gauge(find("health"), 1240, 980), Gauge(find("mana"), 300, 260)
        self.boss, self.experience = Gauge(find("boss"), 6000, 4700), Gauge(find("experience"), 5000, 3150)
        self.gauges = [self.health, self.mana, self.boss, self.experience]
        self.cooldowns = [Cooldown(find(f"skill{index}"), skill[4]) for index, skill in enumerate(SKILLS)]
        for index, (icon, name, damage, mana, seconds, _) in enumerate(SKILLS):
            button, effect = self.cooldowns[index].node, f"{abs(damage)} {'damage' if damage > 0 else 'health'}"
            button.find("icon").image, button.on_click = picture(icon), partial(self.cast, index)
            button.tooltip = tooltip(name, f"{effect} for {mana} mana, every {seconds} s.")
        self.bag, self.wins, self.level = Bag(find("bag")), 0, 17
        self.show_progress()

        self.chatter = [line for line in CHATTER if not px.PxTextBlock(line[1], system_fallback=True).missing]
        find("chat").append("You enter the Ashen Vale.", color=GOLD)
        for line in self.chatter:
            self.say(*line)
        find("say").on_submit = self.send

        find("open_bag").on_click, find("open_menu").on_click = self.toggle_bag, self.toggle_pause
        find("resume").on_click, find("quit").on_click = self.toggle_pause, on_quit
        find("hud_opacity").on_change = partial(setattr, find("hud"), "opacity")
        self.pause.on("cancel", lambda event: self.toggle_pause())
        self.pause.on("key_down", lambda event: event.key == "gamepad_start" and self.toggle_pause())
        canvas.root.on("key_down", self.shortcut)
        canvas.root.on("cancel", self.go_back)

        self.every(2.3, self.strike_back)
        self.every(0.7, lambda: self.cast(self.dice.randrange(len(SKILLS))) if find("auto").checked else None)
        self.every(9, lambda: self.say(*self.dice.choice(self.chatter)))

    def find(self, name: str) -> Any:
        return self.canvas.find(name)

    def every(self, seconds: float, action: Callable[[], object]) -> None:
        """A tween of nothing is a timer, and it stops while the game is paused."""
        self.play.tween(seconds, on_end=action).then(duration=0, on_end=lambda: self.every(seconds, action))

    def update(self, dt: float) -> None:
        dt *= self.play.time_scale
        self.health.change(12 * dt)
        self.mana.change(16 * dt)
        for cooldown in self.cooldowns:
            cooldown.run(dt)

    def shortcut(self, event: Any) -> bool:
        actions: dict[str, Callable[[], object]] = {str(i + 1): partial(self.cast, i) for i in range(len(SKILLS))}
        actions |= {"i": self.toggle_bag, "t": self.find("say").focus, "gamepad_x": actions["1"]}
        actions |= {"gamepad_y": self.toggle_bag, "gamepad_start": self.toggle_pause}
        if event.key in actions:
            actions[event.key]()
        return event.key in actions

    def go_back(self, event: Any) -> bool:
        if event.source == "gamepad":
            self.canvas.input.focused = None
            return True
        return self.toggle_pause()

    def toggle_bag(self) -> None:
        panel = self.find("bag")
        panel.visible = not panel.visible
        if panel.visible:
            panel.x = 40
            panel.tween(0.25, x=0, ease="out_cubic")
            self.bag.slots[0].focus()

    def toggle_pause(self) -> bool:
        if self.pause.visible:
            self.play.time_scale = 1
            self.canvas.input.close_modal(self.pause)
        else:
            self.play.time_scale, self.pause.opacity, self.find("card").scale = 0, 0, 0.85
            self.canvas.input.open_modal(self.pause)
            self.pause.tween(0.15, opacity=1)
            self.find("card").tween(0.3, scale=1, ease="out_back")
        return True

    def cast(self, index: int) -> None:
        (_, _, damage, mana, seconds, color), cooldown = SKILLS[index], self.cooldowns[index]
        if cooldown.left or self.mana.value < mana:
            return
        cooldown.left, critical = seconds, self.dice.random() < 0.25
        amount = round(damage * self.dice.uniform(0.85, 1.15) * (1 + critical))
        self.mana.change(-mana)
        if amount < 0:
            self.health.change(-amount)
            self.pop(f"+{-amount}", color, self.health.node, 26, (1.25, 1.8))
            return
        self.boss.change(-amount)
        spot = self.dice.uniform(0, 1), self.dice.uniform(0, 0.5)
        self.pop(f"{amount}{'!' * critical}", color, self.golem, 58 if critical else 38, spot)
        self.golem.color, self.golem.x = "#ffb0a0", 10
        self.golem.tween(0.3, color="white", x=0, ease="out_quad")
        if self.boss.value == 0:
            self.win()

    def strike_back(self) -> None:
        amount = round(BLOWS[self.find("difficulty").value] * self.dice.uniform(0.7, 1.3))
        self.health.change(-amount)
        self.pop(f"-{amount}", "#ff7a7a", self.health.node, 26, (1.15, 1.8))
        if self.health.value == 0:
            self.find("chat").append("You fall, and Yuki raises you.", color=GOLD)
            self.health.change(self.health.most)

    def pop(self, text: str, color: str, over: Any, size: float, anchor: tuple[float, float]) -> None:
        """A damage number."""
        if self.find("numbers").checked:
            label = px.PxTextNode(text, font=BOLD, font_size=size, color="white", gradient=color, outline_color=INK,
                                  outline_width=size / 13, anchor=anchor, pivot=(0.5, 0.5), scale=0.3)  # fmt: skip
            over.add(label).tween(1.3, y=-1.5 * size, ease="out_quad", on_end=label.destroy)
            label.tween(0.25, scale=1, ease="out_back").then(duration=0.35, delay=0.7, opacity=0)

    def win(self) -> None:
        self.wins += 1
        self.boss.change(self.boss.most)
        self.experience.change(1200)
        if self.experience.value == self.experience.most:
            self.experience.change(-self.experience.most)
            self.level += 1
        self.find("chat").append("The Warden crumbles, and another wakes. You find 350 gold.", color=GOLD)
        self.show_progress()

    def show_progress(self) -> None:
        self.find("level").text, self.find("gold").text = str(self.level), f"{2480 + 350 * self.wins:,} gold"
        self.find("goal").text = f"Ember Wardens felled: {min(self.wins, 3)} of 3"

    def say(self, who: str, text: str, color: str = "#8fd0ff") -> None:
        self.find("chat").append([px.PxSpan(f"{who}: ", color=color, bold=True), text])

    def send(self, text: str) -> None:
        if text.strip():
            self.say("Aria", text, "#8cf59a")
        self.find("say").text, self.canvas.input.focused = "", None


def stage(scene: bool = False) -> px.PxCanvas2D:
    """A canvas with the static tree on it, from Python or from the scene file."""
    canvas = px.PxCanvas2D(1280, 720, reference_size=(1280, 720))
    canvas.root.add(px.load_scene(Path(__file__).with_suffix(".toml")) if scene else tree())
    return canvas


def build(scene: bool = False) -> tuple[px.PxCanvas2D, Callable[[float], None]]:
    game = Game(stage(scene))
    game.bag.show_model("sword", sword())
    return game.canvas, game.update


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scene", action="store_true", help="take the nodes from hud.toml, and follow edits to it")
    scene = parser.parse_args().scene
    app = px.PxApp(stage(scene), "pxengine HUD")
    app.canvas.split_draws = "auto"  # for machines with no GPU
    px.PxInspector(app.canvas)  # F12
    if scene:
        px.watch(app.canvas.root)
    game = Game(app.canvas, app.stop)
    game.bag.show_model("sword", sword())
    app.run(game.update)


if __name__ == "__main__":
    main()
