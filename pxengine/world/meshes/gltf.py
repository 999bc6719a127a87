"""Reading static glTF 2.0: the triangles and materials of one scene. Skins, morphs and animations are passed over."""

from __future__ import annotations

import base64
import re
import reprlib
import struct
from collections import Counter
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from urllib.parse import unquote

import numpy as np

from pxengine.core import files
from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.core.reader import FAR, Field
from pxengine.gpu.constants import Constants as c
from pxengine.images.pixels import decode_pixels
from pxengine.world.meshes.parts import GAMMA, MAX_TRIANGLES, MAX_VERTICES, VERTEX, Material, Part, Texture

MAX_BYTES = 256 << 20
MAX_JSON_BYTES = 64 << 20
MAX_NODES = 1 << 14
MAX_MATERIALS = 1 << 10
MAX_TEXELS = 1 << 27
_LIMITS = {
    "bytes": MAX_BYTES, "vertices": MAX_VERTICES, "triangles": MAX_TRIANGLES, "primitives": MAX_NODES,
    "materials": MAX_MATERIALS, "bytes of images": MAX_BYTES, "pixels of images": MAX_TEXELS,
}  # fmt: skip
_EXTENSIONS = (
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"scalar": 1, "vec2": 2, "vec3": 3, "vec4": 4}
_WRAPS = (c.GL_REPEAT, c.GL_CLAMP_TO_EDGE, c.GL_MIRRORED_REPEAT)
_ADDRESS = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2}")  # one letter and a colon is a Windows drive
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read_gltf(file: Traversable) -> list[Part]:
    """A part for each primitive of each node."""
    data = files.read_bytes(file, MAX_BYTES)
    text, binary = _chunks(memoryview(data), file) if data.startswith(b"glTF") else (data, None)
    if len(text) > MAX_JSON_BYTES:
        raise PxAssetError(file, f"the JSON is larger than the limit of {MAX_JSON_BYTES:,} bytes; export a .glb")
    if text.startswith(b"version https://git-lfs"):
        raise PxAssetError(file, "this is a Git LFS pointer, not the model; run `git lfs pull`")
    top = Field(file, files.parse_json(files.decode_text(text, file).rstrip("\0"), file))
    if not top["asset"] or str(top["asset"]["version"].value).partition(".")[0] != "2":
        raise top["asset"]["version"].error(f"only glTF 2.0 can be read, not {top['asset']['version'].value!r:.40}")
    for name in top["extensionsRequired"].items():
        if name.text() not in _EXTENSIONS:
            raise name.error(f"the extension {name.value!r:.80} is not supported; export the model without it")
    with np.errstate(all="ignore"):  # what comes out is checked
        return _Reader(top, binary, len(data)).parts()


def _chunks(data: memoryview, file: Traversable) -> tuple[bytes, memoryview | None]:
    """The JSON of a .glb, and its buffer."""
    if len(data) >= 8 and (version := struct.unpack_from("<I", data, 4)[0]) != 2:
        raise PxAssetError(file, f"only glTF 2.0 can be read, not {version}")
    found, at = dict[bytes, memoryview](), 12
    while at + 8 <= len(data) and len(found) < 2:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > len(data):
            raise PxAssetError(file, f"the file is cut short: a chunk of {size:,} bytes starts at byte {at:,}")
        if kind in found:
            break
        found[kind], at = data[at + 8 : at + 8 + size], at + 8 + size
    if b"JSON" not in found:
        raise PxAssetError(file, "the file is cut short or damaged: it has no JSON chunk")
    return bytes(found[b"JSON"]), found.get(b"BIN\0")


