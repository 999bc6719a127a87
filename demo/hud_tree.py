"""The theme and the static tree of `hud.py`. Nothing here acts: the game finds these nodes by name."""

from typing import Any

import pxengine as px

GOLD, INK = "#f2c66d", "#0b0a18"
SKILL_SLOTS, BAG_SLOTS = 6, 16
OUTLINE: dict[str, Any] = {"outline_width": 1.5, "outline_color": INK}
BOLD = px.PxMsdfFont.default().styled(weight=700)
THEME = px.PxTheme(
    colors={
        "surface": "#14122aee", "popup": "#1d1a38", "control": "#2f2a55", "well": "#0b0a18d0", "track": "#38325f",
        "border": "#f2c66d40", "outline": "#8d7a58", "muted": "#a9a3c9", "accent": "#e0a840", "on_accent": "#1d1405",
        "focus": "#ffe9a3", "selection": "#e0a84060",
    },
    styles={
        "label_title": {"font": BOLD, "text_color": GOLD},
        "label_heading": {"font": BOLD, "text_color": GOLD},
        "label_number": {"extends": "label", "font": BOLD, "font_size": 12},
        "button_slot": {
            "extends": "button", "color": "#332c5c", "gradient": "#17142e", "padding": 0,
            "hovered": {"border_color": "$accent"},
        },
        "button_chosen": {"extends": "button_slot", "color": "#8a6a30", "border_color": "$focus"},
    },
)  # fmt: skip


def number(name: str | None, text: str = "", **properties: Any) -> px.PxLabel:
    """Docked, so that a new value moves nothing else."""
    return px.PxLabel(text, name=name, style="number", **OUTLINE, **properties)


def bar(name: str, light: str, dark: str, **properties: Any) -> px.PxRectNode:
    fill: dict[str, Any] = {"dock": "fill", "margin": 2, "radius": 4, "fill_mode": "horizontal"}
    parts = [
        px.PxRectNode(name="trail", color="#fff1c9", **fill),
        px.PxRectNode(name="fill", color=light, gradient=dark, **fill),
        number("value", dock="fill", align="center", valign="center", wrap=False),
    ]
    edge: dict[str, Any] = {"radius": 6, "border_width": 1, "border_color": "#f2c66d50"}
    return px.PxRectNode(name=name, color="#0b0a18d0", children=parts, **edge, **properties)


def slot(name: str, *parts: px.PxNode2D) -> px.PxButton:
    icon = px.PxImageNode(name="icon", dock="fill", margin=6)
    return px.PxButton(name=name, style="slot", size=(56, 56), children=[icon, *parts])


def skill(index: int) -> px.PxButton:
    return slot(
        f"skill{index}",
        px.PxRectNode(name="sweep", dock="fill", margin=1, radius=7, color="#06051ab8", fill_mode="radial",
                      fill_clockwise=False),
        number("timer", dock="fill", align="center", valign="center", wrap=False, font_size=18),
        number(None, str(index + 1), dock="top-left", margin=(5, 3), color=GOLD),
    )  # fmt: skip


def player() -> px.PxNode2D:
    ring: dict[str, Any] = {"radius": 999, "border_width": 2, "border_color": GOLD}
    level = px.PxRectNode(position=(58, 58), size=(28, 28), color=INK, **ring)
    level.add(number("level", dock="center", color=GOLD))
    parts = [
        px.PxRectNode(size=(84, 84), radius=999, color="#8a5a9c", gradient="#2b2456", shadow_blur=14),
        px.PxImageNode(name="portrait", size=(84, 84), **ring),
        px.PxLabel("Aria Thornwood", style="heading", position=(98, 4), **OUTLINE),
        bar("health", "#ff6f6f", "#b3183c", position=(96, 31), size=(230, 24)),
        bar("mana", "#6cbcff", "#2a4fd0", position=(96, 59), size=(190, 20)),
        level,
    ]
    return px.PxNode2D(dock="top-left", margin=20, children=parts)


def boss() -> px.PxNode2D:
    title = px.PxLabel("EMBER WARDEN", style="heading", letter_spacing=3, font_size=15, **OUTLINE)
    life = bar("boss", "#ffb347", "#d2401c", size=(380, 20))
    return px.PxColumn(title, life, dock="top", margin=26, gap=6, align="center")


