"""Nodes that keep to the place on screen of other nodes, all moved in one array pass."""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import Array
from pxengine.core.check import LIMIT
from pxengine.kernel import bulk, queries
from pxengine.kernel.bulk_motion import write_transform
from pxengine.kernel.layout import tree_of
from pxengine.kernel.schema import Tree
from pxengine.nodes import layout
from pxengine.nodes.array import lay_out
from pxengine.nodes.node import PxNode2D

_PAIR = np.dtype([("rows", "i4", 2), ("serials", "u4", 2), ("offset", "c16")])  # the follower, then its target
_BACKLOG = 1024  # edits that may wait for a draw, beyond one for each pair


class Tracks:
    """Pairs of a follower and its target. A pair ends when either is destroyed."""

    def __init__(self) -> None:
        self._pairs: Array = np.zeros(0, _PAIR)
        self._edits: list[Array] = []  # merged at the next draw, so that a call costs only what it names
        self._chosen_at: object = None
        self._followers: Array = np.zeros(0, np.int32)  # of the pairs whose target is in the world; and likewise:
        self._targets, self._offsets = self._followers, np.zeros(0, complex)
        self._versions: list[tuple[Tree, int]] = []  # of the trees that took part, when all was last in place

    def add(self, followers: Array, targets: Array | int, offsets: Array | int) -> None:
        pairs = np.empty(len(followers), _PAIR)
        rows = pairs["rows"]
        rows[:, 0], rows[:, 1] = followers, targets
        pairs["serials"], pairs["offset"] = bulk.serials(rows), offsets
        self._edits.append(pairs)
        if len(self._edits) > len(self._pairs) + _BACKLOG:
            self._merge_edits()

    def remove(self, followers: Array) -> None:
        self.add(followers, 0, 0)  # row 0 is no node

    def update(self, world: PxNode2D) -> None:
        """Put the followers of targets in `world` in place, if anything has moved."""
        if self._edits:
            self._merge_edits()
        if not len(self._pairs):
            return
        tree = layout.run(world)
        if self._versions and not any(each.busy or each.version != version for each, version in self._versions):
            return
        self._choose(world, tree)
        lay_out(self._followers)  # they may be on another canvas
        self._choose(world, tree)  # which may have destroyed some, as it settled
        followers = self._followers
        self._move(world)
        _, firsts = np.unique(bulk.trees_of(followers), return_index=True)
        trees = {tree, *(tree_of(row) for row in followers[firsts].tolist())}
        lay_out(followers[firsts])
        self._versions = [(each, each.version) for each in trees if each is not None]

    def _merge_edits(self) -> None:
        """Keep the last that was said of each follower."""
        pairs = np.concatenate([self._pairs, *self._edits], dtype=_PAIR, casting="no")[::-1]
        pairs = pairs[np.unique(pairs["rows"][:, 0], return_index=True)[1]]
        self._pairs, self._edits = pairs[pairs["rows"][:, 1] != 0], []
        self._chosen_at, self._versions = None, []

    def _choose(self, world: PxNode2D, tree: Tree) -> None:
        """Drop the pairs that have ended, and find those whose target is in the world."""
        if self._chosen_at != (now := (tree, tree.edits, bulk.nodes_freed())):
            pairs, top = self._pairs, world.px_row
            self._pairs = pairs = pairs[(bulk.serials(pairs["rows"]) == pairs["serials"]).all(axis=1)]
            here = [row != top and queries.is_under(row, top) for row in pairs["rows"][:, 1].tolist()]
            pairs = pairs[np.array(here, bool)]
            self._followers, self._targets = pairs["rows"].T.copy()
            self._offsets, self._chosen_at = pairs["offset"].copy(), now

    def _move(self, world: PxNode2D) -> None:
        followers, targets = self._followers, self._targets
        across, down, _ = queries.transform(world.px_row, "canvas")
        pivots = _points(targets, "anchor_point") + _reflected(targets, _points(targets, "position"))
        points = affine.apply(queries.transforms(targets, "parent"), pivots)
        points += across * self._offsets.real + down * self._offsets.imag
        places = affine.apply(affine.invert(queries.transforms(followers, "parent")), points)
        places = _reflected(followers, places - _points(followers, "anchor_point"))
        found = np.isfinite(places)
        write_transform(followers[found], "position", places[found].view(float).reshape(-1, 2).clip(-LIMIT, LIMIT))


def _reflected(rows: Array, steps: Array) -> Array:
    """In a mirrored parent, `position` counts leftwards."""
    return np.where(bulk.read(rows, "mirrored"), -steps.conjugate(), steps)


def _points(rows: Array, name: str) -> Array:
    result: Array = bulk.read(rows, name).view(complex)[:, 0]
    return result
