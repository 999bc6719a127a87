"""What shows a buffer: its text, placeholder, selection and caret, scrolled to keep the caret in sight."""

from __future__ import annotations

import math
from typing import Any

from pxengine.core.color import Rgba
from pxengine.core.vector import Vec2
from pxengine.fonts.font import PxMsdfFont
from pxengine.kernel import geometry
from pxengine.kernel.locales import locale_of
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.style import DEFAULT_STYLE
from pxengine.ui.editing.buffer import Buffer
from pxengine.ui.editing.passages import Passages
from pxengine.ui.scrolling.scroller import Scroller
from pxengine.ui.theme import text_options
from pxengine.ui.theme.style import PxStyle

BLINK = 0.53  # seconds on, then as many off
CARET_WIDTH = 1.5
_BAR_WIDTH, _BAR_ROOM = 6.0, 12.0
_NOT_FOR_EDITING = ("ellipsis", "markup", "max_lines", "min_font_size", "valign", "wrap")  # they would hide letters
_BREAK_WIDTH = 0.3  # ems: how wide a selected empty line shows


class Caret(PxRectNode):
    """It blinks by unscaled time, so that a field works in a paused game. Hidden, it is never called."""

    __slots__ = ("_lit_for",)

    def show(self, shown: bool) -> None:
        self.visible, self.opacity, self._lit_for = shown, 1, 0.0
        self.px_set_ticking(shown)

    def px_tick(self, dt: float, rate: float) -> None:
        self._lit_for = (self._lit_for + dt) % (2 * BLINK)
        self.opacity = float(self._lit_for < BLINK)


