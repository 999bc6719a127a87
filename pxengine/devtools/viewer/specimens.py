"""Cards that show a font, a theme or a sheet."""

from __future__ import annotations

import math
import statistics
import unicodedata
from typing import Any

import numpy as np

import pxengine as px
from pxengine.core.arrays import Array
from pxengine.fonts.baked_glyphs import BakedGlyphs

TEXT, DIM, LINE, CARD, CELL = "#e8ecf4", "#8b95a9", "#2b3242", "#181c26", "#202633"
_PANGRAM = "Sphinx of black quartz, judge my vow"
_WIDTH = 1040
_MAX_GLYPHS, _MAX_PAGES, _MAX_FRAMES, _MAX_CLIPS = 600, 8, 2000, 200
_MAX_BUTTONS = 24
_GLYPH_COLUMNS = 20
_FRAME_SIDE = 96


def _card(*children: px.PxNode2D) -> px.PxNode2D:
    return px.PxColumn(*children, padding=28, gap=14, color=CARD, radius=12, border_width=1, border_color=LINE)


def _heading(title: str, total: int = 0, most: int = 0) -> px.PxNode2D:
    text = f"{title}, the first {most:,} of {total:,}" if total > most else title
    return px.PxTextNode(text.upper(), font_size=12, letter_spacing=1, color=DIM, margin=(0, 8, 0, 0))


def on_checks(node: px.PxNode2D, size: tuple[float, float], square: float = 8) -> px.PxNode2D:
    """The node, over the squares that stand for transparency."""
    light, dark = (58, 64, 78, 255), (46, 51, 63, 255)
    squares = px.PxImage(np.array([[light, dark], [dark, light]], np.uint8), filter="nearest")
    repeat = size[0] / square / 2, size[1] / square / 2
    return px.PxImageNode(squares, size=size, uv_repeat=repeat, children=[node])


def characters(font: px.PxMsdfFont) -> list[str]:
    return [chr(code) for code in font.px_glyphs.lookup(np.arange(0x110000)).nonzero()[0].tolist()]


def pages(font: px.PxMsdfFont) -> list[Array]:
    """The pictures of a baked atlas; none for a font file."""
    return font.px_glyphs.baked.pages if isinstance(font.px_glyphs, BakedGlyphs) else []


