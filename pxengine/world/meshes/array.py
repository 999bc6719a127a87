"""`PxMeshArray`, and all the arrays of one canvas."""

from __future__ import annotations

import math
import reprlib
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pxengine.animation.interpolation import PxFixedStepNode
from pxengine.core import bulk, check
from pxengine.core.arrays import Array
from pxengine.core.color import pack_many
from pxengine.core.errors import PxError, suggest
from pxengine.core.field import Field
from pxengine.gpu import context as gpu
from pxengine.gpu.solid import solid
from pxengine.nodes.snapshot import frozen
from pxengine.world.billboard import Vec3, heading
from pxengine.world.meshes import drawing
from pxengine.world.meshes.mesh import PxMesh, checked_mesh
from pxengine.world.meshes.parts import PxMeshLight, checked_light, rotation

if TYPE_CHECKING:
    from pxengine.world.keywords import PxMeshArrayKeywords

MAX_INSTANCES = 1 << 23


def _facing(name: str, value: Any) -> str | None:
    return None if value is None else check.choice(name, value, ("camera", "upright"))


def _up(name: str, value: Any) -> Vec3:
    x, y, z = heading(name, value).tolist()
    return x, y, z


class PxMeshArray:
    """`count` instances of a mesh in the scene of a `PxCanvas3D`, which draws them until `destroy`.

    Each column takes one value for all, or an array with a row for each. Every property is also a keyword.
    """

    __slots__ = (
        "__weakref__",
        "_before",
        "_blended",
        "_columns",
        "_count",
        "_scene",
        "_stepper",
        "_version",
        "px_values",
    )

    mesh: Field[PxMesh] = Field(None, checked_mesh, "The model.")  # type: ignore[arg-type]
    visible = Field[bool](
        True, check.flag, "Whether it is drawn, and can be picked. A `scale` of 0 hides one instance."
    )
    pickable = Field[bool](False, check.flag, "Whether `PxCanvas3D.pick_mesh` looks at it; False at first.")
    facing = Field(None, _facing, "None; or +z turns to the screen, wholly (`camera`) or about `up` (`upright`).")
    up: Field[Vec3, ArrayLike] = Field((0.0, 1.0, 0.0), _up, "Where +y points while `facing` is `upright`.")

    def __init__(self, canvas: Any, mesh: PxMesh, count: int = 1, **properties: Unpack[PxMeshArrayKeywords]) -> None:
        if not hasattr(canvas, "px_own_meshes"):
            raise TypeError(f"canvas must be a PxCanvas3D, not {reprlib.repr(canvas)}; in 2D, use a PxMeshView")
        self._count = check.integer("count", count, 0, MAX_INSTANCES)
        self._columns, self._version = drawing.new_columns(self._count), 0
        self._stepper: PxFixedStepNode | None = None
        self._before: dict[str, Array] = {}  # the columns as the last step began
        self._blended: tuple[object, dict[str, Array]] = None, {}
        self.px_values: dict[str, Any] = {"mesh": checked_mesh("mesh", mesh)}
        self._scene: MeshScene | None = canvas.px_own_meshes()
        known = (*drawing.COLUMNS, "visible", "pickable", "facing", "up")
        for name, value in properties.items():
            if name not in known:
                raise TypeError(f"PxMeshArray has no property {name!r}{suggest(name, known)}")
            setattr(self, name, value)
        self._scene.arrays[self] = None

    def __len__(self) -> int:
        return self._count

    def destroy(self) -> None:
        """Take it out of the scene for good."""
        if self._scene is not None:
            del self._scene.arrays[self]
            if self._stepper is not None and not self._stepper.destroyed:
                self._stepper.untrack(self)
            self._scene = None

    @property
    def location(self) -> Array:
        """(n, 3): where each one's origin is, in the coordinates that the canvas's `view` matrix takes."""
        return frozen(self._columns["location"])

    @location.setter
    def location(self, value: ArrayLike) -> None:
        self._set_column("location", bulk.triples("location", value, self._count))

    @property
    def orientation(self) -> Array:
        """(n, 3): yaw about y, pitch about its own x and roll about its own z, in degrees anticlockwise."""
        return frozen(self._columns["orientation"])

    @orientation.setter
    def orientation(self, value: ArrayLike) -> None:
        self._set_column("orientation", bulk.triples("orientation", value, self._count))

    @property
    def scale(self) -> Array:
        """(n, 3), none below 0. It also takes one number, or one for each."""
        return frozen(self._columns["scale"])

    @scale.setter
    def scale(self, value: ArrayLike) -> None:
        self._set_column("scale", bulk.triples("scale", value, self._count, 0, uniform=True))

    @property
    def color(self) -> Array:
        """(n, 4), from 0 to 255. It multiplies the mesh's own colours and emission."""
        return frozen(self._columns["color"])

    @color.setter
    def color(self, value: Any) -> None:
        words = np.full(self._count, pack_many(value, self._count), "<u4")
        self._set_column("color", words.view(np.uint8).reshape(-1, 4))

    def _set_column(self, name: str, column: Array) -> None:
        if self._scene is None:
            raise PxError("this PxMeshArray has been destroyed")
        self._columns = self._columns | {name: column}
        self._version += 1

    def px_field_changed(self, name: str) -> None:
        self._version += name != "pickable"

    def px_glide(self, stepper: PxFixedStepNode | None) -> None:
        """Be drawn between the steps of this node, from its next on."""
        if stepper is not None and self._stepper not in (None, stepper) and not self._stepper.destroyed:
            self._stepper.untrack(self)
        self._stepper, self._before = stepper, {}

    def px_snapshot(self) -> None:
        self._before = self._columns

    def _moment(self) -> tuple[int, float]:
        """What the picture depends on: the edits, and how far it is through a step."""
        stepper, before = self._stepper, self._before
        moves = before and before is not self._columns and stepper is not None and not stepper.destroyed
        return self._version, stepper.alpha if moves and stepper is not None else 1.0

    def _drawn_columns(self) -> dict[str, Array]:
        if (moment := self._moment())[1] == 1:
            return self._columns
        if self._blended[0] != moment:
            columns = self._columns.copy()
            for name in ("location", "orientation", "scale"):
                if columns[name] is not self._before[name]:
                    step = columns[name] - self._before[name]
                    if name == "orientation":
                        step -= 360 * np.rint(step / 360)  # the shorter way round
                    columns[name] = columns[name] - step * (1 - moment[1])
            self._blended = moment, columns
        return self._blended[1]

    def _axes(self, view: Array) -> Array:
        """(3, 3): the turn that `facing` gives every instance."""
        if self.facing is None:
            return np.eye(3)
        camera = np.linalg.inv(view[:3, :3])
        camera /= np.linalg.norm(camera, axis=0)
        camera[:, 0] *= np.sign(np.linalg.det(camera))  # a mirrored view must not turn a mesh inside out
        if self.facing == "camera":
            return camera
        up = np.divide(self.up, math.hypot(*self.up))
        right = np.cross(up, camera[:, 2])
        right = right / length if (length := np.linalg.norm(right)) > 1e-9 else camera[:, 0]  # seen from overhead
        return np.column_stack([right, up, np.cross(right, up)])

    def _nearest(self, origin: Array, direction: Array, view: Array, reach: float) -> tuple[float, int]:
        """How far along a unit ray the first instance is, and its index; -1 if there is none within `reach`."""
        mesh, columns, axes, found = self.mesh, self._columns, self._axes(view), -1
        offsets, scales = columns["location"] - origin, columns["scale"].astype(float)
        radii = np.maximum.reduce(scales.T) * (mesh.px_radius + np.linalg.norm(mesh.px_center)) * 1.0001
        along = offsets @ direction
        near = (np.linalg.norm(offsets - along[:, None] * direction, axis=1) < radii) & (along + radii >= 0)
        candidates = near.nonzero()[0]
        for index in candidates[np.argsort((along - radii)[candidates], kind="stable")].tolist():
            if along[index] - radii[index] > reach:
                break
            yaw, pitch, roll = columns["orientation"][index].tolist()
            matrix = axes @ rotation(1, yaw) @ rotation(0, pitch) @ rotation(2, roll) * scales[index]
            corners = (mesh.positions @ matrix.T + offsets[index])[mesh.triangles]
            if (distance := _first_crossing(corners, direction)) < reach:
                reach, found = distance, index
        return reach, found


