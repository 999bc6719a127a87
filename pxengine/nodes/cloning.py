"""Making many nodes as copies of one, with no Python object for each."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core.arrays import expand
from pxengine.images import many
from pxengine.nodes import handle, spaces, store, tree
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t

handle.BULK_CLASSES += (PxRectNode, PxImageNode)
_NOT_CLONED = (tree.after, tree.before, tree.span, store.parent, store.extra, spaces.space, handle._refs)
_VECTORS = frozenset({"position", "size", "pivot", "anchor", "scale", "color"})
_SCALARS = frozenset({"x", "y", "rotation", "opacity", "visible", "z_index", "flip_x", "flip_y"})


def is_per_node(name: str, value: Any) -> bool:
    """Whether a keyword holds a value for each node, rather than one for all."""
    if name == "image":
        return many.is_several(value)
    if name not in _VECTORS | _SCALARS or not isinstance(value, (np.ndarray, list, tuple)):
        return False
    nested = len(np.shape(value[:1])) > 1 or (len(value) > 0 and isinstance(value[0], str))
    return nested or name in _SCALARS or (name == "scale" and len(value) != 2)


def clone(model: PxRectNode, rows: slice) -> None:
    """Fill new rows with copies of a node."""
    row = model._row
    if (style := store.box_style.flat[row]) is not None:
        style.owner = -1
    for column in store.NODES.columns:
        if column not in _NOT_CLONED and np.any(column.array[row : row + 1] != column.default):
            column.array[rows] = column.array[row : row + 1]
    handle.bulk_class.array[rows] = handle.BULK_CLASSES.index(type(model))
    for array in (TABLES.motion.data, TABLES.boxes.data, TABLES.sources):
        array[rows] = array[row]
    TABLES.boxes.data["flags"][rows] &= ~np.uint32(t.OWN_SPACE)
    if extra := store.extra.flat[row]:
        slots = store.extra.array[rows] = store.EXTRAS.claim_many(rows.stop - rows.start)
        for column in store.EXTRAS.columns:
            column.array[slots] = column.array[extra]
    store.wants_space.array[rows] = store.wants_space.flags[row]
    if own := spaces.space.flat[row]:  # `y_up` and `y_sort` are kept there
        spaces.grant(expand(rows))
        slots = spaces.space.array[rows]
        spaces.y_choice.array[slots], spaces.y_sorts.array[slots] = spaces.y_choice.flat[own], spaces.y_sorts.flags[own]
