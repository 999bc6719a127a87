"""A small glTF document that uses all that the reader reads. The fuzzer starts from it too."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

SQUARE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)], "<f4")


def document():
    """The JSON, without a `uri` for its buffer, and that buffer."""
    picture = io.BytesIO()
    Image.fromarray(np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], "u1")).save(picture, "PNG")
    arrays = [
        np.column_stack([SQUARE, np.tile((0, 0, 1), (4, 1))]).astype("<f4"),
        np.array([0, 1, 2, 2, 1, 3], "<u2"),
        np.array([(0, 65535), (65535, 65535), (0, 0), (65535, 0)], "<u2"),
        np.array([(255, 255, 255, 255)] * 4, "u1"),
        np.array([3, 0], "<u2"),
        np.array([2, 2, 0], "<f4"),
    ]
    blobs = [*(array.tobytes() for array in arrays), picture.getvalue()]
    views = [{"buffer": 0, "byteOffset": len(b"".join(blobs[:i])), "byteLength": len(b)} for i, b in enumerate(blobs)]
    views[0]["byteStride"] = 24
    floats = {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}
    sparse = {"count": 1, "indices": {"bufferView": 4, "componentType": 5123}, "values": {"bufferView": 5}}
    moved = {"KHR_texture_transform": {"offset": [0, 0], "scale": [1, 1], "rotation": 0}}
    surface = {"baseColorFactor": [1, 1, 1, 1], "baseColorTexture": {"index": 0, "texCoord": 0, "extensions": moved}}
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 3, "COLOR_0": 4}
    return {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_materials_unlit"],
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"mesh": 0, "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1]},
            {"mesh": 1, "translation": [0, 0, -1], "rotation": [0, 0, 0.6, 0.8], "scale": [-1, 2, 1]},
        ],
        "meshes": [
            {"primitives": [{"attributes": attributes, "indices": 2, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 5}, "mode": 5, "material": 1}]},
        ],
        "materials": [
            {"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}, "alphaMode": "MASK"},
            {"emissiveFactor": [0, 0.5, 0], "doubleSided": False, "normalTexture": {"index": 0, "scale": 1}},
        ],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": 9728, "wrapS": 33071}],
        "images": [{"bufferView": 6, "mimeType": "image/png"}],
        "accessors": [
            floats,
            floats | {"byteOffset": 12},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
            {"bufferView": 2, "componentType": 5123, "count": 4, "type": "VEC2", "normalized": True},
            {"bufferView": 3, "componentType": 5121, "count": 4, "type": "VEC4", "normalized": True},
            floats | {"sparse": sparse},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(b"".join(blobs))}],
    }, b"".join(blobs)


def gltf(top, binary):
    uri = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    return json.dumps(top | {"buffers": [{"uri": uri} | top["buffers"][0]]}).encode()


def glb(top, binary):
    text = json.dumps(top).encode()
    chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", binary + bytes(-len(binary) % 4))
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
