"""Billboards: subtrees that stand at points of a 3D scene. `placement.py` turns, sizes and sorts them."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.vector import Pair
from pxengine.kernel import flags, roles
from pxengine.kernel.views import edit_view
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.snapshot import frozen

if TYPE_CHECKING:
    from pxengine.world.keywords import PxBillboardKeywords

Vec3 = tuple[float, float, float]
FACINGS = ("camera", "upright", "direction")

_POSE = np.dtype(
    [
        ("location", "f8", 3),
        ("up", "f8", 3),
        ("direction", "f8", 3),
        ("pixels_per_unit", "f8"),  # 0 for the canvas's
        ("facing", "u1"),
        ("constant_size", "?"),
        ("edited", "?"),  # since a canvas placed it
    ],
    align=True,
)


class Pose:
    """A billboard's settings. All are in one `table`, so that many can be set and placed at once."""

    __slots__ = ("slot",)
    table: ClassVar[Array] = np.zeros(0, _POSE)
    _free: ClassVar[list[int]] = []

    def __init__(self) -> None:
        if not self._free:
            count = len(Pose.table)
            Pose.table = np.concatenate([Pose.table, np.zeros(count + 16, _POSE)], dtype=_POSE)
            self._free.extend(reversed(range(count, len(Pose.table))))
        self.slot = self._free.pop()
        Pose.table[self.slot] = (0, 0, 0), (0, 1, 0), (0, 0, 1), 0, 0, False, True

    def __del__(self) -> None:
        self._free.append(self.slot)


def pose_slots(rows: Array) -> Array:
    """Where the settings of some billboards are in `Pose.table`."""
    poses = [roles.attached(row, flags.BILLBOARD) for row in rows.tolist()]
    if None in poses:
        raise TypeError("location needs an array that holds only billboards")
    return np.array([pose.slot for pose in poses], np.intp)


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

    def __init__(self, location: Pair = (0, 0, 0), **properties: Unpack[PxBillboardKeywords]) -> None:
        if properties.get("dock") is None:  # a dock brings its own pivot
            properties = {"pivot": (0.5, 0.5), **properties}
        super().__init__(location=location, **properties)  # type: ignore[call-arg, misc]

    def px_prepare(self) -> None:
        super().px_prepare()
        edit_view(self.px_row).is_billboard = True
        roles.attach(self.px_row, flags.BILLBOARD, Pose())

    def _get(self, name: str) -> Any:
        return Pose.table[name][roles.attached(self.px_row, flags.BILLBOARD).slot].tolist()

    def _set(self, name: str, value: Any) -> None:
        slot = roles.attached(self.px_row, flags.BILLBOARD).slot
        Pose.table[name][slot], Pose.table["edited"][slot] = value, True

    @property
    def location(self) -> Vec3:
        """Where the pivot is, in the coordinates that the canvas's `view` matrix takes."""
        return tuple(self._get("location"))

    @location.setter
    def location(self, value: Pair) -> None:
        self._set("location", vectors("location", value))

    @property
    def facing(self) -> str:
        """`camera` (parallel to the screen), `upright` (turning only about `up`) or `direction` (not turning)."""
        return FACINGS[int(self._get("facing"))]

    @facing.setter
    def facing(self, value: str) -> None:
        self._set("facing", FACINGS.index(check.choice("facing", value, FACINGS)))

    @property
    def up(self) -> Vec3:
        """Where its top points unless it faces the camera; (0, 1, 0) at first."""
        return tuple(self._get("up"))

    @up.setter
    def up(self, value: Pair) -> None:
        self._set("up", heading("up", value))

    @property
    def direction(self) -> Vec3:
        """Where its front points when `facing` is `direction`; (0, 0, 1) at first."""
        return tuple(self._get("direction"))

    @direction.setter
    def direction(self, value: Pair) -> None:
        self._set("direction", heading("direction", value))

    @property
    def pixels_per_unit(self) -> float | None:
        """Its pixels in a unit of the scene; None takes the canvas's."""
        return self._get("pixels_per_unit") or None

    @pixels_per_unit.setter
    def pixels_per_unit(self, value: float | None) -> None:
        self._set("pixels_per_unit", 0 if value is None else check.positive("pixels_per_unit", value, check.LIMIT))

    @property
    def constant_size(self) -> bool:
        """Whether a pixel of it is a logical pixel of the screen at any distance."""
        return bool(self._get("constant_size"))

    @constant_size.setter
    def constant_size(self, value: bool) -> None:
        self._set("constant_size", check.flag("constant_size", value))


class PxBillboardArray(PxNodeArray):
    """A `PxNodeArray` of billboards, which can also place them all at once."""

    __slots__ = ("_slots",)

    def __init__(self, nodes: Iterable[PxBillboard]) -> None:
        held = list(nodes)
        for node in held:
            if not isinstance(node, PxBillboard):
                raise TypeError(f"nodes must hold only billboards, not {reprlib.repr(node)}")
        super().__init__(held)

    def px_cover(self, rows: Array, keep: object) -> None:
        super().px_cover(rows, keep)
        self._slots: Array | None = None

    def _pose_slots(self) -> Array:
        rows = self.px_rows()
        if self._slots is None:
            self._slots = pose_slots(rows)
        return self._slots

    @property
    def location(self) -> Array:
        """(n, 3)."""
        return frozen(Pose.table["location"][self._pose_slots()])

    @location.setter
    def location(self, value: ArrayLike) -> None:
        points, slots = vectors("location", value, len(self)), self._pose_slots()
        Pose.table["location"][slots], Pose.table["edited"][slots] = points, True
