"""The virtual list and the chat log."""

from __future__ import annotations

import reprlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.color import checked as checked_color
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import MAX_FONT_SIZE, PxTextNode
from pxengine.text.content import Text, as_content
from pxengine.text.looks import Content
from pxengine.text.style import font_chain
from pxengine.ui.scrolling import settling
from pxengine.ui.scrolling.recycler import MAX_ROWS, Recycler
from pxengine.ui.scrolling.scroller import option
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import theme_of


class PxVirtualList(Recycler):
    """Scrolls any number of rows, of any heights, with only a screenful of nodes.

    `create_row()` makes a blank row, and `bind_row(row, index)` makes one show an item. Rows are used over and over.
    """

    __slots__ = ()

    create_row = option("create_row", check.function, "Returns a new row; `PxTextNode` at first.", "_forget_rows")
    bind_row = option("bind_row", check.optional(check.function), "Called as `bind_row(row, index)`.", "refresh")
    row_height = option(
        "row_height", check.length, "A guess at the height of rows not yet seen; 24 at first.", "_forget_heights"
    )

    def __init__(self, count: int = 0, bind_row: Callable[[Any, int], object] | None = None, **properties: Any) -> None:
        self.count = count
        if bind_row is not None:  # a subclass may define it as a method
            self.bind_row = bind_row
        super().__init__(**properties)

    def _prepare(self) -> None:
        super()._prepare()
        self._options |= {"create_row": PxTextNode, "bind_row": None, "row_height": 24.0}

    @property
    def count(self) -> int:
        """How many rows there are. Rows come and go at the end; call `refresh` if others have changed."""
        return self._heights.count

    @count.setter
    def count(self, value: int) -> None:
        if (value := check.integer("count", value, 0, MAX_ROWS)) != self.count:
            self._resize(value)

    def refresh(self, index: int | None = None) -> None:
        """Bind a row again, or all of them, because the items have changed."""
        self._stale.update(self._shown if index is None else [check.integer("index", index, 0)])
        settling.request(self)

    def row(self, index: int) -> PxNode2D | None:
        """The node that now shows an item, or None if it is out of sight."""
        layout.run()
        return self._shown.get(check.integer("index", index))

    def clear(self) -> None:
        """Remove every row."""
        self.count = 0

    def _create(self) -> PxNode2D:
        row = self.create_row()
        if not isinstance(row, PxNode2D):
            raise TypeError(f"create_row must return a node, not {reprlib.repr(row)}")
        if row.parent is not None:
            raise ValueError(f"create_row must return a new node each time, but {row!r} already has a parent")
        return row

    def _fill(self, row: Any, index: int) -> None:
        if self.bind_row is not None:
            self.bind_row(row, index)

    def _guess(self) -> float:
        return float(self.row_height)


def _text_options(name: str, value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict of PxTextNode keywords, not {reprlib.repr(value)}")
    PxTextNode(**value).destroy()  # it checks them
    return MappingProxyType(dict(value))


class PxChatLog(Recycler):
    """Messages that wrap, newest last. It follows new ones unless the user has scrolled up."""

    __slots__ = ("_look", "_messages")

    font = option(
        "font", font_chain, "A font or a list of them; None, at first, leaves it to the theme.", "_restyle_text"
    )
    font_size = option(
        "font_size",
        check.optional(partial(check.positive, high=MAX_FONT_SIZE)),
        "The em in pixels; None, at first, leaves it to the theme.",
        "_restyle_text",
    )
    text_color = option(
        "text_color",
        check.optional(checked_color),
        "The colour of messages that have none; None, at first, leaves it to the theme.",
        "_restyle_text",
    )
    markup = option("markup", check.flag, "Whether tags are obeyed, unless `append` says; False at first.", "_rebind")
    text_options = option(
        "text_options", _text_options, "More `PxTextNode` keywords for messages, such as an outline.", "_forget_rows"
    )
    max_messages = option(
        "max_messages",
        check.optional(partial(check.integer, low=1, high=MAX_ROWS)),
        "The oldest are dropped beyond this many; 1,000 at first, and None for no limit.",
        "_trim",
    )

    def __init__(self, messages: Iterable[Text] = (), **properties: Any) -> None:
        super().__init__(**properties, messages=messages)

    def _prepare(self) -> None:
        super()._prepare()
        self._messages: deque[tuple[Content, Rgba | None, bool | None]] = deque()
        self._options |= {"font": None, "font_size": None, "text_color": None, "markup": False, "max_messages": 1000}
        self._look = self._text_style()
        self._options["text_options"] = MappingProxyType({})
        self.gap, self.padding, self.stick_to_end = 2, (8, 6, 14, 6), True

    @property
    def messages(self) -> tuple[Content, ...]:
        """Each message's text or spans, oldest first. Setting it replaces them."""
        return tuple(message[0] for message in self._messages)

    @messages.setter
    def messages(self, value: Iterable[Text]) -> None:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"messages must be a list of messages, not {reprlib.repr(value)}")
        wanted = [(as_content(text, "each of messages"), None, None) for text in value]
        self.clear()
        self._messages.extend(wanted)
        self._trim()

    def append(self, text: Text, *, color: Color | None = None, markup: bool | None = None) -> None:
        """Add a message: a string, or spans. Tags in a string are obeyed only if `markup` is on, here or on the log."""
        tint = None if color is None else checked_color("color", color)
        self._messages.append((as_content(text), tint, None if markup is None else check.flag("markup", markup)))
        self._trim()

    def clear(self) -> None:
        """Remove every message."""
        self._messages.clear()
        self._drop_first(self._heights.count)
        self._wanted, self._pinned = None, self.stick_to_end

    def _trim(self) -> None:
        self._resize(len(self._messages))
        if (excess := len(self._messages) - (self.max_messages or MAX_ROWS)) > 0:
            for _ in range(excess):
                self._messages.popleft()
            self._drop_first(excess)

    def _text_style(self) -> PxStyle:
        given = {name: self._options[name] for name in ("font", "font_size", "text_color")}
        return theme_of(self)._style_with("label", (), {k: v for k, v in given.items() if v is not None})

    def _restyle_text(self) -> None:
        old, self._look = self._look, self._text_style()
        if (old.font, old.font_size) != (self._look.font, self._look.font_size):
            self._forget_rows()
        self._rebind()

    def _theme_changed(self) -> None:
        super()._theme_changed()
        self._restyle_text()

    def _rebind(self) -> None:
        self._stale.update(self._shown)
        settling.request(self)

    def _create(self) -> PxNode2D:
        return PxTextNode(**{"font": self._look.font, "font_size": self._look.font_size, **self.text_options})

    def _fill(self, row: Any, index: int) -> None:
        text, tint, markup = self._messages[index]
        markup = self.markup if markup is None else markup
        if markup != row.markup:
            row.markup = markup
        row.text, row.color = text, tint or self._look.text_color
        row.interactive = markup or not isinstance(text, str)  # it may hold links

    def _guess(self) -> float:
        return self._look.font_size * 1.25
