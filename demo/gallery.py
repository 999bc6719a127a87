#!/usr/bin/env python3
"""Every widget, as the camp menu of a role-playing game, in three themes that switch live.

Use the mouse; or Tab, the arrows, Enter and Escape; or a gamepad's D-pad, A and B.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import pxengine as px

THEMES = {"Dark": px.PxTheme.dark, "Light": px.PxTheme.light, "Pixel": px.PxTheme.pixel}
REGIONS = [
    f"{a}{b}" for a in ("Amber", "Black", "Frost", "Mist", "Raven", "Thorn") for b in ("fen", "hold", "moor", "vale")
]
CALLINGS = ["Warden", "Wayfinder", "Ember witch"]
QUESTS = {
    "The drowned bell": 0.8,
    "Wolves at the mill": 1,
    "A letter for Ione": 0.35,
    "Salt and silver": 0.6,
    "The ninth lantern": 0.1,
    "Under Ravenhold": 0.5,
    "Last ferry north": 0.2,
    "The glass orchard": 0.9,
    "Smoke on the moor": 0.45,
}
STORY = "Born by the ford below the mill, she has never once lost the way home."
NAMES = ["Bram", "Mira", "Osric", "Tamsin", "Yuki"]
TALK = [
    ("Bram", "Who has the first watch?"),
    ("Mira", "You do. I heard wolves by the mill."),
    ("Osric", "Then keep the fire high."),
]
RED, AMBER, GREEN, BLUE = "#d9485c", "#e09a12", "#35b57f", "#4a7bf0"
POTION = "...cccc... ....gg.... ....gg.... ...gllg... ..glwllg.. .glwllllg. .gllllllg. .gllllllg. ..gllllg.. ...gggg..."


def potion(liquid: tuple[int, int, int]) -> px.PxImage:
    inks = {"c": (176, 122, 72), "g": (150, 170, 205), "w": (255, 255, 255), "l": liquid}
    pixels = [[(*inks[ink], 255) if ink in inks else (0, 0, 0, 0) for ink in row] for row in POTION.split()]
    return px.PxImage(np.array(pixels, np.uint8), filter="nearest")


def setting(label: str, control: px.PxNode2D, *more: px.PxNode2D, **row: Any) -> px.PxRow:
    control.width = "grow"
    caption = px.PxLabel(label, style="caption", size=(96, 24), valign="center")
    return px.PxRow(caption, control, *more, **{"gap": 10, "align": "center", **row})


def card(title: str, *children: px.PxNode2D, **properties: Any) -> px.PxPanel:
    return px.PxPanel(px.PxLabel(title, style="heading", height=24), *children, align="stretch", **properties)


def column(*children: px.PxNode2D) -> px.PxColumn:
    return px.PxColumn(*children, size="grow", gap=16, align="stretch")


class Gallery:
    """The screen, and what its widgets do."""

    def __init__(self) -> None:
        self.canvas = px.PxCanvas2D(1280, 720, reference_size=(1280, 720))
        self.status = px.PxLabel("Welcome back to camp.", style="caption", name="status", width="grow")
        self.saved = px.PxToast("The journey is saved.", style="success", dock="top")
        self.book = self.atlas()
        middle = column(self.settings(), self.journal())
        body = px.PxRow(column(self.hero()), middle, self.vitals(), size="grow", gap=16)
        screen = px.PxPanel(self.header(), body, self.footer(), style="background", dock="fill", align="stretch")
        self.canvas.root.children = [screen, self.satchel(), self.book, self.farewell(), self.saved]

    def say(self, text: str) -> None:
        self.status.text = text

    def header(self) -> px.PxNode2D:
        def wear(name: str) -> None:
            self.canvas.theme = THEMES[name]()

        themes = px.PxRadioGroup(THEMES, value="Dark", vertical=False, gap=24, on_change=wear, name="theme")
        return px.PxRow(px.PxLabel("Emberfall", style="title", width="grow"), themes, align="center", height=40)

    def footer(self) -> px.PxNode2D:
        rest = {length: partial(self.say, f"Ione rests {length.lower()}.") for length in ("For an hour", "Until dawn")}
        menu = px.PxMenu(
            {"Save": px.PxMenuItem(self.saved.open, shortcut="ctrl+s"), "Load": None, "-": None, "Rest": rest}
        )
        camp = px.PxButton("Camp", style="flat", name="camp", children=[menu], on_click=lambda: menu.open(at=camp))
        self.canvas.root.on("key_down", menu.use_shortcut)
        return px.PxRow(
            self.status,
            camp,
            px.PxToggleButton("Atlas", style="flat").bind_value(self.book, "visible"),
            px.PxButton("Satchel", style="flat", name="open", on_click=lambda: self.window.open()),
            px.PxButton("Continue", disabled=True, tooltip="There is no saved journey yet."),
            px.PxButton("Abandon", style="danger", name="abandon", on_click=lambda: self.dialog.open()),
            px.PxButton("Set out", style="primary", name="start", on_click=lambda: self.say("The road is calling.")),
            gap=10,
            align="center",
        )

    def hero(self) -> px.PxNode2D:
        oaths = px.PxColumn(
            px.PxCheckbox("Travel light", checked=True, name="oath"),
            px.PxCheckbox("One life only", tooltip="Death ends the journey, and erases the save."),
            px.PxCheckbox("New journey plus", disabled=True),
            gap=8,
        )
        return card(
            "Hero",
            setting("Name", px.PxTextField("Ione Marsh", placeholder="Your name", name="name")),
            setting("Password", px.PxTextField(placeholder="For the guild hall", password=True)),
            setting("Homeland", px.PxDropdown(REGIONS, name="homeland", on_change=lambda v: self.say(f"From {v}."))),
            setting("Calling", px.PxRadioGroup(CALLINGS, index=1, name="calling"), align="start", margin=(0, 6)),
            setting("Oaths", oaths, align="start", margin=(0, 0, 0, 6)),
            px.PxTextArea(STORY, size="grow", name="story"),
            size="grow",
        )

    def level(self, label: str, value: int) -> px.PxNode2D:
        readout = px.PxLabel(str(value), width=36, align="right")
        slider = px.PxSlider(value, max=100, step=5, name=label.lower())
        slider.on_change = lambda value: setattr(readout, "text", str(value))
        slider.on_commit = lambda value: self.say(f"{label} is at {value}.")
        return setting(label, slider, readout)

    def settings(self) -> px.PxNode2D:
        pages = {
            "Sound": [
                self.level("Music", 70),
                self.level("Effects", 45),
                self.level("Voices", 85),
                px.PxSwitch("Subtitles", checked=True, name="subtitles"),
                px.PxSwitch("Mute when away"),
            ],
            "Picture": [
                setting("Quality", px.PxDropdown(["Low", "Medium", "High"], value="High")),
                self.level("Gamma", 50),
                setting("Frame cap", px.PxNumberField(60, min=30, max=240, step=10)),
                px.PxSwitch("Screen shake", checked=True),
            ],
            "Controls": [
                self.level("Aim speed", 60),
                setting("Jump", px.PxKeyButton("space")),
                px.PxRow(
                    px.PxColumn(px.PxCheckbox("Invert the camera"), px.PxSwitch("Rumble", disabled=True), gap=10),
                    px.PxStick(size=(84, 84), tooltip="Try the touch stick."),
                    justify="space-between",
                ),
            ],
        }
        tabs = px.PxTabs(
            {title: px.PxColumn(rows, gap=10, align="stretch") for title, rows in pages.items()}, name="tabs"
        )
        tabs.add(self.mixer())
        return card("Settings", tabs, height=296)

    def mixer(self) -> px.PxNode2D:
        bands = {"Bass": 0.7, "Low": 0.5, "Middle": 0.4, "High": 0.55, "Treble": 0.8}
        faders = [
            px.PxColumn(
                px.PxSlider(level, vertical=True, height=130), px.PxLabel(band, style="caption"), align="center"
            )
            for band, level in bands.items()
        ]
        return px.PxRow(faders, justify="space-around", name="Mixer")

    def atlas(self) -> px.PxWindow:
        """A table, a tree and a map."""
        towns = [(name, 900 + 7919 * at % 9000, at * 37 % 60 + 4) for at, name in enumerate(REGIONS)]
        figures = [px.PxTableColumn(title, align="right", format=",") for title in ("People", "Leagues")]
        beasts = {"Beasts": {"Wolves": ["Grey wolf", "Mill warg"], "Birds": ["Raven"]}, "Spirits": ["Bell wraith"]}
        places = [
            px.PxButton(name, position=(at % 6 * 150 + at * 53 % 40, at // 6 * 76 + at * 29 % 30), radius=99)
            for at, name in enumerate(REGIONS)
        ]
        pages = {
            "Towns": px.PxTable(["Town", *figures], towns, index=1, sorted_by="Town"),
            "Bestiary": px.PxTree(beasts, selected=("Beasts", "Wolves", "Mill warg")),
            "People": px.PxPlot([town[1] for town in towns[:8]], kind="bar", labels=REGIONS[:8]),
            "Map": px.PxZoomView(places, zoom=0.8, pan=(-16, -16)),
        }
        tabs = px.PxTabs(pages, size="grow")
        return px.PxWindow("Atlas", tabs, position=(380, 150), size=(520, 420), resizable=True, visible=False)

    def journal(self) -> px.PxNode2D:
        def quest(title: str, done: float) -> px.PxButton:
            bar = px.PxProgressBar(done, width=120, bar_color=GREEN if done == 1 else None)
            follow = partial(self.say, f"Following {title}.")
            return px.PxButton(title, style="flat", children=[bar], justify="space-between", on_click=follow)

        def rank(row: px.PxButton, index: int) -> None:
            hero = f"{NAMES[index % len(NAMES)]} of {REGIONS[index * 7 % len(REGIONS)]}"
            row.text, row.on_click = f"{index + 1:,}. {hero}", partial(self.say, f"You salute {hero}.")

        def talk(text: str) -> None:
            if text.strip():
                log.append([px.PxSpan("Ione: ", color=GREEN), text])
            entry.text = ""

        quests = [quest(title, done) for title, done in QUESTS.items()]
        blank, inset = partial(px.PxButton, style="flat", justify="start"), (6, 6, 20, 6)
        log = px.PxChatLog([[px.PxSpan(f"{who}: ", color=AMBER), text] for who, text in TALK], gap=6, name="talk")
        entry = px.PxTextField(placeholder="Say something", on_submit=talk, name="say")
        pages = {
            "Quests": px.PxScrollView(quests, padding=inset, align="stretch", name="quests"),
            "Heroes": px.PxVirtualList(100_000, rank, create_row=blank, padding=inset, name="heroes"),
            "Campfire": px.PxColumn(log, entry, size="grow", gap=8, align="stretch"),
        }
        return px.PxPanel(px.PxTabs(pages, size="grow", name="journal"), size="grow")

    def vitals(self) -> px.PxNode2D:
        self.health = px.PxProgressBar(64, max=120, text="64 / 120", bar_color=RED, name="health")
        self.mana = px.PxProgressBar(58, max=80, text="58 / 80", bar_color=BLUE)
        dials = [
            px.PxColumn(
                px.PxDial(part, text=f"{part:.0%}", bar_color=color),
                px.PxLabel(label, style="caption"),
                align="center",
                gap=6,
                width=100,
            )
            for label, part, color in (("Rested", 0.75, None), ("Fed", 0.4, AMBER), ("Warm", 0.9, GREEN))
        ]
        rows = setting("Health", self.health), setting("Mana", self.mana), setting("Level 12", px.PxProgressBar(0.3))
        rings = px.PxRow(dials, justify="center", align="center", gap=16, height="grow")
        return column(card("Vitals", *rows, rings, height=296))

    def satchel(self) -> px.PxNode2D:
        def drink(bar: px.PxProgressBar) -> None:
            bar.text = f"{(full := min(bar.value + 20, bar.max)):.0f} / {bar.max}"
            bar.tween(0.3, value=full, ease="out")

        self.window = px.PxWindow(
            "Satchel",
            px.PxLabel("Drag this window by its bar.", style="caption"),
            px.PxButton(
                "Healing draught",
                icon=potion((226, 68, 88)),
                tooltip="Restores 20 health.",
                on_click=lambda: drink(self.health),
                justify="start",
                name="draught",
            ),
            px.PxButton(
                "Moonwater",
                icon=potion((86, 140, 255)),
                tooltip="Restores 20 mana.",
                on_click=lambda: drink(self.mana),
                justify="start",
            ),
            px.PxPanel(px.PxLabel("Gold", width="grow"), px.PxLabel("1,450"), style="inset", vertical=False),
            dock="top-right",
            position=(-68, 404),
            width=312,
            align="stretch",
            name="satchel",
        )
        return self.window

    def farewell(self) -> px.PxNode2D:
        self.dialog = px.PxDialog(
            "Abandon the journey?",
            "Ione goes home, and all that she has found since the last camp is lost.",
            buttons=["Stay", "Abandon"],
            on_close=lambda button: self.say("Ione goes home." if button == "Abandon" else "Ione stays."),
            name="farewell",
        )
        return self.dialog


def build() -> tuple[px.PxCanvas2D, Callable[[float], None] | None]:
    return Gallery().canvas, None


def main() -> None:
    canvas, _ = build()
    canvas.split_draws = "auto"  # for machines with no GPU
    px.PxInspector(canvas)  # F12
    px.PxApp(canvas, title="pxengine: widget gallery").run()


if __name__ == "__main__":
    main()
