"""Tabs."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.containers import tables as c
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.content import Content
from pxengine.ui.widgets.toggles import Checkable
from pxengine.ui.widgets.widget import PxWidget, callback, strings

_SHOULDERS = {"gamepad_leftshoulder": -1, "gamepad_rightshoulder": 1}


class Tab(Checkable):
    """The button of one page."""

    default_style = "tabs_tab"

    def __init__(self, owner: PxTabs) -> None:
        self._owner = owner
        super().__init__()

    def _activate(self) -> None:
        self._owner._choose(self._owner._tabs.index(self))


class PxTabs(PxWidget):
    """Shows one of its children at a time, under a bar of their titles.

    Give it a dict of titles and pages, or children and `titles`. It sets each page's `visible`.
    """

    default_style = "tabs"
    _KIND = c.COLUMN

    on_change = callback("Called with the new `index` when the user turns to another page; or None.")

    def __init__(self, *pages: Any, **properties: Any) -> None:
        if len(pages) == 1 and isinstance(pages[0], Mapping):
            for title, page in pages[0].items():
                if not isinstance(page, PxNode2D):
                    raise TypeError(f"the page {title!r} must be one node, such as a column, not {reprlib.repr(page)}")
            properties, pages = {"titles": list(pages[0]), **properties}, tuple(pages[0].values())
        super().__init__(*pages, **properties)

    def on_build(self) -> None:
        """Makes the bar, and the room for the pages."""
        self._tabs: list[Tab] = []
        self._pages: list[PxNode2D] = []
        self._titles: dict[PxNode2D, str] = {}
        self._spare: list[str] = []  # titles for pages still to come
        self._index = 0
        self._bar = self.add_part(PxWidget(wrap=True))
        self._host = self.add_part(Content(self._page_moved, size="grow", align="stretch"))

    def on_style(self, style: PxStyle) -> None:
        """Gives each page a tab, and shows the chosen one."""
        self._bar.style = self._part_name("bar")
        while len(self._tabs) > len(self._pages):
            self._tabs.pop().destroy()
        while len(self._tabs) < len(self._pages):
            self._tabs.append(self._bar.add(Tab(self)))
        self._bar.visible = bool(self._tabs)
        for index, (tab, page, title) in enumerate(zip(self._tabs, self._pages, self.titles, strict=False)):
            tab.text, tab.style = title, self._part_name("tab")
            tab.checked = page.visible = index == self.index
            self._lend_text(tab)

    def _space(self, style: PxStyle) -> None:
        self._space_out(self, style)

    @property
    def titles(self) -> tuple[str, ...]:
        """A title for each page; by default its `name`. Any that are left over go to pages added later."""
        known = (self._titles.get(page) or page.name or f"Tab {n}" for n, page in enumerate(self._pages, 1))
        return (*known, *self._spare)

    @titles.setter
    def titles(self, value: Iterable[str]) -> None:
        titles = strings("titles", value)
        self._titles, self._spare = dict(zip(self._pages, titles, strict=False)), list(titles[len(self._pages) :])
        self._refresh(animate=False)

    @property
    def index(self) -> int:
        """The place of the page that shows; one beyond the last means the last. Setting it calls no callback."""
        return min(self._index, len(self._pages) - 1) if self._pages else self._index

    @index.setter
    def index(self, value: int) -> None:
        if (value := check.integer("index", value, 0)) != self._index:
            self._index = value
            self._refresh()

    def focus(self) -> bool:
        """Give the focus to the tab of the page that shows, and say whether that worked."""
        return self._tabs[self.index].focus() if self._tabs else super().focus()

    def on_event(self, event: PxEvent) -> bool | None:
        """Turns the page on Ctrl-Tab and the shoulder buttons. A subclass that overrides this should call it."""
        if event.type != "key_down" or not self._pages:
            return None
        step = (-1 if event.shift else 1) if event.key == "tab" and event.ctrl else _SHOULDERS.get(event.key or "")
        if step is not None:
            index = (self.index + step) % len(self._pages)
            self._tabs[index].focus()
            if not self.destroyed:
                self._choose(index)
        return step is not None

    def _page_moved(self, page: PxNode2D, present: bool) -> None:
        shown = self._pages[self._index] if self._index < len(self._pages) else None
        self._pages = list(self._host.children)
        if not present:
            page.visible = True
            self._titles.pop(page, None)
        elif self._spare:
            self._titles[page] = self._spare.pop(0)
        if shown is not None:
            self._index = self._pages.index(shown) if shown in self._pages else min(self._index, len(self._pages) - 1)
            self._index = max(self._index, 0)
        self._refresh(animate=False)

    def _choose(self, index: int) -> None:
        if index != self.index:
            self.index = index
            if self.on_change is not None:
                self.on_change(index)
