"""What a canvas shows, as input sees it: its root's nodes, then its overlay's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array
from pxengine.kernel import hierarchy, hit, order, queries, roles
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D


class Stage:
    """The roots of one canvas, which share a `tree`."""

    def __init__(self, root: PxNode2D) -> None:
        self.roots = [root]
        self.tree = hierarchy.tree_for(root)

    def add_root(self, root: PxNode2D) -> None:
        self.roots.append(root)
        hierarchy.add_root(self.tree, root)

    def version(self) -> int:
        """A number that moves when a hit test may give another answer."""
        order.update_order(layout.run(self.roots[0]))
        return self.tree.hit_version

    def shows(self, node: PxNode2D) -> bool:
        """Whether the node is under one of the roots, with no hidden ancestor."""
        return queries.shows(node) and hierarchy.root_of(node) in self.roots

    def hit(
        self, point: Sequence[float], within: PxNode2D | None = None, ignore: PxNode2D | None = None
    ) -> PxNode2D | None:
        """The topmost interactive node at a point: only from the subtree `within`, and never from `ignore`."""
        layout.run(self.roots[0])
        ignored = 0 if ignore is None or ignore.destroyed else ignore.px_row
        row = hit.topmost_interactive(self.tree, point[0], point[1], 0 if within is None else within.px_row, ignored)
        return hierarchy.node_at(row) if row else None

    def focusable(self, within: PxNode2D | None = None) -> Array:
        """The rows that can take the focus, in tree order."""
        rows = queries.focusable_rows(layout.run(self.roots[0]))
        if within is not None:
            rows = [row for row in rows if queries.is_under(row, within.px_row)]
        return np.array(roles.in_tree_order(self.tree, rows), np.int32)