class _Reader:
    def __init__(self, top: Field, binary: memoryview | None, size: int) -> None:
        self._top, self._binary, self._spent = top, binary, Counter(bytes=size)
        self._buffers: dict[int, memoryview] = {}
        self._pictures: dict[int, Array] = {}
        self._textures: dict[tuple[int, bool, tuple[int, int]], Texture] = {}
        self._materials: dict[int | None, tuple[Material, Field]] = {}

    def parts(self) -> list[Part]:
        placed, found = [], []
        for mesh, matrix in self._placed():  # all are counted before any is read
            placed += [(primitive, matrix) for primitive in mesh["primitives"].items(MAX_NODES)]
            self._spend("primitives", len(placed) - self._spent["primitives"], mesh)
        for primitive, matrix in placed:
            mode = primitive.get("mode", _TRIANGLES).whole(0, _FAN)
            if mode >= _TRIANGLES and primitive["attributes"]["POSITION"]:
                found.append(self._part(primitive, mode, matrix))
        if not (found := [part for part in found if len(part.triangles)]):
            raise self._top.error("the scene has no triangles; points and lines are not drawn")
        return found

    def _spend(self, what: str, count: int, place: Field) -> None:
        self._spent[what] += count
        if self._spent[what] > _LIMITS[what]:
            raise place.error(f"the model has more than the limit of {_LIMITS[what]:,} {what}")

    def _entry(self, section: str, index: Field) -> Field:
        """What an index refers to."""
        listed, at = self._top.get(section, []), index.whole(0, 1 << 32)
        if at >= len(listed.sequence()):
            raise index.error(f"index {at} is out of range: the file has {len(listed.value)} {section}")
        return listed.holding(listed.value[at], at).required()

    def _placed(self) -> Iterator[tuple[Field, Array]]:
        """The mesh of each node, and its matrix. With no scene, that is each node; with no nodes, each mesh."""
        top, nodes = self._top, self._top["nodes"].items(MAX_NODES)
        if top["scene"] or top["scenes"].items():
            roots = self._entry("scenes", top.get("scene", 0))["nodes"].items(MAX_NODES)
        elif nodes:
            inner = {child.whole() for node in nodes for child in node["children"].items(MAX_NODES)}
            roots = [node.holding(index) for index, node in enumerate(nodes) if index not in inner]
        else:
            yield from ((mesh, np.eye(4)) for mesh in top["meshes"].items(MAX_NODES))
            return
        pending, seen = [(root, np.eye(4)) for root in reversed(roots)], set[int]()
        while pending:
            index, outer = pending.pop()
            node = self._entry("nodes", index)
            if index.whole() in seen:
                raise index.error(f"node {index.value} is inside itself, or has two parents")
            seen.add(index.whole())
            matrix = outer @ _matrix(node)
            pending += [(child, matrix) for child in reversed(node["children"].items(MAX_NODES))]
            if node["mesh"]:
                yield self._entry("meshes", node["mesh"]), matrix

    def _part(self, primitive: Field, mode: int, matrix: Array) -> Part:
        given, (material, mapping) = primitive["attributes"], self._material(primitive["material"])
        points = self._accessor(given["POSITION"], (3,), MAX_VERTICES)
        self._spend("vertices", count := len(points), given["POSITION"])
        vertices, linear = np.zeros(count, VERTEX), matrix[:3, :3]
        vertices["position"], vertices["color"] = points @ linear.T + matrix[:3, 3], 255
        if not (np.abs(vertices["position"]) <= FAR).all():
            raise given["POSITION"].error(f"once placed, a position is not a number within the limit of {FAR:g}")

        def attribute(name: str, *widths: int) -> Array:
            if len(values := self._accessor(given[name], widths, MAX_VERTICES)) != count:
                raise given[name].error(f"there are {len(values):,} of these, for {count:,} positions")
            return np.where(np.isfinite(values), values, 0).astype(float)

        cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])  # turns normals, and needs no inverse
        mirrored = cofactors[0] @ linear[0] < 0
        if given["NORMAL"]:
            normals = attribute("NORMAL", 3) @ (-cofactors if mirrored else cofactors).T
            vertices["normal"] = np.nan_to_num(normals / np.linalg.norm(normals, axis=1, keepdims=True), False, 0, 0, 0)
        moved = mapping["extensions"]["KHR_texture_transform"]
        if given[name := f"TEXCOORD_{(moved['texCoord'] or mapping.get('texCoord', 0)).whole()}"]:
            uvs = (attribute(name, 2) * moved.get("scale", [1, 1]).numbers(2)) @ (1, 1j)
            uvs = uvs * np.exp(-1j * moved.get("rotation", 0).number()) + complex(
                *moved.get("offset", [0, 0]).numbers(2)
            )
            vertices["uv"] = np.column_stack([uvs.real, uvs.imag]).clip(-FAR, FAR)
        if given["COLOR_0"]:
            colors = attribute("COLOR_0", 3, 4).clip(0, 1)
            colors[:, :3] **= 1 / GAMMA
            vertices["color"][:, : colors.shape[1]] = np.rint(colors * 255)
        triangles = self._corners(primitive["indices"], mode, count)
        return Part(vertices, triangles[:, ::-1] if mirrored else triangles, material)

    def _corners(self, indices: Field, mode: int, count: int) -> Array:
        order = self._indices(self._accessor(indices, (1,), 3 * MAX_TRIANGLES), count, indices) if indices else None
        order = np.arange(count, dtype=np.uint32) if order is None else order
        self._spend("triangles", len(order) // 3 if mode == _TRIANGLES else max(len(order) - 2, 0), indices)
        if mode == _TRIANGLES:
            if len(order) % 3:
                raise indices.error(f"{len(order):,} corners don't make whole triangles")
            return order.reshape(-1, 3)
        at = np.arange(max(len(order) - 2, 0))
        return order[
            np.column_stack((at + 1, at + 2, at * 0) if mode == _FAN else (at, at + 1 + at % 2, at + 2 - at % 2))
        ]

    def _indices(self, values: Array, count: int, place: Field) -> Array:
        if values.dtype.kind != "u":
            raise place.error("indices must be unsigned whole numbers")
        if values.max() >= count:
            raise place.error(f"index {values.max()} is out of range: there are {count:,} vertices")
        return values.ravel().astype(np.uint32)

    def _accessor(self, index: Field, widths: tuple[int, ...], most: int) -> Array:
        """(count, width), of the stored type unless it is normalised."""
        accessor = self._entry("accessors", index)
        width = _WIDTHS[accessor["type"].choice([name for name, each in _WIDTHS.items() if each in widths])]
        kind, count = _component(accessor["componentType"]), accessor["count"].whole(1, 1 << 53)
        if count > most:
            raise accessor["count"].error(f"there are {count:,} values; the limit is {most:,}")
        values = self._array(accessor, kind, count, width) if accessor["bufferView"] else np.zeros((count, width), kind)
        if sparse := accessor["sparse"]:
            changed, where = sparse["count"].whole(1, count), sparse["indices"]
            rows = self._indices(self._array(where, _component(where["componentType"]), changed, 1), count, where)
            values = values.copy()
            values[rows] = self._array(sparse["values"], kind, changed, width)
        if accessor["normalized"].flag() and kind.kind != "f":
            values = np.maximum(values / np.iinfo(kind).max, -1)
        return values

    def _array(self, owner: Field, kind: np.dtype[np.integer], count: int, width: int) -> Array:
        view, size = self._entry("bufferViews", owner["bufferView"]), width * kind.itemsize
        data, start = self._view(view), owner.get("byteOffset", 0).whole(0, 1 << 32)
        stride = view["byteStride"].whole(size, 252) if view["byteStride"].value else size
        if (end := start + stride * (count - 1) + size) > len(data):
            raise owner.error(f"this reads up to byte {end:,} of a buffer view of {len(data):,}")
        return np.ndarray((count, width), kind, data, start, (stride, kind.itemsize))

    def _view(self, view: Field) -> memoryview:
        buffer, index = self._entry("buffers", view["buffer"]), view["buffer"].whole()
        if index not in self._buffers:
            data = self._linked(buffer["uri"]) if buffer["uri"] else None if index else self._binary
            if data is None:
                raise buffer.error("the buffer is missing: it has no uri, and the file has no binary chunk for it")
            self._buffers[index] = memoryview(data)
        start, size = view.get("byteOffset", 0).whole(0, 1 << 32), view["byteLength"].whole(0, 1 << 32)
        if start + size > len(self._buffers[index]):
            raise view.error(f"this reads up to byte {start + size:,} of a buffer of {len(self._buffers[index]):,}")
        return self._buffers[index][start : start + size]

    def _linked(self, uri: Field) -> bytes:
        """What a `data:` URI holds, or a file beside this one."""
        text = uri.text().strip()
        with uri.blame():
            if text[:5].lower() == "data:":
                return base64.b64decode(text.partition(";base64,")[2] + "==")
            if _ADDRESS.match(name := unquote(text).strip()):
                raise ValueError(
                    f"{reprlib.repr(text)} is an address, and none is followed; put the file beside the model"
                )
            if (file := files.find_beside(uri.file, name) or files.find_beside(uri.file, text)) is None:
                raise ValueError(f"the file {name!r:.200} is missing")
            data = files.read_bytes(file, MAX_BYTES)
        self._spend("bytes", len(data), uri)
        return data

    def _material(self, index: Field) -> tuple[Material, Field]:
        """With the reference to its first texture, whose coordinates serve them all."""
        if (key := index.whole() if index else None) not in self._materials:
            self._spend("materials", 1, index)
            given = self._entry("materials", index) if index else index
            pbr, more = given["pbrMetallicRoughness"], given["extensions"]
            maps = (
                pbr["baseColorTexture"],
                given["normalTexture"],
                pbr["metallicRoughnessTexture"],
                given["emissiveTexture"],
            )
            color = np.clip(pbr.get("baseColorFactor", [1, 1, 1, 1]).numbers(4), 0, 1).tolist()
            strength = more["KHR_materials_emissive_strength"].get("emissiveStrength", 1).number(0)
            emission = (np.clip(given.get("emissiveFactor", [0, 0, 0]).numbers(3), 0, 1) * strength).tolist()
            opaque = given.get("alphaMode", "opaque").choice(("opaque", "mask", "blend")) == "opaque"
            material = Material(
                tuple(color),
                min(pbr.get("metallicFactor", 1).number(0), 1.0),
                min(pbr.get("roughnessFactor", 1).number(0), 1.0),
                tuple(emission),
                0.0 if opaque else given.get("alphaCutoff", 0.5).number(0),
                given["doubleSided"].flag(),
                bool(more["KHR_materials_unlit"]),
                given["normalTexture"].get("scale", 1).number(),
                tuple(self._texture(each["index"]) if each else None for each in maps),
            )
            self._materials[key] = material, next(filter(None, maps), maps[0])
        return self._materials[key]

    def _texture(self, index: Field) -> Texture | None:
        texture = self._entry("textures", index)
        if not texture["source"]:  # only an extension has it
            return None
        image, source = self._entry("images", texture["source"]), texture["source"].whole()
        if source not in self._pictures:
            data = (
                self._linked(image["uri"])
                if image["uri"]
                else self._view(self._entry("bufferViews", image["bufferView"]))
            )
            self._spend("bytes of images", len(data), image)  # many may name the same bytes
            with image.blame():
                self._pictures[source] = pixels = decode_pixels(bytes(data), image["name"].value or "image")
            self._spend("pixels of images", pixels.size // 4, image)
        sampler = self._entry("samplers", texture["sampler"]) if texture["sampler"] else texture["sampler"]
        across, down = (
            int(sampler[way].value) if sampler[way].value in _WRAPS else _WRAPS[0] for way in ("wrapS", "wrapT")
        )
        key = source, sampler["magFilter"].value == c.GL_NEAREST, (across, down)
        return self._textures.setdefault(key, Texture(self._pictures[source], *key[1:]))


def _component(code: Field) -> np.dtype[np.integer]:
    if code.whole() not in _COMPONENTS:
        raise code.error(f"must be one of {', '.join(map(str, _COMPONENTS))}, not {code.value}")
    return np.dtype(_COMPONENTS[code.whole()])


def _matrix(node: Field) -> Array:
    """From a node to its parent."""
    if node["matrix"]:
        return np.reshape(node["matrix"].numbers(16), (4, 4)).T
    quaternion = np.array(node.get("rotation", [0, 0, 0, 1]).numbers(4))
    x, y, z, w = quaternion / (np.linalg.norm(quaternion) or 1)
    skew, matrix = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)]), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * node.get("scale", [1, 1, 1]).numbers(3)
    matrix[:3, 3] = node.get("translation", [0, 0, 0]).numbers(3)
    return matrix
