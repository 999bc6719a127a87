"""The virtual list."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.ui.property import PxProperty
from pxengine.ui.scrolling.recycler import MAX_ROWS, Recycler
from pxengine.ui.scrolling.scroller import option

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxVirtualListKeywords


class PxVirtualList(Recycler):
    """Scrolls any number of rows, of any heights, with only a screenful of nodes.

    `create_row()` makes a blank row, and `bind_row(row, index)` makes one show an item. Rows are used over and over.
    """

    create_row: PxProperty[Callable[[], Any]] = option(
        PxTextNode, check.function, "Returns a new row; `PxTextNode` at first.", "px_forget_rows"
    )
    bind_row: PxProperty[Callable[[Any, int], object] | None] = option(
        None, check.optional(check.function), "Called as `bind_row(row, index)`.", "px_rebind"
    )
    row_height = option(
        24.0, check.length, "A guess at the height of rows not yet seen; 24 at first.", "px_forget_heights"
    )

    def __init__(
        self,
        count: int = 0,
        bind_row: Callable[[Any, int], object] | None = None,
        **properties: Unpack[PxVirtualListKeywords],
    ) -> None:
        self.count = count
        if bind_row is not None:  # a subclass may define it as a method
            self.bind_row = bind_row
        super().__init__(**properties)

    @property
    def count(self) -> int:
        """How many rows there are. Rows come and go at the end; call `refresh` if others have changed."""
        return self.px_heights.count

    @count.setter
    def count(self, value: int) -> None:
        if (value := check.integer("count", value, 0, MAX_ROWS)) != self.count:
            self.px_resize(value)

    def refresh(self, index: int | None = None) -> None:
        """Bind a row again, or all of them, because the items have changed."""
        self.px_rebind(None if index is None else check.integer("index", index, 0))

    def row(self, index: int) -> PxNode2D | None:
        """The node that now shows an item, or None if it is out of sight."""
        return self.px_row_node(check.integer("index", index))

    def clear(self) -> None:
        """Remove every row."""
        self.count = 0

    def px_create(self) -> PxNode2D:
        row = self.create_row()
        if not isinstance(row, PxNode2D):
            raise TypeError(f"create_row must return a node, not {reprlib.repr(row)}")
        if row.parent is not None:
            raise ValueError(f"create_row must return a new node each time, but {row!r} already has a parent")
        return row

    def px_fill(self, row: Any, index: int) -> None:
        if self.bind_row is not None:
            self.bind_row(row, index)

    def px_guess(self) -> float:
        return float(self.row_height)
