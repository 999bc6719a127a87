"""Rows, columns, grids and stacks: nodes that size and place their children."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core.vector import SidesLike
from pxengine.kernel import construction, flags
from pxengine.kernel import container_properties as flex
from pxengine.nodes.node import PxNode2D, Sides
from pxengine.nodes.properties import Property
from pxengine.nodes.rect import PxRectNode

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxColumnKeywords, PxGridKeywords, PxRowKeywords, PxStackKeywords

Children = PxNode2D | Iterable[PxNode2D]  # nodes, or one list of them


class Container(PxRectNode):
    """A box, transparent at first, that sizes and places its visible children unless they are docked or anchored."""

    __slots__ = ()
    px_makes = flags.STACK
    if TYPE_CHECKING:

        def __init__(self, /, *children: Children, **properties: Any) -> None: ...

    else:
        __init__ = construction.init_container

    padding: Property[Sides, SidesLike] = Property(flex.get_padding, flex.set_padding)


class Line(Container):
    """A row or a column."""

    __slots__ = ()

    align: Property[str | tuple[str, str]] = Property(flex.get_align, flex.set_align)
    gap: Property[float | tuple[float, float], SidesLike] = Property(flex.get_gap, flex.set_gap)
    justify: Property[str] = Property(flex.get_justify, flex.set_justify)
    wrap: Property[bool] = Property(flex.get_wrap, flex.set_wrap)


class PxRow(Line):
    """Lays its children out from left to right. It fits them, and is transparent until given a colour."""

    __slots__ = ()
    px_makes = flags.ROW

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxRowKeywords]) -> None: ...


class PxColumn(Line):
    """Lays its children out from top to bottom. It fits them, and is transparent until given a colour."""

    __slots__ = ()
    px_makes = flags.COLUMN

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxColumnKeywords]) -> None: ...


class PxGrid(Container):
    """Lays its children out in `columns`, row by row. A column or row fits its largest child, or grows if one does."""

    __slots__ = ()
    px_makes = flags.GRID

    align: Property[str | tuple[str, str]] = Property(flex.get_align, flex.set_align)
    gap: Property[float | tuple[float, float], SidesLike] = Property(flex.get_gap, flex.set_gap)
    justify: Property[str] = Property(flex.get_justify, flex.set_justify)
    columns: Property[int] = Property(flex.get_columns, flex.set_columns)

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxGridKeywords]) -> None: ...


class PxStack(Container):
    """Lays its children over one another, and fits the largest. With one child it is a padded frame."""

    __slots__ = ()

    align: Property[str | tuple[str, str]] = Property(flex.get_align, flex.set_align)

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxStackKeywords]) -> None: ...
