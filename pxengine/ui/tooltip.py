"""The tooltip."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.field import forwarded
from pxengine.kernel import appearance, flags
from pxengine.kernel.hierarchy import NodeT
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.properties import Property
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text
from pxengine.text.style import Fonts
from pxengine.ui.popup import Layer, PxPopup, lineage
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import Override, PxTextOptions
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxTooltipKeywords

_EVENTS = ("pointer_enter", "pointer_leave", "pointer_down", "click", "state")


class Bubble(PxWidget):
    """What a tooltip shows."""

    default_style = default_role = "tooltip"

    def on_build(self) -> None:
        self.set_vertical(True)
        self.label = self.add_part(PxTextNode(valign="center"))

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.label, style)
        self.label.min_height = style.line_height

    def described_text(self) -> Any:
        return self.label.text


class PxTooltip(PxNode2D, PxTextOptions):
    """Add one to any node, which it makes `interactive`, to explain it when the pointer or the focus rests there.

    It takes no room. Its text and children show in the overlay, beside its parent and within the canvas.
    """

    style: Property[str | None] = forwarded(
        "px_bubble", "style", "The name of a style of the theme, or None for `tooltip`."
    )
    children: Property[tuple[PxNode2D, ...], Iterable[PxNode2D]] = forwarded(
        "px_bubble", "children", "Nodes shown in a column under the text. Setting it replaces them."
    )
    font = Override[Any, Fonts]()
    font_size = Override[float, float | None]()
    text_color = Override[Rgba, Color | None]()
    px_overrides = forwarded("px_bubble", "px_overrides", "")  # these three are all that an `Override` needs
    px_override = forwarded("px_bubble", "px_override", "")
    px_look = forwarded("px_bubble", "px_look", "")

    def __init__(self, text: Text = "", **properties: Unpack[PxTooltipKeywords]) -> None:
        self.__popup: PxPopup | None = None
        self.__target: PxNode2D | None = None
        self.__delay, self.__pointed, self.__ringed = 0.5, False, False
        self.px_bubble = super().add(Bubble(visible=False))
        self.dock = "top-left"
        super().__init__(text=text, **properties)  # type: ignore[call-arg, misc]

    @property
    def text(self) -> Any:
        """A plain string, or spans."""
        return self.px_bubble.label.text

    @text.setter
    def text(self, value: Text) -> None:
        self.px_bubble.label.text = value
        self.px_bubble.label.visible = bool(value)

    @property
    def delay(self) -> float:
        """Seconds of `canvas.update` before it shows; 0.5 at first."""
        return self.__delay

    @delay.setter
    def delay(self, value: float) -> None:
        self.__delay = check.length("delay", value)

    @property
    def is_open(self) -> bool:
        """Whether it shows now."""
        return self.__popup is not None and self.__popup.is_open and self.__popup.backdrop.visible

    def add(self, child: NodeT) -> NodeT:
        """Add a node to what the tooltip shows, and return it."""
        return self.px_bubble.add(child)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put a node at `index` in what the tooltip shows, and return it."""
        return self.px_bubble.insert(index, child)

    def px_holder(self) -> PxNode2D:
        return self.px_bubble.px_holder()

    def px_reparented(self) -> None:
        super().px_reparented()
        self.__close()
        old, self.__target, self.__pointed, self.__ringed = self.__target, self.parent, False, False
        for name in _EVENTS:
            if old is not None:
                old.off(name, self.__notice)
            if self.__target is not None:
                self.__target.on(name, self.__notice)
                self.__target.interactive = True

    def __notice(self, event: PxEvent) -> None:
        canvas, before = self.canvas, (self.__pointed, self.__ringed)
        if event.type in ("pointer_down", "click") or canvas is None:
            self.__close()
            return
        if event.type == "state":
            focused = appearance.input_bits(event.node) & flags.FOCUSED
            self.__ringed = bool(focused) and canvas.input.focus_visible
        else:
            self.__pointed = event.type == "pointer_enter"
        if not (self.__pointed or self.__ringed):
            self.__close()
        elif self.__popup is None and (self.__pointed > before[0] or self.__ringed > before[1]):
            for other in canvas.overlay.children:  # one at a time
                if isinstance(other, Layer) and isinstance(other.popup.content, Bubble):
                    other.popup.close()
            self.__popup = popup = PxPopup(event.node, self.px_bubble, place=self.__place, on_close=self.__close)
            self.__waiting = True
            if popup.open(fade=False):
                popup.backdrop.visible, popup.backdrop.z_index, self.__waiting = False, 1, False
                popup.backdrop.tween(self.__delay, on_end=self.__appear)
            else:
                self.__popup = None

    def __appear(self) -> None:
        if self.__popup is not None:
            layer = self.__popup.backdrop
            layer.visible, layer.opacity = True, 0.0
            layer.tween(self.px_bubble.active_theme.transition, opacity=1)

    def __place(self, popup: PxPopup) -> None:
        if self.__waiting:  # it is being opened from inside an event, where the modal can't be asked for
            return
        canvas, bubble = popup.owner.canvas, self.px_bubble
        covered = canvas is not None and canvas.input.modal not in (None, *lineage(popup.owner))
        if covered or not (self.visible and (self.text or self.children)):
            self.__close()
        elif self.is_open:
            style, room = bubble.active_style, popup.room
            bubble.max_width = min(style.size.x or check.LIMIT, room.x)
            fits = (most / side for most, side in zip(room, bubble.local_size, strict=True) if side > most > 0)
            bubble.scale = min(fits, default=1.0)  # nothing can scroll a tip, so one that is too large shrinks
            popup.put_beside(side="above", gap=style.gap + 2, centered=True)

    def __close(self) -> None:
        popup, self.__popup = self.__popup, None
        if popup is not None:
            popup.close()
