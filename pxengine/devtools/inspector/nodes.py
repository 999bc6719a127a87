"""What the inspector asks of the game's nodes. It goes by rows, so that looking at an array makes no handles."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.canvas.root import Root
from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.documents.kinds import short_name
from pxengine.kernel import bulk, inspection
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D

Target: TypeAlias = PxNode2D | PxNodeArray | None

NO_ROWS: Array = np.empty(0, np.int32)


def only(row: int) -> Array:
    """One row as an array of rows; none for 0."""
    return np.array([row], np.int32) if row else NO_ROWS


def rows_of(target: Target) -> Array:
    if isinstance(target, PxNodeArray):
        try:
            return target.px_rows()
        except PxError:
            return NO_ROWS
    return NO_ROWS if target is None or target.destroyed else only(target.px_row)


def on_canvas(target: Target, canvas: PxCanvas2D) -> bool:
    rows = rows_of(target)
    return len(rows) > 0 and bool((bulk.trees_of(rows) == canvas.px_frame.stage.tree.id).all())


def array_over(rows: Array) -> PxNodeArray:
    array = PxNodeArray(())
    array.px_cover(rows.copy(), None)
    return array


def kind_of(row: int) -> str:
    node = inspection.handle_at(row)
    if isinstance(node, Root):
        return "Root" if node is node.canvas.root else "Overlay"
    return short_name(inspection.class_at(row))


def name_of(row: int) -> str:
    return " ".join(inspection.name_at(row)[:60].split())


def words_of(row: int) -> str:
    """The start of what a node says, in quotes."""
    node = inspection.handle_at(row)
    text = getattr(node, "text", "") if hasattr(getattr(type(node), "text", None), "__set__") else ""
    if getattr(node, "password", False) or not text:
        return ""
    if isinstance(text, tuple):
        text = "".join(str(getattr(span, "text", span)) for span in text[:16])
    return f"“{' '.join(str(text)[:48].split())}”"
