"""The container nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from pxengine.core import check
from pxengine.nodes import layout, store
from pxengine.nodes.columns import Column
from pxengine.nodes.geometry import alignment, alignment_name, read_pair
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode, write_color
from pxengine.render.tables import F_SHADOWS
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.arranger import ARRANGER

Children = PxNode2D | Iterable[PxNode2D]  # nodes, or one list of them
Sides = float | tuple[float, float, float, float]


def checked_gap(value: Any) -> complex:
    """One length or two, as x + yj."""
    x, y = check.pair("gap", value, 0, check.LIMIT) if np.ndim(value) else (check.length("gap", value),) * 2
    return complex(x, y)


class Container(PxRectNode):
    """A box, transparent at first, that sizes and places its visible children unless they are docked or anchored."""

    __slots__ = ()
    _KIND: ClassVar[int] = c.STACK

    def __init__(self, *children: Children, **properties: Any) -> None:
        if children and "children" in properties:
            raise TypeError("give children either as arguments or as children=, not both")
        if len(children) == 1 and isinstance(children[0], Iterable) and not isinstance(children[0], (PxNode2D, str)):
            children = tuple(children[0])
        wanted = list(properties.pop("children", children))
        for child in wanted:
            self._check_child(child)
        super().__init__(**properties)
        for child in wanted:  # last, so that a bad property leaves them where they were
            self.add(child)

    def _prepare(self) -> None:
        super()._prepare()
        row = self._row
        slot = c.container.flat[row] = c.CONTAINERS.claim()
        c.node.flat[slot], c.kind.flat[slot] = row, self._KIND
        store.mode.flat[row] = store.ARRANGES | store.FIT_X | store.FIT_Y
        write_color(row, (0, 0, 0, 0))
        c.state.version += 1
        layout.hooks.arranger = ARRANGER

    def _restyle(self, values: dict[str, Any]) -> None:
        super()._restyle(values)
        if (style := store.box_style.flat[self._row]) is not None:
            shows = bool(style.border_width or style.gradient or style.features & F_SHADOWS)
            c.decorated.flat[c.container.flat[self._row]], c.state.colors = shows, b""

    def _option(self, column: Column) -> Any:
        return column.array[c.container.flat[self._row]].tolist()

    def _configure(self, column: Column, value: Any) -> None:
        if self._option(column) != value:
            column.array[c.container.flat[self._row]] = value
            store.resized.flags[self._row] = 1
            c.state.version += 1

    @property
    def padding(self) -> Sides:
        """Room kept inside the edges: one number, (x, y), or (left, top, right, bottom). Docked children ignore it."""
        slot = c.container.flat[self._row]
        sides = (*read_pair(c.padding_low, slot), *read_pair(c.padding_high, slot))
        return sides[0] if len(set(sides)) == 1 else sides

    @padding.setter
    def padding(self, value: Any) -> None:
        left, top, right, bottom = (check.length("padding", side) for side in check.four("padding", value))
        self._configure(c.padding_low, complex(left, top))
        self._configure(c.padding_high, complex(right, bottom))


class Aligning(Container):
    """A container whose children may have room to spare."""

    __slots__ = ()

    @property
    def align(self) -> str | tuple[str, str]:
        """Where children sit across a row or column, or in their cells: `start`, `center`, `end` or `stretch`.

        A grid or a stack also takes a pair, for x and y.
        """
        return alignment_name(*self._option(c.align))

    @align.setter
    def align(self, value: str | tuple[str, str]) -> None:
        self._configure(c.align, list(alignment("align", value)))


class Spacing(Aligning):
    """A container whose children lie side by side."""

    __slots__ = ()

    @property
    def gap(self) -> float | tuple[float, float]:
        """Room between neighbours: one number, or (x, y)."""
        gap = read_pair(c.gap, c.container.flat[self._row])
        return gap.x if gap.x == gap.y else gap

    @gap.setter
    def gap(self, value: Any) -> None:
        self._configure(c.gap, checked_gap(value))

    @property
    def justify(self) -> str:
        """Where spare room goes along a row or column, or around a grid's columns.

        One of `start`, `center`, `end`, `space-between`, `space-around` and `space-evenly`.
        """
        return c.JUSTIFIES[int(self._option(c.justify))]

    @justify.setter
    def justify(self, value: str) -> None:
        self._configure(c.justify, c.JUSTIFIES.index(check.choice("justify", value, c.JUSTIFIES)))


class Line(Spacing):
    """A row or a column."""

    __slots__ = ()

    @property
    def wrap(self) -> bool:
        """Whether children that don't fit start a new line."""
        return bool(self._option(c.wraps))

    @wrap.setter
    def wrap(self, value: bool) -> None:
        self._configure(c.wraps, check.flag("wrap", value))


class PxRow(Line):
    """Lays its children out from left to right. It fits them, and is transparent until given a colour."""

    __slots__ = ()
    _KIND = c.ROW


class PxColumn(Line):
    """Lays its children out from top to bottom. It fits them, and is transparent until given a colour."""

    __slots__ = ()
    _KIND = c.COLUMN


class PxGrid(Spacing):
    """Lays its children out in `columns`, row by row. A column or row fits its largest child, or grows if one does."""

    __slots__ = ()
    _KIND = c.GRID

    @property
    def columns(self) -> int:
        """How many children go in each row; 1 at first."""
        return int(self._option(c.columns))

    @columns.setter
    def columns(self, value: int) -> None:
        self._configure(c.columns, check.integer("columns", value, 1))


class PxStack(Aligning):
    """Lays its children over one another, and fits the largest. With one child it is a padded frame."""

    __slots__ = ()
