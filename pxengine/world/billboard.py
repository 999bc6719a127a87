"""Billboards: subtrees that stand at points of a 3D scene. All of a canvas's are placed in one array pass."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.nodes import spaces, store, views
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.columns import Column
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.snapshot import frozen
from pxengine.nodes.tree import FOREST
from pxengine.nodes.views import VIEWS

Vec3 = tuple[float, float, float]
FACINGS = ("camera", "upright", "direction")
_CAMERA, _UPRIGHT, _DIRECTION = range(3)

location = VIEWS.column(float, width=3)
up = VIEWS.column(float, (0, 1, 0), width=3)
direction = VIEWS.column(float, (0, 0, 1), width=3)
facing = VIEWS.column(np.uint8)
pixels_per_unit = VIEWS.column(float)  # 0 for the canvas's
constant_size = VIEWS.column(bool)
edited = VIEWS.marks()


def vectors(name: str, value: Any, count: int | None = None) -> Array:
    """Three finite numbers; with a `count`, also that many rows of three."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.zeros(0)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold numbers, not {reprlib.repr(value)}")
    if array.shape not in ((3,), (count, 3)):
        wanted = "(x, y, z)" if count is None else f"(x, y, z) or have shape ({count}, 3)"
        raise ValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")
    if not (np.abs(array) <= check.LIMIT).all():
        raise ValueError(f"{name} must be finite and within {check.LIMIT:g}, not {reprlib.repr(value)}")
    return array.astype(np.float64)


def heading(name: str, value: Any) -> Array:
    """A vector that points somewhere."""
    vector = vectors(name, value)
    if not vector @ vector > 0:
        raise ValueError(f"{name} must not be zero, but is {reprlib.repr(value)}")
    return vector


class PxBillboard(PxNode2D):
    """A box whose pivot, its middle at first, stands at a `location` of the 3D scene. Add it to a `PxCanvas3D`'s root.

    Its children are laid out in pixels as usual. `position` and `rotation` shift and roll it in its own plane.
    """

    __slots__ = ()

    def __init__(self, location: Any = (0, 0, 0), **properties: Any) -> None:
        if properties.get("dock") is None:  # a dock brings its own pivot
            properties = {"pivot": (0.5, 0.5), **properties}
        super().__init__(location=location, **properties)

    def _prepare(self) -> None:
        super()._prepare()
        slot = views.give_record(self._row, views.own_board)
        views.set_boards(np.array([views.own_board.flat[slot]]), views.NOWHERE[None])

    def _get(self, column: Column) -> Any:
        return column.array[views.opened_by(self._row)].tolist()

    def _set(self, column: Column, value: Any) -> None:
        slot = views.opened_by(self._row)
        column.array[slot], edited.flags[slot] = value, 1

    @property
    def location(self) -> Vec3:
        """Where the pivot is, in the coordinates that the canvas's `view` matrix takes."""
        return tuple(self._get(location))

    @location.setter
    def location(self, value: Any) -> None:
        self._set(location, vectors("location", value))

    @property
    def facing(self) -> str:
        """`camera` (parallel to the screen), `upright` (turning only about `up`) or `direction` (not turning)."""
        return FACINGS[int(self._get(facing))]

    @facing.setter
    def facing(self, value: str) -> None:
        self._set(facing, FACINGS.index(check.choice("facing", value, FACINGS)))

    @property
    def up(self) -> Vec3:
        """Where its top points unless it faces the camera; (0, 1, 0) at first."""
        return tuple(self._get(up))

    @up.setter
    def up(self, value: Any) -> None:
        self._set(up, heading("up", value))

    @property
    def direction(self) -> Vec3:
        """Where its front points when `facing` is `direction`; (0, 0, 1) at first."""
        return tuple(self._get(direction))

    @direction.setter
    def direction(self, value: Any) -> None:
        self._set(direction, heading("direction", value))

    @property
    def pixels_per_unit(self) -> float | None:
        """Its pixels in a unit of the scene; None takes the canvas's."""
        return self._get(pixels_per_unit) or None

    @pixels_per_unit.setter
    def pixels_per_unit(self, value: float | None) -> None:
        self._set(pixels_per_unit, 0 if value is None else check.positive("pixels_per_unit", value, check.LIMIT))

    @property
    def constant_size(self) -> bool:
        """Whether a pixel of it is a logical pixel of the screen at any distance."""
        return bool(self._get(constant_size))

    @constant_size.setter
    def constant_size(self, value: bool) -> None:
        self._set(constant_size, check.flag("constant_size", value))


