"""Nodes' names, indexed so that finding one doesn't walk the tree."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes import store
from pxengine.nodes.tree import FOREST

name_of: dict[int, str] = {}
_rows_named: dict[str, set[int]] = {}


def rename(row: int, name: str | None) -> None:
    if (old := name_of.pop(row, None)) is not None:
        _rows_named[old].discard(row)
        if not _rows_named[old]:
            del _rows_named[old]
    if name is not None:
        name_of[row] = name
        _rows_named.setdefault(name, set()).add(row)
    store.set_flag(row, store.NAMED, name is not None)


def find(root: int, name: str) -> int:
    """The first node in tree order, `root` or under it, with that name; 0 if none."""
    FOREST.sync()
    rows = np.fromiter(_rows_named.get(name, ()), np.intp)
    rows = rows[FOREST.within(rows, root)]
    return int(rows[FOREST.places(rows).argmin()]) if len(rows) else 0


def _forget(rows: Array) -> None:
    for row in rows[store.flags.array[rows] & store.NAMED != 0].tolist():
        rename(row, None)


store.on_release.append(_forget)
