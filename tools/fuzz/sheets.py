"""Fuzz the readers of sprite sheets. A sheet that loads must also show, play, save and load again."""

from __future__ import annotations

import importlib
import json
from pathlib import Path
from typing import Any

import edits
import harness
from PIL import Image

with harness.instrumented():
    import pxengine.images.sheet

import pxengine as px


def box(*numbers: int) -> dict[str, int]:
    return dict(zip("xywh", numbers, strict=True))


TRIMMED = {"frame": box(1, 1, 6, 4), "spriteSourceSize": box(1, 2, 6, 4), "sourceSize": {"w": 8, "h": 8}}
POINT = {"x": 1, "y": 1}
KEY = {"frame": 0, "bounds": box(0, 0, 6, 6), "center": box(1, 1, 2, 2), "pivot": POINT}
ASEPRITE = {
    "frames": {f"hero {n}.ase": TRIMMED | {"duration": 100} for n in range(3)},
    "meta": {
        "image": "page.png",
        "size": {"w": 16, "h": 16},
        "scale": "1",
        "frameTags": [
            {"name": "a", "from": 0, "to": 2, "direction": "pingpong", "repeat": "3"},
            {"name": "b", "from": 1, "to": 1, "direction": "reverse"},
        ],
        "layers": [{"cels": [{"frame": 1, "data": "step"}]}],
        "slices": [{"name": "s", "keys": [KEY]}],
    },
}
PACKED = [
    TRIMMED | {"filename": "a", "rotated": True, "pivot": POINT, "scale9Borders": box(1, 1, 2, 2)},
    TRIMMED | {"filename": "b", "borders": {"left": 1, "top": 1, "right": 1, "bottom": 1}},
]
META = {"image": "page.png", "scale": "0.5", "related_multi_packs": ["sheet.json"], "smartupdate": "x"}
NATIVE = {
    "format": "pxengine-sheet",
    "version": 1,
    "images": ["page.png"],
    "premultiplied": [0],
    "export_scale": 2,
    "filter": "nearest",
    "mipmaps": False,
    "frames": [
        {"name": "a", "image": 0, "rect": [0, 0, 6, 4], "rotated": True, "offset": [1, 1], "size": [8, 8], "scale": 2},
        {"name": "b", "rect": [8, 8, 8, 8], "pivot": [0.5, 1], "nine_slice": [1, 1, 1, 1], "duration": 0.2},
    ],
    "clips": {"c": {"frames": ["a", "b"], "durations": [0.5, 1], "repeat": 2, "events": {"0": ["e"]}}},
    "slices": {"s": [{"frame": "a", "rect": [1, 0, 4, 4], "pivot": [0, 0], "nine_slice": [1, 1, 1, 1]}]},
}
DOCUMENTS: dict[str, list[Any]] = {
    "aseprite": [ASEPRITE],
    "texturepacker": [
        {"frames": PACKED, "animations": {"run": ["a", "b"]}, "meta": META},
        {"textures": [{"image": "page.png", "scale": 1, "frames": PACKED}]},
    ],
    "native": [NATIVE],
}


def read(data: bytes, folder: Path) -> None:
    if not (folder / "page.png").exists():
        Image.new("RGBA", (16, 16), "teal").save(folder / "page.png")
    (folder / "sheet.json").write_bytes(data)
    sheet, canvas = px.PxSpriteSheet.load(folder / "sheet.json", scale="file"), px.PxCanvas2D(64, 64)
    for image in [*sheet, *sheet.slices.values()][:8]:
        canvas.root.add(px.PxImageNode(image, use_frame_pivot=True))
    for name in list(sheet.clips)[:4]:
        px.PxSpriteAnimator(canvas.root.add(px.PxImageNode()), sheet, play=name)
    canvas.update(0.35)
    canvas.layout()
    canvas.root.children = ()
    try:
        assert px.PxSpriteSheet.load(sheet.save(folder / "saved.json")[0]).names == sheet.names
    except px.PxAssetError as error:
        raise AssertionError("a saved sheet must load") from error


if __name__ == "__main__":
    targets = {name: edits.target(read, [json.dumps(d).encode() for d in each]) for name, each in DOCUMENTS.items()}
    sprites = map(importlib.import_module("tests.images.ase").with_everything, (8, 16, 32))
    harness.run(targets | {"ase": harness.Target(read, sprites)})
