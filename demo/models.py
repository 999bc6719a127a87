"""The meshes of `hud.py` and `world3d.py`, made here so that the demos need no files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import pxengine as px

Triple = Sequence[float]


def turned(outline: Sequence[tuple[float, float]], sides: int, size: Triple, at: Triple, **material: Any) -> px.PxMesh:
    """An outline of (radius, y), from the bottom up, swept round y in flat sides; then scaled, and moved."""
    radius, y = np.array(outline, float).T[:, :, None]
    ring = radius * np.exp(1j * (np.arange(sides) * 2 * np.pi / sides + material.pop("start", 0)))
    points = np.stack([ring.real, y.repeat(sides, axis=1), -ring.imag], axis=-1).reshape(-1, 3)
    low = np.arange(len(points) - sides)
    beside = low - low % sides + (low + 1) % sides
    triangles = np.column_stack([low, beside, beside + sides, low, beside + sides, low + sides]).reshape(-1, 3)
    return px.PxMesh(points * size + at, triangles, **material)


def block(at: Triple, size: Triple, color: str = "white", **material: Any) -> px.PxMesh:
    """A box with a chamfer round its top and its bottom."""
    outline = [(0, -0.5), (0.62, -0.5), (0.707, -0.44), (0.707, 0.44), (0.62, 0.5), (0, 0.5)]
    return turned(outline, 4, size, at, color=color, start=np.pi / 4, **material)


def gem(at: Triple, size: float, color: str = "white", **material: Any) -> px.PxMesh:
    outline = [(0, -1), (0.7, 0.1), (0.45, 0.55), (0, 0.6)]
    return turned(outline, 6, (size, size, size), at, color=color, roughness=0.25, **material)


def sword() -> px.PxMesh:
    steel: dict[str, Any] = {"color": "#dfe8ff", "metallic": 0.6, "roughness": 0.35, "emission": "#303850"}
    gold: dict[str, Any] = {"color": "#ffcf5e", "metallic": 0.5, "roughness": 0.35, "emission": "#402a08"}
    guard = [(0, -0.06), (0.5, -0.05), (1, 0.06), (0.9, 0.1), (0.3, 0.07), (0, 0.1)]
    grip = [(0.05 + 0.015 * (step % 2), step * 0.05) for step in range(8)]
    return px.PxMesh.join(
        [
            turned([(0.8, 0), (1, 0.2), (1, 1.05), (0, 1.4)], 4, (0.15, 1, 0.06), (0, 0, 0), **steel),
            turned(guard, 8, (0.4, 1, 0.13), (0, 0, 0), **gold),
            turned(grip, 8, (1, 1, 1), (0, -0.4, 0), color="#a8622d"),
            gem((0, -0.44, 0), 0.15, "#ff4d5e", emission="#701020"),
        ]
    )
