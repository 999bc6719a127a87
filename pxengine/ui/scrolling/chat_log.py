"""The chat log."""

from __future__ import annotations

import reprlib
from collections import deque
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.color import checked as checked_color
from pxengine.kernel.flags import MAX_FONT_SIZE
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text, Verbatim, as_content
from pxengine.text.looks import Content
from pxengine.text.markup import escape
from pxengine.text.style import Fonts, font_chain
from pxengine.text.translation import PxMessage
from pxengine.ui.property import PxProperty
from pxengine.ui.scrolling.recycler import MAX_ROWS, Recycler
from pxengine.ui.scrolling.scroller import option
from pxengine.ui.theme.look import Look, Overrides, with_values
from pxengine.ui.theme.themed import PxTextOptions, theme_of

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxChatLogKeywords

_THEMED = "None, at first, leaves it to the theme."
_OVERLAPS = 8  # places to try, in the old messages, for where new ones begin


class _Message(NamedTuple):
    text: Content
    color: Rgba | None
    markup: bool | None  # None leaves it to the log


class Said(str):
    """A message as `messages` gives it. Put back in any log, it has its colour, and is markup only if it was."""

    color: Rgba | None
    markup: bool | None


def _message(name: str, text: Text, color: Rgba | None = None, markup: bool | None = None) -> _Message:
    if isinstance(text, Said):
        return _Message(str(text), color or text.color, text.markup if markup is None else markup)
    if isinstance(text, Verbatim):
        return _Message(str(text), color, False)
    return _Message(as_content(text, name), color, markup)


def _text_options(name: str, value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict of PxTextNode keywords, not {reprlib.repr(value)}")
    PxTextNode(**value).destroy()  # it checks them
    return MappingProxyType(dict(value))


class PxChatLog(Recycler, PxTextOptions):
    """Messages that wrap, newest last. It follows new ones unless the user has scrolled up."""

    font: PxProperty[Fonts] = option(None, font_chain, f"A font or a list of them; {_THEMED}", "px_restyle_text")
    font_size: PxProperty[float | None] = option(
        None,
        check.optional(partial(check.positive, high=MAX_FONT_SIZE)),
        f"The em in pixels; {_THEMED}",
        "px_restyle_text",
    )
    text_color: PxProperty[Color | None] = option(
        None, check.optional(checked_color), f"The colour of messages that have none; {_THEMED}", "px_restyle_text"
    )
    markup: PxProperty[bool] = option(
        False, check.flag, "Whether tags are obeyed, unless `append` says; False at first.", "px_rebind"
    )
    text_options: PxProperty[Mapping[str, Any]] = option(
        MappingProxyType({}), _text_options, "More `PxTextNode` keywords for messages.", "px_forget_rows"
    )
    max_messages: PxProperty[int | None] = option(
        1000,
        check.optional(partial(check.integer, low=1, high=MAX_ROWS)),
        "The oldest are dropped beyond this many; 1,000 at first, and None for no limit.",
        "px_trim",
    )

    px_overrides: Overrides = ()

    def __init__(self, messages: Iterable[Text] = (), **properties: Unpack[PxChatLogKeywords]) -> None:
        super().__init__(**properties, messages=messages)

    def px_prepare(self) -> None:
        super().px_prepare()
        self.__messages: deque[_Message] = deque()
        self.__style = self.px_look().style
        self.gap, self.padding, self.stick_to_end = 2, (8, 6, 14, 6), True

    @property
    def messages(self) -> tuple[Content, ...]:
        """Each message's text or spans, oldest first. Setting it replaces them; what was no markup stays none."""
        return tuple(map(self.__as_said, self.__messages))

    @messages.setter
    def messages(self, value: Iterable[Text]) -> None:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"messages must be a list of messages, not {reprlib.repr(value)}")
        wanted = [_message("each of messages", text) for text in value][-(self.max_messages or MAX_ROWS) :]
        old, new = list(map(self.__resolved, self.__messages)), list(map(self.__resolved, wanted))
        starts = (at for at, message in enumerate(old) if [message] == new[:1])
        gone = next((at for at in islice(starts, _OVERLAPS) if old[at:] == new[: len(old) - at]), None)
        if gone is None:
            self.clear()
        elif old == new:
            return
        else:  # it has only moved on, so the reader keeps their place
            self.__drop_first(gone)
        self.__messages.extend(wanted[len(self.__messages) :])
        self.px_trim()

    def append(self, text: Text, *, color: Color | None = None, markup: bool | None = None) -> None:
        """Add a message: a string, or spans. Tags in a string are obeyed only if `markup` is on, here or on the log."""
        tint = None if color is None else checked_color("color", color)
        self.__messages.append(_message("text", text, tint, None if markup is None else check.flag("markup", markup)))
        self.px_trim()

    def clear(self) -> None:
        """Remove every message."""
        self.__messages.clear()
        self.px_drop_first(self.px_heights.count)
        self.px_wanted, self.px_pinned = None, self.stick_to_end

    def px_saved_messages(self) -> tuple[tuple[Content, ...], bool]:
        """Messages that read the same under the log's own `markup`; and whether that lost any colours or tags."""
        every = [self.__resolved(message) for message in self.__messages]
        texts = (
            escape(text) if self.markup and not markup and isinstance(text, str) else text for text, _, markup in every
        )
        return tuple(texts), any(color is not None or (markup and not self.markup) for _, color, markup in every)

    def __resolved(self, message: _Message) -> _Message:
        return _Message(message.text, message.color, self.markup) if message.markup is None else message

    def __as_said(self, message: _Message) -> Content:
        if not isinstance(message.text, str) or isinstance(message.text, PxMessage):
            return message.text
        said = Said(message.text)
        said.color, said.markup = message.color, message.markup if self.markup else bool(message.markup)
        return said

    def px_trim(self) -> None:
        self.px_resize(len(self.__messages))
        if (excess := len(self.__messages) - (self.max_messages or MAX_ROWS)) > 0:
            self.__drop_first(excess)

    def __drop_first(self, count: int) -> None:
        for _ in range(count):
            self.__messages.popleft()
        self.px_drop_first(count)

    def px_look(self) -> Look:
        own = {"font": self.font, "font_size": self.font_size, "text_color": self.text_color}
        return theme_of(self).px_looks[PxChatLog, "label", None, (), with_values(self.px_overrides, own)]

    def px_override(self, values: Mapping[str, Any]) -> None:
        self.px_overrides = with_values(self.px_overrides, values)
        self.px_restyle_text()

    def px_restyle_text(self) -> None:
        old, self.__style = self.__style, (new := self.px_look().style)
        if (old.font, old.font_size, old.text_options) != (new.font, new.font_size, new.text_options):
            self.px_forget_rows()
        self.px_rebind()

    def px_theme_changed(self) -> None:
        super().px_theme_changed()
        self.px_restyle_text()

    def px_create(self) -> PxNode2D:
        style = self.__style
        return PxTextNode(
            **{"font": style.font, "font_size": style.font_size, **style.text_options, **self.text_options}
        )

    def px_fill(self, row: Any, index: int) -> None:
        text, tint, markup = self.__resolved(self.__messages[index])
        row.markup, row.text, row.color = markup, text, tint or self.__style.text_color
        row.interactive = markup or not isinstance(text, str)  # it may hold links

    def px_guess(self) -> float:
        return self.__style.font_size * 1.25