def _first_crossing(corners: Array, direction: Array) -> float:
    """How far a ray from the origin goes before it meets either side of one of (n, 3, 3) triangles."""
    edges = np.cross(corners, corners[:, [1, 2, 0]])
    sides = edges @ direction  # the ray passes all three edges on the same side, or misses
    met = ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & sides.any(axis=1)
    distances = (edges[met, 0] * corners[met, 2]).sum(axis=1) / sides[met].sum(axis=1)
    return float(distances[distances >= 0].min(initial=math.inf))


class PxMeshPick(NamedTuple):
    """What `PxCanvas3D.pick_mesh` found."""

    array: PxMeshArray
    """The array that was hit."""
    instance: int
    """Which of its rows."""
    point: Vec3
    """Where, in the scene."""
    distance: float
    """From the ray's origin, in units of the scene."""


class MeshScene:
    """The arrays of one canvas, and their light."""

    def __init__(self) -> None:
        self.arrays: dict[PxMeshArray, None] = {}
        self.light = PxMeshLight()
        self._drawn: object = None

    def set_light(self, value: PxMeshLight) -> None:
        self.light = checked_light("mesh_light", value)

    def _shown(self) -> list[PxMeshArray]:
        return [array for array in self.arrays if array.visible and len(array)]

    def _state(self, view: Array, projection: Array) -> object:
        moments = [(array, array._moment()) for array in self._shown()]
        return (moments, self.light, view.tobytes(), projection.tobytes()) if moments else None

    def would_differ(self, view: Array, projection: Array) -> bool:
        return self._state(view, projection) != self._drawn

    def draw(self, view: Array, projection: Array) -> tuple[int, int]:
        """Returns the draw calls made, and the bytes uploaded."""
        context = gpu.current()
        calls, sent = context.draw_calls, context.bytes_uploaded
        if batches := [drawing.Batch(a, a.mesh, a._drawn_columns(), a._axes(view)) for a in self._shown()]:
            with solid(context) as state:
                drawing.draw(state, batches, view, projection, self.light)
        self._drawn = self._state(view, projection)
        return context.draw_calls - calls, context.bytes_uploaded - sent

    def pick(self, origin: Array, direction: Array, view: Array) -> PxMeshPick | None:
        direction, reach, found = direction / np.linalg.norm(direction), math.inf, None
        for array in filter(lambda array: array.pickable, self._shown()):
            reach, index = array._nearest(origin, direction, view, reach)
            if index >= 0:
                x, y, z = (origin + direction * reach).tolist()
                found = PxMeshPick(array, index, (x, y, z), reach)
        return found
