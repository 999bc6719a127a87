"""Lets scrolling nodes act after layout: when asked to, and when a node that they watch has changed its size."""

from __future__ import annotations

import weakref
from typing import Any

from pxengine.core.arrays import Array
from pxengine.nodes import layout, store
from pxengine.nodes.node import PxNode2D

_watched = store.EXTRAS.marks()
_node = store.EXTRAS.column("i4")
_watcher = store.EXTRAS.column(object, None)
_seen = store.EXTRAS.column(complex)
_waiting: dict[weakref.ref[Any], None] = {}


def request(node: PxNode2D) -> None:
    """Have `node._settle()` called once layout is up to date."""
    _waiting[weakref.ref(node)] = None
    if _follow not in layout.hooks.followers:
        layout.hooks.followers.append(_follow)


def watch(node: PxNode2D, watcher: PxNode2D) -> None:
    slot = store.extra_slot(node._row)
    _watched.flags[slot], _node.flat[slot], _watcher.flat[slot] = 1, node._row, weakref.ref(watcher)


def acknowledge(rows: Array) -> None:
    """The watcher of these nodes knows their present sizes."""
    _seen.array[store.extra.array[rows]] = store.local_size.array[rows]


def _follow(passed: bool) -> bool:
    if (passed or _waiting) and _watched:
        slots = _watched.array.nonzero()[0]
        sizes = store.local_size.array[_node.array[slots]]
        _waiting.update(dict.fromkeys(_watcher.array[slots[sizes != _seen.array[slots]]].tolist()))
        _seen.array[slots] = sizes
    if not _waiting:
        return False
    for ref in list(_waiting):
        del _waiting[ref]  # first, so that one that raises doesn't do so at every layout
        if (node := ref()) is not None and not node.destroyed:
            node._settle()
    return True
