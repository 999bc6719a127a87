"""What a mesh is made of: parts, each some triangles of one material; and the light that falls on them."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.color import Color, parse_color
from pxengine.core.vector import Pair
from pxengine.gpu.constants import Constants as c
from pxengine.world.billboard import heading

MAX_VERTICES = 1 << 22
MAX_TRIANGLES = 1 << 22
GAMMA = 2.2  # from the colours of vertices, instances and textures to linear light
# A normal of zero leaves each triangle flat.
VERTEX = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("uv", "f4", 2), ("color", "u1", 4)])


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: Array  # (h, w, 4) uint8, top row first
    nearest: bool = False
    wrap: tuple[int, int] = (c.GL_REPEAT, c.GL_REPEAT)


class Material(NamedTuple):
    color: tuple[float, ...]  # linear, and alpha
    metallic: float
    roughness: float
    emission: tuple[float, ...]  # linear
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    normal_scale: float
    maps: tuple[Texture | None, ...]  # of colour, normals, metal and roughness, and emission


class Part(NamedTuple):
    vertices: Array  # of `VERTEX`
    triangles: Array  # (n, 3) uint32, anticlockwise from the front
    material: Material


@dataclass(frozen=True)
class PxMeshLight:
    """One sun, and the light that comes from all round."""

    direction: Pair = (-0.4, 0.75, 0.55)
    """Towards the sun."""
    color: Color = "#f0ece4"
    """The sun's."""
    ambient: Color = "#858b99"
    """What a white surface shows in the shade."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "direction", tuple(heading("direction", self.direction).tolist()))
        for name in ("color", "ambient"):
            object.__setattr__(self, name, parse_color(getattr(self, name), name))


def checked_light(name: str, value: Any) -> PxMeshLight:
    if not isinstance(value, PxMeshLight):
        raise TypeError(f"{name} must be a PxMeshLight, not {reprlib.repr(value)}")
    return value


def linear(color: Color, name: str) -> tuple[float, ...]:
    *channels, alpha = parse_color(color, name)
    return *((channel / 255) ** GAMMA for channel in channels), alpha / 255


def rotation(axis: int, degrees: float) -> Array:
    """(3, 3): anticlockwise about x, y or z, as seen from its positive end."""
    matrix, a, b, angle = np.eye(3), (axis + 1) % 3, (axis + 2) % 3, np.radians(degrees % 360)
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix
