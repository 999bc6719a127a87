"""The world: a subtree that is seen through a camera."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import bulk, check
from pxengine.core.arrays import Array
from pxengine.core.errors import suggest
from pxengine.kernel import flags, hierarchy, hit, queries, roles
from pxengine.kernel.schema import Tree
from pxengine.kernel.views import edit_view
from pxengine.nodes import layout
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D
from pxengine.world import picking, places
from pxengine.world.camera import Aim, PxCamera2D
from pxengine.world.layer import PxLayer
from pxengine.world.picking import PxPick
from pxengine.world.tracking import Tracks

if TYPE_CHECKING:
    from pxengine.world.keywords import PxWorldKeywords

Nodes = PxNode2D | PxNodeArray | Iterable[PxNode2D]
_NO_CAMERA = Aim((1.0, 0.0, 0.0, 1.0, 0.0, 0.0), False, (0.0, 0.0))


class PxWorld(PxNode2D):
    """A box, filling its parent at first, that shows its children through the `PxCamera2D` among them.

    `to_canvas` and `from_canvas` go through the camera. Set `clip` where the box is not the whole canvas.
    """

    __slots__ = ("_aimed", "_camera", "_camera_rows", "_cameras", "_tracks")

    def __init__(self, **properties: Unpack[PxWorldKeywords]) -> None:
        placed = properties.keys() & {"dock", "size", "width", "height", "anchor", "anchor_min", "anchor_max"}
        super().__init__(**properties if placed else {"dock": "fill", **properties})

    def px_prepare(self) -> None:
        super().px_prepare()
        self._camera: PxCamera2D | None = None
        self._cameras: list[PxCamera2D] = []
        self._camera_rows: list[int] | None = None  # those of the whole tree, when `_cameras` were found
        self._aimed, self._tracks = _NO_CAMERA, Tracks()
        edit_view(self.px_row).has_camera = True
        roles.set_role(self.px_row, flags.WORLD, True)

    def px_release(self) -> None:
        super().px_release()
        self._camera, self._cameras = None, []

    @property
    def camera(self) -> PxCamera2D | None:
        """The camera in use. With none, a unit of the world is a pixel of the box."""
        layout.run(self)
        return self._camera

    def layer(self, name: str) -> PxLayer:
        """The layer with that name among the world's children."""
        layers = {each.name: each for each in reversed(queries.held_children(self)) if isinstance(each, PxLayer)}
        if check.string("name", name) not in layers:
            raise KeyError(f"the world has no layer {name!r}{suggest(name, [n for n in layers if n])}")
        return layers[name]

    def pick(self, point: Any) -> PxPick | None:
        """The topmost `pickable` node of the world at a point of the canvas, and where in its picture; or None."""
        x, y = check.point("point", point)
        tree = layout.run(self)
        if self.clip and not hit.holds(self.px_row, x, y):
            return None
        return picking.topmost(tree, self.px_row, complex(x, y))

    def track(self, followers: Nodes, targets: Nodes, offset: Any = (0, 0)) -> None:
        """Before each draw, put the pivot of each follower, such as a name plate in the HUD, over its target's.

        Give one node or many for each; `offset` is in world units, one for all or one for each.
        """
        moved, aims = _rows("followers", followers), _rows("targets", targets)
        if len(aims) not in (1, len(moved)):
            raise ValueError(f"targets must be one node or {len(moved)} of them, not {len(aims)}")
        offsets = bulk.points("offset", offset, len(moved))
        self._tracks.add(moved, aims, offsets)
        roles.set_role(self.px_row, flags.PREPARES, True)

    def untrack(self, followers: Nodes) -> None:
        """Leave followers where they are."""
        self._tracks.remove(_rows("followers", followers))

    def px_before_draw(self, canvas: Any) -> None:
        for camera in self._cameras:
            if not camera.destroyed:
                camera._catch_up()
        self._tracks.update(self)

    def px_aim(self, tree: Tree) -> None:
        """Choose a camera and set the view's transform. Layout calls this once the nodes are in place."""
        if (rows := roles.rows_with(tree, flags.CAMERA)) is not self._camera_rows:
            self._camera_rows, found = rows, reversed(hierarchy.nodes_at(rows))
            self._cameras = [camera for camera in found if camera is not None and places.world_around(camera) is self]
        enabled = (camera for camera in self._cameras if camera.enabled)
        self._camera = max(enabled, key=lambda camera: camera.priority, default=None)
        aimed = _NO_CAMERA if self._camera is None else self._camera._aim(self)
        if aimed != self._aimed:
            view = edit_view(self.px_row)
            view.transform, view.snaps, view.eye = aimed
            self._aimed = aimed


def _rows(name: str, nodes: Nodes) -> Array:
    if isinstance(nodes, PxNode2D):
        return np.array([nodes.px_row], np.int32)
    if isinstance(nodes, str) or not isinstance(nodes, Iterable):
        raise TypeError(f"{name} must be a node, a PxNodeArray or a list of nodes, not {reprlib.repr(nodes)}")
    return (nodes if isinstance(nodes, PxNodeArray) else PxNodeArray(nodes)).px_rows()