class PxBillboardArray(PxNodeArray):
    """A `PxNodeArray` of billboards, which can also place them all at once."""

    __slots__ = ()

    def __init__(self, nodes: Iterable[PxBillboard]) -> None:
        held = list(nodes)
        for node in held:
            if not isinstance(node, PxBillboard):
                raise TypeError(f"nodes must hold only billboards, not {reprlib.repr(node)}")
        super().__init__(held)

    def _views(self) -> Array:
        slots: Array = spaces.opens_view.array[spaces.space.array[self._live()]]
        if not views.own_board.array[slots].all():
            raise TypeError("location needs an array that holds only billboards")
        return slots

    @property
    def location(self) -> Array:
        """(n, 3)."""
        return frozen(location.array[self._views()])

    @location.setter
    def location(self, value: Any) -> None:
        slots = self._views()
        location.array[slots], edited.array[slots] = vectors("location", value, len(self)), True


class Boards:
    """The billboards of one tree, as last placed."""

    def __init__(self, root: int) -> None:
        self._root, self._version = root, -1
        self._settings: object = None
        self._has_plane = False  # the root has other children
        self.slots: Array = np.zeros(0, np.intp)
        self.planes: Array = np.zeros((0, 3, 3))  # each one's x axis, y axis and origin, in the scene
        self.matrices: Array = np.zeros((0, 3, 4))  # the same in clip coordinates
        self.shown: Array = np.zeros(0, bool)

    def place(self, view: Array, projection: Array, screen_height: float, scale: float, front: Array) -> None:
        """Turn, size and sort them for a camera. `front @ (x, y, z, 1)` is positive on its side of the canvas."""
        FOREST.sync()
        if self._version != store.state.order_version:
            self._version, self._settings = store.state.order_version, None
            slots = views.boards_under(self._root)
            self.slots = slots[FOREST.places(views.node.array[slots]).argsort()]  # tree order settles equal depths
            parents = store.parent.array
            children = (parents[FOREST.subtree(self._root)] == self._root).sum()
            self._has_plane = bool(children > (parents[views.node.array[self.slots]] == self._root).sum())
        slots, settings = self.slots, (view.tobytes(), projection.tobytes(), screen_height, scale, front.tobytes())
        if settings == self._settings and not (edited and edited.array[slots].any()):
            return
        self._settings, edited.array[slots] = settings, False
        to_clip, points = projection @ view, location.array.take(slots, axis=0)
        depth, w = -(points @ view[2, :3] + view[2, 3]), points @ to_clip[3, :3] + to_clip[3, 3]
        right, top = _axes(slots, np.linalg.inv(view)[:3, :3])
        own = pixels_per_unit.array[slots]
        unit = 1 / np.where(own, own, scale)
        if (constant := constant_size.array[slots]).any():
            unit = np.where(constant, 2 * w / (np.linalg.norm(to_clip[1, :3]) * screen_height), unit)
        self.planes = np.stack([right * unit[:, None], top * -unit[:, None], points], axis=1)
        self.matrices = (self.planes.reshape(-1, 3) @ to_clip[:, :3].T).reshape(-1, 3, 4)
        self.matrices[:, 2] += to_clip[:, 3]
        self.shown = w > 0
        self.matrices[~self.shown] = views.NOWHERE
        views.set_boards(views.own_board.array[slots], self.matrices)
        self._sort(depth, (points @ front[:3] + front[3] < 0) & self._has_plane)

    def _sort(self, depth: Array, behind: Array) -> None:
        """Rank them from far to near: below zero behind the plane, whose nodes have no rank, and else above."""
        ranks, own = np.empty(len(depth)), spaces.space.array[views.node.array[self.slots]]
        ranks[np.argsort(-depth, kind="stable")] = np.arange(1, len(depth) + 1)
        ranks -= behind * (len(depth) + 1)
        if (ranks != spaces.rank.array[own]).any():
            spaces.rank.array[own], spaces.ranked.array[own] = ranks, True
            spaces.events.shuffles += 1


def _unit(vector: Array, fallback: Array) -> Array:
    length = np.sqrt((vector * vector).sum(axis=-1, keepdims=True))
    result: Array = np.where(length > 1e-9, vector / np.maximum(length, 1e-9), fallback)
    return result


def _axes(slots: Array, camera: Array) -> tuple[Array, Array]:
    """Unit vectors along each billboard's width and up its height."""
    across, upward, backward = camera.T / np.linalg.norm(camera, axis=0)[:, None]
    right, top = np.tile(across, (len(slots), 1)), np.tile(upward, (len(slots), 1))
    if len(at := facing.array[slots].nonzero()[0]):
        fixed, axis = (facing.array[slots[at]] == _DIRECTION)[:, None], _unit(up.array[slots[at]], upward)
        front = np.where(fixed, _unit(direction.array[slots[at]], backward), backward)
        spare = _unit(np.cross(front, np.cross((1.0, 0.0, 0.0), front)), np.array([0.0, 0.0, -1.0]))
        right[at] = side = _unit(np.cross(axis, front), np.where(fixed, spare, across))  # `up` may lie along the front
        top[at] = np.where(fixed, np.cross(front, side), axis)
    return right, top
