"""Giving a node a drawing. `pxengine.vectors` makes those."""

from __future__ import annotations

from typing import Any

from pxengine.gpu.layouts import ALIGN_X_SHIFT, ALIGN_Y_SHIFT, CONTAINED, F_BOXES, F_PIECES, F_VECTORS, OWN_PIXELS
from pxengine.kernel.appearance import set_pieces
from pxengine.kernel.flags import KEEPS_ASPECT
from pxengine.kernel.geometry import set_content_size
from pxengine.kernel.schema import Handle
from pxengine.kernel.store import live, tree_at


def show_shape(handle: Handle, pieces: Any, width: float, height: float, holds_point: Any) -> None:
    """Draw in the node's own pixels, whatever its box, and be hit where `holds_point(x, y)` says."""
    _show(handle, pieces, width, height)
    node = live(handle)
    node.box_flags |= OWN_PIXELS
    node.extras.holds_point = holds_point
    tree = tree_at(node.row)
    if tree is not None:
        tree.hit_version += 1


def show_contained(handle: Handle, pieces: Any, width: float, height: float) -> None:
    """Draw a picture of that size, whose pieces count from its centre, as large as the node's box allows."""
    _show(handle, pieces, width, height)
    node = live(handle)
    node.box_flags = CONTAINED | 1 << ALIGN_X_SHIFT | 1 << ALIGN_Y_SHIFT if width > 0 and height > 0 else 0
    node.flags |= KEEPS_ASPECT


def _show(handle: Handle, pieces: Any, width: float, height: float) -> None:
    set_pieces(handle, pieces, F_BOXES | F_PIECES | (F_VECTORS if len(pieces) else 0), False)
    set_content_size(handle, width, height)
