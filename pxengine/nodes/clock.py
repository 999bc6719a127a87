"""Time as nodes see it: the canvas's, scaled by each ancestor's `time_scale`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes import layout, spaces, store
from pxengine.nodes.handle import node_at
from pxengine.nodes.tree import FOREST

# Each is called with a canvas's root row and the unscaled step on every `canvas.update`. They work on whole arrays.
systems: list[Callable[[int, float], None]] = []

updating = store.NODES.marks()  # nodes whose `on_update` is called
preparing = store.NODES.marks()  # nodes whose `_before_draw` is called
preparing_last = store.NODES.marks()  # likewise, but after all of those


def clocks(rows: Array) -> Array:
    """For each node, rate + offset * 1j: its time is rate * canvas time + offset."""
    layout.run()
    result: Array = spaces.clock.array[spaces.inherited(rows)]
    return result


def marked_nodes(marks: Any, root: int) -> list[Any]:
    """The nodes of a tree that are in `marks`, in tree order."""
    if not marks:
        return []
    FOREST.sync()
    rows = marks.array.nonzero()[0]
    rows = rows[FOREST.within(rows, root)]
    return [node_at(row) for row in rows[FOREST.places(rows).argsort()].tolist()]


def advance(root: int, dt: float) -> None:
    """Step everything in a tree that moves by itself."""
    for system in systems:
        system(root, dt)
    if nodes := marked_nodes(updating, root):
        rates = clocks(np.array([node._row for node in nodes])).real.tolist()
        for node, rate in zip(nodes, rates, strict=True):
            if not node.destroyed:  # an earlier one may have done that
                node._tick(dt, rate)
