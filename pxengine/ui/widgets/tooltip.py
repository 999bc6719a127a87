"""The tooltip."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.core.field import forwarded
from pxengine.input.dispatch import lineage
from pxengine.nodes import interaction
from pxengine.nodes.events import PxEvent
from pxengine.nodes.handle import Handle, NodeT
from pxengine.nodes.node import PxNode2D
from pxengine.text.content import Text
from pxengine.ui.containers import tables as c
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.button import Captioned
from pxengine.ui.widgets.popup import EDGE, Popup

_EVENTS = ("pointer_enter", "pointer_leave", "pointer_down", "click", "state")


class Bubble(Captioned):
    """What a tooltip shows."""

    default_style = "tooltip"
    _KIND = c.COLUMN

    def on_build(self) -> None:
        super().on_build()
        self.align = "start"

    def on_style(self, style: PxStyle) -> None:
        super().on_style(style)
        self._widest = style.size.x or check.LIMIT


class PxTooltip(PxNode2D):
    """Add one to any node, which it makes `interactive`, to explain it when the pointer or the focus rests there.

    It takes no room. Its text and children show in the overlay, beside its parent and within the canvas.
    """

    __slots__ = ("_bubble", "_delay", "_pointed", "_popup", "_ringed", "_target")

    text = forwarded("_bubble", "text", "A plain string, or spans.")
    style = forwarded("_bubble", "style", "The name of a style of the theme, or None for `tooltip`.")
    children = forwarded("_bubble", "children", "Nodes shown in a column under the text. Setting it replaces them.")

    def __init__(self, text: Text = "", **properties: Any) -> None:
        self._popup: Popup | None = None
        self._target: PxNode2D | None = None
        self._delay, self._pointed, self._ringed = 0.5, False, False
        self._bubble = super().add(Bubble(visible=False))
        self.dock = "top-left"
        super().__init__(text=text, **properties)

    @property
    def delay(self) -> float:
        """Seconds of `canvas.update` before it shows; 0.5 at first."""
        return self._delay

    @delay.setter
    def delay(self, value: float) -> None:
        self._delay = check.length("delay", value)

    @property
    def is_open(self) -> bool:
        """Whether it shows now."""
        return self._popup is not None and self._popup.visible

    def add(self, child: NodeT) -> NodeT:
        """Add a node to what the tooltip shows, and return it."""
        return self._bubble.add(child)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put a node at `index` in what the tooltip shows, and return it."""
        return self._bubble.insert(index, child)

    def _holder(self) -> Handle:
        return self._bubble._holder()

    def _reparented(self) -> None:
        super()._reparented()
        self._close()
        old, self._target, self._pointed, self._ringed = self._target, self.parent, False, False
        for name in _EVENTS:
            if old is not None:
                old.off(name, self._notice)
            if self._target is not None:
                self._target.on(name, self._notice)
                self._target.interactive = True

    def _release(self) -> None:
        super()._release()
        popup, self._popup = self._popup, None
        if popup is not None:
            popup.destroy()

    def _notice(self, event: PxEvent) -> None:
        canvas, before = self.canvas, (self._pointed, self._ringed)
        if event.type in ("pointer_down", "click") or canvas is None:
            self._close()
            return
        if event.type == "state":
            focused = interaction.bits.flat[event.node._row] & interaction.FOCUSED
            self._ringed = bool(focused) and canvas.input.focus_visible
        else:
            self._pointed = event.type == "pointer_enter"
        if not (self._pointed or self._ringed):
            self._close()
        elif self._popup is None and (self._pointed > before[0] or self._ringed > before[1]):
            for other in canvas.overlay.children:  # one at a time
                if isinstance(other, Popup) and isinstance(other.content, Bubble):
                    other.dismiss()
            self._bubble.visible = True
            self._popup = Popup(event.node, self._bubble, self._place, self._close)
            self._popup.visible, self._popup.z_index = False, 1
            self._popup.tween(self._delay, on_end=self._appear)

    def _appear(self) -> None:
        if self._popup is not None:
            self._popup.visible, self._popup.opacity = True, 0.0
            self._popup.tween(self._bubble.active_theme.transition, opacity=1)

    def _place(self, popup: Popup) -> None:
        canvas = popup.canvas
        covered = canvas is not None and canvas.input.modal not in (None, *lineage(popup.owner))
        if covered or not (self.visible and (self.text or self.children)):
            self._close()
        elif popup.visible:
            self._bubble.max_width = max(min(self._bubble._widest, popup.local_size.x - 2 * EDGE), 0)
            popup.put_beside(self._bubble._look().gap + 2, centred=True, above=True)

    def _close(self) -> None:
        popup, self._popup = self._popup, None
        if popup is not None and not popup.destroyed:
            self._bubble.visible = False
            super().add(self._bubble)
            popup.destroy()
