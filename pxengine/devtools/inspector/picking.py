"""Which node is drawn at a point, interactive or not."""

from __future__ import annotations

from typing import Any

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.input.dispatch import lineage
from pxengine.kernel import inspection
from pxengine.nodes import layout
from pxengine.ui.widget import PxWidget
from pxengine.world.tiles.tile_layer import PxTileLayer


def drawn_at(canvas: PxCanvas2D, point: Any, depth: int) -> tuple[int, int]:
    """The row drawn at a point, under `depth` others (or as many as there are), and that number. 0 for none."""
    found: dict[int, None] = {}
    for row in inspection.rows_at(layout.run(canvas.root), *point):
        found[_whole(row)] = None
        if len(found) > depth:
            break
    return ([*found][-1], len(found) - 1) if found else (0, 0)


def _whole(row: int) -> int:
    """The widget or tile layer that a row is a part of, which would undo an edit to the part; else the row."""
    path = lineage(inspection.handle_at(row))
    for at, owner in enumerate(path):
        if isinstance(owner, PxTileLayer) and inspection.has_pieces(row):
            return owner.px_row
        if isinstance(owner, PxWidget):
            return owner.px_row if owner.px_owns(path[:at]) else row
    return row
