"""What the inspector asks of the game's nodes. It goes by rows, so that looking at an array makes no handles."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import NO_ROWS, Array, expand
from pxengine.core.errors import PxError
from pxengine.documents.kinds import short_name
from pxengine.nodes import handle, names
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D, Root
from pxengine.nodes.tree import FOREST

Target: TypeAlias = PxNode2D | PxNodeArray | None


def rows_of(target: Target) -> Array:
    if isinstance(target, PxNodeArray):
        try:
            return expand(target._live())
        except PxError:
            return NO_ROWS
    return NO_ROWS if target is None or target.destroyed else np.array([target._row])


def on_canvas(target: Target, canvas: PxCanvas2D) -> bool:
    FOREST.sync()
    rows = rows_of(target)
    return len(rows) > 0 and bool(np.any([FOREST.within(rows, root._row) for root in canvas._order.roots], 0).all())


def array_over(first: int, count: int) -> PxNodeArray:
    array = PxNodeArray(())
    array._cover(np.arange(first, first + count), None)
    return array


def made(row: int) -> Any:
    """The row's handle, if it has one."""
    ref = handle._refs.flat[row]
    return None if ref is None else ref()


def kind_of(row: int) -> str:
    node = made(row)
    if isinstance(node, Root):
        return "Root" if node is node._canvas.root else "Overlay"
    return short_name(handle.BULK_CLASSES[handle.bulk_class.flat[row]] if node is None else type(node))


def name_of(row: int) -> str:
    return " ".join(names.name_of.get(row, "")[:60].split())


def words_of(row: int) -> str:
    """The start of what a node says, in quotes."""
    node = made(row)
    text = getattr(node, "text", "") if isinstance(getattr(type(node), "text", None), property) else ""
    if getattr(node, "password", False) or not text:
        return ""
    if isinstance(text, tuple):
        text = "".join(str(getattr(span, "text", span)) for span in text[:16])
    return f"“{' '.join(str(text)[:48].split())}”"
