"""Tabs."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.nodes.containers import Children
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.button import PxButton
from pxengine.ui.widgets.checks import Labels, checked_labels, label_for, strings

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxTabsKeywords

_SHOULDERS = {"gamepad_leftshoulder": -1, "gamepad_rightshoulder": 1}


class Tab(PxButton):
    """The button of one page."""

    default_style, default_role = "tabs_tab", "tab"


class PxTabs(PxWidget, PxTextOptions):
    """Shows one of its children at a time, under a bar of their titles.

    Give it a dict of titles and pages, or children and `titles`. It sets each page's `visible`.
    """

    default_style, default_role, value_property = "tabs", "tablist", "index"

    on_change = PxProperty.callback("Called with the new `index` when the user turns to another page; or None.")

    def __init__(self, *pages: Children | Mapping[str, PxNode2D], **properties: Unpack[PxTabsKeywords]) -> None:
        if len(pages) == 1 and isinstance(pages[0], Mapping):
            for title, page in pages[0].items():
                if not isinstance(page, PxNode2D):
                    raise TypeError(f"the page {title!r} must be one node, such as a column, not {reprlib.repr(page)}")
            properties, pages = {"titles": list(pages[0]), **properties}, tuple(pages[0].values())
        super().__init__(*pages, **properties)  # type: ignore[arg-type, misc]

    def on_build(self) -> None:
        """Makes the bar, and the room for the pages."""
        self.__tabs: list[Tab] = []
        self.__pages: list[PxNode2D] = []
        self.__titles: dict[PxNode2D, str] = {}
        self.__spare: list[str] = []  # titles for pages still to come
        self.__labels: Labels = None
        self.__index = 0
        self.set_vertical(True)
        self.__bar = self.add_part(PxWidget(wrap=True, visible=False))
        self.set_content_area().align = "stretch"

    def on_style(self, style: PxStyle) -> None:
        """Styles the bar and the tabs."""
        self.paint_widget(self.__bar, "bar")
        for tab in self.__tabs:
            self.paint_widget(tab, "tab")

    @property
    def titles(self) -> tuple[str, ...]:
        """A title for each page; by default its `name`. Any that are left over go to pages added later."""
        return (*(self.__title(index) for index in range(len(self.__pages))), *self.__spare)

    @titles.setter
    def titles(self, value: Iterable[str]) -> None:
        titles, pages = strings("titles", value), self.__pages
        self.__titles, self.__spare = dict(zip(pages, titles, strict=False)), list(titles[len(pages) :])
        self.__show()

    @property
    def labels(self) -> Labels:
        """The text that shows for each title: a dict, or a function of the title. Without one, the title shows."""
        return self.__labels

    @labels.setter
    def labels(self, value: Labels) -> None:
        labels = checked_labels("labels", value)
        for title in self.titles:
            label_for(labels, title)  # it may raise
        self.__labels = labels
        self.__show()

    @property
    def index(self) -> int:
        """The place of the page that shows; one beyond the last means the last. Setting it calls no callback."""
        return min(self.__index, len(self.__pages) - 1) if self.__pages else self.__index

    @index.setter
    def index(self, value: int) -> None:
        if (value := check.integer("index", value, 0)) != self.__index:
            self.__index = value
            self.__show()

    def show_page(self, title: str) -> None:
        """Turn to the page with that title. This calls no callback."""
        if title not in (titles := self.titles):
            raise ValueError(f"there is no page {reprlib.repr(title)}{suggest(title, titles)}")
        self.index = titles.index(title)

    def focus_target(self) -> PxNode2D | None:
        """The tab of the page that shows."""
        return self.__tabs[self.index] if self.__tabs else None

    def described_value(self) -> Any:
        """The text of the tab of the page that shows, or None."""
        return self.__tabs[self.index].describe().name if self.__tabs else None

    def on_event(self, event: PxEvent) -> bool | None:
        """Turns the page on Ctrl-Tab and the shoulder buttons. A subclass that overrides this should call it."""
        if event.type != "key_down" or not self.__pages:
            return None
        key = self.unmirrored(event.key)
        step = (-1 if event.shift else 1) if key == "tab" and event.ctrl else _SHOULDERS.get(key)
        if step is not None:
            index = (self.index + step) % len(self.__pages)
            self.__tabs[index].focus()
            if not self.destroyed:
                self.__choose(index)
        return step is not None

    def on_content_change(self, child: PxNode2D, added: bool) -> None:
        """Gives each page a tab, and keeps to the page that shows."""
        shown = self.__pages[self.__index] if self.__index < len(self.__pages) else None
        self.__pages = pages = list(self.children)
        if not added:
            child.visible = True
            self.__titles.pop(child, None)
        elif self.__spare:
            self.__titles[child] = self.__spare.pop(0)
        if shown is not None:
            self.__index = max(pages.index(shown) if shown in pages else min(self.__index, len(pages) - 1), 0)
        while len(self.__tabs) > len(pages):
            self.__tabs.pop().destroy()
        while len(self.__tabs) < len(pages):
            self.__tabs.append(self.__bar.add(Tab(on_click=partial(self.__choose, len(self.__tabs)))))
            self.paint_widget(self.__tabs[-1], "tab")
        self.__bar.visible = bool(pages)
        self.__show()

    def __title(self, index: int) -> str:
        page = self.__pages[index]
        return self.__titles.get(page) or page.name or f"Tab {index + 1}"

    def __show(self) -> None:
        for index, (tab, page) in enumerate(zip(self.__tabs, self.__pages, strict=True)):
            tab.text, page.visible = label_for(self.__labels, self.__title(index)), index == self.index
            tab.set_state("checked", index == self.index)

    def __choose(self, index: int) -> None:
        if index != self.index:
            self.index = index
            self.report_change(self.on_change, index)
