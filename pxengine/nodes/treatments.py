"""Which effect, deformer, blend mode and custom drawing apply to each node. Scenes with none pay one test."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes import store
from pxengine.nodes.columns import Column, ColumnSet
from pxengine.nodes.store import TABLES
from pxengine.nodes.tree import FOREST, span
from pxengine.render.stream import Treatment

# A row here never changes, so nodes made in bulk can share one.
TREATED = ColumnSet()
effect = TREATED.column(object, None)
deformer = TREATED.column(object, None)
blend = TREATED.column(object, "alpha")
callback = TREATED.column(object, None)  # it must not keep its node alive
_identities = TREATED.column(np.int64, width=4)  # equal where the four above may share a draw call

slot = store.NODES.column(np.int32)  # by node: its row here, or 0
_claim = store.NODES.column(object, None)
_unused: list[int] = []


class _Claim:
    """Keeps a row of `TREATED` for as long as any node holds it."""

    def __init__(self) -> None:
        self.row, self._unused = TREATED.claim(), _unused

    def __del__(self) -> None:
        self._unused.append(self.row)


def _release_unused() -> None:
    while _unused:
        row = _unused.pop()
        TREATED.release(slice(row, row + 1))


def get(column: Column, row: int) -> Any:
    return column.flat[slot.flat[row]]


def assign(column: Column, row: int, value: Any) -> None:
    if value == get(column, row):
        return
    _release_unused()
    claim = _Claim()
    for each in (effect, deformer, blend, callback):
        each.flat[claim.row] = value if each is column else get(each, row)
    slot.flat[row], _claim.flat[row] = claim.row, claim
    things = (get(effect, row), get(deformer, row), get(blend, row) == "multiply" or None, get(callback, row))
    _identities.array[claim.row] = [0 if thing is None else id(thing) for thing in things]
    TABLES.version += 1


def of_rows(rows: Array) -> tuple[Array, list[Treatment]] | None:
    """Each row's index into a list of treatments, or None if all are plain."""
    _release_unused()
    if not len(rows) or not _identities.array.any():
        return None
    own = slot.array[rows]
    inherited = _effect_slots()[FOREST.places(rows) - 1] if _identities.array[:, 0].any() else own
    identities = _identities.array.take(own, axis=0)
    identities[:, 0] = _identities.array[inherited, 0]
    if not identities.any():
        return None
    new = np.append(True, (identities[1:] != identities[:-1]).any(axis=1))
    return new.cumsum() - 1, [
        Treatment(effect.flat[above], deformer.flat[mine], blend.flat[mine] == "multiply", callback.flat[mine])
        for above, mine in zip(inherited[new].tolist(), own[new].tolist(), strict=True)
    ]


def _effect_slots() -> Array:
    """For every node in tree order, the slot of the nearest one, itself included, that has an effect."""
    slots = slot.array[FOREST.order]
    at = _identities.array[:, 0][slots].nonzero()[0]
    stops, result = span.array[FOREST.order[at], 1], np.zeros(len(slots), np.int32)
    for i in (stops > at + 1).nonzero()[0].tolist():  # subtrees, outer ones first; each is a draw call anyway
        result[at[i] : stops[i]] = slots[at[i]]
    result[at] = slots[at]
    return result


TABLES.treatments = of_rows