def of_font(font: px.PxMsdfFont, held: list[str]) -> px.PxNode2D:
    visible = [
        char for char in held if unicodedata.category(char)[0] not in "CZM" or unicodedata.category(char) == "Co"
    ]
    letters = [char for char in visible if char.isalpha()] or visible
    spelled = (text for text in (_PANGRAM, _PANGRAM.upper()) if font.has(text.replace(" ", "")))
    sample = next(spelled, "".join(letters[:: max(1, len(letters) // 24)][:24]))
    pictures = pages(font)
    width = _WIDTH - 220 * bool(pictures)
    style: dict[str, Any] = {"font": font, "color": TEXT}
    sizes = px.PxColumn(gap=4, width=width)
    for size in (12, 16, 24, 32, 48):
        line = px.PxTextNode(sample, font_size=size, width=width - 32, max_lines=1, **style)
        sizes.add(px.PxRow(px.PxTextNode(str(size), font_size=11, color=DIM, width=32), line, align="center"))
    side = (_WIDTH + 4) // _GLYPH_COLUMNS - 4
    cells = px.PxGrid(columns=_GLYPH_COLUMNS, gap=4)
    for char in visible[:_MAX_GLYPHS]:
        glyph = px.PxTextNode(char, font_size=22, dock="center", y=-4, **style)
        code = px.PxTextNode(f"{ord(char):04X}", font_size=8, color=DIM, dock="bottom", margin=2)
        cells.add(px.PxRectNode(size=(side, side), color=CELL, radius=5, children=[glyph, code]))
    top = px.PxRow(sizes, gap=20)
    if pictures:
        top.add(_pages(pictures[:_MAX_PAGES]))
    title = px.PxTextNode(font.name, font_size=28, color=TEXT, width=_WIDTH, max_lines=1)
    return _card(title, top, _heading("Characters", len(visible), _MAX_GLYPHS), cells)


def _pages(pictures: list[Array]) -> px.PxNode2D:
    columns = math.ceil(math.sqrt(len(pictures)))
    grid, side = px.PxGrid(columns=columns, gap=4), 204 / columns - 4
    for page in pictures:
        height, width = page.shape[:2]
        size = width * side / max(width, height), height * side / max(width, height)
        grid.add(px.PxRectNode(size=size, color="black", children=[px.PxImageNode(page, size=size)]))
    return grid


def of_theme(theme: px.PxTheme) -> px.PxNode2D:
    buttons = [name.removeprefix("button_") for name in theme.style_names if name.startswith("button_")]
    row = [px.PxButton(name.title(), style=name) for name in buttons[:_MAX_BUTTONS]]
    choices = ["Easy", "Normal", "Hard"]
    controls = px.PxPanel(
        px.PxLabel(theme.name or "Theme", style="title"),
        px.PxRow(px.PxButton("Button"), *row, px.PxButton("Disabled", disabled=True), gap=8, wrap=True),
        px.PxRow(px.PxCheckbox("Checkbox", checked=True), px.PxSwitch("Switch", checked=True), gap=16),
        px.PxRadioGroup(choices, index=1, vertical=False),
        px.PxSlider(0.4, tooltip="A tooltip"),
        px.PxRow(px.PxProgressBar(0.7, text="70%", width="grow"), px.PxDial(0.7), gap=16, align="center"),
        px.PxTextField(placeholder="A text field"),
        px.PxDropdown(choices),
        width=440,
        align="stretch",
    )
    lines = px.PxScrollView(*(px.PxLabel(f"Line {n + 1}") for n in range(30)), height=150)
    tabs = px.PxTabs({"Scrolling": lines, "Text area": px.PxTextArea(_PANGRAM)}, width="grow")
    window = px.PxWindow("Window", tabs, width=300, draggable=False, closable=False, dock=None)
    return px.PxRow(controls, window, theme=theme, color=theme.colors["background"], padding=28, gap=20, radius=12)


def of_sheet(sheet: px.PxSpriteSheet) -> px.PxNode2D:
    usual = statistics.median(max(frame.size) for frame in sheet)
    zoom = max(1, _FRAME_SIDE // usual)  # whole, for pixel art

    def cell(name: str, image: px.PxImage, clip: px.PxClip | None = None) -> px.PxNode2D:
        scale = min(zoom, _FRAME_SIDE / max(image.size))
        size = image.width * scale, image.height * scale
        picture = px.PxImageNode(image if scale >= 1 else image.with_filter("linear"), size=size, fit="contain")
        if clip is not None:
            px.PxSpriteAnimator(picture, play=px.PxClip(clip.frames, clip.durations))
        short = name if len(name) <= 17 else f"{name[:6]}…{name[-10:]}"  # frames differ at the end of their names
        return px.PxColumn(
            px.PxStack(on_checks(picture, size), size=(_FRAME_SIDE, _FRAME_SIDE), align="center"),
            px.PxTextNode(short, font_size=11, color=TEXT, width=_FRAME_SIDE + 8, align="center", max_lines=1),
            px.PxTextNode(f"{image.width:g}×{image.height:g}", font_size=9, color=DIM),
            padding=8,
            gap=3,
            align="center",
            color=CELL,
            radius=6,
        )

    clips, slices = list(sheet.clips.items()), list(sheet.slices.items())
    groups = (
        ("Clips", clips, _MAX_CLIPS, lambda name, clip: cell(name, clip.frames[0], clip)),
        ("Frames", list(zip(sheet.names, sheet, strict=True)), _MAX_FRAMES, cell),
        ("Slices", slices, _MAX_CLIPS, cell),
    )
    columns = max(8, round(math.sqrt(2.2 * sum(min(len(items), most) for _, items, most, _ in groups))))
    card = _card()
    for title, items, most, make in groups:
        if items:
            card.add(_heading(title, len(items), most))
            cells = [make(*item) for item in items[:most]]
            card.add(px.PxGrid(*cells, columns=min(columns, len(cells)), gap=6))
    return card
