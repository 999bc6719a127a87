#!/usr/bin/env python3
"""A type specimen: scripts, emoji, rich text and effects, sharp at any size.

Drag or use the arrows to pan. The wheel, + and - zoom. Right-drag, Q and E rotate. R resets.
"""

import logging
from collections.abc import Callable
from logging.handlers import BufferingHandler
from typing import Any

import numpy as np

import pxengine as px

BACKGROUND, INK, DIM, GOLD, LINE = "#0e1019", "#eef0f8", "#8990ab", "#ffc857", "#2a2f47"
SCRIPTS = [
    ("Greek", "el", "Καλώς ήρθες, ταξιδιώτη"),
    ("Russian", "ru", "Привет, странник"),
    ("Arabic", "ar", "أهلاً بك أيها المسافر"),
    ("Hebrew", "he", "ברוך הבא, שחקן 1"),
    ("Hindi", "hi", "स्वागत है, यात्री"),
    ("Thai", "th", "ยินดีต้อนรับ นักเดินทาง"),
    ("Chinese", "zh-Hans", "欢迎你，远方的旅人"),
    ("Japanese", "ja", "ようこそ、旅の人"),
    ("Korean", "ko", "어서 오세요, 여행자님"),
    ("Emoji", "en", "🐉 🔥 💎 👋🏽 👩‍🚀 🇧🇷 🏳️‍🌈"),
]
ITEM = (
    "[size=24][b][color=#ffc857]Lantern of the Deep[/color][/b][/size]\n"
    "[i]It burns H[sub]2[/sub]O, and nobody knows why.[/i] Lights 40 m[sup]2[/sup] of cave, deals "
    "[color=#ff7a6b][b]+12 fire[/b][/color] damage and makes ghosts [shake]nervous[/shake]. "
    "[mark=#38407a]Binds when picked up.[/mark] Now [s]900[/s] [b]750[/b]\xa0[img=coin] at "
    "[url=shop][u][color=#6cc4ff]the ferryman’s stall[/color][/u][/url]."
)
STORY = "The lantern went out, and the river was suddenly very loud. Ahead, an oar knocked on wood."
EFFECTS: dict[str, dict[str, Any]] = {
    "Outline": {"color": BACKGROUND, "outline_width": 2, "outline_color": "#6cc4ff"},
    "Shadow": {"shadow_offset": (3, 4), "shadow_blur": 2, "shadow_color": "#7a4dff"},
    "Glow": {"color": "#e6fff9", "glow_radius": 6, "glow_color": "#19d9b0"},
    "Gradient": {"color": "#ffe27a", "gradient": "#ff4f6d"},
    "Wave": {"color": "#8fd3ff", "wave": 4},
    "Shake": {"color": "#ff7a6b", "shake": 1.5},
    "Rainbow": {"rainbow": 0.8},
    "Weight": {"weight": -1.6},
}


def coin() -> px.PxImage:
    y, x = np.mgrid[-1:1:96j, -1:1:96j]
    radius = np.hypot(x, y)
    shade = np.where((radius > 0.6) & (radius < 0.72), 0.72, 0.92 - 0.08 * y)
    return px.PxImage(
        np.dstack([255 * shade, 205 * shade, 80 * shade, np.clip((0.92 - radius) * 12e3, 0, 255)]).astype("u1")
    )


def section(sheet: px.PxNode2D, title: str, x: float, y: float, width: float) -> px.PxNode2D:
    rule = sheet.add(px.PxRectNode(position=(x, y), size=(width, 1), color=LINE))
    rule.add(px.PxTextNode(title.upper(), y=9, font_size=11, letter_spacing=2, color=GOLD))
    return rule


