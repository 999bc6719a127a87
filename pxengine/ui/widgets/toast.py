"""The toast."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.ui.popup import PxPopup
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import owner_for

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxToastKeywords

MAX_SHOWN = 5  # at one dock
_FADE = 0.3  # seconds


class PxToast(PxWidget, PxTextOptions):
    """A short notice that goes by itself, and takes no focus. `canvas.toast(text)` makes and opens one.

    Those with the same `dock`, `"bottom"` at first, stack up. `style` may be `"success"`, `"warning"` or `"danger"`.
    """

    default_style, default_role = "toast", "status"

    duration: PxProperty[float | None] = PxProperty(
        3.0,
        check.optional(check.positive),
        "Seconds of `canvas.update` that it shows for; 3 at first. With None it stays until clicked or closed.",
        restyle=False,
    )

    __popup: PxPopup | None = None
    __age = 0.0

    def __init__(self, text: Text = "", **properties: Unpack[PxToastKeywords]) -> None:
        super().__init__(text=text, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """Makes the text's node."""
        self.__label = self.add_part(PxTextNode(valign="center"))
        self.dock, self.align, self.visible = "bottom", "center", False
        self.set_updating(False)

    def on_style(self, style: PxStyle) -> None:
        """Paints the text."""
        self.paint(self.__label, style)
        self.__label.min_height = style.line_height

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self.__label.text

    @text.setter
    def text(self, value: Text) -> None:
        self.__label.text = value

    def described_text(self) -> Any:
        """Its `text`."""
        return self.text

    @property
    def is_open(self) -> bool:
        """Whether it shows."""
        return self.__popup is not None and self.__popup.is_open

    def open(self, canvas: Any = None) -> None:
        """Show it on `canvas`, or the one that it is on, for all of its `duration`. A parent gives it its theme."""
        canvas = owner_for(self, canvas).canvas
        self.close()
        self.__popup = PxPopup(owner_for(self, canvas), self, place=self.__place, on_close=self.__closed)
        self.__age, self.interactive = 0.0, self.duration is None  # or it would keep clicks from the game
        self.set_updating(True)
        self.__popup.open()

    def close(self) -> None:
        """Take it away at once."""
        if self.__popup is not None:
            self.__popup.close()

    def on_update(self, dt: float) -> None:
        """Counts its time, and fades at the end."""
        self.__age += dt
        if self.duration is not None and self.__popup is not None and self.is_open:
            left = self.duration - self.__age
            if left <= 0:
                self.close()
            elif left < (fade := min(_FADE, self.duration / 4)):
                self.__popup.backdrop.opacity = left / fade

    def on_event(self, event: PxEvent) -> bool | None:
        """Closes on a click. A subclass that overrides this should call it."""
        if event.type == "click":
            self.close()
        return None

    def __closed(self) -> None:
        self.__popup = None
        if not self.destroyed:
            self.set_updating(False)

    def __place(self, popup: PxPopup) -> None:
        style, room, layers = self.active_style, popup.room, self.canvas.overlay.children
        popup.backdrop.z_index, self.max_width = 2, min(style.size.x or room.x, room.x)
        newer = [each for layer in layers[layers.index(popup.backdrop) + 1 :] for each in layer.children]
        newer = [each for each in newer if isinstance(each, PxToast) and each.dock == self.dock]
        (width, height), stack = self.local_size, sum(each.local_size.y + style.gap for each in newer)
        if len(newer) >= MAX_SHOWN or (newer and stack + height > room.y):
            self.close()
            return
        self.scale = scale = min(room.y / height, 1.0) if height and room.y else 1.0
        edge = (popup.backdrop.local_size - room) / 2
        across = edge.x + min(style.size.y, max(room.x - width * scale, 0))
        down = edge.y + stack + min(style.size.y, max(room.y - stack - height * scale, 0))
        self.position = (
            across * (1 - 2 * self.anchor.x),
            -down if self.anchor.y == 1 else stack if self.anchor.y else down,
        )
