"""The world: a subtree that is seen through a camera."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pxengine.core import bulk, check
from pxengine.core.arrays import Array, expand
from pxengine.core.errors import suggest
from pxengine.nodes import clock, layout, store, views
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.handle import node_at
from pxengine.nodes.hit import hit
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.order import DrawOrder
from pxengine.nodes.tree import FOREST
from pxengine.world import picking
from pxengine.world.camera import PxCamera2D, is_camera
from pxengine.world.layer import PxLayer
from pxengine.world.picking import PxPick
from pxengine.world.tracking import Tracks

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

Nodes = PxNode2D | PxNodeArray | Iterable[PxNode2D]
_NO_LENS = (1 + 0j, 1j, 0j), False, 0j


class PxWorld(PxNode2D):
    """A box, filling its parent at first, that shows its children through the `PxCamera2D` among them.

    `to_canvas` and `from_canvas` go through the camera. Set `clip` where the box is not the whole canvas.
    """

    __slots__ = ("_aimed", "_camera", "_cameras", "_order", "_tracks", "_version")

    def __init__(self, **properties: Any) -> None:
        placed = properties.keys() & {"dock", "size", "width", "height", "anchor", "anchor_min", "anchor_max"}
        super().__init__(**properties if placed else {"dock": "fill", **properties})

    def _prepare(self) -> None:
        super()._prepare()
        self._camera: PxCamera2D | None = None
        self._cameras: list[PxCamera2D] = []
        self._aimed, self._version = _NO_LENS, -1
        self._order, self._tracks = DrawOrder(self._row), Tracks()
        slot = views.open_view(self._row)
        views.is_window.flat[slot] = True

    def _release(self) -> None:
        super()._release()
        views.is_window.flat[views.opened_by(self._row)] = False
        self._camera, self._cameras = None, []

    @property
    def camera(self) -> PxCamera2D | None:
        """The camera in use. With none, a unit of the world is a pixel of the box."""
        layout.run()
        return self._camera

    def layer(self, name: str) -> PxLayer:
        """The layer with that name among the world's children."""
        layers = {child.name: child for child in reversed((self._held or {}).values()) if isinstance(child, PxLayer)}
        if check.string("name", name) not in layers:
            raise KeyError(f"the world has no layer {name!r}{suggest(name, [n for n in layers if n])}")
        return layers[name]

    def pick(self, point: Any) -> PxPick | None:
        """The topmost `pickable` node of the world at a point of the canvas, and where in its picture; or None."""
        place = complex(*check.point("point", point))
        layout.run()
        if self.clip and not hit(np.array([self._row]), (place.real, place.imag)):
            return None
        return picking.topmost(self._order.rows(), place)

    def track(self, followers: Nodes, targets: Nodes, offset: Any = (0, 0)) -> None:
        """Before each draw, put the pivot of each follower, such as a name plate in the HUD, over its target's.

        Give one node or many for each; `offset` is in world units, one for all or one for each.
        """
        moved, aims = _rows("followers", followers), _rows("targets", targets)
        if len(aims) not in (1, len(moved)):
            raise ValueError(f"targets must be one node or {len(moved)} of them, not {len(aims)}")
        offsets = bulk.points("offset", offset, len(moved))
        self._tracks.add(moved, np.broadcast_to(aims, moved.shape), offsets)
        clock.preparing.flags[self._row] = 1

    def untrack(self, followers: Nodes) -> None:
        """Leave followers where they are."""
        self._tracks.remove(_rows("followers", followers))

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        for camera in self._cameras:
            if not camera.destroyed:
                camera._catch_up()
        self._tracks.update(self._row)

    def _aim(self, slot: int) -> None:
        if self._version != store.state.order_version:
            self._version = store.state.order_version
            rows = is_camera.array.nonzero()[0]  # without syncing the forest, which would free rows in mid-layout
            rows = rows[FOREST.within(rows, self._row)]
            found = (cast(PxCamera2D, node_at(row)) for row in rows[FOREST.places(rows).argsort()[::-1]].tolist())
            self._cameras = [camera for camera in found if camera._window() == slot]
        for camera in self._cameras:
            camera._cost_nothing()
        enabled = (camera for camera in self._cameras if camera.enabled)
        self._camera = max(enabled, key=lambda camera: camera.priority, default=None)
        aimed = _NO_LENS if self._camera is None else self._camera._lens(slot)
        if aimed != self._aimed:
            self._aimed = aimed
            views.lens.array[slot], views.snaps.flat[slot], views.eye.array[slot] = aimed
            views.refocused.flags[slot] = 1


def _rows(name: str, nodes: Nodes) -> Array:
    if isinstance(nodes, PxNode2D):
        return np.array([operator.index(nodes._row)])
    if isinstance(nodes, str) or not isinstance(nodes, Iterable):
        raise TypeError(f"{name} must be a node, a PxNodeArray or a list of nodes, not {reprlib.repr(nodes)}")
    return expand((nodes if isinstance(nodes, PxNodeArray) else PxNodeArray(nodes))._live())


def _aim_worlds() -> None:
    for slot in views.is_window.array.nonzero()[0].tolist():
        world = node_at(views.node.flat[slot])
        if isinstance(world, PxWorld):  # None if it was collected during this layout
            world._aim(slot)


views.aimers.append(_aim_worlds)