class View(Scroller):
    """Indices here are the buffer's, and points are in the pixels of the text, which scrolls."""

    def __init__(self, buffer: Buffer) -> None:
        super().__init__(interactive=False, drag_to_scroll=False, bar_width=_BAR_WIDTH * buffer.multiline)
        self.buffer = buffer
        self._sizer = self.add(PxNode2D(size="grow"))
        self._page = self.insert(0, PxNode2D(dock="top-left", layout_direction="ltr"))
        self._marks = self._page.add(PxNode2D())
        self._boxes: list[PxRectNode] = []
        self._hint = self._page.add(PxTextNode(wrap=buffer.multiline, ellipsis=True))
        self._text = self._page.add(Passages(wrap=buffer.multiline))
        self._caret = self._page.add(Caret(visible=False))
        self.masked = self._active = self._follow = False
        self._shift = 0.0  # one line scrolls sideways from its start: below zero, if it reads from the right
        self._line_height = 0.0
        self._tint: Rgba = (0, 0, 0, 0)
        self._options: dict[str, Any] = {}  # those of the text that a style has set
        self._sought: int | None = None  # an index to scroll to
        self.composition, self._composition_caret = "", 0  # it shows in place of the selection
        self._marked, self._caret_at = (0, 0), 0  # the selection or the composition, and the caret, in the shown text

    def paint(self, text: Rgba, hint: Rgba, caret: Rgba, selection: Rgba) -> None:
        self._text.restyle(color=text)
        self._hint.color, self._caret.color, self._tint = hint, caret, selection
        for box in self._boxes:
            box.color = caret if self.composition else selection

    def typeset(self, placeholder: str, style: PxStyle) -> None:
        options = {name: value for name, value in style.text_options.items() if name not in _NOT_FOR_EDITING}
        look = {name: text_options.default(name) for name in self._options} | {"system_fallback": True} | options
        look |= {"font": style.font, "font_size": style.font_size}
        locale = locale_of(self)  # carets are found in the labels' own style, so that must say it all
        local = DEFAULT_STYLE.changed("align", options.get("align", "start"))
        local = local.changed("language", options.get("language"))
        local = local.localised(locale and locale.language, self.layout_mirrored)
        look |= {"align": local.align, "language": local.language}
        self._options = options
        self._text.restyle(**look)
        for name, value in {**look, "text": placeholder}.items():
            setattr(self._hint, name, value)
        self._line_height = self._font().metrics.line_height * style.font_size
        self._show_text()

    def prefer(self, width: float, lines: int, padding: float) -> float:
        """Set the size to have where nothing else decides it, and return the height."""
        least = 1.3 * self._hint.font_size if self._hint.font is None else 0.0  # as tall as a button's line
        bleed = 0.0 if self.buffer.multiline else padding  # tall scripts overflow their line, and must not be cut
        height = math.ceil(max(self._line_height + (lines - 1) * self._pitch(), least)) + 2 * bleed
        geometry.set_content_size(self._sizer, width, height)  # unlike a size, it yields to a smaller field
        self._sizer.min_height = 0.0 if self.buffer.multiline else height
        self.margin = 0, -bleed
        return height

    def refresh(self, active: bool) -> None:
        """The buffer has changed, or whether it is being edited has."""
        self._active = self._follow = active
        self._sought = None if active else self._sought
        self._caret.show(active and (self.buffer.anchor == self.buffer.caret or bool(self.composition)))
        self._show_text()

    def compose(self, text: str, caret: int = 0) -> None:
        """Show an input method's unfinished text from the next `refresh`. Indices and points ignore it."""
        self.composition, self._composition_caret = text, min(caret, len(text))

    def caret_ends(self) -> tuple[Vec2, Vec2]:
        """Its top and bottom, on the canvas."""
        layout.run(self)
        return self._caret.to_canvas((0, 0)), self._caret.to_canvas((0, self._caret.local_size.y))

    def _font(self) -> PxMsdfFont:
        fonts = self._hint.font or PxMsdfFont.default()
        return fonts if isinstance(fonts, PxMsdfFont) else fonts[0]

    def _pitch(self) -> float:
        return self._line_height * self._hint.line_spacing

    def scroll_to(self, index: int) -> None:
        self._sought, self._follow = index, False
        layout.request_settle(self)

    def _show_text(self) -> None:
        text, composed = self.buffer.text, self.composition
        if self.masked:
            dot = "•" if self._font().has("•") else "*"
            text, composed = dot * self.buffer.graphemes_before(len(text)), dot * len(composed)
        anchor, caret = self._shown(self.buffer.anchor), self._shown(self.buffer.caret)
        start, stop = self._marked = (anchor, caret) if anchor < caret else (caret, anchor)
        self._caret_at = caret
        if composed:
            text = text[:start] + composed + text[stop:]
            self._marked, self._caret_at = (start, start + len(composed)), start + self._composition_caret
        self._text.show(text, self._caret_at)
        self._hint.visible = not text
        layout.request_settle(self)

    def scroll_freely(self, offset: Any) -> None:
        """Scroll there, wherever the caret is."""
        self.scroll, self._follow, self._sought = offset, False, None

    def _block(self) -> Passages:
        layout.run(self)
        return self._text

    def _shown(self, index: int) -> int:
        return self.buffer.graphemes_before(index) if self.masked else index

    def _stored(self, index: int) -> int:
        return int(self.buffer.edges[index]) if self.masked else index

    def point(self, index: int) -> Vec2:
        """The top of a caret."""
        return self._block().index_to_point(self._shown(index))

    def holds(self, position: Vec2) -> bool:
        """Whether a canvas point is inside the view."""
        return all(0 <= at <= side for at, side in zip(self.from_canvas(position), self.local_size, strict=True))

    def index_at(self, position: Vec2) -> int:
        """The caret nearest to a canvas point."""
        return self._stored(self._block().point_to_index(self._text.from_canvas(position)))

    def character_at(self, position: Vec2) -> int:
        """The character under a canvas point, or the nearest one."""
        index, (x, y) = self.index_at(position), self._text.from_canvas(position)
        before = self.buffer.grapheme_from(index, False)
        boxes = self._block().selection_boxes(self._shown(before), self._shown(index), y, y)
        return before if any(0 <= x - left < width for left, _, width, _ in boxes) else index

    def moved(self, index: int, motion: str, x: float | None = None) -> int:
        """As `PxTextBlock.move_caret`."""
        return self._stored(self._block().move_caret(self._shown(index), motion, x))

    def runs_leftwards(self, start: int, stop: int) -> bool:
        """Whether the later of two carets lies on the left; across lines, whether the first line reads that way."""
        if self.point(start).y != self.point(stop).y:
            start, stop = self.moved(start, "home"), self.moved(start, "end")
        return self.point(stop).x < self.point(start).x

    def turn_page(self, index: int, step: int, x: float) -> int:
        """Scroll by the lines in sight, and give the caret that many lines away."""
        block, line = self._block(), self._pitch()
        distance = step * line * max(self.local_size.y // line, 1)
        y = self.point(index).y + self._line_height / 2 + distance
        self.px_scroll_by(Vec2(0.0, distance))
        if not 0 <= y < block.bottom:
            return 0 if step < 0 else len(self.buffer.text)
        return block.point_to_index((x, y))

    def px_settle(self) -> None:
        multiline, (width, height) = self.buffer.multiline, self.px_view_size()
        room = max(width - (_BAR_ROOM if multiline else CARET_WIDTH), 1.0)
        self._hint.size, text, line = (room, height), self._text, self._line_height
        bottom = text.stack(room)
        x, y = text.index_to_point(self._caret_at) if self._active else (0.0, 0.0)
        seek = y if self._follow else None  # the top of a line to bring into sight
        if self._sought is not None:
            seek = text.index_to_point(min(self._sought, len(text.text))).y
        self._follow, self._sought = False, None
        wanted, self.px_wanted = (self.px_wanted or self.px_offset).y, None
        if multiline:
            x = min(max(x, 0.0), room)  # spaces may hang past the end of a line
            limit = max(bottom - height, 0.0)
            top = wanted if seek is None else min(max(wanted, seek + line - height), seek)
            top = min(max(top, 0.0), limit)
            self.px_arrive(Vec2(0.0, top), Vec2(0.0, limit))
        else:
            left, right = text.ends() if self._active else (0.0, 0.0)
            low, high = min(left, x, 0.0), max(right, x, room) - room
            self._shift = min(max(min(max(self._shift, x - room), x), low), high)
            top = (line - height) / 2
        self._page.width = room
        self._page.position = self._shift + CARET_WIDTH if self.layout_mirrored else -self._shift, -top
        self._caret.position, self._caret.size = (x, y), (CARET_WIDTH, line)
        text.draw_between(top, top + height)
        if self._boxes or self._marked[0] != self._marked[1]:
            self._mark(top, top + height)

    def _mark(self, top: float, bottom: float) -> None:
        """Put a box behind each part of the selection that is in sight, or a line under a composition."""
        start, stop = self._marked
        found = self._text.selection_boxes(start, stop, top, bottom) if self._active and start != stop else []
        while len(self._boxes) > len(found):
            self._boxes.pop().destroy()
        while len(self._boxes) < len(found):
            self._boxes.append(self._marks.add(PxRectNode()))
        for node, (x, y, width, height) in zip(self._boxes, found, strict=True):
            thickness = max(self._hint.font_size // 16, 1.0) if self.composition else height
            node.position = x, y + height - thickness
            node.color = self._caret.color if self.composition else self._tint
            node.size = width or _BREAK_WIDTH * self._hint.font_size, thickness
