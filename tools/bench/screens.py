"""Ordinary interface work, in pxengine and in Dear ImGui. compare.py times it.

Each workload's method builds its scene and returns the edit that one frame makes.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from itertools import cycle
from typing import Any

import pxengine as px
from bench.peers.imgui import ImGui
from bench.scenes import H, W

Edit = Callable[[], None]

COLUMNS, ROWS, EDITED_ROW = 4, 25, 31  # five widgets to a row
PURSES = ("Gold 7", "Gold 1,234,567")
KEYS = (*"hello", *[""] * 5)  # an empty one is Backspace
_WORDS = "we ride for the old keep at first light so pack rope and a lantern and tell no one at the inn"
PROSE = " ".join(random.Random(1).choices(_WORDS.split(), k=6000))[:20_000]
MIDDLE, PAGE = len(PROSE) // 2, (600, 600)


class PxScreens:
    def __init__(self, canvas: px.PxCanvas2D) -> None:
        self.canvas = canvas
        compact: dict[str, Any] = {"font_size": 11, "styles": {"button": {"padding": [6, 2]}}, "transition": 0}
        self.themes = cycle([px.PxTheme(base, **compact) for base in (px.PxTheme.dark(), px.PxTheme.light())])
        canvas.theme = next(self.themes)

    def table(self, cells: Callable[[int], list[px.PxNode2D]]) -> px.PxRow:
        rows = [px.PxRow(*cells(number), gap=4) for number in range(COLUMNS * ROWS)]
        columns = [px.PxColumn(*rows[first : first + ROWS], gap=1) for first in range(0, len(rows), ROWS)]
        return self.canvas.root.add(px.PxRow(*columns, gap=8))

    def widgets(self, number: int) -> list[px.PxNode2D]:
        controls = px.PxButton("Apply"), px.PxCheckbox("On"), px.PxSlider(0.4, width=50)
        return [px.PxLabel(f"Option {number}"), *controls, px.PxProgressBar(0.6, width=50)]

    def plain_nodes(self, number: int) -> list[px.PxNode2D]:
        labels = [px.PxTextNode(text, font_size=11) for text in (f"Option {number}", "Apply")]
        return [*labels, *(px.PxRectNode(size=(width, 12), color="#4a6cf0") for width in (12, 50, 50))]

    def rebuilding(self, cells: Callable[[int], list[px.PxNode2D]]) -> Edit:
        shown = [self.table(cells)]

        def edit() -> None:
            shown.pop().destroy()
            shown.append(self.table(cells))

        return edit

    def open(self) -> Edit:
        return self.rebuilding(self.widgets)

    def build(self) -> Edit:
        return self.rebuilding(self.plain_nodes)

    def edit(self) -> Edit:
        column, row = divmod(EDITED_ROW, ROWS)
        label, purses = self.table(self.widgets).children[column].children[row].children[0], cycle(PURSES)
        return lambda: setattr(label, "text", next(purses))

    def theme(self) -> Edit:
        self.table(self.widgets)
        return lambda: setattr(self.canvas, "theme", next(self.themes))

    def type(self) -> Edit:
        area, keys = self.canvas.root.add(px.PxTextArea(PROSE, size=PAGE)), cycle(KEYS)
        area.focus()
        area.selection = MIDDLE, MIDDLE

        def edit() -> None:
            if key := next(keys):
                self.canvas.input.text(key)
            else:
                self.canvas.input.key_down("backspace")
                self.canvas.input.key_up("backspace")

        return edit

    def key(self) -> Edit:
        label = self.canvas.root.add(px.PxTextNode(PROSE, width=PAGE[0], font_size=11))
        letters = random.Random(2)  # so that a cache of whole texts can't help

        def edit() -> None:
            at = MIDDLE + letters.randrange(1000)
            label.text = PROSE[:at] + letters.choice(_WORDS) + PROSE[at:] if label.text == PROSE else PROSE

        return edit


class ImGuiScreens:
    """It keeps no tree, so each frame lists every widget."""

    def __init__(self, peer: ImGui) -> None:
        self.im = peer.im
        io = self.im.get_io()
        io.font_default = io.fonts.add_font_default()  # its own small font, in which the screen fits as ours does
        io.config_input_trickle_event_queue = False
        self.names = [f"Option {number}" for number in range(COLUMNS * ROWS)]

    def frame(self, content: Edit) -> None:
        im = self.im
        im.backends.opengl3_new_frame()
        im.new_frame()
        im.set_next_window_pos((0, 0))
        im.set_next_window_size((W, H))
        im.begin("Settings")
        content()
        im.end()
        im.render()

    def table(self) -> None:
        im, bar = self.im, self.im.ImVec2(50, 0)
        for first in range(0, len(self.names), ROWS):
            im.begin_group()
            for number in range(first, first + ROWS):
                im.push_id(number)
                im.text(self.names[number])
                im.same_line()
                im.button("Apply")
                im.same_line()
                im.checkbox("On", False)
                im.same_line()
                im.set_next_item_width(50)
                im.slider_float("##slider", 0.4, 0, 1, "")
                im.same_line()
                im.progress_bar(0.6, bar, "")
                im.pop_id()
            im.end_group()
            im.same_line()

    def open(self) -> Edit:
        return lambda: self.frame(self.table)

    def edit(self) -> Edit:
        purses = cycle(PURSES)

        def edit() -> None:
            self.names[EDITED_ROW] = next(purses)
            self.frame(self.table)

        return edit

    def theme(self) -> Edit:
        themes = cycle((self.im.style_colors_light, self.im.style_colors_dark))

        def edit() -> None:
            next(themes)()
            self.frame(self.table)

        return edit

    def type(self) -> Edit:
        im, io, keys = self.im, self.im.get_io(), cycle(KEYS)
        self.text = PROSE

        def area() -> None:
            if im.is_window_appearing():
                im.set_keyboard_focus_here()
            _, self.text = im.input_text_multiline("##area", self.text, PAGE, im.InputTextFlags_.word_wrap)

        def edit() -> None:
            if key := next(keys):
                io.add_input_characters_utf8(key)
            else:
                io.add_key_event(im.Key.backspace, True)
                io.add_key_event(im.Key.backspace, False)
            self.frame(area)

        return edit
