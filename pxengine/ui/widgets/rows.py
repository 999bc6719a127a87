"""What a table and a tree share: rows, with nodes only for those in sight, of which one may be selected."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.ui.property import PxProperty
from pxengine.ui.scrolling.lists import PxVirtualList
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import words_in


def one_line(**properties: Any) -> PxTextNode:
    return PxTextNode(valign="center", wrap=False, ellipsis=True, **properties)


class Row(PxWidget):
    """It is used for one item after another, whose place among those shown is its `data`."""

    def on_build(self) -> None:
        self.interactive, self.align = True, "center"
        self.cells: list[PxTextNode] = []

    def on_style(self, style: PxStyle) -> None:
        for cell in self.cells:
            self.paint(cell, style)
            cell.min_height, cell.markup = style.line_height, False  # the words may be a player's

    def restyle(self) -> None:
        """A row that is reused must not fade from its last item's look."""
        self.restyle_now()

    def described_text(self) -> Any:
        return [words_in(cell.text) for cell in self.cells[:1]]  # as spans, which are never markup


class RowList(PxWidget, PxTextOptions):
    """One stop for the focus. A *place* is an index among the rows as they show."""

    value_property = "selected"

    on_select = PxProperty.callback("Called with `selected` when the user selects another; or None.")
    on_activate = PxProperty.callback("Called with `selected` on a double click, Enter, Space or A; or None.")

    __look: object = None  # that the rows have

    def on_build(self) -> None:
        """Makes the list."""
        self.set_vertical(True)
        self.size, self.align, self.interactive, self.focusable = "grow", "stretch", True, True
        self.px_list = self.add_part(PxVirtualList(0, self.__bind, create_row=self.px_new_row))
        self.__sizer = self.px_list.add(PxWidget())
        self.px_place: int | None = None
        self.watch_size(self.px_list)

    def on_style(self, style: PxStyle) -> None:
        """Styles the rows."""
        row = self.find_style("row", ())
        _, above, _, below = check.four("padding", row.padding)
        self.px_list.row_height = row.line_height + above + below
        self.__sizer.set_natural_size(*style.size)
        self.request_layout()
        if (look := (row, self.style)) != self.__look:
            self.__look = look
            self.px_list.refresh()

    def on_layout(self) -> None:
        """Keeps the rows clear of the scroll bar."""
        scrolls = self.px_list.count * self.px_list.row_height > self.px_list.local_size.y
        self.px_gutter = self.active_theme.style("scrollbar").size.x + 5 if scrolls else 0.0
        if check.four("padding", self.px_list.padding)[2] != self.px_gutter:
            self.px_list.padding = 0, 0, self.px_gutter, 0

    def px_new_row(self) -> Row:
        raise NotImplementedError

    def px_fill_row(self, row: Any, place: int) -> None:
        raise NotImplementedError

    def px_selected(self) -> Any:
        raise NotImplementedError

    def __bind(self, row: Row, place: int) -> None:
        row.data = place
        self.px_fill_row(row, place)
        self.paint_widget(row, "row")
        row.set_state("checked", place == self.px_place)

    def px_show(self, count: int, place: int | None) -> None:
        """The rows have changed."""
        self.px_list.count, self.px_place = count, place
        self.px_list.refresh()
        self.request_layout()

    def px_mark(self, place: int | None) -> None:
        for each in (self.px_place, place):
            if each is not None:
                self.px_list.refresh(each)
        self.px_place = place

    def px_choose(self, place: int) -> None:
        self.px_list.scroll_to(place)
        if place != self.px_place:
            self.px_mark(place)
            self.report_change(self.on_select, self.px_selected())

    def px_row_of(self, node: PxNode2D | None) -> Row | None:
        while node is not None and node is not self and not isinstance(node, Row):
            node = node.parent
        return node if isinstance(node, Row) else None

    def on_event(self, event: PxEvent) -> bool | None:
        """Selects and activates. A subclass that overrides this should call it."""
        row, kind = self.px_row_of(event.target), event.type
        if kind == "right_click" and event.button is None and self.px_place is not None:  # a menu belongs by its row
            self.px_list.scroll_to(self.px_place)
            chosen = self.px_list.row(self.px_place) or self
            event.position = chosen.to_canvas(chosen.local_size / 2)
        if kind in ("click", "right_click") and row is not None:
            self.px_choose(row.data)
        elif (kind == "double_click" and row is not None) or (kind == "click" and event.button is None):
            if self.px_place is not None and self.on_activate is not None:
                self.on_activate(self.px_selected())
        elif kind == "key_down" and event.target is self and not (event.ctrl or event.alt):
            return self.__step(event.key)
        return None

    def __step(self, key: str | None) -> bool:
        """An arrow that leads past an end moves the focus instead."""
        count, page = self.px_list.count, max(len(self.px_list.visible_range) - 2, 1)
        steps = {"up": -1, "down": 1, "page_up": -page, "page_down": page, "home": -count, "end": count}
        if key not in steps or not count:
            return False
        at = self.px_list.visible_range.start - 1 if self.px_place is None else self.px_place
        if key in ("up", "down") and not 0 <= at + steps[key] < count:
            return False
        self.px_choose(min(max(at + steps[key], 0), count - 1))
        return True