def quest() -> px.PxNode2D:
    lines = [
        px.PxLabel("The Cold Forge", style="heading", font_size=15),
        px.PxLabel(name="goal", style="caption", width=200),
    ]
    return px.PxPanel(lines, dock="top-right", margin=20, width=271, gap=4, padding=(16, 12))


def bag() -> px.PxNode2D:
    gold = number("gold", width=110, align="right", font_size=14, color="#ffe9a3")
    heading = px.PxRow(px.PxLabel("Bag", style="heading"), gold, justify="space-between", align="center")
    slots = [slot(f"item{i}", number("count", dock="bottom-right", margin=(5, 3))) for i in range(BAG_SLOTS)]
    hint = px.PxLabel("Drag an item, or choose two slots.", style="caption")
    return px.PxPanel(heading, px.PxGrid(slots, columns=4, gap=5), hint, name="bag", dock="top-right", margin=20, y=80,
                      align="stretch")  # fmt: skip


def hotbar() -> px.PxNode2D:
    skills = px.PxRow([skill(i) for i in range(SKILL_SLOTS)], gap=6)
    experience = bar("experience", "#c79bff", "#6a35d0", height=18)
    return px.PxPanel(skills, experience, dock="bottom", margin=20, padding=10, gap=8, align="stretch")


def chat() -> px.PxNode2D:
    log = px.PxChatLog(name="chat", height=168, font_size=14, max_messages=200, radius=8, color="#0b0a1890",
                       text_options={"system_fallback": True, "line_spacing": 1.1})  # fmt: skip
    entry = px.PxTextField(name="say", placeholder="Press T to talk", max_length=200, font_size=14)
    return px.PxColumn(log, entry, dock="bottom-left", margin=20, width=370, gap=6, align="stretch")


def pause_menu() -> px.PxNode2D:
    def setting(label: str, control: px.PxNode2D) -> px.PxRow:
        return px.PxRow(px.PxLabel(label), control, height=36, justify="space-between", align="center")

    difficulty = px.PxDropdown(["Story", "Normal", "Heroic"], value="Normal", name="difficulty", width=180)
    card = px.PxPanel(
        px.PxLabel("PAUSED", style="title", letter_spacing=6, align="center"),
        px.PxButton("Resume", name="resume", style="primary", margin=(0, 8)),
        setting("Difficulty", difficulty),
        setting("HUD opacity", px.PxSlider(name="hud_opacity", value=1, min=0.4, max=1, step=0.05)),
        setting("Damage numbers", px.PxSwitch(name="numbers", checked=True)),
        setting("Auto-attack", px.PxSwitch(name="auto", checked=True)),
        px.PxButton("Quit", name="quit", margin=(0, 8, 0, 0)),
        name="card", dock="center", width=400, padding=28, gap=8, align="stretch", color="#17143099", backdrop_blur=14,
    )  # fmt: skip
    return px.PxRectNode(name="pause", dock="fill", color="#05040f58", visible=False, children=[card])


def tree() -> px.PxNode2D:
    """Pausing stops the time of `play`; the menu stands beside it, and so still moves."""
    world = [
        px.PxImageNode(name="backdrop", dock="fill", fit="cover"),
        px.PxRectNode(anchor=(0.53, 0.805), pivot=(0.5, 0.5), size=(210, 10), radius=999, color="#05040f",
                      shadow_blur=16, shadow_spread=6, shadow_color="#05040f"),
        px.PxParticleNode(name="embers", anchor=(0.53, 0.62), rate=14, lifetime=(2, 5), speed=(30, 90), spread=220,
                          gravity=(-8, -16), particle_size=(2, 4), spin=(-90, 90), blend="additive", seed=3,
                          color_over_life=["#ffe9a3", "#ff5a1f"], opacity_over_life=[0, 1, 1, 0]),
        px.PxImageNode(name="golem", anchor=(0.53, 0.82), pivot=(0.5, 1), size=(300, 300)),
    ]  # fmt: skip
    buttons = [px.PxButton("Bag (I)", name="open_bag"), px.PxButton("Menu (Esc)", name="open_menu")]
    corner = px.PxRow(buttons, dock="bottom-right", margin=20, gap=8)
    hud = px.PxNode2D(name="hud", dock="fill", children=[hotbar(), player(), boss(), quest(), bag(), chat(), corner])
    play = px.PxNode2D(name="play", dock="fill", children=[px.PxNode2D(name="world", dock="fill", children=world), hud])
    return px.PxNode2D(dock="fill", theme=THEME, children=[play, pause_menu()])