def build() -> tuple[px.PxCanvas2D, Callable[[float], None]]:
    canvas = px.PxCanvas2D(1280, 720, reference_size=(1280, 720))
    sheet = canvas.root.add(px.PxNode2D(name="sheet", dock="center", size=(1184, 660)))
    heavy = px.PxMsdfFont.default().styled(weight=800)
    sheet.add(px.PxTextNode("Sharp at any size.", y=-8, font=heavy, font_size=76, letter_spacing=-2.5,
                            color=INK, gradient="#8f9bff", gradient_angle=0))  # fmt: skip
    sheet.add(px.PxTextNode("Everything on this page is one draw call.\nZoom in as far as you like.", dock="top-right",
                            y=26, align="right", font_size=17, line_spacing=1.15, color=DIM))  # fmt: skip

    scripts = section(sheet, "Scripts", 0, 112, 370)
    for row, (name, language, words) in enumerate(SCRIPTS):
        line = scripts.add(px.PxNode2D(y=40 + 48 * row, size=(370, 44)))
        line.add(px.PxTextNode(name, dock="left", font_size=12, color=DIM))
        line.add(px.PxTextNode(words, dock="right", font_size=24, color=INK, language=language, system_fallback=True))

    rich = section(sheet, "Rich text", 418, 112, 380)
    rich.add(px.PxTextNode(ITEM, y=38, width=380, font_size=17, line_spacing=1.25, color="#c9cee2", markup=True,
                           images={"coin": coin()}))  # fmt: skip

    fitting = section(sheet, "Justified, cut, typed", 418, 308, 380)
    fitting.add(px.PxTextNode(f"{STORY} {STORY}", y=38, width=380, font_size=15, line_spacing=1.2, color="#c9cee2",
                              align="justify", max_lines=3))  # fmt: skip
    typed = fitting.add(px.PxTextNode(STORY, y=116, width=380, font=px.PxMsdfFont.pixel(), font_size=16,
                                      color="#7dedb4", reveal_speed=30))  # fmt: skip
    typed.reveal = 60

    sizes = section(sheet, "Sizes", 418, 518, 380)
    y = 34.0
    for size in (3, 6, 9, 13, 21):
        sizes.add(px.PxTextNode(f"{size} px  Five quiet wizards box a jelly", y=y, font_size=size, color=INK))
        y += size * 1.2 + 5

    effects = section(sheet, "Effects", 846, 112, 338)
    for row, (name, look) in enumerate(EFFECTS.items()):
        effects.add(px.PxTextNode(name, y=34 + 61 * row, font=heavy, font_size=46, **look))
        keyword = next(key for key in look if key != "color")
        effects.add(px.PxTextNode(f"{keyword}=", dock="top-right", y=58 + 61 * row, font_size=12, color=DIM))

    hint = "Drag to pan  ·  Wheel to zoom  ·  Right-drag or Q, E to rotate  ·  R to reset"
    canvas.root.add(px.PxTextNode(hint, dock="bottom-left", position=(48, -14), font_size=12, color=DIM))
    if lacks_glyphs(canvas):
        advice = "Boxes stand for scripts that no installed font has. The Noto fonts cover them all."
        canvas.root.add(px.PxTextNode(advice, name="advice", dock="bottom-right", position=(-48, -14), font_size=12,
                                      color=GOLD))  # fmt: skip

    def update(dt: float) -> None:
        if (typed.reveal or 0) > len(STORY) + 60:
            typed.reveal = 0

    return canvas, update


def lacks_glyphs(canvas: px.PxCanvas2D) -> bool:
    """Laying text out logs a warning if no font has one of its characters."""
    log, heard = logging.getLogger("pxengine"), BufferingHandler(1000)
    log.addHandler(heard)
    canvas.layout()
    log.removeHandler(heard)
    return any(record.levelno >= logging.WARNING for record in heard.buffer)


def steer(app: px.PxApp) -> Callable[[float], None]:
    """Let the mouse and keys move the sheet. Returns what applies the held keys each frame."""
    canvas, window = app.canvas, app.window
    sheet = canvas.root.children[0]
    from pyglet.window import key, mouse  # this needs OpenGL, so it waits until there is a window

    def move(grip: Any, to: Any, zoom: float = 1, turn: float = 0) -> None:
        """Zoom and turn the sheet, and bring the spot that was under `grip` to `to`."""
        spot = sheet.from_canvas(grip)
        sheet.scale = min(max(sheet.scale.x * zoom, 0.1), 500)
        sheet.rotation += turn
        sheet.position += (to - sheet.to_canvas(spot)) / canvas.root.scale.x

    def on_mouse_drag(x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if buttons & mouse.RIGHT:
            move(canvas.size / 2, canvas.size / 2, turn=dx / 4)
        else:
            move(canvas.from_window((x - dx, y - dy)), canvas.from_window((x, y)))

    def on_mouse_scroll(x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        move(canvas.from_window((x, y)), canvas.from_window((x, y)), zoom=1.2**scroll_y)

    def on_key_press(symbol: int, modifiers: int) -> None:
        if symbol == key.R:
            sheet.position, sheet.scale, sheet.rotation = (0, 0), 1, 0

    def update(dt: float) -> None:
        pan = 600 * dt * (held[key.LEFT] - held[key.RIGHT]), 600 * dt * (held[key.UP] - held[key.DOWN])
        zoom, turn = (held[key.EQUAL] or held[key.PLUS]) - held[key.MINUS], held[key.E] - held[key.Q]
        if any(pan) or zoom or turn:
            move(canvas.size / 2, canvas.size / 2 + pan, 4 ** (zoom * dt), 60 * turn * dt)

    held = key.KeyStateHandler()
    window.push_handlers(held)
    window.push_handlers(on_mouse_drag, on_mouse_scroll, on_key_press)
    return update


def main() -> None:
    canvas, animate = build()
    app = px.PxApp(canvas, "pxengine text", background=BACKGROUND)
    apply_keys = steer(app)

    def update(dt: float) -> None:
        apply_keys(dt)
        animate(dt)

    app.run(update)


if __name__ == "__main__":
    main()
