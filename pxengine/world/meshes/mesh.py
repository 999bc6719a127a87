"""`PxMesh`."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from importlib.resources.abc import Traversable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pxengine.core import bulk, check
from pxengine.core.arrays import Array
from pxengine.core.color import Color, pack_many
from pxengine.core.files import Source, pinned
from pxengine.gpu.framebuffer import straight_pixels
from pxengine.images.image import ImageLike, as_image
from pxengine.world.meshes.gltf import read_gltf
from pxengine.world.meshes.parts import MAX_TRIANGLES, MAX_VERTICES, VERTEX, Material, Part, Texture, linear


class PxMesh:
    """A model that never changes: (n, 3) `positions`, and (m, 3) `triangles` that run anticlockwise from the front.

    Without `normals` each triangle is flat. `uvs` start at the top left of `image` and `normal_map`, which repeat.
    `color`, `colors` (one for each vertex) and `image` multiply; where their alpha is below `alpha_cutoff` there is a
    hole. `emission` is added to the light. An `unlit` mesh shows its colours as they are. The arrays are copied.
    """

    px_any_made: ClassVar[bool] = False  # whether `prepare_shaders` should compile their programs
    px_file: Traversable | None = None

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        image: ImageLike | None = None,
        normal_map: ImageLike | None = None,
        color: Color = "white",
        metallic: float = 0.0,
        roughness: float = 0.6,
        emission: Color = "black",
        alpha_cutoff: float = 0.0,
        double_sided: bool = False,
        unlit: bool = False,
    ) -> None:
        points, corners = bulk.rows("positions", positions, None, 3), bulk.rows("triangles", triangles, None, 3)
        if corners.dtype.kind not in "iu":
            raise TypeError(f"triangles must hold whole numbers, not {corners.dtype}")
        _check_counts(len(points), len(corners))
        if (wrong := corners[(corners < 0) | (corners >= len(points))]).size:
            raise ValueError(f"triangles must hold indices from 0 to {len(points) - 1}, not {wrong[0]}")
        if uvs is None and not (image is None and normal_map is None):
            raise ValueError("an image or a normal_map needs uvs")
        vertices = np.zeros(len(points), VERTEX)
        vertices["position"] = points
        vertices["uv"] = 0 if uvs is None else bulk.rows("uvs", uvs, len(points), 2)
        vertices["normal"] = 0 if normals is None else bulk.rows("normals", normals, len(points), 3)
        words = pack_many("white" if colors is None else colors, len(points), "colors")
        vertices["color"] = np.array(words, "<u4", ndmin=1).view(np.uint8).reshape(-1, 4)
        material = Material(
            linear(color, "color"),
            check.fraction("metallic", metallic),
            check.fraction("roughness", roughness),
            linear(emission, "emission")[:3],
            check.fraction("alpha_cutoff", alpha_cutoff),
            check.flag("double_sided", double_sided),
            check.flag("unlit", unlit),
            1.0,
            (_texture(image), _texture(normal_map), None, None),
        )
        self._hold([Part(vertices, corners.astype(np.uint32), material)])

    @staticmethod
    def load(source: Source) -> PxMesh:
        """The scene of a glTF 2.0 file, `.glb` or `.gltf`, as one mesh with its nodes' transforms applied."""
        mesh = PxMesh.__new__(PxMesh)
        mesh.px_file = pinned(source)
        return mesh._hold(read_gltf(mesh.px_file))

    @staticmethod
    def join(meshes: Iterable[PxMesh]) -> PxMesh:
        """Several meshes as one, each keeping its material."""
        parts = [part for mesh in meshes for part in checked_mesh("each of meshes", mesh)._parts()]
        _check_counts(sum(len(part.vertices) for part in parts), sum(len(part.triangles) for part in parts))
        return PxMesh.__new__(PxMesh)._hold(parts)

    def _hold(self, parts: list[Part]) -> PxMesh:
        """Put the triangles of each material together, so that they are one draw call."""
        groups: dict[Material, list[Part]] = {}
        for part in parts:
            groups.setdefault(part.material, []).append(part)
        parts = [part for group in groups.values() for part in group]
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)]).tolist()
        self.px_vertices: Array = np.concatenate([part.vertices for part in parts])
        self._triangles: Array = np.concatenate([part.triangles + starts[i] for i, part in enumerate(parts)])
        self.px_vertices.flags.writeable = self._triangles.flags.writeable = False
        ends = np.cumsum([0, *(sum(len(part.triangles) for part in group) for group in groups.values())]).tolist()
        self.px_runs = list(zip(groups, ends, ends[1:], strict=False))  # a material, and its range of triangles
        PxMesh.px_any_made = True
        low, high = self.bounds
        self.px_center: Array = (low + high) / 2
        self.px_radius = float(np.linalg.norm(self.positions - self.px_center, axis=1).max())
        return self

    def _parts(self) -> Iterable[Part]:
        for material, first, stop in self.px_runs:
            corners = self._triangles[first:stop]
            yield Part(self.px_vertices[corners.min() : corners.max() + 1], corners - corners.min(), material)

    @property
    def positions(self) -> Array:
        """(n, 3), read-only."""
        return self.px_vertices["position"]

    @property
    def triangles(self) -> Array:
        """(m, 3) indices of `positions`, read-only."""
        return self._triangles

    @property
    def bounds(self) -> Array:
        """(2, 3): the least x, y and z, and the greatest."""
        return np.array([self.positions.min(axis=0), self.positions.max(axis=0)], float)

    def __repr__(self) -> str:
        return f"<PxMesh of {len(self._triangles):,} triangles>"


def checked_mesh(name: str, value: Any) -> PxMesh:
    if not isinstance(value, PxMesh):
        raise TypeError(f"{name} must be a PxMesh, such as PxMesh.load(path), not {reprlib.repr(value)}")
    return value


def _check_counts(vertices: int, triangles: int) -> None:
    for count, limit, what in ((vertices, MAX_VERTICES, "vertices"), (triangles, MAX_TRIANGLES, "triangles")):
        if not 1 <= count <= limit:
            raise ValueError(f"a mesh must have from 1 to {limit:,} {what}, not {count:,}")


def _texture(source: ImageLike | None) -> Texture | None:
    if source is None:
        return None
    image = as_image(source)
    pixels = straight_pixels(image.to_array()[::-1]) if image.premultiplied else image.to_array()
    return Texture(pixels, image.filter == "nearest")
