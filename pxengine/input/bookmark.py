"""Where the focus was, so that keys can carry on from there once its node is disabled, hidden or gone."""

from __future__ import annotations

import weakref

import numpy as np

from pxengine.core.arrays import Array
from pxengine.input import spatial
from pxengine.input.dispatch import lineage
from pxengine.input.stage import Stage
from pxengine.nodes.node import PxNode2D

_NUDGE = 1e-3  # pixels


class Bookmark:
    """A node's box and ancestors. It keeps none of them alive."""

    def __init__(self, node: PxNode2D) -> None:
        self._path = [weakref.ref(each) for each in lineage(node)]
        self._corners = node.to_canvas(np.array([(0, 0), node.local_size]))

    def _survivor(self, stage: Stage) -> tuple[PxNode2D | None, int]:
        """The nearest of its path that is still in sight, in its old place; and how many steps up that is."""
        path = [ref() for ref in self._path]
        for steps, (node, parent) in enumerate(zip(path, [*path[1:], None], strict=True)):
            if node is not None and stage.shows(node) and node.parent is parent:
                return node, steps
        return None, len(path)

    def scope(self, stage: Stage) -> PxNode2D | None:
        """The node within which even the stick and the arrows resume. None if they go back to the game.

        They do when a whole menu has gone, which is taken to be anything that lay directly on the canvas or in a plain
        node. A row of a list lies in a container or under a clip.
        """
        node, steps = self._survivor(stage)
        if node is not None and steps == 0:  # it is only disabled, perhaps along with what holds it
            while node is not None and node.disabled and node.parent is not None:
                node, steps = node.parent, steps + 1
            if steps <= 1:
                return next((each for each in lineage(node) if len(stage.focusable(each))), None)
        if node is None or node.parent is None or not (steps == 1 or hasattr(node, "padding") or node.parent.clip):
            return None
        return next((each for each in lineage(node)[:-1] if len(stage.focusable(each))), None)

    def went_alone(self, stage: Stage) -> bool:
        """Whether its parent is still in sight."""
        return self._survivor(stage)[1] <= 1

    def choose(self, stage: Stage, boxes: Array, direction: str) -> int:
        """The index of the box to go to, of those that can take the focus in tree order."""
        node, steps = self._survivor(stage)
        corners = self._corners if node is None or steps else node.to_canvas(np.array([(0, 0), node.local_size]))
        origin = np.nan_to_num(np.concatenate([corners.min(axis=0), corners.max(axis=0)]))
        offsets = (boxes[:, :2] + boxes[:, 2:] - origin[:2] - origin[2:]) / 2
        nearest = int(np.nan_to_num(np.hypot(*offsets.T), nan=np.inf).argmin())
        if direction not in spatial.DIRECTIONS:
            across, down = offsets[nearest]
            before = down < -_NUDGE if abs(down) > (origin[3] - origin[1]) / 2 else across < -_NUDGE
            return (nearest + int(before) - (direction == "previous")) % len(boxes)
        axis, sign = spatial.DIRECTIONS[direction]
        if steps and sign > 0:  # what came after it may have closed the gap
            origin[[axis, axis + 2]] = origin[axis] - _NUDGE
        best = spatial.nearest(origin, boxes, direction)
        return nearest if best is None else best
