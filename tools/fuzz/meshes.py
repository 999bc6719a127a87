"""Fuzz the glTF reader. A mesh that loads must be safe to hand to the GPU."""

from __future__ import annotations

import importlib
from pathlib import Path

import edits
import harness
import numpy as np

with harness.instrumented():
    from pxengine.world.meshes.mesh import PxMesh


def read(data: bytes, folder: Path) -> None:
    (folder / "model.glb").write_bytes(data)
    mesh = PxMesh.load(folder / "model.glb")
    assert mesh.triangles.dtype == np.uint32 and mesh.triangles.max() < len(mesh.positions)
    assert all(np.isfinite(mesh.px_vertices[name]).all() for name in ("position", "normal", "uv"))
    assert mesh.px_runs[-1][2] == len(mesh.triangles)


if __name__ == "__main__":
    made = importlib.import_module("tests.world.meshes.made")
    parts = made.document()
    harness.run({"gltf": edits.target(read, [made.gltf(*parts)]), "glb": harness.Target(read, [made.glb(*parts)])})
