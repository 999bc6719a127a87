"""Showing a node in the overlay on behalf of another."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from pxengine.core.vector import Vec2
from pxengine.nodes import clock
from pxengine.nodes.node import PxNode2D
from pxengine.ui.theme.surface import PxSurface

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

EDGE = 4.0  # kept between a popup and the edges of the canvas


def box_in(node: PxNode2D, frame: PxNode2D) -> tuple[Vec2, Vec2]:
    """The least and greatest corner around a node, in another's pixels."""
    width, height = node.local_size
    corners = frame.from_canvas(node.to_canvas(np.array([(0, 0), (width, 0), (0, height), (width, height)])))
    corners = np.nan_to_num(corners).clip(-1e9, 1e9)
    return Vec2(*corners.min(axis=0).tolist()), Vec2(*corners.max(axis=0).tolist())


def kept_within(start: float, length: float, room: float, edge: float = 0.0) -> float:
    """Where a span must start to lie in the room. One that is too long shows its start."""
    return max(min(start, room - edge - length), edge)


class Popup(PxSurface):
    """Fills the overlay, holds `content`, and gives it the theme of `owner`.

    Each frame it calls `place`; or `dismiss`, once the owner or the content is hidden or gone.
    """

    __slots__ = ("_dismiss", "_place", "content", "owner")

    def __init__(
        self, owner: PxNode2D, content: PxNode2D, place: Callable[[Popup], None], dismiss: Callable[[], None]
    ) -> None:
        super().__init__(dock="fill", y_up=False, theme=owner._theme)
        self.owner, self.content, self._place, self._dismiss = owner, content, place, dismiss
        clock.preparing_last.flags[self._row] = 1
        assert owner.canvas is not None
        owner.canvas.overlay.add(self).add(content)

    def dismiss(self) -> None:
        self._dismiss()

    def _reparented(self) -> None:
        super()._reparented()
        if self._parent is None:  # the overlay may have been cleared
            self._dismiss()

    def follow(self) -> None:
        canvas, content = self.canvas, self.content
        if (
            canvas is not None
            and canvas.input.px_stage.shows(self.owner)
            and content.parent is self
            and content.visible
        ):
            self.theme = self.owner._theme
            self._place(self)
        else:
            self._dismiss()

    def on_update(self, dt: float) -> None:
        self.follow()

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        self.follow()

    def put_beside(self, gap: float, *, centred: bool, above: bool) -> None:
        """Put the content over or under the owner, on the other side if it has more room there, and all in sight."""
        (low, high), room = box_in(self.owner, self), self.local_size
        width, height = self.content.local_size * self.content.scale.x
        over, under = low.y - gap - EDGE, room.y - high.y - gap - EDGE
        if height > (over if above else under):
            above = over > under
        x, y = (low.x + high.x - width) / 2 if centred else low.x, low.y - gap - height if above else high.y + gap
        x, y = kept_within(x, width, room.x, EDGE), kept_within(y, height, room.y, EDGE)
        self.content.position = (round(x) if centred else x, round(y))
