"""The dropdown."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.text import PxTextNode
from pxengine.render.text_block import PxTextBlock
from pxengine.ui.popup import PxPopup
from pxengine.ui.property import PxProperty
from pxengine.ui.scrolling.lists import PxVirtualList
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import words_in
from pxengine.ui.widgets.choices import Choice
from pxengine.ui.widgets.mark import CHEVRON, Mark

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxDropdownKeywords

_MEASURED = 24  # the longest options, among which the widest is sought
_WIDENING = (
    "direction", "features", "fonts", "images", "kerning", "language", "letter_spacing", "locale_fonts", "markup",
    "system_fallback",
)  # fmt: skip


class Item(PxWidget):
    """A row of the open list. It is used for one option after another, whose index is its `data`."""

    default_style, default_role = "dropdown_item", "option"

    def on_build(self) -> None:
        self.interactive, self.cursor, self.align = True, "hand", "center"
        self.label = self.add_part(PxTextNode(valign="center", width="grow", wrap=False, ellipsis=True))

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.label, style)
        self.label.min_height = style.line_height

    def restyle(self) -> None:
        """A row that is reused must not fade from its last option's look."""
        self.restyle_now()

    def described_text(self) -> Any:
        return self.label.text


class OptionList(PxWidget):
    """The open list. It holds the focus itself, and has nodes only for the rows in sight."""

    default_style, default_role = "dropdown_list", "listbox"

    def __init__(self, owner: PxDropdown, texts: list[Any]) -> None:
        self.owner, self.texts, self.current = owner, texts, owner.index or 0
        super().__init__(interactive=True, focusable=True)
        owner.paint_widget(self, "list")

    def on_build(self) -> None:
        self.set_focus_ring(None)
        self.rows = self.add_part(PxVirtualList(len(self.texts), self.bind_item, create_row=Item))

    def bind_item(self, item: Item, index: int) -> None:
        if not self.owner.destroyed:
            item.data, item.label.text = index, self.texts[index] or " "
            self.owner.paint_widget(item, "item")
            item.set_state("checked", index == self.owner.index)
            item.set_state("focused", index == self.current)

    def fit(self, width: float, most: float) -> None:
        """Be as wide as given, and as tall as the rows, within the style's height and `most`."""
        look, row = self.active_style, self.owner.find_style("item", ())
        _, top, _, bottom = check.four("padding", look.padding)
        _, above, _, below = check.four("padding", row.padding)
        self.rows.row_height = each = row.line_height + above + below
        wanted = each * self.rows.count + top + bottom
        self.size = (width, height := min(wanted, look.size.y or wanted, max(most, each + top + bottom)))
        self.rows.padding = (0, 0, (self.active_theme.style("scrollbar").size.x + 4) * (height < wanted), 0)

    def go_to(self, index: int, *, reveal: bool = True) -> None:
        before, self.current = self.current, min(max(index, 0), self.rows.count - 1)
        if before != self.current:
            self.rows.refresh(before)
            self.rows.refresh(self.current)
        if reveal:
            self.rows.scroll_to(self.current)

    def on_event(self, event: PxEvent) -> bool | None:
        item = event.target if isinstance(event.target, Item) else None
        if event.type == "cancel":
            self.owner.close()
            return True
        if event.type == "click" and (item is not None or event.button is None):
            index = self.current if item is None else item.data
            self.owner.close()
            self.owner.px_choose(index)
        elif event.type == "pointer_move" and item is not None:
            self.go_to(item.data, reveal=False)
        elif event.type == "text":
            self.seek(event.text.casefold())
            return True
        elif event.type == "key_down":
            page, far = max(int(self.local_size.y // self.rows.row_height), 1), self.rows.count
            steps = {"up": -1, "down": 1, "page_up": -page, "page_down": page, "home": -far, "end": far}
            if event.key in steps:
                self.go_to(self.current + steps[event.key])
                return True
        return None

    def seek(self, start: str) -> None:
        """Go to the next option that starts so."""
        for step in range(1, len(self.texts) + 1):
            index = (self.current + step) % len(self.texts)
            if words_in(self.localized(self.texts[index])).casefold().startswith(start):
                self.go_to(index)
                return


class PxDropdown(Choice):
    """Shows the chosen option, and opens a list of them all. The first is chosen unless there is a `placeholder`."""

    default_style, default_role = "dropdown", "combobox"

    placeholder = PxProperty(
        "", check.string, "What shows while no option is chosen.", changed=lambda self: self.px_show_choice()
    )

    __ready = False  # the keywords have been applied

    def __init__(self, options: Iterable[Any] = (), **properties: Unpack[PxDropdownKeywords]) -> None:
        super().__init__(options, **properties)
        self.__ready = True
        if self.options and not (self.placeholder or "value" in properties or "index" in properties):
            self.index = 0

    def on_build(self) -> None:
        """Makes the text and the arrow."""
        self.interactive, self.focusable, self.cursor = True, True, "hand"
        self.__label = self.add_part(PxTextNode(dock="fill", valign="center", wrap=False, ellipsis=True))
        self.__arrow = self.add_part(Mark(CHEVRON, dock="right"))
        self.__popup: PxPopup | None = None
        self.__texts: list[Any] = []
        self.__measured: tuple[object, int] = (None, 0)
        self.follow_locale()

    def on_style(self, style: PxStyle) -> None:
        """Paints the value, and makes room for the widest option."""
        self.paint(self.__arrow, arrow := self.part_style("mark"))
        left, _, right, _ = check.four("padding", style.padding)
        self.__label.margin, self.__arrow.margin = (left, 0, right + arrow.size.x + 2, 0), (0, 0, right, 0)
        self.paint(self.__label, style)
        if self.index is None:
            self.animate_part(self.__label, color=style.placeholder_color)
        locale = self.canvas and self.canvas.locale
        every = self.__texts if locale is None else list(map(self.localized, self.__texts))
        key = style.font, style.font_size, style.text_options, self.placeholder, locale and (locale, every)
        if key != self.__measured[0]:
            longest = heapq.nlargest(_MEASURED, every, key=lambda text: len(words_in(text)))
            texts = (self.localized(self.placeholder), *longest)
            options = {name: value for name, value in style.text_options.items() if name in _WIDENING}
            options["language"] = options.get("language") or locale
            blocks = (PxTextBlock(text, font=style.font, font_size=style.font_size, **options) for text in texts)
            self.__measured = key, math.ceil(max(block.width for block in blocks))
        self.set_natural_size(self.__measured[1] + style.gap + arrow.size.x, style.line_height)

    @property
    def is_open(self) -> bool:
        """Whether the list shows."""
        return self.__popup is not None and self.__popup.is_open

    def open(self) -> None:
        """Show the list, if the dropdown has options and input can reach it."""
        if self.is_open or not self.options or self.disabled:
            return
        self.close()  # it may have been open on another canvas
        options = OptionList(self, self.__texts)
        self.__popup = PxPopup(self, options, place=self.__place, on_close=options.destroy)
        if self.__popup.open(light=True):
            options.rows.scroll_to(self.index or 0, "center")
        else:
            options.destroy()

    def close(self) -> None:
        """Hide the list, and leave the value as it is."""
        popup, self.__popup = self.__popup, None
        if popup is not None:
            popup.close()

    def on_event(self, event: PxEvent) -> bool | None:
        """Opens the list on a click. A subclass that overrides this should call it."""
        if event.type == "click" and event.target is self:
            self.open()
        return None

    def __place(self, popup: PxPopup) -> None:
        options, (low, high), room = popup.content, popup.box_of(self), popup.room
        if self.disabled or not isinstance(options, OptionList):
            self.close()
            return
        gap, ends = options.active_style.gap, (popup.backdrop.from_canvas(self.to_canvas((x, 0))) for x in (0, 1))
        zoom = math.dist(*ends)  # as under a camera
        options.scale = scale = round(zoom, 6) if 0.01 < zoom < 100 else 1.0
        edge = (popup.backdrop.local_size.y - room.y) / 2
        width = min(max(self.local_size.x, self.__measured[1] + 40), room.x / scale)
        options.fit(width, (max(low.y, popup.backdrop.local_size.y - high.y) - gap - edge) / scale)
        popup.put_beside(gap=gap)

    def px_show_options(self, texts: list[Any]) -> None:
        self.__texts, self.__measured = texts, (None, 0)
        self.close()
        if self.__ready and self.index is None and texts and not self.placeholder:
            self.index = 0
        self.px_show_choice()

    def px_show_choice(self) -> None:
        self.__label.text = self.placeholder if self.index is None else self.__texts[self.index]
        self.restyle()
