"""The modal dialog."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.containers import PxColumn, PxRow
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text, as_content
from pxengine.ui.popup import PxPopup
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.button import PxButton
from pxengine.ui.widgets.checks import Labels, checked_labels, label_for, owner_for, same_texts, strings
from pxengine.ui.widgets.overflow import Overflow

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxDialogKeywords


class PxDialog(PxWidget, PxTextOptions):
    """A card over a dimmed screen, which keeps all input until one of its buttons, Escape or the gamepad's B closes it.

    It is hidden until `open`. Its children show between the text and the buttons, and scroll if the canvas is small.
    """

    default_style = default_role = "dialog"

    on_close = PxProperty.callback(
        "Called when the user closes it, with one of `buttons` or None if cancelled; or None."
    )

    def __init__(
        self,
        title: Text = "",
        text: Text = "",
        *,
        buttons: Iterable[str] = ("OK",),
        **properties: Unpack[PxDialogKeywords],
    ):
        super().__init__(title=title, text=text, labels=properties.pop("labels", None), buttons=buttons, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """Makes the title, the text, the room for children and the row of buttons."""
        self.set_vertical(True)
        self.__title = self.add_part(PxTextNode(valign="center"))
        self.__middle = self.add_part(PxColumn(size="grow", align="stretch"))
        self.__row = self.add_part(PxRow(justify="end", wrap=True))
        self.__label = self.__middle.add(PxTextNode(valign="center"))
        self.__body: PxColumn = self.set_content_area()
        self.__middle.add(self.__body)
        self.__body.align, self.__body.visible = "stretch", False
        self.__overflow = Overflow(self, self.__middle, 1)
        self.__buttons: list[PxButton] = []  # each has its id as its `data`
        self.__labels: Labels = None
        self.__popup: PxPopup | None = None
        self.__room: tuple[float, object] = (check.LIMIT, None)  # what the text was last wrapped for
        self.dock, self.align, self.visible, self.interactive = "center", "stretch", False, True

    def on_style(self, style: PxStyle) -> None:
        """Paints the title and the text, which wraps at the style's width."""
        self.paint(self.__label, style)
        self.paint(self.__title, title := self.part_style("title"))
        self.__label.min_height, self.__title.min_height = style.line_height, title.line_height
        self.__middle.gap, self.__body.gap, self.__row.gap = style.gap, style.gap, style.gap / 2
        left, _, right, _ = check.four("padding", style.padding)
        width = min(style.size.x, self.__room[0])
        inner = max(width - left - right, 0) if self.width == "fit" and self.max_width >= width else 0
        self.__title.width = self.__label.width = inner
        shared = {key: self.own_value(key) for key in ("markup", "fonts", "images", "language", "direction")}
        for button in self.__buttons:
            for key, value in shared.items():
                setattr(button, key, value)

    @property
    def title(self) -> Any:
        """The heading: a plain string, or spans."""
        return self.__title.text

    @title.setter
    def title(self, value: Text) -> None:
        self.__title.text, self.__title.visible = as_content(value, "title"), bool(value)

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self.__label.text

    @text.setter
    def text(self, value: Text) -> None:
        self.__label.text, self.__label.visible = value, bool(value)
        self.__middle.visible = self.__label.visible or self.__body.visible

    @property
    def buttons(self) -> tuple[str, ...]:
        """A string for each button, which shows as its label; `("OK",)` at first. The first is the primary one."""
        return tuple(button.data for button in self.__buttons)

    @buttons.setter
    def buttons(self, value: Iterable[str]) -> None:
        ids = strings("buttons", value)
        if not same_texts(self.buttons, ids):
            texts = [label_for(self.__labels, each) for each in ids]
            while self.__buttons:
                self.__buttons.pop().destroy()
            for each, text in zip(ids, texts, strict=True):
                style, answer = None if self.__buttons else "primary", partial(self.__answer, each)
                button = PxButton(text, style=style, min_width=84, on_click=answer, data=each)
                self.__buttons.append(self.__row.add(button))
            self.restyle()
        self.__row.visible = bool(ids)

    @property
    def labels(self) -> Labels:
        """The text that shows for each of `buttons`: a dict, or a function. Without one, the string itself shows."""
        return self.__labels

    @labels.setter
    def labels(self, value: Labels) -> None:
        labels = checked_labels("labels", value)
        texts = [label_for(labels, each) for each in self.buttons]
        self.__labels = labels
        for button, text in zip(self.__buttons, texts, strict=True):
            button.text = text

    @property
    def is_open(self) -> bool:
        """Whether it shows."""
        return self.__popup is not None and self.__popup.is_open

    def open(self, canvas: Any = None) -> None:
        """Show it in the overlay of `canvas`, or of the one that it is on. A parent gives it its theme."""
        if not self.is_open:
            self.close()
            self.__popup = PxPopup(owner_for(self, canvas), self, place=self.__place, on_close=self.__closed)
            self.__popup.open(modal=True)

    def close(self) -> None:
        """Hide it, put it back in its parent, and give the focus back. This doesn't call `on_close`."""
        popup, self.__popup = self.__popup, None
        if popup is not None:
            popup.close()

    def on_event(self, event: PxEvent) -> bool | None:
        """Closes on `cancel`, and scrolls. A subclass that overrides this should call it."""
        if event.type == "cancel" and self.is_open:
            self.__answer(None)
            return True
        return self.__overflow.take_key(event) or None

    def on_content_change(self, child: PxNode2D, added: bool) -> None:
        """Keeps room for children only while there are some."""
        self.__body.visible = added or bool(self.children)
        self.__middle.visible = self.__label.visible or self.__body.visible

    def described_text(self) -> Any:
        """Its `title`."""
        return self.title

    def described_value(self) -> Any:
        """Its `text`."""
        return self.text

    def __place(self, popup: PxPopup) -> None:
        popup.backdrop.paint(self.part_style("backdrop"))
        if (room := (popup.room.x, self.width)) != self.__room:
            self.__room = room
            self.__overflow.release()  # or the old room would pass for a `max_width` of the user's
            self.restyle_now()
        self.__overflow.fit(popup.room, padding=self.padding)

    def __closed(self) -> None:
        if not self.destroyed and not self.is_open:
            self.__overflow.release()

    def __answer(self, button: str | None) -> None:
        self.close()
        if not self.destroyed:
            self.visible = False  # it may have been shown without `open`
        if self.on_close is not None:
            self.on_close(button)
