"""The glTF reader, against trimesh on other people's files, and on damaged ones."""

import json
import re

import numpy as np
import pytest

import pxengine as px
from pxengine.world.meshes import gltf
from tests.support import installed, module, render
from tests.world.meshes import made

MODES = "glTF-Asset-Generator/Mesh_PrimitiveMode/Mesh_PrimitiveMode_{:02}.gltf"


def real(name):
    return installed(f"/usr/share/assimp/models/glTF2/{name}")


def facts(corners):
    """Each triangle's middle and its vector area, which has its winding, projected so that they can be sorted."""
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / np.ptp(corners)
    return np.sort(
        np.column_stack([corners.mean(axis=1), areas]) @ np.random.default_rng(0).normal(size=(6, 4)), axis=0
    )


def assert_as_trimesh(path):
    ours, theirs = (
        px.PxMesh.load(path),
        module("trimesh").load_scene(path, process=False, skip_materials=True).to_mesh(),
    )
    assert len(ours.triangles) == len(theirs.faces)
    assert np.allclose(facts(ours.positions[ours.triangles]), facts(theirs.triangles), 0, 1e-5 * theirs.scale)


@pytest.mark.parametrize(
    "name",
    [
        "2CylinderEngine-glTF-Binary/2CylinderEngine.glb", "BoxTextured-glTF/BoxTextured.gltf",
        "BoxTextured-glTF-Binary/BoxTextured.glb", "BoxTextured-glTF-Embedded/BoxTextured.gltf",
        "BoxTexcoords-glTF/boxTexcoords.gltf", "BoxBadNormals-glTF-Binary/BoxBadNormals.glb",
        "ClearCoat-glTF/ClearCoatTest.gltf", "textureTransform/TextureTransformTest.gltf", "cameras/Cameras.gltf",
        "glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf", *map(MODES.format, (4, 6, 11, 13, 14, 15)),
    ],
)  # fmt: skip
def test_real_files_have_the_triangles_that_trimesh_finds(name):
    assert_as_trimesh(real(name))


def test_a_real_file_has_the_texture_and_normals_that_trimesh_finds():
    path = real("BoxTextured-glTF-Binary/BoxTextured.glb")
    ours, theirs = px.PxMesh.load(path), module("trimesh").load_scene(path, process=False).to_mesh()
    assert np.allclose(ours.px_vertices["uv"] * (1, -1) + (0, 1), theirs.visual.uv, atol=1e-5)
    assert np.allclose(ours.px_vertices["normal"], theirs.vertex_normals, atol=1e-5)
    assert np.array_equal(ours.px_runs[0][0].maps[0].pixels, theirs.visual.material.baseColorTexture.convert("RGBA"))


@pytest.mark.parametrize("number", [5, 12])
def test_a_fan_is_a_square_that_faces_the_front(number):
    mesh = px.PxMesh.load(real(MODES.format(number)))
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("IndexOutOfRange/IndexOutOfRange.gltf", "indices: index 255 is out of range"),
        ("MissingBin/BoxTextured.gltf", "images[0].uri: the file 'CesiumLogoFlat.png' is missing"),
        ("draco/2CylinderEngine.gltf", "'KHR_draco_mesh_compression' is not supported"),
        ("RecursiveNodes/RecursiveNodes.gltf", "inside itself"),
        ("BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb", "not a number"),
        ("../glTF/BoxTextured-glTF-Binary/BoxTextured.glb", "only glTF 2.0"),
        (MODES.format(0), "no triangles"),
    ],
)
def test_real_files_that_cannot_be_used_say_why(name, words):
    with pytest.raises(px.PxAssetError, match=re.escape(words)):
        px.PxMesh.load(real(name))


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "model.gltf").write_bytes(data)
        return px.PxMesh.load(tmp_path / "model.gltf")

    return load


@pytest.mark.parametrize("pack", [made.gltf, made.glb])
def test_nodes_strides_sparse_values_and_textures(pack, load):
    mesh = load(pack(*made.document()))
    corners = np.array([0, -1, 2j, -2 + 4j]) * (0.8 + 0.6j) ** 2 - 1
    assert np.allclose(mesh.positions[:4], made.SQUARE - (1, 0, 0))
    assert np.allclose(mesh.positions[4:] @ (1, 1j, 0), corners, atol=1e-6)
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 2] > 0).all(), "a mirrored node still faces the front"
    canvas = px.PxCanvas3D(16, 16)
    px.PxMeshArray(canvas, mesh, location=(0, 0, 0.5), scale=(1, 1, 2))
    canvas.projection = np.diag([1, 1, -1, 1])
    assert render(canvas)[2:8:4, 2:8:4, :3].tolist() == [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]]


def test_files_beside_it_are_found_as_people_name_them(load, tmp_path):
    top, binary = made.document()
    (tmp_path / "My Data").mkdir()
    (tmp_path / "My Data" / "a é.bin").write_bytes(binary)
    for uri in ("My%20Data/a%20%C3%A9.bin", "my data\\A É.BIN", "C:\\Users\\me\\My Data\\a é.bin"):
        top["buffers"][0]["uri"] = uri
        assert len(load(json.dumps(top, indent=1).replace("\n", "\r\n").encode("utf-8-sig")).triangles) == 4


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("meshes 0 primitives 0 material", 2, "material: index 2 is out of range: the file has 2 materials"),
        ("meshes 0 primitives 0 indices", 0, "accessors[0].type: must be one of scalar"),
        ("accessors 0 count", 5, "accessors[0]: this reads up to byte 108 of a buffer view of 96"),
        ("accessors 0 count", 3, "there are 4 of these, for 3 positions"),
        ("accessors 0 count", 10**12, "the limit is 4,194,304"),
        ("accessors 2 count", 5, "5 corners don't make whole triangles"),
        ("bufferViews 6 byteLength", 20, "images[0]: image: th"),
        ("bufferViews 1 byteOffset", 9999, "bufferViews[1]: this reads up to byte 10,011"),
        ("buffers 0 uri", None, "buffers[0]: the buffer is missing"),
        *(("buffers 0 uri", uri, "is an address") for uri in ("made-up://model.bin", "file:model.bin", "%2F%2Fa.bin")),
        ("buffers 0 uri", "gone.bin", "buffers[0].uri: the file 'gone.bin' is missing"),
        ("nodes", [{}] * 16385, "the limit is 16,384"),
        ("asset version", "1.0", "only glTF 2.0 can be read, not '1.0'"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_place(place, value, words, load):
    top, binary = made.document()
    *path, last = (int(key) if key.isdigit() else key for key in place.split())
    at = top
    for key in path:
        at = at[key]
    at[last] = value
    with pytest.raises(px.PxAssetError, match=re.escape(words)):
        load(made.gltf(top, binary))


@pytest.mark.parametrize("what", gltf._LIMITS)
def test_each_total_is_limited(what, load, monkeypatch, tmp_path):
    top, binary = made.document()
    (tmp_path / "a.bin").write_bytes(binary)
    top["buffers"][0]["uri"] = "a.bin"
    monkeypatch.setitem(gltf._LIMITS, what, 1)
    with pytest.raises(px.PxAssetError, match=f"more than the limit of 1 {what}"):
        load(made.gltf(top, binary))


def test_a_file_cut_short_is_refused(load):
    data = made.glb(*made.document())
    for length in (*range(24), *range(24, len(data), 97), len(data) - 1):
        with pytest.raises(px.PxAssetError):
            load(data[:length])
