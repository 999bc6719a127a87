"""The scroll view."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.core.field import forwarded
from pxengine.core.vector import SidesLike, Vec2
from pxengine.kernel import container_properties as flex
from pxengine.kernel import flags
from pxengine.kernel.hierarchy import NodeT
from pxengine.nodes import layout
from pxengine.nodes.containers import Children, PxColumn
from pxengine.nodes.node import PxNode2D, Sides
from pxengine.nodes.properties import Property
from pxengine.ui.scrolling.scroller import ALIGN_AT, Scroller

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxScrollViewKeywords

_AXES = {"vertical": (False, True), "horizontal": (True, False), "both": (True, True)}
_SLACK = 1e-4  # pixels of overflow that are only rounding


class Content(PxColumn):
    """What a scroll view scrolls: a column, or a row if the view is horizontal."""


class PxScrollView(Scroller):
    """Scrolls its children, which it lays out as a column does (or a row, if it is horizontal)."""

    children: Property[tuple[PxNode2D, ...], Iterable[PxNode2D]] = forwarded(
        "content", "children", "The children of `content`. Setting it replaces them."
    )
    padding: Property[Sides, SidesLike] = forwarded(
        "content", "padding", "Room around the children, which scrolls with them."
    )
    gap: Property[float | tuple[float, float], SidesLike] = forwarded("content", "gap", "As on a row or column.")
    align: Property[str] = forwarded("content", "align", "As on a row or column.")
    justify: Property[str] = forwarded("content", "justify", "As on a row or column.")

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxScrollViewKeywords]) -> None: ...

    def px_prepare(self) -> None:
        super().px_prepare()
        self.__content = super().insert(0, Content(size="grow"))
        layout.watch_size(self.__content, self)
        self.scroll_axes = "vertical"

    @property
    def content(self) -> PxColumn:
        """The node that moves, and the parent of what you add. It is at least as large as the view."""
        return self.__content

    @property
    def scroll_axes(self) -> str:
        """`vertical` (at first), `horizontal` or `both`. On an axis that doesn't scroll, children fit the view."""
        return next(name for name, axes in _AXES.items() if axes == flex.get_scrolls(self))

    @scroll_axes.setter
    def scroll_axes(self, value: str) -> None:
        flex.set_scrolls(self, *_AXES[check.choice("scroll_axes", value, _AXES)])
        flex.set_kind(self.__content, flags.ROW if value == "horizontal" else flags.COLUMN)
        layout.request_settle(self)

    def add(self, child: NodeT) -> NodeT:
        """Add `child` to `content`, and return it."""
        return self.__content.add(child)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put `child` at `index` in `content`, and return it."""
        return self.__content.insert(index, child)

    def px_holder(self) -> PxNode2D:
        return self.__content

    def scroll_to(self, target: PxNode2D, align: str | None = None) -> None:
        """Bring a node inside the view into sight: by the least move, or to the `start`, `center` or `end`."""
        self.px_reveal(target, None if align is None else check.choice("align", align, ALIGN_AT))

    def px_settle(self) -> None:
        wanted, self.px_wanted = self.px_wanted or self.px_offset, None
        overflow = zip(self.__content.local_size - self.px_view_size(), flex.get_scrolls(self), strict=True)
        limit = Vec2(*(over if scrolls and over > _SLACK else 0.0 for over, scrolls in overflow))
        offset = Vec2(min(max(wanted.x, 0.0), limit.x), min(max(wanted.y, 0.0), limit.y))
        self.__content.position = -offset
        self.px_arrive(offset, limit)
