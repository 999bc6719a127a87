"""A canvas that stands in the host's 3D scene."""

from __future__ import annotations

import math
import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core import affine, check
from pxengine.core.arrays import Array
from pxengine.core.vector import Pair, Vec2
from pxengine.gpu import context as gpu
from pxengine.kernel import boxes, bulk, hit, queries
from pxengine.kernel.flags import PLANE_STRIDE
from pxengine.render.groups import Box
from pxengine.world.billboard import Vec3, heading, vectors
from pxengine.world.placement import Placement

if TYPE_CHECKING:
    from pxengine.world.meshes.array import MeshScene, PxMeshPick
    from pxengine.world.meshes.parts import PxMeshLight

_MISSED = complex(math.nan, math.nan)


def _matrix(name: str, value: Any, *, invertible: bool = True) -> Array:
    """A read-only (4, 4) array that multiplies column vectors."""
    try:
        array = np.array(value, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a 4x4 matrix, not {reprlib.repr(value)}") from None
    if array.shape not in ((16,), (4, 4)):
        raise ValueError(f"{name} must be 16 numbers or have shape (4, 4), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, not {reprlib.repr(value)}")
    if array.ndim == 1:
        array = array.reshape(4, 4).T
    if name != "projection" and np.abs(array[3] - (0, 0, 0, 1)).max() > 1e-5:
        raise ValueError(f"{name} must have a last row of (0, 0, 0, 1), not {array[3].tolist()}; is it transposed?")
    if invertible and np.linalg.det(array) == 0:
        raise ValueError(f"{name} must have an inverse, but it flattens the scene")
    array.flags.writeable = False
    return array


def _crossings(planes: Array, origin: Array, direction: Array) -> tuple[Array, Array]:
    """Where a ray meets planes, each an x axis, a y axis and an origin: complex points, and distances (or infinity)."""
    across, down, offset = planes[:, 0], planes[:, 1], origin - planes[:, 2]
    normal, sweep = np.cross(across, down), np.cross(offset, direction)
    with np.errstate(all="ignore"):
        slope = normal @ direction
        points = (-(sweep * down).sum(axis=1) + 1j * (sweep * across).sum(axis=1)) / slope
        distances = -(normal * offset).sum(axis=1) / slope
    met = (distances >= 0) & (np.abs(points) < 1e9)
    return np.where(met, points, 0), np.where(met, distances, np.inf)


class PxCanvas3D(PxCanvas2D):
    """A canvas on a plane of your 3D scene, and any `PxBillboard` nodes and `PxMeshArray`s that you add to it.

    The plane is centred on the origin of `model`, with x to the right and y up, and faces +z. A matrix is 16 numbers
    in column order, such as pyglet's `Mat4`, or a (4, 4) array that multiplies column vectors.
    """

    def __init__(
        self,
        width: float = 1280,
        height: float = 720,
        *,
        pixels_per_unit: float = 100,
        depth_test: bool = True,
        model: Any = None,
    ) -> None:
        self.pixels_per_unit, self.depth_test = pixels_per_unit, depth_test
        self.model = np.eye(4) if model is None else model
        self.view = self.projection = np.eye(4)
        self._viewport = (0.0, 0.0, 1.0, 1.0)  # as last drawn: left, bottom, width and height, in parts of the window
        self.px_meshes: MeshScene | None = None
        super().__init__(width, height)
        self._billboards = Placement(self._root)
        self._screen_height = self._size.y or 1.0

    @property
    def size(self) -> Vec2:
        """Width and height of the plane in pixels. It doesn't follow an attached window."""
        return self._size

    @size.setter
    def size(self, value: Pair) -> None:
        super()._resize(*check.pair("size", value, 0, check.LIMIT))

    def _resize(self, width: float, height: float) -> None:
        """The window's size says nothing about the plane's."""

    @property
    def pixels_per_unit(self) -> float:
        """Pixels of the canvas in a unit of the scene."""
        return self._pixels_per_unit

    @pixels_per_unit.setter
    def pixels_per_unit(self, value: float) -> None:
        self._pixels_per_unit = check.positive("pixels_per_unit", value, check.LIMIT)

    @property
    def depth_test(self) -> bool:
        """Whether what is nearer in the depth buffer hides the canvas. Only meshes write depth."""
        return self._depth_test

    @depth_test.setter
    def depth_test(self, value: bool) -> None:
        self._depth_test = check.flag("depth_test", value)

    @property
    def model(self) -> Array:
        """Places the plane in the scene. Billboards don't use it."""
        return self._model

    @model.setter
    def model(self, value: ArrayLike) -> None:
        self._model = _matrix("model", value, invertible=False)

    @property
    def view(self) -> Array:
        """From the scene to the camera, which looks along -z."""
        return self._view

    @view.setter
    def view(self, value: ArrayLike) -> None:
        self._view = _matrix("view", value)

    @property
    def projection(self) -> Array:
        """From the camera to clip coordinates: perspective or orthographic."""
        return self._projection

    @projection.setter
    def projection(self, value: ArrayLike) -> None:
        self._projection = _matrix("projection", value)

    @property
    def mesh_light(self) -> PxMeshLight:
        """What lights its `PxMeshArray`s, with a direction in the scene."""
        return self.px_own_meshes().light

    @mesh_light.setter
    def mesh_light(self, value: PxMeshLight) -> None:
        self.px_own_meshes().set_light(value)

    def px_own_meshes(self) -> MeshScene:
        from pxengine.world.meshes.array import MeshScene  # a canvas may never need meshes

        self.px_meshes = self.px_meshes or MeshScene()
        return self.px_meshes

    def pick_mesh(self, origin: Any, direction: Any) -> PxMeshPick | None:
        """The first instance of a `pickable` `PxMeshArray` whose triangles a ray of the scene meets, or None."""
        start, way = vectors("origin", origin), heading("direction", direction)
        return None if self.px_meshes is None else self.px_meshes.pick(start, way, self._view)

    def draw(self, model: Any = None, view: Any = None, projection: Any = None) -> None:
        """Draw into the current viewport, after your opaque geometry. Matrices that you give are kept."""
        self._model, self._view, self._projection = (
            self._model if model is None else _matrix("model", model, invertible=False),
            self._view if view is None else _matrix("view", view),
            self._projection if projection is None else _matrix("projection", projection),
        )
        if self._attachment is None:
            self._draw()
        else:
            self._attachment.draw(self._drawing(lambda afresh: None, self._draw, whole_window=False))

    def _draw(self) -> None:
        self._measure_screen()
        self.px_prepare()
        calls, sent = (0, 0) if self.px_meshes is None else self.px_meshes.draw(self._view, self._projection)
        self.px_frame.renderer.draw(self._canvas_to_clip(), self.time, depth_test=self._depth_test)
        if calls:
            self.stats.draw_calls += calls
            self.stats.bytes_uploaded += sent

    def px_would_differ(self) -> bool:
        if self.px_meshes is not None and self.px_meshes.would_differ(self._view, self._projection):
            return True
        return self.px_frame.renderer.would_differ(self._canvas_to_clip(), self.time, self._depth_test)

    def px_limit(self) -> Box:
        return boxes.everywhere()

    def px_drawn_bounds(self) -> Box | None:
        return boxes.everywhere()

    def _canvas_to_clip(self) -> tuple[float, ...]:
        columns = np.zeros((4, 4))
        columns[[0, 1, 3]] = self._plane_to_clip()
        return tuple(columns.ravel().tolist())

    def from_ray(self, origin: Any, direction: Any) -> Vec2 | None:
        """Where a ray of the scene lands, for `input` and `hit_test`; None if it runs parallel or away.

        That is on the nearest interactive node in its path, else on the plane. A drag stays on its own surface.
        """
        start, way = vectors("origin", origin), heading("direction", direction)
        self.px_place_billboards()
        billboards = self._billboards
        points, distances = _crossings(np.concatenate([self._plane()[None], billboards.planes]), start, way)
        origins = np.append(0, billboards.origins)
        distances[1:][~billboards.shown | (np.abs(points[1:].imag) > PLANE_STRIDE / 2)] = np.inf
        points += origins
        if (holder := self._input.captured) is not None and not holder.destroyed:
            chosen = int((origins.imag == queries.billboard_offset(holder.px_row)).argmax())
        else:
            chosen = self._first_touched(points, distances)
        return Vec2(float(points[chosen].real), float(points[chosen].imag)) if distances[chosen] < np.inf else None

    def from_window(self, point: Any) -> Any:
        """`from_ray` for a point as mouse events give it (or an (n, 2) array of them); NaN where that gives None."""
        self._attached()

        def land(x_and_y: complex) -> complex:
            found = self._pointer_from_window((x_and_y.real, x_and_y.imag))
            return _MISSED if found is None else complex(*found)

        return affine.map_points(point, np.vectorize(land, [complex]))

    def to_window(self, point: Any) -> Any:
        """The inverse of `from_window`; NaN behind the camera."""
        left, bottom, width, height = self._viewport_in_window()
        self.px_place_billboards()
        matrices = np.concatenate([self._plane_to_clip()[None], self._billboards.matrices])
        origins, shown = np.append(0, self._billboards.origins), np.append(True, self._billboards.shown)

        def project(place: complex) -> complex:
            surface = int((np.abs(origins.imag - place.imag) <= PLANE_STRIDE / 2).argmax())
            place -= origins[surface]
            x, y, _, w = (place.real, place.imag, 1) @ matrices[surface]
            if not (w > 0 and shown[surface]):
                return _MISSED
            return self._attached().upwards(complex(left + (x / w + 1) / 2 * width, bottom + (y / w + 1) / 2 * height))

        return affine.map_points(point, np.vectorize(project, [complex]))

    def _first_touched(self, points: Array, distances: Array) -> int:
        """The nearest surface with an interactive node where the ray meets it; else 0, the plane."""
        rows = self._billboards.rows
        inside = np.zeros(len(rows), bool)
        inside[hit.boxes_holding(rows, points[1:].view(float).reshape(-1, 2))] = True
        crossed = (np.append(True, inside) & (distances < np.inf)).nonzero()[0]
        if not crossed.any():
            return 0
        ranks, z = np.append(0, self._billboards.ranks), np.append(0, bulk.read(rows, "z_index"))
        far = distances[crossed].astype(np.float32)  # so that surfaces in one plane tie, and the one on top wins
        nearest_first = crossed[np.lexsort((-ranks[crossed], -z[crossed], far))].tolist()
        return next((i for i in nearest_first if self.hit_test((points[i].real, points[i].imag)) is not None), 0)

    def _pointer_from_window(self, point: tuple[float, float]) -> Any:
        return self.from_ray(*self.window_ray(point))

    def window_ray(self, point: Any) -> tuple[Vec3, Vec3]:
        """The origin and direction of the ray of the scene under a point, as the window's mouse events give it."""
        left, bottom, width, height = self._viewport_in_window()
        place = self._attached().upwards(complex(*check.point("point", point)))
        x, y = 2 * (place.real - left) / width - 1, 2 * (place.imag - bottom) / height - 1
        inverse, camera = np.linalg.inv(self._projection), np.linalg.inv(self._view)
        if self._projection[3, :3].any():
            through = inverse @ (x, y, 0.5, 1)
            origin, direction = np.array([0.0, 0, 0, 1]), through[:3] / through[3]
        else:
            ends = inverse @ (x, y, -1, 1), inverse @ (x, y, 1, 1)
            origin, direction = max(ends, key=lambda end: end[2]), np.array([0.0, 0, -1])
        way = camera[:3, :3] @ direction / np.linalg.norm(direction)
        return tuple((camera @ origin)[:3].tolist()), tuple(way.tolist())

    def _viewport_in_window(self) -> tuple[float, float, float, float]:
        width, height = (max(side, 1) for side in self._attached().host.get_size())
        x, y, across, up = self._viewport
        return x * width, y * height, across * width, up * height

    def _measure_screen(self) -> None:
        context = gpu.current()
        x, y, width, height = context.get4(context.gl.GL_VIEWPORT)
        if width <= 0 or height <= 0:
            return
        self._screen_height = height
        if self._attachment is not None and not context.get(context.gl.GL_DRAW_FRAMEBUFFER_BINDING):
            window = self._attachment.host
            across, up = (max(side, 1) for side in window.get_framebuffer_size())
            self._viewport = x / across, y / up, width / across, height / up
            self._screen_height = height / up * window.get_size()[1] / window.get_scale()

    def _plane(self) -> Array:
        """The canvas's x axis, y axis and origin, in the scene."""
        across, down = self._model[:3, 0] / self._pixels_per_unit, self._model[:3, 1] / -self._pixels_per_unit
        return np.stack([across, down, self._model[:3, 3] - (across * self._size.x + down * self._size.y) / 2])

    def _plane_to_clip(self) -> Array:
        result: Array = np.column_stack([self._plane(), (0, 0, 1)]) @ (self._projection @ self._view).T
        return result

    def px_place_billboards(self) -> None:
        (xx, yx, _, x), (xy, yy, _, y), (xz, yz, _, z) = (self._view @ self._model)[:3].tolist()
        normal = xy * yz - xz * yy, xz * yx - xx * yz, xx * yy - xy * yx
        offset = -(normal[0] * x + normal[1] * y + normal[2] * z)
        side = offset if self._projection[3, :3].any() else normal[2]  # an orthographic eye is far along +z
        front = (*normal, offset) @ self._view * math.copysign(1, side)
        self._billboards.place(self._view, self._projection, self._screen_height, self._pixels_per_unit, front)
