"""The modal dialog."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.nodes import tree
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text, as_content
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.nodes import PxRow
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.button import Captioned, PxButton, line_height
from pxengine.ui.widgets.content import Content
from pxengine.ui.widgets.popup import EDGE, Popup
from pxengine.ui.widgets.widget import callback, strings

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D


class PxDialog(Captioned):
    """A card over a dimmed screen, which keeps all input until one of its buttons, Escape or the gamepad's B closes it.

    It is hidden until `open`. Its children show between the text and the buttons.
    """

    default_style = "dialog"
    _KIND = c.COLUMN

    on_close = callback("Called when the user closes it, with the button's text or None if cancelled; or None.")

    def __init__(self, title: Text = "", text: Text = "", *, buttons: Iterable[str] = ("OK",), **properties: Any):
        super().__init__(title=title, text=text, buttons=buttons, **properties)

    def on_build(self) -> None:
        """Makes the title, the text, the room for children and the row of buttons."""
        self._title = self.add_part(PxTextNode(valign="center"))
        super().on_build()
        self._body = self.add_part(Content(self._child_moved, size="grow", align="stretch", visible=False))
        self._buttons = self.add_part(PxRow(justify="end", wrap=True))
        self._host = self._body
        self._popup: Popup | None = None
        self._room: object = None  # what the text was last wrapped for
        self._home: tuple[PxNode2D, int] | None = None  # its parent and place while it is closed
        self.dock, self.align, self.visible, self.interactive = "center", "stretch", False, True

    def on_style(self, style: PxStyle) -> None:
        """Paints the title and the text, which wraps at the style's width."""
        super().on_style(style)
        self.paint(self._title, title := self.part_style("title"))
        self._title.min_height = line_height(title)
        self._body.gap, self._buttons.gap = style.gap, style.gap / 2
        left, _, right, _ = check.four("padding", style.padding)
        width = style.size.x if self._popup is None else min(style.size.x, self._popup.local_size.x - 2 * EDGE)
        inner = max(width - left - right, 0) if self.width == "fit" and self.max_width > width else 0
        self._title.width = self._label.width = inner

    def _space(self, style: PxStyle) -> None:
        self._space_out(self, style)

    @property
    def title(self) -> Any:
        """The heading: a plain string, or spans."""
        return self._title.text

    @title.setter
    def title(self, value: Text) -> None:
        self._title.text = as_content(value, "title")
        self._title.visible = bool(value)

    @property
    def buttons(self) -> tuple[str, ...]:
        """The text of each button; `("OK",)` at first. The first is the primary one."""
        return tuple(button.text for button in self._buttons.children if isinstance(button, PxButton))

    @buttons.setter
    def buttons(self, value: Iterable[str]) -> None:
        texts = strings("buttons", value)
        if texts != self.buttons:
            for button in self._buttons.children:
                button.destroy()
            for index, text in enumerate(texts):
                style, answer = None if index else "primary", partial(self._answer, text)
                self._buttons.add(PxButton(text, style=style, min_width=84, on_click=answer))
        self._buttons.visible = bool(texts)

    @property
    def is_open(self) -> bool:
        """Whether it shows."""
        return self._popup is not None and not self.destroyed and self.visible and self.parent is self._popup

    def open(self, canvas: PxCanvas2D | None = None) -> None:
        """Show it in the overlay of `canvas`, or of the one that it is on. A parent gives it its theme."""
        if canvas is not None and not hasattr(canvas, "overlay"):
            raise TypeError(f"canvas must be a canvas or None, not {reprlib.repr(canvas)}")
        if self.is_open:
            return
        self.close()
        if (canvas := canvas or self.canvas) is None:
            raise PxError(f"{self!r} is on no canvas: call open(canvas)")
        parent = self.parent
        self._home = None if parent is None else (parent, list(tree.children(parent._row)).index(self._row))
        owner = parent if parent is not None and canvas.input.px_stage.shows(parent) else canvas.root
        self.visible = True
        self._popup = popup = Popup(owner, self, self._place, self.close)
        self._room = None
        self._place(popup)
        if duration := self._transition():
            popup.opacity = 0.0
            popup.tween(duration, opacity=1, ease="out_quad")
        canvas.input.open_modal(self)

    def close(self) -> None:
        """Hide it, put it back in its parent, and give the focus back. This doesn't call `on_close`."""
        popup, home, self._popup, self._home = self._popup, self._home, None, None
        if popup is None or popup.destroyed:
            return
        canvas = popup.canvas
        if self.parent is popup and not (home is not None and home[0].destroyed):  # else it goes with its parent
            self.visible = False
            self.remove()
            if home is not None:
                PxNode2D.insert(home[0], home[1], self)
        popup.destroy()
        if canvas is not None:
            canvas.input.px_settle()  # so that it is a new modal if it opens again at once

    def on_event(self, event: PxEvent) -> bool | None:
        """Closes on `cancel`. A subclass that overrides this should call it."""
        if event.type == "cancel" and self.is_open:
            self._answer(None)
            return True
        return None

    def _place(self, popup: Popup) -> None:
        popup.paint(self.part_style("backdrop"))
        if (room := (popup.local_size.x, self.width)) != self._room:
            self._room = room
            self._refresh(animate=False)

    def _child_moved(self, child: PxNode2D, present: bool) -> None:
        self._body.visible = bool(self._body.children)

    def _answer(self, button: str | None) -> None:
        self.close()
        if not self.destroyed:
            self.visible = False  # it may have been shown without `open`
        if self.on_close is not None:
            self.on_close(button)

    def _release(self) -> None:
        super()._release()
        popup, self._popup = self._popup, None
        if popup is not None and popup is not self.parent:
            popup.destroy()
