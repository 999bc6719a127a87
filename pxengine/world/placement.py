"""Turning, sizing and sorting all of a canvas's billboards, in one array pass."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array
from pxengine.kernel import flags, hierarchy, queries, roles
from pxengine.kernel.schema import Tree
from pxengine.kernel.views import place_billboards
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.world.billboard import FACINGS, Pose, pose_slots

_DIRECTION = FACINGS.index("direction")
_NOWHERE = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [2, 2, 2, 1]])  # one point, outside the clip volume


class Placement:
    """The billboards under one root, as last placed."""

    def __init__(self, root: PxNode2D) -> None:
        self._root, self._edits = root, -1
        self._listed: list[int] | None = None  # all the billboards of the tree
        self._settings: object = None
        self._direct = 0  # how many are the root's own children
        self._has_plane = False  # the root has other children
        self._slots: Array = np.zeros(0, np.intp)
        self.rows: Array = np.zeros(0, np.int32)  # in tree order, which settles equal depths
        self.origins: Array = np.zeros(0, complex)  # where each lies in the canvas's coordinates
        self.planes: Array = np.zeros((0, 3, 3))  # each one's x axis, y axis and origin, in the scene
        self.matrices: Array = np.zeros((0, 3, 4))  # the same in clip coordinates
        self.shown: Array = np.zeros(0, bool)
        self.ranks: Array = np.zeros(0)

    def place(self, view: Array, projection: Array, screen_height: float, scale: float, front: Array) -> None:
        """Turn, size and sort them for a camera. `front @ (x, y, z, 1)` is positive on its side of the canvas."""
        self._follow(layout.run(self._root))
        settings = view.tobytes(), projection.tobytes(), screen_height, scale, front.tobytes(), self._has_plane
        if settings == self._settings and not Pose.table["edited"][self._slots].any():
            return
        poses, to_clip = Pose.table.take(self._slots), projection @ view
        points, own = poses["location"].copy(), poses["pixels_per_unit"]
        depth, w = -(points @ view[2, :3] + view[2, 3]), points @ to_clip[3, :3] + to_clip[3, 3]
        right, top = _axes(poses, np.linalg.inv(view)[:3, :3])
        unit = 1 / np.where(own, own, scale)
        if (constant := poses["constant_size"]).any():
            unit = np.where(constant, 2 * w / (np.linalg.norm(to_clip[1, :3]) * screen_height), unit)
        self.planes = np.stack([right * unit[:, None], top * -unit[:, None], points], axis=1)
        self.matrices = (self.planes.reshape(-1, 3) @ to_clip[:, :3].T).reshape(-1, 3, 4)
        self.matrices[:, 2] += to_clip[:, 3]
        self.shown = w > 0
        self.matrices[~self.shown] = _NOWHERE
        self.ranks = _ranks(depth, (points @ front[:3] + front[3] < 0) & self._has_plane)
        place_billboards(self.rows, self.matrices.astype(np.float32).tobytes(), self.ranks)
        self._settings, Pose.table["edited"][self._slots] = settings, False

    def _follow(self, tree: Tree) -> None:
        """Notice nodes that have come or gone."""
        top = self._root.px_row
        if (listed := roles.rows_with(tree, flags.BILLBOARD)) is not self._listed:
            rows, here = np.array(listed, np.int32), np.array([queries.is_under(row, top) for row in listed], bool)
            place_billboards(rows[~here], b"", np.zeros(len(rows)))  # the overlay shows none
            self.rows, self._slots = rows[here], pose_slots(rows[here])
            self.origins = 1j * np.array([queries.billboard_offset(row) for row in self.rows.tolist()])
            self._direct = sum(queries.parent_row(row) == top for row in listed)
            self._listed, self._settings = listed, None
        if listed and self._edits != tree.edits:
            self._has_plane, self._edits = len(hierarchy.child_rows(top)) > self._direct, tree.edits


def _ranks(depth: Array, behind: Array) -> Array:
    """From far to near: below zero behind the plane, whose nodes have no rank, and else above."""
    ranks = np.empty(len(depth))
    ranks[np.argsort(-depth, kind="stable")] = np.arange(1, len(depth) + 1)
    ranks -= behind * (len(depth) + 1)
    return ranks


def _unit(vector: Array, fallback: Array) -> Array:
    length = np.sqrt((vector * vector).sum(axis=-1, keepdims=True))
    result: Array = np.where(length > 1e-9, vector / np.maximum(length, 1e-9), fallback)
    return result


def _axes(poses: Array, camera: Array) -> tuple[Array, Array]:
    """Unit vectors along each billboard's width and up its height."""
    across, upward, backward = camera.T / np.linalg.norm(camera, axis=0)[:, None]
    right, top = np.tile(across, (len(poses), 1)), np.tile(upward, (len(poses), 1))
    if len(at := poses["facing"].nonzero()[0]):
        fixed, axis = (poses["facing"][at] == _DIRECTION)[:, None], _unit(poses["up"][at], upward)
        front = np.where(fixed, _unit(poses["direction"][at], backward), backward)
        spare = _unit(np.cross(front, np.cross((1.0, 0.0, 0.0), front)), np.array([0.0, 0.0, -1.0]))
        right[at] = side = _unit(np.cross(axis, front), np.where(fixed, spare, across))  # `up` may lie along the front
        top[at] = np.where(fixed, np.cross(front, side), axis)
    return right, top
