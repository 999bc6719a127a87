"""Nodes that keep to the place on screen of other nodes, all moved in one array pass."""

from __future__ import annotations

import numpy as np

from pxengine.core import affine
from pxengine.core.arrays import NO_ROWS, Array
from pxengine.nodes import layout, spaces, store, views
from pxengine.nodes.store import state
from pxengine.nodes.tree import FOREST


class Tracks:
    """Pairs of a follower and its target. A pair ends when either is destroyed."""

    def __init__(self) -> None:
        self._rows: Array = NO_ROWS.reshape(0, 2)
        self._generations: Array = np.zeros((0, 2), np.uint32)
        self._offsets: Array = np.zeros(0, complex)
        self._passes = -1

    def add(self, followers: Array, targets: Array, offsets: Array) -> None:
        self.remove(followers)
        rows = np.column_stack([followers, targets])
        self._rows, self._offsets = np.concatenate([self._rows, rows]), np.concatenate([self._offsets, offsets])
        self._generations, self._passes = np.concatenate([self._generations, state.generation[rows]]), -1

    def remove(self, followers: Array) -> None:
        self._keep(~np.isin(self._rows[:, 0], followers))

    def _keep(self, which: Array) -> None:
        if not which.all():
            self._rows, self._generations = self._rows[which], self._generations[which]
            self._offsets = self._offsets[which]

    def update(self, world: int) -> None:
        """Put the followers of targets in the node `world` in place, if anything has moved."""
        if not len(self._rows):
            return
        layout.run()
        if self._passes == spaces.events.passes:
            return
        self._keep((state.generation[self._rows] == self._generations).all(axis=1))
        followers, targets = self._rows.T
        here = FOREST.within(targets, world) & (targets != world)
        points = affine.apply(
            _parent_maps(targets), store.anchor_point.array[targets] + store.position.array[targets]
        ) + self._offsets_on_canvas(world)
        places = affine.apply(affine.invert(_parent_maps(followers)), points) - store.anchor_point.array[followers]
        moving = here & np.isfinite(places) & (places != store.position.array[followers])
        store.position.array[followers[moving]] = places[moving]
        store.moved.array[followers[moving]] = True
        layout.run()
        self._passes = spaces.events.passes

    def _offsets_on_canvas(self, world: int) -> Array:
        x, y, _ = views.to_canvas.array[views.opened_by(world)]
        result: Array = x * self._offsets.real + y * self._offsets.imag
        return result


def _parent_maps(rows: Array) -> Array:
    around = spaces.space.array[store.parent.array[rows]]
    if len(around) and (around == around[0]).all():
        around = around[:1]
    return affine.compose(views.to_canvas.array[spaces.view.array[around]], spaces.world.array[around])
