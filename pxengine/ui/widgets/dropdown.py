"""The dropdown."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from typing import Any

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.nodes.events import PxEvent
from pxengine.nodes.text import PxTextNode
from pxengine.render.text_block import PxTextBlock
from pxengine.ui.scrolling.lists import PxVirtualList
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import CHEVRON, Mark, move
from pxengine.ui.widgets.button import Captioned, line_height
from pxengine.ui.widgets.choices import Choice
from pxengine.ui.widgets.content import Strut
from pxengine.ui.widgets.popup import EDGE, Popup, box_in
from pxengine.ui.widgets.widget import PxWidget

_MEASURED = 24  # the longest options, among which the widest is sought


class Item(Captioned):
    """A row of the open list. It is used for one option after another."""

    default_style = "dropdown_item"
    _marks: tuple[str, ...] = ()
    number = 0

    def on_build(self) -> None:
        super().on_build()
        self.interactive, self.cursor = True, "hand"
        self._label.width, self._label.wrap, self._label.ellipsis = "grow", False, True

    def _states(self) -> tuple[str, ...]:
        return self._marks


class Menu(PxWidget):
    """The open list. It holds the focus itself, and has nodes only for the rows in sight."""

    default_style = "dropdown_list"

    def __init__(self, owner: PxDropdown) -> None:
        self._owner, self._current = owner, owner.index or 0
        super().__init__(interactive=True, focusable=True, style=owner._part_name("list"))

    def on_build(self) -> None:
        self._ringed = None
        self.rows = self.add_part(PxVirtualList(len(self._owner.options), self._bind_item, create_row=Item))

    def _bind_item(self, item: Item, index: int) -> None:
        owner = self._owner
        if not owner.destroyed and index < len(owner.options):
            item.number, item.text, item.style = index, str(owner.options[index]) or " ", owner._part_name("item")
            item._marks = ("checked",) * (index == owner.index) + ("focused",) * (index == self._current)
            owner._lend_text(item)
            item._refresh(animate=False)

    def fit(self, width: float, most: float) -> None:
        """Be as wide as given, and as tall as the rows, within the style's height and `most`."""
        look, row = self._look(), self._owner._row_style()
        _, top, _, bottom = check.four("padding", look.padding)
        _, above, _, below = check.four("padding", row.padding)
        self.rows.row_height = each = line_height(row) + above + below
        wanted = each * self.rows.count + top + bottom
        self.size = (width, height := min(wanted, look.size.y or wanted, max(most, each + top + bottom)))
        self.rows.padding = (0, 0, (self.active_theme.style("scrollbar").size.x + 4) * (height < wanted), 0)

    def go_to(self, index: int, *, reveal: bool = True) -> None:
        before, self._current = self._current, min(max(index, 0), self.rows.count - 1)
        if before != self._current:
            self.rows.refresh(before)
            self.rows.refresh(self._current)
        if reveal:
            self.rows.scroll_to(self._current)

    def on_event(self, event: PxEvent) -> bool | None:
        item = event.target if isinstance(event.target, Item) else None
        if event.type == "cancel":
            self._owner.close()
            return True
        if event.type == "click" and (item is not None or event.button is None):
            index = self._current if item is None else item.number
            self._owner.close()
            self._owner._choose(index)
        elif event.type == "pointer_move" and item is not None:
            self.go_to(item.number, reveal=False)
        elif event.type == "text":
            self._seek(event.text.casefold())
            return True
        elif event.type == "key_down":
            page, far = max(int(self.local_size.y // self.rows.row_height), 1), self.rows.count
            steps = {"up": -1, "down": 1, "page_up": -page, "page_down": page, "home": -far, "end": far}
            if event.key in steps:
                self.go_to(self._current + steps[event.key])
                return True
        return None

    def _seek(self, start: str) -> None:
        """Go to the next option that starts so."""
        options = self._owner.options
        for step in range(1, len(options) + 1):
            if str(options[index := (self._current + step) % len(options)]).casefold().startswith(start):
                self.go_to(index)
                return


class PxDropdown(Choice):
    """Shows the chosen option, and opens a list of them all. The first is chosen unless there is a `placeholder`."""

    default_style = "dropdown"

    placeholder = Field("", check.string, "What shows while no option is chosen.")

    def __init__(self, options: Iterable[Any] = (), **properties: Any) -> None:
        super().__init__(options, **properties)
        if self.options and not (self.placeholder or "value" in properties or "index" in properties):
            self.index = 0

    def on_build(self) -> None:
        """Makes the text and the arrow."""
        self.interactive, self.focusable, self.cursor = True, True, "hand"
        self._strut = self.add_part(Strut())
        self._label = self.add_part(PxTextNode(dock="fill", valign="center", wrap=False, ellipsis=True))
        self._arrow = self.add_part(Mark(CHEVRON, dock="right"))
        self._popup: Popup | None = None
        self._measured: tuple[object, int] = (None, 0)

    def on_style(self, style: PxStyle) -> None:
        """Shows the value, and makes room for the widest option."""
        self.paint(self._arrow, arrow := self.part_style("mark"))
        left, _, right, _ = check.four("padding", style.padding)
        self._label.margin, self._arrow.margin = (left, 0, right + arrow.size.x + 2, 0), (0, 0, right, 0)
        self._label.text = self.placeholder if self.index is None else str(self.value)
        self.paint(self._label, style)
        if self.index is None:
            move(self._label, self._duration, color=style.placeholder_color)
        if (key := (style.font, style.font_size, self.placeholder)) != self._measured[0]:
            texts = (self.placeholder, *heapq.nlargest(_MEASURED, map(str, self.options), key=len))
            widest = max(PxTextBlock(text, font=style.font, font_size=style.font_size).width for text in texts)
            self._measured = key, math.ceil(widest)
        self._strut.ask_for(self._measured[1] + style.gap + arrow.size.x, line_height(style))

    @property
    def is_open(self) -> bool:
        """Whether the list shows."""
        return self._popup is not None and self._popup.canvas is self.canvas

    def open(self) -> None:
        """Show the list, if the dropdown has options and input can reach it."""
        canvas = self.canvas
        if canvas is None or self.is_open or not self.options or not canvas.input.px_events.reaches(self):
            return
        self.close()  # it may have been open on another canvas
        menu = Menu(self)
        self._popup = Popup(self, menu, self._place, self.close)
        self._place(self._popup)
        menu.rows.scroll_to(self.index or 0, "center")
        if duration := self._transition():
            menu.opacity = 0.0
            menu.tween(duration, opacity=1, ease="out_quad")
        canvas.input.open_modal(menu, light=True)

    def close(self) -> None:
        """Hide the list, and leave the value as it is."""
        popup, self._popup = self._popup, None
        if popup is not None:
            popup.destroy()

    def on_event(self, event: PxEvent) -> bool | None:
        """Opens the list on a click. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self:
            self.open()
        return None

    def _row_style(self) -> PxStyle:
        return self.active_theme._style_with(self._part_name("item"), (), self._text_overrides())

    def _place(self, popup: Popup) -> None:
        menu, (low, high) = popup.content, box_in(self, popup)
        if self.disabled or not isinstance(menu, Menu):
            self.close()
            return
        width, gap = self.local_size.x, menu._look().gap
        ends = popup.from_canvas(self.to_canvas((0, 0))), popup.from_canvas(self.to_canvas((1, 0)))
        menu.scale = scale = round(math.dist(*ends), 6) if 0.01 < math.dist(*ends) < 100 else 1.0  # as under a camera
        menu.fit(max(width, self._measured[1] + 40), (max(low.y, popup.local_size.y - high.y) - gap - EDGE) / scale)
        popup.put_beside(gap, centred=False, above=False)

    def _options_changed(self) -> None:
        self._measured = (None, 0)
        if self._built and self._index is None and self._choices and not self.placeholder:
            self._index = 0
        self.close()

    def _release(self) -> None:
        super()._release()
        self.close()
